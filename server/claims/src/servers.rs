//! Whether a URL in the prose may belong to a server that is none of the apps.

use agentsmap_db::{File, project, tree};
use agentsmap_packages as packages;

use crate::claim::Claim;
use crate::db::Db;
use crate::sentence::{has_any, words};

const OTHER_SERVICES: &str = "daemon|external|integration|integrations|provider|proxied|proxy|\
    redirect|redirects|remote|service|services|third party|upstream";
const OURS: &str = "api|app|project|server|site|we";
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
/// No server in these folders answers the project's users.
const ASIDES: &str = "docs|e2e|examples|fixtures|scripts|src tauri|test|tests";

/// The document is in a package that holds no app.
pub(super) fn is_of_another_package(db: &dyn Db, document: File) -> bool {
    let mut folders = project::upwards(db, document.folder(db));
    let package = folders.find(|folder| project::holds(db, *folder, "package.json"));
    package.is_some_and(|package| {
        !db.app_roots().iter().any(|root| root.path(db).starts_with(package.path(db)))
    })
}

pub(super) fn another_may_answer(db: &dyn Db, url: &str) -> bool {
    // Vercel serves `api/teas.js` by its path, and Cloudflare `functions/api/teas.js`.
    let has_function = |root: File| {
        let mut paths = ["js", "ts"].into_iter().flat_map(|ending| {
            [
                format!("{}.{ending}", url.trim_start_matches('/')),
                format!("functions{url}.{ending}"),
            ]
        });
        paths.any(|path| File::at(db, &root.path(db).join(path)).is_file(db))
    };
    has_another(db) || db.app_roots().into_iter().any(has_function)
}

#[salsa::tracked(returns(copy))]
fn has_another(db: &dyn Db) -> bool {
    let top = File::at(db, project::top(db));
    let named = |names: &[&str]| {
        let mut files = tree::files_named(db, top, names);
        files.retain(|file| !has_any(&words(&project::in_app(db, top, file.folder(db))), ASIDES));
        files
    };
    let routes = |manifest: &File| {
        let folder = File::at(db, manifest.folder(db));
        let package = packages::package_json(db, folder).as_ref().filter(|_| !db.is_traced(folder));
        package.is_some_and(|it| {
            OTHER_ROUTERS.split('|').any(|name| it["dependencies"].get(name).is_some())
        })
    };
    !named(OTHER_MANIFESTS).is_empty() || named(&["package.json"]).iter().any(routes)
}

/// Whether the claim's sentence, lead-in or heading names another server, as in "Ollama's
/// `/api/chat`".
pub(super) fn names_another(claim: &Claim) -> bool {
    let (sentence, heading) = (words(&claim.sentence.whole()), words(&claim.heading));
    let (before, after) = (&claim.sentence.before, &claim.sentence.after);
    let is_name =
        |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_owner =
        |word: &str| word.strip_suffix("'s").is_some_and(|it| !has_any(&words(it), OURS));
    let owner = heading.strip_suffix(" api ").map(|owner| format!("{owner} "));
    let (lead_in, words_before) = (words(&claim.lead_in), words(before));
    before.split_whitespace().skip(1).any(is_name)
        || has_any(&words(after), "at|from|of|on") && after.split_whitespace().skip(2).any(is_name)
        || words_before.split_whitespace().any(is_owner)
        || [&words_before, &lead_in].iter().any(|it| has_any(it, "exposes|serves"))
            && ![&sentence, &lead_in].iter().any(|it| has_any(it, OURS))
        || [&sentence, &lead_in, &heading].iter().any(|it| has_any(it, OTHER_SERVICES))
        || [&sentence, &heading].iter().any(|it| has_any(it, "backend|http|https"))
        || owner.is_some_and(|it| it != " " && !has_any(&it, "app|json|our|public|rest|the"))
}
