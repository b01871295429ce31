//! The block among formatters, with the real Prettier.

use std::path::Path;
use std::process::Command;

use crate::harness::{
    END, Editor, Output, PAGE, Project, START, Watcher, assert_contains, assert_lacks, findings,
    tool,
};

const STYLES: [&str; 4] =
    ["", "--prose-wrap always --print-width 40", "--prose-wrap never", "--use-tabs"];

fn one_page() -> Project {
    let project = Project::empty();
    project.write("package.json", r#"{ "name": "web", "dependencies": { "next": "16.0.0" } }"#);
    project.write("app/page.tsx", PAGE);
    project
}

#[track_caller]
fn prettier(project: &Project, arguments: &str) {
    let program = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/node_modules/prettier/bin/prettier.cjs");
    let mut command = Command::new("node");
    command.current_dir(project.path("")).arg(program).args(["--no-config", "--no-editorconfig"]);
    Output::of(command.args(arguments.split_whitespace())).exits(0);
}

/// The block must pass `check`, and `generate` must leave it alone.
#[track_caller]
fn assert_current(project: &Project) {
    let text = project.read("AGENTS.md");
    assert_eq!(findings(&project.run("check --json").exits(0).json()), [""; 0]);
    assert_eq!(project.generate(), text);
}

/// The example app, with a block that Prettier was not told to skip.
fn reformatted_example(style: &str) -> Project {
    let project = Project::example();
    let text = project.read("AGENTS.md");
    let lines = text.split_inclusive('\n').filter(|line| !line.contains("prettier-ignore"));
    project.write("AGENTS.md", lines.collect::<String>());
    prettier(&project, &format!("--write {style} AGENTS.md"));
    assert_lacks(&project.read("AGENTS.md"), "|---|");
    project
}

#[test]
fn prettier_passes_after_each_write() {
    let project = one_page();
    for (page, style) in STYLES.into_iter().enumerate() {
        project.write(&format!("app/p{page}/page.tsx"), PAGE);
        assert_contains(&project.generate(), &format!("| `/p{page}` |"));
        prettier(&project, &format!("--check {style} AGENTS.md"));
    }
    assert_current(&project);
}

#[test]
fn prettier_passes_with_prose_around_the_block_and_with_crlf() {
    let project = Project::example();
    for (ending, name) in [("\n", "lf"), ("\r\n", "crlf")] {
        let text = format!("# Shop\n\n{START}\n{END}\n\nBe brief.\n");
        project.write("AGENTS.md", text.replace('\n', ending));
        project.generate();
        prettier(&project, &format!("--check --end-of-line {name} AGENTS.md"));
    }
}

#[test]
fn prettier_passes_on_a_sections_file_and_on_an_index() {
    let project = Project::empty();
    project.write_all(
        r#"//- package.json
           { "workspaces": ["web"] }
           //- web/package.json
           { "dependencies": { "next": "16.0.0" } }
           //- web/.agents-md.json
           { "sections": { "routes": "file" } }"#,
    );
    project.write("web/app/page.tsx", PAGE);
    project.generate();
    prettier(&project, "--check AGENTS.md web/AGENTS.md web/AGENTS.routes.md");
}

#[test]
fn a_range_that_the_user_hid_from_prettier_stays_hidden() {
    let project = one_page();
    let block = "<!-- agentsmap:start -->\n<!-- agentsmap:end -->";
    project.write(
        "AGENTS.md",
        format!(
            "<!-- prettier-ignore-start -->\n{block}\n\n*   mine\n\n<!-- prettier-ignore-end -->\n"
        ),
    );
    assert_contains(&project.generate(), "| `/` |");
    prettier(&project, "--check AGENTS.md");
}

#[test]
fn a_reformatted_block_is_current_until_a_fact_changes() {
    for style in [STYLES[0], STYLES[1], STYLES[2], "--end-of-line crlf"] {
        let project = reformatted_example(style);
        assert_current(&project);
        project.write("app/routes/api/health.ts", "export const GET = () => new Response();\n");
        project.run("check --json").exits(1).diagnostic("stale-manifest");
        project.generate();
        prettier(&project, &format!("--check {style} AGENTS.md"));
    }
}

#[test]
fn the_watcher_and_the_lenses_accept_a_reformatted_block() {
    let project = reformatted_example(STYLES[1]);
    let text = project.read("AGENTS.md");
    let row = text.lines().position(|line| line.starts_with("| `find_order`")).unwrap() + 1;
    Editor::reporting(&project)
        .wait_for_lens("app/tools/find_order.ts", &format!("in AGENTS.md, line {row}"));

    let mut watcher = Watcher::start(&project);
    assert_eq!(project.read("AGENTS.md"), text);
    project.write("app/tools/brew.ts", tool("brew", "", "'Brews'"));
    watcher.wait_for_row("brew", "Brews");
}

#[test]
fn a_block_is_known_as_ours_in_any_layout_when_its_app_is_gone() {
    let project = one_page();
    let written = project.generate();
    project.remove("app");
    project.write("package.json", "{}");
    for text in [written.clone(), written.replace("Change the", "Change\nthe")] {
        project.write("AGENTS.md", text);
        project.run("check --json").diagnostic("stale-manifest");
    }
}
