//! What has been read of a project, which each conclusion draws on.

use super::code::Code;
use super::packages::Packages;
use crate::readme::Readme;
use crate::sources::Sources;

pub struct Evidence<'a> {
    pub sources: &'a Sources,
    pub readme: Readme,
    pub packages: Packages,
    pub code: Code,
}

impl<'a> Evidence<'a> {
    pub fn of(sources: &'a Sources) -> Self {
        let mut readme = sources.readme.as_ref().map(Readme::parse).unwrap_or_default();
        readme.warnings.add_instructions(sources);
        Self { sources, readme, packages: Packages::read(sources), code: Code::read(sources) }
    }

    pub fn readme_text(&self) -> &str {
        self.sources.readme.as_ref().map_or("", |readme| &readme.text)
    }

    pub fn compose(&self) -> Option<&str> {
        self.sources.compose().map(|manifest| manifest.text.as_str())
    }
}

/// Whether `word` is among those of `list`.
pub fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Removes repeats, and keeps the order.
pub fn distinct(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
