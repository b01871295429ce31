//! The files of the routes' folder, as a tree of routes.

use agentsmap_code::calls;
use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::machine::Text;
use agentsmap_code::usage::Handler;
use agentsmap_db::{File, Notes, Part, project, walk};
use agentsmap_packages as packages;
use agentsmap_protocol::{Method, Route, RouteKind, Section};
use regex::Regex;

use super::config::config;
use super::id::Id;
use super::options::{Options, options};
use crate::servers::join;
use crate::{Db, vite};

const EXTENSIONS: [&str; 4] = ["js", "jsx", "ts", "tsx"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Node {
    pub file: File,
    id: Id,
    /// A `.lazy` file holds its component.
    is_lazy: bool,
}

/// Each file that may be a route, with its path below the folder and without its extension.
#[salsa::tracked]
pub(super) fn scan(db: &dyn Db, root: File) -> Vec<(String, File)> {
    let config = config(db, root);
    let pattern = config.ignored_pattern.as_deref().filter(|it| !it.is_empty());
    let pattern = pattern.and_then(|it| Regex::new(it).ok());
    let skips = |name: &str| {
        name.starts_with('.')
            || !config.ignored_prefix.is_empty() && name.starts_with(&config.ignored_prefix)
            || pattern.as_ref().is_some_and(|it| it.is_match(name))
    };
    let mut files = walk::through_links(db, config.routes, &skips);
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let stem = |(path, file): (String, File)| {
        let (stem, extension) = path.rsplit_once('.')?;
        EXTENSIONS.contains(&extension).then(|| (stem.to_owned(), file))
    };
    files.into_iter().filter_map(stem).collect()
}

/// Whether code says which file has which route.
fn is_virtual(db: &dyn Db, root: File) -> bool {
    config(db, root).renames || scan(db, root).iter().any(|it| it.0.ends_with("__virtual"))
}

/// The routes, each after those that it stands below.
#[salsa::tracked]
pub(super) fn nodes(db: &dyn Db, root: File) -> Vec<Node> {
    let (mut nodes, is_virtual) = (Vec::new(), is_virtual(db, root));
    for (stem, file) in scan(db, root) {
        let Some(options) = options(db, *file) else { continue };
        let eager = stem.strip_suffix(".lazy").or_else(|| stem.strip_suffix("/lazy"));
        let id = match is_virtual {
            true => Id::of_text(options.id.as_deref().unwrap_or_default()),
            false => Id::of_file(eager.unwrap_or(stem)),
        };
        nodes.push(Node { file: *file, id, is_lazy: eager.is_some() });
    }
    nodes.sort_by_key(|it| (it.id.clone(), it.is_lazy));
    nodes.dedup_by(|later, first| {
        let is_same = later.id == first.id;
        first.is_lazy |= is_same && later.is_lazy;
        is_same
    });
    nodes.sort_by_key(|it| it.id.depth());
    nodes
}

/// The routes around `node`, outermost first.
pub(super) fn parents<'a>(nodes: &'a [Node], node: &Node) -> Vec<&'a Node> {
    nodes.iter().filter(|it| node.id.is_below(&it.id)).collect()
}

/// Each route that gets requests, with its URL.
fn answering(db: &dyn Db, root: File) -> Vec<(&Node, &Options, Text)> {
    let nodes = nodes(db, root);
    let paths: Vec<_> = nodes.iter().map(|it| it.id.path()).collect();
    let mut found = Vec::new();
    for (node, path) in nodes.iter().zip(&paths) {
        // An index takes the requests for its parent's URL.
        let has_index =
            nodes.iter().zip(&paths).any(|it| it.1 == path && it.0.id.is_below(&node.id));
        if let (Some(path), Some(options), false) = (path, options(db, node.file), has_index) {
            let url = join(&config(db, root).base, &Text::of(path));
            let text = match url.text.strip_prefix(Text::GAP) {
                Some(_) => url.text.clone(),
                None => format!("/{}", url.text.trim_start_matches('/')),
            };
            found.push((node, options, url.with(text.replace(Text::GAP, Route::UNKNOWN_PART))));
        }
    }
    found
}

#[salsa::tracked]
pub(super) fn routes(db: &dyn Db, root: File) -> Part<Route> {
    Part::of(|notes| {
        add_doubts(db, root, notes);
        let mut routes = Vec::new();
        for (node, options, url) in answering(db, root) {
            let is_page = options.has_component || node.is_lazy || !options.has_handlers;
            let takes = |method: &Method| {
                let mut own = options.handlers.iter().map(|it| it.method);
                is_page && *method == Method::Get || own.any(|it| it.is_none_or(|it| it == *method))
            };
            let methods = Method::STANDARD.into_iter().filter(takes).collect();
            notes.define(Section::Routes, &url.text, options.place.clone());
            let route = Route::new(
                project::relative(db, node.file).clone(),
                url.text,
                options.doubt.is_none().then_some(methods),
                if is_page { RouteKind::Page } else { RouteKind::Api },
            );
            routes.push(Route { defaults: url.defaults, ..route });
        }
        routes.sort_by(|a, b| (&a.url, &a.file).cmp(&(&b.url, &b.file)));
        routes
    })
}

fn add_doubts(db: &dyn Db, root: File, notes: &mut Notes) {
    let config = config(db, root);
    let mut doubt =
        |file: File, reason: &str| notes.doubt(Section::Routes, file, reason.to_owned());
    let file = config.file.unwrap_or_else(|| packages::package_file(db, root));
    config.doubts.iter().for_each(|reason| doubt(file, reason));
    if is_virtual(db, root) {
        doubt(file, "routes are taken from their IDs, since options or code place their files");
    }
    if config.ignored_pattern.as_deref().is_some_and(|it| Regex::new(it).is_err()) {
        doubt(file, "`routeFileIgnorePattern` is not understood");
    }
    if let Some(file) = vite::script(db, config.src, "router").filter(|it| rewrites(db, *it)) {
        doubt(file, "`rewrite` may send other URLs to the routes");
    }
    for node in nodes(db, root) {
        let Some(options) = options(db, node.file) else { continue };
        let unread = options.middleware.is_partial.then_some("its middleware could not be read");
        options.doubt.or(unread).into_iter().for_each(|reason| doubt(node.file, reason));
    }
}

#[salsa::tracked(returns(copy))]
fn rewrites(db: &dyn Db, file: File) -> bool {
    let lookup = Lookup::in_flows(db, file);
    let sites = calls::named(db, file, &["createRouter", "createTanStackRouter"]);
    let mut options = sites.iter().filter_map(|it| it.call().arguments.first());
    options.any(|it| lookup.property(Value::new(file, it), "rewrite").known().is_some())
}

/// Each handler with its URL and file, inside the middleware of its route and of those around it.
#[salsa::tracked]
pub(super) fn handlers(db: &dyn Db, root: File) -> Vec<(String, File, Handler)> {
    let mut found = Vec::new();
    for (node, own, url) in answering(db, root) {
        for mut handler in own.handlers.iter().cloned() {
            own.middleware.wrap(&mut handler.usage);
            for parent in parents(nodes(db, root), node).into_iter().rev() {
                options(db, parent.file)
                    .iter()
                    .for_each(|it| it.middleware.wrap(&mut handler.usage));
            }
            found.push((url.text.clone(), node.file, handler));
        }
    }
    found
}
