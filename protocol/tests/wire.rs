//! Every message survives its encoding, and its bytes stay as they are.

use std::collections::{BTreeMap, VecDeque};

use aggro_protocol::downlink::{Downlink, Snapshot};
use aggro_protocol::item::{Epoch, Item, News};
use aggro_protocol::pose::{Pose, State};
use aggro_protocol::table::{Decoder, Encoder, URGENT};
use aggro_protocol::uplink::{Claim, Uplink, rounded};
use aggro_sim::body::Playing;
use aggro_sim::dice::Dice;
use aggro_sim::hit::Part;
use aggro_sim::hurtbox::Broken;
use aggro_sim::id::{BodyId, EnemyId, MotionId, PartId, PlayerId};
use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::player::PlayerInput;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Frame, Stimulus, Touch};

fn uplink(dice: &mut Dice, first: Tick, count: u32) -> Uplink {
    let mut frame = Frame { view: first - 20, applied: dice.below(5000), ..Frame::default() };
    let frames = (0..count).map(|index| {
        let stride = Len::mm([90, 90, 30_000][dice.below(3) as usize]);
        let position = frame.input.position + dice.in_disc(stride);
        let action = (dice.below(8) == 0).then(|| MotionId(dice.roll() as u16));
        let mut input = PlayerInput { position, facing: dice.angle(), action, ..frame.input };
        if dice.below(4) == 0 {
            input.aim = (dice.below(3) > 0).then(|| dice.angle());
            (input.pitch, input.is_holding) = (Pitch(dice.roll() as i16), dice.below(2) == 0);
        }
        frame.input = rounded(input);
        (frame.tick, frame.view) = (first + index, frame.view + dice.below(3));
        frame.applied += dice.below(2);
        let checksum = (dice.below(8) == 0).then(|| dice.roll());
        (frame, Claim { verdicts: dice.below(2) * dice.below(64), checksum })
    });
    let (frames, snapshot) = (frames.collect(), Some(first - 9));
    let touches = (0..count * 2).filter_map(|half| {
        let (tick, index) = (first + half / 2, dice.roll() as u8);
        let part = if half % 2 == 0 { Part::Group(index) } else { Part::Shot(index) };
        let touch = Touch {
            start: tick - dice.below(600),
            part,
            body: BodyId::Enemy(EnemyId(dice.roll())),
            hurtbox: (dice.below(2) == 0).then_some(PartId(index)),
            depth: if half % 2 == 0 { 0 } else { dice.roll() as u16 },
        };
        (dice.below(8) == 0).then_some((tick, touch))
    });
    let touches = touches.collect();
    Uplink {
        focus: Default::default(),
        stamp: 0xbeef,
        snapshot,
        received: u64::from(first.0) * 17,
        epoch: Epoch(255),
        frames,
        touches,
    }
}

fn pose(id: u32, tick: Tick, dice: &mut Dice) -> Pose {
    let travelled = (tick.0 % 4096) as i32 * (id as i32 % 7 - 3);
    let mut state = State { kind: 2, health: 40, max_health: 40, ..State::default() };
    if dice.below(6) == 0 {
        state.playing = Some(Playing::new(MotionId(9), tick - 4, 120));
        (state.aim, state.health) = (Some(dice.roll() as u8), dice.roll() as i32);
        state.target = Some(BodyId::Player(PlayerId(dice.below(70))));
        state.shown[dice.below(4) as usize] = dice.roll() as i32;
    }
    if id == 5 {
        (state.flying, state.platform) = (true, Some(aggro_sim::level::PlatformId(3)));
        state.playing = Some(Playing {
            stretch: 700,
            descent: -612,
            ..Playing::new(MotionId(9), tick - 4, 120)
        });
        (state.pitch, state.shield, state.broken) = (tick.0 as i8, 25, Broken(0x8001));
    }
    let at = [travelled + dice.below(9) as i32, dice.below(2) as i32 * 150, -travelled];
    let (tick, facing) = (tick - dice.below(2), dice.roll() as u8);
    Pose { id: BodyId::Enemy(EnemyId(id)), tick, at, facing, state }
}

#[test]
fn frames_survive_the_wire_across_the_wrap_of_every_counter() {
    let (mut dice, mut reused) = (Dice::new(1), Uplink::default());
    for first in (61_000..66_000).step_by(13).map(Tick) {
        let count = dice.below(25);
        let packet = uplink(&mut dice, first, count);
        reused.read(&packet.encode(), first + 7, packet.received + 900).unwrap();
        assert_eq!(reused, packet);
    }
}

#[test]
fn a_packet_that_is_cut_short_or_padded_is_malformed() {
    let bytes = uplink(&mut Dice::new(2), Tick(500), 6).encode();
    for length in 0..bytes.len() {
        assert!(Uplink::decode(&bytes[..length], Tick(500), 0).is_err(), "{length}");
    }
    assert!(Uplink::decode(&[&bytes[..], &[0]].concat(), Tick(500), 0).is_err());
}

/// Streams 200 coming and going bodies over a lossy link, and gives each one's longest wait.
fn stream(budget: usize, weight: impl Fn(u32) -> u32) -> BTreeMap<BodyId, u32> {
    let (mut dice, mut encoder, mut decoder) =
        (Dice::new(3), Encoder::default(), Decoder::default());
    let (mut sent, mut acks, mut waits) = (BTreeMap::new(), VecDeque::new(), BTreeMap::new());
    let (mut newest, mut states) = (BTreeMap::new(), BTreeMap::new());
    for now in (3..1500).step_by(3).map(Tick) {
        let ids = (0..200).filter(|id| *id < 150 || (now.0 / 90 + id) % 2 == 0);
        let poses: Vec<_> = ids.map(|id| (pose(id, now, &mut dice), weight(id))).collect();
        sent.extend(poses.iter().map(|(pose, _)| ((now, pose.id), *pose)));
        let shown: Vec<_> = poses.iter().map(|(pose, weight)| (pose, *weight)).collect();
        let (baseline, bytes) = (encoder.encode(now, &shown, budget), encoder.coded());
        assert!(bytes.len() <= budget);
        if now.0 % 21 == 0 {
            continue;
        }
        for row in decoder.decode(now, baseline, bytes).unwrap().unwrap().rows {
            let Pose { id, tick, .. } = row.pose;
            assert_eq!(sent[&(Tick(tick.0.next_multiple_of(3)), id)], row.pose);
            assert_eq!(*states.entry((id, row.stated)).or_insert(row.pose.state), row.pose.state);
            let newest = newest.entry(id).or_insert(tick);
            *newest = tick.max(*newest);
            if now.0 > 300 {
                let longest = waits.entry(id).or_insert(0);
                *longest = now.since(*newest).max(*longest);
            }
        }
        acks.push_back(now);
        if acks.len() > 3 {
            encoder.acknowledge(acks.pop_front().unwrap());
        }
    }
    waits
}

#[test]
fn every_pose_that_fits_arrives_exactly() {
    let waits = stream(8000, |_| 1);
    assert_eq!((waits.len(), waits.values().max()), (200, Some(&1)));
}

#[test]
fn over_budget_the_urgent_never_wait_and_nothing_starves() {
    let waits = stream(800, |id| if id < 10 { URGENT } else { 100 + id });
    let wait = |id| waits[&BodyId::Enemy(EnemyId(id))];
    assert!((0..10).all(|id| wait(id) <= 1), "{waits:?}");
    assert!((10..150).all(|id| (2..=60).contains(&wait(id))), "{waits:?}");
}

/// Streams a player who runs round 40 enemies, and gives the bytes. `turn` is added to every facing.
fn circling(turn: u8) -> usize {
    let (mut encoder, mut decoder, mut total) = (Encoder::default(), Decoder::default(), 0);
    let player = BodyId::Player(PlayerId(2));
    for now in (3..600).step_by(3).map(Tick) {
        let place = Vec3::along(Angle((now.0 * 200) as u16), Len::metres(9));
        let pose = |id, at: Vec3, target| {
            let facing = (((place - at).heading().0 >> 8) as u8).wrapping_add(turn);
            let at = [at.x, at.y, at.z].map(|axis| ((axis.wide() * 100) >> 16) as i32);
            Pose { id, tick: now, at, facing, state: State { target, ..State::default() } }
        };
        let mut poses = Vec::from_iter((now.0 % 150 > 6).then(|| pose(player, place, None)));
        poses.extend((0..40).map(|id| {
            pose(
                BodyId::Enemy(EnemyId(id)),
                Vec3::ground(id as i32 % 7, id as i32 / 7),
                Some(player),
            )
        }));
        let shown: Vec<_> = poses.iter().map(|pose| (pose, 1)).collect();
        let (baseline, bytes) = (encoder.encode(now, &shown, 800), encoder.coded());
        let table = decoder.decode(now, baseline, bytes).unwrap().unwrap();
        assert!(table.rows.iter().map(|row| &row.pose).eq(&poses));
        total += bytes.len();
        encoder.acknowledge(now - 6);
    }
    total
}

#[test]
fn enemies_that_keep_facing_a_player_arrive_exactly_and_in_fewer_bytes() {
    let (facing, averted) = (circling(0), circling(64));
    assert!(facing * 10 < averted * 8, "{facing} and {averted}");
}

/// If these change, `PROTOCOL_VERSION` must rise.
#[test]
fn the_bytes_of_this_version_are_fixed() {
    let mut dice = Dice::new(4);
    let mut items = Vec::new();
    Item::Stimulus(Stimulus::Rekey(1 << 40)).encode(&mut items);
    Item::News(News::Joined(PlayerId(300), "é".to_owned())).encode(&mut items);
    let mut encoder = Encoder::default();
    encoder.encode(Tick(900), &[(&pose(5, Tick(900), &mut dice), 1)], 800);
    let (echo, frames) = (Some((77, Tick(899))), Some((Epoch(3), Tick(904))));
    let snapshot = Snapshot {
        tick: Tick(900),
        echo,
        frames,
        baseline: Some(Tick(891)),
        poses: encoder.coded(),
    };
    let down = Downlink { offset: 70_000, items: &items, snapshot: Some(snapshot) };
    let bytes = down.encode();
    assert_eq!(Downlink::decode(&bytes, Tick(880), 69_000), Ok(down));

    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let up = uplink(&mut dice, Tick(900), 3).encode();
    assert_eq!(
        [aggro_protocol::PROTOCOL_VERSION.to_string(), hex(&bytes), hex(&up)],
        [
            "4",
            "e02262271c38df04704000971de9030151e366e9e71a26055e1860cb670c2600f302109901e20bb1c109002800d83e5a08f3c100",
            "de7def0d10efc0ff110e7c802a10a60c9a35080064c0005433f09235b802c0d202c0f50702b214d805"
        ]
    );
}
