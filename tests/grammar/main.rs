//! Keeps the grammar files true to the gate, in both directions.

mod gbnf;
mod stacks;

use std::io::Read;
use std::path::Path;

use gbnf::{Generator, Grammar};
use noexec::{Options, Profile};

fn grammar(profile: Profile) -> Grammar {
    Grammar::parse(noexec::grammar(profile).unwrap())
}

fn is_admitted(code: &str, profile: Profile) -> bool {
    noexec::check(code, &Options::new().profile(profile)).is_ok()
}

/// The short sources of the case files, with a sample of each large file.
fn case_sources() -> Vec<String> {
    let mut sources = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap() {
        let path = file.unwrap().path();
        let mut bytes = std::fs::read(&path).unwrap();
        if path.extension().is_some_and(|extension| extension == "gz") {
            flate2::read::GzDecoder::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes).unwrap();
        }
        let lines: Vec<_> = str::from_utf8(&bytes).unwrap().lines().filter(|line| line.len() < 400).collect();
        let cases = lines
            .iter()
            .step_by(lines.len() / 200 + 1)
            .map(|line| serde_json::from_str::<serde_json::Value>(line));
        sources.extend(cases.filter_map(|case| Some(case.ok()?["code"].as_str()?.to_owned())));
    }
    sources
}

/// A test of the text alone, which errs towards no: single spaces, none of the rarer spellings, no comment.
fn is_in_normal_form(code: &str) -> bool {
    const RARE: [&str; 16] = [
        "#", ";", "```", "'''", "\"\"\"", "  ", "\\", "r'", "r\"", "u'", "' '", "\" \"", "\n\n", " \n",
        "\n ", " ,",
    ];
    let has_odd_number = code.split(|next: char| !next.is_ascii_alphanumeric() && next != '_').any(|word| {
        word.starts_with(|first: char| first.is_ascii_digit())
            && (word.len() > 100
                || word.starts_with("00")
                || word.contains(|next: char| next.is_alphabetic() && !"ej".contains(next) || next == '_'))
    });
    code.chars().all(|next| next == '\n' || (' '..='~').contains(&next))
        && code.trim() == code
        && !(code.is_empty()
            || code.ends_with(',')
            || has_odd_number
            || RARE.iter().any(|rare| code.contains(rare)))
}

#[test]
fn generated_sentences_pass_the_gate_and_use_every_production() {
    for profile in [Profile::Strict, Profile::Calc] {
        let grammar = grammar(profile);
        let mut generator = Generator::new(&grammar);
        for round in 0..3000 {
            let sentence = generator.sentence();
            if let Err(error) = noexec::check(&sentence, &Options::new().profile(profile)) {
                panic!("{profile} refuses {sentence:?}: {error}");
            }
            assert!(round % 50 != 0 || grammar.matches(&sentence), "{sentence:?}");
        }
        assert_eq!(generator.unused_rules(), [].into(), "in {profile}");
    }
}

#[test]
fn strict_cases_in_normal_form_match_both_grammars() {
    let grammars = [grammar(Profile::Strict), grammar(Profile::Calc)];
    let mut sources = case_sources();
    sources.retain(|code| is_in_normal_form(code) && is_admitted(code, Profile::Strict));
    assert!(sources.len() > 150, "only {} cases", sources.len());
    sources.retain(|code| !grammars.iter().all(|grammar| grammar.matches(code)));
    assert_eq!(sources, [""; 0]);
}

#[test]
fn refused_cases_do_not_match() {
    for profile in [Profile::Strict, Profile::Calc] {
        let grammar = grammar(profile);
        let mut sources = case_sources();
        sources.retain(|code| !is_admitted(code, profile));
        assert!(sources.len() > 100, "only {} cases", sources.len());
        sources.retain(|code| grammar.matches(code));
        assert_eq!(sources, [""; 0], "in {profile}");
    }
}

#[test]
fn the_examples_get_the_same_verdict_from_the_grammar_and_the_gate() {
    let examples: serde_json::Value =
        serde_json::from_str(include_str!("../../grammar/examples.json")).unwrap();
    for profile in [Profile::Strict, Profile::Calc] {
        let grammar = grammar(profile);
        for (list, expected) in [("admitted", true), ("refused", false)] {
            for example in examples[profile.name()][list].as_array().unwrap() {
                let code = example.as_str().unwrap();
                assert_eq!(
                    (grammar.matches(code), is_admitted(code, profile)),
                    (expected, expected),
                    "{code:?} in {profile}"
                );
            }
        }
    }
}
