//! What the analysis may ask of git's history. An answer depends on its question and on the commit at
//! `HEAD` alone, so that commit is the only input.

use std::sync::Arc;

use agentsmap_text::tasks;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Head {
    pub commit: String,
    /// The commits at which a shallow clone's history is cut off.
    pub cuts: Vec<String>,
}

/// Did the project have `subject` while `document` said `words`, and what became of it?
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Question {
    /// Paths here are from the top of the repository, with `/`.
    pub document: String,
    /// If this is empty, all of history counts.
    pub words: String,
    pub subject: Subject,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A file or folder at one of the `exact` paths, or else at any path with that `ending`.
    Path {
        exact: Vec<String>,
        ending: Option<String>,
    },
    Defined(Vocabulary, String),
    /// Asks for a list: the packages that manifests named while the document existed, and that none
    /// names at `HEAD`. Without a document, it is those that they do name at `HEAD`.
    Dependencies,
    /// A definition in a file, or directly in a folder, that is called `module`.
    Member {
        module: String,
        name: String,
    },
}

/// A kind of name that files define.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vocabulary {
    Code,
    Scripts,
    /// The packages that a manifest names, and their scopes.
    Dependencies,
    Tasks(tasks::Runner),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub removal: Option<Removal>,
    /// The list that [`Subject::Dependencies`] asks for, sorted.
    pub dependencies: Vec<String>,
    /// The real answer is being worked out, and this is the last one, if any.
    pub is_pending: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    /// Where the subject was, or the file that defined it.
    pub path: String,
    pub by: Remover,
    /// The path or the name that commits have since given it.
    pub successor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remover {
    /// The commit's short id and its day.
    Commit { id: String, day: String },
    /// `HEAD` still has the subject. This is the text of its file there, unless it is a folder.
    WorkTree(Option<Arc<str>>),
}

/// The [`likeness`] from which a new file counts as an old one, moved. Git's own half is too little, since
/// two unrelated routes may share that much.
pub const SAME_FILE: f32 = 0.9;

/// The share of the longer text that is in lines which both have, much as git judges a rename.
pub fn likeness(a: &str, b: &str) -> f32 {
    let mut unmatched = rustc_hash::FxHashMap::<&str, usize>::default();
    a.lines().for_each(|line| *unmatched.entry(line).or_default() += 1);
    let mut take = |line: &&str| {
        let count = unmatched.get_mut(*line).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_some()
    };
    let size = |text: &str| text.lines().map(str::len).sum::<usize>();
    let shared: usize = b.lines().filter(|line| take(line)).map(str::len).sum();
    shared as f32 / size(a).max(size(b)).max(1) as f32
}
