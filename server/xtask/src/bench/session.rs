//! A running language server or MCP server, as its client talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::sandbox::{self, Sandbox};

pub struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    is_lsp: bool,
    uri: String,
    saved: String,
    version: u32,
}

impl Session {
    /// An editor that has `file` open.
    pub fn editor(sandbox: &Sandbox, file: &str) -> Result<Self> {
        let root = format!("file://{}", sandbox.root.canonicalize()?.display());
        let mut session = Self::start(sandbox, "lsp", format!("{root}/{file}"))?;
        session.ask("initialize", json!({ "rootUri": root, "capabilities": {} }))?;
        session.send(json!({ "method": "initialized", "params": {} }))?;
        session.saved = std::fs::read_to_string(sandbox.root.join(file))?;
        let text = &session.saved;
        let item =
            json!({ "uri": session.uri, "languageId": "typescript", "version": 0, "text": text });
        session.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } }),
        )?;
        Ok(session)
    }

    pub fn agent(sandbox: &Sandbox) -> Result<Self> {
        let mut session = Self::start(sandbox, "mcp", String::new())?;
        let client = json!({ "name": "bench", "version": "0" });
        session.ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )?;
        session.send(json!({ "method": "notifications/initialized" }))?;
        Ok(session)
    }

    pub fn list_findings(&mut self) -> Result<()> {
        self.ask("tools/call", json!({ "name": "list_findings" }))
    }

    /// Misspells the route's methods, or mends them, so that each keystroke changes a fact and a
    /// finding. A read of a new env var would not do: it is no finding where a schema is not fully read.
    pub fn keystroke(&mut self) -> Result<Duration> {
        self.version += 1;
        let is_broken = self.version % 2 == 1;
        let mut text = format!("{}// {}\n", self.saved, self.version);
        if is_broken {
            text = text.replace(" GET", " GETS").replace(" POST", " POSTS");
        }
        let params = json!({ "textDocument": { "uri": self.uri, "version": self.version }, "contentChanges": [{ "text": text }] });
        let start = Instant::now();
        self.send(json!({ "method": "textDocument/didChange", "params": params }))?;
        loop {
            let params = self.receive()?["params"].take();
            let has_finding = params["diagnostics"].to_string().contains("no-handler");
            if params["uri"] == self.uri && has_finding == is_broken {
                return Ok(start.elapsed());
            }
        }
    }

    pub fn memory(&self) -> Result<f64> {
        sandbox::memory(self.child.id().into())
    }

    fn start(sandbox: &Sandbox, command: &str, uri: String) -> Result<Self> {
        let mut child =
            sandbox.agentsmap(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no stdout")?);
        Ok(Self { child, output, is_lsp: command == "lsp", uri, saved: String::new(), version: 0 })
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(json!({ "id": method, "method": method, "params": params }))?;
        while self.receive()?["id"] != method {}
        Ok(())
    }

    fn send(&mut self, mut message: Value) -> Result<()> {
        message["jsonrpc"] = "2.0".into();
        let (text, input) = (message.to_string(), self.child.stdin.as_mut().context("no stdin")?);
        let framed = if self.is_lsp {
            format!("Content-Length: {}\r\n\r\n{text}", text.len())
        } else {
            text + "\n"
        };
        Ok(input.write_all(framed.as_bytes())?)
    }

    fn receive(&mut self) -> Result<Value> {
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "the server ended");
        let Some(length) = line.strip_prefix("Content-Length:") else {
            return Ok(serde_json::from_str(&line)?);
        };
        // An empty line comes before the body.
        let mut body = vec![0; length.trim().parse::<usize>()? + 2];
        self.output.read_exact(&mut body)?;
        Ok(serde_json::from_slice(&body)?)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
