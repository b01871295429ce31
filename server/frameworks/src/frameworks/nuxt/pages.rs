//! The pages in `pages/`, with the paths that `definePageMeta` gives them.

use std::sync::LazyLock;

use agentsmap_code::calls;
use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_db::{Fact, File};
use agentsmap_protocol::Route;
use regex::{Captures, Regex};

use super::config::Config;
use super::layers::{Scanned, layers, scan};
use crate::Db;

const EXTENSIONS: [&str; 6] = ["vue", "js", "jsx", "mjs", "ts", "tsx"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Page {
    pub file: Scanned,
    /// The names in its path, without groups. Those of a parent page start its children's.
    names: Vec<String>,
}

impl Page {
    pub fn is_below(&self, other: &Self) -> bool {
        self.names.len() > other.names.len() && self.names.starts_with(&other.names)
    }
}

/// The paths in a page's `definePageMeta`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Meta {
    path: Option<String>,
    aliases: Vec<String>,
    pub is_partial: bool,
}

#[salsa::tracked]
pub(super) fn pages(db: &dyn Db, root: File) -> Vec<Page> {
    let config = Config::of(db, root);
    let mut found: Vec<Page> = Vec::new();
    if config.is_false("pages") || config.is_false("pages.enabled") {
        return found;
    }
    for layer in layers(db, root) {
        let earlier = found.len();
        for file in scan(db, root, layer, layer.pages, &EXTENSIONS) {
            let stem = file.stem.trim_end_matches(".client").trim_end_matches(".server");
            let is_group = |name: &&str| name.starts_with('(') && name.ends_with(')');
            let names: Vec<String> =
                stem.split('/').filter(|it| !is_group(it)).map(str::to_owned).collect();
            // `a@side.vue` fills a named view of the page `a.vue`.
            let is_view = names.last().is_some_and(|it| it.rfind('@').is_some_and(|at| at > 0));
            let is_hidden = stem.split('/').any(|it| it.starts_with('.'));
            if !is_view && !is_hidden && found[..earlier].iter().all(|it| it.names != names) {
                found.push(Page { file, names });
            }
        }
    }
    found
}

/// The URLs of `page`, one of `all`, without the base path. That of the root is empty.
pub(super) fn urls(db: &dyn Db, all: &[Page], page: &Page) -> Vec<String> {
    let own = meta(db, page.file.real);
    let parent = all.iter().filter(|it| page.is_below(it)).max_by_key(|it| it.names.len());
    let above = parent.map_or_else(|| vec![String::new()], |it| urls(db, all, it));
    let names = &page.names[parent.map_or(0, |it| it.names.len())..];
    let of_names = || {
        let segments: Vec<_> =
            names.iter().filter(|it| *it != "index").map(|it| segment(it)).collect();
        segments.join("/")
    };
    let mut urls = Vec::new();
    for path in [&own.path.clone().unwrap_or_else(of_names)].into_iter().chain(&own.aliases) {
        let starts = if path.starts_with('/') { &[String::new()][..] } else { &above[..] };
        for start in starts {
            let url = format!("{start}/{}", path.trim_start_matches('/'));
            let url = url.trim_end_matches('/').to_owned();
            urls.extend((!urls.contains(&url)).then_some(url));
        }
    }
    // Each level of aliases multiplies the URLs.
    const MAX_URLS: usize = 64;
    urls.truncate(MAX_URLS);
    urls
}

/// `[a]` is a parameter, `[[a]]` an optional one, and `[...a]` or `[a]+` the rest.
fn segment(name: &str) -> String {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\([^)]*\)|(?<open>\[\[?)(?<rest>\.{3})?(?<name>[^\]]*)\]\]?(?<many>\+)?")
            .expect("it is valid")
    });
    let replaced = PARTS.replace_all(name, |it: &Captures<'_>| {
        let Some(open) = it.name("open") else { return String::new() };
        let optional = if open.len() == 2 { "?" } else { "" };
        let name =
            it["name"].replace(|it: char| !it.is_ascii_alphanumeric() && !"_.".contains(it), "");
        match (it.name("rest"), it.name("many")) {
            (Some(_), _) => "*?".to_owned(),
            (_, Some(_)) => format!("*{optional}"),
            _ => format!(":{name}{optional}"),
        }
    });
    replaced.into_owned()
}

#[salsa::tracked]
pub(super) fn meta(db: &dyn Db, file: File) -> Meta {
    let sites = calls::named(db, file, &["definePageMeta"]);
    let Some(options) = sites.first().and_then(|it| it.call().arguments.first()) else {
        return Meta::default();
    };
    let (lookup, options) = (Lookup::in_flows(db, file), Value::new(file, options));
    let path = lookup.property(options, "path").and_then(|it| lookup.string(it));
    let aliases: Vec<Option<String>> = match lookup.property(options, "alias") {
        Fact::Known(alias) => match lookup.items(alias).known() {
            Some(items) => items.iter().map(|it| lookup.string(it.value).known()).collect(),
            None => vec![lookup.string(alias).known()],
        },
        Fact::Absent => Vec::new(),
        Fact::Unknown => vec![None],
    };
    Meta {
        is_partial: path.is_unknown() || aliases.contains(&None),
        path: match path {
            Fact::Known(path) => Some(of_vue_router(&path)),
            Fact::Absent => None,
            Fact::Unknown => Some(format!("/{}", Route::UNKNOWN_PART)),
        },
        aliases: aliases.iter().flatten().map(|it| of_vue_router(it)).collect(),
    }
}

/// Vue Router writes a parameter's pattern in parentheses, and then `?`, `*` or `+`.
fn of_vue_router(path: &str) -> String {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?<name>:\w+)(?<pattern>\((?:\\.|[^\\)])*\))?(?<count>[?*+]?)")
            .expect("it is valid")
    });
    let replaced = PARAMETER.replace_all(path, |it: &Captures<'_>| {
        match (it.name("pattern").map(|it| it.as_str()), &it["count"]) {
            (Some("(.*)"), _) | (_, "*") => "*?".to_owned(),
            (Some("(.+)"), _) | (_, "+") => "*".to_owned(),
            (_, optional) => format!("{}{optional}", &it["name"]),
        }
    });
    replaced.into_owned()
}
