//! Tests that the parts of the docs and grammars that repeat a table are up to date.
//!
//! `NOEXEC_REGENERATE=1 cargo test --lib describe` rewrites them.

use std::fmt::Write;

use super::{builtins, describe, features, math_members, methods, names};
use crate::front::WITHHELD;
use crate::lang::{Feature, PLAIN_DUNDERS, Special, is_reachable};
use crate::profile::Profile;

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
                        global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Compares what lies between the line that holds `marker` and the next that holds `end of generated`.
fn check(path: &str, marker: &str, expected: &str) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).unwrap();
    let marked = text.find(marker).unwrap();
    let start = marked + text[marked..].find('\n').unwrap() + 1;
    let end = text[..start + text[start..].find("end of generated").unwrap()].rfind('\n').unwrap() + 1;
    if std::env::var_os("NOEXEC_REGENERATE").is_some() {
        std::fs::write(&path, format!("{}{expected}{}", &text[..start], &text[end..])).unwrap();
    } else {
        assert_eq!(&text[start..end], expected, "{path} is stale; run again with NOEXEC_REGENERATE=1");
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_language_page_lists_the_tables() {
    let mut syntax = "| Syntax | Lowest profile | Code when refused |\n|---|---|---|\n".to_owned();
    for Feature { profile, code, name, .. } in Feature::ALL {
        let (name, profile) = (name.replace('|', "\\|"), profile.map_or("none", Profile::name));
        writeln!(syntax, "| {name} | {profile} | `{code}` |").unwrap();
    }
    check("docs/reference/language.md", "generated: syntax", &syntax);

    let specials = Special::ALL.iter().map(|special| special.name()).filter(|name| is_reachable(name));
    check(
        "docs/reference/language.md",
        "generated: dunders",
        &(quoted(PLAIN_DUNDERS.into_iter().chain(specials)) + "\n"),
    );

    let added =
        |profile, before| builtins(profile).filter(move |name| builtins(before).all(|other| other != *name));
    let script_methods = methods(Profile::Script).filter(|method| method.profile == Profile::Script);
    let exceptions = |profile| {
        let classes = crate::library::builtins().iter().map(|&(_, builtin)| builtin);
        quoted(names(classes.filter(|class| class.is_exception && class.profile == profile)))
    };
    let rows = [
        ("Builtins | calc", quoted(builtins(Profile::Calc))),
        ("`math` | calc", quoted(names(math_members()))),
        ("Methods and fields | calc", quoted(names(methods(Profile::Calc)))),
        ("Builtins | script", quoted(added(Profile::Script, Profile::Calc))),
        ("Exception classes | script", exceptions(Profile::Script)),
        ("Methods and fields | script", quoted(names(script_methods))),
        ("Builtins | full", quoted(added(Profile::Full, Profile::Script))),
        ("Exception classes | full", exceptions(Profile::Full)),
    ];
    let rows: String = rows.iter().map(|(title, names)| format!("| {title} | {names} |\n")).collect();
    check(
        "docs/reference/language.md",
        "generated: names",
        &format!("| Kind | Lowest profile | Names |\n|---|---|---|\n{rows}"),
    );
}

#[test]
fn the_calc_grammar_has_the_tables_and_the_literals_of_strict() {
    let mut text = [
        rule("builtin", builtins(Profile::Calc)),
        rule("math-function", names(math_members().filter(|member| member.is_callable))),
        rule("math-constant", names(math_members().filter(|member| !member.is_callable))),
        rule("method", names(methods(Profile::Calc).filter(|method| method.is_callable))),
        rule("data-attribute", names(methods(Profile::Calc).filter(|method| !method.is_callable))),
    ]
    .concat();
    let refused = WITHHELD
        .iter()
        .copied()
        .chain(builtins(Profile::Script))
        .filter(|name| crate::check(name, &crate::Options::new().profile(Profile::Calc)).is_err());
    let reserved: Vec<&str> = KEYWORDS.split_whitespace().chain(refused).collect();
    let letters =
        ('a'..='z').map(|letter| format!("\"{letter}\" {}", rest_of_name(&letter.to_string(), &reserved)));
    writeln!(text, "lowercase-name ::= (\n    {}\n)", letters.collect::<Vec<_>>().join("\n  | ")).unwrap();
    check("grammar/calc.gbnf", "generated from", &text);

    let (_, literals) = super::grammar(Profile::Strict).unwrap().split_once("# Literals\n").unwrap();
    check("grammar/calc.gbnf", "copied from strict.gbnf", literals);
}

#[test]
fn a_description_names_what_its_profile_adds() {
    for profile in [Profile::Calc, Profile::Script] {
        let text = describe(profile);
        let (allowed, _) = text.split_once("Not allowed").unwrap();
        let names = features(|lowest| lowest == Some(profile)).into_iter().chain(builtins(profile));
        names.for_each(|name| assert!(allowed.contains(name), "{name}"));
        assert_eq!(allowed.contains(" print "), profile == Profile::Script);
    }
}

#[test]
fn the_description_of_full_names_every_module_and_what_is_never_allowed() {
    let text = describe(Profile::Full);
    let (allowed, refused) = text.split_once("Not allowed").unwrap();
    crate::library::public_modules().for_each(|name| assert!(allowed.contains(name), "{name}"));
    features(|lowest| lowest.is_none()).iter().for_each(|name| assert!(refused.contains(name), "{name}"));
    assert!(!allowed.contains("_syntax") && !allowed.contains(" eval"));
}

fn rule<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.map(|word| format!("\"{word}\"")).collect();
    let lines: Vec<_> = words.chunks(8).map(|line| line.join(" | ")).collect();
    format!("{name} ::= (\n    {}\n)\n", lines.join("\n  | "))
}

/// What may follow `prefix` in a name that is not a reserved word.
fn rest_of_name(prefix: &str, reserved: &[&str]) -> String {
    let leads_on = |letter: &char| reserved.iter().any(|word| word.starts_with(&format!("{prefix}{letter}")));
    let next: Vec<char> = ('a'..='z').filter(leads_on).collect();
    let optional = if reserved.contains(&prefix) { "" } else { "?" };
    if next.is_empty() {
        return if optional.is_empty() { "[a-z0-9_] tail" } else { "tail" }.to_owned();
    }
    let letters: Vec<char> = ('a'..='z').collect();
    let range = |run: &[char]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    let others: String = letters.split(|letter| next.contains(letter)).map(range).collect();
    let longer = next
        .iter()
        .map(|letter| format!(" | \"{letter}\" {}", rest_of_name(&format!("{prefix}{letter}"), reserved)));
    format!("([{others}0-9_] tail{}){optional}", longer.collect::<String>())
}
