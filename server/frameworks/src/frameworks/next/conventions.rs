//! Where this app puts a new item: the sections' opening lines, and the files that they imply.

use agentsmap_code as code;
use agentsmap_code::env::example;
use agentsmap_db::{Fact, File, project};
use agentsmap_protocol::{App, Island, Section, Tool};

use super::files::{self, Router};
use super::urls::{Role, route_files};
use super::{config, env, islands, middleware};
use crate::{Db, Layout};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Conventions {
    base: String,
    /// The router that has most of the routes.
    router: Router,
    /// Paths with `<url>`, `<path>` and `<name>` in them.
    page: String,
    api: String,
    island: String,
    /// Components' files are in kebab-case, so `MyName` is in `my-name`.
    is_kebab: bool,
    middleware: String,
}

impl Conventions {
    /// The file in which the section's opening line leads a reader to expect `name`.
    pub fn file_for(&self, section: Section, name: &str) -> Option<String> {
        match section {
            Section::Routes => {
                let parts = name.strip_prefix(&self.base)?.split('/').filter(|it| !it.is_empty());
                let written = |part: &str| {
                    part.strip_prefix(':').map_or(part.to_owned(), |it| format!("[{it}]"))
                };
                let path = parts.map(written).collect::<Vec<_>>().join("/");
                Some(match (path.strip_prefix("api/"), self.router) {
                    (Some(path), _) => self.api.replace("<path>", path),
                    (None, Router::App) if path.is_empty() => self.page.replace("<url>/", ""),
                    (None, Router::Pages) if path.is_empty() => self.page.replace("<url>", "index"),
                    (None, _) => self.page.replace("<url>", &path),
                })
            }
            Section::Islands if self.is_kebab => Some(self.island.replace("<name>", &kebab(name))),
            Section::Islands => Some(self.island.replace("<name>", name)),
            Section::Middleware => Some(self.middleware.clone()),
            _ => None,
        }
    }
}

#[salsa::tracked]
pub(super) fn conventions(db: &dyn Db, root: File) -> Conventions {
    let (config, routes, prefix) =
        (config::config(db, root), route_files(db, root), files::prefix(db, root));
    let count = |router: &Router| routes.iter().filter(|route| route.router == *router).count();
    let present = [Router::Pages, Router::App].into_iter().filter(|it| it.path(db, root).is_some());
    let router = present.max_by_key(count).unwrap_or(Router::App);
    let folder = router.path(db, root).unwrap_or("app");

    let is_typed = project::holds(db, root, "tsconfig.json");
    let extension = |roles: &[Role], usual: &str| {
        let files =
            routes.iter().filter(|route| roles.contains(&route.role)).map(|it| it.file.name(db));
        let mut used: Vec<&str> = files
            .filter(|name| code::dialect(name).is_some())
            .filter_map(|name| name.get(config.page_stem(name)?.len() + 1..))
            .collect();
        used.sort_unstable();
        let commonest =
            used.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
        let allowed = match &config.page_extensions {
            Fact::Known(all) => all.iter().find(|it| it.ends_with(usual)).or(all.first()),
            _ => None,
        };
        commonest.or(allowed.map(String::as_str)).unwrap_or(usual).to_owned()
    };
    let page = extension(&[Role::Page], if is_typed { "tsx" } else { "js" });
    let api = extension(&[Role::Handler, Role::PagesApi], if is_typed { "ts" } else { "js" });
    let island = format!("{prefix}components/<name>.{}", page.rsplit('.').next().unwrap_or(&page));
    let islands_named = |style: fn(&str) -> String| {
        let islands = islands::islands(db, root).items.iter();
        islands
            .filter(|it| it.file.as_str().ends_with(&island.replace("<name>", &style(&it.name))))
            .count()
    };
    let (page_file, api_file) = if router == Router::App { ("/page", "/route") } else { ("", "") };
    Conventions {
        base: config.base(),
        router,
        page: format!("{folder}/<url>{page_file}.{page}"),
        api: format!("{folder}/api/<path>{api_file}.{api}"),
        is_kebab: islands_named(kebab) > islands_named(str::to_owned),
        island,
        middleware: match middleware::find(db, root) {
            (_, Some(file)) => project::in_app(db, root, file.path(db)),
            (name, None) => format!("{prefix}{name}.{api}"),
        },
    }
}

pub(super) fn layout(db: &dyn Db, root: File, facts: &App, schema: Option<File>) -> Layout {
    let Conventions { router, page, api, island, is_kebab, middleware, .. } = conventions(db, root);
    let has_app = Router::App.path(db, root).is_some();
    let handlers =
        if *router == Router::App { "export `GET`, `POST`, …" } else { "default export" };
    let routes = format!(
        "Add a page as `{page}` (default export), or an API route as `{api}` ({handlers}). \
         `:x` is `[x]` in a file's path, `*` is `[...x]`, and `*?` is `[[...x]]`."
    );
    let islands = format!(
        "These are the client components that server code imports. Add one as `{island}`{}, starting with `\"use client\"`.",
        if *is_kebab { " (in kebab-case)" } else { "" }
    );
    let actions =
        "Add one as an exported async function, in a file that starts with `\"use server\"`.";
    let secrets = if facts.env.iter().any(|it| it.secret == Some(true)) {
        " A secret is any that must stay on the server."
    } else {
        ""
    };
    let variables = format!(
        "Declare one in `{}`. Names that start with `{}` reach the browser.{secrets}",
        schema.map_or(example::FILE_NAME.to_owned(), |file| project::in_app(
            db,
            root,
            file.path(db)
        )),
        env::PUBLIC_PREFIX
    );
    let sections = [
        (true, Section::Routes, routes),
        (has_app || !facts.actions.is_empty(), Section::Actions, actions.to_owned()),
        (has_app, Section::Islands, islands),
        (
            true,
            Section::Middleware,
            format!("An app has one, in `{middleware}`; `config.matcher` there picks its paths."),
        ),
        (true, Section::Env, variables),
    ];
    let sections = sections.into_iter().filter(|it| it.0).map(|(_, section, line)| (section, line));
    let omitted = &[Island::HYDRATES, Tool::INPUT, Tool::RETURNS];
    Layout { remarks: remarks(db, root), ..Layout::of_sections(sections.collect(), omitted) }
}

fn remarks(db: &dyn Db, root: File) -> Vec<(Section, String)> {
    let config = config::config(db, root);
    let name = config::file(db, root).map_or("next.config.js", |file| file.name(db));
    let base = match &config.base_path {
        Fact::Known(base) if !base.is_empty() => {
            Some(format!("Files' paths, links and matchers leave out the base path `{base}`."))
        }
        Fact::Unknown => Some(format!("These URLs leave out any `basePath`: see `{name}`.")),
        _ => None,
    };
    let extensions = config
        .page_extensions
        .is_unknown()
        .then(|| format!("These rows assume the default `pageExtensions`: see `{name}`."));
    let rerouting = (!config.rerouting.is_empty())
        .then(|| format!("See `{name}` for URLs from `{}`.", config.rerouting.join("`, `")));
    [base, extensions, rerouting].into_iter().flatten().map(|it| (Section::Routes, it)).collect()
}

fn kebab(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push('-');
        }
        words.extend(letter.to_lowercase());
    }
    words
}
