//! Concludes what a project is from its files alone.

mod address;
mod code;
mod commands;
mod description;
mod documented;
mod evidence;
pub mod exposure;
mod kind;
pub mod label;
mod mcp;
mod packages;
mod proof;
mod python;
mod scripts;
mod secrets;
mod shell;
mod signs;
mod stack;
mod workflows;

use agentsmap_protocol::{DevSetup, ProjectContext, ProjectType};
use evidence::{Evidence, among, distinct};

use super::sources::Sources;
pub use scripts::package_manager;

/// The security keyword for a project that listens on a port.
pub const NETWORK: &str = "network";

pub fn detect(sources: &Sources) -> ProjectContext {
    let evidence = &Evidence::of(sources);
    let Evidence { readme, packages, .. } = evidence;
    let title = readme.title.clone().filter(|title| (1..=60).contains(&title.len()));
    let folder = || sources.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = packages.name.clone().or(title).unwrap_or_else(folder);
    let description = description::of(evidence);

    let environment = secrets::environment(evidence);
    let mcp_config = mcp::config(evidence, &description);
    let r#type = kind::of(evidence, &description, &mcp_config);
    let mut security_keywords = secrets::keywords(evidence, r#type, &environment);
    if signs::serves_network(evidence, r#type) || mcp_config.port.is_some() {
        security_keywords.insert(0, NETWORK.to_owned());
    }
    let is_service = matches!(r#type, ProjectType::Web | ProjectType::Orchestration);
    let port = is_service.then(|| exposure::port(evidence)).flatten();
    let commands = commands::list(evidence, r#type, &mcp_config);
    ProjectContext {
        name,
        description: shell::without_credentials(&description),
        r#type,
        has_security: !security_keywords.is_empty(),
        security_keywords,
        dev_setup: DevSetup { found: !commands.is_empty(), commands, port, environment },
        mcp_config,
        tech_stack: stack::of(evidence),
    }
}
