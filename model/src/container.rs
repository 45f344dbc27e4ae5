//! Finds the JSON and the binary chunk of a file.

use std::ops::Range;

use crate::{Result, refuse};

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// How files begin that are often mistaken for a model, and what to say of each.
const OTHERS: [(&[u8], &str); 4] = [
    (b"version https://git-lfs", "it is a Git LFS pointer; run `git lfs pull`"),
    (b"Kaydara FBX", "it is an FBX file; export glTF 2.0"),
    (b"BLENDER", "it is a Blender file; export glTF 2.0"),
    (b"PK\x03\x04", "it is a zip file; unpack it"),
];

/// A file's JSON, and where its binary chunk is if it has one.
pub fn split(file: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    if let Some((_, why)) = OTHERS.iter().find(|(start, _)| file.starts_with(start)) {
        return refuse(*why);
    }
    if file.starts_with(b"glTF") {
        return chunks(file);
    }
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    match text.trim_ascii_start() {
        [b'{', ..] => Ok((text, None)),
        [] => refuse("it is empty"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => refuse("it is UTF-16, and glTF must be UTF-8"),
        _ => refuse("it is not glTF, which begins with `glTF` or `{`"),
    }
}

fn chunks(file: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let cut = |needed: usize| format!("it is cut short, at {} of {needed} bytes", file.len());
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let Some((version, length)) = word(4).zip(word(8)) else { return refuse(cut(HEADER)) };
    if version != 2 {
        return refuse(format!("it is glTF {version}; export glTF 2.0"));
    }
    if length > file.len() {
        return refuse(cut(length));
    }
    let chunk = |at: usize, sort: &[u8]| {
        let start = at + CHUNK_HEADER;
        match word(at).filter(|_| start <= length && file[at + 4..start] == *sort) {
            Some(size) if size > length - start => {
                refuse(format!("the chunk at byte {at} runs past the file's end"))
            }
            size => Ok(size.map(|size| start..start + size)),
        }
    };
    let Some(json) = chunk(HEADER, b"JSON")? else { return refuse("it has no JSON chunk") };
    Ok((&file[json.clone()], chunk(json.end, b"BIN\0")?))
}
