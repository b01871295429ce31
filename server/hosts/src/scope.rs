//! A working folder, its project, and the settings that apply to hooks there.

use std::env;
use std::path::{Path, PathBuf};

use agentsmap_analysis::{Content, FileSystem};
use agentsmap_db::config_file::parse_jsonc;
use agentsmap_engine::workspace::{self, Disk};
use agentsmap_protocol::{Inject, Settings};
use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value, json};

const KEYS: [&str; 7] =
    ["threshold", "patterns", "exclude", "cache", "inject", "templates", "sendBack"];

pub struct Scope {
    /// The real path of the working folder.
    pub folder: PathBuf,
    /// The top of the git repository, or else the project's root.
    pub top: PathBuf,
    pub settings: Settings,
    /// Settings that were ignored, each with its fix.
    pub problems: Vec<String>,
    exclude: Vec<Pattern>,
}

/// A glob. Most are plain names or a lone `*`, which need no compiling.
pub struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

impl Scope {
    pub fn of(folder: &Path) -> Result<Self> {
        let folder = workspace::real_folder(folder)?;
        let top = match folder.ancestors().find(|folder| folder.join(".git").exists()) {
            Some(top) => top.to_path_buf(),
            None => workspace::find_root(&folder)?,
        };
        let mut scope =
            Self { folder, top, settings: Settings::default(), problems: vec![], exclude: vec![] };
        scope.read_settings();
        scope.read_variables();
        let plain = |text: &String| Pattern::new(text.trim_start_matches("./").trim_matches('/'));
        scope.exclude = scope.settings.exclude.iter().map(plain).collect();
        Ok(scope)
    }

    /// From the working folder up to the top.
    pub fn upwards(&self) -> impl Iterator<Item = &Path> {
        self.folder.ancestors().take_while(|folder| folder.starts_with(&self.top))
    }

    /// From the top down to the working folder.
    pub fn downwards(&self) -> impl Iterator<Item = &Path> {
        self.upwards().collect::<Vec<_>>().into_iter().rev()
    }

    /// The real path of a file that an agent may be given.
    pub fn admit(&self, path: &Path) -> Option<PathBuf> {
        let real = path.is_file().then(|| dunce::canonicalize(path).ok())??;
        let is_secret = |name: &std::ffi::OsStr| {
            name.eq_ignore_ascii_case(".git")
                || name.to_string_lossy().to_ascii_lowercase().starts_with(".env")
        };
        let is_excluded = |part: &Path| {
            let name = Path::new(part.file_name().unwrap_or_default());
            self.exclude.iter().any(|pattern| pattern.matches(part) || pattern.matches(name))
        };
        let parts = path.strip_prefix(&self.top).ok()?.ancestors();
        let is_refused = real.strip_prefix(&self.top).ok()?.iter().any(is_secret)
            || parts.filter(|part| *part != Path::new("")).any(is_excluded);
        (!is_refused).then_some(real)
    }

    /// A wrong value leaves its default: an agent is better off with the files than without.
    fn read_settings(&mut self) {
        let mut files = self.upwards().map(|folder| folder.join(Settings::FILE_NAME));
        let file = files.find(|file| file.exists());
        drop(files);
        let Some(file) = file else { return };
        let Some(object @ (Value::Object(_) | Value::Null)) = read_json(&file) else {
            let problem = format!("{} is invalid. `agentsmap check` says why", file.display());
            return self.problems.push(problem);
        };
        let mut accepted = Map::new();
        for (key, value) in KEYS.iter().filter_map(|key| Some((*key, object.get(key)?))) {
            if serde_json::from_value::<Settings>(json!({ key: value })).is_ok() {
                accepted.insert(key.to_owned(), value.clone());
            } else {
                let file = file.display();
                self.problems
                    .push(format!("`{key}` in {file} is invalid. `agentsmap check` says why"));
            }
        }
        self.settings = serde_json::from_value(accepted.into()).unwrap_or_default();
    }

    fn read_variables(&mut self) {
        let Self { settings, problems, .. } = self;
        let mut read = |name: &str, form: &str, apply: &mut dyn FnMut(&str) -> Option<()>| {
            let value = env::var(name).unwrap_or_default();
            if !value.trim().is_empty() && apply(value.trim()).is_none() {
                problems.push(format!("{name} is ignored. Set it to {form}"));
            }
        };
        read("AGENTS_MD_INLINE_THRESHOLD", "a whole number", &mut |text| {
            text.parse().ok().map(|lines| settings.threshold = lines)
        });
        read("AGENTS_MD_PATTERNS", "names, with commas between", &mut |text| {
            list(text).map(|names| settings.patterns = names)
        });
        read("AGENTS_MD_EXCLUDE", "names, with commas between", &mut |text| {
            list(text).map(|names| settings.exclude = names)
        });
        read("AGENTS_MD_CACHE", "0 or 1", &mut |text| {
            switch(text).map(|is_on| settings.cache = is_on)
        });
        read("AGENTS_MD_SEND_BACK", "0 or 1", &mut |text| {
            switch(text).map(|is_on| settings.send_back = is_on)
        });
        read("AGENTS_MD_INJECT", "auto, always or never", &mut |text| {
            let inject = serde_json::from_value::<Inject>(text.to_ascii_lowercase().into());
            inject.ok().map(|inject| settings.inject = inject)
        });
    }
}

impl Pattern {
    /// A text that is not a valid glob matches literally.
    pub fn new(text: &str) -> Self {
        let compile = || GlobBuilder::new(text).literal_separator(true).build().ok();
        let glob = (text != "*" && Self::is_glob(text)).then(compile).flatten();
        Self { text: text.to_owned(), glob: glob.map(|glob| glob.compile_matcher()) }
    }

    pub fn is_glob(text: &str) -> bool {
        text.contains(['*', '?', '[', '{'])
    }

    pub fn matches(&self, path: &Path) -> bool {
        path == Path::new(&self.text)
            || (self.text == "*" && path.iter().count() <= 1)
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
    }
}

/// Reads a file, turning every line ending into `\n`.
pub fn read_text(path: &Path) -> Option<String> {
    let Content::Text(text) = Disk.read(path) else { return None };
    Some(text.as_str().replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_json(path: &Path) -> Option<Value> {
    parse_jsonc(&read_text(path)?).ok()
}

/// The strings in a JSON array.
pub fn strings(array: &Value) -> impl Iterator<Item = &str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "0" | "false" | "off" | "no" => Some(false),
        "1" | "true" | "on" | "yes" => Some(true),
        _ => None,
    }
}

fn list(text: &str) -> Option<Vec<String>> {
    let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
    Some(names.map(str::to_owned).collect()).filter(|names: &Vec<_>| !names.is_empty())
}
