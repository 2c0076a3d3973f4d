//! Values as lines of text, which both sides read and write without recursion. A line's first character
//! says what it holds:
//!
//! | Line | Holds |
//! |---|---|
//! | `N`, `T`, `F` | `None`, `True`, `False` |
//! | `i-ff` | an int, in hexadecimal, which converts in linear time |
//! | `f1.5`, `c1 -2` | a float; a complex number |
//! | `"text"` | a str, as JSON |
//! | `b00ff` | bytes |
//! | `$["date","2027-03-01"]` | a decimal, a fraction, a date or a time: its tag and its text |
//! | `[`, `(`, `<`, `{` | opens a list, tuple, set or dict |
//! | `[3` | opens a list or tuple of this length (results only) |
//! | `j[1,0.5]` | a whole list or tuple of numbers, as JSON, which JavaScript reads with no garbage (results only) |
//! | `m` | opens a dict with a key that is not a str (results only) |
//! | `)` | closes the innermost container |
//! | `^2` | the container this many levels up (results only) |
//! | `?range` | a value of a type that JavaScript lacks (results only) |
//! | `!` | all of a result whose keys would collide too often in JavaScript |
//! | `="name"` | ends an input, and names it |
//! | `J{"n": 6}` | all the inputs, as JSON, to the end of the tape |

use std::fmt::{self, Write};

use noexec::{Container, Items, Value, View};

use crate::collisions;

const MAX_FRACTION_BITS: u64 = 1 << 14;
const MANY_NUMBERS: usize = 8;

pub fn write(value: &Value) -> String {
    let mut tape = String::new();
    let mut unfinished: Vec<Items> = Vec::new();
    let mut next = Some(value.view());
    let mut budget = collisions::Budget::new();
    loop {
        match next {
            Some(View::Container(Container::List | Container::Tuple, items)) if is_numeric(&items) => {
                write_numbers(&mut tape, items)
            }
            Some(view) => {
                write_line(&mut tape, &view).expect("writing to a String cannot fail");
                if let View::Container(kind, items) = view {
                    if !budget.covers(kind, &items) {
                        return "!".to_owned();
                    }
                    unfinished.push(items);
                }
            }
            None => {
                tape.push(')');
                unfinished.pop();
            }
        }
        let Some(items) = unfinished.last_mut() else { return tape };
        next = items.next();
        tape.push('\n');
    }
}

fn is_numeric(items: &Items) -> bool {
    let is_exact = |item| match item {
        View::Int(int) => int.unsigned_abs() < 1 << f64::MANTISSA_DIGITS,
        View::Float(float) => float.is_finite(),
        _ => false,
    };
    items.len() >= MANY_NUMBERS && items.clone().all(is_exact)
}

fn write_numbers(tape: &mut String, items: Items) {
    let mut digits = Vec::new();
    for (index, item) in items.enumerate() {
        digits.clear();
        let _ = match item {
            View::Int(int) => serde_json::to_writer(&mut digits, &int),
            View::Float(float) => serde_json::to_writer(&mut digits, &float),
            _ => Ok(()),
        };
        tape.push_str(if index == 0 { "j[" } else { "," });
        tape.extend(digits.iter().map(|&digit| char::from(digit)));
    }
    tape.push(']');
}

/// `write!` takes several times as long, and a large answer is mostly ints.
fn push_hex(tape: &mut String, number: u64) {
    let places = (0..=number.checked_ilog2().unwrap_or(0) / 4).rev();
    tape.extend(places.filter_map(|place| char::from_digit((number >> (4 * place) & 15) as u32, 16)));
}

fn write_line(tape: &mut String, view: &View) -> fmt::Result {
    match view {
        View::None => tape.write_char('N'),
        View::Bool(truth) => tape.write_char(if *truth { 'T' } else { 'F' }),
        View::Int(int) => {
            tape.push_str(if *int < 0 { "i-" } else { "i" });
            push_hex(tape, int.unsigned_abs());
            Ok(())
        }
        View::BigInt(int) => write!(tape, "i{}", int.to_str_radix(16)),
        View::Float(float) => write!(tape, "f{float:e}"),
        View::Complex(real, imag) => write!(tape, "c{real:e} {imag:e}"),
        View::Str(text) => tape.write_str(&crate::json(text)),
        View::Bytes(bytes) => {
            tape.push('b');
            let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            tape.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
            Ok(())
        }
        View::Container(Container::List | Container::Tuple, items) => write!(tape, "[{}", items.len()),
        View::Container(Container::Set | Container::FrozenSet, _) => tape.write_char('<'),
        View::Container(Container::Dict, items) => {
            let only_str_keys = items.clone().step_by(2).all(|key| matches!(key, View::Str(_)));
            tape.write_char(if only_str_keys { '{' } else { 'm' })
        }
        View::Cycle(_, up) => write!(tape, "^{up}"),
        // Its decimal text would take too long to make.
        View::Fraction(top, bottom) if top.bits().max(bottom.bits()) > MAX_FRACTION_BITS => {
            tape.write_str("?Fraction")
        }
        other => match cfg!(feature = "full").then(|| other.tagged()).flatten() {
            Some(tagged) => write!(tape, "${}", crate::json(&tagged)),
            None => write!(tape, "?{}", other.type_name()),
        },
    }
}
