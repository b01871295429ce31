//! `agentsmap hook`. It goes around clap, whose exit status of 2 would erase the user's prompt.

use std::env;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use agentsmap_engine::terminal;
use agentsmap_engine::workspace::log::{self, Kind};
use agentsmap_hosts::agents::{self, Agent};
use agentsmap_hosts::hook::{self, Request};
use agentsmap_hosts::setup::hooks;
use anyhow::{Context, Result};
use serde_json::Value;

use super::Status;

/// Only for the help and the completions.
#[derive(clap::Args)]
pub struct Arguments {
    /// The coding agent that calls it; without this, the request shows which
    #[arg(long, value_parser = agents::parser())]
    host: Option<&'static Agent>,
}

pub fn is_called() -> bool {
    let mut arguments = env::args_os().skip(1);
    arguments.next().is_some_and(|command| command == "hook")
        && !arguments.any(|argument| argument == "--help" || argument == "-h")
}

pub fn run() -> Status {
    respond(Request::read())
}

/// A host that imports another's hooks may drop their arguments. This returns only if there is no request.
pub fn run_if_bare() {
    if env::args_os().len() == 1
        && !stdin().is_terminal()
        && let Ok(sent) = Request::read()
    {
        std::panic::catch_unwind(|| respond(Ok(sent))).ok();
        std::process::exit(0)
    }
}

fn respond(sent: Result<Value>) -> ! {
    let named = env::args_os()
        .skip(2)
        .last()
        .map(PathBuf::from)
        .filter(|it| it.is_dir() && host().is_none_or(|host| *it != Path::new(&host)));
    let project = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    let folder = named.or(project.map(PathBuf::from)).or_else(|| env::current_dir().ok());
    let folder = folder.unwrap_or_default();
    if let Err(error) = sent.and_then(|sent| answer(&sent, &folder)) {
        log::record(Kind::Notice, &folder, format_args!("{error:#}"));
        terminal::warning(format_args!("{error:#}"));
    }
    // Winding up this thread, and waking the main one, would only keep the host waiting.
    std::process::exit(0)
}

fn host() -> Option<String> {
    let words: Vec<String> = env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
    let joined = words.iter().find_map(|it| it.strip_prefix("--host="));
    joined
        .or_else(|| words.windows(2).find(|it| it[0] == "--host").map(|it| &*it[1]))
        .map(str::to_owned)
}

fn answer(sent: &Value, fallback: &Path) -> Result<()> {
    let find = |name: String| {
        agents::named(&name).with_context(|| {
            format!("there is no host `{name}`. `agentsmap hook --help` lists them")
        })
    };
    let named = host().map(find).transpose()?;
    let request = Request::of(sent, named)?;
    let (agent, folder) = (request.agent, request.cwd.as_deref().unwrap_or(fallback));
    // A host that runs Claude Code's hooks beside its own would get everything twice.
    let has_own = |it: &Path| hooks::installed(agent, it).iter().any(hooks::Hook::names_its_host);
    if named.is_none() && !agent.is_default() && hook::Scope::of(folder)?.upwards().any(has_own) {
        return Ok(());
    }
    hook::answer(&request, folder)?.map_or(Ok(()), |it| terminal::print(format_args!("{it}\n")))
}
