//! Workspace symbols: items by their names, and routes by the requests that they serve.

use std::path::PathBuf;

use agentsmap_analysis::Database;
use agentsmap_analysis::ide::Symbol;
use agentsmap_protocol::{Method, Route, Section};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{SymbolInformation, SymbolKind};

use crate::lsp::session::Session;
use crate::lsp::view::{Feature, View};
use crate::urls::path_of;

impl Session {
    pub fn symbols(&mut self, query: &str) -> Vec<SymbolInformation> {
        let count = self.projects.len();
        let of_project = |index: usize| self.ask(index, Symbols(query.trim().to_owned()));
        (0..count).filter_map(of_project).flatten().collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Symbols(String);

impl Feature for Symbols {
    type Answer = Vec<SymbolInformation>;

    fn answer(&self, view: &View<'_>) -> Self::Answer {
        let (query, mut found) = (self.0.as_str(), Vec::new());
        let (first, rest) = query.split_once(' ').unwrap_or((query, ""));
        let method = Method::named(&first.to_uppercase());
        let wanted = if method.is_some() { rest.trim_start() } else { query };
        let routes = routes_for(view.db, method, wanted);
        for symbol in view.ide().symbols().into_iter().flat_map(|(_, _, symbols)| symbols) {
            let Symbol { section, name, location, .. } = symbol;
            let is_it = |(url, file): &(&str, PathBuf)| *url == name && *file == location.path;
            // An editor drops each result whose name lacks the letters of the query.
            let name = match method.map(|method| format!("{} {name}", method.as_str())) {
                _ if has_letters(&name, query) => name,
                _ if section != Section::Routes || !routes.iter().any(is_it) => continue,
                Some(request) if has_letters(&request, query) => request,
                _ => format!("{query} → {name}"),
            };
            #[expect(deprecated, reason = "the field must be given")]
            found.extend(view.location(&location).map(|location| SymbolInformation {
                location,
                kind: kind(section),
                container_name: Some(section.heading().to_owned()),
                name,
                tags: None,
                deprecated: None,
            }));
        }
        found
    }
}

/// The URL and the file of each route that `wanted` means. VS Code sends only the first word of
/// `POST /api/teas`, so a method alone means all that serve it.
fn routes_for<'a>(
    db: &'a Database,
    method: Option<Method>,
    wanted: &str,
) -> Vec<(&'a str, PathBuf)> {
    // A single word is a name: as a path, it would find every route like `/:slug`.
    let path = path_of(wanted).ok().filter(|_| wanted.contains('/'));
    let mut routes: Vec<&Route> = Vec::new();
    for guide in db.guides() {
        let is_named = |route: &&Route| {
            method.is_some() && has_letters(&route.url, wanted)
                || wanted.contains('[') && route.file.as_str().contains(wanted)
        };
        routes.extend(guide.facts().routes.iter().filter(is_named));
        let paths =
            path.iter().flat_map(|path| [path.clone(), format!("/{}", path.trim_matches('/'))]);
        let paths = paths.chain(path.iter().flat_map(|path| guide.destinations(path)));
        routes.extend(paths.flat_map(|path| guide.find_route(&path)).map(|found| found.route));
    }
    routes.retain(|route| {
        method.zip(route.methods.as_ref()).is_none_or(|(method, served)| served.contains(&method))
    });
    routes.into_iter().map(|route| (route.url.as_str(), route.file.under(db.root()))).collect()
}

/// Whether `name` has the letters of `query` in that order, ignoring case.
fn has_letters(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}

fn kind(section: Section) -> SymbolKind {
    match section {
        Section::Routes => SymbolKind::INTERFACE,
        Section::Islands => SymbolKind::CLASS,
        Section::Agents => SymbolKind::OBJECT,
        Section::Jobs => SymbolKind::EVENT,
        Section::Env => SymbolKind::CONSTANT,
        _ => SymbolKind::FUNCTION,
    }
}
