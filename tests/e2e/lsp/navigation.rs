//! Names in strings behave like identifiers.

use serde_json::{Value, json};

use super::{AGENT, MANIFEST, TOOL, shop};
use crate::harness::editor::{list, string};
use crate::harness::{Editor, Project, assert_contains};

const SUPPORT: &str = "app/agents/support.ts";
const TEAS: &str = "app/routes/teas/index.tsx";
const TEA: &str = "app/routes/teas/[slug].tsx";

/// The files that a request leads to.
#[track_caller]
fn files(editor: &mut Editor, method: &str, file: &str, place: &str) -> Vec<String> {
    let locations = list(editor.ask_at(method, file, place));
    let mut files: Vec<_> = locations.iter().map(|found| editor.file(&found["uri"])).collect();
    files.sort();
    files
}

#[track_caller]
fn completions(editor: &mut Editor, file: &str, place: &str) -> Vec<String> {
    let mut result = editor.ask_at("completion", file, place);
    let items = list(if result.is_object() { result["items"].take() } else { result });
    items.iter().map(|item| string(&item["label"]).to_owned()).collect()
}

#[test]
fn a_name_leads_to_its_definition() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    for (file, place, definition) in [
        (SUPPORT, "find_|order", "app/tools/find_order.ts"),
        (TEAS, "name=\"Tea|Search", "app/islands/TeaSearch.tsx"),
        (TEA, "cart-|BuyButton", "app/islands/cart/BuyButton.tsx"),
        (TEA, "PUBLIC_|CURRENCY", "patties.config.ts"),
        (MANIFEST, "Finds an |order", "app/tools/find_order.ts"),
        (MANIFEST, "/api/|health", "app/routes/api/health.ts"),
    ] {
        assert_eq!(files(&mut editor, "definition", file, place), [definition], "{place}");
    }
}

#[test]
fn references_are_found_from_either_end() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    for (file, place, users) in [
        ("app/tools/find_order.ts", "find_|order", &[SUPPORT][..]),
        (SUPPORT, "find_|order", &[SUPPORT]),
        (TEAS, "name=\"Tea|Search", &["app/routes/index.tsx", TEAS]),
        ("app/islands/StockBadge.tsx", "function Stock|Badge", &[TEA]),
        ("patties.config.ts", "PUBLIC_|CURRENCY", &[TEA]),
    ] {
        assert_eq!(files(&mut editor, "references", file, place), users, "{place}");
    }
}

#[test]
fn hovering_tells_what_a_name_stands_for() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    for (file, place, fact) in [
        (SUPPORT, "find_|order", "Finds an order"),
        (TEA, "name=\"Stock|Badge", "grams"),
        (TEA, "PUBLIC_|CURRENCY", "ISO 4217"),
    ] {
        assert_contains(&editor.ask_at("hover", file, place)["contents"].to_string(), fact);
    }
}

#[test]
fn a_name_is_completed_from_its_first_keystroke() {
    for (file, old, typed, name) in [
        (SUPPORT, "\"find_order\"", "\"find_order\", \"|\"", "place_order"),
        (SUPPORT, "\"find_order\"]", "\"pla|", "place_order"),
        (TEAS, "name=\"TeaSearch\"", "name=\"|\"", "cart-BuyButton"),
        (TEA, "env.PUBLIC_CURRENCY", "env.SH|", "SHOP_URL"),
        (TEA, "env.PUBLIC_CURRENCY", "env.|", "SHOP_URL"),
    ] {
        let project = Project::example();
        let mut editor = Editor::with_options(&project, json!({ "evaluate": false }));
        editor.replace(file, old, &typed.replace('|', ""));
        let offered = completions(&mut editor, file, typed);
        assert!(offered.iter().any(|label| label == name), "{typed}: {offered:?}");
    }
}

#[test]
fn other_text_is_left_to_other_servers() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.replace(AGENT, "'small'", "'brew'");
    assert_eq!(editor.ask_at("hover", AGENT, "model: 'br|ew"), Value::Null);
    assert_eq!(files(&mut editor, "definition", AGENT, "model: 'br|ew"), [""; 0]);
    assert_eq!(completions(&mut editor, AGENT, "model: 'br|ew"), [""; 0]);
}

#[test]
fn places_are_those_of_the_unsaved_text() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.replace(AGENT, "import", "\n\nimport");
    let references = editor.ask_at("references", TOOL, "'br|ew'");
    assert_eq!(editor.places(references), ["app/agents/host.ts:7"]);
}

#[test]
fn rows_link_to_their_source() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    let links = editor.ask("documentLink", MANIFEST);
    for (name, file) in [
        ("/teas/:slug", TEA),
        ("StockBadge", "app/islands/StockBadge.tsx"),
        ("support", SUPPORT),
        ("find_order", "app/tools/find_order.ts"),
        ("report_low_stock", "app/jobs/report_low_stock.ts"),
        ("requireStaff", "app/lib/staff.ts"),
        ("SHOP_URL", "patties.config.ts"),
    ] {
        let is_it = |link: &Value| {
            editor.covered(MANIFEST, &link["range"]).trim_matches('`') == name
                && editor.file(&link["target"]).starts_with(file)
        };
        assert!(links.iter().any(is_it), "{name}: {}", json!(links));
    }
}

#[test]
fn routes_and_tools_are_workspace_symbols() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    for (query, file) in
        [("api/health", "app/routes/api/health.ts"), ("FindOrd", "app/tools/find_order.ts")]
    {
        let symbols = list(editor.request("workspace/symbol", json!({ "query": query })));
        let files: Vec<_> = symbols.iter().map(|it| editor.file(&it["location"]["uri"])).collect();
        assert_eq!(files, [file]);
    }
}

#[test]
fn a_route_is_found_by_a_request_that_it_serves() {
    let project = Project::app("");
    let (all, one) = ("app/routes/api/teas/index.ts", "app/routes/api/teas/[id].ts");
    project.write(all, "export const POST = () => new Response();");
    project.write(one, "export const GET = () => new Response();");
    let mut editor = Editor::reporting(&project);
    let whole = "http://localhost:3000/api/teas/42/?hot#top";
    for (query, expected) in [
        ("/api/teas/42", Some((one, "/api/teas/42 → /api/teas/:id".to_owned()))),
        ("/api/teas/[id]", Some((one, "/api/teas/[id] → /api/teas/:id".to_owned()))),
        (whole, Some((one, format!("{whole} → /api/teas/:id")))),
        ("POST /api/teas", Some((all, "POST /api/teas".to_owned()))),
        ("post", Some((all, "POST /api/teas".to_owned()))),
        ("GET /api/teas/42", Some((one, "GET /api/teas/42 → /api/teas/:id".to_owned()))),
        ("POST /api/teas/42", None),
        ("/api/teas/42/leaves", None),
    ] {
        let symbols = list(editor.request("workspace/symbol", json!({ "query": query })));
        let describe = |it: &serde_json::Value| {
            (editor.file(&it["location"]["uri"]), string(&it["name"]).to_owned())
        };
        let expected = Vec::from_iter(expected.map(|(file, name)| (file.to_owned(), name)));
        assert_eq!(symbols.iter().map(describe).collect::<Vec<_>>(), expected, "{query}");
    }
}

#[test]
fn the_inventory_is_the_commands_and_the_outline_has_its_items() {
    let project = shop();
    let app = project.inventory();
    let mut editor = Editor::reporting(&project);
    editor.wait_until("the inventory", |editor| {
        editor.request("agentsmap/inventory", json!({}))["apps"] == json!([app])
    });
    let items = list(editor.request("agentsmap/outline", json!({}))[0]["items"].take());
    let names: Vec<_> = items.iter().map(|item| string(&item["name"])).collect();
    assert_eq!(names, ["/", "host", "brew"]);
}
