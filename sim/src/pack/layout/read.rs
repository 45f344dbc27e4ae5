//! Reads bytes into today's types by the names in their layout, within a budget of memory.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use super::{Layout, Variant};

/// What the allocator is taken to add to each block.
const BLOCK_OVERHEAD: usize = 16;
/// Serde reserves this much for a list at most. A longer one doubles as it grows.
const RESERVED_BYTES: usize = 1 << 20;
/// A variant may box its struct, which serde does not show, so each field is charged this much.
const BOXED_FIELD_BYTES: usize = 16;

/// Boxed, so that the result of reading a number stays small.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.problem)]
pub(in crate::pack) struct ReadError(Box<Fault>);

#[derive(Debug)]
struct Fault {
    problem: String,
    cause: Cause,
    /// The fields around the fault, innermost first.
    path: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::pack) enum Cause {
    Malformed,
    /// The bytes use a field or a variant that today's types lack.
    Unknown,
    OverBudget,
}

type Result<T> = std::result::Result<T, ReadError>;

impl ReadError {
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// The fields that lead to the fault, such as `difficulties.motions.cues`.
    pub fn place(&self) -> String {
        self.0.path.iter().rev().map(String::as_str).collect::<Vec<_>>().join(".")
    }

    #[cold]
    fn of(cause: Cause, problem: &str) -> ReadError {
        ReadError(Box::new(Fault { problem: problem.into(), cause, path: Vec::new() }))
    }

    fn new(problem: &str) -> ReadError {
        ReadError::of(Cause::Malformed, problem)
    }

    fn unknown() -> ReadError {
        ReadError::of(Cause::Unknown, "this build does not know it")
    }

    #[cold]
    fn within(mut self, name: &str) -> ReadError {
        self.0.path.push(name.to_owned());
        self
    }
}

impl de::Error for ReadError {
    fn custom<T: std::fmt::Display>(problem: T) -> ReadError {
        ReadError::new(&problem.to_string())
    }

    /// The value is left out of the message, because it may be any text of any length.
    fn invalid_type(_: de::Unexpected, expected: &dyn de::Expected) -> ReadError {
        ReadError::custom(format_args!("expected {expected}"))
    }

    fn unknown_variant(name: &str, _: &[&str]) -> ReadError {
        ReadError::unknown().within(name)
    }
}

/// Reads exactly one value, whose lists and texts may take `budget` bytes of memory.
pub(in crate::pack) fn read<T: DeserializeOwned>(
    layout: &Layout,
    bytes: &[u8],
    budget: usize,
) -> Result<T> {
    let mut input = Input { rest: bytes, budget, spent: 0 };
    let value = T::deserialize(Value { input: &mut input, layout })?;
    match input.rest.len() {
        0 => Ok(value),
        left => Err(ReadError::new(&format!("{left} bytes are left over"))),
    }
}

struct Input<'de> {
    rest: &'de [u8],
    budget: usize,
    spent: usize,
}

impl<'de> Input<'de> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(ends_early)?;
        self.rest = rest;
        Ok(*taken)
    }

    fn flag(&mut self) -> Result<bool> {
        match self.take()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            _ => Err(ReadError::new("a flag is neither 0 nor 1")),
        }
    }

    fn uint(&mut self) -> Result<u64> {
        match self.take()? {
            [small @ ..=250] => Ok(small.into()),
            [251] => Ok(u16::from_le_bytes(self.take()?).into()),
            [252] => Ok(u32::from_le_bytes(self.take()?).into()),
            [253] => Ok(u64::from_le_bytes(self.take()?)),
            _ => Err(ReadError::new("a number is too long")),
        }
    }

    fn int(&mut self) -> Result<i64> {
        self.uint().map(|zigzag| (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    /// The length of a list or a text, each of whose items takes a byte at least.
    fn length(&mut self) -> Result<usize> {
        let length = usize::try_from(self.uint()?).ok();
        length.filter(|length| *length <= self.rest.len()).ok_or_else(ends_early)
    }

    fn text(&mut self) -> Result<&'de str> {
        let length = self.length()?;
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.charge_block(length, 1)?;
        str::from_utf8(text).map_err(|_| ReadError::new("a text is not UTF-8"))
    }

    /// Spends what a block of `count` items of `size` bytes takes, before it is filled.
    fn charge_block(&mut self, count: usize, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size.max(1));
        let cost = match bytes {
            0 => 0,
            1..=RESERVED_BYTES => bytes.next_multiple_of(BLOCK_OVERHEAD) + BLOCK_OVERHEAD,
            _ => bytes.saturating_mul(2),
        };
        self.spent = self.spent.saturating_add(cost);
        if self.spent > self.budget {
            let problem = format!("the pack would take over {} MiB of memory", self.budget >> 20);
            return Err(ReadError::of(Cause::OverBudget, &problem));
        }
        Ok(())
    }
}

fn ends_early() -> ReadError {
    ReadError::new("it ends too soon")
}

/// The next value in the input.
struct Value<'a, 'de> {
    input: &'a mut Input<'de>,
    layout: &'a Layout,
}

/// Methods that accept one sort of layout, so that each type compiles only the code that it uses.
macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.layout {
                Layout::U8 => visitor.visit_u64(u8::from_le_bytes(self.input.take()?).into()),
                Layout::I8 => visitor.visit_i64(i8::from_le_bytes(self.input.take()?).into()),
                Layout::Uint => visitor.visit_u64(self.input.uint()?),
                Layout::Int => visitor.visit_i64(self.input.int()?),
                _ => Err(mismatch(&visitor)),
            }
        }
    )*};
}

fn mismatch(expected: &dyn de::Expected) -> ReadError {
    de::Error::invalid_type(de::Unexpected::Unit, expected)
}

impl<'de> Deserializer<'de> for Value<'_, 'de> {
    type Error = ReadError;

    integers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct identifier
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.layout {
            Layout::Bool => visitor.visit_bool(self.input.flag()?),
            Layout::Text => visitor.visit_borrowed_str(self.input.text()?),
            Layout::Tuple(parts) if parts.is_empty() => visitor.visit_unit(),
            _ => Err(mismatch(&visitor)),
        }
    }

    /// Serde asks for this at a field that it does not know, which is passed over only if unused.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.layout.is_unused() && self.input.take()? == [0] {
            return visitor.visit_unit();
        }
        Err(ReadError::unknown())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let layout = match self.layout {
            Layout::Option(_) if !self.input.flag()? => return visitor.visit_none(),
            Layout::Option(inner) => inner,
            // The field has become optional since the pack was written.
            always => always,
        };
        visitor.visit_some(Value { layout, ..self })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Layout::List(item) = self.layout else { return Err(mismatch(&visitor)) };
        let count = self.input.length()?;
        visitor.visit_seq(Items { input: self.input, item, count, done: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Layout::List(item) = self.layout else { return Err(mismatch(&visitor)) };
        let count = self.input.length()?;
        visitor.visit_map(Items { input: self.input, item, count, done: 0 })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        match self.layout {
            Layout::Tuple(parts) if parts.len() > count => Err(ReadError::unknown()),
            Layout::Tuple(parts) => visitor.visit_seq(Parts { input: self.input, rest: parts }),
            _ => Err(mismatch(&visitor)),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let rest = match self.layout {
            Layout::Struct(fields) => fields.as_slice(),
            // The variant has gained its first fields since the pack was written.
            Layout::Tuple(parts) if parts.is_empty() => &[],
            _ => return Err(mismatch(&visitor)),
        };
        visitor.visit_map(Parts { input: self.input, rest })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let Layout::Enum(variants) = self.layout else { return Err(mismatch(&visitor)) };
        let number = self.input.uint()?;
        let at = variants.binary_search_by_key(&number, |it| it.number.into());
        let at = at.map_err(|_| ReadError::new("a variant is not in the layout"))?;
        visitor.visit_enum(Chosen { input: self.input, variant: &variants[at] })
    }
}

/// A list or a map, of which `done` items have been read.
struct Items<'a, 'de> {
    input: &'a mut Input<'de>,
    item: &'a Layout,
    count: usize,
    done: usize,
}

impl<'a, 'de> Items<'a, 'de> {
    /// Reads one part of the current item. The first item pays for all, now that a size is known.
    fn read<S: DeserializeSeed<'de>>(&mut self, layout: &Layout, seed: S) -> Result<S::Value> {
        if self.done == 1 {
            self.input.charge_block(self.count, size_of::<S::Value>())?;
        }
        seed.deserialize(Value { input: self.input, layout })
    }

    fn advance(&mut self) -> bool {
        self.done += 1;
        self.done <= self.count
    }

    fn pair(&self) -> Result<&'a [Layout; 2]> {
        let Layout::Tuple(parts) = self.item else { return Err(mismatch(&"a map")) };
        parts.as_slice().try_into().map_err(|_| mismatch(&"a map"))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance().then(|| self.read(self.item, seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count.saturating_sub(self.done))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance().then(|| self.read(&self.pair()?[0], seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.read(&self.pair()?[1], seed)
    }
}

/// The parts of a tuple, or the fields of a struct, that are still to be read.
struct Parts<'a, 'de, T> {
    input: &'a mut Input<'de>,
    rest: &'a [T],
}

impl<'de> de::SeqAccess<'de> for Parts<'_, 'de, Layout> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let next = self.rest.split_off_first();
        next.map(|layout| seed.deserialize(Value { input: self.input, layout })).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_, 'de, (String, Layout)> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.rest.first().map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (name, layout) = self.rest.split_off_first().ok_or_else(ends_early)?;
        seed.deserialize(Value { input: self.input, layout }).map_err(|error| error.within(name))
    }
}

/// An enum's value, after its number.
struct Chosen<'a, 'de> {
    input: &'a mut Input<'de>,
    variant: &'a Variant,
}

impl<'a, 'de> Chosen<'a, 'de> {
    fn held<T>(self, read: impl FnOnce(Value<'a, 'de>) -> Result<T>) -> Result<T> {
        let Variant { name, holds, .. } = self.variant;
        read(Value { input: self.input, layout: holds }).map_err(|error| error.within(name))
    }
}

impl<'de> de::EnumAccess<'de> for Chosen<'_, 'de> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<ReadError>::new(&self.variant.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Chosen<'_, 'de> {
    type Error = ReadError;

    /// A later build may have given the variant fields, and those are judged as unknown ones are.
    fn unit_variant(self) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct NoFields {}
        self.held(|value| match value.layout {
            Layout::Tuple(parts) if parts.is_empty() => Ok(()),
            Layout::Struct(_) => <NoFields as de::Deserialize>::deserialize(value).map(drop),
            _ => Err(ReadError::unknown()),
        })
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        if let Layout::Struct(fields) = &self.variant.holds
            && size_of::<S::Value>() == size_of::<Box<u8>>()
        {
            self.input.charge_block(fields.len(), BOXED_FIELD_BYTES)?;
        }
        self.held(|value| seed.deserialize(value))
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.held(|value| value.deserialize_tuple(count, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.held(|value| value.deserialize_struct("", &[], visitor))
    }
}
