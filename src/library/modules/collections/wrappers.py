"""`UserDict`, `UserList` and `UserString`. Most of their methods only pass a call on to `self.data`."""

import operator
from collections.abc import MutableMapping, MutableSequence, Sequence

from _runtime import fields, set_attribute

COMPARISONS = ("lt", "le", "eq", "gt", "ge")


def clone(original: Any, data: Any) -> Any:
    """A copy with other data, made without calling `__init__`."""
    made = type(original).__new__(type(original))
    for name, value in fields(original).items():
        set_attribute(made, name, value)
    set_attribute(made, "data", data)
    return made


def unwrap(value: Any, cls: type) -> Any:
    return value.data if isinstance(value, cls) else value


def pass_on(cls: type, names: str, *, wraps_result: bool = False, unwraps: int = 0) -> None:
    """Adds methods that call those of the data. The first `unwraps` arguments may be of the class."""

    def add(name: str) -> None:
        def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
            if unwraps:
                args = [unwrap(argument, cls) for argument in args[:unwraps]] + [*args[unwraps:]]
            result = getattr(self.data, name)(*args, **keywords)
            return type(self)(result) if wraps_result else result

        method.__name__ = name
        set_attribute(cls, name, method)

    for name in names.split():
        add(name)


def compare_data(cls: type) -> None:
    def add(name: str) -> None:
        compare = getattr(operator, name)
        set_attribute(cls, f"__{name}__", lambda self, other: compare(self.data, unwrap(other, cls)))

    for name in COMPARISONS:
        add(name)


class UserDict(MutableMapping):
    __module__ = "collections"

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data = {}
        for source in (dict, kwargs or None):
            if source is not None:
                self.update(source)

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made

    def __getitem__(self, key: Any) -> Any:
        if key in self.data:
            return self.data[key]
        if not hasattr(type(self), "__missing__"):
            raise KeyError(key)
        return type(self).__missing__(self, key)

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def get(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            return default
        return self[key]

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def __iter__(self) -> Iterator:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __or__(self, other: Any) -> Any:
        is_dict = isinstance(other, (dict, UserDict))
        return type(self)(self.data | unwrap(other, UserDict)) if is_dict else NotImplemented

    def __ror__(self, other: Any) -> Any:
        is_dict = isinstance(other, (dict, UserDict))
        return type(self)(unwrap(other, UserDict) | self.data) if is_dict else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= unwrap(other, UserDict)
        return self

    def __copy__(self) -> Any:
        return clone(self, self.data.copy())

    def copy(self) -> Any:
        made = clone(self, {})
        made.update(self)
        return made


class UserList(MutableSequence):
    __module__ = "collections"
    __hash__ = None

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(unwrap(initlist, UserList))

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, i: Any) -> Any:
        found = self.data[i]
        return type(self)(found) if isinstance(i, slice) else found

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item

    def __delitem__(self, i: Any) -> None:
        del self.data[i]

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + list(unwrap(other, UserList)))

    def __radd__(self, other: Any) -> Any:
        return type(self)(list(unwrap(other, UserList)) + self.data)

    def __iadd__(self, other: Any) -> Any:
        self.data += list(unwrap(other, UserList))
        return self

    def __mul__(self, n: Any) -> Any:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __imul__(self, n: Any) -> Any:
        self.data *= n
        return self

    def __copy__(self) -> Any:
        return clone(self, self.data[:])

    def copy(self) -> Any:
        return type(self)(self)


class UserString(Sequence):
    __module__ = "collections"
    maketrans = staticmethod(str.maketrans)

    def __init__(self, seq: Any) -> None:
        self.data = as_text(seq)

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + as_text(other))

    def __radd__(self, other: Any) -> Any:
        return type(self)(as_text(other) + self.data)

    def __mul__(self, n: Any) -> Any:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __mod__(self, args: Any) -> Any:
        return type(self)(self.data % args)

    def __rmod__(self, template: Any) -> Any:
        return type(self)(str(template) % self)

    def encode(self, encoding: Any = None, errors: Any = None) -> bytes:
        return self.data.encode(
            "utf-8" if encoding is None else encoding, "strict" if errors is None else errors
        )


def as_text(value: Any) -> str:
    value = unwrap(value, UserString)
    return value if isinstance(value, str) else str(value)


pass_on(UserDict, "__repr__")
pass_on(UserList, "__repr__ __contains__ append clear count index pop remove reverse sort")
pass_on(UserList, "extend", unwraps=1)
pass_on(UserString, "__contains__ count find index rfind rindex", unwraps=1)
pass_on(UserString, "removeprefix removesuffix", wraps_result=True, unwraps=1)
pass_on(UserString, "replace", wraps_result=True, unwraps=2)
pass_on(
    UserString,
    "capitalize casefold center expandtabs ljust lower lstrip rjust rstrip strip swapcase "
    "title translate upper zfill",
    wraps_result=True,
)
pass_on(
    UserString,
    "__repr__ endswith format format_map isalnum isalpha isascii isdecimal isdigit isidentifier islower "
    "isnumeric isprintable isspace istitle isupper join partition rpartition rsplit split splitlines "
    "startswith",
)
compare_data(UserList)
compare_data(UserString)
