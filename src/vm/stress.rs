//! Runs the case files with a collection at every safe point, which exposes a missing root; and on the quick
//! instructions from the start, which most cases are too short to reach.

use std::cell::Cell;
use std::fs;
use std::io::read_to_string;
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::{Value as Json, json};

use crate::Request;
use crate::heap::stress::IS_ON;

/// Each collection traces the whole heap, so a long case would take quadratic time.
const LONGEST_CASE_FUEL: u64 = 30_000;

thread_local!(pub(super) static STARTS_WARM: Cell<bool> = const { Cell::new(false) });

fn case_lines() -> Vec<String> {
    let read = |path: &Path| match path.extension() {
        Some(extension) if extension == "gz" => read_to_string(GzDecoder::new(fs::File::open(path)?)),
        _ => fs::read_to_string(path),
    };
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths
        .filter(|path| !path.to_string_lossy().contains("limits"))
        .flat_map(|path| read(&path).unwrap().lines().map(String::from).collect::<Vec<_>>())
        .collect()
}

fn requests() -> impl Iterator<Item = Json> {
    case_lines().into_iter().filter_map(|line| {
        let Ok(Json::Object(mut case)) = serde_json::from_str(&line) else { return None };
        case.remove("expect");
        Some(Json::Object(case))
    })
}

/// The response without the usage, which the extra collections raise.
fn answer(case: &Json, fuel: u64, is_stressed: bool) -> Json {
    let mut case = case.clone();
    case["limits"]["fuel"] = json!(fuel);
    IS_ON.set(is_stressed);
    let response =
        Request::from_json(&case.to_string()).map_or_else(|refusal| refusal, |request| request.run());
    let mut response = serde_json::to_value(response).unwrap();
    response["usage"].take();
    response
}

#[test]
fn a_collection_at_every_safe_point_changes_no_answer() {
    let mut compared = 0;
    for case in requests() {
        let calm = answer(&case, LONGEST_CASE_FUEL, false);
        if calm["ok"] == true || calm["error"]["kind"] == "runtime" {
            assert_eq!(answer(&case, 1 << 40, true), calm, "{case}");
            compared += 1;
        }
    }
    assert!(compared > 10_000, "only {compared} cases ran");
}

#[test]
fn the_quick_instructions_give_the_same_answers() {
    let mut compared = 0;
    for case in requests() {
        let [cold, warm] = [false, true].map(|is_warm| {
            STARTS_WARM.set(is_warm);
            answer(&case, LONGEST_CASE_FUEL, false)
        });
        if ![&cold, &warm].iter().any(|response| response["error"]["diagnostics"][0]["code"] == "fuel") {
            assert_eq!(cold, warm, "{case}");
            compared += usize::from(cold["ok"] == true);
        }
    }
    assert!(compared > 10_000, "{compared}");
}
