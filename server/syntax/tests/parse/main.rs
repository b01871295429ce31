//! Each test is a source text and an outline of its facts.

mod broken;
mod declarations;
mod flow;
mod grammar;
mod limits;
mod outline;
mod scan;
mod types;

use agentsmap_syntax::{Dialect, parse};
use expect_test::Expect;

#[track_caller]
fn check(source: &str, expected: Expect) {
    let text = unindented(source);
    expected.assert_eq(&outline::outline(&text, &parse(&text, Dialect::Tsx)));
}

fn unindented(source: &str) -> String {
    let Some(source) = source.strip_prefix('\n') else { return source.to_owned() };
    let indent = &source[..source.len() - source.trim_start_matches(' ').len()];
    source.lines().flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect()
}
