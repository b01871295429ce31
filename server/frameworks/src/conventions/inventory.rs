//! Each handler's wrappers and calls, as the inventory gives them.

use std::collections::BTreeMap;

use agentsmap_code::usage::{Usage, Use};
use agentsmap_db::{File, project};
use agentsmap_protocol::{App, Handler, Method, RelativePath, Section};
use rustc_hash::FxHashMap;

use crate::{Db, Served};

/// Gives the items of `section` what their handlers use.
pub(crate) fn describe(db: &dyn Db, handlers: &[Served<'_>], section: Section, app: &mut App) {
    let mut by_item: FxHashMap<(&str, File), Vec<&Served<'_>>> = FxHashMap::default();
    for served in handlers {
        by_item.entry((&served.name, served.file)).or_default().push(served);
    }
    let of = |name: &str, file: &RelativePath| {
        let file = File::behind(db, &file.under(project::root(db)));
        by_item.get(&(name, file)).into_iter().flatten().map(|it| it.handler).collect::<Vec<_>>()
    };
    if section == Section::Actions {
        for action in &mut app.actions {
            for found in of(&action.name, &action.file) {
                let found = handler(None, &found.usage);
                action.wrappers.extend(found.wrappers);
                action.maybe.extend(found.maybe);
                action.doubted |= found.doubted;
            }
        }
        return;
    }
    for route in app.routes.iter_mut().filter(|route| route.owner.is_none()) {
        let handlers = of(&route.url, &route.file).into_iter();
        route.handlers = handlers.map(|it| handler(it.method, &it.usage)).collect();
    }
}

fn handler(method: Option<Method>, usage: &Usage) -> Handler {
    let calls = || usage.calls.iter().filter(|it| it.is_direct && it.definition.file().is_some());
    let literals = |used: &Use, is_wrapper: bool| {
        let known =
            used.options.iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?)));
        let kept: BTreeMap<_, _> = known.filter(|it| is_wrapper || it.1.is_boolean()).collect();
        (!kept.is_empty()).then(|| (used.name.clone(), kept))
    };
    let of_wrappers = usage.wrappers.iter().filter_map(|it| literals(it, true));
    let wrappers: Vec<String> = usage.wrappers.iter().map(|it| it.name.clone()).collect();
    let mut maybe = Vec::new();
    for Use { name, .. } in &usage.maybe {
        if !wrappers.contains(name) && !maybe.contains(name) {
            maybe.push(name.clone());
        }
    }
    Handler {
        method,
        wrappers,
        maybe,
        doubted: usage.is_doubted,
        calls: calls().map(|it| it.name.clone()).collect(),
        options: of_wrappers.chain(calls().filter_map(|it| literals(it, false))).collect(),
    }
}
