//! A pack as it travels: as it is, or compressed if that is shorter than the size in its offer.
//!
//! The codec is LZMA2, since its window spans the motions that each difficulty repeats. Deflate's does not.

use std::io::{Read, Write};

use aggro_protocol::Malformed;
use lzma_rust2::{Lzma2Options, Lzma2Reader, Lzma2Writer};

/// The window, which the wire does not state.
const WINDOW: usize = 8 << 20;

fn window(size: usize) -> u32 {
    size.clamp(4096, WINDOW) as u32
}

/// `None` if that would not make it shorter. It takes about 50 ms for each MiB.
pub fn compress(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut options = Lzma2Options::with_preset(0);
    options.lzma_options.dict_size = window(bytes.len());
    let mut writer = Lzma2Writer::new(Vec::new(), options);
    writer.write_all(bytes).ok()?;
    writer.finish().ok().filter(|compressed| compressed.len() < bytes.len())
}

/// The `size` bytes that `sent` stands for.
pub fn expand(sent: Vec<u8>, size: usize) -> Result<Vec<u8>, Malformed> {
    if sent.len() == size {
        return Ok(sent);
    }
    let mut bytes = Vec::new();
    match Lzma2Reader::new(&sent[..], window(size), None)
        .take(size as u64 + 1)
        .read_to_end(&mut bytes)
    {
        Ok(read) if read == size => Ok(bytes),
        _ => Err("its pack does not unpack to the size that it offered".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(length: usize) -> Vec<u8> {
        let next =
            |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        std::iter::successors(Some(1), next).map(|state| (state >> 56) as u8).take(length).collect()
    }

    #[test]
    fn what_repeats_from_far_back_is_sent_once_and_noise_as_it_is() {
        let once = noise(200_000);
        assert_eq!(compress(&once), None);
        assert_eq!(expand(once.clone(), once.len()), Ok(once.clone()));

        let thrice = once.repeat(3);
        let sent = compress(&thrice).unwrap();
        assert!(sent.len() < 210_000, "{}", sent.len());
        assert_eq!(expand(sent, thrice.len()), Ok(thrice));
    }

    #[test]
    fn a_damaged_stream_never_gives_another_size() {
        let bytes = noise(300).repeat(40);
        let sent = compress(&bytes).unwrap();
        assert!(expand(sent.clone(), 5000).is_err() && expand(sent.clone(), 20_000).is_err());
        for at in 0..sent.len() {
            let mut damaged = sent.clone();
            damaged[at] ^= 1 << (at % 8);
            assert!(expand(damaged, bytes.len()).ok().is_none_or(|it| it.len() == bytes.len()));
            assert!(expand(sent[..at].to_vec(), bytes.len()).is_err());
        }
    }
}
