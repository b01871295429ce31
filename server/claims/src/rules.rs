//! The project's binding rules, each with the folder that it covers, and the mistakes in them.

use std::path::{Path, PathBuf};

use agentsmap_db::{File, Finding, Kind, Place, project, tree};
use agentsmap_protocol::{Code, RelativePath};
use agentsmap_rules::{self as rules, Entry, Globs, Key, Mistake, Rule, fixed_start, front_matter};

use crate::db::Db;
use crate::documents::{self, HOST_FILES};
use crate::lookup;

/// It holds no `File`, so that today's rules can be applied to an earlier commit.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Binding {
    pub rule: Rule,
    pub document: PathBuf,
    pub folder: PathBuf,
    /// The globs in a rule file's front matter.
    pub scope: Vec<String>,
}

impl Binding {
    /// Tells whether the rule holds for a file.
    pub fn coverage(&self) -> impl Fn(&Path) -> bool {
        let covers = self.rule.coverage(self.scope.iter().map(String::as_str));
        move |path| {
            path.starts_with(&self.folder)
                && covers(RelativePath::between(&self.folder, path).as_str())
        }
    }
}

/// Those of the project's documents, and of the documents above it in its repository.
#[salsa::tracked]
pub fn all(db: &dyn Db) -> Vec<Binding> {
    let of_source = |source: &Source| {
        let rules = read(db, source.document).iter().flatten();
        rules.map(|rule| binding(db, source, rule)).collect::<Vec<_>>()
    };
    sources(db).iter().flat_map(of_source).collect()
}

pub(super) fn mistakes(db: &dyn Db, document: File) -> Vec<Finding> {
    let rules = read(db, document);
    let source = (!rules.is_empty()).then(|| sources(db).iter().find(|it| it.document == document));
    let Some(Some(source)) = source else { return Vec::new() };
    let of_rule = |rule: &Result<Rule, Mistake>| match rule {
        Err(mistake) => vec![mistake.clone()],
        Ok(rule) => rule.entries.iter().filter_map(|it| idle_entry(db, source, it)).collect(),
    };
    let finding =
        |it: Mistake| Finding::new(Code::BadRule, Place::bytes(document, it.range), it.message);
    rules.iter().flat_map(of_rule).map(finding).collect()
}

#[derive(PartialEq)]
struct Source {
    document: File,
    folder: File,
    /// The hook before a tool finds it without a search of the project.
    is_near: bool,
}

#[salsa::tracked]
fn sources(db: &dyn Db) -> Vec<Source> {
    let above = project::upwards(db, project::root(db)).skip(1);
    let above = above.take_while(|it| it.path(db).starts_with(project::top(db)));
    let above =
        above.flat_map(|it| documents::in_folder(db, it)).map(|it| File::behind(db, it.path(db)));
    let all: Vec<File> = documents::instruction_files(db).iter().copied().chain(above).collect();
    let is_near = |it: &File| {
        let is_hosts =
            HOST_FILES.contains(&it.name(db)) || documents::home(db, *it).path(db) != it.folder(db);
        is_hosts && !documents::is_skill(db, *it)
    };
    let source = |document: File, is_near| Source {
        document,
        folder: documents::home(db, document),
        is_near,
    };
    let mut sources: Vec<Source> = Vec::new();
    // A skill is often someone else's, and speaks of other projects.
    let others = all.iter().filter(|it| !is_near(it) && !documents::is_skill(db, **it));
    for (&document, is_near) in
        all.iter().filter(|it| is_near(it)).map(|it| (it, true)).chain(others.map(|it| (it, false)))
    {
        if sources.iter().all(|it| it.document != document) {
            sources.push(source(document, is_near));
        }
    }
    // An imported file is a part of the file that imports it.
    let mut pending: Vec<(File, File)> =
        sources.iter().filter(|it| it.is_near).map(|it| (it.document, it.folder)).collect();
    while let Some((document, folder)) = pending.pop() {
        for &imported in documents::imports(db, document) {
            let document = File::behind(db, imported.path(db));
            if !sources.iter().any(|it| it.document == document && it.is_near) {
                sources.retain(|it| it.document != document);
                sources.push(Source { document, folder, is_near: true });
                pending.push((document, folder));
            }
        }
    }
    sources.sort_by_key(|it| it.document.path(db));
    sources
}

#[salsa::tracked]
fn read(db: &dyn Db, document: File) -> Vec<Result<Rule, Mistake>> {
    rules::read(document.text(db).unwrap_or_default())
}

fn binding(db: &dyn Db, Source { document, folder, .. }: &Source, rule: &Rule) -> Binding {
    let is_rule_file = documents::home(db, *document).path(db) != document.folder(db);
    let text = document.text(db).filter(|_| is_rule_file).unwrap_or_default();
    Binding {
        rule: rule.clone(),
        document: document.path(db).to_path_buf(),
        folder: folder.path(db).to_path_buf(),
        scope: front_matter::globs(text).into_iter().map(str::to_owned).collect(),
    }
}

/// Why an entry that is well formed can have no effect.
fn idle_entry(
    db: &dyn Db,
    source: &Source,
    Entry { key, value, range }: &Entry,
) -> Option<Mistake> {
    let message = match key {
        Key::NoRun | Key::NoEdit if !source.is_near => {
            "The hook does not read this file before a tool, so this binds no one. Move it to an AGENTS.md.".to_owned()
        }
        Key::NoEdit | Key::In if !may_match(db, source.folder, value.clone()) => {
            format!("`{value}` matches no file in this rule's folder. Correct it.")
        }
        _ => return None,
    };
    Some(Mistake { range: range.clone(), message })
}

#[salsa::tracked(returns(copy))]
fn may_match(db: &dyn Db, folder: File, glob: String) -> bool {
    let (tree, globs) = (tree::tree(db, folder), Globs::new([glob.as_str()]));
    let matches = |inner: &File| {
        let paths = inner.entries(db).iter().map(|it| inner.path(db).join(&it.name));
        paths
            .into_iter()
            .any(|it| globs.matches(RelativePath::between(folder.path(db), &it).as_str()))
    };
    // What a build makes, or git ignores, may be missing from this checkout.
    let start = folder.path(db).join(fixed_start(&glob));
    lookup::is_unseen(db, &start.join("file"))
        || glob.split('/').any(|part| tree::is_built(db, part))
        || !tree.is_complete
        || tree::has_closed_folder(db, folder)
        || tree.folders.iter().any(matches)
        // A sparse checkout may have left the folder out.
        || *File::at(db, &start).kind(db) == Kind::Missing && lookup::may_exist(db, &start, true)
}
