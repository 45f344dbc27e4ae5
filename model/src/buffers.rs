//! A model's binary data: in its own file, written out in its JSON, or in a file beside it.

use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::document::Document;
use crate::{Error, Result, refuse};

pub struct Buffer {
    file: Arc<[u8]>,
    range: Range<usize>,
}

impl Buffer {
    pub fn within(file: Arc<[u8]>, range: Range<usize>) -> Buffer {
        Buffer { file, range }
    }

    fn whole(file: Arc<[u8]>) -> Buffer {
        Buffer { range: 0..file.len(), file }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

pub fn load(
    document: &Document,
    mut binary: Option<Buffer>,
    mut beside: impl FnMut(&str) -> std::result::Result<Arc<[u8]>, String>,
) -> Result<Vec<Buffer>> {
    let mut buffers = Vec::new();
    for (index, declared) in document.buffers.iter().enumerate() {
        let (buffer, name) = match declared.uri.as_deref() {
            None => (binary.take(), format!("buffer {index}")),
            Some(uri) if uri.starts_with("data:") => (inline(uri), format!("buffer {index}")),
            Some(uri) => {
                let path = percent_decode_str(uri).decode_utf8_lossy();
                let file =
                    beside(&path).map_err(|why| Error(format!("it needs `{path}`, {why}")))?;
                (Some(Buffer::whole(file)), format!("`{path}`"))
            }
        };
        let Some(buffer) = buffer else { return refuse(format!("{name} is missing or damaged")) };
        let (size, needed) = (buffer.bytes().len(), declared.byte_length);
        if size < needed {
            return refuse(format!("{name} is cut short, at {size} of {needed} bytes"));
        }
        buffers.push(buffer);
    }
    Ok(buffers)
}

fn inline(uri: &str) -> Option<Buffer> {
    let (_, text) = uri.split_once(";base64,")?;
    Some(Buffer::whole(STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok()?.into()))
}
