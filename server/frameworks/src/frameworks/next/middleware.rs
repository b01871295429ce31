//! `middleware`, which version 16 calls `proxy`.

use agentsmap_code as code;
use agentsmap_code::lookup::{Lookup, Meaning, Space, Value};
use agentsmap_db::{Fact, File, Part, Place, project};
use agentsmap_protocol::{Code, Middleware, Section};
use agentsmap_syntax::ExprKind;

use super::{config, files};
use crate::Db;

#[salsa::tracked]
pub(super) fn middleware(db: &dyn Db, root: File) -> Part<Middleware> {
    Part::of(|notes| {
        let (name, Some(file)) = find(db, root) else { return Vec::new() };
        let (lookup, module) = (Lookup::new(db, file), code::module(db, file));
        if let Some(old) = files::beside_routers(db, root, "middleware").filter(|_| name == "proxy")
            && config::config(db, root).major_version.is_some()
        {
            let message = format!(
                "Next.js refuses an app that has both this file and {}. Move its code there.",
                project::relative(db, file)
            );
            notes.report(Code::RouteConflict, Place::start(old), message);
        }
        let export = match lookup.export(file, name, Space::Value) {
            Fact::Absent => lookup.export(file, "default", Space::Value),
            named => named,
        };
        if export.is_absent() && module.commonjs.is_none() {
            let message = format!(
                "Next.js runs this file's `{name}` or default export, and there is neither. Export one."
            );
            notes.report(Code::NoDefaultExport, Place::start(file), message);
            return Vec::new();
        }
        let (meaning, place) = export.known().unwrap_or((Meaning::Unknown, Place::start(file)));
        let summary = match meaning {
            Meaning::Value(value) => lookup.link(value).summary,
            _ => None,
        };
        let matcher = matcher(&lookup, file).filter(|_| module.commonjs.is_none());
        notes.define(Section::Middleware, name, place);
        notes.findings.extend(lookup.obstacles());
        vec![Middleware {
            summary: summary.or_else(|| module.doc.as_ref()?.summary.clone()),
            matcher,
            ..Middleware::new(Some(name.to_owned()), project::relative(db, file).clone())
        }]
    })
}

/// The middleware's name in this app's version of Next.js, and its file if there is one.
pub(super) fn find(db: &dyn Db, root: File) -> (&'static str, Option<File>) {
    let version = config::config(db, root).major_version;
    let proxy =
        files::beside_routers(db, root, "proxy").filter(|_| version.is_none_or(|it| it >= 16));
    match (proxy, files::beside_routers(db, root, "middleware")) {
        (Some(file), _) => ("proxy", Some(file)),
        (None, None) if version.is_some_and(|it| it >= 16) => ("proxy", None),
        (None, file) => ("middleware", file),
    }
}

fn matcher(lookup: &Lookup<'_>, file: File) -> Option<Vec<String>> {
    let matcher = match lookup.export(file, "config", Space::Value) {
        // Next.js reads the matcher from this file's text, and follows no import.
        Fact::Known((Meaning::Value(config), _)) if config.file == file => {
            lookup.property(config, "matcher")
        }
        Fact::Absent => Fact::Absent,
        _ => Fact::Unknown,
    };
    let matcher = match matcher {
        Fact::Known(matcher) => matcher,
        Fact::Absent => return Some(Vec::new()),
        Fact::Unknown => return None,
    };
    match lookup.items(matcher) {
        Fact::Known(items) if !items.is_empty() => {
            items.iter().map(|it| pattern(lookup, it.value)).collect()
        }
        _ => Some(vec![pattern(lookup, matcher)?]),
    }
}

fn pattern<'db>(lookup: &Lookup<'db>, entry: Value<'db>) -> Option<String> {
    match &entry.expr.kind {
        ExprKind::Str(text) => Some(text.clone()),
        ExprKind::Object(_) => lookup.string(lookup.property(entry, "source").known()?).known(),
        _ => None,
    }
}
