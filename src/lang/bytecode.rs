//! The instructions of the register machine, and the code that holds them.
//!
//! A frame's registers are its variables, then the cells that it captured, then its temporaries. The
//! module's variables are the globals. An instruction reads all of its operands before it writes.

use super::tree::{Attribute, Constant, Signature, Variable, VariableId};
use super::{BinaryOp, CompareOp, Conversion, MathMember, Method, UnaryOp};
use crate::span::Span;

/// A register of the current frame.
pub(crate) type Reg = u32;
/// An index into [`Code::instructions`].
pub(crate) type Address = u32;

/// Stands for an optional operand that is absent.
pub(crate) const NO_REG: Reg = Reg::MAX;

#[derive(Debug)]
pub(crate) struct Bytecode {
    /// The module's code is the last.
    pub codes: Vec<Code>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    /// The variable in each of the module's first registers.
    pub globals: Vec<VariableId>,
    /// A global that is the answer if it is bound when the module returns.
    pub result: Option<Reg>,
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub sites: Vec<Site>,
    /// In order. Each lasts until the next begins.
    pub regions: Vec<(Address, Region)>,
    pub variables: u32,
    pub registers: u32,
    /// The registers of the enclosing frame that hold the cells to capture.
    pub captures: Vec<Reg>,
    /// The constant that holds the qualified name.
    pub name: u32,
    pub signature: Signature,
    pub parameters: Vec<VariableId>,
    /// The parameters that have a default, in order.
    pub defaults: Vec<u32>,
    /// The number of parameters, if all are positional.
    pub arity: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Empty for an instruction with no place in the source.
    pub span: Span,
    /// The registers from this one up hold nothing needed when the instruction starts.
    pub live: u32,
}

/// How a stretch of code treats exceptions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    /// Where an exception goes, and the register that receives it.
    pub handler: Option<(Address, Reg)>,
    /// The register of the exception being handled, for a bare `raise`.
    pub handling: Option<Reg>,
}

impl Code {
    pub fn region_at(&self, address: Address) -> Region {
        let after = self.regions.partition_point(|&(start, _)| start <= address);
        after.checked_sub(1).map(|index| self.regions[index].1).unwrap_or_default()
    }
}

/// What a display or a comprehension builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    List,
    Tuple,
    Set,
    /// From keys and values in turn.
    Dict,
    Slice,
    /// From strings, joined.
    Str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Move {
        to: Reg,
        from: Reg,
    },
    Clear {
        to: Reg,
    },
    LoadNone {
        to: Reg,
    },
    LoadBool {
        to: Reg,
        value: bool,
    },
    LoadInt {
        to: Reg,
        value: i64,
    },
    LoadFloat {
        to: Reg,
        value: f64,
    },
    LoadConstant {
        to: Reg,
        constant: u32,
    },
    /// A member of `math`, or the module itself.
    LoadMath {
        to: Reg,
        member: Option<MathMember>,
    },

    /// Raises if the register is unbound.
    Check {
        register: Reg,
        variable: VariableId,
    },
    LoadGlobal {
        to: Reg,
        global: Reg,
    },
    StoreGlobal {
        global: Reg,
        from: Reg,
    },
    DeleteGlobal {
        global: Reg,
    },
    /// Moves a register's value into a new cell.
    MakeCell {
        register: Reg,
    },
    /// `is_free` says that the cell belongs to an outer function, which words the error.
    LoadCell {
        to: Reg,
        cell: Reg,
        variable: VariableId,
        is_free: bool,
    },
    StoreCell {
        cell: Reg,
        from: Reg,
    },

    Unary {
        op: UnaryOp,
        to: Reg,
        operand: Reg,
    },
    Binary {
        op: BinaryOp,
        in_place: bool,
        to: Reg,
        left: Reg,
        right: Reg,
    },
    BinaryInt {
        op: BinaryOp,
        in_place: bool,
        to: Reg,
        left: Reg,
        right: i32,
    },
    Compare {
        op: CompareOp,
        to: Reg,
        left: Reg,
        right: Reg,
    },
    Attribute {
        to: Reg,
        object: Reg,
        attribute: Attribute,
    },
    Subscript {
        to: Reg,
        container: Reg,
        key: Reg,
    },
    StoreSubscript {
        container: Reg,
        key: Reg,
        from: Reg,
    },
    DeleteSubscript {
        container: Reg,
        key: Reg,
    },
    Format {
        to: Reg,
        value: Reg,
        spec: Reg,
        conversion: Option<Conversion>,
    },

    Build {
        shape: Shape,
        to: Reg,
        first: Reg,
        count: u32,
    },
    /// Adds to a list or a set.
    Append {
        container: Reg,
        item: Reg,
    },
    /// `*iterable` in a list or a set, or `**mapping` in a dict.
    Spread {
        container: Reg,
        source: Reg,
    },
    ListToTuple {
        register: Reg,
    },
    /// Clears `flag` if CPython's compiler would find this operation too large to fold.
    NoteFolding {
        op: BinaryOp,
        flag: Reg,
        left: Reg,
        right: Reg,
    },
    /// Turns the list after `flag` into a set in `flag`, in the order of a folded constant if it is still set.
    ConstantSet {
        flag: Reg,
        frozen: bool,
    },
    /// Replaces an iterable with `count` items, the first one highest. `star` is the starred target, if any.
    Unpack {
        register: Reg,
        count: u32,
        star: u32,
    },

    Jump {
        target: Address,
    },
    Branch {
        test: Reg,
        when: bool,
        target: Address,
    },
    CompareBranch {
        op: CompareOp,
        when: bool,
        left: Reg,
        right: Reg,
        target: Address,
    },
    CompareIntBranch {
        op: CompareOp,
        when: bool,
        left: Reg,
        right: i32,
        target: Address,
    },
    Iterate {
        to: Reg,
        iterable: Reg,
    },
    /// Jumps with the next item, or falls through when there is none.
    Next {
        to: Reg,
        iterator: Reg,
        target: Address,
    },

    /// The defaults start at `first`.
    MakeFunction {
        to: Reg,
        code: u32,
        first: Reg,
    },
    MakeGenerator {
        to: Reg,
        code: u32,
        iterator: Reg,
    },
    /// The arguments follow the callee.
    Call {
        to: Reg,
        callee: Reg,
        count: u32,
    },
    /// After the callee come `count` arguments, then a name and a value for each keyword.
    CallWithKeywords {
        callee: Reg,
        count: u32,
        keywords: u32,
    },
    /// After the callee come an iterable of arguments and a dict of keywords.
    CallPacked {
        callee: Reg,
    },
    /// Adds a mapping to the keywords of a `CallPacked`.
    SpreadKeywords {
        callee: Reg,
        source: Reg,
    },
    /// Copies the receiver of a call, and raises if it has no such method.
    LoadReceiver {
        to: Reg,
        object: Reg,
        method: Method,
    },
    CallMethod {
        to: Reg,
        receiver: Reg,
        method: Method,
        count: u32,
    },
    Return {
        value: Reg,
    },
    Yield {
        value: Reg,
    },

    /// With no exception, raises the one being handled.
    Raise {
        exception: Reg,
        cause: Reg,
    },
    FailAssertion {
        message: Reg,
    },
    /// Jumps unless the exception is of this class.
    MatchException {
        exception: Reg,
        class: Reg,
        target: Address,
    },
    /// Runs a `finally` block, keeping the address to come back to in `link`.
    EnterFinally {
        link: Reg,
        target: Address,
    },
    LeaveFinally {
        link: Reg,
    },
}

const _: () = assert!(size_of::<Instruction>() <= 16);

impl Instruction {
    /// The register that receives the instruction's one result.
    pub fn destination(&mut self) -> Option<&mut Reg> {
        use Instruction::*;
        match self {
            Move { to, .. }
            | LoadNone { to }
            | LoadBool { to, .. }
            | LoadInt { to, .. }
            | LoadFloat { to, .. }
            | LoadConstant { to, .. }
            | LoadMath { to, .. }
            | LoadGlobal { to, .. }
            | LoadCell { to, .. }
            | Unary { to, .. }
            | Binary { to, .. }
            | BinaryInt { to, .. }
            | Compare { to, .. }
            | Attribute { to, .. }
            | Subscript { to, .. }
            | Format { to, .. }
            | Build { to, .. }
            | MakeFunction { to, .. }
            | MakeGenerator { to, .. }
            | Call { to, .. }
            | CallMethod { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Where the instruction may jump.
    pub fn target(&mut self) -> Option<&mut Address> {
        use Instruction::*;
        match self {
            Jump { target }
            | Branch { target, .. }
            | CompareBranch { target, .. }
            | CompareIntBranch { target, .. }
            | Next { target, .. }
            | MatchException { target, .. }
            | EnterFinally { target, .. } => Some(target),
            _ => None,
        }
    }
}
