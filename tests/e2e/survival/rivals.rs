//! Other programs that write the same file.

use super::{logging_watcher, save};
use crate::harness::{END, Editor, PAGE, Project, START, Watcher, row};

#[test]
fn two_watchers_and_an_editor_write_each_change_once() {
    let project = Project::app("");
    project.write("AGENTS.md", "Be brief.\n");
    let mut watchers = [Watcher::start(&project), Watcher::start(&project)];
    let mut editor = Editor::writing(&project);
    for page in 0..5 {
        save(&project, &format!("app/routes/page-{page}.tsx"), PAGE);
        editor.wait_for_row(&format!("/page-{page}"), "");
    }
    // Once each has reported this, it has reported all of its writes.
    save(&project, "app/routes/api/none.ts", "export const get = 1;");
    for watcher in &mut watchers {
        watcher.wait_for_event("diagnostics", |event| event.to_string().contains("no-handler"));
    }
    assert!(watchers.iter().all(|watcher| watcher.updates() <= 7));
    assert!(project.read("AGENTS.md").starts_with(&format!("Be brief.\n\n{START}")));
}

#[test]
fn against_a_rival_it_backs_off_and_says_so() {
    let project = Project::app("");
    let mut watcher = logging_watcher(&project, project.command("watch --json"));
    let theirs = format!("{START}\nTheirs.\n{END}\n");
    watcher.wait_until("it to back off", || {
        if project.read("AGENTS.md") != theirs {
            save(&project, "AGENTS.md", &theirs);
        }
        project.read("../log").contains("keeps replacing the block in AGENTS.md")
    });
    assert!(watcher.updates() <= 6);

    project.write("app/routes/about.tsx", PAGE);
    watcher.wait_for_row("/about", "");
}

#[test]
fn another_programs_block_is_kept() {
    let project = Project::app("");
    let theirs = "<!-- BEGIN:nextjs-agent-rules -->\nRules.\n<!-- END:nextjs-agent-rules -->\n";
    project.write("AGENTS.md", theirs);
    let manifest = project.generate();
    assert!(manifest.starts_with(theirs) && row(&manifest, "/").is_some());
}
