use expect_test::{Expect, expect};

use super::fixture::{Fixture, joined, or_unknown};

fn check_env(files: &str, expected: &Expect) {
    let fixture = Fixture::new(files);
    let rows = fixture.app().env.into_iter().map(|it| {
        let (required, secret) = (or_unknown(it.required), or_unknown(it.secret));
        format!(
            "{} required={required} secret={secret} [{}] {}",
            it.name,
            joined(it.used_by),
            or_unknown(it.description)
        )
    });
    fixture.check(rows, expected);
}

#[test]
fn the_config_describes_before_the_example() {
    check_env(
        r#"//- patties.config.ts
         export default { secrets: ['KEY'], env: { required: [
         // The database.
         'DB',
         'KEY', // Signs cookies.
         'MAIL',
         ] } };
         //- .env.example
         # Not this.
         DB=x
         # --- Mail ---
         MAIL="a # b" # The sender.
         # How much to log.
         # LOG=debug
         //- .env
         # Never read.
         LOG=1
         //- app/lib/db.ts
         const { DB } = process.env, log = Bun.env['LOG'];"#,
        &expect![[r#"
            DB required=true secret=false [app/lib/db.ts] The database.
            KEY required=true secret=true [] Signs cookies.
            LOG required=false secret=false [app/lib/db.ts] How much to log.
            MAIL required=true secret=false [] The sender."#]],
    );
}

#[test]
fn an_undeclared_read_is_reported_unless_a_prefix_covers_it() {
    check_env(
        "//- patties.config.ts
         export default { env: { public: ['PUBLIC_*'] } };
         //- app/a.ts
         use(import.meta.env.PUBLIC_URL, process.env.TOKEN, 'process.env.TEXT');
         //- app/a.test.ts
         use(process.env.TEST_ONLY);",
        &expect![[r#"
            PUBLIC_* required=false secret=false [] ?
            PUBLIC_URL required=false secret=false [app/a.ts] ?
            TOKEN required=false secret=false [app/a.ts] ?
            undeclared-env app/a.ts:1:45"#]],
    );
}

#[test]
fn a_heading_of_one_word_describes_no_variable() {
    let variables = agentsmap_code::env::example::parse("# Server\nA=\nB=\n\n# Port\nC=\n");
    let comments: Vec<_> = variables.iter().map(|variable| variable.comment.as_deref()).collect();
    assert_eq!(comments, [None, None, Some("Port")]);
}
