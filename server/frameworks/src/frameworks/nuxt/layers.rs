//! The folders of the app and of each layer that it extends, and the files that Nuxt finds in them.

use agentsmap_code::resolve;
use agentsmap_db::{Fact, File, ignored, project, walk};
use agentsmap_packages as packages;
use agentsmap_protocol::{RelativePath, normalize};
use ignore::gitignore::GitignoreBuilder;

use super::config::{self, Config};
use crate::Db;

/// The files that Nuxt always leaves out.
const IGNORED: [&str; 3] = [
    "**/*.stories.{js,cts,mts,ts,jsx,tsx}",
    "**/*.{spec,test}.{js,cts,mts,ts,jsx,tsx}",
    "**/*.d.{cts,mts,ts}",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Layer {
    pub root: File,
    pub src: File,
    pub pages: File,
    pub server: File,
}

/// The app itself comes first. Of two that have one route, the earlier serves it.
#[salsa::tracked]
pub(super) fn layers(db: &dyn Db, root: File) -> Vec<Layer> {
    let is_new = match packages::major_version(db, root, "nuxt") {
        Some(..4) => !Config::of(db, root).get("future.compatibilityVersion").is_absent(),
        _ => true,
    };
    let parent = root.child(db, "layers");
    let mut found: Vec<File> =
        ignored::shared_entries(db, parent).map(|it| parent.child(db, &it.name)).collect();
    found.retain(|it| config::file(db, *it).is_some());
    found.sort_by_key(|it| std::cmp::Reverse(it.name(db)));
    let mut folders = [vec![root], found].concat();
    let mut layers = Vec::new();
    while let Some(&folder) = folders.get(layers.len()) {
        let config = Config::of(db, folder);
        for name in config.names("extends").into_iter().flatten() {
            let extended = local_layer(db, folder, &name).filter(|it| !folders.contains(it));
            folders.extend(extended);
        }
        layers.push(layer(db, folder, &config, is_new));
    }
    layers
}

/// The folder that an item of `extends` names, unless that is a package or a repository.
pub(super) fn local_layer(db: &dyn Db, folder: File, name: &str) -> Option<File> {
    let layer = resolve::is_relative(name).then(|| below(db, folder, name))?;
    config::file(db, layer).map(|_| layer)
}

fn layer(db: &dyn Db, root: File, config: &Config<'_>, is_new: bool) -> Layer {
    let app = root.child(db, "app");
    // Version 3 already kept these two files in `app/`.
    let is_old_file =
        |name: &str| name == "spa-loading-template.html" || name.starts_with("router.options");
    let src = match config.string("srcDir") {
        Fact::Known(name) => below(db, root, &name),
        _ if is_new && ignored::shared_entries(db, app).any(|it| !is_old_file(&it.name)) => app,
        _ => root,
    };
    let server = match config.string("serverDir") {
        Fact::Known(name) => below(db, root, &name),
        _ => below(db, if is_new { root } else { src }, "server"),
    };
    let pages = below(db, src, config.string("dir.pages").known().as_deref().unwrap_or("pages"));
    Layer { root, src, pages, server }
}

fn below(db: &dyn Db, folder: File, path: &str) -> File {
    File::behind(db, &normalize(&folder.path(db).join(path)))
}

/// A file that Nuxt takes from one of a layer's folders.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Scanned {
    /// Its path below that folder, without the extension.
    pub stem: String,
    pub path: RelativePath,
    /// The file itself, after any symbolic link is followed.
    pub real: File,
}

/// The files below `folder` with one of `extensions`, in the order of their paths.
pub(super) fn scan(
    db: &dyn Db,
    root: File,
    layer: &Layer,
    folder: File,
    extensions: &[&str],
) -> Vec<Scanned> {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in ignored_patterns(db, root) {
        // Nuxt passes over a pattern that it cannot read, too.
        builder.add_line(None, pattern).ok();
    }
    let patterns = builder.build().ok();
    let prefix = project::prefix_in_app(db, layer.root, folder.path(db));
    let is_ignored = |path: &str| {
        let mut patterns = patterns.iter();
        patterns
            .any(|it| it.matched_path_or_any_parents(format!("{prefix}{path}"), false).is_ignore())
    };
    let mut files = walk::through_links(db, folder, &|_| false);
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let scanned = |(name, real): (String, File)| {
        let (stem, extension) = name.rsplit_once('.')?;
        let path = RelativePath::between(project::root(db), &folder.path(db).join(&name));
        let is_taken = extensions.contains(&extension) && !is_ignored(&name);
        is_taken.then(|| Scanned { stem: stem.to_owned(), path, real })
    };
    files.into_iter().filter_map(scanned).collect()
}

#[salsa::tracked]
fn ignored_patterns(db: &dyn Db, root: File) -> Vec<String> {
    let config = Config::of(db, root);
    let prefix = config.string("ignorePrefix").known().unwrap_or_else(|| "-".to_owned());
    let listed = root.child(db, ".nuxtignore").text(db).unwrap_or_default().lines();
    let mut patterns: Vec<String> = IGNORED.map(str::to_owned).into();
    patterns.extend((!prefix.is_empty()).then(|| format!("**/{prefix}*.*")));
    patterns.extend(config.names("ignore").into_iter().flatten());
    patterns.extend(listed.map(str::to_owned));
    patterns
}
