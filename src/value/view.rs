//! Reading a value.

use std::fmt;

use num_bigint::BigInt;

use super::{Date, Node, Time, TimeDelta, Value};

/// A kind of value that holds others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Container {
    /// `list`.
    List,
    /// `tuple`.
    Tuple,
    /// `set`.
    Set,
    /// `frozenset`.
    FrozenSet,
    /// `dict`. Its items alternate between keys and values.
    Dict,
}

impl Container {
    fn type_name(self) -> &'static str {
        match self {
            Container::List => "list",
            Container::Tuple => "tuple",
            Container::Set => "set",
            Container::FrozenSet => "frozenset",
            Container::Dict => "dict",
        }
    }
}

/// A borrowed look at a [`Value`] or at one of its items.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum View<'a> {
    /// `None`.
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int` that fits 64 bits.
    Int(i64),
    /// Any other `int`.
    BigInt(&'a BigInt),
    /// A `float`.
    Float(f64),
    /// A `complex`: the real part, then the imaginary part.
    Complex(f64, f64),
    /// A `str`.
    Str(&'a str),
    /// A `bytes`.
    Bytes(&'a [u8]),
    /// A `decimal.Decimal`, as `str` writes it: `1.10`, `-1E+3`, `Infinity` or `NaN`.
    Decimal(&'a str),
    /// A `fractions.Fraction`: the numerator and a positive denominator, in lowest terms.
    Fraction(&'a BigInt, &'a BigInt),
    /// A `datetime.date`.
    Date(Date),
    /// A `datetime.time` that is naive or has a fixed offset.
    Time(Time<'a>),
    /// A `datetime.datetime` that is naive or has a fixed offset.
    DateTime(Date, Time<'a>),
    /// A `datetime.timedelta`.
    TimeDelta(TimeDelta),
    /// A container, with its items in the order of iteration. Values nest at most 1,000 deep.
    Container(Container, Items<'a>),
    /// A `range`: start, stop and step.
    Range(i128, i128, i128),
    /// A container that encloses this place, this many levels up: 1 is the one that holds it directly.
    Cycle(Container, usize),
    /// A function, iterator, class, exception, slice or dict view: its type's name, and its `repr`.
    Opaque(&'static str, &'a str),
}

impl<'a> View<'a> {
    /// `type(value).__name__`.
    pub fn type_name(&self) -> &'static str {
        match *self {
            View::None => "NoneType",
            View::Bool(_) => "bool",
            View::Int(_) | View::BigInt(_) => "int",
            View::Float(_) => "float",
            View::Complex(..) => "complex",
            View::Str(_) => "str",
            View::Bytes(_) => "bytes",
            View::Decimal(_) => "Decimal",
            View::Fraction(..) => "Fraction",
            View::Date(_) => "date",
            View::Time(_) => "time",
            View::DateTime(..) => "datetime",
            View::TimeDelta(_) => "timedelta",
            View::Container(kind, _) | View::Cycle(kind, _) => kind.type_name(),
            View::Range(..) => "range",
            View::Opaque(type_name, _) => type_name,
        }
    }
}

/// The items of a container.
#[derive(Clone)]
pub struct Items<'a> {
    value: &'a Value,
    next: usize,
    left: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = View<'a>;

    fn next(&mut self) -> Option<View<'a>> {
        self.left = self.left.checked_sub(1)?;
        let index = self.next;
        self.next += self.value.extent(index);
        Some(self.value.view_at(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Items<'_> {}

impl fmt::Debug for Items<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").field("len", &self.left).finish_non_exhaustive()
    }
}

impl Value {
    pub(super) fn view_at(&self, index: usize) -> View<'_> {
        match self.nodes[index] {
            Node::None => View::None,
            Node::Bool(value) => View::Bool(value),
            Node::Int(value) => View::Int(value),
            Node::BigInt(ref value) => View::BigInt(value),
            Node::Float(value) => View::Float(value),
            Node::Complex(ref parts) => View::Complex(parts.0, parts.1),
            Node::Str(piece) => View::Str(&self.text[piece.range()]),
            Node::Bytes(piece) => View::Bytes(&self.bytes[piece.range()]),
            Node::Decimal(piece) => View::Decimal(&self.text[piece.range()]),
            Node::Fraction(ref terms) => View::Fraction(&terms[0], &terms[1]),
            Node::Date(date) => View::Date(date),
            Node::Time(ref clock) => {
                let time =
                    Time { zone_name: clock.zone_name.map(|name| &self.text[name.range()]), ..clock.time };
                clock.date.map_or(View::Time(time), |date| View::DateTime(date, time))
            }
            Node::TimeDelta(delta) => View::TimeDelta(delta),
            Node::Container { kind, len, .. } => {
                View::Container(kind, Items { value: self, next: index + 1, left: len as usize })
            }
            Node::Range(ref range) => View::Range(range[0], range[1], range[2]),
            Node::Cycle { kind, up } => View::Cycle(kind, up),
            Node::Opaque(ref opaque) => View::Opaque(opaque.type_name, &opaque.repr),
        }
    }
}
