//! The two tools. A call is a batch request that may set nothing but its code, inputs and stdin.

use noexec::{Cancel, Error, Outcome, Profile, Program, Request};
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, Tool, ToolAnnotations, object};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::results::{checked, evaluated};
use crate::args::Mcp;
use crate::tool::{ANSWER_RULE, ENTRY, MAX_DESCRIPTION_CHARS, cut, summary};
use crate::world::World;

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
    #[serde(rename = "stdin")]
    _stdin: Option<IgnoredAny>,
}

pub struct Tools {
    world: World,
    profile: Profile,
    /// What `--modules` leaves, as a sentence.
    modules: Option<String>,
    entry: Option<String>,
    max_chars: usize,
}

impl Tools {
    pub fn new(Mcp { settings, max_chars, .. }: &Mcp) -> Self {
        let entry = settings.entry.clone().filter(|entry| entry != ENTRY);
        Tools {
            world: World::new(settings),
            modules: settings.modules().map(|names| match &names[..] {
                [] => "This server allows no module. ".into(),
                _ => format!("This server allows only the modules {}. ", names.join(", ")),
            }),
            profile: settings.language.profile,
            entry,
            max_chars: *max_chars,
        }
    }

    /// The whole account of the language, which is too long for a tool's description.
    pub fn instructions(&self) -> String {
        let (language, rule) = (noexec::describe(self.profile), self.answer_rule());
        let modules = self.modules.as_deref().unwrap_or_default();
        format!(
            "{}\n\n{modules}This server chooses the answer by a rule of its own. {rule}",
            language.trim_end()
        )
    }

    fn answer_rule(&self) -> String {
        self.entry.as_ref().map_or(ANSWER_RULE.into(), |entry| {
            format!("The tool shows what was printed, then `{entry}`, which the code must define.")
        })
    }

    pub fn list(&self) -> Vec<Tool> {
        let code = json!({"type": "string", "description": "The Python source."});
        let mut arguments = json!({"code": code});
        if self.profile != Profile::Strict {
            arguments["inputs"] =
                json!({"type": "object", "description": "Variables to set first, by name."});
        }
        if self.profile >= Profile::Full {
            arguments["stdin"] = json!({"type": "string", "description": "What input() and sys.stdin read."});
        }
        let modules = self.modules.as_deref().unwrap_or_default();
        let evaluate = format!("{} {modules}{}", summary(self.profile), self.answer_rule());
        let evaluate = cut(&evaluate, MAX_DESCRIPTION_CHARS).into_owned();
        let check = "Says whether `evaluate` admits the code, and what to change if not. It runs nothing.";
        vec![tool("evaluate", evaluate, arguments), tool("check", check.into(), json!({"code": code}))]
    }

    pub fn call(&self, tool: ToolName, arguments: &str, cancel: &Cancel) -> CallToolResult {
        let request = self.read(arguments);
        match tool {
            ToolName::Evaluate => {
                let response = request
                    .map_or_else(|error| Outcome::from(error).into(), |request| request.run_until(cancel));
                evaluated(&response, self.entry.is_some(), self.max_chars)
            }
            ToolName::Check => {
                let program = request.and_then(|request| request.compile());
                checked(program.as_ref().map(Program::warnings), self.max_chars)
            }
        }
    }

    fn read(&self, arguments: &str) -> Result<Request, Error> {
        serde_json::from_str::<AllowedArguments>(arguments)
            .map_err(|error| Error::request(format!("invalid arguments: {error}")))?;
        let options = self.world.options().entry(self.entry.as_deref().unwrap_or(ENTRY));
        Request::from_json_with_defaults(arguments, &options).map_err(|refusal| {
            refusal.outcome().result().err().cloned().unwrap_or_else(|| Error::request("invalid arguments"))
        })
    }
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
