//! An MCP server counts only if the product's own code makes one: a client or an example does not.

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_protocol::McpConfig;
use serde_json::Value;

use super::{Evidence, address, among, credentials, distinct, python, secrets, toolchains};
use crate::env_names::is_secret;
use crate::readme::Form;

pub fn config(evidence: &Evidence<'_>, description: &str) -> McpConfig {
    let imports = pattern!(
        r"@modelcontextprotocol/(sdk/)?server|\bfastmcp\b|\bmcp\.server\b|mcp-go/server|go-sdk/mcp|mcp-golang|\brmcp\b|rust_mcp_sdk|ModelContextProtocol\.Server|io\.modelcontextprotocol\.(kotlin\.sdk\.)?server|MCP::Server|mcp-handler|mcp-framework"
    );
    let makes = pattern!(
        r"new (Mcp|MCP)?Server[(<]|extends (Mcp)?Server\b|\(FastMCP\):|MCP::Server\.new|\b(FastMCP|MCPServer|Server)(\[\w+\])?\(|\bNew(MCP)?Server\(|ServerHandler for|AddMcpServer|McpServer\.|createMcpHandler\("
    );
    let code = &evidence.code;
    let is_server = |text: &str| imports.is_match(text) && makes.is_match(text);
    if !code.files.iter().any(|file| is_server(&file.text)) {
        return McpConfig::default();
    }
    // A server on the side of a larger product does not need that product's keys.
    let about = format!("{} {description}", evidence.packages.name.as_deref().unwrap_or_default());
    let is_product = pattern!(r"(?i)mcp|model context").is_match(&about);
    let files =
        code.files.iter().filter(|it| is_product || is_server(&it.text) || it.name.contains("mcp"));
    let own_code: String = files.clone().map(|it| it.text.as_str()).collect();
    let entries = entries(evidence);
    let own = entries.iter().find_map(|entry| Some((command(evidence, entry)?, entry)));
    let listed =
        own.iter().filter_map(|(_, entry)| entry["env"].as_object()).flat_map(|it| it.keys());
    let listed = listed.filter(|name| pattern!(r"^[A-Z][A-Z0-9_]+$").is_match(name));
    // A class of settings spells a variable in lower case, and without its prefix.
    let is_read = |name: &&String| {
        let bare = name
            .split_once('_')
            .filter(|_| own_code.contains("env_prefix"))
            .map_or(name.as_str(), |it| it.1);
        own_code.contains(*name) || own_code.contains(&format!("{}:", bare.to_lowercase()))
    };
    let keys = files.flat_map(secrets::read).filter(|it| is_secret(it)).map(str::to_owned);
    let variables = distinct(listed.filter(is_read).cloned().chain(keys));

    let transports = pattern!(
        r#"(?i-u)(streamable[_-]?http\w*|SseServer|NewSSEHandler|serveSSE|run_sse|sse_app|http_app|httpStream|transport ?= ?["'](?:sse|http)|createMcpHandler|MapMcp|McpAgent)"#
    );
    let has_http = code.captures(transports).any(|it| !it.to_lowercase().contains("client"));
    let has_stdio = !has_http || code.has(pattern!(r"(?i-u)stdio|\.run\(\)"));
    let (port, endpoint) = if has_http { address::find(evidence) } else { (None, None) };
    // With two transports, only a sample for a client shows which one a command starts.
    let command =
        own.map(|(command, _)| command).or_else(|| program(evidence).filter(|_| !has_http));
    McpConfig {
        applicable: true,
        port,
        endpoint,
        requires_auth: variables.iter().any(|name| is_secret(name)),
        command: command.filter(|_| has_stdio).unwrap_or_default(),
        variables,
    }
}

/// The objects with a `command` in the README's samples of JSON.
fn entries(evidence: &Evidence<'_>) -> Vec<Value> {
    fn collect(value: &Value, found: &mut Vec<Value>) {
        if value["command"].is_string() {
            found.push(value.clone());
        }
        value.as_object().into_iter().flatten().for_each(|(_, inner)| collect(inner, found));
    }
    let mut found = Vec::new();
    for part in evidence.readme.parts.iter().filter(|it| matches!(it.form, Form::Block(_))) {
        let text = part.text.trim();
        let text = if text.starts_with('"') { format!("{{{text}}}") } else { text.to_owned() };
        if let Ok(value) = parse_jsonc(&text) {
            collect(&value, &mut found);
        }
    }
    found
}

/// The entry's command, if it starts this project. Its author's paths and values are left out.
fn command(evidence: &Evidence<'_>, entry: &Value) -> Option<Vec<String>> {
    let arguments = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let words: Vec<&str> = entry["command"].as_str()?.split(' ').chain(arguments).collect();
    let packages = &evidence.packages;
    let is_own = |word: &&str| {
        let name = word.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(*word, |it| it.0);
        packages.name.as_deref() == Some(name) || packages.programs.iter().any(|it| it == name)
    };
    let is_module = |word: &&str| words.contains(&"-m") && is_own(&word.replace('_', "-").as_str());
    let is_file = |word: &&str| {
        pattern!(r"^[\w./-]+\.([cm]?[jt]s|py)$").is_match(word)
            && !word.starts_with('/')
            && !word.contains("..")
            && evidence.sources.has(word)
    };
    let own = words.iter().position(|word| is_own(word) || is_module(word) || is_file(word))?;
    let is_plain =
        |word: &&str| pattern!(r"^[\w@-][\w@./-]*$").is_match(word) && !word.contains("path");
    if !words[..own].iter().all(is_plain)
        || (own > 0 && !among("npx bunx pnpm uvx uv pipx python python3 node bun", words[0]))
    {
        return None;
    }
    // A package runner would start the published release.
    let is_fetched = own > 0 && among("npx bunx pnpm uvx pipx", words[0]) && !is_file(&words[own]);
    let mut command = match is_fetched {
        true => installed(
            evidence,
            packages
                .programs
                .iter()
                .find(|it| words[own].contains(*it))
                .or(packages.programs.first())?,
        ),
        false => words[..=own].iter().map(|it| (*it).to_owned()).collect(),
    };
    for pair in words[own..].windows(2) {
        let is_value = credentials::is_secret_flag(pair[0]) && !pair[1].starts_with('-');
        let is_word =
            pattern!(r"^-*[a-z][a-z-]{0,23}$").is_match(pair[1]) && !pair[1].contains("your");
        command.push(match pair[1].split_once('=') {
            Some((flag, "stdio")) => format!("{flag}=stdio"),
            Some((flag, _)) if flag.starts_with('-') => format!("{flag}=<value>"),
            _ if is_word && !is_value => pair[1].to_owned(),
            _ => "<value>".to_owned(),
        });
    }
    Some(command)
}

/// Without a sample for a client: a command of the README's that runs the server's file, or the
/// package's one program, or the script.
fn program(evidence: &Evidence<'_>) -> Option<Vec<String>> {
    let runs = pattern!(
        r"(?m)^(?:\$ )?((?:uv run|python3?|node|bun(?: run)?) ([\w./-]+\.(?:py|[cm]?[jt]s)))\s*$"
    );
    let is_server = |name: &str| {
        let mut files = evidence.code.files.iter();
        files.any(|file| {
            file.name == name.trim_start_matches("./") && file.text.to_lowercase().contains("mcp")
        })
    };
    let shown = runs.captures_iter(evidence.readme_text()).find(|found| is_server(&found[2]));
    let packages = &evidence.packages;
    let words: Vec<&str> = match (&shown, &packages.programs[..]) {
        (Some(found), _) => found[1].split(' ').collect(),
        (_, [only]) if only.contains("mcp") || evidence.code.count < 10 => {
            return Some(installed(evidence, only));
        }
        _ => return script(evidence),
    };
    Some(words.into_iter().map(str::to_owned).collect())
}

/// How this checkout runs one of the programs that its package installs.
fn installed(Evidence { sources, packages, .. }: &Evidence<'_>, program: &str) -> Vec<String> {
    let bin = &packages.npm["bin"];
    let words = match bin.as_str().or_else(|| bin[program].as_str()).filter(|it| it.ends_with("js"))
    {
        Some(file) => vec!["node", file],
        None if python::manager(sources) == Some("uv") => {
            vec!["uv", "run", "--directory", ".", program]
        }
        None => vec![program],
    };
    words.into_iter().map(str::to_owned).collect()
}

/// The command for the one file that makes a server and starts it, with no build.
pub fn script(evidence: &Evidence<'_>) -> Option<Vec<String>> {
    let starts = pattern!(
        r#"(?ms)= ?(FastMCP|MCPServer)\(.*^(if __name__|\w+\.run\()|new (Mcp)?Server\(.*new StdioServerTransport\("#
    );
    let mut files = evidence.code.files.iter().filter(|file| starts.is_match(&file.text));
    let (file, None) = (files.next()?, files.next()) else { return None };
    if file.text.contains("\nfrom .") || !pattern!(r"^\w[\w./-]*$").is_match(&file.name) {
        return None;
    }
    let runner =
        match (file.name.rsplit('.').next()?, toolchains::package_manager(evidence.sources)) {
            ("py", Some("uv")) => "uv run --directory .",
            ("py", None) => "python",
            ("ts" | "js" | "mjs", Some("bun")) => "bun",
            ("js" | "mjs" | "cjs", _) => "node",
            _ => return None,
        };
    Some(runner.split(' ').chain([file.name.as_str()]).map(str::to_owned).collect())
}
