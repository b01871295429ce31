//! Which files change when a file of some kind is added, by the commits that added one before.

use std::sync::Arc;

/// The evidence is this many of the commits that added a file of the kind, newest first.
const MAX_WITNESSES: usize = 10;
const MIN_WITNESSES: usize = 5;
/// A companion was changed in this share of them.
const MIN_PERCENT: usize = 90;
/// A file that this share of the recent commits changed, such as a changelog, goes with anything.
const BUSY_PERCENT: usize = 15;
const RECENT: usize = 200;

/// The files of one commit, by their paths from the top of the repository. Each list is sorted.
#[derive(Default)]
pub struct Change {
    /// The new files, without tests and those that only moved.
    pub added: Vec<String>,
    /// Every file that it added or modified.
    pub written: Vec<String>,
    pub deleted: Vec<String>,
}

/// Of the last `commits` that added a file of `kind`, `together` also changed `file`.
#[derive(Debug, PartialEq, Eq)]
pub struct Evidence {
    pub file: String,
    pub kind: String,
    pub together: usize,
    pub commits: usize,
}

/// The companions of a new file at `path`. The newest change comes first in `log`.
pub fn companions(log: &[Arc<Change>], path: &str) -> Vec<Evidence> {
    let mut found: Vec<Evidence> = Vec::new();
    for kind in Kind::all_of(path) {
        let adds_one = |change: &&Arc<Change>| change.added.iter().any(|it| kind.has(it));
        let witnesses: Vec<_> = log.iter().filter(adds_one).take(MAX_WITNESSES).collect();
        let commits = witnesses.len();
        let Some(last) = witnesses.first().filter(|_| commits >= MIN_WITNESSES) else { continue };
        for file in last.written.iter().filter(|it| *it != path) {
            let together = witnesses.iter().filter(|it| it.wrote(file)).count();
            if together * 100 >= commits * MIN_PERCENT
                && !found.iter().any(|it| it.file == *file)
                && !is_busy(log, file)
                && !is_gone(log, file)
            {
                found.push(Evidence { file: file.clone(), kind: kind.glob(), together, commits });
            }
        }
    }
    found
}

fn is_busy(log: &[Arc<Change>], file: &str) -> bool {
    log.iter().take(RECENT).filter(|it| it.wrote(file)).count() * 100 >= RECENT * BUSY_PERCENT
}

fn is_gone(log: &[Arc<Change>], file: &String) -> bool {
    log.iter().take_while(|it| !it.wrote(file)).any(|it| it.deleted.binary_search(file).is_ok())
}

impl Change {
    fn wrote(&self, file: &str) -> bool {
        self.written.binary_search_by(|it| it.as_str().cmp(file)).is_ok()
    }
}

enum Kind<'a> {
    /// `folder/*.ext`. The folder is empty or ends in `/`.
    Beside { folder: &'a str, ending: &'a str },
    /// `folder/*/name.ext`.
    Namesake { folder: &'a str, name: &'a str },
}

impl<'a> Kind<'a> {
    fn all_of(path: &'a str) -> Vec<Self> {
        let (folder, name) = split(path);
        let beside = name.rfind('.').map(|at| Self::Beside { folder, ending: &name[at..] });
        let namesake =
            folder.strip_suffix('/').map(|it| Self::Namesake { folder: split(it).0, name });
        beside.into_iter().chain(namesake).collect()
    }

    fn has(&self, path: &str) -> bool {
        match *self {
            Self::Beside { folder, ending } => path
                .strip_prefix(folder)
                .is_some_and(|it| it.ends_with(ending) && !it.contains('/')),
            Self::Namesake { folder, name } => path
                .strip_prefix(folder)
                .and_then(|it| it.split_once('/'))
                .is_some_and(|it| it.1 == name),
        }
    }

    fn glob(&self) -> String {
        match self {
            Self::Beside { folder, ending } => format!("{folder}*{ending}"),
            Self::Namesake { folder, name } => format!("{folder}*/{name}"),
        }
    }
}

/// The folder with its `/`, and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}
