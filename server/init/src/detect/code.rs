//! A bounded sample of the product's own source: no tests, examples or comments.

use regex::Regex;

use crate::sources::{Source, Sources};

const MAX_FILES: usize = 250;
const MAX_BYTES: usize = 1_500_000;
const MAX_FILE_BYTES: usize = 100_000;

pub struct Code {
    /// The likely entry points first.
    pub files: Vec<Source>,
    /// The number of source files, read or not, without shell scripts.
    pub count: usize,
}

impl Code {
    pub fn read(sources: &Sources) -> Self {
        let is_central =
            pattern!(r"(?i)(main|index|server|app|cli|config|settings|auth|client|mcp|env)[^/]*$");
        let mut names: Vec<&String> =
            sources.files.iter().filter(|name| is_product(name)).collect();
        names.sort_by_cached_key(|name| !is_central.is_match(name));
        let (mut files, mut bytes) = (Vec::new(), 0);
        for Source { name, text } in names.iter().take(MAX_FILES).filter_map(|it| sources.open(it))
        {
            let text = bare(&text[..text.floor_char_boundary(MAX_FILE_BYTES)], &name);
            bytes += text.len();
            files.push(Source { name, text });
            if bytes > MAX_BYTES {
                break;
            }
        }
        Self { files, count: names.len() }
    }

    pub fn has(&self, pattern: &Regex) -> bool {
        self.files.iter().any(|file| pattern.is_match(&file.text))
    }

    /// The first group of each match.
    pub fn captures<'a>(&'a self, pattern: &'a Regex) -> impl Iterator<Item = &'a str> {
        let found = self.files.iter().flat_map(|file| pattern.captures_iter(&file.text));
        found.filter_map(|groups| Some(groups.get(1)?.as_str()))
    }
}

/// Whether the file is source code of the product itself.
pub fn is_product(path: &str) -> bool {
    let is_code = pattern!(
        r"\.([cm]?[jt]sx?|py|rs|go|rb|php|java|kt|cs|exs?|swift|c|cc|cpp|vue|svelte|dart|lua|zig|hs)$"
    );
    is_code.is_match(path) && !is_aside(path)
}

/// Whether the file only supports the product, as a test or an example does.
pub fn is_aside(path: &str) -> bool {
    let folders = pattern!(
        r"(?i)(^|/)(\.[^/]+|_[^/]*|[^/]*tests?|testing|testdata|spec|e2e|fixtures?|_?examples?|samples?|demos?|bench[^/]*|docs?|website|site|scripts?|fuzz|xtask|hack|playground|static|mocks?)/"
    );
    let files = pattern!(
        r"[._](test|spec|min|d)\.\w+$|(^|/)(test_[^/]*|tests?\.\w+|conf\.py|conftest\.py|setup\.py|noxfile\.py|build\.rs|\.[^/]*|[^/]*\.config\.\w+)$"
    );
    // Below this, the folders spell a package's name.
    let outer = path.split("src/main/").next().unwrap_or(path);
    folders.is_match(outer) || files.is_match(path) || path.starts_with("tools/")
}

fn bare(text: &str, name: &str) -> String {
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or(text);
    let text = match name.ends_with(".py") {
        true => text.split("\"\"\"").step_by(2).collect(),
        false => pattern!(r"(?ms)^[ \t]*/\*.*?\*/").replace_all(text, "").into_owned(),
    };
    let is_code = |line: &&str| {
        let line = line.trim_start();
        !line.starts_with("//") && !line.starts_with("# ") && line.len() < 400
    };
    text.split_inclusive('\n').filter(is_code).collect()
}
