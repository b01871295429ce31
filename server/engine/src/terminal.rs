//! Results go to stdout and logs to stderr. Neither panics when its reader has gone.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// Output that the daemon made for a client to print.
#[derive(Debug, Serialize, Deserialize)]
pub enum Printed {
    Plain(String),
    Styled(String),
    Log(String),
}

thread_local! {
    static CAPTURED: RefCell<Option<Vec<Printed>>> = const { RefCell::new(None) };
}

/// Returns what `work` prints on this thread, instead of printing it.
pub fn capture<T>(work: impl FnOnce() -> T) -> (T, Vec<Printed>) {
    CAPTURED.set(Some(Vec::new()));
    (work(), CAPTURED.take().unwrap_or_default())
}

impl Printed {
    pub fn print(self) -> Result<()> {
        finish(self.try_print())
    }

    fn try_print(self) -> io::Result<()> {
        let own = CAPTURED.with_borrow_mut(|captured| match captured {
            Some(captured) => {
                captured.push(self);
                None
            }
            None => Some(self),
        });
        match own {
            None => Ok(()),
            Some(Self::Plain(text)) => {
                let mut stdout = io::stdout().lock();
                stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
            }
            Some(Self::Styled(text)) => anstream::stdout().write_all(text.as_bytes()),
            Some(Self::Log(text)) => anstream::stderr().write_all(text.as_bytes()).or(Ok(())),
        }
    }
}

/// Prints exactly `text`. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    finish(try_print(text))
}

pub fn try_print(text: impl Display) -> io::Result<()> {
    Printed::Plain(text.to_string()).try_print()
}

/// Prints text with colours, which only a terminal gets.
pub fn print_styled(text: &str) -> Result<()> {
    Printed::Styled(text.to_owned()).print()
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

pub fn log(text: impl Display) {
    Printed::Log(text.to_string()).try_print().ok();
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
