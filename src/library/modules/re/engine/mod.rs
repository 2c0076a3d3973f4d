//! Regular expressions, with no knowledge of the heap.
//!
//! One pass turns a pattern into instructions, and a backtracking matcher runs them. Neither recurses, and both pay
//! as they go. Positions in a subject are byte offsets.

mod attempt;
mod cursor;
mod emit;
mod escapes;
mod groups;
mod matcher;
mod parse;
mod program;
mod search;
mod set;
mod study;
mod subject;
mod template;

pub(super) use cursor::{Failure, Source};
pub(super) use matcher::{Captures, Matcher};
pub(super) use parse::compile;
pub(super) use program::{Program, flag};
pub(super) use search::Reach;
pub(super) use subject::Subject;
pub(super) use template::Template;
