"""`Protocol`, and the protocols and streams that `typing` has ready."""

from abc import ABCMeta, abstractmethod

from _declarations import class_lookup, lookup
from _runtime import build_class, fields, namespace
from _typing_classes import Generic
from _typing_variables import AnyStr, T_co

MISSING = object()
BOOKKEEPING = (
    *("__abstractmethods__", "__annotations__", "__class_getitem__", "__doc__", "__init__", "__match_args__"),
    *("__module__", "__new__", "__orig_bases__", "__parameters__", "__qualname__", "__slots__"),
)
# The classes of `collections.abc` that a protocol may extend.
STRUCTURAL = (
    *("AsyncIterable", "AsyncIterator", "Awaitable", "Buffer", "Callable", "Collection", "Container"),
    *("Hashable", "Iterable", "Iterator", "Reversible", "Sized"),
)


class _ProtocolMeta(ABCMeta):
    __module__ = "typing"

    def __instancecheck__(cls, value: Any) -> bool:
        if not is_protocol(cls):
            return super().__instancecheck__(value)
        require_runtime_checkable(cls)
        if ABCMeta.__subclasscheck__(cls, type(value)):
            return True
        own = fields(value)
        for name in cls.__members:
            found = class_lookup(value, name, MISSING) if isinstance(value, type) else own.get(name, MISSING)
            if not counts(class_lookup(type(value), name, MISSING) if found is MISSING else found, cls, name):
                return False
        return True

    def __subclasscheck__(cls, other: Any) -> bool:
        if not is_protocol(cls) or not isinstance(other, type):
            return super().__subclasscheck__(other)
        require_runtime_checkable(cls)
        if data := sorted(name for name in cls.__members if not is_method(cls, name)):
            raise TypeError(
                "Protocols with non-method members don't support issubclass()."
                f" Non-method members: {str(data)[1:-1]}."
            )
        declared = other.__members if is_protocol(other) else ()
        if all(
            name in declared or counts(class_lookup(other, name, MISSING), cls, name)
            for name in cls.__members
        ):
            return True
        return super().__subclasscheck__(other)


def require_runtime_checkable(cls: type) -> None:
    if not cls.__is_runtime_checkable:
        raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")


def is_method(protocol: type, name: str) -> bool:
    return callable(lookup(protocol, name, None))


def counts(found: Any, protocol: type, name: str) -> bool:
    """Setting a method to None withdraws it."""
    return found is not MISSING and not (found is None and is_method(protocol, name))


def forbid_instance(self: Any, *args: Any, **keywords: Any) -> None:
    cls = type(self)
    if cls.__is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    if cls.__init__ is not forbid_instance:  # This is a call of `super().__init__`.
        return None
    initialisers = [namespace(base).get("__init__", forbid_instance) for base in cls.__mro__[:-1]]
    for initialise in initialisers:
        if initialise is not forbid_instance:
            return initialise(self, *args, **keywords)
    if args or keywords:
        raise TypeError(f"{cls.__name__}() takes no arguments")
    return None


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()

    def __init_subclass__(cls, *args: Any, **keywords: Any) -> None:
        super().__init_subclass__(*args, **keywords)
        cls.__is_protocol = Protocol in cls.__bases__
        if not cls.__is_protocol:
            return
        for base in cls.__bases__:
            is_structural = base.__module__ == "collections.abc" and base.__name__ in STRUCTURAL
            if not (base in (object, Generic, Protocol) or is_structural or is_protocol(base)):
                raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
        names = set()
        for base in cls.__mro__:
            if base not in (object, Generic, Protocol):
                own = namespace(base)
                names.update(own, own.get("__annotations__", ()))
        cls.__members = frozenset([name for name in names if name not in BOOKKEEPING and name[0] != "<"])
        if cls.__init__ is object.__init__:
            cls.__init__ = forbid_instance


Protocol.__is_protocol = Protocol.__is_runtime_checkable = False


def is_protocol(tp: Any, /) -> bool:
    return isinstance(tp, _ProtocolMeta) and tp.__is_protocol


def get_protocol_members(tp: Any, /) -> frozenset:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return tp.__members


def runtime_checkable(cls: type) -> type:
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls.__is_runtime_checkable = True
    return cls


def supporting(name: str, base: Any = Protocol) -> type:
    @abstractmethod
    def method(self: Any, *args: Any) -> None:
        pass

    body = {"__module__": "typing", "__slots__": (), f"__{name.lower()}__": method}
    return runtime_checkable(build_class(f"Supports{name}", (base,), body))


SupportsAbs = supporting("Abs", Protocol[T_co])
SupportsBytes = supporting("Bytes")
SupportsComplex = supporting("Complex")
SupportsFloat = supporting("Float")
SupportsIndex = supporting("Index")
SupportsInt = supporting("Int")
SupportsRound = supporting("Round", Protocol[T_co])


class IO(Generic[AnyStr]):
    __module__ = "typing"
    __slots__ = ()


class BinaryIO(IO[bytes]):
    __module__ = "typing"
    __slots__ = ()


class TextIO(IO[str]):
    __module__ = "typing"
    __slots__ = ()
