//! What wraps a route, and what an editor offers for a handler that lacks it.

use serde_json::{Value, json};

use crate::harness::editor::{line, list, string};
use crate::harness::shop::{BARE, WRAPPED, shop};
use crate::harness::{Editor, assert_contains};

const HEALTH: &str = "app/api/health/route.ts";
const TEA: &str = "app/api/tea-1/route.ts";
const CODE: &str = "breaks-convention";

/// The file and the line that the editor was last asked to show, once that is in `file`.
fn shown_line(editor: &mut Editor, file: &str) -> u64 {
    let last = |editor: &Editor| {
        let shown = editor.messages("window/showDocument").pop()?["params"].clone();
        (editor.file(&shown["uri"]) == file).then(|| line(&shown["selection"]))
    };
    editor.wait_until(file, |editor| last(editor).is_some());
    last(editor).unwrap()
}

#[test]
fn each_view_says_what_wraps_a_handler() {
    let project = shop(5);
    project.write("lib/shop.ts", "// The shop.\nexport const withShop = (handler) => handler;\n");
    let post = "const run = () => 1;\nexport const POST = process.env.ON ? withShop(run) : run;\n";
    project.write(TEA, format!("{WRAPPED}{post}"));
    let mut editor = Editor::reporting(&project);
    assert_eq!(line(&editor.wait_for_lens(TEA, "wrapped in withShop")["range"]), 2);
    assert_eq!(line(&editor.wait_for_lens(TEA, "maybe withShop")["range"]), 4);

    let both = "GET: wrapped in withShop; POST: maybe withShop";
    let items = list(editor.request("agentsmap/outline", json!({}))[0]["items"].take());
    let item = items.iter().find(|it| it["name"] == "/api/tea-1").unwrap();
    assert_eq!(item["detail"], format!("GET, POST; {both}"));
    for place in ["G|ET", "PO|ST"] {
        let hover = editor.ask_at("hover", TEA, place);
        assert_contains(string(&hover["contents"]["value"]), &both.replace("; ", "\n- "));
    }

    // An editor without lenses gets the same.
    assert_contains(&json!(editor.ask("inlayHint", TEA)).to_string(), "maybe withShop");
    editor.fix(TEA, "G|ET", "wrapped in withShop");
    assert_eq!(shown_line(&mut editor, "lib/shop.ts"), 2);
}

#[test]
fn a_broken_convention_is_a_warning_while_its_file_is_open() {
    let project = shop(9);
    let mut editor = Editor::reporting(&project);
    let wait_for_level = |editor: &mut Editor, level: u64| {
        editor.wait_until("the level", |editor| {
            editor.finding(HEALTH, CODE).is_some_and(|it| it["severity"] == level)
        })
    };
    wait_for_level(&mut editor, 4);
    editor.open(HEALTH);
    wait_for_level(&mut editor, 2);
    editor.close(HEALTH);
    wait_for_level(&mut editor, 4);

    editor.open(HEALTH);
    wait_for_level(&mut editor, 2);
    project.write(".agents-md.json", r#"{ "rules": { "breaks-convention": "hint" } }"#);
    wait_for_level(&mut editor, 4);
}

#[test]
fn a_broken_convention_leads_to_the_guard_and_to_a_file_to_copy() {
    let project = shop(9);
    project.write("lib/shop.ts", "// The shop.\nexport const withShop = (handler) => handler;\n");
    let mut editor = Editor::reporting(&project);
    editor.wait_for_finding(HEALTH, CODE);
    editor.fix(HEALTH, "G|ET", "Wrap it in `withShop`");
    editor.wait_for_no_finding(HEALTH, CODE);
    assert_eq!(editor.text(HEALTH), WRAPPED);

    editor.replace(HEALTH, WRAPPED, BARE);
    editor.wait_for_finding(HEALTH, CODE);
    editor.fix(HEALTH, "G|ET", "Go to");
    assert_eq!(shown_line(&mut editor, "lib/shop.ts"), 2);
    editor.fix(HEALTH, "G|ET", "app/api/tea-0/route.ts");
    shown_line(&mut editor, "app/api/tea-0/route.ts");

    let actions = list(editor.ask_at("codeAction", HEALTH, "G|ET"));
    let preferred = actions.iter().filter(|it| it["isPreferred"] == true);
    assert_eq!(
        preferred.map(|it| &it["title"]).collect::<Vec<&Value>>(),
        ["Wrap it in `withShop`"]
    );
    editor.fix(HEALTH, "G|ET", "Mark as intended");
    editor.wait_for_no_finding(HEALTH, CODE);
    assert_eq!(editor.text(HEALTH), format!("// agentsmap-ignore\n{BARE}"));
}

#[test]
fn a_route_is_found_without_a_leading_slash_and_through_a_rewrite() {
    let project = shop(1);
    project.write("app/api/teas/[id]/route.ts", BARE);
    let rule = "{ source: '/v1/:rest*', destination: '/api/:rest*' }";
    project.write("next.config.js", format!("export default {{ rewrites: () => [{rule}] }};"));
    let mut editor = Editor::reporting(&project);
    for query in ["api/teas/42", "/v1/teas/42", "GET v1/teas/42"] {
        let symbols = list(editor.request("workspace/symbol", json!({ "query": query })));
        let names: Vec<_> = symbols.iter().map(|it| string(&it["name"])).collect();
        assert_eq!(names, [format!("{query} → /api/teas/:id")]);
    }
}

#[test]
fn no_message_advises_a_command() {
    let project = shop(1);
    let block = project.generate();
    let prose = "See `lib/Shop.ts`.\n";
    project.write("AGENTS.md", format!("{prose}{}", block.replace("Change the source", "Change")));
    let terminal = project.run("check").text();
    assert_contains(&terminal, "`agentsmap diff`");
    assert_contains(&terminal, "`agentsmap check --fix`");
    let mut editor = Editor::reporting(&project);
    for code in ["stale-manifest", "dead-path"] {
        let finding = editor.wait_for_finding("AGENTS.md", code);
        assert!(!string(&finding["message"]).contains("`agentsmap "), "{finding}");
    }
}
