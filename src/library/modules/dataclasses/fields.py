"""Fields, and reading them from the annotations of a class."""

from _declarations import GenericAlias, check_name, class_lookup, lookup
from _runtime import namespace, refuse, set_attribute


class _MISSING_TYPE:
    __module__ = "dataclasses"


class _KW_ONLY_TYPE:
    __module__ = "dataclasses"


MISSING = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()
UNEVALUATED = object()
FIELD, CLASS_VARIABLE, INIT_VARIABLE = "_FIELD", "_FIELD_CLASSVAR", "_FIELD_INITVAR"


class InitVar:
    __module__ = "dataclasses"
    __slots__ = ("type",)

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)

    def __repr__(self) -> str:
        return (
            f"dataclasses.InitVar[{self.type.__name__ if isinstance(self.type, type) else repr(self.type)}]"
        )


class Field:
    __module__ = "dataclasses"
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: bool,
        repr: bool,
        hash: Any,
        compare: bool,
        metadata: Any,
        kw_only: Any,
    ) -> None:
        self.name, self.default, self.default_factory, self.kw_only = None, default, default_factory, kw_only
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.__kind = self.__type = None
        self.__metadata = None if metadata is None else read_only(metadata)

    @property
    def type(self) -> Any:
        if self.__type is UNEVALUATED:
            refuse("the `type` of a field is not available, because annotations are never evaluated")
        return self.__type

    @type.setter
    def type(self, value: Any) -> None:
        self.__type = value

    @property
    def metadata(self) -> Any:
        return read_only({}) if self.__metadata is None else self.__metadata

    def __repr__(self) -> str:
        names = ("name", "type", "default", "default_factory", "init", "repr", "hash", "compare", "metadata")
        shown = "".join([f"{name}={getattr(self, name)!r}," for name in (*names, "kw_only")])
        return f"Field({shown}_field_type={self.__kind})"


def read_only(mapping: Any) -> Any:
    from _dataclasses_proxy import mappingproxy

    return mappingproxy(mapping)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Any:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)


def marker(annotation: Any) -> str:
    """The name that an annotation starts with. A class body gives its text, and `make_dataclass` a value."""
    if isinstance(annotation, str):
        return annotation.strip("'\"( \n").partition("[")[0].rpartition(".")[2].strip("'\") \n")
    if annotation is InitVar or isinstance(annotation, InitVar):
        return "InitVar"
    return "KW_ONLY" if annotation is KW_ONLY else repr(annotation).partition("[")[0].removeprefix("typing.")


def own_fields(cls: type, kw_only: bool) -> list:
    own = namespace(cls)
    annotations, found, has_marker = own.get("__annotations__", {}), [], False
    for name, annotation in annotations.items():
        start = marker(annotation)
        if start == "KW_ONLY":
            if has_marker:
                raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
            has_marker = kw_only = True
            continue
        default = lookup(cls, check_name(name), MISSING)
        made = default if isinstance(default, Field) else field(default=default)
        made.name, made.__type = name, annotation if "<has_types>" in own else UNEVALUATED
        made.__kind = (
            CLASS_VARIABLE if start == "ClassVar" else INIT_VARIABLE if start == "InitVar" else FIELD
        )
        validate(made)
        if made.kw_only is MISSING and made.__kind != CLASS_VARIABLE:
            made.kw_only = kw_only
        found.append(made)
        if made is default and (made.default is not MISSING or name in own):
            remove_or_set(cls, name, made.default)
    for name, value in own.items():
        if isinstance(value, Field) and name not in annotations:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found


def remove_or_set(cls: type, name: str, value: Any) -> None:
    if value is MISSING:
        type(cls).__delattr__(cls, name)
    else:
        set_attribute(cls, name, value)


def validate(made: Field) -> None:
    if made.__kind != FIELD and made.default_factory is not MISSING:
        raise TypeError(f"field {made.name} cannot have a default factory")
    if made.__kind == CLASS_VARIABLE and made.kw_only is not MISSING:
        raise TypeError(f"field {made.name} is a ClassVar but specifies kw_only")
    if made.__kind == FIELD and class_lookup(type(made.default), "__hash__", None) is None:
        raise ValueError(
            f"mutable default {type(made.default)} for field {made.name} is not allowed: use default_factory"
        )


def table_of(cls: Any) -> Any:
    """All fields of a dataclass by name, or None."""
    return class_lookup(cls, "__dataclass_fields__", None)


def fields(class_or_instance: Any) -> tuple:
    table = table_of(class_or_instance if isinstance(class_or_instance, type) else type(class_or_instance))
    if table is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in table.values() if each.__kind == FIELD])


def is_dataclass(obj: Any) -> bool:
    return table_of(obj if isinstance(obj, type) else type(obj)) is not None
