from _enum_bases import Enum, ReprEnum, StrEnum
from _enum_members import is_single_bit


def constants(name: str, **values: str) -> type:
    """One of the module's own enumerations."""
    cls = StrEnum(name, values)
    cls.__module__ = "enum"
    return cls


FlagBoundary = constants("FlagBoundary", STRICT="strict", CONFORM="conform", EJECT="eject", KEEP="keep")
STRICT, CONFORM, EJECT, KEEP = FlagBoundary


def show_flag_values(value: int) -> list:
    number = value.value if isinstance(value, Enum) else value
    if number < 0:
        raise ValueError(f"{value!r} is not a positive integer")
    bits = []
    while number:
        bits.append(number & -number)
        number -= bits[-1]
    return bits


def bin(num: int, max_bits: Any = None) -> str:
    num = num.__index__()
    width = max(num.bit_length(), max_bits or 0, num == 0)
    return f"0b{int(num < 0)} {num & ((1 << width) - 1):0{width}b}"


def combining(operation: Callable, sign: str) -> Callable:
    def combine(self: Any, other: Any) -> Any:
        cls = type(self)
        if isinstance(other, cls):
            theirs = other._value_
        elif cls._member_type_ is not object and isinstance(other, cls._member_type_):
            theirs = other
        else:
            return NotImplemented
        if self._value_ is None or theirs is None:
            empty = self if self._value_ is None else other
            raise TypeError(f"'{empty}' cannot be combined with other flags with {sign}")
        return cls(operation(self._value_, theirs))

    return combine


class Flag(Enum, boundary=STRICT):
    __module__ = "enum"
    _numeric_repr_ = repr

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: list) -> int:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not isinstance(highest, int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        given, known, room, boundary = value, cls._flag_mask_, cls._all_bits_, cls._boundary_
        if not ~room <= value <= room or value & room & ~known:
            if boundary is STRICT:
                width = max(value.bit_length(), known.bit_length())
                raise ValueError(
                    f"{cls!r} invalid value {value!r}\n    given {bin(value, width)}"
                    f"\n  allowed {bin(known, width)}"
                )
            if boundary is EJECT:
                return value
            if boundary is CONFORM:
                value &= known
            elif value < 0:
                value += max(room + 1, 1 << value.bit_length())
        if value < 0:
            value += room + 1
        if value & ~known and boundary is not KEEP:
            raise ValueError(
                f"{cls.__name__}({value!r}) -->  unknown values {value & ~known!r} [{bin(value & ~known)}]"
            )
        made = cls._value2member_map_.setdefault(value, composite(cls, value))
        if given < 0:
            cls._value2member_map_[given] = made
        return made

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            raise TypeError(
                f"unsupported operand type(s) for 'in': {type(other).__qualname__!r}"
                f" and {type(self).__qualname__!r}"
            )
        return other._value_ & ~self._value_ == 0

    def __iter__(self) -> Iterator:
        yield from singles(type(self), self._value_)

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self) -> str:
        cls = type(self)
        name = "" if self._name_ is None else f".{self._name_}"
        return f"<{cls.__name__}{name}: {(cls._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        return type(self).__name__ + (f"({self._value_!r})" if self._name_ is None else f".{self._name_}")

    __or__ = __ror__ = combining(lambda a, b: a | b, "|")
    __and__ = __rand__ = combining(lambda a, b: a & b, "&")
    __xor__ = __rxor__ = combining(lambda a, b: a ^ b, "^")

    def __invert__(self) -> Any:
        cls = type(self)
        if self._value_ is None:
            raise TypeError(f"'{self}' cannot be inverted")
        return cls(~self._value_ if cls._boundary_ in (EJECT, KEEP) else cls._singles_mask_ & ~self._value_)


def survey(cls: type) -> None:
    known = single = 0
    for member in cls._member_map_.values():
        if isinstance(value := member._value_, int):
            known |= value
            single |= value if is_single_bit(value) else 0
    cls._flag_mask_, cls._singles_mask_, cls._all_bits_ = known, single, (1 << known.bit_length()) - 1


Flag.__is_flag, Flag.__flag_base, Flag.__survey = True, Flag, classmethod(survey)
survey(Flag)


def singles(cls: type, value: int) -> list:
    """The one-bit members in a value, in the order of their definition."""
    return [member for member in cls if isinstance(member._value_, int) and member._value_ & value]


def composite(cls: type, value: int) -> Any:
    kind = cls._member_type_
    made = object.__new__(cls) if kind is object else kind.__new__(cls, value)
    made._value_ = value
    parts = singles(cls, value)
    if value & ~cls._singles_mask_:
        for member in cls._member_map_.values():
            if member not in parts and member._value_ and member._value_ & ~value == 0:
                parts.append(member)
    unnamed = value
    for member in parts:
        unnamed &= ~member._value_
    if parts and unnamed and cls._boundary_ is STRICT:
        raise ValueError(f"{cls!r}: no members with value {unnamed!r}")
    names = [member._name_ for member in parts] + ([cls._numeric_repr_(unnamed)] if unnamed else [])
    made._name_ = "|".join(names) if parts else None
    return made


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    __module__ = "enum"
    __repr__, __str__, __format__ = Flag.__repr__, int.__repr__, int.__format__
