//! Turns any bytes into a program, through the templates in tests/programs. strict.rules explains their format.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use noexec::Profile;

const MAX_EXPRESSION_DEPTH: usize = 4;
const MAX_STATEMENT_DEPTH: usize = 3;

#[derive(Default)]
struct Rule {
    choices: Vec<String>,
    fallback: Option<&'static str>,
}

type Rules = HashMap<&'static str, Rule>;

static RULES: LazyLock<Vec<Rules>> =
    LazyLock::new(|| (1..=Profile::ALL.len()).map(|count| read(&Profile::ALL[..count])).collect());

/// The texts of a profile's own file, and of each file in the folder of its name.
fn files_of(profile: Profile) -> impl Iterator<Item = &'static str> {
    // The fuzz targets, one folder down, share this module.
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|up| up.join("tests/programs"));
    let folder = folders.find(|folder| folder.is_dir()).unwrap().join(profile.name());
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.insert(0, folder.with_extension("rules"));
    paths.into_iter().map(|path| &*format!("\n{}", std::fs::read_to_string(path).unwrap()).leak())
}

fn read(profiles: &[Profile]) -> Rules {
    let mut rules = Rules::new();
    let files = profiles.iter().copied().flat_map(files_of);
    for section in files.flat_map(|file| file.split("\n@").skip(1)) {
        let (header, body) = section.split_once('\n').unwrap_or((section, ""));
        let (name, fallback) = header.split_once(" else ").map_or((header, None), |(a, b)| (a, Some(b)));
        let rule = rules.entry(name).or_insert(Rule { choices: Vec::new(), fallback });
        rule.choices.extend(body.replace("\n| ", "\r").lines().flat_map(choices_in));
    }
    rules
}

fn choices_in(line: &str) -> Vec<String> {
    let (weight, text) = match line.as_bytes() {
        [] | [b'#', ..] => (0, ""),
        [digit @ b'1'..=b'9', b'x', b' ', ..] => (digit - b'0', &line[3..]),
        _ => (1, line),
    };
    (0..weight).flat_map(|_| text.split(" ;; ")).map(|choice| choice.replace('\r', "\n")).collect()
}

/// A program that `profile` must admit. Fewer and smaller `choices` give a simpler one.
pub fn program(profile: Profile, choices: &[u8]) -> String {
    expand(profile, profile.name(), choices)
}

/// The text of `<reference>` under the rules of `profile`.
pub fn expand(profile: Profile, reference: &str, choices: &[u8]) -> String {
    let layer = Profile::ALL.iter().position(|&known| known == profile).unwrap();
    Writer { rules: &RULES[layer], choices: choices.iter() }.expand(reference, Place::default())
}

#[derive(Clone, Default)]
struct Place<'a> {
    aliases: Vec<(&'a str, &'a str)>,
    statements: usize,
    expressions: usize,
}

struct Writer<'a> {
    rules: &'a Rules,
    choices: std::slice::Iter<'a, u8>,
}

impl<'a> Writer<'a> {
    fn pick(&mut self, count: usize) -> usize {
        usize::from(*self.choices.next().unwrap_or(&0)) % count.max(1)
    }

    fn expand(&mut self, reference: &'a str, mut place: Place<'a>) -> String {
        let mut words = reference.split(' ');
        let written = words.next().unwrap();
        place.aliases.extend(words.filter_map(|binding| binding.split_once('=')));
        let name = place.aliases.iter().rfind(|alias| alias.0 == written).map_or(written, |alias| alias.1);
        let rule = &self.rules[name];
        assert!(rule.choices.len() <= 256, "one byte cannot reach every choice of @{name}");
        if let Some(fallback) = rule.fallback {
            let (depth, most) = match name.starts_with(char::is_uppercase) {
                true => (&mut place.statements, MAX_STATEMENT_DEPTH),
                false => (&mut place.expressions, MAX_EXPRESSION_DEPTH),
            };
            *depth += 1;
            if self.pick(most) + 1 < *depth {
                return self.fill(fallback, &place);
            }
        }
        let template = rule.choices.get(self.pick(rule.choices.len())).map_or("", String::as_str);
        self.fill(template, &place)
    }

    fn fill(&mut self, template: &'a str, place: &Place<'a>) -> String {
        let mut pieces = template.split('<');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            match piece.split_once('>').filter(|(inside, _)| is_reference(inside)) {
                Some((reference, rest)) => {
                    let new_line = format!("\n{}", text.rsplit('\n').next().unwrap());
                    text += &self.expand(reference, place.clone()).replace('\n', &new_line);
                    text += rest;
                }
                None => text.extend(["<", piece]),
            }
        }
        text
    }
}

fn is_reference(text: &str) -> bool {
    let is_name = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    text.split([' ', '=']).all(is_name)
}
