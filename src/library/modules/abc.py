from _abc import is_abstract, set_complaint, share_kind

from _declarations import class_lookup
from _runtime import namespace

# What each abstract class has answered so far. Registering a class can change any answer.
verdicts = []
registrations = 0


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


class ABCMeta(type):
    def __new__(meta, name: str, bases: tuple, body: dict, /, **keywords: Any) -> type:
        cls = super().__new__(meta, name, bases, body, **keywords)
        cls.__registered, cls.__verdicts = [], {}
        # A class that has these methods is a subclass, and so is a native class of one of these names.
        cls.__shape = cls.__natives = ()
        return update_abstractmethods(cls)

    def register(cls, subclass: type) -> type:
        global registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if ABCMeta.__subclasscheck__(cls, subclass):
            return subclass
        if subclass in cls.__mro__ or (isinstance(subclass, ABCMeta) and derives(cls, subclass)):
            raise RuntimeError("Refusing to create an inheritance cycle")
        for ancestor in cls.__mro__:
            if isinstance(ancestor, ABCMeta):
                ancestor.__registered.append(subclass)
        share_kind(subclass, cls)
        registrations += 1
        while verdicts:
            verdicts.pop().clear()
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        verdict = cls.__verdicts.get(type(instance))
        return ABCMeta.__subclasscheck__(cls, type(instance)) if verdict is None else verdict

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        known = cls.__verdicts
        if subclass not in known:
            verdict = derives(subclass, cls)
            if not known:
                verdicts.append(known)
            known[subclass] = verdict
        return known[subclass]


def derives(subclass: type, cls: type) -> bool:
    ancestors = subclass.__mro__
    if cls in ancestors:
        return True
    if cls.__shape and all(class_lookup(subclass, name, None) is not None for name in cls.__shape):
        return True
    if cls.__natives and any(f"{each.__module__}.{each.__name__}" in cls.__natives for each in ancestors):
        return True
    return any(issubclass(subclass, registered) for registered in cls.__registered)


def update_abstractmethods(cls: type) -> type:
    if isinstance(cls, ABCMeta):
        names = {name for name, value in namespace(cls).items() if is_abstract(value)}
        for base in cls.__bases__:
            if isinstance(base, ABCMeta):
                names.update([name for name in base.__abstract if is_abstract(class_lookup(cls, name, None))])
        cls.__abstract = names
        set_complaint(cls, complaint(cls.__name__, sorted(names)) if names else None)
    return cls


def complaint(name: str, methods: list) -> str:
    return (
        f"Can't instantiate abstract class {name} without an implementation for"
        f" abstract method{'s' * (len(methods) > 1)} '{"', '".join(methods)}'"
    )


def get_cache_token() -> int:
    return registrations


class ABC(metaclass=ABCMeta):
    __slots__ = ()


def abstractclassmethod(callable: Any) -> Any:
    return classmethod(abstractmethod(callable))


def abstractstaticmethod(callable: Any) -> Any:
    return staticmethod(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True
