//! Which files are tests, by the names that test runners look for.

const FOLDERS: &[&str] = &[
    "__fixtures__",
    "__mocks__",
    "__snapshots__",
    "__tests__",
    "e2e",
    "fixtures",
    "snapshots",
    "spec",
    "test",
    "testdata",
    "tests",
];
const MARKS: &[&str] = &[".test.", ".spec.", ".stories.", "_test.", "_spec.", "_tests."];

/// `path` starts at the top of the repository, and has `/` between its parts.
pub fn is_test(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    name.starts_with("test_")
        || ["conftest.py", "tests.py", "tests.rs"].contains(&name)
        || MARKS.iter().any(|mark| name.contains(mark))
        || parts.any(|folder| FOLDERS.contains(&folder))
}
