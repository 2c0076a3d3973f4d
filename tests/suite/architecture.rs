//! Reads the source, and holds it to the design: who may use whom, and what the library never touches.

use std::fs;
use std::path::{Path, PathBuf};

/// What every layer may use. These use only each other.
const FOUNDATION: &[&str] =
    &["buffer", "error", "fault", "host", "lang", "limits", "meter", "options", "profile", "span"];
/// The public API, which ties the layers together and may use any of them.
const SURFACE: &[&str] =
    &["constants", "describe", "lib", "outcome", "program", "protocol", "registry", "session"];
/// Each layer, with the others that it may use.
const LAYERS: &[(&str, &[&str])] = &[
    ("front", &["library", "text"]),
    ("compile", &["library"]),
    ("vm", &["call", "ops", "heap", "num", "text", "value"]),
    ("library", &["call", "ops", "heap", "num", "text", "value"]),
    ("call", &["ops", "heap"]),
    ("ops", &["heap", "num", "text", "value"]),
    ("heap", &["num", "text", "value"]),
    ("value", &["num", "text"]),
    ("text", &["num"]),
    ("num", &[]),
];
/// The parts of `std` that reach the host, or that differ from run to run.
const HOST: &[&str] = &["env", "fs", "io", "net", "os", "path", "process", "thread", "time"];

struct Source {
    path: PathBuf,
    /// Without comments and unit tests.
    code: String,
}

fn sources(folder: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let (mut pending, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["tests", "stress", "target", "node_modules"].contains(&name) {
            continue;
        } else if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap().replace("#[cfg(test)]\nmod tests {", "\0");
            let lines =
                text.split('\0').next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
            found.push(Source {
                path: path.strip_prefix(&root).unwrap().into(),
                code: lines.collect::<Vec<_>>().join("\n"),
            });
        }
    }
    assert!(!found.is_empty(), "no source in {folder}");
    found
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Source {
    fn layer(&self) -> &str {
        self.path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
    }

    /// The first name of each path that starts with `root`, also within `root{a::b, c}`.
    fn paths_from(&self, root: &str) -> Vec<&str> {
        let mut names = Vec::new();
        for rest in self.code.split(root).skip(1) {
            let mut depth = 0;
            let is_divider = move |c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                c == ',' && depth == 0
            };
            match rest.strip_prefix('{') {
                Some(group) => names.extend(group.split(';').next().unwrap().split(is_divider)),
                None => names.push(rest),
            }
        }
        let first_names =
            names.into_iter().filter_map(|path| path.trim_start().split(|c| !is_in_name(c)).next());
        first_names.filter(|name| !name.is_empty()).collect()
    }

    /// The top-level modules that this file names, through `crate` or through enough of `super`.
    fn modules_used(&self) -> Vec<&str> {
        let depth = self.path.iter().count() - usize::from(self.path.ends_with("mod.rs"));
        [self.paths_from("crate::"), self.paths_from(&"super::".repeat(depth))].concat()
    }
}

fn assert_none(offences: impl Iterator<Item = String>) {
    let offences: Vec<String> = offences.collect();
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let mut offences = Vec::new();
    for source in sources("src").iter().filter(|source| !SURFACE.contains(&source.layer())) {
        let layer = source.layer();
        let below = LAYERS.iter().find(|row| row.0 == layer).map(|row| row.1);
        assert!(below.is_some() || FOUNDATION.contains(&layer), "give `{layer}` its place among the layers");
        // What a host lends to a run is made of its own values.
        let lent: &[&str] = if ["host", "options"].contains(&layer) { &["value"] } else { &[] };
        let allowed = [FOUNDATION, below.unwrap_or_default(), lent, &[layer]].concat();
        let upward = source.modules_used().into_iter().filter(|used| !allowed.contains(used));
        offences.extend(upward.map(|used| format!("{} uses {used}", source.path.display())));
    }
    assert_none(offences.into_iter());
}

/// `ops/mod.rs` declares its files from the lowest up.
#[test]
fn each_file_of_ops_uses_only_those_declared_before_it() {
    let declarations = include_str!("../../src/ops/mod.rs")
        .lines()
        .filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let order: Vec<&str> = declarations.collect();
    let mut offences = Vec::new();
    for source in sources("src/ops").iter().filter(|source| source.layer() != "mod") {
        let rank = |name: &str| order.iter().position(|&known| known == name);
        let depth = source.path.iter().count() - usize::from(source.path.ends_with("mod.rs"));
        let used = [source.paths_from("crate::ops::"), source.paths_from(&"super::".repeat(depth))].concat();
        // A name that is no file comes through `mod.rs`, which would hide a circle.
        let upward =
            used.into_iter().filter(|used| rank(used).is_none_or(|used| Some(used) > rank(source.layer())));
        offences.extend(upward.map(|used| format!("{} uses {used}", source.path.display())));
    }
    assert!(order.len() > 10, "the declarations have moved");
    assert_none(offences.into_iter());
}

#[test]
fn only_the_front_names_the_parser() {
    let outside =
        sources("src").into_iter().filter(|source| source.layer() != "front").chain(sources("crates"));
    assert_none(
        outside
            .filter(|source| source.code.contains("rustpython"))
            .map(|source| format!("{:?}", source.path)),
    );
}

#[test]
fn the_library_has_no_io_clock_or_unsafe_code() {
    for source in sources("src") {
        let modules = source.paths_from("std::").into_iter().filter(|module| HOST.contains(module));
        let words = ["print!", "println!", "dbg!", "thread_local!", "unsafe ", "allow(unsafe_code)"];
        let found = modules.chain(words.into_iter().filter(|word| source.code.contains(word)));
        assert_none(found.map(|what| format!("{} uses {what}", source.path.display())));
    }
    assert!(include_str!("../../src/lib.rs").contains("#![forbid(unsafe_code)]"));
}

/// The compiler keeps the crates to what is public, so what remains is to see that there is no side door.
#[test]
fn the_crates_use_only_the_documented_api() {
    let hidden = sources("src").into_iter().filter(|source| source.code.contains("doc(hidden)"));
    let reaching_in = sources("crates").into_iter().filter(|source| source.code.contains("../../src/"));
    assert_none(hidden.chain(reaching_in).map(|source| format!("{:?}", source.path)));
    assert!(!include_str!("../../src/lib.rs").contains("pub mod "));
}
