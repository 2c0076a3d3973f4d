"""The parts of `functools` that need no speed of their own."""

from functools import partial, update_wrapper

from _declarations import GenericAlias
from _runtime import get_attribute, refuse, set_attribute

# For each comparison that a class may have: how to get another from its answer. That is negated or not,
# and then joined to equality (`or`), to inequality (`and`), or to nothing.
DERIVATIONS = {
    "__lt__": (("__gt__", True, "and"), ("__le__", False, "or"), ("__ge__", True, "")),
    "__le__": (("__ge__", True, "or"), ("__lt__", False, "and"), ("__gt__", True, "")),
    "__gt__": (("__lt__", True, "and"), ("__ge__", False, "or"), ("__le__", True, "")),
    "__ge__": (("__le__", True, "or"), ("__gt__", False, "and"), ("__lt__", True, "")),
}


def derive(known: str, name: str, is_negated: bool, joint: str) -> Callable:
    def compare(self: Any, other: Any) -> Any:
        answer = get_attribute(type(self), known)(self, other)
        if answer is NotImplemented:
            return answer
        if is_negated:
            answer = not answer
        if joint == "and":
            return answer and self != other
        return (answer or self == other) if joint else answer

    compare.__name__ = name
    return compare


def total_ordering(cls: type) -> type:
    """Give a class the comparisons that it lacks."""
    own = [name for name in DERIVATIONS if getattr(cls, name) is not getattr(object, name)]
    if not own:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name, is_negated, joint in DERIVATIONS[own[0]]:
        if name not in own:
            setattr(cls, name, derive(own[0], name, is_negated, joint))
    return cls


def bind(function: Any, instance: Any, owner: type) -> Any:
    """What reading this from a class or an instance gives, or None if it is no descriptor."""
    try:
        get = type(function).__get__
    except AttributeError:
        return None
    return get(function, instance, owner)


def is_descriptor(value: Any) -> bool:
    try:
        return type(value).__get__ is not None
    except AttributeError:
        return False


class cached_property:
    """A property that is computed once, and is then an ordinary attribute."""

    __module__ = "functools"
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, func: Callable) -> None:
        self.func = func
        self.__name = None
        update_wrapper(self, func, ("__doc__",), ())

    @property
    def attrname(self) -> Any:
        return self.__name

    def __set_name__(self, owner: type, name: str) -> None:
        if self.__name not in (None, name):
            raise TypeError(
                "Cannot assign the same cached_property to two different names "
                f"({self.__name!r} and {name!r})."
            )
        self.__name = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        if self.__name is None:
            raise TypeError("Cannot use cached_property instance without calling __set_name__ on it.")
        value = self.func(instance)
        try:
            set_attribute(instance, self.__name, value)
        except AttributeError:
            raise TypeError(
                f"No '__dict__' attribute on {type(instance).__name__!r} instance "
                f"to cache {self.__name!r} property."
            ) from None
        return value


class partialmethod:
    """A method with some of its arguments given."""

    __module__ = "functools"
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not is_descriptor(func):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        if isinstance(func, partialmethod):
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func, self.args, self.keywords = func, args, keywords

    def __repr__(self) -> str:
        parts = [repr(self.func), *map(repr, self.args)]
        parts += [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(parts)})"

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        bound = bind(self.func, instance, owner)
        if bound is not None and bound is not self.func:
            return partial(bound, *self.args, **self.keywords)

        def method(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            return self.func(receiver, *self.args, *args, **(self.keywords | keywords))

        return method.__get__(instance, owner)


def classes_in(annotation: Any) -> Any:
    """The classes that a class or a union stands for, or None."""
    if isinstance(annotation, type):
        return (annotation,)
    if type(annotation).__name__ in ("UnionType", "_UnionGenericAlias"):
        members = get_attribute(annotation, "__args__")
        if all(isinstance(member, type) for member in members):
            return members
    return None


def best_match(registry: dict, cls: type) -> Callable:
    matches = [known for known in registry if issubclass(cls, known)]
    closest = [
        known
        for known in matches
        if not any(other is not known and issubclass(other, known) for other in matches)
    ]
    if len(closest) == 1:
        return registry[closest[0]]
    if not closest or any(known not in cls.__mro__ for known in closest):
        if cls in registry:
            return registry[cls]
        refuse("singledispatch cannot choose here between an abstract base class and an unrelated class")
    return next(registry[known] for known in cls.__mro__ if known in registry)


def singledispatch(func: Callable) -> Callable:
    """Make a function whose implementation is chosen by the class of its first argument."""
    registry = {object: func}

    def dispatch(cls: type) -> Callable:
        return registry[cls] if cls in registry else best_match(registry, cls)

    def register(cls: Any, func: Any = None) -> Any:
        classes = classes_in(cls)
        if classes is None and func is not None:
            raise TypeError(f"Invalid first argument to `register()`. {cls!r} is not a class or union type.")
        if classes is None and (callable(cls) or is_descriptor(cls)):
            refuse("singledispatch cannot read annotations; name the class, as in `@f.register(int)`")
        if classes is None:
            raise TypeError(
                f"Invalid first argument to `register()`: {cls!r}. Use either `@register(some_class)` or "
                "plain `@register` on an annotated function."
            )
        if func is None:
            return lambda func: register(cls, func)
        registry.update(dict.fromkeys(classes, func))
        return func

    def wrapper(*args: Any, **keywords: Any) -> Any:
        if not args:
            name = getattr(func, "__name__", "singledispatch function")
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **keywords)

    wrapper.register, wrapper.dispatch, wrapper.registry = register, dispatch, registry
    return update_wrapper(wrapper, func)


class singledispatchmethod:
    """A method whose implementation is chosen by the class of its first argument after `self`."""

    __module__ = "functools"

    def __init__(self, func: Any) -> None:
        if not callable(func) and not is_descriptor(func):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.dispatcher = singledispatch(func)
        self.func = func

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, func=method)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        def method(*args: Any, **keywords: Any) -> Any:
            if not args:
                name = getattr(self.func, "__name__", "singledispatchmethod method")
                raise TypeError(f"{name} requires at least 1 positional argument")
            chosen = self.dispatcher.dispatch(args[0].__class__)
            return type(chosen).__get__(chosen, instance, owner)(*args, **keywords)

        method.register = self.register
        return update_wrapper(method, self.func)
