//! The files at which a package's program starts. What only a test or a script loads is so left out.

use agentsmap_code::{dialect, flow, resolve};
use agentsmap_db::{File, config_file, tree};
use agentsmap_packages::{self as packages, workspace};
use agentsmap_syntax::{ExprKind, Key, Property};

use crate::Db;

const FOLDERS: [&str; 5] = ["src/", "", "server/", "api/", "lib/"];
const STEMS: [&str; 5] = ["main", "server", "index", "app", "worker"];
const RUNTIMES: [&str; 8] =
    ["bun", "deno", "node", "nodemon", "ts-node", "ts-node-dev", "tsx", "vite-node"];
const SCRIPTS: [&str; 3] = ["start", "dev", "serve"];

/// Those that its configs name, then those with a usual name.
#[salsa::tracked]
pub(crate) fn entries(db: &dyn Db, root: File) -> Vec<File> {
    let mut named = [named_by_configs(db, root), named_by_vite(db, root)].concat();
    let package = packages::package_json(db, root).as_ref();
    for command in start_scripts(db, root) {
        let words = command.split([' ', '"', '\'', '=']);
        named.extend(
            words.filter(|word| word.contains('/') || dialect(word).is_some()).map(str::to_owned),
        );
    }
    named.extend(
        ["main", "module"].iter().filter_map(|key| Some(package?[key].as_str()?.to_owned())),
    );

    let mut found: Vec<File> = named.iter().filter_map(|path| source_of(db, root, path)).collect();
    let usual = FOLDERS.iter().flat_map(|folder| STEMS.map(|stem| format!("{folder}{stem}")));
    found.extend(usual.filter_map(|path| file_at(db, root, &path)));
    let mut seen = Vec::new();
    found.retain(|file| {
        !seen.contains(file) && {
            seen.push(*file);
            true
        }
    });
    found
}

/// Whether the package says that it is run, as a library does not.
pub(crate) fn is_program(db: &dyn Db, root: File) -> bool {
    let package = packages::package_json(db, root).as_ref();
    let has = |key: &str| package.is_some_and(|it| !it[key].is_null());
    let scripts = package.and_then(|it| it["scripts"].as_object());
    let starts = scripts.is_some_and(|it| it.contains_key("start"));
    let is_private = package.is_some_and(|it| it["private"] == true);
    let is_library = has("exports") && !is_private
        || !starts && ["exports", "types", "typings", "bin"].into_iter().any(has);
    !is_library || runs_own_code(db, root) || !named_by_configs(db, root).is_empty()
}

/// Whether a script that starts the package gives its code to a runtime, and not to a bundler.
fn runs_own_code(db: &dyn Db, root: File) -> bool {
    start_scripts(db, root).flat_map(|script| script.split(['&', ';'])).any(|command| {
        let words = command.split([' ', '"', '\'']).skip_while(|word| !RUNTIMES.contains(word));
        let mut paths =
            words.take_while(|word| *word != "build").filter(|it| dialect(it).is_some());
        paths.any(|path| {
            !path.split('/').any(workspace::is_aside) && source_of(db, root, path).is_some()
        })
    })
}

pub(crate) fn start_scripts(db: &dyn Db, root: File) -> impl Iterator<Item = &str> {
    let scripts =
        packages::package_json(db, root).as_ref().and_then(|it| it["scripts"].as_object());
    scripts.into_iter().flatten().filter(|(name, _)| is_start(name)).filter_map(|it| it.1.as_str())
}

/// Whether something may run the package although it never listens itself. A package whose scripts only
/// check it exports its router for another to mount.
pub(super) fn may_be_hosted(db: &dyn Db, root: File) -> bool {
    let scripts =
        packages::package_json(db, root).as_ref().and_then(|it| it["scripts"].as_object());
    scripts.is_none_or(|all| all.keys().any(|name| is_start(name) || name == "deploy"))
        || !named_by_configs(db, root).is_empty()
        || tree::has_entry(db, root, "vercel.json")
}

/// The `entry` that a plugin in Vite's config serves.
fn named_by_vite(db: &dyn Db, root: File) -> Vec<String> {
    let config = resolve::source(db, root.child(db, "_.ts"), "./vite.config");
    let options =
        config.into_iter().flat_map(|it| &flow(db, it).calls).flat_map(|it| &it.call().arguments);
    let properties =
        options.flat_map(|it| if let ExprKind::Object(all) = &it.kind { &all[..] } else { &[] });
    let entry = |it: &Property| match (&it.key, &it.value.kind) {
        (Key::Name(key), ExprKind::Str(path)) if key == "entry" => Some(path.clone()),
        _ => None,
    };
    properties.filter_map(entry).collect()
}

fn is_start(script: &str) -> bool {
    script.split([':', '-']).any(|part| SCRIPTS.contains(&part) || part == "server")
        && !script.contains("test")
}

/// The `main` of Cloudflare's config, and that of an Nx project's build.
fn named_by_configs(db: &dyn Db, root: File) -> Vec<String> {
    let read = |name: &str| tree::has_entry(db, root, name).then(|| root.child(db, name));
    let json = |name: &str| config_file::json(db, read(name)?).as_ref().ok()?.as_ref();
    let toml = read("wrangler.toml").and_then(|file| file.text(db)?.parse::<toml::Table>().ok());
    let of_toml = toml.as_ref().and_then(|it| it.get("main")?.as_str());
    let of_json =
        ["wrangler.jsonc", "wrangler.json"].into_iter().find_map(|it| json(it)?["main"].as_str());
    let of_nx =
        json("project.json").and_then(|it| it["targets"]["build"]["options"]["main"].as_str());
    let of_nx = of_nx.and_then(|path| path.find("src/").map(|at| &path[at..]));
    [of_toml, of_json, of_nx].into_iter().flatten().map(str::to_owned).collect()
}

/// A script most often runs what the build makes of a source.
fn source_of(db: &dyn Db, root: File, path: &str) -> Option<File> {
    let path = path.trim_start_matches("./");
    let stem =
        path.rsplit_once('.').filter(|_| dialect(path).is_some()).map_or(path, |(stem, _)| stem);
    match stem.split_once('/').filter(|(first, _)| tree::is_built(db, first)) {
        Some((_, built)) => {
            file_at(db, root, &format!("src/{built}")).or_else(|| file_at(db, root, built))
        }
        None if stem.starts_with(['/', '.', '-']) => None,
        None => file_at(db, root, stem),
    }
}

fn file_at(db: &dyn Db, root: File, stem: &str) -> Option<File> {
    let file = resolve::source(db, root.child(db, "_.ts"), &format!("./{stem}"))?;
    let name = file.name(db);
    (dialect(name).is_some() && !name.contains(".config.") && !name.contains(".test."))
        .then_some(file)
}
