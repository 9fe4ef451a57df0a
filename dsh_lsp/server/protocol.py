"""What LSP 3.17 asks beyond pygls: every request gets a reply, with the error code that the protocol names.

pygls still runs the handlers and sends their results. Only its public names are used.
"""

import inspect
import json
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)

from dsh_lsp.model.errors import DshError
from dsh_lsp.server.inbox import Message

Handler = Callable[..., Any]

_CODES = types.ErrorCodes
# pygls's own handlers keep a second copy of each document, which they corrupt at U+2028.
_SYNCING = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)


@dataclass(frozen=True)
class _Result:
    """Hides a result from the converter, which walks plain lists and dicts many times more slowly than `json` does."""

    value: object


def make_converter() -> Any:
    """Returns a converter that, unlike the default, refuses a null URI and takes enum values from a later protocol."""

    def scalar(value: Any, wanted: type) -> Any:
        if not isinstance(value, str if issubclass(wanted, str) else int | float):
            raise TypeError(f"expected {wanted.__name__}")
        is_unknown = issubclass(wanted, Enum) and all(value != member.value for member in wanted)
        return value if is_unknown else wanted(value)

    converter = converters.get_converter()
    converter.register_structure_hook(str, scalar)
    converter.register_structure_hook(int, scalar)
    converter.register_unstructure_hook(_Result, lambda result: result.value)
    return converter


def for_pygls(handler: Handler) -> Handler:
    """Adapts one of our handlers, so that a `DshError`, such as a clash in a rename, reaches the user as a refusal."""

    def adapted(ls: LanguageServer, *arguments: Any) -> Generator[Any, Any, _Result]:
        try:
            result = handler(ls, *arguments)
            return _Result((yield from result) if inspect.isgenerator(result) else result)
        except DshError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from error

    return adapted


def _is_request(method: str) -> bool:
    _, response_type, *_ = types.METHOD_TO_TYPES[method]
    return response_type is not None


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Any) -> None:
        self.converter = converter
        self.is_initialized = self.is_shut_down = False
        super().__init__(server, converter)
        for method in _SYNCING:
            del self.fm.builtin_features[method]

    @property
    def is_serving(self) -> bool:
        return self.is_initialized and not self.is_shut_down

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        if not (params.capabilities.text_document and params.capabilities.text_document.diagnostic):
            result.capabilities.diagnostic_provider = None  # A client that got both would show each finding twice.
        self.is_initialized = True
        return result

    @lsp_method(types.SHUTDOWN)
    def lsp_shutdown(self, *arguments: Any) -> Generator[Any, Any, None]:
        yield from super().lsp_shutdown(*arguments)
        self.is_shut_down = True

    def receive(self, message: Message) -> None:
        """Hands a message to pygls, unless the protocol says to refuse it. A refused notification is dropped."""
        if "method" not in message:
            self._receive_response(message)
        elif (refusal := self._refusal(message)) is None:
            self._receive_call(message)
        elif "id" in message:
            self.refuse(message["id"], *refusal)

    def notify(self, method: str, params: Any = None) -> None:
        """Sends a notification. Unlike the method of pygls, it takes plain JSON for any method."""
        self._write({"jsonrpc": "2.0", "method": method, "params": params})

    def refuse(self, request_id: Any, code: types.ErrorCodes | types.LSPErrorCodes, reason: str) -> None:
        self._write({"jsonrpc": "2.0", "id": request_id, "error": {"code": code.value, "message": reason}})

    def _refusal(self, message: Message) -> tuple[types.ErrorCodes, str] | None:
        method = message["method"]
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
            return _CODES.InvalidRequest, "this is not a request of JSON-RPC 2.0"
        if method == types.EXIT and "id" not in message:
            return None
        if self.is_shut_down:
            return _CODES.InvalidRequest, "the server has been shut down"
        if method == types.INITIALIZE and self.is_initialized:
            return _CODES.InvalidRequest, "the server is already initialized"
        if method != types.INITIALIZE and not self.is_initialized:
            return _CODES.ServerNotInitialized, "the first request must be `initialize`"
        is_handled = method in self.fm.features or method in self.fm.builtin_features
        if not is_handled or _is_request(method) != ("id" in message):
            return _CODES.MethodNotFound, f"there is no request `{method}`"
        return None

    def _receive_call(self, message: Message) -> None:
        method, params = message["method"], message.get("params")
        params_type: Any = types.METHOD_TO_TYPES[method][2]
        try:
            params = self.converter.structure({} if params is None else params, params_type) if params_type else None
        except Exception:  # cattrs raises whatever the bad value happened to cause.
            reason = f"the params of `{method}` are not as the protocol defines them"
            if "id" in message:
                self.refuse(message["id"], _CODES.InvalidParams, reason)
            else:
                self.notify(types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Error, reason))
            return
        if "id" in message:
            self.handle_message(JsonRPCRequestMessage(message["id"], method, "2.0", params))
        else:
            self.handle_message(JsonRPCNotification(method, "2.0", params))

    def _receive_response(self, message: Message) -> None:
        """Passes on the response to one of our requests. An error counts as a result of null."""
        if "result" in message or "error" in message:
            self.handle_message(JsonRPCResponseMessage(message.get("id", ""), "2.0", message.get("result")))
        else:
            self.refuse(message.get("id"), _CODES.InvalidRequest, "a request needs a `method`")

    def _write(self, message: Message) -> None:
        body = json.dumps(message, default=self.converter.unstructure, allow_nan=False).encode()
        if self.writer:
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
