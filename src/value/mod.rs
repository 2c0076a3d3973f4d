//! Values as hosts hold them: owned, flat, and free of any run.

mod builder;
mod decimals;
mod inputs;
mod json;
mod keys;
mod repr;
mod tables;
mod tagged;
mod times;
mod view;
mod weight;

use std::fmt;
use std::ops::Range;

use num_bigint::BigInt;
use num_traits::One;
use smallvec::SmallVec;

pub use builder::ValueBuilder;
pub use inputs::Inputs;
pub(crate) use json::{ESCAPE, Tagged};
pub(crate) use tagged::tag_of_key;
pub use times::{Date, Time, TimeDelta};
pub use view::{Container, Items, View};

/// A Python value. `Display` is `str(value)`, and `Debug` is `repr(value)`.
///
/// It is stored as a flat list, so cloning, dropping and printing it never recurse.
#[derive(Clone)]
pub struct Value {
    /// In the order of their text. Never empty, and inline for a scalar.
    nodes: SmallVec<[Node; 1]>,
    /// The contents of every str, decimal and name of a zone.
    text: String,
    /// The contents of every bytes.
    bytes: Vec<u8>,
    /// How many containers enclose the deepest node.
    depth: usize,
    /// How the run wrote it, if it is or holds the plain equivalent of something else, such as a `Counter`.
    original: Option<Box<Opaque>>,
}

/// Two words, as a large answer or input is millions of them.
#[derive(Clone, Debug)]
enum Node {
    None,
    Bool(bool),
    Int(i64),
    BigInt(Box<BigInt>),
    Float(f64),
    Complex(Box<(f64, f64)>),
    Str(Piece),
    Bytes(Piece),
    Decimal(Piece),
    Fraction(Box<[BigInt; 2]>),
    Date(Date),
    Time(Box<Clock>),
    TimeDelta(TimeDelta),
    /// Its `len` items follow it, and fill the `extent` nodes that start with it.
    Container {
        kind: Container,
        len: u32,
        extent: usize,
    },
    Range(Box<[i128; 3]>),
    Cycle {
        kind: Container,
        up: usize,
    },
    Opaque(Box<Opaque>),
}

/// A time, or with a date, a datetime.
#[derive(Clone, Debug)]
struct Clock {
    date: Option<Date>,
    time: Time<'static>,
    zone_name: Option<Piece>,
}

/// The start and the end of a part of a buffer, in seven bytes each, which leaves room for a node's tag.
#[derive(Clone, Copy, Debug)]
struct Piece([[u8; 7]; 2]);

impl Piece {
    /// The last `len` bytes before `end`.
    #[inline]
    fn ending_at(end: usize, len: usize) -> Self {
        Piece([end - len, end].map(|place| {
            let [low @ .., _] = (place as u64).to_le_bytes();
            low
        }))
    }

    #[inline]
    fn range(self) -> Range<usize> {
        let [start, end] = self.0.map(|[a, b, c, d, e, f, g]| u64::from_le_bytes([a, b, c, d, e, f, g, 0]));
        start as usize..end as usize
    }
}

/// What is kept of a value that means nothing outside its run.
#[derive(Clone, Debug)]
pub(crate) struct Opaque {
    pub type_name: &'static str,
    /// The name of a class that the program defined.
    pub class_name: Option<String>,
    pub repr: String,
    pub text: String,
}

impl Value {
    /// The value's kind and contents, to match on. An instance of a subclass of `dict`, `list`, `int` and the like
    /// is its plain equivalent here; a `deque` is a list, and a `bytearray` is a bytes.
    pub fn view(&self) -> View<'_> {
        self.view_at(0)
    }

    /// `type(value).__name__`. For a plain equivalent, or an instance of a class that the program defined, it is
    /// that of the builtin class, such as `dict` or `object`.
    pub fn type_name(&self) -> &'static str {
        self.view().type_name()
    }

    /// `repr(value)`.
    ///
    /// This is not metered, and ignores `int_digits`: its time is quadratic in the digits of a huge int.
    pub fn repr(&self) -> String {
        self.as_written().map_or_else(|| repr::render(self), |written| written.repr.clone())
    }

    /// `type(value).__name__`, whoever defined the class.
    pub(crate) fn class_name(&self) -> &str {
        self.as_written()
            .map_or(self.type_name(), |written| written.class_name.as_deref().unwrap_or(written.type_name))
    }

    /// Its texts, if its contents do not decide them.
    pub(crate) fn as_written(&self) -> Option<&Opaque> {
        if let Node::Opaque(opaque) = &self.nodes[0] { Some(opaque) } else { self.original.as_deref() }
    }

    pub(crate) fn set_original(&mut self, original: Opaque) {
        self.original = Some(Box::new(original));
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// How many nodes the one at `index` and its items fill.
    #[inline]
    fn extent(&self, index: usize) -> usize {
        if let Node::Container { extent, .. } = self.nodes[index] { extent } else { 1 }
    }

    /// Where each of the `len` items of the container at `index` starts.
    fn children(&self, index: usize, len: usize) -> impl Iterator<Item = usize> + Clone {
        (0..len).scan(index + 1, |next, _| Some(std::mem::replace(next, *next + self.extent(*next))))
    }

    /// Every node, containers before their items.
    pub(crate) fn walk(&self) -> impl Iterator<Item = View<'_>> {
        (0..self.nodes.len()).map(|index| self.view_at(index))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.view(), self.as_written()) {
            (_, Some(written)) => f.pad(&written.text),
            (View::Str(text) | View::Decimal(text), _) => f.pad(text),
            (View::Fraction(top, bottom), _) if bottom.is_one() => f.pad(&top.to_string()),
            (View::Fraction(top, bottom), _) => f.pad(&format!("{top}/{bottom}")),
            (View::Date(date), _) => f.pad(&date.to_string()),
            (View::Time(time), _) => f.pad(&time.to_string()),
            (View::DateTime(date, time), _) => f.pad(&format!("{date} {time}")),
            (View::TimeDelta(delta), _) => f.pad(&delta.to_string()),
            _ => f.pad(&self.repr()),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.repr())
    }
}
