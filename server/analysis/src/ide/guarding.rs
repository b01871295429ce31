//! The edit that wraps a handler as its neighbours are wrapped. It is made only where nothing is
//! left to choose: not the wrapper, its options, the handler's parameters or the import.

use std::ops::Range;

use agentsmap_code::definition::Definition;
use agentsmap_code::usage::Handler;
use agentsmap_code::{flow, module, resolve, span};
use agentsmap_db::{File, project};
use agentsmap_frameworks::apps;
use agentsmap_protocol::{RelativePath, Section, normalize};
use agentsmap_syntax::{BodyId, Expr, ExprKind, Imported, Origin};

use super::view::Ide;

/// The wrapper's name, and the text that takes the place of a range.
pub(super) struct Guarded {
    pub wrapper: String,
    pub range: Range<usize>,
    pub text: String,
}

impl<'db> Ide<'db> {
    /// For the route's handler whose name is at `name`.
    pub(super) fn guarded(self, file: File, name: &Range<usize>) -> Option<Guarded> {
        let db = self.db;
        let mut handlers = self.handlers_in(file, Section::Routes).into_iter();
        let own = handlers.find(|it| it.is_own && it.range == *name)?;
        let conventions = &apps::conventions(db, own.app, Section::Routes).conventions;
        let rule_of =
            |file: File| conventions.rule_for(&project::in_app(db, own.app.root, file.path(db)));
        let rule = rule_of(own.served.file)?;
        let [habit] = &rule.habits[..] else { return None };
        let neighbours = apps::handlers(db, own.app, Section::Routes);
        let neighbours: Vec<&Handler> = (neighbours.iter())
            .filter(|it| rule_of(it.file).is_some_and(|other| std::ptr::eq(other, rule)))
            .map(|it| it.handler)
            .filter(|it| !it.usage.wrappers.is_empty())
            .collect();
        let wrapper = &neighbours.first()?.usage.wrappers[0];
        let body = body_of(self.value_of(own.served.handler)?)?;
        let parameters = self.parameters(file, body);
        let mut fits = false;
        for other in &neighbours {
            let [only] = &other.usage.wrappers[..] else { return None };
            let inner =
                self.sole_argument(other).filter(|_| only.definition == wrapper.definition)?;
            // A wrapper may hand its handler other arguments than the framework does.
            let theirs = body_of(inner).map(|it| self.parameters(other.place.file, it));
            fits |= parameters.iter().all(|it| theirs.as_ref().is_some_and(|all| all.contains(it)));
        }
        if !fits || habit.has_kin || wrapper.name != habit.name || flow(db, file).is_partial {
            return None;
        }
        let (text, function) = (file.text(db)?, span(db, file, flow(db, file)[body].at));
        let wrapped = wrapped(text, &function, &own.served.handler.name, &wrapper.name)?;
        let (start, import) = match Definition::of_import(db, file, &wrapper.name) {
            Some(known) if known == wrapper.definition => (function.start, String::new()),
            _ if text.contains(&wrapper.name) => return None,
            _ => (self.start_of_imports(file)?, self.import(file, neighbours[0], &wrapper.name)?),
        };
        let text = import + text.get(start..function.start)? + &wrapped;
        Some(Guarded { wrapper: wrapper.name.clone(), range: start..function.end, text })
    }

    fn value_of(self, handler: &Handler) -> Option<&'db Expr> {
        let variable = flow(self.db, handler.place.file).top_level(&handler.name)?;
        let Origin::Value(value) = &variable.origin else { return None };
        (!variable.mutated).then_some(value)
    }

    /// The `f` of a handler that is written as `wrap(f)`.
    fn sole_argument(self, handler: &Handler) -> Option<&'db Expr> {
        let ExprKind::Result(id) = self.value_of(handler)?.kind else { return None };
        let call = flow(self.db, handler.place.file)[id].call();
        match (&call.callee.kind, &call.arguments[..]) {
            (ExprKind::Name(name), [only]) if *name == handler.usage.wrappers[0].name => Some(only),
            _ => None,
        }
    }

    /// Each name that a function's parameters bind, with its position and the keys that lead to it.
    fn parameters(self, file: File, function: BodyId) -> Vec<(&'db str, u32, &'db [String])> {
        let variables = flow(self.db, file).variables.iter();
        let bound = variables.filter_map(|it| match &it.origin {
            Origin::Parameter { body, position, path } if *body == function => {
                Some((it.name.as_str(), *position, &path[..]))
            }
            Origin::Rest { body, position } if *body == function => Some(("...", *position, &[])),
            _ => None,
        });
        bound.collect()
    }

    /// `None` if the file has no import, and opens with something that may have to stay first.
    fn start_of_imports(self, file: File) -> Option<usize> {
        let text = file.text(self.db)?;
        let Some(first) = module(self.db, file).imports.first() else {
            return text.starts_with(char::is_alphabetic).then_some(0);
        };
        let before = &text[..span(self.db, file, first.at).start];
        let later = before.rfind("\nimport").map(|at| at + 1);
        later.or(before.starts_with("import").then_some(0))
    }

    /// A line for `file` that imports `name` as the file of `model` does.
    fn import(self, file: File, model: &Handler, name: &str) -> Option<String> {
        let (db, model) = (self.db, model.place.file);
        let import = module(db, model).imports.iter().find(|it| it.local == name)?;
        let binding = match &import.imported {
            Imported::Name(it) if it == name => format!("{{ {name} }}"),
            Imported::Name(it) if it == "default" => name.to_owned(),
            _ => return None,
        };
        let mut specifier = import.specifier.clone();
        if specifier.starts_with('.') {
            let target = normalize(&model.folder(db).join(&specifier));
            specifier = RelativePath::between(file.folder(db), &target).to_string();
            if !specifier.starts_with("../") {
                specifier.insert_str(0, "./");
            }
        }
        let written = model.text(db)?;
        let quote = if written.contains(&format!("'{}'", import.specifier)) { '\'' } else { '"' };
        let end = if written.contains(&format!("{}{quote};", import.specifier)) { ";" } else { "" };
        let ending = agentsmap_text::line_ending(file.text(db)?.as_bytes());
        let is_same = !specifier.contains(['\'', '"', '\\'])
            && resolve::source(db, file, &specifier)
                == resolve::source(db, model, &import.specifier);
        is_same.then(|| format!("import {binding} from {quote}{specifier}{quote}{end}{ending}"))
    }
}

fn body_of(expr: &Expr) -> Option<BodyId> {
    if let ExprKind::Function(function) = &expr.kind { function.body } else { None }
}

/// What takes the place of the function, if that is exported as `name` in one of the two plain ways.
fn wrapped(text: &str, function: &Range<usize>, name: &str, wrapper: &str) -> Option<String> {
    let (before, own) = (text[..function.start].trim_end(), &text[function.clone()]);
    if before.ends_with(&format!("export const {name} =")) {
        return Some(format!("{wrapper}({own})"));
    }
    // A constant is not hoisted, and has no overloads.
    let mut code = before.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    (before.ends_with("export") && !code.any(|line| line.contains(name)))
        .then(|| format!("const {name} = {wrapper}({own});"))
}
