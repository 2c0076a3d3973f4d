//! Expressions, as values.

use super::Compiler;
use super::agenda::Job::{self, At, Bind, Evaluate, EvaluateAll, Finish, Jump, Own, Pop};
use super::displays::Display;
use crate::lang::bytecode::{Instruction, NO_REG, Shape};
use crate::lang::tree::{Constant, Element, Expr, ExprId, ExprKind};
use crate::lang::{BinaryOp, CompareOp, UnaryOp};
use crate::profile::HAS_PROGRAMS;

/// A pattern for the expressions that the gate keeps out of `strict`, and that data never has.
macro_rules! beyond_strict {
    () => {
        beyond_strict!(
            Name Named Module Member Attribute Subscript Conditional Slice Template Field Call Function Yield YieldFrom Class
            Generic Comprehension
        )
    };
    ($($name:ident)+) => { $(ExprKind::$name { .. })|+ };
}

impl<'t> Compiler<'t> {
    pub(super) fn expr(&self, id: ExprId) -> &'t Expr {
        &self.tree.exprs[id as usize]
    }

    pub(super) fn evaluate(&mut self, id: ExprId) {
        let is_compound = matches!(self.expr(id).kind, ExprKind::Binary(..) | ExprKind::Tuple(_));
        if !(is_compound && self.plan_kept(id, false)) {
            self.compute(id);
        }
    }

    pub(super) fn compute(&mut self, id: ExprId) {
        let Expr { kind, span } = self.expr(id);
        self.out.span = *span;
        match *kind {
            beyond_strict!() if !HAS_PROGRAMS => {}
            ExprKind::Constant(ref constant) => self.load_constant(constant),
            ExprKind::Name(name) => self.load_name(name),
            ExprKind::Named(name, value) => {
                self.plan(&[Evaluate(value), Own, Job::Pick(0), Job::StoreName(name)])
            }
            ExprKind::Module(module) => self.out.produce(0, |to, _| Instruction::Import { to, module }),
            ExprKind::Member(member) => self.out.produce(0, |to, _| Instruction::LoadMember { to, member }),
            ExprKind::Unary(UnaryOp::Minus, operand)
                if let ExprKind::Constant(Constant::Int(value @ 0..)) = self.expr(operand).kind =>
            {
                self.load_constant(&Constant::Int(-value));
            }
            ExprKind::Unary(UnaryOp::Minus, operand)
                if let ExprKind::Constant(Constant::Float(value)) = self.expr(operand).kind =>
            {
                self.load_constant(&Constant::Float(-value));
            }
            ExprKind::Attribute(operand, _) | ExprKind::Unary(_, operand) => {
                self.plan(&[Evaluate(operand), Finish(id)])
            }
            ExprKind::Starred(operand) => self.plan(&[Evaluate(operand)]),
            ExprKind::Subscript(container, key) if let ExprKind::Slice(bounds) = &self.expr(key).kind => {
                self.plan(&[At(*span), Job::Slice]);
                self.plan_bounds(bounds);
                self.plan(&[Evaluate(container)]);
            }
            ExprKind::Binary(left, _, right) | ExprKind::Subscript(left, right) => {
                self.plan(&[Evaluate(left), Evaluate(right), Finish(id)]);
            }
            ExprKind::And(ref operands) | ExprKind::Or(ref operands) => {
                let (when, end) = (matches!(kind, ExprKind::Or(_)), self.label());
                self.plan(&[
                    Evaluate(operands[0]),
                    Job::ShortCircuit { rest: &operands[1..], when, end },
                    Bind(end),
                ]);
            }
            ExprKind::Compare(left, ref links) if let [(op, right)] = links[..] => {
                let is_searched = matches!(op, CompareOp::In | CompareOp::NotIn);
                self.plan(&[
                    Evaluate(left),
                    if is_searched { Job::Read(right) } else { Evaluate(right) },
                    Finish(id),
                ]);
            }
            ExprKind::Compare(left, ref links) => {
                let ((op, right), end) = (links[0], self.label());
                self.plan(&[
                    Evaluate(left),
                    Own,
                    Evaluate(right),
                    At(*span),
                    Job::Link { op, rest: &links[1..], end },
                    Bind(end),
                ]);
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let (target, end) = (self.label(), self.label());
                self.plan(&[Bind(target), Evaluate(otherwise), Own, Bind(end)]);
                self.plan(&[Job::Test { test, when: false, target }, Evaluate(then), Own, Jump(end), Pop(1)]);
            }
            ExprKind::List(ref items) => self.plan_sequence(Shape::List, items),
            ExprKind::Tuple(ref items) => self.plan_sequence(Shape::Tuple, items),
            ExprKind::Set(ref items) => self.plan_set(items, false),
            ExprKind::Dict(ref entries) => self.plan_dict(entries),
            ExprKind::Slice(ref bounds) => {
                self.plan(&[Job::Display(Display::Build(Shape::Slice, 3))]);
                self.plan_bounds(bounds);
            }
            ExprKind::Template(ref parts) => self.plan(&[EvaluateAll(parts), Finish(id)]),
            ExprKind::Field { value, spec, .. } => {
                self.plan(&[Finish(id)]);
                self.plan(spec.map(Evaluate).as_slice());
                self.plan(&[Evaluate(value)]);
            }
            ExprKind::Call(ref call) if let Some(fed) = self.fed_generator(id, call) => {
                self.plan_consumption(fed)
            }
            ExprKind::Call(ref call) => self.plan_call(id, call),
            ExprKind::Function(ref function) => {
                self.plan(&[At(*span), Job::Function(function)]);
                function.defaults.iter().rev().for_each(|&(_, default)| self.plan(&[Evaluate(default), Own]));
            }
            ExprKind::Yield(None) => {
                self.load_constant(&Constant::None);
                self.finish(id);
            }
            ExprKind::Yield(Some(value)) | ExprKind::YieldFrom(value) => {
                self.plan(&[Evaluate(value), Finish(id)])
            }
            ExprKind::Class(ref class) => self.plan_class(id, class),
            ExprKind::Generic(ref generic) => self.plan_generic(generic),
            ExprKind::Comprehension(ref comprehension) => {
                self.plan(&[
                    Job::IterateOver(comprehension.clauses[0].iterable),
                    Job::Comprehension(comprehension),
                ]);
                let shape = match comprehension.element {
                    Element::List(_) => Shape::List,
                    Element::Set(_) => Shape::Set,
                    Element::Dict(..) => Shape::Dict,
                    Element::Generator(_) | Element::Fed(..) => return,
                };
                self.build(shape, 0);
            }
        }
    }

    pub(super) fn finish(&mut self, id: ExprId) {
        let Expr { kind, span } = self.expr(id);
        self.out.span = *span;
        match *kind {
            beyond_strict!() if !HAS_PROGRAMS => {}
            ExprKind::Attribute(_, ref name) => {
                let attribute = self.attribute(name);
                self.out.apply(|to, [object]| Instruction::Attribute { to, object, attribute })
            }
            ExprKind::Unary(op, _) => self.out.apply(|to, [operand]| Instruction::Unary { op, to, operand }),
            ExprKind::Binary(_, op, _) => self.operate(op, false),
            ExprKind::Subscript(..) => {
                self.out.apply(|to, [container, key]| Instruction::Subscript { to, container, key })
            }
            ExprKind::Compare(_, ref links) => self.compare(links[0].0),
            ExprKind::Template(ref parts) if parts.len() != 1 => self.build(Shape::Str, parts.len()),
            ExprKind::Field { conversion, spec: Some(_), .. } => {
                self.out.apply(|to, [value, spec]| Instruction::Format { to, value, spec, conversion });
            }
            ExprKind::Field { conversion, spec: None, .. } => {
                self.out.apply(|to, [value]| Instruction::Format { to, value, spec: NO_REG, conversion });
            }
            ExprKind::Call(ref call) => self.finish_call(call),
            ExprKind::Yield(_) => self.out.apply(|to, [value]| Instruction::Yield { to, value }),
            ExprKind::YieldFrom(_) => self.delegate(),
            ExprKind::Class(_) => self.out.produce(3, |callee, _| Instruction::CallPacked { callee }),
            _ => {}
        }
    }

    pub(super) fn operate(&mut self, op: BinaryOp, in_place: bool) {
        if let (Some(flag), BinaryOp::Mul | BinaryOp::Pow | BinaryOp::LShift) = (self.folding, op) {
            let [left, right] = self.out.registers();
            self.out.emit(Instruction::NoteFolding { op, flag, left, right });
        }
        match self.out.pop_int() {
            Some(right) => {
                self.out.apply(|to, [left]| Instruction::BinaryInt { op, in_place, to, left, right })
            }
            None if !in_place && let Some(left) = self.out.int_below_top() => {
                let right = self.out.register(0);
                self.out.produce(2, |to, _| Instruction::IntBinary { op, to, left, right })
            }
            None => self.out.apply(|to, [left, right]| Instruction::Binary { op, in_place, to, left, right }),
        }
    }
}
