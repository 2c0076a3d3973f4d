//! `match`. What a pattern captures waits on the stack until all of it has matched.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Own};
use super::assembler::Label;
use super::displays::Display;
use crate::lang::bytecode::{Instruction, NO_REG, Reg, Shape};
use crate::lang::tree::{Capture, Case, Constant, ExprId, Pattern, PatternKind};
use crate::lang::{BinaryOp, CompareOp};

/// One try at matching a value.
#[derive(Clone, Copy)]
struct Attempt {
    subject: Reg,
    /// The register of the case's first capture.
    captures: Reg,
    failed: Label,
}

fn is_wildcard(pattern: &Pattern) -> bool {
    matches!(pattern.kind, PatternKind::As(None, None))
}

impl<'t> Compiler<'t> {
    #[inline(never)]
    pub(super) fn match_statement(&mut self, subject: ExprId, cases: &'t [Case]) {
        self.perform(&[Evaluate(subject), Own]);
        let end = self.label();
        for case in cases {
            let failed = self.case_header(case);
            self.block(&case.body);
            self.jump(end);
            self.bind(failed);
        }
        self.out.pop(1);
        self.bind(end);
    }

    /// Gives the label that it jumps to if the case does not apply.
    #[inline(never)]
    fn case_header(&mut self, case: &'t Case) -> Label {
        let (subject, captures, failed) = (self.out.slot(0), self.out.next_register(), self.label());
        case.captures.iter().for_each(|_| _ = self.out.push_slot());
        self.pattern(&case.pattern, Attempt { subject, captures, failed });
        for (&name, register) in case.captures.iter().zip(captures..) {
            self.out.push_alias(register);
            self.store_name(name);
        }
        self.out.pop(case.captures.len());
        self.perform(&[Job::TestAll { tests: case.guard.as_slice(), when: false, target: failed }]);
        failed
    }

    fn pattern(&mut self, pattern: &'t Pattern, attempt: Attempt) {
        self.out.span = pattern.span;
        match pattern.kind {
            PatternKind::Value(op, value) => self.value_pattern(op, value, attempt),
            PatternKind::As(ref inner, capture) => {
                inner.iter().for_each(|inner| self.pattern(inner, attempt));
                if let Some(capture) = capture {
                    self.out
                        .emit(Instruction::Move { to: attempt.captures + capture, from: attempt.subject });
                }
            }
            PatternKind::Or(ref alternatives) => self.alternatives(alternatives, attempt),
            PatternKind::Sequence { ref items, star } => self.sequence_pattern(items, star, attempt),
            PatternKind::Mapping { ref keys, ref values, rest } => {
                self.mapping_pattern(keys, values, rest, attempt)
            }
            PatternKind::Class { class, ref names, ref attributes } => {
                self.look_up_attributes(class, names, attributes.len(), attempt);
                self.found_parts(attributes, attempt);
            }
        }
    }

    #[inline(never)]
    fn value_pattern(&mut self, op: CompareOp, value: ExprId, attempt: Attempt) {
        self.out.push_alias(attempt.subject);
        self.perform(&[Evaluate(value), At(self.out.span)]);
        self.require(op, attempt);
    }

    /// Pops two operands, and fails unless the comparison holds.
    fn require(&mut self, op: CompareOp, attempt: Attempt) {
        if !op.is_rich() {
            self.compare(op);
        }
        self.branch(op.is_rich().then_some(op), false, attempt.failed);
    }

    #[inline(never)]
    fn alternatives(&mut self, alternatives: &'t [Pattern], attempt: Attempt) {
        let matched = self.label();
        for alternative in alternatives {
            let failed = self.label();
            self.pattern(alternative, Attempt { failed, ..attempt });
            self.jump(matched);
            self.bind(failed);
        }
        self.jump(attempt.failed);
        self.bind(matched);
    }

    #[inline(never)]
    fn sequence_pattern(&mut self, items: &'t [Pattern], star: Option<u32>, attempt: Attempt) {
        self.ask("_syntax", "is_sequence", attempt);
        self.branch(None, false, attempt.failed);
        match star {
            None => self.require_length(CompareOp::Eq, items.len(), attempt),
            Some(_) => self.require_at_least(items.len() - 1, attempt),
        }
        match star.map(|star| star as usize) {
            _ if items.iter().all(is_wildcard) => {}
            // CPython then reads only the items that it needs.
            Some(star) if is_wildcard(&items[star]) => {
                for (index, item) in items.iter().enumerate().filter(|(_, item)| !is_wildcard(item)) {
                    self.load_item(index, (index > star).then(|| items.len() - index), attempt);
                    self.parts(std::slice::from_ref(item), attempt);
                }
            }
            _ => {
                self.out.push_alias(attempt.subject);
                self.unpack(items.len(), star.unwrap_or(NO_REG));
                self.parts(items, attempt);
            }
        }
    }

    #[inline(never)]
    fn load_item(&mut self, index: usize, from_end: Option<usize>, attempt: Attempt) {
        self.out.push_alias(attempt.subject);
        if let Some(distance) = from_end {
            self.ask("_builtins", "len", attempt);
            self.out.push_int(distance as i32);
            self.operate(BinaryOp::Sub, false);
        } else {
            self.out.push_int(index as i32);
        }
        self.out.apply(|to, [container, key]| Instruction::Subscript { to, container, key });
    }

    #[inline(never)]
    fn mapping_pattern(
        &mut self,
        keys: &'t [ExprId],
        values: &'t [Pattern],
        rest: Option<Capture>,
        attempt: Attempt,
    ) {
        self.ask("_syntax", "is_mapping", attempt);
        self.branch(None, false, attempt.failed);
        self.require_at_least(keys.len(), attempt);
        let (first_key, span) = (self.out.next_register(), self.out.span);
        self.perform(&[EvaluateAll(keys), At(span)]);
        let registers = first_key..self.out.next_register();
        self.load_native("_syntax", "values_of");
        [attempt.subject].into_iter().chain(registers.clone()).for_each(|from| self.out.push_copy(from));
        self.call(1 + keys.len());
        self.found_parts(values, attempt);
        if let Some(capture) = rest {
            self.out.span = span;
            self.build(Shape::Dict, 0);
            let container = self.out.slot(0);
            self.out.push_alias(attempt.subject);
            self.display(Display::Spread);
            registers.for_each(|key| self.out.emit(Instruction::DeleteSubscript { container, key }));
            self.out.pop_into(attempt.captures + capture);
        }
        self.out.pop(keys.len());
    }

    #[inline(never)]
    fn look_up_attributes(&mut self, class: ExprId, names: &'t [ExprId], count: usize, attempt: Attempt) {
        let here = At(self.out.span);
        self.load_native("_syntax", "attributes_of");
        self.out.push_copy(attempt.subject);
        self.out.push_int((count - names.len()) as i32);
        self.perform(&[Own, Evaluate(class), Own, EvaluateAll(names), here]);
        self.call(3 + names.len());
    }

    /// Pops a tuple of values and matches them. In place of the tuple, `None` is a failure.
    fn found_parts(&mut self, patterns: &'t [Pattern], attempt: Attempt) {
        self.out.pick(0);
        self.load_constant(&Constant::None);
        self.require(CompareOp::IsNot, attempt);
        if patterns.is_empty() {
            return self.out.pop(1);
        }
        self.unpack(patterns.len(), NO_REG);
        self.parts(patterns, attempt);
    }

    /// Pops a value for each pattern, and matches it.
    fn parts(&mut self, patterns: &'t [Pattern], attempt: Attempt) {
        for pattern in patterns {
            self.pattern(pattern, Attempt { subject: self.out.slot(0), ..attempt });
            self.out.pop(1);
        }
    }

    /// Pushes what a native says of the subject.
    fn ask(&mut self, module: &str, name: &str, attempt: Attempt) {
        self.load_native(module, name);
        self.out.push_copy(attempt.subject);
        self.call(1);
    }

    fn require_length(&mut self, op: CompareOp, length: usize, attempt: Attempt) {
        self.ask("_builtins", "len", attempt);
        self.out.push_int(length as i32);
        self.require(op, attempt);
    }

    fn require_at_least(&mut self, length: usize, attempt: Attempt) {
        if length > 0 {
            self.require_length(CompareOp::GtEq, length, attempt);
        }
    }
}
