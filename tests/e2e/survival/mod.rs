//! Nothing is lost or misstated, whatever the user, other programs or the machine do.

mod cache;
mod encodings;
#[cfg(target_os = "linux")]
mod events;
mod limits;
mod places;
mod prose;
mod random_edits;
mod rivals;
mod secrets;
#[cfg(unix)]
mod storage;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::harness::{Project, Watcher, cases};

/// Saves by rename, so that no one reads half of it.
fn save(project: &Project, file: &str, contents: impl AsRef<[u8]>) {
    project.write("../draft", contents);
    fs::create_dir_all(project.path(file).parent().unwrap()).unwrap();
    project.rename("../draft", file);
}

/// A watcher whose stderr goes to `../log`.
#[track_caller]
fn logging_watcher(project: &Project, mut command: Command) -> Watcher<'_> {
    Watcher::with_command(project, command.stderr(File::create(project.path("../log")).unwrap()))
}

#[track_caller]
fn wait_for_log(watcher: &mut Watcher<'_>, project: &Project, text: &str) {
    watcher.wait_until(text, || project.read("../log").contains(text));
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_no_drafts(project: &Project) {
    for entry in fs::read_dir(project.path("")).unwrap() {
        crate::harness::assert_lacks(&entry.unwrap().file_name().to_string_lossy(), "agentsmap-");
    }
}

/// Whether `setup` works in a namespace of the test's own. If not, says that `test` is skipped.
#[cfg(unix)]
fn can_run(test: &str, project: &Project, wrapper: &str, setup: &str) -> bool {
    use std::io::Write;

    let works = project.script(wrapper, setup).output().is_ok_and(|it| it.status.success());
    if !works {
        // The test runner would swallow `eprintln!`.
        writeln!(std::io::stderr(), "skipped {test}: `{wrapper}` cannot `{setup}` here").ok();
    }
    works
}
