"""A session's cells, in a confined worker of its own."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import LimitError, make
from ._replies import NoSession

if TYPE_CHECKING:
    from ._native import Cancel, Setup
    from ._pool import Pool


class WorkerCells:
    def __init__(self, pool: Pool, setup: Setup) -> None:
        self._pool, self._setup = pool, setup
        self.close = weakref.finalize(self, pool.close)
        self.open()

    def open(self) -> None:
        """Starts the session afresh."""
        self._is_open = False
        self._pool.ask(True, _native.encode_opening(self._setup), None)
        self._is_open = True

    def run(
        self,
        native: bool,
        code: str,
        inputs: Any,
        stdin: Any,
        now: Any,
        functions: Any,
        cancel: Cancel | None,
    ) -> Any:
        """A worker that was replaced says so itself, so no way of losing one can pass unreported."""
        request = _native.encode_cell(self._setup, native, code, inputs, stdin, now, functions)
        if not self._is_open:
            self.open()
        try:
            return self._pool.ask(native, request, cancel)
        except NoSession:
            cause = "its worker ended before this cell, which did not run"
        except LimitError as error:
            if error.diagnostics[0]["code"] != "worker":
                raise
            cause = error.message
        self._is_open = False
        hint = "every variable, function and import is gone; define them again"
        raise make(LimitError, "worker", f"the session's state is lost: {cause}", hint)
