//! The `crons` of `vercel.json`. Vercel sends a GET request to each one's path, in UTC.

use agentsmap_db::{File, Place, config_file, project};
use agentsmap_protocol::{Code, Job, Method, Rewrite, Section};
use agentsmap_text::{secrets, wording};
use serde_json::Value;

use crate::library::{AppCode, Assembly, Library};
use crate::prose::{code, prose};
use crate::{Db, base_path};

const FILE_NAME: &str = "vercel.json";

pub(super) struct VercelCrons;

impl Library for VercelCrons {
    fn extend(&self, db: &dyn Db, app: AppCode<'_>, assembly: &mut Assembly) {
        let file = File::behind(db, &app.root.path(db).join(FILE_NAME));
        assembly.notes.inputs.push(file);
        let Ok(Some(config)) = config_file::json(db, file) else { return };
        let text = file.text(db).unwrap_or_default();
        for cron in config["crons"].as_array().into_iter().flatten() {
            let Some(name) = cron["path"].as_str() else { continue };
            let start = text.find(&format!("\"{name}\"")).map(|quote| quote + 1);
            let place =
                start.map_or(Place::start(file), |it| Place::bytes(file, it..it + name.len()));
            let name = &secrets::address(name);
            let path = name.split(['?', '#']).next().unwrap_or(name);
            let matches = base_path::find_route(db, app.framework, app.root, path);
            let served = matches
                .iter()
                .find(|it| it.methods.as_ref().is_none_or(|it| it.contains(&Method::Get)));
            let problem = match (served, matches.first()) {
                (Some(_), _) => None,
                (None, Some(other)) => {
                    Some(format!("{} does not answer GET. Add that handler.", other.route.file))
                }
                (None, None) if may_be_served(db, app, config, &assembly.facts.rewrites, path) => {
                    None
                }
                (None, None) => {
                    let nearest = wording::nearest(
                        path,
                        assembly.facts.routes.iter().map(|it| it.url.as_str()),
                    );
                    Some(format!(
                        "no route serves it. {}",
                        wording::suggest(nearest, "Add the route, or remove this.")
                    ))
                }
            };
            if let Some(problem) = problem {
                let message =
                    format!("Vercel requests `GET {path}` on this schedule, and {problem}");
                assembly.notes.report(Code::UnservedSchedule, place.clone(), message);
            }
            assembly.notes.define(Section::Jobs, name, place);
            assembly.facts.jobs.push(Job {
                name: name.to_owned(),
                file: served
                    .or(matches.first())
                    .map_or(project::relative(db, file), |it| &it.route.file)
                    .clone(),
                schedule: cron["schedule"].as_str().map(str::to_owned),
                tz: Some("UTC".to_owned()),
            });
            assembly.open(
                Section::Jobs,
                prose![
                    "Add a scheduled job to ",
                    code!("crons"),
                    " in ",
                    code!("vercel.json"),
                    ". Vercel sends a GET request to its path."
                ],
            );
        }
        assembly.facts.jobs.sort_by(|a, b| a.name.cmp(&b.name));
    }
}

/// Whether something other than a route's own URL may answer at `path`.
fn may_be_served(
    db: &dyn Db,
    app: AppCode<'_>,
    config: &Value,
    rewrites: &[Rewrite],
    path: &str,
) -> bool {
    let of_vercel =
        ["rewrites", "routes"].into_iter().flat_map(|key| config[key].as_array()).flatten();
    let of_vercel = of_vercel.filter_map(|it| it["source"].as_str().or(it["src"].as_str()));
    let mut sources =
        of_vercel.chain(rewrites.iter().filter(|it| !it.redirect).map(|it| it.source.as_str()));
    let top = |url: &str| url.split('/').nth(1).map(str::to_owned);
    let routes = &app.framework.model(db, app.root).facts.routes;
    // Code that rewrites paths is unlikely to invent one among the app's own.
    let is_elsewhere = || routes.iter().all(|route| top(&route.url) != top(path));
    sources.any(|source| Rewrite::may_match(source, path))
        // Vercel makes a function of each file in `api/`.
        || (path.starts_with("/api/") && project::holds(db, app.root, "api"))
        || (!app.framework.reroutes(db, app.root).is_empty() && is_elsewhere())
}
