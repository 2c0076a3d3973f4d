//! What an agent's tool says to a model. The MCP server and the Python package's adapters share it.

use std::borrow::Cow;

use noexec::Profile;

/// The entry that gives the value to show.
pub const ENTRY: &str = "<shown>";
pub const DEFAULT_MAX_CHARS: usize = 20_000;
/// Room for the note of a cut, and some text on each side.
pub const LEAST_MAX_CHARS: usize = 100;
/// Some providers refuse a tool whose description is longer.
pub const MAX_DESCRIPTION_CHARS: usize = 1024;

pub const ANSWER_RULE: &str = "The tool shows what was printed, then the final expression unless it is None. \
                               With neither, it shows the variable `result`.";
pub const NOTHING_TO_SHOW: &str = "There is no result. End with an expression, or assign it to `result`.";
pub const NOTHING_TO_SHOW_IN_SESSION: &str = "The code ran, and had nothing to show.";

pub const MODULES: &str = "abc, array, base64, bisect, calendar, cmath, collections, copy, csv, dataclasses, datetime, \
                       decimal, enum, fractions, functools, hashlib, heapq, io, itertools, json, math, operator, \
                       random, re, statistics, string, sys, textwrap, time, typing";

/// What may be written, short enough for a tool's description. Many clients show a model nothing else.
pub fn summary(profile: Profile) -> String {
    format!("{} Nothing is kept between calls, and there are {}.", language(profile), absent(profile))
}

/// The same, for a tool that runs its calls in one session.
pub fn stateful_summary(profile: Profile) -> String {
    let (language, absent) = (language(profile), absent(profile));
    format!(
        "{language} Whatever a call defines is kept for later calls, as in a notebook. There are {absent}."
    )
}

fn absent(profile: Profile) -> &'static str {
    if profile >= Profile::Full { "no files or network" } else { "no files, input or network" }
}

fn language(profile: Profile) -> String {
    let language = match profile {
        Profile::Strict => {
            "Evaluates one Python expression made of literals and operators: + - * / // % ** (power), \
             comparisons, and, or, not. There are no names, calls, attributes or imports. Write numbers \
             plainly, without thousands separators, units, currency or percent signs."
        }
        Profile::Calc => {
            "Evaluates Python assignments and expressions, with exact ints. It has operators (** is power), \
             comprehensions, slices, f-strings, pure builtins such as abs, round, min, max, sum, len, sorted \
             and range, methods that change nothing, and the members of math with no prefix: sqrt, log, exp, \
             sin, pi, factorial, comb, gcd and the rest. It has no def, no if, for or while statement, no \
             print, no mutation and no other module. Write numbers plainly, without thousands separators, \
             units, currency or percent signs."
        }
        Profile::Script => {
            "Runs a Python program: functions, loops, comprehensions, exceptions, f-strings, print, the \
             common builtins and the methods of the built-in types. The only module is math: no numpy, \
             sympy, itertools or collections. It has no class, yield, with, match or decorator."
        }
        Profile::Full => {
            return format!(
                "Runs a Python program, with classes, generators, decorators, with and match. The modules are \
                 {MODULES}. There is no other (no numpy, sympy or os), and no eval, exec, open or async."
            );
        }
        // A test fails until a new profile has its own text above.
        _ => "Runs a subset of Python.",
    };
    language.into()
}

/// A run in the jail, as text.
pub fn jail_transcript(report: &noexec_jail::Report, caps: &noexec_jail::Caps) -> String {
    let ending = match report.limit {
        Some(cap) => Some(cap.explain(caps)),
        None => (report.exit_code != 0).then(|| format!("exit code {}", report.exit_code)),
    };
    let denied = (!report.denied.is_empty())
        .then(|| format!("the jail refused to connect to {}", report.denied.join(", ")));
    let (printed, stderr, warnings) = (&*report.stdout, &*report.stderr, denied.into_iter().collect());
    let otherwise = Some(NOTHING_TO_SHOW_IN_SESSION);
    Transcript { printed, stderr, value: None, error: ending.as_deref(), warnings, otherwise }.lines()
}

/// A run, as text.
#[derive(Default)]
pub struct Transcript<'a> {
    pub printed: &'a str,
    pub stderr: &'a str,
    /// The answer under [`ENTRY`], and whether it is `None`.
    pub value: Option<(&'a str, bool)>,
    pub error: Option<&'a str>,
    pub warnings: Vec<String>,
    /// Stands in when there is no printed text, value or error.
    pub otherwise: Option<&'a str>,
}

impl Transcript<'_> {
    /// What was printed, `stderr` last, then the value or the error, then the warnings. Each ends in a line break.
    pub fn lines(&self) -> String {
        let [printed, stderr] = [self.printed, self.stderr]
            .map(|text| text.strip_suffix('\n').or(Some(text).filter(|text| !text.is_empty())));
        let value = self.value.and_then(|(text, is_none)| (!is_none).then_some(text));
        let mut parts: Vec<&str> = [printed, stderr, value, self.error].into_iter().flatten().collect();
        if parts.is_empty() {
            parts.extend(self.otherwise);
        }
        let warnings = self.warnings.iter().flat_map(|warning| ["warning: ", warning, "\n"]);
        parts.into_iter().flat_map(|part| [part, "\n"]).chain(warnings).collect()
    }
}

/// `text` within `max_chars` characters: its start and its end, around a note of how many were cut.
pub fn cut(text: &str, max_chars: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= max_chars {
        return text.into();
    }
    let note = |count| format!("\n[... {count} characters cut ...]\n");
    let kept = max_chars.saturating_sub(note(length).len());
    let offset = |chars| text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset);
    let (start, end) = (&text[..offset(kept.div_ceil(2))], &text[offset(length - kept / 2)..]);
    format!("{start}{}{end}", note(length - kept)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_profile_has_a_summary_of_its_own_that_fits() {
        for &profile in Profile::ALL {
            let length = stateful_summary(profile).len() + ANSWER_RULE.len();
            assert!((300..MAX_DESCRIPTION_CHARS).contains(&length), "{profile}: {length}");
        }
    }

    #[test]
    fn a_cut_accounts_for_every_character() {
        for length in [101, 102, 1066, 1067, 5000] {
            let text: String = "aé中😀".chars().cycle().take(length).collect();
            let shown = cut(&text, LEAST_MAX_CHARS);
            let (start, rest) = shown.split_once("\n[... ").unwrap();
            let (count, end) = rest.split_once(" characters cut ...]\n").unwrap();
            assert!(text.starts_with(start) && text.ends_with(end));
            assert_eq!(start.chars().chain(end.chars()).count() + count.parse::<usize>().unwrap(), length);
            assert!((98..=LEAST_MAX_CHARS).contains(&shown.chars().count()));
            assert_eq!(cut(&text, length), text);
        }
    }
}
