//! The standard streams as an rmcp transport.
//!
//! rmcp's own would read a call's arguments into `serde_json::Value`, which silently rounds large ints.
//! This one takes them out first, and carries them to the tool as text.

use std::future::ready;
use std::io;
use std::thread;

use rmcp::model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::mpsc;

use crate::input::{Input, Line, Lines};
use crate::{output, render};

/// The JSON text of a tool call's arguments.
#[derive(Clone)]
pub struct Arguments(pub String);

pub struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

impl Stdio {
    /// Starts the thread that reads standard input.
    pub fn start() -> io::Result<Stdio> {
        let (sender, receiver) = mpsc::channel(1);
        thread::Builder::new().spawn(move || {
            if let Err(error) = forward_messages(&sender) {
                render::report_failure(&super::failure(error));
            }
        })?;
        Ok(Stdio(receiver))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = noexec::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + 'static {
        ready(output::print_json(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

fn forward_messages(sender: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut lines = Lines::new(Input::Stdin)?;
    while let Some(line) = lines.wait()? {
        let is_open = match parse(line) {
            Ok(Some(message)) => sender.blocking_send(message).is_ok(),
            Ok(None) => true,
            Err((error, id)) => output::print_json(&ServerJsonRpcMessage::error(error, id)).is_ok(),
        };
        if !is_open {
            break;
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct Envelope<'a> {
    id: Option<RequestId>,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct ToolCall<'a> {
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

impl<'a> Envelope<'a> {
    fn tool_arguments(&self) -> Option<&'a str> {
        let params = self.params.filter(|_| self.method.as_deref() == Some("tools/call"))?;
        serde_json::from_str::<ToolCall<'a>>(params.get()).ok()?.arguments.map(RawValue::get)
    }
}

/// A message, nothing for a notification that cannot be read, or the error to answer with.
fn parse(line: Line) -> Result<Option<ClientJsonRpcMessage>, (ErrorData, Option<RequestId>)> {
    let line = line.map_err(|error| (ErrorData::parse_error(error.to_string(), None), None))?;
    let envelope: Envelope<'_> = serde_json::from_str(&line).map_err(|error| {
        let report = if error.is_data() { ErrorData::invalid_request } else { ErrorData::parse_error };
        (report(error.to_string(), None), None)
    })?;
    let arguments = envelope.tool_arguments();
    let rest = arguments.map(|arguments| {
        let start = arguments.as_ptr().addr() - line.as_ptr().addr();
        format!("{}{{}}{}", &line[..start], &line[start + arguments.len()..])
    });
    match serde_json::from_str::<ClientJsonRpcMessage>(rest.as_ref().unwrap_or(&line)) {
        Ok(mut message) => {
            if let (JsonRpcMessage::Request(call), Some(arguments)) = (&mut message, arguments) {
                call.request.extensions_mut().insert(Arguments(arguments.to_owned()));
            }
            Ok(Some(message))
        }
        Err(_) if envelope.id.is_none() && envelope.method.is_some() => Ok(None),
        Err(error) => Err((ErrorData::invalid_request(error.to_string(), None), envelope.id)),
    }
}
