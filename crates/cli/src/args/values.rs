//! Reading the values of flags.

/// Takes `1_000_000` and `1e6` too.
pub fn count(text: &str) -> Result<u64, String> {
    let text = text.replace('_', "");
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let whole = || digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(exponent.parse().ok()?)?);
    whole().ok_or_else(|| format!("expected a whole number from 0 to {}", u64::MAX))
}

#[cfg(feature = "mcp")]
pub fn max_chars(text: &str) -> Result<usize, String> {
    let (given, least) = (usize::try_from(count(text)?).unwrap_or(usize::MAX), crate::tool::LEAST_MAX_CHARS);
    if given < least { Err(format!("expected at least {least}")) } else { Ok(given) }
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let units = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30)];
    let scaled = units.into_iter().find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
    let (number, unit) = scaled.unwrap_or((text, 1));
    let bytes = count(number.trim_end()).ok().and_then(|number| number.checked_mul(unit));
    bytes
        .or_else(|| noexec_jail::parse_size(text).ok())
        .ok_or("expected a whole number of bytes, or a size such as 64MiB")
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0)
        .ok_or("expected a number of seconds above 0, such as 0.5")
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let name = name.trim();
    let is_stray = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
    if name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) || name.contains(is_stray) {
        return Err("NAME must be a Python name");
    }
    Ok((name.to_owned(), value.trim().to_owned()))
}
