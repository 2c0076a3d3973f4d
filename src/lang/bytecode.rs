//! The instructions of the register machine.
//!
//! A frame's registers are its variables, then the cells that it captured, then its temporaries. An instruction
//! reads all of its operands before it writes.

use super::tree::VariableId;
use super::{BinaryOp, CompareOp, Conversion, MemberId, ModuleId, UnaryOp};

/// A register of the current frame.
pub(crate) type Reg = u32;
/// An index into the instructions of a code.
pub(crate) type Address = u32;

/// The registers that hold the state of a loop. See `vm::loops`.
pub(crate) const LOOP_REGISTERS: usize = 3;

/// Stands for an optional operand that is absent.
pub(crate) const NO_REG: Reg = Reg::MAX;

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
    /// Jumps with the value that `Remember` left in this constant's place, if there is one.
    Recall {
        to: Reg,
        constant: u32,
        target: Address,
    },
    /// Keeps the value of an expression that is always the same, unless it is large.
    Remember {
        constant: u32,
        from: Reg,
    },
    /// A native of the library, which syntax such as `class` or `with` then calls.
    LoadMember {
        to: Reg,
        member: MemberId,
    },
    Import {
        to: Reg,
        module: ModuleId,
    },

    /// Raises if the register is unbound.
    Check {
        register: Reg,
        variable: VariableId,
        is_free: bool,
    },
    /// Raises if an input has taken the place of the builtin that was loaded here.
    CheckBuiltin {
        register: Reg,
    },
    /// An unbound global has its predefined meaning, if any.
    LoadGlobal {
        to: Reg,
        global: u32,
    },
    StoreGlobal {
        global: u32,
        from: Reg,
    },
    DeleteGlobal {
        global: u32,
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
    IntBinary {
        op: BinaryOp,
        to: Reg,
        left: i32,
        right: Reg,
    },
    /// Adds to the running total of a `sum`, which takes two registers.
    AddToSum {
        sum: Reg,
        item: Reg,
    },
    EndSum {
        to: Reg,
        sum: Reg,
    },
    Compare {
        op: CompareOp,
        to: Reg,
        left: Reg,
        right: Reg,
    },
    /// `attribute` is an index into [`Unit::attributes`].
    Attribute {
        to: Reg,
        object: Reg,
        attribute: u32,
    },
    StoreAttribute {
        object: Reg,
        attribute: u32,
        from: Reg,
    },
    DeleteAttribute {
        object: Reg,
        attribute: u32,
    },
    Subscript {
        to: Reg,
        container: Reg,
        key: Reg,
    },
    /// `container[start:stop:step]`, with no slice object. The three bounds are in consecutive registers.
    Slice {
        to: Reg,
        container: Reg,
        bounds: Reg,
    },
    StoreSubscript {
        container: Reg,
        key: Reg,
        from: Reg,
    },
    /// Jumps if a list can be repeated this many times later, with no difference that a program could see.
    JumpIfCount {
        register: Reg,
        target: Address,
    },
    /// `container[key] = from * times`. `times` is the register after `from`, and holds no int if `from` is the product.
    StoreRepeated {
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
    IntCompareBranch {
        op: CompareOp,
        when: bool,
        left: i32,
        right: Reg,
        target: Address,
    },
    Iterate {
        to: Reg,
        iterable: Reg,
    },
    /// Fills [`LOOP_REGISTERS`] from `state` on.
    BeginLoop {
        state: Reg,
        iterable: Reg,
    },
    /// Jumps with the next item, or falls through when there is none.
    Next {
        to: Reg,
        state: Reg,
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
        /// That of its outermost loop.
        state: Reg,
    },
    /// The arguments follow the callee.
    Call {
        to: Reg,
        callee: Reg,
        count: u32,
    },
    /// After the callee come `count` arguments, then a name and a value for each keyword. For a method, the
    /// receiver that `LoadMethod` left comes first, and is not counted.
    CallWithKeywords {
        is_method: bool,
        callee: Reg,
        count: u32,
        keywords: u32,
    },
    /// Makes a list of the iterable after the callee of a `CallPacked`. It comes right before the call.
    GatherArguments {
        callee: Reg,
    },
    /// After the callee come a list or a tuple of arguments and a dict of keywords.
    CallPacked {
        callee: Reg,
    },
    /// Adds a mapping to the keywords of a `CallPacked`.
    SpreadKeywords {
        callee: Reg,
        source: Reg,
    },
    /// Puts a method in `callee` and its receiver in the next register, which spares a bound method. For any
    /// other attribute, the next register is left unbound.
    LoadMethod {
        callee: Reg,
        object: Reg,
        attribute: u32,
    },
    /// `count` arguments follow the two registers of a `LoadMethod`.
    CallMethod {
        to: Reg,
        callee: Reg,
        count: u32,
    },
    Return {
        value: Reg,
    },
    /// What the generator is sent goes in `to`, unless that is `NO_REG`.
    Yield {
        to: Reg,
        value: Reg,
    },
    /// One round of `yield from`: sends `value` to the iterator, or throws it in. Jumps with an item in `value`,
    /// or falls through with what the iterator returned there.
    Delegate {
        is_throw: bool,
        iterator: Reg,
        value: Reg,
        target: Address,
    },

    /// With no exception, raises the one being handled.
    Raise {
        exception: Reg,
        cause: Reg,
    },
    /// Carries on with an exception that a handler or a `finally` did not stop. Its context stays as it is.
    Reraise {
        exception: Reg,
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

/// A pattern for the instructions with much code behind them that no `strict` program has.
macro_rules! wider_than_strict {
    () => {
        wider_than_strict!(
            LoadMember Import LoadGlobal MakeCell AddToSum EndSum Attribute StoreAttribute DeleteAttribute Subscript Slice
            JumpIfCount StoreRepeated DeleteSubscript Format Unpack Iterate BeginLoop Next MakeFunction MakeGenerator CallWithKeywords
            GatherArguments CallPacked SpreadKeywords LoadMethod CallMethod Yield Delegate Raise Reraise FailAssertion
            MatchException
        )
    };
    ($($name:ident)+) => { $(Instruction::$name { .. })|+ };
}
pub(crate) use wider_than_strict;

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
            | LoadMember { to, .. }
            | Import { to, .. }
            | LoadGlobal { to, .. }
            | LoadCell { to, .. }
            | Unary { to, .. }
            | Binary { to, .. }
            | BinaryInt { to, .. }
            | IntBinary { to, .. }
            | EndSum { to, .. }
            | Compare { to, .. }
            | Attribute { to, .. }
            | Subscript { to, .. }
            | Slice { to, .. }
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
            | Delegate { target, .. }
            | CompareBranch { target, .. }
            | CompareIntBranch { target, .. }
            | IntCompareBranch { target, .. }
            | Recall { target, .. }
            | JumpIfCount { target, .. }
            | Next { target, .. }
            | MatchException { target, .. }
            | EnterFinally { target, .. } => Some(target),
            _ => None,
        }
    }
}
