//! The patterns that DRF's routers, and those of drf-nested-routers, make of their viewsets.

use std::rc::Rc;

use agentsmap_db::{File, Place};
use agentsmap_protocol::Method;
use agentsmap_python::machine::{Arguments, Call, Machine, Object, Text, Value};
use agentsmap_python::place;

use super::classes::{Actions, View};
use super::reader::Reader;
use super::spelling::Prefix;
use super::viewsets::Extra;

const LIST: [(Method, &str); 2] = [(Method::Get, "list"), (Method::Post, "create")];
const DETAIL: [(Method, &str); 4] = [
    (Method::Get, "retrieve"),
    (Method::Put, "update"),
    (Method::Patch, "partial_update"),
    (Method::Delete, "destroy"),
];
/// A subclass that has one of these makes other URLs than DRF's routers do.
const REROUTING: [&str; 5] =
    ["routes", "get_routes", "get_lookup_regex", "get_method_map", "_get_dynamic_route"];
const MAX_NESTING: usize = 8;

struct Router<'db> {
    has_root: bool,
    uses_regex: bool,
    slash: Text,
    /// What a nested router puts before each prefix.
    parent: Text,
    list: Actions,
    detail: Actions,
    registered: Vec<Rc<Call<'db>>>,
    is_doubted: bool,
}

impl<'db> Reader<'db> {
    /// What a subclass's own `get_urls` gives, and the file of that.
    pub fn own_patterns(&mut self, router: Value) -> Option<(Value, File)> {
        let (_, method) = self.machine.inherited(router, "get_urls")?;
        let function = self.machine.function(method)?;
        let (file, at) = (function.file, function.syntax.at);
        Some((self.machine.call(method, Arguments::of(&[router]), file, at), file))
    }

    /// `urls` is the list that the router gave. What is registered after that is not in it.
    pub fn read_router(&mut self, value: Value, urls: Value, prefix: &Prefix, file: File) {
        let Some(router) = self.router(value, file, 0) else {
            return self.site.table.doubt(file, "a router's class is not known".to_owned());
        };
        let prefix =
            Prefix { is_doubted: prefix.is_doubted || router.is_doubted, ..prefix.clone() };
        for call in router.registered.iter().filter(|it| it.result < urls) {
            self.read_viewset(&router, call, &prefix.under(call.branch.is_conditional()));
        }
        if router.has_root {
            self.site.has_suffixes = true;
            if self.option(value, "include_root_view").is_none_or(|it| it == Value::TRUE) {
                let own = self.option(value, "APIRootView");
                let class = own.unwrap_or_else(|| {
                    self.machine.make_installed("rest_framework.routers.APIRootView")
                });
                let view = View::of(class);
                let endpoints = self.of_class(&view, &Place::start(file));
                self.add_routes(&prefix, endpoints);
            }
        }
    }

    /// An attribute that the project's code gives an object or a class.
    pub fn option(&mut self, object: Value, name: &str) -> Option<Value> {
        self.machine
            .assigned(object, name)
            .or_else(|| Some(self.machine.inherited(object, name)?.1))
    }

    fn router(&mut self, value: Value, file: File, depth: usize) -> Option<Router<'db>> {
        let lineage = self.machine.lineage(value);
        let installed = lineage.iter().filter(|it| self.machine.class(**it).is_none());
        let name = |it: &Value| {
            let name = self.machine.name_in(*it, "rest_framework.routers");
            name.or(self.machine.name_in(*it, "rest_framework_nested.routers")).map(str::to_owned)
        };
        let names: Vec<String> = installed.map(name).collect::<Option<_>>()?;
        let kind = names
            .iter()
            .find(|it| it.ends_with("SimpleRouter") || it.ends_with("DefaultRouter"))?;
        let (is_nested, calls) = (kind.starts_with("Nested"), self.calls_on(value));
        let made = calls.iter().find(|it| it.0 == "__init__").map(|it| it.1.clone());
        let made = self.machine.call_of(value).or(made).filter(|_| depth < MAX_NESTING)?;
        let flag = |position: usize, name: &str| {
            let given = made.arguments.get(position + if is_nested { 2 } else { 0 }, name);
            given.map_or(Some(true), |it| self.machine.truth(it))
        };
        let slash = flag(0, "trailing_slash")
            .map_or(Text::gap(), |it| Text::plain(if it { "/" } else { "" }));
        let actions =
            |all: &[(Method, &str)]| all.iter().map(|it| (it.0, it.1.to_owned())).collect();
        let mut router = Router {
            has_root: kind.ends_with("DefaultRouter"),
            uses_regex: flag(1, "use_regex_path")?,
            slash: self
                .machine
                .assigned(value, "trailing_slash")
                .map_or(slash, |it| self.machine.text(it)),
            parent: Text::default(),
            list: actions(&LIST),
            detail: actions(&DETAIL),
            registered: Vec::new(),
            is_doubted: false,
        };
        if is_nested {
            router.parent = self.nesting(&made, file, depth)?;
        }
        let own = REROUTING.iter().find(|it| self.option(value, it).is_some());
        let mut unknown = own.map(|it| (*it).to_owned());
        for call in self.machine.calls.clone() {
            let Some(chain) = chain(&self.machine, call.callee, value) else { continue };
            let given = call.arguments.get(0, "").unwrap_or(Value::UNKNOWN);
            match (chain.as_str(), self.actions_in(given)) {
                (".register", _) => router.registered.push(call),
                (
                    ".__init__"
                    | ".get_urls"
                    | ".get_default_basename"
                    | ".get_api_root_view"
                    | ".APIRootView.as_view",
                    _,
                ) => {}
                (".routes[0].mapping.update", Some(more)) => update(&mut router.list, more),
                (".routes[2].mapping.update", Some(more)) => update(&mut router.detail, more),
                (".registry.extend", _) => {
                    let other = self
                        .machine
                        .member(given)
                        .and_then(|it| self.router(it.0, file, depth + 1));
                    router
                        .registered
                        .extend(other?.registered.into_iter().filter(|it| it.result < call.result));
                }
                (other, _)
                    if other.starts_with(".urls.") || other.starts_with(".routes[0].name") => {}
                (other, _) => unknown = Some(other.trim_start_matches('.').to_owned()),
            }
        }
        if let Some(name) = unknown {
            router.is_doubted = true;
            self.site.table.doubt(file, format!("a router's `{name}` is not followed"));
        }
        Some(router)
    }

    /// The pattern of the parent's item, under which a nested router puts its own.
    fn nesting(&mut self, made: &Call<'db>, file: File, depth: usize) -> Option<Text> {
        let parent = self.router(made.arguments.get(0, "parent_router")?, file, depth + 1)?;
        let name = self.machine.string(made.arguments.get(1, "parent_prefix")?)?.to_owned();
        let lookup = self.machine.string(made.arguments.named("lookup")?)?.to_owned();
        let is_it = |it: &&Rc<Call<'db>>| {
            it.arguments.get(0, "prefix").and_then(|it| self.machine.string(it))
                == Some(name.as_str())
        };
        let viewset = parent.registered.iter().find(is_it)?.arguments.get(1, "viewset")?;
        let hole = self.lookup(viewset, &format!("{lookup}_"), parent.uses_regex);
        let slash = if name.is_empty() { "" } else { "/" };
        Some(parent.parent.with(format!("{}{name}{slash}{hole}/", parent.parent.text)))
    }

    fn read_viewset(&mut self, router: &Router<'db>, call: &Call<'db>, prefix: &Prefix) {
        let class = call.arguments.get(1, "viewset").unwrap_or(Value::UNKNOWN);
        let mut start = router.parent.clone();
        start.push(&self.machine.text(call.arguments.get(0, "prefix").unwrap_or(Value::UNKNOWN)));
        if !self.is_known_class(class) {
            let reason = "a viewset has a base from a package, which may add routes";
            self.site.table.doubt(call.file, reason.to_owned());
        }
        let hole = self.lookup(class, "", router.uses_regex);
        let extras = self.extras(class, call.file);
        for (is_detail, actions) in [(false, &router.list), (true, &router.detail)] {
            let actions =
                actions.iter().filter(|it| self.has_action(class, &it.1)).cloned().collect();
            let own = Extra { is_detail, path: Text::default(), actions, permissions: None };
            for extra in
                [&own].into_iter().chain(extras.iter().filter(|it| it.is_detail == is_detail))
            {
                let parts =
                    [start.text.as_str(), if is_detail { &hole } else { "" }, &extra.path.text];
                let path =
                    parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("/");
                let slash = if path.is_empty() { "" } else { &router.slash.text };
                let pattern =
                    if router.uses_regex { format!("^{path}{slash}$") } else { path + slash };
                let view = View {
                    class,
                    actions: Some(extra.actions.clone()),
                    permissions: extra.permissions,
                    allowed: None,
                };
                if !extra.actions.is_empty() {
                    let endpoints = self.of_class(&view, &place(call.file, call.at));
                    self.add_routes(
                        &prefix.then(&start.with(pattern), router.uses_regex),
                        endpoints,
                    );
                }
            }
        }
    }
}

fn update(actions: &mut Actions, more: Actions) {
    actions.retain(|it| more.iter().all(|other| other.0 != it.0));
    actions.extend(more);
}

/// How `value` is reached from `start`, as `.routes[0].mapping`.
fn chain(machine: &Machine<'_>, mut value: Value, start: Value) -> Option<String> {
    let mut steps = String::new();
    while value != start {
        let (object, step) = match machine.object(value) {
            Object::Attribute(object, name) => (*object, format!(".{name}")),
            Object::Item(object, index) => {
                (*object, format!("[{}]", machine.text(*index).text.replace(Text::GAP, "")))
            }
            _ => return None,
        };
        steps.insert_str(0, &step);
        value = object;
    }
    Some(steps)
}
