//! Remix 2, with Vite or with its classic compiler. Its routes are React Router's.

use agentsmap_code::machine::{Machine, Value};
use agentsmap_db::{File, project};
use agentsmap_packages as packages;
use rustc_hash::FxHashSet;

use super::react_router::{Config, Flavor, Listed, Lister};
use crate::{Db, vite};

const PACKAGE: &str = "@remix-run/dev";
/// The packages whose presets add no route.
const HARMLESS_PRESETS: [&str; 1] = ["@vercel/remix/vite"];

pub(super) const REMIX: Flavor = Flavor {
    title: "Remix",
    key: "remix",
    packages: &[
        "@remix-run/react",
        "@remix-run/cloudflare",
        "@remix-run/node",
        "@remix-run/router",
        "@remix-run/server-runtime",
    ],
    detect,
    config: |db, root| config(db, root),
    listed: |db, root| listed(db, root),
};

fn detect(db: &dyn Db, root: File) -> bool {
    packages::depends_on(db, root, PACKAGE) && {
        let folder = config(db, root).folder;
        vite::script(db, folder, "root").is_some() || project::holds(db, folder, "routes")
    }
}

#[salsa::tracked]
fn config(db: &dyn Db, root: File) -> Config {
    let relevant = FxHashSet::default();
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let (_, options) = options(db, root, &mut machine);
    Config::new(db, root, &mut machine, &options)
}

#[salsa::tracked]
fn listed(db: &dyn Db, root: File) -> Listed {
    let (config, relevant) = (config(db, root), FxHashSet::default());
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let (file, options) = options(db, root, &mut machine);
    let [future, ignored, routes, presets] =
        ["future", "ignoredRouteFiles", "routes", "presets"].map(|it| machine.get(&options, it));
    let [has_list, is_flat] = ["v3_routeConfig", "v2_routeConvention"]
        .map(|it| !matches!(machine.get(&future, it), Value::Nothing | Value::Bool(false)));
    let mut lister = Lister::new(db, machine, config);
    lister.listed.config = file;
    let is_computed = ["appDirectory", "basename"].iter().any(|key| {
        vite::text_option(&mut lister.machine, &options, key).is_some_and(|it| it.known().is_none())
    });
    if is_computed || lister.machine.properties(options).1 {
        lister.doubt("the options of Remix could not be read");
    } else if !are_harmless(&mut lister.machine, presets) {
        lister.doubt("a preset may add routes");
    }
    if let Some(list) = config.routes.filter(|_| has_list) {
        lister.add_list(list);
        return lister.listed;
    }
    if is_flat || packages::major_version(db, root, PACKAGE) != Some(1) {
        lister.add_default_files(ignored);
    } else {
        lister.doubt("the route folders of Remix 1 are not read");
    }
    if !matches!(routes, Value::Nothing) {
        lister.listed.list = file.filter(|_| lister.listed.entries.is_empty());
        lister.add_option(&routes);
    }
    lister.listed
}

/// The options of the Vite plugin, or else of `remix.config.js`, with their file.
fn options<'db>(db: &dyn Db, root: File, machine: &mut Machine<'db>) -> (Option<File>, Value<'db>) {
    if let Some(file) = vite::config(db, root)
        && let Some(options) = vite::plugin_options(machine, file, "vitePlugin", |it| it == PACKAGE)
    {
        return (Some(file), options);
    }
    let Some(file) = vite::script(db, root, "remix.config") else { return (None, Value::Nothing) };
    let options = match machine.module_value(file) {
        Value::Module(_) => machine.export(file, "default"),
        commonjs => commonjs,
    };
    (Some(file), machine.force(options))
}

fn are_harmless<'db>(machine: &mut Machine<'db>, presets: Value<'db>) -> bool {
    matches!(presets, Value::Nothing)
        || machine.items(presets).is_some_and(|all| {
            all.into_iter().all(|preset| {
                matches!(machine.force(preset), Value::Foreign(id)
                    if HARMLESS_PRESETS.contains(&&*machine.foreign(id).package))
            })
        })
}
