//! Looks at text where there is no tree to ask, or before it is worth asking.

use memchr::memmem;

/// The offset of each occurrence of `word` that is not part of a longer name.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    find_word_start(text, word).filter(|at| !text[at + word.len()..].starts_with(is_name_char))
}

/// The end of the last line that may load a module, or 0 if there is none. `None` if that line is no
/// statement at the top level, so that the text cannot be cut there.
pub fn imports_end(text: &str) -> Option<usize> {
    let loads = ["import", "require", "from"].into_iter().flat_map(|word| {
        find_word(text, word).filter_map(move |at| {
            let rest = text[at + word.len()..].trim_start();
            let is_call = rest.starts_with('(') && word != "from";
            (is_call || rest.starts_with(['"', '\'', '/'])).then_some((at, text.len() - rest.len()))
        })
    });
    let Some((at, specifier)) = loads.max() else { return Some(0) };
    let line = &text[at - last_line(&text[..at]).len()..];
    let is_statement = ["import", "export", "}"].iter().any(|start| line.starts_with(start));
    let end = text[specifier..].find('\n').map_or(text.len(), |length| specifier + length);
    is_statement.then_some(end)
}

/// Whether `env` stands anywhere but in a path, as in `lib/env`, or in prose, as in "an env var".
pub fn may_read_env(text: &str) -> bool {
    find_word(text, "env").any(|at| {
        let after = &text[at + "env".len()..];
        let next_word = first_word(after.trim_start_matches(' '));
        !text[..at].ends_with(['/', '-'])
            && !after.starts_with('-')
            && matches!(next_word, "" | "as" | "satisfies")
    })
}

/// The offset of each name that starts with `prefix`.
pub(crate) fn find_word_start<'a>(
    text: &'a str,
    prefix: &'a str,
) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(text.as_bytes(), prefix).filter(|&at| !text[..at].ends_with(is_name_char))
}

pub(crate) fn is_name_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub(crate) fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_name_char).len()]
}

pub(crate) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_char).len()..]
}

pub(crate) fn last_line(text: &str) -> &str {
    &text[memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |at| at + 1)..]
}

/// Whitespace within a line.
pub(crate) const BLANKS: [char; 3] = [' ', '\t', '\u{feff}'];

/// Whether what follows `before` is in the first column.
pub(crate) fn is_line_start(before: &str) -> bool {
    matches!(before, "" | "\u{feff}") || before.ends_with('\n')
}

/// Whether only indentation stands between the start of the line and what follows `before`.
pub(crate) fn is_first_on_line(before: &str) -> bool {
    is_line_start(before.trim_end_matches(BLANKS))
}

/// Splits `import("specifier")rest` into the specifier and the rest.
pub(crate) fn split_import_call(text: &str) -> Option<(&str, &str)> {
    let arguments = text.strip_prefix("import")?.trim_start().strip_prefix('(')?.trim_start();
    let quote = arguments.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let (specifier, rest) = arguments[1..].split_at(arguments[1..].find([quote, '\n'])?);
    let rest = rest.strip_prefix(quote)?.trim_start();
    let (options, rest) = rest.split_at(rest.find(['(', ')'])?);
    let rest = rest.strip_prefix(')')?;
    (options.is_empty() || options.starts_with(',')).then_some((specifier, rest))
}
