//! Walks down from a root through its mounts, and gathers the layers on the way.

use agentsmap_code::definition::Home;
use agentsmap_code::machine::Text;
use agentsmap_code::usage::Use;

use super::state::{Flattener, Way};
use crate::servers::description::{Coverage, Order};
use crate::servers::layers::{Effect, Layer, add_maybe};
use crate::servers::paths::unmarked;
use crate::servers::routers::{Doubt, Extent, Mount, Reach, Step, StepKind};
use crate::servers::table::Runs;

const MAX_ROUTES: usize = 20_000;

impl<'db> Flattener<'_, 'db> {
    pub fn add_root(&mut self, router: usize, prefix: Text, is_doubted: bool) {
        let first_route = self.table.declared.len();
        let is_strict = self.routers.all[router].is_strict.unwrap_or(self.description.is_strict);
        let way = Way { prefix, first_route, is_doubted, is_strict, ..Way::default() };
        self.add_router(router, None, way);
        let (passed, passers) =
            (std::mem::take(&mut self.passed), std::mem::take(&mut self.passers));
        for row in (first_route..self.table.declared.len()).filter(|it| !passed.contains(it)) {
            if passers.get(&row).is_some_and(|it| it.is_suspect) {
                let declared = &mut self.table.declared[row];
                declared.handler.usage.is_doubted = true;
                let (file, url) = (declared.file(), declared.url.clone());
                self.table.doubt(file, format!("`{url}` may have only middleware"));
            }
        }
        let mut rows = 0..;
        self.table.declared.retain(|_| rows.next().is_some_and(|row| !passed.contains(&row)));
    }

    /// Gives the layers that the router has added.
    fn add_router(
        &mut self,
        router: usize,
        count: Option<usize>,
        mut way: Way<'db>,
    ) -> Vec<Layer<'db>> {
        self.machine.is_exhausted |= self.table.declared.len() > MAX_ROUTES;
        if way.routers.contains(&router)
            || self.table.declared.len() > MAX_ROUTES
            || self.machine.descend(|_| ()).is_none()
        {
            return Vec::new();
        }
        let (inherited, routers) = (way.layers.len(), self.routers);
        way.routers.push(router);
        self.enter_stack(&mut way, router);
        if self.description.is_strict_per_router {
            way.is_strict = routers.all[router].is_strict.unwrap_or(self.description.is_strict);
        }
        let all = &routers.all[router].steps;
        let mut steps: Vec<&Step<'db>> = all[..count.unwrap_or(all.len())].iter().collect();
        steps.sort_by_key(|step| match &step.kind {
            StepKind::Doubt(Doubt { extent: Extent::Whole, .. }) => 0,
            StepKind::Mount(Mount { is_lazy: true, .. }) => usize::MAX,
            StepKind::Route(_) | StepKind::Mount(_) => step.rank,
            _ if self.description.coverage == Coverage::All => 0,
            _ => step.rank,
        });
        // The rows from this one on may share the router's list of hooks.
        let sharing = self.table.declared.len();
        for step in steps {
            let path = self.path_of(&way, step);
            let on_path = |this: &Self, layer: Layer<'db>, is_prefix: bool| Layer {
                scope: Some(this.scope(step, &path, is_prefix)),
                needs: step.conditions.clone(),
                is_sure: layer.is_sure && !step.is_optional,
                ..layer
            };
            match &step.kind {
                StepKind::Route(route) => self.add_route(&mut way, step, route, &path),
                StepKind::Mount(mount) => self.add_mount(&mut way, step, mount, path),
                StepKind::Middleware(piece, reach) => {
                    let layer = Layer::of(self.machine, self.description, piece, step.at);
                    let mut layer = on_path(self, layer, !self.description.has_exact_middleware);
                    layer.scope.take_if(|_| self.description.order == Order::MostSpecific);
                    layer.is_sure &= self.is_sure_in_stack(&way, step, &path);
                    let spill = self.spill(&way, step, &layer);
                    way.layers.extend(spill);
                    if self.description.shares_hook_lists && *reach != Reach::Everywhere {
                        self.add_to_earlier_rows(&layer, &way.layers[inherited..], sharing);
                    }
                    self.add_layer(&mut way, Layer { reach: *reach, ..layer });
                }
                StepKind::Promotion(reach) => {
                    for layer in &mut way.layers[inherited..] {
                        layer.is_sure &= layer.reach >= *reach || !step.is_conditional();
                        layer.reach = layer.reach.max(*reach);
                    }
                }
                StepKind::Doubt(Doubt { call: Some(id), .. })
                    if routers.middleware.contains(id) => {}
                StepKind::Doubt(Doubt { reason, extent, .. }) => {
                    self.doubt(step.at, reason);
                    way.is_doubted |= *extent == Extent::Whole;
                    if matches!(extent, Extent::Middleware | Extent::Later | Extent::Rewrite) {
                        let effect = Effect::Doubt(*extent);
                        let mut layer = on_path(self, Layer::new(effect, step.at), true);
                        let own = &step.path.text;
                        let is_nested = self.description.order == Order::MostSpecific;
                        layer.scope.take_if(|_| is_nested && own.trim_matches('/').is_empty());
                        self.add_layer(&mut way, layer);
                    }
                }
            }
        }
        way.layers.split_off(inherited)
    }

    /// A route that adds no hook to those of its router holds the router's own list, and not a copy. A later
    /// hook then runs for it too, which is not promised.
    fn add_to_earlier_rows(&mut self, layer: &Layer<'db>, earlier: &[Layer<'db>], first: usize) {
        let name = |it: &Layer<'db>| match &it.effect {
            Effect::Runs { used, .. } => Some(used.clone().unwrap_or_else(Use::inline)),
            Effect::Doubt(_) => None,
        };
        let alike = earlier.iter().filter(|it| (it.phase == 0) == (layer.phase == 0));
        let names: Vec<String> = alike.filter_map(name).map(|it| it.name).collect();
        for row in &mut self.table.declared[first..] {
            let usage = &mut row.handler.usage;
            // The first phase has a list of its own, whose hooks stand before all the others.
            let count = if layer.phase == 0 { usize::MAX } else { 1 };
            let mut last = usage.wrappers.iter().rev().take(count).chain(&usage.maybe);
            if last.any(|it| names.contains(&it.name)) {
                add_maybe(usage, name(layer).into_iter().collect());
            }
        }
    }

    fn add_mount(&mut self, way: &mut Way<'db>, step: &Step<'db>, mount: &Mount<'db>, path: Text) {
        if mount.is_lazy && way.drops_lazy {
            return;
        }
        let is_late_inside = mount.is_lazy && way.routers.len() > 1;
        let doubt = (mount.doubt.as_deref())
            .or(is_late_inside.then_some("a lazy plugin is used by another plugin"))
            .or(self.doubt_of_slashes(way, step));
        doubt.into_iter().for_each(|reason| self.doubt(step.at, reason));
        // Each route is tested against each layer, so those of other routers stay out.
        let may_matter =
            |it: &&Layer<'db>| it.scope.as_ref().is_none_or(|it| it.may_reach_below(&path.text));
        let inner = Way {
            layers: way.layers.iter().filter(may_matter).cloned().collect(),
            conditions: [&way.conditions[..], &step.conditions].concat(),
            is_conditional: way.is_conditional || step.is_conditional(),
            is_doubted: way.is_doubted || doubt.is_some(),
            drops_lazy: way.drops_lazy || mount.drops_lazy,
            routers: way.routers.clone(),
            prefix: path,
            ..*way
        };
        let mut layers = self.add_router(mount.router, mount.steps, inner);
        self.leave_stack(way, mount, &mut layers);
        if layers.is_empty() {
            return;
        }
        // A request that the inner router does not answer has still passed its middleware.
        let is_chain = self.description.order == Order::FirstAdded;
        let is_plugin = !is_chain || self.routers.count_routes(mount.router) == 0;
        let makers = self.description.makers;
        let name = mount.source.filter(|_| is_plugin).and_then(|it| self.machine.use_of(it)).filter(
            |it| !matches!(&it.definition.home, Home::Package(own) if makers.iter().any(|it| it.package == own)),
        );
        for mut layer in layers {
            layer.reach = match layer.reach {
                Reach::Everywhere => Reach::Everywhere,
                _ if mount.is_closed => continue,
                Reach::Local if !is_chain => continue,
                Reach::Local | Reach::Parent => Reach::Local,
                Reach::Global => Reach::Global,
            };
            layer.needs.extend_from_slice(&step.conditions);
            layer.is_sure &= !step.is_optional && doubt.is_none();
            if let Effect::Runs { used: used @ None, .. } = &mut layer.effect {
                used.clone_from(&name);
            }
            if is_plugin { self.add_layer(way, layer) } else { way.layers.push(layer) }
        }
    }

    /// What runs for the whole app is listed once. Anything narrower is a wrapper of the routes below it.
    fn add_layer(&mut self, way: &mut Way<'db>, mut layer: Layer<'db>) {
        let is_root = way.routers.len() == 1;
        let has_all_paths = is_root && layer.scope.as_ref().is_none_or(|it| it.has_every_url());
        let (used, inner, is_listed, is_end) = match &mut layer.effect {
            Effect::Doubt(Extent::Middleware) if has_all_paths => return,
            Effect::Runs { used, inner, is_listed, is_end } if is_root => {
                (used, inner, is_listed, *is_end)
            }
            _ => return way.layers.push(layer),
        };
        let is_late = has_all_paths
            && layer.reach != Reach::Everywhere
            && self.description.coverage == Coverage::Later
            && (way.first_route..self.table.declared.len())
                .any(|row| !way.layers.iter().any(|it| it.rows.contains(&row)));
        let patterns = layer.scope.iter().filter(|_| !has_all_paths).flat_map(|it| &it.patterns);
        let runs = Runs {
            paths: patterns.map(|it| unmarked(it)).collect(),
            is_conditional: !layer.is_sure || !layer.needs.is_empty(),
            is_late,
        };
        self.table.add_middleware(self.machine, used.clone(), layer.at, runs);
        // A late parser or logger from a package would be a wrapper of nearly every route.
        let is_own = used.as_ref().is_some_and(|it| it.definition.file().is_some());
        *is_listed = has_all_paths && !(is_late && is_own);
        if !*is_listed || !inner.is_empty() || is_end {
            way.layers.push(layer);
        }
    }
}
