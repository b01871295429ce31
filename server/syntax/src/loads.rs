//! Reads what a file loads and exports without parsing it. Most files of an app matter only for that,
//! and the statements are so regular that a parser would add nothing but time.

use crate::words::{first_word, imports_end, is_name_char};

/// A `/` after one of these words starts a regular expression.
const BEFORE_VALUES: [&str; 10] =
    ["await", "case", "default", "else", "in", "of", "return", "throw", "typeof", "yield"];

/// The same list as `Module::loads`. `None` if anything is unusual, so that the file must be parsed.
pub fn plain_loads(text: &str) -> Option<Vec<String>> {
    let (mut reader, [mut imported, mut exported, mut called]) =
        (Reader(text), <[Vec<&str>; 3]>::default());
    // For each open brace, whether it is that of `${` in a template.
    let (mut braces, mut last, mut is_preamble) = (Vec::new(), ";", true);
    loop {
        reader.skip_trivia()?;
        let start = reader.0;
        let mut token = reader.token();
        let mut ahead = reader;
        match token {
            "" if braces.is_empty() => break,
            "" => return None,
            "import" | "require" if last != "." && ahead.token() == "(" => {
                let specifier = unquoted(ahead.token());
                let is_whole = matches!(ahead.token(), ")" | ",");
                // In a type, an import is followed by the name of an export, and not by a promise's method.
                let is_type = token == "import"
                    && (last == "typeof"
                        || ahead.token() == "."
                            && !matches!(ahead.token(), "then" | "catch" | "finally"));
                called.extend(specifier?.into_iter().filter(|_| is_whole && !is_type));
            }
            "import" if last != "." && braces.is_empty() && { reader }.token() != "." => {
                imported.extend(reader.clause()?);
                last = ";";
                continue;
            }
            "export" if braces.is_empty() => {
                if let Some(loaded) = ahead.clause() {
                    exported.extend(loaded);
                    (reader, last) = (ahead, ";");
                    continue;
                }
            }
            "{" => braces.push(false),
            "}" if !braces.pop()? => {}
            "}" | "`" => {
                let is_open = reader.skip_template()?;
                braces.extend(is_open.then_some(true));
                token = if is_open { "{" } else { "`" };
            }
            "/" if starts_value(last) && reader.skip_regex().is_some() => token = "`",
            _ => {}
        }
        // Most files load nothing below their first statement of another kind.
        let is_directive = token == ";" || token.starts_with(['"', '\'']);
        if !is_directive && std::mem::take(&mut is_preamble) && imports_end(start) == Some(0) {
            break;
        }
        last = token;
    }
    let mut loads: Vec<String> = Vec::new();
    let mut seen = std::collections::HashSet::new();
    loads.extend(
        [imported, exported, called]
            .concat()
            .into_iter()
            .filter(|it| seen.insert(*it))
            .map(str::to_owned),
    );
    Some(loads)
}

/// The names that the file plainly declares and exports in one statement. There may be more.
pub fn plain_exports(text: &str) -> Vec<String> {
    let declared = |line: &str| {
        let rest = line.strip_prefix("export ")?;
        let mut keywords = ["async function ", "function ", "const ", "class "].into_iter();
        let name = first_word(keywords.find_map(|keyword| rest.strip_prefix(keyword))?);
        (!name.is_empty() && name != "enum").then(|| name.to_owned())
    };
    text.lines().filter_map(declared).collect()
}

/// The text of a string without escapes. The outer `None` is for one with escapes, and the inner for
/// a token that is no string.
fn unquoted(token: &str) -> Option<Option<&str>> {
    match token.as_bytes() {
        [b'"' | b'\'', .., _] => (!token.contains('\\')).then(|| Some(&token[1..token.len() - 1])),
        [b'`'] => None,
        _ => Some(None),
    }
}

fn starts_value(last: &str) -> bool {
    match last.chars().next_back() {
        Some(letter) if is_name_char(letter) => BEFORE_VALUES.contains(&last),
        // After `<`, it closes a JSX tag.
        letter => !matches!(letter, Some(')' | ']' | '}' | '"' | '\'' | '`' | '<')),
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    /// Reads what follows `import` or `export`, up to its specifier. That is left out if only types
    /// are named.
    fn clause(&mut self) -> Option<Option<&'a str>> {
        let mut tokens = Vec::new();
        let specifier = loop {
            match self.token() {
                quoted if quoted.starts_with(['"', '\'']) => break unquoted(quoted)??,
                token @ ("{" | "}" | "," | "*") => tokens.push(token),
                "" | "const" | "function" | "class" | "interface" | "import" | "export" => {
                    return None;
                }
                word if first_word(word) == word => tokens.push(word),
                _ => return None,
            }
        };
        let is_type = |item: &[&str]| matches!(item, ["type", _] | ["type", _, "as", _]);
        let has_values = match tokens[..] {
            [] => true,
            ["type", "from"] | ["type", ",", ..] => return None,
            ["type", .., "from"] => false,
            ["{", ref items @ .., "}", "from"] => {
                let mut items = items.split(|it| *it == ",").filter(|it| !it.is_empty()).peekable();
                items.peek().is_none() || !items.all(is_type)
            }
            [_, "from"] | [_, ",", .., "from"] | ["*", "as", _, "from"] => true,
            _ => return None,
        };
        Some(has_values.then_some(specifier))
    }

    /// A word, a string, one other character, or "" at the end. A quote that is not closed on its line
    /// is an apostrophe in JSX.
    fn token(&mut self) -> &'a str {
        self.skip_trivia();
        let length = match self.0.chars().next() {
            None => 0,
            Some(quote @ ('"' | '\'')) => end_of(&self.0[1..], quote as u8).map_or(1, |it| it + 2),
            Some(other) => match first_word(self.0) {
                "" => other.len_utf8(),
                word @ ("from" | "import") => word.len(),
                // Only a keyword touches a string, so in "It's" the quote is an apostrophe.
                word if self.0[word.len()..].starts_with('\'') && !starts_value(word) => {
                    word.len() + 1
                }
                word => word.len(),
            },
        };
        let token;
        (token, self.0) = self.0.split_at(length);
        token
    }

    /// Passes a template's text. True if that ends at `${`.
    fn skip_template(&mut self) -> Option<bool> {
        loop {
            let at = self.0.find(['`', '\\', '$'])?;
            let (mark, mut rest) = (self.0.as_bytes()[at], self.0[at + 1..].chars());
            let is_open = mark == b'$' && rest.as_str().starts_with('{');
            if mark == b'\\' || is_open {
                rest.next();
            }
            self.0 = rest.as_str();
            if mark == b'`' || is_open {
                return Some(is_open);
            }
        }
    }

    /// Passes a regular expression, if one ends on this line.
    fn skip_regex(&mut self) -> Option<()> {
        let (mut bytes, mut is_in_class) = (self.0.bytes().enumerate(), false);
        loop {
            match bytes.next()? {
                (_, b'\n' | b'\r') | (0, b'>') => return None,
                (_, b'\\') => _ = bytes.next(),
                (_, bracket @ (b'[' | b']')) => is_in_class = bracket == b'[',
                (at, b'/') if !is_in_class => break self.0 = &self.0[at + 1..],
                _ => {}
            }
        }
        Some(())
    }

    fn skip_trivia(&mut self) -> Option<()> {
        loop {
            self.0 = self.0.trim_start();
            if self.0.starts_with("//") || self.0.starts_with("#!") {
                self.0 = self.0.trim_start_matches(|it| it != '\n' && it != '\r');
            } else if let Some(comment) = self.0.strip_prefix("/*") {
                self.0 = comment.split_once("*/")?.1;
            } else {
                return Some(());
            }
        }
    }
}

/// The offset of the first `quote` on this line that has no backslash before it.
fn end_of(text: &str, quote: u8) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    loop {
        match bytes.next()? {
            (_, b'\n' | b'\r') => return None,
            (_, b'\\') => _ = bytes.next(),
            (at, byte) if byte == quote => return Some(at),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dialect, parse};

    const REGULAR: [&str; 25] = [
        r#"const m = await import('called'), n = require("required")"#,
        r#"const sample = `import o from 'template' ${import('inside')} \` import('text')`"#,
        r#"type P = typeof import('typeof') | import('member').P"#,
        r#"const q = /['`]import('regex')/.test(r) / 2"#,
        r#"const s = <p>It's <b>{import('tag').then(t)}</b> <br /></p>"#,
        r#"const u = "import('string')" // import('comment')"#,
        r#"const v = w.require('method'), x = import(y), url = import.meta.url"#,
        r#"export const brew = () => { return import('nested', {}) }"#,
        r#"export default Array.from('abc')"#,
        "'use client';",
        "// import a from 'comment'",
        "/* import 'comment' */",
        "import 'bare'",
        "import a from \"default\";",
        "import * as b from './star'",
        "import c, { type D } from 'mixed'",
        "import {} from 'empty'",
        "import { type E, type F as G, } from 'types'",
        "import { type } from 'named-type'",
        "import type { H } from 'type'",
        "import {\r\n  i, // why\r\n  from,\r\n} from 'bare'",
        "export * from 'all'",
        "export * as j from 'namespace'",
        "export type { K } from 'passed-type'",
        "export { default, type L } from 'passed';",
    ];

    #[test]
    fn any_two_regular_statements_load_what_the_parser_finds() {
        for (first, second) in REGULAR.iter().flat_map(|a| REGULAR.map(|b| (a, b))) {
            let text = format!("{first}\n{second}\nexport {{ z }}\nconst z = 'tea';\n");
            assert_eq!(plain_loads(&text), Some(parse(&text, Dialect::Tsx).module.loads), "{text}");
        }
    }

    #[test]
    fn anything_else_is_left_to_the_parser() {
        for text in [
            "import(`a`)",
            "{ import('a')",
            "import a = require('a')",
            "import a from 'a\\u0062'",
            "import { a from 'a'",
            "import type from 'a'",
            "/* open",
        ] {
            assert_eq!(plain_loads(text), None, "{text}");
        }
    }
}
