//! The part of a project that the user wants kept current. With `optIn`, having a block is what
//! opts in, so the choice is shared by a team and follows the branch.

use std::path::{Path, PathBuf};

use agentsmap_analysis::ide::{ExistingBlock, Ide, has_block};
use agentsmap_analysis::{Content, Database, FileSystem};
use agentsmap_engine::workspace::Disk;

#[derive(Clone, PartialEq, Eq)]
pub enum Reach {
    Everything,
    /// Only the apps that have a block. A block at a monorepo's root opts in all of its apps.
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
        // Files that the project imports from outside its folder count as its own.
        blocks.iter().any(|it| (it.home == *root || path.starts_with(&it.home)) && is_there(it))
    }
}
