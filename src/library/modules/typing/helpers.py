"""The functions of `typing`. Most are there for type checkers, and do little when they run."""

from _declarations import GenericAlias, UnionType, lookup

Text = str
TYPE_CHECKING = False
overloads = {}


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> None:
    text = repr(arg)
    raise AssertionError(f"Expected code to be unreachable, but got: {text[:100]}{'...' * (len(text) > 100)}")


def reveal_type(obj: Any, /) -> Any:
    import sys

    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def final(f: Any) -> Any:
    return f


def override(method: Any, /) -> Any:
    return method


def no_type_check(arg: Any) -> Any:
    return arg


def no_type_check_decorator(decorator: Any) -> Any:
    return decorator


def dataclass_transform(**options: Any) -> Callable:
    return final


def _overload_dummy(*args: Any, **keywords: Any) -> None:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions outside a stub"
        " module should always be followed by an implementation that is not @overload-ed."
    )


def qualified_name(function: Any) -> Any:
    return lookup(lookup(function, "__func__", function), "__qualname__", None)


def overload(func: Any) -> Callable:
    overloads.setdefault(qualified_name(func), []).append(func)
    return _overload_dummy


def get_overloads(func: Any) -> list:
    return list(overloads.get(qualified_name(func), ()))


def clear_overloads() -> None:
    overloads.clear()


def get_origin(tp: Any) -> Any:
    from _typing_forms import Alias, Annotated, _AnnotatedAlias, is_generic_base
    from _typing_variables import ParamSpecPart

    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (Alias, GenericAlias, ParamSpecPart)):
        return tp.__origin__
    if is_generic_base(tp) and tp.__name__ == "Generic":
        return tp
    return UnionType if isinstance(tp, UnionType) else None


def get_args(tp: Any) -> tuple:
    from _typing_forms import ALIASES, _AnnotatedAlias, is_parameter_list

    if isinstance(tp, _AnnotatedAlias):
        return (tp.__origin__, *tp.__metadata__)
    if not isinstance(tp, ALIASES):
        return ()
    args, origin = tp.__args__, lookup(tp, "__origin__", None)
    is_callable = isinstance(origin, type) and (origin.__module__, origin.__name__) == (
        "collections.abc",
        "Callable",
    )
    if is_callable and not (len(args) == 2 and is_parameter_list(args[0])):
        return (list(args[:-1]), args[-1])
    return args


class NewType:
    __module__ = "typing"

    def __init__(self, name: str, tp: Any) -> None:
        self.__name__, self.__qualname__ = name.rpartition(".")[2], name

    def __call__(self, x: Any, /) -> Any:
        return x

    def __repr__(self) -> str:
        return f"__main__.{self.__qualname__}"

    def __or__(self, other: Any) -> Any:
        from _typing_forms import Union

        return Union[self, other]

    def __ror__(self, other: Any) -> Any:
        from _typing_forms import Union

        return Union[other, self]

    def __mro_entries__(self, bases: tuple) -> tuple:
        parent = self.__name__

        class Unextendable:
            def __init_subclass__(cls) -> None:
                raise TypeError(
                    "Cannot subclass an instance of NewType. Perhaps you were looking for:"
                    f" `{cls.__name__} = NewType({cls.__name__!r}, {parent})`"
                )

        return (Unextendable,)
