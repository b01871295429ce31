//! One of a project's cache files. It is a row of parts, so that a run adds only what it learnt. A
//! part is a length, a checksum, and then each entry as its key, its length and its bytes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A file's time says when it was last used, to within this.
const TOUCH_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Default)]
pub(super) struct Contents {
    bytes: Vec<u8>,
    /// A later entry replaces an earlier one with its key.
    entries: FxHashMap<u128, Range<usize>>,
    /// The size of the first part, which is all that the file held when it was last written whole.
    pub first_part: usize,
    /// It was read from a file, all of whose parts were sound.
    pub is_sound: bool,
}

impl Contents {
    /// Gives the parts before the first that is damaged, or from another build.
    pub fn load(path: &Path) -> Self {
        let Some(metadata) = path.metadata().ok().filter(fs::Metadata::is_file) else {
            return Self::default();
        };
        if metadata.modified().is_ok_and(|it| it.elapsed().is_ok_and(|age| age > TOUCH_AFTER)) {
            let file = File::options().append(true).open(path);
            file.and_then(|it| it.set_modified(SystemTime::now())).ok();
        }
        let mut contents = Self { bytes: fs::read(path).unwrap_or_default(), ..Self::default() };
        let mut start = 0;
        while let Some(end) = contents.read_part(start) {
            contents.first_part = if start == 0 { end } else { contents.first_part };
            start = end;
        }
        contents.is_sound = start > 0 && start == contents.bytes.len();
        contents
    }

    /// Replaces the file in one step, so that a run beside this one reads the old file or the new.
    pub fn store(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        if !path.exists() {
            super::prune::prune(folder);
        }
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&self.header())?;
        file.write_all(&self.bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    }

    /// Adds a part to the file in one write, so that the parts of two runs do not mix. Returns the
    /// file's new size.
    pub fn append_to(&self, path: &Path) -> io::Result<u64> {
        let mut file = File::options().append(true).open(path)?;
        file.write_all(&[&self.header()[..], &self.bytes].concat())?;
        Ok(file.metadata()?.len())
    }

    pub fn get(&self, key: u128) -> Option<&[u8]> {
        self.bytes.get(self.entries.get(&key)?.clone())
    }

    /// In the order in which they were added.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (u128, &[u8])> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_unstable_by_key(|(_, range)| range.start);
        entries.into_iter().map(|(key, range)| (*key, &self.bytes[range.clone()]))
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn add(&mut self, key: u128, value: &[u8]) {
        let Ok(length) = u32::try_from(value.len()) else { return };
        self.bytes.extend(key.to_le_bytes().into_iter().chain(length.to_le_bytes()));
        self.entries.insert(key, self.bytes.len()..self.bytes.len() + value.len());
        self.bytes.extend_from_slice(value);
    }

    fn header(&self) -> Vec<u8> {
        [(self.bytes.len() as u64).to_le_bytes(), checksum(&self.bytes)].concat()
    }

    /// Notes the entries of the part at `start`, and returns where it ends.
    fn read_part(&mut self, start: usize) -> Option<usize> {
        let (length, rest) = self.bytes.get(start..)?.split_first_chunk()?;
        let (sum, rest) = rest.split_first_chunk()?;
        let mut rest = rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
        let end = (*sum == checksum(rest)).then_some(start + 16 + rest.len())?;
        while let Some((key, after)) = rest.split_first_chunk() {
            let (length, after) = after.split_first_chunk()?;
            rest = after.get(u32::from_le_bytes(*length) as usize..)?;
            self.entries.insert(u128::from_le_bytes(*key), end - after.len()..end - rest.len());
        }
        Some(end)
    }
}

/// Two builds of one version may differ, so the program's own file counts too.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    static BUILD: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        let program = std::env::current_exe().and_then(fs::metadata).ok();
        let identity =
            (env!("CARGO_PKG_VERSION"), program.map(|it| (it.len(), it.modified().ok())));
        xxh3_64(format!("{identity:?}").as_bytes())
    });
    xxh3_64_with_seed(bytes, *BUILD).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_a_damaged_one_ends_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, [mut first, mut second]) =
            (folder.path().join("cache"), <[Contents; 2]>::default());
        first.add(1, b"old");
        first.add(2, b"kept");
        second.add(1, b"new");
        first.store(&path).unwrap();
        second.append_to(&path).unwrap();
        let values = |it: Contents| (it.is_sound, [1, 2].map(|key| it.get(key).unwrap().to_vec()));
        assert_eq!(values(Contents::load(&path)), (true, [b"new".to_vec(), b"kept".to_vec()]));

        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
        assert_eq!(values(Contents::load(&path)), (false, [b"old".to_vec(), b"kept".to_vec()]));
    }
}
