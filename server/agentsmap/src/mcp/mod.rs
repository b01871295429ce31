//! The MCP server. It speaks the protocol here, and queues each call for the one thread of
//! `session`, which has the workspace. Nothing in it writes the project.

mod reply;
mod roots;
mod session;
mod tools;

use std::path::PathBuf;

use agentsmap_engine::Interrupt;
use anyhow::{Context, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
pub use session::QUESTIONS;
use session::Session;
use tokio::sync::OnceCell;

use crate::queue::Queue;

const INSTRUCTIONS: &str = "Facts about this project's app, read from its files at each call. \
    Paths are relative to the project. null and \"see source\" mean that a fact is unknown.";

/// Serves one client on stdio, until stdin closes or a signal comes.
/// Without a folder, it serves the working one, unless the client's roots are elsewhere.
pub fn serve(folder: Option<PathBuf>, may_run_modules: bool) -> Result<()> {
    let root = OnceCell::new_with(folder.clone());
    let working = folder.map_or_else(std::env::current_dir, Ok)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    crate::signals::on_stop(move |_| stop.send(()).unwrap_or(()))?;
    let (queue, tasks) = Queue::new();
    let ending = Interrupt::default();
    let flag = ending.clone();
    let owner = std::thread::Builder::new()
        .name("session".into())
        .stack_size(agentsmap_analysis::STACK_BYTES)
        .spawn(move || Session::new(may_run_modules, flag).run(&tasks))?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = converse(Server { queue: queue.clone(), working, root }) => outcome,
            _ = stopped.recv() => Ok(()),
        }
    });
    // A thread may still be waiting for stdin.
    runtime.shutdown_background();
    ending.raise();
    queue.close();
    // The engine ends its workers as it is dropped.
    owner.join().ok();
    outcome
}

async fn converse(server: Server) -> Result<()> {
    match server.serve((tokio::io::stdin(), tokio::io::stdout())).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error).context("the client did not open an MCP session"),
    }
}

struct Server {
    queue: Queue<Session>,
    working: PathBuf,
    /// The client is asked once, at its first call.
    root: OnceCell<PathBuf>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("agentsmap", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::ALL.iter().map(tools::Entry::listing).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = tools::ALL.iter().find(|tool| tool.name == request.name) else {
            let names: Vec<_> = tools::ALL.iter().map(|tool| tool.name).collect();
            let message = format!("There is no such tool. Call one of: {}.", names.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let arguments = request.arguments.unwrap_or_default();
        let find = || async {
            roots::chosen(&context.peer, &self.working).await.unwrap_or(self.working.clone())
        };
        let folder = self.root.get_or_init(find).await.clone();
        let call = self.queue.request(move |session| session.call(&folder, tool, arguments));
        let result = match context.ct.run_until_cancelled(call).await.flatten() {
            Some(Ok(reply)) => {
                CallToolResult::success(reply.blocks().map(ContentBlock::text).collect())
            }
            Some(Err(error)) => {
                let message = reply::clip(format!("{error:#}"), reply::ROW_BYTES);
                CallToolResult::error(vec![ContentBlock::text(message)])
            }
            None => return Err(ErrorData::internal_error("The call did not finish.", None)),
        };
        Ok(result.into())
    }
}
