//! The same facts about handlers and wrappers, read from Python.

mod body;
mod conduct;
mod names;

pub use body::of_python_function;
pub(super) use conduct::conduct_of;
pub use names::python_definition;
