//! What a template may use. A project's text is escaped here.

use agentsmap_engine::workspace;
use agentsmap_protocol::{McpConfig, ProjectContext};
use serde_json::{Value, json};

use super::detect::label::Label;
use super::detect::{self, COMPOSE_UP, commands, exposure, parts};
use super::readme::{one_line, shorten};
use super::sources::{self, Sources};

/// Bytes for each list, which keep the whole under 2,000 tokens.
const COMMAND_BYTES: usize = 900;
const NAME_BYTES: usize = 300;

pub fn variables(context: &ProjectContext, sources: &Sources, said: &str) -> Value {
    let mut safe = context.clone();
    safe.name = as_text(&context.name[..context.name.floor_char_boundary(100)]);
    safe.description = as_text(&shorten(&context.description));
    keep_safe(&mut safe.dev_setup.commands, COMMAND_BYTES);
    keep_safe(&mut safe.dev_setup.environment, NAME_BYTES);
    keep_safe(&mut safe.security_keywords, NAME_BYTES);
    keep_safe(&mut safe.mcp_config.variables, NAME_BYTES / 2);
    keep_safe(&mut safe.tech_stack, NAME_BYTES / 2);
    safe.tech_stack.iter_mut().for_each(|name| *name = as_text(name));
    safe.mcp_config.endpoint.take_if(|endpoint| !is_safe(endpoint) || endpoint.len() > 100);
    let command = safe.mcp_config.command.join(" ");
    if !is_safe(&command) || command.len() > 200 {
        safe.mcp_config.command.clear();
    }

    let is_name = |word: &&String| pattern!(r"^[A-Z][A-Z0-9]*_[A-Z0-9_]+$").is_match(word);
    let find = |wanted: &regex::Regex| {
        let files = sources.files.iter().filter(|file| wanted.is_match(file) && file.len() < 60);
        Vec::from_iter(files.take(5))
    };
    // A rule that names only some of the checks would pass for the whole suite.
    let mut checks = commands::checks(sources, &context.dev_setup.commands);
    if !checks.iter().all(|it| is_safe(it)) || checks.concat().len() > COMMAND_BYTES / 2 {
        checks.clear();
    }
    let mut variables = json!(safe);
    variables["secrets"] = json!(Vec::from_iter(safe.security_keywords.iter().filter(is_name)));
    variables["servesNetwork"] =
        safe.security_keywords.iter().any(|it| it == detect::NETWORK).into();
    variables["steps"] = steps(&safe, sources, said);
    variables["isDescribed"] =
        (!safe.description.is_empty() && one_line(said).contains(&safe.description)).into();
    // An app's block lists its variables, and the section on security lists the secrets.
    let unsaid = safe.dev_setup.environment.iter().filter(|it| !said.contains(it.as_str()));
    let unsaid = unsaid.filter(|it| !context.security_keywords.contains(it));
    variables["unlistedVariables"] =
        json!(if workspace::is_app(&sources.root) { Vec::new() } else { Vec::from_iter(unsaid) });
    let is_service = variables["servesNetwork"] == true;
    let bound = is_service.then(|| exposure::bound(sources)).flatten().filter(|it| is_safe(&it.1));
    variables["bound"] =
        json!(bound.map(|(address, file)| json!({ "address": address, "file": file })));
    let published = exposure::published(sources).filter(|_| is_service);
    variables["published"] =
        json!(published.map(|(file, ports)| json!({ "file": file, "ports": ports })));
    variables["checks"] = json!(checks);
    let has_one_manager =
        parts::below(sources).is_empty() && !sources.has("go.mod") && !sources.has("Cargo.toml");
    variables["packageManager"] =
        json!(detect::package_manager(sources).filter(|_| has_one_manager));
    variables["mcpClients"] = mcp_clients(&context.name, &safe.mcp_config);
    variables["files"] = json!({
        "envExample": sources.files.iter().find(|it| !it.contains('/') && sources::is_env_example(it)),
        "contributing": find(pattern!(r"(?i)^(\.github/|docs/)?contributing(\.\w+)?$")).first(),
        "security": find(pattern!(r"^(\.github/|docs/)?SECURITY\.md$")).first(),
        "owners": find(pattern!(r"^(\.github/|docs/)?CODEOWNERS$")).first(),
        "changelog": find(pattern!(r"(?i)^(changelog|changes)(\.\w+)?$")).first(),
        "license": find(pattern!(r"(?i)^(licen[sc]e|copying)([.-][\w.]+)?$")).first(),
        "ci": find(pattern!(r"^(\.github/workflows/[\w.-]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml)$")),
    });
    variables
}

/// Each command that `said` lacks, with its label. One that runs a single test follows the whole suite.
fn steps(context: &ProjectContext, sources: &Sources, said: &str) -> Value {
    let mut steps: Vec<(Label, String, String)> = Vec::new();
    for command in &context.dev_setup.commands {
        let label = Label::of(command);
        // The port is the root's, and says nothing of a command in a subfolder.
        let is_served = |port: &u16| {
            label == Some(Label::Run)
                && parts::split(command).0.is_empty()
                && steps.iter().all(|it| it.0 != Label::Run)
                && (command == COMPOSE_UP || !exposure::is_mapped(sources, *port))
        };
        let words = label.map_or("", Label::words).to_owned();
        let words = context
            .dev_setup
            .port
            .filter(is_served)
            .map_or(words, |port| format!("run, on port {port}"));
        steps.push((label.unwrap_or(Label::Run), command.clone(), words));
        let one =
            (label == Some(Label::Test)).then(|| commands::one_test(sources, command)).flatten();
        steps.extend(one.map(|it| (Label::OneTest, it, "one test".to_owned())));
    }
    steps.sort_by_key(|it| it.0);
    let said = said.replace(" run ", " ");
    let is_said = |command: &str| {
        let command = command.replace(" run ", " ");
        said.contains(&format!("`{command}`"))
            || said.lines().any(|line| line.split(" #").next().map(str::trim) == Some(&command))
    };
    steps
        .into_iter()
        .filter(|it| !is_said(&it.1))
        .map(|(_, command, label)| json!({ "command": command, "label": label }))
        .collect()
}

/// Each client's entry, as one line of JSON.
fn mcp_clients(name: &str, mcp: &McpConfig) -> Value {
    let name = pattern!(r"[^\w.-]+").replace_all(name.rsplit('/').next().unwrap_or(name), "-");
    let name = &name[..name.floor_char_boundary(60)];
    let entry = |folder: &str, mut entry: Value| {
        let (program, arguments) = mcp.command.split_first()?;
        // Neither client promises to start it in the project.
        let is_file = pattern!(r"^\.$|^\./|^[\w./-]+\.([cm]?js|ts|py)$");
        let place = |word: &String| match is_file.is_match(word) {
            true if word == "." => folder.to_owned(),
            true => format!("{folder}/{}", word.trim_start_matches("./")),
            false => word.clone(),
        };
        entry["command"] = place(program).into();
        entry["args"] = arguments.iter().map(place).collect();
        for variable in &mcp.variables {
            entry["env"][variable] = "<value>".into();
        }
        Some(entry)
    };
    let remote = mcp.port.zip(mcp.endpoint.as_ref()).map(|(port, path)| {
        let kind = if path.ends_with("/sse") { "sse" } else { "http" };
        let is_url = path.contains("://");
        let url = if is_url { path.clone() } else { format!("http://localhost:{port}{path}") };
        json!({ "type": kind, "url": url })
    });
    let mut vscode = entry("${workspaceFolder}", json!({ "type": "stdio" })).or(remote);
    // That file is often committed, so it takes the values from the environment.
    for (name, value) in
        vscode.iter_mut().filter_map(|it| it.get_mut("env")?.as_object_mut()).flatten()
    {
        *value = format!("${{env:{name}}}").into();
    }
    let claude = entry("<absolute path>", json!({}));
    json!({
        "vscode": vscode.map(|entry| json!({ "servers": { name: entry } }).to_string()),
        "claudeDesktop": claude.map(|entry| json!({ "mcpServers": { name: entry } }).to_string()),
    })
}

fn keep_safe(list: &mut Vec<String>, mut bytes: usize) {
    list.retain(|item| {
        let fits = is_safe(item) && item.len() + 4 <= bytes;
        bytes -= if fits { item.len() + 4 } else { 0 };
        fits
    });
}

/// Whether `code` can stand in a code span or fence without ending it.
fn is_safe(code: &str) -> bool {
    !code.contains(|it: char| it.is_control() || it == '`')
        && !code.contains("<!--")
        && !code.starts_with("~~~")
}

/// One line that is no heading, comment, link, code or `@import`.
fn as_text(text: &str) -> String {
    let text = one_line(text).replace('`', "").replace('<', "&lt;").replace("](", "]\\(");
    let text = pattern!(r"^[#>~=+*\[-]").replace(&text, r"\$0");
    pattern!(r"\\*(@[\w./~-]*\w)").replace_all(&text, "`$1`").into_owned()
}
