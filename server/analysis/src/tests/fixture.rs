//! A Patties app from one string, in which `//- path` starts each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use agentsmap_protocol::evaluation::{LoadedFile, Outcome, Reply};
use agentsmap_protocol::{App, Code, Section};
use agentsmap_syntax::{Detail, Dialect, Parsed};
use agentsmap_text::Text;
use expect_test::Expect;
use salsa::{Database as _, Event, EventKind, IngredientIndex, Storage};
use serde_json::Value;

use crate::{Content, Database, Entry, FileSystem, Host, Kind, Listing, Mode};

/// A specifier, and the file that it leads to.
type Import<'a> = (&'a str, Option<&'a str>);

pub(super) struct Fixture {
    pub db: Database,
    disk: Arc<Disk>,
    executed: Arc<Mutex<Vec<IngredientIndex>>>,
}

impl Fixture {
    pub fn new(fixture: &str) -> Self {
        Self::with_mode(fixture, Mode::Static)
    }

    /// A Next.js app, unless `files` has a package.json of its own.
    pub fn next(files: &str) -> Self {
        Self::new(&format!(
            "//- package.json\n{{ \"dependencies\": {{ \"next\": \"16.0.0\" }} }}\n{files}"
        ))
    }

    /// The same app, whose block has the rows of every section that holds an item.
    pub fn with_rows(mut self) -> Self {
        let app = self.db.apps().pop().unwrap();
        let has_items = |it: &&Section| **it != Section::Routes && !app.items_in(**it).is_empty();
        let sections =
            Section::ALL.iter().filter(has_items).map(|it| (it.key().into(), "inline".into()));
        let settings = serde_json::json!({ "sections": Value::Object(sections.collect()) });
        self.write(".agents-md.json", &settings.to_string());
        self
    }

    /// The lines of a section of the last block, without blank ones and the rules of tables.
    pub fn section(&self, heading: &str) -> Vec<String> {
        self.check_wordings();
        let body = self.db.plan().bodies.last().unwrap();
        let text = body.split("\n## ").find(|text| text.starts_with(heading)).unwrap_or_default();
        text.lines()
            .skip(1)
            .filter(|it| !it.is_empty() && !it.starts_with("|---"))
            .map(str::to_owned)
            .collect()
    }

    pub fn with_mode(fixture: &str, mode: Mode) -> Self {
        let disk = Arc::new(Disk::default());
        disk.write("package.json", r#"{ "dependencies": { "patties": "0.1.0" } }"#);
        disk.write("app/.gitkeep", "");
        for file in fixture.split("//- ").skip(1) {
            let mut lines = file.lines().map(str::trim_start);
            disk.write(lines.next().unwrap(), &lines.collect::<Vec<_>>().join("\n"));
        }
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = executed.clone();
        let storage = Storage::new(Some(Box::new(move |event: Event| {
            if let EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap().push(database_key.ingredient_index());
            }
        })));
        Self { db: Database::with_storage(storage, &root(), mode, disk.clone()), disk, executed }
    }

    pub fn app(&self) -> App {
        self.db.apps().remove(0)
    }

    /// Changes the disk, and tells the database as the watcher would.
    pub fn write(&mut self, file: &str, text: &str) {
        self.write_unnoticed(file, text);
        self.notice(file);
    }

    /// Takes a file off the disk, and gives its text.
    pub fn remove(&mut self, file: &str) -> Option<String> {
        let text = self.disk.files.lock().unwrap().remove(&root().join(file))?;
        self.notice(file);
        Some(text.as_str().to_owned())
    }

    /// Takes away the right to read a file or folder, or gives it back.
    pub fn set_closed(&mut self, path: &str, is_closed: bool) {
        let mut closed = self.disk.closed.lock().unwrap();
        match is_closed {
            true => closed.insert(root().join(path)),
            false => closed.remove(&root().join(path)),
        };
        drop(closed);
        self.notice(path);
    }

    /// A new database, as a command that runs in `folder` opens it.
    pub fn opened_in(&self, folder: &str) -> Database {
        let root = crate::find_root(&root().join(folder), self.disk.clone());
        Database::new(&root, Mode::Static, self.disk.clone())
    }

    /// A new database over the same disk.
    pub fn cold(&self) -> Database {
        Database::new(&root(), self.db.mode().clone(), self.disk.clone())
    }

    fn notice(&mut self, file: &str) {
        // A new folder has an event of its own.
        let path = root().join(file);
        let paths = path.ancestors().take_while(|path| *path != root());
        self.db.refresh(&paths.map(Path::to_path_buf).collect());
    }

    pub fn write_unnoticed(&self, file: &str, text: &str) {
        self.disk.write(file, text);
    }

    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let text = self.disk.files.lock().unwrap()[&root().join(file)].as_str().to_owned();
        assert!(text.contains(old), "{file} lacks {old}");
        self.write(file, &text.replace(old, new));
    }

    /// The names of the queries that ran since the last call.
    pub fn take_executed(&self) -> Vec<String> {
        let executed = std::mem::take(&mut *self.executed.lock().unwrap());
        executed.into_iter().map(|query| self.db.ingredient_debug_name(query).into()).collect()
    }

    /// The files that were parsed since the last call.
    pub fn take_parsed(&self) -> Vec<String> {
        std::mem::take(&mut self.disk.parsed.lock().unwrap())
    }

    /// False if the reply is dropped.
    pub fn accept(&mut self, wanted: &crate::Wanted, reply: Reply) -> bool {
        self.db.accept(vec![crate::Answer { wanted: wanted.clone(), reply, is_retry: false }])
            == [true]
    }

    /// What a worker would say now. `loaded` has each file with its imports and their targets.
    pub fn reply(&self, value: Value, loaded: &[(&str, &[Import<'_>])]) -> Reply {
        let files = self.disk.files.lock().unwrap();
        let loaded = loaded.iter().map(|(file, imports)| LoadedFile {
            path: root().join(file),
            hash: Some(files[&root().join(file)].digest()),
            imports: imports
                .iter()
                .map(|(name, target)| ((*name).to_owned(), target.map(|file| root().join(file))))
                .collect(),
        });
        Reply { outcome: Outcome::Value(value), loaded: loaded.collect(), reads: Vec::new() }
    }

    /// Compares `rows`, then the findings. No fixture has a manifest, so its absence is left out.
    pub fn check(&self, rows: impl IntoIterator<Item = String>, expected: &Expect) {
        self.check_wordings();
        let findings = self.db.report().diagnostics().into_iter();
        let findings = findings
            .filter(|it| !matches!(it.code, Code::StaleManifest | Code::NotInAgentsMd))
            .map(|it| format!("{} {}:{}:{}", it.code.as_str(), it.file, it.line, it.column));
        let lines: Vec<String> = rows.into_iter().chain(findings).collect();
        expected.assert_eq(&lines.join("\n"));
    }

    /// Once it is stale, a sentence that `typed/wordings.rs` lacks would be flagged as a person's.
    fn check_wordings(&self) {
        for body in &self.db.plan().bodies {
            let unknown: Vec<_> =
                crate::typed::typed(body, "").into_iter().map(|it| it.wording).collect();
            assert!(unknown.is_empty(), "add these to typed/wordings.rs: {unknown:#?}");
        }
    }
}

pub(super) fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}

pub(super) fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn root() -> PathBuf {
    PathBuf::from(if cfg!(windows) { r"C:\shop" } else { "/shop" })
}

#[derive(Default)]
struct Disk {
    files: Mutex<BTreeMap<PathBuf, Text>>,
    closed: Mutex<BTreeSet<PathBuf>>,
    parsed: Mutex<Vec<String>>,
}

impl Disk {
    fn is_closed(&self, path: &Path) -> bool {
        self.closed.lock().unwrap().iter().any(|closed| path.starts_with(closed))
    }

    fn write(&self, file: &str, text: &str) {
        self.files.lock().unwrap().insert(root().join(file), Text::decode(text.as_bytes()));
    }
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Content {
        match self.files.lock().unwrap().get(path) {
            _ if self.is_closed(path) => Content::Unreadable("permission denied".to_owned()),
            Some(text) if text.as_str().len() as u64 > crate::MAX_FILE_BYTES => Content::TooLarge,
            text => text.cloned().map_or(Content::Missing, Content::Text),
        }
    }

    fn kind(&self, path: &Path) -> Kind {
        match self.files.lock().unwrap().keys().find(|file| file.starts_with(path)) {
            _ if path.parent().is_some_and(|folder| self.is_closed(folder)) => Kind::Hidden,
            Some(file) if file == path => Kind::File,
            Some(_) => Kind::Folder,
            None => Kind::Missing,
        }
    }

    fn list(&self, path: &Path) -> Listing {
        if self.is_closed(path) {
            return Err("permission denied".to_owned());
        }
        let entry = |file: &PathBuf| {
            let mut parts = file.strip_prefix(path).ok()?.iter();
            let name = parts.next()?.to_str()?.to_owned();
            Some(Entry { name, kind: parts.next().map_or(Kind::File, |_| Kind::Folder) })
        };
        let mut entries: Vec<Entry> = self.files.lock().unwrap().keys().filter_map(entry).collect();
        entries.dedup();
        Ok(entries)
    }
}

impl Host for Disk {
    fn parse(&self, text: &Text, dialect: Dialect, detail: Detail) -> Arc<Parsed> {
        let files = self.files.lock().unwrap();
        // A component's scripts are no file's whole text.
        if let Some((path, _)) = files.iter().find(|(_, other)| *other == text) {
            self.parsed.lock().unwrap().push(path.file_name().unwrap().display().to_string());
        }
        Arc::new(Parsed::read(text.as_str(), dialect, detail))
    }
}
