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
//! | `[`, `(`, `<`, `{` | opens a list, tuple, set or dict |
//! | `m` | opens a dict with a key that is not a str (results only) |
//! | `)` | closes the innermost container |
//! | `^2` | the container this many levels up (results only) |
//! | `?range` | a value of a type that JavaScript lacks (results only) |
//! | `="name"` | ends an input, and names it |

use std::fmt::{self, Write};
use std::mem;

use noexec::{BigInt, Container, Error, Inputs, Items, Value, ValueBuilder, View};

pub fn write(value: &Value) -> String {
    let mut tape = String::new();
    let mut unfinished: Vec<Items> = Vec::new();
    let mut next = Some(value.view());
    loop {
        match next {
            Some(view) => {
                write_line(&mut tape, &view).expect("writing to a String cannot fail");
                if let View::Container(_, items) = view {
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

fn write_line(tape: &mut String, view: &View) -> fmt::Result {
    match view {
        View::None => tape.write_char('N'),
        View::Bool(truth) => tape.write_char(if *truth { 'T' } else { 'F' }),
        View::Int(int) => write!(tape, "i{}{:x}", if *int < 0 { "-" } else { "" }, int.unsigned_abs()),
        View::BigInt(int) => write!(tape, "i{}", int.to_str_radix(16)),
        View::Float(float) => write!(tape, "f{float:e}"),
        View::Complex(real, imag) => write!(tape, "c{real:e} {imag:e}"),
        View::Str(text) => tape.write_str(&crate::json(text)),
        View::Bytes(bytes) => {
            tape.push('b');
            bytes.iter().try_for_each(|byte| write!(tape, "{byte:02x}"))
        }
        View::Container(Container::List, _) => tape.write_char('['),
        View::Container(Container::Tuple, _) => tape.write_char('('),
        View::Container(Container::Set | Container::FrozenSet, _) => tape.write_char('<'),
        View::Container(Container::Dict, items) => {
            let only_str_keys = items.clone().step_by(2).all(|key| matches!(key, View::Str(_)));
            tape.write_char(if only_str_keys { '{' } else { 'm' })
        }
        View::Cycle(_, up) => write!(tape, "^{up}"),
        other => write!(tape, "?{}", other.type_name()),
    }
}

pub fn read(tape: &str) -> Result<Inputs, Error> {
    let unreadable = || Error::request("the inputs could not be read");
    let mut inputs = Inputs::new();
    let mut builder = ValueBuilder::new();
    for line in tape.lines() {
        if let Some(name) = line.strip_prefix('=') {
            inputs.insert(unquote(name).ok_or_else(unreadable)?, mem::take(&mut builder).finish()?);
        } else {
            read_line(&mut builder, line).ok_or_else(unreadable)?;
        }
    }
    Ok(inputs)
}

fn read_line(builder: &mut ValueBuilder, line: &str) -> Option<()> {
    match line.split_at_checked(1)? {
        ("N", _) => builder.push(View::None),
        ("T", _) => builder.push(View::Bool(true)),
        ("F", _) => builder.push(View::Bool(false)),
        ("i", hex) => match i64::from_str_radix(hex, 16) {
            Ok(int) => builder.push(View::Int(int)),
            Err(_) => builder.push(View::BigInt(&BigInt::parse_bytes(hex.as_bytes(), 16)?)),
        },
        ("f", float) => builder.push(View::Float(float.parse().ok()?)),
        ("c", parts) => {
            let (real, imag) = parts.split_once(' ')?;
            builder.push(View::Complex(real.parse().ok()?, imag.parse().ok()?))
        }
        ("\"", _) => builder.push(View::Str(&unquote(line)?)),
        ("b", hex) => builder.push(View::Bytes(&unhex(hex)?)),
        ("[", _) => builder.open(Container::List),
        ("(", _) => builder.open(Container::Tuple),
        ("<", _) => builder.open(Container::Set),
        ("{", _) => builder.open(Container::Dict),
        (")", _) => builder.close(),
        _ => return None,
    };
    Some(())
}

fn unquote(json: &str) -> Option<String> {
    serde_json::from_str(json).ok()
}

fn unhex(hex: &str) -> Option<Vec<u8>> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
}
