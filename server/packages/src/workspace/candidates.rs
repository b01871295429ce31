//! The folders of a repository that may be apps: what its workspaces declare, and any other project.

use agentsmap_db::{Db, File, project, tree};
use agentsmap_protocol::RelativePath;

use super::declared::{is_root, patterns};
use super::members::{excluded, expand, is_package, members};

/// How far down a project is looked for that no workspace declares.
const MAX_DEPTH: usize = 4;
const PYTHON_FILES: &[&str] = &["Pipfile", "manage.py", "pyproject.toml", "setup.cfg", "setup.py"];

/// Folders with these names hold samples, which are copied or tested but never run in place.
pub const SAMPLES: &[&str] = &[
    "__fixtures__",
    "__mocks__",
    "fixture",
    "fixtures",
    "template",
    "templates",
    "testdata",
    "third_party",
];
const TESTS: &[&str] = &["__tests__", "e2e", "integration", "test", "tests"];
/// An app in one of these folders counts only if a workspace declares it.
const SHOWCASES: &[&str] = &[
    "bench",
    "benchmarks",
    "demo",
    "demos",
    "example",
    "examples",
    "playground",
    "sample",
    "samples",
];

/// Whether a folder of this name holds samples, showcases or tests rather than the product.
pub fn is_aside(name: &str) -> bool {
    [SAMPLES, TESTS, SHOWCASES].iter().any(|names| names.contains(&name))
}

/// The folders below `root` that may be apps, in the order of their paths. A folder that is neither a
/// repository nor a workspace has none, since it may be a whole home folder.
pub fn candidates(db: &dyn Db, root: File) -> Vec<File> {
    #[salsa::tracked]
    fn candidates(db: &dyn Db, root: File) -> Vec<File> {
        let mut found = declared(db, root);
        if project::holds(db, root, ".git") {
            let mut refused = excluded(db, root);
            for other in projects_below(db, root, MAX_DEPTH) {
                found.extend([other].into_iter().chain(declared(db, other)));
                refused.extend(excluded(db, other));
            }
            let is_inside = |it: &File, folder: &File| it.path(db).starts_with(folder.path(db));
            let own = declared(db, root);
            found.retain(|it| {
                own.contains(it) || !refused.iter().any(|folder| is_inside(it, folder))
            });
        }
        found.sort_by_key(|folder| folder.path(db));
        found.dedup();
        found
    }
    candidates(db, root).clone()
}

/// Whether a package manager of any language that we read takes the folder for a project.
pub fn is_project(db: &dyn Db, folder: File) -> bool {
    let is_python = |name: &str| {
        PYTHON_FILES.contains(&name) || name.starts_with("requirements") && name.ends_with(".txt")
    };
    is_package(db, folder) || folder.entries(db).iter().any(|it| is_python(&it.name))
}

/// The packages that the workspace at `root` lists, less its samples.
fn declared(db: &dyn Db, root: File) -> Vec<File> {
    let mut found = if is_root(db, root) { members(db, root).clone() } else { Vec::new() };
    // A pattern with `**` takes in every package, and so picks none.
    let picking = patterns(db, root).iter().filter(|it| !it.starts_with('!') && !it.contains("**"));
    let named: Vec<File> = picking.flat_map(|pattern| expand(db, root, pattern)).collect();
    found.retain(|folder| {
        let path = RelativePath::between(root.path(db), folder.path(db));
        let (above, _) = path.as_str().rsplit_once('/').unwrap_or_default();
        // The workspace's own list decides what a package is, whatever the package is called.
        let is_listed = named.contains(folder) || above.ends_with("apps");
        // A nested repository is left out, because it needs trust of its own.
        let mut between = folder.path(db).ancestors().take_while(|path| *path != root.path(db));
        !(if is_listed { above } else { path.as_str() }).split('/').any(is_sample)
            && !above.split('/').any(|part| TESTS.contains(&part))
            && !between.any(|path| project::holds(db, File::at(db, path), ".git"))
    });
    found
}

fn projects_below(db: &dyn Db, folder: File, depth: usize) -> Vec<File> {
    let mut found = Vec::new();
    for &child in tree::subfolders(db, folder).iter().filter(|_| depth > 0) {
        let name = child.name(db);
        let is_aside = is_sample(name) || SHOWCASES.contains(&name);
        if is_aside && folder.name(db) != "apps" || project::holds(db, child, ".git") {
            continue;
        }
        let is_project = is_project(db, child);
        found.extend(is_project.then_some(child));
        // Most of a project's folders are its source, so only the first level is looked at.
        if !TESTS.contains(&name) && !is_aside {
            found.extend(projects_below(
                db,
                child,
                if is_project { 1.min(depth - 1) } else { depth - 1 },
            ));
        }
    }
    found
}

fn is_sample(name: &str) -> bool {
    SAMPLES.iter().any(|sample| {
        let rest = name.strip_prefix(sample).or(name.strip_suffix(sample));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-') || rest.ends_with('-'))
    })
}
