//! Where a name is declared. Unlike a [`Lookup`] of its value, this also works for what a call
//! makes, as in `export const { auth } = createAuth()`.

use agentsmap_db::{File, Place};
use agentsmap_packages::workspace;
use agentsmap_python as python;
use agentsmap_syntax::{ExportSource, Expr, ExprKind, Imported};

use crate::barrels::stars_for;
use crate::lookup::Lookup;
use crate::source::{flow, module, plainly_exports};
use crate::{Db, resolve};

/// The identity of a top-level name, whatever its importers call it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Definition {
    pub home: Home,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Home {
    File(File),
    Package(String),
}

impl Definition {
    /// What `expr` names in the flow of `file`, with the name as it is written there. That is a
    /// top-level name, or a member of a namespace import. `None` for a global or anything else.
    pub fn of(db: &dyn Db, file: File, expr: &Expr) -> Option<(String, Self)> {
        let import = |local: &str| module(db, file).imports.iter().find(|it| it.local == local);
        match &expr.kind {
            ExprKind::Name(name) => {
                let own = || flow(db, file).top_level(name).map(|_| Self::in_file(file, name));
                let automatic = || {
                    let import = db.auto_import(File::at(db, file.folder(db)), name)?;
                    Some(imported(db, file, &import.specifier, &import.name))
                };
                let definition = Self::of_import(db, file, name).or_else(own).or_else(automatic)?;
                Some((name.clone(), definition))
            }
            ExprKind::Member(object, name) => {
                let ExprKind::Name(local) = &object.kind else { return None };
                let import = import(local).filter(|it| it.imported == Imported::Namespace)?;
                Some((format!("{local}.{name}"), imported(db, file, &import.specifier, name)))
            }
            _ => None,
        }
    }

    /// What `file` imports as `local`.
    pub fn of_import(db: &dyn Db, file: File, local: &str) -> Option<Self> {
        let import = module(db, file).imports.iter().find(|it| it.local == local)?;
        Some(imported(db, file, &import.specifier, name_of(&import.imported)))
    }

    pub fn in_file(file: File, name: &str) -> Self {
        Self { home: Home::File(file), name: name.to_owned() }
    }

    /// `path` is dotted. A package often gives one name from several of its modules.
    pub fn in_python_package(path: &str) -> Self {
        let package = path.split('.').next().unwrap_or_default().to_owned();
        let name = path.rsplit('.').next().unwrap_or_default().to_owned();
        Self { home: Home::Package(package), name }
    }

    /// Where its name is declared, or else the start of its file.
    pub fn place(&self, db: &dyn Db) -> Option<Place> {
        let file = self.file()?;
        let own = if python::is_python(db, file) {
            let first = self.name.split('.').next().unwrap_or_default();
            python::imports::declaration(db, file, first).map(|it| python::place(file, it.1))
        } else {
            flow(db, file).top_level(&self.name).map(|it| Place::syntax(file, it.at))
        };
        Some(own.unwrap_or(Place::start(file)))
    }

    pub fn file(&self) -> Option<File> {
        match self.home {
            Home::File(file) => Some(file),
            Home::Package(_) => None,
        }
    }
}

/// What `file` imports as `name` from `specifier`.
fn imported(db: &dyn Db, file: File, specifier: &str, name: &str) -> Definition {
    #[salsa::tracked]
    fn exported(db: &dyn Db, file: File, name: String) -> Definition {
        search(&Lookup::new(db, file), file, &name)
            .unwrap_or_else(|| Definition::in_file(file, &name))
    }
    match resolve::source(db, file, specifier) {
        Some(target) => exported(db, target, name.to_owned()).clone(),
        None => in_package(specifier, name),
    }
}

fn search(lookup: &Lookup<'_>, file: File, name: &str) -> Option<Definition> {
    if plainly_exports(lookup.db, file, name) {
        return Some(Definition::in_file(file, name));
    }
    let (db, module) = (lookup.db, module(lookup.db, file));
    let from = |specifier: &str, name: &str| match resolve::source(db, file, specifier) {
        Some(target) => search(lookup, target, name),
        None => Some(in_package(specifier, name)),
    };
    let step = || {
        let Some(export) = module.exports.iter().find(|it| it.name == name && !it.type_only) else {
            let stars = stars_for(db, file, name).into_iter().filter(|star| !star.type_only);
            let mut targets = stars.filter_map(|star| resolve::source(db, file, &star.specifier));
            return targets.find_map(|target| search(lookup, target, name));
        };
        match (crate::reexported(module, export), &export.source) {
            (Some((specifier, imported)), _) => from(specifier, name_of(imported)),
            (None, ExportSource::Local(local)) => Some(Definition::in_file(file, local)),
            (None, ExportSource::From { .. }) => None,
        }
    };
    lookup.once(file, name, None, || lookup.descend(step))
}

/// A package often exports one function from several of its paths.
fn in_package(specifier: &str, name: &str) -> Definition {
    let package = workspace::split_specifier(specifier).0.to_owned();
    Definition { home: Home::Package(package), name: name.to_owned() }
}

fn name_of(imported: &Imported) -> &str {
    match imported {
        Imported::Name(name) => name,
        Imported::Namespace => "*",
    }
}
