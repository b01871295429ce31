//! What released builds stored for a user. Each sample is the files that `init`, `trust` and `setup` of
//! that build left, with placeholders for paths, and a `.agents-md.json` with each key that it knew.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use crate::harness::{Output, Project, assert_contains, assert_lacks, findings};
use crate::models::server::Server;

const FORMAT_1: &str = include_str!("../released/ee444a3/settings.txt");
const FORMAT_2: &str = include_str!("../released/c9d077a/settings.txt");
const SAMPLES: [&str; 2] = [FORMAT_1, FORMAT_2];

fn restored(sample: &str) -> Project {
    let project = Project::empty();
    let sandbox = project.path("").parent().unwrap().to_path_buf();
    let real_root = project.path("").canonicalize().unwrap();
    for file in sample.split("//- ").skip(1) {
        let (name, text) = file.strip_suffix('\n').unwrap().split_once('\n').unwrap();
        // The hash is spelled out here, since a change of it would orphan every record.
        let name = name.split_once("<key of ").map_or(name.to_owned(), |(folder, path)| {
            let path = path.trim_end_matches('>');
            let base =
                if path.starts_with("home") { &sandbox } else { real_root.parent().unwrap() };
            let key = xxh3_128(base.join(path).as_os_str().as_encoded_bytes());
            format!("{folder}{key:032x}")
        });
        let text = text.replace("<program>", env!("CARGO_BIN_EXE_agentsmap"));
        project
            .write(&format!("../{name}"), text.replace("<project>", real_root.to_str().unwrap()));
    }
    project
}

#[test]
fn hooks_servers_and_trust_are_found() {
    for (sample, hooks, other_hosts, servers) in [(FORMAT_1, 3, 0, 4), (FORMAT_2, 4, 4, 5)] {
        let status = restored(sample).run("status --json").exits(0).json();
        assert_eq!(
            ["installed", "trusted", "mayWrite", "mayRun"].map(|key| &status[key]),
            [true; 4]
        );
        let found =
            |all: &Value| all.as_array().unwrap().iter().filter(|it| it["found"] == true).count();
        assert_eq!((found(&status["hooks"]), found(&status["mcp"])), (hooks, servers));
        assert_eq!(status["otherHooks"].as_object().map_or(0, |it| it.len()), other_hosts);
    }
}

#[test]
fn remove_gives_back_what_was_there_with_or_without_a_new_setup() {
    for (sample, is_set_up_again) in SAMPLES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let project = restored(sample);
        if is_set_up_again {
            project.run("setup --native --host claude-code,cursor,codex,gemini,copilot").exits(0);
            let settings = project.read("../home/.claude/settings.json");
            assert_eq!(settings.matches("\"SessionStart\"").count(), 1);
        }
        assert_lacks(&project.run("remove --native").exits(0).stdout, "Left");
        for (path, original) in [
            (".claude/settings.json", "{ \"hooks\": {} }\n"),
            (".codex/config.toml", "model = \"mine\"\n"),
            (".gemini/settings.json", "{ \"context\": { \"fileName\": \"MINE.md\" } }\n"),
            (".cursor/mcp.json", "{}\n"),
        ] {
            assert_eq!(project.read(&format!("../home/{path}")), original);
        }
        for made in [".claude.json", ".cursor/hooks.json", ".copilot/hooks/agentsmap.json"] {
            assert!(!project.exists(&format!("../home/{made}")), "{made}");
        }
        assert!(!project.exists("CLAUDE.md"));
    }
}

#[test]
fn doctor_names_the_missing_events_and_setup_adds_them() {
    const SETUP: &str = "setup --host claude-code,cursor,codex,gemini,copilot";
    let (project, fresh) = (restored(FORMAT_2), Project::empty());
    let report = project.run("doctor").stdout;
    assert_eq!(report.matches("may stop without hearing").count(), 5, "{report}");
    assert_contains(
        &report,
        "Claude Code has no hook for PreToolUse, PostToolUseFailure, Stop, SubagentStop",
    );
    project.run(SETUP).exits(0);
    fresh.run(SETUP).exits(0);
    assert_lacks(&project.run("doctor").stdout, "has no hook for");
    for file in [
        ".claude/settings.json",
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".copilot/hooks/agentsmap.json",
        ".cursor/hooks.json",
    ] {
        let [upgraded, new] = [&project, &fresh].map(|it| {
            it.read(&format!("../home/{file}")).parse::<Value>().unwrap()["hooks"].take()
        });
        assert_eq!(upgraded, new);
    }
}

#[test]
fn every_setting_is_still_known() {
    for sample in SAMPLES {
        let project = restored(sample);
        project.write("AGENTS.md", "See [the guide](docs/gone.md).\n");
        project.write("rules/a.md", "Work on {{project}}.\n");
        let report = project.run("check --json").exits(1).json();
        assert_eq!(findings(&report), ["AGENTS.md:1 error dead-path"]);
        assert_contains(&project.run("preview").exits(0).stdout, "Work on project.");
    }
}

#[test]
fn an_introduction_is_refreshed_in_place() {
    for sample in SAMPLES {
        let project = restored(sample);
        project.write("README.md", "# Kettle\n\nKettle now pours coffee for the whole office.\n");
        project.run("init --no-llm").exits(0);
        let text = project.read("AGENTS.md");
        assert!(text.starts_with("# Mine\n\nBe brief.\n"), "{text}");
        assert_contains(&text, "pours coffee");
        assert_lacks(&text, "brews tea");
        assert_eq!(text.matches("## Commands").count(), 1);
    }
}

#[test]
fn a_saved_consent_and_model_hold() {
    for sample in SAMPLES {
        let server = Server::openai(json!({ "description": "A scheduler for tea." }));
        let project = restored(&sample.replace("<server>", &server.url));
        let mut init = project.command("init");
        Output::of(init.env("OPENAI_BASE_URL", format!("{}/v1", server.url))).exits(0);
        assert_eq!(server.posts()[0].body["model"], "large");
    }
}
