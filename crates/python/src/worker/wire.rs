//! Values as bytes, between a `Sandbox` and its workers. JSON would lose bytes, tuples, sets and NaN.
//!
//! Both ends are the same build, so the format is private and free to change. Reading trusts nothing.

use noexec::{BigInt, Container, Value, ValueBuilder, View};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::value::{Part, parts};

/// Each kind of container, with the tag that opens it.
const CONTAINERS: [(u8, Container); 5] = [
    (b'[', Container::List),
    (b'(', Container::Tuple),
    (b'{', Container::Dict),
    (b'<', Container::Set),
    (b'#', Container::FrozenSet),
];

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn byte(&mut self, byte: u8) -> &mut Self {
        self.0.push(byte);
        self
    }

    pub fn number(&mut self, number: u64) -> &mut Self {
        self.0.extend(number.to_le_bytes());
        self
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len() as u64).0.extend_from_slice(bytes.as_ref());
        self
    }

    pub fn optional(&mut self, text: Option<&str>) -> &mut Self {
        self.byte(text.is_some().into()).bytes(text.unwrap_or_default())
    }

    pub fn names(&mut self, names: &[String]) -> &mut Self {
        names.iter().fold(self.number(names.len() as u64), Writer::bytes)
    }

    pub fn value(&mut self, value: &Value) -> &mut Self {
        parts(value.view()).for_each(|part| self.part(part));
        self
    }

    pub fn part(&mut self, part: Part<'_>) {
        match part {
            Part::Leaf(view) => self.leaf(view),
            Part::Opaque(type_name) => self.byte(b'?').bytes(type_name),
            Part::Open(kind) => {
                self.byte(CONTAINERS.iter().find(|(_, known)| *known == kind).map_or(0, |&(tag, _)| tag))
            }
            Part::Close => self.byte(b'.'),
        };
    }

    fn leaf(&mut self, view: View<'_>) -> &mut Self {
        match view {
            View::None => self.byte(b'N'),
            View::Bool(value) => self.byte(if value { b'T' } else { b'F' }),
            View::Int(value) => self.byte(b'i').number(value.cast_unsigned()),
            View::BigInt(value) => self.byte(b'I').bytes(value.to_signed_bytes_le()),
            View::Float(value) => self.byte(b'f').number(value.to_bits()),
            View::Complex(re, im) => self.byte(b'c').number(re.to_bits()).number(im.to_bits()),
            View::Str(value) => self.byte(b's').bytes(value),
            View::Bytes(value) => self.byte(b'b').bytes(value),
            View::Range(start, stop, step) => {
                self.byte(b'r').0.extend([start, stop, step].into_iter().flat_map(i128::to_le_bytes));
                self
            }
            View::Cycle(_, up) => self.byte(b'^').number(up as u64),
            // Its decimal text would take quadratic time.
            View::Fraction(top, bottom) => {
                self.byte(b'/').bytes(top.to_signed_bytes_le()).bytes(bottom.to_signed_bytes_le())
            }
            other => match other.tagged() {
                Some((tag, text)) => self.byte(b'$').bytes(tag).bytes(text),
                None => self.byte(b'?').bytes(other.type_name()),
            },
        }
    }
}

/// What is left to read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn byte(&mut self) -> PyResult<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn number(&mut self) -> PyResult<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn text(&mut self) -> PyResult<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| malformed())
    }

    pub fn optional(&mut self) -> PyResult<Option<&'a str>> {
        Ok((self.byte()? != 0).then_some(self.text()?))
    }

    pub fn names(&mut self) -> PyResult<Vec<String>> {
        (0..self.number()?).map(|_| self.text().map(String::from)).collect()
    }

    pub fn library_value(&mut self) -> PyResult<Value> {
        let mut builder = ValueBuilder::new();
        self.value(|part| {
            part.add_to(&mut builder);
            Ok(())
        })?;
        builder.finish().map_err(|_| malformed())
    }

    /// A decimal, a fraction, a date or a time, which the library checks.
    fn checked(&mut self, tag: u8) -> PyResult<Value> {
        let mut builder = ValueBuilder::new();
        if tag == b'/' {
            let (top, bottom) = (self.bytes()?, self.bytes()?);
            builder.push(View::Fraction(
                &BigInt::from_signed_bytes_le(top),
                &BigInt::from_signed_bytes_le(bottom),
            ));
        } else {
            let kind = Some(self.text()?).filter(|&kind| kind != "fraction").ok_or_else(malformed)?;
            builder.push_tagged(kind, self.text()?);
        }
        builder.finish().map_err(|_| malformed())
    }

    /// Reads the parts of one value.
    pub fn value(&mut self, mut emit: impl FnMut(Part<'_>) -> PyResult<()>) -> PyResult<()> {
        let mut depth = 0usize;
        loop {
            let (big, checked);
            let part = match self.byte()? {
                b'.' => {
                    depth = depth.checked_sub(1).ok_or_else(malformed)?;
                    Part::Close
                }
                b'?' => Part::Opaque(self.text()?),
                b'I' => {
                    big = BigInt::from_signed_bytes_le(self.bytes()?);
                    Part::Leaf(View::BigInt(&big))
                }
                tag @ (b'/' | b'$') => {
                    checked = self.checked(tag)?;
                    Part::Leaf(checked.view())
                }
                tag => match CONTAINERS.iter().find(|(known, _)| *known == tag) {
                    Some(&(_, kind)) => {
                        depth += 1;
                        Part::Open(kind)
                    }
                    None => Part::Leaf(self.leaf(tag)?),
                },
            };
            emit(part)?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn leaf(&mut self, tag: u8) -> PyResult<View<'a>> {
        Ok(match tag {
            b'N' => View::None,
            b'T' | b'F' => View::Bool(tag == b'T'),
            b'i' => View::Int(self.number()?.cast_signed()),
            b'f' => View::Float(self.float()?),
            b'c' => View::Complex(self.float()?, self.float()?),
            b's' => View::Str(self.text()?),
            b'b' => View::Bytes(self.bytes()?),
            b'r' => View::Range(self.wide()?, self.wide()?, self.wide()?),
            // Whoever assembles the value knows the kind of the enclosing container.
            b'^' => View::Cycle(Container::List, self.size()?),
            _ => return Err(malformed()),
        })
    }

    pub fn float(&mut self) -> PyResult<f64> {
        self.number().map(f64::from_bits)
    }

    fn wide(&mut self) -> PyResult<i128> {
        self.array().map(i128::from_le_bytes)
    }

    fn size(&mut self) -> PyResult<usize> {
        self.number()?.try_into().map_err(|_| malformed())
    }

    fn bytes(&mut self) -> PyResult<&'a [u8]> {
        let len = self.size()?;
        self.0.split_off(..len).ok_or_else(malformed)
    }

    fn array<const N: usize>(&mut self) -> PyResult<[u8; N]> {
        self.0.split_off(..N).and_then(|bytes| bytes.try_into().ok()).ok_or_else(malformed)
    }
}

pub fn malformed() -> PyErr {
    PyValueError::new_err("a malformed message")
}
