//! Learns from history which files change when a file of some kind is added.

mod log;
#[cfg(test)]
mod replay;
mod rule;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use agentsmap_analysis::Host;
use agentsmap_analysis::history::Head;
use gix::ObjectId;

use super::objects::Objects;

pub use log::is_new_of_its_kind;
pub use rule::Evidence;

/// The recent commits up to one, as far as companions are learnt from them.
pub struct Habits {
    log: Vec<Arc<rule::Change>>,
    objects: RefCell<Objects>,
}

impl Habits {
    /// A shallow clone has none, since its few commits would give other counts than a whole one.
    pub fn at(
        top: &Path,
        head: &Head,
        cache: &dyn Host,
        stop_if_cancelled: &dyn Fn(),
    ) -> Option<Self> {
        let mut objects = head.cuts.is_empty().then(|| Objects::open(top))??;
        let start = ObjectId::from_hex(head.commit.as_bytes()).ok()?;
        let log = log::read(&mut objects, start, log::MAX_COMMITS, cache, stop_if_cancelled);
        Some(Self { log, objects: objects.into() })
    }

    /// `path` starts at the top of the repository.
    pub fn companions(&self, path: &str) -> Vec<Evidence> {
        rule::companions(&self.log, path, &mut |tree, file| {
            Some(self.objects.borrow_mut().text_at(tree, file)?.as_str().to_owned())
        })
    }
}
