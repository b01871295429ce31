use agentsmap_protocol::evaluation::Reply;
use expect_test::{Expect, expect};
use serde_json::json;

use super::fixture::{Fixture, joined};
use crate::Mode;

const BREW: &str = "app/tools/brew.ts";
const POUR: &str = "app/tools/pour.ts";
const TEA: &str = "app/lib/tea/index.ts";

fn unevaluated() -> Fixture {
    let files = "
        //- app/tools/brew.ts
        import { tea } from '../lib/tea';
        export default tea;
        //- app/tools/pour.ts
        export default await import('../lib/cup').catch(fallback);
        //- app/lib/tea/index.ts
        export const tea = make();";
    Fixture::with_mode(files, Mode::Evaluated { runtime: "1.3".to_owned() })
}

fn brew_reply(fixture: &Fixture) -> Reply {
    fixture.reply(json!({ "name": "brew" }), &[(BREW, &[("../lib/tea", Some(TEA))]), (TEA, &[])])
}

fn check_wanted(edit: impl FnOnce(&mut Fixture), expected: &Expect) {
    let mut fixture = unevaluated();
    let pour_reply = fixture.reply(json!({ "name": "pour" }), &[(POUR, &[("../lib/cup", None)])]);
    let (wanted, replies) = (fixture.db.wanted().to_vec(), [brew_reply(&fixture), pour_reply]);
    for (wanted, reply) in wanted.iter().zip(replies) {
        assert!(fixture.accept(wanted, reply));
    }
    assert_eq!(fixture.db.wanted(), []);
    edit(&mut fixture);
    let files = fixture.db.wanted().iter().map(|it| it.request.file.file_name().unwrap().display());
    expected.assert_eq(&joined(files));
}

#[test]
fn a_module_runs_again_when_a_file_that_it_loaded_changes() {
    check_wanted(|it| it.replace(TEA, "make", "buy"), &expect!["brew.ts"]);
    check_wanted(|it| it.replace(POUR, "fallback", "other"), &expect!["pour.ts"]);
}

#[test]
fn a_module_runs_again_when_an_import_resolves_elsewhere() {
    check_wanted(|it| it.write("app/lib/tea.ts", "export const tea = 1;"), &expect!["brew.ts"]);
    check_wanted(|it| it.write("app/lib/cup/index.ts", "export default 1;"), &expect!["pour.ts"]);
}

#[test]
fn every_module_runs_again_when_its_surroundings_change() {
    check_wanted(|it| it.write("bun.lock", "{}"), &expect!["brew.ts, pour.ts"]);
    check_wanted(|it| it.write(".env.example", "URL=x"), &expect!["brew.ts, pour.ts"]);
}

#[test]
fn other_edits_run_nothing() {
    for file in ["app/lib/milk.ts", "app/routes/index.tsx", "AGENTS.md", ".env", "script.ts"] {
        check_wanted(|it| it.write(file, "A=1"), &expect![""]);
    }
    check_wanted(|it| it.write(".agents-md.json", r#"{ "budget": 9 }"#), &expect![""]);
}

#[test]
fn a_reply_is_dropped_if_a_file_changed_meanwhile() {
    let mut fixture = unevaluated();
    let (wanted, reply) = (fixture.db.wanted()[0].clone(), brew_reply(&fixture));
    fixture.write_unnoticed(TEA, "export const tea = 2;");
    assert!(!fixture.accept(&wanted, reply));
    assert_eq!(fixture.db.wanted()[0], wanted);
}

#[test]
fn a_reply_is_dropped_if_an_import_was_taken_over_meanwhile() {
    let mut fixture = unevaluated();
    let (wanted, reply) = (fixture.db.wanted()[0].clone(), brew_reply(&fixture));
    fixture.write("app/lib/tea.ts", "export const tea = 2;");
    assert!(!fixture.accept(&wanted, reply));
}
