//! What the host sends on stdin.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::agents::{self, Agent, CLAUDE_CODE};

const EXPECTED: &str = "expected a JSON object with `hook_event_name` on stdin. To see what an agent gets, run `agentsmap preview`";
const PATIENCE: Duration = Duration::from_millis(750);
const BOM: &[u8] = b"\xef\xbb\xbf";

/// The fields that we use, in any host's spelling. The user's prompt is deliberately not among them.
pub struct Request {
    pub agent: &'static Agent,
    pub event_name: String,
    pub cwd: Option<PathBuf>,
    pub(super) session_id: Option<String>,
    pub(super) source: Option<String>,
    pub(super) agent_type: Option<String>,
    pub(super) edited_file: Option<String>,
}

impl Request {
    /// Without `agent`, it is the host that the request shows. Hosts import one another's hooks.
    pub fn of(sent: &Value, agent: Option<&'static Agent>) -> Result<Self> {
        let text = |places: &[&str]| {
            places.iter().find_map(|it| Some(sent.pointer(it)?.as_str()?.to_owned()))
        };
        let sender = || agents::ALL.into_iter().find(|it| (it.has_sent)(sent));
        Ok(Self {
            agent: agent.or_else(sender).unwrap_or(&CLAUDE_CODE),
            event_name: text(&["/hook_event_name", "/hookEventName"]).context(EXPECTED)?,
            cwd: text(&["/cwd", "/workspace_roots/0"]).map(PathBuf::from),
            session_id: text(&["/conversation_id", "/session_id", "/sessionId"]),
            source: text(&["/source"]),
            agent_type: text(&["/agent_type"]),
            edited_file: text(&[
                "/tool_input/file_path",
                "/tool_input/filePath",
                "/tool_input/path",
            ]),
        })
    }

    /// Returns at the object's closing brace, whether or not stdin ends there.
    pub fn read() -> Result<Value> {
        #[cfg(unix)]
        if let Some(request) = Self::arrived() {
            return Ok(request);
        }
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(Self::parse(io::stdin().lock())).ok())?;
        // The parser's own message could quote the input.
        receiver.recv_timeout(PATIENCE).ok().flatten().context(EXPECTED)
    }

    /// Parses the request if all of it has arrived, which spares a thread. Otherwise the bytes stay
    /// in stdin's buffer.
    #[cfg(unix)]
    fn arrived() -> Option<Value> {
        let mut input = io::stdin().lock();
        rustix::io::ioctl_fionread(&input).ok().filter(|waiting| *waiting > 0)?;
        Self::parse(input.fill_buf().ok()?)
    }

    fn parse(mut input: impl BufRead) -> Option<Value> {
        if input.fill_buf().ok()?.starts_with(BOM) {
            input.consume(BOM.len());
        }
        Map::deserialize(&mut serde_json::Deserializer::from_reader(input)).ok().map(Value::Object)
    }
}
