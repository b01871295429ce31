//! Imports, and running a module.

use std::rc::Rc;

use agentsmap_db::{File, project};

use super::values::Slot;
use super::{Branch, Machine, Object, Scope, Text, Value};
use crate::syntax::Import;
use crate::{imports, module};

impl<'db> Machine<'db> {
    /// Runs the file as Python's `import` would, unless it has run. Gives the module.
    pub fn run(&mut self, file: File) -> Value {
        self.load(file);
        self.scope_of(file);
        self.make(Object::Module(file))
    }

    /// A top-level name of `file`, which is run if need be.
    pub fn global(&mut self, file: File, name: &str) -> Option<Value> {
        if file.is_file(self.db) {
            let scope = self.scope_of(file);
            if let Some(slot) = self.slot(scope, name) {
                // In `from . import name`, a package takes its own submodule.
                let is_own = matches!(slot, Slot::Import(from, it)
                    if it.name.as_deref() == Some(name) && self.resolve(from, &it.module) == Some(file));
                if !is_own {
                    return Some(self.force(slot));
                }
            }
        }
        imports::below(self.db, file, name).map(|it| self.make(Object::Module(it)))
    }

    /// What a dotted path in a string means in `from`: a module, or a name in one.
    pub fn import_path(&mut self, from: File, path: &str) -> Value {
        for end in [path.len()].into_iter().chain(path.rmatch_indices(['.', ':']).map(|it| it.0)) {
            if let Some(file) = self.resolve(from, &path[..end]).filter(|it| it.is_file(self.db)) {
                self.load(file);
                let module = self.make(Object::Module(file));
                let names = path[end..].split(['.', ':']).filter(|it| !it.is_empty());
                return names.fold(module, |object, name| self.attribute(object, name));
            }
        }
        if path.starts_with('.') { Value::UNKNOWN } else { self.make_installed(path) }
    }

    /// The scope of the module, which is run if need be.
    pub fn scope_of(&mut self, file: File) -> Scope {
        // An import that was put off may have been made under no condition.
        let outer = std::mem::replace(&mut self.branch, Branch::ALWAYS);
        let scope = self.execute(file);
        self.branch = outer;
        scope
    }

    /// The names that a module or the body of a class has bound, sorted.
    pub fn names(&self, scope: Scope) -> Vec<Rc<str>> {
        let mut names: Vec<_> = self.frame(scope).names.keys().cloned().collect();
        names.sort();
        names
    }

    fn execute(&mut self, file: File) -> Scope {
        if let Some(scope) = self.modules.get(&file) {
            return *scope;
        }
        let (scope, syntax) = (self.open_scope(file, None), module(self.db, file));
        self.modules.insert(file, scope);
        if syntax.is_partial {
            self.gap(file, "it has a syntax error, or is too large to read".to_owned());
        }
        let name = self.make_text(Text::plain(self.module_name(file)));
        self.bind(scope, "__name__", name);
        let (branch, stack) = (self.branch, std::mem::take(&mut self.stack));
        self.running.push(file);
        self.block(scope, &syntax.body);
        self.running.pop();
        (self.branch, self.stack) = (branch, stack);
        scope
    }

    fn module_name(&self, file: File) -> String {
        let folder = project::parent(self.db, file);
        let root = folder.and_then(|it| imports::roots(self.db, it).first().copied());
        let path = project::in_app(self.db, root.unwrap_or(file), file.path(self.db));
        path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".")
    }

    pub(super) fn resolve(&self, from: File, name: &str) -> Option<File> {
        let added = || self.roots.iter().find_map(|root| imports::below(self.db, *root, name));
        imports::resolve(self.db, from, name).or_else(|| added().filter(|_| !name.starts_with('.')))
    }

    /// Has the effects of importing `file`: runs the modules that matter, among it and all that it loads.
    pub(super) fn load(&mut self, file: File) {
        let mut open = vec![(file, false)];
        while let Some((file, has_packages)) = open.pop() {
            if self.visited.contains(&file) || !file.is_file(self.db) {
                continue;
            } else if !has_packages {
                open.push((file, true));
                let packages = imports::packages_around(self.db, file);
                open.extend(packages.into_iter().rev().map(|it| (it, true)));
                continue;
            }
            self.visited.insert(file);
            if (self.setup.matters)(self.db, file) {
                self.execute(file);
            } else {
                open.extend(imports::loads(self.db, file).iter().rev().map(|it| (*it, false)));
            }
        }
    }

    pub(super) fn import(&mut self, scope: Scope, import: &'db Import) {
        let file = self.frame(scope).file;
        let target = self.resolve(file, &import.module);
        let inner =
            target.zip(import.name.as_ref()).and_then(|it| imports::below(self.db, it.0, it.1));
        target.into_iter().chain(inner).for_each(|it| self.load(it));
        let mut slot = Slot::Import(file, import);
        match (target, import.name.as_deref()) {
            (None, Some("*")) if import.module.starts_with('.') => return,
            (None, Some("*")) => return self.frame_mut(scope).stars.push(&import.module),
            (Some(target), Some("*")) => return self.import_all(scope, target),
            (Some(target), Some(name)) => {
                let bound = self.modules.get(&target).and_then(|it| self.slot(*it, name));
                if bound.is_none() && inner.is_none() && self.is_in_cycle(target) {
                    self.gap(
                        file,
                        format!("`{name}` is imported in a cycle, before it is defined"),
                    );
                }
                slot = bound.unwrap_or(slot);
            }
            _ => {}
        }
        self.frame_mut(scope).names.insert(import.local().into(), slot);
    }

    /// Whether Python, too, would still be running `target`. It is not so if an import was put off.
    fn is_in_cycle(&self, target: File) -> bool {
        let since = self.running.iter().skip_while(|it| **it != target);
        self.running.contains(&target) && since.copied().all(|it| (self.setup.matters)(self.db, it))
    }

    fn import_all(&mut self, scope: Scope, target: File) {
        if !target.is_file(self.db) {
            return;
        }
        let source = self.scope_of(target);
        let listed =
            self.global(target, "__all__").map(|it| self.items(it)).filter(|it| !it.is_open);
        let mut names = self.frame(source).names.clone();
        self.steps += names.len();
        names.retain(|name, _| match &listed {
            Some(listed) => listed.all.iter().any(|it| self.string(it.value) == Some(&**name)),
            None => !name.starts_with('_'),
        });
        let stars = self.frame(source).stars.clone();
        self.frame_mut(scope).names.extend(names);
        self.frame_mut(scope).stars.extend(stars);
    }

    pub(super) fn force(&mut self, slot: Slot<'db>) -> Value {
        let (file, import) = match slot {
            Slot::Value(value) => return value,
            Slot::Import(file, import) => (file, import),
        };
        let is_top = import.name.is_none() && import.alias.is_none();
        let path = if is_top { import.local() } else { &import.module };
        let target = self.resolve(file, path);
        let own = self.step(file, |this| match &import.name {
            Some(name) => this.global(target?, name),
            None => Some(this.make(Object::Module(target?))),
        });
        match (own.flatten(), &import.name) {
            (Some(value), _) => value,
            _ if path.starts_with('.') || target.is_some_and(|it| it.is_file(self.db)) => {
                Value::UNKNOWN
            }
            (None, Some(name)) => self.make_installed(&format!("{path}.{name}")),
            (None, None) => self.make_installed(path),
        }
    }
}
