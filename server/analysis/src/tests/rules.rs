//! A binding rule in an editor.

use super::fixture::Fixture;
use crate::ide::Ide;

#[test]
fn its_sentence_has_a_lens_and_its_comment_is_completed() {
    let mut fixture = Fixture::next(
        r#"//- AGENTS.md
           Do not log. <!-- agentsmap:rule no-use="console.log" -->
           Do not push. <!-- agentsmap:rule no-run="git push" -->
           //- a.ts
           console.log(1); console.log(2);"#,
    );
    let path = fixture.db.root().join("AGENTS.md");
    let titles: Vec<String> =
        Ide::new(&fixture.db).rule_lenses(&path).into_iter().map(|it| it.title).collect();
    assert_eq!(
        titles,
        ["binding rule: broken 2 times in 1 file", "binding rule: checked before each tool"]
    );

    let mut first_choice = |text: &str| {
        fixture.write("AGENTS.md", text);
        let (range, choices) = Ide::new(&fixture.db).rule_completions(&path, text.len())?;
        Some(format!("{}{}", &text[..range.start], choices[0].0))
    };
    assert_eq!(first_choice("No. <!-- ag").unwrap(), "No. <!-- agentsmap:rule");
    assert_eq!(first_choice("<!-- agentsmap:rule no").unwrap(), "<!-- agentsmap:rule no-run=");
    assert_eq!(first_choice("<!-- agentsmap:rule no-run=\"git "), None);
    assert_eq!(first_choice("<!-- agentsmap:rule --> no"), None);
}

#[test]
fn tests_inside_a_rust_file_are_spared_with_the_other_tests() {
    let mut fixture = Fixture::next(
        "//- src/a.rs\nfn a() { b().unwrap(); }\n#[cfg(test)]\nmod tests { fn c() { b().unwrap(); } }",
    );
    for (limit, count) in [("", 2), (r#"except="tests""#, 1), (r#"in="src""#, 1)] {
        fixture.write(
            "AGENTS.md",
            &format!(r#"No. <!-- agentsmap:rule no-use=".unwrap" {limit} -->"#),
        );
        assert_eq!(fixture.db.rules()[0].count, Some(count), "{limit}");
    }
}
