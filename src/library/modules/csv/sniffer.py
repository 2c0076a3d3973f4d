"""How `csv.Sniffer` guesses. The guesses are CPython's, the poor ones too."""

import re

_DELIMITER = r"""(?P<delimiter>[^\w\n"'])(?P<space> ?)"""
_QUOTED = r"""(?P<quote>["'])(?:(?P=quote){2}|(?!(?P=quote)).)*+(?P=quote)"""
_LINE_START, _LINE_END = r"(?:^|\n)", r"(?:$|\n)"
_BATCH = 10
_ROWS_COMPARED = 21


def _commonest(items: list[str]) -> tuple[str, int]:
    counts = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return max(counts.items(), key=lambda pair: pair[1], default=("", 0))


def around_quotes(sample: str, allowed: str | None) -> tuple[str, bool, str, bool]:
    """From quoted fields: the quote, whether it is doubled, the delimiter, and whether a space follows it."""
    for shape in (
        _DELIMITER + _QUOTED + "(?P=delimiter)",
        _LINE_START + _QUOTED + _DELIMITER,
        _DELIMITER + _QUOTED + _LINE_END,
        _LINE_START + _QUOTED + _LINE_END,
    ):
        if fields := [found.groupdict() for found in re.finditer("(?ms)" + shape, sample)]:
            break
    else:
        return "", False, "", False
    quote, _ = _commonest([field["quote"] for field in fields])
    seen = [field["delimiter"] for field in fields if "delimiter" in field]
    delimiter, count = _commonest([each for each in seen if allowed is None or each in allowed])
    is_spaced = count > 0 and count == sum(1 for field in fields if field["space"])
    return quote, bool(delimiter) and _doubles(sample, quote, delimiter), delimiter, is_spaced


def _doubles(sample: str, quote: str, delimiter: str) -> bool:
    edge, padding = re.escape(delimiter), "" if delimiter == " " else " *+"
    field = rf"(?m)(?:^|(?<={edge})){padding}{quote}((?:{quote}{quote}|[^{quote}])*+){quote}(?:{edge}|$)"
    return any(quote in inside for inside in re.findall(field, sample))


def _steadiest(tallies: dict[str, dict[int, int]], lines: int) -> dict[str, tuple[int, int]]:
    """The characters that nearly every line has equally often, each with that count and its lead in lines."""
    modes = {}
    for character, tally in tallies.items():
        usual = max(tally, key=tally.get)
        if usual:
            modes[character] = usual, 2 * tally[usual] - lines
    share = 1.0
    while share >= 0.9:
        if steady := {character: mode for character, mode in modes.items() if mode[1] / lines >= share}:
            return steady
        share -= 0.01
    return {}


def by_frequency(sample: str, allowed: str | None, preferred: list[str]) -> tuple[str, bool]:
    """The delimiter and whether a space follows it, from how often each character occurs in a line."""
    lines = [line for line in sample.split("\n") if line]
    tallies = {each: {} for each in set(sample) if each < "\x7f" and (allowed is None or each in allowed)}
    for start in range(0, len(lines), _BATCH):
        for line in lines[start : start + _BATCH]:
            for character, tally in tallies.items():
                count = line.count(character)
                tally[count] = tally.get(count, 0) + 1
        if steady := _steadiest(tallies, min(start + _BATCH, len(lines))):
            likeliest = max(steady, key=lambda character: (steady[character], character))
            delimiter = next((each for each in preferred if each in steady), likeliest)
            return delimiter, lines[0].count(delimiter) == lines[0].count(delimiter + " ")
    return "", False


def _kind(field: str) -> object:
    try:
        complex(field)
    except (ValueError, OverflowError):
        return len(field)
    return complex


def has_header(rows: Iterator[list[str]]) -> bool:
    """Each column of numbers, or of fields of one length, votes on whether its first is unlike them."""
    header = next(rows)
    body = [row for row, _ in zip(rows, range(_ROWS_COMPARED), strict=False) if len(row) == len(header)]
    votes = 0
    for column, title in enumerate(header):
        kinds = {_kind(row[column]) for row in body}
        if len(kinds) <= 1:
            votes += -1 if _kind(title) in kinds or len(title) in kinds else 1
    return votes > 0


def lines(sample: str) -> list[str]:
    return re.findall(r".*\n|.+", sample)
