//! What a viewset tells its router: the parameter of an item, and its extra actions.

use std::rc::Rc;

use agentsmap_db::File;
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Text, Value};
use agentsmap_python::syntax::Statement;

use super::classes::Actions;
use super::decorators::methods_in;
use super::reader::Reader;

/// A method under `@action`.
pub(super) struct Extra {
    pub is_detail: bool,
    pub path: Text,
    pub actions: Actions,
    pub permissions: Option<Value>,
}

impl Reader<'_> {
    /// The pattern of the parameter that names one item. `start` goes before its name.
    pub fn lookup(&mut self, viewset: Value, start: &str, uses_regex: bool) -> String {
        let mut text = |name: &str| {
            let value = self.option(viewset, name).filter(|it| *it != Value::NONE)?;
            Some(self.machine.text(value).text)
        };
        let name = text("lookup_url_kwarg").or_else(|| text("lookup_field"));
        let name = name.map_or("pk".to_owned(), |it| it.replace(Text::GAP, "key"));
        let pattern = text("lookup_value_regex").filter(|it| [".+", ".*"].contains(&it.as_str()));
        match uses_regex {
            true => format!("(?P<{start}{name}>{})", pattern.as_deref().unwrap_or("[^/.]+")),
            false => format!("<{start}{name}>"),
        }
    }

    pub fn extras(&mut self, class: Value, file: File) -> Vec<Extra> {
        let classes =
            self.machine.lineage(class).into_iter().filter_map(|it| self.machine.class(it));
        let mut names: Vec<Rc<str>> = classes.flat_map(|it| self.machine.names(it.scope)).collect();
        names.sort();
        names.dedup();
        let mut extras = Vec::new();
        for name in names {
            let Some((owner, method)) = self.machine.inherited(class, &name) else { continue };
            let (layers, _) = self.machine.undecorated(method);
            let made = |it: Value| {
                self.machine
                    .call_of(it)
                    .filter(|it| self.machine.is(it.callee, "rest_framework", "action"))
            };
            let found = layers.iter().enumerate().find_map(|(at, it)| {
                // A project's own decorator may return what `action` does.
                let call =
                    made(it.decorator).or_else(|| made(self.machine.call_of(it.result)?.callee))?;
                Some((at, call))
            });
            let Some((position, call)) = found else { continue };
            let given = |position, name: &str| {
                call.arguments.get(position, name).filter(|it| *it != Value::NONE)
            };
            let methods = given(0, "methods")
                .map_or(Some(vec![Method::Get]), |it| methods_in(&self.machine, it));
            let is_detail = given(1, "detail").and_then(|it| self.machine.truth(it));
            let is_kept = layers[..position].iter().all(|it| self.keeps_attributes(it));
            let Some((methods, is_detail)) = methods.zip(is_detail).filter(|_| is_kept) else {
                self.site.table.doubt(file, format!("the action `{name}` could not be determined"));
                continue;
            };
            let path = given(2, "url_path").map_or(Text::plain(&*name), |it| self.machine.text(it));
            let mut actions: Actions =
                methods.into_iter().map(|it| (it, name.to_string())).collect();
            actions.extend(self.mapped(owner, &name));
            let permissions = call.arguments.named("permission_classes");
            extras.push(Extra { is_detail, path, actions, permissions });
        }
        extras
    }

    /// The methods of `class` that stand under `@action.mapping.post` and its like.
    fn mapped(&self, class: Value, action: &str) -> Actions {
        let (start, mut found) = (format!("{action}.mapping."), Vec::new());
        for statement in self.machine.class(class).map_or(&[][..], |it| &it.syntax.body) {
            if let Statement::Function(function) = statement {
                let written = function.decorators.iter().filter_map(|it| it.dotted());
                let methods = written
                    .filter_map(|it| Method::named(&it.strip_prefix(&start)?.to_uppercase()));
                found.extend(methods.map(|it| (it, function.name.clone())));
            }
        }
        found
    }
}
