//! Which apps the project holds. Each is put together here, from its framework and the libraries.

use std::path::PathBuf;
use std::sync::Arc;

use agentsmap_code::AutoImport;
use agentsmap_db::{File, Part, project};
use agentsmap_packages::workspace;
use agentsmap_protocol::{App, EnvVar, Section};
use agentsmap_text::secrets;

use crate::conventions::{self, Inferred};
use crate::evaluation::{Status, Wanted, status, want};
use crate::frameworks::FRAMEWORKS;
use crate::libraries::LIBRARIES;
use crate::library::{AppCode, Assembly};
use crate::prose::prose;
use crate::routing::RouteMatch;
use crate::{
    Db, Framework, Layout, Model, Prose, Served, Source, base_path, doubts, pointers, reach,
};

/// An app, by its folder and its framework's place in [`FRAMEWORKS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AppId {
    pub root: File,
    framework: usize,
}

impl AppId {
    pub fn framework(self) -> &'static dyn Framework {
        FRAMEWORKS[self.framework]
    }
}

/// The project's apps, in the order of their paths.
#[salsa::tracked]
pub fn all(db: &dyn Db) -> Vec<AppId> {
    let root = File::at(db, project::root(db));
    app_in(db, root).into_iter().chain(below(db, root).iter().copied()).collect()
}

#[salsa::tracked]
pub fn below(db: &dyn Db, folder: File) -> Vec<AppId> {
    let mut folders = workspace::candidates(db, folder);
    for package in folders.clone().into_iter().chain([folder]) {
        let namers = FRAMEWORKS.iter().filter_map(|it| it.parts().apps_named_by);
        folders.extend(namers.flat_map(|named_by| named_by(db, package)));
    }
    folders.sort_by_key(|folder| folder.path(db));
    folders.dedup();
    folders.into_iter().filter_map(|it| app_in(db, it)).collect()
}

fn app_in(db: &dyn Db, root: File) -> Option<AppId> {
    Some(AppId { root, framework: framework_index(db, root)? })
}

#[salsa::tracked(returns(copy))]
fn framework_index(db: &dyn Db, folder: File) -> Option<usize> {
    let is_it = |it: &&dyn Framework| it.is_traced() && it.detect(db, folder);
    untraced_index(db, folder).or_else(|| FRAMEWORKS.iter().position(is_it))
}

#[salsa::tracked(returns(copy))]
fn untraced_index(db: &dyn Db, folder: File) -> Option<usize> {
    FRAMEWORKS.iter().position(|it| !it.is_traced() && it.detect(db, folder))
}

pub fn is_app(db: &dyn Db, folder: File) -> bool {
    framework_index(db, folder).is_some()
}

/// The innermost app that holds `file`.
pub fn owner(db: &dyn Db, file: File) -> Option<AppId> {
    all(db).iter().rfind(|app| file.path(db).starts_with(app.root.path(db))).copied()
}

/// What the app's framework says, and what each library adds. It may lack the islands.
pub fn model(db: &dyn Db, app: AppId) -> &Model {
    &assembled(db, app.root, app).0
}

/// All that is known of the app.
pub fn whole(db: &dyn Db, app: AppId) -> &Model {
    #[salsa::tracked]
    fn with_islands(db: &dyn Db, root: File, app: AppId) -> Option<Model> {
        let (islands, mut model) =
            (app.framework().parts().costly_islands?(db, root), model(db, app).clone());
        let facts = Arc::make_mut(&mut model.facts);
        facts.islands = model.notes.adopt(islands);
        facts.partial = doubts::unfollowed(db, &model.notes);
        Some(model)
    }
    with_islands(db, app.root, app).as_ref().unwrap_or_else(|| model(db, app))
}

/// What the app's block can show, which is also what `check` looks at.
pub fn shown(db: &dyn Db, app: AppId) -> &Model {
    let has_islands = layout(db, app).sections.iter().any(|it| it.0 == Section::Islands);
    if has_islands { whole(db, app) } else { model(db, app) }
}

/// [`shown`] without its places and findings: an edit that leaves this equal renders nothing.
pub fn shown_facts(db: &dyn Db, app: AppId) -> &Arc<App> {
    #[salsa::tracked]
    fn shown_facts(db: &dyn Db, _root: File, app: AppId) -> Arc<App> {
        shown(db, app).facts.clone()
    }
    shown_facts(db, app.root, app)
}

/// The app's sections: those of its framework, and those that its libraries fill.
pub fn layout(db: &dyn Db, app: AppId) -> &Layout {
    #[salsa::tracked]
    fn layout(db: &dyn Db, root: File, app: AppId) -> Layout {
        let (model, added, remarks) = assembled(db, root, app);
        let env = variables(db, root, app);
        let mut layout = app.framework().layout(db, root, &model.facts, env.schema_file);
        let reroutes = app.framework().reroutes(db, root).into_iter();
        layout.remarks.extend(reroutes.map(|sentence| (Section::Routes, sentence)));
        layout.remarks.extend(env.unnamed_in.map(|file| {
            let file = Prose::path(db, root, file);
            (
                Section::Env,
                prose!["The list may be partial: ", file, " uses variables without naming them."],
            )
        }));
        // A section that has doubts and no items is still shown.
        let partial = model.facts.partial.iter().map(|it| (it.section, None));
        for (section, line) in added.iter().map(|it| (it.0, Some(it.1.clone()))).chain(partial) {
            if layout.sections.iter().any(|(own, _)| *own == section) {
                layout.remarks.extend(line.map(|line| (section, line)));
                continue;
            }
            // Middleware and env vars concern the whole app, so their sections stay last.
            let is_last =
                |it: &(Section, Prose)| matches!(it.0, Section::Middleware | Section::Env);
            let position = layout.sections.iter().position(is_last);
            let line = line.unwrap_or_default();
            layout.sections.insert(position.unwrap_or(layout.sections.len()), (section, line));
        }
        layout.remarks.extend_from_slice(remarks);
        pointers::add(db, root, &model.facts, env.schema_file, added, &mut layout);
        doubts::remark(db, root, &model.facts, &mut layout.remarks);
        layout
    }
    layout(db, app.root, app)
}

type Lines = Vec<(Section, Prose)>;

/// The model, the sections that libraries opened, and their remarks.
#[salsa::tracked]
fn assembled(db: &dyn Db, root: File, app: AppId) -> (Model, Lines, Lines) {
    let _span = tracing::info_span!("model", app = %project::relative(db, root)).entered();
    let own = app.framework().model(db, root);
    let mut assembly = Assembly {
        facts: App::clone(&own.facts),
        notes: own.notes.clone(),
        sections: Vec::new(),
        remarks: Vec::new(),
        orms: Vec::new(),
    };
    assembly.facts.env = assembly.notes.adopt(&variables(db, root, app).list);
    for library in LIBRARIES {
        library.extend(db, code(db, app), &mut assembly);
    }
    for section in [Section::Routes, Section::Actions] {
        conventions::describe(db, &handlers(db, app, section), section, &mut assembly.facts);
    }
    for section in conventions::SECTIONS {
        assembly.notes.findings.extend_from_slice(&self::conventions(db, app, section).breaches);
    }
    assembly.facts.partial = doubts::unfollowed(db, &assembly.notes);
    (
        Model { facts: Arc::new(assembly.facts), notes: assembly.notes, exact: own.exact },
        assembly.sections,
        assembly.remarks,
    )
}

/// The handlers of the app's routes, actions or procedures, with those that libraries add.
pub fn handlers(db: &dyn Db, app: AppId, section: Section) -> Vec<Served<'_>> {
    let added = LIBRARIES.iter().flat_map(|it| it.handlers(db, code(db, app), section));
    let is_own = matches!(section, Section::Routes | Section::Actions);
    let own = is_own.then(|| app.framework().handlers(db, app.root, section));
    own.into_iter().flatten().chain(added).collect()
}

/// The routes that a request for `path`, as it is sent, can reach. The first takes precedence.
pub fn find_route<'db>(db: &'db dyn Db, app: AppId, path: &str) -> Vec<RouteMatch<'db>> {
    let own = base_path::find_route(db, app.framework(), app.root, path);
    let routes = &facts(db, app).routes;
    LIBRARIES.iter().fold(own, |found, it| it.reroute(db, code(db, app), routes, path, found))
}

/// How the app writes the handlers of a section, and the findings for those that differ.
pub fn conventions(db: &dyn Db, app: AppId, section: Section) -> &Inferred {
    #[salsa::tracked]
    fn of(db: &dyn Db, root: File, app: AppId, section: Section) -> Inferred {
        conventions::infer(db, root, &handlers(db, app, section), section)
    }
    of(db, app.root, app, section)
}

#[derive(PartialEq)]
struct Variables {
    list: Part<EnvVar>,
    /// The file in which a library declares them.
    schema_file: Option<File>,
    unnamed_in: Option<File>,
}

#[salsa::tracked]
fn variables(db: &dyn Db, root: File, app: AppId) -> Variables {
    let mut catalog = app.framework().env(db, root).clone();
    LIBRARIES.iter().for_each(|library| library.declare_env(db, code(db, app), &mut catalog));

    let (schema_file, unnamed_in) = (catalog.schema_file, catalog.unnamed_in);
    let advise = |name: &str| Some(app.framework().parts().hints?.advise_on_env(db, root, name));
    let mut list = Part::of(|notes| catalog.variables(db, root, advise, notes));
    if let Some(file) = unnamed_in {
        list.notes.doubt(Section::Env, file, "it uses variables without naming them".to_owned());
    }
    for variable in &mut list.items {
        variable.description.take_if(|it| secrets::may_state_value(it));
    }
    Variables { list, schema_file, unnamed_in }
}

fn code(db: &dyn Db, app: AppId) -> AppCode<'_> {
    AppCode { root: app.root, framework: app.framework(), files: files(db, app) }
}

/// The app's code, with what it imports from elsewhere in the project.
pub fn files(db: &dyn Db, app: AppId) -> &[File] {
    #[salsa::tracked]
    fn files(db: &dyn Db, root: File, app: AppId) -> Vec<File> {
        let found = app.framework().reach(db, root);
        let sources = found.sources.iter().map(|it| it.file).collect();
        [&reach::with_imports(db, root, sources)[..], &found.documents].concat()
    }
    files(db, app.root, app)
}

/// Runs the framework's and the libraries' queries for one of the app's files.
pub fn prefetch(db: &dyn Db, app: AppId, Source { file, handlers, .. }: Source) {
    if let Some(read) = handlers {
        read(db, file);
    }
    if let Some(scan) = app.framework().parts().scan {
        scan(db, file);
    }
    for library in LIBRARIES {
        library.prefetch(db, file);
    }
}

/// [`model`] without its places and findings.
pub fn facts(db: &dyn Db, app: AppId) -> &Arc<App> {
    #[salsa::tracked]
    fn facts(db: &dyn Db, _root: File, app: AppId) -> Arc<App> {
        model(db, app).facts.clone()
    }
    facts(db, app.root, app)
}

/// The app that `folder` is in, whether or not this project takes that app in.
#[salsa::tracked(returns(copy))]
pub fn around(db: &dyn Db, folder: File) -> Option<AppId> {
    let may_be_app = folder.path(db) == project::root(db) || workspace::is_package(db, folder);
    may_be_app
        .then(|| app_in(db, folder))
        .flatten()
        .or_else(|| around(db, project::parent(db, folder)?))
}

/// What an import stands for in `folder`, by the rules of its app's framework.
pub fn alias(db: &dyn Db, folder: File, specifier: &str) -> Option<PathBuf> {
    let app = untraced_around(db, folder)?;
    app.framework().parts().aliases?.alias(db, app.root, specifier)
}

/// The import that its app's framework adds for a free name in `folder`.
pub fn auto_import<'db>(db: &'db dyn Db, folder: File, name: &str) -> Option<&'db AutoImport> {
    let app = untraced_around(db, folder)?;
    app.framework().parts().aliases?.auto_import(db, app.root, folder, name)
}

#[salsa::tracked(returns(copy))]
fn untraced_around(db: &dyn Db, folder: File) -> Option<AppId> {
    let may_be_app = folder.path(db) == project::root(db) || workspace::is_package(db, folder);
    let framework = may_be_app.then(|| untraced_index(db, folder)).flatten();
    let own = framework.map(|framework| AppId { root: folder, framework });
    own.or_else(|| untraced_around(db, project::parent(db, folder)?))
}

/// The modules that have no fresh result.
#[salsa::tracked]
pub fn wanted(db: &dyn Db) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for &app in all(db).iter().filter(|_| project::evaluates(db)) {
        for (file, task) in app.framework().modules(db, app.root) {
            if let Status::Pending(_) = status(db, app.root, file, task) {
                wanted.push(want(db, app.root, file, task, None));
            }
        }
    }
    wanted
}
