//! A layout names the fields and variants of bytes that [`codec`](crate::codec) wrote by position.
//!
//! A pack carries its layout, so a build whose types have since changed reads it by name. A layout
//! is stored as text:
//!
//! | Text | Bytes |
//! |---|---|
//! | `bool`, `u8`, `i8` | One byte |
//! | `uint`, `int` | A varint, zigzagged if signed |
//! | `text` | A `uint` length, then UTF-8 |
//! | `?T` | 0, or 1 and a `T` |
//! | `[T]` | A `uint` count, then each `T`. A map is a list of pairs |
//! | `(A,B)`, `{a:A,b:B}` | Each part in turn |
//! | `<One,Two:T,5=Six>` | A `uint` that numbers the variant, then what that variant holds |
//! | `never` | None: the pack has no such value, as in `?never` and `[never]` |

mod infer;
mod read;
mod text;

pub(super) use infer::infer;
pub(super) use read::{Cause, read};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Layout {
    #[default]
    Never,
    Bool,
    U8,
    I8,
    Uint,
    Int,
    Text,
    Option(Box<Layout>),
    List(Box<Layout>),
    Tuple(Vec<Layout>),
    Struct(Vec<(String, Layout)>),
    /// In rising order of number.
    Enum(Vec<Variant>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub number: u32,
    pub name: String,
    pub holds: Layout,
}

impl Layout {
    const UNIT: Layout = Layout::Tuple(Vec::new());

    /// Whether every value of it in the pack is `None` or an empty list.
    fn is_unused(&self) -> bool {
        matches!(self, Layout::Option(inner) | Layout::List(inner) if **inner == Layout::Never)
    }
}
