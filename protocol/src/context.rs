//! What `init` learns of a project, in any language.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectContext {
    pub name: String,
    /// Empty if no file says.
    pub description: String,
    pub r#type: ProjectType,
    /// It handles secrets, or serves a network.
    pub has_security: bool,
    /// The evidence for that: names, never values.
    pub security_keywords: Vec<String>,
    pub dev_setup: DevSetup,
    pub mcp_config: McpConfig,
    pub tech_stack: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ProjectType {
    Orchestration,
    Web,
    Cli,
    Library,
    Docs,
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DevSetup {
    pub found: bool,
    /// In the order of use, from installing to linting.
    pub commands: Vec<String>,
    /// The port on which the project answers once it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// The names of the env vars that it needs.
    pub environment: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct McpConfig {
    /// The project has an MCP server of its own.
    pub applicable: bool,
    pub port: Option<u16>,
    pub endpoint: Option<String>,
    pub requires_auth: bool,
    /// The program that starts it on stdio, then its arguments.
    pub command: Vec<String>,
    /// The names of the env vars that it needs.
    pub variables: Vec<String>,
}
