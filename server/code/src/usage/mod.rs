//! What a handler is wrapped in, and what it calls.

mod arguments;
mod calls;
mod decisions;
mod facts;
mod handlers;
mod layers;
mod methods;
mod python;
mod refusal;
mod results;
mod statuses;
mod wrappers;

pub use facts::{Handler, Outcome, Usage, Use};
pub use handlers::{
    by_method, by_name, of_body, of_default_export, of_entries, of_exports, of_value,
};
pub use layers::builds_on;
pub use python::{of_python_function, python_definition};
pub use refusal::{call_can_refuse, gates, is_foreign};
