//! `watch` keeps the manifest true. To show that something did not happen, a test makes a later
//! change and waits for that one.

use serde_json::{Value, json};

use crate::harness::{PAGE, Project, Watcher, assert_contains, findings, row, tool};

const GET: &str = "export const GET = () => new Response();\n";
const PUT: &str = "export const PUT = () => new Response();\n";

/// An app whose tool `brew` is described by the `text` that `specifier` exports.
fn app_importing(specifier: &str) -> Project {
    let project = Project::app("");
    let import = format!("import {{ text }} from '{specifier}';");
    project.write("app/tools/brew.ts", tool("brew", &import, "text.toUpperCase()"));
    project
}

fn exporting(text: &str) -> String {
    format!("export const text = '{text}';\n")
}

fn reports(code: &str) -> impl Fn(&Value) -> bool {
    move |event| findings(event).iter().any(|finding| finding.ends_with(code))
}

#[test]
fn it_writes_before_it_is_ready_and_reports_each_update() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    assert!(row(&project.read("AGENTS.md"), "/").is_some());

    project.write("app/routes/about.tsx", PAGE);
    assert_eq!(watcher.wait_for_event("updated", |_| true)["files"], json!(["AGENTS.md"]));
    watcher.wait_for_row("/about", "");
}

#[test]
fn saves_in_place_and_by_rename() {
    let project = Project::app("");
    project.write("app/routes/api/tea.ts", GET);
    let mut watcher = Watcher::start(&project);

    // Twice, because a watch on the file itself would not survive the first.
    for (source, method) in [(PUT, "PUT"), (GET, "GET")] {
        project.write("app/routes/api/tea.ts.tmp", source);
        project.rename("app/routes/api/tea.ts.tmp", "app/routes/api/tea.ts");
        watcher.wait_for_row("/api/tea", method);
    }
    project.write("app/routes/api/tea.ts", PUT);
    watcher.wait_for_row("/api/tea", "PUT");
    project.remove("app/routes/api/tea.ts");
    watcher.wait_for_no_row("/api/tea");
}

#[test]
fn a_folder_is_created_renamed_deleted_and_created_again() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);

    project.write("app/routes/shop/teas/green.tsx", PAGE);
    watcher.wait_for_row("/shop/teas/green", "");

    project.rename("app/routes/shop", "app/routes/store");
    watcher.wait_for_row("/store/teas/green", "");
    watcher.wait_for_no_row("/shop/teas/green");
    project.write("app/routes/store/teas/black.tsx", PAGE);
    watcher.wait_for_row("/store/teas/black", "");

    project.remove("app/routes/store");
    watcher.wait_for_manifest("no store", |manifest| !manifest.contains("/store/"));
    project.write("app/routes/store/teas/white.tsx", PAGE);
    watcher.wait_for_row("/store/teas/white", "");
}

#[test]
fn the_first_tool_brings_its_folder() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    watcher.wait_for_row("brew", r#""required":["id"]"#);
}

#[test]
fn an_import_outside_the_app_folder_changes() {
    for file in ["shared/text.ts", "../sibling/text.ts"] {
        let project = app_importing(&format!("../../{file}"));
        project.write(file, exporting("before"));
        let mut watcher = Watcher::start(&project);
        watcher.wait_for_row("brew", "BEFORE");
        project.write(file, exporting("after"));
        watcher.wait_for_row("brew", "AFTER");
    }
}

#[test]
fn an_imports_file_appears_later() {
    let project = app_importing("../../shared/words/text");
    let mut watcher = Watcher::start(&project);
    watcher.wait_for_row("brew", "see source");
    project.write("shared/words/text.ts", exporting("found"));
    watcher.wait_for_row("brew", "FOUND");
}

#[test]
fn a_new_file_takes_over_an_import() {
    let project = app_importing("../lib/text");
    project.write("app/lib/text/index.ts", exporting("folder"));
    let mut watcher = Watcher::start(&project);
    watcher.wait_for_row("brew", "FOLDER");
    project.write("app/lib/text.ts", exporting("file"));
    watcher.wait_for_row("brew", "FILE");
}

#[test]
fn tsconfig_paths_change() {
    let project = app_importing("@text");
    let point_at = |name: &str| {
        let paths = json!({ "@text": [format!("./app/lib/{name}.ts")] });
        project
            .write("tsconfig.json", json!({ "compilerOptions": { "paths": paths } }).to_string());
    };
    project.write("app/lib/green.ts", exporting("green"));
    project.write("app/lib/black.ts", exporting("black"));
    point_at("green");
    let mut watcher = Watcher::start(&project);
    watcher.wait_for_row("brew", "GREEN");
    point_at("black");
    watcher.wait_for_row("brew", "BLACK");
}

#[test]
fn the_config_moves_the_app_folder() {
    let project = Project::app("");
    project.write("site/routes/moved.tsx", PAGE);
    let mut watcher = Watcher::start(&project);

    project.write("patties.config.ts", "export default { appDir: './site' };\n");
    watcher.wait_for_row("/moved", "");
    watcher.wait_for_no_row("/");
    project.write("site/routes/later.tsx", PAGE);
    watcher.wait_for_row("/later", "");
}

#[test]
fn the_config_breaks_and_is_repaired() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    let before = project.read("AGENTS.md");

    project.write("patties.config.ts", "throw new Error('no kettle');\nexport default {};\n");
    watcher.wait_for_event("diagnostics", reports("config-failed"));
    assert_eq!(project.read("AGENTS.md"), before);

    project.write("patties.config.ts", "export default { secrets: ['KETTLE'] };\n");
    watcher.wait_for_row("KETTLE", "");
}

#[test]
fn settings_appear() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    project.write(".agents-md.json", r#"{ "targets": ["MAP.md"] }"#);
    watcher.wait_for_event("updated", |event| event["files"] == json!(["MAP.md"]));
    assert!(row(&project.read("MAP.md"), "/").is_some());
}

#[test]
fn a_deleted_target_comes_back() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    let before = project.read("AGENTS.md");
    project.remove("AGENTS.md");
    watcher.wait_for_manifest("the same manifest", |manifest| manifest == before);
}

#[test]
fn an_edit_to_the_block_is_undone_and_one_to_the_prose_is_kept() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    let expected = format!("Be brief.\n\n{}", project.read("AGENTS.md"));
    project.write("draft", expected.replace("| `/` |", "| `/gone` |"));
    project.rename("draft", "AGENTS.md");
    watcher.wait_for_manifest("the repaired block", |manifest| manifest == expected);
}

#[test]
fn a_finding_is_reported_and_then_cleared() {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    project.write("app/routes/api/tea.ts", GET.replace("GET", "get"));
    watcher.wait_for_event("diagnostics", reports("no-handler"));
    project.write("app/routes/api/tea.ts", GET);
    watcher.wait_for_event("diagnostics", |event| findings(event).is_empty());
}

#[test]
fn a_spinning_module_does_not_hold_up_other_changes() {
    let project = Project::app("");
    project.write(".agents-md.json", r#"{ "timeoutMs": 600000 }"#);
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    let mut watcher = Watcher::start(&project);

    let spin =
        format!("await Bun.write({}, ''); while (true) {{}}", json!(project.path("../spinning")));
    project.write("draft", tool("brew", &spin, "'Brews'"));
    project.rename("draft", "app/tools/brew.ts");
    watcher.wait_until("the module to spin", || project.exists("../spinning"));

    project.write("app/routes/about.tsx", PAGE);
    watcher.wait_for_row("/about", "");
    assert_contains(row(&project.read("AGENTS.md"), "brew").unwrap(), r#""required":["id"]"#);
}

#[test]
fn a_module_is_evaluated_again_only_when_what_it_loaded_changes() {
    let project = Project::app("");
    let prelude = format!(
        "import {{ appendFileSync }} from 'node:fs';
         import {{ text }} from '../lib/text.ts';
         appendFileSync({}, `${{text}};`);",
        json!(project.path("../runs"))
    );
    project.write("app/tools/brew.ts", tool("brew", &prelude, "text.toUpperCase()"));
    project.write("app/lib/text.ts", exporting("first"));
    let mut watcher = Watcher::start(&project);
    watcher.wait_for_row("brew", "FIRST");

    project.write("README.md", "# Shop\n");
    project.write("app/lib/other.ts", exporting("unrelated"));
    project.write("app/routes/about.tsx", PAGE);
    project.write("app/tools/pour.ts", tool("pour", "", "'Pours'"));
    watcher.wait_for_row("/about", "");
    watcher.wait_for_row("pour", r#""required":["id"]"#);

    project.write("draft", exporting("second"));
    project.rename("draft", "app/lib/text.ts");
    watcher.wait_for_row("brew", "SECOND");
    assert_eq!(project.read("../runs"), "first;second;");
}

#[test]
fn after_a_burst_the_manifest_is_what_generate_gives() {
    let project = Project::example();
    let mut watcher = Watcher::start(&project);
    for number in 0..200 {
        project.write(&format!("app/routes/batch-{}/tea-{number}.tsx", number % 10), PAGE);
        project.write("app/tools/brew.ts", tool("brew", "", &format!("'Cup {number}'")));
    }
    project.remove("app/routes/batch-3");

    let body = project.run("generate --stdout --no-cache").exits(0).stdout;
    assert_contains(&body, "Cup 199");
    watcher.wait_for_manifest("the body of a cold run", |manifest| manifest.contains(body.trim()));
}

/// On Linux, reading a file raises an event. A watcher that reacted to those would never rest.
#[cfg(target_os = "linux")]
#[test]
fn it_does_not_wake_itself() {
    use std::time::Duration;

    let project = Project::example();
    let mut watcher = Watcher::start(&project);
    project.write("app/routes/about.tsx", PAGE);
    watcher.wait_for_row("/about", "");

    let counters = format!("/proc/{}/io", watcher.id());
    let reads_and_writes = || std::fs::read_to_string(&counters).unwrap();
    watcher.wait_until("a second without reads or writes", || {
        let before = reads_and_writes();
        std::thread::sleep(Duration::from_secs(1));
        reads_and_writes() == before
    });
}
