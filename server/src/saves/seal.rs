//! A few runs of bytes under one checksum: a BLAKE3 hash, and then each run after its length.

pub(crate) fn seal<const N: usize>(parts: [&[u8]; N]) -> Vec<u8> {
    let mut bytes = vec![0; blake3::OUT_LEN];
    for part in parts {
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    let (sum, rest) = bytes.split_at_mut(blake3::OUT_LEN);
    sum.copy_from_slice(blake3::hash(rest).as_bytes());
    bytes
}

/// The runs at the front of `bytes`, and whatever follows them.
pub(crate) fn unseal<const N: usize>(bytes: &[u8]) -> Result<([&[u8]; N], &[u8]), &'static str> {
    let short = "it is cut short";
    let (sum, body) = bytes.split_first_chunk().ok_or(short)?;
    let (mut parts, mut rest) = ([&[][..]; N], body);
    for part in &mut parts {
        let (length, after) = rest.split_first_chunk().ok_or(short)?;
        (*part, rest) =
            after.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(short)?;
    }
    let is_whole = blake3::hash(&body[..body.len() - rest.len()]) == blake3::Hash::from_bytes(*sum);
    if is_whole { Ok((parts, rest)) } else { Err("its checksum is wrong") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_and_every_flipped_bit_is_noticed() {
        let bytes = seal([b"papers", b"", b"image"]);
        assert_eq!(unseal(&bytes), Ok(([&b"papers"[..], b"", b"image"], &[][..])));
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            assert!(unseal::<3>(&bytes[..at]).is_err() && unseal::<3>(&flipped).is_err());
        }
    }
}
