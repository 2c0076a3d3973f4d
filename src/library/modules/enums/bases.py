"""The bases of enumerations. Flags and the checks are other parts, so that they load on demand."""

from _declarations import check_name
from _enum_members import EnumProperty, add_name, add_value, member_with
from _enum_metaclass import EnumType

EnumMeta = EnumType
property = EnumProperty


class Enum(metaclass=EnumType):
    __module__ = "enum"
    _value_repr_ = None

    def __new__(cls, value: Any) -> Any:
        if not cls._member_map_:
            raise TypeError("do not use `super().__new__; call the appropriate __new__ directly")
        return cls(value)

    def __init__(self, *args: Any, **keywords: Any) -> None:
        pass

    name = EnumProperty(lambda self: self._name_)
    value = EnumProperty(lambda self: self._value_)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> Any:
        if not last_values:
            return start
        try:
            highest = sorted(last_values)[-1]
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self, name: str) -> None:
        add_name(type(self), check_name(name), self)

    def _add_value_alias_(self, value: Any) -> None:
        earlier = member_with(type(self), value)
        if earlier is None:
            add_value(type(self), value, self)
        elif earlier is not self:
            raise ValueError(f"{value!r} is already bound: {earlier!r}")

    def __repr__(self) -> str:
        cls = type(self)
        return f"<{cls.__name__}.{self._name_}: {(cls._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __hash__(self) -> int:
        return hash(self._name_)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: dict) -> Any:
        return self


Enum.__is_flag = False


class ReprEnum(Enum):
    __module__ = "enum"


class IntEnum(int, ReprEnum):
    __module__ = "enum"
    __repr__, __str__, __format__ = Enum.__repr__, int.__repr__, int.__format__


class StrEnum(str, ReprEnum):
    __module__ = "enum"
    __repr__, __str__, __format__ = Enum.__repr__, str.__str__, str.__format__

    def __new__(cls, *values: Any) -> Any:
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:], strict=False):
            if not isinstance(given, str):
                raise TypeError(f"{role} must be a string, not {given!r}")
        made = str.__new__(cls, text := str(*values))
        made._value_ = text
        return made

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> str:
        return name.lower()


def unique(enumeration: type) -> type:
    if aliases := aliases_in(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def aliases_in(enumeration: type) -> str:
    members = enumeration._member_map_.items()
    return ", ".join([f"{name} -> {member.name}" for name, member in members if name != member.name])
