//! `init` without a model: what it concludes, and what it leaves alone.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{END, Project, START, assert_contains, assert_lacks, symlink};

const SHOP: &str = r#"//- package.json
    { "name": "shop", "dependencies": { "express": "5" },
      "scripts": { "build": "tsc", "test": "vitest", "seed": "node seed.js" } }
    //- pnpm-lock.yaml
    //- .env
    HIDDEN_KEY=hunter2
    //- .env.example
    STRIPE_KEY=hunter2
    PORT=3000
    //- README.md
    # Shop
    [![CI](https://example.com/ci.svg)](https://example.com)

    Sells tea to people.

    ## Development
    ```console
    $ git clone https://example.com/shop && cd shop
    $ npm install -g shop
    $ pnpm install
    pnpm run build
    $ STRIPE_KEY=hunter2 pnpm seed # once
    $ pnpm seed --token hunter2
    $ pnpm run gone
    $ ./scripts/gone.sh
    ```"#;

fn project(fixture: &str) -> Project {
    let project = Project::empty();
    project.write_all(fixture);
    project
}

fn init(project: &Project) -> String {
    project.run("init").exits(0);
    project.read("AGENTS.md")
}

fn context(fixture: &str) -> Value {
    project(fixture).run("init --json").exits(0).json()["context"].take()
}

#[test]
fn a_web_app_gets_real_commands_and_no_values() {
    let project = project(SHOP);
    let output = project.run("init --json").exits(0).json();
    let context = &output["context"];
    assert_eq!(context["type"], "web");
    assert_eq!(context["description"], "Sells tea to people.");
    assert_eq!(context["securityKeywords"], json!(["network", "STRIPE_KEY"]));
    assert_eq!(
        context["devSetup"]["commands"],
        json!(["pnpm install", "pnpm run build", "pnpm run test"])
    );
    let all = project.read("AGENTS.md") + &output.to_string();
    assert_lacks(&all, "hunter2");
    assert_lacks(&all, "HIDDEN_KEY");
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn a_lexer_has_no_secrets() {
    let context = context(
        "//- Cargo.toml
         [package]
         name = 'lex'
         //- src/lib.rs
         const EOF_TOKEN: &str = \"EOF_TOKEN\";
         //- ReadMe.rst
         lex
         ===

         .. image:: logo.png
            :alt: The logo of this project

         Splits text into `tokens <https://example.com>`_.",
    );
    assert_eq!(context["type"], "library");
    assert_eq!(context["description"], "Splits text into tokens.");
    assert_eq!(context["hasSecurity"], false);
}

#[test]
fn only_a_server_of_its_own_gets_an_mcp_section() {
    let fixture = r#"//- package.json
        { "name": "tea-mcp", "bin": "index.js" }
        //- README.md
        ```json
        { "mcpServers": { "tea": { "command": "npx", "args": ["tea-mcp", "--key", "hunter"],
          "env": { "TEA_KEY": "hunter" } } } }
        ```
        //- index.js
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        new McpServer({ key: process.env.TEA_KEY });"#;
    let text = init(&project(fixture));
    assert_contains(&text, r#"{"servers":{"tea-mcp":{"type":"stdio","command":"node""#);
    assert_contains(&text, r#""env":{"TEA_KEY":"<value>"}"#);
    assert_lacks(&text, "hunter");
    let example = context(&fixture.replace("//- index.js", "//- examples/index.js"));
    assert_eq!(example["mcpConfig"]["applicable"], false);
}

#[test]
fn a_clone_refreshes_what_is_ours_and_keeps_edits_and_deletions() {
    let first = init(&project(SHOP));
    let (security, rules) = (first.find("## Security").unwrap(), first.find("## Rules").unwrap());
    let edited = format!("{}{}- Be kind.\n", &first[..security], &first[rules..])
        .replace("Sells tea", "Sells fine tea")
        .replace('\n', "\r\n");
    let clone = project(&SHOP.replace("\"build\"", "\"lint\"").replace("to people", "to all"));
    clone.write("AGENTS.md", &edited);
    let second = init(&clone);
    for part in
        ["Sells fine tea to people", "pnpm run lint  # lint\r\n", "`pnpm run lint`.\r\n- Be kind."]
    {
        assert_contains(&second, part);
    }
    assert_lacks(&second, "## Security");
    assert_lacks(&second, "pnpm run build");
    assert_eq!(init(&clone), second);
}

#[test]
fn every_byte_of_an_existing_file_stays() {
    for before in [&b"# Mine\n\ncaf\xE9"[..], b"\xEF\xBB\xBF## Commands\r\n\r\nmine\r\n", b""] {
        let project = project(SHOP);
        project.write("AGENTS.md", before);
        project.run("init").exits(0);
        let after = fs::read(project.path("AGENTS.md")).unwrap();
        assert!(after.starts_with(before));
        assert_contains(&String::from_utf8_lossy(&after), "pnpm install");
        assert_contains(&project.run("init").exits(0).text(), "up to date");
    }
}

#[test]
fn a_file_that_cannot_take_it_is_refused() {
    let lone_marker = format!("{START}\nmine\n");
    for (before, cause) in [
        (&b"\xFF\xFEa\0"[..], "UTF-16"),
        (b"```\nopen\n", "never closed"),
        (lone_marker.as_bytes(), "has no end"),
    ] {
        let project = project(SHOP);
        project.write("AGENTS.md", before);
        assert_contains(&project.run("init").exits(2).text(), cause);
        assert_eq!(fs::read(project.path("AGENTS.md")).unwrap(), before);
    }
    let project = project(SHOP);
    symlink("../outside.md", project.path("AGENTS.md"));
    assert_contains(&project.run("init").exits(2).text(), "out of the project");
    assert!(!project.exists("../outside.md"));
}

#[test]
fn the_template_is_remembered_and_a_bad_one_is_named() {
    let project = project(SHOP);
    project.run("init --template enterprise").exits(0);
    assert_contains(&init(&project), "## Review");
    project.write("own.md", "# {{ name }} is {{ type }}\n");
    project.run("init --template own.md").exits(0);
    let own = init(&project);
    assert!(own.ends_with("-->\n\n# shop is web\n"), "{own}");
    for bad in ["{% if %}", "{{ nmae }}"] {
        project.write("own.md", bad);
        assert_contains(&project.run("init").exits(2).text(), "own.md:1");
    }
    assert_contains(&project.run("init --template tiny").exits(2).text(), "minimal, standard");
    assert_eq!(project.read("AGENTS.md"), own);
}

#[test]
fn a_projects_text_stays_text() {
    let project = project(
        r#"//- package.json
           { "name": "@tea/pot", "description": "{{ 6 * 7 }} @notes.md\n<!-- agentsmap:start -->" }"#,
    );
    let text = init(&project);
    assert_contains(&text, "# `@tea/pot`\n\n{{ 6 * 7 }} `@notes.md` &lt;!-- agentsmap:start -->");
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn a_member_gets_its_own_file_and_the_workspaces_manager() {
    let project = project(SHOP);
    project.write("api/package.json", r#"{ "scripts": { "test": "vitest" } }"#);
    project.write("src/a.js", "");
    project.run("init api").exits(0);
    assert_contains(&project.read("api/AGENTS.md"), "pnpm run test");
    project.run("init src").exits(0);
    assert!(project.exists("AGENTS.md") && !project.exists("src/AGENTS.md"));
}

#[test]
fn the_manifest_follows_and_its_failure_loses_nothing() {
    let project = Project::app("");
    let text = init(&project);
    assert!(text.find("agentsmap:init").unwrap() < text.find(START).unwrap());
    project.run("check --deny-warnings").exits(0);

    let broken = Project::app("//- patties.config.ts\nthrow new Error('no');");
    broken.run("init").exits(1);
    assert_contains(&broken.read("AGENTS.md"), "agentsmap:init");
}

#[test]
fn notices_and_harmless_names_do_not_mislead() {
    let context = context(
        "//- Cargo.toml
         package.name = 'notes'
         //- .env.example
         FIGMA_FILE_KEY=a
         NEXT_AUTH_SECRET=b
         //- README.md
         # Notes
         This project is no longer maintained.

         Note taking for teams.
         ## Development
         ```sh
         RUST_LOG=debug cargo run
         DB_PW=hunter cargo bench
         ```",
    );
    assert_eq!(context["description"], "Note taking for teams.");
    assert_eq!(context["securityKeywords"], json!(["NEXT_AUTH_SECRET"]));
    let commands = json!(["cargo fetch", "cargo build", "cargo test"]);
    assert_eq!(context["devSetup"]["commands"], commands);
}

#[test]
fn a_server_without_a_readme_gets_its_command_or_address() {
    let server = |transport: &str| {
        context(&format!(
            "//- server.py
             from mcp.server.fastmcp import FastMCP
             mcp = FastMCP('tea')
             mcp.run({transport})"
        ))
    };
    assert_eq!(server("")["mcpConfig"]["command"], json!(["python", "server.py"]));
    let http = server("transport='streamable-http'");
    assert_eq!(http["mcpConfig"]["port"], 8000);
    assert_eq!(http["mcpConfig"]["endpoint"], "/mcp");
    assert_eq!(http["devSetup"]["commands"], json!(["python server.py"]));
}

#[test]
fn it_records_no_trust() {
    let project = Project::app("");
    let is_trusted = || project.run("status --json").json()["trusted"].take();
    init(&project);
    assert_eq!(is_trusted(), false);
    project.generate();
    assert_eq!(is_trusted(), true);
}

#[test]
fn patties_implies_bun() {
    let app = "//- package.json\n{ \"dependencies\": { \"patties\": \"*\" } }";
    assert_eq!(context(app)["devSetup"]["commands"], json!(["bun install"]));
    let locked = context(&format!("{app}\n//- pnpm-lock.yaml\n"));
    assert_eq!(locked["devSetup"]["commands"], json!(["pnpm install"]));
}

#[test]
fn a_command_that_the_readme_warns_against_is_left_out() {
    let project = project(SHOP);
    project.write("README.md", "# Shop\n\n## Development\n\nNever run `pnpm build` here.\n");
    assert_lacks(&init(&project), "pnpm run build");
}

#[test]
fn a_command_that_the_instructions_forbid_is_left_out() {
    let app = "//- package.json\n{ \"scripts\": { \"test\": \"vitest\" } }";
    assert_eq!(context(app)["devSetup"]["commands"], json!(["npm run test"]));
    let forbidden = context(&format!("{app}\n//- AGENTS.md\nNever run `npm test`."));
    assert_eq!(forbidden["devSetup"]["commands"], json!([]));
}

#[test]
fn a_published_port_may_be_a_variable() {
    let project = project(
        "//- package.json\n{ \"dependencies\": { \"express\": \"5\" } }\n//- compose.yaml\n\
         services:\n  db:\n    ports:\n      - ${DB_PORT}:5432\n      - 8080:80\n      - ${HOST}:81:81\n    volumes:\n      - ${DATA}:${DATA}",
    );
    assert_contains(&init(&project), "publishes ports $DB_PORT, 8080 on");
}

#[test]
fn prose_in_claude_md_points_to_migrate() {
    let hint = "`agentsmap migrate` can bring over the text of CLAUDE.md";
    let project = project("//- CLAUDE.md\n# Rules\nUse tabs.");
    assert_contains(&project.run("init").exits(0).stderr, hint);
    assert_lacks(&project.run("init").exits(0).stderr, hint);
    project.remove("AGENTS.md");
    project.run("migrate").exits(0);
    assert_contains(&init(&project), "Use tabs.");

    project.remove("AGENTS.md");
    project.write("CLAUDE.md", format!("# Rules\n@AGENTS.md\n{START}\nTools\n{END}\n"));
    assert_lacks(&project.run("init").exits(0).stderr, hint);
}

#[test]
fn a_package_with_a_trailing_comma_is_read() {
    let package =
        r#"{ "name": "shop", "packageManager": "yarn@4.0.0", "scripts": { "test": "x", }, }"#;
    assert_contains(&init(&project(&format!("//- package.json\n{package}"))), "yarn run test");
}

#[test]
fn init_and_generate_write_through_the_same_links() {
    for (target, is_written) in [("notes.txt", true), ("Makefile", false), ("data.json", false)] {
        for command in ["init", "generate --no-eval"] {
            let project = Project::app("");
            project.write(target, "Mine.\n");
            symlink(target, project.path("AGENTS.md"));
            project.run(command);
            assert_eq!(project.read(target) != "Mine.\n", is_written, "{command} through {target}");
        }
    }
}
