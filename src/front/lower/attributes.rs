//! `object.name`: an attribute, a member of a module, or under the `fields` option a dict's key.

use rustpython_parser::ast;

use super::Lowering;
use super::expressions::Context;
use crate::front::gate::{Member, Usage};
use crate::front::span_of;
use crate::lang::tree::{Call, Constant, ExprId, ExprKind, NameId};
use crate::lang::{CompareOp, is_dunder};
use crate::library::{self, Presence};
use crate::span::Span;

/// How far back a dotted path is searched for its root, as in `scipy.stats.norm.cdf`.
const MAX_PATH: usize = 4;

impl<'a> Lowering<'a> {
    pub(super) fn attribute(
        &mut self,
        attribute: &'a ast::ExprAttribute,
        context: Context,
        receiver: ExprId,
    ) -> ExprKind {
        let (name, is_direct) = (attribute.attr.as_str(), attribute.value.is_name_expr());
        let is_read = !context.usage.is_target() && !is_dunder(name);
        let is_field = is_read && self.gate.options.fields && context.usage != Usage::Callee;
        let may_be_member = if self.is_full() { is_direct } else { library::attribute(name).is_none() };
        if may_be_member && is_read {
            let span = self.gate.attribute_span(attribute);
            self.members.push(Member { name, span, root: self.root(attribute), is_direct, is_field });
        }
        let (span, receiver) =
            (span_of(attribute), self.datetime_module(attribute, receiver).unwrap_or(receiver));
        let name = self.names.mangle(name, context.scope);
        let field = is_field.then(|| self.field(receiver, &name, span)).flatten();
        field.unwrap_or_else(|| ExprKind::Attribute(receiver, name.into()))
    }

    /// The name that a dotted path starts with. It is the last one recorded, as the path holds no other.
    fn root(&self, attribute: &ast::ExprAttribute) -> Option<NameId> {
        let path =
            std::iter::successors(Some(&*attribute.value), |node| Some(&*node.as_attribute_expr()?.value));
        let root = path.take(MAX_PATH).find(|node| node.is_name_expr())?;
        (self.names.uses.last()?.span == span_of(root)).then(|| (self.names.uses.len() - 1) as NameId)
    }

    fn field(&mut self, receiver: ExprId, name: &str, span: Span) -> Option<ExprKind> {
        let (read, _) = library::member(library::module("_fields")?, "read")?;
        let is_attribute = ExprKind::Constant(Constant::Bool(self.gate.admits_attribute(name)));
        let arguments = vec![receiver, self.text(name, span), self.add(is_attribute, span)];
        let callee = self.add(ExprKind::Member(read), span);
        Some(ExprKind::Call(Box::new(Call { callee, arguments, keywords: Vec::new() })))
    }

    /// With no import, people write both `datetime(…)` and `datetime.date(…)`. So before a member of the module,
    /// the class stands for the module.
    fn datetime_module(&mut self, attribute: &ast::ExprAttribute, receiver: ExprId) -> Option<ExprId> {
        let name = attribute.value.as_name_expr().filter(|name| name.id.as_str() == "datetime")?;
        let is_bare = !self.has_imported_datetime && !self.gate.is_from_earlier_cell(&name.id);
        let module = self.gate.added_module(&name.id).filter(|_| is_bare)?;
        (library::presence(module, &attribute.attr) == Presence::Present).then_some(())?;
        let span = span_of(name);
        let class = self.add(ExprKind::Member(library::member(module, &name.id)?.0), span);
        let test = self.add(ExprKind::Compare(receiver, [(CompareOp::Is, class)].into()), span);
        let then = self.add(ExprKind::Module(module), span);
        Some(self.add(ExprKind::Conditional { test, then, otherwise: receiver }, span))
    }
}
