from _declarations import check_name, class_lookup, is_native, lookup
from _enum_members import add_name, make_member, member_with, separate
from _runtime import build_class, namespace, refuse, set_attribute

NOT_GIVEN = object()
TEXT_METHODS = ("__repr__", "__str__", "__format__")


class EnumType(type):
    __module__ = "enum"

    def __new__(meta, name: str, bases: tuple, body: dict, *, boundary: Any = None, **keywords: Any) -> type:
        # The library's own bases have no members, and are complete as they are written.
        is_own = body.get("__module__") == "enum"
        parent = bases[-1] if bases else None
        values, rest = ({}, body) if is_own else separate(name, body, check_bases(name, bases))
        if reserved := [repr(key) for key in values if key in ("mro", "")]:
            raise ValueError(f"invalid enum member name(s) {','.join(reserved)}")
        order = rest.pop("_order_", None)
        rest |= {"_member_map_": {}, "_member_names_": [], "_value2member_map_": {}}
        rest["_member_type_"] = data_type(name, bases)
        if boundary is not None:
            rest["_boundary_"] = boundary
        cls = super().__new__(meta, name, bases, rest, **keywords)
        cls.__unhashable = []
        if bases:
            # It is kept for making members. Reached as an attribute, it only looks one up.
            cls.__own_new = cls.__new__ if "__new__" in body else None
            cls.__new__ = cls.__look_up
        else:
            cls.__own_new, cls.__look_up = None, staticmethod(cls.__new__)
        if is_own:
            return cls

        cls.__make = constructor(cls)
        choose_text_methods(cls, parent)
        for key, value in values.items():
            add_name(cls, key, make_member(cls, key, value))
        if cls.__is_flag:
            cls.__survey()
        if order is not None:
            check_order(cls, order)
        return cls

    def __init__(cls, *args: Any, **keywords: Any) -> None:
        pass

    def __call__(cls, value: Any, names: Any = NOT_GIVEN, *values: Any, **options: Any) -> Any:
        if not cls._member_map_:
            if names is NOT_GIVEN and options.get("type") is None:
                raise TypeError(
                    f"{cls} has no members; specify `names=()` if you meant to create a new, empty, enum"
                )
            return create(cls, value, None if names is NOT_GIVEN else names, **options)
        if names is not NOT_GIVEN:
            value = (value, names, *values)
        if type(value) is cls:
            return value
        found = member_with(cls, value)
        return ask_missing(cls, value) if found is None else found

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: Any) -> bool:
        if isinstance(value, cls):
            return True
        if cls.__is_flag:
            try:
                return isinstance(cls._missing_(value), cls)
            except ValueError:
                pass
        return member_with(cls, value) is not None

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Iterator:
        members = cls._member_map_
        return (members[name] for name in cls._member_names_)

    def __reversed__(cls) -> Iterator:
        members = cls._member_map_
        return (members[name] for name in reversed(cls._member_names_))

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __repr__(cls) -> str:
        return f"<{'flag' if cls.__is_flag else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)


def check_bases(name: str, bases: tuple) -> Callable:
    """Gives the function that numbers `auto()`."""
    for base in bases:
        if isinstance(base, EnumType) and base._member_names_:
            raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
    if not bases or not isinstance(bases[-1], EnumType):
        raise TypeError(
            "new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`"
        )
    return bases[-1]._generate_next_value_


def is_data_type(cls: type) -> bool:
    return is_native(cls) or "__new__" in namespace(cls) or "__dataclass_fields__" in namespace(cls)


def data_type(name: str, bases: tuple) -> type:
    """The mixed-in class whose values the members are."""
    found = set()
    for base in bases:
        if isinstance(base, EnumType):
            found.add(base._member_type_)
        elif any(is_data_type(ancestor) for ancestor in base.__mro__[:-1]):
            found.add(base)
    found.discard(object)
    if len(found) > 1:
        raise TypeError(f"too many data types for {name!r}: {found!r}")
    return found.pop() if found else object


def constructor(cls: type) -> Callable:
    """The `__new__` of `Enum` itself makes nothing: it looks a member up."""
    for base in (cls, *cls.__bases__[-1].__mro__):
        if isinstance(base, EnumType) and base.__own_new is not None:
            return base.__own_new
    return cls._member_type_.__new__


def choose_text_methods(cls: type, parent: type) -> None:
    """Those of `Enum` win over the data type's, except that a `ReprEnum` reads as its value."""
    kind, own = cls._member_type_, namespace(cls)
    if any(base.__module__ == "enum" and base.__name__ == "ReprEnum" for base in cls.__bases__):
        if kind is object:
            raise TypeError("ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)")
        if "__format__" not in own:
            cls.__format__ = kind.__format__
        if "__str__" not in own:
            cls.__str__ = kind.__repr__ if kind.__str__ is object.__str__ else kind.__str__
    own = namespace(cls)
    for name in TEXT_METHODS:
        found = class_lookup(cls, name, None)
        if name not in own and (
            found is class_lookup(kind, name, None) or found is class_lookup(object, name, None)
        ):
            set_attribute(cls, name, class_lookup(parent, name, None))
    if cls.__is_flag:
        for name in ("__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__"):
            if name not in own:
                set_attribute(cls, name, class_lookup(cls.__flag_base, name, None))
    cls._value_repr_ = value_repr(cls)


def value_repr(cls: type) -> Any:
    for base in [ancestor for direct in cls.__bases__ for ancestor in direct.__mro__[:-1]]:
        if isinstance(base, EnumType):
            return base._value_repr_
        if is_native(base):
            return None
        if method := namespace(base).get("__repr__"):
            return lookup(method, "<show_fields>", method)
    return None


def check_order(cls: type, order: Any) -> None:
    order = order.replace(",", " ").split() if isinstance(order, str) else order
    order = [name for name in order if name not in cls._member_map_ or name in cls._member_names_]
    if order != cls._member_names_:
        raise TypeError(f"member order does not match _order_:\n  {cls._member_names_!r}\n  {order!r}")


def ask_missing(cls: type, value: Any) -> Any:
    try:
        found = cls._missing_(value)
    except Exception as error:
        if not isinstance(error, ValueError):
            error.__context__ = invalid(cls, value)
        raise
    if isinstance(found, cls) or (cls.__is_flag and cls._boundary_ == "eject" and isinstance(found, int)):
        return found
    if found is None:
        raise invalid(cls, value)
    error = TypeError(
        f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member"
    )
    error.__context__ = invalid(cls, value)
    raise error


def invalid(cls: type, value: Any) -> Exception:
    return ValueError(f"{value!r} is not a valid {cls.__qualname__}")


def create(
    base: type,
    name: str,
    names: Any,
    *,
    module: Any = None,
    qualname: Any = None,
    type: Any = None,
    start: int = 1,
    boundary: Any = None,
) -> type:
    """The functional form: `Enum('Color', 'RED GREEN')`."""
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if isinstance(names, (tuple, list)) and names and isinstance(names[0], str):
        values = []
        for count, key in enumerate(names):
            values.append(base._generate_next_value_(key, start, count, values[:]))
        names = zip(names, values, strict=True)
    body = {}
    for item in () if names is None else names:
        key, value = (item, names[item]) if isinstance(item, str) else item
        if check_name(key) in body:
            raise TypeError(f"{key!r} already defined as {body[key]!r}")
        body[key] = value
    if module == "enum":
        refuse("an enumeration cannot claim to be part of the `enum` module")
    body |= {"__module__": module or "__main__", "__qualname__": qualname or name}
    return build_class(name, (base,) if type is None else (type, base), body, boundary=boundary)
