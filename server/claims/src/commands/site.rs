//! The folder in which a command runs.

use std::path::Path;

use agentsmap_db::{File, Kind, project, tree};
use agentsmap_protocol::normalize;

use crate::claim::{Claim, Form};
use crate::db::Db;
use crate::{lookup, shell};

/// How many lines above a command are read for what they do to it.
const MAX_LINES: usize = 60;

#[derive(Clone)]
pub(super) struct Site<'d, 'a> {
    pub db: &'d dyn Db,
    pub document: File,
    pub claim: &'a Claim,
    /// The folders that may be meant, the likeliest first.
    pub folders: Vec<File>,
    /// A `cd` or a flag names the folder. Otherwise the words around may mean any.
    pub is_pinned: bool,
}

impl<'d, 'a> Site<'d, 'a> {
    /// Where the claim's line starts. It is `None` in a folder that we do not know, and for a line that
    /// only goes on from the one above.
    pub fn of(db: &'d dyn Db, document: File, claim: &'a Claim, has_cd: bool) -> Option<Self> {
        let folders = lookup::bases(db, document);
        let start = Self { db, document, claim, folders, is_pinned: false };
        if start.lines_above().next().is_some_and(|line| line.ends_with('\\')) {
            return None;
        }
        let Some(folder) = claim.folder.as_ref().filter(|_| !has_cd) else { return Some(start) };
        let mut site = start.enter(folder)?;
        // A fence is often a list of separate recipes, so only a `cd` on a line of its own binds, and
        // only up to a gap or a comment.
        let mut recipe =
            start.lines_above().take_while(|it| !it.is_empty() && !it.starts_with('#'));
        let last_cd = recipe.find(|line| line.contains("cd ") || line.contains("popd"));
        site.is_pinned &= last_cd.is_some_and(|line| shell::commands(line).len() == 1);
        if !site.is_pinned {
            site.folders.extend(start.folders);
        }
        Some(site)
    }

    /// The site after a `cd`. It is `None` if the project has no such folder.
    pub fn enter(&self, folder: &str) -> Option<Self> {
        let (db, bases) = (self.db, lookup::bases(self.db, self.document));
        let ending = folder.trim_start_matches(['.', '/']).trim_end_matches('/');
        let is_back =
            folder == "-" || folder.contains("git rev-parse") || folder.contains("path/to");
        if is_back || ending.is_empty() {
            return Some(Self { folders: bases, is_pinned: false, ..self.clone() });
        }
        let starts = self.folders.iter().chain(&bases);
        let joined = starts.map(|it| normalize(&it.path(db).join(folder)));
        let inside = joined.filter(|it| it.starts_with(project::top(db)));
        let mut folders: Vec<File> = inside.map(|it| File::at(db, &it)).collect();
        folders.retain(|it| *it.kind(db) == Kind::Folder);
        // An earlier `cd`, or the prose, may have led part of the way.
        if !folder.starts_with('/') {
            folders.extend(self.all_folders().iter().filter(|it| it.path(db).ends_with(ending)));
        }
        (!folders.is_empty()).then(|| self.within(folders))
    }

    pub fn within(&self, folders: Vec<File>) -> Self {
        Self { folders, is_pinned: true, ..self.clone() }
    }

    pub fn anywhere(&self) -> Self {
        Self { folders: self.all_folders().to_vec(), is_pinned: false, ..self.clone() }
    }

    pub fn top(&self) -> File {
        File::at(self.db, project::top(self.db))
    }

    pub fn all_folders(&self) -> &'d [File] {
        &tree::tree(self.db, self.top()).folders
    }

    /// Whether every folder could be listed, so that what was not found is absent.
    pub fn sees_all(&self) -> bool {
        tree::tree(self.db, self.top()).is_complete && !tree::has_closed_folder(self.db, self.top())
    }

    pub fn files_named(&self, names: &[&str]) -> Vec<File> {
        tree::files_named(self.db, self.top(), names)
    }

    /// How a message names a folder.
    pub fn show(&self, folder: &Path) -> String {
        match folder == project::top(self.db) {
            true => "the root".to_owned(),
            false => format!("`{}`", project::in_app(self.db, self.top(), folder)),
        }
    }

    /// The lines of the fence above the command, the nearest first.
    pub fn lines_above(&self) -> impl Iterator<Item = &'d str> + use<'d> {
        let text = self.document.text(self.db).filter(|_| self.claim.form == Form::Command);
        let before = text.and_then(|it| it.get(..self.claim.start)).unwrap_or_default();
        let end = if before.contains('\n') { '\n' } else { '\r' };
        let lines = before.rsplit(end).skip(1).take(MAX_LINES).map(str::trim);
        lines.take_while(|line| !line.contains("```") && !line.starts_with("~~~"))
    }
}
