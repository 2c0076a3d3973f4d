//! Calls. The callee and its arguments go in consecutive registers, where a function's frame will start.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Finish, Own};
use super::displays::Display;
use crate::lang::Method;
use crate::lang::bytecode::{Instruction, Shape};
use crate::lang::tree::{Attribute, Call, Constant, ExprId, ExprKind};

enum Form {
    Positional,
    /// `object.method(…)`, which needs no bound method.
    Method {
        object: ExprId,
        method: Method,
    },
    Keywords,
    /// With `*` or `**`.
    Packed,
}

impl<'t> Compiler<'t> {
    fn form(&self, call: &Call) -> Form {
        if call.arguments.iter().any(|&argument| self.is_starred(argument))
            || call.keywords.iter().any(|(name, _)| name.is_none())
        {
            return Form::Packed;
        }
        match self.expr(call.callee).kind {
            _ if !call.keywords.is_empty() => Form::Keywords,
            ExprKind::Attribute(object, Attribute::Method(method)) if !method.is_field() => {
                Form::Method { object, method }
            }
            _ => Form::Positional,
        }
    }

    pub(super) fn plan_call(&mut self, id: ExprId, call: &'t Call) {
        let (arguments, span) = (&call.arguments[..], self.out.span);
        match self.form(call) {
            Form::Method { object, .. } => self.plan(&[
                Evaluate(object),
                Job::LoadReceiver(call.callee),
                EvaluateAll(arguments),
                Finish(id),
            ]),
            Form::Positional | Form::Keywords => {
                let keywords = Job::Keywords { call, index: 0, is_packed: false };
                self.plan(&[Evaluate(call.callee), Own, EvaluateAll(arguments), keywords, Finish(id)]);
            }
            Form::Packed => {
                let keywords = Job::Keywords { call, index: 0, is_packed: true };
                self.plan(&[Job::Display(Display::Build(Shape::Dict, 0)), keywords, Finish(id)]);
                match *arguments {
                    [only] if self.is_starred(only) => self.plan(&[Evaluate(only), Own]),
                    _ => self.plan_sequence(Shape::List, arguments),
                }
                self.plan(&[Evaluate(call.callee), Own, At(span)]);
            }
        }
    }

    pub(super) fn load_receiver(&mut self, callee: ExprId) {
        if let ExprKind::Attribute(_, Attribute::Method(method)) = self.expr(callee).kind {
            self.out.span = self.expr(callee).span;
            self.out.apply(|to, [object]| Instruction::LoadReceiver { to, object, method });
        }
    }

    /// Passes the keyword at `index`, and schedules the next. In a packed call, what the one before left
    /// on the stack is merged first.
    pub(super) fn keyword(&mut self, call: &'t Call, index: usize, is_packed: bool) {
        if is_packed && index > 0 {
            if call.keywords[index - 1].0.is_some() {
                self.build(Shape::Dict, 2);
            }
            let callee = self.out.slot(3);
            self.out.consume(|[source]| Instruction::SpreadKeywords { callee, source });
        }
        if let Some((name, value)) = call.keywords.get(index) {
            if let Some(name) = name {
                self.load_constant(&Constant::Str(name.clone()));
            }
            self.plan(&[Evaluate(*value), Own, Job::Keywords { call, index: index + 1, is_packed }]);
        }
    }

    pub(super) fn finish_call(&mut self, call: &Call) {
        let (count, keywords) = (call.arguments.len() as u32, call.keywords.len() as u32);
        let places = (1 + count + 2 * keywords) as usize;
        match self.form(call) {
            Form::Positional => self.out.produce(places, |to, _| Instruction::Call { to, callee: to, count }),
            Form::Method { method, .. } => {
                self.out.produce(places, |to, _| Instruction::CallMethod { to, receiver: to, method, count })
            }
            Form::Keywords => self.out.produce(places, |callee, _| Instruction::CallWithKeywords {
                callee,
                count,
                keywords,
            }),
            Form::Packed => self.out.produce(3, |callee, _| Instruction::CallPacked { callee }),
        }
    }
}
