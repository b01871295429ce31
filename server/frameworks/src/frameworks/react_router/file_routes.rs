//! The packages that make routes of a folder's files.

use agentsmap_code::machine::Text;
use agentsmap_db::{File, walk};
use globset::Glob;

use crate::Db;
use crate::servers::join;

const EXTENSIONS: [&str; 6] = ["js", "jsx", "ts", "tsx", "md", "mdx"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub file: File,
    pub path: Text,
    /// The routes around it, outermost first.
    pub parents: Vec<File>,
    /// It adds no URL of its own.
    pub is_layout: bool,
    pub is_conditional: bool,
    /// `prefix` has made the end of `path`, and no route with a path has followed.
    pub is_prefixed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention {
    /// Files, and folders with a `route` file, all at one level.
    Flat,
    /// The same, and a folder whose name ends in `+` holds more.
    Hybrid,
    /// Every folder is a segment, and what starts with `+` is no route.
    Nested,
}

impl Convention {
    pub fn of(package: &str) -> Option<Self> {
        match package {
            "@react-router/fs-routes" | "@remix-run/fs-routes" => Some(Self::Flat),
            "remix-flat-routes" => Some(Self::Hybrid),
            "react-router-auto-routes" => Some(Self::Nested),
            _ => None,
        }
    }

    /// The route's name, with a dot between its segments, if the file at `path` is a route.
    fn name(self, path: &str) -> Option<String> {
        let (path, extension) = path.rsplit_once('.')?;
        let (folders, stem) = path.rsplit_once('/').unwrap_or(("", path));
        let is_main = ["route", "index"].contains(&stem);
        let name = match self {
            _ if !EXTENSIONS.contains(&extension) => return None,
            Self::Flat if folders.is_empty() => stem.to_owned(),
            Self::Flat => Some(folders.to_owned()).filter(|_| is_main && !folders.contains('/'))?,
            Self::Hybrid => {
                let is_flat = folders.is_empty() || folders.ends_with('+');
                let is_named = is_main
                    || ["layout", "page"].contains(&stem)
                    || stem.starts_with('_')
                    || stem.ends_with(".route");
                let stem = if stem == "index" && is_flat {
                    "_index"
                } else {
                    stem.trim_end_matches(".route")
                };
                let stem = if !is_flat && ["route", "layout", "page", "_route"].contains(&stem) {
                    ""
                } else {
                    stem
                };
                let is_aside = stem.ends_with(".server") || stem.ends_with(".client");
                Some(format!("{}.{stem}", folders.replace("+/", ".").replace(['+', '/'], ".")))
                    .filter(|_| (is_flat || is_named) && !is_aside)?
            }
            Self::Nested => {
                let is_aside = path.split('/').any(|it| it.starts_with('+'))
                    || stem.ends_with(".server")
                    || stem.ends_with(".client");
                Some(path.replace('/', ".")).filter(|_| !is_aside)?
            }
        };
        Some(name)
    }
}

pub(super) fn entries(
    db: &dyn Db,
    folder: File,
    convention: Convention,
    ignored: &[String],
    above: &Entry,
) -> Vec<Entry> {
    let ignored: Vec<_> =
        ignored.iter().filter_map(|it| Some(Glob::new(it).ok()?.compile_matcher())).collect();
    let mut files = walk::through_links(db, folder, &|name| name.starts_with('.'));
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let is_ignored = |path: &str| {
        // The flat convention tests a route's folder, and not the file in it.
        let is_flat = convention == Convention::Flat;
        let path = path.split_once('/').filter(|_| is_flat).map_or(path, |it| it.0);
        ignored
            .iter()
            .any(|it| it.is_match(path) || it.is_match(format!("{}/{path}", folder.name(db))))
    };
    let named = files
        .iter()
        .filter(|(path, _)| !is_ignored(path))
        .filter_map(|(path, file)| Some((segments(&convention.name(path)?), *file)));
    let named: Vec<(Vec<String>, File)> = named.collect();

    let is_index =
        |segment: &str| segment == "_index" || convention != Convention::Flat && segment == "index";
    let without_layout = |all: &[String]| -> Vec<String> {
        all.iter()
            .filter(|it| convention == Convention::Flat || *it != "_layout")
            .cloned()
            .collect()
    };
    let entry = |(own, file): &(Vec<String>, File)| {
        let name = without_layout(own);
        let is_parent = |other: &[String]| other.len() < name.len() && name.starts_with(other);
        let parents =
            named.iter().filter(|(other, _)| is_parent(&without_layout(other))).map(|it| it.1);
        let shown = name
            .iter()
            .enumerate()
            .filter(|(at, it)| !(it.starts_with('_') || is_index(it) && at + 1 == name.len()));
        let path: Vec<String> = shown.map(|(_, segment)| url_segment(segment)).collect();
        Entry {
            file: *file,
            path: join(&above.path, &Text::of(&path.join("/"))),
            parents: above.parents.iter().copied().chain(parents).collect(),
            is_layout: name.last().is_none_or(|last| last.starts_with('_') && !is_index(last)),
            is_conditional: above.is_conditional,
            is_prefixed: false,
        }
    };
    named.iter().map(entry).collect()
}

/// Splits at each dot that is not in brackets.
fn segments(name: &str) -> Vec<String> {
    let mut is_escaped = false;
    let parts = name.split(|letter| {
        is_escaped = letter == '[' || is_escaped && letter != ']';
        letter == '.' && !is_escaped
    });
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// `$id` is a parameter, `$` the rest, `(a)` optional, and a final `_` leaves the parent's layout.
fn url_segment(segment: &str) -> String {
    let segment = segment.strip_suffix('_').unwrap_or(segment);
    let optional = segment.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let text = match optional.unwrap_or(segment) {
        "$" => "*".to_owned(),
        text => text.strip_prefix('$').map_or(text.to_owned(), |name| format!(":{name}")),
    };
    text.replace(['[', ']'], "") + if optional.is_some() { "?" } else { "" }
}
