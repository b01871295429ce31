//! Concludes what a project is from its files alone.

mod address;
mod code;
pub mod commands;
mod compose;
mod credentials;
mod description;
mod evidence;
pub mod exposure;
mod kind;
pub mod label;
mod mcp;
mod packages;
pub mod parts;
mod python;
mod secrets;
mod signs;
mod stack;
mod tasks;
mod toolchains;
mod workflows;

use agentsmap_protocol::{DevSetup, ProjectContext, ProjectType};
use evidence::{Evidence, among, distinct};

use super::readme::shorten;
use super::sources::Sources;
pub use toolchains::{COMPOSE_UP, package_manager};

/// The security keyword for a project that listens on a port.
pub const NETWORK: &str = "network";

pub fn detect(sources: &Sources) -> ProjectContext {
    let evidence = &Evidence::of(sources);
    let Evidence { readme, packages, .. } = evidence;
    let title = readme.title.clone().filter(|title| (1..=60).contains(&title.len()));
    let folder = || sources.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // The name of a private package is often a stand-in, such as "root".
    let published = packages.name.clone().filter(|_| packages.npm["private"] != true);
    let name = published.or(title).or(packages.name.clone()).unwrap_or_else(folder);
    let opening = description::opening(readme).unwrap_or_default();
    let description = description::of(packages, opening);

    let environment = secrets::environment(evidence);
    let mcp_config = mcp::config(evidence, &format!("{description} {}", shorten(opening)));
    let r#type = kind::of(evidence, opening, &mcp_config);
    let mut security_keywords = secrets::keywords(evidence, r#type, &environment);
    if signs::serves_network(evidence, r#type) || mcp_config.port.is_some() {
        security_keywords.insert(0, NETWORK.to_owned());
    }
    let is_service = matches!(r#type, ProjectType::Web | ProjectType::Orchestration);
    let commands = commands::list(evidence, r#type, &mcp_config);
    let is_composed = commands.iter().any(|it| it == COMPOSE_UP);
    let port = is_service.then(|| exposure::port(evidence, is_composed)).flatten();
    ProjectContext {
        name,
        description: credentials::without_credentials(&description),
        r#type,
        has_security: !security_keywords.is_empty(),
        security_keywords,
        dev_setup: DevSetup { found: !commands.is_empty(), commands, port, environment },
        mcp_config,
        tech_stack: stack::of(evidence),
    }
}
