//! What `nuxt.config.*` says. Aliases come from here, so only relative imports are followed.

use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, project};
use agentsmap_syntax::{ExprKind, find_word};

use crate::Db;

const NAMES: [&str; 5] =
    ["nuxt.config.js", "nuxt.config.ts", "nuxt.config.mjs", "nuxt.config.cjs", "nuxt.config.mts"];

/// The config of the app or of one of its layers.
pub(super) struct Config<'db> {
    pub lookup: Lookup<'db>,
    pub file: Option<File>,
    options: Fact<Value<'db>>,
}

pub(super) fn file(db: &dyn Db, folder: File) -> Option<File> {
    project::first_file(db, folder, &NAMES)
}

impl<'db> Config<'db> {
    pub fn of(db: &'db dyn Db, folder: File) -> Self {
        let file = file(db, folder);
        let lookup = Lookup::without_aliases(db, file.unwrap_or(folder));
        let options = file.map_or(Fact::Absent, |file| options(&lookup, file).into());
        Self { lookup, file, options }
    }

    /// Whether some of its options are not known.
    pub fn is_partial(&self) -> bool {
        match self.options {
            Fact::Known(options) => self.lookup.entries(options).is_partial,
            Fact::Unknown => true,
            Fact::Absent => false,
        }
    }

    /// The option at a path such as `app.baseURL`. Where a part of the config cannot be read, an
    /// option whose name is not in the text counts as absent, and [`Self::is_partial`] tells of that.
    pub fn get(&self, path: &str) -> Fact<Value<'db>> {
        let keys: Vec<&str> = path.split('.').collect();
        let found = match self.options {
            Fact::Known(options) => self.lookup.path(options, &keys),
            Fact::Absent => Fact::Absent,
            Fact::Unknown => Fact::Unknown,
        };
        let text = || self.file.and_then(|it| it.text(self.lookup.db)).unwrap_or_default();
        let is_named = || keys.iter().all(|key| find_word(text(), key).next().is_some());
        if found.is_unknown() && self.is_partial() && !is_named() { Fact::Absent } else { found }
    }

    pub fn string(&self, path: &str) -> Fact<String> {
        self.get(path).and_then(|it| self.lookup.string(it))
    }

    pub fn is_false(&self, path: &str) -> bool {
        let value = self.get(path).known().and_then(|it| self.lookup.settle(it));
        value.is_some_and(|it| it.expr.kind == ExprKind::Bool(false))
    }

    /// One string, or a list of them, each perhaps with its options as in `["name", {}]`. An item
    /// that could not be read is `None`.
    pub fn names(&self, path: &str) -> Vec<Option<String>> {
        let lookup = &self.lookup;
        let name = |value: Value<'db>| {
            let first = lookup.items(value).known().and_then(|all| Some(all.first()?.value));
            lookup.string(first.unwrap_or(value)).known()
        };
        match self.get(path) {
            Fact::Known(value) => match lookup.items(value) {
                Fact::Known(items) => items.iter().map(|it| name(it.value)).collect(),
                Fact::Absent => Vec::new(),
                Fact::Unknown => vec![name(value)],
            },
            Fact::Absent => Vec::new(),
            Fact::Unknown => vec![None],
        }
    }
}

/// The default export, past `defineNuxtConfig`, which needs no import.
fn options<'db>(lookup: &Lookup<'db>, file: File) -> Option<Value<'db>> {
    let (Meaning::Value(value), _) = lookup.export(file, "default", Space::Value).known()? else {
        return None;
    };
    match &value.expr.kind {
        ExprKind::Call(call) if matches!(&call.callee.kind, ExprKind::Name(name) if name == "defineNuxtConfig") => {
            Some(value.part(call.arguments.first()?))
        }
        _ => Some(value),
    }
}
