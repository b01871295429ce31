//! The client, as the session's thread talks to it. Messages go out in order, and none is waited for.

use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::{Notification, Progress};
use tower_lsp_server::ls_types::request::{Request, WorkDoneProgressCreate};
use tower_lsp_server::ls_types::{
    ClientCapabilities, MessageActionItem, MessageType, ProgressParams, ProgressParamsValue,
    ProgressToken, WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressCreateParams,
    WorkDoneProgressEnd,
};

/// Progress is shown only after this delay, because shorter work would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(200);

type Outgoing = Pin<Box<dyn Future<Output = ()> + Send>>;

pub struct Editor {
    client: Client,
    outbox: mpsc::UnboundedSender<Outgoing>,
    capabilities: Value,
}

/// The progress ends when this is dropped.
pub struct Busy {
    _end: oneshot::Sender<()>,
}

impl Editor {
    /// Must be called on the runtime.
    pub fn new(client: Client, capabilities: &ClientCapabilities) -> Self {
        let (outbox, mut waiting) = mpsc::unbounded_channel::<Outgoing>();
        tokio::spawn(async move {
            while let Some(message) = waiting.recv().await {
                message.await;
            }
        });
        Self { client, outbox, capabilities: json!(capabilities) }
    }

    /// Whether the client has the capability at this JSON pointer.
    pub fn can(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer).is_some_and(|value| !value.is_null() && *value != false)
    }

    pub fn notify<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.outbox.send(Box::pin(async move { client.send_notification::<N>(params).await })).ok();
    }

    /// `then` runs on the runtime, if the client answers without an error.
    pub fn request<R: Request<Params: Send, Result: Send> + 'static>(
        &self,
        params: R::Params,
        then: impl FnOnce(R::Result) + Send + 'static,
    ) {
        let client = self.client.clone();
        self.spawn(async move { client.send_request::<R>(params).await.map(then).unwrap_or(()) });
    }

    pub fn say(&self, level: MessageType, message: &str) {
        use tower_lsp_server::ls_types::{ShowMessageParams, notification::ShowMessage};
        self.notify::<ShowMessage>(ShowMessageParams {
            typ: level,
            message: format!("agentsmap: {message}"),
        });
    }

    /// `then` gets the index of the choice, or `None` if the question was dismissed.
    pub fn choose(
        &self,
        message: String,
        choices: Vec<String>,
        then: impl FnOnce(Option<usize>) + Send + 'static,
    ) {
        use tower_lsp_server::ls_types::{ShowMessageRequestParams, request::ShowMessageRequest};
        let action =
            |title: &String| MessageActionItem { title: title.clone(), properties: [].into() };
        let actions = Some(choices.iter().map(action).collect());
        let params = ShowMessageRequestParams { typ: MessageType::INFO, message, actions };
        self.request::<ShowMessageRequest>(params, move |answer| {
            then(answer.and_then(|answer| choices.iter().position(|title| *title == answer.title)));
        });
    }

    pub fn show_progress(&self, message: &'static str) -> Busy {
        static LAST_TOKEN: AtomicU32 = AtomicU32::new(0);
        let (end, mut ended) = oneshot::channel();
        let (client, is_wanted) = (self.client.clone(), self.can("/window/workDoneProgress"));
        self.spawn(async move {
            let token = ProgressToken::String(format!(
                "agentsmap/{}",
                LAST_TOKEN.fetch_add(1, Ordering::Relaxed)
            ));
            let create = WorkDoneProgressCreateParams { token: token.clone() };
            if !is_wanted
                || tokio::time::timeout(PROGRESS_DELAY, &mut ended).await.is_ok()
                || client.send_request::<WorkDoneProgressCreate>(create).await.is_err()
            {
                return;
            }
            let report = |progress: WorkDoneProgress| {
                let value = ProgressParamsValue::WorkDone(progress);
                client.send_notification::<Progress>(ProgressParams { token: token.clone(), value })
            };
            let (title, message) = ("agentsmap".to_owned(), Some(message.to_owned()));
            report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
                title,
                message,
                ..Default::default()
            }))
            .await;
            ended.await.ok();
            report(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
        });
        Busy { _end: end }
    }

    /// Runs an exchange that waits for the client's answer, without holding up other messages.
    fn spawn(&self, exchange: impl Future<Output = ()> + Send + 'static) {
        self.outbox.send(Box::pin(async { drop(tokio::spawn(exchange)) })).ok();
    }
}
