//! The files that history says a new file needs, for any question that has a use for them.

use std::path::{Path, PathBuf};

use agentsmap_analysis::history::Head;
use agentsmap_index::is_test;
use agentsmap_protocol::RelativePath;
use serde::{Deserialize, Serialize};

use crate::engine::Snapshot;
use crate::history::{Evidence, Habits};

/// Of the last `commits` that added a file of `kind`, `together` also changed `file`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Companion {
    pub file: RelativePath,
    /// A glob such as `worker/*/index.ts`. Like `file`, it starts at the project's root.
    pub kind: String,
    pub together: usize,
    pub commits: usize,
}

impl Companion {
    pub fn sentence(&self) -> String {
        let Self { file, kind, together, commits } = self;
        format!(
            "{together} of the last {commits} commits that added `{kind}` also changed `{file}`."
        )
    }
}

impl Snapshot {
    /// The files that nearly always change when one like `path` is added. `path` is absolute, and
    /// need not exist.
    pub fn companions(&self, path: &Path) -> Vec<Companion> {
        let habits = self.host().head(self.top()).and_then(|head| self.habits(&head));
        habits.map(|habits| self.companions_by(&habits, path)).unwrap_or_default()
    }

    pub(super) fn habits(&self, head: &Head) -> Option<Habits> {
        Habits::at(self.top(), head, &*self.host(), &|| self.stop_if_cancelled())
    }

    pub(super) fn companions_by(&self, habits: &Habits, path: &Path) -> Vec<Companion> {
        let name = RelativePath::between(self.top(), path);
        if !path.starts_with(self.top()) || is_test(name.as_str()) {
            return Vec::new();
        }
        let companion = |Evidence { file, kind, together, commits }| {
            let file: PathBuf = self.top().join(file);
            self.is_shared_file(&file).then(|| Companion {
                file: RelativePath::between(self.root(), &file),
                kind: RelativePath::between(self.root(), &self.top().join(kind)).to_string(),
                together,
                commits,
            })
        };
        habits.companions(name.as_str()).into_iter().filter_map(companion).collect()
    }
}
