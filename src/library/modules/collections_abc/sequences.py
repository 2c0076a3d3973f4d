from _abc import share_kind
from abc import abstractmethod

from _abc_interfaces import Collection, Reversible, recognise
from _abc_sets import drain
from _declarations import is_same


def items_from(sequence: Any, index: int, stop: Any) -> Iterator:
    while stop is None or index < stop:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


class Sequence(Reversible, Collection):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Iterator:
        return items_from(self, 0, None)

    def __contains__(self, value: Any) -> bool:
        return any(is_same(item, value) for item in self)

    def __reversed__(self) -> Iterator:
        for index in range(len(self) - 1, -1, -1):
            yield self[index]

    def index(self, value: Any, start: int = 0, stop: Any = None) -> int:
        if start < 0:
            start = max(start + len(self), 0)
        if stop is not None and stop < 0:
            stop += len(self)
        for index, item in enumerate(items_from(self, start, stop), start):
            if is_same(item, value):
                return index
        raise ValueError

    def count(self, value: Any) -> int:
        return len([item for item in self if is_same(item, value)])


share_kind(Sequence, list)


class ByteString(Sequence):
    __module__ = "collections.abc"
    __slots__ = ()


class MutableSequence(Sequence):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def clear(self) -> None:
        drain(self.pop, IndexError)

    def reverse(self) -> None:
        last = len(self) - 1
        for index in range((last + 1) // 2):
            self[index], self[last - index] = self[last - index], self[index]

    def extend(self, values: Iterable) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def __iadd__(self, values: Iterable) -> Any:
        self.extend(values)
        return self


recognise(Sequence, "tuple str range")
recognise(ByteString, "bytes bytearray")
recognise(MutableSequence, "list bytearray collections.deque array.array")
