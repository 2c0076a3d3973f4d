"""Calendars as lists, as text and as HTML, in the C locale."""

from datetime import MAXYEAR, MINYEAR, date
from enum import IntEnum

error = ValueError
EPOCH = 1970
January, February = 1, 2
mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


class IllegalMonthError(ValueError, IndexError):
    def __init__(self, month: int) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    def __init__(self, weekday: int) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


class Month(IntEnum):
    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE = 1, 2, 3, 4, 5, 6
    JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = 7, 8, 9, 10, 11, 12

    def __repr__(self) -> str:
        return "calendar." + self.name


class Day(IntEnum):
    MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = 0, 1, 2, 3, 4, 5, 6

    def __repr__(self) -> str:
        return "calendar." + self.name


JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = Month
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = _DAYS = tuple(Day)


class _Names:
    def __init__(self, names: list[str]) -> None:
        self.__names = names

    def __getitem__(self, index: Any) -> Any:
        return self.__names[index]

    def __len__(self) -> int:
        return len(self.__names)


class _localized_month(_Names):
    pass


class _localized_day(_Names):
    pass


day_name = _localized_day([day.name.title() for day in _DAYS])
day_abbr = _localized_day([name[:3] for name in day_name[:]])
month_name = _localized_month(["", *[each.name.title() for each in Month]])
month_abbr = _localized_month([name[:3] for name in month_name[:]])


def isleap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def leapdays(y1: int, y2: int) -> int:
    def before(year: int) -> int:
        return (year - 1) // 4 - (year - 1) // 100 + (year - 1) // 400

    return -before(y1) + before(y2)


def weekday(year: int, month: int, day: int) -> Day:
    # Weekdays repeat every 400 years.
    return _DAYS[date(year if MINYEAR <= year <= MAXYEAR else 2000 + year % 400, month, day).weekday()]


def _checked(month: int) -> int:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)
    return month


def monthrange(year: int, month: int) -> tuple[Day, int]:
    return weekday(year, _checked(month), 1), mdays[month] + (month == 2 and isleap(year))


def timegm(tuple: Any) -> int:
    year, month, day, hour, minute, second = tuple[:6]
    days = (date(year, month, 1) - date(EPOCH, 1, 1)).days + day - 1
    return ((days * 24 + hour) * 60 + minute) * 60 + second


def _rows(items: Iterable[Any], width: int) -> list[list[Any]]:
    listed = list(items)
    return [listed[start : start + width] for start in range(0, len(listed), width)]


def _margins(first_weekday: int, year: int, month: int) -> tuple[int, int, int]:
    """How many days fill the first week, are in the month, and fill the last week."""
    first, length = monthrange(year, month)
    before = (first - first_weekday) % 7
    return before, length, -(before + length) % 7


class Calendar:
    def __init__(self, firstweekday: int = 0) -> None:
        self.firstweekday = firstweekday

    def getfirstweekday(self) -> int:
        return self.__first % 7

    def setfirstweekday(self, firstweekday: int) -> None:
        self.__first = firstweekday

    firstweekday: Any = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Iterator[int]:
        for place in range(7):
            yield (self.firstweekday + place) % 7

    def itermonthdates(self, year: int, month: int) -> Iterator[date]:
        for day in self.itermonthdays3(year, month):
            yield date(*day)

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        before, length, after = _margins(self.firstweekday, year, month)
        yield from [0] * before + list(range(1, length + 1)) + [0] * after

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, int]]:
        for place, day in enumerate(self.itermonthdays(year, month), self.firstweekday):
            yield day, place % 7

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, int, int]]:
        before, length, after = _margins(self.firstweekday, year, month)
        earlier = (year - 1, 12) if month == 1 else (year, month - 1)
        later = (year + 1, 1) if month == 12 else (year, month + 1)
        last = monthrange(*earlier)[1]
        yield from [(*earlier, day + 1) for day in range(last - before, last)]
        yield from [(year, month, day + 1) for day in range(length)]
        yield from [(*later, day + 1) for day in range(after)]

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, int, int, int]]:
        for place, day in enumerate(self.itermonthdays3(year, month), self.firstweekday):
            yield *day, place % 7

    def monthdatescalendar(self, year: int, month: int) -> list[list[date]]:
        return _rows(self.itermonthdates(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[list[tuple[int, int]]]:
        return _rows(self.itermonthdays2(year, month), 7)

    def monthdayscalendar(self, year: int, month: int) -> list[list[int]]:
        return _rows(self.itermonthdays(year, month), 7)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows([self.monthdatescalendar(year, month) for month in Month], width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows([self.monthdays2calendar(year, month) for month in Month], width)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows([self.monthdayscalendar(year, month) for month in Month], width)


def formatstring(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> str:
    return (" " * spacing).join([column.center(colwidth) for column in cols])


def format(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> None:
    print(formatstring(cols, colwidth, spacing))


def _spaced(lines: list[str], height: int) -> str:
    return "".join([line.rstrip() + "\n" * max(1, height) for line in lines])


class TextCalendar(Calendar):
    def formatday(self, day: int, weekday: int, width: int) -> str:
        return ("" if day == 0 else f"{int(day):2}").center(width)

    def formatweek(self, theweek: Iterable[tuple[int, int]], width: int) -> str:
        return " ".join([self.formatday(day, weekday, width) for day, weekday in theweek])

    def formatweekday(self, day: int, width: int) -> str:
        name: str = (day_name if width >= 9 else day_abbr)[day]
        return name[:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join([self.formatweekday(day, width) for day in self.iterweekdays()])

    def formatmonthname(self, theyear: int, themonth: int, width: int, withyear: bool = True) -> str:
        name: str = month_name[_checked(themonth)]
        return (f"{name} {theyear!r}" if withyear else name).center(width)

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:  # noqa: E741
        w = max(2, w)
        head = [self.formatmonthname(theyear, themonth, 7 * w + 6), self.formatweekheader(w)]
        return _spaced(
            head + [self.formatweek(week, w) for week in self.monthdays2calendar(theyear, themonth)], l
        )

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        w, c = max(2, w), max(2, c)
        width = 7 * w + 6
        lines, header = [repr(theyear).center((width + c) * m - c)], self.formatweekheader(w)
        for row, months in enumerate(self.yeardays2calendar(theyear, m)):
            numbers = range(row * m + 1, row * m + 1 + len(months))
            table = [[self.formatmonthname(theyear, number, width, False) for number in numbers]]
            table.append([header] * len(months))
            for line in range(max(map(len, months))):
                table.append(
                    [self.formatweek(weeks[line], w) if line < len(weeks) else "" for weeks in months]
                )
            lines += ["", *[formatstring(columns, width, c) for columns in table]]
        return _spaced(lines, l)

    def prweek(self, theweek: Iterable[tuple[int, int]], width: int) -> None:
        print(self.formatweek(theweek, width), end="")

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(self.formatmonth(theyear, themonth, w, l), end="")

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(self.formatyear(theyear, w, l, c, m), end="")


def _table(css_class: str, content: str) -> str:
    return f'<table border="0" cellpadding="0" cellspacing="0" class="{css_class}">\n{content}</table>'


def _heading(columns: int, css_class: str, text: object) -> str:
    return f'<tr><th colspan="{columns}" class="{css_class}">{text}</th></tr>'


class HTMLCalendar(Calendar):
    cssclasses = cssclasses_weekday_head = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]  # noqa: RUF012
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        css_class, text = (
            (self.cssclass_noday, "&nbsp;") if day == 0 else (self.cssclasses[weekday], int(day))
        )
        return f'<td class="{css_class}">{text}</td>'

    def formatweek(self, theweek: Iterable[tuple[int, int]]) -> str:
        return "<tr>" + "".join([self.formatday(day, weekday) for day, weekday in theweek]) + "</tr>"

    def formatweekday(self, day: int) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return "<tr>" + "".join([self.formatweekday(day) for day in self.iterweekdays()]) + "</tr>"

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        name = month_name[_checked(themonth)]
        return _heading(7, self.cssclass_month_head, f"{name} {theyear}" if withyear else name)

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear=withyear), self.formatweekheader()]
        rows += [self.formatweek(week) for week in self.monthdays2calendar(theyear, themonth)]
        return _table(self.cssclass_month, "\n".join(rows) + "\n") + "\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        width = max(1, width)
        cells = [f"<td>{self.formatmonth(theyear, month, withyear=False)}</td>" for month in range(1, 13)]
        rows = "".join(["<tr>" + "".join(row) + "</tr>" for row in _rows(cells, width)])
        return _table(self.cssclass_year, _heading(width, self.cssclass_year_head, theyear) + rows)

    def formatyearpage(
        self, theyear: int, width: int = 3, css: str | None = "calendar.css", encoding: str | None = None
    ) -> bytes:
        encoding = "utf-8" if encoding is None else encoding
        link = "" if css is None else f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        return (
            f'<?xml version="1.0" encoding="{encoding}"?>\n'
            '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" '
            '"http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n<html>\n<head>\n'
            f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}" />\n'
            f"{link}<title>Calendar for {theyear}</title>\n</head>\n"
            f"<body>\n{self.formatyear(theyear, width)}</body>\n</html>\n"
        ).encode(encoding, "xmlcharrefreplace")


c = TextCalendar()
firstweekday, monthcalendar, weekheader = c.getfirstweekday, c.monthdayscalendar, c.formatweekheader
week, month, calendar = c.formatweek, c.formatmonth, c.formatyear
prweek, prmonth, prcal = c.prweek, c.prmonth, c.pryear


def setfirstweekday(firstweekday: int) -> None:
    if not 0 <= firstweekday <= 6:
        raise IllegalWeekdayError(firstweekday)
    c.firstweekday = firstweekday
