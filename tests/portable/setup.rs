//! `setup` and `remove`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Output, assert_contains};
use crate::shop;

const SETTINGS: &str = "../home/.claude/settings.json";
const ORIGINAL: &str = "{\r\n  \"theme\": \"dark\"\r\n}\r\n";

#[test]
fn a_program_in_a_folder_with_spaces_is_named_so_that_it_runs() {
    let project = shop();
    project.write(SETTINGS, ORIGINAL);
    fs::create_dir(project.path("../Program Files")).unwrap();
    let program = project.path(&format!("../Program Files/agentsmap{EXE_SUFFIX}"));
    // On Linux, a fresh copy cannot run while another test's child inherits its descriptor.
    let built = env!("CARGO_BIN_EXE_agentsmap");
    fs::hard_link(built, &program).or_else(|_| fs::copy(built, &program).map(drop)).unwrap();
    let isolated = project.command("");
    let run = |words: &[String]| {
        let variables = isolated.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(project.path("")).env_clear().envs(variables);
        Output::of(&mut command).exits(0)
    };
    let setup = [program.display().to_string(), "setup".to_owned()];

    run(&setup);
    let once = project.read(SETTINGS);
    assert_eq!(once.matches('\n').count(), once.matches("\r\n").count(), "{once:?}");
    run(&setup);
    assert_eq!(project.read(SETTINGS), once);

    let settings: Value = serde_json::from_str(&once).unwrap();
    let words = words_of(&settings["hooks"]["SessionStart"][0]["hooks"][0]);
    assert_contains(&words[0], "Program Files");
    assert_eq!(words[1..], ["hook"]);
    assert_contains(&run(&[words[0].clone(), "--version".to_owned()]).stdout, "agentsmap");

    project.run("remove").exits(0);
    assert_eq!(project.read(SETTINGS), ORIGINAL);
}

/// A hook is a program with `args`, or else a line for a POSIX shell.
fn words_of(hook: &Value) -> Vec<String> {
    let command = hook["command"].as_str().unwrap().trim_end_matches(" ; exit 0");
    match serde_json::from_value::<Vec<String>>(hook["args"].clone()) {
        Ok(arguments) => [vec![command.to_owned()], arguments].concat(),
        Err(_) => shlex::split(command).unwrap(),
    }
}
