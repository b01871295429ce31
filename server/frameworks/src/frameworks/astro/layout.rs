//! Each section's opening line, and the files that those lines imply.

use agentsmap_db::{File, project};
use agentsmap_protocol::{App, Middleware, RelativePath, Route, RouteKind, Section, Tool};

use super::config::{config, extension, file as config_file};
use super::{islands, middleware, routes};
use crate::file_pattern::FilePattern;
use crate::{Db, Layout, base_path};

pub(super) fn layout(db: &dyn Db, root: File, facts: &App) -> Layout {
    let config = config(db, root);
    let (src, Habits { script, island, middleware }) = (&config.src_prefix, habits(db, root));
    let config_name = config_file(db, root).map_or("astro.config.mjs", |file| file.name(db));
    let mut routes = format!(
        "Add a page as `{src}pages/<url>.astro`, or an endpoint, such as `/api/x` or `/x.xml`, as \
         `{src}pages/<url>.{script}` (export `GET`, `POST`, …). `:x` is `[x]` in a file's path, and \
         `*?` is `[...x]`."
    );
    if !config.base.is_empty() {
        routes += &format!(" A file's path leaves out the base, `{}`.", config.base);
    }
    if config.is_server == Some(false) {
        routes += " A route is built ahead, for GET only, unless it exports `prerender = false`.";
    }
    let islands = match island {
        Some(pattern) => format!("Add one as {pattern}, and use it with a `client:*` directive."),
        None => "A component becomes one where it is used with a `client:*` directive.".to_owned(),
    };
    let public = match &config.public_prefixes {
        Some(prefixes) => format!("only `{}*` reaches the browser", prefixes.join("*` or `")),
        None => "`vite.envPrefix` says which reach the browser".to_owned(),
    };
    let schema = config_file(db, root).map(|_| {
        format!(", or declare it in `env.schema` of `{config_name}` and import it from `astro:env/server` or `/client`")
    });
    let env = format!("Read one from `import.meta.env` ({public}){}.", schema.unwrap_or_default());
    let middleware =
        format!("Add one to `onRequest` in `{middleware}`, with `sequence`. Rows run in order.");
    let sections = vec![
        (Section::Routes, routes),
        (Section::Islands, islands),
        (Section::Middleware, middleware),
        (Section::Env, env),
    ];

    let mut layout =
        Layout::of_sections(sections, &[Tool::INPUT, Tool::RETURNS, Middleware::RUNS_ON]);
    let mut remark = |section: Section, text: String| layout.remarks.push((section, text));
    if config.base == Route::UNKNOWN_PART {
        remark(Section::Routes, base_path::remark("base", &format!("`{config_name}`")));
    }
    if config.may_miss_routes {
        let text =
            format!("These assume no `srcDir`, which `{config_name}` may compute: see source.");
        remark(Section::Routes, text);
    }
    if !config.other_routes.is_empty() {
        let sources = config.other_routes.join("`, `");
        remark(
            Section::Routes,
            format!("Not listed: the routes from `{sources}` in `{config_name}`."),
        );
    }
    if facts.islands.iter().any(|island| island.used_by.contains(&island.file)) {
        let text =
            "Where an island's file is one that uses it, it is imported from outside the project.";
        remark(Section::Islands, text.to_owned());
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
