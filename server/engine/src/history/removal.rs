//! Finds the commit that took something away. It looks at a few commits of the main line, at ever
//! larger steps, and then bisects, so the length of the history hardly matters.

use agentsmap_analysis::history::{Head, Question, Removal, Remover, Subject};
use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::definitions::Definitions;
use super::objects::{Commit, Objects};
use super::renames;
use super::subjects::Finder;

/// Text often moves between these two files of one folder.
const TWINS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
/// The most renames of one thing that are followed, and the most merges inside one another.
const MAX_STEPS: usize = 8;
const SHORT_ID: usize = 9;

/// A commit and its first parents, read as far as they are needed. The newest is at 0.
struct Line(Vec<Commit>);

/// The last commit that has the subject, its path there, and the next commit, which lacks it.
struct Step {
    before: Commit,
    path: String,
    after: Commit,
}

pub(super) fn removal(
    objects: &mut Objects,
    definitions: &mut Definitions,
    head: &Head,
    question: &Question,
) -> Option<Removal> {
    let head = objects.commit(ObjectId::from_hex(head.commit.as_bytes()).ok()?)?;
    let subject = &question.subject;
    let mut finder = Finder { objects, definitions, subject, searched: FxHashSet::default() };
    if let Some(path) = finder.find(head.tree) {
        let by = Remover::WorkTree(objects.text_at(head.tree, &path).map(|it| it.as_str().into()));
        return Some(Removal { path, by, successor: None });
    }

    let mut line = Line(vec![head]);
    let (present, step) = match (question.words.is_empty(), subject) {
        (_, Subject::Dependencies) => return None,
        (true, _) => line.last_step(&mut finder, usize::MAX)?,
        // To look for a name in a commit is to read its files, so only one commit is tried.
        (false, Subject::Defined(..) | Subject::Member { .. }) => {
            let written = line.first_with_words(finder.objects, question)?;
            line.bisect(&mut finder, 0, written)?
        }
        (false, Subject::Path { .. }) => {
            let written = line.first_with_words(finder.objects, question)?;
            line.last_step(&mut finder, written)?
        }
    };
    let step = within_merges(&mut finder, step);
    // In a partial clone, a commit whose folders cannot be read may still have the subject.
    objects.repository.find_tree(step.after.tree).ok()?;
    // Likewise, a file that cannot be read or parsed may still define the name.
    if let Subject::Defined(vocabulary, name) = subject
        && let Some(file) = objects.item(step.after.tree, &step.path)
    {
        definitions.has(objects, &file, *vocabulary, name)?;
    }
    let id = step.after.id.to_hex_with_len(SHORT_ID).to_string();
    let by = Remover::Commit { id, day: objects.day(step.after.id)? };
    let successor = line.last_successor(objects, definitions, subject, &step, present);
    Some(Removal { path: step.path, by, successor })
}

/// The trees of some commits since the document was first written: that commit, and those that are 1,
/// 2, 3, 4, 6, 9 and so on before `head`.
pub(super) fn trees_since_written(
    objects: &mut Objects,
    head: Commit,
    question: &Question,
) -> Option<Vec<ObjectId>> {
    let mut line = Line(vec![head]);
    let written = line.first_with_words(objects, question)?;
    let next =
        |last: &usize| (*last < written).then(|| (last + 1).max(last + last / 2).min(written));
    Some(std::iter::successors(Some(0), next).map(|index| line.0[index].tree).collect())
}

/// The Markdown files in the folder of `document`, but for a changelog, which names what is long gone.
fn documents_beside(objects: &mut Objects, commit: Commit, document: &str) -> Vec<String> {
    let folder = &document[..document.rfind('/').map_or(0, |at| at + 1)];
    let Some(found) = objects.item(commit.tree, folder).filter(|it| it.is_folder()) else {
        return Vec::new();
    };
    let items = objects.items(found.id);
    let names = items.iter().map(|it| &it.name);
    let names = names.filter(|it| it.ends_with(".md") && !it.starts_with("CHANGE"));
    names.map(|name| format!("{folder}{name}")).collect()
}

/// Goes from a merge to the commit of the merged branch that made the change.
fn within_merges(finder: &mut Finder<'_>, mut step: Step) -> Step {
    for _ in 0..MAX_STEPS {
        let tip = step.after.merged.and_then(|id| finder.objects.commit(id));
        let tip = tip.filter(|tip| finder.find(tip.tree).is_none());
        match tip.and_then(|tip| Line(vec![tip]).last_step(finder, 256)) {
            Some((_, inner)) => step = inner,
            None => break,
        }
    }
    step
}

impl Line {
    /// Reads up to `index`, and returns it, or the last index if the history ends before.
    fn reach(&mut self, objects: &mut Objects, index: usize) -> usize {
        while self.0.len() <= index
            && let Some(parent) = self.0.last().and_then(|last| objects.commit(last.parent?))
        {
            self.0.push(parent);
        }
        index.min(self.0.len() - 1)
    }

    /// The first index up to `limit` whose commit `is_wanted`, of 1, 2, 3, 4, 6, 9 and so on, after
    /// the one that was tried before it.
    fn gallop(
        &mut self,
        finder: &mut Finder<'_>,
        limit: usize,
        is_wanted: impl Fn(&mut Finder<'_>, Commit) -> bool,
    ) -> Option<(usize, usize)> {
        let mut last = 0;
        loop {
            let next = self.reach(finder.objects, (last + 1).max(last + last / 2).min(limit));
            if next == last {
                return None;
            } else if is_wanted(finder, self.0[next]) {
                return Some((last, next));
            }
            last = next;
        }
    }

    /// The index of the commit since which the document has said the words without a break.
    fn first_with_words(&mut self, objects: &mut Objects, question: &Question) -> Option<usize> {
        let twin = TWINS.iter().zip(TWINS.iter().rev()).find_map(|(name, twin)| {
            Some(format!("{}{twin}", question.document.strip_suffix(name)?))
        });
        let says = |objects: &mut Objects, commit: Commit| {
            let mut paths: Vec<String> = twin.iter().chain([&question.document]).cloned().collect();
            // Before the document was there, its text may have had a host's own name, as CRUSH.md.
            if paths.iter().all(|path| objects.item(commit.tree, path).is_none()) {
                paths = documents_beside(objects, commit, &question.document);
            }
            paths.iter().any(|path| {
                let text = objects.text_at(commit.tree, path);
                text.is_some_and(|text| text.as_str().contains(&question.words))
            })
        };
        let (mut with, mut without) = (says(objects, self.0[0]).then_some(0)?, usize::MAX);
        while with + 1 < without {
            let wanted = if without == usize::MAX { with * 2 + 1 } else { with.midpoint(without) };
            match self.reach(objects, wanted) {
                next if next == with => break,
                next if says(objects, self.0[next]) => with = next,
                next => without = next,
            }
        }
        Some(with)
    }

    /// The latest removal, no further back than `limit`, with the index of its `before`.
    fn last_step(&mut self, finder: &mut Finder<'_>, limit: usize) -> Option<(usize, Step)> {
        let has_it = |finder: &mut Finder<'_>, commit: Commit| finder.find(commit.tree).is_some();
        let (absent, present) = self.gallop(finder, limit, has_it)?;
        self.bisect(finder, absent, present)
    }

    fn bisect(
        &self,
        finder: &mut Finder<'_>,
        mut absent: usize,
        mut present: usize,
    ) -> Option<(usize, Step)> {
        let mut path = finder.find(self.0[present].tree)?;
        while absent + 1 < present {
            let middle = absent.midpoint(present);
            match finder.find(self.0[middle].tree) {
                Some(found) => (present, path) = (middle, found),
                None => absent = middle,
            }
        }
        Some((present, Step { before: self.0[present], path, after: self.0[absent] }))
    }

    /// Follows the rename in `step`, and any later ones, to what `HEAD` has.
    fn last_successor(
        &self,
        objects: &mut Objects,
        definitions: &mut Definitions,
        subject: &Subject,
        step: &Step,
        mut present: usize,
    ) -> Option<String> {
        let renamed = |objects: &mut Objects, subject: &Subject, step: &Step| {
            renames::successor(objects, subject, &step.path, step.before.tree, step.after.tree)
        };
        let mut name = renamed(objects, subject, step)?;
        for _ in 0..MAX_STEPS {
            let subject = &match subject {
                Subject::Path { .. } => Subject::Path { exact: vec![name.clone()], ending: None },
                Subject::Defined(vocabulary, _) => Subject::Defined(*vocabulary, name.clone()),
                Subject::Dependencies | Subject::Member { .. } => return None,
            };
            let mut finder =
                Finder { objects, definitions, subject, searched: FxHashSet::default() };
            if finder.find(self.0[0].tree).is_some() {
                return Some(name);
            }
            let (index, step) = self.bisect(&mut finder, 0, present - 1)?;
            (present, name) = (index, renamed(objects, subject, &step)?);
        }
        None
    }
}
