//! The lines around each table, and the files that they let a row leave out.

use agentsmap_db::{File, project};
use agentsmap_protocol::{Middleware, Route, Section, Tool};

use super::folders;
use super::{config, env};
use crate::prose::{code, prose};
use crate::{Db, Layout, Prose, base_path};

/// The app's base path, and the paths that the opening lines name, relative to its folder.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Names {
    base: String,
    routes: String,
    hooks: String,
    /// The extension that most of the app's modules have.
    extension: &'static str,
}

pub(super) fn layout(db: &dyn Db, root: File) -> Layout {
    let Names { base, routes, hooks, extension } = names(db, root);
    let without_base = (!base.is_empty())
        .then(|| prose![" ", code!("<url>"), " leaves out ", code!("{base}"), "."]);
    let env = match env::declarations(db, root) {
        Some(declarations) => {
            let file = project::in_app(db, root, declarations.file.path(db));
            prose![
                "Declare one in ",
                code!("{file}"),
                ", and import it from ",
                code!("$app/env/private"),
                " or ",
                code!("$app/env/public"),
                "."
            ]
        }
        None if config::is_version_3(db, root) => {
            let stem =
                project::in_app(db, root, &config::config(db, root).source.path(db).join("env"));
            prose![
                "Declare one with ",
                code!("defineEnvVars"),
                ", exported as ",
                code!("variables"),
                " from ",
                code!("{stem}{extension}"),
                ", and import it from ",
                code!("$app/env/private"),
                " or ",
                code!("$app/env/public"),
                "."
            ]
        }
        None => {
            let public = match &config::config(db, root).public_prefix {
                Some(prefix) if prefix.is_empty() => prose!["any name"],
                Some(prefix) => prose!["the prefix ", code!("{prefix}")],
                None => prose!["the configured prefix"],
            };
            prose![
                "Read one from ",
                code!("$env/static/private"),
                " or ",
                code!("$env/dynamic/private"),
                "; for the browser, from ",
                code!("…/public"),
                ", with ",
                public,
                "."
            ]
        }
    };
    let sections = vec![
        (
            Section::Routes,
            prose![
                "Add a page as ",
                code!("{routes}/<url>/+page.svelte"),
                ", or an endpoint as ",
                code!("+server{extension}"),
                " there (export ",
                code!("GET"),
                ", ",
                code!("POST"),
                ", …).",
                without_base,
                " A row without a file is a page or, under ",
                code!("{base}/api"),
                ", an endpoint."
            ],
        ),
        (
            Section::Actions,
            prose![
                "Add one to ",
                code!("actions"),
                " in the ",
                code!("+page.server{extension}"),
                " beside its page; a form posts to ",
                code!("<url>?/<name>"),
                ". A ",
                code!("default"),
                " action shows only as its page's POST."
            ],
        ),
        (
            Section::Middleware,
            prose![
                "Add one to ",
                code!("handle"),
                " in ",
                code!("{hooks}"),
                ", with ",
                code!("sequence"),
                " from ",
                code!("@sveltejs/kit/hooks"),
                ". Rows run in order."
            ],
        ),
        (Section::Env, env),
    ];
    Layout {
        remarks: remarks(db, root),
        ..Layout::of_sections(sections, &[Tool::INPUT, Tool::RETURNS, Middleware::RUNS_ON])
    }
}

pub(super) fn implies(db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
    let Names { base, routes, hooks, extension } = names(db, root);
    match section {
        Section::Routes => {
            let url = name.strip_prefix(base.as_str()).unwrap_or(name).trim_end_matches('/');
            let segment = |segment: &str| match segment.split_once(':') {
                Some((text, name)) => match name.strip_suffix('?') {
                    Some(name) => format!("{text}[[{name}]]"),
                    None => format!("{text}[{name}]"),
                },
                None => segment.to_owned(),
            };
            let folder = url.split('/').map(segment).collect::<Vec<_>>().join("/");
            match url.split('/').nth(1) {
                Some("api") => file == format!("{routes}{folder}/+server{extension}"),
                _ => file == format!("{routes}{folder}/+page.svelte"),
            }
        }
        // Matchers let two pages share a URL.
        Section::Actions => {
            file.ends_with(&format!("/+page.server{extension}")) && !file.contains('=')
        }
        Section::Middleware => file == hooks,
        _ => false,
    }
}

fn remarks(db: &dyn Db, root: File) -> Vec<(Section, Prose)> {
    let config = config::config(db, root);
    let name = |file: File| project::in_app(db, root, file.path(db));
    let source = config.file.map(name).unwrap_or_default();
    let of_routes = [
        (config.base == Route::UNKNOWN_PART)
            .then(|| base_path::remark("paths.base", &code!("{source}"))),
        config
            .has_hash_router
            .then(|| prose!["The hash router puts ", code!("#"), " before each route."]),
    ];
    of_routes.into_iter().flatten().map(|text| (Section::Routes, text)).collect()
}

#[salsa::tracked]
fn names(db: &dyn Db, root: File) -> Names {
    let config = config::config(db, root);
    let files = folders::scan(db, root).items.iter().flat_map(|folder| &folder.files);
    let count = |end: &str| files.clone().filter(|(_, file)| file.name(db).ends_with(end)).count();
    let (typed, plain) = (count(".ts"), count(".js"));
    let is_typed = typed > plain || (typed == plain && project::holds(db, root, "tsconfig.json"));
    let extension = if is_typed { ".ts" } else { ".js" };
    let hooks = match config.server_hooks {
        Some(file) => project::in_app(db, root, file.path(db)),
        None => project::in_app(db, root, &config.server_hooks_stem) + extension,
    };
    Names {
        base: config.base.clone(),
        routes: project::in_app(db, root, config.routes.path(db)),
        hooks,
        extension,
    }
}
