//! Results go to stdout and logs to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Prints exactly `text`. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    finish(try_print(text))
}

pub fn try_print(text: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush())
}

/// Prints text with colours, which only a terminal gets.
pub fn print_styled(text: &str) -> Result<()> {
    finish(anstream::stdout().write_all(text.as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

pub fn log(text: impl Display) {
    anstream::stderr().write_all(text.to_string().as_bytes()).ok();
}

pub fn note(message: impl Display) {
    log(format_args!("\x1b[1mnote\x1b[0m: {}\n", plain(message)));
}

pub fn warning(message: impl Display) {
    log(format_args!("\x1b[1;33mwarning\x1b[0m: {}\n", plain(message)));
}

pub fn error(message: impl Display) {
    log(format_args!("\x1b[1;31merror\x1b[0m: {}\n", plain(message)));
}

/// A project's text, on one line and without the power to steer a terminal.
pub fn plain(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

fn finish(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to stdout"),
    }
}
