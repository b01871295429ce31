//! How many handlers have one mark, in each folder, file or router.

use agentsmap_code::usage;
use agentsmap_protocol::Method;
use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::Breach;
use super::members::{Mark, Member, guards_before, is_nearly_all};
use super::standing::Standing;
use crate::Db;

/// So many handlers of one unit, all without a guard, look like a choice rather than a slip.
pub(super) const WHOLE_UNIT: usize = 3;
/// A handler that has the first of two guards is held to the second only among so many neighbours.
const FEWEST_FOR_SECOND_GUARD: usize = 8;

/// The folders around a handler and then its unit, which is its file. A procedure has its routers.
pub(super) type Levels = Vec<String>;

pub(super) struct Census<'a> {
    pub mark: Mark<'a>,
    /// One for each member.
    pub standings: &'a [Standing],
    pub is_among_writers: bool,
    members: &'a [Member<'a>],
    levels: &'a [Levels],
    tallies: FxHashMap<&'a [String], Tally>,
    /// The marks that run before this one in most of its holders.
    earlier: Vec<Mark<'a>>,
    /// Without its code we cannot tell what a package's wrapper is for, so it needs a majority by itself.
    is_foreign: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub holders: usize,
    siblings: usize,
    pub lacking: usize,
    /// How many of those lie in an area further in, where no handler is guarded.
    in_open_areas: usize,
    /// How many of those that lack it have no guard at all.
    bare: usize,
    /// How many units have a handler that lacks the mark.
    lacking_units: usize,
}

impl Tally {
    pub fn covered(self) -> usize {
        self.holders + self.siblings
    }

    pub fn is_guarded(self) -> bool {
        self.holders >= 2
            && is_nearly_all(self.covered(), self.covered() + self.lacking - self.in_open_areas)
    }

    /// Public routes and webhooks are kept together, and say nothing of the handlers around them.
    fn is_open_area(self) -> bool {
        self.covered() == 0 && (self.lacking_units >= 2 || self.lacking >= WHOLE_UNIT)
    }
}

pub(super) fn writes(member: &Member<'_>) -> bool {
    member.served.handler.method.is_some_and(|it| !matches!(it, Method::Get | Method::Head))
}

impl<'a> Census<'a> {
    pub fn new(
        db: &dyn Db,
        members: &'a [Member<'a>],
        levels: &'a [Levels],
        mark: Mark<'a>,
        standings: &'a [Standing],
        is_among_writers: bool,
    ) -> Self {
        let counted = || (0..members.len()).filter(|it| !is_among_writers || writes(&members[*it]));
        let (mut tallies, mut units) = (FxHashMap::<_, Tally>::default(), FxHashSet::default());
        for index in counted() {
            let (own, standing) = (&levels[index], standings[index]);
            let is_bare = members[index].marks.iter().all(|it| !it.0.is_guard);
            let is_new_unit = standing == Standing::Lacks && units.insert(own);
            for end in 0..=own.len() {
                let tally = tallies.entry(&own[..end]).or_default();
                tally.holders += usize::from(standing == Standing::Holds);
                tally.siblings += usize::from(standing == Standing::HasSibling);
                tally.lacking += usize::from(standing == Standing::Lacks);
                tally.bare += usize::from(standing == Standing::Lacks && is_bare);
                tally.lacking_units += usize::from(is_new_unit);
            }
        }
        for own in counted().filter(|it| standings[*it] == Standing::Lacks).map(|it| &levels[it]) {
            let area = (0..=own.len()).find(|end| tallies[&own[..*end]].is_open_area());
            for end in 0..area.unwrap_or(0) {
                tallies.entry(&own[..end]).or_default().in_open_areas += 1;
            }
        }
        Self {
            mark,
            standings,
            is_among_writers,
            members,
            levels,
            tallies,
            earlier: guards_before(members, mark),
            is_foreign: mark.form.wraps() && usage::is_foreign(db, mark.definition),
        }
    }

    pub fn at(&self, scope: &[String]) -> Tally {
        self.tallies.get(scope).copied().unwrap_or_default()
    }

    pub fn mark_follows(&self, first: Mark<'_>) -> bool {
        self.earlier.contains(&first)
    }

    /// The nearest scope, of at least `widest` levels, in which nearly all others have the mark that
    /// this member lacks. There is none if a nearer one does without it.
    pub fn scope_against(
        &self,
        index: usize,
        widest: usize,
        is_second: bool,
    ) -> Option<&'a [String]> {
        let own = &self.levels[index];
        let unit = self.at(own);
        let area = (0..=own.len()).find(|end| self.at(&own[..*end]).is_open_area());
        for end in (widest..=own.len()).rev() {
            let tally = self.at(&own[..end]);
            // Handlers that were written together without the guard do not vouch for each other.
            let others = tally.lacking - if unit.covered() == 0 { unit.lacking } else { 1 };
            let lacking = match area.is_some_and(|area| area > end) {
                true => tally.lacking - tally.in_open_areas,
                false => others.saturating_sub(tally.in_open_areas),
            };
            let (covered, all) = (tally.covered(), tally.covered() + lacking);
            let is_common = tally.holders >= 2 && tally.holders * 4 >= all && covered > others;
            // A handler with no guard at all says nothing of whether a second one is needed.
            let guarded = covered + others.saturating_sub(tally.bare);
            let is_enough = match is_second {
                true => {
                    tally.holders >= FEWEST_FOR_SECOND_GUARD
                        && is_nearly_all(tally.holders, guarded)
                        && covered * 10 >= guarded * 9
                }
                false => {
                    is_nearly_all(covered, all) && (!self.is_foreign || tally.holders * 2 > all)
                }
            };
            if is_common && is_enough {
                return Some(&own[..end]);
            }
            let has_witnesses =
                if end == own.len() { others >= 2 } else { tally.lacking_units > 2 };
            if has_witnesses && others >= covered
                || is_second && others >= 2 && others * 2 > covered
            {
                return None;
            }
        }
        None
    }

    pub fn breach(&self, index: usize, scope: &'a [String]) -> Breach<'a> {
        let (tally, unit) = (self.at(scope), self.at(&self.levels[index]));
        let own = if unit.covered() == 0 && unit.lacking >= WHOLE_UNIT { unit.lacking } else { 1 };
        let is_counted = |it: &usize| {
            self.levels[*it].starts_with(scope)
                && (!self.is_among_writers || writes(&self.members[*it]))
        };
        let inside: Vec<usize> = (0..self.members.len()).filter(is_counted).collect();
        let holders = inside.iter().filter(|it| self.standings[**it] == Standing::Holds);
        Breach {
            mark: self.mark,
            scope,
            is_among_writers: self.is_among_writers,
            holders: holders.map(|it| &self.members[*it]).collect(),
            siblings: tally.siblings,
            neighbours: inside.len() - own,
        }
    }
}
