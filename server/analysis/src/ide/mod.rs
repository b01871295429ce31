//! What an editor asks, in paths and bytes.

mod blocks;
mod completion;
mod fixes;
mod hover;
mod lenses;
mod navigation;
mod view;

pub use blocks::{ExistingBlock, has_block};
pub use completion::Completions;
pub use fixes::{Edit, Fix};
pub use lenses::{Action, Lens};
pub use navigation::Symbol;
pub use view::{Ide, Location};
