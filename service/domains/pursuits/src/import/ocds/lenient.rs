//! JSON values that never fail to be read, so that one in the wrong shape costs only itself.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use lazy_regex::{Captures, regex};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Keeps a file of nothing but `{},` from filling the memory.
const LONGEST_LIST: usize = 250_000;
const TOO_LONG: &str = "a list is too long";

/// OCDS tells a field that is left out, which changes nothing, from a null, which removes it.
#[derive(Default)]
pub enum Field<T> {
    #[default]
    Absent,
    Null,
    Malformed,
    Given(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match <&RawValue>::deserialize(deserializer)?.get() {
            "null" => Self::Null,
            // serde would fill a struct's fields from it, in order.
            list if list.starts_with('[') => Self::Malformed,
            json => serde_json::from_str(json).map_or(Self::Malformed, Self::Given),
        })
    }
}

impl<T> Field<T> {
    pub fn given(&self) -> Option<&T> {
        if let Self::Given(value) = self { Some(value) } else { None }
    }

    /// Whether it is null, or else its `part` is.
    pub fn removes<U>(&self, part: impl Fn(&T) -> &Field<U>) -> bool {
        matches!(self, Self::Null) || matches!(self.given().map(part), Some(Field::Null))
    }

    pub fn is_malformed(&self) -> bool {
        matches!(self, Self::Malformed)
    }
}

impl Field<Scalar> {
    pub fn text(&self) -> Option<&str> {
        self.given().map(|scalar| &**scalar)
    }
}

/// A string or a number, since publishers give ids and amounts as either.
pub enum Scalar {
    Text(String),
    Number(String),
}

impl Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        let (Self::Text(text) | Self::Number(text)) = self;
        text.trim()
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        if json.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            return Ok(Self::Number(json.into()));
        }
        serde_json::from_str(json).map(Self::Text).map_err(de::Error::custom)
    }
}

/// An array, of which those items count that can be read. Any other value is an array of one.
pub struct Several<T>(Vec<Field<T>>);

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Several<T> {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter().filter_map(Field::given)
    }

    pub fn is_malformed(&self) -> bool {
        self.0.iter().any(Field::is_malformed)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        let items = if json.starts_with('[') {
            serde_json::from_str(json).map(|List(items)| items)
        } else {
            serde_json::from_str(json).map(|one| vec![one])
        };
        Ok(Self(items.unwrap_or_else(|_| vec![Field::Malformed])))
    }
}

/// An array. A null counts as an empty one, and a null item is left out.
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<List<T>, E> {
        Ok(List::default())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element::<Option<T>>()? {
            list.extend(item);
            if list.len() > LONGEST_LIST {
                return Err(de::Error::custom(TOO_LONG));
            }
        }
        Ok(List(list))
    }
}

pub fn is_too_long(error: &serde_json::Error) -> bool {
    error.to_string().starts_with(TOO_LONG)
}

/// JSON forbids a number such as `000`, but Find a Tender has sent them. The zeros become spaces,
/// so that any other fault is still reported where it stands.
pub fn without_leading_zeros(json: &str) -> Cow<'_, str> {
    if !regex!(r"[:,\[]\s*-?0\d+(\.\d+)?\s*[,}\]]").is_match(json) {
        return json.into();
    }
    let string_or_number = regex!(r#""(?:[^"\\]|\\.)*"|(-?)(0*)(\d[-+.\deE]*)"#);
    string_or_number.replace_all(json, |parts: &Captures| {
        let part = |index| parts.get(index).map_or("", |it| it.as_str());
        match part(2).len() {
            0 => part(0).to_owned(),
            zeros => format!("{}{}{}", " ".repeat(zeros), part(1), part(3)),
        }
    })
}
