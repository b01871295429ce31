//! A server inside another app: behind a catch-all route, or in front of the app as its own server.

use agentsmap_code::head;
use agentsmap_db::{File, project};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_protocol::{Method, Route, RouteKind, Section};

use crate::frameworks::INNER_SERVERS;
use crate::library::{AppCode, Assembly, Library};
use crate::routing::RouteMatch;
use crate::servers::{Description, Table, entries, trace};
use crate::{Db, Served};

pub(super) struct InnerServers;

#[derive(PartialEq)]
struct Inner {
    description: &'static Description,
    /// The catch-all that hands requests over. A server in front of the app has none.
    gate: Option<Route>,
    table: Table,
}

impl Library for InnerServers {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        for inner in all(db, app) {
            let routes = inner.table.routes(db, &mut assembly.notes);
            assembly.facts.routes.extend(routes);
            assembly.facts.routes.sort_by(|a, b| a.url.cmp(&b.url));
        }
    }

    fn handlers<'db>(
        &self,
        db: &'db dyn Db,
        app: AppCode<'db>,
        section: Section,
    ) -> Vec<Served<'db>> {
        all(db, app)
            .iter()
            .filter(|_| section == Section::Routes)
            .flat_map(|it| it.table.served())
            .collect()
    }

    fn reroute<'db>(
        &self,
        db: &'db dyn Db,
        app: AppCode<'db>,
        routes: &'db [Route],
        path: &str,
        found: Vec<RouteMatch<'db>>,
    ) -> Vec<RouteMatch<'db>> {
        let gets_it = |inner: &&Inner| {
            inner
                .gate
                .as_ref()
                .is_none_or(|gate| found.first().is_some_and(|it| it.route.url == gate.url))
        };
        let inside = all(db, app)
            .iter()
            .filter(gets_it)
            .flat_map(|it| it.table.find(db, routes, path, it.description.order));
        // A server in front of the app often passes all else on with a catch-all of its own.
        let inside: Vec<_> =
            inside.filter(|it| found.is_empty() || !it.route.url.starts_with("/*")).collect();
        if inside.is_empty() { found } else { inside }
    }
}

fn all<'db>(db: &'db dyn Db, app: AppCode<'_>) -> &'db [Inner] {
    // An app that is itself a server has no such routes.
    let is_server = app.framework.is_server();
    let routes = app.framework.model(db, app.root).facts.routes.iter().filter(|_| !is_server);
    let gates = routes
        .filter(|it| it.kind == RouteKind::Api && it.url.trim_end_matches('?').ends_with('*'));
    let gates = gates.map(|it| (it.url.clone(), it.file.clone(), it.methods.clone())).collect();
    if is_server { &[] } else { inners(db, app.root, gates) }
}

#[salsa::tracked]
fn inners(
    db: &dyn Db,
    root: File,
    gates: Vec<(String, agentsmap_protocol::RelativePath, Option<Vec<Method>>)>,
) -> Vec<Inner> {
    let mut found = Vec::new();
    for description in INNER_SERVERS {
        let is_used =
            description.makers.iter().any(|it| packages::depends_on(db, root, it.package));
        if is_used && !entries(db, root).is_empty() {
            let table = trace(db, root, description, entries(db, root).clone()).clone();
            found.push(Inner { description, gate: None, table });
        }
        for (url, path, methods) in &gates {
            let file = File::behind(db, &path.under(project::root(db)));
            if !is_near(db, file, description) {
                continue;
            }
            // The server sees the whole URL, so only its routes below the catch-all can be reached.
            let (mut table, prefix) = (
                trace(db, root, description, vec![file]).clone(),
                url.trim_end_matches(['*', '?']),
            );
            table.declared.retain_mut(|it| {
                it.methods.iter_mut().for_each(|own| {
                    own.retain(|it| methods.as_ref().is_none_or(|all| all.contains(it)))
                });
                let is_below = format!("{}/", it.url).starts_with(prefix)
                    || it.url.starts_with(Route::UNKNOWN_PART);
                is_below && it.methods.as_ref().is_none_or(|it| !it.is_empty())
            });
            let gate = Route::new(path.clone(), url.clone(), methods.clone(), RouteKind::Api);
            found.push(Inner { description, gate: Some(gate), table });
        }
    }
    found.retain(|inner| !inner.table.declared.is_empty());
    found
}

/// Whether the file, or one that it imports itself, imports the framework.
fn is_near(db: &dyn Db, file: File, description: &Description) -> bool {
    let packages = description.logged_packages();
    let mut loads = [file]
        .into_iter()
        .chain(agentsmap_code::imports(db, file).iter().copied())
        .filter_map(|it| head(db, it))
        .flat_map(|it| &it.loads);
    loads.any(|specifier| packages.contains(&workspace::split_specifier(specifier).0))
}
