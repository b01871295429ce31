//! Which files are routes, and at which URLs.

use agentsmap_db::File;

use super::config::{self, Config};
use super::files::{self, Router, is_hidden};
use super::metadata;
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct RouteFile {
    pub file: File,
    pub router: Router,
    pub role: Role,
    /// The URL, including the base path.
    pub url: String,
}

/// When several files have one URL, the one whose role is listed first stands for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Page,
    /// A `route` file, which exports its methods.
    Handler,
    /// In `pages/api`: one function for all methods.
    PagesApi,
    Metadata,
    /// A page in a `@slot`.
    Slot,
}

/// Sorted by URL.
#[salsa::tracked]
pub(super) fn route_files(db: &dyn Db, root: File) -> Vec<RouteFile> {
    let config = config::config(db, root);
    let (base, mut found) = (config.base(), Vec::new());
    for router in Router::BOTH {
        for (path, file) in files::scan(db, root, router) {
            let route = match router {
                _ if path.ends_with(".d.ts") => None,
                Router::App => in_app(db, config, &path.replace("%5F", "_"), *file),
                Router::Pages => in_pages(config, path),
            };
            found.extend(route.map(|(role, path)| {
                let url = format!("{base}{path}");
                let url = if url.is_empty() { "/".to_owned() } else { url };
                RouteFile { file: *file, router, role, url }
            }));
        }
    }
    found.sort_by(|a, b| (&a.url, a.role).cmp(&(&b.url, b.role)));
    found
}

fn in_app(db: &dyn Db, config: &Config, path: &str, file: File) -> Option<(Role, String)> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let name = folders.pop()?;
    // An intercepting route shows another route's URL.
    if folders.iter().any(|it| ["(.)", "(..)", "(...)"].iter().any(|mark| it.starts_with(mark))) {
        return None;
    }
    let url = url(folders.iter().copied().filter(|folder| !is_hidden(folder)));
    Some(match config.page_stem(name) {
        Some("page") if folders.iter().any(|it| it.starts_with('@')) => (Role::Slot, url),
        Some("page") => (Role::Page, url),
        Some("route") => (Role::Handler, url),
        _ => {
            let served = metadata::served_as(db, config, file, &folders, name)?;
            (Role::Metadata, format!("{url}/{served}"))
        }
    })
}

fn in_pages(config: &Config, path: &str) -> Option<(Role, String)> {
    let stem = config.page_stem(path)?;
    let stem = if stem == "index" { "" } else { stem.strip_suffix("/index").unwrap_or(stem) };
    let role = match stem.split('/').next() {
        _ if matches!(stem, "_app" | "_document" | "_error") => return None,
        Some("api") => Role::PagesApi,
        _ => Role::Page,
    };
    Some((role, url(stem.split('/').filter(|part| !part.is_empty()))))
}

/// Joins folders into a URL, which is empty for the root.
fn url<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let segment = |part: &str| match part.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(name) if name.starts_with("[...") => "/*?".to_owned(),
        Some(name) if name.starts_with("...") => "/*".to_owned(),
        Some(name) => format!("/:{name}"),
        None => format!("/{part}"),
    };
    parts.map(segment).collect()
}
