//! All that the tracer needs to know of one framework.

use std::hash::{Hash, Hasher};

use agentsmap_code::machine::{Machine, Site, Text};
use agentsmap_protocol::Method;

use super::paths;
use super::routers::Router;
use super::table::Table;

pub(crate) struct Description {
    pub title: &'static str,
    /// Its name in the inventory.
    pub key: &'static str,
    /// The first of these makes a package an app of this framework.
    pub packages: &'static [&'static str],
    pub makers: &'static [Maker],
    /// What the methods of a router do, besides those that are named after a method of HTTP.
    pub verbs: &'static [(&'static str, Verb)],
    /// The methods that change no route and no wrapper, and give the router back. Any method that is
    /// listed nowhere is a doubt.
    pub harmless: &'static [&'static str],
    /// The harmless methods that give something else.
    pub queries: &'static [&'static str],
    /// The members of a router that hold its routes.
    pub internals: &'static [&'static str],
    /// The options of a new router that change no route and no wrapper.
    pub harmless_options: &'static [&'static str],
    /// Those that change which URL reaches a route. Any other option is a doubt on no handler.
    pub url_options: &'static [&'static str],
    /// The harmless options of a route. `None` if the framework reads none but those that the tracer reads.
    pub harmless_route_options: Option<&'static [&'static str]>,
    /// The names of the hooks that cannot guard a handler.
    pub harmless_hooks: &'static [&'static str],
    /// The packages whose plugins add no route of the app's own.
    pub harmless_plugins: &'static [&'static str],
    pub arguments: Arguments,
    /// Puts a path below a prefix.
    pub join: fn(&Text, &Text) -> Text,
    pub order: Order,
    pub coverage: Coverage,
    /// A mount copies the routes that a router has by then, and no later ones.
    pub mounts_copy: bool,
    /// A hook may also run for earlier routes, which hold the router's list of hooks.
    pub shares_hook_lists: bool,
    /// `/a/` is another URL than `/a`.
    pub is_strict: bool,
    /// The options of a new router that say so, each with the value that makes it strict.
    pub strict_options: &'static [(&'static str, bool)],
    /// Each router has its own setting, where otherwise the app's holds.
    pub is_strict_per_router: bool,
    /// The option of a route at `/` that says whether it answers at its prefix with a slash, without, or both.
    pub index_option: Option<&'static str>,
    /// A path that starts with no slash matches nothing.
    pub needs_slash: bool,
    /// A function with four parameters gets only errors.
    pub has_error_handlers: bool,
    /// The number of parameters from which a handler may pass a request on.
    pub next_position: usize,
    /// The options of a route or a router that hold its middleware, in the order in which they run.
    pub middleware_options: &'static [&'static str],
    /// The option of a route that limits it to some headers or hosts.
    pub constraint_option: Option<&'static str>,
    /// Middleware for `/a` runs for that path alone. It takes `/a/*` to cover `/a` and what is below.
    pub has_exact_middleware: bool,
    /// The packages whose functions only mark the plugin that they are given as sharing its parent's scope.
    pub unscoped: &'static [&'static str],
    /// The packages that register each file of a folder as a plugin.
    pub autoload: &'static [&'static str],
    /// A router takes `{ prefix }` when it is made.
    pub has_prefix_option: bool,
    /// A route without a path takes that of the route before it.
    pub repeats_paths: bool,
    /// A function that is given to `use` is a plugin, and gets the router.
    pub uses_plugins: bool,
    /// The app has only middleware, and each router is a stack that it is given as middleware.
    pub stacks: Option<Stacks>,
    /// Adds routes that no call declares, given a root and the call that made it.
    pub extend: Option<for<'db> fn(&mut Machine<'db>, &Router<'db>, &Site<'db>, &mut Table)>,
}

/// The packages that put middleware together, where routers are stacks.
pub(crate) struct Stacks {
    /// The maker whose function takes `(path?, app or middleware)`.
    pub mounter: &'static str,
    /// Its function makes one middleware of a list.
    pub composer: &'static str,
}

/// A function or a class of a package that makes a router.
pub(crate) struct Maker {
    pub package: &'static str,
    /// The members and calls that lead to it, as in `a.b().c`. It is empty for the package itself.
    pub path: &'static str,
    /// What it makes can be served without being mounted.
    pub can_serve: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    /// `all(path, …handlers)`.
    AnyMethod,
    /// Another name for a method of HTTP.
    Method(Method),
    /// `register(paths, methods, handlers, options?)`.
    MethodsSecond,
    /// `prefix(path)`, which also holds for the routes that the router already has.
    Prefix,
    /// `on(methods, paths, …handlers)`.
    MethodsFirst,
    /// `route({ method, url, handler })`, or `openapi({ method, path }, handler)`.
    Described,
    /// `doc(path, …)`, which serves a document at GET.
    Document,
    /// `route(path)`, whose result takes the methods.
    Path,
    /// `use(path?, …middleware or routers)`.
    Use,
    /// `route(path, router)`.
    Mount,
    /// `basePath(path)`, whose result adds to the same router.
    Base,
    /// `register(plugin, { prefix })`.
    Plugin,
    /// `group(prefix, options?, callback)`.
    Group,
    /// `guard(options?, callback?)`.
    Guard,
    /// `(options?, function)`, which adds to this one of the `middleware_options`.
    Before(&'static str),
    /// A function that runs for each request to the app, wherever it is added.
    First,
    /// `as(scope)`, which lets the hooks so far reach further.
    Promote,
    /// `macro(definitions)`, which gives a meaning to options of routes.
    Macro,
    /// `param(name, function)`, which runs for the routes that have that parameter.
    Parameter,
    /// `set(name, value)`, or one that sets the name to this value.
    Setting(Option<bool>),
    /// `after(callback)`, where the callback goes on with the set-up.
    Then,
    /// `addHook(name, function)`, where the name must be one of the `middleware_options`.
    NamedBefore,
    /// It hands a path over to code that is not read.
    Opaque,
    Listen,
}

/// What follows the path in a call that adds a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arguments {
    Functions,
    OptionsThenHandler,
    HandlerThenOptions,
}

/// Which of two routes that match a request gets it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    FirstAdded,
    MostSpecific,
}

/// Which of a router's routes its middleware applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Later,
    All,
}

impl Description {
    /// What is left for a framework to fill in.
    pub const PLAIN: Self = Self {
        title: "",
        key: "",
        packages: &[],
        makers: &[],
        verbs: &[],
        harmless: &[],
        queries: &[],
        internals: &[],
        harmless_options: &[],
        harmless_route_options: None,
        harmless_hooks: &[],
        harmless_plugins: &[],
        arguments: Arguments::Functions,
        join: paths::join,
        strict_options: &[],
        is_strict_per_router: false,
        index_option: None,
        needs_slash: false,
        has_error_handlers: true,
        order: Order::FirstAdded,
        coverage: Coverage::Later,
        mounts_copy: false,
        shares_hook_lists: false,
        url_options: &[],
        is_strict: false,
        next_position: 0,
        middleware_options: &[],
        constraint_option: None,
        has_exact_middleware: false,
        unscoped: &[],
        autoload: &[],
        has_prefix_option: false,
        repeats_paths: false,
        uses_plugins: false,
        stacks: None,
        extend: None,
    };

    /// Whether a function with this many parameters ends each request that it gets.
    pub fn cannot_pass(&self, arity: Option<usize>) -> bool {
        self.order == Order::FirstAdded && arity.is_some_and(|it| it < self.next_position)
    }

    pub fn logged_packages(&self) -> Vec<&'static str> {
        self.makers.iter().map(|maker| maker.package).collect()
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Description {}

impl Hash for Description {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
