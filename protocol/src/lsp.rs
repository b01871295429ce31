//! What the language server adds to LSP. `protocol/README.md` says how the parts go together.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Inventory, Section};

pub const INVENTORY: &str = "agentsmap/inventory";
pub const OUTLINE: &str = "agentsmap/outline";
pub const DIFF: &str = "agentsmap/diff";
pub const STATUS: &str = "agentsmap/status";
pub const UNSAVED: &str = "agentsmap/unsaved";
pub const EDIT_AND_SAVE: &str = "agentsmap/editAndSave";

/// Each custom method, with its types. It exists to be the root of their schema.
#[derive(JsonSchema)]
pub struct Protocol {
    pub options: Options,
    pub command: Command,
    #[schemars(rename = "agentsmap/inventory")]
    pub inventory: Exchange<Inventory>,
    #[schemars(rename = "agentsmap/outline")]
    pub outline: Exchange<Vec<AppOutline>>,
    #[schemars(rename = "agentsmap/diff")]
    pub diff: Exchange<Vec<Proposal>>,
    #[schemars(rename = "agentsmap/status")]
    pub status: Status,
    #[schemars(rename = "agentsmap/unsaved")]
    pub unsaved: Unsaved,
    #[schemars(rename = "agentsmap/editAndSave")]
    pub edit_and_save: EditAndSave,
}

#[derive(JsonSchema)]
#[schemars(inline)]
pub struct Exchange<T> {
    pub params: Scope,
    pub result: T,
}

/// The `initializationOptions`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// Whether to write the manifest on each save. It can be changed later, in the `agentsmap` settings.
    pub auto_write: bool,
    /// True vouches for the workspace folders. False forbids running their code, even if the user
    /// has trusted them. If it is absent, the user's own trust decides.
    pub evaluate: Option<bool>,
    /// Whether to repeat the code lenses as inlay hints.
    pub inlay_hints: bool,
    /// Whether to leave an app that has no block alone, until `agentsmap.regenerate` gives it one.
    pub opt_in: bool,
    /// Whether to send `agentsmap/status`.
    pub status_notifications: bool,
    /// As `agentsmap/unsaved`, for the start.
    pub unsaved: Option<Vec<String>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            auto_write: true,
            evaluate: None,
            inlay_hints: true,
            opt_in: false,
            status_notifications: false,
            unsaved: None,
        }
    }
}

/// The commands of `workspace/executeCommand`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Command {
    /// `[uri?]`: writes the manifest of that file's project, or of all.
    #[serde(rename = "agentsmap.regenerate")]
    Regenerate,
    /// `[uri?]`: records trust in that file's project, or in all.
    #[serde(rename = "agentsmap.trust")]
    Trust,
    /// `[...Location]`: shows the place, or lets the user choose one of several.
    #[serde(rename = "agentsmap.reveal")]
    Reveal,
    /// `[uri, title]`: applies the quick fix with that title, which creates a file.
    #[serde(rename = "agentsmap.applyFix")]
    ApplyFix,
}

impl Command {
    pub const ALL: [Self; 4] = [Self::Regenerate, Self::Trust, Self::Reveal, Self::ApplyFix];

    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// Which projects a request is about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scope {
    /// Any file or folder of one project. Without it: all of them.
    pub uri: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AppOutline {
    /// The app's folder.
    pub uri: String,
    pub framework: String,
    /// In the order of the manifest.
    pub items: Vec<OutlineItem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutlineItem {
    pub section: Section,
    /// The heading of its section.
    pub heading: String,
    /// A route's name is its URL.
    pub name: String,
    /// Its main fact, such as a route's methods, and then its wrappers.
    pub detail: String,
    pub uri: String,
    /// As an LSP position.
    pub line: u32,
    pub character: u32,
    /// It should have a row in the manifest, and has none.
    pub is_unlisted: bool,
}

/// A file as regenerating would leave it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub uri: String,
    pub old: String,
    pub new: String,
}

/// Sent by the client, whenever it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unsaved {
    /// Each file that the editor marks as modified, whatever its text.
    pub uris: Vec<String>,
    /// The file that has the cursor, in a window that has the focus. A client that names one must
    /// answer `agentsmap/editAndSave`.
    #[serde(default)]
    pub focused: Option<String>,
}

/// Sent by the server, in place of a write to the focused file. The client makes the edit and saves,
/// without formatting, unless the document has another version by then. It answers whether it did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EditAndSave {
    pub uri: String,
    pub version: i32,
    /// Where the replaced text starts and ends, each as an LSP position: a line and a character.
    pub start: [u32; 2],
    pub end: [u32; 2],
    pub new_text: String,
}

/// Sent whenever it changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    /// Those that have an app.
    pub projects: Vec<ProjectStatus>,
    /// Changes when `agentsmap/outline` may give something new.
    pub revision: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectStatus {
    /// The project's folder.
    pub uri: String,
    pub state: State,
    /// The first file that gets the block.
    pub target: Option<String>,
    /// Why it is blocked, with the fix.
    pub message: Option<String>,
    /// False if `agentsmap/diff` cannot tell all that would change.
    #[serde(default)]
    pub has_diff: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Current,
    Stale,
    /// Modules are running.
    Working,
    /// Nothing runs, and nothing is written.
    Untrusted,
    /// The manifest cannot be written.
    Blocked,
    /// It has no block, and nobody has asked for one.
    Off,
}
