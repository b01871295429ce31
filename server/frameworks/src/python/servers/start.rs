//! Where the program starts: the modules that make an app, and the factories that nothing calls.

use agentsmap_db::{File, project};
use agentsmap_index::has_phrase;
use agentsmap_python::imports::loads;
use agentsmap_python::machine::{Arguments, Machine};
use agentsmap_python::module;
use agentsmap_python::syntax::{Expr, ExprKind, Function, Statement, each_expr};

use super::dialect::Dialect;
use crate::Db;
use crate::python::project::sources_with;

/// The modules that servers and `flask run` are usually pointed at.
const STARTS: &[&str] =
    &["main.py", "app.py", "wsgi.py", "asgi.py", "run.py", "server.py", "__main__.py"];
/// How many subclasses and factories are followed from the framework's own class.
const MAX_MAKERS: usize = 24;

/// Runs the program, and gives the files that have set-up code. There are none if it makes no app.
pub(super) fn run<'db>(
    db: &'db dyn Db,
    machine: &mut Machine<'db>,
    root: File,
    dialect: &Dialect,
) -> Vec<File> {
    let with = |word: &str| {
        let mut files = sources_with(db, root, &[word]);
        let is_sample = |it: &str| ["docs", "examples"].contains(&it);
        files.retain(|it| !project::in_app(db, root, it.path(db)).split('/').any(is_sample));
        files
    };
    let mut makers: Vec<&str> = vec![dialect.title];
    let (mut entries, mut factories) = (Vec::new(), Vec::<(File, &Function)>::new());
    for index in 0..MAX_MAKERS {
        let Some(&maker) = makers.get(index) else { break };
        let mentions =
            |it: &File| ['(', ')'].iter().any(|end| has_phrase(db, *it, &format!("{maker}{end}")));
        for file in with(maker).into_iter().filter(mentions) {
            for statement in &module(db, file).body {
                let made = match statement {
                    Statement::Class(it)
                        if it.arguments.iter().any(|it| is_named(&it.value, maker)) =>
                    {
                        &it.name
                    }
                    _ if !calls(statement, maker) => continue,
                    Statement::Class(it) => &it.name,
                    Statement::Function(it) => {
                        factories.push((file, it));
                        &it.name
                    }
                    _ => {
                        entries.push(file);
                        continue;
                    }
                };
                makers.extend(
                    (!makers.contains(&made.as_str()) && made != "main").then_some(made.as_str()),
                );
            }
        }
    }
    if entries.is_empty() && factories.is_empty() {
        return Vec::new();
    }
    let all = with("");
    let adds_to_app = |it: &&File| {
        STARTS.contains(&it.name(db)) && loads(db, **it).iter().any(|it| entries.contains(it))
    };
    for &file in all.iter().filter(adds_to_app).chain(&entries) {
        machine.run(file);
    }
    // The outermost factory calls the others.
    for (file, factory) in factories.into_iter().rev() {
        call_once(machine, file, factory);
    }
    // A program's `main` may finish the app through a function beside it, so its routes are conditional.
    for &file in &entries {
        let is_used = |it: &&Function| with(&it.name).iter().any(|other| *other != file);
        for function in declaring_routes(&module(db, file).body).filter(is_used) {
            machine.conditionally(|machine| call_once(machine, file, function));
        }
    }
    // Code that was not followed may import the rest.
    let set_up: Vec<File> = all.into_iter().filter(|it| (dialect.setup.matters)(db, *it)).collect();
    for &file in &set_up {
        machine.conditionally(|machine| machine.run(file));
    }
    set_up
}

fn call_once<'db>(machine: &mut Machine<'db>, file: File, function: &Function) {
    let mut is_called = false;
    each_expr(&function.body, &mut |it| is_called |= machine.has_called(file, it.at));
    if !is_called {
        machine.run(file);
        if let Some(value) = machine.global(file, &function.name) {
            machine.call(value, Arguments::default(), file, function.at);
        }
    }
}

/// The plain functions that hold one with a decorator such as `@app.route(…)`.
fn declaring_routes(body: &[Statement]) -> impl Iterator<Item = &Function> {
    let functions = |body| {
        <[Statement]>::iter(body).filter_map(|it| match it {
            Statement::Function(function) => Some(&**function),
            _ => None,
        })
    };
    let is_method = |it: &Expr| matches!(&it.kind, ExprKind::Call(callee, _) if matches!(callee.kind, ExprKind::Attribute(..)));
    functions(body).filter(move |it| {
        it.decorators.is_empty()
            && functions(&it.body).any(|inner| inner.decorators.iter().any(is_method))
    })
}

fn calls(statement: &Statement, maker: &str) -> bool {
    let mut found = false;
    each_expr(std::slice::from_ref(statement), &mut |it| {
        found |= matches!(&it.kind, ExprKind::Call(callee, _) if is_named(callee, maker));
    });
    found
}

fn is_named(expr: &Expr, wanted: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) | ExprKind::Attribute(_, name) if name == wanted)
}
