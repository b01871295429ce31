//! The counts that `check` ends with.

use super::fixture::Fixture;
use crate::Extent;

#[test]
fn a_statement_is_a_hand_written_line_that_names_something() {
    let mut fixture = Fixture::next(
        "//- app/page.tsx
         export default () => <p />;
         //- AGENTS.md
         Be brief, and read [the guide](https://example.com/guide).

         See `app/page.tsx` and `package.json`.

         The app uses Next.js 16.

         See `app/old.tsx`. <!-- agentsmap-ignore -->

         <!-- agentsmap:start -->
         See `app/page.tsx`.
         <!-- agentsmap:end -->
         //- .cursor/rules/pages.mdc
         ---
         globs: app/**
         ---
         Be kind.",
    );
    assert_eq!(fixture.db.extent(), Extent { files: 2, statements: 3, apps: 1 });

    fixture.write("CLAUDE.md", "Run `npm run brew`.\r\nSee `app/page.tsx`.\r\n");
    assert_eq!(fixture.db.extent(), Extent { files: 3, statements: 5, apps: 1 });
    assert_eq!(fixture.db.extent(), fixture.cold().extent());
}

#[test]
fn a_missing_target_and_a_skipped_app_do_not_count() {
    let mut fixture = Fixture::next("//- app/page.tsx\nexport default () => <p />;");
    assert_eq!(fixture.db.extent(), Extent { files: 0, statements: 0, apps: 1 });
    fixture.write(".agents-md.json", r#"{ "skipApps": ["."] }"#);
    assert_eq!(fixture.db.extent(), Extent::default());
}
