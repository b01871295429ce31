//! How an app's handlers are written, by the app's own majority. No wrapper's name means anything
//! here, and no handler is called protected or public.

mod advice;
mod breaches;
mod census;
mod facts;
mod families;
mod habits;
mod inventory;
mod majority;
mod members;
mod standing;
mod summary;

use agentsmap_db::{File, Finding};
use agentsmap_protocol::{Method, Section};
pub use breaches::is_same_breach;
pub use facts::{Conventions, Exception, Exceptions, Form, Habit, Reason, Rule};
pub(crate) use inventory::describe;

use crate::frameworks::FRAMEWORKS;
use crate::{Db, Served};

/// The sections whose items have handlers.
pub const SECTIONS: [Section; 3] = [Section::Routes, Section::Actions, Section::Procedures];

#[derive(Debug, PartialEq, Eq)]
pub struct Inferred {
    pub conventions: Conventions,
    pub breaches: Vec<Finding>,
    /// The subject that a breach would have, for each handler. One that comes to stand out only
    /// because its neighbours have changed was not broken by that change.
    pub subjects: Vec<(File, String)>,
}

pub(crate) fn infer(
    db: &dyn Db,
    root: File,
    handlers: &[Served<'_>],
    section: Section,
) -> Inferred {
    // A browser sends its preflight without credentials, so such a handler is never like the others.
    let answering = handlers.iter().filter(|it| it.handler.method != Some(Method::Options));
    // An app may hold a server of another framework.
    let packages: Vec<&str> = FRAMEWORKS.iter().flat_map(|it| it.packages()).copied().collect();
    let mut members = members::of(db, root, &packages, section, answering.collect());
    families::join(db, &mut members);
    let groups = majority::groups(&members);
    let conventions = summary::of(db, root, section, &members, &groups);
    let breaches = breaches::of(db, root, section, &members);
    Inferred { conventions, breaches, subjects: breaches::subjects(section, &members) }
}
