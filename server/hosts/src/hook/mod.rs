//! Answers a coding agent's hooks: with what the agent does not have yet, or with what it left broken.

mod account;
mod act;
mod breakage;
mod briefing;
mod changes;
mod checkout;
mod context;
mod conversation;
mod files;
mod layout;
mod ledger;
mod memory;
mod message;
mod refresh;
mod refusal;
mod request;
mod siblings;
mod template;
mod tool;
mod turn_end;
mod wording;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

pub use context::preview;
pub use files::{InstructionFile, instruction_files};
pub use request::Request;

use crate::agents::Event;
pub use crate::scope::Scope;

/// The JSON for the host, or `None` if there is nothing to say.
pub fn answer(request: &Request, folder: &Path) -> Result<Option<Value>> {
    let (agent, name) = (request.agent, &request.event_name);
    let Some(event) = agent.event(name) else { return Ok(None) };
    if event == Event::BeforeTool {
        return Ok(refusal::reason(request, folder).map(|reason| (agent.refuse)(name, &reason)));
    }
    let is_subagent = request.subagent_id.is_some();
    let is_reader =
        is_subagent && request.agent_type.as_deref().is_some_and(|it| agent.readers.contains(&it));
    // Hosts run the hooks of parallel tools side by side, and Copilot those of the start and a prompt.
    let _turn = request.session_id.as_deref().and_then(memory::take_turn);
    let roots = request.roots.iter().filter(|it| *it != folder);
    let roots: Vec<Scope> = roots.filter_map(|it| Scope::of(it).ok()).collect();
    let news = || -> Result<String> {
        let here = Scope::of(folder)?;
        let scopes: Vec<&Scope> = [&here].into_iter().chain(&roots).collect();
        Ok(breakage::look(request, event, folder, &scopes).1)
    };
    let context = match event {
        Event::BeforeTool => return Ok(None),
        Event::SubagentStop if !is_subagent => return Ok(None),
        Event::Stop | Event::SubagentStop => {
            let reason = turn_end::reason(request, &Scope::of(folder)?);
            return Ok(reason.map(|reason| (agent.send_back)(name, &reason)));
        }
        Event::AfterTool | Event::AfterFailure if is_reader => return Ok(None),
        _ if agent.mute.contains(&event) => return news().map(|_| None),
        // A host that takes no text with a prompt hears of changed instructions after a tool.
        Event::AfterTool if agent.mute.contains(&Event::Prompt) && !is_subagent => {
            context::give(request, event, folder, &roots)?
        }
        Event::AfterTool | Event::AfterFailure => news()?,
        Event::Start | Event::Prompt | Event::Subagent => {
            context::give(request, event, folder, &roots)?
        }
    };
    Ok((!context.is_empty()).then(|| (agent.answer)(name, &context)))
}
