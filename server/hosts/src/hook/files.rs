//! Which instruction files apply in a folder.

use std::cell::LazyCell;
use std::fs;
use std::path::{Component, Path, PathBuf};

use agentsmap_protocol::Inject;
use serde::Serialize;

use crate::agents::{Agent, Loading};
use crate::scope::{Pattern, Scope, read_text};
use crate::{import, passages};

const USUAL: [&str; 3] = ["AGENTS.md", ".claude/AGENTS.md", "AGENTS.local.md"];

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InstructionFile {
    /// The absolute path.
    pub path: PathBuf,
    /// The host reads it by itself, or the `inject` setting says so.
    pub loaded_by_host: bool,
    /// The path with all links followed.
    #[serde(skip)]
    pub real: PathBuf,
    /// `None` if it is too large, or cannot be read.
    #[serde(skip)]
    pub text: Option<String>,
    /// What the host lacks of it, if other files or a cut leave it only a part.
    #[serde(skip)]
    pub rest: Option<String>,
}

/// Finds the files, from the root down. A file that several names lead to comes once.
pub fn instruction_files(scope: &Scope, agent: &Agent) -> Vec<InstructionFile> {
    let patterns = scope.settings.patterns.iter().flat_map(|pattern| match pattern.as_str() {
        "AGENTS.md" => USUAL.to_vec(),
        other => vec![other],
    });
    let patterns: Vec<&str> = patterns.collect();
    let mut files: Vec<InstructionFile> = Vec::new();
    for folder in scope.downwards() {
        for path in patterns.iter().flat_map(|pattern| expand(folder, pattern)) {
            if let Some(real) = scope.admit(&path)
                && files.iter().all(|file| file.real != real)
            {
                let loaded_by_host = scope.settings.inject == Inject::Never;
                files.push(InstructionFile {
                    path,
                    loaded_by_host,
                    text: read_text(&real),
                    real,
                    rest: None,
                });
            }
        }
    }
    let loading = if files.is_empty() { Loading::default() } else { (agent.loads)(scope) };
    files.retain(|file| !loading.excluded.contains(&file.real));
    if scope.settings.inject == Inject::Auto {
        compare(&mut files, &loading);
    }
    files
}

fn compare(files: &mut [InstructionFile], loading: &Loading) {
    let texts = LazyCell::new(|| -> Vec<String> {
        let texts = loading.files.iter().filter_map(|it| Some((read_text(&it.real)?, it.cut_at)));
        texts
            .map(|(text, cut)| {
                own_text(&text[..text.floor_char_boundary(cut.unwrap_or(usize::MAX))])
            })
            .collect()
    });
    for file in files {
        file.loaded_by_host =
            loading.files.iter().any(|it| it.real == file.real && it.cut_at.is_none());
        if let Some(text) =
            file.text.as_deref().filter(|_| !file.loaded_by_host && !texts.is_empty()).map(own_text)
        {
            let rest = passages::missing(&text, &texts);
            file.loaded_by_host = rest.is_empty() && !text.is_empty();
            file.rest = Some(rest).filter(|rest| rest.len() < text.len() && !rest.is_empty());
        }
    }
}

/// Returns the text without the imports that `migrate` drops from a copy.
fn own_text(text: &str) -> String {
    if !text.contains('@') {
        return text.trim().to_owned();
    }
    import::remove(text, &["@AGENTS.md", "@./AGENTS.md", "@../AGENTS.md"]).trim().to_owned()
}

/// The paths that `pattern` may mean below `folder`. A wildcard stands for part of one name.
pub(super) fn expand(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_path_buf()];
    for component in Path::new(pattern).components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) if Pattern::is_glob(&name.to_string_lossy()) => {
                let pattern = Pattern::new(&name.to_string_lossy());
                let entries = paths.iter().flat_map(fs::read_dir).flatten().flatten();
                let matches = entries.filter(|entry| {
                    let name = entry.file_name();
                    name != "node_modules" && pattern.matches(Path::new(&name))
                });
                paths = matches.map(|entry| entry.path()).collect();
                paths.sort();
            }
            Component::Normal(name) => paths.iter_mut().for_each(|path| path.push(name)),
            _ => return Vec::new(),
        }
    }
    paths
}
