//! Accepts what real clients send and tower-lsp-server refuses: empty or missing `params`, and URIs
//! with characters that should have been escaped. It also ends the server on `exit`, whatever is
//! still being answered.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Duration;

use agentsmap_protocol::lsp as custom;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::jsonrpc::Request;
use tower_service::Service;

use super::uris;

/// Lets the answer to `shutdown` go out, for a client that did not wait for it.
const LAST_WORDS: Duration = Duration::from_millis(50);

pub struct Lifecycle<S> {
    inner: S,
    stop: UnboundedSender<()>,
    was_shut_down: Arc<AtomicBool>,
}

impl<S> Lifecycle<S> {
    pub fn new(inner: S, stop: UnboundedSender<()>) -> Self {
        Self { inner, stop, was_shut_down: Arc::default() }
    }

    pub fn was_shut_down(&self) -> Arc<AtomicBool> {
        self.was_shut_down.clone()
    }
}

impl<S: Service<Request>> Service<Request> for Lifecycle<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = S::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> S::Future {
        let (method, id, mut params) = request.into_parts();
        match &*method {
            "shutdown" => {
                self.was_shut_down.store(true, Ordering::Relaxed);
                params = None;
            }
            "exit" => {
                let stop = self.stop.clone();
                tokio::spawn(async move {
                    tokio::time::sleep(LAST_WORDS).await;
                    stop.send(()).ok();
                });
            }
            custom::INVENTORY | custom::OUTLINE | custom::DIFF | "initialized" => {
                params = params.filter(|params| params.is_object()).or(Some(json!({})));
            }
            _ => {}
        }
        let mut request = Request::build(method);
        if let Some(id) = id {
            request = request.id(id);
        }
        if let Some(mut params) = params {
            escape_uris(&mut params);
            request = request.params(params);
        }
        self.inner.call(request.finish())
    }
}

fn escape_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(escape_uris),
        Value::Object(fields) => {
            for (key, value) in fields {
                match value {
                    Value::String(uri) if key == "uri" || key == "rootUri" => {
                        *uri = uris::escaped(uri)
                    }
                    value => escape_uris(value),
                }
            }
        }
        _ => {}
    }
}
