//! One project as the editor sees it, with paths and bytes turned into URIs and positions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agentsmap_analysis::Database;
use agentsmap_analysis::ide::{Ide, Location};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::documents::Document;
use super::positions::{Encoding, Lines};

pub struct View<'a> {
    pub db: &'a Database,
    pub names: &'a Names,
}

/// The analysis knows only real paths, and the editor only its own spelling of them.
#[derive(Default)]
pub struct Names {
    pub encoding: Encoding,
    /// Each workspace folder: its real path, and the editor's.
    pub folders: Vec<(PathBuf, PathBuf)>,
    pub documents: BTreeMap<PathBuf, Document>,
}

impl<'a> View<'a> {
    pub fn ide(&self) -> Ide<'a> {
        Ide::new(self.db)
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
    pub fn uri(&self, path: &Path) -> Option<Url> {
        if let Some(document) = self.documents.get(path) {
            return Some(document.uri.clone());
        }
        let spelled = self.folders.iter().find_map(|(real, given)| {
            let below = path.strip_prefix(real).ok()?;
            Some(given.components().chain(below.components()).collect())
        });
        Url::from_file_path(spelled.unwrap_or_else(|| path.to_path_buf())).ok()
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
