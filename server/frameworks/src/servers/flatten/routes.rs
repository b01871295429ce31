//! One route's rows, each with the layers that its requests pass.

use agentsmap_code::machine::{Text, Value};
use agentsmap_code::usage::Usage;
use agentsmap_packages::workspace;
use agentsmap_protocol::Method;

use super::state::{Flattener, Passer, Way};
use crate::servers::description::Order;
use crate::servers::layers::{Effect, Layer, wrap};
use crate::servers::paths::{is_mark, is_name_part, marked_urls, unmarked};
use crate::servers::routers::{Route, Step};
use crate::servers::scope::Cover;
use crate::servers::table::Declared;

impl<'db> Flattener<'_, 'db> {
    pub(super) fn add_route(
        &mut self,
        way: &mut Way<'db>,
        step: &Step<'db>,
        route: &Route<'db>,
        path: &Text,
    ) {
        let description = self.description;
        let is_index =
            route.has_both_spellings && step.path.text == "/" && !way.prefix.text.is_empty();
        // An index that asks for its slash gets it even after a prefix that ends in one.
        let has_two_slashes = description.index_option.is_some()
            && step.path.text == "/"
            && way.prefix.text.ends_with('/');
        let path = &match (is_index, has_two_slashes) {
            (true, _) => way.prefix.clone(),
            (_, true) => path.with(format!("{}/", path.text)),
            _ => path.clone(),
        };
        // Such a router takes the final slash off each request, and not off its routes.
        let is_unreachable = description.has_exact_middleware
            && !way.is_strict
            && path.text.len() > 1
            && path.text.ends_with('/');
        let doubt = (route.doubt.as_deref()).or(is_unreachable
            .then_some("a path ends in a slash, which its app takes off each request"));
        let doubt = doubt.or(self.doubt_of_slashes(way, step));
        doubt.into_iter().for_each(|reason| self.doubt(step.at, reason));
        if path.known().is_none() {
            self.table
                .note(self.machine.file_of(step.at), "a part of a URL is not known".to_owned());
        }

        let source = route.handler.as_ref().and_then(|it| it.argument.source);
        let (mut usage, arity) = source.map(|it| self.machine.usage_of(it)).unwrap_or_default();
        if route.handler.as_ref().is_some_and(|it| !it.is_sure) {
            usage.maybe.append(&mut usage.wrappers);
        }
        usage.is_doubted |= way.is_doubted || doubt.is_some();
        // A stack's `param` also holds for the routers that it has copied, and for its prefix.
        let has_stacks = description.stacks.is_some();
        let routers = way.routers.iter().rev().take(if has_stacks { usize::MAX } else { 1 });
        let routers = routers.map(|it| &self.routers.all[*it]);
        // A stack keeps the slash that ends a route's own path.
        let is_strict = way.is_strict
            || has_stacks && step.path.text.len() > 1 && step.path.text.ends_with('/');
        let has_parameter = |name: &str| {
            let mut rests = if has_stacks { path } else { &step.path }.text.split(':').skip(1);
            rests.any(|it| it.split(|it| !is_name_part(it)).next() == Some(name))
        };
        let loaders = routers.flat_map(|it| &it.loaders).filter(|it| has_parameter(&it.0));
        let own: Vec<Layer<'db>> = (loaders.map(|it| &it.1).chain(&route.middleware))
            .map(|it| Layer::of(self.machine, description, it, step.at))
            .collect();
        let declared = Declared {
            is_conditional: way.is_conditional || step.is_conditional(),
            is_constrained: route.is_constrained,
            takes_slash: !is_strict || is_index,
            server: self.table.servers.len(),
            ..Declared::new(self.machine.place(step.at), Usage::default(), path)
        };
        let start = self.table.declared.len();
        for url in marked_urls(&path.text, is_strict) {
            for method in Declared::each_method(route.methods.as_deref()) {
                let mut row = declared.at(unmarked(&url), method, route.methods.is_some());
                row.is_final = arity.is_some_and(|it| it < description.next_position)
                    && !url.contains(is_mark);
                row.handler.usage = usage.clone();
                let mut layers =
                    self.layers_above(way, step, (&url, method), &mut row.handler.usage);
                layers.extend(own.iter().map(|it| (it, it.is_sure)));
                wrap(&mut row.handler.usage, layers);
                self.table.declared.push(row);
            }
        }
        if description.order == Order::FirstAdded && !description.cannot_pass(arity) {
            self.add_passer(way, step, (route, path), (own, start));
        }
    }

    /// The layers that may run for a row, each with whether it surely does.
    fn layers_above<'w>(
        &mut self,
        way: &'w Way<'db>,
        step: &Step<'db>,
        (url, method): (&str, Option<Method>),
        usage: &mut Usage,
    ) -> Vec<(&'w Layer<'db>, bool)> {
        let mut found = Vec::new();
        for layer in &way.layers {
            let cover = layer.cover(url, method);
            if cover == Cover::None {
                continue;
            }
            let holds = |it| way.conditions.contains(it) || step.conditions.contains(it);
            let is_sure = cover == Cover::All && layer.is_sure && layer.needs.iter().all(holds);
            if matches!(layer.effect, Effect::Runs { is_end: true, .. }) && layer.rows.is_empty() {
                if cover == Cover::All {
                    usage.is_doubted = true;
                    self.doubt(layer.at, "middleware that takes no `next` comes before routes");
                }
                continue;
            }
            if let Some(passer) =
                self.passers.get(&layer.rows.start).filter(|_| !layer.rows.is_empty())
            {
                let is_same = |row: usize| self.table.declared[row].url == unmarked(url);
                if cover == Cover::All && (passer.is_wide || layer.rows.clone().any(is_same)) {
                    self.passed.extend(layer.rows.clone());
                } else if !passer.is_wide {
                    // The earlier route is one of its own, which may keep the request.
                    found.push((layer, false));
                    continue;
                }
            }
            found.push((layer, is_sure));
        }
        found
    }

    /// A route whose last function may pass a request on is also middleware of the later routes.
    fn add_passer(
        &mut self,
        way: &mut Way<'db>,
        step: &Step<'db>,
        (route, path): (&Route<'db>, &Text),
        (mut layers, start): (Vec<Layer<'db>>, usize),
    ) {
        let (Some(handler), Some(methods)) = (&route.handler, &route.methods) else { return };
        let description = self.description;
        let function = match handler.argument.source {
            Some(source) => self.machine.unwrapped(source).1,
            None => handler.argument.value.clone(),
        };
        let has_star = path.text.contains('*');
        let passer = match &function {
            Value::Function(..) => {
                let calls_next =
                    self.machine.calls_parameter(&function, description.next_position - 1);
                // Where a handler also takes `next` for its errors, to take it proves nothing.
                let is_marked = methods.is_empty() || !description.has_error_handlers;
                if !calls_next && !is_marked {
                    return;
                }
                let is_wide = has_star || methods.is_empty();
                Passer { is_wide, is_suspect: calls_next && (has_star || is_marked) }
            }
            Value::Foreign(id) => {
                let package = workspace::split_specifier(&self.machine.foreign(*id).package).0;
                let is_framework = description.makers.iter().any(|it| it.package == package);
                Passer { is_wide: has_star, is_suspect: has_star && is_framework }
            }
            _ => return,
        };
        let rows = start..self.table.declared.len();
        self.passers.extend(rows.clone().map(|row| (row, passer)));
        layers.push(Layer::of(self.machine, description, handler, step.at));
        let scope = self.scope(step, path, false);
        way.layers.extend(layers.into_iter().map(|layer| Layer {
            scope: Some(scope.clone()),
            methods: methods.clone(),
            needs: step.conditions.clone(),
            is_sure: layer.is_sure && !step.is_optional,
            rows: rows.clone(),
            ..layer
        }));
    }
}
