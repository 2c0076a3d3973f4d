//! What the adapters say to a model. The MCP server says the same.

use noexec_cli::tool::{self, Transcript};
use pyo3::prelude::*;

use crate::keywords::read_profile;

#[pyclass(module = "noexec._native", frozen)]
pub struct Tool;

#[pymethods]
impl Tool {
    #[classattr]
    const MODULES: &str = tool::MODULES;
    #[classattr]
    const ENTRY: &str = tool::ENTRY;
    #[classattr]
    const DEFAULT_MAX_CHARS: usize = tool::DEFAULT_MAX_CHARS;
    #[classattr]
    const LEAST_MAX_CHARS: usize = tool::LEAST_MAX_CHARS;
    #[classattr]
    const NOTHING_TO_SHOW: &str = tool::NOTHING_TO_SHOW;

    #[classattr]
    const NOTHING_TO_SHOW_IN_SESSION: &str = tool::NOTHING_TO_SHOW_IN_SESSION;

    #[staticmethod]
    #[pyo3(signature = (profile, is_stateful=false))]
    fn description(py: Python<'_>, profile: &str, is_stateful: bool) -> PyResult<String> {
        let summary = if is_stateful { tool::stateful_summary } else { tool::summary };
        Ok(format!("{} {}", summary(read_profile(py, profile)?), tool::ANSWER_RULE))
    }

    #[staticmethod]
    fn transcript(
        printed: &str,
        stderr: &str,
        value: Option<(String, bool)>,
        error: Option<&str>,
        warnings: Vec<String>,
        otherwise: Option<&str>,
    ) -> String {
        let value = value.as_ref().map(|(text, is_none)| (text.as_str(), *is_none));
        Transcript { printed, stderr, value, error, warnings, otherwise }.lines()
    }

    #[staticmethod]
    fn cut(text: &str, max_chars: usize) -> String {
        tool::cut(text, max_chars).into_owned()
    }
}
