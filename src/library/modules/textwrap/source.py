import _textwrap


def _ends_sentence(chunk: str) -> bool:
    chunk = chunk.removesuffix("\n")
    if chunk.endswith(("'", '"')):
        chunk = chunk[:-1]
    return len(chunk) > 1 and chunk[-1] in ".!?" and "a" <= chunk[-2] <= "z"


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width, self.max_lines, self.placeholder = width, max_lines, placeholder
        self.initial_indent, self.subsequent_indent = initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize = expand_tabs, tabsize
        self.replace_whitespace, self.drop_whitespace = replace_whitespace, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens
        self.fix_sentence_endings = fix_sentence_endings

    def __chunks(self, text: str) -> list[str]:
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        if self.replace_whitespace:
            for space in "\t\n\v\f\r":
                text = text.replace(space, " ")
        chunks = _textwrap.chunks(text, self.break_on_hyphens is True)
        if self.fix_sentence_endings:
            for index in range(1, len(chunks)):
                if chunks[index] == " " and _ends_sentence(chunks[index - 1]):
                    chunks[index] = "  "
        return chunks

    def __take_line(self, chunks: list[str], at: int, width: int) -> tuple[list[str], int]:
        """The chunks from `at` that fill a line, and where the next line starts."""
        end, room = _textwrap.fit(chunks, at, width)
        line = chunks[at:end]
        if end == len(chunks) or len(word := chunks[end]) <= width:
            return line, end
        if width < 1:
            room = 1
        if self.break_long_words and room > 0:
            hyphen = word.rfind("-", 0, room) if self.break_on_hyphens and len(word) > room else -1
            if hyphen > 0 and word[:hyphen].strip("-"):
                room = hyphen + 1
            line.append(word[:room])
            chunks[end] = word[room:]
        elif not line:
            return [word], end + 1
        return line, end

    def __cut_short(self, lines: list[str], indent: str, line: list[str]) -> None:
        """Ends the text with the placeholder, after as much of `line` as leaves room for it."""
        room = self.width - len(self.placeholder)
        length = len(indent) + sum(map(len, line))
        while line and (length > room or not line[-1].strip()):
            length -= len(line.pop())
        if line:
            lines.append(indent + "".join(line) + self.placeholder)
        elif lines and len(lines[-1].rstrip()) <= room:
            lines[-1] = lines[-1].rstrip() + self.placeholder
        else:
            lines.append(indent + self.placeholder.lstrip())

    def wrap(self, text: str) -> list[str]:
        chunks, most, drops = self.__chunks(text), self.max_lines, self.drop_whitespace
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if most is not None:
            last_indent = self.subsequent_indent if most > 1 else self.initial_indent
            if len(last_indent) + len(self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")
        lines, at, count = [], 0, len(chunks)
        while at < count:
            indent = self.subsequent_indent if lines else self.initial_indent
            if drops and lines and not chunks[at].strip():
                at += 1
            line, at = self.__take_line(chunks, at, self.width - len(indent))
            if drops and line and not line[-1].strip():
                line.pop()
            if not line:
                continue
            joined = indent + "".join(line)
            if most is not None and len(lines) + 1 >= most:
                is_last = at == count or (drops and at == count - 1 and not chunks[at].strip())
                if not is_last or len(joined) > self.width:
                    self.__cut_short(lines, indent, line)
                    break
            lines.append(joined)
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: object) -> list[str]:
    return TextWrapper(width=width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: object) -> str:
    return TextWrapper(width=width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: object) -> str:
    return TextWrapper(width=width, max_lines=1, **kwargs).fill(" ".join(text.strip().split()))


def dedent(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected string or bytes-like object, got {type(text).__name__!r}")
    lines = [line if line.lstrip(" \t") else "" for line in text.split("\n")]
    # What the first and the last in sorted order share, all share.
    first, last = min(filter(None, lines), default=""), max(lines)
    margin = 0
    while first and first[margin] in " \t" and first[margin] == last[margin]:
        margin += 1
    return "\n".join([line[margin:] for line in lines])


def indent(text: str, prefix: str, predicate: Callable[[str], object] | None = None) -> str:
    pieces = []
    for line in text.splitlines(True):
        if not line.isspace() if predicate is None else predicate(line):
            pieces.append(prefix)
        pieces.append(line)
    return "".join(pieces)
