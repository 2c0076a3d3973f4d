"""Every builtin, `math` function, method and operator, applied to values of every type."""

import itertools
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path

LANGUAGE = Path(__file__).resolve().parents[2] / "docs" / "reference" / "language.md"

# Sets hold only numbers, whose order is promised.
RECEIVERS = (
    *("'a b,Éß'", "'{} {k!r:>3}'", "b'a b\\xff'", "[3, 1, 2]", "(1, 2)", "range(1, 9, 2)", "{1: 2, 'a': 3}"),
    *("{1, 2, 9}", "frozenset({2, 3})", "7", "True", "2.5", "1j", "slice(1, 2)", "{1: 2}.keys()"),
    *("{1: 2}.items()", "KeyError('k')"),
)
LIKELY = ("0", "1", "2", "-1", "'a'", "' '", "''", "b'a'", "None", "0.5", "[1, 2]")
VALUES = (
    *RECEIVERS,
    *LIKELY,
    *("False", "300", "2 ** 31", "2 ** 63", "-2 ** 63 - 1", "10 ** 400", "-0.0", "3.0", "-1e308", "1e999"),
    *("float('nan')", "'12'", "'big'", "'ascii'", "'ignore'", "'.2f'", "b''", "b'12'", "[]", "()", "{}"),
    *("['a', 'b']", "('a', 1)", "[(1, 2), 'ab']", "[[1], [0]]", "[0.1, 2, True]", "{1: [2]}.values()", "len"),
    *("int", "str.upper", "(lambda *a: len(a))", "iter([2, 1])", "(c for c in 'ba')", "ValueError"),
    "math.sqrt",
)  # fmt: skip
KEYWORDS = {
    "abs_tol": "isclose", "base": "int pow", "byteorder": "to_bytes from_bytes", "bytes": "from_bytes",
    "bytes_per_sep": "hex", "count": "replace", "default": "min max get next", "delete": "translate",
    "encoding": "str encode decode", "end": "print", "errors": "str encode decode", "exp": "pow",
    "flush": "print", "imag": "complex", "iterable": "enumerate sorted sum", "k": "format dict update",
    "keepends": "splitlines", "key": "min max sorted sort", "length": "to_bytes", "maxsplit": "split rsplit",
    "mod": "pow", "ndigits": "round", "number": "round", "object": "str", "real": "complex",
    "rel_tol": "isclose", "reverse": "sorted sort", "sep": "print split rsplit hex",
    "signed": "to_bytes from_bytes", "start": "sum prod enumerate", "steps": "nextafter", "strict": "zip",
    "tabsize": "expandtabs",
}  # fmt: skip
OPERATORS = ("+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>")
FORMS = (
    *(f"a = a {operator} b" for operator in (*OPERATORS, "<", ">=", "==", "in")),
    *(f"a {operator}= b" for operator in OPERATORS),
    *("a = a[b]", "a = a[b:]", "a[b] = 1", "del a[b]", "a[:1] = b", "a[::2] = b", "a = {a: b}"),
    *(
        "a = [*a, -b]",
        "a = {**a, 0: ~b}",
        "a, *b = a",
        "a = slice(a, *b)",
        "a = dict(a, **b)",
    ),
    *("a = f'{a:{b}}'", "raise a from b", "a = [a] < [b]"),
)
# An iterator prints as an address, so show what it yields.
LAZY = ("enumerate", "filter", "iter", "map", "reversed", "zip")


def table(kind: str) -> list[str]:
    """The names in these rows of the generated table of names, which a test keeps complete."""
    rows = re.findall(
        rf"^\| {kind} \| (?:calc|script) \|(.*)", LANGUAGE.read_text(encoding="utf-8"), re.MULTILINE
    )
    return re.findall(r"`(\w+)`", " ".join(rows))


def callees() -> Iterator[tuple[str, str, str]]:
    """A receiver, whose state is compared afterwards; the callee; and its bare name."""
    for name in table("Builtins") + table("Exception classes"):
        yield "None", name, name
    for name in table("`math`"):
        if callable(getattr(math, name)):
            yield "None", f"math.{name}", name
    for name, receiver in itertools.product(table("Methods and fields"), RECEIVERS):
        if hasattr(eval(receiver), name):
            yield receiver, f"a.{name}", name


def argument_lists(name: str, draws: int, chance: random.Random) -> Iterator[str]:
    yield ""
    yield from VALUES
    own = [keyword for keyword, takers in KEYWORDS.items() if name in takers.split()]

    def value() -> str:
        return chance.choice(chance.choice((LIKELY, VALUES)))

    for _ in range(draws * (1 + len(own))):
        count = chance.choice((0, 1, 1, 2, 2, 3) if own else (2, 2, 2, 2, 3, 3, 4, 5))
        keywords = chance.sample(own, chance.randint(0, min(2, len(own))))
        if chance.random() < 0.05:
            keywords = [*{*keywords[:1], chance.choice(list(KEYWORDS))}]
        yield ", ".join([value() for _ in range(count)] + [f"{word}={value()}" for word in sorted(keywords)])


def programs(draws: int, seed: int, only: str) -> Iterator[str]:
    chance = random.Random(seed)
    for receiver, callee, name in callees():
        if only not in callee:
            continue
        yield f"a = {receiver}\nresult = {callee}, type({callee})"
        for arguments in argument_lists(name, draws, chance):
            unbound = callee.startswith("a.") and chance.random() < 0.1
            call = f"type(a).{name}(a, {arguments})" if unbound else f"{callee}({arguments})"
            if callee in LAZY:
                call = f"list(zip(range(9), {call}))"
            yield f"a = {receiver}\nresult = {call}, a"
    pairs = list(itertools.product(VALUES, repeat=2))
    for form in FORMS:
        if only in form:
            for left, right in chance.sample(pairs, min(len(pairs), 20 * draws)):
                yield f"a = {left}\nb = {right}\n{form}\nresult = a, b"
