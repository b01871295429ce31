//! A write keeps what it takes out of the block, unless we wrote it or git has it.

use std::fs;

use crate::harness::git::{commit, git};
use crate::harness::shop::{WRAPPED, shop};
use crate::harness::{Editor, Project, assert_contains, assert_lacks};

const STATE: &str = if cfg!(windows) {
    "../home/AppData/Roaming/agentsmap"
} else {
    "../home/.local/state/agentsmap"
};

/// The texts of the copies, each of which the log must name.
fn kept(project: &Project) -> Vec<String> {
    let copies = fs::read_dir(project.path(STATE).join("kept")).into_iter().flatten();
    let read = |copy: fs::DirEntry| {
        assert_contains(
            &project.read(&format!("{STATE}/log.jsonl")),
            copy.file_name().to_str().unwrap(),
        );
        fs::read_to_string(copy.path()).unwrap()
    };
    copies.flatten().map(read).collect()
}

#[test]
fn typed_text_is_kept_wherever_it_stood() {
    for (from, to) in [
        ("## Routes", "Never call this from cron.\n## Routes"),
        ("| `/` | GET |", "| `/` | GET, but slowly |"),
        ("| `/` | GET |", "| `/` | GET |\n| `/planned` | PUT |"),
    ] {
        let project = shop(1);
        let generated = project.generate();
        let edited = generated.replace(from, to);
        project.write("AGENTS.md", &edited);
        assert_eq!(project.generate(), generated);
        assert_eq!(kept(&project), [edited]);
    }
}

#[test]
fn a_block_that_we_wrote_or_that_git_has_needs_no_copy() {
    let project = shop(1);
    let first = project.generate();
    project.write("app/api/new/route.ts", WRAPPED);
    project.generate();
    project.write("AGENTS.md", first.replace(" |", "   |"));
    project.remove("app/api/tea-0");
    project.generate();
    assert_eq!(kept(&project), [""; 0]);

    git(&project, "init -q");
    commit(&project);
    project.remove(&format!("{STATE}/written"));
    project.remove("app/api/new");
    assert_lacks(&project.generate(), "/api/new");
    assert_eq!(kept(&project), [""; 0]);
}

#[test]
fn a_block_of_unknown_origin_is_kept_without_a_word() {
    let project = shop(1);
    let released = include_str!("../released/ee444a3/shop.md");
    project.write("AGENTS.md", released);
    assert_lacks(&project.run("generate").exits(0).stderr, "kept");
    assert_eq!(kept(&project), [released]);
}

#[test]
fn the_editor_flags_typed_text_before_it_is_saved() {
    let project = shop(1);
    let generated = project.generate();
    let mut editor = Editor::reporting(&project);
    editor.open_with("AGENTS.md", &generated.replace("## Routes", "Be kind.\n## Routes"));
    let finding = editor.wait_for_finding("AGENTS.md", "text-in-block");
    assert_eq!(editor.covered("AGENTS.md", &finding["range"]), "Be kind.");
}
