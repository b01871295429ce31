//! The part of a project that the user wants kept. With `optIn`, a block is the yes: it holds for
//! a whole team, and on just the branches that have one.

use std::path::{Path, PathBuf};

use agentsmap_analysis::ide::{ExistingBlock, Ide, has_block};
use agentsmap_analysis::{Content, Database, FileSystem};
use agentsmap_engine::workspace::Disk;

#[derive(PartialEq, Eq)]
pub enum Reach {
    Everything,
    /// The apps that have a block. That of a monorepo's root speaks for all of them.
    Blocks {
        root: PathBuf,
        blocks: Vec<ExistingBlock>,
    },
}

impl Reach {
    pub fn of_blocks(db: &Database) -> Self {
        Self::Blocks { root: db.root().to_path_buf(), blocks: Ide::new(db).existing_blocks() }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Blocks { blocks, .. } if blocks.is_empty())
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.has_block_for(path, |_| true)
    }

    /// It asks the disk, so that a block that has just been deleted does not come back.
    pub fn allows_writing(&self, path: &Path) -> bool {
        self.has_block_for(path, |block| {
            matches!(Disk.read(&block.path), Content::Text(text) if has_block(text.as_str()))
        })
    }

    fn has_block_for(&self, path: &Path, is_there: impl Fn(&ExistingBlock) -> bool) -> bool {
        let Self::Blocks { root, blocks } = self else { return true };
        // A project also answers for what it imports from outside.
        blocks.iter().any(|it| (it.home == *root || path.starts_with(&it.home)) && is_there(it))
    }
}
