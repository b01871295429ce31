//! Nuxt's aliases, and the names that server code uses without importing them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{AutoImport, module};
use agentsmap_db::{File, project};
use agentsmap_packages as packages;
use agentsmap_protocol::normalize;
use agentsmap_syntax::ExprKind;
use heck::ToLowerCamelCase;

use super::config::Config;
use super::layers::{layers, scan};
use crate::Db;

pub(super) const SCRIPTS: [&str; 8] = ["js", "mjs", "cjs", "ts", "mts", "cts", "tsx", "jsx"];

/// The functions of h3 and Nitro that make a handler.
const DEFINERS: [&str; 9] = [
    "cachedEventHandler",
    "defineCachedEventHandler",
    "defineEventHandler",
    "defineHandler",
    "defineLazyEventHandler",
    "defineWebSocketHandler",
    "eventHandler",
    "fromNodeMiddleware",
    "lazyEventHandler",
];
/// A module that gives the server functions with which handlers check a request.
const SESSIONS: (&str, [&str; 2]) = ("nuxt-auth-utils", ["getUserSession", "requireUserSession"]);

#[salsa::tracked]
pub(super) fn aliases(db: &dyn Db, root: File) -> Vec<(String, PathBuf)> {
    let (app, config) = (&layers(db, root)[0], Config::of(db, root));
    let own = [
        ("~", app.src),
        ("@", app.src),
        ("~~", root),
        ("@@", root),
        ("#server", app.server),
        ("#shared", root.child(db, "shared")),
    ];
    let own = own.map(|(name, folder)| (name.to_owned(), folder.path(db).to_owned()));
    let mut all = Vec::new();
    for object in ["nitro.alias", "alias"].into_iter().filter_map(|it| config.get(it).known()) {
        all.extend(config.lookup.entries(object).known.iter().filter_map(|entry| {
            let target = relative_target(&config.lookup, entry.value)?;
            Some((entry.name.to_owned(), normalize(&root.path(db).join(target))))
        }));
    }
    all.extend(own);
    all
}

/// The path in `"./a"`, `resolve("./a")` or `fileURLToPath(new URL("./a", import.meta.url))`.
fn relative_target<'db>(lookup: &Lookup<'db>, value: Value<'db>) -> Option<String> {
    let value = lookup.settle(value)?;
    match &value.expr.kind {
        ExprKind::Str(path) => path.starts_with('.').then(|| path.clone()),
        ExprKind::Call(call) | ExprKind::New(call) => {
            let mut arguments = call.arguments.iter().map(|it| value.part(it));
            lookup.inside(&value, || arguments.find_map(|it| relative_target(lookup, it)))
        }
        _ => None,
    }
}

/// What each layer exports from `server/utils/` and `shared/utils/`, and what packages add.
#[salsa::tracked]
pub(super) fn of_server(db: &dyn Db, root: File) -> BTreeMap<String, AutoImport> {
    let mut found = BTreeMap::new();
    let mut add = |local: &str, specifier: &str, name: &str| {
        let import = AutoImport { specifier: specifier.to_owned(), name: name.to_owned() };
        found.entry(local.to_owned()).or_insert(import);
    };
    for layer in layers(db, root) {
        let [own, mut shared] = [layer.server, layer.root.child(db, "shared")]
            .map(|it| scan(db, root, layer, it.child(db, "utils"), &SCRIPTS));
        shared.retain(|it| !it.stem.contains('/'));
        for file in own.iter().chain(&shared) {
            let specifier = format!("~~/{}", project::in_app(db, root, file.real.path(db)));
            let stem = file.stem.strip_suffix("/index").unwrap_or(&file.stem);
            let default = stem.rsplit('/').next().unwrap_or(stem).to_lower_camel_case();
            for export in module(db, file.real).exports.iter().filter(|it| !it.type_only) {
                let local = if export.name == "default" { &default } else { &export.name };
                add(local, &specifier, &export.name);
            }
        }
    }
    DEFINERS.iter().for_each(|name| add(name, "h3", name));
    if packages::depends_on(db, root, SESSIONS.0) {
        SESSIONS.1.iter().for_each(|name| add(name, SESSIONS.0, name));
    }
    found
}
