//! The example app, which the README shows.

use std::collections::BTreeSet;

use serde_json::json;

use crate::harness::{Output, Project, assert_contains, peer};

#[test]
fn its_committed_manifest_is_current_and_clean() {
    let project = Project::example();
    let committed = project.read("AGENTS.md");
    assert_eq!(project.generate(), committed, "run `cargo xtask demo`, and commit the result");
    assert_eq!(project.run("check --json").exits(0).json()["diagnostics"], json!([]));
}

#[test]
fn it_uses_every_section() {
    let project = Project::example();
    let app = project.inventory();
    for section in ["routes", "islands", "agents", "tools", "jobs", "middleware", "env"] {
        assert!(!app[section].as_array().unwrap().is_empty(), "no {section}");
    }
    assert_contains(&project.read("AGENTS.md"), "## Sitemap");
}

#[test]
#[ignore = "needs the real Patties: `cargo xtask test` runs it if PATTIES_PEER is set"]
fn its_routes_are_those_of_the_real_router() {
    assert!(peer().is_some(), "set PATTIES_PEER");
    let project = Project::example();

    let mut listed = BTreeSet::new();
    // Only the built server has the agents' triggers.
    for route in project.inventory()["routes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|route| route["kind"] != "agent")
    {
        for method in route["methods"].as_array().unwrap() {
            listed.insert(format!(
                "{} {}",
                method.as_str().unwrap(),
                route["url"].as_str().unwrap()
            ));
        }
    }

    project.write_all(
        "//- print-routes.ts
         import { createRenderer, createRouter } from 'patties';
         import config from './patties.config.ts';
         const appDir = `${import.meta.dir}/app`;
         const router = await createRouter({ appDir, renderer: createRenderer(), plugins: config.plugins });
         for (const [url, handlers] of Object.entries(router.routes)) {
           for (const method of Object.keys(handlers)) console.log(method, url);
         }",
    );
    let served =
        Output::of(project.bun().args(["--no-install", "print-routes.ts"])).exits(0).stdout;
    assert_contains(&served, "GET /teas/:slug");
    assert_eq!(listed, served.lines().map(str::to_owned).collect());
}
