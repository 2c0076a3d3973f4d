//! `class`, and `super()`.

use rustpython_parser::ast::{self, Expr};

use super::{Lowering, PLACEHOLDER};
use crate::front::gate::{Place, Usage};
use crate::front::names::{MODULE, Role, ScopeKind};
use crate::front::{Refusal, span_of};
use crate::lang::tree::{Call, Class, Constant, ExprId, ExprKind, ScopeId, Stmt, StmtKind};
use crate::library;
use crate::span::Span;

/// Mangling copies a class's name into each private name inside it.
const MAX_NAME_BYTES: usize = 200;

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn class(&mut self, class: &'a ast::StmtClassDef, outer: ScopeId) -> StmtKind {
        let span = self.gate.first_line(span_of(class));
        let decorators = self.values(&class.decorator_list, outer);
        let generic = self.open_generic(&class.type_params, outer, span);
        let generic_base = self.generic_base(&class.type_params, generic.scope, span);
        let builder = self.builder(class, generic_base, generic.scope, span);
        let scope = self.open_class(&class.name, generic.scope, span);

        let outer_has_annotations = std::mem::take(&mut self.has_annotations);
        let mut body = self.block(&class.body, Place { scope, ..Place::default() });
        self.add_prologue(&class.body, &mut body, scope, span);
        self.has_annotations = outer_has_annotations;

        let (name, target) =
            (class.name.as_str().into(), self.declare(&class.name, outer, Role::Assign, span));
        let value = self.add(ExprKind::Class(Box::new(Class { name, target, scope, builder, body })), span);
        let value = self.close_generic(generic, value, span);
        self.decorate(target, value, &decorators, span)
    }

    fn open_class(&mut self, name: &'a str, outer: ScopeId, span: Span) -> ScopeId {
        self.count_large_form(span);
        let scope = self.open_scope(ScopeKind::Class, outer, span);
        if name.len() <= MAX_NAME_BYTES {
            self.names.update(scope, |class| class.class = Some(name));
        } else {
            self.gate.fail(Refusal::nesting(MAX_NAME_BYTES, "bytes in the name of a class", span));
        }
        scope
    }

    #[inline(never)]
    fn builder(
        &mut self,
        class: &'a ast::StmtClassDef,
        last_base: Option<ExprId>,
        scope: ScopeId,
        span: Span,
    ) -> Call {
        let native = library::module("_runtime").and_then(|runtime| library::member(runtime, "build_class"));
        let callee = self.add(native.map_or(PLACEHOLDER, |(member, _)| ExprKind::Member(member)), span);
        if let (Some(base), Some(first)) = (class.bases.last(), class.body.first())
            && let calls = &self.notes.generator_calls
            && let Some(&end) = calls.get(calls.partition_point(|&end| end <= span_of(base).end))
            && class.keywords.is_empty()
            && end <= span_of(first).start
            && base.is_generator_exp_expr()
        {
            self.gate.invalid("invalid syntax", span_of(base));
        }
        let mut bases = self.expressions(&class.bases, scope, Usage::Item);
        bases.extend(last_base);
        let arguments = vec![self.text(&class.name, span), self.add(ExprKind::Tuple(bases.into()), span)];
        let keyword =
            |keyword: &'a ast::Keyword| (self.keyword_name(keyword), self.value(&keyword.value, scope));
        Call { callee, arguments, keywords: class.keywords.iter().map(keyword).collect() }
    }

    #[inline(never)]
    fn add_prologue(&mut self, source: &[ast::Stmt], body: &mut Vec<Stmt>, scope: ScopeId, span: Span) {
        let mut names = vec![("__module__", self.text(self.module_name(), span))];
        if self.has_annotations {
            names.push(("__annotations__", self.add(ExprKind::Dict(Box::default()), span)));
        }
        names.extend(self.doc(source).map(|doc| ("__doc__", self.text(&doc, span))));
        let prologue: Vec<_> =
            names.into_iter().map(|(name, value)| self.define(name, scope, value, span)).collect();
        body.splice(..0, prologue);
    }

    /// In a class, the statement that keeps an annotation's text, from which `dataclass` finds the fields.
    pub(super) fn note_annotation(&mut self, name: &str, annotation: Span, scope: ScopeId) -> Option<Stmt> {
        self.names.kind(scope).filter(|&kind| kind == ScopeKind::Class)?;
        self.has_annotations = true;
        let annotations = self.read("__annotations__", scope, annotation);
        let key = self.text(&self.names.mangle(name, scope), annotation);
        let target = self.add(ExprKind::Subscript(annotations, key), annotation);
        let value = self.text(self.gate.text(annotation), annotation);
        Some(Stmt { kind: StmtKind::Assign { targets: vec![target], value }, span: annotation })
    }

    /// In the library, the private names in `__slots__` are spelt as they are everywhere else.
    pub(super) fn hide_slots(&mut self, targets: &[Expr], value: ExprId) {
        if let ([Expr::Name(name)], Some(_)) = (targets, self.gate.library)
            && name.id.as_str() == "__slots__"
            && let ExprKind::Tuple(slots) | ExprKind::List(slots) = &self.notes.exprs[value as usize].kind
        {
            for slot in slots.clone() {
                if let ExprKind::Constant(Constant::Str(name)) = &mut self.notes.exprs[slot as usize].kind {
                    *name = self.names.mangle(name, MODULE).into();
                }
            }
        }
    }

    /// If this is `super()` in a method, gives `super(__class__, self)`. Anywhere else, `super` itself objects.
    pub(super) fn bare_super(
        &mut self,
        call: &ast::ExprCall,
        scope: ScopeId,
        callee: ExprId,
    ) -> Option<ExprId> {
        let is_bare = call.args.is_empty() && call.keywords.is_empty() && self.is_full();
        call.func.as_name_expr().filter(|name| is_bare && name.id.as_str() == "super")?;
        let (span, frame) = (span_of(call), self.names.frame_scope(scope));
        let method = self.names.nested(frame).filter(|method| method.class.is_some())?;
        if method.kind == ScopeKind::Generator {
            let refusal =
                Refusal::unsupported("`super()` in a generator expression has no instance to use", span);
            self.gate.fail(refusal.hint("name the class and the instance, as in `super(C, self)`"));
        }
        let (instance, ExprKind::Name(name)) =
            (method.first_parameter?, &self.notes.exprs[callee as usize].kind)
        else {
            return None;
        };
        let name = *name;
        let arguments = vec![self.read("__class__", frame, span), self.read(instance, frame, span)];
        let id = self.add(ExprKind::Call(Box::new(Call { callee, arguments, keywords: Vec::new() })), span);
        self.supers.push((id, name));
        Some(id)
    }
}
