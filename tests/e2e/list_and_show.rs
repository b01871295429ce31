//! The rows that a short block leaves out.

use serde_json::json;

use crate::harness::shop::{BARE, WRAPPED, shop};
use crate::harness::{Editor, assert_contains, assert_lacks};

#[test]
fn a_large_app_gets_a_short_block_that_a_conventional_route_leaves_alone() {
    let project = shop(500);
    let block = project.generate();
    assert!(block.len() <= 1024, "{}", block.len());
    assert_contains(&block, "Without `withShop`: `GET /api/health`.");

    // This one would be the first choice of a file to copy.
    project.write("app/api/a/route.ts", WRAPPED);
    let breach = project.run("check --json").exits(0).diagnostic("breaks-convention");
    assert_eq!(breach["file"], "app/api/health/route.ts");
    assert_eq!(project.generate(), block);
    assert_eq!(project.inventory()["routes"].as_array().unwrap().len(), 503);

    project.write("app/api/open/route.ts", BARE);
    assert_contains(&project.generate(), "`GET /api/health`, `GET /api/open`.");
}

#[test]
fn list_picks_rows_by_text_and_by_wrapper() {
    let project = shop(5);
    let list = |arguments: &str| project.run(&format!("list {arguments}")).exits(0).stdout;
    assert_eq!(
        list("routes TEA-3"),
        "/api/tea-3 (app/api/tea-3/route.ts): GET; wrapped in withShop\n"
    );
    assert_eq!(list("routes --without withShop"), "/api/health (app/api/health/route.ts): GET\n");
    assert_eq!(list("routes --with withShop").lines().count(), 5);
    assert_eq!(project.run("list models --json").exits(0).json()[0]["fields"][0]["name"], "id");
    assert_contains(&project.run("list teas").exits(2).stderr, "routes, islands");
}

#[test]
fn an_audit_lists_apart_what_is_not_known() {
    let project = shop(2);
    let import = "import { withShop } from '../../../lib/shop';\nconst run = () => 1;";
    let write = |name: &str, code: &str| {
        project.write(&format!("app/api/{name}/route.ts"), format!("{import}\n{code}"))
    };
    write("half", "export const GET = run, POST = withShop(run);");
    write("flag", "export const GET = process.env.ON ? withShop(run) : run;");
    write("lost", "export const GET = withShop(all[key]);");
    project.write("next.config.js", "export default { pageExtensions: all() };");
    let undecided = "
Not known either way:
/api/flag (app/api/flag/route.ts): GET; maybe withShop (undecided: `withShop` may not run for every request)
/api/lost (app/api/lost/route.ts): GET; wrapped in withShop, and not fully followed (see source) (undecided: its code could not be followed)
";
    let sure = "\
/api/half (app/api/half/route.ts): GET, POST; GET: no wrapper; POST: wrapped in withShop
/api/health (app/api/health/route.ts): GET
";
    let without = project.run("list routes --without withShop").exits(0);
    assert_eq!(without.stdout, format!("{sure}{undecided}"));
    let partial = "routes may be partial: next.config.js: `pageExtensions` could not be determined";
    assert_contains(&without.stderr, partial);
    assert!(project.run("list routes --with withShop").exits(0).stdout.ends_with(undecided));
    let rows = project.run("list routes --without withShop --json").exits(0).json();
    let marks = rows.as_array().unwrap().iter().map(|it| it.get("undecided").is_some());
    assert_eq!(marks.collect::<Vec<_>>(), [false, false, true, true]);
    assert_contains(&project.run("show /api/half").exits(0).stderr, partial);
    assert_contains(&project.run("show /api/lost").exits(0).stdout, "doubted: true");
}

#[test]
fn show_takes_a_url_a_name_or_a_file() {
    let project = shop(1);
    project.write("app/api/[kind]/route.ts", BARE);
    project.write("app/layout.tsx", "import '../lib/keys';\nexport default () => null;");
    let show = |what: &str| project.run(&format!("show {what} --json")).exits(0).json();
    assert_eq!(show("https://shop.example/api/green?x=1")[0]["params"], json!({ "kind": "green" }));
    assert_eq!(show("Tea")[0]["section"], "models");
    assert_eq!(show("lib/shop.ts")[0]["reachedBy"], json!(["/api/tea-0"]));
    assert_eq!(show("lib/keys.ts")[0]["reachedBy"], json!(["/"]));
    assert_contains(
        &project.run("show /api/tea-0").exits(0).stdout,
        "method: GET; wrappers: withShop",
    );
    assert_contains(&project.run("show Tae").exits(1).stderr, "Nothing is called `Tae`.");
}

#[test]
fn show_says_when_middleware_may_send_a_url_elsewhere() {
    let project = shop(1);
    assert_lacks(&project.run("show /").exits(0).stderr, "rewrites");
    project.write(
        "proxy.ts",
        "import { NextResponse } from 'next/server';\nexport default (it) => NextResponse.rewrite(it.url);",
    );
    assert_contains(&project.run("show /").exits(0).stderr, "`proxy.ts` rewrites paths");
}

#[test]
fn a_broken_convention_shows_as_it_is_typed_and_a_comment_silences_it() {
    let (project, file) = (shop(9), "app/api/tea-1/route.ts");
    project.generate();
    let mut editor = Editor::reporting(&project);
    editor.open(file);
    editor.replace(file, "withShop(async", "(async");
    editor.wait_for_finding(file, "breaks-convention");
    editor.replace(file, "export const", "// agentsmap-ignore\nexport const");
    editor.wait_for_no_finding(file, "breaks-convention");
}
