"""A thread runs to its end when it is started, which is one of the orders that CPython may choose."""

import sys

import _runtime

SMALLEST_STACK = 32768
ABSENT = "getName ident isDaemon native_id setDaemon setName _args _kwargs _target"

ThreadError = RuntimeError
chosen_size = 0
unnamed_threads = 0


def stack_size(size: int = 0, /) -> int:
    global chosen_size
    size = range(size).stop
    if size < 0:
        raise ValueError("size must be 0 or a positive value")
    if 0 < size < SMALLEST_STACK:
        raise ValueError(f"size not valid: {size} bytes")
    previous, chosen_size = chosen_size, size
    return previous


def default_name(target: Any) -> str:
    global unnamed_threads
    unnamed_threads += 1
    suffix = f" ({target.__name__})" if hasattr(target, "__name__") else ""
    return f"Thread-{unnamed_threads}{suffix}"


def report(name: str, error: BaseException) -> None:
    kind, message = type(error), str(error)
    module = "" if kind.__module__ in ("builtins", "__main__") else kind.__module__ + "."
    summary = module + kind.__qualname__ + (message and ": " + message)
    if sys.stderr is not None:
        sys.stderr.write(f"Exception in thread {name}:\nTraceback (most recent call last):\n{summary}\n")


class Thread:
    __state = None

    def __init__(
        self,
        group: None = None,
        target: Callable | None = None,
        name: Any = None,
        args: Iterable = (),
        kwargs: dict | None = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        if group is not None:
            raise AssertionError("group argument must be None for now")
        self.__name = str(name) if name else default_name(target)
        self.__call = (target, args, {} if kwargs is None else kwargs)
        self.__daemon = False if daemon is None else daemon
        self.__state = "initial"

    def __getattr__(self, name: str) -> Any:
        if name in ABSENT.split():
            _runtime.refuse(f"`{name}` of a thread is not supported")
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}({self.__name}, {self.__state}{' daemon' if self.__daemon else ''})>"

    @property
    def name(self) -> str:
        return self.__name

    @name.setter
    def name(self, name: Any) -> None:
        self.__name = str(name)

    @property
    def daemon(self) -> bool:
        return self.__daemon

    @daemon.setter
    def daemon(self, daemon: bool) -> None:
        if self.__state is None:
            raise RuntimeError("Thread.__init__() not called")
        if self.__state != "initial":
            raise RuntimeError("cannot set daemon status of active thread")
        self.__daemon = daemon

    def run(self) -> None:
        target, args, kwargs = self.__call
        if target is not None:
            target(*args, **kwargs)

    def start(self) -> None:
        if self.__state is None:
            raise RuntimeError("thread.__init__() not called")
        if self.__state != "initial":
            raise RuntimeError("threads can only be started once")
        self.__state = "started"
        try:
            self.run()
        except SystemExit:
            pass
        except BaseException as error:
            report(self.__name, error)
        self.__state = "stopped"

    def join(self, timeout: float | None = None) -> None:
        if self.__state is None:
            raise RuntimeError("Thread.__init__() not called")
        if self.__state == "initial":
            raise RuntimeError("cannot join thread before it is started")
        if self.__state == "started":
            _runtime.refuse("a thread cannot wait for one that has not ended: each runs when it is started")

    def is_alive(self) -> bool:
        return self.__state == "started"
