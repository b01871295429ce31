//! Workers' results as inputs. A result is fresh while all that it depended on is as it was.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use agentsmap_code::{self as code, env, resolve, tsconfig};
use agentsmap_db::project::{self, Project};
use agentsmap_db::{Content, Entry, File, Finding, Kind, Place, digest, is_installed, settings};
use agentsmap_protocol::evaluation::{Environment, LoadedFile, Outcome, Reply, Request, Task};
use agentsmap_protocol::{Code, Settings};
use agentsmap_text::LOCK_FILES;
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3Default;

use super::reads;
use super::table::Evaluation;
use crate::Db;

/// With the lock files, these say what is installed, in the app's folder or any above it.
const CONTEXT_FILES: [&str; 2] = ["package.json", "node_modules/.package-lock.json"];

/// A module that a worker must run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    pub request: Request,
    pub environment: Environment,
}

/// The worker's reply.
#[derive(Debug, Clone)]
pub struct Answer {
    pub wanted: Wanted,
    pub reply: Reply,
    /// An earlier reply to this request was dropped.
    pub is_retry: bool,
}

impl Evaluation {
    /// `None` if the reply describes files or settings that have changed since.
    pub fn if_current(
        db: &dyn Db,
        wanted: &Wanted,
        mut reply: Reply,
        is_retry: bool,
    ) -> Option<Self> {
        let root = File::at(db, &wanted.environment.root);
        let ran_current_bytes = |loaded: &LoadedFile| match File::at(db, &loaded.path).content(db) {
            Content::Text(text) => loaded.hash == Some(text.digest()),
            Content::Missing => loaded.hash.is_none(),
            Content::TooLarge | Content::Unreadable(_) => true,
        };
        // The resolvers differ if a file appeared or went during the run. If they differ again on
        // a retry, they differ by nature.
        let resolvers_agree = |loaded: &LoadedFile| {
            loaded.imports.iter().all(|(specifier, target)| {
                let ours = resolve::any(db, File::at(db, &loaded.path), specifier)
                    .map(|file| file.path(db));
                let both_installed = ours
                    .zip(target.as_deref())
                    .is_some_and(|(a, b)| is_installed(a) && is_installed(b));
                both_installed || ours == target.as_deref()
            })
        };
        // A read that still differs on a retry may never agree, as when the module writes the file.
        let seen: Vec<_> = reply.reads.iter().map(|read| reads::is_current(db, read)).collect();
        let is_current = wanted.environment == *environment(db, root)
            && (is_retry || !seen.contains(&Some(false)))
            && reply
                .loaded
                .iter()
                .all(|loaded| ran_current_bytes(loaded) && (is_retry || resolvers_agree(loaded)));
        reply.reads = reads::without_unsteady(&reply.reads);
        is_current.then(|| Self {
            fingerprint: fingerprint(db, root, File::at(db, &wanted.request.file), &reply),
            argument: digest(wanted.request.markdown.as_deref()),
            is_tracked: seen.iter().all(|it| *it == Some(true)),
            reply,
        })
    }

    pub fn has_timed_out(&self) -> bool {
        self.reply.outcome == Outcome::TimedOut
    }

    /// The same result, as one whose module must run again.
    pub fn expired(&self) -> Self {
        Self { fingerprint: 0, ..self.clone() }
    }

    /// A failure may have come from a busy machine or a missing service, so it is not kept. Nor is a
    /// result that depends on something which no later run can check.
    pub fn is_worth_keeping(&self) -> bool {
        match &self.reply.outcome {
            _ if !self.is_tracked => false,
            Outcome::Value(value) => value["plugins"]
                .as_array()
                .into_iter()
                .flatten()
                .all(|plugin| plugin["error"].is_null()),
            outcome => *outcome == Outcome::NoDefaultExport,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    /// Modules are not run.
    Off,
    /// A worker has yet to reply. This holds the last value, if there was one.
    Pending(Option<Value>),
    /// The last value, in an editor. The source may be newer, and unsaved.
    Edited(Value),
    Fresh(Outcome),
}

impl Status {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Fresh(Outcome::Value(value))
            | Self::Pending(Some(value))
            | Self::Edited(value) => Some(value),
            _ => None,
        }
    }

    /// Why the module gave no value. A plain failure gets `code`, and the words `failed`.
    pub fn failure(&self, db: &dyn Db, file: File, code: Code, failed: &str) -> Option<Finding> {
        let Self::Fresh(outcome) = self else { return None };
        let name = project::relative(db, file);
        let (code, place, message) = match outcome {
            Outcome::Value(_) | Outcome::NoDefaultExport => return None,
            Outcome::Failed { cause, site } => {
                let place = site.as_ref().map(|site| Place::site(db, site));
                let elsewhere =
                    site.as_ref().zip(place.as_ref()).filter(|(_, place)| place.file != file);
                let at = elsewhere.map(|(site, place)| {
                    format!(" at {}:{}", project::relative(db, place.file), site.line)
                });
                let culprit = place.as_ref().map_or(file, |place| place.file);
                let advice = if cause.starts_with("syntax error") {
                    tsconfig::utf16_advice(db, culprit)
                } else if cause.starts_with("cannot find") {
                    tsconfig::obstacle(db, culprit.folder(db))
                } else {
                    None
                };
                let advice = advice.map(|advice| format!(". {advice}")).unwrap_or_default();
                let message = format!("{name} {failed}{}: {cause}{advice}", at.unwrap_or_default());
                (code, place.filter(|place| place.file == file), message)
            }
            Outcome::TimedOut => {
                let settings = Settings::FILE_NAME;
                let message = format!(
                    "{name} did not finish loading in time. Move slow work out of its top level, or raise `timeoutMs` in {settings}."
                );
                (if code == Code::ModuleFailed { Code::ModuleTimeout } else { code }, None, message)
            }
            Outcome::TooLarge(limit) => (
                if code == Code::ModuleFailed { Code::TooLarge } else { code },
                None,
                format!("{name} is too large: {limit}"),
            ),
        };
        Some(Finding::new(code, place.unwrap_or(Place::start(file)), message))
    }
}

pub fn want(db: &dyn Db, root: File, file: File, task: Task, markdown: Option<String>) -> Wanted {
    let request = Request { file: file.path(db).to_path_buf(), task, markdown };
    Wanted { request, environment: environment(db, root).clone() }
}

#[salsa::tracked]
pub fn status(db: &dyn Db, root: File, file: File, task: Task) -> Status {
    if !project::evaluates(db) {
        return Status::Off;
    }
    let Some(Evaluation { reply, fingerprint: then, .. }) = db.evaluations().get(db, file, task)
    else {
        return Status::Pending(None);
    };
    match &reply.outcome {
        outcome if *then == fingerprint(db, root, file, reply) => Status::Fresh(outcome.clone()),
        Outcome::Value(last) if *Project::get(db).has_unsaved_text(db) => {
            Status::Edited(last.clone())
        }
        Outcome::Value(last) => Status::Pending(Some(last.clone())),
        _ => Status::Pending(None),
    }
}

/// The result of the transforms in the config `file`, for this very `markdown`.
pub fn transform_status(db: &dyn Db, root: File, file: File, markdown: &str) -> Status {
    match db.evaluations().get(db, file, Task::Transform) {
        Some(evaluation) if evaluation.argument == digest(Some(markdown)) => {
            status(db, root, file, Task::Transform).clone()
        }
        _ => Status::Pending(None),
    }
}

/// A hash of `module` and of every file that its source imports.
pub fn sources_digest(db: &dyn Db, module: File) -> u64 {
    digest(
        code::with_imports(db, vec![module])
            .iter()
            .map(|file| file.content(db))
            .collect::<Vec<_>>(),
    )
}

fn fingerprint(db: &dyn Db, root: File, module: File, reply: &Reply) -> u64 {
    let mut hasher = Xxh3Default::new();
    (context(db, root), module.content(db)).hash(&mut hasher);
    for loaded in &reply.loaded {
        let file = File::at(db, &loaded.path);
        file.content(db).hash(&mut hasher);
        tsconfig::fingerprint(db, File::at(db, file.folder(db))).hash(&mut hasher);
        for (specifier, _) in &loaded.imports {
            let target = resolve::any(db, file, specifier);
            target.map(|target| (target.path(db), package_version(db, target))).hash(&mut hasher);
        }
    }
    reply.reads.iter().for_each(|read| reads::fingerprint(db, read).hash(&mut hasher));
    hasher.finish()
}

/// This changes when an installed package is replaced, even if no lock file records that.
#[salsa::tracked(returns(copy))]
fn package_version(db: &dyn Db, file: File) -> u64 {
    let folders = file.path(db).ancestors().skip(1).take_while(|folder| is_installed(folder));
    digest(
        folders
            .map(|folder| File::at(db, &folder.join("package.json")).content(db))
            .collect::<Vec<_>>(),
    )
}

/// All that every module of the app depends on.
#[salsa::tracked(returns(copy))]
fn context(db: &dyn Db, root: File) -> u64 {
    let folders = project::upwards(db, root.path(db));
    let files = folders.flat_map(|folder| {
        CONTEXT_FILES
            .into_iter()
            .chain(LOCK_FILES.map(|(name, _)| name))
            .map(move |name| File::behind(db, &folder.path(db).join(name)))
    });
    let contents: Vec<&Content> = files.map(|file| file.content(db)).collect();
    digest((
        contents,
        tsconfig::fingerprint(db, root),
        variables(db, root),
        settings::settings(db, root).timeout_ms,
        Project::get(db).mode(db),
    ))
}

#[salsa::tracked]
pub fn environment(db: &dyn Db, root: File) -> Environment {
    // A pre-warmed worker has cached the root folder's listing, so a change there must discard it.
    // Documents and editors' scratch files cannot be imported, so they do not count.
    let may_be_imported = |entry: &&Entry| {
        let is_module = code::dialect(&entry.name).is_some() || entry.name.ends_with(".json");
        !entry.name.starts_with('.') && (is_module || entry.kind != Kind::File)
    };
    let names = root.entries(db).iter().filter(may_be_imported);
    Environment {
        root: root.path(db).to_path_buf(),
        variables: variables(db, root),
        timeout_ms: settings::settings(db, root).timeout_ms,
        passive_imports: db.passive_imports(root),
        generation: digest((context(db, root), names.collect::<Vec<_>>())),
    }
}

fn variables(db: &dyn Db, root: File) -> BTreeMap<String, String> {
    let examples =
        env::example::variables(db, root).iter().filter(|variable| !variable.value.is_empty());
    let examples = examples.map(|variable| (variable.name.clone(), variable.value.clone()));
    examples.chain(settings::settings(db, root).eval_env.clone()).collect()
}
