//! The hosts' settings, and their limits.

use agentsmap_protocol::Health::{Error, Warning};
use agentsmap_protocol::{Registration, Scope, StatusOutput, Topic};

use super::checks::Checks;
use crate::hook;
use crate::setup::hooks::EVENTS;
use crate::setup::status::Survey;

const HOOK_CHARACTERS: usize = 10_000;
const CODEX_BYTES: u64 = 32 << 10;
const SHORTEN: &str =
    "Shorten the text, or set a large section to \"file\" under `sections` in .agents-md.json";

pub(super) fn examine(checks: &mut Checks, survey: &Survey, place: &hook::Scope) {
    let status = &survey.status;
    for it in &status.unreadable {
        checks.explained(Topic::Settings, Error, &format!("{}: {}", it.file.display(), it.error));
    }
    place.problems.iter().for_each(|problem| checks.explained(Topic::Settings, Warning, problem));
    checks.otherwise(Topic::Settings, "The settings can be read");
    hooks(checks, status);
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

fn hooks(checks: &mut Checks, status: &StatusOutput) {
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
        _ => {}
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
    checks.otherwise(Topic::Hooks, format!("Hooks are set for {}", EVENTS.join(", ")));
}

fn binary(checks: &mut Checks, status: &StatusOutput) {
    let hooks = status.hooks.iter().map(|it| (it, String::new()));
    let servers = status.mcp.iter().map(|it| (it, format!(" --no-hooks --mcp {}", it.name)));
    for (entry, flags) in hooks.chain(servers).filter(|(entry, _)| !entry.found) {
        let fix = match entry.scope {
            Scope::Local => "Correct the path there".to_owned(),
            _ if entry.program.contains("node_modules/.bin") => {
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
    let read_by_codex = |folder: &std::path::Path| {
        ["AGENTS.override.md", "AGENTS.md"]
            .iter()
            .find_map(|name| folder.join(name).metadata().ok())
    };
    let bytes: u64 = place.upwards().filter_map(read_by_codex).map(|file| file.len()).sum();
    if bytes > CODEX_BYTES {
        checks.problem(
            Topic::Size,
            Warning,
            format!("The AGENTS.md files have {bytes} bytes, and by default Codex reads only the first 32 KiB"),
            SHORTEN,
        );
    }
    checks.otherwise(Topic::Size, "The files are within the hosts' caps");
}

fn flag(scope: Scope) -> &'static str {
    if scope == Scope::User { "" } else { " --project" }
}
