//! What an editor asks, in paths and bytes.

mod blocks;
mod completion;
mod fixes;
mod guarding;
mod handlers;
mod hover;
mod lenses;
mod navigation;
mod rules;
mod view;

pub use blocks::{ExistingBlock, has_block};
pub use completion::Completions;
pub use fixes::{Edit, Fix};
pub use navigation::Symbol;
pub use view::{Action, Ide, Lens, Location};
