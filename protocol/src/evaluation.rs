//! What the engine asks of a Bun worker, and what it gets back. Internal: no promise covers it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub file: PathBuf,
    pub task: Task,
    /// The body of the block, for [`Task::Transform`].
    pub markdown: Option<String>,
}

/// Each task's [`Outcome::Value`] is an object. A key is absent where the module's value is missing
/// or of the wrong type, and `null` where it is unknown because it depends on a stand-in, an unset
/// variable, a secret, the clock or the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// `{ appDir, outDir, required, public, secrets, agentsMdPath, plugins }`. The folders are
    /// relative to the root, and `agentsMdPath` is a list. A plugin is `{ name, hasHook, routes:
    /// [{ url, methods, site }], middleware: [{ name, site }], error }`, where `site` is the
    /// [`Site`] of the call, and `error` says why its `setup` failed.
    Config,
    /// `{ name, model, tools, triggers }`; an entry of a list is a string, `null` if it is
    /// unknown, or `false` if it is known not to be a string.
    Agent,
    /// `{ name, description, input }`, with `input` as JSON Schema.
    Tool,
    /// `{ name, schedule, tz }`.
    Job,
    /// `{ markdown }`, after each `onAgentsMdGenerate` of the config's plugins, in order.
    #[serde(rename = "hooks")]
    Transform,
}

/// All that a worker knows besides its requests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Environment {
    /// The app's folder, and the worker's working folder.
    pub root: PathBuf,
    pub variables: BTreeMap<String, String>,
    pub timeout_ms: u64,
    /// The framework's imports that load no further file when they are called.
    pub passive_imports: &'static [&'static str],
    /// Changes when what a spare worker has cached may be out of date.
    pub generation: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub outcome: Outcome,
    /// The module and each file that it loads, except those in `node_modules`. It is filled in
    /// whatever the outcome, so that fixing any of them causes another try.
    pub loaded: Vec<LoadedFile>,
    /// What else it read as it ran.
    pub reads: Vec<Read>,
}

/// One read of a module's, with what it saw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Read {
    /// `hash` is the XXH3-64 of its bytes, in decimal.
    File {
        path: PathBuf,
        hash: String,
    },
    Folder {
        path: PathBuf,
        names: Vec<String>,
    },
    Entry {
        path: PathBuf,
        exists: bool,
    },
    /// It used something that no file stands for, such as a child process or the network.
    Untracked,
}

impl Read {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } | Self::Folder { path, .. } | Self::Entry { path, .. } => {
                Some(path)
            }
            Self::Untracked => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Value(Value),
    NoDefaultExport,
    /// `cause` is one line, with no absolute path.
    Failed {
        cause: String,
        site: Option<Site>,
    },
    TimedOut,
    /// Says which limit was passed.
    TooLarge(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1.
    pub column: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedFile {
    pub path: PathBuf,
    /// XXH3-64 of the bytes that ran. `None` if they changed during the run.
    pub hash: Option<u64>,
    /// Each specifier but those of built-in modules, with the file that Bun resolved it to.
    pub imports: Vec<(String, Option<PathBuf>)>,
}
