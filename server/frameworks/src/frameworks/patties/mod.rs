//! Patties 0.1.

mod config;
mod definitions;
mod env;
mod files;
mod generator;
mod islands;
mod items;
mod middleware;
mod router;
mod routes;
mod schedule;
mod scripted;
mod unwrapped;

use std::sync::Arc;

use agentsmap_code::env::catalog::{Advice, Catalog};
use agentsmap_code::usage::{self, Handler};
use agentsmap_db::{File, Notes, Part, project};
use agentsmap_packages as packages;
use agentsmap_protocol::evaluation::Task;
use agentsmap_protocol::{App, Island, Middleware, Placement, Route, RouteKind, Section};
use agentsmap_text::Markers;

use self::files::{IN_FOLDERS, app_prefix, own_sources, scan, section_folder, without_code};
use crate::parts::{FileRouter, Hints, Matcher, Modules, OwnBlock, Parts};
use crate::prose::{code, prose};
use crate::routing::RouteMatch;
use crate::{Db, Framework, Generator, Layout, Model, Reach, Served, Signature, Source};

/// The markers of Patties' own generator, whose block ours replaces.
const MARKERS: Markers =
    Markers { start: "<!-- patties:manifest-start -->", end: "<!-- patties:manifest-end -->" };

const SIGNATURE: Signature = Signature {
    title: "Patties",
    package: "patties",
    configs: &config::CONFIGS,
    package_manager: Some("bun"),
    generated_folders: &["patties-gen"],
};

pub(super) struct Patties;

impl Framework for Patties {
    fn title(&self) -> &'static str {
        "Patties"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["patties"]
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            file_router: Some(self),
            matcher: Some(self),
            modules: Some(self),
            own_block: Some(self),
            hints: Some(self),
            scan: Some(|db, file| {
                env::reads_in(db, file);
            }),
            pass_throughs: &[("patties", "define")],
            signature: Some(&SIGNATURE),
            ..Parts::default()
        }
    }

    fn detect(&self, db: &dyn Db, root: File) -> bool {
        // A plugin or a shared package depends on Patties too, but has no app folder.
        config::file(db, root).is_some()
            || (project::overrides(db).app_dir.is_some() && root.path(db) == project::root(db))
            || (packages::depends_on(db, root, "patties") && project::holds(db, root, "app"))
    }

    fn reach(&self, db: &dyn Db, root: File) -> Reach {
        let api = section_folder(db, root, Section::Routes).path(db).join("api");
        let items = scan(db, root, Section::Routes).iter().chain(scan(db, root, Section::Islands));
        let items = items.map(|&file| match file.path(db).starts_with(&api) {
            true => Source::endpoint(file, by_method),
            false => Source::item(file),
        });
        let sections = IN_FOLDERS.iter().map(|section| section_folder(db, root, *section));
        Reach {
            sources: Source::all(&own_sources(db, root), items),
            code: sections.chain([config::folders(db, root).app]).collect(),
            skipped: without_code(db, root).into(),
            ..Reach::default()
        }
    }

    fn model<'db>(&self, db: &'db dyn Db, root: File) -> &'db Model {
        model(db, root)
    }

    fn handlers<'db>(&self, db: &'db dyn Db, root: File, section: Section) -> Vec<Served<'db>> {
        Served::of_routes(db, model(db, root), section, |file| by_method(db, file))
    }

    fn env<'db>(&self, db: &'db dyn Db, root: File) -> &'db Catalog {
        env::catalog(db, root)
    }

    fn layout(&self, db: &dyn Db, root: File, facts: &App, _: Option<File>) -> Layout {
        layout(db, root, facts)
    }
}

impl FileRouter for Patties {
    fn implies(&self, db: &dyn Db, root: File, section: Section, name: &str, file: &str) -> bool {
        let Some(file) = file.strip_prefix(app_prefix(db, root).as_str()) else { return false };
        match section {
            Section::Routes => file
                .strip_prefix("routes")
                .is_some_and(|file| routes::is_plain_file_for(name, file)),
            Section::Islands => file == format!("islands/{name}.tsx"),
            Section::Middleware => file == "middleware.ts",
            _ => file == format!("{}/{name}.ts", section.key()),
        }
    }
}

impl Matcher for Patties {
    fn find_route<'db>(&self, db: &'db dyn Db, root: File, path: &str) -> Vec<RouteMatch<'db>> {
        router::find(&model(db, root).facts, config::config(db, root), path)
    }
}

impl Modules for Patties {
    fn modules(&self, db: &dyn Db, root: File) -> Vec<(File, Task)> {
        let of = |section: Section, task: Task| {
            scan(db, root, section).iter().map(move |file| (*file, task))
        };
        let config = config::file(db, root).map(|file| (file, Task::Config)).into_iter();
        config
            .chain(of(Section::Tools, Task::Tool))
            .chain(of(Section::Agents, Task::Agent))
            .chain(of(Section::Jobs, Task::Job))
            .collect()
    }

    fn passive_imports(&self) -> &'static [&'static str] {
        &["patties/ai"]
    }
}

impl OwnBlock for Patties {
    fn markers(&self) -> Markers {
        MARKERS
    }

    fn generator(&self, db: &dyn Db, root: File) -> Generator {
        generator::generator(db, root)
    }
}

impl Hints for Patties {
    fn expects(&self, before: &str) -> Option<Section> {
        let before = before.strip_suffix(['"', '\'', '`'])?.trim_end();
        if let Some(attributes) = before.trim_end_matches('{').strip_suffix("name=") {
            let tag = attributes.rsplit_once('<')?.1.split_whitespace().next()?;
            return (tag.rsplit('.').next() == Some("Island")).then_some(Section::Islands);
        }
        let (key, entries) = before.rsplit_once('[')?;
        let key = key.trim_end().strip_suffix([':', '='])?.trim_end().trim_end_matches(['"', '\'']);
        (key.to_lowercase().ends_with("tools") && !entries.contains(']')).then_some(Section::Tools)
    }

    fn advise_on_env(&self, db: &dyn Db, root: File, name: &str) -> Advice {
        env::advice(db, root, name)
    }
}

fn by_method(db: &dyn Db, file: File) -> &Vec<Handler> {
    usage::by_method(db, file, None)
}

#[salsa::tracked]
fn model(db: &dyn Db, root: File) -> Model {
    let config = config::config(db, root);
    let mut notes = Notes { findings: config.findings.clone(), ..Notes::default() };
    let mut routes = notes.adopt(file_routes(db, root));
    let (agents, tools, triggers) = scripted::agents_and_tools(db, root, &routes, &mut notes);
    routes.extend(triggers);
    routes.extend(routes::from_plugins(db, root, config, &mut notes));
    routes.sort_by_cached_key(|it| (it.url.clone(), it.kind, project::rank(db, &it.file)));
    let facts = App {
        routes,
        islands: notes.adopt(all_islands(db, root)),
        agents,
        tools,
        jobs: scripted::jobs(db, root, &mut notes),
        middleware: middleware::middleware(db, root, &mut notes),
        ..App::empty(project::relative(db, root).clone(), "patties")
    };
    let is_scripted = !(facts.agents.is_empty() && facts.tools.is_empty() && facts.jobs.is_empty());
    Model {
        exact: project::evaluates(db) || (config.is_literal && !is_scripted),
        facts: Arc::new(facts),
        notes,
    }
}

#[salsa::tracked]
fn file_routes(db: &dyn Db, root: File) -> Part<Route> {
    Part::of(|notes| routes::from_files(db, root, notes))
}

#[salsa::tracked]
fn all_islands(db: &dyn Db, root: File) -> Part<Island> {
    Part::of(|notes| islands::islands(db, root, notes))
}

fn layout(db: &dyn Db, root: File, facts: &App) -> Layout {
    let (app, config) = (app_prefix(db, root), config::config(db, root));
    let config_name = config::file(db, root).map_or("patties.config.ts", |file| file.name(db));
    let scripted = |section: Section, define: &str| {
        let folder = section.key();
        (
            section,
            prose![
                "Add one as ",
                code!("{app}{folder}/<name>.ts"),
                ": default-export ",
                code!("{define}"),
                ", with ",
                code!("name"),
                " equal to the file's name."
            ],
        )
    };
    let sections = vec![
        (
            Section::Routes,
            prose![
                "Add a page as ",
                code!("{app}routes/<url>.tsx"),
                " (default export), or an API route as ",
                code!("{app}routes/api/<path>.ts"),
                " (export ",
                code!("GET"),
                ", ",
                code!("POST"),
                ", …). ",
                code!(":x"),
                " is ",
                code!("[x]"),
                " in a file's path, and ",
                code!("*"),
                " is ",
                code!("[...x]"),
                "."
            ],
        ),
        (
            Section::Islands,
            prose![
                "Add one as ",
                code!("{app}islands/<name>.tsx"),
                " (default export). Wrap it in ",
                code!("<Island name props>"),
                " from ",
                code!("patties/render"),
                "; it hydrates ",
                code!("[data-island=\"<name>\"]"),
                ", with props sent as JSON."
            ],
        ),
        scripted(Section::Agents, "defineAgent"),
        scripted(Section::Tools, "defineTool"),
        scripted(Section::Jobs, "defineJob"),
        (
            Section::Middleware,
            prose![
                "Add one to the default export of ",
                code!("{app}middleware.ts"),
                ". Rows run in order."
            ],
        ),
        (
            Section::Env,
            prose![
                "Declare one in ",
                code!("{config_name}"),
                ": ",
                code!("env.required"),
                ", ",
                code!("env.public"),
                " or ",
                code!("secrets"),
                "."
            ],
        ),
    ];
    let has_route = |kind: RouteKind| facts.routes.iter().any(|route| route.kind == kind);
    let if_passed = prose![
        "only if ",
        code!("{app}server.ts"),
        " passes ",
        code!("plugins"),
        " to ",
        code!("createRouter")
    ];
    let remarks = [
        (
            has_route(RouteKind::Agent),
            Section::Routes,
            prose![
                "An agent's route bypasses the middleware, and exists only in the ",
                "built server."
            ],
        ),
        (
            has_route(RouteKind::Plugin),
            Section::Routes,
            prose!["A plugin's route is served ", if_passed, "."],
        ),
        (
            facts.middleware.iter().any(|row| row.plugin.is_some()),
            Section::Middleware,
            prose!["A plugin's middleware runs ", if_passed, "."],
        ),
    ];
    Layout {
        markers: MARKERS,
        sections,
        remarks: remarks
            .into_iter()
            .filter(|remark| remark.0)
            .map(|(_, section, text)| (section, text))
            .collect(),
        pointers: Vec::new(),
        targets: config.targets.clone(),
        transformer: config::file(db, root)
            .filter(|_| config.plugins.iter().any(|plugin| plugin.transforms)),
        is_blocked: config.is_blocked,
        omitted_columns: &[Island::HYDRATES, Middleware::RUNS_ON],
        placement: Placement::Inline,
    }
}
