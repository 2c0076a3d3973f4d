//! Measures what the limits amount to in time and memory. docs/reference/limits.md has the commands and the figures.
//!
//! Each program runs in a process of its own, so that its peak memory is its own, and on the smallest stack
//! that the library promises to run on. It needs Linux's `/proc`.

use std::collections::BTreeMap;
use std::io::{Write, read_to_string, sink, stdin};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use flate2::read::GzDecoder;
use noexec::{Cancel, Limit, Limits, Options, Profile, Request};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

const USAGE: &str = "usage: fuel [prices | quick | sources | cases | scale | interfaces] [part of a name]...";
const OPERATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fuel");
const STACK_BYTES: usize = 256 << 10;
/// Copies of an operation in one turn of its loop, so that the loop's own cost hardly counts.
const UNROLLED: usize = 8;
/// What `quick` spends on an operation, in place of the whole default budget.
const QUICK_FUEL: u64 = 8_000_000;
/// The slowest of hundreds of single runs would measure the machine's worst spell, so `quick` keeps each one's best.
const QUICK_ROUNDS: usize = 3;

/// What one request took, from its JSON to its response's.
#[derive(Serialize, Deserialize)]
struct Measurement {
    nanoseconds: u64,
    /// The longest that a cancellation would have waited once the program was running.
    deaf_nanoseconds: u64,
    peak_bytes: u64,
    fuel: u64,
    /// `ok`, or the code of the first diagnostic.
    verdict: String,
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (mode, parts) = arguments.split_first().map_or(("prices", &[][..]), |(mode, parts)| (mode, parts));
    let is_chosen = |name: &str| parts.is_empty() || parts.iter().any(|part| name.contains(part));
    match mode {
        "prices" => prices(None, 1, is_chosen),
        "quick" => prices(Some(QUICK_FUEL), QUICK_ROUNDS, is_chosen),
        "sources" => survey(sources(is_chosen)),
        "cases" => survey(cases().into_iter().filter(|(name, _)| is_chosen(name))),
        "scale" => scale(),
        "interfaces" => interfaces(parts),
        "child" => thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).unwrap().join().unwrap(),
        _ => panic!("{USAGE}"),
    }
}

/// Runs each operation until the fuel is gone, and lists the time of a unit.
fn prices(fuel: Option<u64>, rounds: usize, is_chosen: impl Fn(&str) -> bool) {
    let mut timed = Vec::new();
    let mut files: Vec<_> = fs::read_dir(OPERATIONS).unwrap().map(|file| file.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|end| end == "txt") && !path.ends_with("sources.txt"));
    files.sort();
    let texts: Vec<_> = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let files = files.iter().map(|path| path.file_name().unwrap().to_str().unwrap()).zip(&texts);
    for (file, paragraph) in files.flat_map(|(file, text)| paragraphs(text).map(move |lines| (file, lines))) {
        let (operations, setup): (Vec<_>, Vec<_>) = paragraph.partition(|line| line.starts_with(['>', '?']));
        let (setup, mut baseline) = (setup.join("\n"), None);
        for line in operations {
            let (mark, operations) = line.split_at(2);
            for name in operations.split(" ;; ").filter(|name| is_chosen(name) || is_chosen(file)) {
                let baseline = baseline.get_or_insert_with(|| {
                    let request = script(&format!("{setup}\npass"), json!({}));
                    (0..rounds).map(|_| measure(&request)).min_by_key(|run| run.nanoseconds).unwrap()
                });
                let turn = match mark {
                    "? " => format!(" try: {name}\n except Exception: pass\n"),
                    _ => format!(" {name}\n"),
                };
                let limits = fuel.map_or(json!({}), |fuel| json!({"fuel": baseline.fuel + fuel}));
                let request = script(&format!("{setup}\nwhile True:\n{}", turn.repeat(UNROLLED)), limits);
                let run = measure(&request);
                if run.verdict == "fuel" && run.fuel > baseline.fuel + QUICK_FUEL / 8 {
                    timed.push((name, request, [baseline.nanoseconds, baseline.fuel], run));
                } else {
                    println!(
                        "not measured, as it ended with `{}` after {} fuel: {name}",
                        run.verdict, run.fuel
                    );
                }
            }
        }
    }
    for _ in 1..rounds {
        for (_, request, _, best) in &mut timed {
            let run = measure(request);
            if run.nanoseconds < best.nanoseconds {
                *best = run;
            }
        }
    }
    let mut rows: Vec<_> = timed
        .into_iter()
        .map(|(name, _, [time, fuel], run)| {
            (run.nanoseconds.saturating_sub(time) as f64 / (run.fuel - fuel) as f64, name, run)
        })
        .collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("ns/unit {HEADINGS}");
    rows.iter().for_each(|(price, name, run)| println!("{price:7.2} {}", run.row(name)));
    let percentile =
        |share: usize| rows.get(rows.len().saturating_sub(1) * share / 100).map_or(0.0, |row| row.0);
    let [least, low, median, high, most] = [0, 5, 50, 95, 100].map(percentile);
    println!("ns a unit: least {least:.2}, 5% {low:.2}, median {median:.2}, 95% {high:.2}, most {most:.2}");
    println!("spread: {:.0} times from 5% to 95%", high / low);
    summarize(rows.iter().map(|row| &row.2));
}

/// Lists the time and memory of each named request.
fn survey(requests: impl Iterator<Item = (String, String)>) {
    let mut rows: Vec<_> = requests.map(|(name, request)| (name, measure(&request))).collect();
    rows.sort_by_key(|(_, run)| run.nanoseconds);
    println!("{HEADINGS}");
    rows.iter().for_each(|(name, run)| println!("{}", run.row(name)));
    summarize(rows.iter().map(|row| &row.1));
}

/// Compares a literal of 10 MB with one of 1 MB, under limits that neither reaches.
fn scale() {
    let limits = json!({"source": 1 << 30, "fuel": 1u64 << 40, "memory": 1 << 30, "output": 1 << 30});
    let idle = measure(&script("0", json!({})));
    for shape in ["[«§, »]", "['§', «'§', »]", "{«'§': §, »}", "'«text »'"] {
        let requests = [1_000_000, 10_000_000]
            .map(|bytes| json!({"code": fill(shape, bytes), "limits": limits}).to_string());
        // The sizes take turns, so that a slow spell of the machine falls on both.
        let rounds: Vec<_> = (0..9).map(|_| requests.each_ref().map(|request| measure(request))).collect();
        let fastest = |size: usize| rounds.iter().map(|runs| &runs[size]).min_by_key(|run| run.nanoseconds);
        let (small, large) = (fastest(0).unwrap(), fastest(1).unwrap());
        let time = large.nanoseconds as f64 / small.nanoseconds as f64;
        let memory =
            (large.peak_bytes - idle.peak_bytes) as f64 / (small.peak_bytes - idle.peak_bytes) as f64;
        println!("{HEADINGS}\n{}\n{}", small.row(shape), large.row(shape));
        println!("{time:.1} times the time, {memory:.1} times the memory\n");
    }
}

/// Hands over to the script that can start the other interfaces. It measures the library through `child`.
fn interfaces(arguments: &[String]) {
    let mut script = Command::new("python3");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fuel/interfaces.py"));
    assert!(script.arg(env::current_exe().unwrap()).args(arguments).status().unwrap().success());
}

fn sources(is_chosen: impl Fn(&str) -> bool) -> impl Iterator<Item = (String, String)> {
    let shapes = paragraphs(include_str!("fuel/sources.txt")).flatten().filter(move |shape| is_chosen(shape));
    shapes.map(|shape| (shape.to_owned(), script(&longest(shape), json!({}))))
}

/// The longest source of this shape that is within the fixed bounds, to 2%; or the longest, if none near it is.
fn longest(shape: &str) -> String {
    let most = Limits::default().get(Limit::Source) as usize;
    let is_within_bounds = |source: &String| {
        let verdict = noexec::check(source, &Options::new().profile(Profile::Full));
        !verdict.is_err_and(|error| error.diagnostics()[0].code() == "nesting")
    };
    let mut shorter = (15..=50).rev().map(|fiftieths| fill(shape, most * fiftieths / 50));
    shorter.find(is_within_bounds).unwrap_or_else(|| fill(shape, most))
}

fn cases() -> Vec<(String, String)> {
    let mut requests = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let path = file.unwrap().path();
        let text = match path.file_name().unwrap().to_str().unwrap() {
            name if !name.contains("-limits") => continue,
            name if name.ends_with(".gz") => read_to_string(GzDecoder::new(fs::File::open(&path).unwrap())),
            _ => fs::read_to_string(&path),
        };
        for line in text.unwrap().lines() {
            let mut fields: BTreeMap<&str, &RawValue> = serde_json::from_str(line).unwrap();
            fields.remove("expect");
            let name = format!(
                "{} {} {:.80}",
                path.file_name().unwrap().display(),
                fields["id"],
                fields["code"].get()
            );
            requests.push((name, serde_json::to_string(&fields).unwrap()));
        }
    }
    requests
}

fn paragraphs(text: &str) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    text.split("\n\n").map(|paragraph| paragraph.lines().filter(|line| !line.starts_with('#')))
}

/// Repeats the parts of `shape` that stand between `«` and `»`, equally often, to make at most `bytes`.
fn fill(shape: &str, bytes: usize) -> String {
    let shape = shape.replace('¶', "\n");
    let parts: Vec<&str> = shape.split(['«', '»']).collect();
    let copy = |part: &str, count: usize| part.replace('§', &count.to_string());
    let mut pieces: Vec<String> = parts.iter().map(|part| copy(part, 0)).collect();
    for count in 1.. {
        let more: Vec<String> = parts.iter().skip(1).step_by(2).map(|part| copy(part, count)).collect();
        if more.is_empty() || pieces.iter().chain(&more).map(String::len).sum::<usize>() > bytes {
            break;
        }
        pieces.iter_mut().skip(1).step_by(2).zip(more).for_each(|(piece, more)| piece.push_str(&more));
    }
    pieces.concat()
}

fn script(code: &str, limits: Json) -> String {
    json!({"code": code, "profile": "full", "limits": limits}).to_string()
}

fn measure(request: &str) -> Measurement {
    let mut command = Command::new(env::current_exe().unwrap());
    let mut child = command.arg("child").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(request.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{} from {request:.400}", output.status);
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The child's side of `measure`.
fn serve() {
    let request = read_to_string(stdin()).unwrap();
    let looks = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&looks);
    let listener = Cancel::when(move || {
        log.lock().unwrap().push(cpu_nanoseconds());
        false
    });
    let start = cpu_nanoseconds();
    let response =
        Request::from_json(&request).map_or_else(|refusal| refusal, |request| request.run_until(&listener));
    serde_json::to_writer(sink(), &response).unwrap();
    let (nanoseconds, outcome) = (cpu_nanoseconds() - start, response.outcome());
    let measurement = Measurement {
        nanoseconds,
        deaf_nanoseconds: looks.lock().unwrap().windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0),
        peak_bytes: first_number("/proc/self/status", "VmHWM:") << 10,
        fuel: outcome.usage().fuel(),
        verdict: outcome.result().map_or_else(|error| error.diagnostics()[0].code(), |_| "ok").to_owned(),
    };
    println!("{}", json!(measurement));
}

/// This thread's time on a processor, which other load on the machine disturbs less than the clock's.
fn cpu_nanoseconds() -> u64 {
    // The kernel brings the count up to date when it schedules.
    thread::yield_now();
    first_number("/proc/thread-self/schedstat", "")
}

fn first_number(path: &str, after: &str) -> u64 {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    text.split_once(after).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

const HEADINGS: &str = "     ms deaf ms  MiB  Mfuel verdict";

impl Measurement {
    fn row(&self, name: &str) -> String {
        let [time, deaf, fuel] =
            [self.nanoseconds, self.deaf_nanoseconds, self.fuel].map(|count| count as f64 / 1e6);
        format!("{time:7.1} {deaf:7.0} {:4} {fuel:6.1} {:<9} {name}", self.peak_bytes >> 20, self.verdict)
    }
}

fn summarize<'a>(runs: impl ExactSizeIterator<Item = &'a Measurement> + Clone) {
    let most = |figure: fn(&Measurement) -> u64| runs.clone().map(figure).max().unwrap_or(0);
    println!(
        "{} programs: at most {} ms, {} ms deaf to a cancellation, and {} MiB",
        runs.len(),
        most(|run| run.nanoseconds) / 1_000_000,
        most(|run| run.deaf_nanoseconds) / 1_000_000,
        most(|run| run.peak_bytes) >> 20,
    );
}
