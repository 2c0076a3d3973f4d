//! Calls. The callee and its arguments go in consecutive registers, where a function's frame will start.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, EvaluateAll, Finish, Own};
use super::displays::Display;
use crate::lang::bytecode::{Instruction, Shape};
use crate::lang::tree::{Call, Constant, ExprId, ExprKind};

enum Form {
    Plain,
    /// `object.method(…)`, which needs no bound method.
    Method(ExprId),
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
            ExprKind::Attribute(object, _) => Form::Method(object),
            _ => Form::Plain,
        }
    }

    /// The argument of `f(*iterable)`, which is not looked into until the keywords have been evaluated.
    fn lone_iterable(&self, call: &Call) -> Option<ExprId> {
        if let [only] = call.arguments[..] { self.is_starred(only).then_some(only) } else { None }
    }

    pub(super) fn plan_call(&mut self, id: ExprId, call: &'t Call) {
        let (arguments, span, form) = (&call.arguments[..], self.out.span, self.form(call));
        self.plan(&[Job::Keywords { call, index: 0, is_packed: matches!(form, Form::Packed) }, Finish(id)]);
        match form {
            Form::Method(object) => {
                self.plan(&[Evaluate(object), Job::LoadMethod(call.callee), EvaluateAll(arguments)])
            }
            Form::Plain => self.plan(&[Evaluate(call.callee), Own, EvaluateAll(arguments)]),
            Form::Packed => {
                self.plan(&[Job::Display(Display::Build(Shape::Dict, 0))]);
                match self.lone_iterable(call) {
                    Some(only) => self.plan(&[Evaluate(only), Own]),
                    None => self.plan_sequence(Shape::List, arguments),
                }
                self.plan(&[Evaluate(call.callee), Own, At(span)]);
            }
        }
    }

    /// Calls what is on the stack below `count` arguments.
    pub(super) fn call(&mut self, count: usize) {
        self.out.produce(1 + count, |to, _| Instruction::Call { to, callee: to, count: count as u32 });
    }

    pub(super) fn load_method(&mut self, callee: ExprId) {
        if let ExprKind::Attribute(_, name) = &self.expr(callee).kind {
            self.out.span = self.expr(callee).span;
            let attribute = self.attribute(name);
            self.out.apply(|callee, [object]| Instruction::LoadMethod { callee, object, attribute });
            self.out.push_slot();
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
        let form = self.form(call);
        let is_method = matches!(form, Form::Method(_));
        let places = (1 + u32::from(is_method) + count + 2 * keywords) as usize;
        match form {
            Form::Packed => {
                if self.lone_iterable(call).is_some() {
                    self.out.emit(Instruction::GatherArguments { callee: self.out.slot(2) });
                }
                self.out.produce(3, |callee, _| Instruction::CallPacked { callee })
            }
            _ if keywords > 0 => self.out.produce(places, |callee, _| Instruction::CallWithKeywords {
                is_method,
                callee,
                count,
                keywords,
            }),
            Form::Plain => self.call(call.arguments.len()),
            Form::Method(_) => {
                self.out.produce(places, |to, _| Instruction::CallMethod { to, callee: to, count })
            }
        }
    }
}
