//! What may add or move routes, besides the files in `pages/` and `server/`.

use agentsmap_code::{calls, resolve, sources_below};
use agentsmap_db::{Fact, File, Notes};
use agentsmap_packages as packages;
use agentsmap_protocol::Section;
use agentsmap_syntax::find_word;

use super::config::Config;
use super::layers::{Layer, layers, local_layer};
use crate::{Db, vite};

/// The options that bear on routes and are not read.
const UNREAD_OPTIONS: [&str; 14] = [
    "extensions",
    "nitro.apiBaseURL",
    "nitro.apiDir",
    "nitro.baseURL",
    "nitro.handlers",
    "nitro.ignore",
    "nitro.routesDir",
    "nitro.scanDirs",
    "nitro.srcDir",
    "pages.pattern",
    "router.options.hashMode",
    "serverHandlers",
    "hooks.pages:extend",
    "hooks.pages:resolved",
];
/// The options that bear on routes, and are read if they are plain strings.
const STRING_OPTIONS: [&str; 5] =
    ["app.baseURL", "dir.pages", "ignorePrefix", "serverDir", "srcDir"];
/// The modules that add no route of the app's own.
const HARMLESS_MODULES: [&str; 21] = [
    "@nuxt/devtools",
    "@nuxt/eslint",
    "@nuxt/fonts",
    "@nuxt/icon",
    "@nuxt/image",
    "@nuxt/scripts",
    "@nuxt/test-utils/module",
    "@nuxt/ui",
    "@nuxt/ui-pro",
    "@nuxtjs/color-mode",
    "@nuxtjs/google-fonts",
    "@nuxtjs/tailwindcss",
    "@pinia/nuxt",
    "@unocss/nuxt",
    "@vee-validate/nuxt",
    "@vueuse/motion/nuxt",
    "@vueuse/nuxt",
    "pinia-plugin-persistedstate/nuxt",
    "reka-ui/nuxt",
    "shadcn-nuxt",
    "vuetify-nuxt-module",
];
/// The functions with which a module adds routes.
const ADDERS: [&str; 4] = ["addServerHandler", "addServerScanDir", "extendPages", "installModule"];

/// Version 2 has other rules for its pages, and no Nitro.
pub(super) fn is_too_old(db: &dyn Db, root: File) -> bool {
    packages::major_version(db, root, "nuxt").is_some_and(|major| major < 3)
}

pub(super) fn add(db: &dyn Db, root: File, notes: &mut Notes) {
    if is_too_old(db, root) {
        let reason = "the routes of Nuxt 2 are not read".to_owned();
        return notes.doubt(Section::Routes, packages::package_file(db, root), reason);
    }
    for layer in layers(db, root) {
        let config = Config::of(db, layer.root);
        notes.findings.extend(config.lookup.obstacles());
        if let Some(file) = config.file {
            for reason in of_config(db, layer, &config) {
                notes.doubt(Section::Routes, file, reason);
            }
        }
        for file in sources_below(db, layer.root.child(db, "modules"), &[]) {
            if adds_routes(db, file) {
                notes.doubt(Section::Routes, file, "this module may add routes".to_owned());
            }
        }
        let folders = [layer.src, layer.src.child(db, "app")].into_iter();
        for file in folders.filter_map(|it| vite::script(db, it, "router.options")) {
            let text = file.text(db).unwrap_or_default();
            if ["routes", "hashMode"].iter().any(|it| find_word(text, it).next().is_some()) {
                notes.doubt(Section::Routes, file, "these options may change the pages".to_owned());
            }
        }
    }
}

fn of_config(db: &dyn Db, layer: &Layer, config: &Config<'_>) -> Vec<String> {
    let mut reasons = Vec::new();
    reasons
        .extend(config.is_partial().then(|| "a part of the config could not be read".to_owned()));
    let is_set = |path: &&str| config.get(path).known().is_some();
    let unread = UNREAD_OPTIONS.into_iter().filter(is_set);
    reasons.extend(unread.map(|it| format!("the option `{it}` is not understood")));
    let computed = STRING_OPTIONS.into_iter().filter(|it| config.string(it).is_unknown());
    let computed = computed.chain(config.names("ignore").contains(&None).then_some("ignore"));
    reasons.extend(computed.map(|it| format!("`{it}` could not be determined")));
    for name in config.names("extends") {
        match name {
            Some(name) if local_layer(db, layer.root, &name).is_some() => {}
            Some(name) => reasons.push(format!("the layer `{name}` is not read")),
            None => reasons.push("a layer could not be determined".to_owned()),
        }
    }
    for name in config.names("modules") {
        let keeps_urls = || config.string("i18n.strategy") == Fact::Known("no_prefix".to_owned());
        let own = |name: &str| resolve::source(db, config.file?, name);
        match name {
            Some(name) if HARMLESS_MODULES.contains(&name.as_str()) => {}
            Some(name) if name == "@nuxtjs/i18n" && keeps_urls() => {}
            Some(name) if own(&name).is_some_and(|it| !adds_routes(db, it)) => {}
            Some(name) => reasons.push(format!("the module `{name}` may add routes")),
            None => reasons.push("a module could not be determined".to_owned()),
        }
    }
    let rules =
        ["routeRules", "nitro.routeRules"].into_iter().filter_map(|it| config.get(it).known());
    for rule in rules.flat_map(|it| config.lookup.entries(it).known) {
        let has = |key: &str| config.lookup.property(rule.value, key).known().is_some();
        if has("redirect") || has("proxy") {
            reasons.push("`routeRules` redirects or proxies some URLs".to_owned());
        }
    }
    reasons
}

#[salsa::tracked(returns(copy))]
fn adds_routes(db: &dyn Db, file: File) -> bool {
    !calls::named(db, file, &ADDERS).is_empty()
        || file.text(db).is_some_and(|text| text.contains("pages:extend"))
}
