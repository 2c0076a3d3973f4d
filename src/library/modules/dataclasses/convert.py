"""Making other values from an instance of a dataclass."""

from _dataclasses_fields import CLASS_VARIABLE, INIT_VARIABLE, MISSING, fields, table_of

ATOMIC = {type(None), bool, int, float, complex, str, bytes}


def require_instance(obj: Any, function: str) -> None:
    if table_of(type(obj)) is None:
        raise TypeError(f"{function}() should be called on dataclass instances")


def asdict(obj: Any, *, dict_factory: Callable = dict) -> Any:
    require_instance(obj, "asdict")
    return unfold(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Callable = tuple) -> Any:
    require_instance(obj, "astuple")
    return unfold(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def unfold(value: Any, from_pairs: Callable) -> Any:
    cls = type(value)
    if cls in ATOMIC:
        return value
    if table_of(cls) is not None:
        return from_pairs(
            [(each.name, unfold(getattr(value, each.name), from_pairs)) for each in fields(value)]
        )
    if isinstance(value, (list, tuple)):
        items = [unfold(item, from_pairs) for item in value]
        return cls(*items) if isinstance(value, tuple) and hasattr(value, "_fields") else cls(items)
    if isinstance(value, dict):
        pairs = [(unfold(key, from_pairs), unfold(item, from_pairs)) for key, item in value.items()]
        return cls(value.default_factory, pairs) if hasattr(cls, "default_factory") else cls(pairs)
    from copy import deepcopy

    return deepcopy(value)


def replace(obj: Any, /, **changes: Any) -> Any:
    require_instance(obj, "replace")
    for each in table_of(type(obj)).values():
        if each.__kind == CLASS_VARIABLE:
            continue
        if not each.init:
            if each.name in changes:
                raise TypeError(
                    f"field {each.name} is declared with init=False, it cannot be specified with replace()"
                )
        elif each.name not in changes:
            if each.__kind == INIT_VARIABLE and each.default is MISSING:
                raise TypeError(f"InitVar {each.name!r} must be specified with replace()")
            changes[each.name] = getattr(obj, each.name)
    return type(obj)(**changes)
