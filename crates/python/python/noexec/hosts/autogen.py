"""A code executor for AutoGen. The class needs autogen-core, so it loads on first use."""

from typing import TYPE_CHECKING

__all__ = ["NoexecExecutor"]

if TYPE_CHECKING:
    from ._autogen import NoexecExecutor
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._autogen import NoexecExecutor

        return NoexecExecutor
