//! Following a name through bindings, imports and re-exports.

use std::cell::{Cell, RefCell};

use agentsmap_db::{Fact, File, Finding, Place};
use agentsmap_protocol::Code;
use agentsmap_syntax::{
    Doc, Export, ExportSource, Expr, ExprKind, Imported, Origin, Type, TypeDeclaration, Variable,
    VariableId,
};

use crate::barrels::stars_for;
use crate::source::{flow, module, obstacle};
use crate::{Db, resolve};

pub const MAX_CHAIN: usize = 100;
/// Bounds the work for one item, since a few lines can spread into billions of values.
const MAX_STEPS: usize = 100_000;

/// Follows names for one item, and records the parse errors and limits that left a fact unknown.
pub struct Lookup<'db> {
    pub db: &'db dyn Db,
    origin: File,
    follows_aliases: bool,
    reads_flows: bool,
    depth: Cell<usize>,
    steps: Cell<usize>,
    /// The names being followed. One that comes up again is a cycle.
    open: RefCell<Vec<(File, String)>>,
    obstacles: RefCell<Vec<Finding>>,
}

/// An expression, with the name, doc comment and type that were found while following it.
#[derive(Debug, Clone, Copy)]
pub struct Value<'db> {
    pub file: File,
    pub expr: &'db Expr,
    /// The last binding or property that held the expression.
    pub name: Option<&'db str>,
    /// The top-level binding that the expression is a part of.
    pub binding: Option<&'db str>,
    pub doc: Option<&'db Doc>,
    pub annotation: Option<(File, &'db Type)>,
}

impl<'db> Value<'db> {
    pub fn new(file: File, expr: &'db Expr) -> Self {
        Self { file, expr, name: None, binding: None, doc: None, annotation: None }
    }

    pub fn part(&self, expr: &'db Expr) -> Self {
        Self { binding: self.binding, ..Self::new(self.file, expr) }
    }

    pub fn place(&self) -> Place {
        Place::syntax(self.file, self.expr.at)
    }

    /// The doc comment nearest to the definition wins; the annotation nearest to the use does.
    pub fn reached_from(self, outer: &Self) -> Self {
        Self {
            name: self.name.filter(|name| *name != "default").or(outer.name).or(self.name),
            doc: self.doc.or(outer.doc),
            annotation: outer.annotation.or(self.annotation),
            ..self
        }
    }
}

#[derive(Debug, Clone)]
pub enum Meaning<'db> {
    Value(Value<'db>),
    /// Each declaration of a merged interface.
    Type(File, Vec<&'db TypeDeclaration>),
    Namespace(File),
    /// Something from an installed package. The path is empty for the whole module.
    Package {
        specifier: &'db str,
        path: Vec<String>,
    },
    /// A name that the module neither declares nor imports.
    Global(String),
    Unknown,
}

impl Meaning<'_> {
    /// The name of something from `package`, or from a subpath such as `package/x` or `package:x`.
    pub fn name_in(&self, package: &str) -> Option<&str> {
        let Self::Package { specifier, path } = self else { return None };
        let rest = specifier.strip_prefix(package)?;
        path.last().map(String::as_str).filter(|_| rest.is_empty() || rest.starts_with(['/', ':']))
    }
}

/// Values and types have separate names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Value,
    Type,
}

impl<'db> Lookup<'db> {
    pub fn new(db: &'db dyn Db, origin: File) -> Self {
        Self {
            db,
            origin,
            follows_aliases: true,
            reads_flows: false,
            depth: Cell::new(0),
            steps: Cell::new(0),
            open: RefCell::default(),
            obstacles: RefCell::default(),
        }
    }

    /// Follows only relative imports, for reading the config that defines the aliases.
    pub fn without_aliases(db: &'db dyn Db, origin: File) -> Self {
        Self { follows_aliases: false, ..Self::new(db, origin) }
    }

    /// Takes top-level values from flows, so that each function comes with its body.
    pub fn in_flows(db: &'db dyn Db, origin: File) -> Self {
        Self { reads_flows: true, ..Self::new(db, origin) }
    }

    /// The file of the item whose names are followed.
    pub fn origin(&self) -> File {
        self.origin
    }

    fn source(&self, file: File, specifier: &str) -> Option<File> {
        let may_follow = self.follows_aliases || resolve::is_relative(specifier);
        may_follow.then(|| resolve::source(self.db, file, specifier))?
    }

    /// The findings that explain why a fact is unknown.
    pub fn obstacles(&self) -> Vec<Finding> {
        self.obstacles.borrow().clone()
    }

    /// What `file` exports as `name`, and where that export stands.
    pub fn export(&self, file: File, name: &str, space: Space) -> Fact<(Meaning<'db>, Place)> {
        let key = format!("export {name}");
        // A cycle of `export *` is valid, and adds nothing.
        self.once(file, &key, Fact::Absent, || {
            self.descend(|| Some(self.find_export(file, name, space))).unwrap_or(Fact::Unknown)
        })
    }

    fn find_export(&self, file: File, name: &str, space: Space) -> Fact<(Meaning<'db>, Place)> {
        let module = module(self.db, file);
        let visible = |type_only: bool| space == Space::Type || !type_only;
        let mut own =
            module.exports.iter().filter(|export| export.name == name && visible(export.type_only));
        if let Some(found) = own.find_map(|export| self.exported(file, export, space)) {
            return Fact::Known(found);
        }
        let mut result = Fact::Absent;
        for star in stars_for(self.db, file, name).into_iter().filter(|it| visible(it.type_only)) {
            let target = self.source(file, &star.specifier);
            match Fact::from(target).and_then(|target| self.export(target, name, space)) {
                Fact::Known((meaning, _)) => return Fact::Known((meaning, Place::start(file))),
                Fact::Unknown => result = Fact::Unknown,
                Fact::Absent => {}
            }
        }
        if module.hides_exports {
            self.blame(file);
            return Fact::Unknown;
        }
        result
    }

    fn exported(
        &self,
        file: File,
        export: &'db Export,
        space: Space,
    ) -> Option<(Meaning<'db>, Place)> {
        let meaning = match &export.source {
            ExportSource::Local(local) => match self.name(file, local, space) {
                // `export { Props }` of a type leaves nothing at run time.
                Meaning::Global(_)
                    if matches!(self.name(file, local, Space::Type), Meaning::Type(..)) =>
                {
                    return None;
                }
                meaning => meaning,
            },
            ExportSource::From { specifier, imported } => {
                self.import(file, specifier, imported, space)
            }
        };
        Some((meaning, Place::syntax(file, export.at)))
    }

    /// What `name` means at the top level of `file`.
    pub fn name(&self, file: File, name: &str, space: Space) -> Meaning<'db> {
        let module = module(self.db, file);
        if space == Space::Type {
            let declarations: Vec<_> =
                module.types.iter().filter(|declared| declared.name == name).collect();
            if !declarations.is_empty() {
                return Meaning::Type(file, declarations);
            }
        } else if self.reads_flows
            && !module.imports.iter().any(|import| import.local == name)
            && let Some(variable) = flow(self.db, file).top_level(name)
        {
            return self.variable(file, variable, name).unwrap_or(Meaning::Unknown);
        } else if let Some(binding) = module.bindings.iter().rfind(|binding| binding.name == name) {
            let value = Value {
                name: Some(&binding.name),
                binding: Some(&binding.name),
                doc: binding.doc.as_ref(),
                annotation: binding.annotation.as_ref().map(|annotation| (file, annotation)),
                ..Value::new(file, &binding.value)
            };
            // `Counter.displayName = …` leaves a component what it was.
            let is_component =
                matches!(binding.value.kind, ExprKind::Function(_) | ExprKind::Class(_))
                    || (matches!(binding.value.kind, ExprKind::Call(_))
                        && name.starts_with(char::is_uppercase));
            if binding.mutated && !is_component {
                return Meaning::Unknown;
            }
            return self.once(file, name, Meaning::Unknown, || self.follow(value));
        }
        match module.imports.iter().find(|import| import.local == name) {
            Some(import) => self.import(file, &import.specifier, &import.imported, space),
            None if module.hides_exports => {
                self.blame(file);
                Meaning::Unknown
            }
            None => self.global(file, name, space),
        }
    }

    fn global(&self, file: File, name: &str, space: Space) -> Meaning<'db> {
        let db = self.db;
        let may_be_imported = self.follows_aliases && space == Space::Value;
        match may_be_imported.then(|| db.auto_import(File::at(db, file.folder(db)), name)).flatten()
        {
            Some(it) => self.import(file, &it.specifier, &Imported::Name(it.name.clone()), space),
            None => Meaning::Global(name.to_owned()),
        }
    }

    pub fn import(
        &self,
        file: File,
        specifier: &'db str,
        imported: &Imported,
        space: Space,
    ) -> Meaning<'db> {
        let whole = match self.source(file, specifier) {
            Some(target) => Meaning::Namespace(target),
            None if resolve::is_relative(specifier) => Meaning::Unknown,
            None => Meaning::Package { specifier, path: Vec::new() },
        };
        match imported {
            Imported::Namespace => whole,
            Imported::Name(name) => self.member(whole, name, space),
        }
    }

    /// What an expression is, past any names and members.
    pub fn follow(&self, value: Value<'db>) -> Meaning<'db> {
        let meaning = match &value.expr.kind {
            ExprKind::Name(name) => {
                self.descend(|| Some(self.name(value.file, name, Space::Value)))
            }
            ExprKind::Member(object, name) => self
                .descend(|| Some(self.member(self.follow(value.part(object)), name, Space::Value))),
            ExprKind::Local(id) => self.descend(|| self.local(value.file, *id)),
            ExprKind::Result(_) => return Meaning::Value(self.unfold(value)),
            ExprKind::Broken => {
                self.blame(value.file);
                None
            }
            ExprKind::Unknown if module(self.db, value.file).too_deep => {
                self.blame(value.file);
                None
            }
            _ => return Meaning::Value(value),
        };
        match meaning.unwrap_or(Meaning::Unknown) {
            Meaning::Value(inner) => Meaning::Value(inner.reached_from(&value)),
            other => other,
        }
    }

    /// Replaces a flow's reference to a call with the call itself. Any other value stays as it is.
    pub fn unfold(&self, value: Value<'db>) -> Value<'db> {
        match value.expr.kind {
            ExprKind::Result(id) => Value { expr: &flow(self.db, value.file)[id].expr, ..value },
            _ => value,
        }
    }

    fn local(&self, file: File, id: VariableId) -> Option<Meaning<'db>> {
        self.variable(file, &flow(self.db, file)[id], &format!("local {}", id.0))
    }

    /// The value of a variable that never changes. `key` tells it from the file's others.
    fn variable(&self, file: File, variable: &'db Variable, key: &str) -> Option<Meaning<'db>> {
        let Origin::Value(expr) = &variable.origin else { return None };
        let value = Value {
            name: Some(&variable.name),
            binding: variable.is_top_level.then_some(&variable.name),
            doc: variable.doc.as_deref(),
            annotation: variable.annotation.as_deref().map(|annotation| (file, annotation)),
            ..Value::new(file, expr)
        };
        (!variable.mutated).then(|| self.once(file, key, Meaning::Unknown, || self.follow(value)))
    }

    pub fn member(&self, object: Meaning<'db>, name: &str, space: Space) -> Meaning<'db> {
        match object {
            Meaning::Namespace(file) => {
                self.export(file, name, space).known().map_or(Meaning::Unknown, |found| found.0)
            }
            Meaning::Package { specifier, mut path } => {
                path.push(name.to_owned());
                Meaning::Package { specifier, path }
            }
            Meaning::Global(global) => Meaning::Global(format!("{global}.{name}")),
            Meaning::Value(value) => self
                .property(value, name)
                .known()
                .map_or(Meaning::Unknown, |found| self.follow(found)),
            Meaning::Type(..) | Meaning::Unknown => Meaning::Unknown,
        }
    }

    /// Runs `step` one level down, unless that is past a limit.
    pub fn descend<T>(&self, step: impl FnOnce() -> Option<T>) -> Option<T> {
        self.steps.set(self.steps.get() + 1);
        // Each link of a chain of imports takes a few levels.
        if self.depth.get() >= MAX_CHAIN * 3 || self.steps.get() > MAX_STEPS {
            let message = format!(
                "A name here leads through over {MAX_CHAIN} imports or aliases, so a fact is unknown. Import it directly."
            );
            self.note(Finding::new(Code::TooLarge, Place::start(self.origin), message));
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let result = step();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// Runs `step`, or gives `on_cycle` if `key` is already being followed in `file`.
    pub fn once<T>(&self, file: File, key: &str, on_cycle: T, step: impl FnOnce() -> T) -> T {
        if self.open.borrow().iter().any(|open| open.0 == file && open.1 == key) {
            return on_cycle;
        }
        self.open.borrow_mut().push((file, key.to_owned()));
        let result = step();
        self.open.borrow_mut().pop();
        result
    }

    pub fn blame(&self, file: File) {
        if let Some(finding) = obstacle(self.db, file) {
            self.note(finding.clone());
        }
    }

    fn note(&self, finding: Finding) {
        let mut obstacles = self.obstacles.borrow_mut();
        if !obstacles.contains(&finding) {
            obstacles.push(finding);
        }
    }
}
