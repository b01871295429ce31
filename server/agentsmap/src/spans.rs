//! Prints how long each step of a run took, if `AGENTSMAP_LOG` asks for it.

use std::{env, io};

use agentsmap_engine::terminal;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

const VARIABLE: &str = "AGENTSMAP_LOG";

/// The lines go to stderr, because stdout may carry JSON or a protocol.
pub fn start() {
    let level = match env::var(VARIABLE).unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "" | "0" | "off" => return,
        "1" | "info" => LevelFilter::INFO,
        "debug" => LevelFilter::DEBUG,
        _ => {
            return terminal::warning(format_args!(
                "{VARIABLE} is ignored. Set it to info or debug"
            ));
        }
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_span_events(FmtSpan::CLOSE)
        .with_timer(uptime())
        .with_target(false)
        .log_internal_errors(false);
    // The prefix takes in all of our crates, and leaves out salsa's line for each query.
    let ours = Targets::new().with_target("agentsmap", level);
    tracing_subscriber::registry().with(lines).with(ours).init();
}
