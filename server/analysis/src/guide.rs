//! What a coding agent asks about an app.

use agentsmap_frameworks::Layout;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{App, Section};

use crate::{Database, RouteMatch};

#[derive(Clone, Copy)]
pub struct Guide<'db> {
    db: &'db Database,
    app: AppId,
}

impl Database {
    /// One for each app.
    pub fn guides(&self) -> Vec<Guide<'_>> {
        apps::all(self).iter().map(|&app| Guide { db: self, app }).collect()
    }
}

impl<'db> Guide<'db> {
    pub fn facts(self) -> &'db App {
        apps::facts(self.db, self.app)
    }

    /// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
    pub fn find_route(self, path: &str) -> Vec<RouteMatch<'db>> {
        self.app.framework().find_route(self.db, self.app.root, path)
    }

    /// Each section that the framework has, with the line that says where a new item goes.
    pub fn sections(self) -> &'db [(Section, String)] {
        &self.layout().sections
    }

    /// What the manifest states below the section's table.
    pub fn remarks(self, section: Section) -> impl Iterator<Item = &'db str> {
        self.layout().remarks.iter().filter(move |it| it.0 == section).map(|it| it.1.as_str())
    }

    fn layout(self) -> &'db Layout {
        apps::layout(self.db, self.app)
    }
}
