//! What a coding agent asks about an app.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use agentsmap_code::imports;
use agentsmap_db::File;
use agentsmap_frameworks::Layout;
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_manifest as manifest;
use agentsmap_protocol::{App, Described, Rewrite, Route, Section};

use crate::audit::{self, Audit, Wanted};
use crate::{Database, RouteMatch, rewriting};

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

    /// The facts with the islands, which [`Self::facts`] may lack.
    pub fn all_facts(self) -> &'db App {
        &apps::whole(self.db, self.app).facts
    }

    /// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
    pub fn find_route(self, path: &str) -> Vec<RouteMatch<'db>> {
        apps::find_route(self.db, self.app, path)
    }

    /// The paths to which the config's rewrites and redirects may send a request for `path`.
    pub fn destinations(self, path: &str) -> Vec<String> {
        let mut found = Vec::new();
        for rewrite in &self.facts().rewrites {
            let Some(destination) = rewriting::destination(rewrite, path) else { continue };
            found.push(destination);
            if !rewrite.conditional {
                break;
            }
        }
        found
    }

    /// Each section that the framework has, with the line that says where a new item goes.
    pub fn sections(self) -> Vec<(Section, String)> {
        self.layout().sections.iter().map(|it| (it.0, manifest::markdown(&it.1))).collect()
    }

    /// What the manifest states below the section's table.
    pub fn remarks(self, section: Section) -> impl Iterator<Item = String> {
        self.layout()
            .remarks
            .iter()
            .filter(move |it| it.0 == section)
            .map(|it| manifest::markdown(&it.1))
    }

    /// How the section's handlers are written, as paragraphs of Markdown.
    pub fn conventions(self, section: Section) -> Vec<String> {
        manifest::conventions::paragraphs(self.db, self.app, section)
    }

    /// A sentence for each thing that may send a request for `path` elsewhere.
    pub fn reroutes(self, path: &str) -> Vec<String> {
        let rewrites = self.facts().rewrites.iter();
        let first =
            rewrites.filter(|it| !it.conditional).find(|it| Rewrite::may_match(&it.source, path));
        let of_config = first
            .and_then(|it| Some(format!("In {}, `{}` is {}.", it.file, it.source, it.detail()?)));
        let others = self.app.framework().reroutes(self.db, self.app.root);
        of_config.into_iter().chain(others.iter().map(manifest::markdown)).collect()
    }

    /// Which items of `section` have a handler with the wanted wrappers and calls.
    pub fn audit(self, section: Section, wanted: Wanted<'_>) -> Audit<'db> {
        audit::of(self.db, self.app, section, wanted)
    }

    /// The routes whose code loads the file at `path`, however indirectly.
    pub fn routes_reaching(self, path: &Path) -> Vec<&'db Route> {
        let (db, frames) = (self.db, self.app.framework().parts().frames);
        let mut importers: HashMap<File, Vec<File>> = HashMap::new();
        for &file in apps::files(db, self.app) {
            imports(db, file).iter().for_each(|it| importers.entry(*it).or_default().push(file));
        }
        let (mut reaching, mut pending) = (HashSet::new(), vec![File::behind(db, path)]);
        while let Some(file) = pending.pop() {
            if reaching.insert(file) {
                pending.extend(importers.remove(&file).unwrap_or_default());
            }
        }
        let reaches = |route: &&Route| {
            reaching.contains(&File::behind(db, &route.file.under(db.root())))
                || frames
                    .iter()
                    .flat_map(|it| it.companions(db, self.app.root, route))
                    .any(|it| reaching.contains(&it))
        };
        self.facts().routes.iter().filter(reaches).collect()
    }

    fn layout(self) -> &'db Layout {
        apps::layout(self.db, self.app)
    }
}
