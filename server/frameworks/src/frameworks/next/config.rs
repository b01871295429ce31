//! `next.config`, read and never run.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Finding, Place, project};
use agentsmap_packages as packages;
use agentsmap_protocol::{Route, normalize};
use agentsmap_syntax::ExprKind;

use crate::Db;

/// The config's possible names, in the order in which Next.js looks for them.
const NAMES: &[&str] = &["next.config.js", "next.config.mjs", "next.config.ts", "next.config.mts"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Config {
    /// The major version of Next.js that package.json asks for.
    pub major_version: Option<u32>,
    pub base_path: Fact<String>,
    pub page_extensions: Fact<Vec<String>>,
    /// The keys of `env`, which the build inlines.
    pub env: Fact<Vec<(String, Place)>>,
    pub findings: Vec<Finding>,
}

impl Config {
    /// The base path. It is empty if there is none.
    pub fn base(&self) -> String {
        match &self.base_path {
            Fact::Known(base) => base.clone(),
            Fact::Absent => String::new(),
            Fact::Unknown => Route::UNKNOWN_PART.to_owned(),
        }
    }

    /// `name` without its page extension, if it has one.
    pub fn page_stem<'a>(&self, name: &'a str) -> Option<&'a str> {
        let strip = |extension: &str| name.strip_suffix(extension)?.strip_suffix('.');
        match &self.page_extensions {
            Fact::Known(all) => all.iter().filter_map(|it| strip(it)).min_by_key(|stem| stem.len()),
            _ => ["tsx", "ts", "jsx", "js"].into_iter().find_map(strip),
        }
    }
}

pub(super) fn file(db: &dyn agentsmap_code::Db, root: File) -> Option<File> {
    project::first_file(db, root, NAMES)
}

#[salsa::tracked]
pub(super) fn config(db: &dyn Db, root: File) -> Config {
    let file = file(db, root);
    let lookup = Lookup::new(db, file.unwrap_or(root));
    let sources = code::with_imports(db, file.into_iter().collect());
    let get = |key: &str| setting(&lookup, root, key);
    let mut page_extensions =
        get("pageExtensions").and_then(|list| lookup.items(list)).and_then(|items| {
            items.iter().map(|item| lookup.string(item.value).known()).collect::<Option<_>>().into()
        });
    // Nextra adds page extensions of its own.
    let loads = || sources.iter().flat_map(|file| &code::module(db, *file).loads);
    if page_extensions.is_absent() && loads().any(|it| it == "nextra") {
        page_extensions =
            Fact::Known(["tsx", "ts", "jsx", "js", "md", "mdx"].map(str::to_owned).into());
    }
    if let Some(file) = file.filter(|_| get("basePath").is_unknown()) {
        lookup.blame(file);
    }
    Config {
        major_version: packages::major_version(db, root, "next"),
        base_path: get("basePath").and_then(|path| lookup.string(path)),
        page_extensions,
        env: get("env").and_then(|object| keys(&lookup, object).into()),
        findings: lookup.obstacles(),
    }
}

/// One option of the config.
pub(super) fn setting<'db>(lookup: &Lookup<'db>, root: File, key: &str) -> Fact<Value<'db>> {
    let db = lookup.db;
    let Some(file) = file(db, root) else { return Fact::Absent };
    let exported = match &code::module(db, file).commonjs {
        Some(value) => lookup.follow(Value::new(file, value)),
        None => {
            lookup.export(file, "default", Space::Value).known().map_or(Meaning::Unknown, |it| it.0)
        }
    };
    // However a config is put together, it does not set what none of its files writes.
    let mut sources = code::with_imports(db, vec![file]).into_iter();
    match exported {
        Meaning::Package { .. } => Fact::Unknown,
        _ if !sources.any(|file| file.text(db).is_none_or(|text| writes(text, key))) => {
            Fact::Absent
        }
        Meaning::Value(config) => option(lookup, config, key),
        _ => Fact::Unknown,
    }
}

/// The file that `typescript.tsconfigPath` names. Imports are resolved with it, so only relative
/// ones are followed here.
#[salsa::tracked(returns(copy))]
pub(super) fn tsconfig(db: &dyn Db, root: File) -> Option<File> {
    let file = file(db, root)
        .filter(|it| it.text(db).is_some_and(|text| text.contains("tsconfigPath")))?;
    let lookup = Lookup::without_aliases(db, file);
    let config = match &code::module(db, file).commonjs {
        Some(value) => lookup.follow(Value::new(file, value)),
        None => lookup.export(file, "default", Space::Value).known()?.0,
    };
    let Meaning::Value(config) = config else { return None };
    let path = lookup.property(option(&lookup, config, "typescript").known()?, "tsconfigPath");
    Some(File::behind(db, &normalize(&root.path(db).join(lookup.string(path.known()?).known()?))))
}

/// Looks through functions and plugins. A package's plugin is taken to keep what it is given.
fn option<'db>(lookup: &Lookup<'db>, config: Value<'db>, key: &str) -> Fact<Value<'db>> {
    let Some(config) = lookup.settle(config) else { return Fact::Unknown };
    if let ExprKind::Object(_) = config.expr.kind {
        return lookup.property(config, key);
    }
    let search = || match &config.expr.kind {
        ExprKind::Function(it) => Some(option(lookup, config.part(it.result.as_ref()?), key)),
        ExprKind::Call(call) => {
            match lookup.follow(config.part(&call.callee)) {
                Meaning::Value(own) if matches!(own.expr.kind, ExprKind::Function(_)) => {
                    return Some(option(lookup, own, key));
                }
                Meaning::Global(name) if name == "Object.assign" => return None,
                _ => {}
            }
            // `plugins.reduce(apply, config)` and `withPlugins([…], config)`.
            let is_list = lookup.items(config.part(call.arguments.first()?)).known().is_some();
            let is_reduce = matches!(&call.callee.kind, ExprKind::Member(_, it) if it == "reduce");
            let given = call.arguments.get(usize::from(is_reduce || is_list))?;
            // The key is written somewhere, so if not here, a plugin may add it.
            Some(option(lookup, config.part(given), key)).filter(|found| !found.is_absent())
        }
        _ => None,
    };
    lookup.inside(&config, search).unwrap_or(Fact::Unknown)
}

/// Whether `key` stands in `text` as a key, a shorthand or the target of an assignment.
fn writes(text: &str, key: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.flat_map(|line| line.match_indices(key).map(move |(at, _)| line.split_at(at))).any(
        |(before, rest)| {
            let after = rest[key.len()..].trim_start_matches(['"', '\'', ']']).trim_start();
            !before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '/')
                && (after.is_empty()
                    || after.starts_with([':', '(', '=', ',', '}', '?', '|'])
                    || after.starts_with(".push"))
        },
    )
}

fn keys<'db>(lookup: &Lookup<'db>, object: Value<'db>) -> Option<Vec<(String, Place)>> {
    let entries = lookup.entries(object);
    let keys = entries.known.iter().map(|entry| (entry.name.to_owned(), entry.place()));
    (!entries.is_partial).then(|| keys.collect())
}
