"""Runs the ```python blocks of the README and the docs. The blocks of one page share their variables."""

import doctest
import re

import pytest

from support import ROOT, needs_jail

BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples(page):
    if page.name == "jail.md" and needs_jail.args[0]:
        pytest.skip(needs_jail.kwargs["reason"])
    text, variables = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(1))
        if block[1].startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(block[1], variables, page.name, str(page), line)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(session, clear_globs=False).failed == 0
            variables = session.globs
        else:
            exec(compile("\n" * line + block[1], page, "exec"), variables)
