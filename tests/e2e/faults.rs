//! Modules, configs and machines that misbehave.

use serde_json::{Value, json};

use crate::harness::{
    END, Output, Project, START, assert_contains, assert_lacks, findings, row, tool,
};

/// The tool `brew`, which runs `prelude` at import, between two healthy ones.
fn app_with(prelude: &str) -> Project {
    let project = Project::app("");
    project.write("app/tools/add.ts", tool("add", "", "'Adds'"));
    project.write("app/tools/brew.ts", tool("brew", prelude, "'Brews'"));
    project.write("app/tools/chill.ts", tool("chill", "", "'Chills'"));
    project
}

/// Asserts that `brew` alone failed and kept its row, and returns its diagnostic.
#[track_caller]
fn check_contained(project: &Project, code: &str) -> Value {
    let output = project.run("generate --json").exits(1);
    assert_eq!(findings(&output.json()).len(), 1, "{}", output.stdout);
    let diagnostic = output.diagnostic(code);
    assert_eq!(diagnostic["file"], "app/tools/brew.ts");

    let manifest = project.read("AGENTS.md");
    assert_contains(row(&manifest, "brew").unwrap(), "| Brews | see source |");
    for healthy in ["add", "chill"] {
        assert_contains(row(&manifest, healthy).unwrap(), r#""required":["id"]"#);
    }
    diagnostic
}

#[track_caller]
fn check_harmless(prelude: &str) {
    let project = app_with(prelude);
    assert_eq!(project.run("generate --json").exits(0).json()["written"], json!(["AGENTS.md"]));
    assert_contains(row(&project.read("AGENTS.md"), "brew").unwrap(), r#""required":["id"]"#);
}

fn message(diagnostic: &Value) -> &str {
    diagnostic["message"].as_str().unwrap()
}

#[test]
fn a_module_that_throws() {
    let project = app_with("throw new Error('the kettle is cold');");
    let diagnostic = check_contained(&project, "module-failed");
    assert_contains(message(&diagnostic), "the kettle is cold");
    assert_eq!(diagnostic["line"], 3);
    assert_lacks(&project.read("AGENTS.md"), "kettle");
}

#[test]
fn a_module_that_exits() {
    for prelude in ["process.exit(0);", "process.exit(3);"] {
        assert_contains(message(&check_contained(&app_with(prelude), "module-failed")), "exit");
    }
}

#[test]
fn a_module_that_spins() {
    let diagnostic = check_contained(&app_with("while (true) {}"), "module-timeout");
    assert_eq!(diagnostic["severity"], "error");
}

#[test]
fn a_module_that_imports_something_missing() {
    for specifier in ["./kettle.ts", "@tea-shop/kettle"] {
        let project = app_with(&format!("import '{specifier}';"));
        assert_contains(message(&check_contained(&project, "module-failed")), specifier);
    }
}

#[test]
fn a_module_that_prints_just_works() {
    check_harmless("console.log('{'.repeat(200_000)); console.error('!'.repeat(200_000));");
}

#[test]
fn a_module_that_leaves_a_timer_just_works() {
    check_harmless("setInterval(() => {}, 1000);");
}

#[test]
fn a_module_that_needs_variables_at_import_just_works() {
    check_harmless(
        "z.object({ DATABASE_URL: z.url(), TOKEN: z.string().min(1) }).parse(process.env);",
    );
}

#[test]
fn a_fact_made_from_an_unset_variable_is_unknown() {
    let project = Project::app("");
    let prelude = "if (!process.env.BLEND) throw new Error('no blend');";
    project.write("app/tools/brew.ts", tool("brew", prelude, "`Brews ${process.env.BLEND}`"));
    assert_eq!(project.inventory()["tools"][0]["description"], json!(null));
}

#[test]
fn a_module_that_needs_an_exact_value_points_to_eval_env() {
    let project = app_with("z.string().regex(/^(eu|us)$/).parse(process.env.REGION);");
    let diagnostic = project.run("generate --json").exits(1).diagnostic("module-failed");
    assert_contains(message(&diagnostic), "REGION");
    assert_contains(message(&diagnostic), "evalEnv");

    project.write(".agents-md.json", r#"{ "evalEnv": { "REGION": "eu" } }"#);
    assert_lacks(row(&project.generate(), "brew").unwrap(), "see source");
}

#[test]
fn a_module_gets_the_values_of_env_example() {
    let project = app_with("z.string().regex(/^(eu|us)$/).parse(process.env.REGION);");
    project.write(".env.example", "REGION=eu\n");
    assert_lacks(row(&project.generate(), "brew").unwrap(), "see source");
}

#[test]
fn one_module_cannot_change_what_another_sees() {
    let project = Project::app("");
    project.write("app/lib/words.ts", "export const words: string[] = [];\n");
    for name in ["add", "brew"] {
        let prelude = format!("import {{ words }} from '../lib/words.ts'; words.push('{name}');");
        project.write(&format!("app/tools/{name}.ts"), tool(name, &prelude, "words.join()"));
    }
    let tools = &project.inventory()["tools"];
    assert_eq!([&tools[0]["description"], &tools[1]["description"]], ["add", "brew"]);
}

#[test]
fn without_bun_it_says_what_to_do() {
    let project = app_with("");
    let run = |arguments| {
        Output::of(project.command(arguments).env("AGENTSMAP_BUN", project.path("../no-bun")))
    };

    let advice = run("generate").exits(2).stderr;
    assert_contains(&advice.to_lowercase(), "install");
    assert_contains(&advice, "--no-eval");
    assert!(!project.exists("AGENTS.md"));

    run("generate --no-eval").exits(0);
    assert_contains(row(&project.read("AGENTS.md"), "brew").unwrap(), "Brews");
}

#[test]
fn a_broken_config_writes_nothing() {
    for config in ["throw new Error('no kettle');\nexport default {};\n", "export default {{{\n"] {
        let project = Project::app("");
        project.write("patties.config.ts", config);
        let diagnostic = project.run("generate --json").exits(1).diagnostic("config-failed");
        assert_eq!(diagnostic["file"], "patties.config.ts");
        assert!(!project.exists("AGENTS.md"));
    }
}

#[test]
fn a_description_cannot_break_out_of_its_cell() {
    let project = Project::app("");
    let description = json!(format!("Hot | cold\n{END}\n```\n## Orders\r\n$& $` end")).to_string();
    project.write("app/tools/brew.ts", tool("brew", "", &description));

    let manifest = project.generate();
    let row = row(&manifest, "brew").unwrap();
    assert_contains(row, "end |");
    assert_eq!(row.replace("\\|", "").matches('|').count(), 5, "{row}");
    let markers: Vec<_> =
        manifest.lines().filter(|line| line.starts_with("<!-- patties")).collect();
    assert_eq!(markers, [START, END]);
    assert_eq!(project.generate(), manifest);
}

#[cfg(unix)]
#[test]
fn the_worker_folder_of_a_killed_run_is_cleared_later() {
    let project = app_with("");
    let [dead, alive] =
        [i32::MAX as u32, std::process::id()].map(|id| format!("../tmp/agentsmap-worker-{id}-x"));
    for folder in [&dead, &alive] {
        project.write(&format!("{folder}/main.ts"), "");
        std::fs::File::open(project.path(folder))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    crate::harness::Output::of(project.command("generate").env("TMPDIR", project.path("../tmp")))
        .exits(0);
    assert_eq!(std::fs::read_dir(project.path("../tmp")).unwrap().count(), 1);
    assert!(project.exists(&alive));
}
