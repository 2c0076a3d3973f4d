"""The abstract classes that any class satisfies by having the right methods."""

from abc import ABCMeta, abstractmethod

from _declarations import GenericAlias
from _runtime import build_class


def interface(name: str, bases: tuple, required: str, /, **mixins: Any) -> type:
    """`required` names the abstract methods that it adds."""
    body = {"__module__": "collections.abc", "__slots__": (), "__class_getitem__": classmethod(GenericAlias)}
    for method in required.split():
        body[method] = DEFAULTS.get(method, nothing)
    cls = build_class(name, bases, body | mixins, metaclass=ABCMeta)
    cls.__shape = (*required.split(), *mixins, *[method for base in bases for method in base.__shape])
    return cls


@abstractmethod
def nothing(self: Any, /, *args: Any, **keywords: Any) -> bool:
    return False


@abstractmethod
def zero(self: Any) -> int:
    return 0


@abstractmethod
def no_items(self: Any) -> Iterator:
    yield from ()


@abstractmethod
def stop(self: Any, value: Any = None) -> None:
    raise StopIteration


@abstractmethod
def throw(self: Any, typ: Any, val: Any = None, tb: Any = None) -> None:
    raise typ if val is None else val


def close(self: Any) -> None:
    try:
        self.throw(GeneratorExit)
    except (GeneratorExit, StopIteration):
        return
    raise RuntimeError("generator ignored GeneratorExit")


def recognise(cls: type, natives: str) -> None:
    """Like `register`, by name, which spares importing the modules of the native classes."""
    names = tuple([name if "." in name else f"builtins.{name}" for name in natives.split()])
    for ancestor in cls.__mro__[:-1]:
        ancestor.__natives += names


class _CallableGenericAlias(GenericAlias):
    __module__ = "collections.abc"

    def __new__(cls, origin: type, key: Any) -> Any:
        from _typing_forms import is_parameter_list

        if not isinstance(key, tuple) or len(key) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        if not is_parameter_list(key[0]):
            raise TypeError(f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {key[0]}")
        return super().__new__(cls, origin, (*key[0], key[1]) if isinstance(key[0], (tuple, list)) else key)

    def __repr__(self) -> str:
        from _typing_forms import is_parameter_list, show_all

        args = self.__args__
        is_whole = len(args) == 2 and is_parameter_list(args[0])
        return f"collections.abc.Callable[{show_all(args if is_whole else (args[:-1], args[-1]))}]"


DEFAULTS = {
    "__hash__": zero,
    "__iter__": no_items,
    "__len__": zero,
    "__next__": stop,
    "__reversed__": no_items,
    "send": stop,
    "throw": throw,
}

Hashable = interface("Hashable", (), "__hash__")
Sized = interface("Sized", (), "__len__")
Container = interface("Container", (), "__contains__")
Iterable = interface("Iterable", (), "__iter__")
Iterator = interface("Iterator", (Iterable,), "__next__", __iter__=lambda self: self)
Reversible = interface("Reversible", (Iterable,), "__reversed__")
Generator = interface(
    "Generator", (Iterator,), "send throw", __next__=lambda self: self.send(None), close=close
)
Collection = interface("Collection", (Sized, Iterable, Container), "")
Callable = interface("Callable", (), "__call__")
Callable.__class_getitem__ = classmethod(_CallableGenericAlias)
Awaitable = interface("Awaitable", (), "__await__")
Coroutine = interface("Coroutine", (Awaitable,), "send throw", close=close)
AsyncIterable = interface("AsyncIterable", (), "__aiter__")
AsyncIterator = interface("AsyncIterator", (AsyncIterable,), "__anext__", __aiter__=lambda self: self)
AsyncGenerator = interface("AsyncGenerator", (AsyncIterator,), "asend athrow")
Buffer = interface("Buffer", (), "__buffer__")
recognise(Buffer, "bytes bytearray array.array")
