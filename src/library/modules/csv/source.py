import _csv

from _declarations import GenericAlias

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)
Error = _csv.Error
field_size_limit = _csv.field_size_limit

_SETTINGS = (
    "delimiter",
    "doublequote",
    "escapechar",
    "lineterminator",
    "quotechar",
    "quoting",
    "skipinitialspace",
    "strict",
)


class Dialect:
    delimiter = quotechar = escapechar = doublequote = skipinitialspace = lineterminator = quoting = None

    def __init__(self) -> None:
        try:
            _checked(self, {})
        except TypeError as error:
            raise Error(str(error)) from None


class excel(Dialect):
    delimiter, quotechar, lineterminator = ",", '"', "\r\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_MINIMAL


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(Dialect):
    delimiter, quotechar, lineterminator = ",", '"', "\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_ALL


_dialects = {
    "excel": _csv.dialect(),
    "excel-tab": _csv.dialect(delimiter="\t"),
    "unix": _csv.dialect(lineterminator="\n", quoting=QUOTE_ALL),
}


def _checked(dialect: object, settings: dict[str, object]) -> _csv.Dialect:
    dialect = settings.pop("dialect", dialect)
    if isinstance(dialect, str):
        dialect = get_dialect(dialect)
    if isinstance(dialect, _csv.Dialect) and not settings:
        return dialect
    for name in settings:
        if name not in _SETTINGS:
            raise TypeError(f"this function got an unexpected keyword argument {name!r}")
    if dialect is not None:
        for name in _SETTINGS:
            if name not in settings and hasattr(dialect, name):
                settings[name] = getattr(dialect, name)
    return _csv.dialect(**settings)


def get_dialect(name: str) -> _csv.Dialect:
    if name not in _dialects:
        raise Error("unknown dialect")
    return _dialects[name]


def register_dialect(name: str, dialect: object = None, /, **settings: object) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _dialects[name] = _checked(dialect, settings)


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _dialects[name]


def list_dialects() -> list[str]:
    return list(_dialects)


def reader(lines: Iterable[str], dialect: object = None, /, **settings: object) -> Iterator[list[str]]:
    return _csv.reader(iter(lines), _checked(dialect, settings))


def writer(file: object, dialect: object = None, /, **settings: object) -> object:
    write = getattr(file, "write", None)
    if not callable(write):
        raise TypeError('argument 1 must have a "write" method')
    return _csv.writer(write, _checked(dialect, settings))


def _kept(names: Iterable[str] | None) -> Iterable[str] | None:
    return list(names) if names is not None and iter(names) is names else names


class DictReader:
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        f: Iterable[str],
        fieldnames: Iterable[str] | None = None,
        restkey: object = None,
        restval: object = None,
        dialect: object = "excel",
        *args: object,
        **kwds: object,
    ) -> None:
        self.__names, self.restkey, self.restval = _kept(fieldnames), restkey, restval
        self.reader, self.dialect, self.line_num = reader(f, dialect, *args, **kwds), dialect, 0

    @property
    def fieldnames(self) -> list[str] | None:
        if self.__names is None:
            self.__names = next(self.reader, None)
        self.line_num = self.reader.line_num
        return self.__names

    @fieldnames.setter
    def fieldnames(self, names: list[str] | None) -> None:
        self.__names = names

    def __iter__(self) -> "DictReader":
        return self

    def __next__(self) -> dict[object, object]:
        names, row = self.fieldnames, next(self.reader)
        while not row:
            self.line_num = self.reader.line_num
            row = next(self.reader)
        self.line_num = self.reader.line_num
        record = dict(zip(names, row))  # noqa: B905
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        elif len(row) < len(names):
            record.update(dict.fromkeys(names[len(row) :], self.restval))
        return record


class DictWriter:
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        f: object,
        fieldnames: Iterable[str],
        restval: object = "",
        extrasaction: str = "raise",
        dialect: object = "excel",
        *args: object,
        **kwds: object,
    ) -> None:
        self.fieldnames, self.restval, self.extrasaction = _kept(fieldnames), restval, extrasaction.lower()
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.writer = writer(f, dialect, *args, **kwds)

    def __row(self, record: dict[str, object]) -> list[object]:
        if self.extrasaction == "raise" and (extras := record.keys() - self.fieldnames):
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(map(repr, extras)))
        return [record.get(name, self.restval) for name in self.fieldnames]

    def writeheader(self) -> object:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: dict[str, object]) -> object:
        return self.writer.writerow(self.__row(rowdict))

    def writerows(self, rowdicts: Iterable[dict[str, object]]) -> None:
        self.writer.writerows(map(self.__row, rowdicts))


class Sniffer:
    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: str | None = None) -> type[Dialect]:
        import _sniffer

        sample = sample.replace("\r\n", "\n").replace("\r", "\n")
        quote, is_doubled, found, is_spaced = _sniffer.around_quotes(sample, delimiters)
        if not found:
            found, is_spaced = _sniffer.by_frequency(sample, delimiters, self.preferred)
        if not found:
            raise Error("Could not determine delimiter")

        class dialect(Dialect):
            delimiter, quotechar, lineterminator = found, quote or '"', "\r\n"
            doublequote, skipinitialspace, quoting = is_doubled, is_spaced, QUOTE_MINIMAL

        return dialect

    def has_header(self, sample: str) -> bool:
        import _sniffer

        return _sniffer.has_header(reader(_sniffer.lines(sample), self.sniff(sample)))
