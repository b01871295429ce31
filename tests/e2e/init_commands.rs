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
fn ci_gives_the_whole_suite_with_its_install() {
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
fn tools_that_only_uv_installs_need_no_lock_file() {
    let found =
        commands("//- pyproject.toml\ntool.uv.dev-dependencies = ['pytest']\n//- pytest.ini");
    assert_eq!(found, json!(["uv sync", "uv run pytest"]));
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
        ("//- pyproject.toml\nproject.name = 'tea'\n//- src/tea/__init__.py", "library"),
        (
            "//- README.md\n# Hive\nA multi-agent orchestration platform.\n//- compose.yml\nservices: { a: { image: b } }",
            "orchestration",
        ),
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

#[test]
fn a_package_in_a_subfolder_gives_its_stack_and_commands() {
    let (context, text) = init(
        r#"//- README.md
        # Bikes

        Tracks rental bicycles and their docks for small towns.
        //- package.json
        {"name":"root","private":true}
        //- back/pyproject.toml
        [project]
        name = "back"
        dependencies = ["fastapi"]
        [dependency-groups]
        dev = ["pytest"]
        //- back/uv.lock
        version = 1
        //- back/app.py
        from fastapi import FastAPI
        app = FastAPI()
        //- back/tests/test_app.py
        def test_a(): ...
        //- front/package.json
        {"name":"web","scripts":{"dev":"next dev"},"dependencies":{"next":"16.0.0","react":"19.0.0","@trpc/server":"11.0.0","zod":"4.0.0"}}
        //- front/src/a.ts
        export const a = 1;"#,
    );
    assert_eq!(
        context["techStack"],
        json!(["TypeScript", "Python", "Next.js", "tRPC", "React", "FastAPI"])
    );
    assert_eq!(
        context["devSetup"]["commands"],
        json!([
            "(cd back && uv sync)",
            "(cd front && npm install)",
            "(cd front && npm run dev)",
            "(cd back && uv run pytest)"
        ])
    );
    assert_contains(&text, "# Bikes\n");
}

#[test]
fn a_rollback_is_no_part_of_setting_up() {
    let found = commands(
        r#"//- package.json
        {"name":"bikes","scripts":{"dev":"node .","db:migrate":"knex migrate:latest","db:rollback":"knex migrate:down"}}
        //- README.md
        # Bikes

        Tracks rental bicycles and their docks for small towns.

        ## Development

        ### Migrations

        ```sh
        npm run db:migrate
        npm run db:rollback
        ```"#,
    );
    assert_eq!(found, json!(["npm run db:migrate", "npm run dev"]));
}

#[test]
fn neither_a_sponsor_nor_one_shard_stands_for_the_project() {
    let (context, text) = init(
        r#"//- README.md
        > Backed by [Acme](https://example.com) — ship widgets twice as fast, starting today.

        # Bikes

        Bikes is a small service that tracks rental bicycles and their docks.
        //- go.mod
        module example.com/bikes
        //- main.go
        package main
        //- db/db_test.go
        package db
        //- api/api_test.go
        package api
        //- .github/workflows/test.yml
        on: push
        jobs:
          test:
            runs-on: ubuntu-latest
            strategy: {matrix: {part: [db, api]}}
            steps:
              - run: |
                  case "${{ matrix.part }}" in
                    db)
                      go test ./db/...
                      ;;
                    api)
                      go test ./api/...
                      ;;
                  esac"#,
    );
    assert_eq!(
        context["description"],
        "Bikes is a small service that tracks rental bicycles and their docks."
    );
    assert_contains(&text, "Before you finish, run `go test ./...`.");
}

#[test]
fn the_finishing_rule_names_every_parts_tests_or_is_left_out() {
    let fixture = r#"//- go.mod
        //- a.go
        //- a_test.go
        //- web/package.json
        { "scripts": { "test": "vitest" } }
        //- web/a.ts
        //- web/a.test.ts"#;
    assert_contains(&init(fixture).1, "run `go test ./...`, `(cd web && npm run test)`.");
    assert_lacks(&init(&fixture.replace("\"test\"", "\"test:unit\"")).1, "Before you finish");
}

#[test]
fn each_runner_gives_its_tasks_but_no_lint_that_rewrites() {
    for (fixture, expected) in [
        (
            "//- Taskfile.yml\ntasks: { test: a, lint: { cmds: [{ task: tidy }] }, tidy: [b --fix] }",
            "task test",
        ),
        (
            "//- mise.toml\ntasks = { test = 'a', lint.depends = ['tidy'], tidy.run = 'b --fix' }",
            "mise run test",
        ),
        ("//- .mise/tasks/test\na\n//- .mise/tasks/lint\nb --fix", "mise run test"),
        (
            "//- pyproject.toml\ntool.poe.tasks = { test = 'a', lint = ['tidy'], tidy.cmd = 'b --fix' }",
            "poe test",
        ),
        (
            "//- pyproject.toml\ntool.taskipy.tasks = { test = 'a', lint = 'task tidy', tidy = 'b --fix' }",
            "task test",
        ),
    ] {
        assert_eq!(commands(fixture), json!([expected]), "{fixture}");
    }
}

#[test]
fn a_script_that_starts_other_scripts_takes_no_file() {
    let (_, text) = init(
        r#"//- package.json
        { "workspaces": ["a"], "scripts": { "test": "turbo run test", "lint": "turbo run lint" } }
        //- a/package.json
        { "scripts": { "lint": "eslint --fix", "test": "vitest" } }"#,
    );
    assert_contains(&text, "npm install  # install\nnpm run test  # test\n```");
}

#[test]
fn the_manifests_description_comes_before_the_readmes() {
    let fixture = "//- README.md\n# Tea\nBrews tea for you.\n//- pyproject.toml\nproject.description = 'Times tea.'";
    assert_eq!(init(fixture).0["description"], "Times tea.");
    let unwritten = fixture.replace("Times tea.", "Add your description here");
    assert_eq!(init(&unwritten).0["description"], "Brews tea for you.");
}

#[test]
fn a_compose_port_is_the_default_on_the_host() {
    let (context, text) = init(
        "//- compose.yml\nservices: { a: { build: ., ports: ['127.0.0.1:${PORT:-4000}:80'] } }",
    );
    assert_eq!(context["devSetup"]["port"], 4000);
    assert_contains(&text, "docker compose up  # run, on port 4000");
    assert_lacks(&text, "every interface");
}

#[test]
fn a_task_file_or_compose_file_that_does_not_parse_is_named() {
    for name in ["Taskfile.yml", "mise.toml", "compose.yaml"] {
        let project = Project::empty();
        project.write(name, "tasks: [");
        let output = project.run("init").exits(0);
        assert_contains(&output.stderr, &format!("left out {name}: it is invalid"));
    }
}
