//! JSON Schemas in the plain dialect that every MCP host accepts: all inlined, with no
//! `$schema`, no null unions and no Rust-specific formats.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use crate::Fields;

pub fn of_input<T: JsonSchema>() -> Fields {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_deserialize());
    schema.entry("properties").or_insert_with(|| Fields::new().into());
    schema.insert("additionalProperties".into(), false.into());
    // The operation's own description speaks for the whole.
    schema.shift_remove("description");
    schema
}

pub fn of_output<T: JsonSchema>() -> Fields {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    schema.shift_remove("description");
    schema
}

/// Adds the properties of `more` to the object that `schema` describes.
pub fn extend(schema: &mut Fields, more: Fields) {
    for (keyword, added) in more {
        match (schema.get_mut(&keyword), added) {
            (Some(Value::Object(properties)), Value::Object(added)) => properties.extend(added),
            (Some(Value::Array(required)), Value::Array(added)) => required.extend(added),
            (None, added) => drop(schema.insert(keyword, added)),
            _ => {}
        }
    }
}

pub fn add_optional<T: JsonSchema>(schema: &mut Fields, field: &str, description: &str) {
    let mut property = generate::<T>(SchemaSettings::draft2020_12());
    property.insert("description".into(), description.into());
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(field.into(), property.into());
    }
}

pub fn remove(schema: &mut Fields, field: &str) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.shift_remove(field);
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| name != field);
    }
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Fields {
    let settings = settings
        .with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        })
        .with_transform(RecursiveTransform(simplify));
    match settings.into_generator().into_root_schema_for::<T>().to_value() {
        Value::Object(schema) => schema,
        _ => Fields::new(),
    }
}

/// Null is never sent, and is read as "left out", so no schema needs to mention it.
fn simplify(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.shift_remove("title");
    schema.retain(|_, value| !value.is_null() && value != "");
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(only) = types.iter().find(|name| *name != "null").cloned()
    {
        schema.insert("type".into(), only);
    }
    if schema.get("type").is_some_and(|name| name == "integer") {
        schema.shift_remove("format");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
