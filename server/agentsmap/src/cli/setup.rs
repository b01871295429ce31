//! `agentsmap setup` and `agentsmap remove`.

use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_engine::terminal;
use agentsmap_hosts::agents::{self, Agent, CLAUDE_CODE};
use agentsmap_hosts::import;
use agentsmap_hosts::setup::hosts::Host;
use agentsmap_hosts::setup::note::{Addition, Note};
use agentsmap_hosts::setup::program::{NAME, Program};
use agentsmap_hosts::setup::{context, file, hooks, ignore, servers};
use agentsmap_protocol::Scope;
use anyhow::{Context, Result, ensure};

use super::Status;
use super::edits::{Change, Edit, apply, rehearse, removal, show};
use super::project::Folder;

pub const SETUP_EXAMPLES: &str = "Examples:\n  agentsmap setup\n  agentsmap setup --host codex,gemini\n  agentsmap setup --project --native\n  \
    agentsmap setup --project --no-hooks --mcp cursor,vscode";
pub const REMOVE_EXAMPLES: &str =
    "Examples:\n  agentsmap remove\n  agentsmap remove --project --mcp cursor";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// All that these coding agents need: hooks, the MCP server, and a way to AGENTS.md
    #[arg(long, value_delimiter = ',', value_parser = agents::parser())]
    host: Vec<&'static Agent>,
    /// Edit the project's shared settings, not your own
    #[arg(long)]
    project: bool,
    /// Also the `@AGENTS.md` import in the project's CLAUDE.md
    #[arg(long)]
    native: bool,
    /// The MCP server's entry for these programs; `remove --mcp` takes out no hooks
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    mcp: Vec<Host>,
    /// Leave the hooks as they are
    #[arg(long)]
    no_hooks: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

const HOOKS: &str = "the hooks";
const SERVER: &str = "the MCP server";
const CONTEXT: &str = "AGENTS.md as an instruction file";
const IMPORT: &str = "the `@AGENTS.md` import";

pub fn setup(arguments: &Arguments) -> Result<Status> {
    let (root, scope) = (&arguments.folder.root()?, arguments.scope());
    let own = Program::for_user()?;
    let copy = own.lasting_copy(root);
    let own = &copy.as_ref().map_or(own, |copy| Program::Absolute(copy.display().to_string()));
    let program = if arguments.project { &Program::for_project(root)? } else { own };
    let mut edits = Vec::new();
    let chosen = if arguments.host.is_empty() { &[&CLAUDE_CODE][..] } else { &arguments.host };
    for &agent in chosen {
        let path = agent.hooks_file(scope, root)?;
        if !arguments.no_hooks {
            let change: Change = Box::new(|text| hooks::add(text, agent, program, root).map(Some));
            edits.push(Edit { what: HOOKS, path: path.clone(), change });
        }
        if agent.lists_context {
            edits.push(Edit {
                what: CONTEXT,
                path,
                change: Box::new(|text| context::add(text).map(Some)),
            });
        }
    }
    // VS Code gets settings of the user's own only if it is installed.
    let has_folder = |host: &Host| {
        host.servers_file(scope, root).is_ok_and(|it| it.parent().is_some_and(Path::is_dir))
    };
    let implied =
        arguments.servers().filter(|it| *it != Host::Vscode || arguments.project || has_folder(it));
    for host in implied.chain(arguments.mcp.iter().copied()) {
        let program = if host == Host::ClaudeDesktop { own } else { program };
        let change: Change =
            Box::new(move |text| servers::add(text, (host, scope), program, root).map(Some));
        edits.push(Edit { what: SERVER, path: host.servers_file(scope, root)?, change });
    }
    let copy = copy.filter(|_| {
        !edits.is_empty() && (!arguments.project || arguments.mcp.contains(&Host::ClaudeDesktop))
    });
    if let Program::Absolute(path) = program
        && !edits.is_empty()
    {
        if arguments.project {
            terminal::warning(format_args!(
                "{path} is a path on this machine only. Before you share these settings, add \
                 agentsmap to the project's packages or to PATH, and run this again"
            ));
        } else if path.contains("node_modules") {
            terminal::warning(format_args!(
                "{path} goes when its package does. If it moves, run this again"
            ));
        }
    }
    if arguments.native {
        edits.extend(add_import(root)?);
    }
    ensure!(
        !arguments.no_hooks || arguments.native || !edits.is_empty(),
        "there is nothing to set up. Add --mcp or --native"
    );

    let rehearsed = rehearse(&edits)?;
    if let Some(copy) = copy.filter(|_| !arguments.dry_run) {
        Program::copy_to(&copy)
            .with_context(|| format!("cannot copy agentsmap to {}", copy.display()))?;
        terminal::note(format_args!(
            "your settings run a copy of agentsmap, {}. Run this again after an upgrade",
            copy.display()
        ));
    }
    for (edit, old, new) in rehearsed {
        let Edit { what, path, .. } = edit;
        if old == new {
            terminal::print(format_args!("{} already has {what}\n", path.display()))?;
        } else if arguments.dry_run {
            show(edit, old, new)?;
        } else {
            apply(edit)?;
            terminal::print(format_args!("Set up {what} in {}\n", path.display()))?;
        }
        if arguments.project && ignore::is_ignored(root, &path.to_string_lossy()) == Some(true) {
            terminal::warning(format_args!(
                "git ignores {}, so your team will not get {what}",
                path.display()
            ));
        }
    }
    advise(arguments, root)
}

/// Says what is left for the user to do, and which other hosts they have.
fn advise(arguments: &Arguments, root: &Path) -> Result<Status> {
    for agent in arguments.host.iter().filter(|_| !arguments.no_hooks) {
        (agent.obstacle)(&agent.hooks_file(arguments.scope(), root)?, root)
            .into_iter()
            .for_each(terminal::note);
    }
    for agent in arguments.host.iter().filter(|it| it.lists_context && arguments.project) {
        let shared = agent.hooks_file(Scope::Project, root)?;
        for name in context::hidden(&agent.hooks_file(Scope::User, root)?, &shared, root) {
            terminal::warning(format_args!(
                "{} does not load {name} here, because the project's list replaces your own. Add it to `context.fileName` in {}",
                agent.title,
                shared.display()
            ));
        }
    }
    let others = agents::ALL
        .into_iter()
        .filter(|it| !it.is_default() && it.is_present() && hooks::installed(it, root).is_empty());
    let others: Vec<&str> = others.map(|it| it.name).collect();
    if arguments.host.is_empty() && arguments.mcp.is_empty() && !others.is_empty() {
        terminal::print(format_args!(
            "For the other hosts that you have, run `agentsmap setup --host {}`\n",
            others.join(",")
        ))?;
    }
    Ok(Status::Fine)
}

pub fn remove(arguments: &Arguments) -> Result<Status> {
    let (root, scope) = (&arguments.folder.root()?, arguments.scope());
    let mut edits = Vec::new();
    // Broken settings of a host that was never set up for agentsmap must not fail the command.
    let mentions_us =
        |path: &Path| file::read(path).is_ok_and(|it| it.is_some_and(|it| it.contains(NAME)));
    let takes_all = arguments.host.is_empty() && arguments.mcp.is_empty();
    let chosen = if takes_all { &agents::ALL[..] } else { &arguments.host };
    for agent in chosen {
        let path = agent.hooks_file(scope, root)?;
        if agent.lists_context && (mentions_us(&path) || Note::of(&path).has_list()) {
            edits.push(removal(CONTEXT, path.clone(), context::remove));
        }
        if !arguments.no_hooks && (!takes_all || agent.is_default() || mentions_us(&path)) {
            edits.push(removal(HOOKS, path, hooks::remove));
        }
        let local = agent.hooks_file(Scope::Local, root)?;
        if !arguments.no_hooks && arguments.project && mentions_us(&local) {
            edits.push(removal(HOOKS, local, hooks::remove));
        }
    }
    let implied = if takes_all { Host::all_in(scope) } else { arguments.servers().collect() };
    for host in implied.into_iter().chain(arguments.mcp.iter().copied()) {
        let path = host.servers_file(scope, root)?;
        if arguments.mcp.contains(&host) || mentions_us(&path) {
            edits.push(removal(SERVER, path, move |text, note| {
                servers::remove(text, host, &note.kept)
            }));
        }
    }
    if arguments.native
        && let Some(path) = claude_md(root)?
    {
        edits.push(removal(IMPORT, path, |text, note| {
            let rest = import::remove_first(text, &import::OF_SIBLING);
            Ok(rest.filter(|_| note.has(Addition::Import)).unwrap_or_else(|| text.to_owned()))
        }));
    }

    let mut changes = rehearse(&edits)?;
    let left = changes.iter().flat_map(|(edit, old, new)| {
        let left = left_behind(edit.what, new.as_deref().unwrap_or_default(), old != new);
        left.into_iter()
            .map(|(what, why)| format!("Left {what} in {}: {why}\n", edit.path.display()))
    });
    let left: String = left.collect();
    changes.retain(|(_, old, new)| old != new);
    if changes.is_empty() && left.is_empty() {
        let other = if arguments.project { "" } else { ". For a project's, add --project" };
        terminal::print(format_args!("Found nothing to remove in these settings{other}\n"))?;
    }
    for (edit, old, new) in changes {
        if arguments.dry_run {
            show(edit, old, new)?;
            continue;
        }
        apply(edit)?;
        // Only an empty folder goes, such as the `.cursor` that `setup` made.
        for folder in edit
            .path
            .ancestors()
            .skip(1)
            .take_while(|it| arguments.project && it.starts_with(root) && it != root)
        {
            fs::remove_dir(folder).ok();
        }
        let (path, end) = (
            edit.path.display(),
            if edit.path.exists() { "" } else { ", and deleted that empty file" },
        );
        terminal::print(format_args!("Removed {} from {path}{end}\n", edit.what))?;
    }
    terminal::print(left)?;
    Ok(Status::Fine)
}

/// What may look like ours in the `text` that remains after `what` is removed, and why it stays.
fn left_behind(what: &str, text: &str, has_changed: bool) -> Vec<(String, &'static str)> {
    const UNPROVEN: &str =
        "nothing on this machine shows that `setup` added it. Delete it by hand if you wish";
    let one = |what: &str, why| vec![(what.to_owned(), why)];
    match what {
        CONTEXT if context::is_listed(text) => one("AGENTS.md in `context.fileName`", UNPROVEN),
        IMPORT if !import::find(text, &import::OF_SIBLING).is_empty() => one(IMPORT, UNPROVEN),
        HOOKS if has_changed && hooks::is_only_a_version(text) => one("`version`", UNPROVEN),
        HOOKS => (hooks::read(text).unwrap_or_default().0.into_iter())
            .filter_map(|hook| {
                Some((format!("a {} hook", terminal::plain(&hook.event)), hook.why_left()?))
            })
            .collect(),
        SERVER => (Host::all_in(Scope::User).into_iter())
            .find_map(|host| servers::why_left(text, host))
            .map_or_else(Vec::new, |why| one("the server `agentsmap`", why)),
        _ => Vec::new(),
    }
}

impl Arguments {
    fn servers(&self) -> impl Iterator<Item = Host> {
        self.host.iter().flat_map(|agent| agent.servers).copied()
    }

    fn scope(&self) -> Scope {
        if self.project { Scope::Project } else { Scope::User }
    }
}

fn add_import<'a>(root: &Path) -> Result<Option<Edit<'a>>> {
    let Some(path) = claude_md(root)? else {
        terminal::print("CLAUDE.md and AGENTS.md are one file, so it needs no import\n")?;
        return Ok(None);
    };
    if !root.join("AGENTS.md").exists() {
        terminal::warning(
            "there is no AGENTS.md to import yet. Write one, or run `agentsmap generate`",
        );
    }
    let nested = root.join(".claude").join("CLAUDE.md");
    let text = file::read(&nested).ok().flatten().unwrap_or_default();
    Ok(Some(if import::find(&text, &["@../AGENTS.md"]).is_empty() {
        let change: Change = Box::new(|text| Ok(Some(import::add(text.unwrap_or_default()))));
        Edit { what: IMPORT, path, change }
    } else {
        Edit { what: IMPORT, path: nested, change: Box::new(|text| Ok(text.map(str::to_owned))) }
    }))
}

/// Returns the path of CLAUDE.md, or `None` if it and AGENTS.md are one file.
fn claude_md(root: &Path) -> Result<Option<PathBuf>> {
    let path = root.join("CLAUDE.md");
    let real = file::real(&path);
    if real == file::real(&root.join("AGENTS.md")) {
        return Ok(None);
    }
    // An import is relative to its file, which other folders may share.
    ensure!(
        real.parent() == Some(root),
        "left {} alone: it links to {}. Add the import there by hand",
        path.display(),
        real.display()
    );
    Ok(Some(path))
}
