"""The aliases of classes, such as `List` and `Iterable`. Their classes are imported on first use."""

from _runtime import refuse
from _typing_forms import (
    Alias,
    NoneType,
    _CallableGenericAlias,
    _GenericAlias,
    as_tuple,
    checked,
    converted,
    is_parameter_list,
    remembered,
)

BUILTINS = {"Dict": dict, "FrozenSet": frozenset, "List": list, "Set": set, "Tuple": tuple, "Type": type}


class _SpecialGenericAlias(Alias):
    __module__ = "typing"
    __iter__ = None

    def __init__(self, name: str) -> None:
        self.__label = name

    @property
    def __origin__(self) -> type:
        return BUILTINS.get(self.__label) or imported_origin(self.__label)

    def __repr__(self) -> str:
        return f"typing.{self.__label}"

    def __getitem__(self, key: Any) -> Any:
        if self.__label == "Callable":
            if not isinstance(key, tuple) or len(key) != 2:
                raise TypeError("Callable must be used as Callable[[arg, ...], result].")
            key = (tuple(key[0]) if isinstance(key[0], list) else key[0], key[1])
        return remembered(subscript, self, key)

    def __subclasscheck__(self, cls: Any) -> bool:
        if isinstance(cls, _GenericAlias):
            return super().__subclasscheck__(cls)
        return issubclass(cls.__origin__ if isinstance(cls, _SpecialGenericAlias) else cls, self.__origin__)


def imported_origin(name: str) -> type:
    if name.endswith("ContextManager"):
        refuse(f"typing.{name} stands for a class of `contextlib`, so it can only be used in an annotation")
    if name in ("ChainMap", "Counter", "DefaultDict", "Deque", "OrderedDict"):
        import collections

        return getattr(collections, name.lower() if name[0] == "D" else name)
    if name in ("Match", "Pattern"):
        import re

        return getattr(re, name)
    import collections.abc as classes

    return getattr(classes, name.removeprefix("Abstract"))


def arity(name: str) -> int:
    if name in ("ByteString", "Hashable", "Sized"):
        return 0
    if name.endswith(("Dict", "Map", "Mapping", "ItemsView", "AsyncGenerator")):
        return 2
    return 3 if name in ("Coroutine", "Generator") else 1


def subscript(alias: Any, key: Any) -> Any:
    name, args = alias.__label, as_tuple(key)
    if name == "Callable":
        inputs, result = args[0], checked(args[1], "Callable[args, result]: result must be a type.")
        is_whole = is_parameter_list(inputs) and not isinstance(inputs, tuple)
        args = (inputs, result) if is_whole else (*map(converted, as_tuple(inputs)), result)
        return _CallableGenericAlias(alias.__origin__, args, name)
    if name == "Tuple":
        args = [checked(arg, "Tuple[t0, t1, ...]: each t must be a type.") for arg in args]
    else:
        args = [checked(arg, "Parameters to generic types must be types.") for arg in args]
        most = arity(name)
        least = 1 if name.endswith("Generator") else most
        if not most:
            raise TypeError(f"{alias} is not a generic class")
        if not least <= len(args) <= most:
            amount = "many" if len(args) > most else "few"
            expected = f"at least {least}" if least < most else most
            raise TypeError(f"Too {amount} arguments for {alias}; actual {len(args)}, expected {expected}")
        args += [NoneType] * (most - len(args))
    return _GenericAlias(alias.__origin__, tuple(args), name)


AbstractSet = _SpecialGenericAlias("AbstractSet")
AsyncContextManager = _SpecialGenericAlias("AsyncContextManager")
AsyncGenerator = _SpecialGenericAlias("AsyncGenerator")
AsyncIterable = _SpecialGenericAlias("AsyncIterable")
AsyncIterator = _SpecialGenericAlias("AsyncIterator")
Awaitable = _SpecialGenericAlias("Awaitable")
ByteString = _SpecialGenericAlias("ByteString")
Callable = _SpecialGenericAlias("Callable")
ChainMap = _SpecialGenericAlias("ChainMap")
Collection = _SpecialGenericAlias("Collection")
Container = _SpecialGenericAlias("Container")
ContextManager = _SpecialGenericAlias("ContextManager")
Coroutine = _SpecialGenericAlias("Coroutine")
Counter = _SpecialGenericAlias("Counter")
DefaultDict = _SpecialGenericAlias("DefaultDict")
Deque = _SpecialGenericAlias("Deque")
Dict = _SpecialGenericAlias("Dict")
FrozenSet = _SpecialGenericAlias("FrozenSet")
Generator = _SpecialGenericAlias("Generator")
Hashable = _SpecialGenericAlias("Hashable")
ItemsView = _SpecialGenericAlias("ItemsView")
Iterable = _SpecialGenericAlias("Iterable")
Iterator = _SpecialGenericAlias("Iterator")
KeysView = _SpecialGenericAlias("KeysView")
List = _SpecialGenericAlias("List")
Mapping = _SpecialGenericAlias("Mapping")
MappingView = _SpecialGenericAlias("MappingView")
Match = _SpecialGenericAlias("Match")
MutableMapping = _SpecialGenericAlias("MutableMapping")
MutableSequence = _SpecialGenericAlias("MutableSequence")
MutableSet = _SpecialGenericAlias("MutableSet")
OrderedDict = _SpecialGenericAlias("OrderedDict")
Pattern = _SpecialGenericAlias("Pattern")
Reversible = _SpecialGenericAlias("Reversible")
Sequence = _SpecialGenericAlias("Sequence")
Set = _SpecialGenericAlias("Set")
Sized = _SpecialGenericAlias("Sized")
Tuple = _SpecialGenericAlias("Tuple")
Type = _SpecialGenericAlias("Type")
ValuesView = _SpecialGenericAlias("ValuesView")
