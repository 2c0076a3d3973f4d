"""Special forms such as `Union`, and the aliases that subscripting gives."""

from _declarations import GenericAlias, UnionType, lookup

NoneType = type(None)
FunctionType = type(lambda: None)
subscripted = {}


def show(value: Any) -> str:
    if isinstance(value, type):
        module = value.__module__
        return value.__qualname__ if module == "builtins" else f"{module}.{value.__qualname__}"
    if isinstance(value, FunctionType):
        return value.__name__
    if isinstance(value, tuple):
        return f"[{show_all(value)}]"
    return "..." if value is ... else repr(value)


def show_all(values: Iterable) -> str:
    return ", ".join([show(value) for value in values])


def as_tuple(key: Any) -> tuple:
    return key if isinstance(key, tuple) else (key,)


def converted(value: Any) -> Any:
    return NoneType if value is None else ForwardRef(value) if isinstance(value, str) else value


def checked(value: Any, complaint: str, is_qualified: bool = False) -> Any:
    value = converted(value)
    if isinstance(value, _GenericAlias):
        origin = value.__origin__
        if origin is ClassVar or origin is Final:
            if not is_qualified:
                raise TypeError(f"{value} is not valid as type argument")
        elif is_generic_base(origin):
            raise TypeError(f"{value} is not valid as type argument")
    elif isinstance(value, _SpecialForm):
        if value.__subscript and not (is_qualified and value in (ClassVar, Final)):
            raise TypeError(f"Plain {value} is not valid as type argument")
    elif is_generic_base(value):
        raise TypeError(f"Plain {value} is not valid as type argument")
    elif type(value) is tuple:
        raise TypeError(f"{complaint} Got {value!r:.100}.")
    return value


def is_generic_base(value: Any) -> bool:
    return (
        isinstance(value, type) and value.__module__ == "typing" and value.__name__ in ("Generic", "Protocol")
    )


def remembered(subscript: Callable, form: Any, key: Any) -> Any:
    """As in CPython, equal subscripts give one object."""
    try:
        return subscripted[form, key]
    except KeyError:
        pass
    except TypeError:
        return subscript(form, key)
    made = subscripted[form, key] = subscript(form, key)
    return made


def variables_in(values: Iterable) -> tuple:
    found = []
    for value in values:
        if isinstance(value, Variable):
            inner = (value,)
        elif isinstance(value, (tuple, list)):
            inner = variables_in(value)
        else:
            inner = variables_in(value.__args__) if isinstance(value, ALIASES) else ()
        found += [variable for variable in inner if variable not in found]
    return tuple(found)


class Unionable:
    __slots__ = ()

    def __or__(self, other: Any) -> Any:
        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: dict) -> Any:
        return self


class Variable(Unionable):
    """A `TypeVar`, a `ParamSpec` or a `TypeVarTuple`."""


class ForwardRef(Unionable):
    __module__ = "typing"

    def __init__(
        self, arg: str, is_argument: bool = True, module: Any = None, *, is_class: bool = False
    ) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__text, self.__home = arg, module

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, ForwardRef):
            return NotImplemented
        return self.__text == other.__text and self.__home == other.__home

    def __hash__(self) -> int:
        return hash((self.__text, self.__home))

    def __repr__(self) -> str:
        return f"ForwardRef({self.__text!r}{'' if self.__home is None else f', module={self.__home!r}'})"


class AnyMeta(type):
    def __instancecheck__(cls, value: Any) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return cls in type(value).__mro__

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else f"<class '{show(cls)}'>"


class Any(metaclass=AnyMeta):
    __module__ = "typing"

    def __new__(cls, *args: Any, **keywords: Any) -> Any:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


class _SpecialForm(Unionable):
    __module__ = "typing"
    __iter__ = None

    def __init__(self, name: str, subscript: Any = None) -> None:
        self.__name__, self.__subscript = name, subscript

    def __init_subclass__(cls) -> None:
        raise TypeError("Cannot subclass special typing classes")

    def __repr__(self) -> str:
        return f"typing.{self.__name__}"

    def __getitem__(self, key: Any) -> Any:
        if not self.__subscript:
            raise TypeError(f"{self} is not subscriptable")
        # The literals 1 and True are equal, and are not the same type.
        return literal(self, key) if self is Literal else remembered(self.__subscript, self, key)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise TypeError(f"Cannot instantiate {self}")

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError(f"Cannot subclass {self}")

    def __instancecheck__(self, value: Any) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: Any) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")


class Alias(Unionable):
    """It stands for the class `__origin__`."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ != "typing":
            raise TypeError("Cannot subclass special typing classes")

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if self.__label in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type"):
            raise TypeError(
                f"Type {self.__label} cannot be instantiated; use {self.__origin__.__name__}() instead"
            )
        return self.__origin__(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name == "__name__":
            return self.__label or self.__origin__.__name__
        if name.startswith(("__", "<")):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith(("__", "<")):
            object.__setattr__(self, name, value)
        else:
            setattr(self.__origin__, name, value)

    def __mro_entries__(self, bases: tuple) -> tuple:
        from _typing_classes import entries_for

        return entries_for(self, bases)

    def __instancecheck__(self, value: Any) -> bool:
        return self.__subclasscheck__(type(value))

    def __subclasscheck__(self, cls: Any) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _GenericAlias(Alias):
    __module__ = "typing"

    def __init__(self, origin: Any, args: tuple, label: Any = None) -> None:
        self.__origin__, self.__args__, self.__label = origin, args, label

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, _GenericAlias):
            return NotImplemented
        return self.__origin__ == other.__origin__ and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash((self.__origin__, self.__args__))

    def __repr__(self) -> str:
        name = f"typing.{self.__label}" if self.__label else show(self.__origin__)
        return f"{name}[{show_all(self.__args__) or '()'}]"

    def __getitem__(self, key: Any) -> Any:
        from _typing_variables import substitute

        return substitute(self, key)

    def __iter__(self) -> Iterator:
        yield Unpack[self]


class _CallableGenericAlias(_GenericAlias):
    __module__ = "typing"
    __iter__ = None

    def __repr__(self) -> str:
        args = self.__args__
        is_whole = len(args) == 2 and is_parameter_list(args[0])
        return f"typing.Callable[{show_all(args if is_whole else (args[:-1], args[-1]))}]"


class _UnionGenericAlias(_GenericAlias):
    __module__ = "typing"
    __iter__ = None

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, (_UnionGenericAlias, UnionType)):
            return NotImplemented
        return len(self.__args__) == len(other.__args__) and all(
            arg in other.__args__ for arg in self.__args__
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__))

    def __repr__(self) -> str:
        args = self.__args__
        if self.__label == "Optional":
            return f"typing.Optional[{show(args[args[0] is NoneType])}]"
        return f"typing.Union[{show_all(args)}]"

    def __instancecheck__(self, value: Any) -> bool:
        return any(isinstance(value, arg) for arg in self.__args__)

    def __subclasscheck__(self, cls: Any) -> bool:
        return any(issubclass(cls, arg) for arg in self.__args__)


class _LiteralGenericAlias(_GenericAlias):
    __module__ = "typing"

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, _LiteralGenericAlias):
            return NotImplemented
        return set(with_types(self.__args__)) == set(with_types(other.__args__))

    def __hash__(self) -> int:
        return hash(frozenset(with_types(self.__args__)))


class _AnnotatedAlias(_GenericAlias):
    __module__ = "typing"
    __iter__ = None

    def __init__(self, origin: Any, metadata: tuple) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), "Annotated")
        self.__metadata__ = metadata

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, _AnnotatedAlias):
            return NotImplemented
        return self.__origin__ == other.__origin__ and self.__metadata__ == other.__metadata__

    def __hash__(self) -> int:
        return hash((self.__origin__, self.__metadata__))

    def __repr__(self) -> str:
        return f"typing.Annotated[{show(self.__origin__)}, {', '.join(map(repr, self.__metadata__))}]"

    def __mro_entries__(self, bases: tuple) -> tuple:
        return (self.__origin__,)


ALIASES = (_GenericAlias, GenericAlias, UnionType)


def with_types(values: tuple) -> list:
    return [(value, type(value)) for value in values]


def distinct(values: list) -> tuple:
    kept = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return tuple(kept)


def is_parameter_list(value: Any) -> bool:
    if isinstance(value, Variable):
        return value.__kind == "ParamSpec"
    return (
        value is ... or isinstance(value, (tuple, list)) or lookup(value, "__origin__", None) is Concatenate
    )


def union(form: Any, key: Any) -> Any:
    members = []
    for member in as_tuple(key):
        member = checked(member, "Union[arg, ...]: each arg must be a type.")
        members += member.__args__ if isinstance(member, (_UnionGenericAlias, UnionType)) else [member]
    members = distinct(members)
    if not members:
        raise TypeError("Cannot take a Union of no types.")
    if len(members) == 1:
        return members[0]
    return _UnionGenericAlias(
        form, members, "Optional" if len(members) == 2 and NoneType in members else None
    )


def optional(form: Any, key: Any) -> Any:
    return Union[checked(key, "typing.Optional requires a single type."), NoneType]


def literal(form: Any, key: Any) -> Any:
    values = []
    for value in as_tuple(key):
        values += value.__args__ if isinstance(value, _LiteralGenericAlias) else [value]
    return _LiteralGenericAlias(form, tuple([value for value, _ in distinct(with_types(values))]))


def annotated(form: Any, key: Any) -> Any:
    if len(as_tuple(key)) < 2:
        raise TypeError(
            "Annotated[...] should be used with at least two arguments (a type and an annotation)."
        )
    return _AnnotatedAlias(checked(key[0], "Annotated[t, ...]: t must be a type.", True), key[1:])


def concatenate(form: Any, key: Any) -> Any:
    if key == ():
        raise TypeError("Cannot take a Concatenate of no types.")
    *first, last = as_tuple(key)
    if not (last is ... or (isinstance(last, Variable) and last.__kind == "ParamSpec")):
        raise TypeError("The last parameter to Concatenate should be a ParamSpec variable or ellipsis.")
    first = [checked(arg, "Concatenate[arg, ...]: each arg must be a type.") for arg in first]
    return _GenericAlias(form, (*first, last))


def single(form: Any, key: Any) -> Any:
    article = " a" if form.__name__ in ("Required", "NotRequired", "ReadOnly") else ""
    complaint = f"{form.__name__ if article else form} accepts only{article} single type."
    return _GenericAlias(form, (checked(key, complaint, form is ClassVar or form is Final),))


Union = _SpecialForm("Union", union)
Optional = _SpecialForm("Optional", optional)
Literal = _SpecialForm("Literal", literal)
Annotated = _SpecialForm("Annotated", annotated)
Concatenate = _SpecialForm("Concatenate", concatenate)
ClassVar = _SpecialForm("ClassVar", single)
Final = _SpecialForm("Final", single)
NotRequired = _SpecialForm("NotRequired", single)
ReadOnly = _SpecialForm("ReadOnly", single)
Required = _SpecialForm("Required", single)
TypeGuard = _SpecialForm("TypeGuard", single)
TypeIs = _SpecialForm("TypeIs", single)
Unpack = _SpecialForm("Unpack", single)
LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoReturn = _SpecialForm("NoReturn")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")
