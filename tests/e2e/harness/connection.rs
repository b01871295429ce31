//! A running `agentsmap lsp`, and the framing of its messages.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::Project;

/// Dropping it ends the process.
pub struct Connection {
    pub child: Child,
    messages: Receiver<Value>,
}

impl Connection {
    pub fn open(project: &Project, mut command: Command) -> Self {
        // Editors start a server in any folder.
        command.current_dir(project.path("../home")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut stdout)).try_for_each(|message| sender.send(message))
        });
        Self { child, messages }
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(frame.as_bytes()).expect("the server is listening");
    }

    pub fn receive(&self, patience: Duration) -> Result<Value, RecvTimeoutError> {
        self.messages.recv_timeout(patience)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // It may have ended already, and a panic here would hide the test's own.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read(stdout: &mut impl BufRead) -> Option<Value> {
    let mut length = None;
    for header in stdout.lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        match header.split_once(": ") {
            Some(("Content-Length", value)) => length = value.parse().ok(),
            Some(("Content-Type", _)) => {}
            _ => panic!("stdout holds something that is no message: {header}"),
        }
    }
    let mut body = vec![0; length?];
    stdout.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).expect("a message is JSON"))
}
