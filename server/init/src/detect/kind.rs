//! The type of a project: what its product is, whatever tooling surrounds it.

use agentsmap_protocol::ProjectType::{Cli, Docs, Library, Orchestration, Unknown, Web};
use agentsmap_protocol::{McpConfig, ProjectType};

use super::Evidence;
use super::signs::Signs;

type Rule = (ProjectType, fn(&Signs) -> bool);

/// The first that holds gives the type.
const RULES: &[Rule] = &[
    // It calls itself a platform that coordinates agents or jobs.
    (Orchestration, |it| it.says_orchestration && (it.has_code || it.has_compose_file)),
    // It is a book, a site or a folder of Markdown.
    (Docs, |it| it.is_book || it.is_mostly_pages),
    // It is an MCP server, which either listens or is started by its client.
    (Web, |it| it.is_mcp_server && it.mcp_needs_starting),
    (Cli, |it| it.is_mcp_server),
    // It is an app of a web framework.
    (Web, |it| it.is_app && !it.says_library),
    (Web, |it| it.renders_pages && !it.is_packaged()),
    // It is a server, unless it calls itself a tool or a library.
    (Web, |it| (it.listens || it.publishes_port) && !it.is_packaged()),
    (Web, |it| it.listens && it.is_deployed && !it.says_cli && !(it.is_library && it.says_library)),
    (Web, |it| it.ships_server_image && !it.is_library && !it.says_cli),
    (Web, |it| it.speaks_http && it.says_web && it.is_program && !it.says_cli && !it.says_library),
    // It installs a program, unless that only comes with a library.
    (Cli, |it| it.is_program && (it.says_cli || !(it.says_library && it.is_library))),
    (Library, |it| it.is_library || it.is_python_package),
    // Nothing packages it, so weaker signs decide.
    (Library, |it| it.says_library && !it.says_cli && it.has_code),
    (Web, |it| it.has_index_page),
    (Cli, |it| it.says_cli || it.has_script),
    (Library, |it| it.has_build_file),
];

pub fn of(evidence: &Evidence<'_>, opening: &str, mcp: &McpConfig) -> ProjectType {
    let signs = Signs::of(evidence, opening, mcp);
    RULES.iter().find(|(_, holds)| holds(&signs)).map_or(Unknown, |(kind, _)| *kind)
}
