//! What a backend might ask of a room, at any moment.

use aggro_room::Room;
use aggro_room::command::{Command, Place, Target};
use aggro_sim::brain::Number;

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
        14 | 15 => {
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
