//! Whether a file holds some text. Only a file whose words allow it is read.

use agentsmap_db::{Db, File};
use memchr::memmem;

use crate::filter::words;
use crate::mentions::{is_name_part, mentions};

/// Whether the file may have each word of `phrase`, in any case. It reads nothing.
pub fn may_have(db: &dyn Db, file: File, phrase: &str) -> bool {
    words(db, file).may_have(phrase)
}

/// Whether the file has `phrase`, which must start and end with a whole word or with punctuation.
pub fn has_phrase(db: &dyn Db, file: File, phrase: &str) -> bool {
    let search = |text: &str| memmem::find(text.as_bytes(), phrase.as_bytes()).is_some();
    may_have(db, file, phrase) && file.peek(db, search) == Some(true)
}

/// Whether the file has `word`, and not only as a part of a longer one.
pub fn has_word(db: &dyn Db, file: File, word: &str) -> bool {
    let search = |text: &str| {
        memmem::find_iter(text.as_bytes(), word).any(|at| {
            !text[..at].ends_with(is_name_part)
                && !text[at + word.len()..].starts_with(is_name_part)
        })
    };
    may_have(db, file, word) && file.peek(db, search) == Some(true)
}

/// Whether the file has the lower-case `phrase` in any case, on a line that is not a comment.
pub fn speaks_of(db: &dyn Db, file: File, phrase: &str) -> bool {
    let search = |text: &str| mentions(&text.to_ascii_lowercase(), phrase).next().is_some();
    may_have(db, file, phrase) && file.peek(db, search) == Some(true)
}
