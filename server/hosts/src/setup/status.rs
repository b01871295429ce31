//! What is installed for a folder. It only reads.

use std::path::Path;

use agentsmap_engine::workspace::trust;
use agentsmap_protocol::{InstructionFile, Registration, Scope, StatusOutput, Unreadable};
use anyhow::Result;

use super::hooks::{self, EVENTS};
use super::hosts::Host;
use super::program::{Invocation, NAME};
use super::{file, servers};
use crate::agents::{self, CLAUDE_CODE};
use crate::hook;

pub struct Survey {
    pub status: StatusOutput,
    /// The settings that have cc-agents-md's hooks.
    pub rival_hooks: Vec<(Scope, std::path::PathBuf)>,
}

pub fn survey(root: &Path, place: &hook::Scope) -> Result<Survey> {
    let describe = |file: hook::InstructionFile| InstructionFile {
        lines: file.text.as_ref().map(|text| text.lines().count()),
        characters: file.text.as_ref().map(|text| text.chars().count()),
        loaded_by_host: file.loaded_by_host,
        path: file.path,
    };
    let status = StatusOutput {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        root: root.to_path_buf(),
        trusted: trust::is_trusted(root),
        may_write: trust::Trust::of(root).writes,
        may_run: trust::Trust::of(root).runs,
        installed: false,
        disabled_by: None,
        hooks: Vec::new(),
        other_hooks: std::collections::BTreeMap::new(),
        mcp: Vec::new(),
        files: hook::instruction_files(place, &CLAUDE_CODE).into_iter().map(describe).collect(),
        unreadable: Vec::new(),
        daemon: agentsmap_engine::daemon::status(root),
    };
    let mut survey = Survey { status, rival_hooks: Vec::new() };
    // In the home folder, the project's settings are the user's.
    let mut seen = Vec::new();
    let mut is_new = |path: &Path| {
        let real = file::real(path);
        !seen.contains(&real) && {
            seen.push(real);
            true
        }
    };
    for scope in [Scope::User, Scope::Project, Scope::Local] {
        let path = CLAUDE_CODE.hooks_file(scope, root)?;
        if is_new(&path)
            && let Err(error) = survey.read_hooks(scope, &path)
        {
            survey.status.unreadable.push(Unreadable { file: path, error: format!("{error:#}") });
        }
    }
    let status = &mut survey.status;
    for scope in [Scope::User, Scope::Project] {
        for agent in agents::ALL.into_iter().filter(|it| !it.is_default()) {
            let path = agent.hooks_file(scope, root)?;
            let is_users =
                scope == Scope::Project && path == agent.hooks_file(Scope::User, root)?;
            let text =
                file::read(&path).ok().flatten().filter(|text| text.contains(NAME) && !is_users);
            match text.map(|text| hooks::read(&text)) {
                Some(Ok((all, _))) => {
                    for hook in all.into_iter().filter(hooks::Hook::is_ours) {
                        let found = registration(hook.event, scope, &path, &hook.invocation, root);
                        status.other_hooks.entry(agent.name.to_owned()).or_default().push(found);
                    }
                }
                Some(Err(error)) => {
                    status.unreadable.push(Unreadable { file: path, error: format!("{error:#}") })
                }
                None => {}
            }
        }
        for host in Host::all_in(scope) {
            let path = host.servers_file(scope, root)?;
            let text = file::read(&path).ok().flatten();
            let Some(text) = text.filter(|text| text.contains(NAME) && is_new(&path)) else {
                continue;
            };
            match servers::find(&text, host) {
                Ok(entry) => status
                    .mcp
                    .extend(entry.map(|it| registration(host.name(), scope, &path, &it, root))),
                Err(error) => {
                    status.unreadable.push(Unreadable { file: path, error: format!("{error:#}") })
                }
            }
        }
    }
    let works = |event: &&str| status.hooks.iter().any(|hook| hook.name == *event && hook.found);
    status.installed = status.disabled_by.is_none() && EVENTS.iter().all(works);
    Ok(survey)
}

impl Survey {
    /// Each scope overrides the one before.
    fn read_hooks(&mut self, scope: Scope, path: &Path) -> Result<()> {
        let Some(text) = file::read(path)? else { return Ok(()) };
        let (all, is_disabled) = hooks::read(&text)?;
        if let Some(is_disabled) = is_disabled {
            self.status.disabled_by = is_disabled.then(|| path.to_path_buf());
        }
        if all.iter().any(|hook| !hook.is_ours() && hook.line.contains("cc-agents-md")) {
            self.rival_hooks.push((scope, path.to_path_buf()));
        }
        for hook in all.into_iter().filter(hooks::Hook::is_ours) {
            let found = registration(hook.event, scope, path, &hook.invocation, &self.status.root);
            self.status.hooks.push(found);
        }
        Ok(())
    }
}

fn registration(
    name: String,
    scope: Scope,
    file: &Path,
    entry: &Invocation,
    root: &Path,
) -> Registration {
    let (program, found) = (entry.program().to_owned(), entry.is_found(root));
    Registration { name, scope, file: file.to_path_buf(), program, found }
}
