"""Serves games whose rules are in Python."""

from __future__ import annotations

import atexit
import os

from . import _takt
from ._basics import Error
from ._model import Model


class Server:
    """Serves matches of the models, and a page to play them on, until `stop` or the program's end.

    with takt.Server(game) as server:
        input(f"Play at {server.url}, and press Enter to stop.")
    """

    def __init__(
        self,
        *models: Model,
        port: int = 8080,
        host: str = "127.0.0.1",
        data: str | os.PathLike[str] = "takt-data",
    ) -> None:
        """A `port` of 0 picks any free one. The matches are kept in the folder `data`."""
        if not hasattr(_takt, "Serving"):
            raise Error("this package was built without the server")
        if not models:
            raise TypeError("a server needs at least one model")
        natives = [each._native() for each in models]
        self._native = _takt.Serving(natives, host, port, os.fspath(data))
        self.url: str = f"http://{f'[{host}]' if ':' in host else host}:{self._native.port()}/"
        # This also keeps the server alive, whose threads must end before the interpreter does.
        atexit.register(self.stop)

    def stop(self) -> None:
        """Answers the requests in progress, and closes."""
        self._native.stop()
        atexit.unregister(self.stop)

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
