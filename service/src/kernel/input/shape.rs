//! The part of JSON Schema that inputs use, compiled once for quick checking.

use serde_json::Value;

use crate::kernel::Fields;

pub enum Shape {
    Text {
        min: usize,
        max: usize,
    },
    Id,
    Choice(Vec<String>),
    Integer {
        min: i64,
        max: i64,
    },
    Boolean,
    /// How long a list may grow is a rule of its domain, whose refusal is `limit_reached`.
    List {
        item: Box<Shape>,
        min: usize,
    },
    Object(Vec<Property>),
    /// Left for serde to judge.
    Any,
}

pub struct Property {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
    camel_case: String,
}

impl Shape {
    pub fn of(schema: &Fields) -> Self {
        let number = |keyword| schema.get(keyword).and_then(Value::as_i64);
        let size = |keyword| number(keyword).and_then(|size| usize::try_from(size).ok());
        let nested =
            |schema: Option<&Value>| schema.and_then(Value::as_object).map_or(Self::Any, Self::of);
        let texts = |keyword| {
            let values = schema.get(keyword).and_then(Value::as_array).into_iter().flatten();
            values.filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>()
        };
        match schema.get("type").and_then(Value::as_str) {
            Some("string") if schema.contains_key("enum") => Self::Choice(texts("enum")),
            Some("string") if schema.get("format").is_some_and(|format| format == "uuid") => {
                Self::Id
            }
            Some("string") => Self::Text {
                min: size("minLength").unwrap_or(0),
                max: size("maxLength").unwrap_or(usize::MAX),
            },
            Some("integer") => Self::Integer {
                min: number("minimum").unwrap_or(i64::MIN),
                max: number("maximum").unwrap_or(i64::MAX),
            },
            Some("boolean") => Self::Boolean,
            Some("array") => Self::List {
                item: Box::new(nested(schema.get("items"))),
                min: size("minItems").unwrap_or(0),
            },
            Some("object") => {
                let required = texts("required");
                let properties =
                    schema.get("properties").and_then(Value::as_object).into_iter().flatten();
                let property = |(name, schema): (&String, &Value)| Property {
                    name: name.clone(),
                    shape: nested(Some(schema)),
                    required: required.contains(name),
                    camel_case: camel_case(name),
                };
                Self::Object(properties.map(property).collect())
            }
            _ => Self::Any,
        }
    }
}

impl Property {
    pub fn is_spelled(&self, spelling: &str) -> bool {
        spelling == self.name
            || spelling == self.camel_case
            || (spelling == "revision" && self.name == "expected_revision")
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
