//! What each version of a file defines. A version is read once for its words, and parsed only if it
//! holds a name that is looked for.

use agentsmap_analysis::history::Vocabulary;
use agentsmap_index::Words;
use agentsmap_index::vocabulary::{self, Defined};
use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::objects::{Item, Objects};

#[derive(Default)]
pub(super) struct Definitions {
    words: FxHashMap<ObjectId, Words>,
    /// The file's name is in the key, since it decides how the text is read.
    parsed: FxHashMap<(ObjectId, Box<str>, Vocabulary), Defined>,
}

impl Definitions {
    /// All that `file` is known to define.
    pub fn all(&mut self, objects: &Objects, file: &Item, vocabulary: Vocabulary) -> &[String] {
        if !file.is_file() || !vocabulary::is_defined_in(vocabulary, &file.name) {
            return &[];
        }
        let key = (file.id, file.name.clone(), vocabulary);
        if !self.parsed.contains_key(&key)
            && let Some(text) = objects.text(file.id)
        {
            let defined = vocabulary::defined(vocabulary, &file.name, text.as_str());
            self.parsed.insert(key.clone(), defined);
        }
        self.parsed.get(&key).map(|it| it.names.as_slice()).unwrap_or_default()
    }

    /// Whether `file` defines `name`, or `None` if that is unknown.
    pub fn has(
        &mut self,
        objects: &Objects,
        file: &Item,
        vocabulary: Vocabulary,
        name: &str,
    ) -> Option<bool> {
        if !file.is_file()
            || !vocabulary::is_defined_in(vocabulary, &file.name)
            || self.words.get(&file.id).is_some_and(|words| !words.may_have(name))
        {
            return Some(false);
        }
        let key = (file.id, file.name.clone(), vocabulary);
        let has_it = |defined: &Defined| defined.names.iter().any(|it| it == name);
        if let Some(defined) = self.parsed.get(&key).filter(|it| has_it(it) || !it.is_partial) {
            return Some(has_it(defined));
        }
        let text = objects.text(file.id)?;
        let text = text.as_str();
        self.words.entry(file.id).or_insert_with(|| Words::of(text));
        if !vocabulary::may_define(vocabulary, text, name) {
            return Some(false);
        }
        let parse = || vocabulary::defined(vocabulary, &file.name, text);
        let defined = self.parsed.entry(key).or_insert_with(parse);
        Some(has_it(defined)).filter(|has_it| *has_it || !defined.is_partial)
    }
}
