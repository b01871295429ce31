//! The question, on a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

use super::*;
use crate::harness::{assert_contains, assert_lacks};

/// Types `keys` and then the end of input, and returns what the terminal showed.
fn type_in(project: &Project, server: &Server, keys: &str) -> String {
    let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
    let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal =
        rustix::fs::open(OsStr::from_bytes(name.as_bytes()), flags, Mode::empty()).unwrap();
    let mut child = (Providers::openai(server).command(project, ""))
        .stdin(terminal.try_clone().unwrap())
        .stderr(terminal)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut keyboard = File::from(keyboard);
    write!(keyboard, "{keys}\x04").unwrap();
    let mut screen = Vec::new();
    // On Linux a closed terminal is an error, not an end.
    keyboard.read_to_end(&mut screen).ok();
    assert!(child.wait().unwrap().success());
    String::from_utf8(screen).unwrap()
}

#[test]
fn a_yes_is_informed_and_saved_for_that_destination() {
    let (project, server) = (kettle(), Server::openai(answer()));
    project.write(SETTINGS, "// Mine.\n{}\n");
    let screen = type_in(&project, &server, "v\ny\n7\n2\n");
    for part in
        [&server.url, "README.md (", "package.json (", "2. large", "Estimated cost", BY_RULES]
    {
        assert_contains(&screen, part);
    }
    assert_contains(&project.read("AGENTS.md"), BY_MODEL);
    assert_contains(&project.read(SETTINGS), "// Mine.");
    assert_lacks(&(screen + &project.read(SETTINGS)), OPENAI_KEY);

    project.write("README.md", "Changed.");
    Providers::openai(&server).init(&project, "");
    assert_eq!(server.posts()[1].body["model"], "large");

    let other = Server::openai(answer());
    Providers::openai(&other).init(&project, "");
    assert!(other.posts().is_empty());
}

#[test]
fn a_no_is_the_default_and_is_saved_until_a_model_is_named() {
    let (project, server) = (kettle(), Server::openai(answer()));
    assert_contains(&type_in(&project, &server, "\n"), "Send it?");
    assert_lacks(&type_in(&project, &server, "y\n1\n"), "Send it?");
    assert!(server.posts().is_empty());

    let saved = project.read(SETTINGS);
    Providers::openai(&server).init(&project, "--model small");
    assert_eq!(server.posts().len(), 1);
    assert_eq!(project.read(SETTINGS), saved);
}

#[test]
fn the_end_of_input_is_no_answer() {
    let (project, server) = (kettle(), Server::openai(answer()));
    assert_contains(&type_in(&project, &server, ""), "Send it?");
    assert!(server.posts().is_empty() && !project.exists(SETTINGS));
}
