//! From routers to routes with their full URLs.

use std::collections::BTreeSet;

use agentsmap_code::machine::{Argument, Lazy, Machine, Text, Value};
use agentsmap_code::usage::{Handler, Usage, Use};
use agentsmap_db::{File, Notes, Place, project};
use agentsmap_protocol::{Method, Middleware, Route, RouteKind, Section};
use agentsmap_text::cell;

use super::description::{Description, Hooks, Order};
use super::paths::{join, urls};
use super::routers::{Routers, Step, StepKind};
use crate::routing::{Pattern, RouteMatch};
use crate::{Db, Served};

const MAX_ROUTES: usize = 20_000;

/// What a trace has found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Table {
    /// In the order in which the program adds them.
    pub declared: Vec<Declared>,
    pub middleware: Vec<(Middleware, Place)>,
    /// The file that makes each server. A program may listen on several ports.
    pub servers: Vec<File>,
    /// There may be routes that were not found.
    pub is_partial: bool,
    /// Code that is not read answers some URLs.
    pub has_opaque_part: bool,
    /// The files that it loads by their folder, without importing them.
    pub loaded: Vec<File>,
}

/// One call that adds a route, for one method and URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Declared {
    pub url: String,
    /// `None` if they are not known.
    pub methods: Option<Vec<Method>>,
    pub handler: Handler,
    pub is_conditional: bool,
    pub defaults: Vec<String>,
    /// Its place among [`Table::servers`].
    pub server: usize,
    /// It answers every request that its URL matches: no pattern narrows it, and it cannot pass one on.
    pub is_final: bool,
}

/// What lies between a server's root and one of its routers.
#[derive(Clone, Default)]
struct Way {
    prefix: Text,
    is_conditional: bool,
    /// Middleware, each with the path below which it applies.
    middleware: Vec<(String, Use)>,
    routers: Vec<usize>,
}

pub(super) struct Flattener<'a, 'db> {
    pub machine: &'a mut Machine<'db>,
    pub description: &'static Description,
    pub routers: &'a Routers<'db>,
    pub table: &'a mut Table,
}

impl<'db> Flattener<'_, 'db> {
    pub fn add_root(&mut self, router: usize, prefix: Text) {
        self.add_router(router, None, Way { prefix, ..Way::default() });
    }

    fn add_router(&mut self, router: usize, count: Option<usize>, mut way: Way) {
        if way.routers.contains(&router)
            || self.table.declared.len() > MAX_ROUTES
            || self.machine.descend(|_| ()).is_none()
        {
            return;
        }
        way.routers.push(router);
        let routers = self.routers;
        let all = &routers.all[router].steps;
        let mut steps: Vec<&Step<'db>> = all[..count.unwrap_or(all.len())].iter().collect();
        let has_routes = |step: &Step<'_>| match step.kind {
            StepKind::Route { .. } => true,
            StepKind::Middleware { .. } => false,
            StepKind::Mount { router, .. } => routers.count_routes(router) > 0,
        };
        if self.description.hooks == Hooks::All {
            steps.sort_by_cached_key(|step| has_routes(step));
        }
        for step in steps {
            let (path, is_conditional) =
                (join(&way.prefix, &step.path), way.is_conditional || step.is_conditional);
            match &step.kind {
                StepKind::Route { methods, middleware, handler } => {
                    let (usage, is_final) = self.usage(&way, &path, middleware, handler.as_ref());
                    let declared = Declared::new(self.machine.place(step.at), usage, &path);
                    let declared = Declared {
                        is_conditional,
                        is_final,
                        server: self.table.servers.len(),
                        ..declared
                    };
                    self.table.add(
                        &declared,
                        &path,
                        methods.as_deref(),
                        self.description.is_strict,
                    );
                }
                StepKind::Mount { router, steps, .. } if has_routes(step) => {
                    self.add_router(
                        *router,
                        *steps,
                        Way { prefix: path, is_conditional, ..way.clone() },
                    );
                }
                StepKind::Mount { source: function, .. } => {
                    function
                        .iter()
                        .for_each(|it| self.add_middleware(&mut way, it, None, step, &path));
                }
                StepKind::Middleware { function, plugin } => {
                    self.add_middleware(&mut way, function, plugin.clone(), step, &path)
                }
            }
        }
    }

    /// What runs for the whole app is listed once. Anything narrower is a wrapper of the routes below it.
    fn add_middleware(
        &mut self,
        way: &mut Way,
        function: &Argument<'db>,
        plugin: Option<Use>,
        step: &Step<'db>,
        path: &Text,
    ) {
        let used = plugin.or_else(|| self.machine.use_of(function.source?));
        let scope =
            path.text.trim_end_matches(|it: char| it.is_alphanumeric() && path.text.contains('*'));
        let scope = scope.trim_end_matches(['*', '/']);
        let is_everywhere = way.routers.len() == 1
            && step.path.text.trim_start_matches('/').split('*').next() == Some("");
        let is_error_handler =
            matches!(&function.value, Value::Function(it, _) if it.parameters.len() == 4);
        if is_error_handler {
            return;
        } else if !is_everywhere {
            way.middleware.extend(used.clone().map(|used| (scope.to_owned(), used)));
        }
        if way.routers.len() == 1 {
            let matcher = if is_everywhere {
                Vec::new()
            } else {
                urls(&path.text, false).into_iter().map(|it| it.0).collect()
            };
            self.table.add_middleware(self.machine, used, step.at, Some(matcher));
        }
    }

    fn usage(
        &mut self,
        way: &Way,
        path: &Text,
        middleware: &[Argument<'db>],
        handler: Option<&Argument<'db>>,
    ) -> (Usage, bool) {
        let applies = |scope: &str| {
            let mut segments = path.text.split('/');
            scope
                .split('/')
                .all(|it| segments.next().is_some_and(|own| own == it || it.starts_with(':')))
        };
        let above =
            way.middleware.iter().filter(|(scope, _)| applies(scope)).map(|(_, used)| used.clone());
        let mut wrappers: Vec<Use> = above.collect();
        wrappers.extend(middleware.iter().filter_map(|it| self.machine.use_of(it.source?)));
        let (mut usage, parameters) = handler
            .and_then(|it| it.source)
            .map(|it| self.machine.usage_of(it))
            .unwrap_or_default();
        usage.wrappers.splice(..0, wrappers);
        usage.wrappers.dedup_by(|a, b| a.name == b.name);
        (usage, parameters.is_some_and(|count| count < self.description.next_position))
    }
}

impl Declared {
    pub fn new(place: Place, usage: Usage, path: &Text) -> Self {
        let mut defaults = path.defaults.clone();
        defaults.sort();
        defaults.dedup();
        let handler = Handler { name: String::new(), method: None, place, usage };
        Self {
            url: String::new(),
            methods: None,
            handler,
            is_conditional: false,
            defaults,
            server: 0,
            is_final: false,
        }
    }

    pub fn file(&self) -> File {
        self.handler.place.file
    }
}

impl Table {
    /// Adds `declared` for each URL that `path` stands for. An empty list of methods means any.
    pub fn add(
        &mut self,
        declared: &Declared,
        path: &Text,
        methods: Option<&[Method]>,
        is_strict: bool,
    ) {
        let each: Vec<Option<Method>> = match methods {
            None | Some([]) => vec![None],
            Some(methods) => methods.iter().copied().map(Some).collect(),
        };
        for (url, is_narrowed) in urls(&path.text, is_strict) {
            self.declared.extend(each.iter().map(|&method| Declared {
                url: url.clone(),
                methods:
                    methods.map(|_| method.map_or(Method::STANDARD.into(), |method| vec![method])),
                handler: Handler { method, ..declared.handler.clone() },
                is_final: declared.is_final && !is_narrowed,
                ..declared.clone()
            }));
        }
    }

    pub fn add_middleware<'db>(
        &mut self,
        machine: &Machine<'db>,
        used: Option<Use>,
        at: Lazy<'db>,
        matcher: Option<Vec<String>>,
    ) {
        let place = machine.place(at);
        let home = used.as_ref().and_then(|it| it.definition.file()).unwrap_or(place.file);
        let file = project::relative(machine.db, home).clone();
        let middleware =
            Middleware { name: used.map(|it| it.name), file, summary: None, plugin: None, matcher };
        if self.middleware.last().is_none_or(|(last, _)| *last != middleware) {
            self.middleware.push((middleware, place));
        }
    }

    /// One route for each URL and file, in the order of the URLs.
    pub fn routes(&self, db: &dyn Db, notes: &mut Notes) -> Vec<Route> {
        let mut sorted: Vec<&Declared> = self.declared.iter().collect();
        sorted.sort_by_cached_key(|it| {
            (&it.url, project::rank(db, project::relative(db, it.file())), it.is_conditional)
        });
        let alike = sorted.chunk_by(|a, b| {
            (&a.url, a.file(), a.is_conditional) == (&b.url, b.file(), b.is_conditional)
        });
        let route = |all: &[&Declared]| {
            let methods: Option<Vec<Vec<Method>>> =
                all.iter().map(|it| it.methods.clone()).collect();
            let mut methods = methods.map(|it| it.concat());
            methods.iter_mut().for_each(|it| {
                it.sort();
                it.dedup();
            });
            for places in all.chunk_by(|a, b| a.handler.place == b.handler.place) {
                notes.define(Section::Routes, &all[0].url, places[0].handler.place.clone());
            }
            let file = project::relative(db, all[0].file()).clone();
            let route = Route::new(file, all[0].url.clone(), methods, RouteKind::Api);
            Route { conditional: all[0].is_conditional, defaults: all[0].defaults.clone(), ..route }
        };
        alike.map(route).collect()
    }

    pub fn served(&self) -> Vec<Served<'_>> {
        self.declared
            .iter()
            .map(|it| Served { name: it.url.clone(), file: it.file(), handler: &it.handler })
            .collect()
    }

    /// Those of `routes` that a request for `path` can reach, each with the methods that do.
    pub fn find<'db>(
        &self,
        db: &dyn Db,
        routes: &'db [Route],
        path: &str,
        description: &Description,
    ) -> Vec<RouteMatch<'db>> {
        let path =
            if description.is_strict && path != "/" { path } else { path.trim_end_matches('/') };
        let matching = self.declared.iter().filter_map(|declared| {
            // A final `*` also matches nothing, at least after a slash.
            let url = if declared.url.ends_with('*') {
                format!("{}?", declared.url)
            } else {
                declared.url.clone()
            };
            let pattern = Pattern::parse(&url, "");
            let has_slash = declared.url.len() > 1 && declared.url.ends_with('/');
            let params = pattern.capture(if has_slash { path.strip_suffix('/')? } else { path })?;
            Some((pattern.rank(), declared, params))
        });
        let mut matching: Vec<_> = matching.collect();
        if description.order == Order::MostSpecific {
            matching.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let (mut found, mut taken) = (Vec::<RouteMatch<'db>>::new(), Vec::new());
        for (_, declared, params) in matching {
            let mut methods = declared.methods.clone();
            methods
                .iter_mut()
                .for_each(|it| it.retain(|method| !taken.contains(&(declared.server, *method))));
            if !declared.is_conditional
                && (declared.is_final || description.order == Order::MostSpecific)
            {
                taken.extend(methods.iter().flatten().map(|method| (declared.server, *method)));
            }
            let file = project::relative(db, declared.file());
            let route = routes.iter().find(|it| {
                it.url == declared.url
                    && it.file == *file
                    && it.conditional == declared.is_conditional
            });
            let Some(route) = route.filter(|_| methods.as_ref().is_none_or(|it| !it.is_empty()))
            else {
                continue;
            };
            match found.iter_mut().find(|it| std::ptr::eq(it.route, route)) {
                Some(earlier) => {
                    earlier.methods.iter_mut().for_each(|it| it.extend(methods.iter().flatten()))
                }
                None => found.push(RouteMatch { route, methods, params }),
            }
        }
        found
    }
}

/// What a reader of `routes` must know besides.
pub(crate) fn remarks(routes: &[Route], is_partial: bool) -> Vec<String> {
    let defaults: BTreeSet<String> =
        routes.iter().flat_map(|it| &it.defaults).map(|it| cell::code(it)).collect();
    let defaults = Vec::from_iter(defaults).join(", ");
    let has_unknown = routes.iter().any(|it| it.url.contains(Route::UNKNOWN_PART));
    let remarks = [
        (!defaults.is_empty()).then(|| format!("URLs use the default of {defaults}.")),
        has_unknown.then(|| {
            format!("`{}` is a part of a URL that the source does not show.", Route::UNKNOWN_PART)
        }),
        is_partial.then(|| {
            "The list may be partial: some of the set-up could not be followed.".to_owned()
        }),
    ];
    remarks.into_iter().flatten().collect()
}
