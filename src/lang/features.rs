//! The syntax that needs more than `strict`: its lowest profile, and how the gate refuses it.

use crate::profile::Profile::{self, Calc, Full, Script};

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    /// The lowest profile that admits it, if any does.
    pub profile: Option<Profile>,
    /// The stable code of a refusal. Statements and expressions never share one.
    pub code: &'static str,
    /// What messages and `describe` call it.
    pub name: &'static str,
    pub hint: &'static str,
}

macro_rules! features {
    ($($id:ident $profile:expr, $code:literal, $name:literal, $hint:literal;)*) => {
        impl Feature {
            $(pub const $id: Feature = Feature { profile: $profile, code: $code, name: $name, hint: $hint };)*
            pub const ALL: &[Feature] = &[$(Feature::$id,)*];
        }
    };
}

features! {
    ASSIGNMENT Some(Calc), "statement", "assignment to names other than `result`", "write one expression: `result = <expression>`";
    MATH_IMPORT Some(Calc), "import", "`import math`", "remove the import; write a root as `x ** 0.5`";
    NAME Some(Calc), "name", "variables", "write the value itself";
    CALL Some(Calc), "call", "calls", "use only literals and operators";
    ATTRIBUTE Some(Calc), "attribute", "methods and attributes", "use only literals and operators";
    SUBSCRIPT Some(Calc), "expression", "subscripts and slices", "write the item itself";
    CONDITIONAL Some(Calc), "expression", "conditional expressions", "write the branch that applies";
    UNPACKING Some(Calc), "expression", "`*` and `**` unpacking", "write the items out";
    F_STRING Some(Calc), "expression", "f-strings", "use `%` formatting, as in `'%.2f' % 1.5`";
    COMPREHENSION Some(Calc), "expression", "comprehensions and generator expressions", "write the items out";
    LAMBDA Some(Calc), "expression", "`lambda`", "write the value itself";
    BIT_OPERATOR Some(Calc), "operator", "the operators `& | ~ << >>`", "use arithmetic, `and`, `or` or `not`";
    CARET Some(Calc), "operator", "`^` (exclusive or)", "for a power, write `**`";

    EXPRESSION_STATEMENT Some(Script), "statement", "a bare expression that is not the answer", "assign the value: `result = <expression>`";
    AUGMENTED_ASSIGNMENT Some(Script), "statement", "augmented assignment", "use a plain `=`";
    ANNOTATED_ASSIGNMENT Some(Script), "statement", "annotations", "remove the annotation";
    UNPACKING_ASSIGNMENT Some(Script), "statement", "unpacking assignment", "assign one name at a time";
    DEF Some(Script), "statement", "`def`", "compute the answer directly: `result = <expression>`";
    IF Some(Script), "statement", "`if` statements", "compute the answer in an expression";
    LOOP Some(Script), "statement", "`for` and `while` loops", "compute the answer in an expression";
    TRY Some(Script), "statement", "`try`", "keep only the code that computes the answer";
    RAISE Some(Script), "statement", "`raise` and `assert`", "remove the statement";
    DELETE Some(Script), "statement", "`del`", "remove the statement";
    DECLARATION Some(Script), "statement", "`global` and `nonlocal`", "remove the statement";
    PASS Some(Script), "statement", "`pass`", "remove the statement";
    TYPING_IMPORT Some(Script), "import", "imports of `typing`", "remove the import";
    ITEM_ASSIGNMENT Some(Script), "expression", "assignment to an item", "build a new container instead";
    MUTATING_METHOD Some(Script), "attribute", "methods that mutate", "build a new value, as with `xs + [x]` or `sorted(xs)`";
    WALRUS Some(Script), "expression", "`:=`", "write the expression without naming it";
    IDENTITY Some(Script), "operator", "`is` between two variables", "compare with `==` or `!=`";

    LIBRARY_IMPORT Some(Full), "import", "imports of the standard library", "compute the answer without the module";
    CLASS Some(Full), "statement", "`class`", "use plain values, such as tuples and dicts";
    WITH Some(Full), "statement", "`with`", "there are no files or other resources to open";
    MATCH Some(Full), "statement", "`match`", "compare the values with `==`";
    DECORATOR Some(Full), "statement", "decorators", "remove the decorator; to memoise, keep a dict";
    TYPE_SYNTAX Some(Full), "statement", "`type` statements and type parameters", "remove the type";
    SPECIAL_NAME Some(Full), "dunder", "special methods, such as `__init__`", "work with plain values and operators";
    ATTRIBUTE_ASSIGNMENT Some(Full), "attribute", "assignment to an attribute", "keep the value in a variable";
    YIELD Some(Full), "expression", "`yield`", "build a list and return it";
    ELLIPSIS Some(Full), "expression", "`...`", "write the code or the items out in full";
    MATRIX_PRODUCT Some(Full), "operator", "`@`", "to multiply numbers, write `*`";
    LITERAL_IDENTITY Some(Full), "operator", "`is` with a literal other than None, True or False", "compare with `==` or `!=`";

    IMPORT None, "import", "other imports", "compute the answer without the module";
    ASYNC None, "statement", "`async`", "remove `async` and `await`";
    EXCEPTION_GROUP None, "statement", "`except*`", "write a plain `except`";
    METACLASS None, "statement", "metaclasses", "inherit from `abc.ABC`, or use `__init_subclass__` or a decorator";
    DUNDER None, "dunder", "dunders that look into objects, such as `__dict__`, `__mro__` and `__getattr__`", "use plain attributes and methods";
    AWAIT None, "expression", "`await` and `async for`", "remove `async` and `await`";
    COMPUTED_ANNOTATION None, "expression", "computation in an annotation", "write a plain type, or remove the annotation";
}
