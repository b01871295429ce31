//! What the host sends on stdin.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::tool::Tool;
use crate::agents::{self, Agent, CLAUDE_CODE, Event};
use crate::scope::strings;

const EXPECTED: &str = "expected a JSON object with `hook_event_name` on stdin. To see what an agent gets, run `agentsmap preview`";
const PATIENCE: Duration = Duration::from_millis(750);
const BOM: &[u8] = b"\xef\xbb\xbf";

/// The fields that we use, in any host's spelling. The user's prompt is deliberately not among them.
pub struct Request {
    pub agent: &'static Agent,
    pub event_name: String,
    /// The working folder, or else the first root.
    pub cwd: Option<PathBuf>,
    /// The folders of an editor's workspace.
    pub(super) roots: Vec<PathBuf>,
    /// The main conversation's, also in a subagent.
    pub(super) session_id: Option<String>,
    pub(super) subagent_id: Option<String>,
    pub(super) source: Option<String>,
    pub(super) agent_type: Option<String>,
    pub(super) tool: Tool,
    /// Where the tool runs, if its input says so.
    pub(super) tool_folder: Option<PathBuf>,
    pub(super) has_failed: bool,
    /// How long the tool ran.
    pub(super) duration: Option<Duration>,
    /// The agent stopped by itself, may edit files, and is not already working because of a hook.
    pub(super) may_go_on: bool,
}

impl Request {
    /// Without `agent`, it is the host that the request shows. Hosts import one another's hooks.
    pub fn of(sent: &Value, agent: Option<&'static Agent>) -> Result<Self> {
        let text = |keys: &[&str]| {
            let mut texts = keys.iter().filter_map(|key| sent[key].as_str());
            texts.find(|it| !it.is_empty()).map(str::to_owned)
        };
        let sender = || agents::ALL.into_iter().find(|it| (it.has_sent)(sent));
        let agent = agent.or_else(sender).unwrap_or(&CLAUDE_CODE);
        // Copilot does not name the event when a subagent starts.
        let unnamed = || sent["agentName"].is_string().then(|| "SubagentStart".to_owned());
        let event_name =
            text(&["hook_event_name", "hookEventName"]).or_else(unnamed).context(EXPECTED)?;
        let roots: Vec<PathBuf> = strings(&sent["workspace_roots"]).filter_map(folder).collect();
        let (session_id, subagent_id) =
            (text(&["conversation_id", "session_id", "sessionId"]), text(&["agent_id"]));
        // Copilot gives a subagent a session of its own.
        let parent = text(&["parent_agent_id"]).filter(|_| session_id == subagent_id);
        Ok(Self {
            agent,
            cwd: sent["cwd"].as_str().and_then(folder).or_else(|| roots.first().cloned()),
            roots,
            session_id: parent.or(session_id),
            subagent_id,
            source: text(&["source"]),
            agent_type: text(&["agent_type", "agentName"]),
            tool: Tool::of(sent["tool_name"].as_str(), &sent["tool_input"]),
            tool_folder: ["workdir", "working_directory", "dir_path", "cwd"]
                .iter()
                .find_map(|key| sent["tool_input"][key].as_str().map(PathBuf::from)),
            has_failed: agent.event(&event_name) == Some(Event::AfterFailure)
                || sent["tool_response"]["error"].is_object(),
            duration: sent["duration_ms"]
                .as_u64()
                .or(sent["duration"].as_u64())
                .map(Duration::from_millis),
            may_go_on: sent["stop_hook_active"] != true
                && sent["loop_count"].as_u64().is_none_or(|count| count == 0)
                && sent["status"].as_str().is_none_or(|status| status == "completed")
                && sent["permission_mode"] != "plan",
            event_name,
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

/// The folder that `text` names, if there is one. On Windows, Cursor writes `/c:/…`.
fn folder(text: &str) -> Option<PathBuf> {
    let has_drive = |rest: &&str| cfg!(windows) && rest.get(1..2) == Some(":");
    let path = PathBuf::from(text.strip_prefix('/').filter(has_drive).unwrap_or(text));
    path.is_dir().then_some(path)
}
