//! The same sources give the same bytes, whoever runs the command, and wherever.

use crate::harness::{Output, PAGE, Project, assert_contains, assert_lacks, tool};

/// Sources that would betray the clock, the locale, the zone or the environment.
fn app() -> Project {
    let project = Project::app(
        "//- app/tools/stamp.ts
         import { defineTool } from 'patties/ai';
         import { z } from 'zod';
         export default defineTool({
           name: 'stamp',
           description: `${(1234.5).toLocaleString()} at ${new Date(0).getHours()}`,
           input: z.object({
             at: z.number().default(Date.now),
             key: z.string().default(() => crypto.randomUUID()),
           }),
           handler: () => 1,
         });",
    );
    project.write("app/tools/brew.ts", tool("brew", "", "process.env.BLEND ?? 'House blend'"));
    for page in ["apple", "Zebra", "éclair", "banana"] {
        project.write(&format!("app/routes/{page}.tsx"), PAGE);
    }
    project
}

#[test]
fn two_runs_give_identical_bytes() {
    let project = app();
    let first = project.generate();
    project.remove("AGENTS.md");
    project.run("generate --no-cache").exits(0);
    assert_eq!(project.read("AGENTS.md"), first);
}

#[test]
fn the_folder_does_not_matter() {
    assert_eq!(app().moved_to("thé [new] #2").generate(), app().generate());
}

#[test]
fn the_locale_and_the_zone_do_not_matter() {
    let abroad = app();
    let variables = [("LANG", "de_DE.UTF-8"), ("LC_ALL", "de_DE.UTF-8"), ("TZ", "Asia/Tokyo")];
    Output::of(abroad.command("generate").envs(variables)).exits(0);
    assert_eq!(abroad.read("AGENTS.md"), app().generate());
}

#[test]
fn neither_dot_env_nor_the_shell_reaches_a_module() {
    let project = app();
    project.write(".env", "BLEND=private\n");
    project.write(".env.local", "BLEND=private\n");
    Output::of(project.command("generate").env("BLEND", "private")).exits(0);

    let manifest = project.read("AGENTS.md");
    assert_contains(&manifest, "House blend");
    assert_lacks(&manifest, "private");
    assert_eq!(manifest, app().generate());
}

#[test]
fn line_endings_of_the_sources_do_not_matter() {
    let source =
        "/**\n * Logs each\n * request.\n */\nexport default (req, ctx, next) => next();\n";
    let [unix, windows] = ["\n", "\r\n"].map(|ending| {
        let project = Project::app("");
        project.write("app/middleware.ts", source.replace('\n', ending));
        project.generate()
    });
    assert_contains(&unix, "Logs each request.");
    assert_eq!(windows, unix);
}

#[test]
fn rows_are_sorted_by_bytes() {
    let manifest = app().generate();
    let urls: Vec<_> =
        manifest.lines().filter_map(|line| line.strip_prefix("| `/")?.split('`').next()).collect();
    assert_eq!(urls, ["", "Zebra", "apple", "banana", "éclair"]);
}
