//! From groups of handlers to rules, files to copy and exceptions.

use std::collections::BTreeMap;

use agentsmap_db::File;
use agentsmap_protocol::Section;

use super::facts::{Conventions, Exception, Exceptions, Habit, Reason, Rule};
use super::habits::{habit, tally, usual_name};
use super::majority::{self, Group};
use super::members::{Mark, Member};
use crate::Db;

pub(super) fn of<'a>(
    db: &dyn Db,
    root: File,
    section: Section,
    members: &'a [Member<'a>],
    groups: &[Group<'a>],
) -> Conventions {
    let mut marks: Vec<Mark<'_>> = Vec::new();
    for mark in groups.iter().flat_map(|group| &group.marks) {
        marks.extend((!marks.iter().any(|it| it.definition == mark.definition)).then_some(mark));
    }
    let minorities = majority::minorities(db, members, &marks);
    let mut exceptions = exceptions(db, members, &[&marks[..], &minorities].concat());
    // Where the habits are those of a few folders only, a handler elsewhere is no exception.
    let is_local =
        exceptions.iter().filter(|it| it.0 == Reason::NoHabit).count() * 2 > members.len();
    if is_local {
        exceptions
            .retain(|(_, member)| groups.iter().any(|it| member.folders.starts_with(it.folder)));
    }
    let names = |group: &Group<'a>| -> Vec<String> {
        group.marks.iter().map(|mark| habit(db, root, *mark, &group.members).name).collect()
    };
    let mut rules = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        // Two folders may each have a favourite of one family.
        let is_alike =
            |other: &&Group<'a>| other.marks == group.marks && names(other) == names(group);
        if groups[..index].iter().any(|other| is_alike(&other)) {
            continue;
        }
        let alike = || groups.iter().filter(is_alike);
        let inside: Vec<&Member<'_>> = alike().flat_map(|it| it.members.iter().copied()).collect();
        rules.push(Rule {
            folders: alike().map(|it| it.folder.join("/")).collect(),
            habits: group.marks.iter().map(|mark| habit(db, root, *mark, &inside)).collect(),
            examples: examples(members, &inside, &group.marks, &exceptions),
            is_of_one_file: inside.iter().all(|it| it.path == inside[0].path),
            size: inside.len().max(1).ilog2(),
        });
    }
    let everyone: Vec<&Member<'_>> = members.iter().collect();
    let mut minorities: Vec<Habit> =
        minorities.iter().map(|it| habit(db, root, *it, &everyone)).collect();
    minorities.sort_by(|a, b| a.name.cmp(&b.name));
    Conventions { rules, minorities, is_local, exceptions: by_reason(section, &exceptions) }
}

/// A good example shows a few methods, and lies near the top of its folder.
fn examples(
    all: &[Member<'_>],
    inside: &[&Member<'_>],
    marks: &[Mark<'_>],
    exceptions: &[(Reason, &Member<'_>)],
) -> Vec<String> {
    let follows = |member: &Member<'_>| marks.iter().all(|mark| member.use_of(*mark).is_some());
    let odd = all.iter().filter(|it| !follows(it)).chain(exceptions.iter().map(|it| it.1));
    let odd = tally(odd.map(|member| &member.path));
    let mut files =
        Vec::from_iter(tally(inside.iter().filter(|it| follows(it)).map(|it| &it.path)));
    files.sort_by_key(|(path, count)| {
        (odd.contains_key(path), count.abs_diff(2).min(2), path.matches('/').count(), path.len())
    });
    let has_clean_one = files.first().is_some_and(|(path, _)| !odd.contains_key(path));
    files.retain(|(path, _)| !has_clean_one || !odd.contains_key(path));
    files.into_iter().map(|(path, _)| path.clone()).collect()
}

fn exceptions<'a>(
    db: &dyn Db,
    members: &'a [Member<'a>],
    marks: &[Mark<'_>],
) -> Vec<(Reason, &'a Member<'a>)> {
    let without = members.iter().filter(|it| {
        !marks.is_empty() && !marks.iter().any(|mark| it.has(db, *mark) || it.may_have(db, *mark))
    });
    let mut found: Vec<_> = without
        .map(|member| (if member.is_known() { Reason::NoHabit } else { Reason::Unread }, member))
        .collect();
    for mark in marks {
        let uses: Vec<_> = members.iter().filter_map(|it| Some((it, it.use_of(*mark)?))).collect();
        let habit = usual_name(&uses.iter().map(|it| it.1).collect::<Vec<_>>());
        let flags = uses.iter().flat_map(|(member, used)| {
            used.options
                .iter()
                .filter_map(move |(key, value)| Some((*member, (key, value.as_ref()?.as_bool()?))))
        });
        let counts = tally(flags.clone().map(|(_, flag)| flag));
        for (member, (key, value)) in flags.filter(|(_, flag)| counts[flag] * 3 <= uses.len()) {
            found.push((Reason::Option { habit: habit.clone(), key: key.clone(), value }, member));
        }
    }
    found
}

fn by_reason(section: Section, exceptions: &[(Reason, &Member<'_>)]) -> Vec<Exceptions> {
    let mut sorted: BTreeMap<&Reason, BTreeMap<&String, Vec<_>>> = BTreeMap::new();
    for (reason, Member { served, .. }) in exceptions {
        sorted
            .entry(reason)
            .or_default()
            .entry(&served.name)
            .or_default()
            .extend(served.handler.method.filter(|_| section != Section::Procedures));
    }
    let list = |(reason, items): (&Reason, BTreeMap<&String, _>)| Exceptions {
        reason: reason.clone(),
        items: items
            .into_iter()
            .map(|(name, methods)| Exception { name: name.clone(), methods })
            .collect(),
    };
    sorted.into_iter().map(list).collect()
}
