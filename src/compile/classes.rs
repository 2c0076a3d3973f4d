//! Classes and type parameters. A class's body is a code that fills a dict, its first temporary, and returns it.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, Finish, Own};
use super::assembler::Label;
use super::displays::Display;
use crate::lang::CompareOp;
use crate::lang::bytecode::{Instruction, Shape};
use crate::lang::tree::{Class, Constant, ExprId, Generic, VariableId};

impl<'t> Compiler<'t> {
    /// The bases and the keywords are evaluated before the body runs.
    pub(super) fn plan_class(&mut self, id: ExprId, class: &'t Class) {
        let (call, here) = (&class.builder, At(self.out.span));
        let keywords = Job::Keywords { call, index: 0, is_packed: true };
        self.plan(&[
            Job::Display(Display::Build(Shape::Dict, 0)),
            keywords,
            here,
            Job::ClassBody(class),
            Finish(id),
        ]);
        self.plan_sequence(Shape::List, &call.arguments);
        self.plan(&[Evaluate(call.callee), Own]);
    }

    pub(super) fn class_body(&mut self, class: &'t Class) {
        self.begin_class(class);
        let outer_blocks = std::mem::take(&mut self.blocks);
        self.block(&class.body);
        self.blocks = outer_blocks;
        self.end_class(class);
    }

    #[inline(never)]
    fn begin_class(&mut self, class: &Class) {
        self.begin_code(self.scope(class.scope), &class.name, Some(class.target), ".");
        self.out.code.arity = Some(0);
        self.build(Shape::Dict, 0);
        let constant = self.out.code.name;
        self.out.produce(0, |to, _| Instruction::LoadConstant { to, constant });
        self.store_in_namespace("__qualname__");
    }

    #[inline(never)]
    fn end_class(&mut self, class: &Class) {
        let scope = self.scope(class.scope);
        if let [cell] = scope.variables[..] {
            self.out.push_alias(self.places.register(cell));
            self.store_in_namespace("__classcell__");
        }
        let code = self.end_code(scope);
        self.out.produce(0, |to, _| Instruction::MakeFunction { to, code, first: to });
        self.call(0);
        self.display(Display::Append(self.out.slot(2)));
    }

    pub(super) fn store_in_namespace(&mut self, name: &str) {
        let container = self.out.first_temporary;
        self.load_constant(&Constant::Str(name.into()));
        self.out.consume(|[from, key]| Instruction::StoreSubscript { container, key, from });
    }

    /// Pushes a variable's name, and jumps unless the namespace has it.
    fn find_in_namespace(&mut self, variable: VariableId, missing: Label) {
        self.load_constant(&Constant::Str(self.tree.variables[variable as usize].name.clone()));
        let (left, right) = (self.out.slot(0), self.out.first_temporary);
        self.out.produce(0, |to, _| Instruction::Compare { op: CompareOp::In, to, left, right });
        self.branch(None, false, missing);
    }

    pub(super) fn load_class_variable(&mut self, variable: VariableId, global: VariableId) {
        let (container, missing, end) = (self.out.first_temporary, self.label(), self.label());
        self.find_in_namespace(variable, missing);
        self.out.apply(|to, [key]| Instruction::Subscript { to, container, key });
        self.jump(end);
        self.bind(missing);
        let global = self.places.register(global);
        self.out.produce(1, |to, _| Instruction::LoadGlobal { to, global });
        self.bind(end);
    }

    pub(super) fn delete_class_variable(&mut self, variable: VariableId, global: VariableId) {
        let (container, missing, end) = (self.out.first_temporary, self.label(), self.label());
        self.find_in_namespace(variable, missing);
        self.out.consume(|[key]| Instruction::DeleteSubscript { container, key });
        self.jump(end);
        self.bind(missing);
        // The error is worded as for the global.
        self.out.produce(0, |to, _| Instruction::Clear { to });
        self.out.consume(|[register]| Instruction::Check { register, variable: global, is_free: false });
        self.bind(end);
    }

    pub(super) fn plan_generic(&mut self, generic: &'t Generic) {
        let scope = self.scope(generic.scope);
        self.push_variables(scope);
        self.plan(&[Evaluate(generic.definition), Job::Lower(scope.variables.len())]);
        for &(name, value) in generic.parameters.iter().rev() {
            self.plan(&[Evaluate(value), Job::StoreName(name)]);
        }
    }
}
