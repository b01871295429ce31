//! Libraries that the prose prescribes and the project has dropped.

use crate::harness::git::{commit, git};
use crate::harness::{Editor, Project, assert_contains, findings};

const BEFORE: &str = r#"{ "dependencies": { "react": "19.0.0", "jotai": "2.0.0", "debug": "4",
    "@radix-ui/react-menu": "1", "prettier": "3", "openai": "4" } }"#;
const AFTER: &str = r#"{ "dependencies": { "react": "19.0.0" } }"#;

fn repository(manifest: &str, text: &str, prose: &str) -> Project {
    let project = Project::empty();
    project.write(manifest, text);
    project.write("AGENTS.md", prose);
    git(&project, "init -q -b main");
    commit(&project);
    project
}

fn found(project: &Project, flags: &str) -> Vec<String> {
    findings(&project.run(&format!("check --json {flags}")).json())
}

#[test]
fn a_dropped_library_is_reported_before_and_after_its_commit() {
    let prose = "Keep state in Jotai atoms.\n\n```ts\nimport { atom } from \"jotai/utils\";\n```\n\n\
        Reuse Radix/Tailwind parts.\n";
    let project = repository("package.json", BEFORE, prose);
    assert_eq!(found(&project, ""), [""; 0]);
    project.write("package.json", AFTER);
    let expected = [1, 4, 7].map(|line| format!("AGENTS.md:{line} warning dead-dependency"));
    assert_eq!(found(&project, ""), expected);
    commit(&project);
    assert_eq!(found(&project, "--since HEAD~1"), expected);
    assert_eq!(found(&project, "--since HEAD"), [""; 0]);
    assert_contains(
        &project.run("check").text(),
        "`@radix-ui/*` is in no manifest, though package.json had it. Commit ",
    );
    project.write("web/package.json", "{ broken");
    assert!(!found(&project, "").iter().any(|it| it.contains("dead-dependency")));
    project.write("web/package.json", BEFORE);
    assert_eq!(found(&project, ""), [""; 0]);
}

#[test]
fn each_kind_of_manifest_counts() {
    for (file, before, after, prose) in [
        ("pyproject.toml", "[dependency-groups]\ndev=['black>=1']", "", "Format with Black."),
        ("requirements-dev.txt", "nose==1", "", "Tests use nose."),
        ("go.mod", "require a.io/b/go-mock/v2 v2.0.0", "go 1.25", "Mock with `go-mock`."),
        ("Cargo.toml", "[dependencies]\neyre='1'", "", "```rust\nuse eyre::Result;\n```"),
        ("Gemfile", "gem 'sidekiq'", "", "- Sidekiq for jobs"),
    ] {
        let project = repository(file, before, prose);
        project.write(file, after);
        commit(&project);
        assert_contains(&found(&project, "").concat(), "dead-dependency");
    }
}

#[test]
fn ordinary_words_and_what_is_still_used_are_left_alone() {
    let prose = "Debug the app, then debug its tests.\n\nNever use Jotai.\n\n\
        Format with Prettier, and call OpenAI.\n";
    let project = repository("package.json", BEFORE, prose);
    project.write("package.json", AFTER);
    project.write(".prettierrc", "{}");
    project.write("chat.ts", "fetch('https://api.openai.com');");
    commit(&project);
    project.write("AGENTS.md", format!("{prose}\nThe look comes close to Radix.\n"));
    commit(&project);
    assert_eq!(found(&project, ""), [""; 0]);
}

#[test]
fn the_editor_reports_a_dropped_library_and_can_silence_it() {
    let project = repository("package.json", BEFORE, "Keep state in Jotai atoms.\n");
    let mut editor = Editor::reporting(&project);
    project.write("package.json", AFTER);
    editor.wait_for_finding("AGENTS.md", "dead-dependency");
    editor.fix("AGENTS.md", "Jo|tai", "Ignore this line");
    editor.wait_for_no_finding("AGENTS.md", "dead-dependency");
}
