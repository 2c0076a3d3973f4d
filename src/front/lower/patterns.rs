//! `match`, and what CPython's compiler refuses in a pattern.

use std::collections::{BTreeMap, BTreeSet};

use rustpython_parser::ast::{self, Expr};

use super::Lowering;
use crate::front::gate::{Place, Usage};
use crate::front::names::{MODULE, Role};
use crate::front::{Refusal, span_of};
use crate::lang::CompareOp;
use crate::lang::tree::{
    Capture, Case, Constant, ExprId, ExprKind, NameId, Pattern, PatternKind, ScopeId, StmtKind,
};
use crate::span::Span;

/// Patterns are lowered and compiled by recursion.
const MAX_DEPTH: usize = 100;
const WILDCARD: PatternKind = PatternKind::As(None, None);

/// The names of one case.
#[derive(Default)]
struct Captures<'a> {
    scope: ScopeId,
    numbers: BTreeMap<&'a str, Capture>,
    names: Vec<NameId>,
    /// Those that the alternatives being lowered have bound so far, in order and as a set.
    bound: Vec<Capture>,
    is_bound: BTreeSet<Capture>,
    depth: usize,
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn match_statement(&mut self, choice: &'a ast::StmtMatch, place: Place) -> StmtKind {
        let (subject, mut cases) = (self.subject(choice, place.scope), Vec::new());
        for (index, case) in choice.cases.iter().enumerate() {
            self.case_header(case, index + 1 == choice.cases.len(), place.scope, &mut cases);
            cases[index].body = self.block(&case.body, place);
        }
        StmtKind::Match { subject, cases }
    }

    /// The parser loses the comma of `match x,:`. A tuple that it does make starts where the statement does.
    #[inline(never)]
    fn subject(&mut self, choice: &'a ast::StmtMatch, scope: ScopeId) -> ExprId {
        let (start, span) = (span_of(choice).start, span_of(&*choice.subject));
        if span.start == start || self.notes.comma_subjects.binary_search(&start).is_err() {
            return self.value(&choice.subject, scope);
        }
        let item = self.expression(&choice.subject, scope, Usage::Item);
        self.add(ExprKind::Tuple([item].into()), span)
    }

    #[inline(never)]
    fn case_header(
        &mut self,
        case: &'a ast::MatchCase,
        is_last: bool,
        scope: ScopeId,
        cases: &mut Vec<Case>,
    ) {
        let mut captures = Captures { scope, ..Captures::default() };
        let pattern = self.pattern(&case.pattern, is_last || case.guard.is_some(), &mut captures);
        let guard = case.guard.as_deref().map(|guard| self.value(guard, scope));
        cases.push(Case { pattern, captures: captures.names, guard, body: Vec::new() });
    }

    /// `is_final` says that nothing would be unreachable if it matched everything.
    fn pattern(&mut self, node: &'a ast::Pattern, is_final: bool, captures: &mut Captures<'a>) -> Pattern {
        let span = span_of(node);
        captures.depth += 1;
        let kind = match node {
            _ if captures.depth > MAX_DEPTH => {
                self.gate.fail(Refusal::nesting(MAX_DEPTH, "levels of patterns", span));
                WILDCARD
            }
            ast::Pattern::MatchValue(value) => self.value_pattern(&value.value, captures.scope),
            ast::Pattern::MatchAs(named) => {
                if named.pattern.is_none() && !is_final {
                    self.unreachable(named.name.as_deref(), span);
                }
                let inner =
                    named.pattern.as_deref().map(|inner| Box::new(self.pattern(inner, is_final, captures)));
                PatternKind::As(inner, self.capture(&named.name, span, captures))
            }
            ast::Pattern::MatchOr(choice) => self.alternatives(choice, is_final, captures),
            ast::Pattern::MatchSequence(sequence) => self.sequence_pattern(sequence, captures),
            ast::Pattern::MatchMapping(mapping) => self.mapping_pattern(mapping, captures),
            ast::Pattern::MatchClass(class) => self.class_pattern(class, captures),
            // The lexer makes a literal of `None`, so the parser never sees a singleton.
            ast::Pattern::MatchStar(_) | ast::Pattern::MatchSingleton(_) => {
                self.gate.invalid("invalid syntax", span);
                WILDCARD
            }
        };
        captures.depth -= 1;
        Pattern { kind, span }
    }

    #[cold]
    fn unreachable(&mut self, name: Option<&str>, span: Span) {
        let subject = name.map_or("wildcard".to_owned(), |name| format!("name capture '{name}'"));
        self.gate.invalid(&format!("{subject} makes remaining patterns unreachable"), span);
    }

    #[inline(never)]
    fn capture(
        &mut self,
        name: &'a Option<ast::Identifier>,
        span: Span,
        captures: &mut Captures<'a>,
    ) -> Option<Capture> {
        let name = name.as_ref()?.as_str();
        let number = *captures.numbers.entry(name).or_insert_with(|| {
            captures.names.push(self.declare(name, captures.scope, Role::Assign, span));
            captures.names.len() as Capture - 1
        });
        if !captures.is_bound.insert(number) {
            self.gate.invalid(&format!("multiple assignments to name '{name}' in pattern"), span);
        }
        captures.bound.push(number);
        Some(number)
    }

    #[inline(never)]
    fn alternatives(
        &mut self,
        choice: &'a ast::PatternMatchOr,
        is_final: bool,
        captures: &mut Captures<'a>,
    ) -> PatternKind {
        let (before, mut patterns, mut expected) = (captures.bound.len(), Vec::new(), None);
        for (index, alternative) in choice.patterns.iter().enumerate() {
            captures.bound.drain(before..).for_each(|number| _ = captures.is_bound.remove(&number));
            patterns.push(self.pattern(
                alternative,
                is_final && index + 1 == choice.patterns.len(),
                captures,
            ));
            captures.bound[before..].sort_unstable();
            if *expected.get_or_insert_with(|| captures.bound[before..].to_vec()) != captures.bound[before..]
            {
                self.gate.invalid("alternative patterns bind different names", span_of(choice));
            }
        }
        PatternKind::Or(patterns.into())
    }

    #[inline(never)]
    fn sequence_pattern(
        &mut self,
        sequence: &'a ast::PatternMatchSequence,
        captures: &mut Captures<'a>,
    ) -> PatternKind {
        let (mut items, mut star) = (Vec::new(), None);
        for (index, item) in (0..).zip(&sequence.patterns) {
            let ast::Pattern::MatchStar(rest) = item else {
                items.push(self.pattern(item, true, captures));
                continue;
            };
            let span = span_of(rest);
            if star.replace(index).is_some() {
                self.gate.invalid("multiple starred names in sequence pattern", span_of(sequence));
            } else if index >= 256 && rest.name.is_some() {
                self.gate.invalid("too many expressions in star-unpacking sequence pattern", span);
            }
            items.push(Pattern {
                kind: PatternKind::As(None, self.capture(&rest.name, span, captures)),
                span,
            });
        }
        PatternKind::Sequence { items: items.into(), star }
    }

    #[inline(never)]
    fn mapping_pattern(
        &mut self,
        mapping: &'a ast::PatternMatchMapping,
        captures: &mut Captures<'a>,
    ) -> PatternKind {
        let keys = self.mapping_keys(mapping, captures.scope);
        let mut values = Vec::new();
        for value in &mapping.patterns {
            values.push(self.pattern(value, true, captures));
        }
        PatternKind::Mapping {
            keys,
            values: values.into(),
            rest: self.capture(&mapping.rest, span_of(mapping), captures),
        }
    }

    #[inline(never)]
    fn mapping_keys(&mut self, mapping: &'a ast::PatternMatchMapping, scope: ScopeId) -> Box<[ExprId]> {
        if mapping.rest.as_deref() == Some("_") {
            self.gate.invalid("invalid syntax", span_of(mapping));
        }
        let mut seen = BTreeSet::new();
        for key in &mapping.keys {
            if self.literal(key).is_some_and(|literal| !seen.insert(literal)) {
                let message =
                    format!("mapping pattern checks duplicate key ({})", self.gate.text(span_of(key)));
                self.gate.invalid(&message, span_of(mapping));
            }
        }
        self.values(&mapping.keys, scope).into()
    }

    #[inline(never)]
    fn class_pattern(
        &mut self,
        pattern: &'a ast::PatternMatchClass,
        captures: &mut Captures<'a>,
    ) -> PatternKind {
        let (class, names) = (self.value(&pattern.cls, captures.scope), self.attribute_names(pattern));
        let mut attributes = Vec::new();
        for attribute in pattern.patterns.iter().chain(&pattern.kwd_patterns) {
            attributes.push(self.pattern(attribute, true, captures));
        }
        PatternKind::Class { class, names, attributes: attributes.into() }
    }

    #[inline(never)]
    fn attribute_names(&mut self, pattern: &'a ast::PatternMatchClass) -> Box<[ExprId]> {
        let (span, mut seen) = (span_of(pattern), BTreeSet::new());
        let name = |name: &'a ast::Identifier| {
            if !seen.insert(name.as_str()) {
                self.gate.invalid(&format!("attribute name repeated in class pattern: {name}"), span);
            }
            self.gate.identifier(name, span);
            self.text(&self.names.mangle(name, MODULE), span)
        };
        pattern.kwd_attrs.iter().map(name).collect()
    }

    #[inline(never)]
    fn value_pattern(&mut self, node: &'a Expr, scope: ScopeId) -> PatternKind {
        self.literal(node);
        let is_singleton = matches!(self.constant(node), Some(Constant::None | Constant::Bool(_)));
        PatternKind::Value(if is_singleton { CompareOp::Is } else { CompareOp::Eq }, self.value(node, scope))
    }
}
