//! Answers a coding agent's hooks with what the agent does not have yet.

mod breakage;
mod briefing;
mod changes;
mod conversation;
mod files;
pub(crate) mod host;
mod layout;
mod memory;
mod message;
mod refresh;
mod request;
mod scope;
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
pub use refresh::conclude;
pub use request::Request;
pub use scope::Scope;
pub(crate) use scope::{read_json, strings};

/// The context for the agent, which may be empty.
pub fn answer(request: &Request, folder: &Path) -> Result<String> {
    let event = request.hook_event_name.as_str();
    if event == "PostToolUse" {
        // The block is not written here: the agent may have read its file, and be about to edit it.
        let verdicts = refresh::refresh(&[&Scope::of(folder)?], false).verdicts;
        let edited = request.edited_file().and_then(|it| dunce::canonicalize(folder.join(it)).ok());
        return Ok(broken(request, &verdicts, Moment::AfterTool(edited.as_deref())));
    }
    let (is_prompt, is_subagent) = (event == "UserPromptSubmit", event == "SubagentStart");
    if !(is_prompt || is_subagent || event == "SessionStart") {
        return Ok(String::new());
    }
    let (session, source) = (request.session_id.as_deref(), request.source.as_deref());
    let is_new = event == "SessionStart" && matches!(source, None | Some("startup" | "clear"));
    let earlier = session.filter(|_| !is_new).and_then(memory::load::<Conversation>);

    // The host reads from where it was started, wherever the agent has gone since.
    let here = Scope::of(folder)?;
    let start = earlier.as_ref().filter(|it| it.start != here.folder && source != Some("resume"));
    let start = start.and_then(|earlier| Scope::of(&earlier.start).ok());
    let scopes: Vec<&Scope> = start.iter().chain([&here]).collect();

    let before = files_of(&scopes);
    let refreshed = refresh::refresh(&scopes, true);
    let after = refreshed.may_have_written.then(|| files_of(&scopes));
    let files = after.as_ref().unwrap_or(&before);

    let mut has = Conversation::loaded(&scopes[0].folder, &before);
    let agent_type = request.agent_type.as_deref().unwrap_or_default();
    let mut is_briefed = false;
    match &earlier {
        _ if is_subagent && host::starts_bare(agent_type) => has.files.clear(),
        Some(earlier) if is_prompt || agent_type == "fork" => {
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
    match event {
        "UserPromptSubmit" => briefing.add(broken(request, &refreshed.verdicts, Moment::Prompt)),
        "SessionStart" => drop(broken(request, &refreshed.verdicts, Moment::Start)),
        _ => {}
    }
    let context = briefing.text();
    if !is_prompt || !context.is_empty() {
        let (count, characters) = (files.len(), context.chars().count());
        let summary = format_args!("{event}: gave {characters} characters (files found: {count})");
        log::record(Kind::Hook, &here.top, summary);
        here.problems.iter().for_each(|problem| log::record(Kind::Notice, &here.top, problem));
    }
    Ok(context)
}

/// What a new conversation, or a subagent of that type, gets from the files as they are.
pub fn preview(scope: &Scope, files: &[InstructionFile], subagent: Option<&str>) -> String {
    let loaded = if subagent.is_some_and(host::starts_bare) { &[] } else { files };
    let mut briefing = Briefing::new(scope, files, &Conversation::loaded(&scope.folder, loaded));
    briefing.name_siblings();
    briefing.text()
}

/// What has broken since the conversation last heard, a line for each.
fn broken(request: &Request, verdicts: &[Verdict], moment: Moment<'_>) -> String {
    let Some(session) = &request.session_id else { return String::new() };
    let projects = verdicts.iter().filter(|it| it.has_apps || it.has_documents);
    projects.flat_map(|it| breakage::news(session, it, moment)).collect::<Vec<_>>().join("\n")
}

/// Returns the first scope's files, then those that the other scopes add.
fn files_of(scopes: &[&Scope]) -> Vec<InstructionFile> {
    let mut files = instruction_files(scopes[0]);
    let known: Vec<PathBuf> = files.iter().map(|file| file.real.clone()).collect();
    for scope in &scopes[1..] {
        let added = instruction_files(scope).into_iter().filter(|file| !known.contains(&file.real));
        let loaded_by_host = scope.settings.inject == agentsmap_protocol::Inject::Never;
        files.extend(added.map(|file| InstructionFile { loaded_by_host, ..file }));
    }
    files
}
