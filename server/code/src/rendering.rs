//! Which component renders which, by their JSX tags. An import alone proves nothing: think of a barrel.

use agentsmap_db::File;
use agentsmap_syntax::ExprKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{Lookup, Meaning, Space, Value};
use super::scanned;
use crate::Db;

/// A top-level binding, or the rest of its file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Component {
    pub file: File,
    pub name: Option<String>,
}

pub struct Renderers<'db>(FxHashMap<&'db Component, Vec<&'db Component>>);

impl<'db> Renderers<'db> {
    pub fn among(db: &'db dyn Db, files: &[File]) -> Self {
        let mut renderers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (outer, inner) in files.iter().flat_map(|file| rendered(db, *file)) {
            renderers.entry(inner).or_default().push(outer);
        }
        Self(renderers)
    }

    /// The files of all that render `component`, however indirectly.
    pub fn files_above(&self, component: &Component) -> Vec<File> {
        let mut seen = FxHashSet::default();
        let mut queue = vec![component];
        while let Some(inner) = queue.pop() {
            queue.extend(
                self.0.get(inner).into_iter().flatten().filter(|outer| seen.insert(**outer)),
            );
        }
        seen.iter().map(|component| component.file).collect()
    }
}

/// Each pair of a component in `file` and one that it renders.
#[salsa::tracked]
fn rendered(db: &dyn Db, file: File) -> Vec<(Component, Component)> {
    let mut pairs = Vec::new();
    for element in scanned(db, file).into_iter().flat_map(|module| &module.elements) {
        let lookup = Lookup::new(db, file);
        if let Meaning::Value(value) = lookup.tag(file, &element.tag) {
            let inner = lookup.unwrapped(value);
            let inner = Component { file: inner.file, name: inner.binding.map(str::to_owned) };
            pairs.push((Component { file, name: element.owner.clone() }, inner));
        }
    }
    pairs
}

impl<'db> Lookup<'db> {
    pub fn tag(&self, file: File, tag: &[String]) -> Meaning<'db> {
        let Some((first, rest)) = tag.split_first() else { return Meaning::Unknown };
        rest.iter().fold(self.name(file, first, Space::Value), |object, name| {
            self.member(object, name, Space::Value)
        })
    }

    /// The component inside `memo(…)` and the like.
    fn unwrapped(&self, value: Value<'db>) -> Value<'db> {
        let ExprKind::Call(call) = &value.expr.kind else { return value };
        let inner = || {
            self.follow(value.part(&call.callee)).name_in("react")?;
            Some(self.unwrapped(self.settle(value.part(call.arguments.first()?))?))
        };
        self.inside(&value, inner).unwrap_or(value)
    }
}
