"""`noexec.Jail` and `noexec.Workspaces`."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._errors import RequestError, make
from ._threads import in_thread

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import Cancel
    from ._types import JailResult, WorkspaceEntry

    AnyPath = str | os.PathLike[str]


class _Conversation(NamedTuple):
    root: str
    id: str


class Jail:
    """Runs a real Python or a shell inside bubblewrap, with one writable folder and no network but `allow`.

    It shares the kernel, so its promise is weaker than the evaluator's. With no `workspace`, a temporary one
    lasts as long as the object. Sizes are bytes, or text such as `"256MiB"`. Threads and tasks can share one.

    Where it cannot confine, the constructor raises `JailError`, which says how to mend that.
    """

    __module__ = "noexec"

    def __init__(
        self,
        workspace: AnyPath | _Conversation | None = None,
        python: AnyPath | None = sys.executable,
        read: Iterable[AnyPath] = (),
        allow: Iterable[str] = (),
        timeout: float = 30,
        *,
        env: Mapping[str, str] | None = None,
        memory: int | str = "1GiB",
        processes: int = 64,
        disk: int | str = "1GiB",
        output: int | str = "1MiB",
    ) -> None:
        for name, given in (("read", read), ("allow", allow)):
            if isinstance(given, str | bytes | os.PathLike):
                raise make(RequestError, "request", f"`{name}` must be a list, even of one")
        folder, conversation = workspace if isinstance(workspace, _Conversation) else (workspace, None)
        # What would make the same jail again. Variables may be secrets, so they are left out.
        self._settings: dict[str, Any] = {
            "workspace": None if folder is None else _folder(folder),
            "python": None if python is None else os.fspath(python),
            "read": [*map(os.path.abspath, read)],
            "allow": [*allow],
            "timeout": timeout,
            "memory": memory,
            "processes": processes,
            "disk": disk,
            "output": output,
        }
        self._jailer = _native.Jailer(
            self._settings["workspace"],
            None if conversation is None else _encode(conversation),
            self._settings["python"],
            self._settings["read"],
            self._settings["allow"],
            [*(env or {}).items()],
            timeout,
            (str(memory), str(processes), str(disk), str(output)),
        )
        if folder is not None:
            self._settings["workspace"] = self._jailer.workspace
        weakref.finalize(self, self._jailer.close)

    @staticmethod
    def probe() -> str:
        """Says what this machine jails with, or raises `JailError`."""
        return _native.probe_jail()

    @property
    def workspace(self) -> Path:
        """Where the workspace is. A program chooses the links in it, so read its files with `read_file`."""
        return Path(self._jailer.workspace)

    def run_python(
        self, code: str, *, stdin: str | bytes | None = None, cancel: Cancel | None = None
    ) -> JailResult:
        """Runs a script. Only a cancellation raises; a failure or a cap is in the result."""
        return self._run(True, code, stdin, cancel)[0]

    def run_shell(
        self, script: str, *, stdin: str | bytes | None = None, cancel: Cancel | None = None
    ) -> JailResult:
        """The same, in bash."""
        return self._run(False, script, stdin, cancel)[0]

    async def run_python_async(self, code: str, *, stdin: str | bytes | None = None) -> JailResult:
        """`run_python`, without blocking the event loop. Cancelling the task ends all its processes."""
        return (await self._run_async(True, code, stdin))[0]

    async def run_shell_async(self, script: str, *, stdin: str | bytes | None = None) -> JailResult:
        """`run_shell`, without blocking the event loop."""
        return (await self._run_async(False, script, stdin))[0]

    def read_file(self, path: AnyPath, *, max_bytes: int = 64 << 20) -> bytes:
        """A file of the workspace. A path or a link that leads out of it raises `PermissionError`."""
        return self._jailer.read(os.fspath(path), max_bytes)

    def write_file(self, path: AnyPath, contents: str | bytes) -> None:
        """Makes or replaces a file of the workspace, and the folders above it. Text is written as UTF-8."""
        self._jailer.write(os.fspath(path), _encode(contents))

    def list_files(self, path: AnyPath = ".") -> list[WorkspaceEntry]:
        """The `name`, `kind` and `size` of what is in a folder of the workspace."""
        return self._jailer.list(os.fspath(path))

    def close(self) -> None:
        """Cancels the runs in progress, and removes a temporary workspace."""
        self._jailer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def _run(
        self, is_python: bool, text: str, stdin: str | bytes | None, cancel: Cancel | None
    ) -> tuple[JailResult, str]:
        return self._jailer.run(is_python, _encode(text), None if stdin is None else _encode(stdin), cancel)

    async def _run_async(
        self, is_python: bool, text: str, stdin: str | bytes | None
    ) -> tuple[JailResult, str]:
        return await in_thread(None, lambda stop: self._run(is_python, text, stdin, stop), joins=True)


class Workspaces:
    """A workspace for each conversation, under one root. None can see another."""

    __module__ = "noexec"

    def __init__(self, root: AnyPath) -> None:
        self._root = _folder(root)

    def jail(self, conversation: str, **options: Any) -> Jail:
        """A `Jail` with these options in the conversation's workspace. Any text can be an id."""
        return Jail(_Conversation(self._root, conversation), **options)

    def path(self, conversation: str) -> Path:
        """The conversation's folder, which is made if need be."""
        return Path(_native.conversation_path(self._root, _encode(conversation)))

    def expire(self, idle: float) -> int:
        """Removes the workspaces that have not been used for `idle` seconds, and says how many."""
        if not idle >= 0:
            raise make(RequestError, "request", "`idle` must be a number of seconds")
        return _native.expire_workspaces(self._root, idle)


def _folder(path: AnyPath) -> str:
    if not os.fspath(path):
        raise make(RequestError, "request", "the path of a workspace is empty")
    return os.path.abspath(path)


def _encode(text: str | bytes) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text
