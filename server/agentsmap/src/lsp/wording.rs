//! Rewords messages that were written for a terminal.

use agentsmap_evaluator::NO_EVAL_ADVICE;
use agentsmap_protocol::Diagnostic;

/// Each piece of advice to run a command, and what an editor says in its place.
const ADVICE: [(&str, &str); 5] = [
    (NO_EVAL_ADVICE, "."),
    ("Run `agentsmap generate`.", "The quick fix regenerates it."),
    ("then run `agentsmap generate`.", "then regenerate the block."),
    ("and `agentsmap diff` shows what else differs.", "but other text in it differs."),
    ("`agentsmap check --fix` corrects it.", "The quick fix corrects it."),
];

/// Drops advice to run a command, because an editor may bring its own copy of the program, off
/// `PATH`.
pub fn for_an_editor(message: &str) -> String {
    ADVICE.iter().fold(message.to_owned(), |message, (old, new)| message.replace(old, new))
}

/// A finding that is shown away from its file, which it names once.
pub fn with_its_file(Diagnostic { file, message, .. }: &Diagnostic) -> String {
    let message = for_an_editor(message);
    if message.contains(file.as_str()) { message } else { format!("{file}: {message}") }
}
