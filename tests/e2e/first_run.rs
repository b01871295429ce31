//! What a new user reads: the help, the first `check` and the first `generate`.

use crate::harness::{PAGE, Project, assert_contains, assert_lacks};

fn add_app(project: &Project, folder: &str) {
    project.write(&format!("{folder}package.json"), r#"{ "dependencies": { "next": "16.0.0" } }"#);
    for page in ["page.tsx", "a/page.tsx", "b/page.tsx"] {
        project.write(&format!("{folder}app/{page}"), PAGE);
    }
}

#[test]
fn the_help_leads_with_check() {
    let help = Project::empty().run("--help").exits(0).stdout;
    let first = help.lines().find(|line| line.starts_with("  ")).unwrap();
    assert!(first.starts_with("  check "), "{help}");
    ["manifest", "island", "\x1b"].iter().for_each(|word| assert_lacks(&help, word));
}

#[test]
fn check_offers_a_block_until_there_is_one() {
    let project = Project::empty();
    add_app(&project, "");
    let output = project.run("check").exits(0);
    assert_eq!(output.stdout, "No findings.\nLooked at 1 app and no instruction file.\n");
    assert_contains(&output.stderr, "`agentsmap generate` would write a block");
    assert_lacks(&project.run("check --json").exits(0).text(), "generate");

    project.generate();
    assert_lacks(&project.run("check").exits(0).text(), "generate");
}

#[test]
fn check_ends_with_the_same_counts_cold_and_cached() {
    let project = Project::empty();
    project.write("src/main.py", "");
    project.write("AGENTS.md", "Start at `src/main.py`.\n\nBe brief.\n");
    for command in ["check", "check", "check --no-cache"] {
        assert_eq!(
            project.run(command).exits(0).stdout,
            "No findings.\nLooked at 1 statement in 1 instruction file.\n"
        );
    }
}

#[test]
fn generate_outlines_its_block() {
    let project = Project::app("");
    let said = project.run("generate").exits(0).stdout;
    assert!(said.starts_with("Wrote AGENTS.md: a block of "), "{said}");
    assert_contains(&said, " KB (Routes, ");
    assert_eq!(project.run("generate").exits(0).stdout, "AGENTS.md is up to date\n");
}

#[test]
fn generate_says_little_of_many_apps() {
    let project = Project::empty();
    project.write("package.json", r#"{ "workspaces": ["apps/*"] }"#);
    (0..9).for_each(|number| add_app(&project, &format!("apps/shop{number}/")));
    let said = project.run("generate").exits(0).stdout;
    assert_eq!(said.lines().skip(5).collect::<Vec<_>>(), ["Wrote 5 more files"], "{said}");
    assert_eq!(project.run("generate").exits(0).stdout, "10 files are up to date\n");
}
