//! Calls that add a function to run before handlers, or that say how far such functions reach.

use agentsmap_code::machine::{Site, Text, Value};

use super::state::Reader;
use crate::servers::description::Verb;
use crate::servers::routers::{Extent, Handle, Piece, Reach, StepKind};

impl<'db> Reader<'_, 'db> {
    pub(super) fn hook(&mut self, handle: &Handle, verb: Verb, site: &Site<'db>) {
        let Some((function, before)) = site.arguments.split_last() else { return };
        let (name, options) = match (verb, before.split_last()) {
            (Verb::Before(name), _) => (name.to_owned(), before),
            (Verb::NamedBefore, Some((name, options))) => {
                (self.machine.text(name.value.clone()).unwrap_or_default().text, options)
            }
            _ => (String::new(), before),
        };
        let description = self.description;
        let phase = description.middleware_options.iter().position(|it| *it == name);
        if phase.is_none() && verb != Verb::First {
            let parts =
                [description.middleware_options, &["url", "path", "method", "handler"]].concat();
            let is_harmless = description.harmless_hooks.contains(&name.as_str())
                || name == "onRoute" && !self.machine.may_change(&function.value, &parts);
            if !is_harmless {
                let reason = match name.is_empty() || name.contains(Text::GAP) {
                    true => "the name of a hook is computed".to_owned(),
                    false => format!("a hook on `{name}` may change routes"),
                };
                let extent = if name == "onRoute" { Extent::Rewrite } else { Extent::Later };
                self.doubt(handle, reason, extent, site);
            }
            return;
        }
        let reach = match options.first() {
            _ if verb == Verb::First => Reach::Everywhere,
            Some(options) => self.reach_in(handle, &options.value, site),
            None => Reach::Local,
        };
        for piece in self.pieces(std::slice::from_ref(function)) {
            self.add_hook(handle, Piece { phase: phase.unwrap_or(0), ..piece }, reach, site);
        }
    }

    pub(super) fn add_hook(
        &mut self,
        handle: &Handle,
        mut piece: Piece<'db>,
        reach: Reach,
        site: &Site<'db>,
    ) {
        piece.is_sure &= !self.may_be_dropped(handle, &piece);
        self.middleware(handle, &Text::default(), (piece, reach), site);
    }

    /// Whether an earlier plugin has this one's name, and not this hook.
    fn may_be_dropped(&self, handle: &Handle, piece: &Piece<'db>) -> bool {
        let Some(name) = &self.routers.all[handle.router].name else { return false };
        let is_same = |other: &Piece<'db>| match (&piece.argument.value, &other.argument.value) {
            (Value::Function(a, _), Value::Function(b, _)) => std::ptr::eq(*a, *b),
            _ => piece
                .argument
                .source
                .zip(other.argument.source)
                .is_some_and(|(a, b)| std::ptr::eq(a.expr, b.expr)),
        };
        let first =
            self.routers.all[..handle.router].iter().find(|it| it.name.as_ref() == Some(name));
        first.is_some_and(|first| {
            !first
                .steps
                .iter()
                .any(|it| matches!(&it.kind, StepKind::Middleware(it, _) if is_same(it)))
        })
    }

    pub(super) fn promote(&mut self, handle: &Handle, scope: Value<'db>, site: &Site<'db>) {
        let reach = self.reach(handle, scope, site);
        self.add_step(handle, StepKind::Promotion(reach), &Text::default(), site.call, site);
    }

    pub(super) fn reach_in(
        &mut self,
        handle: &Handle,
        options: &Value<'db>,
        site: &Site<'db>,
    ) -> Reach {
        let scope = self.machine.get(options, "as");
        self.reach(handle, scope, site)
    }

    fn reach(&mut self, handle: &Handle, scope: Value<'db>, site: &Site<'db>) -> Reach {
        match self.machine.text(scope.clone()).as_ref().and_then(Text::known) {
            None if matches!(scope, Value::Nothing) => Reach::Local,
            Some("local") => Reach::Local,
            Some("scoped") => Reach::Parent,
            Some("global") => Reach::Global,
            _ => {
                self.doubt(
                    handle,
                    "the scope of a hook is not known".to_owned(),
                    Extent::Later,
                    site,
                );
                let everything = StepKind::Promotion(Reach::Global);
                self.optionally(handle, false, |this| {
                    this.add_step(handle, everything, &Text::default(), site.call, site);
                });
                Reach::Local
            }
        }
    }

    /// Reads `param(name, function)`. It also holds for the routes that the router already has.
    pub(super) fn add_loader(&mut self, handle: &Handle, site: &Site<'db>) {
        let [names, function] = &site.arguments[..] else { return };
        for name in self.paths(names.value.clone()) {
            for piece in self.pieces(std::slice::from_ref(function)) {
                let piece = Piece { is_sure: false, ..piece };
                self.routers.all[handle.router].loaders.push((name.text.clone(), piece));
            }
        }
    }
}
