//! What is sent, where, and when.

use super::*;
use crate::harness::{assert_contains, assert_lacks};

#[test]
fn each_provider_gets_its_own_request_and_only_its_own_key() {
    let [endpoint, openai] = [503, 503].map(|status| Server::new(status, ""));
    let anthropic = Server::anthropic(format!("Here:\n```json\n{}\n```", answer()));
    let all =
        Providers { endpoint: Some(&endpoint), openai: Some(&openai), anthropic: Some(&anthropic) };
    assert_eq!(description(&all.init(&kettle(), "--json --model small")), BY_MODEL);

    let [endpoint, openai, anthropic] =
        [endpoint, openai, anthropic].map(|it| it.posts().remove(0));
    assert_lacks(&endpoint.head, "test-key");
    assert_eq!(endpoint.body["projectName"], "kettle");
    assert_contains(endpoint.body["readme"].as_str().unwrap(), BY_RULES);
    assert!(endpoint.body["projectFiles"]["package.json"].is_string());

    assert_contains(&openai.head, "post /v1/chat/completions ");
    assert_contains(&openai.head, &format!("authorization: bearer {OPENAI_KEY}"));
    assert_lacks(&openai.head, ANTHROPIC_KEY);
    assert_eq!(openai.body["model"], "small");
    assert_eq!(openai.body["response_format"]["type"], "json_schema");

    assert_contains(&anthropic.head, "post /v1/messages ");
    assert_contains(&anthropic.head, &format!("x-api-key: {ANTHROPIC_KEY}"));
    assert_contains(&anthropic.head, "anthropic-version: 2023-06-01");
    assert_lacks(&anthropic.head, OPENAI_KEY);
    assert_eq!(anthropic.body["model"], "claude-haiku-4-5");
    assert!(anthropic.body["max_tokens"].is_u64());
}

#[test]
fn the_endpoint_comes_first() {
    let reply = json!({ "projectContext": answer(), "confidence": 0.9, "fallbackUsed": false });
    let (endpoint, openai) = (Server::new(200, reply), Server::openai(answer()));
    let both = Providers { endpoint: Some(&endpoint), ..Providers::openai(&openai) };
    assert_eq!(description(&both.init(&kettle(), "--json --model small")), BY_MODEL);
    assert!(openai.posts().is_empty());
}

#[test]
fn a_key_is_not_consent_and_no_llm_always_wins() {
    let (project, server) = (kettle(), Server::openai(answer()));
    for flags in ["--json", "--json --no-llm --model small"] {
        let output = Providers::openai(&server).init(&project, flags);
        assert_eq!(description(&output), BY_RULES);
        assert_lacks(&output.stderr, "Send it?");
    }
    assert!(server.posts().is_empty());
    assert!(!project.exists(SETTINGS));
}

#[test]
fn only_the_users_own_settings_choose_a_destination() {
    let (project, server) = (kettle(), Server::openai(answer()));
    let choice = json!({ "consent": true, "model": "large" });
    let url = format!("{}/v1/chat/completions", server.url);
    let settings = json!({ "openaiBaseUrl": server.url, "destinations": { url: choice } });
    for file in ["models.json", ".config/agentsmap/models.json"] {
        project.write(file, settings.to_string());
    }
    project.write(".env", format!("OPENAI_BASE_URL={}", server.url));
    assert_contains(&project.run("init --model small").exits(0).stderr, "no provider is set up");
    assert!(server.posts().is_empty());

    project.write(SETTINGS, format!("\u{feff}// Mine.\r\n{settings}"));
    assert_eq!(description(&project.run("init --json")), BY_MODEL);
    assert_eq!(server.posts()[0].body["model"], "large");
    assert_lacks(&server.posts()[0].head, "authorization");
}

#[test]
fn values_stay_at_home() {
    let (project, server) = (kettle(), Server::openai(answer()));
    project.write(".env", "PRIVATE_NAME=hidden");
    project.write(".env.example", "TEA_HOST=hidden # hidden");
    project.write("compose.yaml", "services:\n  db:\n    environment:\n      DB_USER: hidden\n");
    project.write("README.md", format!("Use API_KEY=hidden, db://me:hidden@host or {OPENAI_KEY}."));
    #[cfg(unix)]
    crate::harness::symlink(".env", project.path("go.mod"));
    Providers::openai(&server).init(&project, "--model small");
    let sent = server.posts()[0].body.to_string();
    ["TEA_HOST", "DB_USER"].iter().for_each(|name| assert_contains(&sent, name));
    ["hidden", "PRIVATE_NAME", OPENAI_KEY].iter().for_each(|value| assert_lacks(&sent, value));
}

#[test]
fn the_same_files_are_not_sent_twice_and_change_nothing() {
    let (project, server) = (kettle(), Server::openai(answer()));
    let init = |flags| {
        Providers::openai(&server).init(&project, flags);
        project.read("AGENTS.md")
    };
    let first = init("--model small");
    assert_contains(&first, BY_MODEL);
    assert_eq!([init("--model small"), init("")], [first.clone(), first]);
    assert_eq!(server.posts().len(), 1);

    project.write("README.md", "# Kettle\n\nIt now brews coffee as well as tea.\n");
    init("--model small");
    assert_eq!(server.posts().len(), 2);
    assert_lacks(&init("--no-llm"), BY_MODEL);
}
