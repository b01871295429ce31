//! The pages and endpoints in `pages/`.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Space};
use agentsmap_db::{Fact, File, Finding, Part, Place, project, walk};
use agentsmap_packages as packages;
use agentsmap_protocol::{Code, Method, RelativePath, Route, RouteKind, Section};

use super::config::{config, extension};
use crate::Db;

const PAGES: &[&str] = &["astro", "html", "md", "markdown", "mdown", "mkdn", "mkd", "mdwn"];
const ENDPOINTS: &[&str] = &["js", "ts"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct RouteFile {
    /// The file's path below `pages/`.
    path: String,
    /// The file itself, after any symbolic link is followed.
    pub real: File,
}

#[salsa::tracked]
pub(super) fn routes(db: &dyn Db, root: File) -> Part<Route> {
    let config = config(db, root);
    let pages = config.src.path(db).join("pages");
    Part::of(|notes| {
        let mut found = Vec::new();
        for RouteFile { path, real } in scan(db, root) {
            let url = match url(path) {
                Ok(url) if url.is_empty() && config.base.is_empty() => "/".to_owned(),
                Ok(url) => format!("{}{url}", config.base),
                Err(cause) => {
                    let message = format!(
                        "{cause}, so Astro would not start. Rename it, or start its name with `_`."
                    );
                    notes.report(Code::BadRouteFile, Place::start(*real), message);
                    continue;
                }
            };
            let (kind, methods, place) = if ENDPOINTS.contains(&extension(path)) {
                let (methods, place, findings) = endpoint(db, root, *real);
                notes.findings.extend_from_slice(findings);
                (RouteKind::Api, methods.clone(), place.clone())
            } else {
                (RouteKind::Page, Some(vec![Method::Get]), Place::start(*real))
            };
            notes.define(Section::Routes, &url, place.clone());
            let file = RelativePath::between(project::root(db), &pages.join(path));
            found.push((Route::new(file, url, methods, kind), place));
        }
        found.sort_by(|(a, _), (b, _)| (&a.url, &a.file).cmp(&(&b.url, &b.file)));
        // Routes with parameters may share a URL, each with its own `getStaticPaths`.
        let groups = found.chunk_by(|a, b| a.0.url == b.0.url);
        for group in groups.filter(|it| it.len() > 1 && !it[0].0.url.contains([':', '*'])) {
            for (index, (_, place)) in group.iter().enumerate() {
                let Route { file, url, .. } = &group[usize::from(index == 0)].0;
                let message = format!(
                    "{file} also gives `{url}`, and Astro serves only one. Remove or rename one."
                );
                notes.report(Code::RouteConflict, place.clone(), message);
            }
        }
        found.into_iter().map(|(route, _)| route).collect()
    })
}

/// Astro follows links, and does not ask git.
#[salsa::tracked]
pub(super) fn scan(db: &dyn Db, root: File) -> Vec<RouteFile> {
    let config = config(db, root);
    let is_route = |extension: &str| {
        PAGES.contains(&extension)
            || ENDPOINTS.contains(&extension)
            || (extension == "mdx" && config.has_mdx)
    };
    let pages = File::behind(db, &config.src.path(db).join("pages"));
    let skips = |name: &str| name.starts_with(['_', '.']) && name != ".well-known";
    let files = walk::through_links(db, pages, &skips).into_iter();
    files
        .filter(|(path, _)| is_route(extension(path.rsplit('/').next().unwrap_or(path))))
        .map(|(path, real)| RouteFile { path, real })
        .collect()
}

/// The URL of a file, which is empty for the root. An error says why Astro refuses the path.
fn url(path: &str) -> Result<String, &'static str> {
    let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
    let stem = format!("/{stem}");
    let stem = stem.strip_suffix("/index").unwrap_or(&stem);
    if stem.contains("][") {
        return Err("Two parameters in this path have nothing between them");
    }
    if stem.matches('[').count() != stem.matches(']').count() {
        return Err("The brackets in this path are unbalanced");
    }
    let (mut url, mut left) = (String::new(), stem);
    while let Some((inner, after)) = left.split_once(']') {
        let Some((before, written)) = inner.rsplit_once('[').filter(|it| !it.1.is_empty()) else {
            url.extend([inner, "]"]);
            left = after;
            continue;
        };
        let name = written.strip_prefix("...").unwrap_or(written);
        if name.is_empty()
            || !name.chars().all(|it| it.is_ascii_alphanumeric() || "_$".contains(it))
        {
            return Err(
                "A parameter's name in this path holds more than letters, digits, `_` and `$`",
            );
        }
        let is_alone = before.ends_with('/') && after.is_empty();
        if name != written && extension == "astro" && !after.contains('/') && !is_alone {
            return Err("A rest parameter shares this page's name with other text");
        }
        url.extend(if name == written { [before, ":", name] } else { [before, "*", "?"] });
        left = after;
    }
    Ok(url + left)
}

#[salsa::tracked]
fn endpoint(db: &dyn Db, root: File, file: File) -> (Option<Vec<Method>>, Place, Vec<Finding>) {
    let lookup = Lookup::new(db, file);
    let candidates = [&Method::STANDARD[..], &[Method::Query]].concat();
    let (mut methods, place) = match lookup.export(file, "ALL", Space::Value) {
        Fact::Known((_, place)) => (Some(Method::STANDARD.to_vec()), place),
        _ => lookup.methods(file, &candidates),
    };
    let mut findings = lookup.obstacles();
    if methods.as_ref().is_some_and(Vec::is_empty) {
        let names = || code::module(db, file).exports.iter().map(|export| export.name.as_str());
        if takes_lower_case(db, root) {
            let is_handled = |method: &Method| {
                let lower = method.as_str().to_lowercase();
                names().any(|it| it == lower || it == "all" || (it == "del" && lower == "delete"))
            };
            methods = Some(Method::STANDARD.into_iter().filter(is_handled).collect());
        } else if names().any(|name| name.chars().all(|letter| letter.is_ascii_uppercase())) {
            // Astro serves any method that is exported, such as `PROPFIND`.
            methods = None;
        } else {
            let message = "Astro takes this file as an endpoint, and it has no handler. Export `GET`, `POST`, another method or `ALL`, in capitals, or start the file's name with `_`.";
            findings.push(Finding::new(Code::NoHandler, place.clone(), message.to_owned()));
        }
    }
    (methods, place, findings)
}

/// Before version 4, a handler could be called `get`.
#[salsa::tracked(returns(copy))]
fn takes_lower_case(db: &dyn Db, root: File) -> bool {
    packages::major_version(db, root, "astro").is_some_and(|major| major < 4)
}
