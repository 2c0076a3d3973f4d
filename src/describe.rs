//! What a model may write, as prose and as a grammar.

#[cfg(test)]
mod tests;

use crate::lang::Feature;
use crate::library::{self, Declared};
use crate::options::Options;
use crate::profile::{HAS_PROGRAMS, Profile};

const STRICT: &str = "\
Literals: numbers, strings, bytes, True, False, None, lists, tuples, sets and dicts.
Operators: + - * / // % ** (power), comparisons, in, not in, is None, and, or, not.
Write numbers plainly, without thousands separators, units, currency or percent signs.";

/// A short text for a prompt that tells a model what the profile admits.
pub fn describe(profile: Profile) -> String {
    let profile = profile.checked();
    let task = match profile {
        Profile::Strict => "Write one Python expression, or `result = <expression>`.",
        Profile::Calc => {
            "Write Python assignments and expressions. The answer is `result`, or else the final expression."
        }
        Profile::Script | Profile::Full => {
            "Write a Python program. The answer is `result`, or else the final expression."
        }
    };
    let mut lines = vec![task.to_owned(), STRICT.to_owned()];
    let mut list = |title: &str, items: Vec<&str>, separator: &str| {
        lines.push(format!("{title}: {}.", items.join(separator)))
    };
    if profile == Profile::Strict {
        list("Not allowed", features(|lowest| lowest == Some(Profile::Calc)), "; ");
        lines.push("No other statement is allowed.".to_owned());
        return lines.join("\n");
    }
    if profile == Profile::Full {
        return describe_full(task);
    }
    list("Also allowed", features(|lowest| lowest.is_some_and(|lowest| lowest <= profile)), "; ");
    list("Builtins", builtins(profile).collect(), " ");
    let math =
        if profile == Profile::Calc { "Math, as `sqrt` or `math.sqrt`" } else { "Math, as `math.sqrt`" };
    list(math, names(math_members()).collect(), " ");
    if profile == Profile::Calc {
        list("Methods", names(methods(profile)).collect(), " ");
        list("Not allowed", features(|lowest| lowest == Some(Profile::Script)), "; ");
    } else {
        list(
            "Methods of the built-in types and the common exception classes work. Not allowed",
            features(|lowest| lowest.is_none_or(|lowest| lowest > profile)),
            "; ",
        );
    }
    lines.push(
        "There is no other module (no numpy or sympy), and no access to files, input or the network."
            .to_owned(),
    );
    lines.join("\n")
}

impl Options {
    /// [`describe`] for these options: it also lists the chosen modules, the declared names and the host's functions.
    pub fn describe(&self) -> String {
        let mut text = describe(self.profile);
        if !HAS_PROGRAMS {
            return text;
        }
        let added: Vec<_> = self.added_modules().collect();
        match &self.modules {
            _ if !added.is_empty() => {
                let added =
                    format!("\nThese modules are available too, with no import: {}.", added.join(" "));
                text.insert_str(text.rfind('\n').unwrap_or(0), &added)
            }
            Some(modules) if self.profile == Profile::Full => {
                text += &format!("\nHere, only these of the modules are available: {}.", modules.join(" "))
            }
            _ => {}
        }
        if self.declared().next().is_some() {
            text += &format!(
                "\nThese variables are already defined: {}.",
                self.declared().collect::<Vec<_>>().join(" ")
            );
        }
        if self.fields {
            text += "\nA dict's key can be read as a field: `order.total` is `order['total']`.";
        }
        if !self.functions.is_empty() {
            text += "\nThese functions are already defined. They take and return plain data:";
        }
        for function in self.functions.all() {
            text += &format!("\n{}{}", function.name, function.signature.as_deref().unwrap_or("(...)"));
            for line in function.doc.iter().flat_map(|doc| doc.trim().lines()) {
                text += format!("\n    {line}").trim_end_matches(' ');
            }
        }
        text
    }
}

/// A model knows Python, so this says only where `full` ends.
fn describe_full(task: &str) -> String {
    let modules: Vec<_> = library::public_modules().collect();
    let builtins: Vec<_> = builtins(Profile::Full).collect();
    [
        task.to_owned(),
        "The language is Python 3.13, with classes, generators, decorators, `with` and `match`.".to_owned(),
        format!("Builtins: {}, and the exception classes.", builtins.join(" ")),
        format!("Modules: {}.", modules.join(" ")),
        format!("Not allowed: {}.", features(|lowest| lowest.is_none()).join("; ")),
        "There is no other module (no numpy or sympy), no `eval` or `exec`, and no access to files or the network.".to_owned(),
    ]
    .join("\n")
}

/// A GBNF grammar for constrained decoding, for the profiles that have one.
pub fn grammar(profile: Profile) -> Option<&'static str> {
    match profile {
        Profile::Strict => Some(include_str!("../grammar/strict.gbnf")),
        Profile::Calc => HAS_PROGRAMS.then_some(include_str!("../grammar/calc.gbnf")),
        Profile::Script | Profile::Full => None,
    }
}

fn features(is_listed: impl Fn(Option<Profile>) -> bool) -> Vec<&'static str> {
    Feature::ALL.iter().filter(|feature| is_listed(feature.profile)).map(|feature| feature.name).collect()
}

/// The builtin functions and classes, apart from exceptions.
fn builtins(profile: Profile) -> impl Iterator<Item = &'static str> {
    let all = library::builtins().iter().map(|&(_, builtin)| builtin);
    names(all.filter(move |builtin| builtin.profile <= profile && !builtin.is_exception))
}

/// The functions, then the constants.
fn math_members() -> impl Iterator<Item = Declared> {
    let mut all: Vec<_> =
        library::module("math").into_iter().flat_map(library::members).map(|(_, member)| member).collect();
    all.sort_unstable_by_key(|member| (!member.is_callable, member.name));
    all.into_iter()
}

fn methods(profile: Profile) -> impl Iterator<Item = Declared> {
    library::attributes().iter().copied().filter(move |method| method.profile <= profile)
}

fn names(rows: impl Iterator<Item = Declared>) -> impl Iterator<Item = &'static str> {
    rows.map(|row| row.name)
}
