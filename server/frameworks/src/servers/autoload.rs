//! Plugins that are found by their files: folders add prefixes, and the names of files do not.

use agentsmap_code::machine::{Machine, Site, Text, Value};
use agentsmap_code::{dialect, is_source};
use agentsmap_db::{File, Kind, project};
use agentsmap_protocol::normalize;
use regex::Regex;

use super::paths::join;

/// Autoload shares its parent's scope, so Fastify drops a `prefix` that is given beside `options`.
const OPTIONS: [&str; 19] = [
    "appendAutoPrefix",
    "autoHooks",
    "autoHooksPattern",
    "cascadeHooks",
    "dir",
    "dirNameRoutePrefix",
    "encapsulate",
    "forceESM",
    "ignoreFilter",
    "ignorePattern",
    "indexPattern",
    "logLevel",
    "matchFilter",
    "maxDepth",
    "options",
    "overwriteHooks",
    "prefix",
    "routeParams",
    "scriptPattern",
];

pub(super) struct Folder<'db> {
    pub groups: Vec<Group<'db>>,
    /// No plugin gets a scope of its own.
    pub shares_scope: bool,
    /// Why other files may be loaded, or in another way.
    pub doubt: Option<String>,
}

/// The plugins of one folder.
pub(super) struct Group<'db> {
    /// The plugins of `autohooks` files, which run before the folder's own.
    pub preludes: Vec<Value<'db>>,
    /// Each with its options, which hold its prefix.
    pub plugins: Vec<(Value<'db>, Value<'db>)>,
    pub doubt: Option<String>,
}

struct Loader<'a, 'db> {
    machine: &'a mut Machine<'db>,
    options: &'a Value<'db>,
    /// The options that are patterns, each compiled once.
    patterns: Vec<(&'static str, Regex)>,
    /// The prefix of each plugin so far.
    prefixes: Vec<String>,
    doubt: Option<String>,
}

/// `None` if the folder is not known.
pub(super) fn plugins<'db>(
    machine: &mut Machine<'db>,
    options: &Value<'db>,
    site: &Site<'db>,
) -> Option<Folder<'db>> {
    let (db, written) = (machine.db, machine.member(options, "dir"));
    let top = folder_of(machine, &written, machine.file_of(site.call))?;
    let keys = machine.properties(options.clone()).0;
    let mut loader =
        Loader { machine, options, patterns: Vec::new(), prefixes: Vec::new(), doubt: None };
    keys.iter().filter(|it| !OPTIONS.contains(&&*it.0)).for_each(|it| loader.unread(&it.0));
    let has_preludes = loader.flag("autoHooks", false);
    let (cascades, overwrites) =
        (loader.flag("cascadeHooks", false), loader.flag("overwriteHooks", false));
    let max_depth = loader.max_depth();

    let (mut groups, mut pending) =
        (Vec::new(), vec![(top, String::new(), Text::default(), Vec::new())]);
    while let Some((folder, path, prefix, mut preludes)) = pending.pop() {
        let entries = folder.entries(db).iter().filter(|it| it.name != "node_modules");
        let (mut folders, files): (Vec<_>, Vec<_>) =
            entries.partition(|it| it.kind == Kind::Folder);
        let files = files.iter().map(|entry| folder.child(db, &entry.name));
        let mut files: Vec<File> =
            files.filter(|it| dialect(it.name(db)).is_some() && is_source(db, *it)).collect();
        let stem = |file: File| file.name(db).rsplit_once('.').unwrap_or_default().0.to_lowercase();
        let mut is_prelude = |file: &File| {
            let is_usual =
                ["autohooks", "auto_hooks"].contains(&stem(*file).trim_start_matches(['_', '.']));
            loader.test("autoHooksPattern", file.name(db)).unwrap_or(is_usual)
        };
        let own: Vec<File> = files.extract_if(.., |it| is_prelude(it)).collect();
        if let Some(&file) = own.first().filter(|_| has_preludes) {
            preludes.retain(|_| !overwrites);
            preludes.push(loader.exported(file).1);
        }
        let is_index =
            |it: &File| loader.test("indexPattern", it.name(db)).unwrap_or(stem(*it) == "index");
        let is_ignored = |loader: &mut Loader<'_, 'db>, name: &str| {
            loader.test("ignorePattern", &format!("{path}/{name}")[1..]) == Some(true)
        };
        match files.iter().copied().find(is_index) {
            Some(index) => files = vec![index],
            None => files.retain(|it| {
                let name = it.name(db);
                !is_ignored(&mut loader, name)
                    && loader.test("scriptPattern", name).unwrap_or(name.ends_with('s'))
            }),
        }
        files.retain(|it| {
            let path = format!("{path}/{}", it.name(db));
            loader.test("matchFilter", &path) != Some(false)
                && loader.test("ignoreFilter", &path) != Some(true)
        });
        let plugins = files.into_iter().filter_map(|it| loader.plugin(it, &prefix)).collect();
        groups.push(Group { preludes: preludes.clone(), plugins, doubt: None });

        preludes.retain(|_| cascades);
        folders.retain(|it| {
            path.matches('/').count() < max_depth && !is_ignored(&mut loader, &it.name)
        });
        for entry in folders.iter().rev() {
            let prefix = join(&prefix, &loader.prefix_of_folder(&entry.name));
            pending.push((
                folder.child(db, &entry.name),
                format!("{path}/{}", entry.name),
                prefix,
                preludes.clone(),
            ));
        }
    }
    loader.doubt_shared_prefix(&mut groups);
    Some(Folder { groups, shares_scope: !loader.flag("encapsulate", true), doubt: loader.doubt })
}

impl<'db> Loader<'_, 'db> {
    /// A file's plugin and its options, unless autoload skips it.
    fn plugin(&mut self, file: File, of_folder: &Text) -> Option<(Value<'db>, Value<'db>)> {
        let (module, plugin) = self.exported(file);
        let is_route =
            self.machine.properties(plugin.clone()).0.iter().any(|it| &*it.0 == "method");
        let mut setting = |name: &str| {
            let own = self.machine.attached(&plugin, name).or_else(|| {
                let inner = self.machine.foreign_call(&plugin)?.1.arguments.first()?.value.clone();
                let inner = self.machine.force(inner);
                self.machine.attached(&inner, name)
            });
            match (own, &module) {
                (Some(own), _) => self.machine.force(own),
                (None, Value::Module(_) | Value::Object(_)) => self.machine.get(&module, name),
                _ => Value::Nothing,
            }
        };
        let [loads, config, own, whole] =
            ["autoload", "autoConfig", "autoPrefix", "prefixOverride"].map(&mut setting);
        let is_data = matches!(
            plugin,
            Value::Nothing | Value::Text(_) | Value::List(_) | Value::Class(..) | Value::Object(_)
        );
        if is_data && !is_route || matches!(loads, Value::Bool(false)) {
            return None;
        } else if !matches!(loads, Value::Nothing | Value::Bool(true)) {
            self.unread("autoload");
        }
        let shared = self.machine.get(self.options, "options");
        let options = self.machine.merge(&[config.clone(), shared]);
        let start = match self.machine.get(&options, "prefix") {
            // The options of the plugin around it are most often spread in, and have none.
            Value::Unknown if !matches!(config, Value::Function(..) | Value::Unknown) => {
                Value::Nothing
            }
            start => start,
        };
        let mut text = |value: Value<'db>| match value {
            Value::Nothing => None,
            value => Some(self.machine.text(value).unwrap_or_else(Text::unknown)),
        };
        let (start, own, whole) = (text(start).unwrap_or_default(), text(own), text(whole));
        let mut prefix = match (whole, own) {
            (Some(whole), _) => whole,
            (None, Some(own)) if self.flag("appendAutoPrefix", false) => {
                join(&join(&start, of_folder), &own)
            }
            (None, own) => join(&start, own.as_ref().unwrap_or(of_folder)),
        };
        if self.flag("routeParams", false) {
            let is_mixed = prefix.text.contains("__");
            prefix.text = if is_mixed {
                prefix.text.replace("__", ":")
            } else {
                prefix.text.replace("/_", "/:")
            };
        }
        self.prefixes.push(prefix.text.clone());
        let prefix = self.machine.object_with("prefix", Value::Text(prefix));
        Some((plugin, self.machine.merge(&[options, prefix])))
    }

    /// Where all prefixes are the same, some versions give that prefix to each folder that has preludes. It
    /// then also holds for the plugins there that have none, or that would drop theirs.
    fn doubt_shared_prefix(&mut self, groups: &mut [Group<'db>]) {
        let mut prefixes = self.prefixes.iter().filter(|it| !it.is_empty());
        if prefixes.next().is_none_or(|first| prefixes.any(|it| it != first)) {
            return;
        }
        let shares_scope = !self.flag("encapsulate", true);
        for group in groups {
            let is_moved = group.plugins.iter().any(|(plugin, options)| {
                let prefix = self.machine.get(options, "prefix");
                shares_scope
                    || matches!(plugin, Value::Foreign(_))
                    || self.machine.text(prefix).is_some_and(|it| it.text.is_empty())
            });
            group.doubt = is_moved.then(|| {
                "the prefix of a folder with hooks depends on the version of autoload".to_owned()
            });
        }
    }

    fn prefix_of_folder(&mut self, name: &str) -> Text {
        let name = Text::of(name);
        match self.machine.get(self.options, "dirNameRoutePrefix") {
            Value::Nothing | Value::Bool(true) => name,
            Value::Bool(false) => Text::default(),
            rule => match self.machine.call(&rule, vec![Value::Unknown, Value::Text(name)], &[]) {
                Value::Nothing | Value::Bool(false) => Text::default(),
                prefix => self.machine.text(prefix).unwrap_or_else(Text::unknown),
            },
        }
    }

    /// Whether the option's text, pattern or function accepts `subject`. `None` without an answer.
    fn test(&mut self, name: &'static str, subject: &str) -> Option<bool> {
        if let Some((_, pattern)) = self.patterns.iter().find(|it| it.0 == name) {
            return Some(pattern.is_match(subject));
        }
        let pattern = match self.written(name)? {
            (Value::Text(text), _) if name.ends_with("Filter") => text.known().map(regex::escape),
            (Value::Text(text), _) => text.known().map(str::to_owned),
            (test @ Value::Function(..), _) => {
                match self.machine.call(&test, vec![Value::Text(Text::of(subject))], &[]) {
                    Value::Bool(verdict) => return Some(verdict),
                    _ => None,
                }
            }
            (_, source) => source.strip_prefix('/').and_then(|it| it.rsplit_once('/')).map(
                |(pattern, flags)| {
                    format!("{}{pattern}", if flags.contains('i') { "(?i)" } else { "" })
                },
            ),
        };
        let Some(pattern) = pattern.and_then(|it| Regex::new(&it).ok()) else {
            self.unread(name);
            return None;
        };
        let verdict = pattern.is_match(subject);
        self.patterns.push((name, pattern));
        Some(verdict)
    }

    fn max_depth(&mut self) -> usize {
        let Some((_, source)) = self.written("maxDepth") else { return usize::MAX };
        source.parse().inspect_err(|_| self.unread("maxDepth")).unwrap_or(usize::MAX)
    }

    fn flag(&mut self, name: &str, default: bool) -> bool {
        match self.written(name) {
            Some((Value::Bool(flag), _)) => return flag,
            Some(_) => self.unread(name),
            None => {}
        }
        default
    }

    /// The value of an option that is given, and its text in the source.
    fn written(&mut self, name: &str) -> Option<(Value<'db>, &'db str)> {
        let (properties, _) = self.machine.properties(self.options.clone());
        let (_, value) = properties.into_iter().find(|it| *it.0 == *name)?;
        let source =
            if let Value::Lazy(lazy) = value { Some(self.machine.written_as(lazy)) } else { None };
        let value = Some(self.machine.force(value)).filter(|it| !matches!(it, Value::Nothing))?;
        Some((value, source.map_or("", |it| self.machine.source_text(it))))
    }

    fn unread(&mut self, option: &str) {
        self.doubt.get_or_insert_with(|| format!("autoload's option `{option}` could not be read"));
    }

    /// The module, and the plugin that it exports.
    fn exported(&mut self, file: File) -> (Value<'db>, Value<'db>) {
        let module = self.machine.module_value(file);
        let module = self.machine.force(module);
        let default = match module {
            Value::Module(_) | Value::Object(_) => self.machine.get(&module, "default"),
            _ => Value::Nothing,
        };
        let is_whole = matches!(default, Value::Nothing) && !matches!(module, Value::Module(_));
        (module.clone(), if is_whole { module } else { default })
    }
}

/// Reads `join(<this file's folder>, "routes")`, whichever way that folder is spelled.
fn folder_of<'db>(machine: &mut Machine<'db>, written: &Value<'db>, caller: File) -> Option<File> {
    let db = machine.db;
    if let Value::Lazy(lazy) = written
        && let Some(path) = machine.location(*lazy)
    {
        return Some(File::at(db, &path)).filter(|it| *it.kind(db) == Kind::Folder);
    }
    let written = machine.force(written.clone());
    let parts: Vec<Value<'db>> = match machine.foreign_call(&written) {
        Some((_, call)) => call.arguments.iter().map(|it| it.value.clone()).collect(),
        None => vec![written],
    };
    let texts: Vec<Text> = parts.into_iter().filter_map(|part| machine.text(part)).collect();
    let path = texts
        .iter()
        .map(|it| it.text.trim_start_matches([Text::GAP, '/']))
        .collect::<Vec<_>>()
        .join("/");
    let package =
        project::upwards(db, caller.folder(db)).find(|it| project::holds(db, *it, "package.json"));
    let starts = [caller.folder(db)].into_iter().chain(package.map(|it| it.path(db)));
    let mut folders = starts.map(|start| File::at(db, &normalize(&start.join(&path))));
    folders.find(|folder| !path.is_empty() && *folder.kind(db) == Kind::Folder)
}
