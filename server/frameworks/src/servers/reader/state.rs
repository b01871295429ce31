//! The reader's state, and the steps that it adds to a router.

use agentsmap_code::machine::{Argument, Lazy, Machine, Site, Text, Value};

use crate::servers::description::Description;
use crate::servers::paths;
use crate::servers::routers::{Handle, Routers, Step, StepKind};

pub(in crate::servers) struct Reader<'m, 'db> {
    pub machine: &'m mut Machine<'db>,
    pub description: &'static Description,
    pub routers: Routers<'db>,
}

impl<'db> Reader<'_, 'db> {
    pub fn handle_of(&self, value: &Value<'db>) -> Option<Handle> {
        let Value::Foreign(id) = value else { return None };
        self.routers.handles.get(id).cloned()
    }

    pub fn middleware(
        &mut self,
        handle: &Handle,
        path: Text,
        function: Argument<'db>,
        site: &Site<'db>,
    ) {
        let at = function.source.unwrap_or(site.call);
        self.add_step(
            handle,
            StepKind::Middleware { function, plugin: handle.plugin.clone() },
            &path,
            at,
            site,
        );
    }

    pub fn add_step(
        &mut self,
        handle: &Handle,
        kind: StepKind<'db>,
        path: &Text,
        at: Lazy<'db>,
        site: &Site<'db>,
    ) {
        let router = &mut self.routers.all[handle.router];
        let (path, is_conditional) =
            (paths::join(&handle.base, path), router.is_conditional(&site.conditions));
        let last_conditions =
            std::mem::replace(&mut router.last_conditions, site.conditions.clone());
        // A route that both branches of an `if` add is there either way.
        if let Some(shared) = self.machine.either_way(&last_conditions, &site.conditions) {
            let is_conditional = router.is_conditional(&shared);
            if let Some(last) = router.steps.last_mut().filter(|last| last.path == path)
                && let (StepKind::Route { methods: a, .. }, StepKind::Route { methods: b, .. }) =
                    (&last.kind, &kind)
                && a == b
            {
                return last.is_conditional = is_conditional;
            }
        }
        router.steps.push(Step { kind, path, is_conditional, at });
    }
}
