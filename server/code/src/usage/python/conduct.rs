//! What a decorator, a dependency or a class does by itself.

use agentsmap_db::File;
use agentsmap_python::imports::{declaration, declared_in, is_class};
use agentsmap_python::module;
use agentsmap_python::syntax::{
    Class, Expr, ExprKind, Function, Statement, each_expr, each_statement,
};

use super::names::Locals;
use crate::Db;
use crate::definition::{Definition, Home};

/// The packages whose classes only describe data.
const INERT: &[&str] = &["abc", "enum", "pydantic", "sqlmodel", "typing"];

#[derive(Default, PartialEq)]
pub(in crate::usage) struct Conduct {
    pub refuses: bool,
    /// It may leave out the function that it wraps, or has a base from a package that may.
    pub may_skip_handler: bool,
    pub is_from_package: bool,
    /// It always makes a call for the call's own sake.
    pub has_effects: bool,
    /// What runs before it or as a part of it: its dependencies, its bases, and what makes it.
    pub parts: Vec<Definition>,
    /// The project's functions that it calls.
    pub calls: Vec<Definition>,
}

/// `name` is a top-level name of `file`, perhaps with a method after it. `None` if its code is not known.
#[salsa::tracked]
pub(in crate::usage) fn conduct_of(db: &dyn Db, file: File, name: String) -> Option<Conduct> {
    let (first, method) = name.split_once('.').map_or((&*name, None), |it| (it.0, Some(it.1)));
    let (statement, _) = declaration(db, file, first).filter(|_| !module(db, file).is_partial)?;
    let own = match statement {
        Statement::Class(class) => method.and_then(|it| Some(declared_in(&class.body, it)?.0)),
        _ => None,
    };
    let block = std::slice::from_ref(own.unwrap_or(statement));
    let locals = match statement {
        Statement::Assign { .. } => Locals::of(file, &[], Vec::new()),
        _ => Locals::of(file, block, Vec::new()),
    };
    let mut reader = Reader { db, locals, conduct: Conduct::default() };
    match (statement, own) {
        (Statement::Assign { value: Some(value), .. }, _) => reader.value(value, method)?,
        (Statement::Class(class), None) if method.is_some() => reader.bases(class, method),
        _ => reader.code(block),
    }
    Some(reader.conduct)
}

struct Reader<'a> {
    db: &'a dyn Db,
    locals: Locals<'a>,
    conduct: Conduct,
}

impl Reader<'_> {
    fn definition(&self, expr: &Expr, method: Option<&str>) -> Option<Definition> {
        let mut definition = self.locals.definition(self.db, expr)?.1;
        definition.name.extend(method.map(|it| format!(".{it}")));
        Some(definition)
    }

    fn value(&mut self, value: &Expr, method: Option<&str>) -> Option<()> {
        if let ExprKind::Call(_, arguments) = &value.kind {
            let maker = self.definition(value.head(), method)?;
            // Such a scheme only reads a request's credentials.
            let is_lenient = arguments.iter().any(|it| {
                it.name.as_deref() == Some("auto_error") && it.value.kind == ExprKind::Bool(false)
            });
            let is_marker = self.locals.calls_package(self.db, value, &["Depends", "Security"]);
            self.conduct.is_from_package = maker.file().is_none() && !is_lenient && !is_marker;
            self.conduct.parts.extend(maker.file().is_some().then_some(maker));
        }
        self.dependencies(value);
        Some(())
    }

    /// The arguments of `Depends(..)`, of which an annotation may be an alias.
    fn dependencies(&mut self, expr: &Expr) {
        expr.walk(&mut |it| {
            if let ExprKind::Call(_, arguments) = &it.kind
                && self.locals.calls_package(self.db, it, &["Depends", "Security"])
            {
                let given = arguments.first().and_then(|it| self.definition(it.value.head(), None));
                self.conduct.parts.extend(given);
            }
        });
    }

    fn bases(&mut self, class: &Class, method: Option<&str>) {
        for base in class.arguments.iter().filter(|it| it.name.is_none()) {
            let base = if let ExprKind::Item(generic, _) = &base.value.kind {
                generic
            } else {
                &base.value
            };
            match self.definition(base, method) {
                Some(Definition { home: Home::Package(name), .. }) if INERT.contains(&&*name) => {}
                Some(base) => {
                    self.conduct.may_skip_handler |= base.file().is_none();
                    self.conduct.parts.push(base);
                }
                None => {}
            }
        }
    }

    fn code(&mut self, block: &[Statement]) {
        each_statement(block, &mut |statement| {
            self.conduct.refuses |= self.locals.refuses(self.db, statement);
            match statement {
                Statement::Function(function) => self.function(function),
                Statement::Class(class) => self.bases(class, None),
                _ => {}
            }
        });
        each_expr(block, &mut |expr| {
            let ExprKind::Call(callee, _) = &expr.kind else { return };
            let called = self.definition(callee, None).filter(|it| it.file().is_some());
            self.conduct.calls.extend(called.filter(|it| !self.conduct.calls.contains(it)));
        });
    }

    fn function(&mut self, function: &Function) {
        function.signature().for_each(|it| self.dependencies(it));
        for named in
            function.signature().filter_map(|it| self.definition(it, None)).collect::<Vec<_>>()
        {
            let home = named.file().filter(|it| !is_class(self.db, *it, &named.name));
            let is_alias = home.and_then(|it| declaration(self.db, it, &named.name));
            let is_alias = matches!(is_alias, Some((Statement::Assign { .. }, _)));
            self.conduct.parts.extend(is_alias.then_some(named));
        }
        for decorator in &function.decorators {
            let is_plumbing = |it: &Definition| it.home == Home::Package("functools".to_owned());
            let wrapper = self.definition(decorator.head(), None).filter(|it| !is_plumbing(it));
            // A package's decorator counts inside a decorator, where it guards the handler.
            self.conduct
                .parts
                .extend(wrapper.filter(|it| it.file().is_some() || self.passes_on(&function.body)));
        }
        self.conduct.has_effects |= function.body.iter().any(|it| matches!(it, Statement::Expr(_)));
        if self.passes_on(&function.body) {
            let mut ends_early = false;
            each_statement(&function.body, &mut |statement| {
                let is_branch = matches!(statement, Statement::If { .. });
                for block in statement.blocks().into_iter().filter(|_| is_branch) {
                    ends_early |=
                        matches!(block, [.., Statement::Return(_)]) && !self.passes_on(block);
                }
            });
            let is_optional = |it: &Statement| !self.passes_on(std::slice::from_ref(it));
            let ends_without = matches!(&function.body[..], [.., Statement::If { .. }, last @ Statement::Return(Some(value))]
                if is_optional(last) && matches!(value.kind, ExprKind::Call(..)));
            self.conduct.may_skip_handler |= ends_early || ends_without;
        }
    }

    /// Whether the block calls a function that the declaration was given.
    fn passes_on(&self, block: &[Statement]) -> bool {
        let mut found = false;
        each_expr(block, &mut |expr| {
            found |= matches!(&expr.kind, ExprKind::Call(callee, _)
                if matches!(&callee.kind, ExprKind::Name(name) if self.locals.holds(name)));
        });
        found
    }
}
