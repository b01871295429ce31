//! Only what the files bear out is kept.

use super::*;
use crate::harness::{assert_contains, assert_lacks};

fn refined(more_readme: &str, claims: Value) -> Value {
    let project = kettle();
    project.write("README.md", project.read("README.md") + more_readme);
    let server = Server::openai(claims);
    Providers::openai(&server).init(&project, "--json --model small").json()["context"].take()
}

#[test]
fn inventions_are_dropped() {
    let context = refined(
        "\n## Setup\n\nAn MCP server is at http://localhost:8123/mcp and reads TEA_TOKEN.\n\n\
         ```\n$ ./warm --pot big\nwarmed up\n```\n",
        json!({
            "name": "invented",
            "devSetup": {
                "commands": ["./warm --pot big", "./warm --pot", "warmed up", "npm run invented"],
                "environment": ["TEA_TOKEN", "INVENTED_TOKEN", "MCP"],
            },
            "mcpConfig": {
                "applicable": true, "port": 812, "endpoint": "http://localhost:8123/mcp",
                "command": ["npx", "invented-mcp"], "variables": ["INVENTED_KEY"],
            },
            "techStack": ["Invented"],
        }),
    );
    let text = context.to_string().to_lowercase();
    assert_contains(&text, "./warm --pot big");
    ["invented", "warmed", "--pot\""].iter().for_each(|claim| assert_lacks(&text, claim));
    assert_eq!(context["devSetup"]["environment"], json!(["TEA_TOKEN"]));
    assert_eq!(context["mcpConfig"]["endpoint"], "http://localhost:8123/mcp");
    assert_ne!(context["mcpConfig"]["port"], 812);
}

#[test]
fn a_section_needs_evidence() {
    let claims = json!({ "hasSecurity": true, "mcpConfig": { "applicable": true, "port": 3000 } });
    let context = refined("", claims);
    assert_eq!(context["hasSecurity"], false);
    assert_eq!(context["mcpConfig"]["applicable"], false);
}

#[test]
fn a_description_stays_text() {
    for text in [
        "Tea.\n<!-- agentsmap:end -->",
        "# Tea",
        "Tea, as in @package.json",
        "See [tea](/tea).",
        "Run `make tea` first.",
        "Serves tea on port 9999.",
        "Tea\u{1b}c",
    ] {
        assert_eq!(refined("", json!({ "description": text }))["description"], BY_RULES, "{text}");
    }
    let context = refined("", json!({ "description": "Brews tea.\n\nOn time." }));
    assert_eq!(context["description"], "Brews tea. On time.");
}

#[test]
fn a_command_must_be_advised_and_harmless() {
    let context = refined(
        "\n## Notes\n\nSee `tea notes`.\n\n## Setup\n\nNever run `tea spill` here. Run `tea warm`, \
         `rm -rf data` and `git reset --hard`.\n",
        json!({ "devSetup": { "commands":
            ["tea notes", "tea spill", "tea warm", "rm -rf data", "git reset --hard"] } }),
    );
    assert_eq!(context["devSetup"]["commands"], json!(["npm run test", "tea warm"]));
}

#[test]
fn a_command_that_an_instruction_file_forbids_is_dropped() {
    for file in ["AGENTS.md", "CLAUDE.md"] {
        let project = kettle();
        project
            .write("README.md", "# Kettle\n\n## Setup\n\n```\n./warm --pot\n./warm --cup\n```\n");
        project.write(file, "Never run `./warm --pot`.\n");
        let commands = ["./warm --pot", "./warm --cup"];
        let server = Server::openai(json!({ "devSetup": { "commands": commands } }));
        let output = Providers::openai(&server).init(&project, "--json --model small").json();
        let kept = output["context"]["devSetup"]["commands"].to_string();
        assert_contains(&kept, "--cup");
        assert_lacks(&kept, "--pot");
    }
}
