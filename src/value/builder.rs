//! Making a value, without recursion.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use smallvec::SmallVec;

use super::{Clock, Container, Date, Node, Opaque, Piece, Time, Value, View, decimals};
use crate::error::Error;
use crate::limits::MAX_VALUE_DEPTH;

/// Builds one [`Value`] from its parts, in the order in which they are written.
///
/// ```
/// use noexec::{Container, ValueBuilder, View};
///
/// let mut row = ValueBuilder::new();
/// row.open(Container::Dict).push(View::Str("n")).push(View::Int(6)).close();
/// assert_eq!(row.finish()?.repr(), "{'n': 6}");
/// # Ok::<(), noexec::Error>(())
/// ```
#[derive(Debug)]
pub struct ValueBuilder {
    value: Unfinished,
    /// The nodes of the containers that are not yet closed.
    open: Vec<usize>,
    mistake: Option<&'static str>,
}

/// Keeps `Debug` away from a value that may have no nodes yet.
struct Unfinished(Value);

impl std::fmt::Debug for Unfinished {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.nodes.fmt(f)
    }
}

impl Default for ValueBuilder {
    fn default() -> Self {
        let value = Value {
            nodes: SmallVec::new(),
            text: String::new(),
            bytes: Vec::new(),
            depth: 0,
            original: None,
        };
        ValueBuilder { value: Unfinished(value), open: Vec::new(), mistake: None }
    }
}

impl ValueBuilder {
    /// A builder with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a scalar, or a copy of part of another value. Only plain data is accepted: no range, cycle
    /// or opaque value. A date must exist, and a decimal is any text that `str` could give, or that plainly means one.
    pub fn push(&mut self, view: View<'_>) -> &mut Self {
        let View::Container(kind, items) = view else { return self.push_scalar(view) };
        self.open(kind);
        let mut unfinished = vec![items];
        while let Some(items) = unfinished.last_mut() {
            match items.next() {
                Some(View::Container(kind, items)) => {
                    unfinished.push(items);
                    self.open(kind)
                }
                Some(scalar) => self.push_scalar(scalar),
                None => {
                    unfinished.pop();
                    self.close()
                }
            };
        }
        self
    }

    /// Starts a container. What follows, up to the matching [`ValueBuilder::close`], is its items.
    pub fn open(&mut self, kind: Container) -> &mut Self {
        self.add(Node::Container { kind, len: 0, extent: 1 });
        self.open.push(self.value.0.nodes.len() - 1);
        self.value.0.depth = self.value.0.depth.max(self.open.len());
        self
    }

    /// Ends the innermost open container.
    pub fn close(&mut self) -> &mut Self {
        let nodes = &mut self.value.0.nodes;
        let end = nodes.len();
        let Some(start) = self.open.pop() else { return self.fail("a container was closed twice") };
        if let Node::Container { kind, len, extent } = &mut nodes[start] {
            *extent = end - start;
            if *kind == Container::Dict && *len % 2 == 1 {
                return self.fail("a dict has a key with no value");
            }
        }
        self
    }

    /// The value, or a `request` error if the parts do not make exactly one, at most 1,000 deep.
    pub fn finish(self) -> Result<Value, Error> {
        let Unfinished(value) = self.value;
        match self.mistake {
            Some(mistake) => Err(Error::request(mistake)),
            None if value.nodes.is_empty() || !self.open.is_empty() => {
                Err(Error::request("a value is unfinished"))
            }
            None if value.depth > MAX_VALUE_DEPTH => {
                Err(Error::request(format!("a value is nested more than {MAX_VALUE_DEPTH} deep")))
            }
            None => Ok(value),
        }
    }

    pub(crate) fn push_range(&mut self, range: [i128; 3]) {
        self.add(Node::Range(Box::new(range)));
    }

    pub(crate) fn push_cycle(&mut self, kind: Container, up: usize) {
        self.add(Node::Cycle { kind, up });
    }

    pub(crate) fn push_opaque(&mut self, opaque: Opaque) {
        self.add(Node::Opaque(Box::new(opaque)));
    }

    /// The value, for callers in this crate that have built exactly one.
    pub(crate) fn into_value(self) -> Value {
        self.value.0
    }

    fn push_scalar(&mut self, view: View<'_>) -> &mut Self {
        let Value { text, bytes, .. } = &mut self.value.0;
        let node = match view {
            View::None => Node::None,
            View::Bool(value) => Node::Bool(value),
            View::Int(value) => Node::Int(value),
            View::BigInt(value) => {
                i64::try_from(value).map_or_else(|_| Node::BigInt(Box::new(value.clone())), Node::Int)
            }
            View::Float(value) => Node::Float(value),
            View::Complex(re, im) => Node::Complex(Box::new((re, im))),
            View::Str(value) => Node::Str(append(text, value)),
            View::Bytes(value) => {
                bytes.extend_from_slice(value);
                Node::Bytes(Piece::ending_at(bytes.len(), value.len()))
            }
            View::Container(..) | View::Range(..) | View::Cycle(..) | View::Opaque(..) => {
                return self.refuse("a range, a cycle or an opaque value is not plain data");
            }
            other => match checked_node(&other, text) {
                Ok(node) => node,
                Err(mistake) => return self.refuse(mistake),
            },
        };
        self.add(node);
        self
    }

    /// Notes a bad scalar, and keeps its place.
    pub(super) fn refuse(&mut self, mistake: &'static str) -> &mut Self {
        self.fail(mistake).add(Node::None);
        self
    }

    /// What was wrong with a part so far.
    pub(crate) fn mistake(&self) -> Option<&'static str> {
        self.mistake
    }

    fn add(&mut self, node: Node) {
        let nodes = &mut self.value.0.nodes;
        if let Some(Node::Container { len, .. }) = self.open.last().map(|&parent| &mut nodes[parent]) {
            *len = len.wrapping_add(1);
            if *len == 0 {
                self.mistake.get_or_insert("a container has too many items");
            }
        } else if !nodes.is_empty() {
            self.mistake.get_or_insert("more than one value was built");
        }
        nodes.push(node);
    }

    fn fail(&mut self, mistake: &'static str) -> &mut Self {
        self.mistake.get_or_insert(mistake);
        self
    }
}

#[inline]
fn append(text: &mut String, part: &str) -> Piece {
    text.push_str(part);
    Piece::ending_at(text.len(), part.len())
}

/// The node of a decimal, a fraction, a date, a time or a duration, or what is wrong with it.
#[inline(never)]
fn checked_node(view: &View<'_>, text: &mut String) -> Result<Node, &'static str> {
    let mut clock = |date: Option<Date>, time: Time| {
        let Time { hour, minute, second, microsecond, fold, offset, zone_name } = time;
        let time = Time { hour, minute, second, microsecond, fold, offset, zone_name: None };
        Node::Time(Box::new(Clock { date, time, zone_name: zone_name.map(|name| append(text, name)) }))
    };
    match *view {
        View::Decimal(number) => match decimals::normalised(number) {
            Some(number) => Ok(Node::Decimal(append(text, &number))),
            None => Err("a decimal that is malformed or out of range; write one like 1.10, -1E+3 or NaN"),
        },
        View::Fraction(_, bottom) if !bottom.is_positive() => {
            Err("a fraction whose denominator is not above 0")
        }
        View::Fraction(top, bottom) => Ok(Node::Fraction(Box::new(lowest_terms(top, bottom)))),
        View::Date(date) | View::DateTime(date, _) if !date.is_valid() => Err("a date that does not exist"),
        View::Time(time) | View::DateTime(_, time) if !time.is_valid() => {
            Err("a time or an offset that is out of range, or a zone's name with no offset")
        }
        View::Date(date) => Ok(Node::Date(date)),
        View::Time(time) => Ok(clock(None, time)),
        View::DateTime(date, time) => Ok(clock(Some(date), time)),
        View::TimeDelta(delta) if delta.is_valid() => Ok(Node::TimeDelta(delta)),
        _ => Err("a timedelta that is out of range"),
    }
}

/// Larger terms are taken on trust, as reducing them is work that only a run can pay for. A run does reduce them.
fn lowest_terms(top: &BigInt, bottom: &BigInt) -> [BigInt; 2] {
    match (i64::try_from(top), i64::try_from(bottom)) {
        (Ok(top), Ok(bottom)) => {
            let common = top.unsigned_abs().gcd(&bottom.unsigned_abs()) as i64;
            [top / common, bottom / common].map(BigInt::from)
        }
        _ => [top.clone(), bottom.clone()],
    }
}

impl Value {
    /// A value of one node. It is `None` if the view is not a valid scalar.
    #[inline(always)]
    pub(crate) fn of_scalar(view: View<'_>) -> Value {
        let node = match view {
            View::Bool(truth) => Node::Bool(truth),
            View::Int(int) => Node::Int(int),
            View::Float(float) => Node::Float(float),
            _ => {
                let mut builder = ValueBuilder::new();
                builder.push_scalar(view);
                return builder.into_value();
            }
        };
        Value { nodes: [node].into(), text: String::new(), bytes: Vec::new(), depth: 0, original: None }
    }
}

macro_rules! scalars {
    ($($value:ident: $type:ty => $view:expr,)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from($value: $type) -> Value {
                Value::of_scalar($view)
            }
        }
    )*};
}

scalars! {
    _none: () => View::None,
    value: bool => View::Bool(value),
    value: i32 => View::Int(value.into()),
    value: i64 => View::Int(value),
    value: BigInt => View::BigInt(&value),
    value: f64 => View::Float(value),
    value: &str => View::Str(value),
    value: String => View::Str(&value),
}
