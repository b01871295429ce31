//! The examples in `docs/findings.md`.

use agentsmap_protocol::Code;

use super::fixture::Fixture;

#[test]
fn the_files_of_each_example_get_its_finding() {
    let is_found = |code: Code| {
        let fixture = Fixture::new(code.example().files);
        fixture.db.report().diagnostics().iter().any(|it| it.code == code)
    };
    let with_files = Code::ALL.iter().filter(|code| !code.example().files.is_empty());
    let missed: Vec<_> = with_files.filter(|code| !is_found(**code)).collect();
    assert!(missed.is_empty(), "{missed:?}");
}
