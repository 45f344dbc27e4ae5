//! A game's own message, as the feed holds it.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Whom a message was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    Everyone,
    Player,
    Spectator,
    Backend,
}

/// A message's bytes. JSON has them as `base64`, and as `text` too if they are UTF-8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content(pub(crate) Arc<[u8]>);

impl Content {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The message, if it is UTF-8. A client may have put anything in it, control characters too.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("Content", 2)?;
        fields.serialize_field("text", &self.text())?;
        fields.serialize_field("base64", &STANDARD.encode(&self.0))?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Content, D::Error> {
        #[derive(Deserialize)]
        struct Fields {
            base64: String,
        }
        let bytes = STANDARD.decode(Fields::deserialize(input)?.base64);
        Ok(Content(bytes.map_err(de::Error::custom)?.into()))
    }
}
