//! The commands that a line of shell runs, each with the folder that it runs in.

use std::path::{Path, PathBuf};

use agentsmap_protocol::normalize;
use agentsmap_syntax::trees;
use tree_sitter::Node;

const SHELLS: &[&str] = &["bash", "dash", "ksh", "sh", "zsh"];
/// The programs that run the command after their own options.
const RUNNERS: &[&str] =
    &["command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout", "xargs"];
/// The options of those that take the next word.
const FLAGS_WITH_VALUES: &[&str] = &["-C", "-I", "-g", "-u"];
/// How deep shells, and the parts of one command, are followed.
const MAX_DEPTH: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub struct Command {
    /// The program has no folder, and no ending that Windows gives it.
    pub words: Vec<String>,
    pub folder: PathBuf,
}

impl Command {
    /// Whether it starts with the words of a `no-run` value.
    pub fn starts_with(&self, value: &str) -> bool {
        let mut words = shlex::split(value).unwrap_or_default();
        words.iter_mut().take(1).for_each(|it| *it = program(it).to_owned());
        !words.is_empty() && self.words.starts_with(&words)
    }
}

/// A quick test that spares most lines the parser.
pub fn may_run(script: &str, value: &str) -> bool {
    value.split_whitespace().next().is_some_and(|first| script.contains(program(first)))
}

/// A runner such as `sudo` gives two commands: itself, and the one that it runs.
pub fn run_by(script: &str, folder: &Path) -> Vec<Command> {
    let mut found = Vec::new();
    parse(script, &mut folder.to_path_buf(), 0, &mut found);
    found
}

fn parse(script: &str, folder: &mut PathBuf, depth: usize, found: &mut Vec<Command>) {
    let script = format!("{script}\n");
    if let Some(tree) = trees::by_grammar(&script, tree_sitter_bash::LANGUAGE) {
        walk(tree.nodes.root_node(), &script, folder, depth, found);
    }
}

fn walk(
    node: Node<'_>,
    script: &str,
    folder: &mut PathBuf,
    depth: usize,
    found: &mut Vec<Command>,
) {
    let mut inner = folder.clone();
    let is_apart =
        matches!(node.kind(), "subshell" | "command_substitution" | "process_substitution");
    let folder = if is_apart { &mut inner } else { folder };
    // A long `a && b && c` leans to the left, so that side is followed without recursion.
    let (mut first, mut rest) = (node, Vec::new());
    while first.kind() == "list"
        && let Some(left) = first.named_child(0)
    {
        let later: Vec<Node<'_>> = first.named_children(&mut first.walk()).skip(1).collect();
        rest.extend(later.into_iter().rev());
        first = left;
    }
    match first == node {
        true => rest.extend(node.named_children(&mut node.walk())),
        false => {
            rest.push(first);
            rest.reverse();
        }
    }
    for child in rest.into_iter().filter(|_| depth < MAX_DEPTH) {
        walk(child, script, folder, depth + 1, found);
    }
    if node.kind() == "command" {
        let mut cursor = node.walk();
        let arguments = node.children_by_field_name("argument", &mut cursor);
        let words = node.child_by_field_name("name").into_iter().chain(arguments);
        let words: Vec<String> =
            words.filter_map(|it| script.get(it.byte_range())).map(unquoted).collect();
        run(&words, folder, depth, found);
    }
}

fn run(words: &[String], folder: &mut PathBuf, depth: usize, found: &mut Vec<Command>) {
    let Some((first, rest)) = words.split_first().filter(|_| depth < MAX_DEPTH) else { return };
    let name = program(first);
    let words = [name.to_owned()].into_iter().chain(rest.iter().cloned()).collect();
    found.push(Command { words, folder: folder.clone() });
    let is_flag = |word: &str| word.starts_with('-');
    match name {
        "cd" | "pushd" => {
            match rest.iter().find(|it| *it == "-" || !is_flag(it)).map(String::as_str) {
                Some("-") => {
                    let earlier = found.iter().rev().skip(1).find(|it| it.words[0] == "cd");
                    *folder = earlier.map_or(&*folder, |it| &it.folder).clone();
                }
                // Where the shell alone knows the folder, the rules of the present one still hold.
                Some(target) if target.contains(['$', '`']) => {}
                Some(target) if !target.starts_with('~') => {
                    *folder = normalize(&folder.join(target))
                }
                _ => *folder = folder.ancestors().last().unwrap_or(folder).to_path_buf(),
            }
        }
        "eval" => parse(&rest.join(" "), folder, depth + 1, found),
        // This only looks a program up.
        "command" if rest.first().is_some_and(|it| it.eq_ignore_ascii_case("-v")) => {}
        _ if SHELLS.contains(&name) => {
            let takes_script =
                |it: &String| is_flag(it) && !it.starts_with("--") && it.contains('c');
            let mut after = rest.iter().skip_while(|it| !takes_script(it));
            if let Some(script) = after.find(|it| !is_flag(it)) {
                parse(script, &mut folder.clone(), depth + 1, found);
            }
        }
        _ if RUNNERS.contains(&name) => {
            let is_own = |&(at, word): &(usize, &String)| {
                let is_value = at > 0 && FLAGS_WITH_VALUES.contains(&rest[at - 1].as_str());
                is_value
                    || is_flag(word)
                    || word.contains('=')
                    || word.starts_with(|it: char| it.is_ascii_digit())
            };
            let own = rest.iter().enumerate().take_while(is_own).count();
            run(&rest[own..], &mut folder.clone(), depth + 1, found);
        }
        _ => {}
    }
}

fn unquoted(word: &str) -> String {
    match shlex::split(word).as_deref() {
        Some([only]) => only.clone(),
        _ => word.to_owned(),
    }
}

fn program(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    [".exe", ".cmd"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name)
}
