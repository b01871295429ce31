//! Server functions, which are the app's actions.

use agentsmap_code::lookup::{Lookup, Value};
use agentsmap_code::usage::{self, Handler};
use agentsmap_code::{calls, flow};
use agentsmap_db::{Fact, File, Place};
use agentsmap_syntax::ExprKind;

use super::middleware::{Chain, Stack};
use crate::Db;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ServerFunction {
    pub handler: Handler,
    pub summary: Option<String>,
}

/// Each top-level constant that holds `createServerFn()….handler(…)`.
#[salsa::tracked]
pub(super) fn in_file(db: &dyn Db, file: File) -> Vec<ServerFunction> {
    let mut found = Vec::new();
    for site in calls::named(db, file, &["handler"]) {
        let lookup = Lookup::in_flows(db, file);
        let holder = site.holder.as_ref().filter(|_| site.context.body.is_none());
        if let Some(variable) = holder.and_then(|it| flow(db, file).top_level(it))
            && let ExprKind::Member(builder, _) = &site.call().callee.kind
            && let Some(function) = site.call().arguments.first()
            && let Some(chain) = Chain::of(&lookup, Value::new(file, builder))
            && chain.start == "createServerFn"
        {
            let (function, place) = (Value::new(file, function), Place::syntax(file, variable.at));
            let mut handler = usage::of_value(&lookup, &variable.name, function, place);
            let mut stack = Stack::default();
            chain.lists.into_iter().for_each(|list| stack.add(&lookup, Fact::Known(list)));
            stack.wrap(&mut handler.usage);
            let summary = variable.doc.as_ref().and_then(|it| it.summary.clone());
            found.push(ServerFunction { handler, summary });
        }
    }
    found
}
