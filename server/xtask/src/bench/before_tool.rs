//! `agentsmap hook` before a tool, beside `agentsmap --version`.

use std::path::Path;
use std::{fs, path};

use anyhow::Result;
use serde_json::json;

use super::figures::{medians, verdict};
use super::sandbox::time;
use crate::shell;

const TARGET: f64 = 2.0;
const RULES: &str = r#"Never install with npm. <!-- agentsmap:rule no-run="npm install" -->
The client is generated. <!-- agentsmap:rule no-edit="src/made/**" -->
"#;

pub fn run(binary: &Path, runs: u8) -> Result<()> {
    let (binary, sandbox) = (path::absolute(binary)?, tempfile::tempdir()?);
    let [root, home, input] = ["project", "home", "input"].map(|it| sandbox.path().join(it));
    fs::create_dir_all(root.join(".git"))?;
    fs::write(
        root.join("AGENTS.md"),
        "- Run the tests before you commit.\n".repeat(200) + "\n" + RULES,
    )?;
    for (case, tool, given) in [
        ("a command", "Bash", json!({ "command": "cd src && npm test" })),
        ("an edit", "Edit", json!({ "file_path": root.join("src/tea.ts") })),
    ] {
        let request = json!({ "hook_event_name": "PreToolUse", "cwd": root, "tool_name": tool, "tool_input": given });
        fs::write(&input, request.to_string())?;
        let call = |argument: &str| {
            time(
                shell::command_at_home(&binary, &home).arg(argument).stdin(fs::File::open(&input)?),
            )
        };
        let [ours, start] = medians(runs, || Ok([call("hook")?, call("--version")?]))?;
        let (ratio, verdict) = (ours / start, verdict(ours / start <= TARGET));
        println!(
            "| `hook`, before {case} | | {ours:.1} ms against {start:.1} ms | {ratio:.2} | {TARGET} | {verdict} |"
        );
    }
    Ok(())
}
