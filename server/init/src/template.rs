//! Words the introduction. A project's text goes in as data, escaped, and is never a template.

use std::path::Path;

use agentsmap_analysis::all_markers;
use agentsmap_protocol::{McpConfig, ProjectContext, RelativePath};
use agentsmap_text::{Markers, block};
use anyhow::{Context, Result, anyhow, bail, ensure};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use super::readme::{one_line, shorten};
use super::sources::{self, Sources};
use super::{detect, merge};

const BUILT_IN: &[(&str, &str)] = &[
    ("minimal", include_str!("templates/minimal.md")),
    ("standard", include_str!("templates/standard.md")),
    ("enterprise", include_str!("templates/enterprise.md")),
];
/// Stands for a path that would mean nothing in another clone.
const EXTERNAL: &str = "external";
/// Bytes for each list, which keep the whole under 2,000 tokens.
const COMMAND_BYTES: usize = 900;
const NAME_BYTES: usize = 300;

pub struct Template {
    /// The name that is recorded in AGENTS.md.
    pub name: String,
    /// The name that error messages show.
    label: String,
    text: String,
}

impl Template {
    /// A built-in's name, or a path from the working folder.
    pub fn chosen(choice: &str, root: &Path) -> Result<Self> {
        if let Some(template) = Self::built_in(choice) {
            return Ok(template);
        }
        let path = dunce::canonicalize(choice).or_else(|_| dunce::canonicalize(root.join(choice)));
        let path = path.map_err(|error| unreadable(choice, error.kind()))?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let source = sources::read_inside(path.parent().unwrap_or(&path), &file)
            .map_err(|cause| unreadable(choice, cause))?;
        let name = match path.starts_with(root) {
            true => format!("./{}", RelativePath::between(root, &path)),
            false => EXTERNAL.to_owned(),
        };
        Ok(Self { name, label: choice.to_owned(), text: source.text })
    }

    /// Loads the template that AGENTS.md records. That name is untrusted, so it must not lead out
    /// of the project.
    pub fn remembered(name: Option<&str>, root: &Path) -> Result<Self> {
        let name = name.unwrap_or("standard");
        if let Some(template) = Self::built_in(name) {
            return Ok(template);
        } else if name == EXTERNAL {
            bail!(
                "the last run used a template outside the project. Name it again with --template"
            );
        }
        let source = sources::read_inside(root, name).map_err(|cause| unreadable(name, cause))?;
        Ok(Self { name: name.to_owned(), label: name.to_owned(), text: source.text })
    }

    pub fn render(&self, context: &ProjectContext, sources: &Sources) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).build()?);
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        environment.set_fuel(Some(200_000));
        environment.set_debug(true);
        environment.add_filter("code", |text: String| format!("`{}`", text.replace('`', "")));
        for (name, text) in BUILT_IN {
            environment.add_template(name, text)?;
        }
        let variables = minijinja::Value::from(Serde(&variables(context, sources)));
        let text = environment
            .render_named_str(&self.label, &self.text, variables)
            .map_err(|error| anyhow!("{error}. Correct it, or choose another with --template"))
            .with_context(|| format!("cannot use the template {}", self.label))?;

        let has_marker = text.contains(merge::RECORD)
            || all_markers().any(|it| block::find(text.as_bytes(), it) != Ok(None));
        let label = &self.label;
        ensure!(!has_marker, "the template {label} has a marker of agentsmap's. Take it out");
        ensure!(!text.trim().is_empty(), "the template {label} gives no text. Choose another");
        let is_closed = block::splice(text.as_bytes(), Markers::OURS, "").is_ok();
        ensure!(is_closed, "the template {label} leaves a code fence open. Close it");
        Ok(pattern!(r"\n{3,}").replace_all(&text, "\n\n").into_owned())
    }

    fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Some(Self { name: name.to_owned(), label: name.to_owned(), text: (*text).to_owned() })
    }
}

fn unreadable(name: &str, cause: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "cannot read the template {name}: {cause}. Give --template minimal, standard, enterprise \
         or the path of a file"
    )
}

fn variables(context: &ProjectContext, sources: &Sources) -> Value {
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
    let is_check = |command: &&String| {
        pattern!(r"(^|[^=])\b(test|pytest|tox|rspec|lint|typecheck|check|clippy|vet)\b")
            .is_match(command)
            && !pattern!(r"(?i)install|sync|watch|fix|update|docker").is_match(command)
    };
    let mut checks = Vec::from_iter(safe.dev_setup.commands.iter().filter(is_check).cloned());
    keep_safe(&mut checks, 80);
    let mut variables = json!(safe);
    variables["secrets"] = json!(Vec::from_iter(safe.security_keywords.iter().filter(is_name)));
    variables["servesNetwork"] =
        safe.security_keywords.iter().any(|it| it == detect::NETWORK).into();
    variables["checks"] = json!(checks);
    variables["packageManager"] = json!(detect::package_manager(sources));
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
