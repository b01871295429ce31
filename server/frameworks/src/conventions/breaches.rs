//! Finds the handlers that lack what nearly all their neighbours have.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use agentsmap_db::{File, Finding};
use agentsmap_protocol::{Method, Section};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, Levels, WHOLE_UNIT, writes};
use super::members::{Mark, Member};
use super::standing::{self, Standing};
use crate::{Db, Served};

pub(super) fn of(db: &dyn Db, app: File, section: Section, members: &[Member<'_>]) -> Vec<Finding> {
    let levels: Vec<Levels> = members.iter().map(|it| levels(section, it)).collect();
    let marks = candidates(members, &levels);
    let standings: Vec<_> = marks.iter().map(|it| standing::of(db, members, *it)).collect();
    let census = |is_among_writers: bool| -> Vec<Census<'_>> {
        let of = |(mark, standings)| {
            Census::new(db, members, &levels, mark, standings, is_among_writers)
        };
        marks.iter().copied().zip(standings.iter().map(Vec::as_slice)).map(of).collect()
    };
    let (of_all, of_writers) = (census(false), census(true));
    // The app's own folder holds all of its code, so it is no neighbourhood. Its router is one.
    let widest = usize::from(section != Section::Procedures);

    let (mut findings, mut told_units) = (Vec::new(), FxHashSet::default());
    let mut told_places = FxHashSet::default();
    for (index, member) in members.iter().enumerate() {
        let own = &levels[index];
        let is_usual = |census: &&Census<'_>| {
            census.mark.is_guard
                && (widest..=own.len()).any(|end| census.at(&own[..end]).is_guarded())
        };
        let usual: Vec<&Census<'_>> = of_all.iter().filter(is_usual).collect();
        let passed = || usual.iter().filter(|it| it.standings[index] != Standing::Lacks);
        // What cannot refuse a request matters only where nothing can.
        let asked = of_all.iter().filter(|it| it.mark.is_guard || usual.is_empty());
        let is_bare_writer = writes(member) && passed().next().is_none();
        let asked = asked.chain(of_writers.iter().filter(|it| is_bare_writer && it.mark.is_guard));
        let broken = asked.filter(|it| it.standings[index] == Standing::Lacks);
        let broken = broken.filter_map(|it| {
            let is_second = passed().any(|other| !other.mark_follows(it.mark));
            Some((it, it.scope_against(index, widest, is_second)?))
        });
        let nearest = broken.min_by_key(|(it, scope)| {
            let is_second = usual.iter().any(|first| it.mark_follows(first.mark));
            (it.is_among_writers, is_second, Reverse(scope.len()), Reverse(it.at(scope).holders))
        });
        let Some((census, scope)) = nearest else { continue };
        let unit = census.at(own);
        let is_for_all = unit.covered() == 0 && unit.lacking >= WHOLE_UNIT;
        if told_places.insert(&member.served.handler.place)
            && (!is_for_all || told_units.insert(own))
        {
            let finding = census.breach(index, scope).finding(db, app, section, member, is_for_all);
            let name = if is_for_all { unit_name(section, own) } else { identity(member) };
            findings.push(finding.about(&subject(&name, guards(member))));
        }
    }
    findings
}

/// The subject that a breach would have, for each handler and for each unit.
pub(super) fn subjects(section: Section, members: &[Member<'_>]) -> Vec<(File, String)> {
    let mut units: BTreeMap<(Levels, &str), (File, BTreeSet<&str>)> = BTreeMap::new();
    let mut subjects = Vec::new();
    for member in members.iter().filter(|it| it.is_known()) {
        let file = member.served.handler.place.file;
        let unit = units.entry((levels(section, member), &member.path));
        unit.or_insert((file, BTreeSet::new())).1.extend(guards(member));
        subjects.push((file, subject(&identity(member), guards(member))));
    }
    let of_units =
        units.into_iter().map(|(unit, it)| (it.0, subject(&unit_name(section, &unit.0), it.1)));
    subjects.into_iter().chain(of_units).collect()
}

/// Whether two subjects are of one handler, which has lost no guard between `earlier` and `now`.
pub fn is_same_breach(earlier: &str, now: &str) -> bool {
    let (mut earlier, mut now) = (earlier.split('\0'), now.split('\0'));
    earlier.next() == now.next() && earlier.all(|guard| now.clone().any(|it| it == guard))
}

/// An exported handler goes by its export, so that it stays the same when its file moves.
fn identity(member: &Member<'_>) -> String {
    let Served { name, handler, .. } = member.served;
    let name = if handler.name.is_empty() { name } else { &handler.name };
    format!("{} {name}", handler.method.map_or("", Method::as_str))
}

fn unit_name(section: Section, levels: &Levels) -> String {
    if section == Section::Procedures { levels.join(".") } else { String::new() }
}

fn subject(name: &str, guards: BTreeSet<&str>) -> String {
    [name].into_iter().chain(guards).collect::<Vec<_>>().join("\0")
}

fn guards<'a>(member: &Member<'a>) -> BTreeSet<&'a str> {
    member.marks.iter().filter(|it| it.0.is_guard).map(|it| it.1.name.as_str()).collect()
}

fn levels(section: Section, member: &Member<'_>) -> Levels {
    let parts = match section {
        Section::Procedures => member.served.name.rsplit_once('.').map(|it| it.0.split('.')),
        _ => Some(member.path.split('/')),
    };
    parts.into_iter().flatten().map(str::to_owned).collect()
}

/// The marks that a good part of some neighbourhood has, in the order of their first use.
fn candidates<'a>(members: &[Member<'a>], levels: &[Levels]) -> Vec<Mark<'a>> {
    let mut counts: FxHashMap<(&[String], Option<Mark<'a>>), usize> = FxHashMap::default();
    for (member, own) in members.iter().zip(levels) {
        for mark in member.named_marks().map(Some).chain([None]) {
            (0..=own.len()).for_each(|end| *counts.entry((&own[..end], mark)).or_default() += 1);
        }
    }
    let is_common = |(&(scope, mark), &count): (&(&[String], Option<Mark<'a>>), &usize)| {
        let all = counts[&(scope, None)];
        mark.filter(|_| all > 4 && count >= 2 && count * 5 >= all)
    };
    let mut common: FxHashSet<Mark<'a>> = counts.iter().filter_map(is_common).collect();
    members.iter().flat_map(Member::named_marks).filter(|it| common.remove(it)).collect()
}
