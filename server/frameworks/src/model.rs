//! What a framework says of an app: its facts, its handlers and its sections.

use std::sync::Arc;

use agentsmap_code::usage::Handler;
use agentsmap_db::{File, Notes, project};
use agentsmap_protocol::{App, Column, Placement, RouteKind, Section};
use agentsmap_text::Markers;

use crate::{Db, Prose};

/// What an adapter says about an app.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Model {
    pub facts: Arc<App>,
    pub notes: Notes,
    /// False if running modules could add to the facts or to the manifest.
    pub exact: bool,
}

/// A handler, with the route or the action that it serves.
#[derive(Clone)]
pub struct Served<'db> {
    /// The route's URL, or the action's name.
    pub name: String,
    /// The item's own file. The handler may be defined in another.
    pub file: File,
    pub handler: &'db Handler,
}

impl<'db> Served<'db> {
    /// The handlers that `read` finds in each API route's file. Other sections have none.
    pub fn of_routes(
        db: &'db dyn Db,
        model: &Model,
        section: Section,
        read: impl Fn(File) -> &'db Vec<Handler>,
    ) -> Vec<Self> {
        let routes = model.facts.routes.iter().filter(|_| section == Section::Routes);
        let mut served = Vec::new();
        for route in routes.filter(|route| route.kind == RouteKind::Api) {
            let file = File::behind(db, &route.file.under(project::root(db)));
            let is_listed = |handler: &&Handler| {
                handler.method.zip(route.methods.as_ref()).is_none_or(|(it, all)| all.contains(&it))
            };
            let handlers = read(file).iter().filter(is_listed);
            served.extend(handlers.map(|handler| Self { name: route.url.clone(), file, handler }));
        }
        served
    }
}

/// How an app's manifest is laid out, and where it goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    pub markers: Markers,
    /// Each section that the framework has, with the line that says where a new item goes.
    pub sections: Vec<(Section, Prose)>,
    /// Facts to state below a table.
    pub remarks: Vec<(Section, Prose)>,
    /// What is worth knowing of a section whose rows are left out. Each is true of this app, and not
    /// of every app of its framework.
    pub pointers: Vec<(Section, Prose)>,
    /// The targets that the user wrote in the framework's config.
    pub targets: Option<Vec<String>>,
    /// The config whose plugins rewrite the manifest.
    pub transformer: Option<File>,
    /// The config is broken or has not run yet, so nothing may be written.
    pub is_blocked: bool,
    /// The columns that would say nothing here.
    pub omitted_columns: &'static [Column],
    /// The placement of a section that the settings do not name.
    pub placement: Placement,
}

impl Layout {
    /// For a framework whose code is only read.
    pub fn of_sections(
        sections: Vec<(Section, Prose)>,
        omitted_columns: &'static [Column],
    ) -> Self {
        Self {
            markers: Markers::OURS,
            sections,
            remarks: Vec::new(),
            pointers: Vec::new(),
            targets: None,
            transformer: None,
            is_blocked: false,
            omitted_columns,
            placement: Placement::Auto,
        }
    }
}
