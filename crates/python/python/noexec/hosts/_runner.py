"""The core of the adapters: where a block runs, which variables it finds, and what the model is told."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from .._errors import as_response, cancelled
from .._native import Tool
from .._session import Session
from .._threads import in_thread
from . import _jailed, _shared

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from typing_extensions import Unpack

    from .._jail import Jail
    from .._native import Cancel
    from .._sandbox import Sandbox
    from .._types import Response, RunOptions

    class RunnerOptions(RunOptions, total=False):
        """The keywords that every adapter takes."""

        sandbox: Sandbox | None
        max_chars: int


PYTHON = ("python", "python3", "py")
SHELLS = ("bash", "sh", "shell")
# As on the command line.
_EXIT_CODES = {"runtime": 1, "request": 2, "syntax": 3, "rejected": 3, "limit": 4}
_MAX_CONVERSATIONS = 64
_EVICTED = "[this conversation was idle, and its earlier variables were dropped]\n"


class Shown(NamedTuple):
    exit_code: int
    text: str


@dataclass
class _Conversation:
    session: Session
    # A model can make several calls at once, and they then take turns.
    turn: threading.RLock = field(default_factory=threading.RLock)
    note: str = ""


class Runner:
    """With `stateful`, it keeps a session for each of the latest conversations."""

    def __init__(
        self,
        *,
        stateful: bool = False,
        jail: Jail | None = None,
        sandbox: Sandbox | None = None,
        max_chars: int = Tool.DEFAULT_MAX_CHARS,
        **options: Unpack[RunOptions],
    ) -> None:
        options.setdefault("profile", "full")
        self.options = _shared.tool_options(max_chars, **options)
        self.stateful, self.jail, self.sandbox, self.max_chars = stateful, jail, sandbox, max_chars
        self._lock = threading.Lock()
        self._conversations: OrderedDict[Hashable, _Conversation] = OrderedDict()
        self._evicted: OrderedDict[Hashable, None] = OrderedDict()

    def __deepcopy__(self, _: object) -> Runner:
        """Frameworks copy their tools, and the copies are to find the same variables."""
        return self

    def run_blocks(
        self, blocks: Iterable[tuple[str, str]], key: Hashable = None, cancel: Cancel | None = None
    ) -> Shown:
        """Runs each code in its language, up to the first that fails."""
        texts, exit_code = [], 0
        for code, language in blocks:
            exit_code, text = self._run_block(code, language.strip().lower(), key, cancel)
            texts.append(text)
            if exit_code:
                break
        return Shown(exit_code, _shared.cut("".join(texts), self.max_chars))

    async def run_blocks_async(self, blocks: Iterable[tuple[str, str]], key: Hashable = None) -> Shown:
        return await in_thread(
            None, lambda stop: self.run_blocks(blocks, key, stop), joins=self.jail is not None
        )

    def respond(
        self,
        code: str,
        key: Hashable = None,
        cancel: Cancel | None = None,
        *,
        inputs: Mapping[str, Any] | None = None,
        functions: Mapping[str, Callable[..., object]] | None = None,
    ) -> tuple[Response, str]:
        """The evaluator's response, and what the model must know first. `functions` join the runner's own."""
        if not self.stateful:
            return _shared.run(self.sandbox, code, cancel, **self.options), ""
        conversation = self._conversation(key)
        while not conversation.turn.acquire(timeout=0.02):
            if cancel is not None and cancel.cancelled:
                return as_response(cancelled()), ""
        try:
            if functions is not None:
                conversation.session.set_functions({**(self.options.get("functions") or {}), **functions})
            now = _shared.in_the_present(self.options).get("now")
            response = conversation.session.run(code, inputs, now=now, cancel=cancel)
            note, conversation.note = conversation.note, ""
            return response, note
        finally:
            conversation.turn.release()

    def reset(self) -> None:
        """Forgets every conversation. A session's memory and worker go with its last cell."""
        with self._lock:
            self._conversations.clear()

    def _conversation(self, key: Hashable) -> _Conversation:
        with self._lock:
            if key not in self._conversations:
                session = Session(sandbox=self.sandbox, **_shared.in_the_present(self.options))
                note = "" if self._evicted.pop(key, True) else _EVICTED
                self._conversations[key] = _Conversation(session, note=note)
            self._conversations.move_to_end(key)
            if len(self._conversations) > _MAX_CONVERSATIONS:
                self._evicted[self._conversations.popitem(last=False)[0]] = None
            if len(self._evicted) > 1000 * _MAX_CONVERSATIONS:
                self._evicted.popitem(last=False)
            return self._conversations[key]

    def _run_block(self, code: str, language: str, key: Hashable, cancel: Cancel | None) -> Shown:
        if self.jail is not None and language in SHELLS:
            return self._in_jail(self.jail, False, code, cancel)
        if language not in PYTHON:
            only = "Python, with no shell, files or network" if self.jail is None else "Python and bash"
            return Shown(_EXIT_CODES["rejected"], f"cannot run the language {language!r}: only {only}\n")
        response, note = self.respond(code, key, cancel)
        if self.jail is not None and _jailed.is_for_the_jail(response):
            return self._in_jail(self.jail, True, _jailed.as_block(code), cancel)
        exit_code = 0 if response["ok"] else _EXIT_CODES[response["error"]["kind"]]
        place = "" if self.jail is None else "[ran in the evaluator]\n"
        return Shown(exit_code, place + note + _shared.transcript(response))

    def _in_jail(self, jail: Jail, is_python: bool, script: str, cancel: Cancel | None) -> Shown:
        done, text = jail._run(is_python, script, self.options.get("stdin"), cancel)
        apart = "it has none of the evaluator's variables or functions, and " if self.stateful else ""
        return Shown(done["exit_code"], f"[ran in the jail: {apart}only its files are kept]\n{text}")
