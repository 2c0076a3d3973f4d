//! The tools that `--jail` adds. They share one workspace, and nothing with the evaluator.

use std::error::Error as AnyError;

use noexec::Error;
use noexec_jail::{Jail, Job};
use rmcp::model::{CallToolResult, Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::json;

use super::results::jailed;
use super::tools::{parse, tool};
use crate::args::Mcp;
use crate::jail::{SharedCaps, open};
use crate::tool::{MAX_DESCRIPTION_CHARS, cut, jail_transcript};

#[derive(Clone, Copy)]
pub enum JailTool {
    Python,
    Shell,
    Read,
    Write,
    List,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    command: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    #[serde(default)]
    path: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    path: String,
    text: String,
}

pub struct JailTools {
    jail: Jail,
    max_chars: usize,
}

impl JailTools {
    pub fn new(args: &Mcp) -> Result<Self, Error> {
        let limits = &args.settings.limits;
        let caps = SharedCaps { timeout: limits.timeout, memory: limits.memory, output: limits.output };
        Ok(JailTools { jail: open(&args.jail_flags, &caps, None)?, max_chars: args.max_chars })
    }

    pub fn find(&self, name: &str) -> Option<JailTool> {
        match name {
            "run_python" => self.jail.policy().python.as_ref().map(|_| JailTool::Python),
            "run_shell" => Some(JailTool::Shell),
            "read_file" => Some(JailTool::Read),
            "write_file" => Some(JailTool::Write),
            "list_files" => Some(JailTool::List),
            _ => None,
        }
    }

    pub fn list(&self) -> Vec<Tool> {
        let policy = self.jail.policy();
        let allowed: Vec<_> = policy.allow.iter().map(ToString::to_string).collect();
        let network = match &allowed[..] {
            [] => "There is no network.".to_owned(),
            _ => format!("HTTP and HTTPS reach only {}.", allowed.join(", ")),
        };
        let runs = |what: &str| {
            let seconds = policy.caps.timeout.as_secs_f64();
            let text = format!(
                "{what} in a jail, for up to {seconds} seconds, and shows what it prints. Files in the working folder \
                 last between calls. No variable does, and none of `evaluate` is there. {network}"
            );
            cut(&text, MAX_DESCRIPTION_CHARS).into_owned()
        };
        let text = |description: &str| json!({"type": "string", "description": description});
        let path = || text("Relative to the working folder.");
        let reads = || ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
        let writes = || ToolAnnotations::new().read_only(false).destructive(true);
        let does_anything = || writes().idempotent(false).open_world(!allowed.is_empty());
        let tools = [
            tool(
                "run_python",
                runs("Runs a script in a real Python, with its installed packages,"),
                json!({"code": text("The script.")}),
                does_anything(),
            ),
            tool(
                "run_shell",
                runs("Runs a bash script"),
                json!({"command": text("The script.")}),
                does_anything(),
            ),
            tool(
                "read_file",
                "Reads a text file of the jail's working folder.".into(),
                json!({"path": path()}),
                reads(),
            ),
            tool(
                "write_file",
                "Makes or replaces a text file in the jail's working folder.".into(),
                json!({"path": path(), "text": text("All of the file.")}),
                writes().idempotent(true).open_world(false),
            ),
            tool(
                "list_files",
                "Lists the jail's working folder, or one in it.".into(),
                json!({"path": {"type": "string", "default": "."}}),
                reads(),
            ),
        ];
        tools.into_iter().filter(|tool| self.find(&tool.name).is_some()).collect()
    }

    pub fn call(&self, tool: JailTool, arguments: &str, should_stop: impl Fn() -> bool) -> CallToolResult {
        self.attempt(tool, arguments, &should_stop).unwrap_or_else(|error| {
            jailed(
                &error.to_string(),
                false,
                &json!({"error": {"message": error.to_string()}}),
                self.max_chars,
            )
        })
    }

    fn attempt(
        &self,
        tool: JailTool,
        arguments: &str,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<CallToolResult, Box<dyn AnyError>> {
        let (workspace, caps) = (self.jail.workspace(), &self.jail.policy().caps);
        let report = match tool {
            JailTool::Python => self.jail.run(Job::python(&parse::<Code>(arguments)?.code), should_stop)?,
            JailTool::Shell => {
                self.jail.run(Job::shell(&parse::<Script>(arguments)?.command), should_stop)?
            }
            JailTool::Read => {
                let bytes = workspace.read(&parse::<Place>(arguments)?.path, caps.output)?;
                let text = String::from_utf8(bytes)
                    .map_err(|_| "the file is not UTF-8 text; read it with a script")?;
                return Ok(jailed(&text, true, &json!({"text": text}), self.max_chars));
            }
            JailTool::Write => {
                let File { path, text } = parse(arguments)?;
                self.jail.write_file(&path, text.as_bytes())?;
                return Ok(jailed(&format!("Wrote {} bytes.", text.len()), true, &json!({}), self.max_chars));
            }
            JailTool::List => {
                let entries = workspace.list(&parse::<Place>(arguments)?.path)?;
                let lines: Vec<_> = entries
                    .iter()
                    .map(|entry| format!("{:?}: {}, {} bytes", entry.name, entry.kind, entry.size))
                    .collect();
                let text = if lines.is_empty() { "The folder is empty.".into() } else { lines.join("\n") };
                let names: Vec<_> = entries.iter().map(|entry| &entry.name).collect();
                return Ok(jailed(&text, true, &json!({"names": names}), self.max_chars));
            }
        };
        let text = jail_transcript(&report, caps);
        Ok(jailed(text.strip_suffix('\n').unwrap_or(&text), report.exit_code == 0, &report, self.max_chars))
    }
}
