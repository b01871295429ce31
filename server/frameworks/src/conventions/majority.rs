//! Divides handlers into folders whose majority shares a wrapper or a call.

use std::cmp::Reverse;

use agentsmap_code::definition::Definition;
use agentsmap_code::usage::{self, Usage, Use};
use agentsmap_db::{File, project};
use rustc_hash::FxHashMap;

use crate::{Db, Served};

/// Each level of folders can double the search, so deeper ones get no rule of their own.
const MAX_LEVELS: usize = 6;

pub(super) struct Member<'a> {
    pub served: &'a Served<'a>,
    /// The file's path from the app's folder.
    pub path: String,
    /// The names of the folders in that path.
    pub folders: Vec<String>,
}

/// A wrapper or a routine call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark<'a> {
    pub definition: &'a Definition,
    pub is_wrapper: bool,
}

/// The handlers of a folder, less those of its folders that have rules of their own.
pub(super) struct Group<'a> {
    pub folder: &'a [String],
    pub marks: Vec<Mark<'a>>,
    pub members: Vec<&'a Member<'a>>,
}

impl<'a> Member<'a> {
    pub fn new(db: &dyn Db, root: File, served: &'a Served<'a>) -> Self {
        let path = project::in_app(db, root, served.file.path(db));
        let mut folders: Vec<String> = path.split('/').map(str::to_owned).collect();
        folders.pop();
        Self { served, path, folders }
    }

    pub fn usage(&self) -> &'a Usage {
        &self.served.handler.usage
    }

    /// Its own use of `mark`, as a wrapper or in any call.
    pub fn use_of(&self, mark: Mark<'_>) -> Option<&'a Use> {
        let usage = self.usage();
        usage.wrappers.iter().chain(&usage.calls).find(|it| it.definition == *mark.definition)
    }

    /// Whether it uses `mark` itself, or has a wrapper that does.
    pub fn has(&self, db: &dyn Db, mark: Mark<'_>) -> bool {
        let builds_on_it =
            |it: &Use| usage::builds_on(db, &it.definition).contains(mark.definition);
        self.use_of(mark).is_some() || self.usage().wrappers.iter().any(builds_on_it)
    }

    fn marks(&self) -> impl Iterator<Item = Mark<'a>> {
        let mark =
            |is_wrapper: bool| move |it: &'a Use| Mark { definition: &it.definition, is_wrapper };
        let calls = self.usage().calls.iter().filter(|call| call.is_routine);
        self.usage().wrappers.iter().map(mark(true)).chain(calls.map(mark(false)))
    }
}

/// The groups, in the order of their folders.
pub(super) fn groups<'a>(members: &'a [Member<'a>]) -> Vec<Group<'a>> {
    let readable =
        members.iter().filter(|it| it.usage().is_whole || !it.usage().wrappers.is_empty());
    let mut groups = Vec::new();
    // The app's own folder holds all of its code, so a rule for it would say nothing of where.
    divide_children(&readable.collect::<Vec<_>>(), 0, &[], MAX_LEVELS, &mut groups);
    groups.sort_by_key(|group| group.folder);
    groups
}

/// Adds the groups among `members`, which share a folder, and returns the members that are in none.
/// `inherited` are the marks of the group around that folder.
fn divide<'a>(
    members: &[&'a Member<'a>],
    inherited: &[Mark<'a>],
    levels: usize,
    groups: &mut Vec<Group<'a>>,
) -> Vec<&'a Member<'a>> {
    let depth = common_folder(members).len();
    if let Some(lead) = lead(members, inherited) {
        let (mut inner, expected) = (Vec::new(), [&[lead], &majority(members)[..]].concat());
        let rest = divide_children(members, depth, &expected, levels, &mut inner);
        let (marks, holders) = (majority(&rest), holders(&rest, lead));
        if marks.contains(&lead) && holders.len() >= fewest_holders(lead, inherited) {
            let folder = common_folder(&holders);
            let (members, outside) =
                rest.into_iter().partition(|it| it.folders.starts_with(folder));
            groups.extend(inner.into_iter().chain([Group { folder, marks, members }]));
            return outside;
        }
    }
    divide_children(members, depth, inherited, levels, groups)
}

fn divide_children<'a>(
    members: &[&'a Member<'a>],
    depth: usize,
    inherited: &[Mark<'a>],
    levels: usize,
    groups: &mut Vec<Group<'a>>,
) -> Vec<&'a Member<'a>> {
    let mut sorted = members.to_vec();
    sorted.sort_by_key(|member| member.folders.get(depth));
    let mut rest = Vec::new();
    for child in sorted.chunk_by(|a, b| a.folders.get(depth) == b.folders.get(depth)) {
        match child[0].folders.len() > depth && levels > 0 {
            true => rest.extend(divide(child, inherited, levels - 1, groups)),
            false => rest.extend(child),
        }
    }
    rest
}

/// The mark that would set this folder apart from the one around it.
fn lead<'a>(members: &[&'a Member<'a>], inherited: &[Mark<'a>]) -> Option<Mark<'a>> {
    let counts = counts(members);
    let keeps_rule =
        counts.iter().any(|(it, count)| inherited.first() == Some(it) && count * 2 > members.len());
    let new = counts.iter().filter(|(mark, _)| !inherited.contains(mark));
    // A folder that follows the rule around it differs only by a further wrapper. Its handlers share
    // calls merely because they have one subject.
    let candidates = new.filter(|(mark, _)| mark.is_wrapper || !keeps_rule);
    // A wrapper is the stronger sign of intent. Among equals, `counts` has the first to run first.
    let weight =
        |(mark, count): &&(Mark<'_>, usize)| Reverse(count * (1 + usize::from(mark.is_wrapper)));
    candidates.min_by_key(weight).map(|(mark, _)| *mark)
}

/// A rule needs more examples if it rests on a call, and more again if it overrides another.
fn fewest_holders(mark: Mark<'_>, inherited: &[Mark<'_>]) -> usize {
    match (mark.is_wrapper, inherited.is_empty()) {
        (true, true) => 2,
        (true, false) | (false, true) => 3,
        (false, false) => 5,
    }
}

/// The wrappers that most of `members` have, and their commonest call. Beside a wrapper, that call
/// counts only if nearly all make it.
fn majority<'a>(members: &[&'a Member<'a>]) -> Vec<Mark<'a>> {
    let mut counts = counts(members);
    counts.retain(|(_, count)| count * 2 > members.len());
    let (wrappers, calls): (Vec<_>, Vec<_>) = counts.into_iter().partition(|it| it.0.is_wrapper);
    let call = calls.into_iter().min_by_key(|(_, count)| Reverse(*count));
    let call =
        call.filter(|(_, count)| wrappers.is_empty() || is_nearly_all(*count, members.len()));
    wrappers.into_iter().chain(call).map(|(mark, _)| mark).collect()
}

/// At least four, and four of every five.
pub(super) fn is_nearly_all(part: usize, whole: usize) -> bool {
    part >= 4 && part * 5 >= whole * 4
}

/// How many members have each mark. Those that tend to run first come first.
fn counts<'a>(members: &[&'a Member<'a>]) -> Vec<(Mark<'a>, usize)> {
    let mut positions: FxHashMap<Mark<'a>, Vec<usize>> = FxHashMap::default();
    let mut order = Vec::new();
    for (position, mark) in members.iter().flat_map(|member| member.marks().enumerate()) {
        let seen = positions.entry(mark).or_default();
        order.extend(seen.is_empty().then_some(mark));
        seen.push(position);
    }
    order.sort_by_cached_key(|mark| {
        positions[mark].iter().sum::<usize>() * 100 / positions[mark].len()
    });
    order.into_iter().map(|mark| (mark, positions[&mark].len())).collect()
}

fn holders<'a>(members: &[&'a Member<'a>], mark: Mark<'a>) -> Vec<&'a Member<'a>> {
    members.iter().copied().filter(|member| member.marks().any(|it| it == mark)).collect()
}

fn common_folder<'a>(members: &[&'a Member<'a>]) -> &'a [String] {
    let shared = |folder: &'a [String], other: &'a [String]| {
        &folder[..folder.iter().zip(other).take_while(|(a, b)| a == b).count()]
    };
    members.iter().map(|member| member.folders.as_slice()).reduce(shared).unwrap_or_default()
}
