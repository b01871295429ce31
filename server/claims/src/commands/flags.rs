//! Tells a command's flags from its other words.

use crate::sentence::is_one_of;
use crate::shell::unquoted;

/// Each flag with its value, which is empty if it takes none.
#[derive(Default)]
pub(super) struct Flags<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Flags<'a> {
    /// Reads the flags at the start of `words`, and returns the rest. It is `None` at a flag that is in
    /// neither list, since the next word may then be its value.
    pub fn read<'w>(
        &mut self,
        mut words: &'w [&'a str],
        valued: &str,
        switches: &str,
    ) -> Option<&'w [&'a str]> {
        while let [flag, rest @ ..] = words
            && flag.starts_with('-')
        {
            words = rest;
            match flag.split_once('=') {
                _ if *flag == "--" => break,
                Some((flag, value)) => self.0.push((flag, unquoted(value))),
                None if is_one_of(flag, valued) => {
                    self.0.push((flag, rest.first()?));
                    words = &rest[1..];
                }
                None if is_one_of(flag, switches) => self.0.push((flag, "")),
                None => return None,
            }
        }
        Some(words)
    }

    /// Adds the `wanted` flags from anywhere before a `--`, each with the word that may be its value.
    pub fn pick(&mut self, words: &[&'a str], wanted: &str) {
        for (index, word) in words.iter().enumerate().take_while(|(_, it)| **it != "--") {
            let next = words.get(index + 1).copied().unwrap_or_default();
            let (flag, value) = word.split_once('=').unwrap_or((word, next));
            self.0.extend(is_one_of(flag, wanted).then_some((flag, unquoted(value))));
        }
    }

    pub fn among(words: &[&'a str], wanted: &str) -> Self {
        let mut flags = Self::default();
        flags.pick(words, wanted);
        flags
    }

    pub fn values(&self, names: &str) -> Vec<&'a str> {
        self.0.iter().filter(|(flag, _)| is_one_of(flag, names)).map(|it| it.1).collect()
    }

    pub fn has(&self, names: &str) -> bool {
        !self.values(names).is_empty()
    }
}
