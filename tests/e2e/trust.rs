//! A command records only the trust that it used, and says so.

use crate::harness::daemon::hook;
use crate::harness::shop::shop;
use crate::harness::{PAGE, Project, assert_contains, assert_lacks, row, tool};

const LEAVES_A_TRACE: &str =
    "import { writeFileSync } from 'node:fs'; writeFileSync('../ran', '');";

#[test]
fn printing_the_block_of_an_app_that_is_only_read_records_nothing() {
    let project = shop(1);
    assert_lacks(&project.run("generate --stdout").exits(0).stderr, "trust");
    assert!(!project.exists("../home/.local/state/agentsmap/trusted-to-write"));
    assert_eq!(project.run("status --json").json()["trusted"], false);
}

#[test]
fn writing_does_not_let_a_later_branch_run_its_code() {
    let project = Project::app("");
    project.remove("patties.config.ts");
    project.write("package.json", r#"{ "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/page.tsx", PAGE);
    assert_contains(
        &project.run("generate").exits(0).stderr,
        "may keep its block up to date, on any",
    );
    assert_lacks(&project.run("generate").stderr, "trust");
    project.write("app/new/page.tsx", PAGE);
    hook(&project, "UserPromptSubmit", &[]);
    assert!(row(&project.read("AGENTS.md"), "/new").is_some());

    project.write("package.json", r#"{ "type": "module", "dependencies": { "patties": "*" } }"#);
    project.write("patties.config.ts", format!("{LEAVES_A_TRACE}\nexport default {{}};\n"));
    hook(&project, "UserPromptSubmit", &[]);
    assert!(!project.exists("../ran"));
    assert_eq!(project.run("status --json").json()["trusted"], false);
}

#[test]
fn running_code_does_not_let_a_hook_write() {
    let project = Project::app("");
    let text = project.generate();
    project.run("trust --revoke").exits(0);
    assert_contains(
        &project.run("generate --stdout").exits(0).stderr,
        "may run its modules, on any",
    );
    project.write("app/tools/brew.ts", tool("brew", LEAVES_A_TRACE, "'Brews'"));
    hook(&project, "UserPromptSubmit", &[]);
    assert!(project.exists("../ran"));
    assert_eq!(project.read("AGENTS.md"), text);
}
