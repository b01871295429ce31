//! The names that a source file defines or uses, in any language. It reads lines rather than a
//! grammar, since it must also read each old version of a file quickly.

use std::collections::BTreeSet;
use std::ops::Range;

const CODE: &[&str] = &[
    "astro", "bash", "c", "cc", "cjs", "clj", "cpp", "cs", "cts", "cu", "dart", "ex", "exs", "fs",
    "go", "h", "hpp", "hs", "java", "jl", "js", "jsx", "kt", "kts", "lua", "m", "mjs", "ml", "mm",
    "mts", "php", "prisma", "proto", "ps1", "py", "pyi", "r", "rake", "rb", "rs", "scala", "sh",
    "sol", "svelte", "swift", "ts", "tsx", "vue", "zig",
];
/// The name follows one of these, at any depth.
const KEYWORDS: &[&str] = &[
    "class",
    "def",
    "defmodule",
    "defp",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "macro_rules",
    "message",
    "model",
    "module",
    "protocol",
    "record",
    "struct",
    "trait",
    "type",
];
/// The name follows one of these too, but counts only at the top level of a file.
const BINDINGS: &[&str] = &["const", "let", "val", "var"];
const MODIFIERS: &[&str] = &[
    "abstract",
    "async",
    "data",
    "declare",
    "default",
    "export",
    "final",
    "inline",
    "internal",
    "open",
    "partial",
    "private",
    "protected",
    "pub",
    "public",
    "readonly",
    "sealed",
    "static",
    "suspend",
    "unsafe",
];
/// Longer lines are minified code or data.
const MAX_LINE_BYTES: usize = 1000;
/// Unrelated stubs share these words, so they do not show that two definitions are the same.
const FILLER: &str = "Error Exception False None NotImplementedError TODO True args bool boolean constructor \
    end error extends false int new nil null number pass raise return self str string super this throw \
    todo true undefined void";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition<'a> {
    pub name: &'a str,
    /// The offset of the name.
    pub start: usize,
    /// An env var has no definition, so each read of it and each line of an example stands for one.
    pub is_env: bool,
}

pub fn is_code(file_name: &str) -> bool {
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    (CODE.contains(&extension) && !file_name.contains(".min.")) || is_env_example(file_name)
}

/// Other `.env` files hold secrets, and are never read.
fn is_env_example(file_name: &str) -> bool {
    let mut parts = file_name.split('.');
    parts.clone().any(|part| part == "env")
        && parts.any(|part| ["example", "sample", "template"].contains(&part))
}

pub fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The functions, types, classes, top-level constants and env vars of a file.
pub fn definitions<'a>(file_name: &str, text: &'a str) -> Vec<Definition<'a>> {
    let is_example = is_env_example(file_name);
    let definition = |name: &'a str, is_env: bool| Definition {
        name,
        start: name.as_ptr() as usize - text.as_ptr() as usize,
        is_env,
    };
    let mut found = Vec::new();
    for line in text.split(['\n', '\r']).filter(|line| line.len() <= MAX_LINE_BYTES) {
        if is_example {
            let (name, rest) = split_name(line.trim_start_matches("export "));
            found.extend(rest.starts_with('=').then(|| definition(name, true)));
        } else if !is_comment(line.trim_start()) {
            found.extend(defined_by(line).map(|name| definition(name, false)));
            found.extend(env_reads(line).map(|name| definition(name, true)));
        }
    }
    found
}

/// Whether `range` is a whole word on a line that is not a comment.
pub fn is_used_at(text: &str, range: &Range<usize>) -> bool {
    let before = &text[text.floor_char_boundary(range.start.saturating_sub(200))..range.start];
    let line = before.rfind(['\n', '\r']).map_or(before, |end| &before[end + 1..]);
    !before.ends_with(is_name_part)
        && !text[range.end..].starts_with(is_name_part)
        && !is_comment(line.trim_start())
}

/// The lines of a definition without its name, by which it is known again after a rename. It is `None`
/// if they say too little for that, as with an env var, a plain constant or a stub.
pub fn body(text: &str, definition: &Definition<'_>) -> Option<String> {
    let start = text[..definition.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text[start..].split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let first = lines.next().filter(|_| !definition.is_env)?;
    let continues =
        |line: &&str| depth(line) > depth(first) || line.trim_start().starts_with([')', '{']);
    let (before, rest) = first.split_at_checked(definition.start - start)?;
    let mut body =
        [before.trim_start(), rest.strip_prefix(definition.name)?.trim_end(), "\n"].concat();
    // Only a call of itself loses the name. In a string, the name is what tells two definitions apart.
    let call = format!("{}(", definition.name);
    body.extend(lines.take_while(continues).map(|line| line.trim().replace(&call, "(") + "\n"));
    let is_telling = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && ![KEYWORDS, BINDINGS, MODIFIERS].iter().any(|list| list.contains(word))
            && !FILLER.split(' ').any(|filler| filler == *word)
    };
    let words: BTreeSet<_> =
        body.split(|letter| !is_name_part(letter)).filter(is_telling).collect();
    let needed = if body.lines().count() > 1 { 2 } else { 4 };
    (words.len() >= needed).then_some(body)
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", "-- ", "<!--"].iter().any(|mark| line.starts_with(mark))
}

fn defined_by(line: &str) -> Option<&str> {
    let is_top_level = !line.starts_with([' ', '\t']);
    let (mut word, mut rest) = split_name(line.trim_start());
    let mut has_modifier = false;
    loop {
        let after = if word == "pub" { past_parentheses(rest) } else { rest };
        let next = split_name(after.trim_start());
        let modifies = MODIFIERS.contains(&word) || (word == "const" && KEYWORDS.contains(&next.0));
        if !modifies || next.0.is_empty() {
            break;
        }
        ((word, rest), has_modifier) = (next, true);
    }
    let name = if KEYWORDS.contains(&word) {
        // Go puts a method's receiver before its name.
        let rest = if word == "func" { past_parentheses(rest.trim_start()) } else { rest };
        let (name, after) = split_name(rest.trim_start_matches([' ', '*', '!']));
        // In `class Shop::Menu`, the shop is defined elsewhere.
        let (name, after) = std::iter::successors(Some((name, after)), |(_, after)| {
            Some(split_name(after.strip_prefix("::").or(after.strip_prefix('.'))?))
        })
        .last()?;
        let is_imported = word == "type" && !after.contains(['=', '{', '<']);
        Some(name).filter(|_| !is_imported && rest.starts_with([' ', '*', '!']))?
    } else if BINDINGS.contains(&word) {
        let is_imported = rest.contains("require(") || rest.contains("import(");
        Some(split_name(rest.trim_start()).0).filter(|_| is_top_level && !is_imported)?
    } else if is_top_level && is_upper_case(word) && rest.trim_start().starts_with(['=', ':']) {
        word
    } else if has_modifier || is_top_level && line.trim_end().ends_with('{') {
        // A method, or a function of C: its name is the last word before its parameters.
        let head = line.split_once('(')?.0;
        let is_plain = !head.contains(['=', '.', '"', '\'', '`']) && !head.contains("override ");
        Some(&head[head.trim_end_matches(is_name_part).len()..])
            .filter(|name| is_plain && (has_modifier || *name != head))?
    } else {
        return None;
    };
    Some(name).filter(|name| !name.is_empty())
}

/// As in `process.env.A`, `getenv("A")`, `os.environ["A"]`, `ENV.fetch("A")` and `env::var("A")`.
fn env_reads(line: &str) -> impl Iterator<Item = &str> {
    let may_read = line.contains("env") || line.contains("Env") || line.contains("ENV");
    let words = if may_read { line } else { "" }.split(|letter| !is_name_part(letter));
    let mut since_env = usize::MAX;
    words.filter(|word| !word.is_empty()).filter(move |word| {
        let is_read = since_env < 2 && is_upper_case(word);
        let is_env = !word.contains('_') && word.to_ascii_lowercase().contains("env");
        since_env = if is_env { 0 } else { since_env.saturating_add(1) };
        is_read
    })
}

fn is_upper_case(word: &str) -> bool {
    word.contains('_')
        && word.starts_with(|letter: char| letter.is_ascii_uppercase())
        && !word.contains(char::is_lowercase)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_name_part).len())
}

fn past_parentheses(text: &str) -> &str {
    text.strip_prefix('(').and_then(|inside| inside.split_once(')')).map_or(text, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(file_name: &str, text: &str) -> String {
        definitions(file_name, text).iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_language_defines_names() {
        for (line, name) in [
            ("export default async function* brewTea(a) {", "brewTea"),
            ("export const withAuth = (a) => a;", "withAuth"),
            ("export const enum Leaf {", "Leaf"),
            ("export type Cup<T> = T;", "Cup"),
            ("  private static async pour(a: B) {", "pour"),
            ("    pub(crate) const fn steep() {", "steep"),
            ("macro_rules! kettle {", "kettle"),
            ("func (s *Shop) OpenDoor() error {", "OpenDoor"),
            ("type Shop struct {", "Shop"),
            ("    async def sync_data(self):", "sync_data"),
            ("  def self.from_menu", "from_menu"),
            ("class Shop::Menu < Base", "Menu"),
            ("MAX_CUPS: int = 3", "MAX_CUPS"),
            ("    public List<Tea> findAll(int a) {", "findAll"),
            ("int tea_open(char *a) {", "tea_open"),
            ("data class Order(val a: Int)", "Order"),
            ("  a(process.env.TEA_KEY, os.environ.get('CUP_KEY'), NOT_ONE)", "TEA_KEY CUP_KEY"),
        ] {
            assert_eq!(names("a.ts", line), name, "{line}");
        }
        assert_eq!(names(".env.example", "A_B=1\r\n# note\rexport C_D="), "A_B C_D");
    }

    #[test]
    fn an_import_a_local_and_a_comment_define_nothing() {
        let text = "import type Tea from 'tea';\n  type Cup,\nconst Pot = require('pot');\n\
            \x20 const teaCount = 1;\n// function brew() {\n  type: 'a',\ndescribe('a', () => {\n\
            \x20 public override void OnStart() {\n  model.save(a)\nif (a) {";
        assert_eq!(names("a.ts", text), "");
    }

    fn first_body(text: &str) -> Option<String> {
        body(text, &definitions("a.py", text)[0])
    }

    #[test]
    fn a_body_is_the_same_after_a_rename() {
        for text in
            ["def brew(a):\n  return brew(a.b)\n\nx = 1", "def pour(a):\r\n  return pour(a.b)"]
        {
            assert_eq!(first_body(text).unwrap(), "def (a):\nreturn (a.b)\n");
        }
        assert_eq!(first_body("def tea():\n  get('tea')").unwrap(), "def ():\nget('tea')\n");
    }

    #[test]
    fn a_stub_a_constant_and_an_env_var_have_no_body() {
        for text in [
            "class TeaError(Exception):\n  pass",
            "export function brew() {\n  return null;\n}",
            "export const MAX_CUPS = 3;",
            "export const pot = createContext(null);",
            "  check(must, have, process.env.TEA_KEY);",
        ] {
            assert_eq!(first_body(text), None, "{text}");
        }
    }
}
