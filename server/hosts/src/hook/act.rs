//! One use of a tool, and whether it can have caused a finding.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use agentsmap_analysis::Located;
use agentsmap_engine::git::{self, changed_at};
use agentsmap_protocol::Code;
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::tool::{Change, Tool};

/// A host may take this long to start the hook once a command has ended.
const HOOK_DELAY: Duration = Duration::from_secs(2);
/// A here-document can have very many words, and each costs a look at the disk.
const MAX_WORDS: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Act {
    /// The subagent that used the tool. `None` is the main agent.
    pub actor: Option<String>,
    /// The files that an edit tool wrote, or that a command names and that changed while it ran.
    pub written: Vec<PathBuf>,
    /// Those of them that may be new.
    pub created: Vec<PathBuf>,
    pub is_command: bool,
    has_removed: bool,
    /// The tool started no earlier than this.
    start: SystemTime,
    /// The host said how long the tool ran.
    is_timed: bool,
    #[serde(skip)]
    replaced: Option<String>,
}

impl Act {
    /// Returns `None` if the tool changes no file. `last_look` is the time of the hook before.
    pub fn of(request: &Request, folder: &Path, last_look: SystemTime) -> Option<Self> {
        let started = |took: Duration| SystemTime::now().checked_sub(took + HOOK_DELAY);
        let mut act = Self {
            actor: request.subagent_id.clone(),
            written: Vec::new(),
            created: Vec::new(),
            is_command: false,
            has_removed: false,
            start: request.duration.and_then(started).map_or(last_look, |it| it.max(last_look)),
            is_timed: request.duration.is_some(),
            replaced: None,
        };
        match &request.tool {
            Tool::Shell(command) => {
                let words = command.split(|it: char| it.is_whitespace() || "\"'<>|;&".contains(it));
                let paths =
                    words.filter(|it| !it.is_empty()).take(MAX_WORDS).map(|it| folder.join(it));
                let written = paths.filter(|it| it.is_file() && act.has_changed(it));
                act.written = written.filter_map(|it| dunce::canonicalize(it).ok()).collect();
                act.created.clone_from(&act.written);
                act.is_command = true;
            }
            Tool::Editor { edits, replaced } if !request.has_failed => {
                for edit in edits {
                    let path = edit.real_path(folder);
                    act.has_removed |= edit.change == Change::Removed;
                    act.created.extend((edit.change == Change::Written).then(|| path.clone()));
                    act.written.extend((edit.change != Change::Removed).then_some(path));
                }
                act.replaced.clone_from(replaced);
            }
            Tool::Editor { .. } | Tool::Other => return None,
        }
        Some(act)
    }

    /// Whether this explains a finding that was not there before it, in the project at `root`.
    pub fn explains(&self, finding: &Located, root: &Path) -> bool {
        let code = finding.diagnostic.code;
        if self.written.contains(&finding.path) {
            return true;
        }
        if !code.is_claim() {
            return self.is_command && self.has_changed(&finding.path);
        }
        if self.is_command {
            return !self.is_timed
                || code == Code::DeadPath && self.has_changed(&root.join(&finding.covered))
                || !changed_since(root, self.start).is_empty();
        }
        let has_edited_code = (self.written.iter())
            .any(|it| it.starts_with(root) && it.extension().is_none_or(|it| it != "md"));
        let had_the_name = |text: &String| {
            let words = finding.covered.split(|it: char| !it.is_alphanumeric() && it != '_');
            words.filter(|it| !it.is_empty()).any(|word| text.contains(word))
        };
        match code {
            _ if self.has_removed => true,
            Code::DeadPath | Code::DeadGlob => false,
            Code::DeadName => has_edited_code && self.replaced.as_ref().is_none_or(had_the_name),
            _ => has_edited_code,
        }
    }

    /// Whether its edits were on the disk at `time`. A host may run tools side by side, so the hook
    /// of one can be the first to see what another did.
    pub fn was_done_by(&self, time: SystemTime) -> bool {
        let is_older = |path: &PathBuf| changed_at(path).is_some_and(|it| it < time);
        !self.is_command && !self.written.is_empty() && self.written.iter().all(is_older)
    }

    fn has_changed(&self, path: &Path) -> bool {
        changed_at(path).is_some_and(|it| it >= self.start)
    }
}

/// The files under `root` that were written or deleted since `time`, committed or not. Unlike
/// `git status`, this runs no filter that an untrusted repository names.
pub(super) fn changed_since(root: &Path, time: SystemTime) -> Vec<PathBuf> {
    let listed = git::run(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    let names =
        String::from_utf8_lossy(&listed.map(|it| it.stdout).unwrap_or_default()).into_owned();
    let paths = names.split_terminator('\0').map(|name| root.join(name));
    paths.filter(|path| changed_at(path).is_some_and(|it| it >= time)).collect()
}
