//! What stands above an item, and above the block.

use serde_json::json;

use super::{AGENT, MANIFEST, SCHEMA, TOOL, shop};
use crate::harness::editor::{line, string};
use crate::harness::{Editor, PAGE, Project, START, assert_contains, row};

fn line_of(text: &str, start: &str) -> u64 {
    text.lines().position(|line| line.starts_with(start)).expect(start) as u64 + 1
}

#[test]
fn an_unlisted_tool_says_so_and_a_click_lists_it() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    let lens = editor.wait_for_lens(TOOL, "tool not in AGENTS.md");
    assert!(!project.exists(MANIFEST));

    editor.execute(&lens["command"]);
    editor.wait_for_row("brew", SCHEMA);
    editor.wait_for_lens(TOOL, "in AGENTS.md, line");
    editor.wait_for_message("workspace/codeLens/refresh");
    editor.wait_for_no_finding(TOOL, "not-in-agents-md");
}

#[test]
fn each_kind_of_item_leads_to_its_row() {
    let items = [
        ("route", "app/routes/api/orders/[id].ts", "/api/orders/:id"),
        ("island", "app/islands/cart/BuyButton.tsx", "cart-BuyButton"),
        ("agent", "app/agents/support.ts", "support"),
        ("tool", "app/tools/find_order.ts", "find_order"),
        ("job", "app/jobs/report_low_stock.ts", "report_low_stock"),
    ];
    let project = Project::example();
    let manifest = project.read(MANIFEST);
    let mut editor = Editor::reporting(&project);
    for (_, file, name) in items {
        let row = line_of(&manifest, &format!("| `{name}`"));
        let lens = editor.wait_for_lens(file, &format!("in AGENTS.md, line {row}"));
        editor.execute(&lens["command"]);
        editor.wait_until("the row to be shown", |editor| {
            editor.messages("window/showDocument").last().is_some_and(|shown| {
                shown["params"]["uri"] == editor.uri(MANIFEST)
                    && line(&shown["params"]["selection"]) == row
            })
        });
    }
    project.remove(MANIFEST);
    for (noun, file, _) in items {
        editor.wait_for_lens(file, &format!("{noun} not in AGENTS.md"));
    }
}

#[test]
fn a_route_shows_its_methods_and_url_as_they_are_typed() {
    let project = Project::example();
    let file = "app/routes/api/orders/index.ts";
    let mut editor = Editor::reporting(&project);
    editor.wait_for_lens(file, "POST /api/orders");
    editor.replace(file, "export", "export const GET = () => new Response();\nexport");
    editor.wait_for_lens(file, "GET, POST /api/orders");
}

#[test]
fn tools_and_islands_show_who_uses_them() {
    let project = Project::example();
    let mut editor = Editor::reporting(&project);
    editor.wait_for_lens("app/islands/StockBadge.tsx", "used by");
    let lens = editor.wait_for_lens("app/tools/find_order.ts", "used by");
    assert_contains(string(&lens["command"]["title"]), "support");
    editor.execute(&lens["command"]);
    let shown = editor.wait_for_message("window/showDocument");
    assert_eq!(editor.file(&shown["params"]["uri"]), "app/agents/support.ts");
}

#[test]
fn the_block_says_whether_it_is_stale_and_how_large_it_is() {
    let project = shop();
    project.write(MANIFEST, "# Shop\n");
    let manifest = project.generate();
    let mut editor = Editor::reporting(&project);
    let lens = editor.wait_for_lens(MANIFEST, "up to date");
    assert_eq!(line(&lens["range"]), line_of(&manifest, START));
    editor.wait_for_lens(MANIFEST, "32");

    project.write("app/routes/about.tsx", PAGE);
    let lens = editor.wait_for_lens(MANIFEST, "stale");
    editor.execute(&lens["command"]);
    editor.wait_for_lens(MANIFEST, "up to date");
    assert!(row(&project.read(MANIFEST), "/about").is_some());
}

#[test]
fn a_lens_follows_unsaved_edits_in_both_files() {
    let project = shop();
    let row = line_of(&project.generate(), "| `brew`");
    let mut editor = Editor::reporting(&project);
    let before = line(&editor.wait_for_lens(TOOL, &format!("line {row}"))["range"]);
    editor.replace(TOOL, "import", "\n\nimport");
    editor.replace(MANIFEST, START, &format!("# Shop\n{START}"));
    let lens = editor.wait_for_lens(TOOL, &format!("line {}", row + 1));
    assert_eq!(line(&lens["range"]), before + 2);
}

#[test]
fn typing_in_one_file_refreshes_the_lenses_of_another() {
    let project = shop();
    let mut editor = Editor::with_options(&project, json!({ "evaluate": false }));
    editor.open(TOOL);
    editor.wait_for_lens(TOOL, "used by host");
    let refreshes = |editor: &Editor| editor.messages("workspace/codeLens/refresh").len();
    let before = refreshes(&editor);
    editor.replace(AGENT, "'brew'", "");
    editor.wait_until("a refresh", |editor| refreshes(editor) > before);
    editor.wait_for_lens(TOOL, "no use found");
}

#[test]
fn without_lenses_there_are_hints_and_actions() {
    let project = shop();
    let mut editor = Editor::reporting(&project);
    editor.wait_for_finding(TOOL, "not-in-agents-md");
    let hints = json!(editor.ask("inlayHint", TOOL)).to_string();
    assert_contains(&hints, "not in AGENTS.md");
    assert_contains(&hints, "used by");

    editor.fix(TOOL, "|export default", "AGENTS.md");
    editor.wait_for_lens(TOOL, "in AGENTS.md, line");
    editor.fix(TOOL, "|export default", "used by");
    let shown = editor.wait_for_message("window/showDocument");
    assert_eq!(editor.file(&shown["params"]["uri"]), AGENT);
}

#[test]
fn hints_can_be_turned_off() {
    let project = shop();
    let options = json!({ "evaluate": false, "inlayHints": false });
    let mut editor = Editor::with_options(&project, options);
    editor.wait_for_lens(TOOL, "not in AGENTS.md");
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let params = json!({ "textDocument": { "uri": editor.uri(TOOL) }, "range": range });
    let hints = editor.request("textDocument/inlayHint", params);
    assert!(hints.is_null() || hints == json!([]), "{hints}");
}
