//! Notices when the project's folder, or one of its apps, goes away or comes back.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentsmap_analysis::Database;

/// No watch can report the return of a folder whose parent we do not watch.
const POLL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Presence {
    /// When to look again, while the project's folder is gone.
    next_look: Option<Instant>,
    /// The user has been told that it is gone.
    is_reported_gone: bool,
    /// The folders of the apps at the last pass.
    apps: Vec<PathBuf>,
}

impl Presence {
    pub fn deadline(&self) -> Option<Instant> {
        self.next_look
    }

    pub fn has_come_or_gone(&mut self, root: &Path) -> bool {
        let next_look = (!root.is_dir()).then(|| Instant::now() + POLL);
        std::mem::replace(&mut self.next_look, next_look).is_some() != next_look.is_some()
    }

    /// What has changed since the last call, in words for the user.
    pub fn news(&mut self, db: &Database) -> Vec<String> {
        let (root, is_gone) = (db.root().display(), !db.root().is_dir());
        // The folder may have gone since the last look.
        self.next_look = self.next_look.or(is_gone.then(|| Instant::now() + POLL));
        let apps = db.app_folders().into_iter().map(Path::to_path_buf).collect();
        let before = std::mem::replace(&mut self.apps, apps);
        match (std::mem::replace(&mut self.is_reported_gone, is_gone), is_gone) {
            (false, true) => vec![format!("{root} is gone. Waiting for it to come back")],
            (true, false) => vec![format!("{root} is back")],
            _ => before
                .iter()
                .filter(|app| !self.apps.contains(app))
                .map(|app| {
                    format!(
                        "there is no app in {} any more, so its block stays as it is",
                        app.display()
                    )
                })
                .collect(),
        }
    }
}
