//! The folders below the routes' own, and the files with a `+` in each.

use agentsmap_db::{File, Kind, Notes, Part, Place, ignored};
use agentsmap_protocol::Code;

use super::config::{self, Config};
use super::id;
use crate::Db;

/// The search needs a limit, because symbolic links can make a small tree endless.
const MAX_FOLDERS: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Page,
    PageLoad,
    PageServer,
    Endpoint,
    /// A layout or an error page, which makes no route.
    Frame,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Folder {
    /// The route's ID, which is empty for the routes' own folder.
    pub id: String,
    pub files: Vec<(Role, File)>,
}

impl Folder {
    pub fn file(&self, role: Role) -> Option<File> {
        self.files.iter().find(|file| file.0 == role).map(|file| file.1)
    }

    /// A page may have no component.
    pub fn page(&self) -> Option<File> {
        [Role::Page, Role::PageLoad, Role::PageServer].into_iter().find_map(|role| self.file(role))
    }

    /// The file that stands for the folder's route, if it has one.
    pub fn main(&self) -> Option<File> {
        self.page().or(self.file(Role::Endpoint))
    }
}

/// SvelteKit enters every folder: hidden, ignored and linked ones too.
#[salsa::tracked]
pub(super) fn scan(db: &dyn Db, root: File) -> Part<Folder> {
    let config = config::config(db, root);
    Part::of(|notes| {
        let mut found = Vec::new();
        let mut pending = vec![(String::new(), config.routes, Vec::new())];
        for _ in 0..MAX_FOLDERS {
            let Some((id, folder, mut above)) = pending.pop() else { break };
            above.push(folder);
            let (files, children) = listing(db, folder);
            let fresh = children.iter().rev().filter(|(_, child)| !above.contains(child));
            pending.extend(fresh.map(|(name, it)| (format!("{id}/{name}"), *it, above.clone())));
            let folder = read(db, config, id, files, notes);
            found.extend((!folder.files.is_empty()).then_some(folder));
        }
        found
    })
}

type Named = Vec<(String, File)>;

/// The files with a `+`, and the folders. Any other file that comes and goes leaves this equal.
#[salsa::tracked]
fn listing(db: &dyn Db, folder: File) -> (Named, Named) {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for entry in ignored::shared_entries(db, folder) {
        let child = folder.child(db, &entry.name);
        let (child, kind) = match &entry.kind {
            Kind::Link(_) => {
                let target = File::behind(db, child.path(db));
                (target, target.kind(db))
            }
            kind => (child, kind),
        };
        match kind {
            Kind::Folder => folders.push((entry.name.clone(), child)),
            Kind::File if entry.name.starts_with('+') => files.push((entry.name.clone(), child)),
            _ => {}
        }
    }
    (files, folders)
}

fn read(db: &dyn Db, config: &Config, id: String, files: &Named, notes: &mut Notes) -> Folder {
    let mut folder = Folder { id, files: Vec::new() };
    for (name, file) in files {
        let stem = |extensions: &[String]| {
            extensions.iter().find_map(|extension| name.strip_suffix(extension.as_str()))
        };
        let is_test = [".test.", ".spec.", ".stories."].iter().any(|infix| name.contains(infix));
        if name.contains(".d.ts") || (is_test && !config.is_before_3) {
            continue;
        }
        let role = match (stem(&config.component_extensions), stem(&config.module_extensions)) {
            (Some("+error"), _) => Some(Role::Frame),
            (Some(stem), _) => match stem.split('@').next() {
                Some("+page") => Some(Role::Page),
                Some("+layout") => Some(Role::Frame),
                _ => None,
            },
            (_, Some("+page")) => Some(Role::PageLoad),
            (_, Some("+page.server")) => Some(Role::PageServer),
            (_, Some("+server")) => Some(Role::Endpoint),
            (_, Some("+layout" | "+layout.server")) => Some(Role::Frame),
            (_, Some(_)) => None,
            (None, None) => continue,
        };
        let place = Place::start(*file);
        match role.map(|role| (role, folder.file(role).filter(|_| role != Role::Frame))) {
            Some((role, None)) => folder.files.push((role, *file)),
            Some((_, Some(other))) => {
                let message = format!(
                    "{} has the same job in this folder, so SvelteKit would not start. Remove one.",
                    other.name(db)
                );
                notes.report(Code::RouteConflict, place, message);
            }
            None if config.may_miss_routes => {}
            None => {
                let message = "SvelteKit reserves names that start with `+` and does not know this one, so it would not start. Rename the file.";
                notes.report(Code::BadRouteFile, place, message.to_owned());
            }
        }
    }
    let flaw = folder.id.split('/').find_map(|name| Some((name, id::flaw(name)?)));
    if let (Some((name, flaw)), Some((_, file))) = (flaw, folder.files.first()) {
        let message = format!("SvelteKit would not start: the folder `{name}` {flaw}.");
        notes.report(Code::BadRouteFile, Place::start(*file), message);
        folder.files.clear();
    }
    folder
}

pub(super) fn url(db: &dyn Db, root: File, folder: &Folder) -> String {
    id::url(&config::config(db, root).base, &folder.id)
}
