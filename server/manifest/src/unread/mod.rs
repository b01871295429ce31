//! The inputs of a block that are broken or cannot be read. The queries that read one take it as
//! empty, so the block would lose rows. It is left as it is instead.

mod gap;

use agentsmap_code::env::example;
use agentsmap_code::{self as code, tsconfig};
use agentsmap_db::{Content, File, Finding, Kind, checkout, project};
use agentsmap_frameworks::apps::{self, AppId};
use agentsmap_frameworks::{Db, Reach, all_markers};
use agentsmap_packages::{self as packages, workspace};
use gap::Gap;
use rustc_hash::FxHashSet;

use crate::targets::has_markers;
use crate::{index, opt_in};

/// Those of every block, and each package that may be an app for all that we can read.
#[salsa::tracked]
pub fn findings(db: &dyn Db) -> Vec<Finding> {
    let root = File::at(db, project::root(db));
    let packages = workspace::candidates(db, root).into_iter();
    // To leave a package out of a checkout is a choice, and no fault.
    let gaps = packages.filter_map(|it| gap::of_package(db, it).as_ref());
    let packages = gaps.filter(|gap| !gap.is_left_out()).filter_map(|gap| gap.finding(db, root));
    let of_apps = apps::all(db).iter().flat_map(|app| of_app(db, app.root, *app));
    // Each block that waits for a left-out folder names its own settings, and one finding is enough.
    let mut seen = FxHashSet::default();
    let is_new = |it: &&Finding| {
        checkout::outermost_left_out(db, it.place.file).is_none() || seen.insert(it.place.file)
    };
    of_index(db, root).iter().chain(of_apps).filter(is_new).cloned().chain(packages).collect()
}

/// Whether a block waits for the unread `file`. A package's own block does, if it has one.
pub fn holds_a_block(db: &dyn Db, file: File) -> bool {
    let beside = File::behind(db, &file.folder(db).join("AGENTS.md"));
    let root = File::at(db, project::root(db));
    let mapped = apps::all(db).iter().filter(|app| opt_in::is_mapped(db, **app));
    let of_index = of_index(db, root).iter().filter(|_| opt_in::expects_block(db, root, None));
    let mut holding = mapped.flat_map(|app| of_app(db, app.root, *app)).chain(of_index);
    holding.any(|finding| finding.place.file == file)
        || all_markers().any(|markers| has_markers(db, beside, markers))
}

/// Whether git left out some of the app's code, so that what seems absent from the app may be there.
pub fn lacks_code(db: &dyn Db, app: AppId) -> bool {
    let mut unread = of_app(db, app.root, app).iter();
    unread.any(|it| checkout::outermost_left_out(db, it.place.file).is_some())
}

/// Whether a route may be served by code that was not read.
pub fn may_hide_routes(db: &dyn Db) -> bool {
    let root = File::at(db, project::root(db));
    apps::all(db).iter().any(|app| lacks_code(db, *app)) || !of_index(db, root).is_empty()
}

/// What the block of the app at `root` waits for.
#[salsa::tracked]
pub fn of_app(db: &dyn Db, root: File, app: AppId) -> Vec<Finding> {
    let (reach, code) = (app.framework().reach(db, root), apps::files(db, app));
    let files = code.iter().copied().chain(example::file(db, root));
    let mut gaps: Vec<Gap> = files.filter_map(|file| gap::of_source(db, file).clone()).collect();
    gaps.extend(
        apps::model(db, app).notes.inputs.iter().filter_map(|it| gap::of_data(db, *it).clone()),
    );
    let items = reach.sources.iter().filter(|it| it.is_item);
    gaps.extend(items.filter_map(|it| gap::of_item(db, it.file).clone()));
    gaps.extend(closed_folders(db, &reach));
    let mut seen = FxHashSet::default();
    let folders = code.iter().map(|file| file.folder(db)).chain([root.path(db)]);
    for folder in folders.filter(|folder| seen.insert(folder.as_os_str())) {
        let folder = File::at(db, folder);
        gaps.extend(at_or_above(db, folder).iter().chain(in_tsconfig(db, folder)).cloned());
    }
    gaps.extend(in_siblings(db, root, code));
    let mut seen = FxHashSet::default();
    gaps.retain(|gap| seen.insert(gap.place.file));
    let own = gaps.iter().filter_map(|gap| gap.finding(db, root));
    let mut seen = FxHashSet::default();
    own.chain(of_index(db, root).iter().cloned()).filter(|it| seen.insert(it.place.file)).collect()
}

/// What the list of the apps below `home` waits for: the files that declare the workspace, and
/// whatever hides an app that it lists now.
#[salsa::tracked]
pub fn of_index(db: &dyn Db, home: File) -> Vec<Finding> {
    let hidden = (!apps::is_app(db, home)).then(|| hiding_app(db, home)).flatten();
    let own = [gap::of_package(db, home).clone().or(hidden), gap::of_pnpm_workspace(db, home)];
    let listed = index::listed_folders(db, home).iter();
    // The config of an app that git left out still has its name, but its block cannot be read.
    let is_left_out =
        |folder: File| gap::of_package(db, folder).as_ref().is_some_and(Gap::is_left_out);
    let lost = listed.filter(|folder| !apps::is_app(db, **folder) || is_left_out(**folder));
    let lost = lost.chain(index::named_without_map(db, home).iter().filter(|it| is_left_out(**it)));
    let gaps = own.into_iter().flatten().chain(lost.filter_map(|it| hiding_app(db, *it)));
    gaps.filter_map(|gap| gap.finding(db, home)).collect()
}

/// Whether an app in or below `folder` would go unnoticed.
pub fn may_hide_app(db: &dyn Db, folder: File) -> bool {
    hiding_app(db, folder).is_some() || !of_index(db, folder).is_empty()
}

fn hiding_app(db: &dyn Db, folder: File) -> Option<Gap> {
    let closed = |name: &str| gap::of_folder(db, folder.child(db, name));
    // Each framework's routes are in one of these, unless its config gives it away.
    gap::of_package(db, folder).clone().or_else(|| ["src", "app"].into_iter().find_map(closed))
}

fn closed_folders(db: &dyn Db, reach: &Reach) -> Vec<Gap> {
    let code = reach.code.iter().map(|folder| (*folder, false));
    let mut pending: Vec<_> = code.chain(reach.routers.iter().map(|it| (*it, true))).collect();
    let (mut seen, mut gaps) = (FxHashSet::default(), Vec::new());
    while let Some((folder, is_router)) = pending.pop() {
        if !reach.skipped.contains(&folder) && seen.insert(folder) {
            let (gap, children) = searched_in(db, folder, is_router);
            gaps.extend(gap.clone());
            pending.extend(children.iter().map(|child| (*child, is_router)));
        }
    }
    gaps
}

/// A router also enters links and dot-folders.
#[salsa::tracked]
fn searched_in(db: &dyn Db, folder: File, is_router: bool) -> (Option<Gap>, Vec<File>) {
    let entries = folder.entries(db).iter().filter(|entry| {
        entry.name != "node_modules" && (is_router || !entry.name.starts_with('.'))
    });
    let children = entries.filter_map(|entry| match entry.kind {
        Kind::Folder => Some(folder.child(db, &entry.name)),
        Kind::Link(_) if is_router => Some(File::behind(db, &folder.path(db).join(&entry.name)))
            .filter(|target| matches!(target.kind(db), Kind::Folder | Kind::Hidden)),
        _ => None,
    });
    (gap::of_folder(db, folder), children.filter(|it| code::may_hold_sources(db, *it)).collect())
}

/// The files that say which package and workspace `folder` is in, and what git ignores there.
#[salsa::tracked]
fn at_or_above(db: &dyn Db, folder: File) -> Vec<Gap> {
    let is_package = project::holds(db, folder, "package.json");
    let parent = project::parent(db, folder);
    let own = [
        is_package.then(|| gap::of_package(db, folder).clone()).flatten(),
        (is_package || parent.is_none()).then(|| gap::of_pnpm_workspace(db, folder)).flatten(),
        gap::of_file(db, folder.child(db, ".gitignore")),
    ];
    let above = parent.into_iter().flat_map(|parent| at_or_above(db, parent)).cloned();
    own.into_iter().flatten().chain(above).collect()
}

/// Only the nearest config applies, with its bases.
#[salsa::tracked]
fn in_tsconfig(db: &dyn Db, folder: File) -> Vec<Gap> {
    if ["tsconfig.json", "jsconfig.json"].iter().any(|name| project::holds(db, folder, name)) {
        let configs = tsconfig::with_bases(db, folder).iter();
        return configs.filter_map(|file| gap::of_tsconfig(db, *file)).collect();
    }
    project::parent(db, folder).map(|parent| in_tsconfig(db, parent).clone()).unwrap_or_default()
}

/// The packages of the workspace that cannot be read, and that `files` may import.
fn in_siblings(db: &dyn Db, root: File, files: &[File]) -> Vec<Gap> {
    let monorepo = project::upwards(db, root.path(db)).find(|it| workspace::is_root(db, *it));
    let members = monorepo.into_iter().flat_map(|monorepo| workspace::searched(db, monorepo));
    let broken: Vec<&Gap> = members.filter_map(|it| gap::of_package(db, *it).as_ref()).collect();
    if broken.is_empty() {
        return Vec::new();
    }
    let specifiers = files.iter().filter_map(|it| code::scanned(db, *it)).flat_map(|it| &it.loads);
    let mut lost: FxHashSet<&str> = specifiers.map(|it| workspace::split_specifier(it).0).collect();
    lost.retain(|name| workspace::package(db, root, name).is_none());
    let is_sibling = |name: &&str| {
        let package = packages::package_json(db, root).as_ref();
        let ranges = ["dependencies", "devDependencies"].map(|key| package?[key][name].as_str());
        ranges.into_iter().flatten().any(|range| range == "*" || range.starts_with("workspace:"))
    };
    let may_be_imported = |gap: &&Gap| match gap.place.file.content(db) {
        Content::Text(text) if text.as_str().contains("\"name\"") => {
            let mut values = text.as_str().split("\"name\"").skip(1);
            values.any(|rest| rest.split('"').nth(1).is_some_and(|name| lost.contains(name)))
        }
        _ => lost.iter().any(is_sibling),
    };
    broken.into_iter().filter(may_be_imported).cloned().collect()
}
