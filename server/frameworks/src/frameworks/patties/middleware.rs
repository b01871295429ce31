//! The app's middleware, then each plugin's.

use agentsmap_code as code;
use agentsmap_code::chain::{Combinator, Link};
use agentsmap_code::lookup::{Lookup, Meaning, Value};
use agentsmap_db::{Fact, File, Finding, Notes, ignored, is_installed, positions, project};
use agentsmap_protocol::evaluation::Site;
use agentsmap_protocol::{Middleware, Section};

use super::config;
use super::items::default_export;
use crate::Db;

const COMPOSE: Combinator = Combinator { package: "patties", name: "compose", is_variadic: false };

pub(super) fn middleware(db: &dyn Db, root: File, notes: &mut Notes) -> Vec<Middleware> {
    let (own, findings) = app_chain(db, root);
    notes.findings.extend_from_slice(findings);
    let links = own
        .iter()
        .map(|link| (link, None))
        .chain(plugin_links(db, root).iter().map(|(link, plugin)| (link, Some(plugin))));
    let describe = |(link, plugin): (&Link, Option<&String>)| {
        if let Some(name) = &link.name {
            notes.define(Section::Middleware, name, link.place.clone());
        }
        let file = project::relative(db, link.place.file).clone();
        Middleware {
            summary: link.summary.clone(),
            plugin: plugin.cloned(),
            ..Middleware::new(link.name.clone(), file)
        }
    };
    links.map(describe).collect()
}

#[salsa::tracked]
fn app_chain(db: &dyn Db, root: File) -> (Vec<Link>, Vec<Finding>) {
    let file = File::behind(db, &config::folders(db, root).app.path(db).join("middleware.ts"));
    if !ignored::is_shared_file(db, file) {
        return (Vec::new(), Vec::new());
    }
    let lookup = Lookup::new(db, file);
    let mut findings = Vec::new();
    let (export, place) = default_export(&lookup, file, "the middleware", &mut findings);
    let mut links = match export {
        Fact::Known(Meaning::Value(value)) => lookup.chain(value, COMPOSE),
        Fact::Absent => Vec::new(),
        _ => vec![Link { name: None, summary: None, place }],
    };
    // A file that is one function is named and described by the file.
    if let [only] = &mut links[..]
        && only.place.file == file
    {
        only.name.get_or_insert_with(|| "middleware".to_owned());
        only.summary =
            only.summary.take().or_else(|| code::module(db, file).doc.as_ref()?.summary.clone());
    }
    findings.extend(lookup.obstacles());
    (links, findings)
}

#[salsa::tracked]
fn plugin_links(db: &dyn Db, root: File) -> Vec<(Link, String)> {
    let mut links = Vec::new();
    for plugin in &config::config(db, root).plugins {
        for used in &plugin.middleware {
            let written = used.site.as_ref().and_then(|site| link_at(db, site));
            let link = written.unwrap_or(Link {
                name: None,
                summary: None,
                place: config::place_of(db, root, used.site.as_ref()),
            });
            let name =
                link.name.clone().or_else(|| used.name.clone().filter(|name| !name.is_empty()));
            links.push((
                Link { name: name.or_else(|| plugin.name.clone()), ..link },
                plugin.label(),
            ));
        }
    }
    links
}

/// The argument of the `server.use(…)` that a worker saw at `site`.
fn link_at(db: &dyn Db, site: &Site) -> Option<Link> {
    let file = Some(File::at(db, &site.file)).filter(|_| !is_installed(&site.file))?;
    let line = positions::line_range(db, file, site.line);
    let mut calls = code::calls::named(db, file, &["use"]);
    calls.retain(|site| line.contains(&code::span(db, file, site.expr.at).start));
    let [used] = calls[..] else { return None };
    let link = Lookup::new(db, file).link(Value::new(file, used.call().arguments.first()?));
    Some(Link { summary: link.summary.or_else(|| used.comment.clone()), ..link })
}
