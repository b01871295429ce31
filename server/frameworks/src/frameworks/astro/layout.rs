//! Each section's opening line, and the files that those lines imply.

use agentsmap_db::{File, project};
use agentsmap_protocol::{App, Middleware, RelativePath, Route, RouteKind, Section, Tool};

use super::config::{config, extension, file as config_file};
use super::{islands, middleware, routes};
use crate::file_pattern::FilePattern;
use crate::prose::{code, prose};
use crate::{Db, Layout, Prose, base_path};

pub(super) fn layout(db: &dyn Db, root: File, facts: &App) -> Layout {
    let config = config(db, root);
    let (src, Habits { script, island, middleware }) = (&config.src_prefix, habits(db, root));
    let config_name = config_file(db, root).map_or("astro.config.mjs", |file| file.name(db));
    let base = &config.base;
    let without_base = (!base.is_empty())
        .then(|| prose![" A file's path leaves out the base, ", code!("{base}"), "."]);
    let built_ahead = (config.is_server == Some(false)).then(|| {
        prose![
            " A route is built ahead, for GET only, unless it exports ",
            code!("prerender = false"),
            "."
        ]
    });
    let routes = prose![
        "Add a page as ",
        code!("{src}pages/<url>.astro"),
        ", or an endpoint, such as ",
        code!("/api/x"),
        " or ",
        code!("/x.xml"),
        ", as ",
        code!("{src}pages/<url>.{script}"),
        " (export ",
        code!("GET"),
        ", ",
        code!("POST"),
        ", …).",
        without_base,
        built_ahead
    ];
    let islands = match island {
        Some(pattern) => {
            prose!["Add one as ", pattern, ", and use it with a ", code!("client:*"), " directive."]
        }
        None => prose![
            "A component becomes one where it is used with a ",
            code!("client:*"),
            " directive."
        ],
    };
    let public = match &config.public_prefixes {
        Some(prefixes) => {
            let patterns = prefixes.iter().map(|prefix| code!("{prefix}*"));
            let patterns =
                if prefixes.is_empty() { code!("*") } else { Prose::join(patterns, " or ") };
            prose!["only ", patterns, " reaches the browser"]
        }
        None => prose![code!("vite.envPrefix"), " says which reach the browser"],
    };
    let schema = config_file(db, root).map(|_| {
        prose![
            ", or declare it in ",
            code!("env.schema"),
            " of ",
            code!("{config_name}"),
            " and import it from ",
            code!("astro:env/server"),
            " or ",
            code!("/client")
        ]
    });
    let env = prose!["Read one from ", code!("import.meta.env"), " (", public, ")", schema, "."];
    let middleware = prose![
        "Add one to ",
        code!("onRequest"),
        " in ",
        code!("{middleware}"),
        ", with ",
        code!("sequence"),
        ". Rows run in order."
    ];
    let sections = vec![
        (Section::Routes, routes),
        (Section::Islands, islands),
        (Section::Middleware, middleware),
        (Section::Env, env),
    ];

    let mut layout =
        Layout::of_sections(sections, &[Tool::INPUT, Tool::RETURNS, Middleware::RUNS_ON]);
    let mut remark = |section: Section, text: Prose| layout.remarks.push((section, text));
    if config.base == Route::UNKNOWN_PART {
        remark(Section::Routes, base_path::remark("base", &code!("{config_name}")));
    }
    if !config.other_routes.is_empty() {
        let sources = Prose::join(config.other_routes.iter().map(|it| code!("{it}")), ", ");
        remark(
            Section::Routes,
            prose!["Not listed: the routes from ", sources, " in ", code!("{config_name}"), "."],
        );
    }
    if facts.islands.iter().any(|island| island.used_by.contains(&island.file)) {
        let text = prose![
            "Where an island's file is one that uses it, it is imported from ",
            "outside the project."
        ];
        remark(Section::Islands, text);
    }
    layout
}

/// The file, from the app's folder, that a reader of the opening line would expect.
pub(super) fn implied_file(
    db: &dyn Db,
    root: File,
    section: Section,
    name: &str,
) -> Option<String> {
    let (config, habits) = (config(db, root), habits(db, root));
    let src = &config.src_prefix;
    match section {
        Section::Routes => {
            let url = name.strip_prefix(&config.base)?;
            let url = if matches!(url, "" | "/") { "/index" } else { url };
            let is_endpoint = url.starts_with("/api/") || url.rsplit('/').next()?.contains('.');
            let extension = if is_endpoint { habits.script } else { "astro" };
            Some(format!("{src}pages{}.{extension}", with_brackets(url)))
        }
        Section::Islands => habits.island.as_ref().map(|pattern| pattern.file_for(name)),
        Section::Middleware => Some(habits.middleware.clone()),
        _ => None,
    }
}

fn with_brackets(url: &str) -> String {
    let mut parts = url.split(':');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |path, part| {
        let end = part.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(part.len());
        format!("{path}[{}]{}", &part[..end], &part[end..])
    })
}

/// What the app mostly does, so that the fewest rows need their file.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Habits {
    script: &'static str,
    island: Option<FilePattern>,
    middleware: String,
}

#[salsa::tracked]
fn habits(db: &dyn Db, root: File) -> Habits {
    let endpoints =
        routes::routes(db, root).items.iter().filter(|route| route.kind == RouteKind::Api);
    let script = commonest(&["js", "ts"], endpoints.map(|route| &route.file));
    let island = FilePattern::of(db, root, &islands::islands(db, root).items);
    let middleware = match middleware::file(db, root) {
        Some(file) => project::in_app(db, root, file.path(db)),
        None => format!("{}middleware.{script}", config(db, root).src_prefix),
    };
    Habits { script, island, middleware }
}

/// The most common choice. In a tie, the last one wins.
fn commonest<'a>(
    extensions: &[&'static str],
    files: impl Iterator<Item = &'a RelativePath> + Clone,
) -> &'static str {
    let count = |it: &&str| files.clone().filter(|file| extension(file.as_str()) == *it).count();
    extensions.iter().copied().max_by_key(count).unwrap_or_default()
}
