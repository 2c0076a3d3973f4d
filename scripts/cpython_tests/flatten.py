"""Reads a test file, the files that it imports from the test package, and the prelude, into one namespace."""

import ast
import importlib
from pathlib import Path

from cpython_tests.admission import MODULES
from cpython_tests.suites import SET_UP

PRELUDE = "prelude"
# What tests ask about the interpreter in order to skip themselves.
FACTS: dict[str, int | str] = {
    "sys.flags.optimize": 0,
    "sys.flags.bytes_warning": 0,
    "sys.platform": "linux",
    "os.name": "posix",
}


def flat_name(module: str, name: str) -> str:
    return f"{module.rpartition('.')[2]}_{name}"


def dotted(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def is_from_test_package(module: str) -> bool:
    return module.partition(".")[0] in ("test", "unittest")


def bound_names(node: ast.AST) -> set[str]:
    """What a statement binds in its own scope."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Name(ctx=ast.Store()):
            return {node.id}
        case ast.alias():
            return {node.asname or node.name.partition(".")[0]}
        case ast.Lambda() | ast.comprehension():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in bound_names(child)}


def fresh_import(node: ast.stmt) -> tuple[ast.Import, bool] | None:
    """`x = import_fresh_module('m', ...)` as a plain import, and whether it asks for the pure-Python twin."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(function, [ast.Constant(str(module))], keywords)) if (
            dotted(function) or ""
        ).endswith("import_fresh_module"):
            return ast.Import([ast.alias(module, name)]), any(word.arg == "blocked" for word in keywords)
    return None


def single_imports(node: ast.stmt) -> list[ast.stmt]:
    """One statement for each name, so that a program imports only what it uses."""
    match node:
        case ast.Import():
            return [ast.Import([alias]) for alias in node.names]
        case ast.ImportFrom(str(module), [ast.alias("*")]) if module in MODULES:
            real = importlib.import_module(module)
            names = getattr(real, "__all__", None) or [name for name in dir(real) if name[0] != "_"]
            return [ast.ImportFrom(module, [ast.alias(name)], 0) for name in names]
        case ast.ImportFrom():
            return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
        case ast.FunctionDef(name="test_factory"):
            return [inner for inner in node.body if isinstance(inner, ast.ClassDef)]
    return [node]


def replace_set_up(body: list[ast.stmt], replacements: list[ast.stmt]) -> None:
    for new in replacements:
        olds = [old for old in body if bound_names(old) & bound_names(new)]
        if isinstance(new, ast.ClassDef) and olds and isinstance(olds[0], ast.ClassDef):
            replace_set_up(olds[0].body, new.body)
            continue
        place = body.index(olds[0]) if olds else 0
        body[:] = [old for old in body if old not in olds]
        body.insert(place, new)


class Renamer(ast.NodeTransformer):
    """Gives one file's globals, and what it takes from the test package, their flat names."""

    def __init__(self, flat: "Flattened", own: dict[str, str]) -> None:
        self.flat, self.own = flat, own
        self.origins = {"sys": "sys", "os": "os"}

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        for alias in node.names:
            if is_from_test_package(alias.name):
                top = alias.name.partition(".")[0]
                self.origins[alias.asname or top] = alias.name if alias.asname else top
        node.names = [alias for alias in node.names if not is_from_test_package(alias.name)]
        return node if node.names else ast.Pass()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if not is_from_test_package(node.module or ""):
            return node
        self.origins |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        return ast.Pass()

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return self.imported(node) or self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.imported(node) or ast.Name(self.own.get(node.id, node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(self.own.get(node.arg, node.arg), node.annotation and self.visit(node.annotation))

    def imported(self, node: ast.Name | ast.Attribute) -> ast.expr | None:
        first, dot, rest = (dotted(node) or "").partition(".")
        if first not in self.origins or not isinstance(node.ctx, ast.Load):
            return None
        path = self.origins[first] + dot + rest
        if path in FACTS:
            return ast.Constant(FACTS[path])
        module, _, name = path.rpartition(".")
        if module == "unittest" or (module.startswith("test.support") and self.flat.path_of(module)):
            return ast.Name(flat_name(PRELUDE, name))
        if self.flat.path_of(module) and not self.flat.path_of(path):
            self.flat.include(module)
            return ast.Name(flat_name(module, name))
        return None


class Flattened:
    """The top-level statements of one test file, after those of everything that it imports."""

    def __init__(self, directory: Path, file: str) -> None:
        self.directory = directory
        self.included: set[str] = set()
        # Names of modules' pure-Python twins. noexec has one implementation, so their tests would be repeats.
        self.twins: set[str] = set()
        self.statements: list[ast.stmt] = []
        self.read(Path(__file__).with_name("prelude.py"), PRELUDE)
        path = self.path_of(f"test.{file}")
        if path is None:
            raise FileNotFoundError(f"{directory} has no {file}: use an interpreter that has CPython's tests")
        self.own = self.read(path, None, SET_UP.get(file, ""))

    def path_of(self, module: str) -> Path | None:
        if not module.startswith("test."):
            return None
        stem = self.directory.joinpath(*module.split(".")[1:])
        return next(
            (path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None
        )

    def include(self, module: str) -> None:
        if module not in self.included and (path := self.path_of(module)):
            self.included.add(module)
            self.read(path, module)

    def read(self, path: Path, module: str | None, set_up: str = "") -> list[ast.stmt]:
        tree = ast.parse(path.read_bytes())
        if module == PRELUDE:
            drop_annotations(tree)
        body = [single for node in tree.body for single in single_imports(node)]
        replace_set_up(body, ast.parse(set_up).body)
        for index, node in enumerate(body):
            if fresh := fresh_import(node):
                body[index], is_twin = fresh
                self.twins |= bound_names(node) if is_twin else set()
            elif isinstance(node, ast.Import) and node.names[0].name.startswith("_py"):
                self.twins |= bound_names(node)

        defined = [node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
        own = {name: flat_name(module, name) for node in defined for name in bound_names(node) if module}
        renamer = Renamer(self, own)
        for node in defined:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                node.name = own.get(node.name, node.name)
        body = [ast.fix_missing_locations(renamer.visit(node)) for node in body]
        self.statements += body
        return body


def drop_annotations(tree: ast.Module) -> None:
    """So that the prelude does not make every test depend on `typing`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Name("object")
