//! Which files hold instructions for an agent.

use agentsmap_db::{File, Kind, project, settings, tree, walk};
use agentsmap_packages::workspace::SAMPLES;
use agentsmap_protocol::normalize;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::claim::Form;
use crate::claims::claims;
use crate::db::Db;

/// The files that hosts read, in any folder.
pub const HOST_FILES: &[&str] = &[
    "AGENTS.md",
    "AGENTS.local.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".cursorrules",
];
/// The hosts' own folders, each with a file or folder in it and the ending of the files there.
pub const HOST_FOLDERS: &[(&str, &str, &str)] = &[
    (".claude", "CLAUDE.md", ".md"),
    (".claude", "rules", ".md"),
    (".cursor", "rules", ".mdc"),
    (".github", "copilot-instructions.md", ".md"),
    (".github", "instructions", ".instructions.md"),
    (".agents", "skills", "SKILL.md"),
    (".claude", "skills", "SKILL.md"),
    (".claude", "commands", ".md"),
];

/// Finds the project's instruction files, behind any links. A project with neither an app nor such a
/// file at its root is not searched.
#[salsa::tracked]
pub fn instruction_files(db: &dyn Db) -> Vec<File> {
    let root = File::at(db, project::root(db));
    let globs = &settings::settings(db, root).instructions;
    let (added, left_out): (Vec<_>, Vec<_>) = globs.iter().partition(|it| !it.starts_with('!'));
    if added.is_empty() && in_folder(db, root).is_empty() && db.app_roots().is_empty() {
        return Vec::new();
    }
    let (added, left_out) = (glob_set(&added), glob_set(&left_out));
    let path = |file: &File| project::relative(db, *file).as_str();
    let folders = &tree::tree(db, root).folders;
    let mut found: Vec<File> = folders.iter().flat_map(|it| in_folder(db, *it)).copied().collect();
    found.retain(|file| {
        // Someone else wrote the files that come with an installed skill.
        let is_installed = is_skill(db, *file) && HOST_FILES.contains(&file.name(db));
        !is_installed && !path(file).split('/').any(|part| SAMPLES.contains(&part))
    });
    if !added.is_empty() {
        let is_searched = |it: &&File| tree::is_built(db, it.name(db));
        // A glob may name a dot-folder of a host that we do not know.
        let dot_folders = root.entries(db).iter().filter(|it| it.name.starts_with('.'));
        let dot_folders: Vec<File> = dot_folders.map(|it| root.child(db, &it.name)).collect();
        let named = dot_folders.iter().filter(is_searched).filter(|folder| {
            globs.iter().any(|glob| {
                glob.trim_start_matches("./").split('/').next() == Some(folder.name(db))
            })
        });
        let files = folders.iter().flat_map(|folder| {
            let files = folder.entries(db).iter().filter(|entry| entry.kind != Kind::Folder);
            files.map(|entry| folder.child(db, &entry.name))
        });
        let hidden = named.flat_map(|folder| walk::local_and_shared_below(db, *folder));
        found.extend(files.chain(hidden).filter(|file| added.is_match(path(file))));
    }

    let mut documents = Vec::new();
    while let Some(file) = found.pop() {
        let real = File::behind(db, file.path(db));
        let is_left_out = |file: File| {
            std::path::Path::new(path(&file)).ancestors().any(|part| left_out.is_match(part))
        };
        let is_wanted = real.path(db).starts_with(root.path(db))
            && !agentsmap_db::is_installed(real.path(db))
            && !is_left_out(file)
            && !is_left_out(real);
        if is_wanted && !documents.contains(&real) {
            documents.push(real);
            found.extend(imports(db, real));
        }
    }
    documents.sort_by_key(|file| file.path(db));
    documents
}

/// Whether it is an AGENTS.md or a file that `patterns` names, whose size has a budget.
pub fn is_main_file(db: &dyn Db, document: File) -> bool {
    let patterns = &settings::settings(db, File::at(db, project::root(db))).patterns;
    let folder = File::at(db, document.folder(db));
    let names = ["AGENTS.md", "AGENTS.local.md"].into_iter().chain(patterns.iter().map(|it| &**it));
    names.into_iter().any(|name| File::behind(db, folder.child(db, name).path(db)) == document)
}

/// Skills and commands are often installed from elsewhere and speak of other projects, so only their
/// links are checked.
pub(super) fn is_skill(db: &dyn Db, document: File) -> bool {
    let parts: Vec<&str> = project::relative(db, document).as_str().split('/').collect();
    parts.windows(2).any(|it| it[0].starts_with('.') && ["skills", "commands"].contains(&it[1]))
}

/// The folder that a document speaks of, which for a rule file is the one above the host's folder.
pub(super) fn home(db: &dyn Db, document: File) -> File {
    let inside = |it: &File| it.path(db).starts_with(project::top(db));
    let mut folders = project::upwards(db, document.folder(db)).take_while(inside);
    let hosts = folders.find(|it| HOST_FOLDERS.iter().any(|(name, ..)| it.name(db) == *name));
    File::at(db, hosts.unwrap_or(document).folder(db))
}

#[salsa::tracked]
pub(super) fn in_folder(db: &dyn Db, folder: File) -> Vec<File> {
    let patterns = &settings::settings(db, File::at(db, project::root(db))).patterns;
    let is_named = |name: &str| {
        HOST_FILES.contains(&name) || name.ends_with(".md") && patterns.iter().any(|it| it == name)
    };
    let own = folder.entries(db).iter().filter(|entry| is_named(&entry.name));
    let mut found: Vec<File> = own.map(|entry| folder.child(db, &entry.name)).collect();
    for (host, name, ending) in HOST_FOLDERS.iter().filter(|it| tree::has_entry(db, folder, it.0)) {
        let place = folder.child(db, host).child(db, name);
        let files = match place.kind(db) {
            Kind::Folder => walk::local_and_shared_below(db, place),
            _ => Vec::from_iter(File::behind(db, place.path(db)).is_file(db).then_some(place)),
        };
        found.extend(files.into_iter().filter(|file| file.name(db).ends_with(ending)));
    }
    found
}

/// The Markdown files that a document imports with `@path`.
#[salsa::tracked]
pub(super) fn imports(db: &dyn Db, document: File) -> Vec<File> {
    let claims = claims(db, document).iter().filter(|_| !is_skill(db, document));
    let paths = claims.filter(|it| it.form == Form::Import && it.text.ends_with(".md"));
    let files = paths.map(|it| File::at(db, &normalize(&document.folder(db).join(&it.text))));
    files.filter(|file| File::behind(db, file.path(db)).is_file(db)).collect()
}

fn glob_set(globs: &[&String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let glob = glob.trim_start_matches('!').trim_start_matches("./").trim_end_matches('/');
        if let Ok(glob) = GlobBuilder::new(glob).literal_separator(true).build() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
