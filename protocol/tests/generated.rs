//! Files that are made from the types. `UPDATE_EXPECT=1 cargo test -p agentsmap-protocol` rewrites them.

use agentsmap_protocol::Code;
use expect_test::expect_file;

#[test]
fn the_reference_of_findings_is_current() {
    let mut page = "\
# Findings

`check` and the editor report these. Each message names the cause and the fix. Change a level, or
turn one off, with `rules` in the [settings](settings.md).

| Code | Level | When |
|---|---|---|
"
    .to_owned();
    for code in Code::ALL {
        page +=
            &format!("| `{code}` | {} | {} |\n", code.severity().as_str(), code.documentation());
    }
    page += "\nThis page is generated from `protocol/src/diagnostic.rs`.\n";
    expect_file!["../../docs/findings.md"].assert_eq(&page);
}
