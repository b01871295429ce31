//! Asks the user's own git what is uncommitted. Only it applies their line endings, filters and
//! ignore rules exactly as their next command will.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentsmap_protocol::RelativePath;

use super::Repository;
use super::program::run;

/// Each file that differs from the last commit, and each ignored file or folder.
pub type Status = BTreeMap<PathBuf, Change>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The file is as the index has it.
    Staged,
    Unstaged,
    Untracked,
    Ignored,
    Conflicted,
}

impl Repository {
    /// `None` if git cannot be run.
    pub fn status(&self) -> Option<Status> {
        let output = self.ask(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignored=matching",
        ])?;
        let entry = |line: &str| {
            let change = match line.as_bytes().first_chunk()? {
                b"??" => Change::Untracked,
                b"!!" => Change::Ignored,
                b"AA" | b"DD" | [b'U', _] | [_, b'U'] => Change::Conflicted,
                [_, b' '] => Change::Staged,
                _ => Change::Unstaged,
            };
            Some((self.top.join(line.get(3..)?), change))
        };
        Some(String::from_utf8_lossy(&output).split('\0').filter_map(entry).collect())
    }

    /// What `git restore` would put at `path`. `None` if the file is not tracked.
    pub fn staged_text(&self, path: &Path) -> Option<Vec<u8>> {
        let name = format!(":0:{}", RelativePath::between(&self.top, path));
        self.ask(&["cat-file", "--filters", &name])
    }

    /// Unlike the other questions, this one runs no filter that the repository's config names.
    pub fn tracks(&self, path: &Path) -> bool {
        self.ask(&[
            "ls-files",
            "--error-unmatch",
            "--",
            RelativePath::between(&self.top, path).as_str(),
        ])
        .is_some()
    }

    /// Whether a commit on any branch has had this file.
    pub fn has_had(&self, path: &Path) -> bool {
        let name = RelativePath::between(&self.top, path);
        self.ask(&["rev-list", "--all", "-1", "--", name.as_str()]).is_some_and(|it| !it.is_empty())
    }

    fn ask(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        let output = run(&self.top, &[&["--literal-pathspecs"], arguments].concat())?;
        output.status.success().then_some(output.stdout)
    }
}
