//! The identifiers of a file, as a small filter.

use std::sync::Arc;

use agentsmap_db::{Db, File};
use serde::{Deserialize, Serialize};

/// A Bloom filter of a text's words, whatever their case. It never misses a word that is there, and
/// takes about one in two hundred others for one that is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Words(Arc<[[u8; 8]]>);

/// A file that cannot be read has none.
#[salsa::tracked]
pub fn words(db: &dyn Db, file: File) -> Words {
    file.derive(db, "words", Words::of).unwrap_or_default()
}

impl Words {
    pub fn of(text: &str) -> Self {
        // Source code has at most about one new word in every sixteen bytes.
        let mut cells = vec![0_u64; (text.len() / 64).next_power_of_two().max(4)];
        let last = cells.len() - 1;
        each_hash(text, |hash| cells[cell(hash) & last] |= bits(hash));
        // Folding a sparse filter in half keeps every answer of yes.
        let ones = |cells: &[u64]| cells.iter().map(|it| it.count_ones() as usize).sum::<usize>();
        while cells.len() > 4 && ones(&cells) * 8 < cells.len() * 64 {
            let upper = cells.split_off(cells.len() / 2);
            cells.iter_mut().zip(upper).for_each(|(low, high)| *low |= high);
        }
        Self(cells.into_iter().map(u64::to_le_bytes).collect())
    }

    /// Whether the text may have every word of `phrase`.
    pub fn may_have(&self, phrase: &str) -> bool {
        let mut has_all = !self.0.is_empty();
        each_hash(phrase, |hash| {
            let found = self.0.get(cell(hash) & self.0.len().wrapping_sub(1));
            has_all &= found.is_some_and(|it| u64::from_le_bytes(*it) & bits(hash) == bits(hash));
        });
        has_all
    }
}

/// Each byte's lower case, or 0 if it is no part of a word. Only ASCII counts, so a word is never
/// longer here than it is to a language.
const FOLDED: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

fn each_hash(text: &str, mut take: impl FnMut(u64)) {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    // The loop has no branch on the text, since a word's end is too hard for a processor to predict.
    let (mut sums, mut sum) = ([0_u64; 257], 0_u64);
    for chunk in text.as_bytes().chunks(256).chain([&b" "[..]]) {
        let mut count = 0;
        for byte in chunk {
            let letter = u64::from(FOLDED[usize::from(*byte)]);
            sums[count] = sum;
            count += usize::from((letter == 0) & (sum != 0));
            sum = (sum.rotate_left(7) ^ letter) & u64::from(letter != 0).wrapping_neg();
        }
        for sum in &sums[..count] {
            let hash = sum.wrapping_mul(MIXER);
            take((hash ^ hash >> 32).wrapping_mul(MIXER));
        }
    }
}

fn cell(hash: u64) -> usize {
    (hash >> 16) as usize
}

fn bits(hash: u64) -> u64 {
    1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63) | 1 << (hash >> 40 & 63)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_missed_and_few_others_pass() {
        for count in [1, 30, 3000] {
            let text: String =
                (0..count).map(|it| format!("const tea{it} = brew(tea{it}.pot);\n")).collect();
            let words = Words::of(text.trim_end_matches([')', ';', '\n']));
            assert!((0..count).all(|it| words.may_have(&format!("Tea{it}.pot"))));
            let others = (0..10_000).filter(|it| words.may_have(&format!("cup{it}"))).count();
            assert!(others < 200, "{others} of {count}");
        }
        assert!(!Words::default().may_have("tea"));
    }
}
