//! `noexec mcp`: a Model Context Protocol server on standard input and output.

mod jail;
mod results;
mod state;
mod tools;
mod transport;

use std::sync::Arc;

use noexec::Error;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;

use self::tools::Tools;
use self::transport::{Arguments, Stdio};
use crate::args::Mcp;
use crate::budget::Budget;
use crate::input::Input;
use crate::output;

/// The calls that run or wait may hold this much text, each counting as at least `MIN_CALL_BYTES`.
const BACKLOG_BYTES: usize = 64 << 20;
const MIN_CALL_BYTES: usize = 16 << 10;

pub fn run(args: &Mcp) -> Result<(), Error> {
    args.settings.check()?;
    let tools = Arc::new(Tools::new(args)?);
    // The semaphore is fair, so with one job the calls run in the order in which they came.
    let jobs = if args.stateful { 1 } else { args.jobs };
    if args.confine {
        // No call can raise the limits, so each one fits the budget.
        Budget::confine(&Input::Stdin, &args.settings.limits(), jobs, true)?;
    }
    let server =
        Server { tools, running: Semaphore::new(jobs.into()), backlog: Semaphore::new(BACKLOG_BYTES) };
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().max_blocking_threads(jobs.into()).build().map_err(failure)?;
    runtime.block_on(async {
        match rmcp::serve_server(server, Stdio::start().map_err(failure)?).await {
            Ok(session) => session.waiting().await.map(drop).map_err(failure),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failure(error)),
        }
    })
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::request(format!("the MCP server failed: {error}"))
}

struct Server {
    tools: Arc<Tools>,
    running: Semaphore,
    backlog: Semaphore,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("noexec", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.tools.instructions())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.list()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools.find(&call.name)?;
        let Arguments(arguments) = context.extensions.remove().unwrap_or_else(|| Arguments("{}".into()));
        let weight = u32::try_from(arguments.len().max(MIN_CALL_BYTES)).unwrap_or(u32::MAX);
        let _queued =
            self.backlog.try_acquire_many(weight).map_err(|_| internal("too many calls are waiting"))?;
        let _running = match context.ct.run_until_cancelled(self.running.acquire()).await {
            Some(Ok(permit)) => permit,
            _ => return Err(internal("the call was cancelled")),
        };
        let token = context.ct.clone();
        let should_stop = move || token.is_cancelled() || output::reader_is_gone();
        let tools = Arc::clone(&self.tools);
        let result = tokio::task::spawn_blocking(move || tools.call(tool, &arguments, should_stop)).await;
        self.tools.settle(tool, context.ct.is_cancelled());
        result.map(CallToolResponse::from).map_err(internal)
    }
}

fn internal(why: impl ToString) -> ErrorData {
    ErrorData::internal_error(why.to_string(), None)
}
