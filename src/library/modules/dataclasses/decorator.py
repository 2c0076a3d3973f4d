"""`dataclass` and `make_dataclass`, which add methods to a class."""

from _dataclasses_convert import replace
from _dataclasses_fields import CLASS_VARIABLE, FIELD, MISSING, own_fields, table_of
from _dataclasses_methods import equality, forbid_changes, hasher, initialiser, ordering, printer
from _declarations import check_name, class_lookup, lookup
from _runtime import build_class, namespace, refuse, set_attribute

ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")


class Signature:
    """What CPython makes the docstring of a dataclass that has none."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return refuse(
            "the made-up `__doc__` of a dataclass is not available: annotations are never evaluated"
        )


SIGNATURE = Signature()


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    def decorate(cls: type) -> type:
        table = gather_fields(cls, kw_only, frozen)
        if order and not eq:
            raise ValueError("eq must be true if order is true")
        cls.__dataclass_fields__, cls.__is_frozen = table, frozen
        real = [each for each in table.values() if each.__kind == FIELD]
        stored = [each for each in table.values() if each.__kind != CLASS_VARIABLE]
        compared = [each.name for each in real if each.compare]
        own = namespace(cls)

        offered = {"__replace__": replace}
        if init:
            offered["__init__"] = initialiser(cls, stored, slots)
        if repr:
            offered["__repr__"] = printer(cls, [each.name for each in real if each.repr])
        if eq:
            offered["__eq__"] = equality(cls, compared)
        if match_args:
            offered["__match_args__"] = tuple(
                [each.name for each in stored if each.init and not each.kw_only]
            )
        for operator, name in enumerate(ORDERINGS if order else ()):
            if name in own:
                raise TypeError(
                    f"Cannot overwrite attribute {name} in class {cls.__name__}"
                    " Consider using functools.total_ordering"
                )
            offered[name] = ordering(cls, name, operator, compared)
        if frozen:
            offered |= forbid_changes([each.name for each in real])
        for name, value in offered.items():
            if name not in own:
                set_attribute(cls, name, value)
        set_hash(cls, own, real, unsafe_hash or (eq and frozen), eq, unsafe_hash)

        if not own.get("__doc__"):
            cls.__doc__ = SIGNATURE

        if weakref_slot and not slots:
            raise TypeError("weakref_slot is True but slots is False")
        if slots:
            cls = with_slots(cls, [each.name for each in real])
        if lookup(cls, "<abstract>", None):
            from abc import update_abstractmethods

            update_abstractmethods(cls)
        return cls

    return decorate if cls is None else decorate(cls)


def gather_fields(cls: type, kw_only: bool, frozen: bool) -> dict:
    table, frozen_bases = {}, set()
    for base in cls.__mro__[:0:-1]:
        if (inherited := table_of(base)) is not None:
            table |= inherited
            frozen_bases.add(bool(base.__is_frozen))
    table |= {each.name: each for each in own_fields(cls, kw_only)}
    if True in frozen_bases and not frozen:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if False in frozen_bases and frozen:
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")
    return table


def set_hash(cls: type, own: dict, real: list, is_hashable: bool, eq: bool, unsafe_hash: bool) -> None:
    # A class that defines `__eq__` gets a `__hash__` of None without asking for it.
    if "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own):
        if unsafe_hash:
            raise TypeError(f"Cannot overwrite attribute __hash__ in class {cls.__name__}")
    elif is_hashable:
        cls.__hash__ = hasher(
            cls, [each.name for each in real if (each.compare if each.hash is None else each.hash)]
        )
    elif eq:
        cls.__hash__ = None


def with_slots(cls: type, names: list) -> type:
    """Slots are fixed when a class is made, so this is a new class."""
    body = namespace(cls)
    if "__slots__" in body:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    inherited = []
    for base in cls.__mro__[1:-1]:
        slots = class_lookup(base, "__slots__", ())
        inherited += [slots] if isinstance(slots, str) else slots
    body = {name: value for name, value in body.items() if name not in names}
    body["__slots__"] = tuple([name for name in names if name not in inherited])
    return build_class(cls.__name__, cls.__bases__, body | {"__qualname__": cls.__qualname__})


KEYWORDS = (
    "False None True and as assert async await break class continue def del elif else except finally for from"
    " global if import in is lambda nonlocal not or pass raise return try while with yield"
)


def make_dataclass(
    cls_name: str,
    fields: Iterable,
    *,
    bases: tuple = (),
    namespace: Any = None,
    module: Any = None,
    **options: Any,
) -> type:
    body = {check_name(name): value for name, value in dict(namespace or {}).items()}
    annotations = {}
    for item in fields:
        if not isinstance(item, str) and len(item) not in (2, 3):
            raise TypeError(f"Invalid field: {item!r}")
        name, kind, default = (item, "typing.Any", MISSING) if isinstance(item, str) else (*item, MISSING)[:3]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if name in KEYWORDS.split():
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[check_name(name)] = kind
        if default is not MISSING:
            body[name] = default
    body |= {"__annotations__": annotations, "__module__": "__main__", "<has_types>": True}
    return dataclass(build_class(cls_name, tuple(bases), body), **options)
