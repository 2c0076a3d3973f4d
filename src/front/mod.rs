//! From text to the closed tree. The only folder that names the parser.
//!
//! ```text
//! markdown → lexer → guard → fences → parse → lower, which shows every node to the gate → names
//! ```

mod data;
mod entry;
mod fences;
mod gate;
mod guard;
mod hints;
mod lexer;
mod libraries;
mod lower;
mod markdown;
mod names;
mod parse;
mod sums;
mod typos;

use rustpython_parser::ast::Ranged;

pub(crate) use gate::{Earlier, Lack, Legacy, Notebook};
pub(crate) use hints::suggest;
#[cfg(test)]
pub(crate) use names::WITHHELD;

use crate::error::{Error, ErrorKind, Finding};
use crate::lang::is_dunder;
use crate::lang::tree::Tree;
use crate::library;
use crate::limits::Limit;
use crate::options::{Options, Reading};
use crate::profile::Profile;
use crate::span::Span;
use entry::Entry;

/// A source that passed the gate.
pub(crate) struct Admitted {
    pub tree: Tree,
    pub warnings: Vec<Finding>,
    pub legacy: Legacy,
}

/// Judges the whole source, and lowers it if the profile admits it.
pub(crate) fn admit(source: &str, options: &Options) -> Result<Admitted, Error> {
    admit_in(source, options, None)
}

/// The same, for a session's next cell.
pub(crate) fn admit_cell(
    source: &str,
    options: &Options,
    notebook: &dyn Notebook,
) -> Result<Admitted, Error> {
    admit_in(source, options, Some(notebook))
}

fn admit_in(source: &str, options: &Options, notebook: Option<&dyn Notebook>) -> Result<Admitted, Error> {
    if options.reading != Reading::Code {
        let read = check_length(source, options).and_then(|()| data::admit(source, options));
        return read.map_err(|refusal| Error::new(refusal.kind, source, refusal.findings));
    }
    check_modules(options)?;
    check_functions(options)?;
    let entry = options.entry.as_deref().filter(|_| !options.is_shown()).map(Entry::parse).transpose()?;
    read(source, entry.as_ref(), options, None, notebook).map_err(|mut refusal| {
        if refusal.kind == ErrorKind::Syntax && !options.markdown && markdown::is_reply(source) {
            refusal =
                refusal.hint("this looks like Markdown: send only the code, or set the `markdown` option");
        } else if refusal.kind == ErrorKind::Syntax
            && let Some(span) = refusal.findings.first().and_then(|finding| finding.span)
            && typos::is_in_prose(source, span.start as usize)
        {
            refusal =
                refusal.hint("this line looks like a sentence: send only the code; prose goes after `#`");
        }
        Error::new(refusal.kind, source, refusal.findings)
    })
}

/// Lowers the source of one of the library's modules.
pub(crate) fn admit_library(source: &str, module: &str) -> Result<Admitted, Error> {
    let options = Options::new().profile(Profile::Full);
    read(source, None, &options, Some(module), None)
        .map_err(|refusal| Error::new(refusal.kind, source, refusal.findings))
}

fn check_modules(options: &Options) -> Result<(), Error> {
    match &options.modules {
        Some(_) if options.profile == Profile::Strict => {
            Err(Error::request("`modules` needs the calc profile or a wider one"))
        }
        _ if let Some(name) = options.added_modules().find(|name| library::addable(name).is_none()) => {
            let (profile, known) = (options.profile, library::addable_names().collect::<Vec<_>>().join(", "));
            Err(Error::request(format!(
                "{name:?} cannot be added to the {profile} profile; these can: {known}"
            )))
        }
        Some(modules)
            if let Some(unknown) = modules.iter().find(|name| gate::public_module(name).is_none()) =>
        {
            let known: Vec<_> = library::public_modules().collect();
            Err(Error::request(format!("unknown module {unknown:?}; the modules are {}", known.join(", "))))
        }
        _ => Ok(()),
    }
}

fn check_functions(options: &Options) -> Result<(), Error> {
    if options.profile == Profile::Strict && !options.functions.is_empty() {
        return Err(Error::request("`functions` needs the calc profile or a wider one"));
    }
    let is_callable =
        |name: &str| lexer::identifier(name).is_some_and(|read| read == name) && !is_dunder(name);
    match options.functions.all().iter().find(|function| !is_callable(&function.name)) {
        Some(function) => {
            Err(Error::request(format!("no program can call a function named {:?}", function.name)))
        }
        None => Ok(()),
    }
}

fn check_length(source: &str, options: &Options) -> Result<(), Refusal> {
    // Offsets have 32 bits, whatever the limit says.
    let longest = options.limits.get(Limit::Source).min(u64::from(u32::MAX / 2));
    if source.len() as u64 > longest {
        return Err(Refusal::new(ErrorKind::Limit, Finding::over(Limit::Source, longest)));
    }
    Ok(())
}

fn read(
    source: &str,
    entry: Option<&Entry>,
    options: &Options,
    library: Option<&str>,
    notebook: Option<&dyn Notebook>,
) -> Result<Admitted, Refusal> {
    check_length(source, options)?;
    let mut lexer = lexer::Lexer::new(source, &options.limits);
    markdown::for_each_code_block(source, options.markdown, |block| lexer.read(block))?;
    let (mut tokens, mut notes) = lexer.finish();
    guard::check(&tokens, source.len())?;
    let module = match sums::whole(&tokens, &mut notes.exprs) {
        Some(statement) => vec![statement],
        None => {
            let lines = sums::take_out(&mut tokens, &mut notes.exprs);
            let mut module = parse::module(source, fences::insert(tokens))?;
            sums::put_back(&mut module, lines);
            module
        }
    };
    lower::module(&module, notes, gate::Gate::new(source, options, entry.is_some(), library, notebook), entry)
}

/// An [`Error`] whose findings have no lines and columns yet.
#[derive(Debug)]
struct Refusal {
    kind: ErrorKind,
    findings: Vec<Finding>,
}

impl Refusal {
    fn new(kind: ErrorKind, finding: Finding) -> Self {
        Refusal { kind, findings: vec![finding] }
    }

    fn syntax(message: impl Into<String>, span: Span) -> Self {
        Refusal::new(ErrorKind::Syntax, Finding::new("syntax", message).at(span))
    }

    /// Data that ends before it is whole.
    fn cut_short(cause: &str, span: Span) -> Self {
        let finding = Finding::new("truncated", format!("the text is cut short: {cause}")).at(span);
        Refusal::new(ErrorKind::Syntax, finding.hint("send the whole value again, shorter if need be"))
    }

    /// Valid Python whose meaning cannot be reproduced.
    fn unsupported(message: &str, span: Span) -> Self {
        Refusal::new(ErrorKind::Rejected, Finding::new("unsupported", message).at(span))
    }

    /// The source has more than `most` of something whose bound is fixed.
    fn nesting(most: usize, what: &str, span: Span) -> Self {
        let finding = Finding::new("nesting", format!("nesting limit exceeded ({most} {what})"));
        Refusal::new(ErrorKind::Limit, finding.at(span).hint("write it in smaller, flatter pieces"))
    }

    fn hint(mut self, hint: impl Into<String>) -> Self {
        if let Some(first) = self.findings.first_mut() {
            first.hint = Some(hint.into());
        }
        self
    }
}

fn span_of(node: &impl Ranged) -> Span {
    Span { start: node.start().into(), end: node.end().into() }
}

/// The source limit keeps every offset within 32 bits.
fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, end: end as u32 }
}
