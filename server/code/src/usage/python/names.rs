//! Which definition a name in Python means, and which code refuses a request.

use agentsmap_db::File;
use agentsmap_python::imports::{Target, lookup, lookup_through};
use agentsmap_python::syntax::{Expr, ExprKind, Import, Statement, each_statement};

use crate::Db;
use crate::definition::{Definition, Home};

/// What a dotted name means at the top level of `file`. `None` for a module or a built-in.
pub fn python_definition(db: &dyn Db, file: File, dotted: &str) -> Option<Definition> {
    #[salsa::tracked]
    fn of_name(db: &dyn Db, file: File, dotted: String) -> Option<Definition> {
        of_target(lookup(db, file, &dotted)?)
    }
    of_name(db, file, dotted.to_owned()).clone()
}

fn of_target(target: Target) -> Option<Definition> {
    match target {
        Target::Defined(file, name) => Some(Definition::in_file(file, &name)),
        Target::Installed(path) => Some(Definition::in_python_package(&path)),
        Target::Module(_) => None,
    }
}

/// The names that some statements bind for themselves, which hide those of the file.
pub(super) struct Locals<'a> {
    file: File,
    names: Vec<&'a str>,
    imports: Vec<&'a Import>,
}

impl<'a> Locals<'a> {
    pub fn of(file: File, block: &'a [Statement], mut names: Vec<&'a str>) -> Self {
        let mut imports = Vec::new();
        each_statement(block, &mut |statement| match statement {
            Statement::Import(all) => imports.extend(all),
            Statement::Function(it) => {
                names.extend(it.parameters.iter().map(|it| it.name.as_str()))
            }
            Statement::Assign { targets, .. } => {
                names.extend(targets.iter().filter_map(|it| match &it.kind {
                    ExprKind::Name(name) => Some(name.as_str()),
                    _ => None,
                }));
            }
            _ => {}
        });
        Self { file, names, imports }
    }

    pub fn holds(&self, name: &str) -> bool {
        self.names.contains(&name)
    }

    /// What `expr` names, with the name as it is written.
    pub fn definition(&self, db: &dyn Db, expr: &Expr) -> Option<(String, Definition)> {
        let dotted = expr.dotted()?;
        let first = dotted.split('.').next().filter(|it| !self.holds(it))?;
        let definition = match self.imports.iter().find(|it| it.local() == first) {
            Some(import) => of_target(lookup_through(db, self.file, import, &dotted)?)?,
            None => python_definition(db, self.file, &dotted)?,
        };
        Some((dotted, definition))
    }

    /// Whether `expr` calls what a package has under one of these names.
    pub fn calls_package(&self, db: &dyn Db, expr: &Expr, names: &[&str]) -> bool {
        let ExprKind::Call(callee, _) = &expr.kind else { return false };
        let is_named = |it: String| names.contains(&it.rsplit('.').next().unwrap_or_default());
        callee.dotted().is_some_and(is_named)
            && self.definition(db, callee).is_some_and(|it| matches!(it.1.home, Home::Package(_)))
    }

    /// Whether the statement ends the request. An error of the language's own is a fault, and no answer.
    pub fn refuses(&self, db: &dyn Db, statement: &Statement) -> bool {
        match statement {
            Statement::Raise(Some(error)) => match (&error.kind, &error.head().kind) {
                (ExprKind::Name(name), _) if self.holds(name) => true,
                (_, ExprKind::Name(name)) => {
                    name == "PermissionError" || self.definition(db, error.head()).is_some()
                }
                _ => true,
            },
            Statement::Expr(it) => self.calls_package(db, it, &["abort"]),
            Statement::Return(Some(it)) => {
                denies(statement) || self.calls_package(db, it, &["abort", "redirect"])
            }
            _ => false,
        }
    }
}

/// Whether the statement holds the status 401 or 403.
pub(super) fn denies(statement: &Statement) -> bool {
    let mut found = false;
    for expr in statement.exprs() {
        expr.walk(&mut |it| {
            found |= match &it.kind {
                ExprKind::Int(status) => matches!(status, 401 | 403),
                ExprKind::Name(name) | ExprKind::Attribute(_, name) => {
                    ["UNAUTHORIZED", "FORBIDDEN"].iter().any(|it| name.to_uppercase().ends_with(it))
                }
                _ => false,
            }
        });
    }
    found
}
