from _enum_bases import Enum, aliases_in
from _enum_flags import Flag, constants, show_flag_values

EnumCheck = constants(
    "EnumCheck",
    CONTINUOUS="no skipped integer values",
    NAMED_FLAGS="multi-flag aliases may not contain unnamed flags",
    UNIQUE="one name per value",
)
CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck


class verify:
    __module__ = "enum"

    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: type) -> type:
        if not issubclass(enumeration, Enum):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is UNIQUE and (aliases := aliases_in(enumeration)):
                raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
            if check is CONTINUOUS:
                require_continuous(enumeration)
            if check is NAMED_FLAGS:
                require_named(enumeration)
        return enumeration


def require_continuous(enumeration: type) -> None:
    values = {member.value for member in enumeration}
    if len(values) < 2:
        return
    low, high, is_flag = min(values), max(values), issubclass(enumeration, Flag)
    wanted = [1 << bit for bit in range(low.bit_length(), high.bit_length())] if is_flag else range(low, high)
    if missing := [str(value) for value in wanted if value not in values]:
        kind = "flag" if is_flag else "enum"
        raise ValueError(
            f"invalid {kind} {enumeration.__name__!r}: missing values {', '.join(missing)}"[:256]
        )


def require_named(enumeration: type) -> None:
    named = {member.value for member in enumeration}
    aliases, unnamed = [], 0
    for name, alias in enumeration._member_map_.items():
        if name not in enumeration._member_names_ and alias.value >= 0:
            missing = sum([bit for bit in show_flag_values(alias.value) if bit not in named])
            aliases += [name] if missing else []
            unnamed |= missing
    if aliases:
        *first, last = aliases
        who = f"aliases {', '.join(first)} and {last} are" if first else f"alias {last} is"
        what = "value" if unnamed.bit_count() == 1 else "combined values of"
        raise ValueError(
            f"invalid Flag {enumeration.__name__!r}: {who} missing {what} {unnamed:#x}"
            " [use enum.show_flag_values(value) for details]"
        )
