//! What an editor and the daemon have said to each other, as far as a new server needs it to take over.

use std::collections::{BTreeMap, BTreeSet};

use agentsmap_protocol::lsp as custom;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, InitializeParams, Url,
};

use super::documents::Documents;
use super::messages::Message;
use super::positions::Encoding;

/// The id under which a new server is initialised. The editor never sees the answer.
const REPLAYED: &str = "agentsmap/replayed";

#[derive(Default)]
pub struct Journal {
    initialize: Value,
    encoding: Encoding,
    /// The notifications that change the session for good, in their order.
    lasting: Vec<Value>,
    unsaved: Option<Value>,
    documents: Documents,
    /// The editor's requests that have no answer yet.
    unanswered: Vec<Value>,
    /// The ids of the server's requests that have no answer yet.
    asked: Vec<Value>,
    with_findings: BTreeSet<String>,
    progress: BTreeMap<String, Value>,
    pub was_shut_down: bool,
    pub has_exited: bool,
}

impl Journal {
    pub fn note_editor(&mut self, message: &Message) {
        let (body, params) = (&message.body, &message.body["params"]);
        match message.method() {
            None => self.asked.retain(|id| *id != body["id"]),
            Some("initialize") if self.initialize.is_null() => {
                let general = InitializeParams::deserialize(params)
                    .ok()
                    .and_then(|it| it.capabilities.general);
                self.encoding = Encoding::choose(
                    &general.and_then(|it| it.position_encodings).unwrap_or_default(),
                );
                self.initialize = body.clone();
            }
            Some("shutdown") => self.was_shut_down = true,
            Some("exit") => self.has_exited = true,
            Some(
                "initialized"
                | "workspace/didChangeConfiguration"
                | "workspace/didChangeWorkspaceFolders",
            ) => {
                self.lasting.push(body.clone());
            }
            Some(custom::UNSAVED) => self.unsaved = Some(params["uris"].clone()),
            Some("textDocument/didOpen") => {
                DidOpenTextDocumentParams::deserialize(params)
                    .map(|it| self.documents.open(it.text_document))
                    .ok();
            }
            Some("textDocument/didChange") => {
                DidChangeTextDocumentParams::deserialize(params)
                    .map(|it| self.documents.change(it, self.encoding))
                    .ok();
            }
            Some("textDocument/didClose") => {
                Url::deserialize(&params["textDocument"]["uri"])
                    .map(|uri| self.documents.close(&uri))
                    .ok();
            }
            Some(_) => {}
        }
        if message.method().is_some() && body.get("id").is_some() {
            self.unanswered.push(body.clone());
        }
    }

    pub fn note_server(&mut self, message: &Message) {
        let (body, params) = (&message.body, &message.body["params"]);
        match message.method() {
            None => self.unanswered.retain(|request| request["id"] != body["id"]),
            Some("textDocument/publishDiagnostics") => {
                let uri = params["uri"].as_str().unwrap_or_default().to_owned();
                match params["diagnostics"][0].is_null() {
                    true => self.with_findings.remove(&uri),
                    false => self.with_findings.insert(uri),
                };
            }
            Some("$/progress") if params["value"]["kind"] == "end" => {
                self.progress.remove(&params["token"].to_string());
            }
            Some("$/progress") => {
                self.progress.insert(params["token"].to_string(), params["token"].clone());
            }
            Some(_) => self.asked.extend(body.get("id").cloned()),
        }
    }

    /// What takes the old server's findings and progress bars out of the editor.
    pub fn retractions(&self) -> Vec<Message> {
        let findings = self.with_findings.iter().map(|uri| {
            notification(
                "textDocument/publishDiagnostics",
                json!({ "uri": uri, "diagnostics": [] }),
            )
        });
        let bars = self.progress.values().map(|token| {
            notification("$/progress", json!({ "token": token, "value": { "kind": "end" } }))
        });
        findings.chain(bars).map(Message::of).collect()
    }

    /// The request that starts a new server, and what follows once that is answered.
    pub fn replay(&self) -> (Message, Vec<Message>) {
        let mut initialize = self.initialize.clone();
        let is_initialize = |request: &&Value| request["method"] == "initialize";
        if !self.unanswered.iter().any(|it| is_initialize(&it)) {
            initialize["id"] = REPLAYED.into();
        }
        // Without this option the server writes nothing until the open documents have come.
        let options = initialize.pointer_mut("/params/initializationOptions");
        let first_unsaved =
            options.and_then(Value::as_object_mut).and_then(|it| it.remove("unsaved"));
        let unsaved = self.unsaved.clone().or(first_unsaved).filter(Value::is_array);
        let unsaved = unsaved.map(|uris| notification(custom::UNSAVED, json!({ "uris": uris })));
        let documents = self.documents.all().into_iter().map(|it| {
            let item = json!({ "uri": it.uri, "languageId": "", "version": it.version, "text": &*it.text });
            notification("textDocument/didOpen", json!({ "textDocument": item }))
        });
        let requests = self.unanswered.iter().filter(|it| !is_initialize(it)).cloned();
        let rest = self.lasting.iter().cloned().chain(unsaved).chain(documents).chain(requests);
        (Message::of(initialize), rest.map(Message::of).collect())
    }

    /// Whether the message answers a request that the other side has not made: the replayed one, or one
    /// of the old server's.
    pub fn is_stray(&mut self, message: &Message, is_from_editor: bool) -> bool {
        let (id, is_answer) = (&message.body["id"], message.method().is_none());
        let old = self.asked.iter().position(|asked| is_answer && is_from_editor && asked == id);
        old.map(|at| self.asked.swap_remove(at)).is_some() || is_answer && id == REPLAYED
    }
}

fn notification(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}
