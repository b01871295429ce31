//! Env vars that a change starts to read, and that nothing declares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use agentsmap_code::env::catalog::is_set_by_platform;
use agentsmap_code::env::is_ambient;
use agentsmap_code::{dialect, module};
use agentsmap_db::{File, Finding, Place, ignored, project, settings};
use agentsmap_frameworks::apps;
use agentsmap_index::corpus::{self, Group};
use agentsmap_index::{EnvRead, has_word, is_env_example, is_test, outline};
use agentsmap_manifest::is_mapped;
use agentsmap_protocol::{Code, RelativePath};
use agentsmap_syntax::EnvSource;

use super::generated;
use crate::documents::Db;
use crate::report::{Located, locate};

/// After a read, each of these supplies a default, tests for a value, or sets one.
const COPES: &[&str] = &["or ", "= ", "is ", ".unwrap_or", ".ok()", ".is_", ".map_or"];

pub(super) fn findings(
    db: &dyn Db,
    changed: &[PathBuf],
    may_have_had: &dyn Fn(&Path, &str) -> bool,
) -> Vec<Located> {
    let top = File::at(db, project::top(db));
    let changed: BTreeSet<&Path> = changed.iter().map(PathBuf::as_path).collect();
    // A variable that only moved, or that an untouched file names, was the project's before.
    let is_new = |name: &str| {
        !changed.iter().any(|path| may_have_had(path, name))
            && holders(db, top, Group::Code, name).all(|it| changed.contains(it.path(db)))
    };
    let (mut findings, mut told) = (Vec::new(), BTreeSet::new());
    for file in changed.iter().map(|path| File::at(db, path)).filter(|it| is_own_code(db, *it)) {
        for read in outline(db, file).into_iter().flat_map(|it| &it.env_reads) {
            if told.contains(&read.name) || may_have_had(file.path(db), &read.name) {
                continue;
            }
            let finding = undeclared(db, top, file, read).filter(|_| is_new(&read.name));
            // A team that has only its prose checked must not fail on its code.
            let is_advice = || !apps::owner(db, file).is_some_and(|app| is_mapped(db, app));
            if let Some(found) = finding.and_then(|it| locate(db, &it, is_advice())) {
                told.insert(&read.name);
                findings.push(found);
            }
        }
    }
    findings
}

fn is_own_code(db: &dyn Db, file: File) -> bool {
    file.path(db).starts_with(project::top(db))
        && !is_test(RelativePath::between(project::top(db), file.path(db)).as_str())
        && ignored::is_shared_file(db, file)
        && outline(db, file).is_some_and(|it| !it.env_reads.is_empty())
        && !settings::skips_app(db, File::at(db, file.folder(db)))
        && generated::evidence(db, file).is_none()
}

fn undeclared(db: &dyn Db, top: File, file: File, read: &EnvRead) -> Option<Finding> {
    let name = read.name.as_str();
    // An app knows its schema and its framework's own variables, so its word is final.
    if let Some(app) = apps::owner(db, file).filter(|it| apps::files(db, *it).contains(&file)) {
        let opening = format!("`{name}`");
        let mut findings = apps::model(db, app).notes.findings.iter();
        return findings
            .find(|it| {
                it.code == Code::UndeclaredEnv
                    && it.message.contains(&opening)
                    && it.place.file == file
            })
            .cloned();
    }
    let example = nearest_example(db, file)?;
    // A config that names the variable, such as a workflow, may be what sets it.
    let is_declared = || {
        has_word(db, example, name)
            || holders(db, top, Group::Code, name).any(|it| is_env_example(it.name(db)))
            || holders(db, top, Group::Configs, name).next().is_some()
    };
    if is_ambient(name) || is_set_by_platform(name) || is_optional(db, file, read) || is_declared()
    {
        return None;
    }
    let example = project::relative(db, example);
    let message = format!("`{name}` is read, but {example} does not list it. Add it there.");
    Some(Finding::new(Code::UndeclaredEnv, Place::bytes(file, read.span.clone()), message))
}

fn nearest_example(db: &dyn Db, file: File) -> Option<File> {
    let folders = project::upwards(db, file.folder(db));
    folders.take_while(|it| it.path(db).starts_with(project::outermost(db))).find_map(|folder| {
        let names = folder.entries(db).iter().map(|it| &it.name).filter(|it| is_env_example(it));
        let files = names.map(|name| folder.child(db, name));
        let usable = files.filter(|it| ignored::is_shared_file(db, *it) && it.text(db).is_some());
        // The shortest name is the general one, as `.env.example` is beside `.env.azure.example`.
        usable.min_by_key(|it| it.name(db).len())
    })
}

/// Whether the code copes with an unset variable.
fn is_optional(db: &dyn Db, file: File, read: &EnvRead) -> bool {
    if dialect(file.name(db)).is_some() {
        // An `env` that is not the process's own may be anything, such as a worker's bindings.
        let mut reads = module(db, file).env_reads.iter().filter(|it| it.name == read.name);
        return reads.clone().next().is_none()
            || reads.any(|it| it.has_fallback || matches!(it.source, EnvSource::Named(_)));
    }
    let after = file.text(db).and_then(|text| text.get(read.span.end..)).unwrap_or_default();
    let after = after.trim_start_matches(['"', '\'', '`']).trim_start();
    match after.strip_prefix([')', ']']) {
        Some(after) => COPES.iter().any(|it| after.trim_start().starts_with(it)),
        // A further argument is the default, unless the comma only ends the list.
        None => after.strip_prefix(',').is_some_and(|it| !it.trim_start().starts_with(')')),
    }
}

fn holders<'a>(
    db: &'a dyn Db,
    top: File,
    group: Group,
    name: &'a str,
) -> impl Iterator<Item = File> + 'a {
    corpus::holders(db, top, group, name).filter(move |file| has_word(db, *file, name))
}
