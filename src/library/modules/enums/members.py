"""What the body of an enumeration can hold, and how its members are made."""

from _declarations import class_lookup, lookup

UNSET = object()


class member:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    __module__ = "enum"

    def __init__(self, value: Any) -> None:
        self.value = value


def deferred(operation: Callable) -> Callable:
    return lambda *operands: Formula(operation, operands)


class Pending:
    """`auto()` gets its value only after the class body has run, so `A | B` in the body has to wait too."""

    __or__ = __ror__ = deferred(lambda a, b: a | b)
    __and__ = __rand__ = deferred(lambda a, b: a & b)
    __xor__ = __rxor__ = deferred(lambda a, b: a ^ b)
    __add__, __radd__ = deferred(lambda a, b: a + b), deferred(lambda a, b: b + a)
    __sub__, __rsub__ = deferred(lambda a, b: a - b), deferred(lambda a, b: b - a)
    __mul__, __rmul__ = deferred(lambda a, b: a * b), deferred(lambda a, b: b * a)
    __lshift__, __rlshift__ = deferred(lambda a, b: a << b), deferred(lambda a, b: b << a)
    __rshift__ = deferred(lambda a, b: a >> b)
    __invert__, __neg__ = deferred(lambda a: ~a), deferred(lambda a: -a)


class Formula(Pending):
    def __init__(self, operation: Callable, operands: tuple) -> None:
        self.__operation, self.__operands = operation, operands


class AutoNull:
    def __repr__(self) -> str:
        return "_auto_null"


AUTO_NULL = AutoNull()


class auto(Pending):
    __module__ = "enum"

    def __init__(self, value: Any = AUTO_NULL) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"auto({self.value!r})"


def settled(value: Any) -> Any:
    if isinstance(value, Formula):
        return value.__operation(*map(settled, value.__operands))
    return value.value if isinstance(value, auto) else value


class EnumProperty:
    """A property of members, which leaves its name free for a member of the class."""

    __module__ = "enum"
    member = None

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> None:
        self.fget, self.fset, self.fdel, self.__doc__ = fget, fset, fdel, doc or lookup(fget, "__doc__", None)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.clsname = name, owner.__name__

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            if self.member is None:
                raise AttributeError(f"{owner!r} has no attribute {self.name!r}")
            return self.member
        if self.fget is None:
            return owner._member_map_[self.name]
        return self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        if self.fset is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot set attribute {self.name!r}")
        self.fset(instance, value)

    def __delete__(self, instance: Any) -> None:
        if self.fdel is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot delete attribute {self.name!r}")
        self.fdel(instance)

    def getter(self, fget: Callable) -> Any:
        return type(self)(fget, self.fset, self.fdel, self.__doc__)

    def setter(self, fset: Callable) -> Any:
        return type(self)(self.fget, fset, self.fdel, self.__doc__)

    def deleter(self, fdel: Callable) -> Any:
        return type(self)(self.fget, self.fset, fdel, self.__doc__)


EnumProperty.__name__ = EnumProperty.__qualname__ = "property"

SUNDERS = (
    *("_add_alias_", "_add_value_alias_", "_generate_next_value_", "_ignore_", "_inverted_", "_iter_member_"),
    *("_iter_member_by_def_", "_iter_member_by_value_", "_missing_", "_numeric_repr_", "_order_"),
)


def is_sunder(name: str) -> bool:
    return len(name) > 2 and name[0] == name[-1] == "_" and name[1] != "_" and name[-2] != "_"


def is_descriptor(value: Any) -> bool:
    return type(value) is type(settled) or class_lookup(type(value), "__get__", None) is not None


def is_inner_class(class_name: str, value: Any) -> bool:
    return isinstance(value, type) and f".{value.__qualname__}".endswith(f".{class_name}.{value.__name__}")


def separate(class_name: str, body: dict, generate: Any) -> tuple:
    """The members' values by name, and the rest of the body."""
    ignored = body.get("_ignore_", ())
    ignored = ignored.replace(",", " ").split() if isinstance(ignored, str) else list(ignored)
    values, rest, last_values, has_generated = {}, {}, [], False
    for name, value in body.items():
        if name in ignored or name == "_ignore_":
            continue
        if name.startswith(("__", "<", f"_{class_name.lstrip('_')}__")):
            rest[name] = value
        elif is_sunder(name):
            if name not in SUNDERS and not name.startswith("_repr_"):
                raise ValueError(f"_sunder_ names, such as {name!r}, are reserved for future Enum use")
            if name == "_generate_next_value_":
                if has_generated:
                    raise TypeError("_generate_next_value_ must be defined before members")
                generate = lookup(value, "__func__", value)
                value = staticmethod(generate)
            rest[name] = value
        elif isinstance(value, nonmember):
            rest[name] = settled(value.value)
        elif is_descriptor(value) or is_inner_class(class_name, value):
            rest[name] = value
        else:
            value = value.value if isinstance(value, member) else value
            parts = value if isinstance(value, tuple) else (value,)
            pending = [part for part in parts if isinstance(part, Pending)]
            for part in pending:
                if isinstance(part, auto) and part.value is AUTO_NULL:
                    part.value, has_generated = generate(name, 1, len(values), last_values[:]), True
                    last_values.append(part.value)
                elif isinstance(part, Formula) or part is value:
                    last_values.append(settled(part))
            if not pending:
                last_values.append(value)
            elif not isinstance(value, tuple):
                value = settled(value)
            else:
                parts = [settled(part) for part in parts]
                value = type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
            values[name] = value
    return values, rest


def make_member(cls: type, name: str, given: Any) -> Any:
    """A new member, or the earlier one that has the same value."""
    kind, args = cls._member_type_, given if isinstance(given, tuple) else (given,)
    if kind is tuple:
        args = (args,)
    made = object.__new__(cls) if cls.__make is object.__new__ else cls.__make(cls, *args)
    if lookup(made, "_value_", UNSET) is UNSET:
        try:
            made._value_ = given if kind is object else kind(*args)
        except Exception as error:
            raise TypeError("_value_ not set in __new__, unable to create it") from error
    value = made._value_
    made._name_ = name
    made.__init__(*args)
    made._sort_order_ = len(cls._member_names_)
    earlier = member_with(cls, value)
    if earlier is not None:
        return earlier
    if not cls.__is_flag or not isinstance(value, int) or is_single_bit(value):
        cls._member_names_.append(name)
    add_value(cls, value, made)
    return made


def is_single_bit(value: int) -> bool:
    return value != 0 and value & (value - 1) == 0


def member_with(cls: type, value: Any) -> Any:
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        for known, found in cls.__unhashable:
            if known == value:
                return found
        return next((found for found in cls._member_map_.values() if found._value_ == value), None)


def add_value(cls: type, value: Any, made: Any) -> None:
    try:
        cls._value2member_map_.setdefault(value, made)
    except TypeError:
        cls.__unhashable.append((value, made))


def add_name(cls: type, name: str, made: Any) -> None:
    if cls._member_map_.get(name, made) is not made:
        raise NameError(f"{name!r} is already bound: {cls._member_map_[name]!r}")
    if name in cls._member_map_:
        return
    inherited, stored = class_lookup(cls, name, None), made
    if isinstance(inherited, (property, EnumProperty)):
        stored = EnumProperty(inherited.fget, inherited.fset, inherited.fdel)
    elif is_descriptor(inherited) or type(inherited) in (type(int.real), type(str.title)):
        stored = EnumProperty(lambda self: getattr(super(cls, self), name))
    if stored is not made:
        stored.member = made
        stored.__set_name__(cls, name)
    setattr(cls, name, stored)
    cls._member_map_[name] = made
