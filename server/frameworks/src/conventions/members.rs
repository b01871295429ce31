//! The handlers of a section, each with the marks that could be a habit.

use agentsmap_code::definition::{Definition, Home};
use agentsmap_code::usage::{self, Usage, Use};
use agentsmap_db::{File, project};
use agentsmap_protocol::Section;
use rustc_hash::FxHashMap;

use super::facts::Form;
use crate::{Db, Served};

pub(super) struct Member<'a> {
    pub served: &'a Served<'a>,
    /// The file's path from the app's folder.
    pub path: String,
    /// The names of the folders in that path.
    pub folders: Vec<String>,
    /// In the order in which they run, each with the handler's own use of it.
    pub marks: Vec<(Mark<'a>, &'a Use)>,
}

/// A wrapper, a call or a test. A family of checks has the definition of its commonest one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark<'a> {
    pub definition: &'a Definition,
    pub form: Form,
    /// It can refuse a request.
    pub is_guard: bool,
}

/// The functions of the `framework`'s own packages are no habit of the app's.
pub(super) fn of<'a>(
    db: &dyn Db,
    root: File,
    framework: &[&str],
    section: Section,
    handlers: Vec<&'a Served<'a>>,
) -> Vec<Member<'a>> {
    let usages = || handlers.iter().map(|it| &it.handler.usage);
    let mut is_gate: FxHashMap<&Definition, bool> = FxHashMap::default();
    for Use { definition, .. } in usages().flat_map(|it| &it.wrappers) {
        is_gate.entry(definition).or_insert_with(|| !usage::gates(db, definition).is_empty());
    }
    // A function is a guard if at least half of its callers make it one.
    let mut votes: FxHashMap<&Definition, isize> = FxHashMap::default();
    for call in usages().flat_map(|it| &it.calls) {
        let vote = if usage::call_can_refuse(db, call) { 1 } else { -1 };
        *votes.entry(&call.definition).or_default() += vote;
    }
    let member = |served: &'a Served<'a>| {
        let mark =
            |form, is_guard, it: &'a Use| (Mark { definition: &it.definition, form, is_guard }, it);
        let Usage { wrappers, calls, tests, .. } = &served.handler.usage;
        let wrappers = wrappers.iter().enumerate().map(|(position, it)| {
            let is_base = section == Section::Procedures && position == 0;
            // A base such as `t.procedure` is tRPC's own, to which nothing was added.
            let is_guard =
                is_gate[&it.definition] && !(is_base && usage::is_foreign(db, &it.definition));
            mark(if is_base { Form::Base } else { Form::Wrapper }, is_guard, it)
        });
        let calls = calls.iter().map(|it| mark(Form::Call, votes[&it.definition] >= 0, it));
        let calls = calls.filter(|(mark, it)| mark.is_guard || it.is_routine && it.gets_request);
        let all = wrappers.chain(calls).chain(tests.iter().map(|it| mark(Form::Test, true, it)));
        let is_own = |mark: &Mark<'_>| !matches!(&mark.definition.home, Home::Package(name) if framework.contains(&name.as_str()));
        let mut marks: Vec<(Mark<'a>, &'a Use)> = Vec::new();
        for found in all.filter(|it| is_own(&it.0)) {
            marks.extend(marks.iter().all(|it| it.0 != found.0).then_some(found));
        }
        let path = project::in_app(db, root, served.file.path(db));
        let mut folders: Vec<String> = path.split('/').map(str::to_owned).collect();
        // The procedures of one router often fill one file, which may then have a rule of its own.
        folders.pop_if(|_| section != Section::Procedures);
        Member { served, path, folders, marks }
    };
    handlers.iter().copied().map(member).collect()
}

impl<'a> Member<'a> {
    pub fn usage(&self) -> &'a Usage {
        &self.served.handler.usage
    }

    /// Its marks that have a name.
    pub fn named_marks(&self) -> impl Iterator<Item = Mark<'a>> {
        self.marks.iter().filter(|it| !it.1.is_inline()).map(|it| it.0)
    }

    /// Its own use of `mark`, as a wrapper, in any call or in a test.
    pub fn use_of(&self, mark: Mark<'_>) -> Option<&'a Use> {
        let Usage { wrappers, calls, .. } = self.usage();
        let own = self.marks.iter().find(|it| it.0.definition == mark.definition).map(|it| it.1);
        own.or_else(|| wrappers.iter().chain(calls).find(|it| it.definition == *mark.definition))
    }

    /// Whether it uses `mark` itself, or leaves that to a wrapper or to a function that gets its request.
    pub fn has(&self, db: &dyn Db, mark: Mark<'_>) -> bool {
        let builds_on_it = |(own, used): &(Mark<'_>, &Use)| {
            own.is_guard && usage::builds_on(db, &used.definition).contains(mark.definition)
        };
        self.use_of(mark).is_some()
            || self.usage().through(db, |it| it == mark.definition).is_some()
            || self.marks.iter().any(builds_on_it)
    }

    /// Whether `mark` runs for some of its requests, itself or inside another wrapper.
    pub fn may_have(&self, db: &dyn Db, mark: Mark<'_>) -> bool {
        let mut maybe = self.usage().maybe.iter();
        maybe.any(|it| usage::builds_on(db, &it.definition).contains(mark.definition))
    }

    /// Whether all of it was followed, so that what was not found is absent.
    pub fn is_known(&self) -> bool {
        self.usage().is_whole && !self.usage().is_doubted
    }
}

/// The guards that run before `mark` in most of the handlers that have it.
pub(super) fn guards_before<'a>(members: &[Member<'a>], mark: Mark<'a>) -> Vec<Mark<'a>> {
    let (mut counts, mut holders) = (FxHashMap::<Mark<'a>, usize>::default(), 0);
    for member in members.iter().filter(|it| it.named_marks().any(|own| own == mark)) {
        holders += 1;
        let before = member.named_marks().take_while(|it| *it != mark).filter(|it| it.is_guard);
        before.for_each(|it| *counts.entry(it).or_default() += 1);
    }
    counts.into_iter().filter(|(_, count)| count * 2 > holders).map(|(mark, _)| mark).collect()
}

/// At least four, and four of every five.
pub(super) fn is_nearly_all(part: usize, whole: usize) -> bool {
    part >= 4 && part * 5 >= whole * 4
}

/// Whether two marks, with so many holders each, are seldom held `together`.
pub(super) fn are_alternatives(one: usize, other: usize, together: usize) -> bool {
    together * 4 <= one.min(other)
}
