//! Traces one program: from its entries to the table of the routers that it serves.

use agentsmap_code::machine::{Machine, Text, Value, relevant_files};
use agentsmap_code::{flow, module, sources_below, with_imports};
use agentsmap_db::File;
use agentsmap_packages::workspace;
use rustc_hash::{FxHashMap, FxHashSet};

use super::description::Description;
use super::flatten::Flattener;
use super::layers::keep_shared;
use super::program::may_be_hosted;
use super::reader::Reader;
use super::routers::{Router, Routers};
use super::table::Table;
use crate::Db;

/// `root` is the app's folder, in which routers are looked for if a mount could not be followed.
#[salsa::tracked]
pub(crate) fn trace(
    db: &dyn Db,
    root: File,
    description: &'static Description,
    entries: Vec<File>,
) -> Table {
    let _span = tracing::info_span!("trace", framework = description.key).entered();
    let (packages, files) = (description.logged_packages(), with_imports(db, entries.clone()));
    let relevant = relevant_files(db, &files, &packages);
    let mut machine = Machine::new(db, packages.clone(), &relevant);
    let mut reader = Reader { machine: &mut machine, description, routers: Routers::default() };
    for &entry in entries.iter().filter(|it| relevant.contains(it)) {
        reader.machine.load(entry);
        reader.read_from(0);
    }
    let mut roots = served(&reader.routers, description);
    for &entry in &entries {
        // A package that is given a router may as well mount it in the app.
        let is_open = roots.iter().all(|it| !reader.routers.all[*it].is_served);
        if is_open
            && may_be_hosted(db, root)
            && (roots.is_empty() || description.extend.is_none())
            && let Some(found) = left_to_a_platform(&mut reader, entry, &relevant)
        {
            reader.routers.all[found].is_served = true;
            roots.retain(|it| *it != found);
            roots.insert(0, found);
        }
    }
    if roots.is_empty() {
        return Table::default();
    }

    // A router that was mounted in a way that could not be followed has routes below an unknown prefix.
    let has_lost_one = reader.routers.has_lost_mount
        || reader.machine.is_exhausted
        || !reader.machine.unread.is_empty();
    if has_lost_one {
        let own =
            sources_below(db, root, &[]).into_iter().filter(|it| is_in_package(db, root, *it));
        let unreached: Vec<File> = own.filter(|it| !files.contains(it)).collect();
        let makers = relevant_files(db, &unreached, &packages);
        for file in unreached.into_iter().filter(|it| makers.contains(it)) {
            reader.machine.load_as_relevant(file);
            reader.read_from(0);
        }
    }
    let (routers, mut table) = (reader.routers, Table::default());
    let mut flattener = Flattener::new(&mut machine, description, &routers, &mut table);
    for &index in &roots {
        let router = &routers.all[index];
        flattener.add_root(index, Text::default(), !router.is_served && index != roots[0]);
        if let Some((extend, origin)) = description.extend.zip(router.origin.as_ref()) {
            extend(flattener.machine, router, origin, flattener.table);
        }
        let file = router.origin.as_ref().map(|it| flattener.machine.file_of(it.call));
        flattener.table.servers.push(file.unwrap_or(entries[0]));
    }
    let is_stray = |router: &Router<'_>| {
        let may_be_mounted = has_lost_one || router.is_given_away || router.is_lost;
        may_be_mounted && !router.is_mounted && !router.is_served && router.origin.is_some()
    };
    let strays =
        (0..routers.all.len()).filter(|it| !roots.contains(it) && is_stray(&routers.all[*it]));
    strays.for_each(|index| flattener.add_root(index, Text::unknown(), true));

    merge_repeats(&mut table);
    table.servers.dedup();
    for &file in &machine.unread {
        table.doubt(file, "a part of this file could not be read".to_owned());
    }
    if machine.is_exhausted {
        table.doubt(entries[0], "the set-up is too long to follow".to_owned());
        table.declared.iter_mut().for_each(|it| it.handler.usage.is_doubted = true);
    }
    table.loaded = machine.loaded_files().filter(|file| !files.contains(file)).collect();
    table.loaded.sort_by_key(|file| file.path(db));
    table
}

/// A factory that two entries call gives the same routes twice, and so does a router with two mounts.
fn merge_repeats(table: &mut Table) {
    let mut first = FxHashMap::default();
    for row in std::mem::take(&mut table.declared) {
        let place = format!("{:?}", row.handler.place.span);
        let key = (row.url.clone(), row.handler.method, row.file(), place);
        let at = *first.entry(key).or_insert(table.declared.len());
        match table.declared.get_mut(at) {
            None => table.declared.push(row),
            Some(kept) if kept.is_conditional || kept.server != row.server => {
                keep_shared(&mut kept.handler.usage, &row.handler.usage);
                kept.is_conditional &= row.is_conditional;
            }
            Some(_) => {}
        }
    }
}

fn served(routers: &Routers<'_>, description: &Description) -> Vec<usize> {
    let is_root = |index: &usize| {
        let router = &routers.all[*index];
        router.can_serve
            && (router.is_served || router.is_given_away)
            && !router.is_mounted
            && (description.extend.is_some()
                || routers.count_routes(*index) > 0
                || routers.has_lost_mount)
    };
    (0..routers.all.len()).filter(is_root).collect()
}

/// The router of a program that serves none itself. Its entry then exports one, or a function that makes
/// one, or a plugin.
fn left_to_a_platform(
    reader: &mut Reader<'_, '_>,
    entry: File,
    relevant: &FxHashSet<File>,
) -> Option<usize> {
    let (db, description) = (reader.machine.db, reader.description);
    let largest = |reader: &Reader<'_, '_>, from: usize| {
        let routers = &reader.routers;
        let free = (from..routers.all.len())
            .filter(|it| routers.all[*it].can_serve && !routers.all[*it].is_mounted);
        let sized = free
            .map(|it| (routers.count_routes(it) + usize::from(description.extend.is_some()), it));
        sized
            .filter(|(count, _)| *count > 0)
            .max_by_key(|(count, it)| (*count, usize::MAX - it))
            .map(|it| it.1)
    };
    if relevant.contains(&entry) {
        let variables =
            flow(db, entry).variables.iter().filter(|it| it.is_top_level).map(|it| &it.name);
        let imports = module(db, entry).imports.iter().map(|it| &it.local);
        let mut named: Vec<Value<'_>> =
            variables.chain(imports).map(|name| reader.machine.top_level(entry, name)).collect();
        named.push(reader.machine.export(entry, "default"));
        named.push(reader.machine.module_value(entry));
        let named: Vec<_> = named.into_iter().map(|it| reader.machine.force(it)).collect();
        reader.read_from(0);
        let routers = &reader.routers;
        let handles = named.iter().filter_map(|it| Some(reader.handle_of(it)?.router));
        let free = handles.filter(|it| {
            routers.all[*it].can_serve
                && !routers.all[*it].is_mounted
                && routers.count_routes(*it) > 0
        });
        if let Some(found) = free.max_by_key(|it| routers.count_routes(*it)) {
            return Some(found);
        }
    }
    let whole = reader.machine.module_value(entry);
    let whole = reader.machine.force(whole);
    let exports = reader.machine.properties(whole.clone()).0.into_iter().map(|(_, value)| value);
    for value in exports.chain([whole]).collect::<Vec<_>>() {
        let (function, count) = (reader.machine.force(value), reader.routers.all.len());
        let Value::Function(written, _) = &function else { continue };
        if relevant.contains(&entry) {
            reader.machine.call(&function, vec![Value::Unknown; written.parameters.len()], &[]);
            reader.read_from(0);
        }
        // Fastify's own command gives the entry's function an instance.
        if largest(reader, count).is_none()
            && !description.autoload.is_empty()
            && !written.parameters.is_empty()
        {
            let instance = reader.routers.add(Router { can_serve: true, ..Router::default() });
            reader.run_plugin(&function, instance, Value::Nothing, &[]);
        }
        if let Some(found) = largest(reader, count) {
            return Some(found);
        }
    }
    None
}

fn is_in_package(db: &dyn Db, root: File, file: File) -> bool {
    let mut folders = file.path(db).ancestors().skip(1).take_while(|it| *it != root.path(db));
    folders.all(|folder| {
        let folder = File::at(db, folder);
        let name = folder.name(db);
        !workspace::is_package(db, folder)
            && !agentsmap_db::tree::is_built(db, name)
            && !workspace::is_aside(name)
    })
}
