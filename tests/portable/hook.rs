//! `hook`.

use std::fs::File;

use serde_json::json;

use crate::harness::{Output, assert_contains};
use crate::{shop, spellings};

#[test]
fn it_adds_what_the_host_lacks_however_the_folder_is_spelled() {
    let project = shop();
    project.write(".git/HEAD", "ref: refs/heads/main\r\n");
    project.generate();
    for folder in spellings(&project.path("app")) {
        let request = json!({
            "hook_event_name": "SessionStart", "source": "startup", "session_id": "one", "cwd": folder,
        });
        // PowerShell can pipe text with a byte order mark.
        project.write("../request", format!("\u{feff}{request}\r\n"));
        let hook = || {
            let request = File::open(project.path("../request")).unwrap();
            Output::of(project.command("hook").stdin(request)).exits(0)
        };

        project.write("CLAUDE.md", "Hi.\r\n");
        let answer = hook().json();
        let context = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert_contains(context, "Brew tea.");
        assert_contains(context, "| `/` | GET |");

        project.remove("CLAUDE.md");
        assert_eq!(hook().text(), "");
    }
}
