//! Each command's flags, output and exit status.

use serde_json::json;

use crate::harness::{
    Output, PAGE, Project, assert_contains, assert_lacks, block, findings, row, tool,
};

/// A current manifest, and one warning, on line 2 of the route.
fn app_with_a_warning() -> Project {
    let project = Project::app(
        "//- app/routes/api/tea.ts
         export const GET = () =>
           new Response(process.env.KETTLE);",
    );
    project.generate();
    project
}

#[test]
fn a_fresh_app_lists_its_first_route_and_no_agents() {
    let project = Project::app("");
    assert!(row(&project.generate(), "/").is_some());
    assert!(!project.exists("CLAUDE.md"));

    let app = project.inventory();
    let home =
        json!({ "file": "app/routes/index.tsx", "url": "/", "methods": ["GET"], "kind": "page" });
    assert_eq!(app["framework"], "patties");
    assert_eq!(app["routes"], json!([home]));
    assert_eq!(app["agents"], json!([]));
}

#[test]
fn the_block_opens_by_naming_its_command_in_visible_text() {
    let body = Project::app("").run("generate --stdout").exits(0).stdout;
    let first = body.lines().next().unwrap();
    assert_contains(first, "agentsmap generate");
    assert_lacks(first, "<!--");
}

#[test]
fn an_empty_section_says_where_an_item_goes() {
    let manifest = Project::app("").generate();
    for place in ["app/islands/", "app/agents/", "app/tools/", "app/jobs/", "app/middleware.ts"] {
        assert_contains(&manifest, place);
    }
}

#[test]
fn adding_a_tool_adds_exactly_one_row() {
    let project = Project::app("");
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    let before = project.generate();
    project.write("app/tools/pour.ts", tool("pour", "", "'Pours'"));
    let after = project.generate();

    let schema = r#"{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]}"#;
    let added = row(&after, "pour").unwrap();
    assert!(added.starts_with(&format!("| `pour` | Pours | `{schema}` |")), "{added}");
    assert_eq!(after.replace(&format!("{added}\n"), ""), before);
}

#[test]
fn generate_reports_what_it_wrote() {
    let project = Project::app("");
    assert_eq!(
        project.run("generate --json").exits(0).json(),
        json!({ "written": ["AGENTS.md"], "unchanged": [], "diagnostics": [] })
    );
    assert_eq!(
        project.run("generate --json").exits(0).json(),
        json!({ "written": [], "unchanged": ["AGENTS.md"], "diagnostics": [] })
    );
}

#[test]
fn generate_to_stdout_prints_the_body_and_writes_nothing() {
    let project = Project::app("");
    let body = project.run("generate --stdout").exits(0).stdout;
    assert!(!project.exists("AGENTS.md"));

    assert_eq!(project.generate(), block(&body));
}

#[test]
fn no_eval_runs_no_module() {
    let project = Project::app("");
    let prelude = format!("await Bun.write({}, '');", json!(project.path("../ran")));
    project.write("app/tools/brew.ts", tool("brew", &prelude, "'Brews'"));

    let inventory = project.run("inventory --json --no-eval").exits(0).json();
    assert_eq!(inventory["apps"][0]["tools"][0]["description"], "Brews");
    assert_eq!(inventory["apps"][0]["tools"][0]["input"], json!(null));
    project.run("generate --no-eval").exits(0);
    assert_contains(row(&project.read("AGENTS.md"), "brew").unwrap(), "see source");
    assert!(!project.exists("../ran"));

    project.generate();
    assert!(project.exists("../ran"));
}

#[test]
fn no_cache_evaluates_again() {
    let project = Project::app("");
    let prelude = format!("await Bun.write({}, '');", json!(project.path("../ran")));
    project.write("app/tools/brew.ts", tool("brew", &prelude, "'Brews'"));
    project.generate();
    for command in ["generate", "check", "inventory"] {
        project.remove("../ran");
        project.run(&format!("{command} --no-cache")).exits(0);
        assert!(project.exists("../ran"), "{command} used a cache");
    }
}

#[test]
fn check_fails_until_the_manifest_is_current() {
    let project = Project::app("");
    assert_eq!(
        project.run("check --json").exits(1).diagnostic("stale-manifest")["file"],
        "AGENTS.md"
    );
    assert!(!project.exists("AGENTS.md"));

    let manifest = project.generate();
    project.run("check").exits(0);

    project.write("app/routes/about.tsx", PAGE);
    let report = project.run("check --json").exits(1);
    assert_eq!(report.diagnostic("stale-manifest")["severity"], "error");
    assert_eq!(report.diagnostic("not-in-agents-md")["severity"], "warning");
    assert_eq!(report.diagnostic("not-in-agents-md")["file"], "app/routes/about.tsx");
    assert_eq!(project.read("AGENTS.md"), manifest);
}

#[test]
fn a_warning_fails_check_only_when_denied() {
    let project = app_with_a_warning();
    project.run("check").exits(0);
    project.run("check --deny-warnings").exits(1);
}

#[test]
fn check_shows_an_excerpt() {
    let text = app_with_a_warning().run("check --format text").exits(0).stdout;
    for part in [
        "undeclared-env",
        "app/routes/api/tea.ts:2:",
        "new Response(process.env.KETTLE);",
        "^^^^^^",
    ] {
        assert_contains(&text, part);
    }
    assert_lacks(&text, "\x1b[");
}

#[test]
fn check_and_inventory_give_the_same_diagnostics() {
    let project = app_with_a_warning();
    let report = project.run("check --json").exits(0).json();
    assert_eq!(findings(&report), ["app/routes/api/tea.ts:2 warning undeclared-env"]);
    assert_eq!(project.run("check --format json").exits(0).json(), report);

    let inventory = project.run("inventory --json").exits(0).json();
    assert_eq!(inventory["version"], 1);
    assert_eq!(inventory["diagnostics"], report["diagnostics"]);
}

#[test]
fn check_annotates_for_github() {
    let text = app_with_a_warning().run("check --format github").exits(0).stdout;
    assert!(text.starts_with("::warning "), "{text}");
    assert_contains(&text, "file=app/routes/api/tea.ts");
    assert_contains(&text, "line=2");
}

#[test]
fn check_reports_in_sarif() {
    let log = app_with_a_warning().run("check --format sarif").exits(0).json();
    assert_eq!(log["version"], "2.1.0");
    let result = &log["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "undeclared-env");
    assert_eq!(result["level"], "warning");
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "app/routes/api/tea.ts");
    assert_eq!(location["region"]["startLine"], 2);
}

#[test]
fn inventory_prints_the_facts_and_writes_nothing() {
    let project = Project::app("");
    project.write("app/routes/about.tsx", PAGE);
    assert_contains(&project.run("inventory").stdout, "/about");
    assert!(!project.exists("AGENTS.md"));
}

#[test]
fn diff_shows_what_generate_would_change() {
    let project = Project::app("");
    let manifest = project.generate();
    assert_eq!(project.run("diff --json").exits(0).json()["changes"], json!([]));

    project.write("app/routes/about.tsx", PAGE);
    assert_contains(&project.run("diff").exits(0).stdout, "\n+| `/about` |");
    let change = &project.run("diff --json").exits(0).json()["changes"][0];
    assert_eq!(change["file"], "AGENTS.md");
    assert_contains(change["diff"].as_str().unwrap(), "\n+| `/about` |");
    assert_eq!(project.read("AGENTS.md"), manifest);
}

#[test]
fn diff_fails_on_an_error_other_than_staleness() {
    let project = Project::app("");
    project.write("app/routes/about.tsx", "export const title = 'About';\n");
    let report = project.run("diff --json").exits(1);
    assert_eq!(report.diagnostic("no-default-export")["file"], "app/routes/about.tsx");
}

#[test]
fn the_project_is_found_from_a_subfolder() {
    let project = Project::app("");
    Output::of(project.command("generate").current_dir(project.path("app/routes"))).exits(0);
    assert!(project.exists("AGENTS.md"));
    assert!(!project.exists("app/routes/AGENTS.md"));
}

#[test]
fn each_command_takes_a_folder() {
    let project = Project::app("");
    for command in ["generate", "check", "inventory", "diff"] {
        Output::of(project.command(command).arg("project/app").current_dir(project.path("..")))
            .exits(0);
    }
    assert!(project.exists("AGENTS.md"));
}

#[test]
fn a_command_that_cannot_run_exits_with_2() {
    let project = Project::app("");
    let missing = project.run("generate nowhere").exits(2);
    assert_contains(&missing.stderr, "nowhere");
    assert_eq!(missing.stdout, "");
    project.run("check --format yaml").exits(2);

    let no_app = Project::empty();
    no_app.run("generate").exits(2);
    assert!(!no_app.exists("AGENTS.md"));
}

#[test]
fn the_log_times_each_step_on_stderr() {
    let project = Project::example();
    project.write("AGENTS.md", "Hi.\n");
    let mut command = project.command("generate --json");
    let output = crate::harness::Output::of(command.env("AGENTSMAP_LOG", "info")).exits(0);
    assert!(output.json().is_object());
    for step in ["load_cache:", "walk:", "parse{", "model{", "evaluate:", "render:", "write:"] {
        assert_contains(&output.stderr, step);
    }
    assert!(!output.stderr.contains("claims{"), "`generate` does not check the prose");
    let check = crate::harness::Output::of(project.command("check").env("AGENTSMAP_LOG", "info"));
    assert_contains(&check.stderr, "claims{");
    assert!(!project.run("check --no-cache").stderr.contains("time.busy"));
}
