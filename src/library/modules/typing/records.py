"""`NamedTuple` and `TypedDict`, which make a class from a class body or from a call."""

from _declarations import lookup
from _runtime import build_class, set_attribute
from _typing_classes import Generic
from _typing_forms import checked, variables_in

NOT_COPIED = ("__name__", "__qualname__")
RESERVED = (
    *("__new__", "__init__", "__slots__"),
    *("_asdict", "_field_defaults", "_fields", "_make", "_replace", "_source"),
)


class NamedTupleMeta(type):
    __module__ = "typing"

    def __new__(meta, name: str, bases: tuple, body: dict) -> type:
        if not bases:
            return super().__new__(meta, name, bases, body)
        if bases.count(NamedTupleBase) > 1:
            raise TypeError("duplicate base class tuple")
        if any(base is not NamedTupleBase and base is not Generic for base in bases):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        if "__classcell__" in body:
            raise RuntimeError(
                f"__class__ not set defining {name!r} as <class '__main__.{name}'>."
                " Was __classcell__ propagated to type.__new__?"
            )
        names = list(body.get("__annotations__", ()))
        optional = []
        for field in names:
            if field in body:
                optional.append(field)
            elif optional:
                raise TypeError(
                    f"Non-default namedtuple field {field} cannot follow default"
                    f" field{'s' * (len(optional) > 1)} {', '.join(optional)}"
                )
        cls = named_tuple(name, names, [body[field] for field in optional])
        for key, value in body.items():
            if key in RESERVED:
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key not in names and key not in NOT_COPIED and not (key == "__doc__" and value is None):
                set_attribute(cls, key, value)
                if notify := lookup(type(value), "__set_name__", None):
                    notify(value, cls, key)
        if Generic in bases:
            make_generic(cls, body)
        return cls


def named_tuple(name: str, names: list, defaults: list) -> type:
    from collections import namedtuple

    return namedtuple(name, names, defaults=defaults)


def make_generic(cls: type, body: dict) -> None:
    cls.__parameters__ = variables_in(body.get("__orig_bases__", ()))
    cls.__class_getitem__ = classmethod(Generic.__class_getitem__.__func__)


class NamedTupleBase(metaclass=NamedTupleMeta):
    pass


def make_named_tuple(typename: str, fields: Any = None, /, **keywords: Any) -> type:
    if fields is not None and keywords:
        raise TypeError("Either list of fields or keywords can be provided to NamedTuple, not both")
    pairs = list(keywords.items() if fields is None else fields)
    for name, kind in pairs:
        checked(kind, f"field {name} annotation must be a type")
    return named_tuple(typename, [name for name, _ in pairs], [])


class _TypedDictMeta(type):
    __module__ = "typing"

    def __new__(meta, name: str, bases: tuple, body: dict, total: bool = True) -> type:
        if any(type(base) is not _TypedDictMeta and base is not Generic for base in bases):
            raise TypeError("cannot inherit from both a TypedDict type and a non-TypedDict base class")
        is_generic = any(issubclass(base, Generic) for base in bases)
        return super().__new__(meta, name, (Generic, dict) if is_generic else (dict,), body)

    def __init__(cls, *args: Any, **keywords: Any) -> None:
        pass

    def __call__(cls, /, *args: Any, **keywords: Any) -> dict:
        return dict(*args, **keywords)

    def __instancecheck__(cls, value: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __subclasscheck__ = __instancecheck__


class TypedDictBase(metaclass=_TypedDictMeta):
    pass


def make_typed_dict(typename: str, fields: Any = None, /, *, total: bool = True) -> type:
    for kind in dict(fields or {}).values():
        checked(kind, "TypedDict('Name', {f0: t0, f1: t1, ...}); each t must be a type")
    return build_class(typename, (TypedDictBase,), {"__module__": "__main__"})


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)


class function:
    """In CPython these two are functions that can also stand among the bases of a class."""

    __module__ = "builtins"

    def __init__(self, name: str, make: Callable, base: type) -> None:
        self.__name__, self.__make, self.__base = name, make, base
        make.__qualname__ = name

    def __call__(self, /, *args: Any, **keywords: Any) -> type:
        return self.__make(*args, **keywords)

    def __mro_entries__(self, bases: tuple) -> tuple:
        return (self.__base,)

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"


NamedTuple = function("NamedTuple", make_named_tuple, NamedTupleBase)
TypedDict = function("TypedDict", make_typed_dict, TypedDictBase)
