//! The flattener's state, and the way that it has come.

use agentsmap_code::machine::{Condition, Lazy, Machine, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::servers::description::Description;
use crate::servers::layers::Layer;
use crate::servers::paths::marked_urls;
use crate::servers::routers::{Routers, Step};
use crate::servers::scope::Scope;
use crate::servers::table::Table;

pub(in crate::servers) struct Flattener<'a, 'db> {
    pub machine: &'a mut Machine<'db>,
    pub description: &'static Description,
    pub routers: &'a Routers<'db>,
    pub table: &'a mut Table,
    /// The rows that turned out to be the middleware of later routes.
    pub(super) passed: FxHashSet<usize>,
    /// The rows that may be middleware, and on what evidence.
    pub(super) passers: FxHashMap<usize, Passer>,
}

#[derive(Clone, Copy)]
pub(super) struct Passer {
    /// It is middleware if it covers a later route. Without this, it takes a later one with the same URL.
    pub is_wide: bool,
    /// Even if no route follows it, it may not answer.
    pub is_suspect: bool,
}

/// What lies between a server's root and one of its routers.
#[derive(Clone, Default)]
pub(super) struct Way<'db> {
    pub prefix: Text,
    /// How much of the prefix is taken off a request before it comes to a stack.
    pub app_prefix_length: usize,
    pub conditions: Vec<Condition>,
    pub is_conditional: bool,
    pub is_doubted: bool,
    pub is_strict: bool,
    /// It leads through a group that is closed before a lazy plugin has come.
    pub drops_lazy: bool,
    pub layers: Vec<Layer<'db>>,
    pub routers: Vec<usize>,
    /// How many routes the table had before this server's.
    pub first_route: usize,
}

impl<'a, 'db> Flattener<'a, 'db> {
    pub fn new(
        machine: &'a mut Machine<'db>,
        description: &'static Description,
        routers: &'a Routers<'db>,
        table: &'a mut Table,
    ) -> Self {
        let (passed, passers) = Default::default();
        Self { machine, description, routers, table, passed, passers }
    }

    pub(super) fn doubt(&mut self, at: Lazy<'db>, reason: &str) {
        self.table.doubt(self.machine.file_of(at), reason.to_owned());
    }

    pub(super) fn scope(&self, step: &Step<'db>, path: &Text, is_prefix: bool) -> Scope {
        // A router sees its own prefix as `/`, which a lone `*` matches.
        let is_lone = step.path.text.trim_start_matches('/') == "*";
        let is_exact = self.description.has_exact_middleware;
        Scope {
            patterns: marked_urls(&path.text, is_exact && !is_prefix),
            is_prefix,
            star_takes_parent: is_lone || is_exact,
            is_exact,
        }
    }
}
