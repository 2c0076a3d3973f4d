import _string
import re

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = digits + "abcdefABCDEF"
octdigits = "01234567"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace

_NO_MAPPING = {}


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


def _placeholders(cls: type) -> re.Pattern:
    mark, bare, braced = re.escape(cls.delimiter), cls.idpattern, cls.braceidpattern or cls.idpattern
    forms = rf"(?P<escaped>{mark})|(?P<named>{bare})|\{{(?P<braced>{braced})\}}|(?P<invalid>)"
    return re.compile(f"{mark}(?:{forms})", cls.flags | re.VERBOSE)


class _DefaultPattern:
    """Spares compiling for the many programs that import the module for its constants."""

    def __get__(self, instance: object, owner: type) -> re.Pattern:
        Template.pattern = _placeholders(Template)
        return Template.pattern


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern = None
    flags = re.IGNORECASE
    pattern = _DefaultPattern()

    def __init_subclass__(cls) -> None:
        import _runtime

        super().__init_subclass__()
        if "pattern" in _runtime.namespace(cls):
            cls.pattern = re.compile(cls.pattern, cls.flags | re.VERBOSE)
        else:
            cls.pattern = _placeholders(cls)

    def __init__(self, template: str) -> None:
        self.template = template

    def __name(self, found: re.Match) -> str | None:
        """The name in a placeholder, or `None` for an escape or an ill-formed one."""
        name = found["named"] or found["braced"]
        if name is None and found["escaped"] is None and found["invalid"] is None:
            raise ValueError("Unrecognized named group in pattern", self.pattern)
        return name

    def __fill(self, mapping: dict[str, object], keywords: dict[str, object], is_safe: bool) -> str:
        def replace(found: re.Match) -> str:
            name = self.__name(found)
            if name is not None:
                try:
                    return str(keywords[name] if name in keywords else mapping[name])
                except KeyError:
                    if not is_safe:
                        raise
            elif found["escaped"] is not None:
                return self.delimiter
            elif not is_safe:
                lines = self.template[: found.start("invalid")].splitlines(True) or [" "]
                raise ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            return found[0]

        return self.pattern.sub(replace, self.template)

    def substitute(self, mapping: dict[str, object] = _NO_MAPPING, /, **kws: object) -> str:
        return self.__fill(mapping, kws, False)

    def safe_substitute(self, mapping: dict[str, object] = _NO_MAPPING, /, **kws: object) -> str:
        return self.__fill(mapping, kws, True)

    def is_valid(self) -> bool:
        for found in self.pattern.finditer(self.template):
            if found["invalid"] is not None:
                return False
            self.__name(found)
        return True

    def get_identifiers(self) -> list[str]:
        names = dict.fromkeys([self.__name(found) for found in self.pattern.finditer(self.template)])
        return [name for name in names if name is not None]


def _key(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _head(path: str) -> tuple[str, str]:
    """Splits a field's name before its first dot or bracket."""
    head = path.partition(".")[0].partition("[")[0]
    return head, path[len(head) :]


def _pieces(template: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
    offset = 0
    while found := _string.piece(template, offset):
        piece, offset = found
        yield piece


class Formatter:
    def format(self, format_string: str, /, *args: object, **kwargs: object) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: tuple[object, ...], kwargs: dict[str, object]) -> str:
        used, automatic, is_manual = set(), 0, False

        def fill(template: str, depth: int) -> str:
            nonlocal automatic, is_manual
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            pieces = []
            for literal, name, spec, conversion in self.parse(template):
                if literal:
                    pieces.append(literal)
                if name is None:
                    continue
                if name == "":
                    name = str(automatic)
                    automatic += 1
                elif name.isdigit():
                    is_manual = True
                if is_manual and automatic:
                    raise ValueError(
                        "cannot switch from manual field specification to automatic field numbering"
                    )
                value, key = self.get_field(name, args, kwargs)
                used.add(key)
                value = self.convert_field(value, conversion)
                pieces.append(self.format_field(value, fill(spec, depth + 1)))
            return "".join(pieces)

        text = fill(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return text

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        if not isinstance(format_string, str):
            raise TypeError(f"expected str, got {type(format_string).__name__}")
        return _pieces(format_string)

    def get_field(
        self, field_name: str, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> tuple[object, int | str]:
        first, path = _head(field_name)
        value = self.get_value(_key(first), args, kwargs)
        while path:
            opener = path[0]
            if opener == ".":
                name, path = _head(path[1:])
            elif opener != "[":
                raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
            elif "]" in path:
                name, _, path = path[1:].partition("]")
            else:
                raise ValueError("Missing ']' in format string")
            if not name:
                raise ValueError("Empty attribute in format string")
            # This `getattr` is the program's own, which refuses what the gate would.
            value = getattr(value, name) if opener == "." else value[_key(name)]
        return value, _key(first)

    def get_value(self, key: int | str, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        return args[key] if isinstance(key, int) else kwargs[key]

    def check_unused_args(self, used_args: set[int | str], args: tuple[object, ...], kwargs: object) -> None:
        """For a subclass to raise from."""

    def format_field(self, value: object, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: object, conversion: str | None) -> object:
        if conversion is None:
            return value
        if conversion not in ("s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion!s}")
        return {"s": str, "r": repr, "a": ascii}[conversion](value)
