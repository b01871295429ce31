//! Each failure costs one line, and the next provider is asked.

use super::*;
use crate::harness::{assert_contains, assert_lacks};

#[track_caller]
fn check(project: &Project, providers: Providers, why: &str, expected: &str) {
    let output = providers.init(project, "--json --model small");
    let warnings: Vec<_> = output.stderr.lines().filter(|it| it.starts_with("warning")).collect();
    assert_eq!(warnings.len(), 1, "{}", output.stderr);
    assert_contains(warnings[0], why);
    assert_lacks(&output.text(), "test-key");
    assert_eq!(description(&output), expected);
}

#[test]
fn openai_falls_to_anthropic() {
    let (elsewhere, anthropic) = (Server::openai(answer()), Server::anthropic(answer()));
    let error = |status, text: &str| Server::new(status, json!({ "error": { "message": text } }));
    let choice = |choice| Server::new(200, json!({ "choices": [choice] }));
    for (server, why) in [
        (error(429, "Slow\ndown"), "rate limit (HTTP 429): Slow down"),
        (error(401, OPENAI_KEY), "rejected OPENAI_API_KEY"),
        (error(500, OPENAI_KEY), "HTTP 500"),
        (choice(json!({ "message": { "content": null, "refusal": "No." } })), "refused"),
        (choice(json!({ "finish_reason": "length" })), "cut off"),
        (Server::new(200, "<html>"), "malformed"),
        (Server::new(200, " ".repeat(2 << 20)), "too large"),
        (Server::openai("It is about tea."), "malformed"),
        (Server::openai("{}"), "malformed"),
        (Server::openai(json!({ "devSetup": 7 })), "malformed"),
        (Server::redirect(&elsewhere), "redirects"),
    ] {
        let both = Providers { anthropic: Some(&anthropic), ..Providers::openai(&server) };
        check(&kettle(), both, why, BY_MODEL);
    }
    assert!(elsewhere.posts().is_empty());
}

#[test]
fn the_endpoint_falls_to_openai() {
    let openai = Server::openai(answer());
    for (server, why) in [
        (Server::silent(), "timed out after 5 s"),
        (Server::new(200, json!({ "projectContext": answer(), "fallbackUsed": true })), "fallback"),
        (Server::new(200, json!({ "projectContext": answer(), "confidence": 0.1 })), "confidence"),
        (Server::new(200, "{}"), "malformed"),
    ] {
        let both = Providers { endpoint: Some(&server), ..Providers::openai(&openai) };
        check(&kettle(), both, why, BY_MODEL);
    }
}

#[test]
fn anthropic_falls_to_the_rules() {
    let overloaded = json!({ "type": "error", "error": { "message": "Overloaded" } });
    for (server, why) in [
        (Server::new(529, overloaded), "HTTP 529: Overloaded"),
        (Server::new(200, json!({ "content": [], "stop_reason": "refusal" })), "refused"),
        (Server::silent(), "timed out after 2 s"),
    ] {
        let project = kettle();
        project.write(SETTINGS, r#"{ "timeoutMs": 2000 }"#);
        check(
            &project,
            Providers { anthropic: Some(&server), ..Providers::default() },
            why,
            BY_RULES,
        );
    }
}

#[test]
fn a_server_without_schemas_is_asked_again_without_one() {
    let server = Server::new(400, json!({ "error": "response_format is not supported" }));
    check(&kettle(), Providers::openai(&server), "HTTP 400", BY_RULES);
    let has_schema = |post: &server::Request| post.body.get("response_format").is_some();
    assert_eq!(server.posts().iter().map(has_schema).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn broken_settings_send_nothing() {
    let (project, server) = (kettle(), Server::openai(answer()));
    project.write(SETTINGS, r#"{ "destinations": "#);
    check(&project, Providers::openai(&server), "models.json", BY_RULES);
    assert!(server.posts().is_empty());
}

#[test]
fn a_refused_field_is_renamed_and_a_busy_server_is_asked_twice() {
    let server = Server::new(400, json!({ "error": "Use max_completion_tokens, not max_tokens" }));
    check(&kettle(), Providers::openai(&server), "HTTP 400", BY_RULES);
    let is_renamed = |post: &server::Request| post.body.get("max_completion_tokens").is_some();
    assert_eq!(server.posts().iter().map(is_renamed).collect::<Vec<_>>(), [false, true]);

    let server = Server::busy();
    check(&kettle(), Providers::openai(&server), "rate limit", BY_RULES);
    assert_eq!(server.posts().len(), 2);
    let server = Server::new(403, json!({ "error": "Not in your region" }));
    check(&kettle(), Providers::openai(&server), "HTTP 403: Not in your region", BY_RULES);
}

#[test]
fn a_gateway_gets_its_token_and_may_answer_loosely() {
    let reply = json!({ "description": BY_MODEL, "devSetup": { "environment": { "A_KEY": "a" } } });
    let server = Server::anthropic(format!("For /teas/{{slug}}: {reply}"));
    let providers = Providers { anthropic: Some(&server), ..Providers::default() };
    let project = kettle();
    let mut command = providers.command(&project, "--json --model claude-x");
    let output = Output::of(command.env("ANTHROPIC_AUTH_TOKEN", "gateway-token")).exits(0);
    assert_eq!(description(&output), BY_MODEL);
    let post = &server.posts()[0];
    assert_contains(&post.head, "authorization: bearer gateway-token");
    assert_eq!(post.body["output_config"]["format"]["type"], "json_schema");
}
