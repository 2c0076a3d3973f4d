"""`Generic`, and what an alias means as the base of a class."""

from _runtime import namespace
from _typing_forms import (
    Alias,
    _GenericAlias,
    _SpecialForm,
    as_tuple,
    converted,
    is_generic_base,
    remembered,
    variables_in,
)
from _typing_variables import ParamSpec, TypeVar, TypeVarTuple, assign, unpacked


class Generic:
    __module__ = "typing"
    __slots__ = ()

    def __class_getitem__(cls, key: Any) -> Any:
        return remembered(declare if is_generic_base(cls) else specialise, cls, key)

    def __init_subclass__(cls, *args: Any, **keywords: Any) -> None:
        super().__init_subclass__(*args, **keywords)
        written = namespace(cls).get("__orig_bases__", cls.__bases__)
        if any(base is Generic for base in written) and not is_generic_base(cls):
            raise TypeError("Cannot inherit from plain Generic")
        used = variables_in(written)
        lists = [base for base in written if isinstance(base, _GenericAlias) and base.__origin__ is Generic]
        if len(lists) > 1:
            raise TypeError("Cannot inherit from Generic[...] multiple times.")
        declared = variables_in(lists) if lists else used
        if unlisted := [str(variable) for variable in used if variable not in declared]:
            raise TypeError(
                f"Some type variables ({', '.join(unlisted)}) are not listed in"
                f" Generic[{', '.join(map(str, declared))}]"
            )
        cls.__parameters__ = declared


def declare(cls: type, key: Any) -> Any:
    args, name = as_tuple(key), cls.__name__
    if not args:
        raise TypeError(f"Parameter list to {name}[...] cannot be empty")
    if not all(
        isinstance(arg, (TypeVar, ParamSpec)) or isinstance(unpacked(arg), TypeVarTuple) for arg in args
    ):
        raise TypeError(
            f"Parameters to {name}[...] must all be type variables or parameter specification variables."
        )
    if len(set(args)) != len(args):
        raise TypeError(f"Parameters to {name}[...] must all be unique")
    variables = variables_in(args)
    for earlier, later in zip(variables, variables[1:], strict=False):  # noqa: RUF007
        if isinstance(earlier, TypeVarTuple) and later.has_default():
            raise TypeError("Type parameter with a default follows TypeVarTuple")
        if earlier.has_default() and not later.has_default():
            raise TypeError(f"Type parameter {later} without a default follows type parameter with a default")
    return _GenericAlias(cls, args)


def specialise(cls: type, key: Any) -> Any:
    variables = cls.__parameters__
    if not variables:
        raise TypeError(f"{cls} is not a generic class")
    chosen = assign(cls, variables, [converted(arg) for arg in as_tuple(key)])
    args = []
    for variable, arg in zip(variables, chosen, strict=True):
        args += arg if isinstance(variable, TypeVarTuple) else [arg]
    return _GenericAlias(cls, tuple(args))


def entries_for(alias: Any, bases: tuple) -> tuple:
    origin = alias.__origin__
    if isinstance(origin, _SpecialForm):
        raise TypeError(f"Cannot subclass {alias!r}")
    later = bases[bases.index(alias) + 1 :]
    # `Generic` has to come after every base that derives from it.
    if alias.__label:
        own = () if origin in bases else (origin,)
        is_left = any(
            isinstance(base, Alias) or (isinstance(base, type) and Generic in base.__mro__) for base in later
        )
        return own if is_left else (*own, Generic)
    if origin is Generic:
        has_protocol = any(is_generic_base(base) and base is not Generic for base in bases)
        if has_protocol or any(isinstance(base, Alias) and base is not alias for base in later):
            return ()
    return (origin,)
