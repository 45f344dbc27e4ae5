//! An image that is damaged, or is another release's or another stage's, is refused in words.

use std::io::{Read, Write};

use aggro_room::{Image, ImageError, Resume, Room};
use aggro_sim::dice::Dice;

use crate::duel::shipped;
use crate::resuming::busy;

/// The magic and three numbers, which come before the deflated body.
const HEADER: usize = 16;

fn refusal(bytes: &[u8]) -> String {
    Image::decode(bytes).err().expect("the image should be refused").to_string()
}

#[test]
fn an_image_that_is_cut_short_or_runs_on_is_refused() {
    let bytes = busy().room.image().encode();
    assert_eq!(Image::decode(&bytes).unwrap().encode(), bytes);
    for end in 0..bytes.len() {
        assert!(refusal(&bytes[..end]).starts_with("it is damaged: "), "{end} bytes");
    }
    assert_eq!(refusal(&[&bytes[..], b"x"].concat()), "it is damaged: it goes on past its end");
}

#[test]
fn a_damaged_image_is_refused_unless_it_still_holds_the_same_room() {
    let (bytes, mut dice) = (busy().room.image().encode(), Dice::new(1));
    for _ in 0..3000 {
        let mut damaged = bytes.clone();
        for _ in 0..=dice.below(3) {
            damaged[dice.below(bytes.len() as u32) as usize] ^= 1 + dice.below(255) as u8;
        }
        match Image::decode(&damaged) {
            Ok(image) => assert_eq!(image.encode(), bytes),
            Err(error) => assert!(error.to_string().starts_with("it is "), "{error}"),
        }
    }
}

#[test]
fn a_damaged_body_under_a_sound_checksum_never_panics_in_decoding() {
    let (bytes, mut dice, mut body) = (busy().room.image().encode(), Dice::new(2), Vec::new());
    flate2::read::ZlibDecoder::new(&bytes[HEADER..]).read_to_end(&mut body).unwrap();
    let is_refused = |_: &u32| {
        let mut body = body.clone();
        let at = dice.below(body.len() as u32) as usize;
        body[at] = [0, 1, 251, 252, 253, 255, dice.below(256) as u8][dice.below(7) as usize];
        let header = bytes[..HEADER].to_vec();
        let mut deflater = flate2::write::ZlibEncoder::new(header, flate2::Compression::none());
        deflater.write_all(&body).unwrap();
        Image::decode(&deflater.finish().unwrap()).is_err()
    };
    assert!((0..2000).filter(is_refused).count() > 500);
}

#[test]
fn an_image_of_another_release_or_stage_is_refused() {
    let image = busy().room.image();
    for (at, number) in [(4, "format"), (8, "simulation revision"), (12, "protocol")] {
        let mut bytes = image.encode();
        bytes[at..at + 4].copy_from_slice(&9000_u32.to_le_bytes());
        let refusal = refusal(&bytes);
        assert!(refusal.starts_with("it is from another release"), "{refusal}");
        assert!(refusal.contains(&format!("{number} 9000")), "{refusal}");
    }
    let elsewhere = Room::resume(shipped("warden"), image, Resume::default());
    assert_eq!(elsewhere.err(), Some(ImageError::OtherStage));
}
