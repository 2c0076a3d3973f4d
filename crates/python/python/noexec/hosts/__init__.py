"""Adapters for agent frameworks. Each imports its framework only when it is used."""

from . import aflow, autogen, langchain

__all__ = ["aflow", "autogen", "langchain"]
