//! What `astro.config.*` says, as far as it can be read without running it.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Finding, project};
use agentsmap_protocol::{Route, normalize};
use agentsmap_syntax::ExprKind;

use crate::Db;

/// The config's extensions, in the order in which Astro looks for them.
const EXTENSIONS: &[&str] = &["mjs", "js", "ts", "mts", "cjs", "cts"];
/// Starlight adds the other.
const MDX_INTEGRATIONS: &[&str] = &["@astrojs/mdx", "@astrojs/starlight"];
const ROUTING_INTEGRATIONS: &[&str] = &[
    "@astrojs/sitemap",
    "@astrojs/starlight",
    "@astrojs/web-vitals",
    "@keystatic/astro",
    "astro-decap-cms-oauth",
    "auth-astro",
    "studiocms",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Config {
    pub src: File,
    /// `src` from the app's folder, with a final `/`; empty if they are one.
    pub src_prefix: String,
    /// The base path. It is empty, or `<unknown>`, or starts with `/` and does not end with one.
    pub base: String,
    /// `srcDir` could not be read, so its default stands in.
    pub may_miss_routes: bool,
    pub has_mdx: bool,
    /// The prefixes of the env vars that reach the browser. `None` if they could not be read.
    pub public_prefixes: Option<Vec<String>>,
    /// Routes are rendered on demand unless they opt out. `None` if that could not be read.
    pub is_server: Option<bool>,
    /// What adds routes that have no file in `pages/`.
    pub other_routes: Vec<String>,
    pub findings: Vec<Finding>,
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let lookup = Lookup::new(db, file(db, root).unwrap_or(root));
    let setting = |path: &[&str]| setting(&lookup, root, path);
    let [base, src, output] =
        ["base", "srcDir", "output"].map(|key| setting(&[key]).and_then(|it| lookup.string(it)));
    let may_miss_routes = src.is_unknown();
    let base = match base {
        Fact::Known(base) => {
            let parts = base.split('/').filter(|part| !matches!(*part, "" | "."));
            parts.flat_map(|part| ["/", part]).collect()
        }
        Fact::Absent => String::new(),
        Fact::Unknown => Route::UNKNOWN_PART.to_owned(),
    };
    let src = normalize(&root.path(db).join(src.known().as_deref().unwrap_or("src")));

    let files = code::with_imports(db, file(db, root).into_iter().collect());
    let (named, is_complete) = integrations(&lookup, setting(&["integrations"]));
    let loads = || files.iter().flat_map(|file| &code::module(db, *file).loads);
    let uses = |package: &&str| {
        named.contains(package) || (!is_complete && loads().any(|loaded| loaded == package))
    };
    let is_set = |path: &[&str]| {
        setting(path).known().is_some_and(|value| {
            let kind = lookup.settle(value).map(|value| &value.expr.kind);
            !matches!(kind, Some(ExprKind::Object(entries)) if entries.is_empty())
        })
    };
    let injects = files.iter().any(|file| injects_routes(db, *file));
    let own = [
        ("redirects", is_set(&["redirects"])),
        ("i18n.fallback", is_set(&["i18n", "fallback"])),
        ("injectRoute", injects),
    ];
    let own = own.into_iter().filter(|it| it.1).map(|it| it.0);
    let other_routes = own.chain(ROUTING_INTEGRATIONS.iter().copied().filter(uses));
    Config {
        src: File::behind(db, &src),
        src_prefix: project::prefix_in_app(db, root, &src),
        base,
        may_miss_routes,
        public_prefixes: match setting(&["vite", "envPrefix"]) {
            Fact::Known(value) => {
                let values = lookup
                    .items(value)
                    .known()
                    .map_or(vec![value], |all| all.iter().map(|it| it.value).collect());
                values.into_iter().map(|it| lookup.string(it).known()).collect()
            }
            _ => {
                let names_it =
                    |file: &File| file.text(db).is_some_and(|text| text.contains("envPrefix"));
                (!files.iter().any(names_it)).then(|| vec!["PUBLIC_".to_owned()])
            }
        },
        has_mdx: MDX_INTEGRATIONS.iter().any(uses),
        is_server: (!output.is_unknown()).then(|| output == Fact::Known("server".to_owned())),
        other_routes: other_routes.map(str::to_owned).collect(),
        findings: lookup.obstacles(),
    }
}

#[salsa::tracked(returns(copy))]
pub(super) fn file(db: &dyn agentsmap_code::Db, root: File) -> Option<File> {
    let mut names = EXTENSIONS.iter().map(|extension| format!("astro.config.{extension}"));
    let name = names.find(|name| project::holds(db, root, name))?;
    Some(File::behind(db, &root.path(db).join(name)))
}

pub(super) fn setting<'db>(lookup: &Lookup<'db>, root: File, path: &[&str]) -> Fact<Value<'db>> {
    let Some(file) = file(lookup.db, root) else { return Fact::Absent };
    match lookup.export(file, "default", Space::Value) {
        Fact::Known((Meaning::Value(config), _)) => lookup.path(config, path),
        _ => Fact::Unknown,
    }
}

/// The packages that the list calls, and whether that is all of it.
fn integrations<'db>(lookup: &Lookup<'db>, list: Fact<Value<'db>>) -> (Vec<&'db str>, bool) {
    let items = list.and_then(|list| lookup.items(list));
    let is_read = !items.is_unknown();
    let items = items.known().unwrap_or_default();
    let package = |value: Value<'db>| {
        let value = lookup.settle(value)?;
        let ExprKind::Call(call) = &value.expr.kind else { return None };
        match lookup.follow(value.part(&call.callee)) {
            Meaning::Package { specifier, .. } => Some(specifier),
            _ => None,
        }
    };
    let packages: Vec<&str> = items.iter().filter_map(|item| package(item.value)).collect();
    let is_complete = is_read && packages.len() == items.len();
    (packages, is_complete)
}

#[salsa::tracked(returns(copy))]
fn injects_routes(db: &dyn Db, file: File) -> bool {
    file.text(db).is_some_and(|text| text.contains("injectRoute("))
}

pub(super) fn extension(name: &str) -> &str {
    name.rsplit_once('.').unwrap_or_default().1
}
