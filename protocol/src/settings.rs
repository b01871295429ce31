use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Code, Section, Severity};

/// The contents of `.agents-md.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("additionalProperties" = false, "allowComments" = true, "allowTrailingCommas" = true))]
pub struct Settings {
    /// The files that get the block, relative to the app. They must be inside the project.
    pub targets: Option<Vec<String>>,
    /// Folders, relative to this file, whose apps get no block.
    pub skip_apps: Vec<String>,
    /// Where each section goes.
    pub sections: BTreeMap<Section, Placement>,
    /// How tools' inputs are written.
    pub schema_style: SchemaStyle,
    /// The bytes that a target may have, with the files of its name above it, before `over-budget`.
    pub budget: u64,
    /// The bytes that the sections with the placement `auto` fit a block into.
    pub block_budget: u64,
    /// A level for each finding's code.
    pub rules: BTreeMap<Code, Level>,
    /// The milliseconds that one module may take to load.
    #[schemars(range(min = 1))]
    pub timeout_ms: u64,
    /// Harmless values for env vars that modules need at import.
    pub eval_env: BTreeMap<String, String>,
    /// Files and folders, relative to this file, that the block may do without if they cannot be read.
    pub skip_unread: Vec<String>,
    /// Globs of further instruction files to check, from the project's root. One that starts with `!`
    /// leaves files out.
    pub instructions: Vec<String>,
    /// A hook gives an agent the path of a file with more lines than this, instead of its text.
    pub threshold: usize,
    /// The names of the files that a hook gives to an agent.
    pub patterns: Vec<String>,
    /// Folder names and globs that a hook leaves out.
    pub exclude: Vec<String>,
    /// Whether a hook may use the cache.
    pub cache: bool,
    /// When a hook gives an agent a whole file. It gives changes in any case.
    pub inject: Inject,
    /// Whether a hook fills in variables and conditional sections.
    pub templates: bool,
    /// Whether a hook sends an agent back, once, if it stops while something that it broke is still broken.
    pub send_back: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            targets: None,
            skip_apps: Vec::new(),
            sections: BTreeMap::new(),
            schema_style: SchemaStyle::JsonSchema,
            budget: 32768,
            block_budget: 4096,
            rules: BTreeMap::new(),
            timeout_ms: 5000,
            eval_env: BTreeMap::new(),
            skip_unread: Vec::new(),
            instructions: Vec::new(),
            threshold: 200,
            patterns: vec!["AGENTS.md".to_owned()],
            exclude: Vec::new(),
            cache: true,
            inject: Inject::Auto,
            templates: false,
            send_back: true,
        }
    }
}

impl Settings {
    pub const FILE_NAME: &str = ".agents-md.json";

    /// `None` if the rule is off.
    pub fn severity(&self, code: Code) -> Option<Severity> {
        match self.rules.get(&code) {
            None => Some(code.severity()),
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Hint) => Some(Severity::Hint),
            Some(Level::Off) => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    /// What the section is worth, as far as `blockBudget` allows: rows, conventions, or where its items are.
    Auto,
    /// Always rows.
    Inline,
    /// Always a summary.
    Summary,
    /// In `AGENTS.<section>.md`, with one line in the block that points there.
    File,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SchemaStyle {
    JsonSchema,
    /// Shorter, and without most constraints.
    Typescript,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    #[serde(alias = "warn")]
    Warning,
    Hint,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Inject {
    /// Unless the host loads the file itself.
    Auto,
    Always,
    Never,
}

/// The parts of a Patties config that a caller of the npm API gives. Internal: no promise covers it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Overrides {
    /// Absolute.
    pub app_dir: Option<PathBuf>,
    pub required: Option<Vec<String>>,
    pub public: Option<Vec<String>>,
    pub secrets: Option<Vec<String>>,
    /// The names of the config's plugins that count. The caller runs their hooks.
    pub plugins: Option<Vec<String>>,
}
