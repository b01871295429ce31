//! `react-router.config.ts`, and the routes that `routes.ts` lists.

use std::collections::BTreeSet;

use agentsmap_code::machine::{Machine, Text, Value};
use agentsmap_code::resolve;
use agentsmap_db::File;
use agentsmap_protocol::normalize;
use rustc_hash::FxHashSet;

use super::file_routes::{self, Convention, Entry};
use crate::Db;
use crate::servers::join;

/// The options of the file conventions that are read.
const OPTIONS: [&str; 4] = ["basePath", "ignoredRouteFiles", "rootDirectory", "routesDir"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Config {
    pub folder: File,
    pub routes: Option<File>,
    pub base: Text,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Listed {
    pub entries: Vec<Entry>,
    /// Why the list may be partial.
    pub doubts: BTreeSet<String>,
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let relevant = FxHashSet::default();
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let options = source(db, root, "react-router.config")
        .map_or(Value::Nothing, |it| machine.export(it, "default"));
    let (folder, base) = (machine.get(&options, "appDirectory"), machine.get(&options, "basename"));
    let folder = machine.text(folder).map_or("app".to_owned(), |it| it.text);
    let folder = File::at(db, &normalize(&root.path(db).join(folder)));
    let base =
        if matches!(base, Value::Nothing) { Some(Text::default()) } else { machine.text(base) };
    Config {
        folder,
        routes: source(db, folder, "routes"),
        base: base.unwrap_or_else(Text::unknown),
    }
}

#[salsa::tracked]
pub(super) fn listed(db: &dyn Db, root: File) -> Listed {
    let (config, relevant) = (config(db, root), FxHashSet::default());
    let mut machine = Machine::new(db, Vec::new(), &relevant);
    let list = config.routes.map_or(Value::Nothing, |file| machine.export(file, "default"));
    let above = Entry {
        file: root,
        path: config.base.clone(),
        parents: Vec::from_iter(source(db, config.folder, "root")),
        is_layout: true,
        is_conditional: false,
        is_prefixed: false,
    };
    let mut lister = Lister {
        db,
        machine,
        folder: config.folder,
        base: config.base.clone(),
        listed: Listed::default(),
        depth: 0,
    };
    lister.add(list, &above);
    lister.listed
}

fn source(db: &dyn Db, folder: File, stem: &str) -> Option<File> {
    resolve::source(db, folder.child(db, "_.ts"), &format!("./{stem}"))
        .filter(|it| it.folder(db) == folder.path(db))
}

struct Lister<'db> {
    db: &'db dyn Db,
    machine: Machine<'db>,
    folder: File,
    base: Text,
    listed: Listed,
    depth: usize,
}

impl<'db> Lister<'db> {
    /// `above` has the path and the layouts that all of `value` stands below.
    fn add(&mut self, value: Value<'db>, above: &Entry) {
        const MAX_DEPTH: usize = 64;
        let value = if self.depth < MAX_DEPTH { self.machine.force(value) } else { Value::Unknown };
        self.depth += 1;
        match (&value, self.machine.foreign_call(&value)) {
            (Value::Nothing, _) => {}
            (Value::List(_), _) => {
                self.machine.items(value).into_iter().flatten().for_each(|it| self.add(it, above))
            }
            (Value::Either(options), _) => {
                options.iter().for_each(|it| {
                    self.add(it.clone(), &Entry { is_conditional: true, ..above.clone() })
                });
            }
            (Value::Object(_), _) => {
                let [path, file, index, children] =
                    ["path", "file", "index", "children"].map(|it| self.machine.get(&value, it));
                let is_layout =
                    matches!(path, Value::Nothing) && !matches!(index, Value::Bool(true));
                self.add_entry((path, file, self.folder), is_layout, children, above);
            }
            (Value::Foreign(id), Some((name, call))) => {
                let arguments: Vec<_> =
                    call.arguments.iter().map(|it| self.machine.force(it.value.clone())).collect();
                let at = |at: usize| arguments.get(at).cloned().unwrap_or(Value::Nothing);
                let children = |from: usize| {
                    arguments
                        .iter()
                        .skip(from)
                        .rfind(|it| !matches!(it, Value::Object(_)))
                        .cloned()
                        .unwrap_or(Value::Nothing)
                };
                let package = self.machine.foreign(*id).package.clone();
                // `relative(folder)` gives helpers whose files start at that folder, which is nearly always the caller's.
                let folder =
                    self.machine.path_of(*id).starts_with("relative").then(|| {
                        File::at(self.db, self.machine.file_of(call.call).folder(self.db))
                    });
                let folder = folder.unwrap_or(self.folder);
                match (Convention::of(&package), name.as_str()) {
                    (Some(convention), _) => self.add_files(convention, &arguments, above),
                    (_, "route") => self.add_entry(
                        (at(0), at(1), folder),
                        matches!(at(0), Value::Nothing),
                        children(2),
                        above,
                    ),
                    (_, "index") => self.add_entry(
                        (Value::Nothing, at(0), folder),
                        false,
                        Value::Nothing,
                        above,
                    ),
                    (_, "layout") => {
                        self.add_entry((Value::Nothing, at(0), folder), true, children(1), above)
                    }
                    (_, "prefix") => {
                        let prefix = self.machine.text(at(0)).unwrap_or_else(Text::unknown);
                        let path = self.below(above, &prefix);
                        self.add(at(1), &Entry { path, is_prefixed: true, ..above.clone() });
                    }
                    (_, "remixRoutesOptionAdapter") => {
                        let routes = self.machine.call(&at(0), vec![Value::Unknown], &[]);
                        self.add(routes, above);
                    }
                    _ => self.doubt(&format!("`{name}` is not understood")),
                }
            }
            _ => self.doubt("an entry could not be followed"),
        }
        self.depth -= 1;
    }

    fn doubt(&mut self, reason: &str) {
        self.listed.doubts.insert(reason.to_owned());
    }

    /// A child may repeat its parent's path from the root, but `prefix` drops its leading slash.
    fn below(&self, above: &Entry, path: &Text) -> Text {
        let is_whole = path.text.starts_with('/') && above.parents.len() > 1 && !above.is_prefixed;
        join(if is_whole { &self.base } else { &above.path }, path)
    }

    fn add_entry(
        &mut self,
        (path, file, folder): (Value<'db>, Value<'db>, File),
        is_layout: bool,
        children: Value<'db>,
        above: &Entry,
    ) {
        let path = if matches!(path, Value::Nothing) {
            Some(Text::default())
        } else {
            self.machine.text(path)
        };
        let path = path.unwrap_or_else(Text::unknown);
        let file = self.machine.text(file).filter(|it| it.known().is_some());
        let file =
            file.map(|it| File::behind(self.db, &normalize(&folder.path(self.db).join(it.text))));
        let mut entry = Entry { path: self.below(above, &path), is_layout, ..above.clone() };
        match file.filter(|file| file.is_file(self.db)) {
            Some(file) => self.listed.entries.push(Entry { file, ..entry.clone() }),
            None => self.doubt("the file of an entry was not found"),
        }
        entry.parents.extend(file);
        entry.is_prefixed &= is_layout;
        self.add(children, &entry);
    }

    fn add_files(&mut self, convention: Convention, arguments: &[Value<'db>], above: &Entry) {
        let options = arguments
            .iter()
            .rfind(|it| matches!(it, Value::Object(_)))
            .cloned()
            .unwrap_or(Value::Nothing);
        let (given, is_open) = self.machine.properties(options.clone());
        for (key, _) in given.iter().filter(|(key, _)| !OPTIONS.contains(&&**key)) {
            self.doubt(&format!("the option `{key}` is not understood"));
        }
        let positional = arguments.first().filter(|_| convention == Convention::Hybrid).cloned();
        let named = ["rootDirectory", "routesDir"].map(|it| self.machine.get(&options, it));
        let named = named.into_iter().chain(positional).find(|it| !matches!(it, Value::Nothing));
        let named = named.map(|it| self.machine.text(it).filter(|it| it.known().is_some()));
        if is_open || matches!(named, Some(None)) {
            self.doubt("the options of the file routes could not be read");
        }
        let (named, mut above) = (named.flatten(), above.clone());
        let base = self.machine.get(&options, "basePath");
        if !matches!(base, Value::Nothing) {
            above.path = join(&above.path, &self.machine.text(base).unwrap_or_else(Text::unknown));
        }
        let folder =
            self.folder.path(self.db).join(named.map_or("routes".to_owned(), |it| it.text));
        let ignored = self.machine.get(&options, "ignoredRouteFiles");
        let ignored: Vec<String> = self
            .machine
            .items(ignored)
            .into_iter()
            .flatten()
            .filter_map(|it| Some(self.machine.text(it)?.text))
            .collect();
        let folder = File::at(self.db, &normalize(&folder));
        if folder.entries(self.db).is_empty() {
            self.doubt("the folder of the file routes was not found");
        }
        self.listed
            .entries
            .extend(file_routes::entries(self.db, folder, convention, &ignored, &above));
    }
}
