//! Extends the queue for LSP: a task that panics is answered with an internal error.

use tower_lsp_server::jsonrpc::{Error, Result};

pub use crate::queue::{Queue, Tasks, survive};

impl<S> Queue<S> {
    pub fn ask<T, F>(&self, task: F) -> impl Future<Output = Result<T>> + use<S, T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut S) -> T + Send + 'static,
    {
        let answer = self.request(task);
        async { answer.await.ok_or_else(Error::internal_error) }
    }
}
