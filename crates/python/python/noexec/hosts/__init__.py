"""Adapters for agent frameworks. Each imports its framework only when it is used."""

from importlib import import_module
from types import ModuleType

from . import aflow, autogen, langchain

__all__ = ["aflow", "autogen", "langchain"]

_ON_FIRST_USE = ("adk", "ag2", "autogen_classic", "dspy", "smolagents")


def __getattr__(name: str) -> ModuleType:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
