//! Compiled kernels on disk. NVRTC takes tens of milliseconds for each, and a frame needs a dozen.
//!
//! The cache only saves time. A file that cannot be read, written or trusted is compiled again.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

/// With more files than this, the older half goes.
const MAX_FILES: usize = 2048;
const EXTENSION: &str = "kernel";

pub struct KernelCache {
    folder: PathBuf,
}

impl KernelCache {
    /// The user's, unless they have none or have turned it off.
    pub fn of_user() -> Option<Self> {
        let root = match env::var_os("WINDRULE_CACHE_DIR") {
            Some(root) if root.is_empty() => return None,
            Some(root) => root.into(),
            None => dirs::cache_dir()?.join("windrule"),
        };
        Some(Self { folder: root.join("cuda") })
    }

    /// `key` is all that the image depends on.
    pub fn get(&self, key: &impl Hash) -> Option<Vec<u8>> {
        let file = fs::read(self.path(key)).ok()?;
        let (checksum, image) = file.split_first_chunk()?;
        (*checksum == hash((key, image)).to_le_bytes()).then(|| image.into())
    }

    /// Other processes see the whole file or none of it.
    pub fn insert(&self, key: &impl Hash, image: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&[&hash((key, image)).to_le_bytes(), image].concat())?;
        file.persist(self.path(key))?;
        self.prune(MAX_FILES)
    }

    fn prune(&self, limit: usize) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let mut paths: Vec<_> =
            paths.filter(|it| it.extension() == Some(EXTENSION.as_ref())).collect();
        if paths.len() <= limit {
            return Ok(());
        }
        paths.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
        paths[..paths.len() - limit / 2].iter().try_for_each(fs::remove_file)
    }

    fn path(&self, key: &impl Hash) -> PathBuf {
        self.folder.join(format!("{:016x}.{EXTENSION}", hash(key)))
    }
}

/// A new version of Rust may hash differently, which makes a miss.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[test]
fn a_damaged_or_deleted_cache_misses_and_fills_again() {
    let root = tempfile::tempdir().unwrap();
    let cache = KernelCache { folder: root.path().join("cuda") };
    cache.insert(&"a", b"first").unwrap();
    cache.insert(&"b", b"second").unwrap();
    assert_eq!(cache.get(&"a").unwrap(), b"first");

    let whole = fs::read(cache.path(&"a")).unwrap();
    let (changed, other) = ([&whole[..12], b"!"].concat(), fs::read(cache.path(&"b")).unwrap());
    for damaged in [&[], &whole[..5], &whole[..12], &changed, &other] {
        fs::write(cache.path(&"a"), damaged).unwrap();
        assert_eq!(cache.get(&"a"), None);
    }

    fs::remove_dir_all(&cache.folder).unwrap();
    assert_eq!(cache.get(&"b"), None);
    (0..5).for_each(|key| cache.insert(&key, b"again").unwrap());
    assert_eq!(cache.get(&4).unwrap(), b"again");
    cache.prune(4).unwrap();
    assert_eq!(fs::read_dir(&cache.folder).unwrap().count(), 2);
}
