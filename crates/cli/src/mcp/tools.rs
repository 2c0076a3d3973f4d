//! The tools. A call is a batch request that may set nothing but its code, inputs and stdin.

use std::sync::{Mutex, MutexGuard, PoisonError};

use noexec::{Cancel, Error, Outcome, Profile, Program, Request};
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, Tool, ToolAnnotations, object};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::jail::{JailTool, JailTools};
use super::results::{Wording, checked, evaluated};
use super::state::State;
use crate::args::Mcp;
use crate::tool::{ANSWER_RULE, ENTRY, MAX_DESCRIPTION_CHARS, NOTHING_TO_SHOW, NOTHING_TO_SHOW_IN_SESSION};
use crate::tool::{cut, stateful_summary, summary};
use crate::world::World;

const ADMITTED: &str = "The code is admitted.";

#[derive(Clone, Copy)]
pub enum ToolName {
    Evaluate,
    Check,
    Reset,
    Jail(JailTool),
}

/// Reading this refuses every other field, and with it any attempt to widen the operator's settings.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AllowedArguments {
    #[serde(rename = "code")]
    _code: IgnoredAny,
    #[serde(rename = "inputs")]
    _inputs: Option<IgnoredAny>,
    #[serde(rename = "stdin")]
    _stdin: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoArguments {}

pub struct Tools {
    /// Only with `--stateful`. Calls then come one at a time, so none waits for the lock.
    state: Option<Mutex<State>>,
    jail: Option<JailTools>,
    world: World,
    profile: Profile,
    /// What `--modules` leaves, as a sentence.
    modules: Option<String>,
    entry: Option<String>,
    max_chars: usize,
}

impl Tools {
    pub fn new(args: &Mcp) -> Result<Self, Error> {
        let Mcp { settings, max_chars, stateful, .. } = args;
        if *stateful && settings.language.profile == Profile::Strict {
            return Err(Error::request(
                "`strict` has no variables to keep; add --profile calc, script or full",
            ));
        }
        let entry = settings.entry.clone().filter(|entry| entry != ENTRY);
        let world = World::new(settings).with_entry(entry.as_deref().unwrap_or(ENTRY));
        Ok(Tools {
            state: stateful.then(|| State::new(&world, settings.limits())).transpose()?.map(Mutex::new),
            jail: args.jail.then(|| JailTools::new(args)).transpose()?,
            world,
            modules: settings.modules().map(|names| match &names[..] {
                [] if settings.language.profile < Profile::Full => String::new(),
                _ if settings.language.profile < Profile::Full => {
                    format!("This server also has the modules {}. ", names.join(", "))
                }
                [] => "This server allows no module. ".into(),
                _ => format!("This server allows only the modules {}. ", names.join(", ")),
            }),
            profile: settings.language.profile,
            entry,
            max_chars: *max_chars,
        })
    }

    /// The whole account of the language, which is too long for a tool's description.
    pub fn instructions(&self) -> String {
        let (language, rule) = (noexec::describe(self.profile), self.answer_rule());
        let modules = self.modules.as_deref().unwrap_or_default();
        let kept = self.state.as_ref().map_or("", |_| {
            " Whatever a call defines is kept for later calls, even if it then fails, until `reset` or the end of \
             the connection."
        });
        format!(
            "{}\n\n{modules}This server chooses the answer by a rule of its own. {rule}{kept}",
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
            arguments["stdin"] =
                json!({"type": "string", "default": "", "description": "What input() and sys.stdin read."});
        }
        let modules = self.modules.as_deref().unwrap_or_default();
        let is_stateful = self.state.is_some();
        let summary = if is_stateful { stateful_summary(self.profile) } else { summary(self.profile) };
        let evaluate = format!("{summary} {modules}{}", self.answer_rule());
        let evaluate = cut(&evaluate, MAX_DESCRIPTION_CHARS).into_owned();
        let check = "Says whether `evaluate` admits the code, and what to change if not. It runs nothing.";
        let reset = "Forgets every variable, function, class and import of earlier `evaluate` calls, and frees \
                     their memory.";
        let reads = || ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
        let overwrites = || ToolAnnotations::new().read_only(false).destructive(true).open_world(false);
        let effects = if is_stateful { overwrites().idempotent(false) } else { reads() };
        let mut tools = vec![
            tool("evaluate", evaluate, arguments, effects),
            tool("check", check.into(), json!({"code": code}), reads()),
        ];
        tools.extend(
            is_stateful.then(|| tool("reset", reset.into(), json!({}), overwrites().idempotent(true))),
        );
        tools.extend(self.jail.iter().flat_map(JailTools::list));
        tools
    }

    pub fn find(&self, name: &str) -> Result<ToolName, ErrorData> {
        let found = match name {
            "evaluate" => Some(ToolName::Evaluate),
            "check" => Some(ToolName::Check),
            "reset" => self.state.as_ref().map(|_| ToolName::Reset),
            _ => self.jail.as_ref().and_then(|jail| jail.find(name)).map(ToolName::Jail),
        };
        found.ok_or_else(|| {
            let known: Vec<_> = self.list().into_iter().map(|tool| tool.name).collect();
            ErrorData::invalid_params(format!("unknown tool; the tools are {}", known.join(", ")), None)
        })
    }

    pub fn call(
        &self,
        tool: ToolName,
        arguments: &str,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> CallToolResult {
        if let (ToolName::Jail(tool), Some(jail)) = (tool, &self.jail) {
            return jail.call(tool, arguments, should_stop);
        }
        let cancel = &Cancel::when(should_stop);
        if let Some(mut state) = self.state() {
            return self.call_in(&mut state, tool, arguments, cancel);
        }
        let request = self.read(arguments);
        if let ToolName::Evaluate = tool {
            let response =
                request.map_or_else(|error| Outcome::from(error).into(), |request| request.run_until(cancel));
            return evaluated(&response, self.entry.is_some(), self.wording(NOTHING_TO_SHOW, &[]));
        }
        let program = request.and_then(|request| request.compile());
        checked(program.as_ref().map(Program::warnings), self.wording(ADMITTED, &[]))
    }

    fn call_in(&self, state: &mut State, tool: ToolName, arguments: &str, cancel: &Cancel) -> CallToolResult {
        let allowed = || parse::<AllowedArguments>(arguments);
        match tool {
            ToolName::Evaluate => {
                let outcome = allowed().and_then(|_| state.evaluate(arguments, &self.world, cancel));
                let response = outcome.unwrap_or_else(Outcome::from).into();
                evaluated(
                    &response,
                    self.entry.is_some(),
                    self.wording(NOTHING_TO_SHOW_IN_SESSION, &state.notes),
                )
            }
            ToolName::Check | ToolName::Jail(_) => {
                let verdict = allowed().and_then(|_| state.check(arguments));
                checked(verdict.as_deref(), self.wording(ADMITTED, &state.notes))
            }
            ToolName::Reset => {
                let done = parse(arguments).and_then(|NoArguments {}| state.reset(&self.world));
                checked(
                    done.as_ref().map(|()| &[][..]),
                    self.wording("Nothing is defined now.", &state.notes),
                )
            }
        }
    }

    /// Ends a call that was started, before the next one starts.
    pub fn settle(&self, tool: ToolName, is_cancelled: bool) {
        self.state().into_iter().for_each(|mut state| state.settle(tool, is_cancelled));
    }

    fn state(&self) -> Option<MutexGuard<'_, State>> {
        self.state.as_ref().map(|state| state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn wording<'a>(&self, otherwise: &'a str, notes: &'a [&'a str]) -> Wording<'a> {
        Wording { max_chars: self.max_chars, otherwise, notes }
    }

    fn read(&self, arguments: &str) -> Result<Request, Error> {
        parse::<AllowedArguments>(arguments)?;
        Request::from_json_with_defaults(arguments, &self.world.options()).map_err(|refusal| {
            refusal.outcome().result().err().cloned().unwrap_or_else(|| Error::request("invalid arguments"))
        })
    }
}

pub fn parse<'a, T: Deserialize<'a>>(arguments: &'a str) -> Result<T, Error> {
    // serde would also read a list as the fields in order.
    if !arguments.starts_with('{') {
        return Err(Error::request("invalid arguments: expected an object"));
    }
    serde_json::from_str(arguments).map_err(|error| Error::request(format!("invalid arguments: {error}")))
}

pub fn tool(
    name: &'static str,
    description: String,
    properties: serde_json::Value,
    effects: ToolAnnotations,
) -> Tool {
    let is_required = |(_, property): &(&String, &serde_json::Value)| {
        property["type"] == "string" && property.get("default").is_none()
    };
    let required: Vec<_> =
        properties.as_object().into_iter().flatten().filter(is_required).map(|(name, _)| name).collect();
    let input = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let output = json!({
        "type": "object",
        "properties": {"ok": {"type": "boolean"}, "warnings": {"type": "array"}, "error": {"type": "object"}},
        "required": ["ok", "warnings"],
    });
    Tool::new(name, description, object(input))
        .with_raw_output_schema(object(output).into())
        .with_annotations(effects)
}
