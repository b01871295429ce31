//! The libraries that an app of any framework may use. A new one is a folder here and a line in
//! [`LIBRARIES`].

mod ai_sdk;
mod celery;
mod database;
mod django_orm;
mod drizzle;
mod env_helpers;
mod env_schemas;
mod inner_servers;
mod mcp;
mod prisma;
mod pydantic_settings;
mod python_models;
mod silent_orms;
mod sqlalchemy;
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
    &pydantic_settings::PydanticSettings,
    &ai_sdk::AiSdk,
    &mcp::McpServers,
    &prisma::Prisma,
    &drizzle::Drizzle,
    &django_orm::DjangoOrm,
    &sqlalchemy::SqlAlchemy,
    &silent_orms::SilentOrms,
    &vercel::VercelCrons,
    &celery::Celery,
];
