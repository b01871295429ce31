//! One project as the editor sees it, with paths and bytes turned into URIs and positions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use agentsmap_analysis::ide::{Ide, Location};
use agentsmap_engine::{Answerer, Question, Snapshot};
use agentsmap_protocol::Code;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::documents::Document;
use super::positions::{Encoding, Lines};
use super::survey::Reach;
use super::uris;

/// A question of an editor's. Like any other, it may be answered in the daemon.
pub trait Feature: Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned;

    const ANSWERER: Answerer = Answerer::of::<InView<Self>>();

    fn answer(&self, view: &View<'_>) -> Self::Answer;
}

/// A feature, with what the session knows that bears on its answer.
#[derive(Serialize, Deserialize)]
pub struct InView<F> {
    pub feature: F,
    pub names: Names,
    pub reach: Reach,
    pub unsaved: BTreeSet<PathBuf>,
    pub is_provisional: bool,
}

pub struct View<'a> {
    pub db: &'a Snapshot,
    pub names: &'a Names,
    pub reach: &'a Reach,
    /// The files whose text in `db` is an editor's unsaved text.
    pub unsaved: &'a BTreeSet<PathBuf>,
    /// It is too early to tell whether a block is up to date.
    pub is_provisional: bool,
}

/// Translates between real paths, which the analysis uses, and the editor's URIs for them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    pub encoding: Encoding,
    /// Each workspace folder: its real path, and the editor's URI.
    pub folders: Vec<(PathBuf, Uri)>,
    pub documents: BTreeMap<PathBuf, Document>,
}

impl<F: Feature> Question for InView<F> {
    type Answer = F::Answer;

    fn answer(&self, db: &Snapshot) -> F::Answer {
        let Self { feature, names, reach, unsaved, is_provisional } = self;
        feature.answer(&View { db, names, reach, unsaved, is_provisional: *is_provisional })
    }
}

impl<'a> View<'a> {
    pub fn ide(&self) -> Ide<'a> {
        Ide::new(self.db)
    }

    /// Whether a finding rests on a plan that the modules are about to change.
    pub fn is_premature(&self, code: Code) -> bool {
        self.is_provisional && (code.is_drift() || code == Code::OverBudget)
    }

    /// Whether the user wants to hear about this file. Instructions are checked in any project, and an
    /// app only once it is opted in.
    pub fn is_wanted(&self, path: &Path) -> bool {
        self.reach.covers(path) || !self.db.has_apps() || self.db.is_document(path)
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

    pub fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(document) = self.documents.get(path) {
            return Some(document.uri.clone());
        }
        let spelled =
            |(real, given): &(PathBuf, Uri)| uris::join(given, path.strip_prefix(real).ok()?);
        self.folders.iter().find_map(spelled).or_else(|| uris::of_path(path))
    }

    pub fn uri_text(&self, path: &Path) -> String {
        self.uri(path).map(|uri| uri.as_str().to_owned()).unwrap_or_default()
    }
}
