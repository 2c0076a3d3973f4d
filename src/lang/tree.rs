//! The closed tree: all that can pass the gate. A module in it is a place in the registry, never a name.
//!
//! Expressions live in one flat list, so dropping them never recurses. Statements nest only by
//! indentation, which the guard bounds at 100 levels.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::{BinaryOp, CompareOp, Conversion, MemberId, ModuleId, Predefined, UnaryOp};
use crate::span::Span;

/// An index into [`Tree::exprs`].
pub(crate) type ExprId = u32;
/// An index into [`Tree::uses`]: one occurrence of a name.
pub(crate) type NameId = u32;
/// An index into [`Tree::variables`].
pub(crate) type VariableId = u32;
/// An index into [`Tree::scopes`]. The module is scope 0.
pub(crate) type ScopeId = u32;

/// An admitted program, with every name resolved.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub body: Vec<Stmt>,
    pub answer: Answer,
    pub exprs: Vec<Expr>,
    /// The variable that each occurrence of a name means.
    pub uses: Vec<VariableId>,
    pub variables: Vec<Variable>,
    pub scopes: Vec<Scope>,
    /// The variables of class bodies, each with the global that is read while it has no value.
    pub class_variables: BTreeMap<VariableId, VariableId>,
    pub is_library: bool,
}

/// Which value the host gets.
#[derive(Debug, Default)]
pub(crate) enum Answer {
    /// The value of a final expression statement, if there is one.
    #[default]
    Last,
    /// This global (`result`, which some statement assigns) if it ends up bound; else as `Last`.
    ResultOrLast(VariableId),
    /// The entry `name`: a global.
    Variable(VariableId),
    /// The entry `name()`: a global.
    Call(VariableId),
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Box<str>,
    /// The scope that owns it. Globals belong to scope 0.
    pub scope: ScopeId,
    /// A function or generator other than its owner uses it. Never set for a global.
    pub captured: bool,
    /// A global that needs a slot in the heap: other code than the top level's uses it, or it is predefined.
    pub shared: bool,
    /// It can change in the middle of an expression or become unbound again: it is a target of `:=`, `del`
    /// or `except … as`.
    pub volatile: bool,
    /// For a global, its meaning while it is unbound.
    pub predefined: Option<Predefined>,
    /// For a global, whether the program may need it from the host; `Program::names` lists these.
    pub input: bool,
    /// For a global, whether it is sure to be assigned before anything reads it, so that no input matters.
    pub is_set_first: bool,
}

/// The module, a function, a lambda, a class body, a comprehension, or the type parameters of a definition.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    /// The variables that it owns. A function's parameters come first, in the order positional,
    /// keyword-only, `*args`, `**kwargs`. A class body owns at most `__class__`; the rest are in its namespace.
    pub variables: Vec<VariableId>,
    /// For a scope with a frame: the outer variables, globals apart, that it or anything
    /// inside it uses. List, set and dict comprehensions run in their parent's frame, and have none.
    pub captures: Vec<VariableId>,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Targets are `Name`, `Attribute`, `Subscript`, or a `Tuple` or `List` of targets with at most one `Starred`.
#[derive(Debug)]
pub(crate) enum StmtKind {
    Expr(ExprId),
    /// Also what `def`, `class`, `type` and imports become.
    Assign {
        targets: Vec<ExprId>,
        value: ExprId,
    },
    AugAssign {
        target: ExprId,
        op: BinaryOp,
        value: ExprId,
    },
    Delete(Vec<ExprId>),
    /// `if` and each `elif`, flattened.
    If {
        branches: Vec<(ExprId, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: ExprId,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: ExprId,
        iterable: ExprId,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        otherwise: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
    /// Each manager, and its target.
    With {
        items: Vec<(ExprId, Option<ExprId>)>,
        body: Vec<Stmt>,
    },
    Match {
        subject: ExprId,
        cases: Vec<Case>,
    },
    Raise {
        exception: Option<ExprId>,
        cause: Option<ExprId>,
    },
    Assert {
        test: ExprId,
        message: Option<ExprId>,
    },
    Return(Option<ExprId>),
    Break,
    Continue,
    /// `pass`, and statements with no effect at run time: `global`, ignored imports, bare annotations.
    Pass,
}

#[derive(Debug)]
pub(crate) struct Handler {
    pub class: Option<ExprId>,
    pub name: Option<NameId>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Case {
    pub pattern: Pattern,
    /// The names that the pattern binds, once all of it has matched.
    pub captures: Vec<NameId>,
    pub guard: Option<ExprId>,
    pub body: Vec<Stmt>,
}

/// An index into [`Case::captures`].
pub(crate) type Capture = u32;

/// Patterns nest at most 100 deep.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum PatternKind {
    /// Compared by `==`, or by `is`.
    Value(CompareOp, ExprId),
    /// `pattern as name`, `name` or `_`.
    As(Option<Box<Pattern>>, Option<Capture>),
    Or(Box<[Pattern]>),
    /// The item at `star`, an `As`, takes all that the others leave.
    Sequence {
        items: Box<[Pattern]>,
        star: Option<u32>,
    },
    Mapping {
        keys: Box<[ExprId]>,
        values: Box<[Pattern]>,
        rest: Option<Capture>,
    },
    /// `names` are str constants, and belong to the last of `attributes`.
    Class {
        class: ExprId,
        names: Box<[ExprId]>,
        attributes: Box<[Pattern]>,
    },
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Constant(Constant),
    Name(NameId),
    /// `name := value`.
    Named(NameId, ExprId),
    /// What `import` binds.
    Module(ModuleId),
    /// A native of the library.
    Member(MemberId),
    Attribute(ExprId, Box<str>),
    Unary(UnaryOp, ExprId),
    Binary(ExprId, BinaryOp, ExprId),
    /// Two or more operands.
    And(Box<[ExprId]>),
    Or(Box<[ExprId]>),
    Compare(ExprId, Box<[(CompareOp, ExprId)]>),
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    List(Box<[ExprId]>),
    Tuple(Box<[ExprId]>),
    Set(Box<[ExprId]>),
    /// An entry with no key is `**mapping`.
    Dict(Box<[(Option<ExprId>, ExprId)]>),
    /// Only as an item of a list, tuple or set, or as a positional argument.
    Starred(ExprId),
    Subscript(ExprId, ExprId),
    /// Start, stop and step.
    Slice(Box<[Option<ExprId>; 3]>),
    /// An f-string: each part is a str `Constant` or a `Field`.
    Template(Box<[ExprId]>),
    /// A replacement field. Its `spec` is a `Template` or a str `Constant`.
    Field {
        value: ExprId,
        conversion: Option<Conversion>,
        spec: Option<ExprId>,
    },
    Call(Box<Call>),
    /// A `lambda`, or the value of a `def`.
    Function(Box<Function>),
    Comprehension(Box<Comprehension>),
    Yield(Option<ExprId>),
    YieldFrom(ExprId),
    Class(Box<Class>),
    Generic(Box<Generic>),
}

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    /// Never a value that fits `Int`.
    BigInt(Box<BigInt>),
    Float(f64),
    Imaginary(f64),
    Str(Box<str>),
    Bytes(Box<[u8]>),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub callee: ExprId,
    pub arguments: Vec<ExprId>,
    /// An entry with no name is `**mapping`. No name occurs twice.
    pub keywords: Vec<(Option<Box<str>>, ExprId)>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// `<lambda>` for a lambda.
    pub name: Box<str>,
    pub scope: ScopeId,
    pub signature: Signature,
    /// The default of each parameter that has one, by parameter index, in rising order.
    pub defaults: Vec<(u32, ExprId)>,
    pub body: Body,
    /// The name that a `def` binds.
    pub target: Option<NameId>,
    pub doc: Option<Box<str>>,
    pub is_generator: bool,
}

#[derive(Debug)]
pub(crate) struct Class {
    pub name: Box<str>,
    pub target: NameId,
    pub scope: ScopeId,
    /// The call that makes the class. The namespace that the body leaves is its last positional argument.
    pub builder: Call,
    pub body: Vec<Stmt>,
}

/// A definition with type parameters, which live in their parent's frame.
#[derive(Debug)]
pub(crate) struct Generic {
    pub scope: ScopeId,
    /// Each parameter, and its value.
    pub parameters: Vec<(NameId, ExprId)>,
    pub definition: ExprId,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signature {
    pub positional_only: u32,
    /// Includes the positional-only parameters.
    pub positional: u32,
    pub keyword_only: u32,
    pub star_args: bool,
    pub star_keywords: bool,
}

#[derive(Debug)]
pub(crate) enum Body {
    Lambda(ExprId),
    Block(Vec<Stmt>),
}

#[derive(Debug)]
pub(crate) struct Comprehension {
    pub scope: ScopeId,
    pub element: Element,
    /// At least one. The first one's iterable is evaluated in the enclosing scope.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Element {
    List(ExprId),
    Set(ExprId),
    Dict(ExprId, ExprId),
    Generator(ExprId),
    /// A generator expression that only a builtin sees. It runs in its parent's frame, as that builtin's loop.
    Fed(ExprId, Consumption),
}

/// What a builtin does with the items of a generator.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Consumption {
    /// `any` stops at the first true item, and `all` at the first false one.
    Until(bool),
    /// `next` takes the first item. Its default, if it has one, is a constant.
    First,
    Sum,
    /// `min` and `max` keep an item that compares like this with the best so far.
    Best(CompareOp),
    List,
    Tuple,
    Set,
    /// It takes all the items before it does anything else, so it can be given a list.
    Later,
}

#[derive(Debug)]
pub(crate) struct Clause {
    pub target: ExprId,
    pub iterable: ExprId,
    pub conditions: Vec<ExprId>,
}
