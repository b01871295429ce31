//! The finding for a handler that lacks what nearly all its neighbours have.

use agentsmap_code::range;
use agentsmap_db::{File, Finding, Place, Span};
use agentsmap_protocol::{Code, Section};
use agentsmap_syntax::SpanId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::majority::{Group, Mark, Member, is_nearly_all};
use super::summary::usual_name;
use crate::Db;

pub(super) fn of(
    db: &dyn Db,
    section: Section,
    all: &[Member<'_>],
    groups: &[Group<'_>],
) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    let (everyone, mut reported) = (PerFolder::of(all), FxHashSet::default());
    for (group, &mark) in groups.iter().flat_map(|it| it.marks.iter().map(move |mark| (it, mark))) {
        let (holders, mut lacking): (Vec<&Member<'_>>, Vec<_>) =
            group.members.iter().partition(|member| member.has(db, mark));
        lacking.retain(|member| {
            member.is_known()
                && !member.may_have(db, mark)
                && !is_silenced(db, &member.served.handler.place)
        });
        let name = usual_name(&holders.iter().filter_map(|it| it.use_of(mark)).collect::<Vec<_>>());
        let (held, lacked) = (PerFolder::of(holders), PerFolder::of(lacking.iter().copied()));
        for member in &lacking {
            let folders =
                (group.folder.len()..=member.folders.len()).map(|end| &member.folders[..end]);
            let mut strict = folders.filter(|folder| {
                is_nearly_all(held.get(folder), held.get(folder) + lacked.get(folder))
            });
            let place = &member.served.handler.place;
            if let Some(folder) = strict.next().filter(|_| reported.insert(place)) {
                let is_alone = everyone.get(folder) == held.get(folder) + 1;
                let message = message(section, is_alone, &folder.join("/"), mark, &name);
                findings.push(Finding::new(Code::BreaksConvention, place.clone(), message));
            }
        }
    }
    findings
}

/// How many of some handlers are in each folder or below it.
struct PerFolder<'a>(FxHashMap<&'a [String], usize>);

impl<'a> PerFolder<'a> {
    fn of(members: impl IntoIterator<Item = &'a Member<'a>>) -> Self {
        let mut counts = FxHashMap::default();
        for Member { folders, .. } in members {
            (0..=folders.len()).for_each(|end| *counts.entry(&folders[..end]).or_default() += 1);
        }
        Self(counts)
    }

    fn get(&self, folder: &[String]) -> usize {
        self.0.get(folder).copied().unwrap_or(0)
    }
}

fn message(section: Section, is_alone: bool, folder: &str, mark: Mark<'_>, name: &str) -> String {
    let others = match (is_alone, section) {
        (true, Section::Actions) => "The other actions",
        (true, _) => "The other handlers",
        (false, _) => "Nearly all of its neighbours",
    };
    let (habit, denial) = if mark.is_wrapper { ("are wrapped in", "is") } else { ("call", "does") };
    format!(
        "{others} in `{folder}` {habit} `{name}`. This one {denial} not. If that is intended, put `// {}` above it.",
        Code::SILENCER
    )
}

fn is_silenced(db: &dyn Db, place: &Place) -> bool {
    let at = if let Span::Syntax(at) = place.span { Some(SpanId(at)) } else { None };
    has_silencer(db, place.file, at)
}

/// Whether the silencer is on the line of `at`, or in the comments right above it. A handler that
/// comes from `export *` has no line of its own, so any line of the file counts.
#[salsa::tracked(returns(copy))]
fn has_silencer(db: &dyn Db, file: File, at: Option<SpanId>) -> bool {
    let text = file.text(db).unwrap_or_default();
    let Some(at) = at else { return text.contains(Code::SILENCER) };
    let start = range(db, &Place::syntax(file, at)).start;
    let (above, own) = text.split_at(text[..start].rfind('\n').map_or(0, |end| end + 1));
    let comments = above.lines().rev().take_while(|line| line.trim_start().starts_with(['/', '*']));
    comments.chain(own.lines().next()).any(|line| line.contains(Code::SILENCER))
}
