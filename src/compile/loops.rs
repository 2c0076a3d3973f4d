//! Comprehensions, and the loops that they share with `for`.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, Pop};
use super::assembler::Label;
use super::displays::Display;
use crate::lang::bytecode::{Instruction, LOOP_REGISTERS, Reg};
use crate::lang::tree::{Comprehension, Element, ExprId, ExprKind, Scope};
use crate::lang::unit::Region;
use crate::span::Span;

/// A loop over an iterable. Its test is at the bottom, so that each round takes one jump.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next: Label,
    body: u32,
    item: Reg,
    state: Reg,
    span: Span,
}

/// Where a comprehension's items go.
#[derive(Clone, Copy)]
pub(super) struct Sink {
    pub result: Reg,
    /// For a generator that is fed to a builtin: the way out of all its loops, and how the builtin's own work is to
    /// treat exceptions.
    pub fed: Option<(Label, Region)>,
}

impl<'t> Compiler<'t> {
    /// Starts a comprehension whose first loop's state is on the stack, above its result if it has one.
    pub(super) fn comprehension(&mut self, of: &'t Comprehension) {
        let scope = self.scope(of.scope);
        if let Element::Generator(_) = of.element {
            self.begin_code(scope, "<genexpr>", None, ".");
            self.out.code.is_generator = true;
            // The VM puts the state in the generator's first temporaries.
            let [state, ..] = [(); LOOP_REGISTERS].map(|()| self.out.push_slot());
            let sink = Sink { result: state, fed: None };
            return self.plan(&[Job::Clause { of, index: 0, state, sink }, Job::EndGenerator(of)]);
        }
        let (state, sink) =
            (self.top_loop_state(), Sink { result: self.out.slot(LOOP_REGISTERS), fed: None });
        self.push_variables(scope);
        self.plan(&[Job::Clause { of, index: 0, state, sink }, Pop(LOOP_REGISTERS + scope.variables.len())]);
    }

    /// Makes room on the stack for the variables of a scope that has no frame of its own.
    pub(super) fn push_variables(&mut self, scope: &Scope) {
        self.places.assign(&scope.variables, self.out.next_register());
        scope.variables.iter().for_each(|_| self.out.produce(0, |to, _| Instruction::Clear { to }));
        self.make_cells(&scope.variables);
    }

    pub(super) fn end_generator(&mut self, of: &Comprehension) {
        self.out.produce(0, |to, _| Instruction::LoadNone { to });
        let code = self.end_code(self.scope(of.scope));
        self.out.produce(LOOP_REGISTERS, |to, _| Instruction::MakeGenerator { to, code, state: to });
    }

    pub(super) fn clause(&mut self, of: &'t Comprehension, index: usize, state: Reg, sink: Sink) {
        let clause = &of.clauses[index];
        let (cycle, store) = self.begin_loop(clause.target, clause.iterable, state);
        self.plan(&[Job::EndLoop(cycle)]);
        if let Some(inner) = of.clauses.get(index + 1) {
            let state = self.out.next_register() - u32::from(store.is_some());
            self.plan(&[Job::Clause { of, index: index + 1, state, sink }, Pop(LOOP_REGISTERS)]);
            self.plan(&[Job::IterateOver(inner.iterable)]);
        } else {
            match of.element {
                Element::Generator(item) => self.plan(&[Evaluate(item), Job::Yield]),
                Element::Fed(item, consumption) => self.plan_feeding(item, consumption, sink, cycle.next),
                Element::List(item) | Element::Set(item) => {
                    self.plan(&[
                        Evaluate(item),
                        At(self.expr(item).span),
                        Job::Display(Display::Append(sink.result)),
                    ]);
                }
                Element::Dict(key, value) => self.plan(&[
                    Evaluate(key),
                    Evaluate(value),
                    At(self.expr(key).span),
                    Job::Display(Display::Insert(sink.result)),
                ]),
            }
        }
        self.plan(&[Job::TestAll { tests: &clause.conditions, when: false, target: cycle.next }]);
        self.plan(store.as_slice());
    }

    pub(super) fn iterate_over(&mut self, iterable: ExprId) {
        self.out.span = self.expr(iterable).span;
        self.plan(&[At(self.out.span), Job::BeginLoop]);
        match &self.expr(iterable).kind {
            ExprKind::Set(items) => self.plan_set(items, true),
            _ => self.plan(&[Job::Read(iterable)]),
        }
    }

    /// Replaces an iterable with the state of a loop over it.
    pub(super) fn push_loop_state(&mut self) {
        self.out.apply(|state, [iterable]| Instruction::BeginLoop { state, iterable });
        (1..LOOP_REGISTERS).for_each(|_| _ = self.out.push_slot());
    }

    pub(super) fn top_loop_state(&self) -> Reg {
        self.out.slot(LOOP_REGISTERS - 1)
    }

    /// Starts a loop's body. The job, if any, stores the item in the target.
    pub(super) fn begin_loop(
        &mut self,
        target: ExprId,
        iterable: ExprId,
        state: Reg,
    ) -> (Loop, Option<Job<'t>>) {
        let (body, next) = (self.label(), self.label());
        self.jump(next);
        self.bind(body);
        self.loops += 1;
        let direct =
            if let ExprKind::Name(name) = self.expr(target).kind { self.claim_register(name) } else { None };
        let item = direct.unwrap_or_else(|| self.out.push_slot());
        (
            Loop { next, body: body.id, item, state, span: self.expr(iterable).span },
            direct.is_none().then_some(Job::Store(target)),
        )
    }

    pub(super) fn end_loop(&mut self, Loop { next, body, item, state, span }: Loop) {
        self.loops -= 1;
        self.bind(next);
        self.out.span = span;
        self.out.emit(Instruction::Next { to: item, state, target: body });
    }
}
