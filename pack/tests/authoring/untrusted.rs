//! A compiled pack comes from a server, which may be anyone's.

use std::sync::Arc;

use aggro_sim::agent::Agent;
use aggro_sim::controller::Intent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{ClassId, EnemyId, PlayerId};
use aggro_sim::math::Vec3;
use aggro_sim::pack::{PackError, Stage, file};
use aggro_sim::player::{Player, Stats};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Frame, Rules, Stimulus, Timeline};

use super::*;

/// Every sort of reference and number, with a player who uses each motion.
const EVERYTHING: &str = "
    damage-type fire
    modifier haste rate=200 speed=150 lasts=30 regen=-1
    projectile dart speed=20 gravity=9 modifier=haste { damage fire 3 }
    motion hold 20
    motion seize 20 { hitbox 10 12 grab=hold { arc radius=3 } }
    motion all 20 {
        cost stamina 1; tracking 0 2; guard 3 5 meter=stamina; travel 3 6 forward=1; turn 3 6 by=9
        hitbox 10 12 damage=9 poise=9 knockback=1 { sphere at=\"0 1 1\" radius=2; sphere at=\"0 1 0\" radius=3 }
        shoot 11 dart; heal 4 5; apply 5 haste; revive 6
    }
    class c stagger=hold death=hold { meter stamina 9 regen=9; move strike all }
    enemy e health=20 stagger=hold death=hold { meter poise 5 modifier=haste; resist fire -50; brain b }
    brain b { first { if \"line-of-sight and wall-distance > 1\" { attack seize }; wander } }
    level arena size=20
    encounter fight { spawn e count=2 { at 0 2 } }";

fn play(pack: Pack) {
    let stage = Stage::new(Arc::new(pack), None, None).unwrap();
    let (content, level) = (stage.content(), stage.level());
    let entrance = level.nearest(stage.encounter().entrances[0]);
    let player = Player::new(content, PlayerId(0), ClassId(0), Stats::default(), entrance);
    let begin = player.data(content).moves.first().map(|(_, motion)| *motion);
    let mut timeline =
        Timeline::new(&stage, Rules { corrects: true, judges: true }, player, Tick(1));
    let grant = |(id, spawn): (u32, &aggro_sim::content::Spawn)| {
        let spot = level.nearest(spawn.at);
        let mut agent = Agent::new(&stage, EnemyId(id), spawn.kind, spot, 1, Tick(0));
        agent.body.force(content.motions.find("seize"), Tick(1));
        Stimulus::Grant(Box::new(agent))
    };
    let mut stimuli: Vec<_> = (0..).zip(&stage.encounter().spawns).map(grant).collect();
    for tick in (1..80).map(Tick) {
        let intent = Intent { travel: Vec3::ground(0, 1), begin, ..Intent::default() };
        let input = timeline.player().steer(&intent, timeline.ground(&stage), tick);
        let frame = Frame { tick, input, view: tick, applied: 0 };
        timeline.step(&stage, &frame, &std::mem::take(&mut stimuli), &mut Vec::new());
    }
}

#[test]
fn a_pack_with_any_bit_flipped_or_cut_short_anywhere_is_refused_in_words() {
    let (registry, mut bytes) = (Registry::default(), pack(EVERYTHING).bytes().to_vec());
    let refused = |bytes: &[u8], place: usize| {
        let said = Pack::load(bytes, &registry).unwrap_err().to_string();
        let expected = match place {
            0..8 => "not a compiled Aggro pack",
            8..12 => "pack",
            _ => "the pack is damaged: its checksum does not match",
        };
        assert!(said.contains(expected), "at byte {place}: {said}");
    };
    for place in 0..bytes.len() {
        refused(&bytes[..place], place);
        for bit in 0..8 {
            bytes[place] ^= 1 << bit;
            refused(&bytes, place);
            bytes[place] ^= 1 << bit;
        }
    }
    assert!(Pack::load(&bytes, &registry).is_ok());
}

#[test]
fn a_forged_pack_with_any_byte_changed_is_refused_or_plays_without_a_fault() {
    let (registry, honest) = (Registry::default(), pack(EVERYTHING));
    let mut dice = Dice::new(7);
    let (mut played, mut invalid) = (0, 0);
    for place in 0..honest.bytes().len() {
        let old = honest.bytes()[place];
        for new in [0, old.wrapping_add(1), 0x7f, 250, 255, dice.roll() as u8] {
            let mut bytes = honest.bytes().to_vec();
            bytes[place] = new;
            file::reseal(&mut bytes);
            match Pack::load(&bytes, &registry) {
                Ok(pack) => {
                    played += 1;
                    play(pack);
                }
                Err(error) => invalid += usize::from(matches!(error, PackError::Invalid { .. })),
            }
        }
    }
    assert!(played > 200 && invalid > 200, "{played} played, {invalid} invalid");
}

#[test]
fn the_rules_of_fairness_hold_for_a_pack_that_no_compiler_made() {
    let honest = pack(EVERYTHING);
    let refusal = |tamper: fn(&mut Content)| {
        let mut data = honest.data().clone();
        tamper(&mut data.difficulties[Default::default()]);
        Pack::new(data, &Registry::default()).unwrap_err().to_string()
    };
    let said = refusal(|content| {
        let seize = content.motions.find("seize").unwrap();
        content.motions[seize].hitboxes[0].frames.first = 9;
    });
    assert!(
        said.starts_with("motion \"seize\" at difficulty \"normal\": an enemy's attack"),
        "{said}"
    );
    assert!(refusal(|c| c.kinds[Default::default()].corpse_ticks = 59).contains("corpse time"));
    assert!(refusal(|c| c.projectiles[Default::default()].ticks = 601).contains("life"));
    assert!(refusal(|c| c.classes = Default::default()).contains("at least one `class`"));
    assert!(refusal(|c| c.encounters[Default::default()].entrances.clear()).contains("entrances"));
}
