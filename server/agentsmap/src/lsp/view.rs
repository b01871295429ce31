//! One project as the editor sees it, with paths and bytes turned into URIs and positions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentsmap_analysis::Database;
use agentsmap_analysis::ide::{Ide, Location};
use agentsmap_engine::Drafts;
use agentsmap_protocol::Code;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::documents::Document;
use super::positions::{Encoding, Lines};
use super::reach::Reach;

pub struct View<'a> {
    pub db: &'a Database,
    pub names: &'a Names,
    pub reach: &'a Reach,
    pub drafts: &'a Drafts,
    /// It is too early to tell whether a block is up to date.
    pub is_provisional: bool,
}

/// Translates between real paths, which the analysis uses, and the editor's URIs for them.
#[derive(Default)]
pub struct Names {
    pub encoding: Encoding,
    /// Each workspace folder: its real path, and the editor's URI.
    pub folders: Vec<(PathBuf, Url)>,
    pub documents: BTreeMap<PathBuf, Document>,
}

impl<'a> View<'a> {
    pub fn ide(&self) -> Ide<'a> {
        Ide::new(self.db)
    }

    /// Whether a finding rests on a plan that the modules are about to change.
    pub fn is_premature(&self, code: Code) -> bool {
        self.is_provisional && (code.is_drift() || code == Code::OverBudget)
    }

    pub fn lines(&self, path: &Path) -> Lines<'a> {
        Lines::new(self.db.text(path).unwrap_or_default(), self.names.encoding)
    }

    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        let range = self.lines(&location.path).range(&location.range);
        Some(lsp::Location::new(self.names.uri(&location.path)?, range))
    }

    pub fn locations(&self, locations: &[Location]) -> Vec<lsp::Location> {
        locations.iter().filter_map(|location| self.location(location)).collect()
    }
}

impl Names {
    /// Whether `path` is in a workspace folder.
    pub fn holds(&self, path: &Path) -> bool {
        self.folders.iter().any(|(folder, _)| path.starts_with(folder))
    }

    /// Applies the option `evaluate` to one project. `true` covers only projects inside the
    /// workspace folders.
    pub fn vouching(&self, root: &Path, evaluate: Option<bool>) -> Option<bool> {
        evaluate.filter(|is_allowed| !is_allowed || self.holds(root))
    }

    pub fn uri(&self, path: &Path) -> Option<Url> {
        if let Some(document) = self.documents.get(path) {
            return Some(document.uri.clone());
        }
        let spelled = self.folders.iter().find_map(|(real, given)| {
            let below = path.strip_prefix(real).ok()?;
            let mut uri = given.clone();
            uri.path_segments_mut()
                .ok()?
                .pop_if_empty()
                .extend(below.iter().map(|part| part.to_string_lossy()));
            Some(uri)
        });
        spelled.or_else(|| Url::from_file_path(path).ok())
    }

    pub fn uri_text(&self, path: &Path) -> String {
        self.uri(path).map(String::from).unwrap_or_default()
    }
}

/// The real path of a file, which need not exist.
pub fn real_path(uri: &Url) -> Option<PathBuf> {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?;
    path.ancestors().find_map(|known| {
        let (real, rest) = (dunce::canonicalize(known).ok()?, path.strip_prefix(known).ok()?);
        Some(real.components().chain(rest.components()).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_letter_keeps_the_editors_spelling() {
        for given in ["file:///c%3A/th%c3%a9", "file:///C:/shop/"] {
            let folders = vec![("/real".into(), Url::parse(given).unwrap())];
            let uri = Names { folders, ..Names::default() }.uri_text(Path::new("/real/a b/#.ts"));
            assert_eq!(uri, format!("{}/a%20b/%23.ts", given.trim_end_matches('/')));
        }
    }
}
