"""Cuts a program down for as long as it keeps some property."""

import ast
from collections.abc import Callable, Iterator

MAX_ATTEMPTS = 600
SIMPLEST = ("0", "1", "''", "[]")


def inner_statements(statement: ast.stmt) -> Iterator[list[ast.AST]]:
    for name in ("body", "orelse", "finalbody"):
        if block := getattr(statement, name, None):
            yield block


def simpler(node: ast.AST) -> Iterator[ast.AST]:
    """Expressions to try in the place of this one."""
    if not isinstance(node, ast.expr):
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
            yield from (
                grandchild for grandchild in ast.iter_child_nodes(child) if isinstance(grandchild, ast.expr)
            )
    yield from (ast.parse(text, mode="eval").body for text in SIMPLEST)
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes) and len(node.value) < 40:
        for index in range(len(node.value)):
            yield ast.Constant(node.value[:index] + node.value[index + 1 :])  # type: ignore[operator]


def shorter_lists(items: list[ast.AST]) -> Iterator[list[ast.AST]]:
    for index in reversed(range(len(items))):
        item = items[index]
        replacements: list[list[ast.AST]] = [[]]
        if isinstance(item, ast.stmt):
            replacements += [*inner_statements(item), [ast.Pass()]]
        replacements += ([other] for other in simpler(item))
        yield from (items[:index] + replacement + items[index + 1 :] for replacement in replacements)


class Shrinker:
    def __init__(self, code: str, still_holds: Callable[[str], bool]) -> None:
        self.tree = ast.parse(code)
        self.best = ast.unparse(self.tree)
        self.still_holds = still_holds
        self.tried: set[str] = set()

    def improves(self, node: ast.AST, name: str, value: object) -> bool:
        """Sets one field, and keeps the change if the program is shorter and still has the property."""
        before = getattr(node, name)
        setattr(node, name, value)
        try:
            code = ast.unparse(self.tree)
        except (ValueError, IndexError, AttributeError, AssertionError):  # The edit made no valid tree.
            code = self.best
        if len(code) < len(self.best) and code not in self.tried:
            self.tried.add(code)
            if self.still_holds(code):
                self.best = code
                return True
        setattr(node, name, before)
        return False

    def visit(self, node: ast.AST) -> None:
        for name in node._fields:
            while len(self.tried) < MAX_ATTEMPTS:
                value = getattr(node, name, None)
                candidates = (
                    shorter_lists(value) if isinstance(value, list) else simpler(value) if value else ()
                )
                if not any(self.improves(node, name, candidate) for candidate in candidates):
                    break
        for child in ast.iter_child_nodes(node):
            self.visit(child)


def shrink(code: str, still_holds: Callable[[str], bool]) -> str:
    try:
        shrinker = Shrinker(code, still_holds)
    except SyntaxError:
        return code
    if not still_holds(shrinker.best):  # The spelling matters, and a tree forgets it.
        return code
    before = None
    while before != shrinker.best:
        before = shrinker.best
        shrinker.visit(shrinker.tree)
    return shrinker.best
