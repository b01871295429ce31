//! Where this app puts a new item: the sections' opening lines, and the files that they imply.

use agentsmap_code as code;
use agentsmap_code::env::example;
use agentsmap_db::{Fact, File, project};
use agentsmap_protocol::{App, Island, Section, Tool};

use super::files::{self, Router};
use super::urls::{Role, route_files};
use super::{config, env, islands, middleware, rewrites};
use crate::file_pattern::FilePattern;
use crate::prose::{code, prose};
use crate::{Db, Layout, Prose};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Conventions {
    base: String,
    /// The router that has most of the routes.
    router: Router,
    /// The folders that nearly every page lies in, as `/[lang]`. A page outside them lacks their layout.
    frame: String,
    /// Paths with `<url>` and `<path>` in them. An app whose routes are none of them a plain page, as
    /// an API or a site of Markdown files, has no place for one.
    page: Option<String>,
    api: String,
    /// `api/`, unless the app's handlers all lie elsewhere.
    api_folder: &'static str,
    middleware: String,
}

/// The file in which the section's opening line leads a reader to expect `name`.
pub(super) fn file_for(db: &dyn Db, root: File, section: Section, name: &str) -> Option<String> {
    match section {
        Section::Islands => Some(island_pattern(db, root).as_ref()?.file_for(name)),
        _ => conventions(db, root).file_for(section, name),
    }
}

#[salsa::tracked]
fn island_pattern(db: &dyn Db, root: File) -> Option<FilePattern> {
    let islands = islands::are_in_block(db, root).then(|| islands::islands(db, root))?;
    FilePattern::of(db, root, &islands.items)
}

impl Conventions {
    /// What follows the frame's parameters in a page's path.
    fn below_frame<'a>(&self, path: &'a str) -> Option<&'a str> {
        let mut parameters = self.frame.split('/').filter(|it| it.starts_with('['));
        parameters.try_fold(path, |rest, it| Some(rest.strip_prefix(it)?.trim_start_matches('/')))
    }

    fn file_for(&self, section: Section, name: &str) -> Option<String> {
        match section {
            Section::Routes => {
                let parts = name.strip_prefix(&self.base)?.split('/').filter(|it| !it.is_empty());
                let written = |part: &str| {
                    part.strip_prefix(':').map_or(part.to_owned(), |it| format!("[{it}]"))
                };
                let path = parts.map(written).collect::<Vec<_>>().join("/");
                if let Some(path) = path
                    .strip_prefix(self.api_folder)
                    .filter(|_| !self.api_folder.is_empty() || self.page.is_none())
                {
                    return Some(self.api.replace("<path>", path));
                }
                let (page, path) = (self.page.as_ref()?, self.below_frame(&path).unwrap_or(&path));
                Some(match self.router {
                    Router::App if path.is_empty() => page.replace("<url>/", ""),
                    Router::Pages if path.is_empty() => page.replace("<url>", "index"),
                    _ => page.replace("<url>", path),
                })
            }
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
    let (page_file, api_file) = if router == Router::App { ("/page", "/route") } else { ("", "") };
    let frame = frame(db, root, router, folder);
    let paths = |roles: &'static [Role]| {
        let files = routes.iter().filter(move |it| roles.contains(&it.role));
        files.map(|it| project::in_app(db, root, it.file.path(db)))
    };
    let has_pages = routes.is_empty() || paths(&[Role::Page]).any(|it| !it.contains("[..."));
    let mut handlers = paths(&[Role::Handler, Role::PagesApi]).peekable();
    let uses_api = handlers.peek().is_none() || handlers.any(|it| it.contains("/api/"));
    let api_folder = if uses_api { "api/" } else { "" };
    Conventions {
        base: config.base(),
        router,
        page: has_pages.then(|| format!("{folder}{frame}/<url>{page_file}.{page}")),
        api_folder,
        frame,
        api: format!("{folder}/{api_folder}<path>{api_file}.{api}"),
        middleware: match middleware::find(db, root) {
            (_, Some(file)) => project::in_app(db, root, file.path(db)),
            (name, None) => format!("{prefix}{name}.{api}"),
        },
    }
}

/// Goes down through the groups and parameters that hold four in five of the pages, and a layout.
fn frame(db: &dyn Db, root: File, router: Router, folder: &str) -> String {
    let pages =
        route_files(db, root).iter().filter(|it| it.role == Role::Page && it.router == router);
    let paths: Vec<String> = pages.map(|it| project::in_app(db, root, it.file.path(db))).collect();
    let mut frame = String::new();
    loop {
        let start = format!("{folder}{frame}/");
        let mut names: Vec<&str> = paths
            .iter()
            .filter_map(|it| Some(it.strip_prefix(&start)?.split_once('/')?.0))
            .collect();
        names.sort_unstable();
        let inside = paths.iter().filter(|it| it.starts_with(&start)).count();
        let usual = names.chunk_by(|a, b| a == b).find(|it| it.len() * 5 >= inside * 4);
        let is_frame = |name: &&str| {
            let folder = File::at(db, &root.path(db).join(&start).join(name));
            name.starts_with(['(', '['])
                && !name.contains("...")
                && folder.entries(db).iter().any(|it| it.name.starts_with("layout."))
        };
        match usual.map(|it| it[0]).filter(is_frame) {
            Some(name) => frame = format!("{frame}/{name}"),
            None => return frame,
        }
    }
}

pub(super) fn layout(db: &dyn Db, root: File, facts: &App, schema: Option<File>) -> Layout {
    let Conventions { router, frame, page, api, middleware, .. } = conventions(db, root);
    let has_app = Router::App.path(db, root).is_some();
    let handlers = if *router == Router::App {
        prose!["export ", code!("GET"), ", ", code!("POST"), ", …"]
    } else {
        prose!["default export"]
    };
    let start = match page {
        Some(page) => prose!["Add a page as ", code!("{page}"), " (default export), or an"],
        None => prose!["Add an"],
    };
    let routes = prose![start, " API route as ", code!("{api}"), " (", handlers, ")."];
    let mut pointers: Vec<_> =
        (!frame.is_empty()).then(|| (Section::Routes, routes.clone())).into_iter().collect();
    pointers.extend(rewrites::by_middleware(db, root).map(|it| (Section::Middleware, it)));
    let islands = match island_pattern(db, root) {
        Some(island) => prose![
            "These are the client components that server code imports. Add one as ",
            island,
            ", starting with ",
            code!("\"use client\""),
            "."
        ],
        None => prose![
            "These are the client components that server code imports. A file of ",
            "them starts with ",
            code!("\"use client\""),
            "."
        ],
    };
    let actions = match facts.actions.iter().any(|action| !action.wrappers.is_empty()) {
        true => {
            prose!["Each is exported from a file that starts with ", code!("\"use server\""), "."]
        }
        false => {
            prose![
                "Add one as an exported async function, in a file that starts with ",
                code!("\"use server\""),
                "."
            ]
        }
    };
    let home = schema.or(example::file(db, root)).map(|it| Prose::path(db, root, it));
    let declare = home.map(|home| prose!["Declare one in ", home, ". "]);
    let (prefix, config) = (env::PUBLIC_PREFIX, config_name(db, root));
    let variables =
        prose![declare, "Names that start with ", code!("{prefix}"), " reach the browser."];
    let middleware = match facts.middleware.is_empty() {
        true => prose!["An app may have one, as a new file ", code!("{middleware}"), "."],
        false => {
            prose![
                "An app has one, in ",
                code!("{middleware}"),
                "; ",
                code!("config.matcher"),
                " there picks its paths."
            ]
        }
    };
    let sections = [
        (true, Section::Routes, routes),
        (
            !facts.rewrites.is_empty(),
            Section::Rewrites,
            prose![
                "Add one to ",
                code!("redirects"),
                " or ",
                code!("rewrites"),
                " in ",
                code!("{config}"),
                "."
            ],
        ),
        (has_app || !facts.actions.is_empty(), Section::Actions, actions),
        (has_app && islands::are_in_block(db, root), Section::Islands, islands),
        (true, Section::Middleware, middleware),
        (true, Section::Env, variables),
    ];
    let sections = sections.into_iter().filter(|it| it.0).map(|(_, section, line)| (section, line));
    let omitted = &[Island::HYDRATES, Tool::INPUT, Tool::RETURNS];
    Layout {
        remarks: remarks(db, root),
        pointers,
        ..Layout::of_sections(sections.collect(), omitted)
    }
}

fn remarks(db: &dyn Db, root: File) -> Vec<(Section, Prose)> {
    let config = config::config(db, root);
    let base = match &config.base_path {
        Fact::Known(base) if !base.is_empty() => Some(prose![
            "Files' paths, links and matchers leave out the base path ",
            code!("{base}"),
            "."
        ]),
        _ => None,
    };
    base.into_iter().map(|it| (Section::Routes, it)).collect()
}

fn config_name(db: &dyn Db, root: File) -> &str {
    config::file(db, root).map_or("next.config.js", |file| file.name(db))
}
