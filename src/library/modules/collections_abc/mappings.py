from _abc import share_kind
from abc import abstractmethod

from _abc_interfaces import Collection, Sized, recognise
from _abc_sets import Set, drain
from _declarations import is_same

MISSING = object()


class Mapping(Collection):
    __module__ = "collections.abc"
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        return item_or(self, key, default)

    def __contains__(self, key: Any) -> bool:
        return item_or(self, key, MISSING) is not MISSING

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def __eq__(self, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


share_kind(Mapping, dict)


def item_or(mapping: Any, key: Any, default: Any) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return default


class MutableMapping(Mapping):
    __module__ = "collections.abc"
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        value = self[key] if default is MISSING else item_or(self, key, MISSING)
        if value is MISSING:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple:
        for key in self:
            value = self[key]
            del self[key]
            return key, value
        raise KeyError

    def clear(self) -> None:
        drain(self.popitem, KeyError)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        if isinstance(other, Mapping) or hasattr(other, "keys"):
            for key in other if isinstance(other, Mapping) else other.keys():
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in kwds.items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = item_or(self, key, MISSING)
        if value is MISSING:
            value = self[key] = default
        return value


class MappingView(Sized):
    __module__ = "collections.abc"

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    __module__ = "collections.abc"
    _from_iterable = staticmethod(set)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Iterator:
        yield from self._mapping


class ItemsView(MappingView, Set):
    __module__ = "collections.abc"
    _from_iterable = staticmethod(set)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        found = item_or(self._mapping, key, MISSING)
        return found is not MISSING and is_same(found, value)

    def __iter__(self) -> Iterator:
        for key in self._mapping:
            yield key, self._mapping[key]


class ValuesView(MappingView, Collection):
    __module__ = "collections.abc"

    def __contains__(self, value: Any) -> bool:
        return any(is_same(found, value) for found in ValuesView.__iter__(self))

    def __iter__(self) -> Iterator:
        for key in self._mapping:
            yield self._mapping[key]


recognise(Mapping, "mappingproxy")
recognise(MutableMapping, "dict")
recognise(KeysView, "dict_keys odict_keys")
recognise(ItemsView, "dict_items odict_items")
recognise(ValuesView, "dict_values odict_values")
