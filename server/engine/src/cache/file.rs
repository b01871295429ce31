//! One project's cache file: a checksum, then each entry as its key, its length and its bytes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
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
    entries: FxHashMap<u128, Range<usize>>,
}

impl Contents {
    /// `None` if it is missing, damaged, or from another build.
    pub fn load(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let (mut file, mut sum, mut bytes) = (File::open(path).ok()?, [0; 8], Vec::new());
        file.read_exact(&mut sum).and_then(|()| file.read_to_end(&mut bytes)).ok()?;
        if sum != checksum(&bytes) {
            return None;
        }
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > TOUCH_AFTER) {
            File::options()
                .append(true)
                .open(path)
                .and_then(|it| it.set_modified(SystemTime::now()))
                .ok();
        }
        let (mut entries, mut rest) = (FxHashMap::default(), &bytes[..]);
        while let Some((key, after)) = rest.split_first_chunk() {
            let (length, after) = after.split_first_chunk()?;
            let start = bytes.len() - after.len();
            rest = after.get(u32::from_le_bytes(*length) as usize..)?;
            entries.insert(u128::from_le_bytes(*key), start..bytes.len() - rest.len());
        }
        Some(Self { bytes, entries })
    }

    /// In one step, so that a run beside this one reads the old file or the new.
    pub fn store(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        if !path.exists() {
            super::prune::prune(folder);
        }
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&checksum(&self.bytes))?;
        file.write_all(&self.bytes)?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    }

    pub fn get(&self, key: u128) -> Option<&[u8]> {
        self.bytes.get(self.entries.get(&key)?.clone())
    }

    /// In the order in which they were added.
    pub fn entries(&self) -> impl Iterator<Item = (u128, &[u8])> {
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
