//! The libraries that an app of any framework may use.

pub(crate) mod t3;
pub(crate) mod tools;
