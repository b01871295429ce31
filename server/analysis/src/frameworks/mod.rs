//! One adapter for each framework. A new one is a folder here and a line in [`FRAMEWORKS`].

mod astro;
mod next;
mod patties;
mod sveltekit;

use std::path::PathBuf;

use agentsmap_protocol::Section;
use agentsmap_protocol::evaluation::Task;

use crate::database::Db;
use crate::inputs::File;
use crate::manifest::Markers;
use crate::model::Model;
use crate::routing::{self, RouteMatch};

pub(crate) const FRAMEWORKS: &[&dyn Framework] =
    &[&patties::Patties, &next::Next, &sveltekit::SvelteKit, &astro::Astro];

/// In each method, `root` is the app's folder.
pub(crate) trait Framework: Sync {
    /// As people write it.
    fn title(&self) -> &'static str;

    fn detect(&self, db: &dyn Db, root: File) -> bool;

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model;

    fn layout<'db>(&self, db: &'db dyn Db, root: File) -> &'db Layout;

    /// Whether the section's opening line already tells a reader that `name` lives in `file`,
    /// which is relative to the app.
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool;

    /// The files worth parsing ahead of time.
    fn sources(&self, db: &dyn Db, root: File) -> Vec<Source>;

    /// All that the app's facts are read from.
    fn reach(&self, db: &dyn Db, root: File) -> Reach;

    /// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        routing::most_specific(&self.model(db, root).facts.routes, path)
    }

    /// What an import such as `$lib/x` stands for, where no tsconfig says so in a fresh checkout.
    /// It must not follow imports itself, which would ask it again.
    fn alias(&self, _db: &dyn Db, _root: File, _specifier: &str) -> Option<PathBuf> {
        None
    }

    /// The section whose names may stand after the source text `before`.
    fn expects(&self, _before: &str) -> Option<Section> {
        None
    }

    /// The modules that a worker must run.
    fn modules(&self, _db: &dyn Db, _root: File) -> Vec<(File, Task)> {
        Vec::new()
    }
}

pub(crate) struct Source {
    pub file: File,
    /// It defines an item, so it is parsed whatever it holds.
    pub is_item: bool,
}

pub(crate) struct Reach {
    /// The app's code, with what it imports.
    pub files: Vec<File>,
    /// The folders that its router searches, through links too.
    pub routers: Vec<File>,
    /// The folders that are searched for its other code.
    pub code: Vec<File>,
    /// What either search leaves out.
    pub skipped: Vec<File>,
}

/// How an app's manifest is laid out, and where it goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Layout {
    pub markers: Markers,
    /// Each section that the framework has, with the line that says where a new item goes.
    pub sections: Vec<(Section, String)>,
    /// Facts to state below a table.
    pub remarks: Vec<(Section, String)>,
    /// The targets that the user wrote in the framework's config.
    pub targets: Option<Vec<String>>,
    /// The config whose plugins rewrite the manifest.
    pub hooks: Option<File>,
    /// The config is broken or has not run yet, so nothing may be written.
    pub is_blocked: bool,
    /// The headings of the columns that would say nothing here.
    pub omitted_columns: &'static [&'static str],
}

impl Layout {
    /// For a framework whose code is only read.
    pub fn of_sections(
        sections: Vec<(Section, String)>,
        omitted_columns: &'static [&'static str],
    ) -> Self {
        Self {
            markers: Markers::OURS,
            sections,
            remarks: Vec::new(),
            targets: None,
            hooks: None,
            is_blocked: false,
            omitted_columns,
        }
    }
}
