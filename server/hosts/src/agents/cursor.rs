//! Cursor. Its hook for prompts can add no text, so changes reach it after a tool.

use serde_json::json;

use super::agent::{Agent, Event, Loading, downwards};
use crate::setup::hosts::{Host, home};

pub static CURSOR: Agent = Agent {
    name: "cursor",
    title: "Cursor",
    user_folder: || Ok(home()?.join(".cursor")),
    project_folder: ".cursor",
    hooks_name: "hooks.json",
    events: &[
        (Event::Start, "sessionStart", None),
        (Event::Prompt, "beforeSubmitPrompt", None),
        (Event::BeforeTool, "preToolUse", Some("Shell|Write|Delete")),
        (Event::AfterTool, "postToolUse", Some("Shell|Write|Delete")),
        (Event::AfterFailure, "postToolUseFailure", Some("Shell")),
        (Event::Stop, "stop", None),
    ],
    is_flat: true,
    timeout: ("timeout", 10),
    servers: &[Host::Cursor],
    lists_context: false,
    has_sent: |request| request["workspace_roots"].is_array(),
    answer: |_, context| json!({ "additional_context": context }),
    send_back: |_, reason| json!({ "followup_message": reason }),
    refuse: |_, reason| json!({ "permission": "deny", "agent_message": reason, "user_message": reason }),
    mute: &[Event::Prompt, Event::AfterFailure],
    readers: &[],
    room: 10_000,
    loads: |scope| Loading::whole(downwards(scope, &["AGENTS.md"])),
    forgets_start: false,
    rivals: (&[], ""),
    obstacle: |_, _| None,
};
