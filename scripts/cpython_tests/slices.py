"""Builds one program for each test method, from the definitions that it transitively needs."""

import ast
import copy
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cpython_tests.admission import NEVER_ADMITTED, is_dunder, is_private, names_in, obstacles_at
from cpython_tests.flatten import PRELUDE, Flattened, bound_names, dotted, flat_name

TEST_CASE = flat_name(PRELUDE, "TestCase")
RUN_TEST = flat_name(PRELUDE, "run_test")


@dataclass
class Test:
    name: str
    code: str = ""
    # Why it does not count, as "kind: detail".
    left_out: str | None = None
    # CPython's time.
    seconds: float = 0


def global_reads(table: symtable.SymbolTable) -> set[str]:
    own = {each.get_name() for each in table.get_symbols() if each.is_referenced() and each.is_global()}
    if table.get_type() == "class":  # A class body falls back on a global of the same name.
        own |= {each.get_name() for each in table.get_symbols() if each.is_referenced()}
    return own.union(*map(global_reads, table.get_children()))


class Piece:
    """A top-level statement, or one in the body of a class of tests. It is taken whole or not at all."""

    def __init__(self, node: ast.stmt, owner: "Piece | None" = None) -> None:
        self.node, self.owner = node, owner
        self.binds = bound_names(node)
        self.members: list[Piece] = []

    def split(self) -> None:
        if isinstance(self.node, ast.ClassDef) and not self.members:
            self.members = [Piece(member, self) for member in self.node.body]
            self.node = copy.copy(self.node)
            self.node.body = [ast.Pass()]

    @cached_property
    def text(self) -> str:
        if self.owner is None:
            return ast.unparse(self.node)
        # Unparsed in place, because indenting the text would change its multi-line strings.
        return ast.unparse(ast.ClassDef("_", [], [], [self.node], [], [])).partition("\n")[2].strip("\n")

    @cached_property
    def reads(self) -> set[str]:
        return global_reads(
            symtable.symtable(f"class _:\n{self.text}" if self.owner else self.text, "", "exec")
        )

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def attributes(self) -> set[str]:
        named = [node for node in self.nodes if isinstance(node, ast.Attribute | ast.Call)]
        return {name for node in named for name in names_in(node)}

    @cached_property
    def defines(self) -> set[str]:
        """Every name that it binds in any scope or object, or spells as a string."""
        stored = [node for node in self.nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        strings = {node.value for node in self.nodes if isinstance(node, ast.Constant)}
        return {name for name in strings if isinstance(name, str)}.union(
            *map(names_in, stored),
            (node.name for node in self.nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)),
        )

    @cached_property
    def obstacles(self) -> list[str]:
        return [obstacle for node in self.nodes for obstacle in obstacles_at(node)]

    @cached_property
    def changes(self) -> str | None:
        """The variable whose value it changes, as in `x.y = 1`, `x[0] = 1` and `x.append(1)`."""
        match self.node:
            case ast.Assign([ast.Attribute(target) | ast.Subscript(target)]) | ast.Expr(
                ast.Call(ast.Attribute(target))
            ):
                return dotted(target)
        return None


class Slicer:
    def __init__(self, flat: Flattened) -> None:
        self.flat = flat
        self.pieces = [Piece(node) for node in flat.statements]
        self.own = self.pieces[-len(flat.own) :]
        self.globals: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            self.declare(piece)
        self.classes = [piece for piece in self.own if self.is_test_class(piece)]
        for piece in filter(self.is_test_class, self.pieces):
            for ancestor in self.ancestry(piece):
                ancestor.split()

    def declare(self, piece: Piece) -> None:
        for name in piece.binds:
            earlier = self.globals.setdefault(name, [])
            if not (isinstance(piece.node, ast.Import) and any(piece.text == old.text for old in earlier)):
                earlier.append(piece)
        changed = self.globals.get(piece.changes or "", [])
        if changed and not isinstance(changed[0].node, ast.Import | ast.ImportFrom):
            changed.append(piece)

    def ancestry(self, piece: Piece) -> list[Piece]:
        if not isinstance(piece.node, ast.ClassDef):
            return []
        bases = [base for node in piece.node.bases for base in self.globals.get(dotted(node) or "", [])[:1]]
        return [piece, *(ancestor for base in bases if base is not piece for ancestor in self.ancestry(base))]

    def is_test_class(self, piece: Piece) -> bool:
        return any(TEST_CASE in ancestor.binds for ancestor in self.ancestry(piece))

    def tests(self) -> Iterator[Test]:
        for cls in self.classes:
            members = [member for ancestor in self.ancestry(cls) for member in ancestor.members]
            settings = [member for member in members if isinstance(member.node, ast.Assign)]
            in_force = {name: member for member in reversed(settings) for name in member.binds}.values()
            if any(map(self.sets_twin, in_force)):
                continue
            methods = {member.node.name for member in members if isinstance(member.node, ast.FunctionDef)}
            for method in sorted(name for name in methods if name.startswith("test")):
                yield self.test(cls, method)

    def sets_twin(self, member: Piece) -> bool:
        return isinstance(member.node, ast.Assign) and bool(member.reads & self.flat.twins)

    def test(self, cls: Piece, method: str) -> Test:
        (name,) = cls.binds
        set_up = ["setUpModule"] if "setUpModule" in self.globals else []
        needed = self.needs(cls, method, [RUN_TEST, *set_up])
        if obstacle := self.obstacle(needed):
            return Test(f"{name}.{method}", left_out=obstacle)
        lines = []
        for piece in filter(needed.__contains__, self.pieces):
            members = [member.text for member in piece.members if member in needed]
            lines += [piece.text.removesuffix("\n    pass"), *members] if members else [piece.text]
        lines += [f"{function}()" for function in set_up] + [f"{RUN_TEST}({name}, {method!r})\n"]
        return Test(f"{name}.{method}", "\n".join(lines))

    def needs(self, cls: Piece, method: str, roots: list[str]) -> dict[Piece, None]:
        needed: dict[Piece, None] = {}
        attributes, waiting = {method}, list[Piece]()
        agenda = [cls, *(piece for name in roots for piece in self.globals[name])]
        while agenda:
            for piece in agenda:  # It grows meanwhile.
                if piece in needed:
                    continue
                needed[piece] = None
                waiting += [member for member in piece.members if not self.sets_twin(member)]
                attributes |= piece.attributes
                agenda += [other for name in sorted(piece.reads) for other in self.globals.get(name, [])]
                if piece.owner:
                    agenda += [other for other in piece.owner.members if other.binds & piece.reads]
            agenda = [
                member
                for member in waiting
                if member not in needed and (member.binds & attributes or any(map(is_dunder, member.binds)))
            ]
        return needed

    def obstacle(self, needed: dict[Piece, None]) -> str | None:
        reads = set[str]().union(*(piece.reads for piece in needed)) - self.globals.keys()
        attributes = set[str]().union(*(piece.attributes for piece in needed))
        defined = set[str]().union(*(piece.defines for piece in needed))
        obstacles = [
            *(f"never admitted: {name}" for name in sorted(reads & NEVER_ADMITTED - defined)),
            *(obstacle for piece in needed for obstacle in piece.obstacles),
            *(f"private name: {name}" for name in sorted(attributes - defined) if is_foreign_private(name)),
            *("module: warnings" for name in attributes if name.startswith("assertWarns")),
        ]
        return next(iter(obstacles), None)


def is_foreign_private(name: str) -> bool:
    """A mangled name, `_Class__x`, is the test's own."""
    return is_private(name) and "__" not in name
