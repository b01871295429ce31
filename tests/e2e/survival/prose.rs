//! A person writes in the target while it is being regenerated.

use std::fs::{self, File};
use std::io::Write;
use std::thread;
use std::time::Duration;

use fastrand::Rng;

use super::{assert_no_drafts, cases, save};
use crate::harness::{END, PAGE, Project, START, Watcher};

#[test]
fn arbitrary_bytes_around_the_block_are_kept() {
    let project = Project::app("");
    let block = project.generate();
    for seed in 0..cases(12) {
        let mut rng = Rng::with_seed(seed);
        let [above, below] =
            [(); 2].map(|()| (0..rng.usize(..300)).map(|_| rng.u8(1..)).collect::<Vec<_>>());
        let around = |block: &str| [b"# Shop", &*above, b"\n", block.as_bytes(), &below].concat();
        project.write("AGENTS.md", around(&format!("{START}\nold\n{END}\n")));
        project.run("generate").exits(0);
        assert!(fs::read(project.path("AGENTS.md")).unwrap() == around(&block), "seed {seed}");
    }
}

/// Each round starts a regeneration, and a moment later has `add` put a line at the target's end.
fn check_race(add: impl Fn(&Project, &str)) {
    let project = Project::app("");
    let mut watcher = Watcher::start(&project);
    let (mut rng, mut prose) = (Rng::with_seed(0), String::new());
    for round in 0..cases(25) {
        project.write(&format!("app/routes/page-{round}.tsx"), PAGE);
        thread::sleep(Duration::from_micros(rng.u64(..30_000)));
        let line = format!("Line {round}.\n");
        add(&project, &line);
        prose += &line;
        watcher.wait_for_row(&format!("/page-{round}"), "");
        assert_eq!(project.read("AGENTS.md").split_once(END).unwrap().1[1..], prose);
    }
}

#[test]
fn a_save_by_rename_is_kept() {
    check_race(|project, line| save(project, "AGENTS.md", project.read("AGENTS.md") + line));
}

/// Only Linux says who has a file open.
#[cfg(target_os = "linux")]
#[test]
fn a_slow_save_in_place_is_kept() {
    check_race(|project, line| {
        let text = project.read("AGENTS.md") + line;
        let mut file = File::create(project.path("AGENTS.md")).unwrap();
        for part in text.as_bytes().chunks(text.len() / 2 + 1) {
            thread::sleep(Duration::from_millis(15));
            file.write_all(part).unwrap();
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn an_append_is_kept() {
    check_race(|project, line| {
        let mut file = File::options().append(true).open(project.path("AGENTS.md")).unwrap();
        thread::sleep(Duration::from_millis(5));
        file.write_all(line.as_bytes()).unwrap();
    });
}

#[test]
fn a_kill_during_a_write_leaves_the_old_text_or_the_new() {
    let project = Project::app("");
    let block = project.generate();
    // Long, so that a write takes a while.
    let prose = format!("{}\n", "Be brief. ".repeat(200_000));
    let (old, new) = (format!("{prose}{START}\n{END}\n"), format!("{prose}{block}"));
    let entries = || fs::read_dir(project.path("")).unwrap().count();
    let mut rng = Rng::with_seed(0);
    for _ in 0..cases(8) {
        project.write("AGENTS.md", &old);
        let before = entries();
        let mut child =
            project.command("generate").stdout(std::process::Stdio::null()).spawn().unwrap();
        while entries() == before && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        thread::sleep(Duration::from_micros(rng.u64(..4_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &new].contains(&&project.read("AGENTS.md")));
    }
    project.write("AGENTS.md", &old);
    assert!(project.generate() == new);
    assert_no_drafts(&project);
}
