//! The language server. `backend` speaks the protocol and queues work, in order, for the one thread
//! of `session`, which owns the engines. tower-lsp is used nowhere else.

mod backend;
mod documents;
mod editor;
mod features;
mod lifecycle;
mod positions;
mod project;
mod queue;
mod reach;
mod session;
mod view;
mod wording;

use agentsmap_protocol::lsp as custom;
use anyhow::Result;
use backend::Backend;
use lifecycle::Lifecycle;
use tower_lsp::{LspService, Server};

/// tower-lsp's default of four would let slow answers hold up edits and cancellations.
const CONCURRENT_REQUESTS: usize = 256;

/// Serves one client on stdio. True if it asked for the shutdown.
pub fn serve() -> Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    let on_signal = stop.clone();
    crate::signals::on_stop(move |_| on_signal.send(()).unwrap_or(()))?;
    let was_shut_down = runtime.block_on(async {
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
        was_shut_down.load(std::sync::atomic::Ordering::Relaxed)
    });
    // A thread is still waiting for stdin.
    runtime.shutdown_background();
    Ok(was_shut_down)
}
