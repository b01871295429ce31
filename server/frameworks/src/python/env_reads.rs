//! The places in one Python file that read an env var.

use agentsmap_code::env::Read;
use agentsmap_db::File;
use agentsmap_python::imports::{Target, declaration, lookup};
use agentsmap_python::syntax::{
    Argument, At, Expr, ExprKind, Function, Statement, each_expr, each_statement,
};
use agentsmap_python::{module, place};

use crate::Db;

pub(super) const WORDS: [&str; 4] = ["environ", "environs", "getenv", "decouple"];
/// Calling one of these makes an object that reads variables.
pub(super) const MAKERS: [&str; 5] = [
    "environ.Env",
    "environ.FileAwareEnv",
    "environs.Env",
    "decouple.Config",
    "decouple.AutoConfig",
];
pub(super) const DECOUPLE: &str = "decouple.config";
/// How many of the project's functions a name is followed through.
const MAX_HELPERS: usize = 3;

#[derive(Default, PartialEq)]
pub(super) struct Found {
    pub reads: Vec<Read>,
    /// The variables without which importing the file fails.
    pub required: Vec<String>,
    /// Its top-level names through which other files may read variables.
    pub readers: Vec<String>,
    pub has_unnamed: bool,
}

/// One expression that reads a variable.
struct Access<'a> {
    name: &'a Expr,
    has_default: bool,
    /// It raises if the variable is not set.
    raises: bool,
}

#[salsa::tracked]
pub(super) fn in_file(db: &dyn Db, file: File) -> Found {
    let (body, mut found) = (&module(db, file).body, Found::default());
    let (mut tested, mut skipped) = (Vec::<At>::new(), Vec::<At>::new());
    each_statement(body, &mut |statement| match statement {
        Statement::Assign { targets, .. } | Statement::Delete(targets) => {
            skipped.extend(targets.iter().map(|it| it.at))
        }
        Statement::If { arms, .. } => tested.extend(arms.iter().map(|it| it.0.at)),
        Statement::Function(function) => {
            skipped.extend(passed_on(db, file, function, 0).iter().map(|it| it.0));
        }
        _ => {}
    });
    let mut always = Vec::new();
    for statement in body {
        match statement {
            Statement::Function(it) if !passed_on(db, file, it, 0).is_empty() => {
                found.readers.push(it.name.clone())
            }
            Statement::Assign { targets, value: Some(value), .. } => {
                let name = targets.first().and_then(Expr::dotted);
                found.readers.extend(name.filter(|_| made_by(db, file, value).is_some()));
                always.push(value.at);
            }
            _ => {}
        }
    }
    each_expr(body, &mut |expr| {
        match &expr.kind {
            ExprKind::Binary(left, operator, _)
                if ["or", "and", "==", "!=", "is", "is not", "in"].contains(&operator.as_str()) =>
            {
                tested.push(left.at)
            }
            ExprKind::Choice(parts) => tested.push(parts[0].at),
            ExprKind::Not(inner) => tested.push(inner.at),
            ExprKind::Named(_, inner) if tested.contains(&expr.at) => tested.push(inner.at),
            _ => {}
        }
        let Some(access) = access(db, file, expr, 0).filter(|_| !skipped.contains(&expr.at)) else {
            return;
        };
        let Some(name) = constant(db, file, access.name) else {
            found.has_unnamed = true;
            return;
        };
        let text = file.text(db).unwrap_or_default();
        let At { start, end } = access.name.at;
        let offset = text.get(start as usize..end as usize).and_then(|it| it.find(name));
        let at = offset.map_or(access.name.at, |it| At {
            start: start + it as u32,
            end: start + (it + name.len()) as u32,
        });
        let has_fallback = access.has_default || !access.raises && tested.contains(&expr.at);
        if access.raises && !has_fallback && always.contains(&expr.at) {
            found.required.push(name.to_owned());
        }
        found.reads.push(Read { name: name.to_owned(), place: place(file, at), has_fallback });
    });
    found
}

fn access<'a>(db: &'a dyn Db, file: File, expr: &'a Expr, depth: usize) -> Option<Access<'a>> {
    let is_environ = |it: &Expr| installed(db, file, it).as_deref() == Some("os.environ");
    let (callee, arguments) = match &expr.kind {
        ExprKind::Item(object, name) if is_environ(object) => {
            return Some(Access { name, has_default: false, raises: true });
        }
        ExprKind::Binary(name, operator, object)
            if operator.ends_with("in") && is_environ(object) =>
        {
            return Some(Access { name, has_default: true, raises: false });
        }
        ExprKind::Call(callee, arguments) => (callee, arguments),
        _ => return None,
    };
    let name = &arguments
        .first()
        .filter(|it| it.name.as_deref().is_none_or(|it| ["key", "var", "name"].contains(&it)))?
        .value;
    let has_argument = |position: usize| {
        let is_it = |(at, it): (usize, &Argument)| {
            it.name.as_deref().map_or(at == position, |it| it == "default")
        };
        arguments.iter().enumerate().any(is_it)
    };
    match installed(db, file, callee).as_deref() {
        Some("os.getenv" | "os.environ.get") => {
            return Some(Access { name, has_default: has_argument(1), raises: false });
        }
        Some(DECOUPLE) => return Some(Access { name, has_default: has_argument(1), raises: true }),
        Some(_) => return None,
        None => {}
    }
    // Following every call of a file to its definition would parse much of the project.
    let is_variable = |it: &str| {
        it.contains(char::is_uppercase)
            && it.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
    };
    let written = callee.dotted()?;
    let is_local =
        || declaration(db, file, written.split('.').next().unwrap_or_default()).is_some();
    if !name.as_str().map_or_else(is_local, is_variable) {
        return None;
    }
    let Target::Defined(home, path) = lookup(db, file, &written)? else { return None };
    let (object, method) = path.split_once('.').unwrap_or((&path, ""));
    match declaration(db, home, object)?.0 {
        Statement::Assign { value: Some(value), .. } => {
            let (maker, scheme) = made_by(db, home, value)?;
            let is_in_scheme = scheme.iter().any(|it| {
                it.name.is_some()
                    && it.name.as_deref() == name.as_str()
                    && matches!(it.value.kind, ExprKind::List(_))
            });
            let has_default = has_argument(default_position(&maker, method)?) || is_in_scheme;
            Some(Access { name, has_default, raises: true })
        }
        Statement::Function(function) if method.is_empty() && depth < MAX_HELPERS => {
            let inside = passed_on(db, home, function, depth + 1);
            let has_default = arguments.len() > 1 || inside.iter().any(|it| it.1);
            (!inside.is_empty()).then_some(Access { name, has_default, raises: false })
        }
        _ => None,
    }
}

/// The reads in `function` whose names come from its first parameter, each with whether it has a default.
fn passed_on(db: &dyn Db, file: File, function: &Function, depth: usize) -> Vec<(At, bool)> {
    let mut found = Vec::new();
    let Some(parameter) = function.parameters.first() else { return found };
    each_expr(&function.body, &mut |expr| {
        let name = match &expr.kind {
            ExprKind::Call(_, arguments) => arguments.first().map(|it| &it.value),
            ExprKind::Item(_, name) | ExprKind::Binary(name, ..) => Some(&**name),
            _ => None,
        };
        if name.is_some_and(|it| matches!(&it.kind, ExprKind::Name(it) if *it == parameter.name)) {
            found.extend(access(db, file, expr, depth).map(|it| (expr.at, it.has_default)));
        }
    });
    found
}

/// The maker that `value` calls, and its arguments.
fn made_by<'a>(db: &dyn Db, file: File, value: &'a Expr) -> Option<(String, &'a [Argument])> {
    let ExprKind::Call(callee, arguments) = &value.kind else { return None };
    Some((installed(db, file, callee).filter(|it| MAKERS.contains(&it.as_str()))?, arguments))
}

/// The path of what `expr` names in `os` or in one of the libraries, by the file's own imports.
fn installed(db: &dyn Db, file: File, expr: &Expr) -> Option<String> {
    let written = expr.dotted()?;
    let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
    let known = imported(db, file).iter().find(|it| it.0 == first);
    // Settings often take `os` from another module, through a star.
    known.map(|it| format!("{}{rest}", it.1)).or_else(|| (first == "os").then(|| written.clone()))
}

#[salsa::tracked]
fn imported(db: &dyn Db, file: File) -> Vec<(String, String)> {
    let mut found = Vec::new();
    each_statement(&module(db, file).body, &mut |statement| {
        let Statement::Import(all) = statement else { return };
        for it in all.iter().filter(|it| it.module == "os" || WORDS.contains(&it.module.as_str())) {
            let path =
                it.name.as_ref().map_or(it.module.clone(), |name| format!("{}.{name}", it.module));
            found.push((it.local().to_owned(), path));
        }
    });
    found
}

/// A string, or a top-level constant that holds one.
fn constant<'a>(db: &'a dyn Db, file: File, expr: &'a Expr) -> Option<&'a str> {
    let named = || {
        let Target::Defined(home, name) = lookup(db, file, &expr.dotted()?)? else { return None };
        let Statement::Assign { value, .. } = declaration(db, home, &name)?.0 else { return None };
        value.as_ref()?.as_str()
    };
    expr.as_str().or_else(named).filter(|it| !it.is_empty())
}

/// Where a method of such an object takes its default. `None` if it reads no variable.
pub(super) fn default_position(maker: &str, method: &str) -> Option<usize> {
    match method {
        "read_env" | "prefixed" | "seal" | "dump" | "add_parser" | "parser_for" | "parse_value" => {
            None
        }
        _ if method.ends_with("_config") => None,
        "" | "list" | "tuple" | "dict" | "get_value" if maker.starts_with("environ.") => Some(2),
        _ => Some(1),
    }
}
