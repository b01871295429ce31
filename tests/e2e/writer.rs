//! Everything outside the markers belongs to the user.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::json;

use crate::harness::{END, PAGE, Project, START, assert_contains, assert_lacks, row, symlink};

/// Generates twice over `before`, and returns the result, which the second run must not change.
#[track_caller]
fn generate_over(before: &str) -> String {
    let project = Project::app("");
    project.write("AGENTS.md", before);
    let after = project.generate();
    assert!(row(&after, "/").is_some(), "{after}");
    assert_eq!(project.generate(), after);
    after
}

#[track_caller]
fn check_appended(prose: &str) {
    let after = generate_over(prose);
    let added = after.strip_prefix(prose).expect("the prose is kept");
    assert_contains(added, &format!("\n{START}\n"));
    assert!(added.ends_with(&format!("\n{END}\n")), "{added}");
}

#[test]
fn the_block_is_appended_to_prose() {
    check_appended("# Shop\n\nBe brief.\n");
    check_appended("No line ending");
}

#[test]
fn a_marker_quoted_in_a_sentence_is_text() {
    check_appended(&format!("The block starts at `{START}`.\n{END} is where it ends.\n"));
}

#[test]
fn markers_in_a_code_fence_are_text() {
    for fence in ["```", "~~~"] {
        check_appended(&format!("{fence}md\n{START}\nsample\n{END}\n{fence}\n"));
    }
}

#[test]
fn every_byte_outside_the_markers_is_kept() {
    let above = format!("# Thé  \r\n\t$& $`\n\n\n{START}\n");
    let below = format!("{END}\n\n\n  no line ending ");
    let after = generate_over(&format!("{above}outdated\n{below}"));
    assert!(after.starts_with(&above) && after.ends_with(&below), "{after:?}");
    assert_lacks(&after, "outdated");
}

#[test]
fn crlf_stays_crlf() {
    for before in ["# Shop\r\n".to_owned(), format!("# Shop\r\n{START}\r\n{END}\r\nBye\r\n")] {
        let after = generate_over(&before);
        assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{after:?}");
    }
}

#[test]
fn a_byte_order_mark_is_kept_even_before_a_marker() {
    let after = generate_over(&format!("\u{feff}{START}\n{END}\n"));
    assert!(after.starts_with(&format!("\u{feff}{START}\n")), "{after:?}");
    assert_eq!(after.matches(START).count(), 1);
}

#[test]
fn prose_that_is_not_utf8_is_not_mangled() {
    let project = Project::app("");
    let latin1 = b"# Th\xe9\n";
    project.write("AGENTS.md", latin1);
    project.run("generate");
    assert!(fs::read(project.path("AGENTS.md")).unwrap().starts_with(latin1));
}

#[test]
fn a_conflict_across_a_marker_is_named_and_left_alone() {
    let project = Project::app("");
    let text = format!("{START}\n<<<<<<< HEAD\nold\n=======\nMine.\n{END}\n>>>>>>> main\n");
    project.write("AGENTS.md", &text);
    for command in ["generate --json", "check --json"] {
        let finding = project.run(command).exits(1).diagnostic("damaged-markers");
        assert_contains(finding["message"].as_str().unwrap(), "Resolve the conflict");
        assert_eq!(project.read("AGENTS.md"), text);
    }
}

#[test]
fn damaged_markers_are_refused_each_time() {
    for markers in
        [&[START][..], &[END], &[END, START], &[START, START, END], &[START, END, START, END]]
    {
        let project = Project::app("");
        let before = format!("{}\nProse that must survive.\n", markers.join("\n"));
        project.write("AGENTS.md", &before);
        for command in ["generate --json", "generate --json", "check --json"] {
            assert_eq!(
                project.run(command).exits(1).diagnostic("damaged-markers")["file"],
                "AGENTS.md"
            );
            assert_eq!(project.read("AGENTS.md"), before);
        }
    }
}

#[test]
fn an_unchanged_target_is_not_touched() {
    let project = Project::app("");
    project.generate();
    let path = project.path("AGENTS.md");
    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.generate();
    assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[cfg(unix)]
#[test]
fn a_reader_never_sees_half_a_write() {
    let project = Project::app("");
    let before = project.generate();
    let reader = File::open(project.path("AGENTS.md")).unwrap();
    project.write("app/routes/about.tsx", PAGE);
    assert_ne!(project.generate(), before);
    assert_eq!(std::io::read_to_string(reader).unwrap(), before);
}

#[test]
fn nothing_but_the_target_is_left_in_the_project() {
    let project = Project::app("");
    project.generate();
    let entries = fs::read_dir(project.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["AGENTS.md", "app", "node_modules", "package.json", "patties.config.ts"]);
}

#[cfg(unix)]
#[test]
fn the_mode_is_kept_and_a_new_target_gets_the_usual_one() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::app("");
    let mode = |file| fs::metadata(project.path(file)).unwrap().permissions().mode() & 0o777;
    project.generate();
    assert_eq!(mode("AGENTS.md"), mode("package.json"));

    fs::set_permissions(project.path("AGENTS.md"), fs::Permissions::from_mode(0o660)).unwrap();
    project.write("app/routes/about.tsx", PAGE);
    assert!(row(&project.generate(), "/about").is_some());
    assert_eq!(mode("AGENTS.md"), 0o660);
}

#[test]
fn a_link_within_the_project_is_kept() {
    let project = Project::app("");
    project.write("docs/agents.md", "Be brief.\n");
    symlink("docs/agents.md", project.path("AGENTS.md"));
    project.generate();
    assert!(project.path("AGENTS.md").is_symlink());
    assert_contains(&project.read("docs/agents.md"), START);
}

#[test]
fn two_targets_that_are_one_file_get_one_block() {
    let project = Project::app("");
    project.write(".agents-md.json", r#"{ "targets": ["AGENTS.md", "CLAUDE.md"] }"#);
    project.write("AGENTS.md", "Be brief.\n");
    symlink("AGENTS.md", project.path("CLAUDE.md"));

    assert_eq!(project.run("generate --json").exits(0).json()["written"], json!(["AGENTS.md"]));
    assert_eq!(project.read("AGENTS.md").matches(START).count(), 1);
    assert!(project.path("CLAUDE.md").is_symlink());
}

#[test]
fn a_target_outside_the_project_is_refused() {
    let project = Project::app("");
    project.write("../elsewhere/notes.md", "Mine.\n");
    symlink("../elsewhere/notes.md", project.path("link.md"));
    symlink("../elsewhere/new.md", project.path("dangling.md"));
    symlink("../elsewhere", project.path("linked"));

    let absolute = project.path("../elsewhere/notes.md");
    for target in [
        "../elsewhere/notes.md",
        absolute.to_str().unwrap(),
        "link.md",
        "dangling.md",
        "linked/new.md",
    ] {
        project.write(".agents-md.json", json!({ "targets": [target] }).to_string());
        project.run("generate").exits(2);
        assert_eq!(project.read("../elsewhere/notes.md"), "Mine.\n", "through {target}");
        assert!(!project.exists("../elsewhere/new.md"), "through {target}");
    }
}

#[test]
fn the_config_cannot_name_a_target_outside_either() {
    let project = Project::app("");
    project.write("patties.config.ts", "export default { agentsMd: { path: '../MAP.md' } };\n");
    project.run("generate").exits(2);
    assert!(!project.exists("../MAP.md"));
}

#[test]
fn code_and_data_are_no_targets() {
    let project = Project::app("");
    for target in ["package.json", "app/routes/index.tsx"] {
        let before = project.read(target);
        project.write(".agents-md.json", json!({ "targets": [target] }).to_string());
        project.run("generate").exits(2);
        assert_eq!(project.read(target), before);
    }
}
