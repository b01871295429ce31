//! The commands, the type and the advice that `init` takes from a project's own files.

use serde_json::{Value, json};

use crate::harness::{Project, assert_contains, assert_lacks};

/// The context and the text. What is written must pass our own checks.
fn init(fixture: &str) -> (Value, String) {
    let project = Project::empty();
    project.write_all(fixture);
    let context =
        project.run("init --json --template enterprise").exits(0).json()["context"].take();
    project.run("check --deny-warnings").exits(0);
    (context, project.read("AGENTS.md"))
}

fn commands(fixture: &str) -> Value {
    init(fixture).0["devSetup"]["commands"].take()
}

#[test]
fn ci_is_the_best_witness() {
    let found = commands(
        r#"//- .github/workflows/t.yml
        jobs: { t: { steps: [{ run: "pip install pytest && pip install -e ." }, { run: "pytest tests/test_a.py" }, { run: "pytest -s ." }] } }
        //- pyproject.toml
        project.name = "teas"
        //- tests/test_a.py
        import pytest"#,
    );
    assert_eq!(found, json!(["pip install pytest", "pip install -e .", "pytest -s ."]));
}

#[test]
fn a_lock_file_that_lacks_the_test_tool_is_passed_over() {
    let found = commands(
        "//- pyproject.toml\n//- uv.lock\n//- pytest.ini\n//- requirements-dev.txt\npytest",
    );
    assert_eq!(found, json!(["pip install -r requirements-dev.txt", "pytest"]));
}

#[test]
fn commands_come_labelled_in_their_order_and_no_check_rewrites_files() {
    let (_, text) = init(
        r#"//- package.json
        { "dependencies": { "hono": "4" }, "scripts": { "lint": "npm run tidy", "tidy": "biome check --write",
          "test": "vitest run", "dev": "serve --port 4100", "db:migrate": "x", "db:up": "x", "typecheck": "tsc" } }"#,
    );
    let expected = "npm install  # install\nnpm run db:up  # database\nnpm run db:migrate  # database\n\
        npm run dev  # run, on port 4100\nnpm run test  # test\nnpm run test -- FILE  # one test\nnpm run typecheck  # lint\n```";
    assert_contains(&text, expected);
    assert_contains(&text, "Before you finish, run `npm run test`, `npm run typecheck`.");
    assert_lacks(&text, "## Security");
}

#[test]
fn a_command_names_its_folder() {
    let found =
        commands("//- README.md\n//- web/package.json\n{ \"scripts\": { \"test\": \"x\" } }");
    assert_eq!(found, json!(["(cd web && npm run test)"]));
}

#[test]
fn what_the_file_says_is_not_repeated() {
    let (_, text) = init(
        r#"//- package.json
        { "description": "Sells tea to people.", "scripts": { "build": "x", "test": "x" } }
        //- AGENTS.md
        Sells tea to people. Start with `npm run build`."#,
    );
    assert_eq!([text.matches("Sells tea").count(), text.matches("run build").count()], [1, 1]);
}

#[test]
fn a_platform_for_agents_gets_its_own_advice() {
    let (context, text) = init(
        r#"//- README.md
        Dispatch is an orchestration platform that you host yourself.
        ```json
        { "command": "node", "args": ["./bin/mcp.js"], "env": { "DISPATCH_URL": "a", "UNREAD": "b" } }
        ```
        //- package.json
        { "name": "dispatch" }
        //- compose.yml
        services: { app: { build: ., ports: ["4000:4000"] } }
        //- bin/mcp.js
        import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
        new McpServer({ url: process.env.DISPATCH_URL, key: process.env.DISPATCH_API_KEY });
        //- src/server.js
        app.listen(4000, "0.0.0.0"); pay(process.env.STRIPE_KEY);"#,
    );
    assert_eq!(context["type"], "orchestration");
    assert_eq!(context["mcpConfig"]["command"], json!(["node", "./bin/mcp.js"]));
    assert_eq!(context["mcpConfig"]["variables"], json!(["DISPATCH_URL", "DISPATCH_API_KEY"]));
    for part in
        ["docker compose up  # run, on port 4000", "`src/server.js` binds 0.0.0.0", "behind TLS"]
    {
        assert_contains(&text, part);
    }
}

#[test]
fn the_type_follows_the_product() {
    for (fixture, expected) in [
        ("//- compose.yml\nservices: { a: { ports: ['80:80'] } }", "web"),
        ("//- README.md\nNotes.\n//- tea.md", "docs"),
        (
            "//- README.md\nA book about tea timers.\n//- book.toml\n//- Cargo.toml\n//- src/main.rs\n//- src/a.md\n//- src/b.md",
            "docs",
        ),
    ] {
        assert_eq!(init(fixture).0["type"], expected, "{fixture}");
    }
}

#[test]
fn a_side_tool_a_link_and_another_programs_port_are_left_out() {
    let (context, _) = init(
        r#"//- README.md
        <p align="center">
        An MCP server for tea
        <br />
        <a href="https://example.com/">Website</a>
        </p>
        //- package.json
        { "devDependencies": { "prettier": "3" } }
        //- requirements.txt
        //- server.py
        from mcp.server import Server
        app = Server("teas", SseServerTransport("/messages/"))
        local_port = int(os.getenv("DB_LOCAL_PORT", "3330"))
        port = os.getenv("PORT") or "8000"
        //- db.py
        //- a.py"#,
    );
    assert_eq!(context["description"], "An MCP server for tea");
    assert_eq!(context["techStack"], json!(["Python"]));
    assert_eq!(context["mcpConfig"]["port"], 8000);
}

#[test]
fn neither_a_lint_nor_a_recipe_without_its_tool_stands_for_the_tests() {
    let project = Project::empty();
    project.write_all(
        r#"//- .github/workflows/t.yml
        jobs: { t: { steps: [{ run: "pip install tox" }, { run: "tox -eflake8" }] } }
        //- tox.ini
        //- pytest.ini
        //- requirements.txt
        pytest"#,
    );
    project.write("Makefile", "test:\n\tuv run pytest\n");
    let context = project.run("init --json").exits(0).json()["context"].take();
    assert_eq!(
        context["devSetup"]["commands"],
        json!(["pip install -r requirements.txt", "pytest"])
    );
}

#[test]
fn a_workflow_that_is_no_yaml_is_named() {
    let project = Project::empty();
    project.write_all("//- Cargo.toml\n//- .github/workflows/ci.yml\njobs: [");
    let output = project.run("init").exits(0);
    assert_contains(&output.stderr, "left out .github/workflows/ci.yml: it is invalid");
    assert_contains(&project.read("AGENTS.md"), "cargo test");
}
