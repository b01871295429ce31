//! The facts of each section, as `inventory --json` gives them.

use serde_json::{Value, json};

use crate::harness::{PAGE, Project, assert_contains, assert_lacks};

/// The item of `section` that is called `name`.
#[track_caller]
fn item<'a>(app: &'a Value, section: &str, name: &str) -> &'a Value {
    let found = app[section].as_array().unwrap().iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {:#}", app[section]))
}

/// Each route as `url methods kind`, sorted.
fn routes(app: &Value) -> Vec<String> {
    let describe = |route: &Value| {
        let mut methods: Vec<String> = serde_json::from_value(route["methods"].clone()).unwrap();
        methods.sort();
        let text = |key| route[key].as_str().unwrap();
        format!("{} {} {}", text("url"), methods.join(","), text("kind"))
    };
    let mut routes: Vec<_> = app["routes"].as_array().unwrap().iter().map(describe).collect();
    routes.sort();
    routes
}

#[test]
fn routes_of_every_kind_and_export_style() {
    assert_eq!(
        routes(&Project::example().inventory()),
        [
            "/ GET page",
            "/api/health GET,HEAD api",
            "/api/orders POST api",
            "/api/orders/:id DELETE,GET api",
            "/api/stock/:slug PUT api",
            "/api/teas GET api",
            "/chat/sommelier POST agent",
            "/chat/support POST agent",
            "/guides/* GET page",
            "/sitemap.txt GET plugin",
            "/teas GET page",
            "/teas/:slug GET page",
        ]
    );
}

#[test]
fn scans_skip_tests_and_private_files_but_not_private_folders() {
    let project = Project::app("");
    for file in ["tea.test.tsx", "_layout.tsx", "_staff/rota.tsx"] {
        project.write(&format!("app/routes/{file}"), PAGE);
    }
    assert_eq!(routes(&project.inventory()), ["/ GET page", "/_staff/rota GET page"]);
}

#[test]
fn islands_with_their_props_and_pages() {
    let app = Project::example().inventory();
    assert_eq!(
        *item(&app, "islands", "SteepTimer"),
        json!({
            "name": "SteepTimer",
            "file": "app/islands/SteepTimer.tsx",
            "props": [
                { "name": "seconds", "type": "number", "optional": false },
                { "name": "label", "type": "string", "optional": true },
            ],
            "hydration": "[data-island=\"SteepTimer\"]",
            "usedBy": ["app/routes/guides/[...path].tsx", "app/routes/teas/[slug].tsx"],
        })
    );
    assert_eq!(item(&app, "islands", "TeaSearch")["props"], json!([]));
    assert_eq!(item(&app, "islands", "cart-BuyButton")["props"].as_array().unwrap().len(), 3);
}

#[test]
fn props_through_wrappers_and_intersections() {
    let app = Project::app(
        "//- app/islands/Memo.tsx
         import { memo } from 'react';
         export default memo((props: { cups: number } & {}) => <p />);
         //- app/islands/Ref.tsx
         import { forwardRef } from 'react';
         export default forwardRef<HTMLElement, { cups: number }>((props, ref) => <p />);
         //- app/islands/Untyped.tsx
         export default (props) => <p />;",
    )
    .inventory();
    let cups = json!([{ "name": "cups", "type": "number", "optional": false }]);
    assert_eq!(item(&app, "islands", "Memo")["props"], cups);
    assert_eq!(item(&app, "islands", "Ref")["props"], cups);
    assert_eq!(item(&app, "islands", "Untyped")["props"], json!(null));
}

#[test]
fn agents_and_jobs() {
    let app = Project::example().inventory();
    assert_eq!(
        *item(&app, "agents", "support"),
        json!({
            "name": "support",
            "file": "app/agents/support.ts",
            "model": "claude-haiku-4-5",
            "tools": ["find_order"],
            "triggers": ["POST /chat/support"],
        })
    );
    assert_eq!(
        app["jobs"],
        json!([{
            "name": "report_low_stock",
            "file": "app/jobs/report_low_stock.ts",
            "schedule": "0 7 * * 1-5",
            "tz": "Europe/Amsterdam",
        }])
    );
}

#[test]
fn tools_with_their_input_and_output() {
    let app = Project::example().inventory();

    let with_a_date = item(&app, "tools", "find_order");
    assert_eq!(with_a_date["input"]["properties"]["id"], json!({ "type": "string" }));
    assert!(with_a_date["input"]["properties"]["placedAfter"].is_object());
    assert_eq!(with_a_date["output"], "The order, or null.");

    let with_a_default = &item(&app, "tools", "place_order")["input"];
    assert_eq!(with_a_default["required"], json!(["tea"]));
    assert_eq!(with_a_default["properties"]["grams"]["default"], 100);

    assert_eq!(item(&app, "tools", "search_teas")["output"], "Tea[]");
}

#[test]
fn middleware_in_order_of_execution() {
    let app = Project::example().inventory();
    let names: Vec<_> =
        app["middleware"].as_array().unwrap().iter().map(|one| &one["name"]).collect();
    assert_eq!(names, ["logRequests", "denyFraming", "requireStaff", "hideApiFromCrawlers"]);
    assert_eq!(
        *item(&app, "middleware", "requireStaff"),
        json!({
            "name": "requireStaff",
            "file": "app/lib/staff.ts",
            "summary": "Answers 401 under `/api/stock` unless the request carries the staff token.",
        })
    );
}

#[test]
fn variables_with_their_purpose_and_never_their_value() {
    let project = Project::example();
    let app = project.inventory();
    assert_eq!(
        *item(&app, "env", "STAFF_TOKEN"),
        json!({
            "name": "STAFF_TOKEN",
            "required": true,
            "secret": true,
            "description": "The bearer token that staff send to change stock.",
            "usedBy": ["app/lib/staff.ts"],
        })
    );
    let description = |name| &item(&app, "env", name)["description"];
    assert_eq!(description("PUBLIC_CURRENCY"), "The ISO 4217 code that prices are shown in.");
    assert_eq!(description("SHOP_URL"), "The shop's public address, for links in the sitemap.");
    assert_lacks(&format!("{app}{}", project.read("AGENTS.md")), "localhost");
}

#[test]
fn plugins_extend_the_block_in_order() {
    let project = Project::app(
        "//- patties.config.ts
         const adding = (name) => ({
           name,
           hooks: { onAgentsMdGenerate: async ({ markdown }) => ({ markdown: `${markdown}\\n${name}` }) },
         });
         export default { plugins: [adding('Warm the pot.'), adding('Then pour.')] };",
    );
    assert_contains(&project.generate(), "Warm the pot.\nThen pour.\n");
}

#[test]
fn a_doc_comment_reads_the_same_with_any_line_ending() {
    let project = Project::app("");
    for ending in ["\n", "\r\n", "\r"] {
        let source = "// Top\n/**\n * Greets\n * all.\n *\n * More.\n */\nexport default function greet() {}\n";
        project.write("app/middleware.ts", source.replace('\n', ending));
        assert_eq!(project.inventory()["middleware"][0]["summary"], "Greets all.");
    }
}
