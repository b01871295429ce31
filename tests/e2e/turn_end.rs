//! Who is sent back at the end of a turn, and for what. `tests/hosts` does it in the real programs.

use std::fs::File;

use serde_json::{Value, json};

use crate::harness::git::{commit, git};
use crate::harness::shop::{BARE, WRAPPED, shop};
use crate::harness::{Output, Project, assert_contains, assert_lacks};

/// One conversation, as its host reports it.
#[derive(Clone)]
struct Agent<'a> {
    project: &'a Project,
    host: &'a str,
    /// What each of its requests holds.
    common: Value,
}

impl<'a> Agent<'a> {
    fn start(project: &'a Project, host: &'a str, session: &str) -> Self {
        let common = json!({ "session_id": session, "cwd": project.path("") });
        let agent = Self { project, host, common };
        agent.send("SessionStart", json!({}));
        agent
    }

    fn subagent(&self, kind: &str) -> Self {
        let mut subagent = self.clone();
        (subagent.common["agent_id"], subagent.common["agent_type"]) = ("a".into(), kind.into());
        subagent
    }

    fn send(&self, event: &str, mut request: Value) -> String {
        request.as_object_mut().unwrap().extend(self.common.as_object().unwrap().clone());
        request["hook_event_name"] = event.into();
        self.project.write("../request", request.to_string());
        let mut command = self.project.command(&format!("hook --host {}", self.host));
        command.stdin(File::open(self.project.path("../request")).unwrap());
        Output::of(&mut command).exits(0).stdout
    }

    fn used(&self, tool: &str, input: Value) -> String {
        self.send("PostToolUse", json!({ "tool_name": tool, "tool_input": input }))
    }

    fn ran(&self, command: &str) -> String {
        self.used("Bash", json!({ "command": command }))
    }

    fn remove(&self, path: &str) -> String {
        self.project.remove(path);
        self.ran(&format!("rm {path}"))
    }

    fn write(&self, path: &str, text: &str) -> String {
        self.project.write(path, text);
        self.used("Write", json!({ "file_path": self.project.path(path) }))
    }

    fn prompt(&self) -> String {
        self.send("UserPromptSubmit", json!({}))
    }

    fn stop(&self) -> String {
        self.send("Stop", json!({ "stop_hook_active": false }))
    }
}

fn claude(project: &Project) -> Agent<'_> {
    Agent::start(project, "claude-code", "one")
}

fn repository() -> Project {
    let project = Project::empty();
    project.write_all("//- src/a.ts\n//- src/b.ts\n//- src/old.ts\n//- src/auth.ts\nexport function withAuth() {}");
    project.write(
        "AGENTS.md",
        "See `src/a.ts`.\n\nSee `src/b.ts`.\n\nSee `src/old.ts`.\n\nUse `withAuth`.\n",
    );
    git(&project, "init -q -b main");
    commit(&project);
    project.remove("src/old.ts");
    commit(&project);
    project
}

#[test]
fn each_host_is_sent_back_once_in_its_own_shape() {
    for (host, after, tool, stop, place) in [
        ("claude-code", "PostToolUseFailure", "Bash", "Stop", "reason"),
        ("codex", "PostToolUse", "Bash", "Stop", "reason"),
        ("gemini", "AfterTool", "run_shell_command", "AfterAgent", "reason"),
        ("copilot", "PostToolUseFailure", "Bash", "Stop", "reason"),
        ("cursor", "postToolUseFailure", "Shell", "stop", "followup_message"),
    ] {
        let project = repository();
        let agent = Agent::start(&project, host, "one");
        assert_eq!(agent.send(stop, json!({})), "");
        project.remove("src/a.ts");
        let told = agent.send(after, json!({ "tool_name": tool }));
        assert_eq!(told.contains("You removed `src/a.ts`"), host != "cursor", "{host}");
        let answer: Value = agent.send(stop, json!({})).parse().unwrap();
        assert_contains(answer[place].as_str().unwrap(), "AGENTS.md:1: `src/a.ts` does not exist");
        assert_lacks(&answer.to_string(), "old.ts");
        assert_eq!(agent.send(stop, json!({})), "");
    }
}

#[test]
fn only_what_is_still_broken_is_listed_and_never_again() {
    let project = repository();
    let agent = claude(&project);
    agent.remove("src/a.ts");
    agent.remove("src/b.ts");
    agent.write("src/b.ts", "");
    commit(&project);
    let reason = agent.stop();
    assert_contains(&reason, "src/a.ts");
    assert_lacks(&reason, "AGENTS.md:3");

    agent.prompt();
    agent.write("src/a.ts", "");
    agent.remove("src/a.ts");
    assert_eq!(agent.stop(), "");
    // What the agent mended, the user breaks.
    project.remove("src/b.ts");
    agent.prompt();
    agent.ran("ls");
    assert_eq!(agent.stop(), "");
}

#[test]
fn a_loop_an_interrupt_a_plan_and_the_setting_let_it_stop() {
    let project = repository();
    let agent = claude(&project);
    agent.remove("src/a.ts");
    for request in [
        json!({ "stop_hook_active": true }),
        json!({ "loop_count": 1 }),
        json!({ "status": "aborted" }),
        json!({ "permission_mode": "plan" }),
    ] {
        assert_eq!(agent.send("Stop", request), "");
    }
    project.write(".agents-md.json", r#"{ "sendBack": false }"#);
    assert_eq!(agent.stop(), "");
    project.remove(".agents-md.json");
    assert_contains(&agent.stop(), "src/a.ts");
}

#[test]
fn what_the_user_breaks_during_a_turn_is_not_the_agents() {
    let project = repository();
    let agent = claude(&project);
    project.remove("src/a.ts");
    project.write("src/auth.ts", "");
    assert_eq!(agent.used("Read", json!({ "file_path": "src/b.ts" })), "");
    project.write("src/b.ts", "tea");
    let told = agent.used("Edit", json!({ "file_path": "src/b.ts", "old_string": "coffee" }));
    assert_contains(&told, "AGENTS.md:1:");
    assert_contains(&told, "AGENTS.md:7:");
    assert_lacks(&told, "You removed");
    agent.ran("ls");
    assert_eq!(agent.stop(), "");
}

#[test]
fn a_checkout_is_not_the_agents_but_its_commit_is() {
    let project = repository();
    git(&project, "checkout -q -b other");
    project.remove("src/a.ts");
    commit(&project);
    git(&project, "checkout -q main");
    let agent = claude(&project);
    git(&project, "merge -q other");
    assert_lacks(&agent.ran("git merge other"), "You removed");
    assert_eq!(agent.stop(), "");

    git(&project, "checkout -q -b work");
    project.remove("src/b.ts");
    commit(&project);
    assert_contains(&agent.ran("./ship"), "You removed `src/b.ts`");
    assert_contains(&agent.stop(), "src/b.ts");
}

#[test]
fn another_conversation_answers_for_itself() {
    let project = repository();
    let (one, two) = (claude(&project), Agent::start(&project, "codex", "two"));
    one.remove("src/a.ts");
    assert_lacks(&two.ran("ls"), "You removed");
    assert_eq!(two.stop(), "");
    assert_contains(&one.stop(), "src/a.ts");
}

#[test]
fn a_subagent_answers_for_itself_and_takes_no_news() {
    let project = repository();
    let agent = claude(&project);
    project.remove("src/a.ts");
    assert_eq!(agent.subagent("Explore").ran("ls"), "");
    assert_contains(&agent.prompt(), "src/a.ts");

    let subagent = agent.subagent("general-purpose");
    assert_contains(&subagent.remove("src/b.ts"), "You removed `src/b.ts`");
    assert_eq!(agent.stop(), "");
    assert_contains(&subagent.send("SubagentStop", json!({})), "src/b.ts");
    assert_contains(&agent.ran("ls"), "AGENTS.md:3:");
}

#[test]
fn a_patch_that_names_a_wrong_path_removed_nothing() {
    let project = repository();
    let agent = Agent::start(&project, "codex", "one");
    project.write("AGENTS.md", project.read("AGENTS.md") + "\nSee [it](src/never.ts).\n");
    let patch =
        "*** Begin Patch\n*** Update File: src/a.ts\n*** Update File: AGENTS.md\n*** End Patch";
    let told = agent.used("apply_patch", json!({ "command": patch }));
    assert_contains(&told, "src/never.ts");
    assert_lacks(&told, "You removed");
    assert_contains(&agent.stop(), "src/never.ts");
}

#[test]
fn a_new_handler_without_its_guard_counts_even_among_parallel_edits() {
    let project = shop(40);
    git(&project, "init -q");
    let agent = claude(&project);
    project.rename("app/api/health", "app/api/alive");
    agent.ran("mv app/api/health app/api/alive");
    project.write("app/api/open/route.ts", BARE.replace("GET", "POST"));
    agent.write("app/api/closed/route.ts", WRAPPED);
    agent.used("Write", json!({ "file_path": "app/api/open/route.ts" }));
    let reason = agent.stop();
    assert_contains(&reason, "app/api/open/route.ts:1:");
    assert_lacks(&reason, "alive/route.ts:1:");
}

#[test]
fn a_generated_file_and_an_env_var_are_mentioned_once_and_send_no_one_back() {
    let project = repository();
    project.write(".env.example", "KNOWN=\n");
    project.write("src/b.ts", "process.env.KNOWN;\n");
    commit(&project);
    let agent = claude(&project);
    let made = "// Code generated by brew. DO NOT EDIT.\n";
    assert_contains(&agent.write("src/a.ts", made), "An edit by hand may be lost");
    assert_eq!(agent.write("src/a.ts", &format!("{made}let more;\n")), "");
    let reads = "process.env.KNOWN;\nprocess.env.KETTLE_URL;\n";
    assert_contains(&agent.write("src/b.ts", reads), "KETTLE_URL");
    assert_eq!(agent.write("src/b.ts", reads) + &agent.stop(), "");
}

#[test]
fn a_companion_is_asked_for_only_at_the_end() {
    let project = repository();
    for index in 0..6 {
        project.write(&format!("jobs/job{index}.ts"), format!("export const job{index} = 1;\n"));
        project.write("registry.ts", format!("// {index} jobs\n"));
        commit(&project);
        for other in 0..8 {
            project.write("notes.txt", format!("{index} {other}"));
            commit(&project);
        }
    }
    let forgetful = claude(&project);
    assert_eq!(forgetful.write("jobs/brew.ts", "export const brew = 1;\n"), "");
    assert_contains(&forgetful.stop(), "also changed `registry.ts`");
    assert_eq!(forgetful.stop(), "");

    let careful = Agent::start(&project, "claude-code", "two");
    careful.write("jobs/pour.ts", "export const pour = 1;\n");
    project.write("registry.ts", "// More jobs\n");
    careful.ran("./register");
    assert_eq!(careful.stop(), "");
}
