//! Stores an enum as the name that it has in JSON, so that rules' types need know nothing of SQL.

use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgTypeInfo, PgValueRef};
use sqlx::{Decode, Encode, Postgres, Type};

#[derive(Clone, Copy, Serialize)]
pub struct Named<T>(pub T);

impl<T> Type<Postgres> for Named<T> {
    fn type_info() -> PgTypeInfo {
        <str as Type<Postgres>>::type_info()
    }
}

impl<T: Serialize> Encode<'_, Postgres> for Named<T> {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        let name = serde_json::to_value(&self.0)?;
        Encode::<Postgres>::encode(name.as_str().ok_or("not a plain enum")?, buffer)
    }
}

impl<T: DeserializeOwned> Decode<'_, Postgres> for Named<T> {
    fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
        let name: value::StrDeserializer<value::Error> = value.as_str()?.into_deserializer();
        Ok(Self(T::deserialize(name)?))
    }
}
