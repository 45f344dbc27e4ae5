//! Works out a value's layout by serializing it. Variants that the value does not use are left out.

use std::mem::discriminant;

use serde::ser::{self, Error as _, Serialize};

use super::{Layout, Variant};

/// Names the serde feature that no layout can describe.
type Error = serde::de::value::Error;
type Done = Result<(), Error>;

pub(in crate::pack) fn infer(value: &impl Serialize) -> Result<Layout, Error> {
    let mut layout = Layout::Never;
    value.serialize(&mut layout).map(|()| layout)
}

fn uneven() -> Error {
    Error::custom(
        "two values of one type differ in shape, as with `untagged` or `skip_serializing_if`",
    )
}

impl Layout {
    /// Becomes `blank` at the first value, and checks that each later one is of that sort.
    fn settle(&mut self, blank: Layout) -> Result<&mut Layout, Error> {
        if matches!(self, Layout::Never) {
            *self = blank;
        } else if discriminant(self) != discriminant(&blank) {
            return Err(uneven());
        }
        Ok(self)
    }

    /// The layout inside an option or a list, whichever `wrap` makes.
    fn inner(&mut self, wrap: fn(Box<Layout>) -> Layout) -> Result<&mut Layout, Error> {
        if matches!(self, Layout::Never) {
            *self = wrap(Box::default());
        }
        match self {
            Layout::Option(inner) | Layout::List(inner) => Ok(inner),
            _ => Err(uneven()),
        }
    }

    fn variant(&mut self, number: u32, name: &str) -> Result<&mut Layout, Error> {
        let Layout::Enum(variants) = self.settle(Layout::Enum(Vec::new()))? else {
            return Err(uneven());
        };
        let at = variants.binary_search_by_key(&number, |it| it.number).unwrap_or_else(|at| {
            variants.insert(at, Variant { number, name: name.to_owned(), holds: Layout::Never });
            at
        });
        Ok(&mut variants[at].holds)
    }

    fn parts(&mut self, blank: Layout) -> Result<Parts<'_>, Error> {
        Ok(Parts { whole: self.settle(blank)?, seen: 0 })
    }
}

macro_rules! plain {
    ($($method:ident($type:ty) => $layout:ident,)*) => {$(
        fn $method(self, _: $type) -> Done {
            self.settle(Layout::$layout).map(drop)
        }
    )*};
}

macro_rules! refused {
    ($($method:ident($type:ty),)*) => {$(
        fn $method(self, _: $type) -> Done {
            Err(Error::custom(concat!("a pack cannot hold `", stringify!($type), "`")))
        }
    )*};
}

#[allow(clippy::disallowed_types, reason = "floats are named only to be refused")]
impl<'a> ser::Serializer for &'a mut Layout {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = &'a mut Layout;
    type SerializeMap = &'a mut Layout;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    plain! {
        serialize_bool(bool) => Bool,
        serialize_u8(u8) => U8,
        serialize_u16(u16) => Uint,
        serialize_u32(u32) => Uint,
        serialize_u64(u64) => Uint,
        serialize_i8(i8) => I8,
        serialize_i16(i16) => Int,
        serialize_i32(i32) => Int,
        serialize_i64(i64) => Int,
        serialize_str(&str) => Text,
    }

    refused! { serialize_f32(f32), serialize_f64(f64), serialize_char(char), serialize_bytes(&[u8]), }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_none(self) -> Done {
        self.inner(Layout::Option).map(drop)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.inner(Layout::Option)?)
    }

    fn serialize_unit(self) -> Done {
        self.settle(Layout::UNIT).map(drop)
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, number: u32, name: &str) -> Done {
        self.variant(number, name)?.serialize_unit()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        number: u32,
        name: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(number, name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<&'a mut Layout, Error> {
        self.inner(Layout::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<&'a mut Layout, Error> {
        self.inner(Layout::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(Layout::UNIT)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(Layout::UNIT)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        number: u32,
        name: &str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.variant(number, name)?.parts(Layout::UNIT)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(Layout::Struct(Vec::new()))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        number: u32,
        name: &str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.variant(number, name)?.parts(Layout::Struct(Vec::new()))
    }
}

impl ser::SerializeSeq for &mut Layout {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut **self)
    }

    fn end(self) -> Done {
        Ok(())
    }
}

impl ser::SerializeMap for &mut Layout {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        key.serialize(self.parts(Layout::UNIT)?.next(None)?)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(Parts { whole: self, seen: 1 }.next(None)?)
    }

    fn end(self) -> Done {
        Ok(())
    }
}

/// A tuple or a struct, part of the way through one value.
pub(in crate::pack) struct Parts<'a> {
    whole: &'a mut Layout,
    seen: usize,
}

impl Parts<'_> {
    fn next(&mut self, name: Option<&str>) -> Result<&mut Layout, Error> {
        let at = self.seen;
        self.seen += 1;
        match (&mut *self.whole, name) {
            (Layout::Tuple(parts), None) => {
                parts.resize_with(parts.len().max(at + 1), Layout::default);
                Ok(&mut parts[at])
            }
            (Layout::Struct(fields), Some(name)) => {
                fields.resize_with(fields.len().max(at + 1), || (name.to_owned(), Layout::Never));
                Ok(&mut fields[at].1)
            }
            _ => Err(uneven()),
        }
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ident)?),)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Done {
                value.serialize(self.next(None$(.or(Some($name)))?)?)
            }

            $(fn skip_field(&mut self, $name: &str) -> Done {
                Err(Error::custom(format_args!("`{}` is skipped in some values", $name)))
            })?

            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name),
}
