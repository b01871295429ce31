//! The state of a checkout, as the file system reports it.

use std::path::PathBuf;

use crate::kind::Kind;

/// A repository and its submodules. Each path starts at its top, and has `/` between its parts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Checkout {
    /// The sorted paths in git's index.
    pub tracked: Vec<Box<str>>,
    /// The paths that a sparse checkout leaves out, and the submodules that are not initialised.
    /// What a [`Kind::Folder`] among them holds is not known.
    pub left_out: Vec<(String, Kind)>,
    /// The lines of the user's global ignore file, then those of `.git/info/exclude`.
    pub excludes: String,
    /// The folders in which a change can alter all this.
    pub folders: Vec<PathBuf>,
}

impl Checkout {
    pub(crate) fn tracks(&self, path: &str) -> bool {
        let from = |start: &str| self.tracked.get(self.tracked.partition_point(|it| **it < *start));
        let folder = format!("{path}/");
        from(path).is_some_and(|it| **it == *path)
            || from(&folder).is_some_and(|it| it.starts_with(&folder))
    }
}
