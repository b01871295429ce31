//! What the host sends on stdin.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Deserialize;

const PATIENCE: Duration = Duration::from_millis(750);
const BOM: &[u8] = b"\xef\xbb\xbf";

/// The fields that we use. The user's prompt is deliberately not among them.
#[derive(Deserialize)]
pub struct Request {
    pub hook_event_name: String,
    pub cwd: Option<PathBuf>,
    pub(super) session_id: Option<String>,
    pub(super) source: Option<String>,
    pub(super) agent_type: Option<String>,
    #[serde(default)]
    tool_input: serde_json::Value,
}

impl Request {
    pub(super) fn edited_file(&self) -> Option<&str> {
        self.tool_input["file_path"].as_str()
    }

    /// Returns at the object's closing brace, whether or not stdin ends there.
    pub fn read() -> Result<Self> {
        #[cfg(unix)]
        if let Some(request) = Self::arrived() {
            return Ok(request);
        }
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(Self::parse(io::stdin().lock())).ok())?;
        // The parser's own message could quote the input.
        receiver.recv_timeout(PATIENCE).ok().flatten().ok_or_else(|| {
            anyhow!(
                "expected a JSON object with `hook_event_name` on stdin. To see what an agent \
                 gets, run `agentsmap preview`"
            )
        })
    }

    /// Parses the request if all of it has arrived, which spares a thread. Otherwise the bytes stay
    /// in stdin's buffer.
    #[cfg(unix)]
    fn arrived() -> Option<Self> {
        let mut input = io::stdin().lock();
        rustix::io::ioctl_fionread(&input).ok().filter(|waiting| *waiting > 0)?;
        Self::parse(input.fill_buf().ok()?)
    }

    fn parse(mut input: impl BufRead) -> Option<Self> {
        if input.fill_buf().ok()?.starts_with(BOM) {
            input.consume(BOM.len());
        }
        Self::deserialize(&mut serde_json::Deserializer::from_reader(input)).ok()
    }
}
