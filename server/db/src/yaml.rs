//! Reads YAML.

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

/// Each value counts as one, and each byte of a string as one more.
const MAX_SIZE: usize = 4 << 20;
const MAX_DEPTH: usize = 200;

/// The first document, which is `Null` if there is none.
pub fn parse_yaml(text: &str) -> Result<Yaml, ScanError> {
    load(text).or_else(|error| load(&indent_within_brackets(text)).or(Err(error)))
}

fn load(text: &str) -> Result<Yaml, ScanError> {
    check_size(text)?;
    Ok(YamlLoader::load_from_str(text)?.into_iter().next().unwrap_or(Yaml::Null))
}

/// The loader copies a value for each alias of it, and recurses for each level, so a small file could
/// use up the memory or the stack.
fn check_size(text: &str) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text);
    let (mut size, mut open, mut anchored) = (0, Vec::new(), FxHashMap::default());
    loop {
        let (event, marker) = parser.next_token()?;
        match event {
            Event::StreamEnd => return Ok(()),
            Event::Alias(anchor) => size += anchored.get(&anchor).unwrap_or(&1),
            Event::Scalar(value, _, anchor, _) => {
                size += value.len() + 1;
                anchored.insert(anchor, value.len() + 1);
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, size));
                size += 1;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, before)| (anchor, size - before)));
            }
            _ => {}
        }
        if size > MAX_SIZE || open.len() > MAX_DEPTH {
            return Err(ScanError::new(marker, "its aliases or its nesting make it too large"));
        }
    }
}

/// YAML wants the lines of a list in brackets indented, and pnpm does not.
fn indent_within_brackets(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0_usize);
    for line in text.split_inclusive('\n') {
        indented.extend([if depth > 0 { " " } else { "" }, line]);
        depth += line.matches(['[', '{']).count();
        depth = depth.saturating_sub(line.matches([']', '}']).count());
    }
    indented
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_are_read_unless_they_multiply_without_end() {
        let tenfold = |levels: usize| {
            let level =
                |n: usize| format!("a{0}: &a{0} [{1}]\n", n + 1, format!("*a{n}, ").repeat(10));
            "a0: &a0 tea\n".to_owned() + &(0..levels).map(level).collect::<String>()
        };
        assert_eq!(parse_yaml(&tenfold(2)).unwrap()["a2"][9][9].as_str(), Some("tea"));
        assert!(parse_yaml(&tenfold(12)).unwrap_err().info().contains("too large"));
        assert!(parse_yaml(&"- ".repeat(50_000)).unwrap_err().info().contains("too large"));
    }
}
