"""The methods that a dataclass gets. They are closures over a `Layout`, which does the work on fields."""

from _dataclasses_fields import FIELD, INIT_VARIABLE, MISSING
from _dataclasses_layout import Layout
from _runtime import namespace

# In place of a default that a factory has yet to make.
UNMADE = object()


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


def named(cls: type, name: str, method: Callable) -> Callable:
    method.__name__, method.__qualname__ = name, f"{cls.__qualname__}.{name}"
    return method


def default_of(field: Any) -> Any:
    return field.default if field.default_factory is MISSING else UNMADE


def initialiser(cls: type, fields: list, slots: bool) -> Callable:
    positional = [field for field in fields if field.init and not field.kw_only]
    by_keyword = [field for field in fields if field.init and field.kw_only]
    optional = None
    for field in positional:
        if default_of(field) is not MISSING:
            optional = field
        elif optional:
            raise TypeError(f"non-default argument {field.name!r} follows default argument {optional.name!r}")
    # Without slots, the class holds the default of a field that is no parameter.
    fixed = [field for field in fields if not field.init and field.__kind == FIELD]
    fixed = [
        field for field in fixed if default_of(field) is UNMADE or (slots and field.default is not MISSING)
    ]

    order = positional + by_keyword + fixed
    place = {field: index for index, field in enumerate(order)}
    stored = [field for field in fields if field.__kind == FIELD and field in place]
    parameters, count = Layout([field.name for field in positional + by_keyword]), len(positional)
    defaults = [default_of(field) for field in order]
    layout, places = Layout([field.name for field in stored]), [place[field] for field in stored]
    factories = [(place[field], field.default_factory) for field in stored if default_of(field) is UNMADE]
    passed_on = [place[field] for field in fields if field.__kind == INIT_VARIABLE and field.init]
    has_post_init = hasattr(cls, "__post_init__")

    def initialise(self: Any, /, *args: Any, **keywords: Any) -> None:
        values = parameters.bind(args, keywords, count, defaults, MISSING)
        if values is None:
            name = initialise.__qualname__
            raise TypeError(f"{name}() {fault_in_call(name, positional, by_keyword, args, keywords)}")
        if factories:
            for index, factory in factories:
                if values[index] is UNMADE:
                    values[index] = factory()
        layout.store(self, values, places)
        if has_post_init:
            self.__post_init__(*[values[index] for index in passed_on])

    return named(cls, "__init__", initialise)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def fault_in_call(function: str, positional: list, by_keyword: list, args: tuple, keywords: dict) -> str:
    """What CPython says of a call that does not fit. Its counts include `self`."""
    known = [field.name for field in positional + by_keyword]
    taken = [field.name for field in positional[: len(args)]]
    for name in keywords:
        if name in taken or (name == "self" and name not in known):
            return f"got multiple values for argument {name!r}"
        if name not in known:
            Layout(["self", *known]).reject(function, name)
    if len(args) > len(positional):
        most = len(positional) + 1
        least = len([field for field in positional if default_of(field) is MISSING]) + 1
        takes = counted(most, "positional argument")
        given = len(args) + 1
        if keywords:
            given = f"{given} positional arguments (and {counted(len(keywords), 'keyword-only argument')})"
        return f"takes {takes if least == most else f'from {least} to {takes}'} but {given} were given"
    for kind, group in (("positional", positional[len(args) :]), ("keyword-only", by_keyword)):
        lacking = [
            repr(field.name) for field in group if default_of(field) is MISSING and field.name not in keywords
        ]
        if lacking:
            names = (
                " and ".join(lacking) if len(lacking) < 3 else f"{', '.join(lacking[:-1])}, and {lacking[-1]}"
            )
            return f"missing {counted(len(lacking), f'required {kind} argument')}: {names}"
    return "got arguments that do not fit"


def printer(cls: type, names: list) -> Callable:
    layout, in_progress = Layout(names), []

    def show_fields(self: Any) -> str:
        return ", ".join(
            [f"{name}={value!r}" for name, value in zip(names, layout.values(self), strict=True)]
        )

    def show(self: Any) -> str:
        for outer in in_progress:
            if outer is self:
                return "..."
        in_progress.append(self)
        try:
            return f"{type(self).__qualname__}({show_fields(self)})"
        finally:
            in_progress.pop()

    # A member of an enumeration shows the fields without the name of their class.
    show.__show_fields = show_fields
    return named(cls, "__repr__", show)


def equality(cls: type, names: list) -> Callable:
    layout = Layout(names)
    return named(cls, "__eq__", lambda self, other: layout.equal(self, other))


def ordering(cls: type, name: str, operator: int, names: list) -> Callable:
    layout = Layout(names)
    return named(cls, name, lambda self, other: layout.compare(self, other, operator))


def hasher(cls: type, names: list) -> Callable:
    layout = Layout(names)
    return named(cls, "__hash__", lambda self: hash(layout.values(self)))


def forbid_changes(names: list) -> dict:
    """An undecorated subclass may still have attributes of its own."""

    def is_guarded(self: Any, name: str) -> bool:
        return name in names or "__dataclass_fields__" in namespace(type(self))

    def assign(self: Any, name: str, value: Any) -> None:
        if is_guarded(self, name):
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        object.__setattr__(self, name, value)

    def delete(self: Any, name: str) -> None:
        if is_guarded(self, name):
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        object.__delattr__(self, name)

    return {"__setattr__": assign, "__delattr__": delete}
