//! `agentsmap hook` at the start of a conversation, beside another tool's loader.

use std::ffi::OsStr;
use std::path::Path;
use std::{env, fs, path};

use anyhow::Result;
use serde_json::json;

use super::figures::{medians, verdict};
use super::sandbox::time;
use crate::shell;

const TARGET: f64 = 0.2;
/// The working folder, and the lines of the file in each folder from there up.
const CASES: [(&str, &str, usize); 3] =
    [("a small file", "", 20), ("a large file", "", 1000), ("nested files", "a/b/c", 20)];

pub fn run(binary: &Path, runs: u8) -> Result<()> {
    let loader = env::var_os("HOOK_PEER").filter(|path| !path.is_empty());
    let (binary, loader) = (path::absolute(binary)?, loader.map(path::absolute).transpose()?);
    for (case, below, lines) in CASES {
        let sandbox = tempfile::tempdir()?;
        let [root, home, input] = ["project", "home", "input"].map(|it| sandbox.path().join(it));
        let folder = root.join(below).components().collect::<path::PathBuf>();
        fs::create_dir_all(&folder)?;
        fs::create_dir_all(&home)?;
        time(shell::command_at_home(Path::new("git"), &home).arg("init").arg(&root))?;
        // With it, the host leaves AGENTS.md to the hook, so both tools give the same files.
        fs::write(root.join("CLAUDE.md"), "Be brief.\n")?;
        for folder in folder.ancestors().take_while(|it| it.starts_with(&root)) {
            fs::write(
                folder.join("AGENTS.md"),
                "- Run the tests before you commit.\n".repeat(lines),
            )?;
        }
        let mut session = 0;
        let mut call = |program: &Path, argument: &OsStr| {
            session += 1;
            let request = json!({
                "hook_event_name": "SessionStart", "source": "startup",
                "session_id": session.to_string(), "cwd": folder,
            });
            fs::write(&input, request.to_string())?;
            let mut command = shell::command_at_home(program, &home);
            command.arg(argument).current_dir(&folder).env("CLAUDE_PROJECT_DIR", &folder);
            time(command.stdin(fs::File::open(&input)?))
        };
        let [ours, theirs] = medians(runs, || {
            let theirs = loader.as_ref().map(|loader| call(Path::new("bash"), loader.as_os_str()));
            Ok([call(&binary, "hook".as_ref())?, theirs.transpose()?.unwrap_or_default()])
        })?;
        let ratio = ours / theirs;
        match loader {
            Some(_) => println!(
                "| `hook`, {case} | | {ours:.1} ms against {theirs:.1} ms | {ratio:.2} | {TARGET} | {} |",
                verdict(ratio <= TARGET)
            ),
            None => println!(
                "| `hook`, {case} | | {ours:.1} ms | skipped: HOOK_PEER names no loader | {TARGET} | |"
            ),
        }
    }
    Ok(())
}
