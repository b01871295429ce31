//! Which code may touch a logged value. The rest is read only when a value is needed from it.

use agentsmap_db::File;
use agentsmap_packages::workspace;
use agentsmap_syntax::{Expr, ExprKind, Origin, find_word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Machine;
use super::value::{FrameId, Value};
use crate::graph::imports;
use crate::source::{head, loads, module};
use crate::{Db, resolve};

/// Those of `files` that call into one of `packages`, or that import such a file however indirectly.
pub fn relevant_files(db: &dyn Db, files: &[File], packages: &[&'static str]) -> FxHashSet<File> {
    let mut pending: Vec<File> =
        files.iter().copied().filter(|it| calls_into(db, *it, packages.to_vec())).collect();
    let mut importers = FxHashMap::<File, Vec<File>>::default();
    for &file in files.iter().filter(|_| !pending.is_empty()) {
        imports(db, file).iter().for_each(|it| importers.entry(*it).or_default().push(file));
    }
    let mut relevant = FxHashSet::default();
    while let Some(file) = pending.pop() {
        relevant.insert(file);
        pending.extend(importers.remove(&file).unwrap_or_default());
    }
    relevant
}

/// Many files import a framework only for its types.
#[salsa::tracked(returns(copy))]
fn calls_into(db: &dyn Db, file: File, packages: Vec<&'static str>) -> bool {
    let is_loaded = loads(db, file).iter().any(|it| is_one_of(&packages, it));
    let Some(head) = is_loaded.then(|| head(db, file)).flatten() else { return false };
    let text = file.text(db).unwrap_or_default();
    let is_called = |name: &str| {
        find_word(text, name)
            .any(|at| text[at + name.len()..].trim_start().starts_with(['(', '.', '<']))
    };
    head.loads.iter().filter(|it| is_one_of(&packages, it)).any(|specifier| {
        let mut locals = head.imports.iter().filter(|it| it.specifier == *specifier).peekable();
        locals.peek().is_none() || locals.any(|import| is_called(&import.local))
    })
}

pub(super) fn is_one_of(packages: &[&str], specifier: &str) -> bool {
    let package = workspace::split_specifier(specifier).0;
    packages.contains(&package)
}

impl<'db> Machine<'db> {
    /// Whether the expression plainly starts at something that cannot be or make a logged value.
    pub(super) fn is_far(&self, frame: FrameId, mut expr: &'db Expr) -> bool {
        const MAX_LINKS: usize = 1000;
        let (file, flow) = (self.frame(frame).file, self.frame(frame).flow);
        let is_far_module = |specifier: &str| match resolve::source(self.db, file, specifier) {
            Some(target) => !self.is_relevant(target),
            None => !is_one_of(&self.logged_packages, specifier),
        };
        let mut is_member_app = false;
        for _ in 0..MAX_LINKS {
            let variable = match &expr.kind {
                ExprKind::Member(object, _) | ExprKind::Index(object, _) => {
                    is_member_app =
                        matches!(&expr.kind, ExprKind::Member(_, name) if name == "app");
                    expr = object;
                    continue;
                }
                ExprKind::Result(id) => {
                    let (call, home) = (flow[*id].call(), self.home(frame, flow[*id].context));
                    match (flow[*id].name(), call.arguments.first().map(|it| &it.kind)) {
                        _ if self.frame(home).results.contains_key(id) => return false,
                        (Some("require" | "import"), Some(ExprKind::Str(it))) => {
                            return is_far_module(it);
                        }
                        // What it is given may come back.
                        (_, Some(ExprKind::Result(_) | ExprKind::Name(_))) if is_member_app => {
                            expr = &call.arguments[0]
                        }
                        _ => expr = &call.callee,
                    }
                    continue;
                }
                ExprKind::Local(id) => &flow[*id],
                ExprKind::Name(name) => {
                    let import = module(self.db, file).imports.iter().find(|it| it.local == *name);
                    match (import, flow.top_level(name)) {
                        (Some(import), _) => return is_far_module(&import.specifier),
                        (None, Some(variable)) => variable,
                        (None, None) => {
                            return !["module", "exports", "Object", "require", "import"]
                                .contains(&name.as_str());
                        }
                    }
                }
                _ => return false,
            };
            match &variable.origin {
                Origin::Value(value) if !variable.mutated => expr = value,
                _ => return false,
            }
        }
        true
    }

    /// Whether an argument is a logged value, or a literal with one in it.
    pub(super) fn holds_logged(&mut self, frame: FrameId, expr: &'db Expr) -> bool {
        match &expr.kind {
            ExprKind::Object(properties) => {
                properties.iter().any(|it| self.holds_logged(frame, &it.value))
            }
            ExprKind::Array(items) => items.iter().any(|it| self.holds_logged(frame, &it.value)),
            ExprKind::Name(_)
            | ExprKind::Local(_)
            | ExprKind::Member(..)
            | ExprKind::Result(_)
            | ExprKind::This => {
                let value = if self.is_far(frame, expr) {
                    Value::Unknown
                } else {
                    self.evaluate(frame, expr)
                };
                self.is_logged(&value, 1)
            }
            _ => false,
        }
    }

    /// The logged value that a call of another package was given first.
    pub(super) fn logged_argument(&mut self, result: &Value<'db>) -> Option<Value<'db>> {
        let (_, call) = self.foreign_call(result)?;
        let first = self.force(call.arguments.first()?.value.clone());
        self.is_logged(&first, 0).then_some(first)
    }

    /// Whether it is a logged value, or an object that is known to hold one.
    pub(super) fn is_logged(&self, value: &Value<'db>, levels: usize) -> bool {
        value.options().iter().any(|option| match option {
            Value::Foreign(id) => self.foreign(*id).is_logged,
            Value::Object(id) if levels > 0 => {
                self.objects[id.0].properties.iter().any(|(_, it)| self.is_logged(it, levels - 1))
            }
            _ => false,
        })
    }
}
