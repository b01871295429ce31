//! Reads the modules that a file loads without parsing it. Most files import only at their start, in
//! a form so regular that a parser would add nothing but time.

use crate::words::{first_word, imports_end};

/// The same list as `Module::loads`. `None` if the file has any other way of loading, or anything
/// unusual among its imports, so that it must be parsed.
pub fn leading_loads(text: &str) -> Option<Vec<String>> {
    let (mut reader, mut imported, mut exported) = (Reader(text), Vec::new(), Vec::new());
    let rest = loop {
        reader.skip_trivia()?;
        let start = reader.0;
        match reader.token()? {
            ";" => {}
            "import" => imported.extend(reader.clause()?),
            "export" => match reader.clause() {
                Some(loaded) => exported.extend(loaded),
                None => break start,
            },
            directive if directive.starts_with(['"', '\'']) => {}
            _ => break start,
        }
    };
    let mut loads = Vec::new();
    for specifier in imported.into_iter().chain(exported) {
        if !loads.iter().any(|it| it == specifier) {
            loads.push(specifier.to_owned());
        }
    }
    (imports_end(rest) == Some(0)).then_some(loads)
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    /// Reads what follows `import` or `export`, up to its specifier. That is left out if only types
    /// are named.
    fn clause(&mut self) -> Option<Option<&'a str>> {
        let mut tokens = Vec::new();
        let specifier = loop {
            match self.token()? {
                quoted if quoted.starts_with(['"', '\'']) => break &quoted[1..quoted.len() - 1],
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

    /// A word, a string without escapes, one other character, or "" at the end.
    fn token(&mut self) -> Option<&'a str> {
        self.skip_trivia()?;
        let length = match self.0.chars().next() {
            None => 0,
            Some(quote @ ('"' | '\'')) => {
                let end = self.0[1..].find([quote, '\\', '\n', '\r'])? + 1;
                self.0[end..].starts_with(quote).then_some(end + 1)?
            }
            Some(other) => first_word(self.0).len().max(other.len_utf8()),
        };
        let token;
        (token, self.0) = self.0.split_at(length);
        Some(token)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dialect, parse};

    const REGULAR: [&str; 16] = [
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
            assert_eq!(
                leading_loads(&text),
                Some(parse(&text, Dialect::Tsx).module.loads),
                "{text}"
            );
        }
    }

    #[test]
    fn anything_else_is_left_to_the_parser() {
        for text in [
            "const a = 1;\nimport b from 'late'",
            "import('dynamic')",
            "const a = require('a')",
            "import a = require('a')",
            "import a from 'a\\u0062'",
            "import { a from 'a'",
            "import type from 'a'",
            "/* open",
        ] {
            assert_eq!(leading_loads(text), None, "{text}");
        }
    }
}
