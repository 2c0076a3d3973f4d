"""What the design of `full` rules out, judged from a test's text and never from what noexec says of it."""

import ast
from collections.abc import Iterator


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MODULES = words(
    "__future__ abc array base64 bisect calendar cmath collections collections.abc copy csv dataclasses"
    " datetime decimal enum fractions functools hashlib heapq io itertools json math operator random re"
    " statistics string sys textwrap threading time typing"
)
# The modules of which `full` has only a part.
PARTS = {
    "sys": words(
        "stdin stdout stderr argv exit maxsize float_info setrecursionlimit getrecursionlimit"
        " set_int_max_str_digits get_int_max_str_digits"
    ),
    "threading": words("Thread stack_size"),
    "io": words("StringIO UnsupportedOperation SEEK_SET SEEK_CUR SEEK_END"),
}
NEVER_ADMITTED = words("eval exec compile open globals ExceptionGroup BaseExceptionGroup")
OPERATORS = words("add sub mul truediv floordiv mod pow lshift rshift and or xor matmul divmod")
DUNDERS = {f"{side}{name}" for name in OPERATORS for side in ("", "r", "i")} | words(
    "name doc class cause context all match_args slots new init init_subclass post_init class_getitem repr"
    " str format bytes eq ne lt le gt ge hash bool len length_hint getitem setitem delitem missing contains"
    " iter next reversed call enter exit neg pos abs invert int float complex index round trunc floor ceil"
    " copy deepcopy replace"
)
DOCUMENTED_UNDERSCORES = words("_asdict _field_defaults _fields _make _replace")


def is_dunder(name: str) -> bool:
    return len(name) > 4 and name.startswith("__") and name.endswith("__")


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("_") and name not in DOCUMENTED_UNDERSCORES


def names_in(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.FunctionDef(name):
            return [name]
        case ast.MatchClass():
            return node.kwd_attrs
        case ast.Call(ast.Name("getattr" | "hasattr" | "setattr"), [_, ast.Constant(str(name)), *_]):
            return [name]
    return []


def obstacles_at(node: ast.AST) -> Iterator[str]:
    for name in names_in(node):
        if is_dunder(name) and name[2:-2] not in DUNDERS:
            yield f"dunder: {name}"
    match node:
        case ast.Import():
            yield from (f"module: {alias.name}" for alias in node.names if alias.name not in MODULES)
        case ast.ImportFrom() if node.module not in MODULES:
            yield f"module: {node.module}"
        case ast.ImportFrom(str(module)):
            for alias in node.names:
                if is_private(alias.name):
                    yield f"private name: {alias.name}"
                elif module in PARTS and alias.name not in PARTS[module]:
                    yield f"module: {module}.{alias.name}"
        case ast.Attribute(ast.Name(module), name) if module in PARTS and name not in PARTS[module]:
            yield f"module: {module}.{name}"
        case ast.AsyncFunctionDef() | ast.AsyncFor() | ast.AsyncWith() | ast.Await():
            yield "never admitted: async"
        case ast.TryStar():
            yield "never admitted: ExceptionGroup"
        case ast.keyword("metaclass"):
            yield "never admitted: metaclass"
        case ast.ClassDef() if any(is_metaclass(ast.unparse(base)) for base in node.bases):
            yield "never admitted: metaclass"


def is_metaclass(base: str) -> bool:
    return base == "type" or base.endswith(("ABCMeta", "EnumMeta", "EnumType"))
