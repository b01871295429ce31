//! A module's result lasts only as long as what it read.

use crate::harness::{Project, Watcher, assert_contains, row, tool};

const IMPORTS: &str =
    "import fs, { readFileSync } from 'node:fs'; import { readFile } from 'fs/promises';";

fn project_with(tools: &[(&str, &str, &str)]) -> Project {
    let project = Project::app("//- prompts/a.md\nold");
    for (name, prelude, description) in tools {
        let source = tool(name, &format!("{IMPORTS} {prelude}"), &format!("'is ' + {description}"));
        project.write(&format!("app/tools/{name}.ts"), source);
    }
    project
}

#[test]
fn a_file_or_folder_that_a_module_reads_is_an_input() {
    let tools = [
        ("sync", "", "readFileSync(new URL('../../prompts/a.md', import.meta.url), 'utf8')"),
        ("promise", "", "await readFile('prompts/a.md', 'utf8')"),
        ("bun", "", "await Bun.file('prompts/a.md').text()"),
        ("text", "import text from '../../prompts/a.md' with { type: 'text' };", "text"),
        ("exists", "", "(fs.existsSync('prompts/deep') ? 'new' : 'old')"),
        ("list", "", "(fs.readdirSync('prompts').length > 1 ? 'new' : 'old')"),
        (
            "glob",
            "",
            "([...new Bun.Glob('prompts/**/*.md').scanSync()].length > 1 ? 'new' : 'old')",
        ),
    ];
    let project = project_with(&tools);
    let all_say = |text: &str| {
        let manifest = project.generate();
        tools.iter().for_each(|(name, ..)| assert_contains(row(&manifest, name).unwrap(), text));
    };
    all_say("is old");
    project.write("prompts/a.md", "new");
    project.write("prompts/deep/b.md", "");
    all_say("is new");
}

#[cfg(unix)]
#[test]
fn what_a_child_process_said_is_never_reused() {
    for (prelude, description) in [
        ("", "Bun.spawnSync(['/bin/cat', 'prompts/a.md']).stdout"),
        ("import { execSync } from 'child_process';", "execSync('/bin/cat prompts/a.md')"),
        ("", "await Bun.$`/bin/cat prompts/a.md`.text()"),
    ] {
        let project = project_with(&[("child", prelude, description)]);
        assert_contains(&project.generate(), "is old");
        project.write("prompts/a.md", "new");
        assert_contains(&project.generate(), "is new");
    }
}

#[test]
fn the_watcher_follows_a_read_but_not_a_modules_own_write() {
    let logs = "fs.appendFileSync('runs.log', 'x'); readFileSync('runs.log');";
    let project = project_with(&[("reads", logs, "readFileSync('prompts/a.md', 'utf8')")]);
    project.generate();
    let mut watcher = Watcher::start(&project);
    for text in ["new", "newer"] {
        project.write("prompts/a.md", text);
        watcher.wait_for_row("reads", &format!("is {text}"));
    }
    assert!(project.read("runs.log").len() < 16, "{}", project.read("runs.log"));
}
