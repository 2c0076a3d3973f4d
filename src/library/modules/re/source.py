class PatternError(Exception):
    def __init__(self, msg: str, pattern: str | bytes | None = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos, self.lineno, self.colno = msg, pattern, pos, None, None
        if pattern is not None and pos is not None:
            newline = "\n" if isinstance(pattern, str) else b"\n"
            self.lineno, self.colno = pattern.count(newline, 0, pos) + 1, pos - pattern.rfind(newline, 0, pos)
            line = f" (line {self.lineno}, column {self.colno})" if newline in pattern else ""
            msg = f"{msg} at position {pos}{line}"
        super().__init__(msg)


error = PatternError

_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
}
_NAMES[128] = "DEBUG"
_flags = {}


class RegexFlag(int):
    """It acts as an `IntFlag` does, and spares every user of `re` the import of `enum`."""

    def __new__(cls, value: int) -> "RegexFlag":
        if value not in _flags:
            if not isinstance(value, int):
                raise ValueError(f"{value!r} is not a valid RegexFlag")
            if value < 0:
                return RegexFlag(value + max(512, 1 << value.bit_length()) if value < -512 else value + 512)
            _flags[value] = int.__new__(cls, value)
        return _flags[value]

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str | None:
        names, unknown = [_NAMES[flag] for flag in self], int(self) & ~510
        if not names:
            return None if unknown else "NOFLAG"
        return "|".join([*names, str(unknown)] if unknown else names)

    def __repr__(self) -> str:
        names, unknown = ["re." + _NAMES[flag] for flag in self], int(self) & ~510
        if not names:
            return f"re.RegexFlag({unknown})" if unknown else "re.NOFLAG"
        return "|".join([*names, hex(unknown)] if unknown else names)

    def __str__(self) -> str:
        return repr(self)

    def __iter__(self) -> Iterator["RegexFlag"]:
        return iter([RegexFlag(bit) for bit in _NAMES if int(self) & bit])

    def __len__(self) -> int:
        return self.bit_count()

    def __contains__(self, other: "RegexFlag") -> bool:
        return self & other == other

    def __or__(self, other: int) -> "RegexFlag":
        return RegexFlag(int(self) | int(other)) if isinstance(other, int) else NotImplemented

    def __and__(self, other: int) -> "RegexFlag":
        return RegexFlag(int(self) & int(other)) if isinstance(other, int) else NotImplemented

    def __xor__(self, other: int) -> "RegexFlag":
        return RegexFlag(int(self) ^ int(other)) if isinstance(other, int) else NotImplemented

    def __invert__(self) -> "RegexFlag":
        return RegexFlag(~int(self))

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__


NOFLAG = RegexFlag.NOFLAG = RegexFlag(0)
I = IGNORECASE = RegexFlag.I = RegexFlag.IGNORECASE = RegexFlag(2)  # noqa: E741
L = LOCALE = RegexFlag.L = RegexFlag.LOCALE = RegexFlag(4)
M = MULTILINE = RegexFlag.M = RegexFlag.MULTILINE = RegexFlag(8)
S = DOTALL = RegexFlag.S = RegexFlag.DOTALL = RegexFlag(16)
U = UNICODE = RegexFlag.U = RegexFlag.UNICODE = RegexFlag(32)
X = VERBOSE = RegexFlag.X = RegexFlag.VERBOSE = RegexFlag(64)
DEBUG = RegexFlag.DEBUG = RegexFlag(128)
A = ASCII = RegexFlag.A = RegexFlag.ASCII = RegexFlag(256)
