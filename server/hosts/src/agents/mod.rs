//! The hosts that run coding agents. A new one is a file here, and a line in [`ALL`].

mod agent;
mod claude_code;
mod codex;
mod codex_trust;
mod copilot;
mod cursor;
mod gemini;

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use agent::{Agent, Event, Loaded, Loading};
pub use claude_code::CLAUDE_CODE;

pub static ALL: [&Agent; 5] =
    [&CLAUDE_CODE, &codex::CODEX, &gemini::GEMINI, &copilot::COPILOT, &cursor::CURSOR];

pub fn named(name: &str) -> Option<&'static Agent> {
    ALL.into_iter().find(|agent| agent.name == name)
}

/// Reads the value of `--host`.
pub fn parser() -> impl TypedValueParser<Value = &'static Agent> {
    PossibleValuesParser::new(ALL.map(|agent| agent.name))
        .map(|name| named(&name).unwrap_or(&CLAUDE_CODE))
}
