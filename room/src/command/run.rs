//! Checks a command in full, and only then carries it out.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use aggro_protocol::control::CloseReason;
use aggro_protocol::mail::MAX_MESSAGE_BYTES;
use aggro_sim::id::{EnemyId, Id, Named, Table};
use aggro_sim::level::Spot;
use aggro_sim::math::Len;
use aggro_sim::timeline::{EnemyOrder, PlayerOrder};
use aggro_sim::validate::limits::{MAX_ENEMIES, MAX_FACTOR, MAX_POINTS};

use super::Refusal::{Busy, Invalid, NotFound};
use super::{Audience, Command, CommandError, Place, Target, shortened};
use crate::connections::{Addressee, Seat};
use crate::context::Context;
use crate::encounter::{self, Director, Origin, Progress};
use crate::feed::Departure;
use crate::gear::{self, Gear, GearError};
use crate::timelines::Timelines;
use crate::work::Job;

/// How far from the floor a point may be, along the ground and in height.
const OFF_FLOOR: (Len, Len) = (Len::mm(500), Len::metres(2));
/// How widely several enemies of one command are scattered.
const SCATTER: Len = Len::metres(3);
const MAX_REASON_BYTES: usize = 200;
/// Bytes of load that a player may have when a command adds to them. A flood of commands is
/// refused before it can stall a timeline.
const COMMAND_LOAD: usize = 3000;
/// Orders to one player that may be waiting to take effect when a command adds to them.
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

fn keeps_up(field: &str, seat: &Seat) -> Checked<()> {
    let load = seat.load().filter(|_| seat.is_present());
    if load > Some(COMMAND_LOAD) || seat.coming_orders().nth(MAX_ORDERS).is_some() {
        return Err(Busy.of(field, format!("{:?} has yet to take in what was sent", seat.name())));
    }
    Ok(())
}

fn kicked(reason: &str) -> Checked<CloseReason> {
    if reason.len() > MAX_REASON_BYTES || reason.contains(char::is_control) {
        let limit = format!("at most {MAX_REASON_BYTES} bytes, and no control characters");
        return Err(Invalid.of("reason", format!("it has {limit}")));
    }
    Ok(CloseReason::Kicked(reason.to_owned()))
}

/// The parts of a room that commands act on.
pub(crate) struct Executor<'a> {
    pub director: &'a mut Director,
    pub timelines: &'a mut Timelines,
    pub cx: &'a mut Context,
}

impl Executor<'_> {
    /// Gives the enemies that the command spawned. Its other effects may still be queued.
    pub fn carry_out(&mut self, command: &Command) -> Checked<Vec<EnemyId>> {
        let stage = self.cx.stage.clone();
        match command {
            Command::Spawn { kind, at, count } => return self.spawn_some(kind, at, *count),
            Command::Despawn { enemy } => {
                self.director.despawn(self.enemy_called(*enemy)?, self.cx)
            }
            Command::SetVariable { name, value } => {
                let variables = &stage.content().brains.room_variables;
                let variable = find("name", "room variable", variables, name)?;
                encounter::set_variable(variable, *value, &mut self.timelines.leases);
            }
            Command::OpenGate { gate } | Command::CloseGate { gate } => {
                let closed = matches!(command, Command::CloseGate { .. });
                let gate = find("gate", "gate", stage.level().gates(), gate)?;
                encounter::move_gate(gate, closed, &mut self.timelines.leases, self.cx);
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
                self.order_player(player, PlayerOrder::Revive { percent })?;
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
                self.order_player(player, PlayerOrder::Stats { health, damage, speed })?;
            }
            Command::SetClass { player, class } => self.set_class(player, class)?,
            Command::SetGear { player, gear } => self.set_gear(player, gear)?,
            Command::Kick { player, reason } => {
                let (reason, player) = (kicked(reason)?, self.seat_called(player)?.id());
                self.timelines.connections.remove(player, Departure::Kicked, Some(reason), self.cx);
            }
            Command::KickSpectator { spectator, reason } => {
                let (reason, index) = (kicked(reason)?, self.spectator_called(spectator)?);
                let connections = &mut self.timelines.connections;
                connections.remove_spectator(index, Departure::Kicked, Some(reason), self.cx);
            }
            Command::Message { to, data } => self.send_message(to, data)?,
            Command::Start if self.director.progress() != Progress::Waiting => {
                return Err(Invalid.of("type", "the encounter has started; `reset` it first"));
            }
            Command::Start => {
                self.director.advance(&stage.encounter().start, self.timelines, self.cx)
            }
            Command::Reset => {
                self.timelines
                    .connections
                    .seats()
                    .iter()
                    .try_for_each(|seat| keeps_up("type", seat))?;
                self.director.reset(self.timelines, self.cx);
            }
        }
        Ok(Vec::new())
    }

    fn set_class(&mut self, player: &str, name: &str) -> Checked<()> {
        let content = self.cx.stage.content();
        let class = find("class", "class", &content.classes, name)?;
        let own = self.seat_called(player)?.player().build(content).faction;
        let other = content.classes[class].build.faction;
        if own != other {
            let [own, other] = [own, other].map(|faction| &content.factions[faction]);
            let message =
                format!("it is of the faction `{other}`, and a player cannot leave `{own}`");
            return Err(Invalid.of("class", message));
        }
        self.order_player(player, PlayerOrder::Class(class))
    }

    /// Orders each type of damage that the new gear rates, or that the old does or is about to. The
    /// orders leave together, so one frame applies them all.
    fn set_gear(&mut self, player: &str, written: &Gear) -> Checked<()> {
        let content = self.cx.stage.content();
        let new = gear::resolve(written, content).map_err(|error| match &error {
            GearError::TooMany(_) => Invalid.of("gear", error),
            GearError::Unknown(it) => {
                unknown("gear", "damage type", &it.name, content.damage_types.names())
            }
            GearError::OutOfRange { kind, what, .. } => {
                Invalid.of(&format!("gear.{kind}.{what}"), &error)
            }
        })?;
        let seat = self.seat_called(player)?;
        keeps_up("player", seat)?;
        let coming = seat.coming_orders().filter_map(|order| match order {
            PlayerOrder::Gear(kind, _) => Some(*kind),
            _ => None,
        });
        let rated = new.iter().chain(seat.player().gear.iter()).map(|(kind, _)| kind);
        let (kinds, id): (BTreeSet<_>, _) = (rated.chain(coming).collect(), seat.id());
        let order = |kind| Job::OrderPlayer(id, PlayerOrder::Gear(kind, new.rating(kind)));
        self.cx.work.extend(kinds.into_iter().map(order));
        Ok(())
    }

    fn send_message(&mut self, to: &Audience, data: &[u8]) -> Checked<()> {
        let field = if str::from_utf8(data).is_ok() { "text" } else { "base64" };
        if data.len() > MAX_MESSAGE_BYTES {
            let limit = format!("a message has at most {MAX_MESSAGE_BYTES} bytes");
            return Err(Invalid.of(field, format!("{limit}, not {}", data.len())));
        }
        let only = match to {
            Audience::Everyone => None,
            Audience::Player(name) => Some(Addressee::Player(self.seat_called(name)?.id())),
            Audience::Spectator(name) => Some(Addressee::Spectator(self.spectator_called(name)?)),
        };
        self.timelines.connections.post(only, data, self.cx).map_err(|why| Busy.of(field, why))
    }

    fn spawn_some(&mut self, kind: &str, at: &Place, count: u32) -> Checked<Vec<EnemyId>> {
        let kind = find("kind", "kind of enemy", &self.cx.stage.content().kinds, kind)?;
        let around = self.spot_of("at", at)?;
        // A room of up to 4,096 enemies answers as it did when that was the limit.
        let most = self.cx.settings.max_enemies.clamp(4096, MAX_ENEMIES);
        let count = within("count", count as usize, 1..=most)?;
        let (leases, cx) = (&mut self.timelines.leases, &mut *self.cx);
        let free = encounter::free_places(leases, cx);
        if count > free {
            return Err(Busy.of("count", format!("the room has places for {free} more enemies")));
        }
        let spawn = |_| {
            let spot = if count > 1 {
                encounter::scatter(kind, around, SCATTER, leases, cx)
            } else {
                around
            };
            self.director.spawn(kind, spot, Origin::Command, leases, cx)
        };
        Ok((0..count).map(spawn).collect())
    }

    fn order(&mut self, target: &Target, player: PlayerOrder, enemy: EnemyOrder) -> Checked<()> {
        let id = match target {
            Target::Player(name) => return self.order_player(name, player),
            Target::Enemy(id) => self.enemy_called(*id)?,
        };
        let master = self.timelines.leases.get(id).and_then(|lease| lease.master());
        if let Some(seat) = master.and_then(|master| self.timelines.connections.seat(master)) {
            keeps_up("enemy", seat)?;
        }
        self.cx.work.push(Job::OrderEnemy(id, enemy));
        Ok(())
    }

    fn order_player(&mut self, name: &str, order: PlayerOrder) -> Checked<()> {
        let seat = self.seat_called(name)?;
        keeps_up("player", seat)?;
        let job = Job::OrderPlayer(seat.id(), order);
        self.cx.work.push(job);
        Ok(())
    }

    fn enemy_called(&self, enemy: EnemyId) -> Checked<EnemyId> {
        let found = self.director.is_enlisted(enemy).then_some(enemy);
        found.ok_or_else(|| NotFound.of("enemy", format!("there is no enemy {enemy} in this room")))
    }

    fn seat_called(&self, name: &str) -> Checked<&Seat> {
        self.timelines.connections.seat_named(name).ok_or_else(|| {
            NotFound.of("player", format!("there is no player {:?} in this room", shortened(name)))
        })
    }

    fn spectator_called(&self, name: &str) -> Checked<usize> {
        self.timelines.connections.spectator_named(name).ok_or_else(|| {
            let name = shortened(name);
            NotFound.of("spectator", format!("there is no spectator {name:?} in this room"))
        })
    }

    fn spot_of(&self, field: &str, place: &Place) -> Checked<Spot> {
        let level = self.cx.stage.level();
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
