//! `agentsmap setup` and `agentsmap remove`.

use std::fs;
use std::path::{Path, PathBuf};

use agentsmap_engine::terminal;
use agentsmap_hosts::import;
use agentsmap_hosts::setup::hosts::{self, Host};
use agentsmap_hosts::setup::program::{NAME, Program};
use agentsmap_hosts::setup::{file, hooks, servers};
use agentsmap_protocol::Scope;
use anyhow::{Context, Result, ensure};
use similar::TextDiff;

use super::Status;
use super::project::Folder;

pub const SETUP_EXAMPLES: &str = "Examples:\n  agentsmap setup\n  agentsmap setup --project --native\n  \
    agentsmap setup --project --no-hooks --mcp cursor,vscode";
pub const REMOVE_EXAMPLES: &str =
    "Examples:\n  agentsmap remove\n  agentsmap remove --project --no-hooks --mcp cursor";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: Folder,
    /// Edit the project's shared settings, not your own
    #[arg(long)]
    project: bool,
    /// Also the `@AGENTS.md` import in the project's CLAUDE.md
    #[arg(long)]
    native: bool,
    /// The MCP server's entry for these hosts; `remove` takes every host's unless told
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    mcp: Vec<Host>,
    /// Leave Claude Code's hooks as they are
    #[arg(long)]
    no_hooks: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

type Change<'a> = Box<dyn Fn(Option<&str>) -> Result<Option<String>> + 'a>;

struct Edit<'a> {
    what: &'static str,
    path: PathBuf,
    change: Change<'a>,
}

const HOOKS: &str = "the hooks";
const SERVER: &str = "the MCP server";
const IMPORT: &str = "the `@AGENTS.md` import";

pub fn setup(arguments: &Arguments) -> Result<Status> {
    let (root, scope) = (&arguments.folder.root()?, arguments.scope());
    let own = &Program::for_user()?;
    let program = if arguments.project { &Program::for_project(root)? } else { own };
    let mut edits = Vec::new();
    if !arguments.no_hooks {
        let change: Change = Box::new(|text| hooks::add(text, program).map(Some));
        edits.push(Edit { what: HOOKS, path: hosts::hooks_file(scope, root)?, change });
    }
    for &host in &arguments.mcp {
        let program = if host == Host::ClaudeDesktop { own } else { program };
        let change: Change =
            Box::new(move |text| servers::add(text, host, program, root).map(Some));
        edits.push(Edit { what: SERVER, path: host.servers_file(scope, root)?, change });
    }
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

    for (edit, old, new) in rehearse(&edits)? {
        let Edit { what, path, .. } = edit;
        if old == new {
            terminal::print(format_args!("{} already has {what}\n", path.display()))?;
        } else if arguments.dry_run {
            show(edit, old, new)?;
        } else {
            if file::update(path, &edit.change)? {
                file::note_empties(path, old.as_deref());
            }
            terminal::print(format_args!("Set up {what} in {}\n", path.display()))?;
        }
    }
    Ok(Status::Fine)
}

pub fn remove(arguments: &Arguments) -> Result<Status> {
    let (root, scope) = (&arguments.folder.root()?, arguments.scope());
    let mut edits = Vec::new();
    if !arguments.no_hooks {
        edits.push(removal(HOOKS, hosts::hooks_file(scope, root)?, hooks::remove));
    }
    let mentions_us =
        |path: &Path| file::read(path).is_ok_and(|it| it.is_some_and(|it| it.contains(NAME)));
    let local = hosts::hooks_file(Scope::Local, root)?;
    if !arguments.no_hooks && arguments.project && mentions_us(&local) {
        edits.push(removal(HOOKS, local, hooks::remove));
    }
    let named = &arguments.mcp;
    for host in if named.is_empty() { Host::all_in(scope) } else { named.clone() } {
        let path = host.servers_file(scope, root)?;
        // Broken settings of a host that was never set up for agentsmap must not fail the command.
        if !named.is_empty() || mentions_us(&path) {
            edits.push(removal(SERVER, path, move |text, kept| servers::remove(text, host, kept)));
        }
    }
    if arguments.native
        && let Some(path) = claude_md(root)?
    {
        edits.push(removal(IMPORT, path, |text, _| Ok(import::remove(text, &import::OF_SIBLING))));
    }

    let mut changes = rehearse(&edits)?;
    changes.retain(|(_, old, new)| old != new);
    if changes.is_empty() {
        let other = if arguments.project { "" } else { ". For a project's, add --project" };
        terminal::print(format_args!("Found nothing to remove in these settings{other}\n"))?;
    }
    for (edit, old, new) in changes {
        if arguments.dry_run {
            show(edit, old, new)?;
            continue;
        }
        file::update(&edit.path, &edit.change)?;
        // Only an empty folder goes, such as the `.cursor` that `setup` made.
        edit.path.parent().filter(|folder| folder.parent() == Some(root)).map(fs::remove_dir);
        terminal::print(format_args!("Removed {} from {}\n", edit.what, edit.path.display()))?;
    }
    Ok(Status::Fine)
}

impl Arguments {
    fn scope(&self) -> Scope {
        if self.project { Scope::Project } else { Scope::User }
    }
}

type Rehearsal<'a> = (&'a Edit<'a>, Option<String>, Option<String>);

/// Works out each file's text before and after, so that one bad file stops all writes.
fn rehearse<'a>(edits: &'a [Edit<'a>]) -> Result<Vec<Rehearsal<'a>>> {
    let rehearse = |edit: &'a Edit<'a>| {
        let texts =
            file::read(&edit.path).and_then(|old| Ok(((edit.change)(old.as_deref())?, old)));
        let (new, old) = texts.with_context(|| format!("left {} alone", edit.path.display()))?;
        Ok((edit, old, new))
    };
    edits.iter().map(rehearse).collect()
}

fn show(edit: &Edit, old: Option<String>, new: Option<String>) -> Result<()> {
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    // The diff shows no context, because the neighbouring lines may hold API keys.
    let diff = TextDiff::from_lines(&old, &new).unified_diff().context_radius(0).to_string();
    terminal::print(format_args!("Would change {} in {}\n{diff}", edit.what, edit.path.display()))
}

/// Deletes the file with its last entry, unless the file was there before `setup`.
fn removal<'a>(
    what: &'static str,
    path: PathBuf,
    remove: impl Fn(&str, &[String]) -> Result<String> + 'a,
) -> Edit<'a> {
    let kept = file::empties(&path);
    let change = move |old: Option<&str>| {
        let Some(old) = old else { return Ok(None) };
        let new = remove(old, &kept)?;
        let is_spent = new != old && ["", "{}"].contains(&new.trim()) && kept.is_empty();
        Ok((!is_spent).then_some(new))
    };
    Edit { what, path, change: Box::new(change) }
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
