//! The jobs that compiling an expression breaks into.

use super::Compiler;
use super::assembler::Label;
use super::consumers::Consuming;
use super::displays::Display;
use super::loops::{Loop, Sink};
use crate::lang::bytecode::{Instruction, NO_REG, Reg};
use crate::lang::tree::{Call, Class, Comprehension, ExprId, Function, NameId};
use crate::lang::{BinaryOp, CompareOp};
use crate::profile::HAS_PROGRAMS;
use crate::span::Span;

#[derive(Clone, Copy)]
pub(super) enum Job<'t> {
    /// Pushes an expression's value.
    Evaluate(ExprId),
    /// The same, for a value that is only searched or looped over.
    Read(ExprId),
    /// The same, without asking whether an earlier value will do.
    Compute(ExprId),
    /// Keeps the top value in this constant's place.
    Remember(u32),
    /// Pushes each one's value, in consecutive registers.
    EvaluateAll(&'t [ExprId]),
    /// Emits an expression's own instruction, now that its operands are on the stack.
    Finish(ExprId),
    /// Jumps if an expression's truth is `when`.
    Test {
        test: ExprId,
        when: bool,
        target: Label,
    },
    TestAll {
        tests: &'t [ExprId],
        when: bool,
        target: Label,
    },
    /// Pops a value, or two to compare, and jumps if the truth is `when`.
    Branch {
        op: Option<CompareOp>,
        when: bool,
        target: Label,
    },
    /// The rest of an `and` or an `or`, which ends at the first operand whose truth is `when`.
    ShortCircuit {
        rest: &'t [ExprId],
        when: bool,
        end: Label,
    },
    /// Compares with the operand just pushed, and goes on with the rest of the chain.
    Link {
        op: CompareOp,
        rest: &'t [(CompareOp, ExprId)],
        end: Label,
    },
    /// A link of a chain of comparisons that is a condition.
    TestLink {
        op: CompareOp,
        failed: Label,
    },
    Operate {
        op: BinaryOp,
        in_place: bool,
    },

    /// Pops a value into a target.
    Store(ExprId),
    StoreAll(&'t [ExprId]),
    StoreName(NameId),
    StoreSubscript,
    /// Pops an object, and then a value into the attribute that this expression names.
    StoreAttribute(ExprId),
    /// Reads a slice of a container, from the three bounds above it.
    Slice,
    Delete(ExprId),

    Display(Display<'t>),
    Keywords {
        call: &'t Call,
        index: usize,
        is_packed: bool,
    },
    LoadMethod(ExprId),
    Function(&'t Function),
    Comprehension(&'t Comprehension),
    /// Starts the loop of a clause whose state begins at this register.
    Clause {
        of: &'t Comprehension,
        index: usize,
        state: Reg,
        sink: Sink,
    },
    EndLoop(Loop),
    Consume(Consuming<'t>),
    /// Pops a value and yields it. What is sent back is dropped.
    Yield,
    /// Runs a class's body, and adds its namespace to the arguments of the packed call on the stack.
    ClassBody(&'t Class),
    /// Moves the top value down over this many.
    Lower(usize),
    EndLambda(&'t Function),
    EndGenerator(&'t Comprehension),

    At(Span),
    /// Pushes the state of a loop over an expression.
    IterateOver(ExprId),
    BeginLoop,
    Own,
    Pick(usize),
    Pop(usize),
    Jump(Label),
    Bind(Label),
}

impl<'t> Compiler<'t> {
    /// Schedules jobs, in order, ahead of those already waiting.
    pub(super) fn plan(&mut self, jobs: &[Job<'t>]) {
        self.agenda.extend(jobs.iter().rev());
    }

    /// Does jobs, and all that they give rise to.
    pub(super) fn perform(&mut self, jobs: &[Job<'t>]) {
        let waiting = self.agenda.len();
        self.plan(jobs);
        self.work_down_to(waiting);
    }

    pub(super) fn work_down_to(&mut self, waiting: usize) {
        while self.agenda.len() > waiting
            && let Some(job) = self.agenda.pop()
        {
            // A body is compiled by recursion, so its frame is kept apart from the large one of `work`.
            match job {
                Job::Function(function) if HAS_PROGRAMS => self.function(function),
                Job::ClassBody(class) if HAS_PROGRAMS => self.class_body(class),
                _ => self.work(job),
            }
        }
    }

    #[inline(never)]
    fn work(&mut self, job: Job<'t>) {
        match job {
            Job::Function(_)
            | Job::ClassBody(_)
            | Job::Comprehension(_)
            | Job::Clause { .. }
            | Job::Consume(_)
                if !HAS_PROGRAMS => {}
            Job::Keywords { .. }
            | Job::Delete(_)
            | Job::EndLambda(_)
            | Job::EndGenerator(_)
            | Job::IterateOver(_)
            | Job::BeginLoop
            | Job::EndLoop(_)
            | Job::LoadMethod(_)
            | Job::Remember(_)
            | Job::Slice
            | Job::StoreAttribute(_)
            | Job::Test { .. }
            | Job::TestAll { .. }
            | Job::TestLink { .. }
            | Job::Branch { .. }
                if !HAS_PROGRAMS => {}
            Job::Evaluate(id) => self.evaluate(id),
            Job::Read(id) if self.plan_kept(id, true) => {}
            Job::Read(id) | Job::Compute(id) => self.compute(id),
            Job::Remember(constant) => self.remember(constant),
            Job::TestLink { op, failed } => self.test_link(op, failed),
            Job::Consume(stage) => self.consume(stage),
            Job::EvaluateAll([]) | Job::TestAll { tests: [], .. } | Job::StoreAll([]) => {}
            Job::EvaluateAll([first, rest @ ..]) => {
                self.plan(&[Job::Evaluate(*first), Job::Own, Job::EvaluateAll(rest)])
            }
            Job::Finish(id) => self.finish(id),
            Job::Test { test, when, target } => self.test(test, when, target),
            Job::TestAll { tests: [test, tests @ ..], when, target } => {
                self.plan(&[Job::Test { test: *test, when, target }, Job::TestAll { tests, when, target }]);
            }
            Job::Branch { op, when, target } => self.branch(op, when, target),
            Job::ShortCircuit { rest, when, end } => self.short_circuit(rest, when, end),
            Job::Link { op, rest, end } => self.link(op, rest, end),
            Job::Operate { op, in_place } => self.operate(op, in_place),
            Job::Store(target) => self.store(target),
            Job::StoreAll([first, rest @ ..]) => self.plan(&[Job::Store(*first), Job::StoreAll(rest)]),
            Job::StoreName(name) => self.store_name(name),
            Job::StoreSubscript => {
                self.out.consume(|[from, container, key]| Instruction::StoreSubscript {
                    container,
                    key,
                    from,
                });
            }
            Job::StoreAttribute(target) => self.store_attribute(target),
            Job::Slice => self.slice(),
            Job::Delete(target) => self.delete(target),
            Job::Display(step) => self.display(step),
            Job::Keywords { call, index, is_packed } => self.keyword(call, index, is_packed),
            Job::LoadMethod(callee) => self.load_method(callee),
            Job::Function(function) => self.function(function),
            Job::ClassBody(class) => self.class_body(class),
            Job::Lower(count) => self.out.sink(count),
            Job::Comprehension(comprehension) => self.comprehension(comprehension),
            Job::Clause { of, index, state, sink } => self.clause(of, index, state, sink),
            Job::EndLoop(cycle) => self.end_loop(cycle),
            Job::Yield => self.out.consume(|[value]| Instruction::Yield { to: NO_REG, value }),
            Job::EndLambda(function) => self.end_function(function),
            Job::EndGenerator(comprehension) => self.end_generator(comprehension),
            Job::At(span) => self.out.span = span,
            Job::IterateOver(iterable) => self.iterate_over(iterable),
            Job::BeginLoop => self.push_loop_state(),
            Job::Own => self.out.own(),
            Job::Pick(depth) => self.out.pick(depth),
            Job::Pop(count) => self.out.pop(count),
            Job::Jump(label) => self.jump(label),
            Job::Bind(label) => self.bind(label),
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.out.new_label(self.places.known_count())
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.places.forget_after(label.known);
        self.out.bind(label);
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.out.emit(Instruction::Jump { target: label.id });
    }
}
