//! How each handler stands to one mark: it has it, has another guard in its place, or has neither.

use agentsmap_code::range;
use agentsmap_code::usage::{self, Outcome, Use};
use agentsmap_db::File;
use agentsmap_db::{Place, Span};
use agentsmap_protocol::Code;
use agentsmap_syntax::SpanId;
use rustc_hash::FxHashMap;

use super::facts::Form;
use super::members::{Mark, Member, are_alternatives, guards_before};
use crate::Db;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Holds,
    /// It has a guard that handlers use in place of the mark, as an admin's is.
    HasSibling,
    Lacks,
    /// It was not followed, may have the mark, or is meant to differ.
    Apart,
}

/// One for each of `members`.
pub(super) fn of<'a>(db: &dyn Db, members: &[Member<'a>], mark: Mark<'a>) -> Vec<Standing> {
    let holders = members.iter().filter(|it| it.use_of(mark).is_some()).count();
    // For each other mark: how many handlers have it, and how many of those have `mark` too.
    let mut shares: FxHashMap<Mark<'a>, (usize, usize)> = FxHashMap::default();
    for member in members {
        let holds = usize::from(member.use_of(mark).is_some());
        for (other, _) in &member.marks {
            let share = shares.entry(*other).or_default();
            *share = (share.0 + 1, share.1 + holds);
        }
    }
    let mut uses = members.iter().filter_map(|it| it.use_of(mark));
    let is_predicate = mark.form == Form::Call && uses.all(|it| it.outcome >= Outcome::Decides);
    // Another check from the mark's own file is of its kind, even if some handlers make both.
    let is_kin = |used: &Use| {
        is_predicate
            && used.outcome >= Outcome::Decides
            && used.definition.home == mark.definition.home
    };
    let gates = usage::gates(db, mark.definition);
    let is_sibling = |&(other, used): &(Mark<'a>, &Use)| {
        let (count, together) = shares[&other];
        let is_alternative = || other.is_guard && are_alternatives(holders, count, together);
        match used.outcome {
            _ if used.is_inline() && other.form.wraps() => true,
            _ if !mark.is_guard => are_alternatives(holders, count, together),
            _ if other.form.wraps() => {
                let adds_gate =
                    || usage::gates(db, other.definition).iter().any(|it| !gates.contains(it));
                is_alternative() && adds_gate()
            }
            _ if is_kin(used) => true,
            // A handler that answers 401 or 403 is guarded, unless that is a step before the mark.
            Outcome::Denies => together * 2 < holders,
            // Many a function may throw or find nothing. One for guarding is shared, or sees the request.
            _ => is_alternative() && (used.gets_request || count >= 3 && used.is_routine),
        }
    };
    // A step that usually follows a guard, as a parser does, cannot stand in for one.
    let mut before: FxHashMap<Mark<'a>, Vec<Mark<'a>>> = FxHashMap::default();
    let mut has_sibling = |member: &Member<'a>| {
        member.marks.iter().filter(|it| is_sibling(it)).any(|&(other, used)| {
            let usual =
                || if shares[&other].0 < 3 { Vec::new() } else { guards_before(members, other) };
            used.outcome == Outcome::Denies
                || is_kin(used)
                || before
                    .entry(other)
                    .or_insert_with(usual)
                    .iter()
                    .all(|it| member.use_of(*it).is_some())
        })
    };
    let standing = |member: &Member<'a>| match member.use_of(mark) {
        Some(_) => Standing::Holds,
        None if has_sibling(member) || member.has(db, mark) => Standing::HasSibling,
        None if !member.is_known() || member.may_have(db, mark) => Standing::Apart,
        None if is_silenced(db, &member.served.handler.place) => Standing::Apart,
        None => Standing::Lacks,
    };
    members.iter().map(standing).collect()
}

fn is_silenced(db: &dyn Db, place: &Place) -> bool {
    if agentsmap_python::is_python(db, place.file) {
        return has_python_silencer(db, place);
    }
    let at = if let Span::Syntax(at) = place.span { Some(SpanId(at)) } else { None };
    has_silencer(db, place.file, at)
}

/// Whether the silencer is in the comments above the handler, or on a line from there to its `def`.
fn has_python_silencer(db: &dyn Db, place: &Place) -> bool {
    let text = place.file.text(db).unwrap_or_default();
    let start = range(db, place).start;
    let (above, own) = text.split_at(text[..start].rfind('\n').map_or(0, |end| end + 1));
    let comments = above.lines().rev().take_while(|line| line.trim_start().starts_with(['#', '@']));
    let is_decorator = own.trim_start().starts_with('@');
    let ends = |line: &str| {
        ["def ", "async def ", "class "].iter().any(|it| line.trim_start().starts_with(it))
    };
    let last = if is_decorator { own.lines().position(ends).unwrap_or(0) } else { 0 };
    comments.chain(own.lines().take(last + 1)).any(|line| line.contains(Code::SILENCER))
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
