//! The same random edits and git commands in two clones. In one, a watcher, an editor and an agent's
//! hooks come and go, and the daemon is killed. In its twin, the user only types `generate`. The two
//! must stay equal, so no text is lost and no command fails in only one.

use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use serde_json::json;

use super::{commit, git, git_command, give_time_to_interfere, repository};
use crate::harness::daemon::hook;
use crate::harness::{Editor, Output, PAGE, Project, Watcher, cases};

const BRANCHES: [&str; 5] = ["main", "fresh", "stale", "other", "bare"];
const STEPS: usize = 100;

#[test]
fn a_clone_with_agentsmap_ends_up_as_its_twin_without() {
    // Most of a run is pauses, so a long one takes several seeds at a time.
    for first in (0..cases(2)).step_by(8) {
        thread::scope(|scope| {
            (first..cases(2).min(first + 8))
                .for_each(|seed| drop(scope.spawn(move || compare(seed))));
        });
    }
}

fn compare(seed: u64) {
    let (rng, origin) = (&mut Rng::with_seed(seed), history());
    let clones = [(); 2].map(|()| {
        let clone = Project::empty();
        git(&clone, &format!("clone -q {} .", origin.path("").display()));
        for branch in &BRANCHES[1..] {
            git(&clone, &format!("branch -q {branch} origin/{branch}"));
        }
        clone
    });
    let mut watcher = Watcher::start(&clones[1]);
    let (mut steps, mut editor) = (Vec::new(), None);
    for step in 0..STEPS {
        match step {
            10 | 40 | 50 => {
                let options = json!({ "evaluate": true, "optIn": rng.bool() });
                editor = editor.is_none().then(|| Editor::with_options(&clones[1], options));
            }
            #[cfg(unix)]
            70 => crate::harness::daemon::signal_daemon(&clones[1], "KILL"),
            _ if step % 7 == 0 => drop(clones[1].run("check")),
            _ => {}
        }
        let command = command(rng);
        if let Some(editor) = editor.as_mut().filter(|_| command == "prose") {
            type_and_save(editor, &clones, step);
        } else {
            let outcomes = clones.each_ref().map(|clone| run(clone, &command, step));
            assert_eq!(outcomes[1], outcomes[0], "seed {seed}: {command} after {steps:#?}");
        }
        let daemon = rng.choice([None, None, Some("1"), Some("0")]).unwrap();
        daemon.map(|it| hook(&clones[1], "UserPromptSubmit", &[("AGENTSMAP_DAEMON", it)]));
        // A pause may end before the watcher has heard, while it works, or after it has finished.
        let pause = rng.choice([0, 5, 15, 40, 120, 400]).unwrap();
        thread::sleep(Duration::from_millis(pause));
        steps.push(format!("{command} (hook: {daemon:?}, {pause} ms)"));
        assert_eq!(state(&clones[1]), state(&clones[0]), "seed {seed}: {steps:#?}");
    }
    give_time_to_interfere();
    assert_eq!(state(&clones[1]), state(&clones[0]), "seed {seed}: {steps:#?}");

    // It has not kept out of the way by giving up.
    for command in ["rebase --abort", "reset -q --hard", "checkout -q -B last origin/stale"] {
        run(&clones[1], command, 0);
    }
    // An edit within the same tick of the clock as git's last write would count as git's.
    thread::sleep(Duration::from_millis(50));
    clones[1].write("app/last/page.tsx", PAGE);
    let what = format!("a new row, with seed {seed} and {:?}", state(&clones[1])[1]);
    watcher.wait_for_manifest(&what, |text| text.contains("`/last`"));
}

/// A line is typed into the editor, a prompt comes before the save, and the twin gets the same line.
fn type_and_save(editor: &mut Editor<'_>, clones: &[Project; 2], step: usize) {
    let saved = fs::read_to_string(clones[1].path("AGENTS.md")).unwrap_or_default();
    if !saved.contains("# Shop\n") {
        return;
    }
    editor.open("AGENTS.md");
    editor.replace("AGENTS.md", "# Shop\n", &format!("# Shop\nStep {step}.\n"));
    hook(&clones[1], "UserPromptSubmit", &[]);
    assert_eq!(clones[1].read("AGENTS.md"), saved);
    editor.save("AGENTS.md");
    editor.close("AGENTS.md");
    run(&clones[0], "prose", step);
}

/// Branches whose block is true, stale or absent, and which conflict in the code and in the prose.
fn history() -> Project {
    let project = repository();
    project.write("notes.txt", "");
    commit(&project);
    for (branch, method) in BRANCHES[1..].iter().zip(["GET", "PUT", "POST", "DELETE"]) {
        git(&project, &format!("checkout -q -b {branch} main"));
        for step in 0..2 {
            project.write(&format!("app/{branch}-{step}/page.tsx"), PAGE);
            match (*branch, step) {
                ("fresh", _) => drop(project.generate()),
                ("other", 0) => project.write("AGENTS.md", project.read("AGENTS.md") + "\nMore.\n"),
                ("bare", 0) => project.remove("AGENTS.md"),
                _ => {
                    project.write("app/api/route.ts", format!("export const {method} = () => 1;\n"))
                }
            }
            commit(&project);
        }
    }
    git(&project, "checkout -q main");
    project
}

fn command(rng: &mut Rng) -> String {
    let branch = rng.choice(BRANCHES).unwrap();
    match rng.u8(..29) {
        0..5 => format!("checkout -q {branch}"),
        5 => format!("checkout -q --detach origin/{branch}~1"),
        6 | 7 => format!("merge -q --no-edit {branch}"),
        8 => format!("rebase -q --autostash {branch}"),
        9 => format!("cherry-pick origin/{branch}"),
        10 | 11 => format!("reset -q --hard origin/{branch}"),
        12 => format!("{} --abort", rng.choice(["merge", "rebase", "cherry-pick"]).unwrap()),
        13 => "rebase --continue".to_owned(),
        14 => "add -A".to_owned(),
        15 => "commit -qam work".to_owned(),
        16 => "stash -qu".to_owned(),
        17 => "stash pop -q".to_owned(),
        18 => format!("restore --source origin/{branch} AGENTS.md"),
        19 => "restore .".to_owned(),
        20 => "clean -fdq".to_owned(),
        21 => "revert --no-edit HEAD".to_owned(),
        22..25 => "prose".to_owned(),
        25 | 26 => "route".to_owned(),
        _ => "notes".to_owned(),
    }
}

/// Returns the exit status, if there is one.
fn run(clone: &Project, command: &str, step: usize) -> Option<i32> {
    match command {
        "notes" => clone.write("notes.txt", format!("Step {step}\n")),
        "prose" => {
            let text = fs::read_to_string(clone.path("AGENTS.md")).ok()?;
            clone.write(
                "AGENTS.md",
                text.replacen("# Shop\n", &format!("# Shop\nStep {step}.\n"), 1),
            );
        }
        // An edit that changes the block may rightly change it in one clone alone, so the user ends
        // the difference at once.
        "route" => {
            clone.write(&format!("app/step-{step}/page.tsx"), PAGE);
            clone.run_alone("generate");
            run(clone, "add -A", step);
            return run(clone, "commit -qm route", step);
        }
        _ => return git_command(clone, command).output().unwrap().status.code(),
    }
    None
}

fn state(clone: &Project) -> [String; 3] {
    let ask = |question| Output::of(&mut git_command(clone, question)).stdout;
    let text = fs::read_to_string(clone.path("AGENTS.md")).unwrap_or_default();
    [ask("rev-parse HEAD"), ask("--no-optional-locks status --porcelain"), text]
}
