"""`collections.ChainMap`."""

from collections.abc import Mapping, MutableMapping

BEING_PRINTED = []


class ChainMap(MutableMapping):
    """Several mappings as one. Reading searches them in order, and writing changes the first."""

    __module__ = "collections"

    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) if maps else [{}]

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        first = {} if m is None else m
        if kwargs:
            first.update(kwargs)
        return type(self)(first, *self.maps)

    def copy(self) -> Any:
        first, *rest = self.maps
        return type(self)(first.copy(), *rest)

    __copy__ = copy

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            return default
        return self[key]

    def __contains__(self, key: Any) -> bool:
        return any(key in layer for layer in self.maps)

    def __iter__(self) -> Iterator:
        return iter({key: None for layer in self.maps[::-1] for key in layer})

    def __len__(self) -> int:
        return len({key for layer in self.maps for key in layer})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __repr__(self) -> str:
        if any(other is self for other in BEING_PRINTED):
            return "..."
        BEING_PRINTED.append(self)
        try:
            return f"{type(self).__name__}({', '.join([repr(layer) for layer in self.maps])})"
        finally:
            BEING_PRINTED.pop()

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        try:
            del self.maps[0][key]
        except KeyError:
            raise not_in_first(key)  # noqa: B904

    def pop(self, key: Any, *default: Any) -> Any:
        try:
            return self.maps[0].pop(key, *default)
        except KeyError:
            raise not_in_first(key)  # noqa: B904

    def popitem(self) -> tuple:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return ChainMap.__ior__(self.copy(), other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        merged = {}
        for layer in [other, *self.maps[::-1]]:
            merged.update(layer)
        return type(self)(merged)


def not_in_first(key: Any) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")
