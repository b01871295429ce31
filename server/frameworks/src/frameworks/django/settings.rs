//! Where the settings are, and what they say of every request.

use agentsmap_db::{File, Place, project};
use agentsmap_index::has_word;
use agentsmap_protocol::Middleware;
use agentsmap_python::imports::{declared_in, resolve};
use agentsmap_python::machine::{Item, Value};
use agentsmap_python::syntax::{ExprKind, Statement, each_expr, each_statement};
use agentsmap_python::{module, sources_below};

use super::reader::Reader;
use crate::Db;
use crate::python::project::{depends_on, is_project, sources_with};

const VARIABLE: &str = "DJANGO_SETTINGS_MODULE";
const ROOT: &str = "ROOT_URLCONF";
/// The files that name the settings. Those that serve requests come first.
const STARTS: [&str; 3] = ["wsgi.py", "asgi.py", "manage.py"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Source {
    /// The module that the app starts with, or else `base`.
    pub file: File,
    /// A file that sets `ROOT_URLCONF`.
    base: File,
    is_named: bool,
}

/// `None` if the folder is no Django project.
#[salsa::tracked(returns(copy))]
pub(super) fn source(db: &dyn Db, root: File) -> Option<Source> {
    let has_script = |folder: File| project::holds(db, folder, "manage.py");
    let is_candidate = has_script(root) || is_project(db, root) && depends_on(db, root, "django");
    if !is_candidate {
        return None;
    }
    let is_own = |file: &File| {
        !project::upwards(db, file.folder(db)).take_while(|it| *it != root).any(has_script)
    };
    let bases = sources_with(db, root, &[ROOT]).into_iter().filter(is_own);
    let bases: Vec<File> = bases.filter(|it| sets_root(db, *it)).collect();
    let first = *bases.iter().min_by_key(|it| it.path(db).components().count())?;
    let starts = sources_with(db, root, &[VARIABLE]);
    let starts =
        STARTS.iter().flat_map(|name| starts.iter().filter(move |it| it.name(db) == *name));
    let named = starts.copied().find_map(|it| named_in(db, it));
    // A reusable package has settings for its tests or its docs, and nothing that starts them.
    let is_served = || sources_below(db, root).iter().any(|it| STARTS.contains(&it.name(db)));
    let base = named.filter(|it| bases.contains(it)).unwrap_or(first);
    is_served().then(|| Source { file: named.unwrap_or(base), base, is_named: named.is_some() })
}

fn sets_root(db: &dyn Db, file: File) -> bool {
    let mut found = false;
    each_statement(&module(db, file).body, &mut |it| {
        found |= matches!(it, Statement::Assign { targets, .. }
            if targets.iter().any(|it| it.dotted().as_deref() == Some(ROOT)));
    });
    found
}

fn named_in(db: &dyn Db, file: File) -> Option<File> {
    let mut names = Vec::new();
    each_expr(&module(db, file).body, &mut |it| {
        if let ExprKind::Call(_, arguments) = &it.kind
            && let [key, value] = &arguments[..]
            && key.value.as_str() == Some(VARIABLE)
        {
            names.extend(value.value.as_str());
        }
    });
    names.into_iter().find_map(|it| resolve(db, file, it).filter(|it| it.is_file(db)))
}

impl Reader<'_> {
    /// Fills `django.conf.settings`, lists the middleware, and gives the root URLconf.
    pub fn read_settings(&mut self, root: File, source: Source) -> Value {
        let db = self.db;
        let has_all = self.machine.global(source.file, ROOT).is_some();
        let file = if has_all { source.file } else { source.base };
        let mut holder = self.machine.run(file);
        let mut scope = self.machine.scope_of(file);
        // django-configurations keeps the settings in classes.
        let is_it = |it: &Value| {
            self.machine
                .class(*it)
                .is_some_and(|it| it.file == file && declared_in(&it.syntax.body, ROOT).is_some())
        };
        let class = self.machine.classes().into_iter().find(is_it);
        if let Some((value, class)) = class.and_then(|it| Some((it, self.machine.class(it)?))) {
            (holder, scope) = (value, class.scope);
        }
        let settings = self.machine.make_installed("django.conf.settings");
        for name in self.machine.names(scope).iter().filter(|it| !it.contains(char::is_lowercase)) {
            let value = self.machine.attribute(holder, name);
            self.machine.set_attribute(settings, name, value);
        }
        // Settings that we only guessed to be in use may be overridden by any file that names them.
        let is_sure = |name: &str| {
            let others = || sources_with(db, root, &[name]).into_iter().filter(|it| *it != file);
            class.is_none()
                && (has_all && source.is_named || !others().any(|it| has_word(db, it, name)))
        };
        let setting = |name: &str| self.machine.assigned(settings, name);
        let (urls, middleware, rest) =
            (setting(ROOT), setting("MIDDLEWARE"), setting("REST_FRAMEWORK"));
        self.list_middleware(file, middleware.unwrap_or(Value::NONE), is_sure("MIDDLEWARE"));
        self.read_defaults(
            file,
            rest.unwrap_or(Value::NONE),
            is_sure("DEFAULT_PERMISSION_CLASSES"),
        );
        urls.unwrap_or(Value::UNKNOWN)
    }

    fn list_middleware(&mut self, settings: File, list: Value, is_sure: bool) {
        let (db, items) = (self.machine.db, self.machine.items(list));
        if items.is_open || items.all.iter().any(|it| self.machine.string(it.value).is_none()) {
            self.note(settings, "not all of `MIDDLEWARE` could be determined".to_owned());
        }
        for item in items.all {
            let Some(path) = self.machine.string(item.value) else { continue };
            let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
            self.requires_login |= path == "django.contrib.auth.middleware.LoginRequiredMiddleware";
            let file =
                resolve(db, settings, module).filter(|it| it.is_file(db)).unwrap_or(settings);
            let middleware = Middleware {
                matcher: Some(Vec::new()),
                conditional: item.is_conditional || !is_sure,
                ..Middleware::new(Some(name.to_owned()), project::relative(db, file).clone())
            };
            self.site.table.middleware.push((middleware, Place::start(file)));
        }
    }

    fn read_defaults(&mut self, settings: File, options: Value, is_sure: bool) {
        let entry = self.machine.entry(options, "DEFAULT_PERMISSION_CLASSES");
        let mut is_sure = is_sure && !self.machine.items(options).is_open;
        let mut lists = Vec::new();
        for options in self.machine.alternatives(options) {
            let own = self.machine.entry(options, "DEFAULT_PERMISSION_CLASSES");
            is_sure &= !self.machine.items(options).is_open;
            lists.push(self.machine.items(own.map_or(Value::NONE, |it| it.value)));
        }
        let (is_open, mut all) = (lists.iter().any(|it| it.is_open), Vec::new());
        for item in lists.iter().flat_map(|it| &it.all) {
            let path = self.machine.string(item.value).map(str::to_owned);
            let is_it =
                |it: &Item| !it.is_conditional && self.machine.string(it.value) == path.as_deref();
            let is_always = is_sure
                && entry.is_some_and(|it| !it.is_conditional)
                && lists.iter().all(|list| list.all.iter().any(is_it));
            let value = path.map_or(Value::UNKNOWN, |it| self.machine.import_path(settings, &it));
            all.push(Item { value, is_conditional: !is_always, ..*item });
        }
        self.default_permissions = self.machine.make_list(all, is_open || !is_sure);
    }
}
