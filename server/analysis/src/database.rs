//! The database, and all that the engine may ask of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use agentsmap_db::history::Head;
use agentsmap_db::project::{self, Mode, Project};
use agentsmap_db::{File, Store, settings};
use agentsmap_frameworks::evaluation::{self, Evaluations};
use agentsmap_frameworks::{Generator, apps};
use agentsmap_manifest::{self as manifest, Output, Plan, SavedPlan};
use agentsmap_protocol::evaluation::{Environment, Task};
use agentsmap_protocol::{App, Inventory, Overrides, RelativePath, Settings};
use agentsmap_syntax::{Detail, Dialect, Parsed};
use agentsmap_text::Text;
use salsa::Setter;

use crate::{Answer, Evaluation, Host, Probe, Report, Wanted, report};

/// A setter cancels the queries of every clone, and waits until each clone is dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    store: Arc<Store>,
    evaluations: Arc<Evaluations>,
    host: Arc<dyn Host>,
}

#[derive(Default)]
pub struct Inputs(Vec<File>);

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl agentsmap_db::Db for Database {
    fn store(&self) -> &Store {
        &self.store
    }

    fn is_generated(&self, folder_name: &str) -> bool {
        agentsmap_frameworks::signatures().any(|it| it.generated_folders.contains(&folder_name))
    }
}

#[salsa::db]
impl agentsmap_code::Db for Database {
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        self.host.parse(text, dialect, detail)
    }

    fn alias(&self, folder: File, specifier: &str) -> Option<PathBuf> {
        apps::alias(self, folder, specifier)
    }

    fn auto_import(&self, folder: File, name: &str) -> Option<&agentsmap_code::AutoImport> {
        apps::auto_import(self, folder, name)
    }

    fn returns_its_argument<'a>(&self, name_in: &dyn Fn(&str) -> Option<&'a str>) -> bool {
        agentsmap_frameworks::returns_its_argument(name_in)
    }
}

#[salsa::db]
impl agentsmap_frameworks::Db for Database {
    fn evaluations(&self) -> &Evaluations {
        &self.evaluations
    }

    fn kept_evaluation(&self, file: &Path, task: Task) -> Option<Arc<Evaluation>> {
        self.host.evaluation(file, task)
    }

    fn passive_imports(&self, root: File) -> &'static [&'static str] {
        let modules = apps::around(self, root).and_then(|app| app.framework().parts().modules);
        modules.map_or(&[], |it| it.passive_imports())
    }
}

impl Database {
    /// `root` is a real, absolute path.
    pub fn new(root: &Path, mode: Mode, host: Arc<dyn Host>) -> Self {
        Self::with_storage(salsa::Storage::default(), root, mode, host)
    }

    pub(crate) fn with_storage(
        storage: salsa::Storage<Self>,
        root: &Path,
        mode: Mode,
        host: Arc<dyn Host>,
    ) -> Self {
        let store = Arc::new(Store::new(host.clone()));
        let db = Self { storage, store, evaluations: Arc::default(), host };
        let _singleton = SavedPlan::new(&db, None);
        let _singleton =
            Project::builder(root.to_path_buf(), mode, &[agentsmap_packages::ECOSYSTEM])
                .ecosystems_durability(salsa::Durability::NEVER_CHANGE)
                .root_durability(salsa::Durability::NEVER_CHANGE)
                .new(&db);
        db
    }

    pub fn root(&self) -> &Path {
        Project::get(self).root(self)
    }

    pub fn mode(&self) -> &Mode {
        Project::get(self).mode(self)
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if *self.mode() != mode {
            Project::get(self).set_mode(self).to(mode);
        }
    }

    pub fn set_overrides(&mut self, overrides: Overrides) {
        Project::get(self).set_overrides(self).to(overrides);
    }

    /// Says that the host now gives unsaved text, or no longer does. Such text is analysed, but the
    /// manifest is still compared with `plan`.
    pub fn set_saved_plan(&mut self, plan: Option<Arc<Plan>>) {
        if *Project::get(self).has_unsaved_text(self) != plan.is_some() {
            Project::get(self).set_has_unsaved_text(self).to(plan.is_some());
        }
        if *SavedPlan::get(self).plan(self) != plan {
            SavedPlan::get(self).set_plan(self).to(plan);
        }
    }

    /// Reads again what is known at or below `paths`. True if anything differs.
    pub fn refresh(&mut self, paths: &BTreeSet<PathBuf>) -> bool {
        self.store.clone().refresh(self, paths)
    }

    pub fn refresh_all(&mut self) -> bool {
        self.store.clone().refresh_all(self)
    }

    /// The inputs in the folders that `is_meant` accepts, for [`Self::refresh_inputs`].
    pub fn inputs_in(&self, is_meant: impl Fn(&Path) -> bool) -> Inputs {
        Inputs(self.store.files_in(self, is_meant))
    }

    pub fn refresh_inputs(&mut self, inputs: &Inputs) -> bool {
        self.store.clone().refresh_files(self, &inputs.0)
    }

    /// It grows whenever something new is read.
    pub fn input_count(&self) -> usize {
        self.store.size()
    }

    /// Each folder in which a change can matter, and whether anything that exists there was read.
    pub fn folders(&self) -> Vec<(PathBuf, bool)> {
        self.store.folders()
    }

    pub fn head(&self) -> Option<&Head> {
        self.store.head(self, File::at(self, self.top()))
    }

    /// Whether a finding may depend on the commit at `HEAD`.
    pub fn has_asked_history(&self) -> bool {
        self.store.has_asked_history()
    }

    /// The folder of the app, or of the monorepo, that `output` describes.
    pub fn home_of(&self, output: &Output) -> &Path {
        output.home.path(self)
    }

    /// The modules that have no fresh result.
    pub fn wanted(&self) -> &[Wanted] {
        apps::wanted(self)
    }

    /// Changes when the source of a module that is still running does, or one of its imports.
    pub fn sources_digest(&self, module: &Path) -> u64 {
        evaluation::sources_digest(self, File::at(self, module))
    }

    /// What a worker needs to know, for each app that has modules to run.
    pub fn environments(&self) -> Vec<&Environment> {
        let apps = apps::all(self).iter().filter(|_| project::evaluates(self));
        let scripted = apps.filter(|app| !app.framework().modules(self, app.root).is_empty());
        scripted.map(|app| evaluation::environment(self, app.root)).collect()
    }

    /// Stores workers' replies. For each: false if it was dropped, because a file changed while it ran.
    pub fn accept(&mut self, answers: Vec<Answer>) -> Vec<bool> {
        let loaded = answers.iter().flat_map(|answer| &answer.reply.loaded);
        let read = answers.iter().flat_map(|answer| &answer.reply.reads).filter_map(|it| it.path());
        self.refresh(&loaded.map(|it| &*it.path).chain(read).map(Path::to_path_buf).collect());
        // All are checked before any is set, since each setting makes every query check itself again.
        let check = |Answer { wanted, reply, is_retry }: Answer| {
            let evaluation = Evaluation::if_current(self, &wanted, reply, is_retry)?;
            Some((File::at(self, &wanted.request.file), wanted.request.task, Arc::new(evaluation)))
        };
        let (checked, table): (Vec<_>, _) =
            (answers.into_iter().map(check).collect(), self.evaluations.clone());
        let set = |(file, task, evaluation)| table.set(self, file, task, evaluation);
        let accepted = checked.iter().map(Option::is_some).collect();
        checked.into_iter().flatten().for_each(set);
        accepted
    }

    /// Whether the same files would give the same results: no module is pending or has failed.
    pub fn is_repeatable(&self) -> bool {
        let is_done = self.wanted().is_empty() && self.plan().transforms.is_empty();
        is_done
            && self
                .evaluations
                .all(self)
                .iter()
                .all(|(_, _, evaluation)| evaluation.is_worth_keeping())
    }

    /// Has each module run again whose result a cold run might not repeat. One that timed out is
    /// spared if `spares_timeouts`. True if there was one.
    pub fn expire_failures(&mut self, spares_timeouts: bool) -> bool {
        let table = self.evaluations.clone();
        let failures = table.all(self).into_iter().filter(|(_, _, evaluation)| {
            !(evaluation.is_worth_keeping() || spares_timeouts && evaluation.has_timed_out())
        });
        let expired: Vec<_> = failures.map(|(file, task, it)| (file, task, it.expired())).collect();
        let has_any = !expired.is_empty();
        expired.into_iter().for_each(|(file, task, it)| table.set(self, file, task, Arc::new(it)));
        has_any
    }

    /// Runs `work` on this clone of the database. `None` if an input was about to change, or if the
    /// function from [`Self::canceller`] was called.
    pub fn unless_cancelled<T>(work: impl FnOnce() -> T) -> Option<T> {
        salsa::Cancelled::catch(std::panic::AssertUnwindSafe(work)).ok()
    }

    /// Returns a function that cancels the queries of this clone alone.
    pub fn canceller(&self) -> impl Fn() + Send + use<> {
        let token = salsa::Database::cancellation_token(self);
        move || token.cancel()
    }

    pub fn runs_modules(&self) -> bool {
        project::evaluates(self)
    }

    /// Whether an uncommitted change to this file may alter what a block says. The file may be gone.
    pub fn may_bear_on_blocks(&self, path: &Path) -> bool {
        let file = File::at(self, path);
        let is_item = |app: &apps::AppId| {
            let items = apps::facts(self, *app).items();
            items.iter().any(|it| it.file.is_some_and(|it| it.under(self.root()) == path))
        };
        // Instructions are read for their claims, which no block depends on.
        self.store.has_read(path) && !self.is_document(path)
            || agentsmap_code::is_source(self, file)
            || apps::all(self).iter().any(is_item)
    }

    /// Each thing that has been read.
    pub fn probes(&self) -> Vec<Probe> {
        self.store.probes(self)
    }

    /// Each result that a later run could use.
    pub fn evaluations(&self) -> impl Iterator<Item = (&Path, Task, &Evaluation)> {
        let all = self.evaluations.all(self).into_iter();
        let lasting = all.filter(|(file, _, evaluation)| {
            (evaluation.is_worth_keeping() || evaluation.has_timed_out())
                && file.text(self).is_some()
        });
        lasting.map(|(file, task, evaluation)| (file.path(self), task, evaluation))
    }

    /// The project, or the top of the git repository that holds it.
    pub fn top(&self) -> &Path {
        project::top(self)
    }

    pub fn outermost(&self) -> &Path {
        project::outermost(self)
    }

    /// Whether it has an AGENTS.md, or another file of instructions.
    pub fn has_documents(&self) -> bool {
        !crate::documents::documents(self).is_empty()
    }

    /// Whether this is such a file, or a target.
    pub fn is_document(&self, path: &Path) -> bool {
        crate::documents::documents(self).contains(&File::at(self, path))
    }

    pub fn app_folders(&self) -> Vec<&Path> {
        apps::all(self).iter().map(|app| app.root.path(self)).collect()
    }

    /// Whether an app has modules that only Bun can run.
    pub fn has_modules(&self) -> bool {
        apps::all(self).iter().any(|app| !app.framework().modules(self, app.root).is_empty())
    }

    /// The frameworks' own generators of a block, each with the folder of its app.
    pub fn generators(&self) -> impl Iterator<Item = (&Path, Generator)> {
        apps::all(self).iter().filter_map(|app| {
            Some((
                app.root.path(self),
                app.framework().parts().own_block?.generator(self, app.root),
            ))
        })
    }

    pub fn has_apps(&self) -> bool {
        !apps::all(self).is_empty()
    }

    /// An input that is broken or cannot be read, with the cause and the fix.
    pub fn first_unread(&self) -> Option<&str> {
        Some(&manifest::unread::findings(self).first()?.message)
    }

    /// What should be written.
    pub fn plan(&self) -> &Plan {
        manifest::shown_plan(self)
    }

    /// The text of a file that `output` would change, and what it would become.
    pub fn before_and_after(&self, output: &Output) -> Option<(&str, String)> {
        let old = self.text(&output.path).unwrap_or_default();
        let new = String::from_utf8(output.apply(old.as_bytes()).ok()?).ok()?;
        (new != old).then_some((old, new))
    }

    /// The real path of a target, or why it cannot be written, as the rest of a sentence about it.
    pub fn writable_path(&self, target: &Path) -> Result<PathBuf, &'static str> {
        manifest::writable_path(self, self.root(), File::at(self, target))
    }

    /// Whether any target has a block already.
    pub fn has_blocks(&self) -> bool {
        let has_block = |output: &Output| {
            manifest::has_markers(self, File::at(self, &output.path), output.markers)
        };
        let keeps_block = |folder: &RelativePath| {
            manifest::keeps_block(self, File::at(self, &folder.under(self.root())))
        };
        self.plan().outputs.iter().any(has_block) || self.plan().held.iter().any(keeps_block)
    }

    /// False if running modules could add to the manifest.
    pub fn is_exact(&self) -> bool {
        apps::all(self).iter().all(|app| apps::model(self, *app).exact)
    }

    /// Whether the file is known to differ from what `output` would make of it.
    pub fn is_stale(&self, output: &Output) -> bool {
        manifest::drift::is_stale(self, output)
    }

    pub fn apps(&self) -> Vec<App> {
        apps::all(self).iter().map(|app| App::clone(&apps::whole(self, *app).facts)).collect()
    }

    pub fn inventory(&self) -> Inventory {
        let diagnostics = self.report().diagnostics();
        let skipped = self.skipped().to_vec();
        Inventory { version: Inventory::VERSION, diagnostics, apps: self.apps(), skipped }
    }

    pub fn skipped(&self) -> &[agentsmap_protocol::Skipped] {
        agentsmap_frameworks::skipped::all(self)
    }

    pub fn report(&self) -> &Report {
        report::report(self)
    }

    /// The errors among the findings, at a part of their cost.
    pub fn errors(&self) -> &Report {
        report::errors(self)
    }

    pub fn settings(&self) -> &Settings {
        settings::settings(self, File::at(self, self.root()))
    }

    /// The text that the analysis sees, which a finding's range refers to.
    pub fn text(&self, path: &Path) -> Option<&str> {
        File::at(self, path).text(self)
    }
}
