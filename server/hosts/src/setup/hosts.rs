//! Where each host keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use agentsmap_protocol::Scope;
use anyhow::{Context, Result};
use clap::ValueEnum;
use etcetera::BaseStrategy;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Host {
    #[value(alias = "claude")]
    ClaudeCode,
    ClaudeDesktop,
    Vscode,
    Cursor,
    Codex,
    Gemini,
    Copilot,
}

impl Host {
    /// The file that lists its MCP servers. Claude Desktop has none for a project.
    pub fn servers_file(self, scope: Scope, root: &Path) -> Result<PathBuf> {
        let base = || if scope == Scope::User { home() } else { Ok(root.to_path_buf()) };
        Ok(match (self, scope) {
            (Self::ClaudeCode, Scope::User) => {
                chosen("CLAUDE_CONFIG_DIR").map_or_else(home, Ok)?.join(".claude.json")
            }
            (Self::ClaudeCode, _) => root.join(".mcp.json"),
            (Self::ClaudeDesktop, _) => packaged_claude()
                .map_or_else(desktop, Ok)?
                .join("Claude/claude_desktop_config.json"),
            (Self::Vscode, Scope::User) => desktop()?.join("Code/User/mcp.json"),
            (Self::Vscode, _) => root.join(".vscode/mcp.json"),
            (Self::Cursor, _) => base()?.join(".cursor/mcp.json"),
            (Self::Codex, Scope::User) => codex_folder()?.join("config.toml"),
            (Self::Codex, _) => root.join(".codex/config.toml"),
            (Self::Gemini, Scope::User) => gemini_folder()?.join("settings.json"),
            (Self::Gemini, _) => root.join(".gemini/settings.json"),
            (Self::Copilot, Scope::User) => copilot_folder()?.join("mcp-config.json"),
            (Self::Copilot, _) => root.join(".github/mcp.json"),
        })
    }

    pub fn all_in(scope: Scope) -> Vec<Self> {
        let hosts = Self::value_variants().iter().copied();
        hosts.filter(|host| scope == Scope::User || *host != Self::ClaudeDesktop).collect()
    }

    /// The host's name, as `--mcp` takes it.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

pub fn claude_folder() -> Result<PathBuf> {
    chosen("CLAUDE_CONFIG_DIR").map_or_else(|| Ok(home()?.join(".claude")), Ok)
}

pub fn codex_folder() -> Result<PathBuf> {
    chosen("CODEX_HOME").map_or_else(|| Ok(home()?.join(".codex")), Ok)
}

pub fn gemini_folder() -> Result<PathBuf> {
    Ok(chosen("GEMINI_CLI_HOME").map_or_else(home, Ok)?.join(".gemini"))
}

pub fn copilot_folder() -> Result<PathBuf> {
    chosen("COPILOT_HOME").map_or_else(|| Ok(home()?.join(".copilot")), Ok)
}

/// Claude Desktop's installer for Windows gives it a private copy of the roaming folder.
fn packaged_claude() -> Option<PathBuf> {
    let packages = chosen("LOCALAPPDATA")?.join("Packages").read_dir().ok()?.flatten();
    let mut own = packages.filter(|it| it.file_name().to_string_lossy().starts_with("Claude_"));
    Some(own.next()?.path().join("LocalCache/Roaming"))
}

fn chosen(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

pub fn home() -> Result<PathBuf> {
    etcetera::home_dir().context("cannot find your home folder. Set HOME")
}

/// Where desktop apps keep their settings.
fn desktop() -> Result<PathBuf> {
    if cfg!(target_os = "macos") {
        return Ok(home()?.join("Library/Application Support"));
    }
    let base = etcetera::choose_base_strategy();
    Ok(base.context("cannot find your home folder. Set HOME")?.config_dir())
}
