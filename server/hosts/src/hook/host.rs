//! What Claude Code loads by itself: <https://code.claude.com/docs/en/memory#agents-md>.

use std::collections::VecDeque;
use std::env;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};
use serde_json::Value;

use super::scope::{Pattern, read_json, read_text, strings};

const CLAUDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const AGENTS_FILES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
/// The names of the built-in plugin that reads AGENTS.md.
const PLUGINS: [&str; 2] = ["cc-plugin-agents-md@builtin", "agents-md@builtin"];
const FIRST_NATIVE_VERSION: [u32; 3] = [2, 1, 277];
const MAX_IMPORT_HOPS: usize = 4;

/// The real paths of what a conversation that starts in `folder` has without us.
pub fn loaded_files(folder: &Path) -> Vec<PathBuf> {
    let home = etcetera::home_dir().ok().and_then(|home| dunce::canonicalize(home).ok());
    let home = home.unwrap_or_default();
    let config = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    let config = config.map_or_else(|| home.join(".claude"), PathBuf::from);
    let [user, shared, local] = [
        config.join("settings.json"),
        folder.join(".claude/settings.json"),
        folder.join(".claude/settings.local.json"),
    ]
    .map(|file| read_json(&file).unwrap_or_default());

    let above = |names: &[&str]| -> Vec<PathBuf> {
        let paths = folder.ancestors().flat_map(|it| names.iter().map(move |name| it.join(name)));
        paths.filter(|path| path.is_file()).collect()
    };
    let mut files = above(&CLAUDE_FILES);
    let own = [config.join("CLAUDE.md"), home.join(".claude/CLAUDE.md")];
    files.retain(|file| !own.contains(file));
    match mode(&user) {
        Some("managed-only") => return Vec::new(),
        Some("claude-md") => {}
        Some("claude-md-and-agents-md") => files.extend(above(&AGENTS_FILES)),
        _ if files.is_empty() => files = above(&AGENTS_FILES),
        _ => {}
    }
    files.push(config.join("CLAUDE.md"));
    let excludes = [&user, &shared, &local].map(|settings| &settings["claudeMdExcludes"]);
    let excludes: Vec<_> = excludes.into_iter().flat_map(strings).map(Pattern::new).collect();
    files.retain(|file| !excludes.iter().any(|pattern| pattern.matches(file)));
    with_imports(files, &home)
}

/// These built-in subagents start without the project's instructions.
pub fn starts_bare(agent_type: &str) -> bool {
    matches!(agent_type, "Explore" | "Plan")
}

/// The "Project instructions" setting, as it takes effect.
fn mode(settings: &Value) -> Option<&str> {
    let is_off = PLUGINS.iter().any(|id| settings["enabledPlugins"][id] == false);
    if is_off || version().is_some_and(|version| version < FIRST_NATIVE_VERSION) {
        return Some("claude-md");
    }
    PLUGINS
        .iter()
        .find_map(|id| settings["pluginConfigs"][id]["options"]["instructionFiles"].as_str())
}

/// Reads the host's version from `AI_AGENT=claude-code_2-1-280_agent`, or else from its path.
fn version() -> Option<[u32; 3]> {
    let parse = |text: &str| {
        let numbers: Option<Vec<u32>> = text.split(['-', '.']).map(|it| it.parse().ok()).collect();
        numbers?.try_into().ok()
    };
    let agent = env::var("AI_AGENT").unwrap_or_default();
    let program = env::var("CLAUDE_CODE_EXECPATH").unwrap_or_default().replace('\\', "/");
    let after =
        |text: &str, prefix: &str| parse(text.split_once(prefix)?.1.split(['_', '/']).next()?);
    (after(&agent, "claude-code_").or_else(|| after(&agent, "claude-code/")))
        .or_else(|| after(&program, "/claude/versions/"))
        .or_else(|| after(&program, "/claude-code/"))
}

/// The real paths of `files`, and of all that they import.
pub fn with_imports(files: Vec<PathBuf>, home: &Path) -> Vec<PathBuf> {
    let mut queue: VecDeque<_> = files.into_iter().map(|file| (file, 0)).collect();
    let mut loaded = Vec::new();
    while let Some((file, hops)) = queue.pop_front() {
        let Some(real) = dunce::canonicalize(file).ok().filter(|real| !loaded.contains(real))
        else {
            continue;
        };
        let text = read_text(&real).filter(|text| hops < MAX_IMPORT_HOPS && text.contains('@'));
        for import in text.as_deref().map(imports).unwrap_or_default() {
            let beside = || real.parent().unwrap_or(&real).join(&import);
            let path = import.strip_prefix("~/").map_or_else(beside, |rest| home.join(rest));
            queue.push_back((path, hops + 1));
        }
        loaded.push(real);
    }
    loaded
}

/// Each `@path` outside code and comments.
pub fn imports(markdown: &str) -> Vec<String> {
    let (mut imports, mut is_code) = (Vec::new(), false);
    for event in TextMergeStream::new(Parser::new(markdown)) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(text) if !is_code => {
                let paths = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
                imports.extend(paths.filter_map(|path| path.split('#').next()).map(str::to_owned));
            }
            _ => {}
        }
    }
    imports
}
