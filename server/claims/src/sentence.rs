//! The words on each side of a name.

/// Stands for a code span.
pub(super) const CODE: char = '§';
/// Stands for a code span with a path outside the project, such as `~/.config`.
pub(super) const OUTSIDE: char = '⌂';
/// How many bytes count on each side, which keeps a huge paragraph from taking quadratic time.
const REACH: usize = 300;
/// After a comma, a colon or a dash, one of these starts an instruction of its own.
const FRESH_STARTS: &str = "always|check|edit|follow|read|run|see|then|update|use";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Sentence {
    pub before: String,
    pub after: String,
}

impl Sentence {
    /// Finds the sentence in `text` that holds the offset `at`.
    pub fn around(text: &str, at: usize) -> Self {
        let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
        let after = &text[at..text.floor_char_boundary(at + REACH)];
        let start = ends(before).last().unwrap_or(0);
        let end = ends(after).next().unwrap_or(after.len());
        Self { before: before[start..].to_owned(), after: after[..end].to_owned() }
    }

    pub fn whole(&self) -> String {
        format!("{}{}", self.before, self.after)
    }

    /// The part of `before` that governs the name: in "Do not call it, use `x`", only "use".
    pub fn clause(&self) -> &str {
        let mut marks = self.before.rmatch_indices([';', ',', ':', '—', '–', '(']);
        let start = marks.find_map(|(at, mark)| {
            let rest = &self.before[at + mark.len()..];
            let first = rest.split_whitespace().next().unwrap_or_default();
            let is_fresh = FRESH_STARTS.split('|').any(|it| it.eq_ignore_ascii_case(first));
            (mark == ";" || is_fresh).then_some(rest)
        });
        start.unwrap_or(&self.before)
    }

    /// The name comes first, as in a list of folders.
    pub fn is_led_by_name(&self) -> bool {
        self.before.trim().is_empty()
    }

    pub fn is_about_elsewhere(&self) -> bool {
        self.before.contains(OUTSIDE)
    }

    /// Whether the sentence is in a script other than Latin, in which a hedge would go unseen.
    pub fn is_unreadable(&self) -> bool {
        is_unreadable(&self.whole())
    }
}

/// The end of what a paragraph says before the offset `at`.
pub(super) fn earlier(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(2 * REACH))..at]
}

fn ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices([' ', '\n']).map(|(space, _)| space).filter(|space| {
        let so_far = &text[..*space];
        so_far.ends_with(['.', '!', '?'])
            && !["e.g.", "i.e.", "etc.", "vs.", "E.g."].iter().any(|it| so_far.ends_with(it))
    })
}

/// Normalises `text` to lower case, with one space between words and at each end.
pub(super) fn words(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'");
    let words = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |joined, word| joined + word + " ")
}

/// Whether `words` has one of the phrases that `|` separates.
pub(super) fn has_any(words: &str, phrases: &str) -> bool {
    phrases.split('|').filter(|phrase| words.contains(phrase)).any(|phrase| {
        words.match_indices(phrase).any(|(at, _)| {
            words[..at].ends_with(' ') && words[at + phrase.len()..].starts_with(' ')
        })
    })
}

/// Whether `name` is one of those that `|` separates.
pub(super) fn is_one_of(name: &str, names: &str) -> bool {
    names.split('|').any(|it| it == name)
}

/// Whether `text` is in a script other than Latin, whose hedges we do not know.
pub(super) fn is_unreadable(text: &str) -> bool {
    text.chars().any(|letter| letter.is_alphabetic() && letter > '\u{24f}')
}
