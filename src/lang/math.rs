//! The members of `math`, which `calc` and `script` admit.

use std::f64::consts;

table! {
    MathFunction {
        Acos "acos",
        Acosh "acosh",
        Asin "asin",
        Asinh "asinh",
        Atan "atan",
        Atan2 "atan2",
        Atanh "atanh",
        Cbrt "cbrt",
        Ceil "ceil",
        Comb "comb",
        Copysign "copysign",
        Cos "cos",
        Cosh "cosh",
        Degrees "degrees",
        Dist "dist",
        Erf "erf",
        Erfc "erfc",
        Exp "exp",
        Exp2 "exp2",
        Expm1 "expm1",
        Fabs "fabs",
        Factorial "factorial",
        Floor "floor",
        Fma "fma",
        Fmod "fmod",
        Frexp "frexp",
        Fsum "fsum",
        Gamma "gamma",
        Gcd "gcd",
        Hypot "hypot",
        Isclose "isclose",
        Isfinite "isfinite",
        Isinf "isinf",
        Isnan "isnan",
        Isqrt "isqrt",
        Lcm "lcm",
        Ldexp "ldexp",
        Lgamma "lgamma",
        Log "log",
        Log10 "log10",
        Log1p "log1p",
        Log2 "log2",
        Modf "modf",
        Nextafter "nextafter",
        Perm "perm",
        Pow "pow",
        Prod "prod",
        Radians "radians",
        Remainder "remainder",
        Sin "sin",
        Sinh "sinh",
        Sqrt "sqrt",
        Sumprod "sumprod",
        Tan "tan",
        Tanh "tanh",
        Trunc "trunc",
        Ulp "ulp",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MathMember {
    Function(MathFunction),
    /// An index into [`MathMember::CONSTANTS`].
    Constant(u8),
}

impl MathMember {
    pub const CONSTANTS: [(&str, f64); 5] = [
        ("e", consts::E),
        ("inf", f64::INFINITY),
        ("nan", f64::from_bits(0x7ff8 << 48)),
        ("pi", consts::PI),
        ("tau", consts::TAU),
    ];

    pub fn all() -> impl Iterator<Item = MathMember> {
        let functions = MathFunction::ALL.iter().copied().map(MathMember::Function);
        functions.chain((0..Self::CONSTANTS.len() as u8).map(MathMember::Constant))
    }

    pub fn named(name: &str) -> Option<Self> {
        let constant = || Self::CONSTANTS.iter().position(|(known, _)| *known == name);
        MathFunction::named(name).map(Self::Function).or_else(|| Some(Self::Constant(constant()? as u8)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Function(function) => function.name(),
            Self::Constant(index) => Self::CONSTANTS[usize::from(index)].0,
        }
    }
}
