//! A default-exported object, read from a worker's result where there is one, else from its source.

use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Place};
use agentsmap_protocol::evaluation::Task;
use serde_json::Value as Json;

use crate::evaluation::{self, Status};

pub(super) struct Definition<'a, 'db> {
    lookup: &'a Lookup<'db>,
    pub status: &'db Status,
    pub object: Fact<Value<'db>>,
    /// The default export.
    pub home: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct List {
    pub entries: Vec<Entry>,
    pub is_complete: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Entry {
    pub text: String,
    pub place: Place,
    pub comment: Option<String>,
}

impl Entry {
    /// The written entry for `text`, else a bare one at `place`.
    pub fn among(written: &[Self], text: &str, place: &Place) -> Self {
        let bare = || Self { text: text.to_owned(), place: place.clone(), comment: None };
        written.iter().find(|entry| entry.text == text).cloned().unwrap_or_else(bare)
    }
}

impl List {
    pub fn texts(&self) -> Option<Vec<String>> {
        self.is_complete.then(|| self.entries.iter().map(|entry| entry.text.clone()).collect())
    }
}

impl<'a, 'db> Definition<'a, 'db> {
    pub fn new(
        db: &'db dyn crate::Db,
        lookup: &'a Lookup<'db>,
        root: File,
        file: File,
        task: Task,
    ) -> Self {
        let (object, home) = match lookup.export(file, "default", Space::Value) {
            Fact::Known((Meaning::Value(value), place)) => (Fact::Known(value), place),
            Fact::Known((_, place)) => (Fact::Unknown, place),
            Fact::Absent => (Fact::Absent, Place::start(file)),
            Fact::Unknown => (Fact::Unknown, Place::start(file)),
        };
        Self { lookup, status: evaluation::status(db, root, file, task), object, home }
    }

    pub fn written(&self, path: &[&str]) -> Fact<Value<'db>> {
        self.object.clone().and_then(|object| self.lookup.path(object, path))
    }

    /// Where this file gives `path`, else its default export.
    pub fn place(&self, path: &[&str]) -> Place {
        let own = self.written(path).known().filter(|value| value.file == self.home.file);
        own.map_or_else(|| self.home.clone(), |value| value.place())
    }

    pub fn evaluated(&self, key: &str) -> Fact<&'db Json> {
        Fact::from(self.status.value()).and_then(|object| match object.get(key) {
            None => Fact::Absent,
            Some(Json::Null) => Fact::Unknown,
            Some(value) => Fact::Known(value),
        })
    }

    pub fn text(&self, key: &str) -> (Fact<String>, Place) {
        let evaluated =
            self.evaluated(key).and_then(|value| Fact::from(value.as_str().map(str::to_owned)));
        let written = || self.written(&[key]).and_then(|value| self.lookup.string(value));
        let text = match self.status {
            Status::Edited(_) => written().unless_unknown(|| evaluated),
            _ => evaluated.unless_unknown(written),
        };
        (text, self.place(&[key]))
    }

    /// The strings that a worker reports as `key`, and that the source gives at `path`.
    pub fn list(&self, key: &str, path: &[&str]) -> List {
        let written = self.written_list(path);
        let shows_something = written.is_complete || !written.entries.is_empty();
        let values = match self.evaluated(key) {
            _ if shows_something && matches!(self.status, Status::Edited(_)) => return written,
            Fact::Known(Json::Array(values)) => values,
            Fact::Absent => return List { entries: Vec::new(), is_complete: true },
            _ => return written,
        };
        let place = self.place(path);
        let entry = |text: &str| Entry::among(&written.entries, text, &place);
        List {
            entries: values.iter().filter_map(Json::as_str).map(entry).collect(),
            is_complete: values.iter().all(Json::is_string),
        }
    }

    fn written_list(&self, path: &[&str]) -> List {
        let value = self.written(path);
        let entry = |value: Value<'db>, comment: Option<&str>| {
            let text = self.lookup.string(value).known()?;
            Some(Entry { text, place: value.place(), comment: comment.map(str::to_owned) })
        };
        let entries: Vec<Option<Entry>> =
            match value.clone().and_then(|value| self.lookup.items(value)) {
                Fact::Known(items) => items
                    .iter()
                    .map(|item| entry(item.value, item.comment).filter(|_| !item.is_opaque_spread))
                    .collect(),
                Fact::Absent => Vec::new(),
                // One string stands for a list of one.
                Fact::Unknown => vec![value.known().and_then(|value| entry(value, None))],
            };
        List {
            is_complete: entries.iter().all(Option::is_some),
            entries: entries.into_iter().flatten().collect(),
        }
    }
}
