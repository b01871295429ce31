//! Splits a line of shell into its commands and their words.

use agentsmap_syntax::trees;
use tree_sitter::Node;

/// The words of each command, as slices of `line`, without quotes, redirections or the variables that
/// are set for it. A subshell ends with `cd -`, since its folder ends with it. What is no shell has none.
pub fn commands(line: &str) -> Vec<Vec<&str>> {
    let tree = trees::by_grammar(&as_typed(line), tree_sitter_bash::LANGUAGE);
    let Some(tree) = tree.filter(|it| !it.is_partial) else { return Vec::new() };
    let mut found = Vec::new();
    collect(tree.nodes.root_node(), line, &mut found);
    found
}

fn collect<'a>(node: Node<'_>, line: &'a str, found: &mut Vec<Vec<&'a str>>) {
    let mut cursor = node.walk();
    match node.kind() {
        "command" => {
            let arguments = node.children_by_field_name("argument", &mut cursor);
            let words = node.child_by_field_name("name").into_iter().chain(arguments);
            found.push(words.filter_map(|it| line.get(it.byte_range())).map(unquoted).collect());
        }
        "program" | "list" | "pipeline" | "redirected_statement" | "subshell" => {
            node.named_children(&mut cursor).for_each(|child| collect(child, line, found));
            found.extend((node.kind() == "subshell").then(|| vec!["cd", "-"]));
        }
        _ => {}
    }
}

pub fn unquoted(word: &str) -> &str {
    let inside = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}

/// Blanks a prompt and a final backslash, and makes a word of `<name>`, which the shell would take for
/// two redirections. No offset moves.
fn as_typed(line: &str) -> String {
    let mut typed = line.trim_end().trim_end_matches('\\').to_owned();
    if typed.trim_start().starts_with("$ ") {
        typed = typed.replacen('$', " ", 1);
    }
    for (start, _) in line.match_indices('<') {
        let rest = typed.get(start + 1..).filter(|it| it.starts_with(char::is_alphabetic));
        if let Some(length) = rest.and_then(|it| it.find('>')) {
            typed.replace_range(start..start + length + 2, &"_".repeat(length + 2));
        }
    }
    typed + "\n"
}
