import _json


def encode_basestring(s: str) -> str:
    return _json.encode("" + s, ensure_ascii=False)


def encode_basestring_ascii(s: str) -> str:
    return _json.encode("" + s)


class JSONEncoder:
    item_separator, key_separator = ", ", ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable[[object], object] | None = None,
    ) -> None:
        self.skipkeys, self.sort_keys, self.indent = skipkeys, sort_keys, indent
        self.ensure_ascii, self.check_circular, self.allow_nan = ensure_ascii, check_circular, allow_nan
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default

    def default(self, o: object) -> object:
        raise TypeError(f"Object of type {o.__class__.__name__} is not JSON serializable")

    def encode(self, o: object) -> str:
        if isinstance(o, str):
            return _json.encode(o, ensure_ascii=self.ensure_ascii)
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: object, _one_shot: bool = False) -> Iterable[str]:
        return [self.__text(o)] if _one_shot else map(self.__text, [o])

    def __text(self, o: object) -> str:
        indent = self.indent if self.indent is None or isinstance(self.indent, str) else " " * self.indent
        layout = indent, self.key_separator, self.item_separator
        checks = self.sort_keys, self.skipkeys, self.allow_nan, self.check_circular
        return _json.encode(o, self.default, self.ensure_ascii, *layout, *checks)
