//! Text that was typed inside the block.

use agentsmap_protocol::Code;

use super::fixture::Fixture;

const END: &str = "<!-- prettier-ignore-end -->";

fn generated() -> (Fixture, String) {
    let fixture = Fixture::next(
        "//- app/page.tsx
         export default () => process.env[name];
         //- app/api/teas/route.ts
         export const GET = () => process.env.TEA;",
    );
    let text = String::from_utf8(fixture.db.plan().outputs[0].apply(b"").unwrap()).unwrap();
    (fixture, text)
}

fn flagged(fixture: &mut Fixture, text: &str) -> Vec<String> {
    fixture.write("AGENTS.md", text);
    let findings = fixture.db.report().findings.iter();
    findings
        .filter(|it| it.diagnostic.code == Code::TextInBlock)
        .map(|it| it.covered.clone())
        .collect()
}

#[test]
fn typed_text_is_flagged_where_it_stands() {
    let (mut fixture, text) = generated();
    for typed in [
        "NEVER call /api/teas from cron. It is slow.",
        "- Add one test for each route",
        "## Notes",
        "<!-- Mine. -->",
        "| Ask Ada | first |",
        "[docs]: https://tea.example",
        "お茶は熱い",
    ] {
        for below in [END, "| `/api/teas`"] {
            let text = text.replace(below, &format!("{typed}\n{below}"));
            assert_eq!(flagged(&mut fixture, &text), [typed]);
        }
    }
    let beside = text.replace("not this block.", "not this block. Ask Ada.");
    assert_eq!(flagged(&mut fixture, &beside), ["Ask Ada."]);
    let after_row = text.replace("| `/` | GET |", "| `/` | GET | slow");
    assert_eq!(flagged(&mut fixture, &after_row), ["| `/` | GET | slow"]);
}

#[test]
fn a_stale_reflowed_or_conflicted_block_is_not_flagged() {
    let (mut fixture, text) = generated();
    fixture.remove("app/api/teas/route.ts");
    fixture.write("app/page.tsx", "export default () => null;");
    for (from, to) in [
        ("", ""),
        (" |", "    |"),
        (" as ", "\nas "),
        ("## Routes\n", "Routes\n------\n\n"),
        ("\n", "\r\n"),
        ("| `/` | GET |", "<<<<<<< HEAD\n| `/a` | GET |\n=======\n| `/b` | GET |\n>>>>>>> main"),
    ] {
        assert_eq!(flagged(&mut fixture, &text.replace(from, to)), [""; 0], "{to}");
    }
}
