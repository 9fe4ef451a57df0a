"""Where pygls alone departs from LSP 3.17: every request gets a reply, with the error code that the protocol names."""

import json
from collections.abc import Generator
from concurrent.futures import Future
from enum import Enum
from typing import Any

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method

from dsh_lsp.model.errors import DshError
from dsh_lsp.server.inbox import Message

_CODES = types.ErrorCodes
# pygls's own handlers keep a second copy of each document, which they corrupt at U+2028.
_SYNCING = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)


def strict_converter() -> Any:
    """The default makes `"None"` of a null URI, but refuses an enum value from a later version of the protocol."""

    def scalar(value: Any, wanted: type) -> Any:
        if not isinstance(value, str if issubclass(wanted, str) else int | float):
            raise TypeError(f"expected {wanted.__name__}")
        is_unknown = issubclass(wanted, Enum) and all(value != member.value for member in wanted)
        return value if is_unknown else wanted(value)

    converter = converters.get_converter()
    converter.register_structure_hook(str, scalar)
    converter.register_structure_hook(int, scalar)
    return converter


def _is_request(method: str) -> bool:
    _, response_type, *_ = types.METHOD_TO_TYPES[method]
    return response_type is not None


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        self.is_initialized = False
        super().__init__(*arguments)
        for method in _SYNCING:
            del self.fm.builtin_features[method]

    @property
    def is_serving(self) -> bool:
        return self.is_initialized and not self._shutdown

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        if not (params.capabilities.text_document and params.capabilities.text_document.diagnostic):
            result.capabilities.diagnostic_provider = None  # A client that got both would show each finding twice.
        self.is_initialized = True
        return result

    def receive(self, message: Message) -> None:
        if "method" not in message:
            self._receive_other(message)
        elif refusal := self._refusal(message):
            if "id" in message:  # A notification is dropped.
                self.refuse(message["id"], *refusal)
        else:
            self._receive_call(message)

    def notify(self, method: str, params: Any = None) -> None:
        self._write({"jsonrpc": "2.0", "method": method, "params": params})

    def refuse(self, request_id: Any, code: types.ErrorCodes | types.LSPErrorCodes, reason: str) -> None:
        self._write({"jsonrpc": "2.0", "id": request_id, "error": {"code": code.value, "message": reason}})

    def _refusal(self, message: Message) -> tuple[types.ErrorCodes, str] | None:
        method = message["method"]
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
            return _CODES.InvalidRequest, "this is not a request of JSON-RPC 2.0"
        if method == types.EXIT and "id" not in message:
            return None
        if self._shutdown:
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
            params = self._converter.structure({} if params is None else params, params_type) if params_type else None
        except Exception:  # cattrs raises whatever the bad value happened to cause.
            reason = f"the params of `{method}` are not as the protocol defines them"
            if "id" in message:
                self.refuse(message["id"], _CODES.InvalidParams, reason)
            else:
                self.notify(types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Error, reason))
            return
        if "id" in message:
            self._handle_request(message["id"], method, params)
        else:
            self._handle_notification(method, params)

    def _receive_other(self, message: Message) -> None:
        """A response to one of our requests, or nonsense. A client that fails one of ours needs no answer."""
        if "result" in message:
            self._handle_response(message.get("id", ""), message["result"])
        elif "error" in message:
            self._request_futures.pop(message.get("id", ""), None)
        else:
            self.refuse(message.get("id"), _CODES.InvalidRequest, "a request needs a `method`")

    def _send_handler_result(self, future: Future[Any], *, msg_id: Any) -> None:
        """A refusal, such as a clash in a rename, reaches the user in its own words."""
        self._request_futures.pop(msg_id, None)
        if future.cancelled():
            self.refuse(msg_id, types.LSPErrorCodes.RequestCancelled, "the server is shutting down")
            return
        try:
            self._write({"jsonrpc": "2.0", "id": msg_id, "result": future.result()})
        except DshError as error:
            self.refuse(msg_id, types.LSPErrorCodes.RequestFailed, str(error))
        except JsonRpcException as error:
            self.refuse(msg_id, _CODES(error.code), error.message)
        except Exception as error:
            self._server.report_server_error(error, JsonRpcException)
            self.refuse(msg_id, _CODES.InternalError, f"internal fault: {error}")

    def _write(self, message: Message) -> None:
        """Plain lists and dicts go straight to `json`, which is many times faster than pygls's converter."""
        body = json.dumps(message, default=self._serialize_message, allow_nan=False, check_circular=False).encode()
        if self.writer:
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
