//! `find_route`.

use agentsmap_analysis::{Database, Guide, RouteMatch};
use agentsmap_engine::Snapshot;
use agentsmap_protocol::{Method, Section};
use agentsmap_text::wording::nearest;
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::question::Question;
use crate::items;
use crate::mcp::reply::Reply;
use crate::urls::path_of;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindRoute {
    /// A path such as /teas/sencha, or a full URL
    url: String,
    /// Such as POST
    method: Option<String>,
}

impl Question for FindRoute {
    const NAME: &str = "find_route";
    const DESCRIPTION: &str =
        "Which file serves a URL, with its methods and parameters, by the framework's precedence.";

    fn answer(self, db: &Snapshot) -> Result<Reply> {
        let (path, method) = (path_of(self.url.trim())?, self.method()?);
        let (mut found, mut notes) = (Vec::new(), Vec::new());
        for guide in db.guides() {
            let mut matches = guide.find_route(&path);
            if matches.is_empty() && path != "/" && path.ends_with('/') {
                matches = guide.find_route(&format!("/{}", path.trim_matches('/')));
                let note = "It is served only without the trailing slash.";
                notes.extend((!matches.is_empty()).then(|| note.to_owned()));
            }
            notes.extend(guide.reroutes(&path));
            found.extend(matches.into_iter().map(|it| (guide, it)));
        }
        notes.extend(items::notes(db, |_, section| section == Section::Routes));
        if found.is_empty() {
            return Ok(miss(db, &path).with_notes(notes));
        }
        if let Some(method) = method {
            let may_serve = |(_, it): &(Guide<'_>, RouteMatch<'_>)| {
                it.methods.as_ref().is_none_or(|methods| methods.contains(&method))
            };
            if found.iter().any(may_serve) {
                found.retain(may_serve);
            } else {
                notes.push(format!("No route serves {method} here, only the methods above."));
            }
        }
        for (guide, _) in found.iter().filter(|(_, it)| it.route.owner.is_some()) {
            notes.extend(guide.remarks(Section::Routes));
        }
        let rows: Vec<_> = found.into_iter().map(|(guide, it)| row(guide, it)).collect();
        Ok(Reply::new(rows.join("\n")).with_notes(notes))
    }
}

impl FindRoute {
    fn method(&self) -> Result<Option<Method>> {
        let named = |name: &str| {
            let known = Method::STANDARD.map(Method::as_str).join(", ");
            Method::named(&name.trim().to_uppercase())
                .with_context(|| format!("`method` must be one of {known}, or be left out."))
        };
        self.method.as_deref().filter(|name| !name.is_empty()).map(named).transpose()
    }
}

fn row(guide: Guide<'_>, RouteMatch { route, methods, params }: RouteMatch<'_>) -> String {
    let mut row =
        json!({ "file": route.file, "url": route.url, "kind": route.kind, "methods": methods });
    if let Some(owner) = &route.owner {
        row["owner"] = json!(owner);
    }
    if guide.facts().root.as_str() != "." {
        row["app"] = json!(guide.facts().root);
    }
    row["params"] = Value::from_iter(params);
    row.to_string()
}

fn miss(db: &Database, path: &str) -> Reply {
    let routes = db.guides().into_iter().flat_map(|guide| &guide.facts().routes);
    let hint = nearest(path, routes.map(|route| route.url.as_str()));
    let hint = hint.map(|url| format!(" The nearest is `{url}`.")).unwrap_or_default();
    Reply::new(format!("No route matches {path}.{hint}"))
}
