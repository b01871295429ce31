//! What Nitro serves from `server/`: endpoints, and the middleware before them.

use std::sync::LazyLock;

use agentsmap_code::usage::{self, Handler, Use};
use agentsmap_db::{File, Part, Place};
use agentsmap_protocol::{Method, Middleware, Section};
use regex::{Captures, Regex};

use super::imports::SCRIPTS;
use super::layers::{Scanned, layers, scan};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Endpoint {
    pub file: Scanned,
    /// It is without the base path, and empty for the root.
    pub url: String,
    /// The method that ends the file's name, as it is written there.
    suffix: Option<String>,
    /// The kind of build that alone has it, such as `dev`.
    pub build: Option<String>,
}

impl Endpoint {
    pub fn method(&self) -> Option<Method> {
        Method::named(&self.suffix.as_ref()?.to_uppercase())
    }
}

#[salsa::tracked]
pub(super) fn endpoints(db: &dyn Db, root: File) -> Vec<Endpoint> {
    let mut found: Vec<Endpoint> = Vec::new();
    for (folder, prefix) in [("api", "/api"), ("routes", "")] {
        for layer in layers(db, root) {
            for file in scan(db, root, layer, layer.server.child(db, folder), &SCRIPTS) {
                let new = endpoint(prefix, file);
                let is_same = |it: &Endpoint| {
                    (&it.url, &it.suffix, &it.build) == (&new.url, &new.suffix, &new.build)
                };
                if !found.iter().any(is_same) {
                    found.push(new);
                }
            }
        }
    }
    found
}

fn endpoint(prefix: &str, file: Scanned) -> Endpoint {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\([^(/]+\)/|\[(?<rest>\.{3})\w*\]|\[(?<name>[^/\]]+)\]").expect("it is valid")
    });
    let path = PARTS.replace_all(&file.stem, |it: &Captures<'_>| match it.name("name") {
        Some(name) => format!(":{}", name.as_str()),
        None => it.name("rest").map_or("", |_| "*").to_owned(),
    });
    let path = format!("{prefix}/{path}");
    let (path, build) = split_suffix(&path, "dev prod prerender");
    let (path, suffix) = split_suffix(path, "connect delete get head options patch post put trace");
    let url = match path.strip_suffix("/index").unwrap_or(path) {
        "/*" => "/*?",
        url => url,
    };
    Endpoint { url: url.to_owned(), suffix, build, file }
}

fn split_suffix<'a>(path: &'a str, suffixes: &str) -> (&'a str, Option<String>) {
    let split = path.rsplit_once('.').filter(|(_, last)| suffixes.split(' ').any(|it| it == *last));
    split.map_or((path, None), |(path, suffix)| (path, Some(suffix.to_owned())))
}

/// The default export. `method` is the one that the file's name limits it to.
#[salsa::tracked]
pub(super) fn handlers(db: &dyn Db, file: File, method: Option<Method>) -> Vec<Handler> {
    let mut handlers = usage::of_default_export(db, file).clone();
    handlers.retain(|it| it.method.zip(method).is_none_or(|(own, only)| own == only));
    for handler in &mut handlers {
        handler.method = handler.method.or(method);
        let usage = &mut handler.usage;
        let is_one_of = |it: &Use, names: &[&str]| {
            it.definition.file().is_none() && names.contains(&it.definition.name.as_str())
        };
        // What is inside a cached handler does not run for a request that the cache answers.
        let cached = ["cachedEventHandler", "defineCachedEventHandler"];
        if let Some(at) = usage.wrappers.iter().position(|it| is_one_of(it, &cached)) {
            usage.maybe.extend(usage.wrappers.split_off(at + 1));
        }
        // The function that a lazy handler is given only makes the real one.
        let lazy = ["defineLazyEventHandler", "lazyEventHandler"];
        usage.is_doubted |= usage.wrappers.iter().any(|it| is_one_of(it, &lazy));
        let plain = ["defineEventHandler", "defineHandler", "eventHandler"];
        usage.wrappers.retain(|it| !is_one_of(it, &plain));
        usage.maybe.retain(|it| !is_one_of(it, &plain));
    }
    handlers
}

/// Each file of `server/middleware/` runs for every request, in this order.
#[salsa::tracked]
pub(super) fn middleware(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let mut found = Vec::new();
        for layer in layers(db, root) {
            for file in scan(db, root, layer, layer.server.child(db, "middleware"), &SCRIPTS) {
                notes.define(Section::Middleware, &file.stem, Place::start(file.real));
                found.push(Middleware::new(Some(file.stem), file.path));
            }
        }
        found
    })
}
