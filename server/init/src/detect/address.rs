//! Where an MCP server on HTTP listens.

use std::cmp::Reverse;

use super::Evidence;
use crate::sources::is_env_example;

/// The ports of databases and similar services, which a server connects to rather than listens on.
pub const OF_OTHERS: &[u16] = &[1433, 3306, 5432, 5672, 6333, 6379, 7687, 9200, 9222, 11434, 27017];

/// The port and the path. The code's default port wins over a README's samples.
pub fn find(evidence: &Evidence<'_>) -> (Option<u16>, Option<String>) {
    let local = pattern!(
        r"http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d{2,5})((?:/[\w-]+)*/(?:mcp|sse))\b"
    );
    let readme = evidence.readme_text();
    let urls: Vec<_> = local.captures_iter(readme).collect();
    let mut shown: Vec<u16> = urls.iter().filter_map(|url| url[1].parse().ok()).collect();
    shown.sort_by_cached_key(|port| Reverse(readme.matches(&format!(":{port}")).count()));
    let coded = coded_ports(evidence);
    let (usual_port, usual_path) = fastmcp_defaults(evidence).unzip();
    let port = (shown.iter().find(|port| coded.contains(port)))
        .or_else(|| coded.iter().find(|port| readme.contains(&port.to_string())))
        .or(shown.first())
        .or(coded.first().filter(|first| coded.iter().all(|port| port == *first)));

    let mut paths: Vec<&str> = urls.iter().filter_map(|url| Some(url.get(2)?.as_str())).collect();
    if paths.is_empty() {
        paths.extend(evidence.code.captures(pattern!(r#"["'](/mcp|/sse)/?["']"#)));
    }
    // SSE is the older transport.
    let path = paths.into_iter().min_by_key(|path| path.ends_with("sse"));
    (port.copied().or(usual_port.flatten()), path.or(usual_path.flatten()).map(str::to_owned))
}

/// Finds ports in the code that mentions MCP, or else in the project's settings.
fn coded_ports(Evidence { sources, code, .. }: &Evidence<'_>) -> Vec<u16> {
    let default = pattern!(
        r#"(?:(?:\b|_)(?:PORT|[Pp]ort)\b["']?[^\n\d]{0,50}?(?:[=:,(]|\|\||\?\?|\bor)\s*["']?|\.listen\(|"(?:127\.0\.0\.1|0\.0\.0\.0)?:)(\d{4,5})\b"#
    );
    let ports = |text: &str| -> Vec<u16> {
        // A port with a name of its own, such as `DB_PORT`, is some other program's.
        let is_ours =
            pattern!(r"(?i)(^|[^_a-z]|\b(\w*mcp\w*|http|sse|server|app|listen|default)_?)port\b");
        let lines = text
            .lines()
            .filter(|line| is_ours.is_match(line) || !pattern!(r"(?i)_port\b").is_match(line));
        let found =
            lines.flat_map(|line| default.captures_iter(line)).filter_map(|it| it[1].parse().ok());
        found.filter(|port| !OF_OTHERS.contains(port)).collect()
    };
    let own = code.files.iter().filter(|file| pattern!("(?i)mcp").is_match(&file.text));
    let mut found: Vec<u16> = own.flat_map(|file| ports(&file.text)).collect();
    if found.is_empty() {
        let is_settings = pattern!(r"(?i)(config|settings|constants|env|cli|main|index)[^/]*$");
        let settings = code.files.iter().filter(|file| is_settings.is_match(&file.name));
        found.extend(settings.flat_map(|file| ports(&file.text)));
        let beside = sources.files.iter().filter(|name| {
            !name.contains('/') && (is_env_example(name) || name.starts_with("wrangler."))
        });
        found.extend(beside.filter_map(|it| sources.open(it)).flat_map(|file| ports(&file.text)));
    }
    found
}

/// Returns the default port and path of Python's FastMCP, each only if the code does not set it.
fn fastmcp_defaults(
    Evidence { code, .. }: &Evidence<'_>,
) -> Option<(Option<u16>, Option<&'static str>)> {
    let runs = pattern!(r#"\.run\(\s*(?:transport ?= ?)?["'](streamable-http|http|sse)["']"#);
    let transport = code.captures(runs).min_by_key(|it| *it == "sse")?;
    let sets_port = code.has(pattern!(r"\bport ?="));
    let sets_path = code.has(pattern!(r#"(\b|http_|sse_|mount_)path=|settings\.\w+_path ="#));
    let path = if transport == "sse" { "/sse" } else { "/mcp" };
    Some(((!sets_port).then_some(8000), (!sets_path).then_some(path)))
}
