//! Stale prose, in a project without a framework.

use crate::harness::{Editor, Project, assert_contains, findings};

fn library() -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "scripts": { "test": "bun test" } }"#);
    project.write("src/main.ts", "");
    project.write(
        "AGENTS.md",
        "The entry point is `src/index.ts`.\nRun `npm run tset`.\nSee [more](docs/more.md).\n",
    );
    project
}

#[test]
fn check_reports_dead_names_with_or_without_git() {
    let project = library();
    let expected = [
        "AGENTS.md:1 warning dead-path",
        "AGENTS.md:2 warning dead-script",
        "AGENTS.md:3 warning dead-path",
    ];
    assert_eq!(findings(&project.run("check --json").json()), expected);
    project.write(".git/HEAD", "ref: refs/heads/main\n");
    assert_eq!(findings(&project.run("check --json").json()), expected);
    assert_contains(&project.run("check").text(), "Did you mean `src/main.ts`?");
    project.write("docs/more.md", "");
    assert_eq!(findings(&project.run("check --json").json()), expected[..2]);
}

#[test]
fn check_fails_on_a_conflict_and_names_a_file_over_budget() {
    let project = library();
    project.write(".agents-md.json", r#"{ "budget": 1000 }"#);
    let prose = "Tea. ".repeat(300);
    project.write("AGENTS.md", format!("{prose}\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"));
    assert_eq!(
        findings(&project.run("check --json").exits(1).json()),
        ["AGENTS.md:1 warning over-budget", "AGENTS.md:2 error merge-conflict"]
    );
}

#[test]
fn the_editor_fixes_dead_names_and_sees_a_file_appear() {
    let project = library();
    let mut editor = Editor::reporting(&project);
    editor.wait_for_finding("AGENTS.md", "dead-script");
    editor.fix("AGENTS.md", "ts|et", "test");
    editor.wait_for_no_finding("AGENTS.md", "dead-script");
    editor.fix("AGENTS.md", "src/in|dex", "src/main.ts");
    assert_contains(&editor.text("AGENTS.md"), "`src/main.ts`.\nRun `npm run test`.");
    editor.wait_for_finding("AGENTS.md", "dead-path");
    project.write("docs/more.md", "");
    editor.wait_for_no_finding("AGENTS.md", "dead-path");
}

#[test]
fn instructions_among_mocks_are_not_checked() {
    let project = Project::app("");
    for folder in ["__mocks__", "docs"] {
        project.write(&format!("{folder}/AGENTS.md"), "Routes are in `app/routes/gone.tsx`.\n");
    }
    project.write("app/routes/index.tsx", "export default () => null;");
    let report = project.run("check --no-eval --json").stdout;
    assert!(report.contains("docs/AGENTS.md") && !report.contains("__mocks__"), "{report}");
}
