use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Diagnostic, RelativePath};

/// All that is known of a project. Paths are relative to it. `null` means "could not be determined".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Inventory {
    pub version: u32,
    pub diagnostics: Vec<Diagnostic>,
    pub apps: Vec<App>,
}

impl Inventory {
    pub const VERSION: u32 = 1;
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct App {
    pub root: RelativePath,
    pub framework: String,
    pub routes: Vec<Route>,
    pub islands: Vec<Island>,
    pub agents: Vec<Agent>,
    pub tools: Vec<Tool>,
    pub jobs: Vec<Job>,
    /// In order of execution.
    pub middleware: Vec<Middleware>,
    pub env: Vec<EnvVar>,
    /// Server actions and form actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Action {
    pub name: String,
    pub file: RelativePath,
    /// The first paragraph of its doc comment.
    pub summary: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Route {
    pub file: RelativePath,
    /// With `:name` for a parameter and `*` for the rest of a path.
    pub url: String,
    pub methods: Option<Vec<Method>>,
    pub kind: RouteKind,
    /// The agent or plugin that adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum RouteKind {
    Page,
    Api,
    Agent,
    Plugin,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
    Put,
    Delete,
    Patch,
    Options,
    Head,
    Query,
}

impl Method {
    pub const STANDARD: [Self; 7] =
        [Self::Get, Self::Post, Self::Put, Self::Delete, Self::Patch, Self::Options, Self::Head];

    pub fn named(name: &str) -> Option<Self> {
        Self::STANDARD.into_iter().find(|method| method.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Delete => "DELETE",
            Self::Patch => "PATCH",
            Self::Options => "OPTIONS",
            Self::Head => "HEAD",
            Self::Query => "QUERY",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Island {
    pub name: String,
    pub file: RelativePath,
    pub props: Option<Vec<Prop>>,
    pub hydration: Option<String>,
    pub used_by: Vec<RelativePath>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Prop {
    pub name: String,
    pub r#type: Option<String>,
    pub optional: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    pub name: String,
    pub file: RelativePath,
    pub model: Option<String>,
    pub tools: Option<Vec<String>>,
    /// As declared. Those that are served are also routes.
    pub triggers: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub file: RelativePath,
    pub description: Option<String>,
    /// A JSON Schema of what a caller sends.
    pub input: Option<Value>,
    /// The handler's `@returns` text, else its written return type.
    pub output: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub name: String,
    pub file: RelativePath,
    pub schedule: Option<String>,
    pub tz: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Middleware {
    pub name: Option<String>,
    pub file: RelativePath,
    pub summary: Option<String>,
    /// The plugin that adds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    /// The patterns of the paths that it runs on, where the framework has those. Empty for all paths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matcher: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvVar {
    pub name: String,
    pub required: Option<bool>,
    pub secret: Option<bool>,
    pub description: Option<String>,
    pub used_by: Vec<RelativePath>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Routes,
    Islands,
    Agents,
    Tools,
    Jobs,
    Middleware,
    Env,
    Actions,
}

impl Section {
    pub const ALL: [Self; 8] = [
        Self::Routes,
        Self::Islands,
        Self::Agents,
        Self::Tools,
        Self::Jobs,
        Self::Middleware,
        Self::Env,
        Self::Actions,
    ];

    /// Its name in the settings and in the inventory.
    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn heading(self) -> &'static str {
        self.words().1
    }

    /// What one of its items is called.
    pub fn noun(self) -> &'static str {
        self.words().2
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Routes => ("routes", "Routes", "route"),
            Self::Islands => ("islands", "Islands", "island"),
            Self::Agents => ("agents", "Agents", "agent"),
            Self::Tools => ("tools", "Tools", "tool"),
            Self::Jobs => ("jobs", "Jobs", "job"),
            Self::Middleware => ("middleware", "Middleware", "middleware"),
            Self::Env => ("env", "Env vars", "env var"),
            Self::Actions => ("actions", "Actions", "action"),
        }
    }
}
