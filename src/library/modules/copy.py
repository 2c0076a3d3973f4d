from _declarations import class_lookup, identity, is_identical, is_native, restore_field
from _runtime import fields, refuse

ATOMIC = {
    *(type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes, range, property),
    *(type(lambda: None), type(len)),
}
IMMUTABLE = {*ATOMIC, tuple, frozenset, slice}
# Native classes by name, which spares importing their modules.
VALUES = (
    *("datetime.date", "datetime.datetime", "datetime.time", "datetime.timedelta", "datetime.timezone"),
    *("types.GenericAlias", "types.UnionType"),
)
UNPICKLABLE = ("dict_items", "dict_keys", "dict_values", "generator", "mappingproxy", "module")


class Error(Exception):
    pass


error = Error


def copy(x: Any) -> Any:
    cls = type(x)
    if cls is list or cls is dict or cls is set:
        return x.copy()
    if cls in IMMUTABLE or isinstance(x, type):
        return x
    if class_lookup(cls, "__copy__", None) is not None:
        return cls.__copy__(x)
    return rebuild(x, cls, None)


def deepcopy(x: Any, memo: Any = None, _nil: Any = None) -> Any:
    cls = type(x)
    if cls in ATOMIC:
        return x
    if memo is None:
        memo = {}
    key = identity(x)
    if key in memo:
        return memo[key]

    if cls is list:
        made = memo[key] = []
        for item in x:
            made.append(item if type(item) in ATOMIC else deepcopy(item, memo))
    elif cls is dict:
        made = memo[key] = {}
        for name, item in x.items():
            made[deepcopy(name, memo)] = item if type(item) in ATOMIC else deepcopy(item, memo)
    elif cls is tuple:
        items = [deepcopy(item, memo) for item in x]
        if key in memo:  # It holds itself, by way of a mutable item.
            return memo[key]
        made = x if all(map(is_identical, items, x)) else tuple(items)
    elif isinstance(x, type):
        return x
    elif class_lookup(cls, "__deepcopy__", None) is not None:
        made = x.__deepcopy__(memo)
    else:
        made = rebuild(x, cls, memo)

    if not is_identical(made, x):
        memo[key] = made
        # While the original lives, nothing else can get its identity.
        memo.setdefault(identity(memo), []).append(x)
    return made


def rebuild(x: Any, cls: type, memo: Any) -> Any:
    """Makes an empty or immutable value, and then fills it. With no memo, the parts are shared."""

    def part(value: Any) -> Any:
        return value if memo is None else deepcopy(value, memo)

    native = next(ancestor for ancestor in cls.__mro__ if is_native(ancestor))
    name = f"{native.__module__}.{native.__name__}".removeprefix("builtins.")
    if cls is native and name in VALUES:
        return x
    made = shell(x, cls, native, name, part)
    if memo is not None:
        memo[identity(x)] = made
    for field, value in fields(x).items():
        restore_field(made, field, part(value))
    if isinstance(x, dict):
        for key, value in x.items():
            made[part(key)] = part(value)
    elif name in ("list", "collections.deque"):
        for item in x:
            made.append(part(item))
    return made


def shell(x: Any, cls: type, native: type, name: str, part: Callable) -> Any:
    if name in ("collections.Counter", "collections.OrderedDict"):
        return cls()
    if name == "collections.defaultdict":
        return cls(part(x.default_factory))
    if name == "collections.deque":
        return cls() if x.maxlen is None else cls((), x.maxlen)
    if native in (object, list, dict):
        return cls.__new__(cls)
    if native is tuple:
        items = [part(item) for item in tuple.__iter__(x)]
        return cls.__new__(cls, *items) if hasattr(cls, "_fields") else cls.__new__(cls, tuple(items))
    if native in (int, float, complex, str, bytes):
        return cls.__new__(
            cls, native.__getitem__(x, slice(None)) if native in (str, bytes) else native.__pos__(x)
        )
    if native in (set, frozenset):
        return cls([part(item) for item in x])
    if name == "bytearray":
        return cls(x)
    if native is slice:
        return slice(part(x.start), part(x.stop), part(x.step))
    if isinstance(x, BaseException):
        return cls(*part(x.args))
    if name == "method":
        return x.__func__.__get__(part(x.__self__))
    if name in UNPICKLABLE:
        raise TypeError(f"cannot pickle '{name}' object")
    return refuse(f"copying a '{name}' object is not supported")


def replace(obj: Any, /, **changes: Any) -> Any:
    cls = type(obj)
    if class_lookup(cls, "__replace__", None) is None:
        raise TypeError(f"replace() does not support {cls.__name__} objects")
    return cls.__replace__(obj, **changes)
