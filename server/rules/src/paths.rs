//! Globs as a rule means them. Paths start at the rule's folder, and have `/` between their parts.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// As in `.gitignore`, a glob without a slash matches at any depth, and a folder stands for its files.
pub struct Globs(Vec<(String, OnceLock<GlobSet>)>);

impl Globs {
    pub fn new<'a>(globs: impl IntoIterator<Item = &'a str>) -> Self {
        let anchored = |glob: &str| {
            let glob = glob.trim_end_matches('/');
            match glob.contains('/') {
                true => glob.trim_start_matches("./").trim_start_matches('/').to_owned(),
                false => format!("**/{glob}"),
            }
        };
        Self(globs.into_iter().map(|it| (anchored(it), OnceLock::new())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|(glob, set)| {
            // To compile a glob takes longer than all else that the hook does.
            let pieces = glob.split(['*', '?', '/']);
            let is_simple = !glob.contains(['[', '{', '\\']);
            let may_match = !is_simple || pieces.into_iter().all(|it| path.contains(it));
            let is_below =
                |folder: &str| path.strip_prefix(folder).is_some_and(|it| it.starts_with('/'));
            is_below(glob.trim_end_matches("/**"))
                || may_match && set.get_or_init(|| compile(glob)).is_match(path)
        })
    }
}

pub(crate) fn fault(glob: &str) -> Option<String> {
    let is_outside = glob.split('/').any(|part| part == "..");
    let invalid = || GlobBuilder::new(glob).build().err().map(|it| it.kind().to_string());
    match glob {
        _ if is_outside => Some("a rule covers only its own folder".to_owned()),
        _ if glob.starts_with('!') => Some("write what to leave out in `except`".to_owned()),
        _ => invalid(),
    }
}

fn compile(glob: &str) -> GlobSet {
    // The brackets of a route's folder are meant as they stand.
    let literal = glob.replace('[', "\0").replace(']', "[]]").replace('\0', "[[]");
    let mut set = GlobSetBuilder::new();
    for pattern in [glob.to_owned(), literal].into_iter().flat_map(|it| [format!("{it}/**"), it]) {
        if let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}

/// The folders of a glob that come before its first wildcard.
pub fn fixed_start(glob: &str) -> &str {
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    match glob.find(['*', '?', '{']) {
        Some(wildcard) => glob[..wildcard].rsplit_once('/').map_or("", |(folders, _)| folders),
        None => glob,
    }
}
