//! What is at a path.

use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    Missing,
    File,
    Folder,
    /// A symbolic link, with its target as it is stored.
    Link(PathBuf),
    /// A folder above it cannot be entered, so there may be anything here.
    Hidden,
}
