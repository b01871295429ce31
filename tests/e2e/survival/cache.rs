//! The cache saves work, and never changes a result.

use std::fs::{self, File};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::files_below;
use crate::harness::{Project, assert_contains, tool};

/// Its tool adds a byte to `../runs` each time that it runs.
fn app() -> Project {
    let project = Project::app("//- app/lib/text.ts\nexport const text = 'green';");
    let prelude = format!(
        "import {{ appendFileSync }} from 'node:fs';
         import {{ text }} from '../lib/text';
         appendFileSync({}, '.');",
        json!(project.path("").with_file_name("runs"))
    );
    project.write("app/tools/brew.ts", tool("brew", &prelude, "text.toUpperCase()"));
    project
}

fn runs(project: &Project) -> usize {
    project.read("../runs").len()
}

fn cache_files(project: &Project) -> Vec<PathBuf> {
    let files = files_below(&project.path("../home")).into_iter();
    files.filter(|file| file.parent().unwrap().ends_with("agentsmap/projects")).collect()
}

#[cfg(unix)]
#[test]
fn bun_starts_only_when_something_has_changed_such_as_bun() {
    use std::os::unix::fs::PermissionsExt;

    let project = app();
    let (bun, starts) = (project.path("../bun"), project.path("../starts"));
    let script =
        format!("#!/bin/sh\necho >> {starts:?}\nexec {:?} \"$@\"\n", project.bun().get_program());
    // Another test's fork could inherit a file that this process writes, and make it unrunnable.
    let install = |text: &str| {
        project.write("../bun.txt", text);
        assert!(project.script("", "cp ../bun.txt ../bun").status().unwrap().success());
        fs::set_permissions(&bun, fs::Permissions::from_mode(0o755)).unwrap();
    };
    let starts_bun = |arguments| {
        project.write("../starts", "");
        crate::harness::Output::of(project.command(arguments).env("AGENTSMAP_BUN", &bun)).exits(0);
        !project.read("../starts").is_empty()
    };
    install(&script);
    assert!(starts_bun("generate"));
    for command in ["generate", "check", "inventory", "diff"] {
        assert!(!starts_bun(command), "{command}");
    }
    install(&format!("{script}# Newer.\n"));
    assert!(starts_bun("check"));
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = app();
    project.write("app/routes/api/tea.ts", "export const GET = () => 1;");
    project.generate();
    for (file, old, new) in
        [("app/lib/text.ts", "green", "BLACK"), ("app/routes/api/tea.ts", "GET", "PUT")]
    {
        let time = project.path(file).metadata().unwrap().modified().unwrap();
        project.write(file, project.read(file).replace(old, new));
        File::options().write(true).open(project.path(file)).unwrap().set_modified(time).unwrap();
        assert_contains(&project.generate(), new);
    }
}

#[test]
fn a_module_runs_again_when_what_it_depends_on_changes() {
    let project = app();
    project.generate();
    for (file, text) in [
        ("app/lib/text.tsx", "export const text = 'white';"),
        ("bun.lock", "{}"),
        ("tsconfig.json", r#"{ "extends": "./config/base.json" }"#),
        ("config/base.json", "{}"),
        ("config/base.json", r#"{ "compilerOptions": { "useDefineForClassFields": false } }"#),
        ("app/tools/tsconfig.json", "{}"),
        (".env.example", "BLEND=house"),
    ] {
        let before = runs(&project);
        project.write(file, text);
        project.generate();
        project.generate();
        assert_eq!(runs(&project), before + 1, "{file}: {text}");
    }
}

#[test]
fn a_damaged_cache_is_rebuilt_in_silence() {
    let project = app();
    let expected = project.generate();
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().filter(|byte| **byte == b'G').for_each(|byte| *byte = b'P'),
    ];
    for damage in damages {
        for file in cache_files(&project) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        let before = runs(&project);
        assert_eq!(project.run("generate").exits(0).stderr, "");
        assert_eq!(project.generate(), expected);
        assert_eq!(runs(&project), before + 1);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let project = app();
    let expected = project.generate();
    let folder = cache_files(&project)[0].parent().unwrap().to_owned();
    // Permissions would not stop root.
    fs::remove_dir_all(&folder).unwrap();
    fs::write(&folder, "").unwrap();
    assert_eq!(project.run("generate").exits(0).stderr, "");
    assert_eq!(project.read("AGENTS.md"), expected);
}

#[test]
fn runs_side_by_side_leave_one_good_cache() {
    let project = app();
    project.run("trust").exits(0);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(project.run("generate").exits(0).stderr, ""));
        }
    });
    let before = runs(&project);
    project.run("check").exits(0);
    assert_eq!(runs(&project), before);
    let is_draft = |file: &PathBuf| file.file_name().unwrap().to_string_lossy().starts_with(".tmp");
    assert!(!cache_files(&project).iter().any(is_draft));
}

#[test]
fn what_is_no_longer_used_is_pruned() {
    let project = app();
    project.generate();
    let files = cache_files(&project);
    let long_ago = SystemTime::now() - Duration::from_secs(90 * 24 * 60 * 60);
    for file in &files {
        File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    }

    let project = project.moved_to("elsewhere");
    project.generate();
    assert!(!files.is_empty() && !files.iter().any(|file| file.exists()));
}

#[test]
fn no_cache_writes_none() {
    let project = app();
    for command in ["generate", "check", "inventory"] {
        project.run(&format!("{command} --no-cache")).exits(0);
    }
    assert_eq!(cache_files(&project), [] as [PathBuf; 0]);
}
