//! Names the middleware and the handlers that a value stands for, as the source names them.

use agentsmap_db::File;
use agentsmap_packages::workspace;
use agentsmap_syntax::{Expr, ExprKind, Operator, Origin};

use super::state::Machine;
use super::value::{ForeignId, Lazy, Link, Site, Value};
use crate::definition::{Definition, Home};
use crate::resolve;
use crate::usage::{self, Usage, Use};

const MAX_LINKS: usize = 32;

impl<'db> Machine<'db> {
    /// How this value is reached from its package, as in `Router` or `create().router`.
    pub fn path_of(&self, mut id: ForeignId) -> String {
        let mut parts = Vec::new();
        for _ in 0..MAX_LINKS {
            id = match &self.foreign(id).link {
                Link::Start => break,
                Link::Member(object, name) => {
                    parts.extend((&**name != "default").then(|| format!(".{name}")));
                    *object
                }
                Link::Call(callee, _) => {
                    parts.push("()".to_owned());
                    *callee
                }
            };
        }
        parts.into_iter().rev().collect::<String>().trim_start_matches('.').to_owned()
    }

    /// If `value` is the result of a foreign call: the last name of its callee, and the call.
    pub fn foreign_call(&self, value: &Value<'db>) -> Option<(String, std::rc::Rc<Site<'db>>)> {
        let Value::Foreign(id) = value else { return None };
        let Link::Call(callee, site) = &self.foreign(*id).link else { return None };
        let name = match &self.foreign(*callee).link {
            Link::Member(_, name) if &**name != "default" => name.to_string(),
            _ => String::new(),
        };
        Some((name, site.clone()))
    }

    /// Where a value was written that came here as a parameter, or as an item of a loop.
    pub fn passed_from(&mut self, mut lazy: Lazy<'db>) -> Lazy<'db> {
        for _ in 0..MAX_LINKS {
            let mut start = lazy.expr;
            while let ExprKind::Member(object, _) = &start.kind {
                start = object;
            }
            let ExprKind::Local(id) = start.kind else { break };
            let is_passed = matches!(
                self.frame(lazy.frame).flow[id].origin,
                Origin::Parameter { .. } | Origin::Item { .. }
            );
            match is_passed.then(|| self.step(lazy)) {
                Some(Value::Lazy(source)) => lazy = source,
                _ => break,
            }
        }
        lazy
    }

    /// The call or the literal that the names in `lazy` lead to.
    pub fn written_as(&mut self, mut lazy: Lazy<'db>) -> Lazy<'db> {
        for _ in 0..MAX_LINKS {
            let is_name = matches!(
                lazy.expr.kind,
                ExprKind::Name(_) | ExprKind::Local(_) | ExprKind::Member(..) | ExprKind::Index(..)
            );
            match is_name.then(|| self.step(lazy)) {
                Some(Value::Lazy(source)) => lazy = source,
                _ => break,
            }
        }
        lazy
    }

    /// The operand that `a ? b : c` or `a && b` comes to, if its test is known. Else `lazy` itself.
    pub fn chosen(&mut self, mut lazy: Lazy<'db>) -> Lazy<'db> {
        for _ in 0..MAX_LINKS {
            let written = self.passed_from(lazy);
            match matches!(written.expr.kind, ExprKind::Operation(..)).then(|| self.step(written)) {
                Some(Value::Lazy(operand)) => lazy = operand,
                _ => break,
            }
        }
        lazy
    }

    /// The operands between which `lazy` chooses, if it leads to such an operation.
    pub fn branches(&mut self, lazy: Lazy<'db>) -> Option<Vec<Lazy<'db>>> {
        let Lazy { expr, frame } = self.written_as(lazy);
        let operands = match &expr.kind {
            ExprKind::Operation(Operator::Choice | Operator::And, all) => all.get(1..)?,
            ExprKind::Operation(Operator::Or | Operator::Coalesce, all) => all,
            _ => return None,
        };
        Some(operands.iter().map(|expr| Lazy { expr, frame }).collect())
    }

    /// The arguments of the call that `lazy` leads to, with the name of its callee.
    pub fn made_by(&mut self, lazy: Lazy<'db>) -> Option<(&'db str, Vec<Lazy<'db>>)> {
        let Lazy { expr, frame } = self.written_as(lazy);
        let ExprKind::Result(id) = expr.kind else { return None };
        let site = &self.frame(frame).flow[id];
        let arguments = site.call().arguments.iter().map(|expr| Lazy { expr, frame });
        Some((site.name()?, arguments.collect()))
    }

    /// Names a function by its declaration, for when the expression that gave it is lost.
    pub fn use_of_function(&self, value: &Value<'db>) -> Option<Use> {
        let Value::Function(function, frame) = value else { return None };
        let is_it = |it: &Expr| matches!(&it.kind, ExprKind::Function(it) if std::ptr::eq(&raw const **it, *function));
        let mut variables = self.frame(*frame).flow.variables.iter();
        let name = &variables.find(|it| matches!(&it.origin, Origin::Value(it) if is_it(it)))?.name;
        Some(Use::new((name.clone(), Definition::in_file(self.frame(*frame).file, name)), &[]))
    }

    /// The function that `auth`, `auth.required` or `auth("admin")` names. A function literal has only
    /// the name that it gives itself.
    pub fn use_of(&mut self, lazy: Lazy<'db>) -> Option<Use> {
        let Lazy { mut expr, frame } = self.passed_from(lazy);
        let (file, flow) = (self.frame(frame).file, self.frame(frame).flow);
        let mut arguments: &[Expr] = &[];
        // In `body("a").trim()`, the first call says what the chain is.
        let mut link = expr;
        while let ExprKind::Result(_) | ExprKind::Member(..) = &link.kind {
            link = match &link.kind {
                ExprKind::Result(id) => {
                    (expr, arguments) = (&flow[*id].call().callee, &flow[*id].call().arguments);
                    expr
                }
                ExprKind::Member(object, _) => object,
                _ => break,
            };
        }
        let name = match &expr.kind {
            ExprKind::Function(function) => function.name.clone()?,
            ExprKind::Name(name) if name == "require" => match arguments.first().map(|it| &it.kind)
            {
                Some(ExprKind::Str(specifier)) => specifier.rsplit('/').next()?.to_owned(),
                _ => return None,
            },
            _ => self.spelling(Lazy { expr, frame })?,
        };
        let last = name.rsplit('.').next().unwrap_or(&name).to_owned();
        let source = self.written_as(Lazy { expr, frame });
        let is_own_constant = matches!(source.expr.kind, ExprKind::Result(_));
        let definition = match self.force(Value::Lazy(source)) {
            Value::Foreign(id) if !is_own_constant || !self.path_of(id).contains("()") => {
                let package = workspace::split_specifier(&self.foreign(id).package).0;
                Definition { home: Home::Package(package.to_owned()), name: last }
            }
            Value::Class(_, frame) => Definition::in_file(self.frame(frame).file, &last),
            _ if let Some(required) = self.required_by(source) => {
                Definition::in_file(required, &last)
            }
            _ if source.frame == frame => Definition::in_file(file, &last),
            _ => Definition::in_file(self.file_of(source), &last),
        };
        Some(Use::new((name, definition), arguments))
    }

    /// The project's file that `lazy` loads, if it is a call of `require`.
    fn required_by(&self, lazy: Lazy<'db>) -> Option<File> {
        let ExprKind::Result(id) = lazy.expr.kind else { return None };
        let call = self.frame(lazy.frame).flow[id].call();
        match (&call.callee.kind, &call.arguments.first()?.kind) {
            (ExprKind::Name(name), ExprKind::Str(specifier)) if name == "require" => {
                resolve::source(self.db, self.file_of(lazy), specifier)
            }
            _ => None,
        }
    }

    /// What a handler is wrapped in and what it calls, with the number of its parameters if it is known.
    pub fn usage_of(&mut self, handler: Lazy<'db>) -> (Usage, Option<usize>) {
        let (wrappers, inner) = self.unwrapped(handler);
        let Value::Function(function, frame) = inner else {
            return (Usage { wrappers, ..Usage::default() }, None);
        };
        let usage =
            function.body.map(|body| usage::of_body(self.db, self.frame(frame).file, body).clone());
        (Usage { wrappers, ..usage.unwrap_or_default() }, self.arity(&inner))
    }

    /// The calls that a handler is passed through, and what is inside them.
    pub fn unwrapped(&mut self, mut handler: Lazy<'db>) -> (Vec<Use>, Value<'db>) {
        let mut wrappers = Vec::new();
        for _ in 0..MAX_LINKS {
            let written = self.written_as(handler);
            let ExprKind::Result(id) = written.expr.kind else { break };
            let site = &self.frame(written.frame).flow[id];
            let arguments =
                site.call().arguments.iter().rev().map(|expr| Lazy { expr, frame: written.frame });
            let is_handler = |it: &Lazy<'db>| {
                matches!(self.force(Value::Lazy(*it)), Value::Function(..) | Value::Bound(_))
            };
            let Some(inner) = arguments.filter(|_| site.name() != Some("bind")).find(is_handler)
            else {
                break;
            };
            wrappers.extend(self.use_of(written));
            handler = inner;
        }
        let function = match self.force(Value::Lazy(handler)) {
            Value::Bound(bound) => bound.0.clone(),
            other => other,
        };
        (wrappers, function)
    }

    /// `a.b.c`, if the expression is such a chain of names.
    pub fn spelling(&self, Lazy { expr, frame }: Lazy<'db>) -> Option<String> {
        match &expr.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Local(id) => Some(self.frame(frame).flow[*id].name.clone()),
            ExprKind::Member(object, name) if object.kind == ExprKind::This => Some(name.clone()),
            ExprKind::Member(object, name) => {
                Some(format!("{}.{name}", self.spelling(Lazy { expr: object, frame })?))
            }
            _ => None,
        }
    }

    /// The first name of the chain of calls that `lazy` leads to, as `base` in `base.input(a).query(b)`.
    pub fn start_of_chain(&mut self, lazy: Lazy<'db>) -> Option<Use> {
        let Lazy { expr, frame } = self.written_as(lazy);
        let (file, flow) = (self.frame(frame).file, self.frame(frame).flow);
        let (start, _) = flow.chain(match &expr.kind {
            ExprKind::Call(call) if let ExprKind::Member(object, _) = &call.callee.kind => object,
            _ => expr,
        });
        let start =
            if let ExprKind::Result(id) = start.kind { &flow[id].call().callee } else { start };
        let name = self.spelling(Lazy { expr: start, frame })?;
        let holder = if let ExprKind::Member(object, _) = &start.kind { object } else { start };
        let found = [start, holder].into_iter().find_map(|it| Definition::of(self.db, file, it));
        let definition = found.map_or_else(|| Definition::in_file(file, &name), |it| it.1);
        Some(Use::new((name, definition), &[]))
    }
}
