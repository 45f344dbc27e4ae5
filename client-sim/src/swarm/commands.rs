//! What a backend might ask of a room, at any moment.

use aggro_room::Room;
use aggro_room::command::{Command, Place, Target};
use aggro_room::gear::Rating;
use aggro_sim::brain::Number;
use aggro_sim::math::Vec3;

use super::rng::Rng;

/// `None` if the room lacks what the command that was drawn needs.
pub(super) fn draw(room: &Room, rng: &mut Rng) -> Option<Command> {
    let (status, content, level) = (room.status(), room.stage().content(), room.stage().level());
    let player = rng.any(&status.players);
    let enemy = rng.any(&status.enemies);
    let bodies = player.map(|it| it.position).into_iter().chain(enemy.map(|it| it.position));
    let place = Place::Point(level.nearest(rng.any(bodies)?).position);
    let (player, enemy) = (player.map(|it| it.name.clone()), enemy.map(|it| it.id));
    let target =
        if rng.one_in(3) { player.clone().map(Target::Player) } else { enemy.map(Target::Enemy) };
    let amount = rng.pick([1, 7, 25, 10_000]);
    Some(match rng.between(0..=19) {
        0..=2 => {
            let kind = rng.any(content.kinds.names())?.to_owned();
            Command::Spawn { kind, at: place, count: rng.between(1..=3) }
        }
        3 => Command::Despawn { enemy: enemy? },
        4..=8 => Command::Damage { target: target?, amount },
        9 => Command::Heal { target: target?, amount },
        10..=12 => Command::Teleport { target: target?, to: place },
        13 => Command::Revive { player: player?, percent: rng.between(1..=100) },
        14 if rng.one_in(2) => {
            let class = rng.any(content.classes.names())?.to_owned();
            Command::SetClass { player: player?, class }
        }
        14 => {
            let kind = rng.any(content.damage_types.names())?.to_owned();
            let rating = Rating::new(rng.pick([0, 100, 250]), rng.pick([-100, 0, 50, 100]));
            Command::SetGear { player: player?, gear: [(kind, rating)].into() }
        }
        15 => {
            let mut stat = || rng.pick([None, Some(30), Some(100), Some(250)]);
            Command::SetStats { player: player?, health: stat(), damage: stat(), speed: stat() }
        }
        16 | 17 => {
            let gate = rng.any(level.gates().names())?.to_owned();
            if rng.one_in(2) { Command::OpenGate { gate } } else { Command::CloseGate { gate } }
        }
        18 => {
            let name = rng.any(content.brains.room_variables.names())?.to_owned();
            Command::SetVariable { name, value: Number::whole(amount.min(100)) }
        }
        _ => match rng.between(0..=2) {
            0 => Command::Kick { player: player?, reason: "by the backend".to_owned() },
            1 => Command::Start,
            _ => Command::Reset,
        },
    })
}

/// Spawns `count` enemies, in packs round the encounter's first entrance.
pub(super) fn crowd(room: &Room, count: u32, rng: &mut Rng) -> Vec<Command> {
    const PACK: u32 = 25;
    let (stage, kind) = (room.stage(), rng.any(room.status().enemies).map(|enemy| enemy.kind));
    let kind = kind.or_else(|| rng.any(stage.content().kinds.names()).map(str::to_owned));
    let entrance = stage.encounter().entrances.first().copied().unwrap_or_default();
    let pack = |_| {
        let at = somewhere(room, entrance, 12, rng);
        Some(Command::Spawn { kind: kind.clone()?, at, count: PACK })
    };
    (0..count / PACK).filter_map(pack).collect()
}

/// Closes every gate, and moves a player to an entrance or to any part of the level near them.
pub(super) fn hide(room: &Room, rng: &mut Rng) -> Option<Vec<Command>> {
    let (stage, player) = (room.stage(), rng.any(room.status().players)?);
    let to = match rng.any(&stage.encounter().entrances).filter(|_| rng.one_in(2)) {
        Some(entrance) => somewhere(room, *entrance, 0, rng),
        None => somewhere(room, player.position, 30, rng),
    };
    let gates = stage.level().gates().names();
    let closings = gates.map(|gate| Command::CloseGate { gate: gate.to_owned() });
    Some(closings.chain([Command::Teleport { target: Target::Player(player.name), to }]).collect())
}

/// The floor that is nearest to a point up to `metres` from `centre` along each axis.
fn somewhere(room: &Room, centre: Vec3, metres: u32, rng: &mut Rng) -> Place {
    let mut offset = || (rng.between(0..=2 * metres) as i32 - metres as i32) as i16;
    let point = centre + Vec3::ground(offset().into(), offset().into());
    Place::Point(room.stage().level().nearest(point).position)
}
