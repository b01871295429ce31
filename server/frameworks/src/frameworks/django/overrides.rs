//! What a method that overrides one of the framework's does with a request.

use agentsmap_protocol::Method;
use agentsmap_python::syntax::{Expr, ExprKind, Function, Statement, each_expr, each_statement};

fn is_super_call(expr: &Expr, name: &str) -> bool {
    matches!(&expr.kind, ExprKind::Call(callee, _) if matches!(&callee.kind,
        ExprKind::Attribute(object, own) if own == name && object.head().dotted().as_deref() == Some("super")))
}

pub(super) fn calls_super(function: &Function, name: &str) -> bool {
    let mut found = false;
    each_expr(&function.body, &mut |it| found |= is_super_call(it, name));
    found
}

/// Whether the method has no way to a handler but through the next class's method of this name.
pub(super) fn passes_on(function: &Function, name: &str) -> bool {
    let mut goes_around = false;
    each_expr(&function.body, &mut |expr| {
        let ExprKind::Call(callee, arguments) = &expr.kind else { return };
        let written = callee.dotted().unwrap_or_default();
        let is_handler = written
            .strip_prefix("self.")
            .is_some_and(|it| Method::named(&it.to_uppercase()).is_some());
        let is_lookup = written == "getattr"
            && matches!(&arguments[..], [object, key, ..] if object.value.dotted().as_deref() == Some("self") && key.value.as_str().is_none());
        goes_around |= is_handler || is_lookup || written.ends_with(&format!(".{name}"));
    });
    calls_super(function, name) && !goes_around
}

/// Whether the call is a statement of the method itself, with no `return` before it.
pub(super) fn always_calls_super(function: &Function, name: &str) -> bool {
    let is_it = |it: &Statement| {
        it.blocks().is_empty() && it.exprs().iter().any(|it| is_super_call(it, name))
    };
    let Some(position) = function.body.iter().position(is_it) else { return false };
    let mut may_return = false;
    each_statement(&function.body[..position], &mut |it| {
        may_return |= matches!(it, Statement::Return(_))
    });
    !may_return
}

/// Whether `dispatch` does more than set attributes, before it passes the request on.
pub(super) fn may_refuse(function: &Function) -> bool {
    for statement in &function.body {
        let mut is_last = false;
        each_expr(std::slice::from_ref(statement), &mut |it| {
            is_last |= is_super_call(it, "dispatch")
        });
        match statement {
            Statement::If { .. } | Statement::Raise(_) | Statement::Assert(_) => return true,
            _ if is_last => return false,
            Statement::Assign { .. } | Statement::Import(_) => {}
            Statement::Expr(it) if it.as_str().is_some() => {}
            _ => return true,
        }
    }
    true
}
