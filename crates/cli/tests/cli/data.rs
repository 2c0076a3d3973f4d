use serde_json::json;

use crate::support::{pipe, run, saved_forms, with_files};

#[test]
fn a_literal_is_read_and_nothing_is_computed() {
    run(&["literal", "-1.5"]).printed("-1.5\n");
    run(&["literal", "--accept-json", "[true, set()]"]).printed("[True, set()]\n");
    run(&["literal", "[555-1234]"]).failed(3, "<text>:1:2: error[literal]");
    pipe(&["literal"], "{'a': [1,").failed(3, "cut short");
    run(&["literal", "--source=4", "[1, 2]"]).failed(4, "source limit");
    assert_eq!(run(&["literal", "--json", "-f", "absent"]).json_lines()[0]["error"]["kind"], "request");
}

#[test]
fn data_reads_the_same_however_it_was_saved() {
    for form in saved_forms("{'é': [1,\n 2]}\n") {
        with_files(&[("data", &form)], &["literal", "-f", "data"]).printed("{'é': [1, 2]}\n");
    }
}

#[test]
fn calls_come_as_json() {
    let response =
        &pipe(&["calls", "--markdown", "--json"], "Sure:\n```\n[a.b(1, c=None)]\n```").json_lines()[0];
    assert_eq!(response["value"], json!([{"name": "a.b", "args": [1], "kwargs": {"c": null}}]));
}

#[test]
fn a_formula_takes_names_fields_modules_and_tagged_values() {
    let flags = ["--profile=calc", "--names=order", "--fields", "--modules=decimal"];
    let row = br#"{"order": {"total": {"$decimal": "1.10"}}}"#;
    let args =
        [&["eval", "--inputs=row", "--tagged", "--json", "order.total * Decimal(3)"], &flags[..]].concat();
    assert_eq!(with_files(&[("row", row)], &args).json_lines()[0]["value"], json!({"$decimal": "3.30"}));
    pipe(&[&["check"], &flags[..]].concat(), "ordr.total").failed(3, "did you mean `order`?");
}
