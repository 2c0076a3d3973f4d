//! Constants, and expressions that are made of nothing else.
//!
//! Folding those here would be unmetered work. Where one may be needed again, the run keeps its first value instead.

use super::Compiler;
use super::agenda::Job::{self, Bind, Compute, Own};
use crate::lang::bytecode::Instruction;
use crate::lang::tree::{Constant, Expr, ExprId, ExprKind};
use crate::lang::{BinaryOp, UnaryOp};
use crate::profile::HAS_PROGRAMS;

const SHARED_STRING_BYTES: usize = 32;
const RECENT_STRINGS: usize = 251;

#[derive(Clone, Copy, PartialEq)]
enum Constancy {
    Varies,
    /// An int or a float, with or without a minus.
    Number,
    /// Any other literal.
    Literal,
    /// Arithmetic that takes no longer to compute than to look up.
    Plain,
    Power,
    Tuple,
    /// A list or a set, which is constant only where nothing can change it.
    Mutable,
}

#[derive(Default)]
pub(super) struct Constancies {
    /// For each expression. Empty until one is needed.
    of: Vec<Constancy>,
    /// Whether the expression being written is part of one that will be kept.
    is_inside_kept: bool,
}

/// Operands mostly come before their expression. One that does not is taken to vary.
fn classify(exprs: &[Expr]) -> Vec<Constancy> {
    use Constancy::*;
    let mut all = Vec::with_capacity(exprs.len());
    for expr in exprs {
        let of = |id: ExprId| all.get(id as usize).copied().unwrap_or(Varies);
        let are_data =
            |items: &[ExprId]| items.iter().all(|&item| matches!(of(item), Number | Literal | Tuple));
        let constancy = match expr.kind {
            ExprKind::Constant(Constant::Int(_) | Constant::Float(_)) => Number,
            ExprKind::Constant(_) => Literal,
            ExprKind::Unary(UnaryOp::Minus, operand) if matches!(of(operand), Number | Plain | Power) => {
                of(operand)
            }
            ExprKind::Binary(left, op, right) => match [of(left), of(right)] {
                [Number | Plain, Number | Plain] if !matches!(op, BinaryOp::Pow | BinaryOp::LShift) => Plain,
                [Number | Plain | Power, Number | Plain | Power] => Power,
                _ => Varies,
            },
            ExprKind::Tuple(ref items) if are_data(items) => Tuple,
            ExprKind::List(ref items) | ExprKind::Set(ref items) if are_data(items) => Mutable,
            _ => Varies,
        };
        all.push(constancy);
    }
    all
}

impl Compiler<'_> {
    /// Plans to evaluate an expression only once, if it is worth that, and says whether it is.
    pub(super) fn plan_kept(&mut self, id: ExprId, is_only_read: bool) -> bool {
        let may_repeat = HAS_PROGRAMS && (self.loops > 0 || !self.enclosing.is_empty());
        if !may_repeat || self.constancies.is_inside_kept || self.folding.is_some() {
            return false;
        }
        if self.constancies.of.is_empty() {
            self.constancies.of = classify(&self.tree.exprs);
        }
        match self.constancies.of[id as usize] {
            Constancy::Power | Constancy::Tuple => {}
            Constancy::Mutable if is_only_read => {}
            _ => return false,
        }
        let (constant, end, to) = (self.constant(Constant::None), self.label(), self.out.next_register());
        self.out.emit(Instruction::Recall { to, constant, target: end.id });
        self.constancies.is_inside_kept = true;
        self.plan(&[Compute(id), Own, Job::Remember(constant), Bind(end)]);
        true
    }

    pub(super) fn remember(&mut self, constant: u32) {
        self.constancies.is_inside_kept = false;
        self.out.emit(Instruction::Remember { constant, from: self.out.slot(0) });
    }

    pub(super) fn load_constant(&mut self, constant: &Constant) {
        match *constant {
            Constant::None => self.out.produce(0, |to, _| Instruction::LoadNone { to }),
            Constant::Bool(value) => self.out.produce(0, |to, _| Instruction::LoadBool { to, value }),
            Constant::Int(value) if let Ok(small) = i32::try_from(value) => self.out.push_int(small),
            Constant::Int(value) => self.out.produce(0, |to, _| Instruction::LoadInt { to, value }),
            Constant::Float(value) => self.out.produce(0, |to, _| Instruction::LoadFloat { to, value }),
            _ => {
                let constant = self.constant(constant.clone());
                self.out.produce(0, |to, _| Instruction::LoadConstant { to, constant });
            }
        }
    }

    /// Equal short strings mostly become one constant, so that a dict finds such a key without comparing text.
    pub(super) fn constant(&mut self, constant: Constant) -> u32 {
        if let Constant::Str(text) = &constant
            && text.len() <= SHARED_STRING_BYTES
        {
            self.recent_strings.resize(RECENT_STRINGS, u32::MAX);
            let hash = text.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
            let recent = &mut self.recent_strings[hash as usize % RECENT_STRINGS];
            if matches!(self.constants.get(*recent as usize), Some(Constant::Str(known)) if known == text) {
                return *recent;
            }
            *recent = self.constants.len() as u32;
        }
        self.constants.push(constant);
        self.constants.len() as u32 - 1
    }
}
