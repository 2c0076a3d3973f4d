"""One confined process, as its parent sees it. Nothing that it sends is trusted."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import Future

from ._errors import Error, LimitError, SandboxError, make
from ._native import Cancel

# How long a wait goes on before it looks at its `Cancel`.
CANCEL_INTERVAL = 0.02
_START_TIMEOUT = 30.0
_LONGEST_GREETING = 4096
_HEADER = 8

# The worker is this interpreter with only the extension loaded, so the wheel needs no second binary.
_BOOT = (
    "import os, sys; sys.path.append(sys.argv[1]); from noexec._native import serve; "
    "serve(int(sys.argv[2]), int(sys.argv[3])); os._exit(0)"
)
_PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

# Held across a fork, so that the child never copies the descriptors of a half-started worker.
_starting = threading.Lock()
_workers: "weakref.WeakSet[Worker]" = weakref.WeakSet()


class UndeliveredError(LimitError):
    """The worker was dead before it had read the request."""


class Worker:
    def __init__(self, address_space: int) -> None:
        arguments = [_PACKAGE_PARENT, str(os.getpid()), str(address_space)]
        command = [sys.executable or "", "-I", "-S", "-c", _BOOT, *arguments]
        with _starting:
            try:
                self._start(command)
            except OSError as error:
                raise make(SandboxError, "sandbox", f"cannot start a worker: {error}") from error
            _workers.add(self)

    def _start(self, command: list[str]) -> None:
        started: Future[subprocess.Popen[bytes]] = Future()
        self._socket, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(self._socket.close)
            arguments = (command, self._socket, theirs, started)
            self._keeper = threading.Thread(target=_keep, args=arguments, name="noexec", daemon=True)
            self._keeper.start()
            self._process = started.result()
            on_failure.pop_all()

    def await_confinement(self, cancel: Cancel | None) -> None:
        try:
            reason = self._receive(_LONGEST_GREETING, time.monotonic() + _START_TIMEOUT, cancel)
        except LimitError as error:
            status = self._process.returncode
            if status is None or status < 0:
                raise
            message = f"cannot start a worker: {sys.executable} exited with status {status}"
            raise make(SandboxError, "sandbox", message) from error
        if reason:
            raise make(SandboxError, "sandbox", f"cannot confine a worker: {reason.decode(errors='replace')}")

    def ask(self, request: bytes, longest: int, timeout: float, cancel: Cancel | None) -> bytes:
        """Returns the reply. After any exception the worker is of no further use."""
        deadline = time.monotonic() + timeout
        unsent = memoryview(len(request).to_bytes(_HEADER, "little") + request)
        while unsent:
            self._limit_wait(deadline, cancel)
            try:
                unsent = unsent[self._socket.send(unsent, socket.MSG_NOSIGNAL) :]
            except TimeoutError:
                continue
            except ConnectionError:
                raise self._death(UndeliveredError) from None
        return self._receive(longest, deadline, cancel)

    def kill(self) -> None:
        """Ends the process, from any thread. Whoever is waiting for its reply gets an error."""
        self._process.kill()
        if threading.current_thread() is not self._keeper:
            self._keeper.join()

    def close(self) -> None:
        self.kill()
        self._socket.close()

    def disown(self) -> None:
        """Lets go of a worker that belongs to the process from which this one was forked."""
        self._process.returncode = 0
        self._socket.close()

    def _receive(self, longest: int, deadline: float, cancel: Cancel | None) -> bytes:
        message = bytearray()
        size = _HEADER
        while len(message) < size:
            self._limit_wait(deadline, cancel)
            try:
                chunk = self._socket.recv(1 << 16)
            except TimeoutError:
                continue
            except ConnectionError:
                # Linux resets the connection only if the peer left data unread.
                raise self._death(UndeliveredError) from None
            if not chunk:
                raise self._death(LimitError)
            message += chunk
            if len(message) >= _HEADER:
                size = _HEADER + int.from_bytes(message[:_HEADER], "little")
            if len(message) > size or size > _HEADER + longest:
                raise malformed_reply()
        del message[:_HEADER]
        return bytes(message)

    def _limit_wait(self, deadline: float, cancel: Cancel | None) -> None:
        raise_if_cancelled(cancel)
        left = deadline - time.monotonic()
        if left <= 0:
            raise make(LimitError, "timeout", "Code execution timed out")
        self._socket.settimeout(min(left, 3600 if cancel is None else CANCEL_INTERVAL))

    def _death(self, cls: type[LimitError]) -> Error:
        self.kill()
        status = self._process.returncode
        cause = f"signal {-status}" if status < 0 else f"exit status {status}"
        return make(cls, "worker", f"the worker died ({cause}); it was killed, or ran out of address space")


def _keep(
    command: list[str], ours: socket.socket, theirs: socket.socket, started: "Future[subprocess.Popen[bytes]]"
) -> None:
    """Starts a worker and outlasts it: Linux kills the worker when the thread that started it ends."""
    try:
        process = subprocess.Popen(
            command,
            stdin=theirs.fileno(),
            stdout=theirs.fileno(),
            stderr=subprocess.DEVNULL,
            env={},
            cwd="/",
            start_new_session=True,
        )
    except Exception as error:
        started.set_exception(error)
        return
    started.set_result(process)
    process.wait()
    # This wakes the reader even if some other process has a copy of the worker's end.
    with contextlib.suppress(OSError):
        ours.shutdown(socket.SHUT_RDWR)


def raise_if_cancelled(cancel: Cancel | None) -> None:
    if cancel is not None and cancel.cancelled:
        raise make(LimitError, "cancelled", "the run was cancelled")


def malformed_reply() -> Error:
    return make(LimitError, "worker", "the worker sent a malformed reply, and was stopped")


def _disown_all() -> None:
    _starting.release()
    for worker in _workers:
        worker.disown()
    _workers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_disown_all
    )
