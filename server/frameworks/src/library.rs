//! What a library may add to an app of any framework.

use agentsmap_code::env::catalog::Catalog;
use agentsmap_db::{File, Notes};
use agentsmap_protocol::{App, Route, Section};

use crate::routing::RouteMatch;
use crate::{Db, Framework, Prose, Served};

/// Each library is asked about every app, and adds nothing to one that does not use it.
pub(crate) trait Library: Sync {
    /// Runs its queries for one file. Several threads call this ahead of time.
    fn prefetch(&self, _db: &dyn Db, _file: File) {}

    /// Adds declarations and reads of env vars to those that the framework found.
    fn declare_env(&self, _db: &dyn Db, _app: AppCode<'_>, _catalog: &mut Catalog) {}

    /// The handlers of the routes that it adds.
    fn handlers<'db>(
        &self,
        _db: &'db dyn Db,
        _app: AppCode<'db>,
        _section: Section,
    ) -> Vec<Served<'db>> {
        Vec::new()
    }

    /// Changes what a request for `path` was `found` to reach, among all of the app's `routes`.
    fn reroute<'db>(
        &self,
        _db: &'db dyn Db,
        _app: AppCode<'db>,
        _routes: &'db [Route],
        _path: &str,
        found: Vec<RouteMatch<'db>>,
    ) -> Vec<RouteMatch<'db>> {
        found
    }

    /// Adds items, findings and sections. It runs whenever any of the app's facts change, so the
    /// work for each file belongs in a query.
    fn extend(&self, _db: &dyn Db, _app: AppCode<'_>, _assembly: &mut Assembly) {}
}

#[derive(Clone, Copy)]
pub(crate) struct AppCode<'a> {
    /// The app's folder.
    pub root: File,
    pub framework: &'static dyn Framework,
    /// The app's code, with what it imports from elsewhere in the project.
    pub files: &'a [File],
}

impl AppCode<'_> {
    pub fn is_python(self, db: &dyn Db) -> bool {
        self.files.first().is_some_and(|it| agentsmap_python::is_python(db, *it))
    }
}

/// An app, as its framework and the libraries earlier in the list have described it.
pub(crate) struct Assembly {
    pub facts: App,
    pub notes: Notes,
    /// The sections that libraries fill, each with the line that says where a new item goes.
    pub sections: Vec<(Section, Prose)>,
    /// What is stated only below a section's rows.
    pub remarks: Vec<(Section, Prose)>,
    /// The ORMs that have given models.
    pub orms: Vec<&'static str>,
}

impl Assembly {
    /// Gives the app a section. If it has that section already, the line stands below the table.
    pub fn open(&mut self, section: Section, line: Prose) {
        if !self.sections.iter().any(|(other, text)| *other == section && *text == line) {
            self.sections.push((section, line));
        }
    }
}
