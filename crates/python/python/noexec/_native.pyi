from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import Any, Literal, TypeVar, final, overload

from typing_extensions import Unpack

from ._types import CompileOptions, Diagnostic, JailResult, Limits, Options, Response, WorkspaceEntry

_T = TypeVar("_T")

__version__: str

@final
class Cancel:
    """Stops runs from another thread. Pass it as `cancel=`; each run then ends in a `LimitError`."""

    def cancel(self) -> None: ...
    @property
    def cancelled(self) -> bool: ...

@final
class Program:
    """Code that passed the gate. It keeps nothing between runs, and threads can share it."""

    @property
    def names(self) -> list[str]: ...
    @property
    def warnings(self) -> list[Diagnostic]: ...
    @overload
    def evaluate(
        self,
        inputs: Mapping[str, object] | None = None,
        *,
        stdin: str | None = None,
        expect: type[_T],
        cancel: Cancel | None = None,
    ) -> _T: ...
    @overload
    def evaluate(
        self,
        inputs: Mapping[str, object] | None = None,
        *,
        stdin: str | None = None,
        expect: tuple[type, ...] | UnionType | None = None,
        cancel: Cancel | None = None,
    ) -> Any: ...
    def run(
        self,
        inputs: Mapping[str, object] | None = None,
        *,
        stdin: str | None = None,
        id: object = None,
        cancel: Cancel | None = None,
    ) -> Response: ...
    def evaluate_many(
        self,
        rows: Iterable[Any],
        *,
        errors: Literal["raise", "return"] = "raise",
        expect: type | tuple[type, ...] | UnionType | None = None,
        cancel: Cancel | None = None,
    ) -> list[Any]:
        """The value for each mapping, or each row of a DataFrame. An error's `row` is its index."""

@overload
def evaluate(code: str, *, expect: type[_T], cancel: Cancel | None = None, **options: Unpack[Options]) -> _T:
    """Returns the value of `code`, which must be an instance of `expect`, or raises a `noexec.Error`."""

@overload
def evaluate(
    code: str,
    *,
    expect: tuple[type, ...] | UnionType | None = None,
    cancel: Cancel | None = None,
    **options: Unpack[Options],
) -> Any:
    """Returns the value of `code`, or raises a `noexec.Error`."""

def run(
    code: str, *, id: object = None, cancel: Cancel | None = None, **options: Unpack[Options]
) -> Response:
    """Runs `code` and returns the response of `noexec batch`. It never raises a `noexec.Error`."""

def check(code: str, **options: Unpack[CompileOptions]) -> list[Diagnostic]:
    """Gates `code` without running it, and returns every violation. The list is empty if it is admitted."""

def compile(code: str, **options: Unpack[CompileOptions]) -> Program:
    """Gates and compiles `code` once, to run it many times."""

def literal_eval(
    text: str,
    *,
    json: bool = False,
    markdown: bool = False,
    limits: Limits | Mapping[str, int] | None = None,
    expect: type | tuple[type, ...] | UnionType | None = None,
) -> Any:
    """Reads one value as `ast.literal_eval` does, and computes nothing."""

def parse_calls(
    text: str, *, json: bool = False, markdown: bool = False, limits: Limits | Mapping[str, int] | None = None
) -> list[dict[str, Any]]:
    """Reads `f(1, b=2)`, or several such calls, into dicts of `name`, `args` and `kwargs`."""

def describe(
    profile: str = "strict",
    *,
    modules: Iterable[str] | None = None,
    names: Iterable[str] | None = None,
    fields: bool = False,
    functions: Mapping[str, Callable[..., object]] | None = None,
) -> str:
    """A short text for a prompt, which tells a model what it may write, and lists the functions."""

def grammar(profile: str = "strict") -> str:
    """The profile as a GBNF grammar, for constrained decoding. `script` and `full` have none."""

@final
class Setup: ...

@final
class Request: ...

@final
class Cells:
    def __new__(cls, setup: Setup) -> Cells: ...
    def run(
        self,
        native: bool,
        code: str,
        inputs: Any,
        stdin: Any,
        now: Any,
        functions: Any,
        cancel: Cancel | None,
    ) -> Any: ...

@final
class Turnstile:
    def through(self, cancel: Cancel | None, work: Callable[..., _T], *arguments: object) -> _T: ...

@final
class Workers:
    def __new__(cls, size: int, timeout: float, program: str, arguments: list[str]) -> Workers: ...
    def warm(self) -> None: ...
    def ask(
        self,
        request: Request,
        is_nested: bool,
        decode: Callable[[bytes], _T],
        cancel: Cancel | None,
        abandoned: Cancel | None,
    ) -> _T: ...
    def close(self) -> None: ...

@final
class Jailer:
    def __new__(
        cls,
        workspace: str | None,
        conversation: bytes | None,
        python: str | None,
        read: list[str],
        allow: list[str],
        env: list[tuple[str, str]],
        timeout: float,
        caps: tuple[str, str, str, str],
    ) -> Jailer: ...
    @property
    def workspace(self) -> str: ...
    def run(
        self, is_python: bool, text: bytes, stdin: bytes | None, cancel: Cancel | None
    ) -> tuple[JailResult, str]: ...
    def read(self, path: str, most: int) -> bytes: ...
    def write(self, path: str, contents: bytes) -> None: ...
    def list(self, path: str) -> list[WorkspaceEntry]: ...
    def close(self) -> None: ...

def probe_jail() -> str: ...
def conversation_path(root: str, conversation: bytes) -> str: ...
def expire_workspaces(root: str, idle: float) -> int: ...

@final
class Tool:
    MODULES: str
    ENTRY: str
    DEFAULT_MAX_CHARS: int
    LEAST_MAX_CHARS: int
    NOTHING_TO_SHOW: str
    NOTHING_TO_SHOW_IN_SESSION: str
    @staticmethod
    def description(profile: str, is_stateful: bool = False) -> str: ...
    @staticmethod
    def transcript(
        printed: str,
        stderr: str,
        value: tuple[str, bool] | None,
        error: str | None,
        warnings: list[str],
        otherwise: str | None,
    ) -> str: ...
    @staticmethod
    def cut(text: str, max_chars: int) -> str: ...

def main(args: list[str]) -> int: ...
def serve(parent: int, address_space: int) -> None: ...
def encode_request(native: bool, code: str, **options: Unpack[Options]) -> Request: ...
def encode_opening(setup: Setup) -> Request: ...
def encode_cell(
    setup: Setup, native: bool, code: str, inputs: Any, stdin: Any, now: Any, functions: Any
) -> Request: ...
def setup(**options: Unpack[Options]) -> tuple[Setup, dict[str, Callable[..., object]] | None]: ...
def decode_reply(reply: bytes) -> tuple[bool, Any]: ...
