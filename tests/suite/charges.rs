//! Goes through every native at growing sizes, and checks what it is charged.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use noexec::{BigInt, Container, Inputs, Limit, Options, Profile, Program, Value, ValueBuilder, View};

use crate::support::allocator::measure;

static EXERCISES: LazyLock<Vec<String>> = LazyLock::new(|| files("tests/programs/charges"));
const SIZES: [u64; 2] = [2_000, 16_000];
/// Bytes that a run may allocate besides what it is charged for.
const SLACK: u64 = 6 << 10;
/// One unit of fuel never buys more bytes than this, to write or to read.
const BYTES_PER_FUEL: u64 = 128;

/// The text of every file under a folder.
fn files(folder: &str) -> Vec<String> {
    let (mut pending, mut texts) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => texts.extend(std::fs::read_to_string(path)),
        }
    }
    texts
}

/// Each statement, and whether its work must grow with the size of its operands.
fn exercises() -> impl Iterator<Item = (&'static str, bool)> {
    let statements = |text: &'static str| {
        text.lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .flat_map(|line| line.split(" ;; "))
    };
    EXERCISES.iter().flat_map(move |text| {
        let (growing, constant) = text.split_once("@constant").unwrap_or((text, ""));
        statements(growing).map(|code| (code, true)).chain(statements(constant).map(|code| (code, false)))
    })
}

fn container<'a>(kind: Container, items: impl Iterator<Item = View<'a>>) -> Value {
    let mut builder = ValueBuilder::new();
    builder.open(kind);
    for item in items {
        builder.push(item);
    }
    builder.close();
    builder.finish().unwrap()
}

/// The operands that charges/builtins.txt describes.
fn operand(name: &str, size: u64) -> Option<Value> {
    let (length, n) = (size as usize, size as i64);
    let scalar = |view: View<'_>| {
        let mut builder = ValueBuilder::new();
        builder.push(view);
        builder.finish().unwrap()
    };
    let shuffled = (0..n).map(|index| View::Int(index * 7919 % n));
    Some(match name {
        "n" => scalar(View::Int(n)),
        "big" => scalar(View::BigInt(&BigInt::from(7).pow(size as u32 * 3))),
        "s" => scalar(View::Str(&"ab,\tc d\n".repeat(length / 8))),
        "u" => scalar(View::Str(&"é".repeat(length))),
        "ones" => scalar(View::Str(&"1".repeat(length))),
        "blank" => scalar(View::Str(&" ".repeat(length))),
        "b" => scalar(View::Bytes(&b"ab,\tc d\n".repeat(length / 8))),
        "xs" => container(Container::List, shuffled),
        "t" => container(Container::Tuple, shuffled),
        "a" => container(Container::Set, shuffled),
        "c" => container(Container::Set, (n / 2..n + n / 2).map(View::Int)),
        "d" => container(Container::Dict, (0..2 * n).map(|index| View::Int(index / 2))),
        "fs" => container(Container::List, (0..n).map(|_| View::Float(1.0))),
        "ws" => container(Container::List, (0..n).map(|_| View::Str("ab"))),
        _ => return None,
    })
}

fn compile(source: &str) -> Program {
    let options = Options::new()
        .profile(Profile::Full)
        .now("2024-01-01T00:00:00Z")
        .limit(Limit::IntDigits, 1 << 20)
        .limit(Limit::Fuel, 1 << 32);
    Program::compile(source, &options).unwrap_or_else(|error| panic!("{source}: {error}"))
}

/// Fuel and memory as charged, then the total and the peak of the bytes really allocated.
fn costs(program: &Program, inputs: &Inputs) -> Result<[u64; 4], String> {
    let (outcome, real) = measure(|| program.run(inputs));
    outcome.result().map_err(ToString::to_string)?;
    // What is printed counts against the output limit.
    let printed = outcome.stdout().len() as u64;
    Ok([outcome.usage().fuel(), outcome.usage().memory() + printed, real.total, real.peak])
}

/// Compares `statement` with a program that only takes in the same operands.
fn check(statement: &str, grows: bool, size: u64) -> Result<(), String> {
    let program = compile(&format!("{}\npass", statement.replace('⏎', "\n")));
    let operands: Vec<_> = program.names().filter_map(|name| Some((name, operand(name, size)?))).collect();
    let idle = compile(
        &operands.iter().map(|(name, _)| format!("{name}\n")).chain(["pass".into()]).collect::<String>(),
    );
    let inputs = operands.into_iter().fold(Inputs::new(), |inputs, (name, value)| inputs.with(name, value));
    // A module's source is compiled once for each process, at no run's expense.
    if statement.contains("import ") && size == SIZES[0] {
        drop(program.run(&inputs));
    }
    let (with, without) = (costs(&program, &inputs)?, costs(&idle, &inputs)?);
    let [fuel, memory, total, peak] = std::array::from_fn(|index| with[index].saturating_sub(without[index]));
    if peak > 2 * memory + SLACK {
        Err(format!("held {peak} bytes, and was charged for {memory}"))
    } else if total > BYTES_PER_FUEL * fuel + SLACK {
        Err(format!("allocated {total} bytes for {fuel} fuel"))
    } else if grows && size > BYTES_PER_FUEL * fuel {
        Err(format!("went through its operand for {fuel} fuel"))
    } else {
        Ok(())
    }
}

#[test]
fn every_exercise_pays_for_its_work_and_memory() {
    let failure = |(statement, grows)| {
        SIZES.iter().find_map(|&size| {
            Some(format!("{statement} at size {size}: {}", check(statement, grows, size).err()?))
        })
    };
    let failures: Vec<String> = exercises().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The functions and methods that the source files under a folder of `src/library` declare, dunders apart.
fn declared(folder: &str) -> Vec<String> {
    let rows = files(&format!("src/library/{folder}")).into_iter().flat_map(|text| {
        let row = |line: &str| {
            let (role, rest) = line.trim_start().split_once(" \"")?;
            let name = rest.split(['(', '"']).next()?;
            (["function", "method", "classmethod"].contains(&role) && !name.starts_with('_'))
                .then(|| name.to_owned())
        };
        text.lines().filter_map(row).collect::<Vec<_>>()
    });
    rows.collect()
}

#[test]
fn every_native_has_an_exercise() {
    let exercised: HashSet<&str> =
        exercises().flat_map(|(code, _)| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let mut missing = [declared("builtins"), declared("math"), declared("modules")].concat();
    assert!(missing.len() > 150, "the declarations have moved");
    // A program cannot name what a hidden module declares.
    let hidden = files("src/library")
        .into_iter()
        .filter(|text| text.contains("name: \"_") && !text.contains("\"_builtins\""));
    let hidden: String = hidden.collect();
    missing.retain(|name| !exercised.contains(name.as_str()) && !hidden.contains(&format!("\"{name}(")));
    assert!(missing.is_empty(), "add these to tests/programs/charges: {missing:?}");
}

/// Eight times the turns may cost little more than eight times the fuel and the allocation.
fn assert_linear(source: &str) {
    let program = compile(source);
    let [small, large] =
        SIZES.map(|size| costs(&program, &Inputs::new().with("n", operand("n", size).unwrap())).unwrap());
    assert!((0..4).all(|index| large[index] <= 12 * small[index]), "{small:?} grew to {large:?}: {source}");
}

#[test]
fn building_a_string_in_a_loop_is_linear() {
    assert_linear("s = ''\nfor _ in range(n): s += 'abcdefgh'");
    assert_linear("def f():\n  s = ''\n  for _ in range(n): s += 'éèê'\nf()");
    assert_linear("def f():\n  s = ''\n  for _ in range(n): s = s + 'abcdefgh'\nf()");
    assert_linear("s = ''\nwhile len(s) < n: s += 'é'; last = s[-1]");
}

#[test]
fn indexing_a_non_ascii_string_in_a_loop_is_linear() {
    assert_linear("s = 'aé中😀' * n\nfor i in range(n): s[i * 7919 % len(s)]");
    assert_linear("s = 'aé中😀' * n\nfor i in range(n): s[3 * i:3 * i + 2]");
}

#[test]
fn growing_and_draining_a_container_is_linear() {
    assert_linear("xs = []\nfor i in range(n): xs += [i]\nwhile xs: xs.pop()");
    assert_linear("d = {}\nfor i in range(n): d[i] = i\nwhile d: d.popitem()");
    assert_linear("a = set()\nfor i in range(n): a |= {i}\nwhile a: a.pop()");
    assert_linear("a = set()\nfor i in range(n): a ^= {i}\nfor i in range(n): a -= {i}");
}

/// The fuel for one `step`, in a loop that follows `setup`.
fn fuel_per_step(setup: &str, step: &str, n: i64) -> u64 {
    const STEPS: u64 = 20_000;
    let fuel = |steps| {
        let program = compile(&format!("{setup}\nfor _ in range({steps}): {step}"));
        costs(&program, &Inputs::new().with("n", n)).unwrap()[0]
    };
    (fuel(STEPS) - fuel(0)) / STEPS
}

#[test]
fn reading_scattered_memory_costs_more_and_reading_in_order_hardly_does() {
    let table = |empty: &str| format!("at = 0\nballast = 'a' * 10**7\ntable = {empty}");
    let list = table("[0] * n");
    let scattered = "at = (at * 1664525 + 1013904223) % n";
    let surcharge = |setup: &str, step: &str| {
        fuel_per_step(setup, step, 1 << 17).saturating_sub(fuel_per_step(setup, step, 1 << 6))
    };
    for (setup, step, least) in [
        (&list, "table[at]", 20),
        (&table("'é' * n * 32"), "table[at * 32]", 20),
        (&table("b'a' * n * 32"), "table[at * 32]", 20),
        (&table("dict.fromkeys(range(n))"), "table[at]", 20),
        (&table("set(range(n))"), "at in table", 20),
        (&table("[[0] for _ in range(n)]"), "table[at][0]", 40),
    ] {
        let surcharge = surcharge(setup, &format!("{scattered}; {step}"));
        assert!(surcharge >= least, "{surcharge} more for {step} after {setup}");
    }
    assert!(surcharge(&list, "at = (at + 1) % n; table[at]") <= 3);
    // A write costs the same wherever it lands, but more once the run has outgrown the cache.
    assert!(surcharge("at = 0\ntable = [0] * n", &format!("{scattered}; table[at] = 0")) >= 2);
}

#[test]
fn garbage_does_not_count_against_the_memory_limit() {
    let options = Options::new().profile(Profile::Script).limit(Limit::Memory, 1 << 18);
    for garbage in [
        "[i] * 50",
        "a = [i]; a.append(a)",
        "str(i) * 200",
        "7 ** 200 + i",
        "{i: {i}}.items()",
        "lambda: i",
        "next(map(abs, (k for k in [i])))",
        "\n  try: [][i]\n  except IndexError as error: pass",
    ] {
        let program = Program::compile(&format!("for i in range(8000): {garbage}"), &options).unwrap();
        let (outcome, real) = measure(|| program.run(&Inputs::new()));
        assert!(outcome.result().is_ok(), "{:?}: {garbage}", outcome.result());
        assert!(real.total > 1 << 17 && real.peak < 1 << 19, "{real:?}: {garbage}");
    }
}

/// These allocate nothing for their extra work, so only a count of steps can show that it was paid for.
#[test]
fn work_beyond_one_pass_is_paid_for() {
    const N: u64 = 1024;
    let fuel = |source: &str| {
        costs(&compile(source), &Inputs::new().with("xs", operand("xs", N).unwrap())).unwrap()[0]
    };
    let colliding = "keys = [i * (2 ** 61 - 1) for i in xs[:200]]";
    for (setup, statement, steps) in [
        ("xs", "xs.sort()", N * u64::from(N.ilog2()) / 2),
        ("rows = [xs] * 100; others = [xs[:]] * 100", "rows == others", 100 * N),
        ("rows = (tuple(xs),) * 100", "{rows}", 100 * N),
        (colliding, "set(keys)", 200 * 200 / 2),
        ("s = {*xs}\nfor i in xs: s.remove(i)", "for _ in range(100): [*s]", 100 * N),
    ] {
        let paid = fuel(&format!("{setup}\n{statement}\npass")) - fuel(&format!("{setup}\npass"));
        assert!(paid >= steps, "{statement} paid {paid} for {steps} steps");
    }
}
