//! What the readers of Python's classes share, and how their models reach an app.

use std::path::Path;

use agentsmap_db::{File, Kind, Place, project};
use agentsmap_protocol::{DataModel, Section};
use agentsmap_python::machine::{Machine, Value};
use agentsmap_python::syntax::{Expr, ExprKind, Statement};

use crate::library::Assembly;
use crate::prose::{code, prose};
use crate::{Db, Prose, python};

#[derive(Default, PartialEq)]
pub(super) struct Models {
    pub listed: Vec<(DataModel, Place)>,
    /// What could not be read, each as a file and a clause.
    pub gaps: Vec<(File, String)>,
}

/// A name that the body of a class assigns or annotates.
pub(super) struct Member<'db> {
    pub name: &'db str,
    pub class: Value,
    pub file: File,
    pub target: &'db Expr,
    pub annotation: Option<&'db Expr>,
    pub value: Option<&'db Expr>,
}

/// A machine that has run `files`, and the classes that those define.
pub(super) fn classes_in<'db>(
    db: &'db dyn Db,
    root: File,
    files: &[File],
) -> (Machine<'db>, Vec<Value>) {
    let mut machine = Machine::new(db, python::SETUP);
    machine.roots.push(root);
    for file in files {
        machine.scope_of(*file);
    }
    let mut classes = machine.classes();
    classes.retain(|it| machine.class(*it).is_some_and(|it| files.contains(&it.file)));
    (machine, classes)
}

/// Whether the file is a migration, whose tables are those of an earlier day.
pub(super) fn is_migration(db: &dyn Db, root: File, file: File) -> bool {
    let path = project::in_app(db, root, file.path(db));
    path.split('/').any(|it| ["migrations", "alembic", "versions"].contains(&it))
}

/// The members of a class and of its bases in the project, those of the bases first.
pub(super) fn members<'db>(machine: &Machine<'db>, class: Value) -> Vec<Member<'db>> {
    let mut all: Vec<Member<'db>> = Vec::new();
    for class in machine.lineage(class).into_iter().rev() {
        let Some(own) = machine.class(class) else { continue };
        for statement in &own.syntax.body {
            if let Statement::Assign { targets, annotation, value } = statement
                && let Some(target @ Expr { kind: ExprKind::Name(name), .. }) = targets.first()
            {
                all.retain(|it| it.name != name);
                let (annotation, value) = (annotation.as_ref(), value.as_ref());
                all.push(Member { name, class, file: own.file, target, annotation, value });
            }
        }
    }
    all
}

/// The last name of what `expr` calls, as `CharField` of `models.CharField(..)`.
pub(super) fn called(expr: &Expr) -> Option<&str> {
    let ExprKind::Call(callee, _) = &expr.kind else { return None };
    last_name(callee)
}

pub(super) fn last_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Attribute(_, name) => Some(name),
        _ => None,
    }
}

pub(super) fn keyword<'a>(call: &'a Expr, name: &str) -> Option<&'a Expr> {
    let ExprKind::Call(_, arguments) = &call.kind else { return None };
    arguments.iter().find(|it| it.name.as_deref() == Some(name)).map(|it| &it.value)
}

/// A keyword that is `True` or `False`. It is `default` if it is not given, and `None` if it is computed.
pub(super) fn flag(call: &Expr, name: &str, default: Option<bool>) -> Option<bool> {
    keyword(call, name)
        .map_or(default, |it| if let ExprKind::Bool(flag) = it.kind { Some(flag) } else { None })
}

pub(super) fn add(
    db: &dyn Db,
    root: File,
    orm: &'static str,
    models: &Models,
    assembly: &mut Assembly,
) {
    for (file, reason) in &models.gaps {
        assembly.notes.doubt(Section::Models, *file, reason.clone());
    }
    let paths = || models.listed.iter().map(|it| it.1.file.path(db));
    let shared = paths().reduce(|shared: &Path, path| {
        shared.ancestors().find(|it| path.starts_with(it)).unwrap_or(shared)
    });
    let Some(shared) = shared.map(|it| File::at(db, it)) else { return };
    let is_in_models = |path: &Path| path.iter().any(|it| it == "models" || it == "models.py");
    let slash = if *shared.kind(db) == Kind::Folder { "/" } else { "" };
    let place = Prose::name(&(project::in_app(db, root, shared.path(db)) + slash));
    let is_spread = !slash.is_empty()
        && !is_in_models(shared.path(db).strip_prefix(root.path(db)).unwrap_or(Path::new("")));
    let line = match (is_spread && paths().all(is_in_models), shared == root) {
        (true, true) => {
            Some(prose![orm, " models are in each package's ", code!("models"), " module."])
        }
        (true, false) => {
            Some(prose![orm, " models are in the ", code!("models"), " modules under ", place, "."])
        }
        (false, true) => None,
        (false, false) => Some(prose![orm, " models are in ", place, "."]),
    };
    for (model, place) in &models.listed {
        if !assembly.facts.models.contains(model) {
            assembly.notes.define(Section::Models, &model.name, place.clone());
            assembly.facts.models.push(model.clone());
        }
    }
    assembly.facts.models.sort_by_cached_key(|it| (it.name.clone(), project::rank(db, &it.file)));
    assembly.open(Section::Models, line.unwrap_or_else(|| prose!["The models are ", orm, "'s."]));
    assembly.orms.push(orm);
}
