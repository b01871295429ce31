//! What sends a request elsewhere: the config's `redirects` and `rewrites`, and the middleware.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::{self as code, calls};
use agentsmap_db::{Fact, File, Part, project};
use agentsmap_protocol::{Rewrite, Section};
use agentsmap_syntax::ExprKind;
use agentsmap_text::secrets;

use super::{config, middleware};
use crate::prose::{code, prose};
use crate::{Db, Prose, base_path};

/// The rules that the config spells out, and the options that have more than those.
#[salsa::tracked]
pub(super) fn configured(db: &dyn Db, root: File) -> (Part<Rewrite>, Vec<&'static str>) {
    let lookup = Lookup::new(db, config::file(db, root).unwrap_or(root));
    let mut unread = Vec::new();
    let part = Part::of(|notes| {
        let mut rewrites = Vec::new();
        for key in ["redirects", "rewrites"] {
            let rules = match config::setting(&lookup, root, key) {
                Fact::Absent => continue,
                function => {
                    function.known().and_then(|it| rules(&lookup, it)).unwrap_or(vec![None])
                }
            };
            let read: Vec<_> =
                rules.iter().filter_map(|it| rule(&lookup, (*it)?, key == "redirects")).collect();
            unread.extend((read.len() < rules.len()).then_some(key));
            for (rewrite, value) in read {
                notes.define(Section::Rewrites, &rewrite.source, value.place());
                rewrites.push(rewrite);
            }
        }
        rewrites
    });
    unread.extend(config::setting(&lookup, root, "i18n").known().map(|_| "i18n"));
    (part, unread)
}

/// The items of the list, or of the lists, that a function returns. `None` stands for unknown ones.
fn rules<'db>(lookup: &Lookup<'db>, function: Value<'db>) -> Option<Vec<Option<Value<'db>>>> {
    let function = lookup.settle(function)?;
    let (file, flow) = (function.file, code::flow(lookup.db, function.file));
    let span = |at| code::span(lookup.db, file, at);
    let body = flow.bodies.iter().find(|body| span(body.at) == span(function.expr.at))?;
    let [exit] = &body.exits[..] else { return None };
    let result = lookup.settle(Value::new(file, exit.value.as_ref()?))?;
    let lists = match &result.expr.kind {
        ExprKind::Object(phases) => phases.iter().map(|phase| result.part(&phase.value)).collect(),
        _ => vec![result],
    };
    let items = lists.into_iter().flat_map(|list| match lookup.items(list).known() {
        Some(items) => items.iter().map(|it| (!it.is_opaque_spread).then_some(it.value)).collect(),
        None => vec![None],
    });
    Some(items.collect())
}

fn rule<'db>(
    lookup: &Lookup<'db>,
    rule: Value<'db>,
    redirect: bool,
) -> Option<(Rewrite, Value<'db>)> {
    let source = lookup.property(rule, "source").known()?;
    let rewrite = Rewrite {
        source: lookup.string(source).known()?,
        destination: lookup
            .property(rule, "destination")
            .and_then(|it| lookup.string(it))
            .known()
            .map(|it| secrets::address(&it)),
        redirect,
        conditional: ["has", "missing"].iter().any(|key| !lookup.property(rule, key).is_absent()),
        file: project::relative(lookup.db, source.file).clone(),
    };
    Some((rewrite, source))
}

/// A sentence for each thing that changes URLs and has no rows.
pub(super) fn unlisted(db: &dyn Db, root: File) -> Vec<Prose> {
    let name = |file: File| Prose::path(db, root, file);
    let unread = &configured(db, root).1;
    let options = Prose::join(unread.iter().map(|it| code!("{it}")), ", ");
    let of_config = config::file(db, root).filter(|_| !unread.is_empty());
    let of_config = of_config.map(|it| prose!["See ", name(it), " for URLs from ", options, "."]);
    let of_middleware = by_middleware(db, root);
    let of_base =
        config::file(db, root).filter(|_| config::config(db, root).base_path.is_unknown());
    let of_base = of_base.map(|it| base_path::remark("basePath", &name(it)));
    of_base.into_iter().chain(of_middleware).chain(of_config).collect()
}

pub(super) fn by_middleware(db: &dyn Db, root: File) -> Option<Prose> {
    let file = middleware::find(db, root).1.filter(|file| rewrites_paths(db, *file))?;
    Some(prose![
        Prose::path(db, root, file),
        " rewrites paths, so a file's path may not be its URL."
    ])
}

#[salsa::tracked(returns(copy))]
fn rewrites_paths(db: &dyn Db, middleware: File) -> bool {
    code::with_imports(db, vec![middleware]).into_iter().any(|file| calls_rewrite(db, file))
}

#[salsa::tracked(returns(copy))]
fn calls_rewrite(db: &dyn Db, file: File) -> bool {
    !calls::of_import(db, file, "rewrite", |package| package.starts_with("next/server")).is_empty()
}
