//! `calendar`, which is all Python.

use crate::heap::Module;

pub(crate) static MODULE: Module = Module {
    name: "calendar",
    source: include_str!("calendar.py"),
    exports: "APRIL AUGUST Calendar DECEMBER Day EPOCH FEBRUARY FRIDAY February HTMLCalendar IllegalMonthError \
        IllegalWeekdayError JANUARY JULY JUNE January MARCH MAY MONDAY Month NOVEMBER OCTOBER SATURDAY SEPTEMBER SUNDAY \
        THURSDAY TUESDAY TextCalendar WEDNESDAY c calendar day_abbr day_name error firstweekday format formatstring \
        isleap leapdays mdays month month_abbr month_name monthcalendar monthrange prcal prmonth prweek \
        setfirstweekday timegm week weekday weekheader",
    absent: "IntEnum LocaleHTMLCalendar LocaleTextCalendar datetime different_locale global_enum main repeat sys",
    ..Module::PLAIN
};
