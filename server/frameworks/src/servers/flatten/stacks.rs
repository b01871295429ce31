//! How routers that are stacks, as Koa's are, differ on the way to a route.

use agentsmap_code::machine::Text;

use super::state::{Flattener, Way};
use crate::servers::layers::Layer;
use crate::servers::paths::join;
use crate::servers::routers::{Mount, Stack, Step};

const ODD_SLASH: &str = "a path and its prefix meet with no slash or with two";

impl<'db> Flattener<'_, 'db> {
    fn stack_of(&self, router: Option<&usize>) -> Option<&Stack> {
        self.routers.all[*router?].stack.as_ref()
    }

    /// Adds the prefix of the router that `way` has just come to.
    pub(super) fn enter_stack(&mut self, way: &mut Way<'db>, router: usize) {
        let router = &self.routers.all[router];
        let (Some(stack), Some(origin)) = (&router.stack, &router.origin) else { return };
        if self.stack_of(way.routers.iter().rev().nth(1)).is_none() {
            way.app_prefix_length = way.prefix.text.len();
        }
        if meets_oddly(&way.prefix, &stack.prefix) {
            way.is_doubted = true;
            self.doubt(origin.call, ODD_SLASH);
        }
        way.prefix.push(&stack.prefix);
    }

    /// The step's path below the way's prefix. A stack in an app sees a slash after that prefix, which
    /// a leading wildcard takes.
    pub(super) fn path_of(&self, way: &Way<'db>, step: &Step<'db>) -> Text {
        let is_bare = self.stack_of(way.routers.last()).is_some_and(|it| it.prefix.text.is_empty())
            && self.stack_of(way.routers.iter().rev().nth(1)).is_none();
        if is_bare && ["*", "(.*)"].iter().any(|it| step.path.text.starts_with(it)) {
            return join(&way.prefix, &step.path);
        }
        (self.description.join)(&way.prefix, &step.path)
    }

    /// Why a route or a mount may not be at the URL that its path and its prefix make.
    pub(super) fn doubt_of_slashes(
        &self,
        way: &Way<'db>,
        step: &Step<'db>,
    ) -> Option<&'static str> {
        (self.description.stacks.is_some() && meets_oddly(&way.prefix, &step.path))
            .then_some(ODD_SLASH)
    }

    /// Whether the step's middleware runs for every request below `path`, in each version that its
    /// router may have.
    pub(super) fn is_sure_in_stack(&self, way: &Way<'db>, step: &Step<'db>, path: &Text) -> bool {
        let Some(own) = self.stack_of(way.routers.last()) else { return true };
        let stacks = || way.routers.iter().filter_map(|it| self.stack_of(Some(it)));
        let inside = path.text.get(way.app_prefix_length..).unwrap_or(&path.text);
        // Version 14 takes middleware's path as a regular expression, and 15 the prefix of middleware
        // that has no path. Letter case counts there, although it does not for the routes.
        let survives_as_regex = !inside.contains([':', '{', '(', '*', Text::GAP])
            && (!inside.contains(char::is_alphabetic) || stacks().all(|it| it.is_case_sensitive));
        let is_matched_like_routes = match own.version {
            Some(..=13) => true,
            Some(15..) => !step.path.text.is_empty() || inside.contains(':'),
            _ => false,
        };
        !stacks().any(|it| it.may_skip_middleware)
            && !path.text.ends_with('/')
            && (is_matched_like_routes || survives_as_regex)
    }

    /// Before version 15, a stack's middleware also runs where its prefix only starts a segment.
    pub(super) fn spill(
        &self,
        way: &Way<'db>,
        step: &Step<'db>,
        layer: &Layer<'db>,
    ) -> Option<Layer<'db>> {
        let is_old = self.stack_of(way.routers.last())?.version.is_none_or(|it| it < 15);
        let is_nested = self.stack_of(way.routers.iter().rev().nth(1)).is_some();
        let ends_in_text = way
            .prefix
            .text
            .rsplit('/')
            .next()
            .is_some_and(|it| !it.is_empty() && !it.contains(':'));
        (is_old && is_nested && ends_in_text && step.path.text.is_empty()).then(|| {
            let path = way.prefix.with(format!("{}*", way.prefix.text));
            Layer { scope: Some(self.scope(step, &path, true)), is_sure: false, ..layer.clone() }
        })
    }

    /// Keeps those of a mounted router's `layers` that later routes outside it may pass. A request
    /// leaves a stack with its middleware run only if one of the stack's routes has passed it on.
    pub(super) fn leave_stack(
        &self,
        way: &Way<'db>,
        mount: &Mount<'db>,
        layers: &mut Vec<Layer<'db>>,
    ) {
        if self.stack_of(Some(&mount.router)).is_none()
            || self.stack_of(way.routers.last()).is_some()
        {
            return;
        }
        let passes_on = layers.iter().any(|it| !it.rows.is_empty());
        layers.retain(|_| passes_on);
        layers.iter_mut().for_each(|it| it.is_sure &= !it.rows.is_empty());
    }
}

fn meets_oddly(prefix: &Text, path: &Text) -> bool {
    match prefix.text.ends_with('/') {
        true => path.text.starts_with('/') && (prefix.text != "/" || path.text != "/"),
        false => path.text.starts_with(char::is_alphanumeric) && prefix.known().is_some(),
    }
}
