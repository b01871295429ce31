//! Joins the checks that stand in for each other, as `canView` and `canEdit` do, into one mark.

use std::cmp::Reverse;

use agentsmap_code::usage::Outcome;
use agentsmap_db::{File, project};
use rustc_hash::FxHashMap;

use super::facts::Form;
use super::members::{Mark, Member, are_alternatives};
use crate::Db;

struct Check<'a> {
    mark: Mark<'a>,
    file: File,
    /// The positions of the members that call it, in order.
    callers: Vec<usize>,
    /// It only ever decides whether a handler goes on.
    is_predicate: bool,
}

pub(super) fn join(db: &dyn Db, members: &mut [Member<'_>]) {
    let mut checks: FxHashMap<Mark<'_>, Check<'_>> = FxHashMap::default();
    for (position, member) in members.iter().enumerate() {
        for &(mark, used) in
            member.marks.iter().filter(|it| it.0.is_guard && it.0.form == Form::Call)
        {
            let Some(file) = mark.definition.file() else { continue };
            let new = || Check { mark, file, callers: Vec::new(), is_predicate: true };
            let check = checks.entry(mark).or_insert_with(new);
            check.callers.push(position);
            check.is_predicate &= used.outcome >= Outcome::Decides;
        }
    }
    let mut checks: Vec<Check<'_>> = checks.into_values().collect();
    checks
        .sort_by_key(|it| (Reverse(it.callers.len()), &it.mark.definition.name, it.file.path(db)));

    let (mut heads, mut head_of) = (Vec::<&Check<'_>>::new(), FxHashMap::default());
    for check in &checks {
        match heads.iter().find(|head| are_kin(db, head, check)) {
            Some(head) => drop(head_of.insert(check.mark, head.mark)),
            None => heads.push(check),
        }
    }
    for member in members {
        for (mark, used) in std::mem::take(&mut member.marks) {
            let mark = head_of.get(&mark).copied().unwrap_or(mark);
            member.marks.extend(member.marks.iter().all(|it| it.0 != mark).then_some((mark, used)));
        }
    }
}

/// Kin share a file, or a folder that is one module, and few handlers call both.
fn are_kin(db: &dyn Db, head: &Check<'_>, other: &Check<'_>) -> bool {
    let folder = |it: &Check<'_>| project::parent(db, it.file);
    let is_module = |folder: File| {
        ["index.ts", "index.js", "__init__.py"]
            .iter()
            .any(|name| folder.child(db, name).text(db).is_some())
    };
    let shares_module = || {
        head.is_predicate
            && other.is_predicate
            && folder(head).filter(|it| Some(*it) == folder(other)).is_some_and(is_module)
    };
    let together = || other.callers.iter().filter(|it| head.callers.binary_search(it).is_ok());
    (head.file == other.file || shares_module())
        && are_alternatives(head.callers.len(), other.callers.len(), together().count())
}
