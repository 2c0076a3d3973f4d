//! The `now` option: the only clock that a program can read.

/// A moment, and the offset from UTC of the zone that counts as local.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Now {
    pub unix_microseconds: i64,
    pub offset_seconds: i32,
}

impl Now {
    /// Reads ISO 8601 with an offset, with or without its separators. Digits past a microsecond are dropped.
    pub fn parse(text: &str) -> Option<Now> {
        let mut rest = Reader(text);
        let year = rest.number("", 4).filter(|&year| year > 0)?;
        let (month, day) = (rest.number("-", 2)?, rest.number("-", 2)?);
        let days = days_since_1970(year, month, day)?;
        rest.one_of("Tt ")?;
        let (seconds, microseconds) = (rest.time()?, rest.fraction()?);
        let offset = match rest.one_of("Zz+-")? {
            '+' => rest.time()?,
            '-' => -rest.time()?,
            _ => 0,
        };
        rest.0.is_empty().then_some(Now {
            unix_microseconds: (days * 86_400 + seconds - offset) * 1_000_000 + microseconds,
            offset_seconds: offset as i32,
        })
    }
}

fn days_since_1970(year: i64, month: i64, day: i64) -> Option<i64> {
    let leap_days = |year: i64| year / 4 - year / 100 + year / 400;
    let lengths = [31, 28 + leap_days(year) - leap_days(year - 1), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let (length, earlier) = lengths.get(..month as usize)?.split_last()?;
    let before_year = (year - 1970) * 365 + leap_days(year - 1) - leap_days(1969);
    (1..=*length).contains(&day).then(|| before_year + earlier.iter().sum::<i64>() + day - 1)
}

/// The text that is still to be read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn one_of(&mut self, choices: &str) -> Option<char> {
        let next = self.0.chars().next().filter(|&next| choices.contains(next))?;
        self.0 = &self.0[1..];
        Some(next)
    }

    /// Reads nothing unless all the digits are there. The separator before them may be left out.
    fn number(&mut self, separator: &str, digits: usize) -> Option<i64> {
        let (number, rest) = self.0.strip_prefix(separator).unwrap_or(self.0).split_at_checked(digits)?;
        let number =
            number.chars().try_fold(0, |number, c| Some(number * 10 + i64::from(c.to_digit(10)?)))?;
        self.0 = rest;
        Some(number)
    }

    /// Hours, and then minutes and seconds if they are there, as seconds.
    fn time(&mut self) -> Option<i64> {
        let hours = self.number("", 2)?;
        let [minutes, seconds] = [(); 2].map(|()| self.number(":", 2).unwrap_or(0));
        (hours < 24 && minutes < 60 && seconds < 60).then_some((hours * 60 + minutes) * 60 + seconds)
    }

    /// The microseconds after a point, if there is one.
    fn fraction(&mut self) -> Option<i64> {
        if self.one_of(".,").is_none() {
            return Some(0);
        }
        let (mut microseconds, mut place) = (self.number("", 1)? * 100_000, 10_000);
        while let Some(digit) = self.number("", 1) {
            (microseconds, place) = (microseconds + digit * place, place / 10);
        }
        Some(microseconds)
    }
}

#[cfg(test)]
mod tests {
    use super::Now;

    /// The expected values are those of CPython's `datetime.fromisoformat`.
    #[test]
    fn times_read_as_in_python() {
        for (text, unix_microseconds, offset_seconds) in [
            ("1970-01-01T00:00:00Z", 0, 0),
            ("2024-02-29T23:59:59.5+05:30", 1_709_231_399_500_000, 19_800),
            ("2000-12-31 08:15-08", 978_279_300_000_000, -28_800),
            ("20250301T120000,123456789-0330", 1_740_843_000_123_456, -12_600),
            ("0001-01-01T00:00+23:59:59", -62_135_683_199_000_000, 86_399),
            ("9999-12-31T23:59:59.999999-00:00", 253_402_300_799_999_999, 0),
        ] {
            assert_eq!(Now::parse(text), Some(Now { unix_microseconds, offset_seconds }), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_time() {
        let texts = "2025-03-01 2025-03-01T12:00:00 2025-02-29T12:00Z 1900-02-29T12:00Z 2025-00-01T12:00Z \
            2025-13-01T12:00Z 0000-01-01T00:00Z 2025-03-01T24:00Z 2025-03-01T12:00+24:00 2025-03-01T12:00:00.Z \
            2025-03-01T12:00Zx 2025-03-01T1é 2025-03-01T12:6Z now";
        for text in texts.split(' ').chain([""]) {
            assert_eq!(Now::parse(text), None, "{text}");
        }
    }
}
