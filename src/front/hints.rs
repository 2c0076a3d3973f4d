//! Hints for a name that is unknown or refused: "did you mean", and what to write instead.

use std::cmp::Reverse;

use rustpython_parser::ast::{Expr, Stmt};

use super::gate::public_module;
use super::libraries::{Library, is_everyday_word};
use super::names::{math_member, math_names, predefined_names};
use crate::lang::{Feature, ModuleId};
use crate::library::{self, Addable, Presence};
use crate::options::Options;
use crate::profile::{HAS_PROGRAMS, Profile};

/// Bounds on the search, which compares a name with every candidate.
const MAX_CANDIDATES: usize = 1000;
const MAX_NAME_BYTES: usize = 40;
const MAX_LISTED: usize = 30;

/// A "did you mean" hint for a name that turned out to be unbound at run time.
pub(crate) fn suggest<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    options: &Options,
) -> Option<String> {
    if name == "python" {
        return Some("remove the word `python`, which is left over from a Markdown fence".to_owned());
    }
    if options.profile.checked() >= Profile::Full
        && let Some(hint) = missing_import(name)
    {
        return Some(hint);
    }
    let library = Library::called(name)
        .filter(|library| HAS_PROGRAMS && !is_everyday_word(name) && is_absent(library, options));
    library
        .map(|library| library.missing(name, None))
        .or_else(|| for_name(name, known, options.profile.checked()))
}

/// For a name that is not among the inputs that the host declared.
pub(super) fn for_undeclared<'a>(
    name: &str,
    bound: impl Iterator<Item = &'a str>,
    options: &'a Options,
) -> String {
    let near = did_you_mean(name, options.declared().take(MAX_CANDIDATES));
    near.or_else(|| suggest(name, bound, options)).unwrap_or_else(|| {
        let listed: Vec<_> = options.declared().take(MAX_LISTED).collect();
        let more = if options.declared().nth(MAX_LISTED).is_some() { ", …" } else { "" };
        if listed.is_empty() {
            "there are no inputs".to_owned()
        } else {
            format!("the inputs are {}{more}", listed.join(", "))
        }
    })
}

/// For a call of a name that nothing binds.
pub(super) fn for_function<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    options: &Options,
) -> Option<String> {
    let library = Library::of_function(name).filter(|library| is_absent(library, options));
    let bare = added(options).filter(|(_, module)| module.has_bare_names);
    library
        .map(|library| library.missing(name, idiom(name).map(str::to_owned)))
        .or_else(|| for_name(name, known, options.profile))
        .or_else(|| did_you_mean(name, bare.flat_map(|(id, _)| library::exports(id))))
}

fn is_absent(library: &Library, options: &Options) -> bool {
    options.added_modules().all(|module| module != library.module)
}

fn added(options: &Options) -> impl Iterator<Item = (ModuleId, &'static Addable)> {
    options.added_modules().filter_map(library::addable)
}

fn for_name<'a>(name: &str, known: impl Iterator<Item = &'a str>, profile: Profile) -> Option<String> {
    if let Some(python) = python_spelling(name) {
        return Some(format!("Python spells it `{python}`"));
    }
    if profile == Profile::Strict {
        return None;
    }
    let in_math = |member: &str| {
        format!("did you mean `{}{member}`?", if profile >= Profile::Script { "math." } else { "" })
    };
    let lowercase = name.to_ascii_lowercase();
    if let Some(member) = math_synonym(&lowercase) {
        return Some(in_math(member));
    }
    if profile >= Profile::Script && math_member(name).is_some() {
        return Some(in_math(name));
    }
    if let Some(hint) = idiom(&lowercase) {
        return Some(hint.to_owned());
    }
    let candidates =
        known.take(MAX_CANDIDATES).chain(predefined_names(profile).map(|name| -> &'a str { name }));
    did_you_mean(name, candidates).or_else(|| math_member(&lowercase).map(|(_, member)| in_math(member.name)))
}

/// For an attribute that is no method, as in `np.sqrt` or `xs.length`. `root` starts its path, and nothing binds it.
pub(super) fn for_method(name: &str, root: Option<&str>, has_class: bool, options: &Options) -> String {
    let in_math = math_member(math_synonym(name).unwrap_or(name));
    let instead = in_math
        .map(|(_, member)| format!("write `math.{}`", member.name))
        .or_else(|| idiom(name).map(str::to_owned))
        .or_else(|| as_builtin(name));
    let methods = library::attributes().iter().filter(|method| method.profile <= options.profile);
    let of_modules = added(options).flat_map(|(_, module)| module.attributes());
    let nearest = did_you_mean(name, methods.map(|method| method.name).chain(of_modules));
    // `string.lenght` is more likely a slip on an input than a use of the module.
    let root = root.filter(|root| !is_everyday_word(root) || (instead.is_none() && nearest.is_none()));
    if let Some(root) = root
        && let Some(library) = Library::called(root).or_else(|| Library::of_function(root))
        && is_absent(library, options)
    {
        return library.missing(root, instead);
    }
    match Library::of_attribute(name).filter(|library| is_absent(library, options)) {
        Some(library) => library.missing(name, instead),
        None if has_class => {
            "there are no classes; write a method as a function, and a field as a dict's item".to_owned()
        }
        None => instead
            .or(nearest)
            .unwrap_or_else(|| {
                let modules: String = options.added_modules().map(|module| format!(", `{module}`")).collect();
                format!("only `math`{modules} and the methods of built-in types are available; for a dict's key, write `['{name}']`")
            }),
    }
}

/// What to write in place of a module.
pub(super) fn for_module(module: &str, profile: Profile, chosen: Option<&[String]>) -> String {
    let instead =
        Library::of_module(module).map_or("write the rest in plain Python", |library| library.instead);
    match chosen {
        None | Some([]) if profile < Profile::Full => format!("only `math` is available; {instead}"),
        Some([]) => format!("no module is available; {instead}"),
        Some(chosen) => format!("only these modules are available: {}; {instead}", chosen.join(", ")),
        None => format!("only the pure part of the standard library is available; {instead}"),
    }
}

/// In `full`, the import that would define a name.
fn missing_import(name: &str) -> Option<String> {
    let of_member = || {
        let module = library::public_modules().find(|&module| {
            module != "typing"
                && public_module(module).is_some_and(|id| library::presence(id, name) == Presence::Present)
        })?;
        // Many members are everyday words, and more likely a variable that was never set.
        let is_likely = name.starts_with(char::is_uppercase) || Library::of_function(name).is_some();
        (is_likely && name.len() > 1).then(|| format!("add `from {module} import {name}`"))
    };
    public_module(name).map(|_| format!("add `import {name}`")).or_else(of_member)
}

/// For a refused statement that its feature's own hint would point the wrong way.
pub(super) fn for_statement(statement: &Stmt) -> Option<&'static str> {
    Some(match statement {
        Stmt::ClassDef(_) => "write its methods as plain functions, and keep its data in tuples or dicts",
        Stmt::AugAssign(_) => "write the operation out, as in `x = x + 1`",
        Stmt::Delete(delete) if delete.targets.iter().any(Expr::is_subscript_expr) => {
            "build a new container without the item"
        }
        Stmt::Expr(bare) => match &*bare.value {
            Expr::Constant(_) => "remove it; a comment starts with `#`",
            Expr::Call(call) => {
                let method = library::attribute(&call.func.as_attribute_expr()?.attr)?;
                (method.profile == Profile::Script).then_some(Feature::MUTATING_METHOD.hint)?
            }
            _ => return None,
        },
        _ => return None,
    })
}

pub(super) fn for_member(module: &str, name: &str) -> Option<String> {
    if module != "math" {
        return did_you_mean(name, library::module(module).into_iter().flat_map(library::exports));
    }
    let synonym = math_synonym(name).map(|member| format!("did you mean `{member}`?"));
    let instead = synonym.or_else(|| idiom(name).map(str::to_owned)).or_else(|| as_builtin(name));
    instead.or_else(|| did_you_mean(name, math_names()))
}

/// What to write in `strict`, which has no calls.
pub(super) fn without_call(callee: &Expr) -> Option<&'static str> {
    let name = match callee {
        Expr::Constant(_) | Expr::BinOp(_) => return Some("to multiply, write `*`: `2 * (3 + 4)`"),
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => return None,
    };
    match name.as_str() {
        "print" => Some("do not print; write `result = <expression>`"),
        "sqrt" => Some("write a square root as `x ** 0.5`"),
        "pow" => Some("write a power as `x ** y`"),
        "sum" => Some("add the terms with `+`"),
        _ => None,
    }
}

/// The member of `math` that mathematics or numpy calls by another name.
fn math_synonym(name: &str) -> Option<&'static str> {
    Some(match name {
        "ln" => "log",
        "π" => "pi",
        "power" => "pow",
        "arccos" => "acos",
        "arcsin" => "asin",
        "arctan" => "atan",
        "binomial" | "choose" => "comb",
        _ => return None,
    })
}

/// Python's way to say what a library or another language has a word for.
fn idiom(name: &str) -> Option<&'static str> {
    Some(match name {
        "mean" | "avg" | "average" => "write `sum(xs) / len(xs)`",
        "length" | "size" => "write `len(x)`",
        "Counter" => "write `{x: xs.count(x) for x in xs}`",
        "defaultdict" => "use a dict, with `d.get(key, 0)` or `d.setdefault(key, [])`",
        "deque" => "use a list, with `xs.pop(0)` for `popleft`",
        "popleft" => "on a list, write `xs.pop(0)`",
        "appendleft" => "on a list, write `xs.insert(0, x)`",
        "most_common" => "on a dict of counts, write `sorted(d.items(), key=lambda item: -item[1])`",
        "contains" | "includes" => "write `item in x`",
        _ => return None,
    })
}

/// For `math.abs(x)`, `xs.sum()` and the like.
fn as_builtin(name: &str) -> Option<String> {
    predefined_names(Profile::Calc).find(|&known| known == name).map(|name| format!("write `{name}(x)`"))
}

/// Python's word for a constant of JSON or another language.
pub(super) fn python_spelling(name: &str) -> Option<&'static str> {
    match name {
        "true" | "TRUE" => Some("True"),
        "false" | "FALSE" => Some("False"),
        "null" | "NULL" | "none" | "nil" | "undefined" => Some("None"),
        _ => None,
    }
}

/// Names the candidate nearest to `name`, if one differs only in case or in about a third of its letters.
fn did_you_mean<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let (lowercase, most) = (name.to_lowercase(), name.chars().count() / 3);
    let near = candidates.filter(|&other| other != name && other.len().abs_diff(name.len()) <= most);
    let scored = near.map(|other| (strsim::osa_distance(&lowercase, &other.to_lowercase()), other));
    // Of two that are as near, the one that starts the same way is likelier: `sqr` is `sqrt`, not `str`.
    let shared =
        |other: &str| Reverse(other.bytes().zip(lowercase.bytes()).take_while(|(a, b)| a == b).count());
    let (_, best) = scored
        .filter(|&(distance, _)| distance <= most)
        .min_by_key(|&(distance, other)| (distance, shared(other)))?;
    Some(format!("did you mean `{best}`?"))
}
