//! The libraries that an app of any framework may use. A new one is a folder here and a line in
//! [`LIBRARIES`].

mod ai_sdk;
mod mcp;
mod t3;
mod tools;

use crate::library::Library;

pub(crate) const LIBRARIES: &[&dyn Library] = &[&t3::T3Env, &ai_sdk::AiSdk, &mcp::McpServers];
