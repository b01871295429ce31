//! The handlers that a file holds, and the lenses that say what wraps each.

use std::ops::Range;

use agentsmap_code::definition::Definition;
use agentsmap_db::{File, Place, positions};
use agentsmap_frameworks::Served;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_protocol::{Method, Section};

use super::view::{Action, Ide, Lens, Location, Target};
use crate::wrapping;

/// A handler, and where one file shows it.
pub(super) struct Shown<'db> {
    pub app: AppId,
    pub served: Served<'db>,
    pub range: Range<usize>,
    /// The range is the handler's own. Otherwise it is its route's, and the handler is elsewhere.
    pub is_own: bool,
}

impl<'db> Ide<'db> {
    /// The handlers of `section` that are written in `file`, or whose item is, in the order of the text.
    pub(super) fn handlers_in(self, file: File, section: Section) -> Vec<Shown<'db>> {
        let mut found = Vec::new();
        for &app in apps::all(self.db) {
            for served in apps::handlers(self.db, app, section) {
                let is_own = served.handler.place.file == file;
                let range = match is_own {
                    true => Some(self.head_of(&served.handler.place)),
                    false if served.file == file => {
                        let target = Target { app, section, name: &served.name };
                        let mut all = apps::whole(self.db, app).notes.definitions.iter();
                        let item = all.find(|it| target.is(it) && it.place.file == file);
                        item.map(|it| self.head_of(&it.place))
                    }
                    false => None,
                };
                found.extend(range.map(|range| Shown { app, served, range, is_own }));
            }
        }
        found.sort_by_key(|it| it.range.start);
        found
    }

    /// A lens above each route's handler that has a wrapper or a doubt. It leads to the wrappers.
    pub(super) fn wrapper_lenses(self, file: File) -> Vec<Lens> {
        let line = |it: &Shown<'_>| positions::position(self.db, file, it.range.start).0;
        let handlers = self.handlers_in(file, Section::Routes);
        handlers.chunk_by(|a, b| line(a) == line(b)).flat_map(|it| self.on_line(file, it)).collect()
    }

    /// Handlers that share a line get one lens if they are alike. Otherwise each lens says whose it is.
    fn on_line(self, file: File, handlers: &[Shown<'db>]) -> Vec<Lens> {
        let words = |it: &Shown<'_>| wrapping::of_usage(&it.served.handler.usage);
        let first = &handlers[0];
        let is_plain = handlers.iter().all(|it| it.is_own && words(it) == words(first));
        let has_one_url = handlers.iter().all(|it| it.served.name == first.served.name);
        let mut lenses: Vec<Lens> = Vec::new();
        for shown in handlers {
            let Some(words) = words(shown) else { continue };
            let Served { name, handler, .. } = &shown.served;
            let method = handler.method.map_or("any method", Method::as_str);
            let title = match (is_plain, has_one_url) {
                (true, _) => words,
                (false, true) => format!("{method}: {words}"),
                (false, false) => format!("{method} {name}: {words}"),
            };
            let wrappers = handler.usage.wrappers.iter().chain(&handler.usage.maybe);
            let mut places: Vec<_> =
                wrappers.filter_map(|it| self.declaration(&it.definition)).collect();
            places.dedup();
            if places.is_empty() {
                places.push(self.locate(&Place::bytes(file, first.range.clone())));
            }
            if lenses.iter().all(|other| other.title != title) {
                let range = first.range.clone();
                lenses.push(Lens { range, title, action: Action::Reveal(places) });
            }
        }
        lenses
    }

    /// `None` for what a package defines.
    pub(super) fn declaration(self, definition: &Definition) -> Option<Location> {
        Some(self.locate(&definition.place(self.db)?))
    }
}
