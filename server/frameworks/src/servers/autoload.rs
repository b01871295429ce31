//! Plugins that are found by their files: folders add prefixes, and the names of files do not.

use agentsmap_code::machine::{Machine, Site, Text, Value};
use agentsmap_code::{dialect, is_source};
use agentsmap_db::{File, Kind, project};
use agentsmap_protocol::normalize;

use super::paths::join;

pub(super) struct Folder<'db> {
    pub groups: Vec<Group<'db>>,
}

/// The plugins of one folder, each with its prefix.
pub(super) struct Group<'db> {
    /// The plugins of `autohooks` files, which run before the folder's own.
    pub preludes: Vec<Value<'db>>,
    pub plugins: Vec<(Text, Value<'db>)>,
}

/// `None` if the folder is not known.
pub(super) fn plugins<'db>(
    machine: &mut Machine<'db>,
    options: &Value<'db>,
    site: &Site<'db>,
) -> Option<Folder<'db>> {
    let db = machine.db;
    let mut option = |name: &str| machine.get(options, name);
    let is_on = |value: Value<'_>| matches!(value, Value::Bool(true));
    let (has_preludes, cascades, has_parameters) =
        (is_on(option("autoHooks")), is_on(option("cascadeHooks")), is_on(option("routeParams")));
    let names_prefix = match option("dirNameRoutePrefix") {
        Value::Nothing | Value::Bool(true) => Some(true),
        Value::Bool(false) => Some(false),
        _ => None,
    };
    let (written, shared) = (option("dir"), option("options"));
    let top = folder_of(machine, &written, machine.file_of(site.call))?;
    let start = match machine.get(&shared, "prefix") {
        Value::Text(prefix) => prefix,
        // The options of the plugin around it are most often spread in, and have none.
        Value::Nothing | Value::Unknown => Text::default(),
        _ => Text::unknown(),
    };

    let (mut groups, mut pending) = (Vec::new(), vec![(top, start, Vec::new())]);
    while let Some((folder, prefix, mut preludes)) = pending.pop() {
        let entries = folder
            .entries(db)
            .iter()
            .filter(|entry| !entry.name.starts_with('.') && entry.name != "node_modules");
        let (folders, files): (Vec<_>, Vec<_>) =
            entries.partition(|entry| entry.kind == Kind::Folder);
        let files = files.iter().map(|entry| folder.child(db, &entry.name));
        let mut files: Vec<File> =
            files.filter(|it| dialect(it.name(db)).is_some() && is_source(db, *it)).collect();
        let stem = |file: &File| file.name(db).split('.').next().unwrap_or_default().to_lowercase();
        let is_prelude = |file: &File| {
            ["autohooks", "auto-hooks", "auto_hooks"].contains(&stem(file).trim_start_matches('_'))
        };
        let inherited = preludes.len();
        preludes.extend(
            files
                .iter()
                .filter(|it| has_preludes && is_prelude(it))
                .map(|it| exported(machine, *it).1),
        );
        files.retain(|file| !(has_preludes && is_prelude(file)));
        if let Some(index) = files.iter().copied().find(|file| stem(file) == "index") {
            files = vec![index];
        }
        let mut plugins = Vec::new();
        for file in files {
            let (module, plugin) = exported(machine, file);
            let mut text = |name: &str| {
                let value = machine.get(&module, name);
                machine.text(value)
            };
            let prefix = match (text("prefixOverride"), text("autoPrefix")) {
                (Some(whole), _) => whole,
                (None, Some(own)) if folder == top => join(&prefix, &own),
                // Whether it replaces the folders' prefix or adds to it depends on the version and an option.
                (None, Some(own)) => join(&Text::unknown(), &own),
                (None, None) => prefix.clone(),
            };
            plugins.extend(
                matches!(plugin, Value::Function(..) | Value::Foreign(_))
                    .then_some((prefix, plugin)),
            );
        }
        groups.push(Group { preludes: preludes.clone(), plugins });
        preludes.truncate(if cascades { preludes.len() } else { inherited });
        for entry in folders.iter().rev() {
            let name = if has_parameters {
                entry.name.replace("__", ":").replacen(
                    '_',
                    ":",
                    usize::from(entry.name.starts_with('_')),
                )
            } else {
                entry.name.clone()
            };
            let own = names_prefix
                .map_or_else(Text::unknown, |is_named| Text::of(if is_named { &name } else { "" }));
            pending.push((folder.child(db, &entry.name), join(&prefix, &own), preludes.clone()));
        }
    }
    Some(Folder { groups })
}

/// The module, and the plugin that it exports.
fn exported<'db>(machine: &mut Machine<'db>, file: File) -> (Value<'db>, Value<'db>) {
    let module = machine.module_value(file);
    let module = machine.force(module);
    let plugin = if matches!(module, Value::Module(_) | Value::Object(_)) {
        machine.get(&module, "default")
    } else {
        module.clone()
    };
    (module, plugin)
}

/// Reads `join(<this file's folder>, "routes")`, whichever way that folder is spelled.
fn folder_of<'db>(machine: &mut Machine<'db>, written: &Value<'db>, caller: File) -> Option<File> {
    let db = machine.db;
    let parts: Vec<Value<'db>> = match machine.foreign_call(written) {
        Some((_, call)) => call.arguments.iter().map(|it| it.value.clone()).collect(),
        None => vec![written.clone()],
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
