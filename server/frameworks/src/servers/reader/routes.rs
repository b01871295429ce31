//! Calls that add a route.

use agentsmap_code::machine::{Argument, Lazy, Site, Text, Value};
use agentsmap_protocol::Method;

use super::state::Reader;
use crate::servers::description::Arguments;
use crate::servers::paths;
use crate::servers::routers::{Handle, Piece, Route, StepKind};

impl<'db> Reader<'_, 'db> {
    /// `None` if the call adds no route, as Express's `get("port")` does not.
    pub(super) fn route(
        &mut self,
        handle: &Handle,
        methods: Option<Vec<Method>>,
        arguments: &[Argument<'db>],
        site: &Site<'db>,
    ) -> Option<()> {
        let arguments = self.unnamed(arguments);
        let first = arguments.first()?;
        let (paths, rest) = match &handle.paths {
            Some((paths, _)) => (paths.clone(), arguments),
            None if self.description.repeats_paths && self.is_function(&first.value) => {
                let last = self.routers.all[handle.router].last_paths.clone();
                (if last.is_empty() { vec![Text::of("/")] } else { last }, arguments)
            }
            None => (
                self.paths(first.value.clone()),
                Some(&arguments[1..]).filter(|rest| !rest.is_empty())?,
            ),
        };
        self.routers.all[handle.router].last_paths.clone_from(&paths);
        let mut route = self.new_route(methods);
        let (options, handler) = match (self.description.arguments, rest) {
            (Arguments::OptionsThenHandler, [options, handler, ..])
            | (Arguments::HandlerThenOptions, [handler, options, ..]) => {
                (Some(&options.value), Some(handler.clone()))
            }
            (
                Arguments::OptionsThenHandler,
                [options @ Argument { value: Value::Object(_), .. }],
            ) => (Some(&options.value), self.property(&options.value, "handler")),
            (Arguments::Functions, _) => {
                self.read_chain(rest, &mut route);
                (None, None)
            }
            _ => (None, rest.first().cloned()),
        };
        options.into_iter().for_each(|it| self.read_options(handle, it, &mut route));
        route.handler = route.handler.or(handler.map(Piece::from));
        let at = first.source.map_or(site.call, |source| self.machine.passed_from(source));
        self.add_routes(handle, route, &paths, (at, site));
        Some(())
    }

    /// The handler is the first function that cannot pass a request on, or else the last.
    fn read_chain(&mut self, arguments: &[Argument<'db>], route: &mut Route<'db>) {
        let mut chain = self.pieces(arguments);
        chain.retain(|it| !self.is_error_handler(it));
        let is_end =
            |it: &Piece<'db>| self.description.cannot_pass(self.machine.arity(&it.argument.value));
        if let Some(end) = chain.iter().position(|it| it.is_sure && is_end(it)) {
            chain.truncate(end + 1);
        }
        route.handler = chain.pop();
        chain.retain(|it| !is_end(it));
        route.middleware = chain;
        let source = route.handler.as_ref().and_then(|it| it.argument.source);
        if source.is_some_and(|it| self.machine.is_spread(it)) {
            route.doubt = Some(format!("{} could not be followed", self.quoted(source)));
        }
    }

    pub(super) fn is_error_handler(&self, piece: &Piece<'db>) -> bool {
        self.description.has_error_handlers && self.machine.arity(&piece.argument.value) == Some(4)
    }

    pub(super) fn described_route(
        &mut self,
        handle: &Handle,
        arguments: &[Argument<'db>],
        site: &Site<'db>,
    ) {
        let Some(first) = arguments.first() else { return };
        // `createRoute` gives back what it is given.
        let made = self
            .machine
            .foreign_call(&first.value)
            .and_then(|(_, call)| call.arguments.first().cloned());
        let options = self.machine.force(made.map_or(first.value.clone(), |it| it.value));
        let (method, url) =
            (self.machine.get(&options, "method"), self.machine.get(&options, "url"));
        let has_url = !matches!(url, Value::Nothing | Value::Unknown);
        let path = if has_url { url } else { self.machine.get(&options, "path") };
        let paths: Vec<Text> = self.paths(path).iter().map(paths::of_openapi).collect();
        let methods = self.methods(method);
        let mut route = self.new_route(methods);
        self.read_options(handle, &options, &mut route);
        let handler = arguments.get(1).cloned().or_else(|| self.property(&options, "handler"));
        route.handler = handler.map(Piece::from);
        self.add_routes(handle, route, &paths, (first.source.unwrap_or(site.call), site));
    }

    fn new_route(&self, methods: Option<Vec<Method>>) -> Route<'db> {
        Route {
            methods,
            has_both_spellings: self.description.index_option.is_some(),
            ..Route::default()
        }
    }

    fn add_routes(
        &mut self,
        handle: &Handle,
        mut route: Route<'db>,
        paths: &[Text],
        (at, site): (Lazy<'db>, &Site<'db>),
    ) {
        if let Some(unread) = route.middleware.iter().find(|it| !it.is_read) {
            route.doubt =
                Some(format!("{} could not be followed", self.quoted(unread.argument.source)));
        }
        for path in paths {
            let doubt = route.doubt.clone().or_else(|| self.doubt_of_path(handle, path));
            self.add_step(
                handle,
                StepKind::Route(Route { doubt, ..route.clone() }),
                path,
                at,
                site,
            );
        }
    }

    /// Why a route or a mount at this path may not be where it seems to be.
    pub(super) fn doubt_of_path(&self, handle: &Handle, path: &Text) -> Option<String> {
        if handle.made_by_unknown {
            return Some("a router comes from a method that is not understood".to_owned());
        }
        let lacks_slash =
            self.description.needs_slash && path.text.starts_with(char::is_alphanumeric);
        lacks_slash.then(|| "a path starts with no slash".to_owned())
    }
}
