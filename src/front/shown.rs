//! The entry `<shown>`: the answer that an agent's tool shows.
//!
//! It is the final expression; but if that is missing or `None`, and the program never called `print`, it is
//! `result`. The default rule prefers `result` whenever it is bound, so an admitted program is rewritten to:
//!
//! ```text
//! printed = False
//! ...                     # each print(…) is (printed := print)(…)
//! last = <the final expression, or None>
//! if printed or last is not None: result = last
//! last
//! ```

use crate::lang::CompareOp;
use crate::lang::tree::{
    Answer, Constant, Expr, ExprId, ExprKind, NameId, Stmt, StmtKind, Tree, Variable, VariableId,
};
use crate::span::Span;

pub(super) const ENTRY: &str = "<shown>";

pub(super) fn prefer_final_expression(tree: &mut Tree) {
    let Answer::ResultOrLast(result) = tree.answer else { return };
    let (printed, last) = (hidden_global(tree), hidden_global(tree));
    let result = occurrence(tree, result);
    note_printing(tree, printed);

    let none = add(tree, ExprKind::Constant(Constant::None));
    let value = match tree.body.pop_if(|last| matches!(last.kind, StmtKind::Expr(_))) {
        Some(Stmt { kind: StmtKind::Expr(value), .. }) => value,
        _ => none,
    };
    let no = add(tree, ExprKind::Constant(Constant::Bool(false)));
    let [printed, last, result] = [printed, last, result].map(|name| add(tree, ExprKind::Name(name)));
    let has_value = add(tree, ExprKind::Compare(last, [(CompareOp::IsNot, none)].into()));
    let is_enough = add(tree, ExprKind::Or([printed, has_value].into()));

    let statement = |kind| Stmt { kind, span: Span::default() };
    let assign = |target, value| statement(StmtKind::Assign { targets: vec![target], value });
    tree.body.insert(0, assign(printed, no));
    tree.body.extend([
        assign(last, value),
        statement(StmtKind::If {
            branches: vec![(is_enough, vec![assign(result, last)])],
            otherwise: vec![],
        }),
        statement(StmtKind::Expr(last)),
    ]);
}

fn note_printing(tree: &mut Tree, printed: NameId) {
    for index in 0..tree.exprs.len() {
        if let ExprKind::Call(call) = &tree.exprs[index].kind
            && let Expr { kind: ExprKind::Name(name), span } = tree.exprs[call.callee as usize]
            && let variable = &tree.variables[tree.uses[name as usize] as usize]
            && variable.predefined.is_some()
            && &*variable.name == "print"
        {
            let callee = call.callee as usize;
            tree.exprs.push(Expr { kind: ExprKind::Name(name), span });
            tree.exprs[callee].kind = ExprKind::Named(printed, (tree.exprs.len() - 1) as ExprId);
        }
    }
}

/// Its name is no identifier, and too unlike one to be suggested for a typo.
fn hidden_global(tree: &mut Tree) -> NameId {
    let id = tree.variables.len() as VariableId;
    tree.variables.push(Variable {
        name: "<a hidden variable>".into(),
        scope: 0,
        captured: false,
        shared: true,
        volatile: true,
        predefined: None,
        input: false,
    });
    tree.scopes[0].variables.push(id);
    occurrence(tree, id)
}

fn occurrence(tree: &mut Tree, variable: VariableId) -> NameId {
    tree.uses.push(variable);
    (tree.uses.len() - 1) as NameId
}

fn add(tree: &mut Tree, kind: ExprKind) -> ExprId {
    tree.exprs.push(Expr { kind, span: Span::default() });
    (tree.exprs.len() - 1) as ExprId
}
