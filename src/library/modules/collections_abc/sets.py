from abc import abstractmethod

from _abc_interfaces import Collection, Iterable, recognise


def as_set(like: Any, other: Any) -> Any:
    return other if isinstance(other, Set) else like._from_iterable(other)


class Set(Collection):
    __module__ = "collections.abc"
    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Iterable) -> Any:
        return cls(it)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) >= len(other) and all(item in self for item in other)

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and self.__ge__(other) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        unwanted = as_set(self, other)
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in as_set(self, other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        other = as_set(self, other)
        return (self - other) | (other - self)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def isdisjoint(self, other: Iterable) -> bool:
        return not any(item in self for item in other)

    def _hash(self) -> int:
        return hash(frozenset(self))


class MutableSet(Set):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        drain(self.pop, KeyError)

    def __ior__(self, it: Iterable) -> Any:
        for item in it:
            self.add(item)
        return self

    def __iand__(self, it: Iterable) -> Any:
        for item in self - it:
            self.discard(item)
        return self

    def __isub__(self, it: Iterable) -> Any:
        for item in list(it) if it is self else it:
            self.discard(item)
        return self

    def __ixor__(self, it: Iterable) -> Any:
        for item in list(it) if it is self else as_set(self, it):
            (self.discard if item in self else self.add)(item)
        return self


def drain(take: Callable, when_empty: type) -> None:
    while True:
        try:
            take()
        except when_empty:
            return


recognise(Set, "frozenset")
recognise(MutableSet, "set")
