//! Gives an agent the instructions that it lacks, and their changes.

use std::path::{Path, PathBuf};

use agentsmap_engine::workspace::log::{self, Kind};
use anyhow::Result;

use super::briefing::Briefing;
use super::conversation::Conversation;
use super::files::{InstructionFile, instruction_files};
use super::request::Request;
use super::{breakage, memory};
use crate::agents::{Agent, Event};
use crate::scope::Scope;

const STALE: &str = "The generated block in AGENTS.md could not be refreshed, and may be out of date. Trust the code over it, or run `agentsmap generate`.";

/// The context for the agent, which may be empty. `roots` are the other folders of its workspace.
pub(super) fn give(
    request: &Request,
    event: Event,
    folder: &Path,
    roots: &[Scope],
) -> Result<String> {
    let (agent, name) = (request.agent, &request.event_name);
    let (session, source) = (request.session_id.as_deref(), request.source.as_deref());
    let is_subagent = event == Event::Subagent || request.subagent_id.is_some();
    let is_prompt = !is_subagent && event != Event::Start;
    let is_new = event == Event::Start
        && (matches!(source, None | Some("startup" | "clear"))
            || agent.forgets_start && source == Some("resume"));
    if !is_first_word_to_subagent(request) && event == Event::Prompt {
        return Ok(String::new());
    }
    let earlier = session.filter(|_| !is_new).and_then(memory::load::<Conversation>);

    // The host reads from where it was started, wherever the agent has gone since.
    let here = Scope::of(folder)?;
    let start = earlier.as_ref().filter(|it| it.start != here.folder && source != Some("resume"));
    let start = start.and_then(|earlier| Scope::of(&earlier.start).ok());
    let scopes: Vec<&Scope> = start.iter().chain([&here]).collect();

    let agent_type = request.agent_type.as_deref().unwrap_or_default();
    let is_bare = is_subagent && agent.readers.contains(&agent_type);
    let before = files_of(&scopes, roots, agent, is_bare);
    let all: Vec<&Scope> = scopes.iter().copied().chain(roots).collect();
    let (refreshed, news) = breakage::look(request, event, folder, &all);
    let after = refreshed.may_have_written.then(|| files_of(&scopes, roots, agent, is_bare));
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
    briefing.add(news);
    refreshed.notices.iter().for_each(|notice| briefing.add(notice.clone()));
    if let Some(session) = session.filter(|_| !event.is_after_tool() && !is_subagent) {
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
    let files =
        files_of(&[scope], &[], agent, subagent.is_some_and(|it| agent.readers.contains(&it)));
    let mut briefing = Briefing::new(scope, &files, &Conversation::loaded(&scope.folder, &files));
    briefing.name_siblings();
    briefing.text(agent.room)
}

/// Records that a subagent is briefed. Codex and Copilot follow its start with a prompt, and
/// Copilot gives some subagents only that. For the main agent, it is always true.
fn is_first_word_to_subagent(request: &Request) -> bool {
    let Some(id) = &request.subagent_id else { return true };
    let name = format!("{}\0subagent\0{id}", request.session_id.as_deref().unwrap_or_default());
    memory::load::<bool>(&name).is_none() && memory::save(&name, &true).is_ok()
}

/// Returns the first scope's files, then those that other scopes and roots add. A bare agent has none of them.
fn files_of(
    scopes: &[&Scope],
    roots: &[Scope],
    agent: &Agent,
    is_bare: bool,
) -> Vec<InstructionFile> {
    let mut files = instruction_files(scopes[0], agent);
    for file in roots.iter().flat_map(|root| instruction_files(root, agent)) {
        if files.iter().all(|it| it.real != file.real) {
            files.push(file);
        }
    }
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
