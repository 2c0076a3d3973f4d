//! Builtin functions, classes and methods.
//!
//! To add one, give it a row in its table in `lang`, and a function that `function`, `construct` or
//! `attributes::call_method` sends it to. A builtin never runs the program's code: it returns a [`Fold`].

mod args;
mod attributes;
mod dicts;
mod fold;
mod inspect;
mod iterators;
mod lists;
mod math;
mod numbers;
mod print;
mod reduce;
mod sets;
mod sorting;
mod spelling;
mod sum;
mod text;

use crate::fault::{Fault, Result};
use crate::heap::{Heap, Val};
use crate::lang::{Builtin, Exception, Type};
pub(crate) use args::{Args, Parameters, plural};
pub(crate) use attributes::{attribute, call_method, check_method, math_member};
pub(crate) use dicts::update as update_dict;
pub(crate) use fold::{Fold, Request, Sink};
pub(crate) use lists::extend as extend_list;
pub(crate) use sets::extend as extend_set;
pub(crate) use spelling::unexpected_keyword;

/// What a builtin gives back.
pub(crate) enum Called {
    Value(Val),
    /// Work over an iterator, for the VM to drive.
    Fold(Box<Fold>),
}

impl From<Val> for Called {
    fn from(value: Val) -> Self {
        Called::Value(value)
    }
}

/// Calls anything but a function that the program defined.
pub(crate) fn call(heap: &mut Heap, callee: Val, args: Args) -> Result<Called> {
    heap.meter.charge(2 + args.positional.len() as u64 / 4)?;
    match callee {
        Val::Builtin(builtin) => function(heap, builtin, args),
        Val::Type(class) => construct(heap, class, args),
        Val::Math(function) => math::call(heap, function, args),
        Val::BoundMethod(method, receiver) => call_method(heap, heap[receiver], method, args),
        Val::Descriptor(class, method) => call_method(heap, Val::Type(class), method, args),
        Val::ExceptionClass(class) => exception(heap, class, args).map(Called::Value),
        _ => Err(Fault::type_error(format!("'{}' object is not callable", heap.type_name(callee)))),
    }
}

fn function(heap: &mut Heap, builtin: Builtin, args: Args) -> Result<Called> {
    let plain = match builtin {
        Builtin::All => return reduce::search(heap, args.one("all")?, false),
        Builtin::Any => return reduce::search(heap, args.one("any")?, true),
        Builtin::Max => return reduce::max(heap, args),
        Builtin::Min => return reduce::min(heap, args),
        Builtin::Next => return iterators::next(heap, args),
        Builtin::Sorted => return sorting::sorted(heap, args),
        Builtin::Sum => return sum::sum(heap, args),
        Builtin::Abs => numbers::abs,
        Builtin::Bin => numbers::bin,
        Builtin::Chr => text::chr,
        Builtin::Divmod => numbers::divmod,
        Builtin::Format => text::format,
        Builtin::Hex => numbers::hex,
        Builtin::Isinstance => inspect::isinstance,
        Builtin::Iter => iterators::iter,
        Builtin::Len => inspect::len,
        Builtin::Oct => numbers::oct,
        Builtin::Ord => text::ord,
        Builtin::Pow => numbers::pow,
        Builtin::Print => print::print,
        Builtin::Repr => inspect::repr,
        Builtin::Round => numbers::round,
    };
    plain(heap, args).map(Called::Value)
}

fn construct(heap: &mut Heap, class: Type, args: Args) -> Result<Called> {
    let plain = match class {
        Type::Dict => return dicts::dict(heap, args),
        Type::FrozenSet => return sets::frozenset(heap, args),
        Type::Set => return sets::set(heap, args),
        Type::Bool => inspect::bool,
        Type::Class => inspect::class_of,
        Type::Complex => numbers::complex,
        Type::Enumerate => iterators::enumerate,
        Type::Filter => iterators::filter,
        Type::Float => numbers::float,
        Type::Int => numbers::int,
        Type::List => lists::list,
        Type::Map => iterators::map,
        Type::Range => iterators::range,
        Type::Reversed => iterators::reversed,
        Type::Slice => lists::slice,
        Type::Str => text::str,
        Type::Tuple => lists::tuple,
        Type::Zip => iterators::zip,
        _ => {
            return Err(Fault::unsupported(format!("calling the class '{}' is not supported", class.name())));
        }
    };
    plain(heap, args).map(Called::Value)
}

pub(crate) fn exception(heap: &mut Heap, class: Exception, args: Args) -> Result<Val> {
    let has_own_fields = matches!(
        class,
        Exception::AttributeError
            | Exception::ImportError
            | Exception::NameError
            | Exception::UnboundLocalError
    );
    if class.base() == Some(Exception::UnicodeError) || (has_own_fields && !args.keywords.is_empty()) {
        return Err(Fault::unsupported(format!("{}() is not supported with these arguments", class.name())));
    }
    heap.new_exception(class, args.no_keywords(class.name())?).map(Val::Exception)
}
