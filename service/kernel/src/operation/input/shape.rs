//! The part of JSON Schema that inputs use, compiled once for quick checking.

use serde_json::Value;

use crate::Fields;

pub enum Shape {
    Text {
        min: usize,
        max: usize,
    },
    /// A whole file's text, which is not even trimmed: its lines are cited by number.
    Document {
        max: usize,
    },
    /// A file of any format, whose own reader judges its size and its characters.
    File,
    /// A readable id. One that is off its pattern simply names nothing.
    Slug {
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
        /// A pasted text reaches the operation whole.
        keeps_text: bool,
    },
    Object(Vec<Property>),
    /// Left for serde to judge.
    Any,
}

pub struct Property {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
    spellings: Vec<String>,
}

impl Shape {
    /// `aliases` pairs fields with other names that they go by.
    pub fn of(schema: &Fields, aliases: &[(&str, &str)]) -> Self {
        let number = |keyword| schema.get(keyword).and_then(Value::as_i64);
        let size = |keyword| number(keyword).and_then(|size| usize::try_from(size).ok());
        let nested = |schema: Option<&Value>| {
            schema.and_then(Value::as_object).map_or(Self::Any, |schema| Self::of(schema, aliases))
        };
        let texts = |keyword| {
            let values = schema.get(keyword).and_then(Value::as_array).into_iter().flatten();
            values.filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>()
        };
        let max = size("maxLength").unwrap_or(usize::MAX);
        let format = schema.get("format").and_then(Value::as_str);
        let media_type = schema.get("contentMediaType").and_then(Value::as_str);
        match schema.get("type").and_then(Value::as_str) {
            Some("string") if schema.contains_key("enum") => Self::Choice(texts("enum")),
            Some("string") if format == Some("uuid") => Self::Id,
            Some("string") if schema.contains_key("pattern") => Self::Slug { max },
            Some("string") if schema.contains_key("contentEncoding") => Self::File,
            Some("string") if media_type == Some("text/*") => Self::File,
            Some("string") if media_type.is_some() => Self::Document { max },
            Some("string") => Self::Text { min: size("minLength").unwrap_or(0), max },
            Some("integer") => Self::Integer {
                min: number("minimum").unwrap_or(i64::MIN),
                max: number("maximum").unwrap_or(i64::MAX),
            },
            Some("boolean") => Self::Boolean,
            Some("array") => Self::List {
                item: Box::new(nested(schema.get("items"))),
                min: size("minItems").unwrap_or(0),
                keeps_text: media_type.is_some(),
            },
            Some("object") => {
                let required = texts("required");
                let properties =
                    schema.get("properties").and_then(Value::as_object).into_iter().flatten();
                let property = |(name, schema): (&String, &Value)| Property {
                    name: name.clone(),
                    shape: nested(Some(schema)),
                    required: required.contains(name),
                    spellings: spellings(name, aliases),
                };
                Self::Object(properties.map(property).collect())
            }
            _ => Self::Any,
        }
    }
}

impl Property {
    pub fn is_spelled(&self, spelling: &str) -> bool {
        self.spellings.iter().any(|each| each == spelling)
    }
}

fn spellings(name: &str, aliases: &[(&str, &str)]) -> Vec<String> {
    let others = aliases.iter().filter(|(field, _)| *field == name).map(|(_, alias)| *alias);
    [name].into_iter().chain(others).flat_map(|name| [name.to_owned(), camel_case(name)]).collect()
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
