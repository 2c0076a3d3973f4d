"""The two classes of `decimal` that few programs need."""

from _decimal import all_signals, has_signal, set_signal
from collections import namedtuple
from collections.abc import Iterator, MutableMapping

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


class SignalDict(MutableMapping):
    """A live view of a context's flags, or of its traps."""

    __module__ = "abc"

    def __init__(self, context: object, is_traps: bool) -> None:
        self.__context = context
        self.__is_traps = is_traps

    def __getitem__(self, signal: type) -> bool:
        return has_signal(self.__context, self.__is_traps, signal)

    def __setitem__(self, signal: type, value: object) -> None:
        set_signal(self.__context, self.__is_traps, signal, bool(value))

    def __delitem__(self, signal: type) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> Iterator[type]:
        return iter(all_signals())

    def __len__(self) -> int:
        return len(all_signals())

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{signal!r}:{self[signal]}" for signal in self) + "}"

    def copy(self) -> dict[type, bool]:
        return {signal: self[signal] for signal in self}
