//! The routes that a trace has found.

use std::collections::BTreeSet;

use agentsmap_code::machine::{Lazy, Machine, Text};
use agentsmap_code::usage::{Handler, Usage, Use};
use agentsmap_db::{Doubt, File, Notes, Place, project};
use agentsmap_protocol::{Method, Middleware, Route, RouteKind, Section};

use super::paths::urls;
use crate::prose::{code, prose};
use crate::{Db, Prose, Served};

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
    pub doubts: Vec<Doubt>,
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
    /// It takes only the requests with some header or host, so another route may share its URL.
    pub is_constrained: bool,
    /// It also answers with a slash after its URL.
    pub takes_slash: bool,
}

/// When middleware runs. The default is for every request.
#[derive(Default)]
pub(crate) struct Runs {
    pub paths: Vec<String>,
    pub is_conditional: bool,
    pub is_late: bool,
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
            is_constrained: false,
            takes_slash: false,
        }
    }

    /// The method of each row that a route with these methods has.
    pub fn each_method(methods: Option<&[Method]>) -> Vec<Option<Method>> {
        match methods {
            None | Some([]) => vec![None],
            Some(methods) => methods.iter().copied().map(Some).collect(),
        }
    }

    /// Its row for one URL and method. With `has_methods`, no method means any.
    pub fn at(&self, url: String, method: Option<Method>, has_methods: bool) -> Self {
        let methods = has_methods.then(|| method.map_or(Method::STANDARD.into(), |it| vec![it]));
        Self { url, methods, handler: Handler { method, ..self.handler.clone() }, ..self.clone() }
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
        for (url, is_narrowed) in urls(&path.text, is_strict) {
            self.declared.extend(Declared::each_method(methods).into_iter().map(|method| {
                Declared {
                    is_final: declared.is_final && !is_narrowed,
                    takes_slash: !is_strict,
                    ..declared.at(url.clone(), method, methods.is_some())
                }
            }));
        }
    }

    /// Says that something was not followed, so any URL may be served.
    pub fn doubt(&mut self, file: File, reason: String) {
        self.is_partial = true;
        self.note(file, reason);
    }

    /// Says what is not known of routes that are all listed.
    pub fn note(&mut self, file: File, reason: String) {
        let doubt = Doubt { section: Section::Routes, file, reason };
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    pub fn add_middleware<'db>(
        &mut self,
        machine: &Machine<'db>,
        used: Option<Use>,
        at: Lazy<'db>,
        runs: Runs,
    ) {
        let place = machine.place(at);
        let home = used.as_ref().and_then(|it| it.definition.file()).unwrap_or(place.file);
        let file = project::relative(machine.db, home).clone();
        let middleware = Middleware {
            matcher: Some(runs.paths),
            conditional: runs.is_conditional,
            late: runs.is_late,
            ..Middleware::new(used.map(|it| it.name), file)
        };
        if self.middleware.last().is_none_or(|(last, _)| *last != middleware) {
            self.middleware.push((middleware, place));
        }
    }

    /// One route for each URL and file, in the order of the URLs.
    pub fn routes(&self, db: &dyn Db, notes: &mut Notes) -> Vec<Route> {
        notes.doubts.extend_from_slice(&self.doubts);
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
}

/// What a reader of `routes` must know besides.
pub(crate) fn remarks(routes: &[Route], is_partial: bool) -> Vec<Prose> {
    let defaults: BTreeSet<&String> = routes.iter().flat_map(|it| &it.defaults).collect();
    let names = Prose::join(defaults.iter().map(|it| Prose::name(it)), ", ");
    let unknown = Route::UNKNOWN_PART;
    let has_unknown = routes.iter().any(|it| it.url.contains(Route::UNKNOWN_PART));
    let remarks = [
        (!defaults.is_empty()).then(|| prose!["URLs use the default of ", names, "."]),
        has_unknown.then(|| {
            prose![code!("{unknown}"), " is a part of a URL that the source does not show."]
        }),
        is_partial
            .then(|| prose!["The list may be partial: some of the set-up could not be followed."]),
    ];
    remarks.into_iter().flatten().collect()
}
