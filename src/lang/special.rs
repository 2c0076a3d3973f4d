//! The object protocol: the special methods through which syntax and builtins reach a value.
//!
//! Native classes and the program's own declare them alike, and `object` holds the defaults.

use super::{BinaryOp, CompareOp};
use Reach::{Library, Program};

/// Who may name a special method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// A program in `full`.
    Program,
    /// Only the standard library.
    Library,
}

table! {
    Special, reach: Reach {
        New "__new__" Program,
        Init "__init__" Program,
        InitSubclass "__init_subclass__" Program,
        PostInit "__post_init__" Program,
        ClassGetitem "__class_getitem__" Program,
        Repr "__repr__" Program,
        Str "__str__" Program,
        Format "__format__" Program,
        Bytes "__bytes__" Program,
        Eq "__eq__" Program,
        Ne "__ne__" Program,
        Lt "__lt__" Program,
        Le "__le__" Program,
        Gt "__gt__" Program,
        Ge "__ge__" Program,
        Hash "__hash__" Program,
        Bool "__bool__" Program,
        Len "__len__" Program,
        LengthHint "__length_hint__" Program,
        GetItem "__getitem__" Program,
        SetItem "__setitem__" Program,
        DelItem "__delitem__" Program,
        Missing "__missing__" Program,
        Contains "__contains__" Program,
        Iter "__iter__" Program,
        Next "__next__" Program,
        Reversed "__reversed__" Program,
        Call "__call__" Program,
        Enter "__enter__" Program,
        Exit "__exit__" Program,
        Neg "__neg__" Program,
        Pos "__pos__" Program,
        Abs "__abs__" Program,
        Invert "__invert__" Program,
        Int "__int__" Program,
        Float "__float__" Program,
        Complex "__complex__" Program,
        Index "__index__" Program,
        Round "__round__" Program,
        Trunc "__trunc__" Program,
        Floor "__floor__" Program,
        Ceil "__ceil__" Program,
        Copy "__copy__" Program,
        DeepCopy "__deepcopy__" Program,
        Replace "__replace__" Program,
        Add "__add__" Program,
        ReflectedAdd "__radd__" Program,
        InPlaceAdd "__iadd__" Program,
        Sub "__sub__" Program,
        ReflectedSub "__rsub__" Program,
        InPlaceSub "__isub__" Program,
        Mul "__mul__" Program,
        ReflectedMul "__rmul__" Program,
        InPlaceMul "__imul__" Program,
        TrueDiv "__truediv__" Program,
        ReflectedTrueDiv "__rtruediv__" Program,
        InPlaceTrueDiv "__itruediv__" Program,
        FloorDiv "__floordiv__" Program,
        ReflectedFloorDiv "__rfloordiv__" Program,
        InPlaceFloorDiv "__ifloordiv__" Program,
        Mod "__mod__" Program,
        ReflectedMod "__rmod__" Program,
        InPlaceMod "__imod__" Program,
        Pow "__pow__" Program,
        ReflectedPow "__rpow__" Program,
        InPlacePow "__ipow__" Program,
        LShift "__lshift__" Program,
        ReflectedLShift "__rlshift__" Program,
        InPlaceLShift "__ilshift__" Program,
        RShift "__rshift__" Program,
        ReflectedRShift "__rrshift__" Program,
        InPlaceRShift "__irshift__" Program,
        And "__and__" Program,
        ReflectedAnd "__rand__" Program,
        InPlaceAnd "__iand__" Program,
        Or "__or__" Program,
        ReflectedOr "__ror__" Program,
        InPlaceOr "__ior__" Program,
        Xor "__xor__" Program,
        ReflectedXor "__rxor__" Program,
        InPlaceXor "__ixor__" Program,
        MatMul "__matmul__" Program,
        ReflectedMatMul "__rmatmul__" Program,
        InPlaceMatMul "__imatmul__" Program,
        DivMod "__divmod__" Program,
        ReflectedDivMod "__rdivmod__" Program,
        Get "__get__" Library,
        Set "__set__" Library,
        Delete "__delete__" Library,
        SetName "__set_name__" Library,
        GetAttribute "__getattribute__" Library,
        GetAttr "__getattr__" Library,
        SetAttr "__setattr__" Library,
        DelAttr "__delattr__" Library,
        InstanceCheck "__instancecheck__" Library,
        SubclassCheck "__subclasscheck__" Library,
        MroEntries "__mro_entries__" Library,
    }
}

impl Special {
    /// The plain, reflected and in-place methods of an operator.
    pub fn of_operator(op: BinaryOp) -> [Special; 3] {
        use Special::*;
        match op {
            BinaryOp::Add => [Add, ReflectedAdd, InPlaceAdd],
            BinaryOp::Sub => [Sub, ReflectedSub, InPlaceSub],
            BinaryOp::Mul => [Mul, ReflectedMul, InPlaceMul],
            BinaryOp::Div => [TrueDiv, ReflectedTrueDiv, InPlaceTrueDiv],
            BinaryOp::FloorDiv => [FloorDiv, ReflectedFloorDiv, InPlaceFloorDiv],
            BinaryOp::Mod => [Mod, ReflectedMod, InPlaceMod],
            BinaryOp::Pow => [Pow, ReflectedPow, InPlacePow],
            BinaryOp::LShift => [LShift, ReflectedLShift, InPlaceLShift],
            BinaryOp::RShift => [RShift, ReflectedRShift, InPlaceRShift],
            BinaryOp::BitAnd => [And, ReflectedAnd, InPlaceAnd],
            BinaryOp::BitOr => [Or, ReflectedOr, InPlaceOr],
            BinaryOp::BitXor => [Xor, ReflectedXor, InPlaceXor],
            BinaryOp::MatMul => [MatMul, ReflectedMatMul, InPlaceMatMul],
        }
    }

    /// The plain and reflected methods of a rich comparison.
    pub fn of_comparison(op: CompareOp) -> [Special; 2] {
        use Special::*;
        match op {
            CompareOp::Eq | CompareOp::In | CompareOp::Is => [Eq, Eq],
            CompareOp::NotEq | CompareOp::NotIn | CompareOp::IsNot => [Ne, Ne],
            CompareOp::Lt => [Lt, Gt],
            CompareOp::LtEq => [Le, Ge],
            CompareOp::Gt => [Gt, Lt],
            CompareOp::GtEq => [Ge, Le],
        }
    }
}

/// The dunders that `full` admits besides special methods. None of them leads to anything but data and classes.
pub(crate) const PLAIN_DUNDERS: [&str; 8] = [
    "__all__",
    "__cause__",
    "__class__",
    "__context__",
    "__doc__",
    "__match_args__",
    "__name__",
    "__slots__",
];

pub(crate) fn is_dunder(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// Whether a program in `full` may use this name, in its source or as a run-time string.
///
/// The library's private attributes begin with `<`, which no source can spell.
pub(crate) fn is_reachable(name: &str) -> bool {
    if !is_dunder(name) {
        return !name.starts_with('<');
    }
    PLAIN_DUNDERS.contains(&name) || Special::named(name).is_some_and(|special| special.reach() == Program)
}
