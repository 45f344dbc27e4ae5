//! Checks a command in full, and only then carries it out.

use std::fmt::Display;
use std::ops::RangeInclusive;

use aggro_protocol::control::CloseReason;
use aggro_sim::id::{EnemyId, Id, Named, Table};
use aggro_sim::level::Spot;
use aggro_sim::math::Len;
use aggro_sim::timeline::{EnemyOrder, PlayerOrder};
use aggro_sim::validate::limits::{MAX_ENEMIES, MAX_FACTOR, MAX_POINTS};

use super::Refusal::{Busy, Invalid, NotFound};
use super::{Command, CommandError, Place, Receipt, Target, shortened};
use crate::director::{Origin, Progress};
use crate::feed::Departure;
use crate::link::Link;
use crate::record::Call;
use crate::room::Room;

/// How far from the floor a point may be, along the ground and in height.
const OFF_FLOOR: (Len, Len) = (Len::mm(500), Len::metres(2));
/// How widely several enemies of one command are scattered.
const SCATTER: Len = Len::metres(3);
const MAX_REASON_BYTES: usize = 200;
/// Bytes that a player may have unacknowledged when a command adds to them. A flood of commands is
/// refused before it can stall a timeline.
const COMMAND_BACKLOG: usize = 3000;
/// The same, in orders to that player that have yet to take effect.
const MAX_ORDERS: usize = 256;

type Checked<T> = Result<T, CommandError>;

fn within<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Checked<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Invalid.of(field, format!("it must be from {least} to {most}, not {value}")))
}

fn unknown<'a>(
    field: &str,
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> CommandError {
    let known = known.take(32).collect::<Vec<_>>().join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    Invalid.of(field, format!("there is no {what} {:?}; this room has {known}", shortened(name)))
}

fn find<I: Id, T: Named>(field: &str, what: &str, table: &Table<I, T>, name: &str) -> Checked<I> {
    table.find(name).ok_or_else(|| unknown(field, what, name, table.names()))
}

impl Room {
    pub fn command(&mut self, command: &Command) -> Result<Receipt, CommandError> {
        let enemies = self.carry_out(command)?;
        self.note_call(|| Call::Command(Box::new(command.clone())));
        Ok(Receipt { tick: self.tick, enemies })
    }

    fn carry_out(&mut self, command: &Command) -> Checked<Vec<EnemyId>> {
        let stage = self.stage.clone();
        match command {
            Command::Spawn { kind, at, count } => return self.spawn_some(kind, at, *count),
            Command::Despawn { enemy } => self.despawn(self.enemy_called(*enemy)?),
            Command::SetVariable { name, value } => {
                let variables = &stage.content().brains.room_variables;
                self.set_variable(find("name", "room variable", variables, name)?, *value);
            }
            Command::OpenGate { gate } | Command::CloseGate { gate } => {
                let closed = matches!(command, Command::CloseGate { .. });
                self.move_gate(find("gate", "gate", stage.level().gates(), gate)?, closed);
            }
            Command::Damage { target, amount } => {
                let points = within("amount", *amount, 1..=MAX_POINTS)?;
                self.order(target, PlayerOrder::Damage(points), EnemyOrder::Damage(points))?;
            }
            Command::Heal { target, amount } => {
                let points = within("amount", *amount, 1..=MAX_POINTS)?;
                self.order(target, PlayerOrder::Heal(points), EnemyOrder::Heal(points))?;
            }
            Command::Teleport { target, to } => {
                let spot = self.spot_of("to", to)?;
                self.order(target, PlayerOrder::Teleport(spot), EnemyOrder::Teleport(spot))?;
            }
            Command::Revive { player, percent } => {
                let percent = within("percent", *percent, 1..=100)? as u8;
                self.order_player(self.reachable(player)?, PlayerOrder::Revive { percent });
            }
            Command::SetStats { player, health, damage, speed } => {
                let stat = |field, value: &Option<u32>, least| {
                    let check =
                        |it| within(field, it, least..=MAX_FACTOR.into()).map(|it| it as u16);
                    value.map(check).transpose()
                };
                let (health, damage, speed) = (
                    stat("health", health, 1)?,
                    stat("damage", damage, 0)?,
                    stat("speed", speed, 0)?,
                );
                self.order_player(
                    self.reachable(player)?,
                    PlayerOrder::Stats { health, damage, speed },
                );
            }
            Command::Kick { player, reason } => {
                if reason.len() > MAX_REASON_BYTES || reason.contains(char::is_control) {
                    let limit =
                        format!("at most {MAX_REASON_BYTES} bytes, and no control characters");
                    return Err(Invalid.of("reason", format!("it has {limit}")));
                }
                let farewell = CloseReason::Kicked(reason.clone());
                self.remove(self.seat_called(player)?, Departure::Kicked, Some(farewell));
            }
            Command::Start if self.progress() != Progress::Waiting => {
                return Err(Invalid.of("type", "the encounter has started; `reset` it first"));
            }
            Command::Start => self.advance(&stage.encounter().start),
            Command::Reset => {
                (0..self.seats.len()).try_for_each(|seat| self.keeps_up("type", seat))?;
                self.reset_encounter();
            }
        }
        Ok(Vec::new())
    }

    fn spawn_some(&mut self, kind: &str, at: &Place, count: u32) -> Checked<Vec<EnemyId>> {
        let kind = find("kind", "kind of enemy", &self.stage.content().kinds, kind)?;
        let around = self.spot_of("at", at)?;
        let (count, free) = (within("count", count as usize, 1..=MAX_ENEMIES)?, self.free_places());
        if count > free {
            return Err(Busy.of("count", format!("the room has places for {free} more enemies")));
        }
        let spawn = |_| {
            let spot = if count > 1 { self.scatter(kind, around, SCATTER) } else { around };
            self.spawn(kind, spot, Origin::Command)
        };
        Ok((0..count).map(spawn).collect())
    }

    fn order(&mut self, target: &Target, player: PlayerOrder, enemy: EnemyOrder) -> Checked<()> {
        match target {
            Target::Player(name) => self.order_player(self.reachable(name)?, player),
            Target::Enemy(id) => {
                let master = self.leases.get(&self.enemy_called(*id)?).and_then(|it| it.master);
                if let Some(seat) = master.and_then(|master| self.seat_of(master)) {
                    self.keeps_up("enemy", seat)?;
                }
                self.order_enemy(*id, enemy);
            }
        }
        Ok(())
    }

    fn enemy_called(&self, enemy: EnemyId) -> Checked<EnemyId> {
        let found = self.is_enlisted(enemy).then_some(enemy);
        found.ok_or_else(|| NotFound.of("enemy", format!("there is no enemy {enemy} in this room")))
    }

    fn seat_called(&self, name: &str) -> Checked<usize> {
        self.seats.iter().position(|seat| seat.name == name).ok_or_else(|| {
            NotFound.of("player", format!("there is no player {:?} in this room", shortened(name)))
        })
    }

    fn reachable(&self, name: &str) -> Checked<usize> {
        let seat = self.seat_called(name)?;
        self.keeps_up("player", seat).map(|()| seat)
    }

    fn keeps_up(&self, field: &str, seat: usize) -> Checked<()> {
        let seat = &self.seats[seat];
        let backlog = seat.link.as_ref().filter(|_| seat.mirror().is_some()).map(Link::backlog);
        if backlog > Some(COMMAND_BACKLOG) || seat.coming_orders().nth(MAX_ORDERS).is_some() {
            return Err(Busy.of(field, format!("{:?} has yet to take in what was sent", seat.name)));
        }
        Ok(())
    }

    fn spot_of(&self, field: &str, place: &Place) -> Checked<Spot> {
        let level = self.stage.level();
        let point = match place {
            Place::Point(point) => *point,
            Place::Marker(name) => {
                let known = level.markers().iter().map(Named::name);
                level.marker(name).ok_or_else(|| unknown(field, "marker", name, known))?.position
            }
        };
        let is_near = |spot: &Spot| {
            spot.position.flat().within(point.flat(), OFF_FLOOR.0)
                && (spot.position.y - point.y).abs() <= OFF_FLOOR.1
        };
        (point.is_in_world().then(|| level.nearest(point)).filter(is_near))
            .ok_or_else(|| Invalid.of(field, format!("it is off the floor of `{}`", level.name())))
    }
}
