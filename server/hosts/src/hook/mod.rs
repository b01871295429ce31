//! Answers a coding agent's hooks with what the agent does not have yet.

mod breakage;
mod briefing;
mod changes;
mod conversation;
mod files;
mod layout;
mod memory;
mod message;
mod refresh;
mod request;
mod siblings;
mod template;

use std::path::{Path, PathBuf};

use agentsmap_engine::Verdict;
use agentsmap_engine::workspace::log::{self, Kind};
use anyhow::Result;
use breakage::Moment;
use briefing::Briefing;
use conversation::Conversation;

pub use files::{InstructionFile, instruction_files};
pub use request::Request;

use crate::agents::{Agent, Event, claude_code};
pub use crate::scope::Scope;

const STALE: &str = "The generated block in AGENTS.md could not be refreshed, and may be out of date. Trust the code over it, or run `agentsmap generate`.";

/// The context for the agent, which may be empty.
pub fn answer(request: &Request, folder: &Path) -> Result<String> {
    let (agent, name) = (request.agent, &request.event_name);
    let Some(event) = agent.event(name) else { return Ok(String::new()) };
    let edited =
        request.edited_file.as_ref().and_then(|it| dunce::canonicalize(folder.join(it)).ok());
    let after_tool = (event == Event::AfterTool).then_some(Moment::AfterTool(edited.as_deref()));
    // The block is not written after a tool: the agent may have read its file, and be about to edit it.
    if let Some(moment) = after_tool.filter(|_| agent.events.iter().any(|it| it.0 == Event::Prompt))
    {
        return Ok(broken(
            request,
            &refresh::refresh(&[&Scope::of(folder)?], false).verdicts,
            moment,
        ));
    }
    // A host that takes no text with a prompt hears of changes after a tool.
    let (is_prompt, is_subagent) =
        (event == Event::Prompt || after_tool.is_some(), event == Event::Subagent);
    let (session, source) = (request.session_id.as_deref(), request.source.as_deref());
    let is_new = event == Event::Start
        && (matches!(source, None | Some("startup" | "clear"))
            || agent.forgets_start && source == Some("resume"));
    // Copilot runs the hooks for the start and for the first prompt side by side.
    let _turn = session.filter(|_| !agent.is_default()).and_then(memory::take_turn);
    let earlier = session.filter(|_| !is_new).and_then(memory::load::<Conversation>);

    // The host reads from where it was started, wherever the agent has gone since.
    let here = Scope::of(folder)?;
    let start = earlier.as_ref().filter(|it| it.start != here.folder && source != Some("resume"));
    let start = start.and_then(|earlier| Scope::of(&earlier.start).ok());
    let scopes: Vec<&Scope> = start.iter().chain([&here]).collect();

    let agent_type = request.agent_type.as_deref().unwrap_or_default();
    let is_bare = is_subagent && claude_code::starts_bare(agent_type);
    let before = files_of(&scopes, agent, is_bare);
    let refreshed = refresh::refresh(&scopes, after_tool.is_none());
    let after = refreshed.may_have_written.then(|| files_of(&scopes, agent, is_bare));
    let files = after.as_ref().unwrap_or(&before);

    let mut has = Conversation::loaded(&scopes[0].folder, &before);
    let mut is_briefed = false;
    match &earlier {
        _ if is_bare => {}
        Some(earlier) if is_prompt || agent_type == "fork" || source == Some("new") => {
            (has, is_briefed) = (earlier.clone(), true)
        }
        Some(earlier) if is_subagent => has = earlier.for_subagent(),
        Some(earlier) if matches!(source, Some("resume" | "fork")) => {
            has.resume(earlier);
            is_briefed = true;
        }
        _ => {}
    }
    let mut briefing = Briefing::new(&here, files, &has);
    if !is_briefed {
        briefing.name_siblings();
    }

    let is_unchanged = earlier.as_ref() == Some(&briefing.outcome);
    let is_kept = is_subagent
        || is_prompt && agent.forgets_prompts
        || is_unchanged
        || session.is_some_and(|id| memory::save(id, &briefing.outcome).is_ok());
    if is_prompt && !is_kept {
        // Without a saved conversation, the same context would be repeated at every prompt.
        log::record(
            Kind::Notice,
            &here.top,
            "cannot remember this conversation, so prompts get nothing",
        );
        return Ok(String::new());
    }
    if is_prompt {
        briefing.add(broken(request, &refreshed.verdicts, after_tool.unwrap_or(Moment::Prompt)));
    } else if event == Event::Start {
        broken(request, &refreshed.verdicts, Moment::Start);
    }
    refreshed.notices.iter().for_each(|notice| briefing.add(notice.clone()));
    if let Some(session) = session.filter(|_| after_tool.is_none() && !is_subagent) {
        let key = format!("{session}\0stale");
        let is_told = !is_new && memory::load(&key) == Some(true);
        if is_told != refreshed.has_failed
            && memory::save(&key, &refreshed.has_failed).is_ok()
            && !is_told
        {
            briefing.add(STALE.to_owned());
        }
    }
    let context = briefing.text(agent.room);
    if !is_prompt || !context.is_empty() {
        let (count, characters) = (files.len(), context.chars().count());
        let summary = format_args!("{name}: gave {characters} characters (files found: {count})");
        log::record(Kind::Hook, &here.top, summary);
        here.problems.iter().for_each(|problem| log::record(Kind::Notice, &here.top, problem));
    }
    Ok(context)
}

/// What a new conversation, or a subagent of that type, gets from the files as they are.
pub fn preview(scope: &Scope, agent: &Agent, subagent: Option<&str>) -> String {
    let files = files_of(&[scope], agent, subagent.is_some_and(claude_code::starts_bare));
    let mut briefing = Briefing::new(scope, &files, &Conversation::loaded(&scope.folder, &files));
    briefing.name_siblings();
    briefing.text(agent.room)
}

/// What has broken since the conversation last heard, a line for each.
fn broken(request: &Request, verdicts: &[Verdict], moment: Moment<'_>) -> String {
    let Some(session) = &request.session_id else { return String::new() };
    let projects = verdicts.iter().filter(|it| it.has_apps || it.has_documents);
    projects.flat_map(|it| breakage::news(session, it, moment)).collect::<Vec<_>>().join("\n")
}

/// Returns the first scope's files, then those that the other scopes add. A bare agent has none of them.
fn files_of(scopes: &[&Scope], agent: &Agent, is_bare: bool) -> Vec<InstructionFile> {
    let mut files = instruction_files(scopes[0], agent);
    let known: Vec<PathBuf> = files.iter().map(|file| file.real.clone()).collect();
    for scope in &scopes[1..] {
        let added =
            instruction_files(scope, agent).into_iter().filter(|file| !known.contains(&file.real));
        let loaded_by_host = scope.settings.inject == agentsmap_protocol::Inject::Never;
        files.extend(added.map(|file| InstructionFile { loaded_by_host, rest: None, ..file }));
    }
    for file in files.iter_mut().filter(|_| is_bare) {
        (file.loaded_by_host, file.rest) = (false, None);
    }
    files
}
