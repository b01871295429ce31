//! Rewords messages that were written for a terminal.

use agentsmap_evaluator::NO_EVAL_ADVICE;

/// Drops advice to run a command, because an editor may bring its own copy of the program, off
/// `PATH`.
pub fn for_an_editor(message: &str) -> String {
    message
        .replace(NO_EVAL_ADVICE, ".")
        .replace("Run `agentsmap generate`.", "The quick fix regenerates it.")
}
