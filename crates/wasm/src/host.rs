//! JavaScript's functions, as a program calls them. An answer comes back through [`reply`], at once or after a wait.

use std::cell::RefCell;
use std::future::poll_fn;
use std::task::Poll;

use noexec::{HostCall, HostFunction, HostReply, Limits};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reader::Reader;
use crate::{json, tape};

#[wasm_bindgen]
extern "C" {
    /// The functions of one run.
    pub type Host;

    /// `call` is a tape of the arguments and the keywords. If it does not [`reply`], the run waits.
    #[wasm_bindgen(method)]
    fn answer(this: &Host, name: &str, call: &str, can_wait: bool, seconds_left: Option<f64>);
}

thread_local! {
    /// The innermost is the running one.
    static HOSTS: RefCell<Vec<std::rc::Rc<Host>>> = RefCell::default();
    static REPLY: RefCell<Option<HostReply>> = RefCell::default();
}

/// From a JSON array with the name, the signature and the doc of each.
pub fn declared(json: &str) -> impl Iterator<Item = HostFunction> {
    let rows: Vec<[String; 3]> = serde_json::from_str(json).unwrap_or_default();
    rows.into_iter().map(|[name, signature, doc]| {
        HostFunction::new(&name.clone(), move |call| ask(&name, &call)).signature(&signature).doc(&doc)
    })
}

pub fn with<T>(host: Host, work: impl FnOnce() -> T) -> T {
    HOSTS.with_borrow_mut(|hosts| hosts.push(host.into()));
    let result = work();
    HOSTS.with_borrow_mut(Vec::pop);
    result
}

fn ask(name: &str, call: &HostCall) -> HostReply {
    let Some(host) = HOSTS.with_borrow(|hosts| hosts.last().cloned()) else { return HostReply::Cancel };
    let mut lines = vec!["[2".to_owned(), format!("[{}", call.args.len())];
    lines.extend(call.args.iter().map(tape::write).chain([")".into(), "{".into()]));
    lines.extend(call.kwargs.iter().flat_map(|(key, value)| [json(key), tape::write(value)]));
    host.answer(name, &lines.join("\n"), call.can_wait, call.time_left.map(|left| left.as_secs_f64()));
    REPLY.take().unwrap_or_else(|| {
        HostReply::Later(Box::pin(poll_fn(|_| REPLY.take().map_or(Poll::Pending, Poll::Ready))))
    })
}

/// Answers the call that is under way, or that the run to be stepped next waits for.
///
/// For `value` and `finish`, `text` and `reader` hold an input named `result`. Any other kind is an exception's name.
#[wasm_bindgen]
pub fn reply(kind: &str, text: String, reader: Option<Reader>) {
    if !cfg!(feature = "full") {
        return;
    }
    let value = |text, wrap: fn(noexec::Value) -> HostReply| match reader
        .unwrap_or_default()
        .finish(text, &Limits::default())
    {
        Ok(mut inputs) => {
            wrap(inputs.get_mut("result").map_or(().into(), |value| std::mem::replace(value, ().into())))
        }
        Err(error) => HostReply::NotData(error.message().into()),
    };
    REPLY.set(Some(match kind {
        "value" => value(text, HostReply::Value),
        "finish" => value(text, HostReply::Finish),
        "not data" => HostReply::NotData(text),
        "too large" => HostReply::TooLarge,
        "cancel" => HostReply::Cancel,
        exception => HostReply::raise(exception, text),
    }));
}
