//! The values that some formats write as null, or not at all. A record spells them out, so that a field which has one
//! cannot be taken for a field that was added since.

use core::fmt::{self, Display, Formatter};
use core::marker::PhantomData;

use serde::de::Visitor;
use serde::ser::Impossible;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Compact formats number the variants, so their order is part of the format.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Literal {
    /// `None`, `()` or a unit struct.
    Null,
    SomeNull,
    Infinity,
    MinusInfinity,
    Nan,
}

impl Literal {
    #[inline]
    pub(super) fn of(value: &impl Serialize, is_text: bool) -> Option<Self> {
        value.serialize(Probe { is_text }).ok()
    }

    pub(super) fn to<'de, V: Deserialize<'de>, E: serde::de::Error>(self, is_text: bool) -> Result<V, E> {
        V::deserialize(Replay { literal: self, is_text, error: PhantomData })
    }
}

/// Stops at the first thing that a value writes.
struct Probe {
    is_text: bool,
}

/// The value is no [`Literal`].
#[derive(Debug)]
struct Ordinary;

impl Display for Ordinary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an ordinary value")
    }
}

impl serde::ser::StdError for Ordinary {}

impl serde::ser::Error for Ordinary {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

type Probed = Result<Literal, Ordinary>;
type Compound = Impossible<Literal, Ordinary>;

macro_rules! ordinary {
    ($($method:ident($($argument:ty),*) -> $ok:ty;)*) => {$(
        #[inline]
        fn $method(self, $(_: $argument),*) -> Result<$ok, Ordinary> {
            Err(Ordinary)
        }
    )*};
}

impl Serializer for Probe {
    type Ok = Literal;
    type Error = Ordinary;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_text
    }

    #[inline]
    fn serialize_none(self) -> Probed {
        Ok(Literal::Null)
    }

    #[inline]
    fn serialize_unit(self) -> Probed {
        Ok(Literal::Null)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Probed {
        Ok(Literal::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Probed {
        match value.serialize(self)? {
            Literal::Null => Ok(Literal::SomeNull),
            Literal::SomeNull => Err(Ordinary),
            float => Ok(float),
        }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Probed {
        value.serialize(self)
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Probed {
        self.serialize_f64(value.into())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Probed {
        match value {
            _ if !self.is_text || value.is_finite() => Err(Ordinary),
            f64::INFINITY => Ok(Literal::Infinity),
            f64::NEG_INFINITY => Ok(Literal::MinusInfinity),
            _ => Ok(Literal::Nan),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Probed {
        Err(Ordinary)
    }

    fn collect_str<T: Display + ?Sized>(self, _: &T) -> Probed {
        Err(Ordinary)
    }

    ordinary! {
        serialize_bool(bool) -> Literal;
        serialize_i8(i8) -> Literal;
        serialize_i16(i16) -> Literal;
        serialize_i32(i32) -> Literal;
        serialize_i64(i64) -> Literal;
        serialize_u8(u8) -> Literal;
        serialize_u16(u16) -> Literal;
        serialize_u32(u32) -> Literal;
        serialize_u64(u64) -> Literal;
        serialize_char(char) -> Literal;
        serialize_str(&str) -> Literal;
        serialize_bytes(&[u8]) -> Literal;
        serialize_unit_variant(&str, u32, &str) -> Literal;
        serialize_seq(Option<usize>) -> Compound;
        serialize_tuple(usize) -> Compound;
        serialize_tuple_struct(&str, usize) -> Compound;
        serialize_tuple_variant(&str, u32, &str, usize) -> Compound;
        serialize_map(Option<usize>) -> Compound;
        serialize_struct(&str, usize) -> Compound;
        serialize_struct_variant(&str, u32, &str, usize) -> Compound;
    }
}

/// Hands a literal to the `Deserialize` of a field's type.
struct Replay<E> {
    literal: Literal,
    is_text: bool,
    error: PhantomData<E>,
}

impl<'de, E: serde::de::Error> Deserializer<'de> for Replay<E> {
    type Error = E;

    fn is_human_readable(&self) -> bool {
        self.is_text
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.literal {
            Literal::Null => visitor.visit_unit(),
            Literal::SomeNull => visitor.visit_some(Self { literal: Literal::Null, ..self }),
            Literal::Infinity => visitor.visit_f64(f64::INFINITY),
            Literal::MinusInfinity => visitor.visit_f64(f64::NEG_INFINITY),
            Literal::Nan => visitor.visit_f64(f64::NAN),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.literal {
            Literal::Null => visitor.visit_none(),
            Literal::SomeNull => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}
