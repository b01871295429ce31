//! npm, pnpm, Yarn and Bun, and the runners of their workspaces, Turbo and Nx.

use agentsmap_db::config_file::parse_jsonc;
use agentsmap_db::{File, tree};
use agentsmap_packages as packages;

use super::flags::Flags;
use super::operands::{self, Proof};
use super::site::Site;
use super::task_texts::Tool;
use super::tasks;
use crate::dead::Dead;
use crate::sentence::is_one_of;

/// These are scripts even without `run`, where any other word may be a program or a built-in.
const USUAL_SCRIPTS: &str = "build|check|dev|e2e|fmt|format|lint|preview|start|test|typecheck";
/// These are the package managers' own commands, whatever scripts a project had.
const COMMANDS: &str = "add|audit|create|deploy|dlx|init|install|pack|publish|setup|version";
/// Programs that are not named as their package is.
const PROGRAMS: &str = "biome|changeset|playwright|tsc|tsgo|svelte-kit|wrangler";
const FOLDER: &str = "--dir|-C|--prefix|--cwd";
const SWITCHES: &str = "-r|--recursive|-w|--workspace-root|--workspaces|-ws|--parallel|--stream|\
    -s|--silent|--bun|--watch|--hot|-T|--top-level";
/// With one of these a script may be any package's.
const WIDENING: &str =
    "-r|--recursive|-w|--workspace-root|--workspaces|-ws|--parallel|-T|--top-level";

/// Checks a package manager's command. If it runs a program, that command is returned with its site.
pub(super) fn check<'d, 'a>(
    site: &Site<'d, 'a>,
    manager: &str,
    words: &[&'a str],
    dead: &mut Vec<Dead<'a>>,
) -> Option<(Site<'d, 'a>, Vec<&'a str>)> {
    let filter = if manager == "npm" { "-w|--workspace" } else { "--filter|-F" };
    let (mut flags, valued) = (Flags::default(), format!("{FOLDER}|{filter}"));
    let (mut rest, mut filters) = (flags.read(words, &valued, SWITCHES)?, Vec::new());
    if let ("yarn", ["workspace", name, after @ ..]) = (manager, rest) {
        filters.push(*name);
        rest = after;
    }
    let is_run = matches!(rest, ["run" | "run-script", ..]);
    if is_run {
        rest = flags.read(&rest[1..], &valued, SWITCHES)?;
    }
    // The others hand what follows the name to the script.
    if manager == "npm" {
        flags.pick(rest, &format!("{valued}|--workspaces|-ws"));
    }
    let (&name, arguments) = rest.split_first()?;
    if !is_run && is_one_of(name, "create|dlx|init") || words.contains(&"-g") {
        return None;
    }
    let mut site = operands::follow(site, &flags, FOLDER, dead)?;
    filters.extend(flags.values(filter));
    if !filters.is_empty() {
        site = filtered(&site, &filters, dead)?;
    } else if flags.has(WIDENING) || arguments.iter().any(|it| it.starts_with("--filter")) {
        site = site.anywhere();
    }
    // A script that starts Turbo hands it the filter.
    if runs_turbo(&site, name) {
        filtered(&site, &Flags::among(arguments, "--filter").values("--filter"), dead);
    }
    // Yarn finds a script with a colon in any workspace.
    if manager == "yarn" && name.contains(':') {
        site = site.anywhere();
    }
    match (manager, name) {
        (_, "exec" | "x") if !is_run => {
            return Some((site, Flags::default().read(arguments, "", "")?.to_vec()));
        }
        ("bun", _) if name.contains(['/', '.']) => {
            dead.extend(operands::check(&site, name, Proof::absence_if(name.contains('/'))));
            return None;
        }
        _ if runs_without_a_script(&site, manager, name) => return Some((site, rest.to_vec())),
        ("npm", _) if !is_run && !is_one_of(name, "test|start") => return None,
        ("bun", "test" | "build") | ("yarn", "check") if !is_run => {}
        _ if !is_run && is_one_of(name, COMMANDS) || words.contains(&"--if-present") => {
            return None;
        }
        _ => {
            let is_script = is_run || name.contains(':') || is_one_of(name, USUAL_SCRIPTS);
            dead.extend(tasks::check(&site, Tool::Package, name, Proof::absence_if(is_script)));
        }
    }
    // A script may run in another folder than its command.
    dead.extend(operands::check_any(&Site { is_pinned: false, ..site }, rest));
    None
}

pub(super) fn turbo<'a>(site: &Site<'_, 'a>, words: &[&'a str], dead: &mut Vec<Dead<'a>>) {
    let configs = site.files_named(&["turbo.json", "turbo.jsonc"]);
    if configs.is_empty() {
        return;
    }
    filtered(site, &Flags::among(words, "--filter|-F").values("--filter|-F"), dead);
    let is_run = words.first() == Some(&"run");
    let count = if is_run { words.len() } else { 1 };
    for name in words.iter().take(count).skip(is_run.into()).take_while(|it| !it.starts_with('-')) {
        // A task may be no script, and only depend on others.
        let key = format!("{name}\"");
        if configs.iter().all(|it| it.text(site.db).is_some_and(|text| !text.contains(&key))) {
            let proof = Proof::absence_if(is_run || is_one_of(name, USUAL_SCRIPTS));
            dead.extend(tasks::check(&site.anywhere(), Tool::Package, name, proof));
        }
    }
}

fn runs_turbo(site: &Site<'_, '_>, script: &str) -> bool {
    let package = packages::package_json(site.db, site.top()).as_ref();
    let body = package.and_then(|it| it["scripts"][script].as_str()).unwrap_or_default();
    body.split(' ').any(|word| word == "turbo")
}

/// Plugins infer Nx's targets, so only the project is checked.
pub(super) fn nx<'a>(site: &Site<'_, 'a>, words: &[&'a str]) -> Option<Dead<'a>> {
    let name = match *words {
        ["run", target, ..] => target.split_once(':')?.0,
        [target, name, ..] if is_one_of(target, USUAL_SCRIPTS) => name,
        _ => return None,
    };
    let db = site.db;
    site.files_named(&["nx.json"]).first()?;
    let mut known = Vec::new();
    for file in site.files_named(&["project.json", "package.json"]) {
        let project = parse_jsonc(file.text(db)?).ok()?;
        let names = [&project["name"], &project["nx"]["name"]];
        known.extend(names.iter().filter_map(|it| it.as_str()).map(str::to_owned));
    }
    // A project without a name is called after its folder.
    let is_folder = site.all_folders().iter().any(|it| name.ends_with(it.name(db)));
    let is_unscoped = known.iter().any(|it| it.rsplit('/').next() == Some(name));
    tasks::check_among(site, name, &known, "No Nx project is named")
        .filter(|_| !is_folder && !is_unscoped)
}

/// The packages that `filters` select, by name, by name without its scope, or by folder.
fn filtered<'d, 'a>(
    site: &Site<'d, 'a>,
    filters: &[&'a str],
    dead: &mut Vec<Dead<'a>>,
) -> Option<Site<'d, 'a>> {
    let (db, mut named, mut folders) = (site.db, Vec::new(), Vec::new());
    for file in site.files_named(&["package.json"]) {
        let folder = File::at(db, file.folder(db));
        named.push((folder, packages::package_json(db, folder).as_ref()?["name"].as_str()));
    }
    for &filter in filters {
        if filter.contains(['*', '!', '{', '[', '<', '$', '^']) || filter.contains("...") {
            return Some(site.anywhere());
        }
        let is_it = |name: &str| name == filter || name.rsplit('/').next() == Some(filter);
        let by_name = named.iter().filter(|(_, name)| name.is_some_and(is_it));
        let mut selected: Vec<File> = by_name.map(|it| it.0).collect();
        if selected.is_empty() {
            let parents = site.enter(filter).map(|it| it.folders).unwrap_or_default();
            let is_below =
                |it: &File| parents.iter().any(|up| it.path(db).starts_with(up.path(db)));
            selected.extend(named.iter().map(|it| it.0).filter(is_below));
        }
        if selected.is_empty() {
            let known: Vec<_> = named.iter().filter_map(|it| it.1).map(str::to_owned).collect();
            dead.extend(match filter.contains('/') && !filter.starts_with('@') {
                true => operands::check(site, filter, Proof::Absence),
                false => tasks::check_among(site, filter, &known, "No package is named"),
            });
            return None;
        }
        folders.extend(selected);
    }
    Some(site.within(folders))
}

/// npm has scripts of its own, Bun also runs a file, and all but npm run an installed program.
fn runs_without_a_script(site: &Site<'_, '_>, manager: &str, name: &str) -> bool {
    let db = site.db;
    let is_module = |file: &str| {
        file.split_once('.')
            .is_some_and(|(stem, rest)| stem == name && rest.trim_end_matches('x').ends_with('s'))
    };
    let mut entries = site.folders.iter().flat_map(|it| it.entries(db));
    match (manager, name) {
        ("npm" | "yarn", "env") | ("npm", "restart") => true,
        ("npm" | "pnpm", "start") => {
            site.folders.iter().any(|it| tree::has_entry(db, *it, "server.js"))
        }
        ("npm", _) => false,
        _ => is_program(site, name) || manager == "bun" && entries.any(|it| is_module(&it.name)),
    }
}

fn is_program(site: &Site<'_, '_>, name: &str) -> bool {
    let (db, manifests) = (site.db, site.files_named(&["package.json"]));
    let packages = manifests
        .iter()
        .filter_map(|file| packages::package_json(db, File::at(db, file.folder(db))).as_ref());
    let tables =
        packages.flat_map(|it| ["dependencies", "devDependencies", "bin"].map(|key| &it[key]));
    let mut known = tables.filter_map(|it| it.as_object()).flatten().map(|it| it.0);
    // `@playwright/test` brings no program called `test`.
    let is_it = |known: &String| match is_one_of(name, USUAL_SCRIPTS) {
        true => known == name,
        false => {
            known.split(['@', '/']).any(|it| it == name || it.strip_suffix("-cli") == Some(name))
        }
    };
    is_one_of(name, PROGRAMS) || known.any(is_it)
}
