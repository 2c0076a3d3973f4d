//! Times each phase of a request, beside the parser by itself: `cargo bench --bench phases`.

use divan::{Bencher, black_box};
use noexec::{Inputs, Options, Profile, Program, Request, Response};
use rustpython_parser::{Parse, ast};

const WORKLOADS: [&str; 4] = ["expression", "program", "loop", "literal"];

fn workload(name: &str) -> (String, Options) {
    let first_program = |file: &str| file.split("\n\n# ").next().unwrap_or(file).to_owned();
    let script = Options::new().profile(Profile::Script).entry("solution()");
    match name {
        "expression" => ("(48 + 72) * 1.5".into(), Options::new()),
        "program" => (first_program(include_str!("workloads/programs.txt")), script),
        "loop" => (first_program(include_str!("workloads/loops.txt")), script),
        _ => {
            let records: Vec<_> =
                (0..1000).map(|id| format!("{{'id': {id}, 'tags': ['red', 0.5]}}")).collect();
            (format!("[{}]", records.join(", ")), Options::new())
        }
    }
}

fn compiled(name: &str) -> Program {
    let (source, options) = workload(name);
    Program::compile(&source, &options).unwrap()
}

/// The peer: rustpython-parser with its own lexer, and nothing else.
#[divan::bench(args = WORKLOADS)]
fn parser_alone(bencher: Bencher, name: &str) {
    let (source, _) = workload(name);
    bencher.bench(|| ast::Suite::parse(black_box(&source), "").unwrap());
}

/// The lexer, the guard, the parser and the gate.
#[divan::bench(args = WORKLOADS)]
fn check(bencher: Bencher, name: &str) {
    let (source, options) = workload(name);
    bencher.bench(|| noexec::check(black_box(&source), &options).unwrap());
}

#[divan::bench(args = WORKLOADS)]
fn check_and_compile(bencher: Bencher, name: &str) {
    let (source, options) = workload(name);
    bencher.bench(|| Program::compile(black_box(&source), &options).unwrap());
}

/// The VM, and the copy of its answer into a `Value`.
#[divan::bench(args = WORKLOADS)]
fn run(bencher: Bencher, name: &str) {
    let (program, inputs) = (compiled(name), Inputs::new());
    bencher.bench(|| program.run(black_box(&inputs)).into_value().unwrap());
}

#[divan::bench(args = WORKLOADS)]
fn read_request(bencher: Bencher, name: &str) {
    let line = serde_json::json!({"id": 1, "code": workload(name).0}).to_string();
    bencher.bench(|| Request::from_json(black_box(&line)).ok().unwrap());
}

#[divan::bench(args = WORKLOADS)]
fn write_response(bencher: Bencher, name: &str) {
    let outcome = compiled(name).run(&Inputs::new());
    let write = |outcome| serde_json::to_string(&Response::from(outcome)).unwrap();
    bencher.with_inputs(|| outcome.clone()).bench_values(write);
}

fn main() {
    divan::main();
}
