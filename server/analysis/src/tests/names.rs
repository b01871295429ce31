//! Names in the prose, against the words and outlines of the code.

use agentsmap_claims::definitions_of;
use agentsmap_protocol::Code;

use super::fixture::Fixture;

fn dead_names(fixture: &Fixture) -> usize {
    fixture.db.report().diagnostics().iter().filter(|it| it.code == Code::DeadName).count()
}

fn outlined(fixture: &Fixture) -> usize {
    fixture.take_executed().iter().filter(|query| query.starts_with("outline")).count()
}

#[test]
fn a_comment_keeps_no_name_alive_and_a_string_does() {
    let mut fixture =
        Fixture::new("//- AGENTS.md\nCall `openDoor`.\n//- shop.py\ndef openDOOR(): pass");
    for (code, dead) in [
        ("a = 1  # openDoor", 1),
        ("a = get('# ', openDoor)", 0),
        ("a = getattr(b, 'openDoor')", 0),
        ("a = openDoors", 1),
    ] {
        fixture.write("other.py", code);
        assert_eq!(dead_names(&fixture), dead, "{code}");
    }
}

#[test]
fn a_common_name_has_few_files_parsed() {
    let users = (0..60).map(|n| format!("//- a{n}/page.py\nshow(openDoor)\n"));
    let fixture = Fixture::new(&format!(
        "//- AGENTS.md\nCall `openDoor`.\n{}//- z/shop.py\ndef openDoor(): pass",
        String::from_iter(users)
    ));
    assert_eq!((dead_names(&fixture), outlined(&fixture)), (0, 0));
    let found = definitions_of(&fixture.db, "openDoor");
    assert!(matches!(found[..], [(file, _)] if file.name(&fixture.db) == "shop.py"));
    assert!((1..=16).contains(&outlined(&fixture)));
}
