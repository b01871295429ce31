//! Which files change when a file of some kind is added, by the commits that added one before.

use std::sync::Arc;

use agentsmap_index::is_test;
use gix::ObjectId;

/// The evidence is this many of the commits that added a file of the kind, newest first.
const MAX_WITNESSES: usize = 10;
/// A registry names the files that came with it. It needs this many commits, and this share of them.
const MIN_FOR_REGISTRY: usize = 4;
const REGISTRY_PERCENT: usize = 90;
/// In commits of so few files, little changes by chance. There it needs this many, and the same share.
const FEW_FILES: usize = 4;
const MIN_IN_SMALL_COMMITS: usize = 5;
/// Any other companion needs this many, and all of them.
const MIN_FOR_OTHER: usize = 7;
/// A file that this share of the recent commits changed, such as a changelog, goes with anything.
const BUSY_PERCENT: usize = 15;
const RECENT: usize = 200;

/// The files of one commit, by their paths from the top of the repository. Each list is sorted.
pub struct Change {
    /// The top folder after the commit.
    pub tree: ObjectId,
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

/// The companions of a new file at `path`. The newest change comes first in `log`, and `text_at` gives
/// a file's text in a tree.
pub fn companions(
    log: &[Arc<Change>],
    path: &str,
    text_at: &mut dyn FnMut(ObjectId, &str) -> Option<String>,
) -> Vec<Evidence> {
    let mut found: Vec<Evidence> = Vec::new();
    for kind in Kind::all_of(path) {
        let witnesses: Vec<_> =
            log.iter().filter(|it| it.adds(&kind)).take(MAX_WITNESSES).collect();
        let commits = witnesses.len();
        let Some(last) = witnesses.first().filter(|_| commits >= MIN_FOR_REGISTRY) else {
            continue;
        };
        for file in last.written.iter().filter(|it| *it != path && !is_test(it)) {
            let mut agreeing = witnesses.iter().filter(|it| it.wrote(file));
            let together = agreeing.clone().count();
            let is_focused = commits >= MIN_IN_SMALL_COMMITS
                && agreeing.clone().all(|it| it.written.len() <= FEW_FILES);
            let mut is_registry = || {
                let text = text_at(last.tree, file).map(|text| plain(&text));
                text.is_some_and(|text| agreeing.all(|it| it.adds_one_named_in(&kind, &text)))
            };
            if together * 100 >= commits * REGISTRY_PERCENT
                && !found.iter().any(|it| it.file == *file)
                && !is_busy(log, &kind, file)
                && !is_gone(log, file)
                && (together == commits && commits >= MIN_FOR_OTHER || is_focused || is_registry())
            {
                found.push(Evidence { file: file.clone(), kind: kind.glob(), together, commits });
            }
        }
    }
    found
}

/// Makes `send-mail`, `send_mail` and `SendMail` the same.
fn plain(text: &str) -> String {
    text.to_ascii_lowercase().replace(['-', '_'], "")
}

/// A young project has too few commits for the first count, so the others' share counts too.
fn is_busy(log: &[Arc<Change>], kind: &Kind<'_>, file: &str) -> bool {
    let recent = log.iter().take(RECENT);
    let others = recent.clone().filter(|it| !it.adds(kind));
    recent.filter(|it| it.wrote(file)).count() * 100 >= RECENT * BUSY_PERCENT
        || others.clone().filter(|it| it.wrote(file)).count() * 100
            >= others.count().max(MAX_WITNESSES) * BUSY_PERCENT
}

fn is_gone(log: &[Arc<Change>], file: &String) -> bool {
    log.iter().take_while(|it| !it.wrote(file)).any(|it| it.deleted.binary_search(file).is_ok())
}

impl Change {
    fn adds(&self, kind: &Kind<'_>) -> bool {
        self.added.iter().any(|it| kind.has(it))
    }

    fn adds_one_named_in(&self, kind: &Kind<'_>, plain_text: &str) -> bool {
        let mut names =
            self.added.iter().filter(|it| kind.has(it)).map(|it| plain(kind.name_of(it)));
        names.any(|name| !name.is_empty() && plain_text.contains(&name))
    }

    fn wrote(&self, file: &str) -> bool {
        self.written.binary_search_by(|it| it.as_str().cmp(file)).is_ok()
    }
}

enum Kind<'a> {
    /// `folder/*.ext`, or with the name's last word, as in `folder/*_job.ext`. The folder is empty or ends in `/`.
    Beside { folder: &'a str, ending: &'a str },
    /// `folder/*/name.ext`.
    Namesake { folder: &'a str, name: &'a str },
}

impl<'a> Kind<'a> {
    fn all_of(path: &'a str) -> Vec<Self> {
        let (folder, name) = split(path);
        let extension = name.rfind('.');
        let starts_word = |it: char| "._-".contains(it) || it.is_ascii_uppercase();
        let last_word = extension.and_then(|at| name[..at].rfind(starts_word)).filter(|at| *at > 0);
        let endings = extension.into_iter().chain(last_word);
        let beside = endings.map(|at| Self::Beside { folder, ending: &name[at..] });
        let namesake =
            folder.strip_suffix('/').map(|it| Self::Namesake { folder: split(it).0, name });
        beside.chain(namesake).collect()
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

    /// What tells `path` from the others of its kind: its stem, or its folder's name.
    fn name_of<'p>(&self, path: &'p str) -> &'p str {
        let (Self::Beside { folder, .. } | Self::Namesake { folder, .. }) = self;
        path[folder.len()..].split(['.', '/']).next().unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A commit is its files, with `+` before a new one and `-` before a deleted one. The oldest is first.
    fn learnt(commits: &[String], path: &str) -> Vec<String> {
        let change = |commit: &String| {
            let marked = |marks: &[char], is_plain_too: bool| {
                let plain = |it| Some(it).filter(|it: &&str| is_plain_too && !it.starts_with('-'));
                let files = commit.split(' ').filter_map(|it| it.strip_prefix(marks).or(plain(it)));
                let mut files: Vec<String> = files.map(str::to_owned).collect();
                files.sort();
                files
            };
            let (added, deleted) = (marked(&['+'], false), marked(&['-'], false));
            let tree = ObjectId::empty_tree(gix::hash::Kind::Sha1);
            Arc::new(Change { tree, added, written: marked(&['+'], true), deleted })
        };
        let log: Vec<_> = commits.iter().rev().map(change).collect();
        let line = |it: Evidence| format!("{} {}/{} {}", it.kind, it.together, it.commits, it.file);
        // Each file but schema.sql names the files `f0` to `f9`.
        let names = times(10, "F_#").join(" ");
        let mut text_at = |_, file: &str| (file != "schema.sql").then(|| names.clone());
        companions(&log, path, &mut text_at).into_iter().map(line).collect()
    }

    fn times(count: usize, commit: &str) -> Vec<String> {
        (0..count).map(|at| commit.replace('#', &at.to_string())).collect()
    }

    #[test]
    fn a_kind_is_an_extension_a_last_word_or_a_name_in_sibling_folders() {
        assert_eq!(learnt(&times(5, "+a/f#.go all.go"), "a/new.go"), ["a/*.go 5/5 all.go"]);
        assert_eq!(learnt(&times(5, "+a/f#.go all.go"), "a/b/new.go"), [""; 0]);
        assert_eq!(learnt(&times(5, "+w/f#/x.ts app.ts"), "w/n/x.ts"), ["w/*/x.ts 5/5 app.ts"]);
        let mixed = [times(5, "+a/f#.job.rb jobs.rb"), times(2, "+a/g#.rb")].concat();
        assert_eq!(learnt(&mixed, "a/new.job.rb"), ["a/*.job.rb 5/5 jobs.rb"]);
        assert_eq!(learnt(&mixed, "a/new.rb"), [""; 0]);
    }

    #[test]
    fn a_registry_takes_four_commits_and_nine_in_ten_with_the_last() {
        let (with, without) = (|n| times(n, "+a/f#.py all.py"), |n| times(n, "+a/g#.py"));
        let found = |commits: &[Vec<String>]| learnt(&commits.concat(), "a/new.py");
        assert_eq!(found(&[without(4), with(9)]), ["a/*.py 9/10 all.py"]);
        for weak in [[without(0), with(3)], [without(2), with(8)], [with(9), without(1)]] {
            assert_eq!(found(&weak), [""; 0]);
        }
    }

    #[test]
    fn a_file_that_names_none_takes_five_small_commits_or_all_of_seven() {
        let small = |count| times(count, "+m/f#.sql schema.sql");
        assert_eq!(learnt(&small(5), "m/new.sql"), ["m/*.sql 5/5 schema.sql"]);
        assert_eq!(learnt(&small(4), "m/new.sql"), [""; 0]);
        let with = |count| times(count, "+m/f#.sql schema.sql a#.go b#.go c#.go");
        assert_eq!(learnt(&with(7), "m/new.sql"), ["m/*.sql 7/7 schema.sql"]);
        assert_eq!(learnt(&with(6), "m/new.sql"), [""; 0]);
        assert_eq!(learnt(&[times(1, "+m/g.sql"), with(9)].concat(), "m/new.sql"), [""; 0]);
    }

    #[test]
    fn a_busy_file_a_deleted_one_and_a_test_are_no_companions() {
        let added = times(5, "+a/f#.rs a/mod.rs NEWS old.rs tests/all.rs");
        let commits = [added, times(4, "NEWS b.rs"), times(1, "-old.rs")].concat();
        assert_eq!(learnt(&commits, "a/new.rs"), ["a/*.rs 5/5 a/mod.rs"]);
    }
}
