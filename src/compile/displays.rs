//! List, tuple, set, dict and slice displays.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Own};
use crate::lang::bytecode::{Instruction, Reg, Shape};
use crate::lang::tree::{Constant, ExprId, ExprKind};

/// CPython evaluates up to this many items before it hashes any, which decides which error comes first.
/// Longer displays grow one item at a time.
const MAX_ITEMS_AT_ONCE: usize = 30;

#[derive(Clone, Copy)]
pub(super) enum Display<'t> {
    Build(Shape, usize),
    /// Adds items to the list or set on top of the stack.
    Items(&'t [ExprId]),
    Entries(&'t [(Option<ExprId>, ExprId)]),
    /// Pops an item into the container in this register.
    Append(Reg),
    Spread,
    /// Pops a key and a value into the dict in this register.
    Insert(Reg),
    AbsentBound,
    ListToTuple,
    ConstantSet {
        frozen: bool,
    },
}

impl<'t> Compiler<'t> {
    pub(super) fn build(&mut self, shape: Shape, count: usize) {
        self.out.produce(count, |to, count| Instruction::Build { shape, to, first: to, count });
    }

    pub(super) fn is_starred(&self, id: ExprId) -> bool {
        matches!(self.expr(id).kind, ExprKind::Starred(_))
    }

    pub(super) fn plan_sequence(&mut self, shape: Shape, items: &'t [ExprId]) {
        let at_once = if items.len() > MAX_ITEMS_AT_ONCE {
            0
        } else {
            items.iter().take_while(|&&item| !self.is_starred(item)).count()
        };
        let (first, rest) = items.split_at(at_once);
        let mut start_as = shape;
        if shape == Shape::Tuple && !rest.is_empty() {
            start_as = Shape::List;
            self.plan(&[Job::Display(Display::ListToTuple)]);
        }
        let build = Job::Display(Display::Build(start_as, at_once));
        self.plan(&[EvaluateAll(first), At(self.out.span), build, Job::Display(Display::Items(rest))]);
    }

    /// CPython builds a set of constants through a frozenset, which changes its order. `is_looped_over` is
    /// for the iterable of a `for`, which it leaves frozen.
    pub(super) fn plan_set(&mut self, items: &'t [ExprId], is_looped_over: bool) {
        if !(is_looped_over || items.len() >= 3) || !self.are_constant(items) {
            return self.plan_sequence(Shape::Set, items);
        }
        self.load_constant(&Constant::Bool(true));
        self.folding = Some(self.out.slot(0));
        self.plan(&[At(self.out.span), Job::Display(Display::ConstantSet { frozen: is_looped_over })]);
        self.plan_sequence(Shape::List, items);
    }

    fn are_constant(&self, items: &[ExprId]) -> bool {
        let mut unseen = items.to_vec();
        while let Some(id) = unseen.pop() {
            match self.expr(id).kind {
                ExprKind::Constant(_) => {}
                ExprKind::Unary(_, operand) => unseen.push(operand),
                ExprKind::Binary(left, _, right) | ExprKind::Subscript(left, right) => {
                    unseen.extend([left, right])
                }
                ExprKind::Tuple(ref items) => unseen.extend(items),
                _ => return false,
            }
        }
        true
    }

    pub(super) fn plan_dict(&mut self, entries: &'t [(Option<ExprId>, ExprId)]) {
        let at_once = if entries.len() * 2 > MAX_ITEMS_AT_ONCE {
            0
        } else {
            entries.iter().take_while(|(key, _)| key.is_some()).count()
        };
        let (first, rest) = entries.split_at(at_once);
        self.plan(&[
            At(self.out.span),
            Job::Display(Display::Build(Shape::Dict, at_once * 2)),
            Job::Display(Display::Entries(rest)),
        ]);
        for &part in first.iter().rev().flat_map(|(key, value)| [value].into_iter().chain(key)) {
            self.plan(&[Evaluate(part), Own]);
        }
    }

    pub(super) fn plan_bounds(&mut self, bounds: &[Option<ExprId>; 3]) {
        let [start, stop, step] =
            bounds.map(|bound| bound.map_or(Job::Display(Display::AbsentBound), Evaluate));
        self.plan(&[start, Own, stop, Own, step, Own]);
    }

    pub(super) fn slice(&mut self) {
        let (container, bounds) = (self.out.register(3), self.out.slot(2));
        self.out.produce(4, |to, _| Instruction::Slice { to, container, bounds });
    }

    pub(super) fn display(&mut self, step: Display<'t>) {
        match step {
            Display::Build(shape, count) => self.build(shape, count),
            Display::Items([]) | Display::Entries([]) => {}
            Display::Items([item, rest @ ..]) => {
                let add =
                    if self.is_starred(*item) { Display::Spread } else { Display::Append(self.out.slot(0)) };
                self.plan(&[
                    Evaluate(*item),
                    At(self.expr(*item).span),
                    Job::Display(add),
                    Job::Display(Display::Items(rest)),
                ]);
            }
            Display::Entries([(key, value), rest @ ..]) => {
                let add = if key.is_some() { Display::Insert(self.out.slot(0)) } else { Display::Spread };
                let span = self.expr(key.unwrap_or(*value)).span;
                self.plan(&[
                    Evaluate(*value),
                    At(span),
                    Job::Display(add),
                    Job::Display(Display::Entries(rest)),
                ]);
                self.plan(key.map(Evaluate).as_slice());
            }
            Display::Append(container) => self.out.consume(|[item]| Instruction::Append { container, item }),
            Display::Spread => {
                let container = self.out.slot(1);
                self.out.consume(|[source]| Instruction::Spread { container, source });
            }
            Display::Insert(container) => {
                self.out.consume(|[key, from]| Instruction::StoreSubscript { container, key, from })
            }
            Display::AbsentBound => self.load_constant(&Constant::None),
            Display::ListToTuple => self.out.produce(1, |register, _| Instruction::ListToTuple { register }),
            Display::ConstantSet { frozen } => {
                self.folding = None;
                self.out.produce(2, |flag, _| Instruction::ConstantSet { flag, frozen });
            }
        }
    }
}
