"""Serves games, and the explorer, for models whose rules may be in Python."""

from __future__ import annotations

import atexit
import html
import os
from collections.abc import Mapping
from typing import Any, Self

from . import _takt
from ._basics import Error, as_dict, whole_number
from ._model import Model, require_maker_of
from ._options import text_of
from ._simulation import Path


class _Served:
    """Something that serves a page until `stop`, the end of a `with`, or the program's end."""

    def __init__(self, native_class: str, *arguments: Any) -> None:
        if not hasattr(_takt, native_class):
            raise Error("this package was built without the server")
        self._native = getattr(_takt, native_class)(*arguments)
        # This also keeps the server alive, whose threads must end before the interpreter does.
        atexit.register(self.stop)

    def stop(self) -> None:
        """Answers the requests in progress, and closes."""
        self._native.stop()
        atexit.unregister(self.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Server(_Served):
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
        if not models:
            raise TypeError("a server needs at least one model")
        natives = [each._native() for each in models]
        super().__init__("Serving", natives, host, port, os.fspath(data))
        self.url: str = f"http://{f'[{host}]' if ':' in host else host}:{self._native.port()}/"


class Explorer(_Served):
    """Serves the page of `takt explore` to this machine, until `stop` or the program's end.

    takt.Explorer(model) runs a model live. takt.Explorer(model, "run.takt") opens one of its
    replays, or two side by side. A bundled or Lua model's replays need no model before them.
    """

    def __init__(
        self,
        subject: Model | Path,
        *replays: Path,
        parameters: Mapping[str, Any] | None = None,
        seed: int = 0,
        port: int = 0,
    ) -> None:
        """`parameters` and `seed` are for a live run. A `port` of 0 picks any free one."""
        if isinstance(subject, Model):
            models = [subject] * max(len(replays), 1)
        else:
            replays = (subject, *replays)
            models = [require_maker_of(each, "pass its model before it") for each in replays]
        if replays and (parameters or seed):
            raise TypeError("parameters and seed are for a live run: a replay has its own")
        natives = [each._native() for each in models]
        paths = [os.fspath(each) for each in replays]
        settings = [
            (name, text_of(models[0], name, value)) for name, value in as_dict(parameters).items()
        ]
        super().__init__("Exploring", natives, paths, port, whole_number("seed", seed), settings)
        self.url: str = self._native.url

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">Open the explorer</a>'
