//! React Router 7 in framework mode. Remix, from which that grew, shares all of it but the config.

mod app;
mod config;
mod file_routes;
mod lister;
mod routes;

use agentsmap_packages as packages;
pub(super) use app::{Flavor, RouteModules};
pub(super) use lister::{Config, Listed, Lister};

pub(super) const REACT_ROUTER: Flavor = Flavor {
    title: "React Router",
    key: "react-router",
    packages: &["react-router", "react"],
    detect: |db, root| {
        packages::depends_on(db, root, "@react-router/dev")
            && config::config(db, root).routes.is_some()
    },
    config: |db, root| config::config(db, root),
    listed: |db, root| config::listed(db, root),
};
