//! Reads a recording a chunk at a time, as far as it is whole, and trusts none of it.

use std::io::Read;

use aggro_sim::codec;

use super::chunk::{self, Fault, Framed, MAGIC, Tag};
use super::track::Stored;
use super::{Call, FORMAT, Header, Track};

/// Memory that decoding one chunk of calls may claim.
const MAX_CALL_MEMORY: usize = 128 << 20;

/// Why nothing of a file can be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error("this is not an Aggro recording")]
    NotARecording,
    #[error("the recording has format {0}, and this build reads up to {FORMAT}; use a newer one")]
    Newer(u64),
    #[error("nothing of the recording can be read: {0}")]
    Unreadable(Ending),
}

/// Why there is no more to read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error("it is complete")]
    Complete,
    /// Its writer was killed, ran out of room, or is still writing.
    #[error("it was cut short after byte {offset}")]
    Truncated { offset: u64 },
    #[error("it is damaged at byte {offset}: {cause}")]
    Damaged { offset: u64, cause: String },
}

pub struct Recording<R> {
    input: R,
    header: Header,
    /// Where the last chunk read starts, and where it ends.
    span: (u64, u64),
    ending: Option<Ending>,
}

impl<R: Read> Recording<R> {
    pub fn open(mut input: R) -> Result<Recording<R>, OpenError> {
        let mut magic = [0; MAGIC.len()];
        match input.read_exact(&mut magic).map_err(Fault::from) {
            Ok(()) if magic == *MAGIC => {}
            Err(Fault::Damaged(cause)) => {
                return Err(OpenError::Unreadable(Ending::Damaged { offset: 0, cause }));
            }
            _ => return Err(OpenError::NotARecording),
        }
        let span = (0, MAGIC.len() as u64);
        let mut recording = Recording { input, header: Header::default(), span, ending: None };
        let header = recording.next_of(chunk::HEADER, |body| {
            // A newer format may have changed any key but this one.
            #[derive(serde::Deserialize)]
            struct Format {
                format: u64,
            }
            Ok(match json::<Format>(&body)?.format {
                newer if newer > u64::from(FORMAT) => Err(OpenError::Newer(newer)),
                _ => Ok(json(&body)?),
            })
        });
        match (header, recording.ending.take()) {
            (Some(header), _) => Ok(Recording { header: header?, ..recording }),
            (None, None | Some(Ending::Complete)) => Err(OpenError::NotARecording),
            (None, Some(ending)) => Err(OpenError::Unreadable(ending)),
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// `None` until all that can be read has been.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn next_track(&mut self) -> Option<Track> {
        self.next_of(chunk::TRACK, |body| json::<Stored>(&body)?.into_track())
    }

    pub(super) fn next_calls(&mut self) -> Option<Vec<Call>> {
        self.next_of(chunk::CALLS, |body| {
            codec::decode::<_, MAX_CALL_MEMORY>(&body).map_err(|error| error.to_string())
        })
    }

    /// Decodes the next chunk with this tag. Those before it are checked and passed over.
    pub(super) fn next_of<T>(
        &mut self,
        tag: Tag,
        decode: impl FnOnce(Vec<u8>) -> Result<T, String>,
    ) -> Option<T> {
        let chunk = std::iter::from_fn(|| self.next_chunk()).find(|chunk| chunk.tag == tag)?;
        let offset = self.span.0;
        let damaged = |cause| self.ending = Some(Ending::Damaged { offset, cause });
        chunk.body().and_then(decode).map_err(damaged).ok()
    }

    fn next_chunk(&mut self) -> Option<Framed> {
        if self.ending.is_some() {
            return None;
        }
        let offset = self.span.1;
        self.ending = Some(match Framed::read(&mut self.input) {
            Ok(chunk) if chunk.tag == chunk::END => match self.input.read(&mut [0]) {
                Ok(1..) => {
                    let cause = "something follows its end".to_owned();
                    Ending::Damaged { offset: offset + chunk.size(), cause }
                }
                _ => Ending::Complete,
            },
            Ok(chunk) => {
                self.span = (offset, offset + chunk.size());
                return Some(chunk);
            }
            Err(Fault::Short) => Ending::Truncated { offset },
            Err(Fault::Damaged(cause)) => Ending::Damaged { offset, cause },
        });
        None
    }
}

fn json<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    serde_json::from_slice(body).map_err(|error| error.to_string())
}
