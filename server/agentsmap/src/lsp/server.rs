//! Runs the language server on stdio.

use std::sync::atomic::Ordering;

use agentsmap_protocol::lsp as custom;
use anyhow::Result;
use tower_lsp_server::{LspService, Server};

use super::backend::Backend;
use super::lifecycle::Lifecycle;

/// tower-lsp-server's default of four would let slow answers hold up edits and cancellations.
const CONCURRENT_REQUESTS: usize = 256;

/// Serves one client until it leaves, or a signal comes. True if it asked for the shutdown.
pub fn serve() -> Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(converse());
    // A thread may still be waiting for stdin.
    runtime.shutdown_background();
    outcome
}

async fn converse() -> Result<bool> {
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    let on_signal = stop.clone();
    crate::signals::on_stop(move |_| on_signal.send(()).unwrap_or(()))?;
    let (service, socket) = LspService::build(|client| Backend::new(client, stop.clone()))
        .custom_method(custom::INVENTORY, Backend::inventory)
        .custom_method(custom::OUTLINE, Backend::outline)
        .custom_method(custom::DIFF, Backend::diff)
        .custom_method(custom::UNSAVED, Backend::unsaved)
        .finish();
    let service = Lifecycle::new(service, stop);
    let was_shut_down = service.was_shut_down();
    let server = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
    tokio::select! {
        () = server.concurrency_level(CONCURRENT_REQUESTS).serve(service) => {}
        _ = stopped.recv() => {}
    }
    Ok(was_shut_down.load(Ordering::Relaxed))
}
