//! The options given to the Vite plugin, else those in `svelte.config.js`.

use std::path::{Path, PathBuf};

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Finding, ignored, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{Route, normalize};
use agentsmap_syntax::ExprKind;

use crate::Db;

pub(super) const PACKAGE: &str = "@sveltejs/kit";

const VITE_FILES: &[&str] =
    &["vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.mts"];
const SVELTE_FILES: &[&str] = &["svelte.config.js", "svelte.config.ts"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Config {
    /// The config file that holds the options.
    pub file: Option<File>,
    /// The base path, which is `<unknown>` if it is computed.
    pub base: String,
    pub source: File,
    pub routes: File,
    /// Where the routes are, or which extensions they have, is computed, so the default stands in.
    pub may_miss_routes: bool,
    pub has_hash_router: bool,
    /// package.json asks for a version that refuses `QUERY`, and tests whose names start with `+`.
    pub is_before_3: bool,
    pub component_extensions: Vec<String>,
    pub module_extensions: Vec<String>,
    /// The path of the server's hooks. It has no extension unless the user wrote one.
    pub server_hooks_stem: PathBuf,
    pub server_hooks: Option<File>,
    pub universal_hooks: Option<File>,
    /// The module that declares env vars.
    pub env: Option<File>,
    pub public_prefix: Option<String>,
    pub findings: Vec<Finding>,
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let options = Options::read(db, root);
    let source = options.source();
    let file_option = |names: &[&str], default: &str| {
        options.path(names).known().unwrap_or_else(|| source.join(default))
    };
    let components = options.strings(&options.top, "extensions");
    let may_miss_routes = components.is_unknown()
        || ["src", "routes"].iter().any(|name| options.path(&["files", name]).is_unknown());
    let module_extensions = (options.strings(&options.kit, "moduleExtensions").known())
        .unwrap_or_else(|| vec![".js".to_owned(), ".ts".to_owned()]);
    let server_hooks_stem = file_option(&["files", "hooks", "server"], "hooks.server");
    let entry = |stem: &Path| entry(db, stem, &module_extensions);
    Config {
        file: options.file,
        is_before_3: packages::major_version(db, root, PACKAGE).is_some_and(|major| major < 3),
        base: options
            .string_or(&["paths", "base"], "")
            .unwrap_or_else(|| Route::UNKNOWN_PART.to_owned()),
        source: File::behind(db, &source),
        routes: File::behind(db, &file_option(&["files", "routes"], "routes")),
        may_miss_routes,
        has_hash_router: options.string_or(&["router", "type"], "").as_deref() == Some("hash"),
        component_extensions: components.known().unwrap_or_else(|| vec![".svelte".to_owned()]),
        server_hooks: entry(&server_hooks_stem),
        universal_hooks: entry(&file_option(&["files", "hooks", "universal"], "hooks")),
        env: entry(&source.join("env")),
        public_prefix: options.string_or(&["env", "publicPrefix"], "PUBLIC_"),
        findings: options.lookup.obstacles(),
        server_hooks_stem,
        module_extensions,
    }
}

/// Each name with its target, in the order in which they are tried. Version 3's `#lib` is not
/// here, since package.json declares it.
#[salsa::tracked]
pub(super) fn aliases(db: &dyn Db, root: File) -> Vec<(String, PathBuf)> {
    let options = Options::read(db, root);
    let mut aliases = Vec::new();
    if let Fact::Known(object) = options.get(&["alias"]) {
        for entry in options.lookup.entries(object).known {
            if let Fact::Known(target) = options.path_in(entry.value) {
                let folder = target.parent().filter(|_| target.ends_with("*"));
                let name = entry.name.trim_end_matches("/*").to_owned();
                aliases.push((name, folder.unwrap_or(&target).to_path_buf()));
            }
        }
    }
    let lib = options.path(&["files", "lib"]).known();
    aliases.push(("$lib".to_owned(), lib.unwrap_or_else(|| options.source().join("lib"))));
    aliases
}

pub(super) fn has_file(db: &dyn Db, root: File) -> bool {
    has_svelte_file(db, root) || VITE_FILES.iter().any(|name| project::holds(db, root, name))
}

pub(super) fn has_svelte_file(db: &dyn Db, root: File) -> bool {
    SVELTE_FILES.iter().any(|name| project::holds(db, root, name))
}

/// The module that `stem` names: itself, its folder's index, or itself with an extension.
fn entry(db: &dyn Db, stem: &Path, extensions: &[String]) -> Option<File> {
    let extended = [stem.join("index"), stem.to_path_buf()].into_iter().flat_map(|stem| {
        extensions.iter().map(move |extension| {
            let mut path = stem.clone().into_os_string();
            path.push(extension);
            PathBuf::from(path)
        })
    });
    let paths = [stem.to_path_buf()].into_iter().chain(extended);
    paths.map(|path| File::behind(db, &path)).find(|file| ignored::is_shared_file(db, *file))
}

struct Options<'db> {
    lookup: Lookup<'db>,
    root: &'db Path,
    file: Option<File>,
    /// The object that holds Svelte's own options.
    top: Fact<Value<'db>>,
    /// The object that holds SvelteKit's options.
    kit: Fact<Value<'db>>,
}

impl<'db> Options<'db> {
    fn read(db: &'db dyn Db, root: File) -> Self {
        let first = |names| project::first_file(db, root, names);
        let (vite, svelte) = (first(VITE_FILES), first(SVELTE_FILES));
        let lookup = Lookup::without_aliases(db, svelte.or(vite).unwrap_or(root));
        let given = vite.and_then(|file| {
            match code::calls::named(db, file, &["sveltekit"]).first().map(|site| site.call()) {
                Some(call) => Some(Fact::Known(Value::new(file, call.arguments.first()?))),
                None if svelte.is_none() && code::obstacle(db, file).is_some() => {
                    lookup.blame(file);
                    Some(Fact::Unknown)
                }
                None => None,
            }
        });
        let (file, top, kit) = match (given, svelte) {
            (Some(options), _) => (vite, options.clone(), options),
            (None, Some(file)) => {
                let top = match lookup.export(file, "default", Space::Value) {
                    Fact::Known((Meaning::Value(value), _)) => Fact::Known(value),
                    _ => Fact::Unknown,
                };
                (svelte, top.clone(), top.and_then(|top| lookup.property(top, "kit")))
            }
            (None, None) => (None, Fact::Absent, Fact::Absent),
        };
        Self { lookup, root: root.path(db), file, top, kit }
    }

    fn get(&self, names: &[&str]) -> Fact<Value<'db>> {
        self.kit.clone().and_then(|kit| self.lookup.path(kit, names))
    }

    fn string_or(&self, names: &[&str], default: &str) -> Option<String> {
        match self.get(names).and_then(|value| self.lookup.string(value)) {
            Fact::Absent => Some(default.to_owned()),
            found => found.known(),
        }
    }

    fn strings(&self, holder: &Fact<Value<'db>>, name: &str) -> Fact<Vec<String>> {
        let list = holder.clone().and_then(|holder| self.lookup.property(holder, name));
        list.and_then(|list| self.lookup.items(list)).and_then(|items| {
            let strings = items.iter().map(|item| self.lookup.string(item.value).known());
            Fact::from(strings.collect::<Option<Vec<_>>>())
        })
    }

    fn source(&self) -> PathBuf {
        self.path(&["files", "src"]).known().unwrap_or_else(|| self.root.join("src"))
    }

    fn path(&self, names: &[&str]) -> Fact<PathBuf> {
        self.get(names).and_then(|value| self.path_in(value))
    }

    /// A string, or `path.resolve` of strings.
    fn path_in(&self, value: Value<'db>) -> Fact<PathBuf> {
        let lookup = &self.lookup;
        let resolved = || {
            let value = lookup.settle(value)?;
            let ExprKind::Call(call) = &value.expr.kind else { return None };
            let callee = lookup.follow(value.part(&call.callee));
            let name = callee.name_in("path").or(callee.name_in("node:path"));
            name.filter(|name| matches!(*name, "resolve" | "join"))?;
            call.arguments.iter().map(|part| lookup.string(value.part(part)).known()).collect()
        };
        let written = lookup.string(value).and_then(|text| Fact::Known(PathBuf::from(text)));
        written
            .unless_unknown(|| Fact::from(resolved()))
            .and_then(|path| Fact::Known(normalize(&self.root.join(path))))
    }
}

/// If package.json gives no version, an app without `svelte.config.js` counts as version 3.
#[salsa::tracked(returns(copy))]
pub(super) fn is_version_3(db: &dyn Db, root: File) -> bool {
    let major = packages::major_version(db, root, PACKAGE);
    major.map_or_else(|| !has_svelte_file(db, root), |major| major >= 3)
}
