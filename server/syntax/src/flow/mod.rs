//! Reads a file's [`facts::Flow`]: `walk` visits every node, and the other files record one table each.

mod classes;
pub(crate) mod facts;
mod guards;
mod recorder;
mod variables;
pub(crate) mod walk;
