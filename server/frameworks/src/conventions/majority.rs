//! Divides handlers into folders whose majority shares a wrapper or a call.

use std::cmp::Reverse;

use agentsmap_code::usage;
use rustc_hash::FxHashMap;

use super::facts::Form;
use super::members::{Mark, Member, is_nearly_all};
use crate::Db;

/// Each level of folders can double the search, so deeper ones get no rule of their own.
const MAX_LEVELS: usize = 6;
const MAX_MINORITIES: usize = 3;

/// The handlers of a folder, less those of its folders that have rules of their own.
pub(super) struct Group<'a> {
    pub folder: &'a [String],
    pub marks: Vec<Mark<'a>>,
    pub members: Vec<&'a Member<'a>>,
}

/// The groups, in the order of their folders.
pub(super) fn groups<'a>(members: &'a [Member<'a>]) -> Vec<Group<'a>> {
    let readable: Vec<_> =
        members.iter().filter(|it| it.is_known() || !it.usage().wrappers.is_empty()).collect();
    let (search, mut groups) = (Search { total: members.len(), levels: MAX_LEVELS }, Vec::new());
    // The app's own folder holds all of its code, so a rule for it would say nothing of where.
    search.divide_children(&readable, 0, &[], &mut groups);
    groups.sort_by_key(|group| group.folder);
    let mut merged: Vec<Group<'a>> = Vec::new();
    for group in groups {
        let around = merged.iter_mut().rfind(|outer| group.folder.starts_with(outer.folder));
        match around.filter(|outer| outer.marks == group.marks) {
            Some(outer) => outer.members.extend(group.members),
            None => merged.push(group),
        }
    }
    merged
}

/// The marks that many of the handlers with none of `known` have, although no folder's majority does.
pub(super) fn minorities<'a>(
    db: &dyn Db,
    members: &'a [Member<'a>],
    known: &[Mark<'a>],
) -> Vec<Mark<'a>> {
    let search = Search { total: members.len(), levels: 0 };
    let mut rest: Vec<_> =
        members.iter().filter(|it| known.iter().all(|mark| !it.has(db, *mark))).collect();
    let gates: Vec<_> = known.iter().flat_map(|it| usage::gates(db, it.definition)).collect();
    let has_guard = known.iter().any(|it| it.is_guard);
    // Beside a guard, a wrapper that adds none is how an exception is written.
    let is_alternative = |mark: Mark<'_>| match mark.form.wraps() {
        true => usage::gates(db, mark.definition).iter().any(|it| !gates.contains(it)),
        false => mark.is_guard,
    };
    let mut found = Vec::new();
    while found.len() < MAX_MINORITIES && !known.is_empty() {
        let mut counts = counts(&rest);
        // Without a folder to vouch for it, a call counts only if it is given the request.
        let gets_request =
            |mark: Mark<'_>| rest.iter().filter_map(|it| it.use_of(mark)).any(|it| it.gets_request);
        counts.retain(|(mark, count)| {
            *count >= search.fewest_holders(*mark, false).max(4)
                && (mark.form.wraps() || gets_request(*mark))
                && (!has_guard || is_alternative(*mark))
        });
        let Some(mark) = strongest(counts) else { break };
        rest.retain(|member| !member.has(db, mark));
        found.push(mark);
    }
    found
}

#[derive(Clone, Copy)]
struct Search {
    /// The number of the section's handlers.
    total: usize,
    levels: usize,
}

impl Search {
    /// Adds the groups among `members`, which share a folder, and returns the members that are in
    /// none. `inherited` are the marks of the group around that folder.
    fn divide<'a>(
        self,
        members: &[&'a Member<'a>],
        inherited: &[Mark<'a>],
        groups: &mut Vec<Group<'a>>,
    ) -> Vec<&'a Member<'a>> {
        let depth = common_folder(members).len();
        // A folder such as `../../packages` holds much that is not the app's.
        let folder = common_folder(members);
        let is_too_wide = folder.first().is_some_and(|it| it == "..")
            && folder.iter().filter(|it| *it != "..").count() < 2;
        if let Some(lead) = self.lead(members, inherited).filter(|_| !is_too_wide) {
            let mut inner = Vec::new();
            let rest = self.divide_children(members, depth, &marks_with(lead, members), &mut inner);
            let holders = holders(&rest, lead);
            if holders.len() * 2 > rest.len()
                && holders.len() >= self.fewest_holders(lead, inherited.is_empty())
            {
                // A stray holder of one mark does not widen the folder of those that have them all.
                let marks = marks_with(lead, &rest);
                let has_all =
                    |it: &&Member<'_>| marks.iter().all(|mark| it.use_of(*mark).is_some());
                let full: Vec<_> = holders.iter().copied().filter(has_all).collect();
                let folder =
                    common_folder(if full.len() * 2 > holders.len() { &full } else { &holders });
                let (members, outside): (Vec<_>, _) =
                    rest.into_iter().partition(|it| it.folders.starts_with(folder));
                groups.extend(inner.into_iter().chain([Group {
                    folder,
                    marks: marks_with(lead, &members),
                    members,
                }]));
                return outside;
            }
        }
        self.divide_children(members, depth, inherited, groups)
    }

    fn divide_children<'a>(
        self,
        members: &[&'a Member<'a>],
        depth: usize,
        inherited: &[Mark<'a>],
        groups: &mut Vec<Group<'a>>,
    ) -> Vec<&'a Member<'a>> {
        let mut sorted = members.to_vec();
        sorted.sort_by_key(|member| member.folders.get(depth));
        let mut rest = Vec::new();
        for child in sorted.chunk_by(|a, b| a.folders.get(depth) == b.folders.get(depth)) {
            match self.levels.checked_sub(1).filter(|_| child[0].folders.len() > depth) {
                Some(levels) => {
                    rest.extend(Self { levels, ..self }.divide(child, inherited, groups))
                }
                None => rest.extend(child),
            }
        }
        rest
    }

    /// A rule needs more examples if it rests on a call, if it stands beside another, and in a large app.
    fn fewest_holders(self, mark: Mark<'_>, is_first: bool) -> usize {
        let (fewest, percent) = match (mark.form.wraps(), is_first) {
            (true, true) => (2, 1),
            (true, false) => (3, 1),
            (false, true) => (3, 2),
            (false, false) => (5, 2),
        };
        fewest.max(self.total * percent / 100)
    }
}

impl Search {
    /// The mark that would set this folder apart from the one around it.
    fn lead<'a>(self, members: &[&'a Member<'a>], inherited: &[Mark<'a>]) -> Option<Mark<'a>> {
        let mut counts = counts(members);
        let is_kept = |mark: &Mark<'a>| holders(members, *mark).len() * 2 > members.len();
        let keeps_rule = inherited.iter().any(is_kept);
        // A folder that follows the rule around it differs only if most add one wrapper, and it is large
        // or has dropped a guard. Its handlers share calls merely because they have one subject.
        let drops_guard = inherited.iter().any(|it| it.is_guard && !is_kept(it));
        let is_added = |mark: &Mark<'a>, count: usize| {
            mark.form.wraps()
                && count * 3 >= members.len() * 2
                && (drops_guard || count * 10 >= self.total)
        };
        // A rule must not seem to replace a guard while it leaves out what really does: nothing that
        // can refuse, or a test that each handler makes by itself.
        let tests_itself =
            members.iter().filter(|it| !it.usage().tests.is_empty()).count() * 2 > members.len();
        if inherited.iter().any(|it| it.is_guard) {
            counts.retain(|(mark, _)| mark.is_guard && !(tests_itself && mark.form == Form::Call));
        }
        counts.retain(|(mark, count)| {
            !inherited.contains(mark) && (!keeps_rule || is_added(mark, *count))
        });
        // A mark of the majority comes before a stronger one that only some have.
        let usual = counts.iter().copied().filter(|(_, count)| count * 2 > members.len());
        strongest(usual.collect()).or_else(|| strongest(counts))
    }
}

/// A guard counts for more than what cannot refuse, and a wrapper for more than a call. Among
/// equals, the first to run wins.
fn strongest(counts: Vec<(Mark<'_>, usize)>) -> Option<Mark<'_>> {
    let weight = |(mark, count): &(Mark<'_>, usize)| {
        Reverse(count * (1 + usize::from(mark.form.wraps())) * (1 + 3 * usize::from(mark.is_guard)))
    };
    counts.into_iter().min_by_key(weight).map(|(mark, _)| mark)
}

/// `lead`, with the guards that most of `members` have, and the other wrappers that go with it.
fn marks_with<'a>(lead: Mark<'a>, members: &[&'a Member<'a>]) -> Vec<Mark<'a>> {
    let (mut counts, led) = (counts(members), holders(members, lead).len());
    counts.retain(|(mark, count)| {
        let is_usual = count * 2 > members.len() && (mark.form.wraps() || *count >= 3);
        *mark == lead || is_usual && (mark.is_guard || mark.form.wraps() && count * 5 >= led * 4)
    });
    counts.sort_by_key(|(mark, _)| !mark.form.wraps());
    counts.into_iter().map(|(mark, _)| mark).collect()
}

/// How many members have each mark. Those that tend to run first come first.
fn counts<'a>(members: &[&'a Member<'a>]) -> Vec<(Mark<'a>, usize)> {
    let mut positions: FxHashMap<Mark<'a>, Vec<usize>> = FxHashMap::default();
    let mut order = Vec::new();
    for (position, mark) in members.iter().flat_map(|member| member.named_marks().enumerate()) {
        let seen = positions.entry(mark).or_default();
        order.extend(seen.is_empty().then_some(mark));
        seen.push(position);
    }
    order.sort_by_cached_key(|mark| {
        positions[mark].iter().sum::<usize>() * 100 / positions[mark].len()
    });
    let counts = order.into_iter().map(|mark| (mark, positions[&mark].len()));
    // Any handler may answer 403 for reasons of its own, so a test is a habit only of nearly all.
    counts.filter(|it| it.0.form != Form::Test || is_nearly_all(it.1, members.len())).collect()
}

fn holders<'a>(members: &[&'a Member<'a>], mark: Mark<'a>) -> Vec<&'a Member<'a>> {
    members.iter().copied().filter(|member| member.named_marks().any(|it| it == mark)).collect()
}

fn common_folder<'a>(members: &[&'a Member<'a>]) -> &'a [String] {
    let shared = |folder: &'a [String], other: &'a [String]| {
        &folder[..folder.iter().zip(other).take_while(|(a, b)| a == b).count()]
    };
    members.iter().map(|member| member.folders.as_slice()).reduce(shared).unwrap_or_default()
}
