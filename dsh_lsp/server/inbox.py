"""The client's messages, read ahead on a thread so that the server can see what is queued or cancelled."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO

from lsprotocol import types

Message = dict[str, Any]


class Signal(Enum):
    NOT_JSON = auto()
    NOT_A_MESSAGE = auto()
    END = auto()


Item = Message | Signal | Callable[[], object]


class Inbox:
    def __init__(self) -> None:
        self._items: SimpleQueue[Item] = SimpleQueue()
        self._waiting: dict[str | int, bool] = {}  # The queued requests by id, and whether each has been cancelled.
        self._lock = threading.Lock()

    def listen(self, stream: BinaryIO) -> None:
        threading.Thread(target=self._read, args=(stream,), name="inbox", daemon=True).start()

    def post(self, work: Callable[[], object]) -> None:
        """Queues work from another thread for the server's thread, which alone may touch the documents."""
        self._items.put(work)

    def take(self, seconds: float) -> Item | None:
        """Returns the next item, or None if none comes in that time."""
        try:
            return self._items.get(timeout=seconds)
        except Empty:
            return None

    def start(self, request: Message) -> bool:
        """Marks a request as begun. False if it was cancelled while it waited."""
        with self._lock:
            return not self._waiting.pop(request["id"], False)

    def _read(self, stream: BinaryIO) -> None:
        try:
            while (body := _next_body(stream)) is not None:
                self._receive(_parsed(body))
        finally:
            self._items.put(Signal.END)

    def _receive(self, message: Message | Signal) -> None:
        if isinstance(message, dict) and "method" in message:
            with self._lock:
                if "id" in message:
                    self._waiting[message["id"]] = False
                elif message["method"] == types.CANCEL_REQUEST:
                    with suppress(KeyError, TypeError):  # Ill-formed params cancel nothing.
                        if message["params"]["id"] in self._waiting:
                            self._waiting[message["params"]["id"]] = True
                    return
        self._items.put(message)


def _next_body(stream: BinaryIO) -> bytes | None:
    """Reads the body of the next message, or returns None at the end of the stream."""
    length = None
    while line := stream.readline():
        name, _, value = line.partition(b":")
        if name.lower() == b"content-length" and value.strip().isdigit():
            length = int(value)
        elif length is not None and not line.strip():
            return stream.read(length)
    return None


def _parsed(body: bytes) -> Message | Signal:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return Signal.NOT_JSON
    if not isinstance(message, dict):
        return Signal.NOT_A_MESSAGE
    is_refusal = "error" in message and message.get("id") is None  # The client could not read one of our messages.
    return message if is_refusal or type(message.get("id", 0)) in (str, int) else Signal.NOT_A_MESSAGE
