//! Runs the language server on a pair of streams.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use agentsmap_engine::Shared;
use agentsmap_protocol::lsp as custom;
use tokio::io::{AsyncRead, AsyncWrite};
use tower_lsp::{LspService, Server};

use super::backend::Backend;
use super::lifecycle::Lifecycle;

/// tower-lsp's default of four would let slow answers hold up edits and cancellations.
const CONCURRENT_REQUESTS: usize = 256;

/// Serves one client until it leaves. True if it asked for the shutdown. `shared` is the daemon's engine.
pub async fn run(
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite,
    shared: Option<Arc<Shared>>,
) -> bool {
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    let (service, socket) = LspService::build(|client| Backend::new(client, stop.clone(), shared))
        .custom_method(custom::INVENTORY, Backend::inventory)
        .custom_method(custom::OUTLINE, Backend::outline)
        .custom_method(custom::DIFF, Backend::diff)
        .custom_method(custom::UNSAVED, Backend::unsaved)
        .finish();
    let service = Lifecycle::new(service, stop);
    let was_shut_down = service.was_shut_down();
    let server = Server::new(input, output, socket);
    tokio::select! {
        () = server.concurrency_level(CONCURRENT_REQUESTS).serve(service) => {}
        _ = stopped.recv() => {}
    }
    was_shut_down.load(Ordering::Relaxed)
}
