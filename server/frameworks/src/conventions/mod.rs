//! How an app's handlers are written, by the app's own majority. No wrapper's name means anything
//! here, and no handler is called protected or public.

mod breaches;
mod facts;
mod inventory;
mod majority;
mod summary;

use agentsmap_db::{File, Finding};
use agentsmap_protocol::{Method, Section};
pub use facts::{Conventions, Exception, Exceptions, Habit, Reason, Rule};
pub(crate) use inventory::describe;

use self::majority::Member;
use crate::{Db, Framework, Served};

pub(crate) fn infer(
    db: &dyn Db,
    root: File,
    framework: &dyn Framework,
    handlers: &[Served<'_>],
    section: Section,
) -> (Conventions, Vec<Finding>) {
    // A browser sends its preflight without credentials, so such a handler is never like the others.
    let answering = handlers.iter().filter(|it| it.handler.method != Some(Method::Options));
    let members: Vec<Member<'_>> =
        answering.map(|served| Member::new(db, root, framework.packages(), served)).collect();
    let groups = majority::groups(&members);
    (summary::of(db, root, &members, &groups), breaches::of(db, section, &members, &groups))
}
