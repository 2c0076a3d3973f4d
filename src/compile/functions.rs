//! Functions, comprehensions, and the loops that comprehensions share with `for`.

use super::Compiler;
use super::agenda::Job::{self, At, Evaluate, Pop};
use super::assembler::{Assembler, Label};
use super::displays::Display;
use crate::lang::bytecode::{Code, Instruction, Reg};
use crate::lang::tree::{
    Body, Comprehension, Constant, Element, ExprId, ExprKind, Function, NameId, Scope, ScopeId,
};
use crate::span::Span;

/// Longer prefixes are dropped from qualified names, or nested functions would take quadratic memory.
const MAX_NAME_PREFIX: usize = 200;

/// A loop over an iterator. Its test is at the bottom, so that each round takes one jump.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next: Label,
    body: u32,
    item: Reg,
    iterator: Reg,
    span: Span,
}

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

    /// Starts a comprehension whose first iterator is on the stack, above its result if it has one.
    pub(super) fn comprehension(&mut self, of: &'t Comprehension) {
        let scope = self.scope(of.scope);
        if let Element::Generator(_) = of.element {
            self.begin_code(scope, "<genexpr>", None, ".");
            self.out.code.is_generator = true;
            // The VM puts the iterator in the generator's first temporary.
            let iterator = self.out.push_slot();
            return self
                .plan(&[Job::Clause { of, index: 0, iterator, result: iterator }, Job::EndGenerator(of)]);
        }
        let (result, iterator) = (self.out.slot(1), self.out.slot(0));
        self.push_variables(scope);
        self.plan(&[Job::Clause { of, index: 0, iterator, result }, Pop(1 + scope.variables.len())]);
    }

    /// Makes room on the stack for the variables of a scope that has no frame of its own.
    pub(super) fn push_variables(&mut self, scope: &Scope) {
        self.places.assign(&scope.variables, self.out.next_register());
        scope.variables.iter().for_each(|_| self.out.produce(0, |to, _| Instruction::Clear { to }));
        self.make_cells(&scope.variables);
    }

    pub(super) fn end_generator(&mut self, of: &Comprehension) {
        let code = self.end_code(self.scope(of.scope));
        self.out.apply(|to, [iterator]| Instruction::MakeGenerator { to, code, iterator });
    }

    pub(super) fn clause(&mut self, of: &'t Comprehension, index: usize, iterator: Reg, result: Reg) {
        let clause = &of.clauses[index];
        let (cycle, store) = self.begin_loop(clause.target, clause.iterable, iterator);
        self.plan(&[Job::EndLoop(cycle)]);
        if let Some(inner) = of.clauses.get(index + 1) {
            let iterator = self.out.next_register() - u32::from(store.is_some());
            self.plan(&[Job::Clause { of, index: index + 1, iterator, result }, Pop(1)]);
            self.plan(&[Job::IterateOver(inner.iterable)]);
        } else {
            match of.element {
                Element::Generator(item) => self.plan(&[Evaluate(item), Job::Yield]),
                Element::List(item) | Element::Set(item) => {
                    self.plan(&[
                        Evaluate(item),
                        At(self.expr(item).span),
                        Job::Display(Display::Append(result)),
                    ]);
                }
                Element::Dict(key, value) => {
                    self.plan(&[
                        Evaluate(key),
                        Evaluate(value),
                        At(self.expr(key).span),
                        Job::Display(Display::Insert(result)),
                    ]);
                }
            }
        }
        self.plan(&[Job::TestAll { tests: &clause.conditions, when: false, target: cycle.next }]);
        self.plan(store.as_slice());
    }

    /// Pushes an iterator over an expression.
    pub(super) fn iterate_over(&mut self, iterable: ExprId) {
        self.out.span = self.expr(iterable).span;
        self.plan(&[At(self.out.span), Job::Iterate]);
        match &self.expr(iterable).kind {
            ExprKind::Set(items) => self.plan_set(items, true),
            _ => self.plan(&[Evaluate(iterable)]),
        }
    }

    /// Starts a loop's body. The job, if any, stores the item in the target.
    pub(super) fn begin_loop(
        &mut self,
        target: ExprId,
        iterable: ExprId,
        iterator: Reg,
    ) -> (Loop, Option<Job<'t>>) {
        let (body, next) = (self.label(), self.label());
        self.jump(next);
        self.bind(body);
        let direct =
            if let ExprKind::Name(name) = self.expr(target).kind { self.claim_register(name) } else { None };
        let item = direct.unwrap_or_else(|| self.out.push_slot());
        (
            Loop { next, body: body.id, item, iterator, span: self.expr(iterable).span },
            direct.is_none().then_some(Job::Store(target)),
        )
    }

    pub(super) fn end_loop(&mut self, Loop { next, body, item, iterator, span }: Loop) {
        self.bind(next);
        self.out.span = span;
        self.out.emit(Instruction::Next { to: item, iterator, target: body });
    }
}
