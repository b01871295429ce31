//! Reads the code that lists an app's routes.

use std::collections::BTreeSet;

use agentsmap_code::machine::{Machine, Text, Value};
use agentsmap_db::File;
use agentsmap_protocol::normalize;

use super::file_routes::{self, Convention, Entry};
use crate::Db;
use crate::servers::join;
use crate::vite::{script, text_option};

/// The options of the file conventions that are read.
const OPTIONS: [&str; 4] = ["basePath", "ignoredRouteFiles", "rootDirectory", "routesDir"];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Config {
    pub folder: File,
    pub routes: Option<File>,
    pub base: Text,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Listed {
    pub entries: Vec<Entry>,
    /// The file that lists all of them, if there is one.
    pub list: Option<File>,
    /// The file that the doubts are about, if that is not `list`.
    pub config: Option<File>,
    /// Why the list may be partial.
    pub doubts: BTreeSet<String>,
}

impl Config {
    pub fn new<'db>(
        db: &dyn Db,
        root: File,
        machine: &mut Machine<'db>,
        options: &Value<'db>,
    ) -> Self {
        let folder = text_option(machine, options, "appDirectory");
        let folder = folder.as_ref().and_then(Text::known).unwrap_or("app");
        let folder = File::at(db, &normalize(&root.path(db).join(folder)));
        let base = text_option(machine, options, "basename").unwrap_or_default();
        let base = join(&Text::default(), &base);
        Self { folder, routes: script(db, folder, "routes"), base }
    }
}

pub(crate) struct Lister<'db> {
    db: &'db dyn Db,
    pub machine: Machine<'db>,
    folder: File,
    base: Text,
    pub listed: Listed,
    /// The root route, which all others stand below.
    top: Entry,
    depth: usize,
}

impl<'db> Lister<'db> {
    pub fn new(db: &'db dyn Db, machine: Machine<'db>, config: &Config) -> Self {
        let top = Entry {
            file: config.folder,
            path: config.base.clone(),
            parents: Vec::from_iter(script(db, config.folder, "root")),
            is_layout: true,
            is_conditional: false,
            is_prefixed: false,
        };
        let (folder, base) = (config.folder, config.base.clone());
        Self { db, machine, folder, base, listed: Listed::default(), top, depth: 0 }
    }

    /// Adds what the default export of a `routes.ts` lists.
    pub fn add_list(&mut self, file: File) {
        let list = self.machine.export(file, "default");
        self.add(list, &self.top.clone());
        self.listed.list = Some(file);
    }

    /// Adds the files in `routes/`, as Remix finds them when it has no `routes.ts`.
    pub fn add_default_files(&mut self, ignored: Value<'db>) {
        let (folder, ignored) = (self.folder.child(self.db, "routes"), self.patterns(ignored));
        let entries = file_routes::entries(self.db, folder, Convention::Flat, &ignored, &self.top);
        self.listed.entries.extend(entries);
    }

    /// Adds the routes of Remix's `routes` option.
    pub fn add_option(&mut self, function: &Value<'db>) {
        self.add_defined(function, &self.top.clone());
    }

    /// `function` takes `defineRoutes`, and returns what that or a file convention makes.
    fn add_defined(&mut self, function: &Value<'db>, above: &Entry) {
        let define = Value::Foreign(self.machine.stand_in());
        let routes = self.machine.call(function, vec![define], &[]);
        self.add(routes, above);
    }

    /// Runs a callback of `defineRoutes`, and adds each `route(path, file, options?, children?)`.
    fn add_calls(&mut self, callback: &Value<'db>, above: &Entry) {
        let (route, start) = (Value::Foreign(self.machine.stand_in()), self.machine.log.len());
        self.machine.call(callback, vec![route], &[]);
        for id in self.machine.log.split_off(start) {
            let is_route = self.machine.foreign(id).is_logged;
            let call = self.machine.foreign_call(&Value::Foreign(id)).filter(|_| is_route);
            let Some((_, call)) = call else {
                self.doubt("`route` is given to code that is not followed");
                continue;
            };
            let at =
                |at: usize| call.arguments.get(at).map_or(Value::Nothing, |it| it.value.clone());
            let (options, children) = match at(2) {
                children @ Value::Function(..) => (Value::Nothing, children),
                options => (options, at(3)),
            };
            let is_index = matches!(self.machine.get(&options, "index"), Value::Bool(true));
            let is_empty = matches!(at(0), Value::Nothing)
                || self.machine.text(at(0)).is_some_and(|it| it.text.is_empty());
            let is_layout = is_empty && !is_index && !matches!(children, Value::Nothing);
            let is_conditional = above.is_conditional || !call.conditions.is_empty();
            let above = Entry { is_conditional, ..above.clone() };
            self.add_entry((at(0), at(1), self.folder), is_layout, children, &above);
        }
    }

    /// The patterns of `ignoredRouteFiles`.
    fn patterns(&mut self, list: Value<'db>) -> Vec<String> {
        let items = match list {
            Value::Nothing => Vec::new(),
            list => self.machine.items(list).unwrap_or_else(|| vec![Value::Unknown]),
        };
        let patterns: Vec<_> =
            items.iter().filter_map(|it| Some(self.machine.text(it.clone())?.text)).collect();
        if patterns.len() < items.len() {
            self.doubt("`ignoredRouteFiles` could not be read");
        }
        patterns
    }

    /// `above` has the path and the layouts that all of `value` stands below.
    fn add(&mut self, value: Value<'db>, above: &Entry) {
        const MAX_DEPTH: usize = 64;
        let value = if self.depth < MAX_DEPTH { self.machine.force(value) } else { Value::Unknown };
        self.depth += 1;
        match (&value, self.machine.foreign_call(&value)) {
            (Value::Nothing, _) => {}
            (Value::Function(..), _) => self.add_calls(&value, above),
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
                    (_, "remixRoutesOptionAdapter") => self.add_defined(&at(0), above),
                    // Only the stand-in for `defineRoutes` has no package.
                    (_, "") if package.is_empty() => self.add(at(0), above),
                    _ => self.doubt(&format!("`{name}` is not understood")),
                }
            }
            _ => self.doubt("an entry could not be followed"),
        }
        self.depth -= 1;
    }

    pub fn doubt(&mut self, reason: &str) {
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
        let ignored = self.patterns(ignored);
        let folder = File::at(self.db, &normalize(&folder));
        if folder.entries(self.db).is_empty() {
            self.doubt("the folder of the file routes was not found");
        }
        self.listed
            .entries
            .extend(file_routes::entries(self.db, folder, convention, &ignored, &above));
    }
}
