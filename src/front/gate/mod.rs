//! The gate: decides what a profile admits, and does nothing else.
//!
//! Lowering shows it every statement and every expression, dead code and the insides of refused nodes included.
//! Anything beyond `strict` needs a [`Feature`], whose table gives its lowest profile.
//!
//! | File | Judges |
//! |---|---|
//! | `statements`, `expressions` | each node, by an exhaustive match |
//! | `annotations` | what may stand where nothing is evaluated |
//! | `imports` | which modules may be named |
//! | `context` | the names that the host's functions and a session's earlier cells supply |
//! | `formulas` | declared names, fields, and modules that the host adds |
//! | `globals` | what can be told only once names are resolved, such as calling `open` |
//! | `syntax` | what CPython's compiler refuses and the parser lets by |

mod annotations;
mod context;
mod expressions;
mod formulas;
mod globals;
mod imports;
mod statements;
mod syntax;

pub(crate) use context::{Earlier, Lack, Legacy, Notebook};
pub(super) use expressions::{Usage, template};
pub(super) use globals::Member;
pub(super) use imports::{FUTURE, public_module};
pub(super) use statements::Place;

use super::Refusal;
use super::names::Origin;
use crate::error::{ErrorKind, Finding, MAX_DIAGNOSTICS};
use crate::lang::{Feature, is_dunder, is_reachable};
use crate::options::Options;
use crate::profile::Profile;
use crate::span::Span;

pub(super) struct Gate<'a> {
    source: &'a str,
    pub options: &'a Options,
    /// The module whose source this is, if it is the library's own. That may use any dunder, and hidden modules.
    pub library: Option<&'a str>,
    notebook: Option<&'a dyn Notebook>,
    /// Whether `result` is the answer only if the entry says so.
    ignores_result: bool,
    has_entry: bool,
    /// Whether a statement has come that a `from __future__` must not follow.
    has_begun: bool,
    /// There was a `from __future__ import annotations`.
    postpones_annotations: bool,
    /// A `class` was refused, so an unknown attribute is probably one of its own.
    has_class: bool,
    /// The first syntax error or limit. It outranks the violations.
    fatal: Option<Refusal>,
    violations: Vec<Finding>,
    /// The number of violations at which the present pass stops wording them.
    room: usize,
    star_imports: Vec<(Origin, Span)>,
    missing: Vec<imports::Missing<'a>>,
}

impl<'a> Gate<'a> {
    pub fn new(
        source: &'a str,
        options: &'a Options,
        has_entry: bool,
        library: Option<&'a str>,
        notebook: Option<&'a dyn Notebook>,
    ) -> Self {
        // Nodes come nearly in source order, so this many are sure to include the first that will be shown.
        let room = 4 * MAX_DIAGNOSTICS;
        Gate {
            source,
            options,
            library,
            notebook,
            ignores_result: notebook.is_some() && !options.is_shown(),
            has_entry,
            has_begun: false,
            postpones_annotations: false,
            has_class: false,
            fatal: None,
            violations: Vec::new(),
            room,
            star_imports: Vec::new(),
            missing: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn profile(&self) -> Profile {
        self.options.profile.checked()
    }

    /// Fails if there has been a syntax error or a limit.
    pub fn check_fatal(&mut self) -> Result<(), Refusal> {
        self.fatal.take().map_or(Ok(()), Err)
    }

    /// The verdict on the whole source.
    pub fn close(mut self) -> Result<(), Refusal> {
        self.check_fatal()?;
        if self.violations.is_empty() {
            return Ok(());
        }
        self.violations.sort_by_key(|finding| finding.span.map(|span| span.start));
        self.violations.dedup_by_key(|finding| (finding.code, finding.span));
        Err(Refusal { kind: ErrorKind::Rejected, findings: self.violations })
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn fail(&mut self, refusal: Refusal) {
        self.fatal.get_or_insert(refusal);
    }

    /// Judges a name, wherever it is written: only a dunder can fail. Says whether it passed.
    pub fn identifier(&mut self, name: &str, span: Span) -> bool {
        if !is_dunder(name) || self.library.is_some() {
            return true;
        }
        let feature = if is_reachable(name) { Feature::SPECIAL_NAME } else { Feature::DUNDER };
        self.require_for(feature, Some(name), span);
        self.admits(feature)
    }

    fn admits(&self, feature: Feature) -> bool {
        feature.profile.is_some_and(|lowest| lowest <= self.profile())
    }

    fn require(&mut self, feature: Feature, span: Span) {
        self.require_for(feature, None, span);
    }

    /// Refuses unless the profile has the feature. The message quotes `name`.
    fn require_for(&mut self, feature: Feature, name: Option<&str>, span: Span) {
        if !self.admits(feature) {
            let profile = self.profile();
            self.refuse(span, || violation(feature, name, profile));
        }
    }

    fn refuse(&mut self, span: Span, finding: impl FnOnce() -> Finding) {
        if self.violations.len() < self.room {
            self.violations.push(finding().at(span));
        }
    }
}

fn violation(feature: Feature, name: Option<&str>, profile: Profile) -> Finding {
    let subject = name.map(|name| format!("`{name}`: ")).unwrap_or_default();
    let message = match feature.profile {
        Some(lowest) => {
            format!("{subject}the {profile} profile does not allow {} ({lowest} does)", feature.name)
        }
        None => format!("{subject}no profile allows {}", feature.name),
    };
    Finding::new(feature.code, message).hint(feature.hint)
}
