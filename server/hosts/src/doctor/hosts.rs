//! The hosts' settings, and their limits.

use agentsmap_protocol::Health::{Error, Warning};
use agentsmap_protocol::{Registration, Scope, StatusOutput, Topic};

use super::checks::Checks;
use crate::agents::{self, Agent, CLAUDE_CODE, Event};
use crate::hook;
use crate::scope::read_text;
use crate::setup::hooks::EVENTS;
use crate::setup::status::Survey;

const HOOK_CHARACTERS: usize = 10_000;

pub(super) fn examine(checks: &mut Checks, survey: &Survey, place: &hook::Scope) {
    let status = &survey.status;
    for it in &status.unreadable {
        checks.explained(Topic::Settings, Error, &format!("{}: {}", it.file.display(), it.error));
    }
    place.problems.iter().for_each(|problem| checks.explained(Topic::Settings, Warning, problem));
    let files = [Scope::User, Scope::Project, Scope::Local]
        .map(|it| CLAUDE_CODE.hooks_file(it, &status.root));
    for file in files
        .into_iter()
        .flatten()
        .filter(|it| status.unreadable.iter().all(|other| other.file != *it))
    {
        let text = read_text(&file).filter(|text| !text.trim().is_empty());
        if text.is_some_and(|text| serde_json::from_str::<serde_json::Value>(&text).is_err()) {
            let message =
                format!("Claude Code ignores {}, since it is not strict JSON", file.display());
            checks.problem(
                Topic::Settings,
                Error,
                message,
                "Take out its comments and trailing commas",
            );
        }
    }
    checks.otherwise(Topic::Settings, "The settings can be read");
    other_hooks(checks, status);
    hooks(checks, status, place);
    binary(checks, status);
    sizes(checks, status, place);
    for (scope, file) in &survey.rival_hooks {
        checks.problem(
            Topic::CcAgentsMd,
            if status.hooks.is_empty() { Warning } else { Error },
            format!(
                "cc-agents-md has hooks in {}. Beside ours, they give the agent each file twice",
                file.display()
            ),
            match scope {
                Scope::User => "Run `npx cc-agents-md remove`",
                _ => "Delete its entries from that file",
            },
        );
    }
    checks.otherwise(Topic::CcAgentsMd, "cc-agents-md has no hooks");
}

fn other_hooks(checks: &mut Checks, status: &StatusOutput) {
    for (agent, hooks) in
        status.other_hooks.iter().filter_map(|(name, hooks)| Some((agents::named(name)?, hooks)))
    {
        let (title, first) = (agent.title, &hooks[0]);
        let flags = format!("--host {}{}", agent.name, flag(first.scope));
        let is_needed = |event: Event| {
            matches!(event, Event::Start | Event::Prompt | Event::AfterTool)
                && !agent.mute.contains(&event)
        };
        if let Some((_, event)) = lacking(agent, hooks).find(|it| is_needed(it.0)) {
            checks.problem(
                Topic::Hooks,
                Error,
                format!("{title} has no hook for {event}"),
                format!("Run `agentsmap setup {flags}`"),
            );
        } else if hooks.iter().any(|it| it.scope != first.scope) {
            let message = format!("{title} has our hooks twice, so an agent may get a file twice");
            checks.problem(
                Topic::Hooks,
                Warning,
                message,
                format!("Run `agentsmap remove {flags}`"),
            );
        } else if hooks.iter().any(|a| hooks.iter().filter(|b| b.name == a.name).count() > 1) {
            checks.problem(
                Topic::Hooks,
                Warning,
                format!(
                    "Two hooks of {title} answer the same event, so an agent may get a file twice"
                ),
                format!("Run `agentsmap remove {flags}`, and then `agentsmap setup {flags}`"),
            );
        }
        outdated(checks, agent, hooks, &format!(" {flags}"));
        (agent.obstacle)(&first.file, &status.root)
            .into_iter()
            .for_each(|it| checks.explained(Topic::Hooks, Warning, it));
    }
}

/// The host's events that none of `hooks` answers.
fn lacking(agent: &Agent, hooks: &[Registration]) -> impl Iterator<Item = (Event, &'static str)> {
    let events = agent.events.iter().map(|it| (it.0, it.1));
    events.filter(|(_, name)| hooks.iter().all(|hook| hook.name != *name))
}

/// Warns of hooks that work, but lack events that `setup` now adds.
fn outdated(checks: &mut Checks, agent: &Agent, hooks: &[Registration], flags: &str) {
    let names: Vec<&str> = lacking(agent, hooks).map(|it| it.1).collect();
    let fix = format!("Run `agentsmap setup{flags}`");
    if !names.is_empty() && checks.0.iter().all(|it| it.fix.as_ref() != Some(&fix)) {
        let (title, names) = (agent.title, names.join(", "));
        let message = format!(
            "{title} has no hook for {names}, so an agent may stop without hearing what it broke"
        );
        checks.problem(Topic::Hooks, Warning, message, fix);
    }
}

fn hooks(checks: &mut Checks, status: &StatusOutput, place: &hook::Scope) {
    if status.hooks.is_empty() && !status.other_hooks.is_empty() && !CLAUDE_CODE.is_present() {
        let names = Vec::from_iter(status.other_hooks.keys().map(String::as_str)).join(", ");
        return checks.otherwise(Topic::Hooks, format!("Hooks are set for {names}"));
    }
    let missing = EVENTS.iter().filter(|event| status.hooks.iter().all(|it| it.name != **event));
    let missing = missing.copied().collect::<Vec<_>>().join(", ");
    match (status.hooks.first(), &status.disabled_by) {
        // Whoever has set up only an MCP server may not use Claude Code.
        (None, _) => checks.problem(
            Topic::Hooks,
            if status.mcp.is_empty() { Error } else { Warning },
            "Claude Code has none of our hooks, so it misses changes during a conversation",
            "Run `agentsmap setup`",
        ),
        (Some(_), Some(file)) => checks.problem(
            Topic::Hooks,
            Error,
            format!("`disableAllHooks` in {} switches the hooks off", file.display()),
            "Take that setting out",
        ),
        (Some(hook), None) if !missing.is_empty() => checks.problem(
            Topic::Hooks,
            Error,
            format!("There is no hook for {missing}"),
            format!("Run `agentsmap setup{}`", flag(hook.scope)),
        ),
        _ if place.folder != status.root
            && status.hooks.iter().all(|it| it.scope != Scope::User) =>
        {
            checks.problem(
                Topic::Hooks,
                Warning,
                format!(
                    "Claude Code reads the project's hooks only if it starts in {}",
                    status.root.display()
                ),
                "Start it there, or run `agentsmap setup`",
            )
        }
        _ => {}
    }
    if let Some(hook) = status.hooks.first() {
        outdated(checks, &CLAUDE_CODE, &status.hooks, flag(hook.scope));
    }
    // The host runs equal commands once.
    let differs = |a: &Registration, b: &Registration| {
        a.name == b.name && a.program != b.program && a.found && b.found
    };
    if status.hooks.iter().any(|a| status.hooks.iter().any(|b| differs(a, b))) {
        checks.problem(
            Topic::Hooks,
            Warning,
            "Two hooks answer the same event, so an agent may get a file twice",
            "Run `agentsmap remove` or `agentsmap remove --project`. `agentsmap status` lists them",
        );
    }
    let events = Vec::from_iter(CLAUDE_CODE.events.iter().map(|it| it.1)).join(", ");
    checks.otherwise(Topic::Hooks, format!("Hooks are set for {events}"));
}

fn binary(checks: &mut Checks, status: &StatusOutput) {
    let hooks = status.hooks.iter().map(|it| (it, String::new()));
    let servers = status.mcp.iter().map(|it| (it, format!(" --no-hooks --mcp {}", it.name)));
    let others = status
        .other_hooks
        .iter()
        .flat_map(|(name, all)| all.iter().map(move |it| (it, format!(" --host {name}"))));
    for (entry, flags) in hooks.chain(others).chain(servers).filter(|(entry, _)| !entry.found) {
        let fix = match entry.scope {
            Scope::Local => "Correct the path there".to_owned(),
            _ if entry.scope == Scope::Project
                && (entry.program.contains("node_modules/") || entry.program == "npx") =>
            {
                "Install the project's packages".to_owned()
            }
            scope => format!("Run `agentsmap setup{}{flags}`", flag(scope)),
        };
        let message = format!(
            "{} runs {}, which is missing or cannot run",
            entry.file.display(),
            entry.program
        );
        checks.problem(Topic::Binary, Error, message, fix);
    }
    checks.otherwise(Topic::Binary, "No entry names a missing program");
}

fn sizes(checks: &mut Checks, status: &StatusOutput, place: &hook::Scope) {
    let given = status.files.iter().filter(|file| !file.loaded_by_host);
    let inline =
        given.filter(|file| file.lines.is_some_and(|lines| lines <= place.settings.threshold));
    let characters: usize = inline.filter_map(|file| file.characters).sum();
    if characters > HOOK_CHARACTERS {
        checks.problem(
            Topic::Size,
            Warning,
            format!(
                "The instruction files have {characters} characters, and Claude Code takes \
                 {HOOK_CHARACTERS} from a hook, so the agent is told to read some itself"
            ),
            "Run `agentsmap setup --native`: an import has no such cap",
        );
    }
}

fn flag(scope: Scope) -> &'static str {
    if scope == Scope::User { "" } else { " --project" }
}
