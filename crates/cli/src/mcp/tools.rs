//! The two tools. A call is a batch request that may set nothing but its code and inputs.

use std::fmt::Write;

use noexec::{Cancel, Diagnostic, Error, Options, Outcome, Profile, Program, Request, Response};
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, Tool, ToolAnnotations, object};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::args::Settings;
use crate::check::Verdict;
use crate::eval::transcript;

#[derive(Clone, Copy)]
pub enum ToolName {
    Evaluate,
    Check,
}

impl ToolName {
    pub fn find(name: &str) -> Result<ToolName, ErrorData> {
        match name {
            "evaluate" => Ok(ToolName::Evaluate),
            "check" => Ok(ToolName::Check),
            _ => Err(ErrorData::invalid_params("unknown tool; the tools are evaluate and check", None)),
        }
    }
}

/// Reading this refuses every other field, and with it any attempt to widen the operator's settings.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct AllowedArguments {
    #[serde(rename = "code")]
    _code: IgnoredAny,
    #[serde(rename = "inputs")]
    _inputs: Option<IgnoredAny>,
}

pub struct Tools {
    options: Options,
    profile: Profile,
    entry: Option<String>,
}

impl Tools {
    pub fn new(settings: &Settings) -> Self {
        Tools {
            options: settings.options(),
            profile: settings.language.profile,
            entry: settings.entry.clone(),
        }
    }

    pub fn list(&self) -> Vec<Tool> {
        let code = json!({"type": "string", "description": "The Python source."});
        let mut arguments = json!({"code": code});
        if self.profile != Profile::Strict {
            arguments["inputs"] =
                json!({"type": "object", "description": "Variables to set first, by name."});
        }
        let language = noexec::describe(self.profile);
        let mut evaluate =
            format!("Evaluates a subset of Python and returns the result.\n\n{}", language.trim_end());
        if let Some(entry) = &self.entry {
            let _ =
                write!(evaluate, "\n\nOn this server the answer is `{entry}`, which the code must define.");
        }
        let check = "Says whether `evaluate` admits the code, and what to change if not. It runs nothing.";
        vec![tool("evaluate", evaluate, arguments), tool("check", check.into(), json!({"code": code}))]
    }

    pub fn call(&self, tool: ToolName, arguments: &str, cancel: &Cancel) -> CallToolResult {
        match (tool, self.read(arguments)) {
            (ToolName::Evaluate, Ok(request)) => self.evaluated(&request.run_until(cancel)),
            (ToolName::Evaluate, Err(error)) => self.evaluated(&Outcome::from(error).into()),
            (ToolName::Check, request) => {
                checked(request.and_then(|request| request.compile()).as_ref().map(Program::warnings))
            }
        }
    }

    fn read(&self, arguments: &str) -> Result<Request, Error> {
        serde_json::from_str::<AllowedArguments>(arguments)
            .map_err(|error| Error::request(format!("invalid arguments: {error}")))?;
        Request::from_json_with_defaults(arguments, &self.options).map_err(|refusal| {
            refusal.outcome().result().err().cloned().unwrap_or_else(|| Error::request("invalid arguments"))
        })
    }

    fn evaluated(&self, response: &Response) -> CallToolResult {
        let outcome = response.outcome();
        let mut text = transcript(outcome, self.entry.is_some());
        if text.is_empty() && outcome.result().is_ok() {
            text = "The code gave no value. Assign the answer to `result`, or end with an expression.".into();
        }
        result(&text, outcome.warnings(), outcome.result().err(), response)
    }
}

fn checked(verdict: Result<&[Diagnostic], &Error>) -> CallToolResult {
    let text = if verdict.is_ok() { "The code is admitted." } else { "" };
    result(text, verdict.unwrap_or_default(), verdict.err(), &Verdict::new(None, verdict))
}

/// Words for the model, and the same as data for the client.
fn result(
    text: &str,
    warnings: &[Diagnostic],
    error: Option<&Error>,
    data: &impl Serialize,
) -> CallToolResult {
    let text = (!text.is_empty()).then(|| text.strip_suffix('\n').unwrap_or(text).to_owned());
    let warnings = warnings.iter().map(|warning| format!("warning: {warning}"));
    let lines: Vec<String> = text.into_iter().chain(error.map(Error::to_string)).chain(warnings).collect();
    let content = vec![ContentBlock::text(lines.join("\n"))];
    let mut result =
        if error.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) };
    if let Ok(serde_json::Value::Object(mut fields)) = serde_json::to_value(data) {
        fields.remove("id");
        result.structured_content = Some(fields.into());
    }
    result
}

fn tool(name: &'static str, description: String, properties: serde_json::Value) -> Tool {
    let input = json!({"type": "object", "properties": properties, "required": ["code"], "additionalProperties": false});
    let output = json!({
        "type": "object",
        "properties": {"ok": {"type": "boolean"}, "warnings": {"type": "array"}, "error": {"type": "object"}},
        "required": ["ok", "warnings"],
    });
    Tool::new(name, description, object(input))
        .with_raw_output_schema(object(output).into())
        .with_annotations(ToolAnnotations::new().read_only(true).idempotent(true).open_world(false))
}
