//! Which routes get a request, by the framework's own precedence.

use agentsmap_db::project;
use agentsmap_protocol::Route;

use super::description::Order;
use super::table::Table;
use crate::Db;
use crate::routing::{Pattern, RouteMatch};

impl Table {
    /// Those of `routes` that a request for `path` can reach, each with the methods that do.
    pub fn find<'db>(
        &self,
        db: &dyn Db,
        routes: &'db [Route],
        path: &str,
        order: Order,
    ) -> Vec<RouteMatch<'db>> {
        let matching = self.declared.iter().filter_map(|declared| {
            // A final `*` also matches nothing, at least after a slash.
            let url = if declared.url.ends_with('*') {
                format!("{}?", declared.url)
            } else {
                declared.url.clone()
            };
            let pattern = Pattern::parse(&url, "");
            let has_slash = declared.url.len() > 1 && declared.url.ends_with('/');
            let path = match path.strip_suffix('/') {
                Some(bare) if has_slash || declared.takes_slash || bare.is_empty() => bare,
                Some(_) if !url.ends_with('?') => return None,
                None if has_slash => return None,
                _ => path,
            };
            let params = pattern.capture(path)?;
            Some((pattern.rank(), declared, params))
        });
        let mut matching: Vec<_> = matching.collect();
        if order == Order::MostSpecific {
            matching.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let (mut found, mut taken) = (Vec::<RouteMatch<'db>>::new(), Vec::new());
        for (_, declared, params) in matching {
            let mut methods = declared.methods.clone();
            methods
                .iter_mut()
                .for_each(|it| it.retain(|method| !taken.contains(&(declared.server, *method))));
            if !declared.is_conditional && (declared.is_final || order == Order::MostSpecific) {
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
