//! `repr` of a host's value.

use std::fmt::Write;

use super::{Container, Items, Value, View};
use crate::num::{self, Complex};
use crate::text;

impl Container {
    /// What goes before and after `len` items.
    pub(crate) fn brackets(self, len: usize) -> (&'static str, &'static str) {
        match (self, len) {
            (Container::List, _) => ("[", "]"),
            (Container::Tuple, 1) => ("(", ",)"),
            (Container::Tuple, _) => ("(", ")"),
            (Container::Set, 0) => ("set(", ")"),
            (Container::FrozenSet, 0) => ("frozenset(", ")"),
            (Container::FrozenSet, _) => ("frozenset({", "})"),
            (Container::Set | Container::Dict, _) => ("{", "}"),
        }
    }

    /// What goes before the item at `index`.
    pub(crate) fn separator(self, index: usize) -> &'static str {
        match index {
            0 => "",
            _ if self == Container::Dict && index % 2 == 1 => ": ",
            _ => ", ",
        }
    }
}

pub(super) fn render(value: &Value) -> String {
    let mut out = String::new();
    let mut open: Vec<(Container, usize, Items)> = Vec::new();
    let mut next = Some(value.view());
    loop {
        match next {
            Some(View::Container(kind, items)) => {
                out.push_str(kind.brackets(items.len()).0);
                open.push((kind, items.len(), items));
            }
            Some(leaf) => push_leaf(&mut out, &leaf),
            None => out.extend(open.pop().map(|(kind, len, _)| kind.brackets(len).1)),
        }
        let Some((kind, len, items)) = open.last_mut() else { return out };
        if items.len() > 0 {
            out.push_str(kind.separator(*len - items.len()));
        }
        next = items.next();
    }
}

fn push_leaf(out: &mut String, leaf: &View) {
    // Writing to a `String` cannot fail.
    let _ = match *leaf {
        View::None => out.write_str("None"),
        View::Bool(value) => out.write_str(if value { "True" } else { "False" }),
        View::Int(value) => write!(out, "{value}"),
        View::BigInt(value) => write!(out, "{value}"),
        View::Float(value) => return num::push_float_repr(out, value),
        View::Complex(re, im) => return num::push_complex_repr(out, Complex { re, im }),
        View::Str(value) => return text::push_str_repr(out, value),
        View::Bytes(value) => return text::push_bytes_repr(out, value),
        View::Decimal(text) => write!(out, "Decimal('{text}')"),
        View::Fraction(top, bottom) => write!(out, "Fraction({top}, {bottom})"),
        View::Date(date) => date.write_repr(out),
        View::Time(time) => time.write_repr(out, None),
        View::DateTime(date, time) => time.write_repr(out, Some(date)),
        View::TimeDelta(delta) => delta.write_repr(out),
        View::Range(start, stop, 1) => write!(out, "range({start}, {stop})"),
        View::Range(start, stop, step) => write!(out, "range({start}, {stop}, {step})"),
        View::Cycle(kind, _) | View::Container(kind, _) => {
            write!(out, "{}...{}", kind.brackets(2).0, kind.brackets(2).1)
        }
        View::Opaque(_, repr) => out.write_str(repr),
    };
}
