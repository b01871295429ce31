//! A hash that is the same in every run, so that the cache can hold it.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
