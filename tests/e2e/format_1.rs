//! Blocks that the first release wrote.

use crate::harness::shop::{WRAPPED, shop};
use crate::harness::{PAGE, Project, assert_contains, assert_lacks, findings};

const EXAMPLE: &str = include_str!("../format-1/example.md");
const ONE_PAGE: &str = include_str!("../format-1/one-page.md");
const SHOP: &str = include_str!("../format-1/shop.md");

fn released_shop() -> Project {
    let project = shop(40);
    project.write("AGENTS.md", SHOP);
    project.write(
        ".agents-md.json",
        r#"{ "blockBudget": 1500, "rules": { "breaks-convention": "off" } }"#,
    );
    project
}

#[test]
fn a_block_with_the_right_items_passes_with_a_warning_until_it_is_replaced() {
    let one_page = Project::empty();
    one_page.write("package.json", r#"{ "name": "web", "dependencies": { "next": "16.0.0" } }"#);
    one_page.write("app/page.tsx", PAGE);
    for (project, text) in
        [(Project::example(), EXAMPLE), (one_page, ONE_PAGE), (released_shop(), SHOP)]
    {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            project.write("AGENTS.md", &text);
            let found = findings(&project.run("check --json").exits(0).json());
            assert!(
                matches!(&found[..], [only] if only.ends_with("warning outdated-block")),
                "{found:?}"
            );
            let prose = text.split("<!--").next().unwrap();
            assert!(project.generate().starts_with(prose));
            assert_eq!(findings(&project.run("check --json").exits(0).json()), [""; 0]);
        }
    }
}

#[test]
fn a_block_with_a_wrong_item_is_stale_and_the_item_is_named() {
    let edits: [(fn(&Project), _); 4] = [
        (|it| it.write("app/api/new/route.ts", WRAPPED), "Rows to add: `/api/new`."),
        (|it| it.remove("app/api/tea-3/route.ts"), "Rows to remove: `/api/tea-3`."),
        (
            |it| it.write("app/api/tea-3/route.ts", WRAPPED.replace("GET", "PUT")),
            "Rows to change: `/api/tea-3`.",
        ),
        (
            |it| it.write("lib/mail.ts", "export const host = process.env.HOST;"),
            "Rows to add: `HOST`.",
        ),
    ];
    for (edit, expected) in edits {
        let project = released_shop();
        edit(&project);
        let finding = project.run("check --json").exits(1).diagnostic("stale-manifest");
        assert_contains(finding["message"].as_str().unwrap(), expected);
    }
}

#[test]
fn generate_says_once_what_it_summarised() {
    let project = released_shop();
    let said = project.run("generate").exits(0).stderr;
    assert_contains(&said, "these sections are now summaries: routes, env.");
    assert_contains(&said, r#""sections": { "routes": "inline" }"#);
    project.write("app/api/new/route.ts", WRAPPED.replace("withShop(", "("));
    assert_lacks(&project.run("generate").exits(0).stderr, "summaries");
}

#[test]
fn an_introduction_is_refreshed_and_keeps_the_users_edits() {
    let project = Project::empty();
    project.write("package.json", r#"{ "name": "shop", "scripts": { "test": "vitest" } }"#);
    let edited = include_str!("../format-1/introduction.md").replace("Sells tea", "Sells fine tea");
    project.write("AGENTS.md", edited + "- Be kind.\n");
    project.run("init").exits(0);
    let text = project.read("AGENTS.md");
    for part in ["Sells fine tea", "npm run test  # test", "follow the code", "- Be kind."] {
        assert_contains(&text, part);
    }
    assert_lacks(&text, "It serves a network");
}
