//! The options of Start's Vite plugin, and of the router's generator.

use std::collections::BTreeSet;

use agentsmap_code::machine::{Machine, Text, Value};
use agentsmap_db::{File, config_file, project};
use agentsmap_protocol::normalize;
use rustc_hash::FxHashSet;

use crate::{Db, vite};

pub(super) const PACKAGES: [&str; 4] =
    ["@tanstack/react-start", "@tanstack/solid-start", "@tanstack/vue-start", "@tanstack/start"];
/// With one of these options, a file's path is not its route's ID.
const RENAMING: [&str; 4] = ["indexToken", "routeFilePrefix", "routeToken", "virtualRouteConfig"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Config {
    pub file: Option<File>,
    pub src: File,
    pub routes: File,
    pub base: Text,
    pub ignored_prefix: String,
    pub ignored_pattern: Option<String>,
    pub renames: bool,
    pub doubts: BTreeSet<String>,
}

/// Whether an import is from Start, or from a path in it.
pub(super) fn is_package(specifier: &str) -> bool {
    PACKAGES.contains(&agentsmap_packages::workspace::split_specifier(specifier).0)
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let relevant = FxHashSet::default();
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let mut doubts = BTreeSet::new();
    let file = vite::config(db, root).or_else(|| vite::script(db, root, "app.config"));
    let plugin =
        file.and_then(|it| vite::plugin_options(&mut machine, it, "tanstackStart", is_package));
    let options = plugin.unwrap_or(Value::Nothing);
    // Before version 1.132, `router` was called `tsr`, and its folders started at the app's.
    let (old, new) = (machine.get(&options, "tsr"), machine.get(&options, "router"));
    let is_old = !matches!(old, Value::Nothing);
    let router = if is_old { old } else { new };
    if [&options, &router].into_iter().any(|it| machine.properties(it.clone()).1) {
        doubts.insert("the options of `tanstackStart` could not be read".to_owned());
    }
    let json = project::first_file(db, root, &["tsr.config.json"]);
    let json = json.and_then(|it| config_file::json(db, it).as_ref().ok()?.as_ref());
    let (given, _) = machine.properties(router.clone());
    let renames = RENAMING.iter().any(|key| {
        given.iter().any(|it| *it.0 == **key) || json.is_some_and(|it| !it[key].is_null())
    });

    let mut string = |options: &_, key: &str| {
        let known = vite::text_option(&mut machine, options, key)?.known().map(str::to_owned);
        doubts.extend(known.is_none().then(|| format!("`{key}` could not be determined")));
        known
    };
    let folder = |from: File, name: &str| File::behind(db, &normalize(&from.path(db).join(name)));
    let has_routes = |name: &&str| project::holds(db, root.child(db, name), "routes");
    let usual = ["src", "app"].into_iter().find(has_routes).unwrap_or("src");
    let src = string(if is_old { &router } else { &options }, "srcDirectory");
    let src = folder(root, src.as_deref().unwrap_or(usual));
    let routes = match string(&router, "routesDirectory") {
        Some(name) => folder(if is_old { root } else { src }, &name),
        None => folder(src, "routes"),
    };
    let [ignored_prefix, ignored_pattern] = ["routeFileIgnorePrefix", "routeFileIgnorePattern"]
        .map(|key| string(&router, key).or_else(|| Some(json?[key].as_str()?.to_owned())));
    let of_vite = |machine: &mut Machine<'_>| {
        vite::base(machine, file?)
            .filter(|it| !it.text.contains("://") && !it.text.starts_with('.'))
    };
    let base =
        vite::text_option(&mut machine, &router, "basepath").or_else(|| of_vite(&mut machine));
    let base = base.unwrap_or_default();
    doubts
        .extend(base.known().is_none().then(|| "the base path could not be determined".to_owned()));
    let ignored_prefix = ignored_prefix.unwrap_or_else(|| "-".to_owned());
    Config { file, src, routes, base, ignored_prefix, ignored_pattern, renames, doubts }
}
