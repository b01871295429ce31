//! An editor with `agentsmap lsp` attached. Tests name a place by a file and a piece of its text.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Instant;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::connection::Connection;
use super::{DEADLINE, POLL, Project, row};

pub struct Editor<'a> {
    project: &'a Project,
    connection: Connection,
    /// The workspace folder, as this editor spells it.
    root: String,
    is_utf8: bool,
    /// Each open file's version and text.
    buffers: BTreeMap<String, (i64, String)>,
    received: Vec<Value>,
    last_id: i64,
    /// A test has waited for the server's end, so its silence is no failure.
    has_ended: bool,
}

impl<'a> Editor<'a> {
    /// Vouches for the project, and lets the server write.
    #[track_caller]
    pub fn writing(project: &'a Project) -> Self {
        Self::with_options(project, json!({ "evaluate": true }))
    }

    /// Vouches for the project, with `autoWrite` off.
    #[track_caller]
    pub fn reporting(project: &'a Project) -> Self {
        Self::with_options(project, json!({ "evaluate": true, "autoWrite": false }))
    }

    #[track_caller]
    pub fn with_options(project: &'a Project, options: Value) -> Self {
        Self::start(project, &uri(&project.path("")), |params| {
            params["initializationOptions"] = options;
        })
    }

    /// Opens the folder `root`, with the `initialize` parameters as `adjust` leaves them.
    #[track_caller]
    pub fn start(project: &'a Project, root: &str, adjust: impl FnOnce(&mut Value)) -> Self {
        Self::start_with(project, project.command("lsp --stdio"), root, adjust)
    }

    /// The same, for a test that changes the server's variables.
    #[track_caller]
    pub fn start_with(
        project: &'a Project,
        server: Command,
        root: &str,
        adjust: impl FnOnce(&mut Value),
    ) -> Self {
        let mut params = json!({
            "processId": null,
            "rootUri": root,
            "workspaceFolders": [{ "uri": root, "name": "shop" }],
            "initializationOptions": { "evaluate": true },
            "capabilities": {
                "general": {},
                "window": { "workDoneProgress": true, "showDocument": { "support": true } },
                "textDocument": { "synchronization": { "willSaveWaitUntil": true, "didSave": true } },
                "workspace": {
                    "applyEdit": true,
                    "workspaceFolders": true,
                    "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] },
                    "codeLens": { "refreshSupport": true },
                    "inlayHint": { "refreshSupport": true },
                },
            },
        });
        adjust(&mut params);
        let mut editor = Self {
            project,
            connection: Connection::open(project, server),
            root: root.to_owned(),
            is_utf8: false,
            buffers: BTreeMap::new(),
            received: Vec::new(),
            last_id: 0,
            has_ended: false,
        };
        let server = editor.request("initialize", params);
        editor.is_utf8 = server["capabilities"]["positionEncoding"] == "utf-8";
        editor.notify("initialized", json!({}));
        editor
    }

    /// The result of a request, which must not fail.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method} failed: {response}");
        response["result"].take()
    }

    /// Sends a request, and gives its id without waiting.
    pub fn send(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.connection.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    #[track_caller]
    pub fn response(&mut self, id: i64) -> Value {
        let is_it = |message: &&Value| message["id"] == id && message["method"].is_null();
        self.poll("a response", |editor| editor.received.iter().find(is_it).cloned())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.connection.send(json!({ "method": method, "params": params }));
    }

    pub fn answer(&mut self, request: &Value, result: Value) {
        self.connection.send(json!({ "id": request["id"], "result": result }));
    }

    /// A request about the whole of `file`.
    #[track_caller]
    pub fn ask(&mut self, method: &str, file: &str) -> Vec<Value> {
        let text = self.text(file);
        let range = self.range(&text, 0, text.len());
        let params = json!({ "textDocument": self.document(file), "range": range, "reason": 1 });
        list(self.request(&format!("textDocument/{method}"), params))
    }

    /// A request with the cursor at the `|` in `place`, which is otherwise a piece of the file.
    #[track_caller]
    pub fn ask_at(&mut self, method: &str, file: &str, place: &str) -> Value {
        let text = self.text(file);
        let cursor = find(&text, &place.replacen('|', "", 1)) + place.find('|').expect("a cursor");
        let params = json!({
            "textDocument": self.document(file),
            "position": self.position(&text, cursor),
            "range": self.range(&text, cursor, cursor),
            "context": { "includeDeclaration": false, "triggerKind": 1, "diagnostics": [] },
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn execute(&mut self, command: &Value) {
        self.request("workspace/executeCommand", command.clone());
    }

    /// Picks the code action at `place` whose title contains `title`.
    #[track_caller]
    pub fn fix(&mut self, file: &str, place: &str, title: &str) {
        let actions = list(self.ask_at("codeAction", file, place));
        let action = actions.iter().find(|action| string(&action["title"]).contains(title));
        let action = action.unwrap_or_else(|| panic!("no {title:?} in {:#}", json!(actions)));
        self.apply(&action["edit"]);
        if action["command"].is_object() {
            self.execute(&action["command"]);
        }
    }

    pub fn open(&mut self, file: &str) {
        self.open_with(file, &self.text(file));
    }

    pub fn open_with(&mut self, file: &str, text: &str) {
        self.buffers.insert(file.to_owned(), (1, text.to_owned()));
        let item = json!({ "uri": self.uri(file), "languageId": "", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    /// Types `new` over the first `old`, without saving.
    #[track_caller]
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let text = self.text(file);
        let start = find(&text, old);
        let range = self.range(&text, start, start + old.len());
        self.edit(file, vec![json!({ "range": range, "newText": new })]);
    }

    #[track_caller]
    pub fn save(&mut self, file: &str) {
        let edits = self.ask("willSaveWaitUntil", file);
        self.edit(file, edits);
        self.project.write(file, self.text(file));
        self.notify("textDocument/didSave", json!({ "textDocument": self.document(file) }));
    }

    /// Drops unsaved edits.
    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", json!({ "textDocument": self.document(file) }));
    }

    /// What the user sees: the buffer, else the file.
    pub fn text(&self, file: &str) -> String {
        let saved = || fs::read_to_string(self.project.path(file)).unwrap_or_default();
        self.buffers.get(file).map_or_else(saved, |(_, text)| text.clone())
    }

    /// The text that `range` covers.
    pub fn covered(&self, file: &str, range: &Value) -> String {
        let text = self.text(file);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].to_owned()
    }

    pub fn uri(&self, file: &str) -> String {
        match file.strip_prefix("../") {
            Some(outside) => {
                format!("{}/{}", self.root.rsplit_once('/').unwrap().0, encode(outside))
            }
            None => format!("{}/{}", self.root, encode(file)),
        }
    }

    /// The file that the server means, if it spells the workspace folder as this editor does.
    #[track_caller]
    pub fn file(&self, uri: &Value) -> String {
        let path = string(uri).strip_prefix(&format!("{}/", self.root));
        let path = path.unwrap_or_else(|| panic!("{uri} is not in {}", self.root));
        percent_decode_str(path).decode_utf8().unwrap().into_owned()
    }

    /// Locations as sorted `file:line`, with lines from 1.
    #[track_caller]
    pub fn places(&self, locations: Value) -> Vec<String> {
        let place = |location: &Value| {
            format!("{}:{}", self.file(&location["uri"]), line(&location["range"]))
        };
        let mut places: Vec<_> = list(locations).iter().map(place).collect();
        places.sort();
        places
    }

    /// The requests and notifications that the server has sent with `method`. All, if it is empty.
    pub fn messages(&self, method: &str) -> Vec<&Value> {
        let is_it = |name: &str| method.is_empty() || name == method;
        self.received.iter().filter(|sent| sent["method"].as_str().is_some_and(is_it)).collect()
    }

    /// The diagnostic with `code` that `file` shows now.
    pub fn finding(&self, file: &str, code: &str) -> Option<Value> {
        let plain = |uri: &str| percent_decode_str(uri).decode_utf8_lossy().into_owned();
        let is_it = |uri: &Value| plain(string(uri)) == plain(&self.uri(file));
        let all = self.messages("textDocument/publishDiagnostics");
        let last = all.iter().rfind(|message| is_it(&message["params"]["uri"]))?;
        let diagnostics = last["params"]["diagnostics"].as_array()?;
        diagnostics.iter().find(|diagnostic| diagnostic["code"] == code).cloned()
    }

    #[track_caller]
    pub fn wait_for_finding(&mut self, file: &str, code: &str) -> Value {
        self.poll(&format!("{code} in {file}"), |editor| editor.finding(file, code))
    }

    #[track_caller]
    pub fn wait_for_no_finding(&mut self, file: &str, code: &str) {
        self.wait_until(&format!("no {code} in {file}"), |it| it.finding(file, code).is_none());
    }

    /// The lens whose title contains `title`.
    #[track_caller]
    pub fn wait_for_lens(&mut self, file: &str, title: &str) -> Value {
        self.poll(&format!("the lens {title:?} in {file}"), |editor| {
            let mut lenses = editor.ask("codeLens", file).into_iter();
            lenses.find(|lens| string(&lens["command"]["title"]).contains(title))
        })
    }

    #[track_caller]
    pub fn wait_for_message(&mut self, method: &str) -> Value {
        self.poll(method, |editor| editor.messages(method).pop().cloned())
    }

    /// Waits until AGENTS.md, on disk, has a row for `name` that contains `text`.
    #[track_caller]
    pub fn wait_for_row(&mut self, name: &str, text: &str) {
        let path = self.project.path("AGENTS.md");
        self.wait_until(&format!("a row for {name} with {text:?}"), |_| {
            let manifest = fs::read_to_string(&path).unwrap_or_default();
            row(&manifest, name).is_some_and(|row| row.contains(text))
        });
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        self.poll(what, |editor| condition(editor).then_some(()));
    }

    /// Ends the server as an editor does, so that it can do nothing more.
    #[track_caller]
    pub fn quit(&mut self) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert_eq!(self.wait_for_exit(), Some(0));
    }

    pub fn hang_up(&mut self) {
        self.connection.child.stdin = None;
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(status) = self.connection.child.try_wait().unwrap() {
                self.received.extend(std::iter::from_fn(|| self.connection.receive(POLL).ok()));
                self.has_ended = true;
                return status.code();
            }
            assert!(Instant::now() < deadline, "the server is still running");
            std::thread::sleep(POLL);
        }
    }

    #[track_caller]
    fn poll<T>(&mut self, what: &str, mut probe: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(found) = probe(self) {
                return found;
            }
            match self.connection.receive(POLL) {
                Ok(message) => self.take_in(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if self.has_ended => std::thread::sleep(POLL),
                Err(RecvTimeoutError::Disconnected) => self.fail("the server ended", what),
            }
            if Instant::now() > deadline {
                self.fail("time ran out", what);
            }
        }
    }

    fn take_in(&mut self, message: Value) {
        match message["method"].as_str().filter(|_| !message["id"].is_null()) {
            // A question waits for the test, as it would for the user.
            None | Some("window/showMessageRequest") => {}
            Some("workspace/applyEdit") => {
                self.apply(&message["params"]["edit"]);
                self.answer(&message, json!({ "applied": true }));
            }
            Some("window/showDocument") => self.answer(&message, json!({ "success": true })),
            Some(_) => self.answer(&message, Value::Null),
        }
        self.received.push(message);
    }

    /// Applies a `WorkspaceEdit` to the buffers.
    fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
            self.edit(&self.file(&json!(uri)), list(edits.clone()));
        }
        for change in list(edit["documentChanges"].clone()) {
            self.edit(&self.file(&change["textDocument"]["uri"]), list(change["edits"].clone()));
        }
    }

    fn edit(&mut self, file: &str, mut edits: Vec<Value>) {
        if !self.buffers.contains_key(file) {
            self.open(file);
        }
        let (mut version, mut text) = self.buffers[file].clone();
        edits.sort_by_key(|edit| self.offset(&text, &edit["range"]["start"]));
        for edit in edits.iter().rev() {
            let [start, end] = ["start", "end"].map(|key| self.offset(&text, &edit["range"][key]));
            text.replace_range(start..end, string(&edit["newText"]));
            version += 1;
            let params = json!({
                "textDocument": { "uri": self.uri(file), "version": version },
                "contentChanges": [{ "range": edit["range"], "text": edit["newText"] }],
            });
            self.notify("textDocument/didChange", params);
        }
        self.buffers.insert(file.to_owned(), (version, text));
    }

    fn document(&self, file: &str) -> Value {
        json!({ "uri": self.uri(file) })
    }

    fn range(&self, text: &str, start: usize, end: usize) -> Value {
        json!({ "start": self.position(text, start), "end": self.position(text, end) })
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let before = &text[..offset];
        let line = before.rsplit('\n').next().unwrap();
        let character = if self.is_utf8 { line.len() } else { line.encode_utf16().count() };
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        let start = lines.map(str::len).sum();
        (start..=text.len())
            .find(|&at| text.is_char_boundary(at) && self.position(text, at) == *position)
            .unwrap_or_else(|| panic!("{position} is not in:\n{text}"))
    }

    #[track_caller]
    fn fail(&self, reason: &str, what: &str) -> ! {
        let answer = self.received.iter().rfind(|message| message["method"].is_null());
        let log: Vec<_> =
            self.messages("").into_iter().chain(answer).map(Value::to_string).collect();
        panic!("{reason} while waiting for {what}\n\n{}", log.join("\n"));
    }
}

/// The URI of a file or folder, spelled as VS Code does.
pub fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    format!("file:///{}", encode(path.trim_matches('/')))
}

/// The line on which `range` starts, from 1.
pub fn line(range: &Value) -> u64 {
    range["start"]["line"].as_u64().expect("a range") + 1
}

/// LSP lets many results be null, one, or several.
pub fn list(value: Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(values) => values,
        one => vec![one],
    }
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

fn encode(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

#[track_caller]
fn find(text: &str, part: &str) -> usize {
    text.find(part).unwrap_or_else(|| panic!("expected {part:?} in:\n{text}"))
}
