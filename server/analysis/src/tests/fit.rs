//! How the block keeps to its budget.

use agentsmap_protocol::{Code, Section};
use expect_test::expect;

use super::fixture::{Fixture, joined};

fn shop(size: usize) -> Fixture {
    let mut files = String::new();
    for n in 0..size {
        files += &format!(
            "//- app/page{n}/page.tsx
             import {{ Box{n} }} from '../../ui/box{n}';
             export default () => <Box{n} a={{process.env.KEY_{n}}} />;
             //- ui/box{n}.tsx
             'use client';
             export const Box{n} = () => null;
             //- prisma/schema/m{n}.prisma
             model ModelNumber{n} {{
               id Int
             }}\n"
        );
    }
    Fixture::next(&files)
}

fn size(fixture: &Fixture) -> usize {
    fixture.db.plan().outputs[0].apply(b"").unwrap().len()
}

#[test]
fn sections_give_way_in_the_order_of_their_worth() {
    let mut fixture = shop(20);
    let mut steps = Vec::new();
    for budget in (1200..4800).rev().step_by(50) {
        fixture.write(".agents-md.json", &format!("{{ \"blockBudget\": {budget} }}"));
        assert!(size(&fixture) <= budget, "{} for {budget}", size(&fixture));
        let body = &fixture.db.plan().bodies[0];
        let is_summary = |key: &&str| body.contains(&format!("`agentsmap list {key}`"));
        steps.push(joined(Section::ALL.map(Section::key).into_iter().filter(is_summary)));
    }
    steps.dedup();
    expect![[r#"

        islands
        islands, env
        routes, islands, env
        routes, islands, env, models"#]]
    .assert_eq(&steps.join("\n"));
}

#[test]
fn even_a_list_of_names_gives_way() {
    let fixture = shop(450);
    assert!(size(&fixture) <= 8192);
    let codes: Vec<Code> = fixture.db.report().diagnostics().iter().map(|it| it.code).collect();
    assert_eq!(codes, []);
}

#[test]
fn a_chosen_placement_stands_whatever_the_budget() {
    let mut fixture = shop(3);
    fixture.write(
        ".agents-md.json",
        r#"{ "blockBudget": 1, "sections": { "islands": "inline", "actions": "inline" } }"#,
    );
    assert_eq!(fixture.section("Islands").len(), 5);
    assert_eq!(fixture.section("Actions").len(), 1);
    fixture.write(".agents-md.json", r#"{ "sections": { "models": "summary" } }"#);
    assert_eq!(
        fixture.section("Data")[1],
        "Models: `ModelNumber0`, `ModelNumber1`, `ModelNumber2`."
    );
    assert_eq!(fixture.section("Actions").len(), 0);
}

#[test]
fn a_stale_block_names_its_rows() {
    let mut fixture = shop(2);
    let block = String::from_utf8(fixture.db.plan().outputs[0].apply(b"").unwrap()).unwrap();
    fixture.write("AGENTS.md", &block);
    fixture.remove("app/page0/page.tsx");
    fixture.write("app/new/page.tsx", "export default () => null;");
    fixture.replace("prisma/schema/m1.prisma", "Int", "String");
    expect!["AGENTS.md is out of date. Rows to add: `/new`. Rows to remove: `/page0`, `Box0`, `KEY_0`. Rows to change: `ModelNumber1`. Run `agentsmap generate`."].assert_eq(&fixture.db.report().diagnostics()[0].message);
}

#[test]
fn the_budget_counts_the_files_above_an_app() {
    let mut fixture = Fixture::new(
        r#"//- package.json
           { "workspaces": ["web"] }
           //- .agents-md.json
           { "budget": 2000, "targets": ["AGENTS.md"] }
           //- web/package.json
           { "dependencies": { "next": "16.0.0" } }
           //- web/app/page.tsx
           export default () => null;"#,
    );
    let mut messages = Vec::new();
    for (top, own) in [(100, 100), (1300, 100), (1300, 600)] {
        fixture.write("AGENTS.md", &"a".repeat(top));
        fixture.write("web/AGENTS.md", &"a".repeat(own));
        let findings = fixture.db.report().diagnostics().into_iter();
        messages
            .push(joined(findings.filter(|it| it.code == Code::OverBudget).map(|it| it.message)));
    }
    expect![[r#"

        web/AGENTS.md has 2201 bytes with its block and AGENTS.md, over the budget of 2000; an agent may not read it all. In .agents-md.json, move a section with `"sections": { "routes": "file" }`, or raise `budget`.
        web/AGENTS.md has 2701 bytes with its block and AGENTS.md, over the budget of 2000; an agent may not read it all. The block starts at byte 2212, so such an agent never sees it. Shorten the text before it, or raise `budget`."#]].assert_eq(&messages.join("\n"));
}
