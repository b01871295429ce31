//! What the parts of the reader share.

use std::rc::Rc;

use agentsmap_code::definition::Definition;
use agentsmap_code::usage::{Usage, Use};
use agentsmap_db::{Doubt, File, Place};
use agentsmap_protocol::{Method, Section};
use agentsmap_python::machine::{Call, Machine, Value};
use rustc_hash::FxHashSet;

use super::spelling::Prefix;
use crate::Db;
use crate::servers::{Declared, Table};

#[derive(Default, PartialEq)]
pub(super) struct Site {
    pub table: Table,
    /// Some pattern matches paths that its URL does not show.
    pub is_loose: bool,
    /// Some URLs also take a suffix such as `.json`, which is not listed.
    pub has_suffixes: bool,
}

pub(super) struct Reader<'db> {
    pub db: &'db dyn Db,
    pub machine: Machine<'db>,
    pub site: Site,
    /// The list of the permission classes that a DRF view has unless it names others.
    pub default_permissions: Value,
    /// The settings have Django's `LoginRequiredMiddleware`.
    pub requires_login: bool,
    /// The whole patterns that surely have a view already.
    pub taken: FxHashSet<String>,
    /// How many patterns were visited, which is bounded.
    pub visited: usize,
}

/// What answers a pattern, for one method or for any.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub name: String,
    pub method: Option<Method>,
    pub place: Place,
    pub usage: Usage,
}

impl<'db> Reader<'db> {
    pub fn add_routes(&mut self, prefix: &Prefix, endpoints: Vec<Endpoint>) {
        // The first of two equal patterns takes every request, whatever its methods.
        if self.taken.contains(&prefix.written.text) {
            return;
        } else if !prefix.is_conditional && prefix.written.is_whole() {
            self.taken.insert(prefix.written.text.clone());
        }
        for Endpoint { name, method, place, mut usage } in endpoints {
            if prefix.is_doubted {
                usage.maybe.append(&mut usage.wrappers);
                usage.is_doubted = true;
            }
            let mut declared = Declared::new(place, usage, &Default::default());
            (declared.handler.name, declared.handler.method) = (name, method);
            declared.methods = method.map(|it| vec![it]);
            declared.is_conditional = prefix.is_conditional;
            declared.defaults = prefix.written.defaults.clone();
            let at = |form: &String| Declared { url: format!("/{form}"), ..declared.clone() };
            self.site.table.declared.extend(prefix.forms.iter().map(at));
        }
    }

    /// The calls of the methods of an opaque object, each with the method's name.
    pub fn calls_on(&self, object: Value) -> Vec<(String, Rc<Call<'db>>)> {
        let own = |call: &Rc<Call<'db>>| {
            let (_, name) = self.machine.member(call.callee).filter(|it| it.0 == object)?;
            Some((name.to_string(), call.clone()))
        };
        self.machine.calls.iter().filter_map(own).collect()
    }

    /// Says what is not known of a route that is listed.
    pub fn note(&mut self, file: File, reason: String) {
        let (doubt, all) =
            (Doubt { section: Section::Routes, file, reason }, &mut self.site.table.doubts);
        all.extend((!all.contains(&doubt)).then_some(doubt));
    }

    /// A class or a function as a wrapper, by its own name. `None` if it is neither.
    pub fn used(&self, value: Value) -> Option<Use> {
        let machine = &self.machine;
        let definition = if let Some(class) = machine.class(value) {
            Definition::in_file(class.file, &class.syntax.name)
        } else if let Some((file, name)) =
            machine.origin(value).filter(|_| machine.path(value).is_none())
        {
            Definition::in_file(file, name)
        } else if let Some(function) = machine.function(value) {
            Definition::in_file(function.file, &function.syntax.name)
        } else {
            Definition::in_python_package(machine.path(value)?)
        };
        Some(Use::new((definition.name.clone(), definition), &[]))
    }
}

/// Adds a wrapper that runs for every request if `is_sure`, and else for some.
pub(super) fn add(usage: &mut Usage, used: Use, is_sure: bool) {
    let list = if is_sure { &mut usage.wrappers } else { &mut usage.maybe };
    list.extend(list.iter().all(|it| it.name != used.name).then_some(used));
}

/// Adds what runs inside all that `usage` has.
pub(super) fn append(usage: &mut Usage, inner: Usage, is_sure: bool) {
    inner.wrappers.into_iter().for_each(|it| add(usage, it, is_sure));
    inner.maybe.into_iter().for_each(|it| add(usage, it, false));
    usage.is_doubted |= inner.is_doubted;
}
