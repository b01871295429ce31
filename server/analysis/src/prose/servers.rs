//! Whether a URL in the prose may belong to a server that is none of the apps.

use super::claims::Claim;
use super::sentence::{has_any, words};
use crate::database::Db;
use crate::inputs::{File, tree};
use crate::project;

const OTHER_SERVICES: &str = "backend|daemon|external|http|https|integration|integrations|\
    provider|proxied|proxy|redirect|redirects|remote|service|services|third party|upstream";
/// A program in another language, beside a web app, is most often its backend.
const OTHER_MANIFESTS: &[&str] = &[
    "Cargo.toml",
    "Gemfile",
    "appsettings.json",
    "composer.json",
    "go.mod",
    "mix.exs",
    "pom.xml",
    "pyproject.toml",
    "requirements.txt",
];
/// These packages answer URLs in ways that no framework of ours maps.
const OTHER_ROUTERS: &str = "@adonisjs/core|@hapi/hapi|@nestjs/core|@tanstack/react-router|elysia|\
    expo-router|express|fastify|h3|hono|koa|nuxt|react-router|react-router-dom|vue-router";

/// The project has one, or the document is of a package that holds no app.
pub(super) fn may_have_another(db: &dyn Db, document: File) -> bool {
    let mut folders = project::upwards(db, document.folder(db));
    let package = folders.find(|folder| project::holds(db, *folder, "package.json"));
    let holds_an_app = |package: File| {
        project::apps(db).iter().any(|app| app.root.path(db).starts_with(package.path(db)))
    };
    has_another(db) || package.is_some_and(|package| !holds_an_app(package))
}

#[salsa::tracked(returns(copy))]
fn has_another(db: &dyn Db) -> bool {
    let top = File::at(db, project::top(db));
    let routes = |manifest: &File| {
        let folder = File::at(db, manifest.folder(db));
        OTHER_ROUTERS.split('|').any(|name| project::depends_on(db, folder, name))
    };
    !tree::files_named(db, top, OTHER_MANIFESTS).is_empty()
        || tree::files_named(db, top, &["package.json"]).iter().any(routes)
}

/// Its sentence, lead-in or heading says so, or has a proper name, as in "Ollama's `/api/chat`".
pub(super) fn names_another(claim: &Claim) -> bool {
    let (sentence, heading) = (words(&claim.sentence.whole()), words(&claim.heading));
    let (before, after) = (&claim.sentence.before, &claim.sentence.after);
    let is_name =
        |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_owner = |word: &str| word.ends_with("'s") || word.ends_with("’s");
    let owner = heading.strip_suffix(" api ").map(|owner| format!("{owner} "));
    let lead_in = words(&claim.lead_in);
    before.split_whitespace().skip(1).any(is_name)
        || has_any(&words(after), "at|from|of|on") && after.split_whitespace().skip(2).any(is_name)
        || before.split_whitespace().any(is_owner)
        || [&words(before), &lead_in].iter().any(|it| has_any(it, "exposes|serves"))
            && ![&sentence, &lead_in].iter().any(|it| has_any(it, "app|server|we"))
        || [&sentence, &lead_in, &heading].iter().any(|it| has_any(it, OTHER_SERVICES))
        || owner.is_some_and(|it| it != " " && !has_any(&it, "app|json|our|public|rest|the"))
}
