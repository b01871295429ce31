//! One adapter for each framework. A new one is a folder or a description here, and a line in [`FRAMEWORKS`].

mod astro;
mod django;
mod elysia;
mod express;
mod fastapi;
mod fastify;
mod flask;
mod hono;
mod koa;
mod nest;
mod next;
mod nuxt;
mod patties;
mod react_router;
mod remix;
mod sveltekit;
mod tanstack_start;

use agentsmap_text::Markers;

use self::react_router::RouteModules;
use crate::python::servers::PythonServer;
use crate::servers::{Description, Server};
use crate::{Framework, Signature};

/// An app gets the first that fits, so one that runs on another comes before it.
pub(crate) const FRAMEWORKS: &[&dyn Framework] = &[
    &patties::Patties,
    &next::Next,
    &sveltekit::SvelteKit,
    &astro::Astro,
    &nuxt::Nuxt,
    &RouteModules(&react_router::REACT_ROUTER),
    &RouteModules(&remix::REMIX),
    &tanstack_start::TanStackStart,
    &Server(&nest::NEST),
    &Server(&hono::HONO),
    &Server(&elysia::ELYSIA),
    &Server(&fastify::FASTIFY),
    &Server(&koa::KOA),
    &Server(&express::EXPRESS),
    &django::Django,
    &PythonServer(&fastapi::FASTAPI),
    &PythonServer(&flask::FLASK),
];

/// The servers that an app of another framework may hand requests to.
pub(crate) const INNER_SERVERS: [&Description; 5] =
    [&hono::HONO, &elysia::ELYSIA, &fastify::FASTIFY, &koa::KOA, &express::EXPRESS];

pub fn titles() -> impl Iterator<Item = &'static str> {
    FRAMEWORKS.iter().map(|framework| framework.title())
}

pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    FRAMEWORKS.iter().filter_map(|framework| framework.parts().signature)
}

/// Every pair of markers that may enclose a block, ours first.
pub fn all_markers() -> impl Iterator<Item = Markers> {
    let others = FRAMEWORKS.iter().filter_map(|it| Some(it.parts().own_block?.markers()));
    [Markers::OURS].into_iter().chain(others.filter(|markers| *markers != Markers::OURS))
}

/// Whether a function only gives back its first argument. `name_in` gives the function's name if it
/// comes from that package.
pub fn returns_its_argument<'a>(name_in: &dyn Fn(&str) -> Option<&'a str>) -> bool {
    let of_frameworks = FRAMEWORKS.iter().flat_map(|framework| framework.parts().pass_throughs);
    let mut all = of_frameworks.chain(&[("agentsmap", "withAgentsmap")]);
    all.any(|(package, prefix)| name_in(package).is_some_and(|name| name.starts_with(prefix)))
}
