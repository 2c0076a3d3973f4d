"""The read-only view that is a field's `metadata`."""


class mappingproxy:
    __module__ = "builtins"

    def __init__(self, mapping: Any) -> None:
        if isinstance(mapping, (list, tuple)) or not hasattr(mapping, "__getitem__"):
            raise TypeError(f"mappingproxy() argument must be a mapping, not {type(mapping).__name__}")
        self.__mapping = mapping

    def __getattr__(self, name: str) -> Any:
        if name not in ("copy", "get", "items", "keys", "values"):
            raise AttributeError(f"'mappingproxy' object has no attribute {name!r}")
        return getattr(self.__mapping, name)

    def __getitem__(self, key: Any) -> Any:
        return self.__mapping[key]

    def __contains__(self, key: Any) -> bool:
        return key in self.__mapping

    def __iter__(self) -> Iterator:
        return iter(self.__mapping)

    def __reversed__(self) -> Iterator:
        return reversed(self.__mapping)

    def __len__(self) -> int:
        return len(self.__mapping)

    def __eq__(self, other: Any) -> Any:
        return self.__mapping == other

    def __or__(self, other: Any) -> Any:
        return self.__mapping | other

    def __ror__(self, other: Any) -> Any:
        return other | self.__mapping

    def __repr__(self) -> str:
        return f"mappingproxy({self.__mapping!r})"

    def __str__(self) -> str:
        return str(self.__mapping)
