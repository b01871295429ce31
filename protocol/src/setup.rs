//! What `status`, `doctor` and `migrate` print with `--json`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RelativePath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StatusOutput {
    pub version: String,
    pub root: PathBuf,
    /// The project has all the trust that it needs for hooks and editors to keep its blocks.
    pub trusted: bool,
    /// Hooks and editors may write its blocks.
    #[serde(rename = "mayWrite")]
    pub may_write: bool,
    /// They may run its modules.
    #[serde(rename = "mayRun")]
    pub may_run: bool,
    /// Every event has a hook, and hooks are not switched off.
    pub installed: bool,
    /// The settings file that sets `disableAllHooks`.
    #[serde(rename = "disabledBy")]
    pub disabled_by: Option<PathBuf>,
    pub hooks: Vec<Registration>,
    /// The hooks of hosts other than Claude Code, by each host's name.
    #[serde(default, rename = "otherHooks")]
    pub other_hooks: BTreeMap<String, Vec<Registration>>,
    pub mcp: Vec<Registration>,
    /// The instruction files that apply to the folder, root first.
    pub files: Vec<InstructionFile>,
    /// Settings that could not be read.
    pub unreadable: Vec<Unreadable>,
    #[serde(default)]
    pub daemon: DaemonStatus,
}

/// What `daemon status` prints, of this build's daemon for this project.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DaemonStatus {
    pub running: bool,
    pub pid: Option<u32>,
    /// How many editors, watchers and others it is serving. `null` if it does not answer.
    pub clients: Option<u32>,
}

/// One of our entries in a host's settings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Registration {
    /// A hook's event, or a server's host.
    pub name: String,
    pub scope: Scope,
    pub file: PathBuf,
    pub program: String,
    /// Whether the program is there.
    pub found: bool,
}

/// Whose settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
    /// The user's, for one project.
    Local,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstructionFile {
    pub path: PathBuf,
    /// `null` if it is too large, or cannot be read.
    pub lines: Option<usize>,
    pub characters: Option<usize>,
    /// A hook leaves it to Claude Code.
    pub loaded_by_host: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unreadable {
    pub file: PathBuf,
    pub error: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DoctorOutput {
    /// No check is an error.
    pub ok: bool,
    pub checks: Vec<Checkup>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Checkup {
    pub name: Topic,
    pub status: Health,
    pub message: String,
    /// `null` if all is well.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Bun,
    Trust,
    Settings,
    Hooks,
    Binary,
    Manifest,
    Size,
    RivalWriter,
    CcAgentsMd,
    Daemon,
    Loads,
    Apps,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MigrateOutput {
    /// If true, `files` says what would happen.
    pub dry_run: bool,
    pub files: Vec<Migration>,
}

/// Paths are relative to the git root.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Migration {
    pub from: RelativePath,
    pub to: RelativePath,
    pub outcome: MigrationOutcome,
    pub deleted: bool,
    /// The ignore file that got a line for `to`.
    pub ignored_in: Option<RelativePath>,
    /// What is left to do by hand, such as why `from` was not deleted.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MigrationOutcome {
    /// `to` is new, or has got the passages that it lacked.
    Copied,
    /// `to` has all the text.
    AlreadyCopied,
    /// `to` has other text, and is a link, cannot be read, or is shared while `from` is private.
    Exists,
    /// `from` holds nothing, or only an import of `to` or a pointer to it.
    Empty,
    /// `from` is a link, or `to` links to it.
    Link,
    Failed,
}
