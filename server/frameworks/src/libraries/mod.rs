//! The libraries that an app of any framework may use. A new one is a folder here and a line in
//! [`LIBRARIES`].

mod ai_sdk;
mod database;
mod drizzle;
mod env_helpers;
mod env_schemas;
mod inner_servers;
mod mcp;
mod prisma;
mod silent_orms;
mod t3;
mod tools;
mod trpc;
mod vercel;

use crate::library::Library;

pub(crate) const LIBRARIES: &[&dyn Library] = &[
    &inner_servers::InnerServers,
    &trpc::Trpc,
    &t3::T3Env,
    &env_schemas::EnvSchemas,
    &env_helpers::EnvHelpers,
    &ai_sdk::AiSdk,
    &mcp::McpServers,
    &prisma::Prisma,
    &drizzle::Drizzle,
    &silent_orms::SilentOrms,
    &vercel::VercelCrons,
];
