//! `dead-glob`: the scope in a rule file's front matter matches no file.

use agentsmap_db::history::Subject;
use agentsmap_db::{File, Finding, Place, project, tree};
use agentsmap_protocol::{Code, RelativePath};
use agentsmap_rules::{fixed_start, front_matter};
use globset::GlobBuilder;

use crate::db::Db;
use crate::{dead, documents, lookup, past};

pub(super) fn check(db: &dyn Db, document: File) -> Vec<Finding> {
    let (text, home) = (document.text(db).unwrap_or_default(), documents::home(db, document));
    let globs = scope(db, document);
    let dead: Vec<&str> =
        globs.iter().copied().filter(|glob| !may_match(db, home, glob.to_string())).collect();
    let finding = |glob: &&str| {
        let exact = Vec::from_iter(past::from_top(db, &home.path(db).join(fixed_start(glob))));
        let is_gone = !lookup::may_exist(db, &home.path(db).join(fixed_start(glob)), true);
        let subject = Subject::Path { exact, ending: None };
        let removal = is_gone.then(|| past::ever(db, document, subject)).flatten();
        // A list often has globs to spare, as for extensions that the project does not use.
        let effect = match (dead.len() == globs.len(), &removal) {
            (true, _) => ", so an agent never gets this rule",
            (false, Some(_)) => "",
            (false, None) => return None,
        };
        let story = removal.map(|it| {
            let story = dead::story(&it.by, it.successor.as_deref());
            story.replacen(" it", &format!(" `{}`", it.path), 1)
        });
        let message =
            format!("`{glob}` matches no file{effect}.{} Correct it.", story.unwrap_or_default());
        let start = glob.as_ptr() as usize - text.as_ptr() as usize;
        Some(Finding::new(
            Code::DeadGlob,
            Place::bytes(document, start..start + glob.len()),
            message,
        ))
    };
    dead.iter().filter_map(finding).collect()
}

/// The offset of each glob of a rule file.
pub(super) fn starts(db: &dyn Db, document: File) -> impl Iterator<Item = usize> {
    let text = document.text(db).unwrap_or_default();
    scope(db, document).into_iter().map(|glob| glob.as_ptr() as usize - text.as_ptr() as usize)
}

fn scope(db: &dyn Db, document: File) -> Vec<&str> {
    let is_rule = documents::home(db, document).path(db) != document.folder(db)
        && !documents::is_skill(db, document);
    let text = document.text(db).unwrap_or_default();
    let is_silenced = || front_matter::lines(text).any(|line| line.contains(Code::SILENCER));
    if is_rule && !is_silenced() { front_matter::globs(text) } else { Vec::new() }
}

/// Hosts differ on whether a glob starts at the root, so it may start in any folder.
#[salsa::tracked(returns(copy))]
fn may_match(db: &dyn Db, home: File, glob: String) -> bool {
    let glob = glob.trim_start_matches("./").trim_matches('/');
    let parts: Vec<&str> = glob.split('/').collect();
    let start = home.path(db).join(fixed_start(glob));
    let is_unseen = parts[..parts.len() - 1].iter().any(|part| tree::is_built(db, part))
        || lookup::is_unseen(db, &start.join("file"));
    // The brackets of a route's folder are meant as they stand.
    let literal = glob.replace('[', "\0").replace(']', "[]]").replace('\0', "[[]");
    let matchers = [glob, &literal].map(|glob| GlobBuilder::new(&format!("**/{glob}")).build());
    let matchers: Vec<_> = matchers.into_iter().flatten().map(|it| it.compile_matcher()).collect();
    let tree = tree::tree(db, File::at(db, project::top(db)));
    let matches = |folder: &File| {
        let prefix = RelativePath::between(project::top(db), folder.path(db));
        let mut paths = folder.entries(db).iter().map(|entry| format!("{prefix}/{}", entry.name));
        paths.any(|path| matchers.iter().any(|matcher| matcher.is_match(&path)))
    };
    is_unseen
        || glob.contains([' ', '\\', '|'])
        || matchers.is_empty()
        || !tree.is_complete
        || tree::has_closed_folder(db, File::at(db, project::top(db)))
        || tree.folders.iter().any(matches)
}
