//! Saves that are damaged, forged or from the future.

use aggro_client::Solo;
use aggro_room::save::{MAX_SAVE_BYTES, SaveError, seal, unseal};
use aggro_sim::dice::Dice;
use serde_json::{Value, json};

use crate::rig::*;

#[test]
fn any_flipped_bit_or_cut_is_refused() {
    let pack = pack(CRYPT);
    let refusal = |bytes: &[u8]| Solo::load(pack.clone(), bytes).err().unwrap();
    for at in 0..FROZEN.len() {
        let mut flipped = FROZEN.to_vec();
        flipped[at] ^= 1 << (at % 8);
        match refusal(&flipped) {
            SaveError::NotASave => assert!(at < 8),
            error => assert!(error.to_string().contains("checksum"), "{error}"),
        }
        assert!(matches!(refusal(&FROZEN[..at]), SaveError::Damaged(_)));
    }
    assert_eq!(refusal(pack.bytes()), SaveError::NotASave);
    assert_eq!(refusal(&seal(&vec![b' '; MAX_SAVE_BYTES + 1])), SaveError::TooLarge);
}

#[test]
fn a_newer_format_asks_for_a_later_release() {
    let (mut newer, mut crc) = (FROZEN.to_vec(), flate2::Crc::new());
    newer[12] = 200;
    crc.update(&newer[12..]);
    newer[8..12].copy_from_slice(&crc.sum().to_le_bytes());
    let error = Solo::load(pack(CRYPT), &newer).err().unwrap().to_string();
    assert!(error.contains("format 200") && error.contains("later release"), "{error}");
}

/// The pointer of every value within `value`.
fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (key, inner) in fields.chain(items.map(|(at, it)| (at.to_string(), it))) {
        all.push(format!("{path}/{key}"));
        pointers(inner, &format!("{path}/{key}"), all);
    }
}

fn mutate(value: &mut Value, dice: &mut Dice) {
    let edges: [i64; 12] =
        [0, 1, 2, 5, -1, 255, 65_535, 1 << 27, -(1 << 31), (1 << 31) - 1, 1 << 31, (1 << 32) - 1];
    let edge = json!(edges[dice.below(12) as usize]);
    match value {
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => {
            *text = ["", "imp", "bat", "slam", "\0\n"][dice.below(5) as usize].into()
        }
        Value::Array(items) if dice.below(2) == 0 => items.extend(items.clone()),
        Value::Array(items) => _ = items.pop(),
        Value::Object(_) => *value = Value::Null,
        Value::Number(_) | Value::Null => *value = edge,
    }
}

/// `AGGRO_FORGERIES` asks for more than the few that every run tries.
#[test]
fn a_forged_save_is_refused_or_plays_soundly() {
    let runs = std::env::var("AGGRO_FORGERIES").map_or(1500, |runs| runs.parse().unwrap());
    let saves = [FROZEN, FROZEN_BUSY]
        .map(|it| serde_json::from_slice::<Value>(&unseal(it).unwrap()).unwrap());
    let packs = [pack(CRYPT), pack(&patched(&[("for=1", "for=2")]))];
    let mut played = 0;
    for seed in 0..runs {
        let (mut dice, mut save, mut all) =
            (Dice::new(seed), saves[seed as usize % 2].clone(), vec![]);
        pointers(&save, "", &mut all);
        for _ in 0..=dice.below(3) {
            let pointer = &all[dice.below(all.len() as u32) as usize];
            save.pointer_mut(pointer).into_iter().for_each(|value| mutate(value, &mut dice));
        }
        let (pack, file) =
            (packs[dice.below(2) as usize].clone(), seal(save.to_string().as_bytes()));
        let Ok((solo, notes)) = Solo::load(pack, &file) else { continue };
        assert!(!notes.concat().contains(char::is_control), "seed {seed}");
        let mut game = Game { solo, notes, events: Vec::new() };
        game.press("snipe", 45);
        assert!(game.solo.session().latest().live, "seed {seed} does not play");
        assert_eq!(game.solo.session().stats().desyncs, 0, "seed {seed}");
        assert!(game.solo.save().is_ok(), "seed {seed}");
        played += 1;
    }
    assert!((runs / 5..runs * 4 / 5).contains(&played), "{played} of {runs} were played");
}
