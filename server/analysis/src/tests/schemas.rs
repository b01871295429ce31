use agentsmap_manifest::typescript;
use expect_test::{Expect, expect};
use serde_json::{Value, json};

fn check_type(schema: &Value, expected: &Expect) {
    expected.assert_eq(&typescript::of_schema(schema));
}

#[test]
fn an_object_marks_what_is_optional() {
    check_type(
        &json!({ "type": "object", "required": ["id"], "properties": { "a-b": {}, "id": { "type": ["integer", "null"] } } }),
        &expect![[r#"{ "a-b"?: unknown; id: number | null }"#]],
    );
}

#[test]
fn an_element_type_keeps_its_parentheses() {
    check_type(&json!({ "type": "array", "items": { "enum": [1, 2] } }), &expect!["(1 | 2)[]"]);
    check_type(
        &json!({ "type": "array", "items": { "$ref": "#/$defs/a" }, "$defs": { "a": { "allOf": [{ "type": "string" }, {}] } } }),
        &expect!["(string & unknown)[]"],
    );
}

#[test]
fn a_recurring_reference_is_unknown() {
    check_type(&json!({ "type": "array", "items": { "$ref": "#" } }), &expect!["unknown[]"]);
}

#[test]
fn an_empty_union_is_never() {
    check_type(&json!({ "type": "array", "items": { "enum": [] } }), &expect!["never[]"]);
}
