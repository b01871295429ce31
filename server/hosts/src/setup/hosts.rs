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
            (Self::ClaudeDesktop, _) => desktop()?.join("Claude/claude_desktop_config.json"),
            (Self::Vscode, Scope::User) => desktop()?.join("Code/User/mcp.json"),
            (Self::Vscode, _) => root.join(".vscode/mcp.json"),
            (Self::Cursor, _) => base()?.join(".cursor/mcp.json"),
            (Self::Codex, _) => match chosen("CODEX_HOME").filter(|_| scope == Scope::User) {
                Some(folder) => folder.join("config.toml"),
                None => base()?.join(".codex/config.toml"),
            },
            (Self::Gemini, _) => base()?.join(".gemini/settings.json"),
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

/// The file that holds Claude Code's hooks.
pub fn hooks_file(scope: Scope, root: &Path) -> Result<PathBuf> {
    Ok(match scope {
        Scope::User => claude_folder()?.join("settings.json"),
        Scope::Project => root.join(".claude").join("settings.json"),
        Scope::Local => root.join(".claude").join("settings.local.json"),
    })
}

pub fn claude_folder() -> Result<PathBuf> {
    chosen("CLAUDE_CONFIG_DIR").map_or_else(|| Ok(home()?.join(".claude")), Ok)
}

fn chosen(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

fn home() -> Result<PathBuf> {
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
