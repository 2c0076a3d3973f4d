import _json


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


def _skip_space(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip(" \t\n\r"))


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Callable[[dict[str, object]], object] | None = None,
        parse_float: Callable[[str], object] | None = None,
        parse_int: Callable[[str], object] | None = None,
        parse_constant: Callable[[str], object] | None = None,
        strict: bool = True,
        object_pairs_hook: Callable[[list[tuple[str, object]]], object] | None = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook, self.strict = object_hook, object_pairs_hook, strict
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant = parse_constant or float
        # As in CPython, to assign the attributes later changes nothing.
        hooks = object_hook, object_pairs_hook, parse_float or None, parse_int or None, parse_constant or None
        self.__settings = JSONDecodeError, bool(strict), *hooks

    def decode(self, s: str) -> object:
        if not isinstance(s, str):
            if isinstance(s, (bytes, bytearray)):
                raise TypeError("cannot use a string pattern on a bytes-like object")
            raise TypeError(f"expected string or bytes-like object, got {type(s).__name__!r}")
        value, end = self.raw_decode(s, idx=_skip_space(s, 0))
        if (end := _skip_space(s, end)) < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[object, int]:
        return _json.decode(s, idx, *self.__settings)
