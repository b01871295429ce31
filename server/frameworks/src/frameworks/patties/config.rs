//! `patties.config.ts`: as it ran, else as far as its source shows.

use agentsmap_code as code;
use agentsmap_code::lookup::Lookup;
use agentsmap_db::{Fact, File, Finding, Kind, Place, project};
use agentsmap_protocol::evaluation::{Outcome, Site, Task};
use agentsmap_protocol::{Code, normalize};
use agentsmap_syntax::ExprKind;
use serde::Deserialize;

use super::definitions::{Definition, Entry};
use crate::Db;
use crate::evaluation::Status;

/// The config's possible names, in the order in which Patties looks for them.
pub const CONFIGS: [&str; 3] = ["patties.config.ts", "patties.config.js", "patties.config.mjs"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Config {
    app_dir: Option<String>,
    out_dir: Option<String>,
    pub required: Names,
    pub public: Names,
    pub secrets: Names,
    pub targets: Option<Vec<String>>,
    pub plugins: Vec<Plugin>,
    pub findings: Vec<Finding>,
    pub is_blocked: bool,
    /// The config's source shows everything that running it would.
    pub is_literal: bool,
}

/// A list of env vars.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Names {
    pub entries: Vec<Entry>,
    pub is_partial: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Plugin {
    pub name: Option<String>,
    #[serde(rename = "hasHook")]
    pub transforms: bool,
    pub routes: Vec<PluginRoute>,
    pub middleware: Vec<PluginMiddleware>,
    error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(super) struct PluginRoute {
    pub url: Option<String>,
    pub methods: Option<Vec<String>>,
    pub site: Option<Site>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(super) struct PluginMiddleware {
    pub name: Option<String>,
    pub site: Option<Site>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Folders {
    pub app: File,
    pub out: File,
}

#[salsa::tracked(returns(copy))]
pub(super) fn file(db: &dyn Db, root: File) -> Option<File> {
    project::first_file(db, root, &CONFIGS)
}

#[salsa::tracked(returns(copy))]
pub(super) fn folders(db: &dyn Db, root: File) -> Folders {
    let config = config(db, root);
    let folder = |given: &Option<String>, default: &str| {
        File::behind(db, &normalize(&root.path(db).join(given.as_deref().unwrap_or(default))))
    };
    Folders { app: folder(&config.app_dir, "app"), out: folder(&config.out_dir, ".patties") }
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let (mut config, given) = (read(db, root), project::overrides(db));
    let place = Place::start(file(db, root).unwrap_or(root));
    for (names, given) in [
        (&mut config.required, &given.required),
        (&mut config.public, &given.public),
        (&mut config.secrets, &given.secrets),
    ] {
        if let Some(given) = given {
            let entries = given.iter().map(|text| Entry::among(&names.entries, text, &place));
            *names = Names { entries: entries.collect(), is_partial: false };
        }
    }
    if let Some(names) = &given.plugins {
        config.plugins.retain(|plugin| names.contains(&plugin.label()));
        config.plugins.iter_mut().for_each(|plugin| plugin.transforms = false);
    }
    config.app_dir =
        given.app_dir.as_ref().map(|folder| folder.display().to_string()).or(config.app_dir);
    config
}

fn read(db: &dyn Db, root: File) -> Config {
    let Some(file) = file(db, root) else {
        return Config { is_literal: true, ..Config::default() };
    };
    let lookup = Lookup::new(db, file);
    let definition = Definition::new(db, &lookup, root, file, Task::Config);
    let names = |key: &str, path: &[&str]| {
        let list = definition.list(key, path);
        Names { is_partial: !list.is_complete, entries: list.entries }
    };
    let (required, public) =
        (names("required", &["env", "required"]), names("public", &["env", "public"]));
    let secrets = names("secrets", &["secrets"]);
    let (app_dir, out_dir) = (definition.text("appDir").0, definition.text("outDir").0);
    let targets = definition.list("agentsMdPath", &["agentsMd", "path"]);
    let plugins = definition
        .status
        .value()
        .and_then(|value| Vec::<Plugin>::deserialize(&value["plugins"]).ok())
        .unwrap_or_default();

    let mut findings =
        Vec::from_iter(definition.status.failure(db, file, Code::ConfigFailed, "failed to load"));
    let mut fail = |place: Place, message: String| {
        findings.push(Finding::new(Code::ConfigFailed, place, message))
    };
    let is_waiting = *definition.status == Status::Pending(None);
    let has_run = matches!(definition.status, Status::Fresh(Outcome::Value(_)));
    if *definition.status == Status::Off || has_run {
        let fix = if has_run {
            "Set the env vars that it depends on in `evalEnv`."
        } else {
            "Write it as a literal, or let the config run."
        };
        if !has_run
            && let Some(obstacle) =
                code::obstacle(db, file).as_ref().filter(|_| !lookup.obstacles().is_empty())
        {
            fail(obstacle.place.clone(), obstacle.message.clone());
        } else if app_dir.is_unknown() && (has_run || !project::holds(db, root, "app")) {
            fail(Place::start(file), format!("`appDir` cannot be determined. {fix}"));
        } else if let Fact::Known(folder) = &app_dir
            && *File::behind(db, &normalize(&root.path(db).join(folder))).kind(db) != Kind::Folder
            && folder.trim_start_matches("./") != "app"
        {
            let message =
                format!("`appDir` is `{folder}`, and there is no such folder. Correct it.");
            fail(definition.place(&["appDir"]), message);
        } else if has_run && !targets.is_complete {
            fail(Place::start(file), format!("`agentsMd.path` cannot be determined. {fix}"));
        }
    }
    let is_blocked = is_waiting || !findings.is_empty();
    // Patties runs `setup` only for some servers, so its failure leaves the rest true.
    for plugin in &plugins {
        if let Some(error) = &plugin.error {
            let message = format!(
                "The `setup` of the plugin `{}` failed, so its routes may be missing: {error}",
                plugin.label()
            );
            findings.push(Finding::new(
                Code::ModuleFailed,
                definition.place(&["plugins"]),
                message,
            ));
        }
    }
    let has_no_plugins = match definition.written(&["plugins"]) {
        Fact::Known(value) => {
            matches!(&value.expr.kind, ExprKind::Array(plugins) if plugins.is_empty())
        }
        other => other.is_absent(),
    };
    Config {
        is_literal: has_no_plugins
            && !(app_dir.is_unknown()
                || required.is_partial
                || public.is_partial
                || secrets.is_partial)
            && targets.is_complete,
        app_dir: app_dir.known(),
        out_dir: out_dir.known(),
        required,
        public,
        secrets,
        // Patties reads `/x` as relative to the root.
        targets: targets.texts().filter(|paths| !paths.is_empty()).map(|paths| {
            paths.iter().map(|path| path.trim_start_matches('/').to_owned()).collect()
        }),
        plugins,
        findings,
        is_blocked,
    }
}

impl Plugin {
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| "?".to_owned())
    }
}

/// Where a plugin made a call, if that is in the project; else the config.
pub(super) fn place_of(db: &dyn Db, root: File, site: Option<&Site>) -> Place {
    match site.filter(|site| !agentsmap_db::is_installed(&site.file)) {
        Some(site) => Place::site(db, site),
        None => Place::start(file(db, root).unwrap_or(root)),
    }
}
