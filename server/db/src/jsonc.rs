//! JSON as people write it in configs.

use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

/// JSON with comments and trailing commas. An empty text is `null`.
pub fn parse_jsonc(text: &str) -> Result<Value, ParseError> {
    Ok(syntax_tree(text)?.map_or(Value::Null, Into::into))
}

pub(super) fn syntax_tree(text: &str) -> Result<Option<ast::Value<'_>>, ParseError> {
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())?
        .value)
}
