//! Functions, and beginning and ending any code.

use super::Compiler;
use super::agenda::Job::{self, Evaluate};
use super::assembler::Assembler;
use crate::lang::bytecode::Instruction;
use crate::lang::tree::{Body, Constant, Function, NameId, Scope, ScopeId};
use crate::lang::unit::Code;

/// Longer prefixes are dropped from qualified names, or nested functions would take quadratic memory.
const MAX_NAME_PREFIX: usize = 200;

impl<'t> Compiler<'t> {
    pub(super) fn scope(&self, id: ScopeId) -> &'t Scope {
        &self.tree.scopes[id as usize]
    }

    /// `target` is the name that the definition binds. After `global f`, `f` is named as at the top level.
    pub(super) fn begin_code(
        &mut self,
        scope: &Scope,
        name: &str,
        target: Option<NameId>,
        prefix_suffix: &str,
    ) {
        let mut out = Assembler::new(scope.variables.len() + scope.captures.len());
        let is_global = target.is_some_and(|target| self.is_global(target));
        let name = format!("{}{name}", if is_global { "" } else { &self.out.name_prefix });
        if name.len() <= MAX_NAME_PREFIX {
            out.name_prefix = format!("{name}{prefix_suffix}");
        }
        out.span = self.out.span;
        out.code.name = self.constant(Constant::Str(name.into()));
        out.code.variables = scope.variables.len() as u32;
        out.code.captures = scope.captures.iter().map(|&variable| self.places.register(variable)).collect();
        self.places.assign(&scope.variables, 0);
        self.places.capture(&scope.captures, out.code.variables);
        self.enclosing.push(std::mem::replace(&mut self.out, out));
        self.make_cells(&scope.variables);
    }

    /// Returns the value on the stack, and goes back to the enclosing code.
    pub(super) fn end_code(&mut self, scope: &Scope) -> u32 {
        self.out.consume(|[value]| Instruction::Return { value });
        self.places.release(&scope.captures);
        if let Some(enclosing) = self.enclosing.pop() {
            self.finished.push(std::mem::replace(&mut self.out, enclosing).finish());
        }
        self.finished.len() as u32 - 1
    }

    /// Replaces a function's defaults on the stack with the function.
    pub(super) fn function(&mut self, function: &'t Function) {
        self.begin_function(function);
        match &function.body {
            Body::Lambda(value) => self.plan(&[Evaluate(*value), Job::EndLambda(function)]),
            Body::Block(body) => {
                let outer_blocks = std::mem::take(&mut self.blocks);
                self.block(body);
                self.blocks = outer_blocks;
                self.load_constant(&Constant::None);
                self.end_function(function);
            }
        }
    }

    #[inline(never)]
    fn begin_function(&mut self, function: &Function) {
        let (scope, signature) = (self.scope(function.scope), function.signature);
        self.begin_code(scope, &function.name, function.target, ".<locals>.");
        let count = signature.positional
            + signature.keyword_only
            + u32::from(signature.star_args)
            + u32::from(signature.star_keywords);
        let doc = function.doc.clone().map(|doc| self.constant(Constant::Str(doc)));
        let code: &mut Code = &mut self.out.code;
        code.doc = doc;
        code.is_generator = function.is_generator;
        code.signature = signature;
        code.parameters = scope.variables[..count as usize].to_vec();
        code.defaults = function.defaults.iter().map(|&(parameter, _)| parameter).collect();
        code.arity = (count == signature.positional).then_some(count);
        code.parameters.iter().for_each(|&parameter| self.places.learn(parameter));
    }

    #[inline(never)]
    pub(super) fn end_function(&mut self, function: &Function) {
        let code = self.end_code(self.scope(function.scope));
        self.out.produce(function.defaults.len(), |to, _| Instruction::MakeFunction { to, code, first: to });
    }
}
