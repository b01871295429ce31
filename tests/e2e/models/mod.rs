//! `init` with a model. The harness clears the environment, and a key is only ever set together
//! with a loopback URL.

mod claims;
mod failures;
#[cfg(unix)]
mod prompt;
mod requests;
pub mod server;

use std::process::Command;

use serde_json::{Value, json};

use self::server::Server;
use crate::harness::{Output, Project};

const OPENAI_KEY: &str = "openai-test-key";
const ANTHROPIC_KEY: &str = "anthropic-test-key";
const BY_RULES: &str = "Kettle brews tea on a schedule for the whole office.";
const BY_MODEL: &str = "A scheduler for tea.";
const SETTINGS: &str = if cfg!(windows) {
    "../home/AppData/Roaming/agentsmap/models.json"
} else {
    "../home/.config/agentsmap/models.json"
};

#[derive(Default, Clone, Copy)]
struct Providers<'a> {
    endpoint: Option<&'a Server>,
    openai: Option<&'a Server>,
    anthropic: Option<&'a Server>,
}

impl<'a> Providers<'a> {
    fn openai(server: &'a Server) -> Self {
        Self { openai: Some(server), ..Self::default() }
    }

    #[track_caller]
    fn init(self, project: &Project, flags: &str) -> Output {
        Output::of(&mut self.command(project, flags)).exits(0)
    }

    fn command(self, project: &Project, flags: &str) -> Command {
        let mut command = project.command(&format!("init {flags}"));
        if let Some(server) = self.endpoint {
            command.env("AGENTSMAP_ANALYSIS_ENDPOINT", format!("{}/analyze", server.url));
        }
        if let Some(server) = self.openai {
            command.env("OPENAI_BASE_URL", format!("{}/v1", server.url));
            command.env("OPENAI_API_KEY", OPENAI_KEY);
        }
        if let Some(server) = self.anthropic {
            command.env("ANTHROPIC_BASE_URL", &server.url).env("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
        }
        command
    }
}

fn kettle() -> Project {
    let project = Project::empty();
    project.write("README.md", format!("# Kettle\n\n{BY_RULES}\n"));
    project.write("package.json", r#"{ "name": "kettle", "scripts": { "test": "node --test" } }"#);
    project
}

fn answer() -> Value {
    json!({ "description": BY_MODEL, "type": "cli", "techStack": null })
}

#[track_caller]
fn description(output: &Output) -> Value {
    output.json()["context"]["description"].take()
}
