"""Type variables, and putting types in their place."""

from _declarations import GenericAlias, UnionType, lookup, unite
from _typing_forms import (
    ALIASES,
    Concatenate,
    Union,
    Unionable,
    Unpack,
    Variable,
    _AnnotatedAlias,
    _GenericAlias,
    _UnionGenericAlias,
    as_tuple,
    checked,
    converted,
    is_generic_base,
    is_parameter_list,
    variables_in,
)


class NoDefaultType:
    __module__ = "builtins"
    __slots__ = ()

    def __new__(cls) -> Any:
        return NoDefault

    def __repr__(self) -> str:
        return "typing.NoDefault"


NoDefault = object.__new__(NoDefaultType)


def forbid_subclass(cls: type) -> None:
    raise TypeError(f"type 'typing.{cls.__mro__[1].__name__}' is not an acceptable base type")


class Declared(Variable):
    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self.__kind = type(self).__name__
        if not isinstance(name, str):
            given = "None" if name is None else type(name).__name__
            raise TypeError(f"{self.__kind.lower()}() argument 'name' must be str, not {given}")
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if infer_variance and (covariant or contravariant):
            raise ValueError("Variance cannot be specified with infer_variance.")
        if bound is not None:
            checked(bound, "Bound must be a type.")
        self.__name__, self.__default__ = name, default
        self.__sign = "" if infer_variance else "+" if covariant else "-" if contravariant else "~"

    def __repr__(self) -> str:
        return self.__sign + self.__name__

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError(f"Cannot subclass an instance of {self.__kind}")

    def has_default(self) -> bool:
        return self.__default__ is not NoDefault


class TypeVar(Declared):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)

    def __init__(self, name: str, *constraints: Any, **options: Any) -> None:
        super().__init__(name, **options)
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and options.get("bound") is not None:
            raise TypeError("Constraints cannot be combined with bound=...")


class ParamSpec(Declared):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)
    args = property(lambda self: ParamSpecArgs(self))
    kwargs = property(lambda self: ParamSpecKwargs(self))


class TypeVarTuple(Declared):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)

    def __init__(self, name: str, *, default: Any = NoDefault) -> None:
        super().__init__(name, default=default, infer_variance=True)

    def __iter__(self) -> Iterator:
        yield Unpack[self]


class ParamSpecPart:
    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __eq__(self, other: Any) -> Any:
        return self.__origin__ == other.__origin__ if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        owner = self.__origin__.__name__ if isinstance(self.__origin__, ParamSpec) else repr(self.__origin__)
        return f"{owner}.{type(self).__name__.removeprefix('ParamSpec').lower()}"

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class ParamSpecArgs(ParamSpecPart):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)


class ParamSpecKwargs(ParamSpecPart):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)


class TypeAliasType(Unionable):
    __module__ = "typing"
    __init_subclass__ = classmethod(forbid_subclass)

    def __init__(self, name: str, value: Any, *, type_params: tuple = ()) -> None:
        if not isinstance(name, str):
            raise TypeError(f"typealias() argument 'name' must be str, not {type(name).__name__}")
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        self.__name__, self.__is_generic = name, bool(type_params)

    def __repr__(self) -> str:
        return self.__name__

    def __or__(self, other: Any) -> Any:
        return unite(self, other) if can_unite(other) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return unite(other, self) if can_unite(other) else NotImplemented

    def __getitem__(self, key: Any) -> Any:
        if not self.__is_generic:
            raise TypeError("Only generic type aliases are subscriptable")
        return GenericAlias(self, key)


def can_unite(value: Any) -> bool:
    return value is None or isinstance(value, (type, GenericAlias, UnionType, TypeAliasType))


AnyStr = TypeVar("AnyStr", bytes, str)
T = TypeVar("T")
KT = TypeVar("KT")
VT = TypeVar("VT")
T_co = TypeVar("T_co", covariant=True)
V_co = TypeVar("V_co", covariant=True)
VT_co = TypeVar("VT_co", covariant=True)
T_contra = TypeVar("T_contra", contravariant=True)


def unpacked(value: Any) -> Any:
    """What `*x` or `Unpack[x]` holds, or else None."""
    if isinstance(value, GenericAlias):
        return value if value.__unpacked__ else None
    return value.__args__[0] if isinstance(value, _GenericAlias) and value.__origin__ is Unpack else None


def spread(args: Iterable) -> list:
    """Puts the items of `*tuple[a, b]` in its place."""
    flat = []
    for arg in args:
        items = lookup(unpacked(arg), "__args__", None)
        flat += [arg] if items is None or ... in items else items
    return flat


def assign(owner: Any, variables: tuple, args: list) -> list:
    """One argument for each variable. That of a `TypeVarTuple` is a tuple of them."""
    starred = [index for index, variable in enumerate(variables) if isinstance(variable, TypeVarTuple)]
    given = len(args)
    if len(starred) > 1:
        raise TypeError(f"More than one TypeVarTuple parameter in {owner}")
    if (
        len(variables) == 1
        and isinstance(variables[0], ParamSpec)
        and args
        and not is_parameter_list(args[0])
    ):
        args = [tuple(args)]
    if starred and given >= len(variables) - 1:
        start = starred[0]
        end = start + given - len(variables) + 1
        middle = args[start:end] or ([variables[start].__default__] if variables[start].has_default() else [])
        args = [*args[:start], tuple(spread(middle)), *args[end:]]
    for variable in variables[len(args) :]:
        if not variable.has_default():
            least = len([each for each in variables if not each.has_default()]) - len(starred)
            is_exact = isinstance(owner, GenericAlias) and not isinstance(variable, TypeVar)
            expected = least if is_exact else f"at least {least}"
            raise TypeError(f"Too few arguments for {owner}; actual {given}, expected {expected}")
        default = variable.__default__
        args.append(tuple(spread([default])) if isinstance(variable, TypeVarTuple) else default)
    if len(args) > len(variables):
        raise TypeError(f"Too many arguments for {owner}; actual {given}, expected {len(variables)}")
    return [tuple(arg) if isinstance(arg, list) else arg for arg in args]


def substitute(alias: Any, key: Any) -> Any:
    variables = variables_in(alias.__args__)
    if is_generic_base(lookup(alias, "__origin__", None)):
        raise TypeError(f"Cannot subscript already-subscripted {alias}")
    if not variables:
        raise TypeError(f"{alias} is not a generic class")
    args = assign(alias, variables, spread(map(converted, as_tuple(key))))
    return filled(alias, dict(zip(variables, args, strict=True)))


def filled(value: Any, chosen: dict) -> Any:
    if isinstance(value, ParamSpec):
        if not is_parameter_list(chosen[value]):
            raise TypeError(
                f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {chosen[value]}"
            )
        return chosen[value]
    if isinstance(value, TypeVarTuple):
        raise TypeError("Substitution of bare TypeVarTuple is not supported")
    if isinstance(value, TypeVar):
        if unpacked(chosen[value]):
            raise TypeError(f"{chosen[value]} is not valid as type argument")
        return checked(chosen[value], "Parameters to generic types must be types.")
    if isinstance(value, (tuple, list)):
        return filled_all(value, chosen, False)
    if not isinstance(value, ALIASES) or not variables_in(value.__args__):
        return value
    origin = lookup(value, "__origin__", None)
    is_flat = origin is Concatenate or lookup(origin, "__name__", None) == "Callable"
    return rebuilt(value, filled_all(value.__args__, chosen, is_flat))


def filled_all(values: Iterable, chosen: dict, is_flat: bool) -> tuple:
    args = []
    for value in values:
        if isinstance(unpacked(value), TypeVarTuple):
            args += chosen[unpacked(value)]
        else:
            value = filled(value, chosen)
            args += value if is_flat and isinstance(value, tuple) else [value]
    return tuple(args)


def rebuilt(alias: Any, args: tuple) -> Any:
    if isinstance(alias, UnionType):
        union = args[0]
        for arg in args[1:]:
            union = union | arg
        return union
    if isinstance(alias, GenericAlias):
        made = GenericAlias.__new__(type(alias), alias.__origin__, args)
        return next(iter(made)) if alias.__unpacked__ else made
    if isinstance(alias, _UnionGenericAlias):
        return Union[args]
    if isinstance(alias, _AnnotatedAlias):
        return _AnnotatedAlias(args[0], alias.__metadata__)
    if alias.__origin__ is Concatenate:
        if lookup(args[-1], "__origin__", None) is Concatenate:
            args = args[:-1] + args[-1].__args__
        elif not is_parameter_list(args[-1]):
            return args
    return type(alias)(alias.__origin__, args, alias.__label)
