//! Sightings and bystanders, bit by bit. They are sent again and again, and each body in a report is
//! much like the one before it, or like itself in the last report.

use aggro_sim::codec;
use aggro_sim::crowd::{Bystander, Bystanders, MAX_BYSTANDERS};
use aggro_sim::id::{BodyId, EnemyId, FactionId, KindId, PlayerId};
use aggro_sim::tick::Tick;
use aggro_sim::world::{Drift, MAX_WORLD_BODIES, Rough, Sighting};

use crate::Malformed;
use crate::bits::{Reader, Writer};

/// The last body of a report, which the next is coded against.
#[derive(Default)]
struct Last {
    is_enemy: bool,
    number: u32,
    place: Rough,
}

impl Last {
    /// A report is in order of id, so the step to the next id is small. Any other step wraps.
    fn write_id(&mut self, out: &mut Writer, id: BodyId) {
        let (is_enemy, number) = match id {
            BodyId::Player(player) => (false, player.0),
            BodyId::Enemy(enemy) => (true, enemy.0),
        };
        let from = if out.flag(is_enemy != self.is_enemy) { 0 } else { self.number };
        out.number(number.wrapping_sub(from), if is_enemy { 3 } else { 0 });
        (self.is_enemy, self.number) = (is_enemy, number.wrapping_add(1));
    }

    fn read_id(&mut self, input: &mut Reader) -> Result<BodyId, Malformed> {
        if input.flag()? {
            (self.is_enemy, self.number) = (!self.is_enemy, 0);
        }
        let number = self.number.wrapping_add(input.number(if self.is_enemy { 3 } else { 0 })?);
        self.number = number.wrapping_add(1);
        Ok(match self.is_enemy {
            true => BodyId::Enemy(EnemyId(number)),
            false => BodyId::Player(PlayerId(number)),
        })
    }

    fn write_course(&mut self, out: &mut Writer, place: Rough, drift: Drift, order: u32) {
        for (axis, order) in [order, 0, order].into_iter().enumerate() {
            out.signed(place.0[axis].wrapping_sub(self.place.0[axis]).into(), order);
        }
        if out.flag(drift != Drift::default()) {
            drift.0.into_iter().for_each(|axis| out.signed(axis.into(), 4));
        }
        self.place = place;
    }

    fn read_course(&mut self, input: &mut Reader, order: u32) -> Result<(Rough, Drift), Malformed> {
        for (axis, order) in self.place.0.iter_mut().zip([order, 0, order]) {
            *axis = axis.wrapping_add(input.signed(order)? as i16);
        }
        let drift = match input.flag()? {
            true => Drift([input.signed(4)? as i8, input.signed(4)? as i8]),
            false => Drift::default(),
        };
        Ok((self.place, drift))
    }

    /// Gets ready for a sighting of `id`, and gives the order of the code for its place, and the health
    /// to expect. `earlier` is what has not been passed of the last report.
    fn recall(&mut self, id: BodyId, earlier: &mut &[Sighting]) -> (u32, u8) {
        *earlier = &earlier[earlier.iter().take_while(|it| it.id < id).count()..];
        let Some(known) = earlier.first().filter(|it| it.id == id) else {
            return (SIGHTING_ORDER, 100);
        };
        // From one report to the next, a body moves about half its drift in the units of a place.
        let ahead =
            |axis: usize, drift: i8| known.position.0[axis].wrapping_add(i16::from(drift) / 2);
        self.place =
            Rough([ahead(0, known.drift.0[0]), known.position.0[1], ahead(2, known.drift.0[1])]);
        (if known.drift == Drift::default() { STILL_ORDER } else { MOVING_ORDER }, known.health)
    }
}

/// The order of the code for the place of a body that stood in the last report, and of one that moved.
const STILL_ORDER: u32 = 1;
const MOVING_ORDER: u32 = 3;
/// The order of the code for a place. Sightings are spread over the level, and bystanders are close.
const SIGHTING_ORDER: u32 = 8;
const BYSTANDER_ORDER: u32 = 6;

fn read_count(input: &mut Reader, most: usize) -> Result<usize, Malformed> {
    let count = input.number(3)? as usize;
    if count <= most { Ok(count) } else { Err("a report has too many bodies".into()) }
}

/// Codes `bodies` against the `earlier` sightings of the stream, if there are any.
pub fn write_sightings(out: &mut Writer, bodies: &[Sighting], mut earlier: &[Sighting]) {
    out.flag(!earlier.is_empty());
    out.number(bodies.len() as u32, 3);
    let (mut last, mut sort) = (Last::default(), (FactionId(0), None, true));
    for body in bodies {
        last.write_id(out, body.id);
        let (order, health) = last.recall(body.id, &mut earlier);
        last.write_course(out, body.position, body.drift, order);
        if out.flag(body.health != health) {
            out.bits(body.health.into(), 8);
        }
        let own = (body.faction, body.kind, body.on_ground);
        if out.flag(std::mem::replace(&mut sort, own) != own) {
            out.number(body.faction.0.into(), 0);
            out.optional(body.kind.map(|kind| kind.0.into()), 2);
            out.flag(body.on_ground);
        }
    }
}

/// Reads into the memory of `bodies`.
pub fn read_sightings(
    input: &mut Reader,
    earlier: &[Sighting],
    mut bodies: Vec<Sighting>,
) -> Result<Vec<Sighting>, Malformed> {
    let mut earlier = if input.flag()? { earlier } else { &[] };
    let count = read_count(input, MAX_WORLD_BODIES)?;
    let mut last = Last::default();
    bodies.clear();
    bodies.reserve(count);
    let (mut faction, mut kind, mut on_ground) = (FactionId(0), None, true);
    for _ in 0..count {
        let id = last.read_id(input)?;
        let (order, health) = last.recall(id, &mut earlier);
        let (position, drift) = last.read_course(input, order)?;
        let health = if input.flag()? { input.bits(8)? as u8 } else { health };
        if input.flag()? {
            faction = FactionId(input.narrow(0)?);
            kind = if input.flag()? { Some(KindId(input.narrow(2)?)) } else { None };
            on_ground = input.flag()?;
        }
        bodies.push(Sighting { id, faction, position, drift, health, on_ground, kind });
    }
    Ok(bodies)
}

pub fn write_bystanders(out: &mut Writer, Bystanders { tick, origin, bodies }: &Bystanders) {
    out.optional(Some(tick.0).filter(|tick| *tick > 0), 14);
    origin.0.into_iter().zip([8, 0, 8]).for_each(|(axis, order)| out.signed(axis.into(), order));
    out.number(bodies.len() as u32, 3);
    let (mut last, mut kind) = (Last::default(), 0);
    for body in bodies {
        last.write_id(out, body.id);
        last.write_course(out, body.position, body.drift, BYSTANDER_ORDER);
        if out.flag(std::mem::replace(&mut kind, body.kind) != body.kind) {
            out.number(kind.into(), 2);
        }
        out.number(body.role as u32, 2);
    }
}

/// Reads into the memory of `bodies`.
pub fn read_bystanders(
    input: &mut Reader,
    mut bodies: Vec<Bystander>,
) -> Result<Bystanders, Malformed> {
    let tick = Tick(input.optional(14)?.unwrap_or(0));
    let origin = Rough([input.signed(8)? as i16, input.signed(0)? as i16, input.signed(8)? as i16]);
    let count = read_count(input, MAX_BYSTANDERS)?;
    let (mut last, mut kind) = (Last::default(), 0);
    bodies.clear();
    bodies.reserve(count);
    for _ in 0..count {
        let id = last.read_id(input)?;
        let (position, drift) = last.read_course(input, BYSTANDER_ORDER)?;
        if input.flag()? {
            kind = input.narrow(2)?;
        }
        let role = codec::decode::<_, 8>(&[input.narrow(2)?]).map_err(|_| "a role is unknown")?;
        bodies.push(Bystander { id, kind, position, drift, role });
    }
    Ok(Bystanders { tick, origin, bodies })
}

#[cfg(test)]
mod tests {
    use aggro_sim::crowd::Role;
    use aggro_sim::dice::Dice;

    use super::*;

    #[test]
    fn any_report_comes_back_exactly_and_a_cut_one_is_malformed() {
        let mut dice = Dice::new(1);
        let mut roll = || dice.roll() >> dice.below(32);
        for count in 0..40 {
            let sighting = |_| Sighting {
                id: [BodyId::Player(PlayerId(roll())), BodyId::Enemy(EnemyId(roll()))]
                    [roll() as usize % 2],
                faction: FactionId(roll() as u8),
                position: Rough([(); 3].map(|()| roll() as i16)),
                drift: Drift([(); 2].map(|()| roll() as i8)),
                health: [100, roll() as u8][roll() as usize % 2],
                on_ground: roll() % 2 == 0,
                kind: (roll() % 2 == 0).then(|| KindId(roll() as u16)),
            };
            let mut sightings: Vec<_> = (0..count).map(sighting).collect();
            if count % 4 > 0 {
                sightings.sort_by_key(|it| it.id);
            }
            let moved = sightings.iter().step_by(2).map(|it| Sighting {
                position: Rough([(); 3].map(|()| roll() as i16)),
                health: 9,
                ..*it
            });
            let earlier: Vec<_> = moved.collect();
            let bodies = sightings.iter().map(|&Sighting { id, position, drift, .. }| {
                let role = [Role::Post, Role::Walking, Role::Player][roll() as usize % 3];
                Bystander { id, kind: roll() as u16, position, drift, role }
            });
            let bystanders = Bystanders::new(bodies.collect(), Tick(roll()));
            let mut out = Writer::default();
            write_sightings(&mut out, &sightings, &earlier);
            write_bystanders(&mut out, &bystanders);
            let bytes = out.finish();
            let read = |bytes| {
                let mut input = Reader::new(bytes);
                let sightings = read_sightings(&mut input, &earlier, sightings.clone())?;
                Ok::<_, Malformed>((
                    sightings,
                    read_bystanders(&mut input, bystanders.bodies.clone())?,
                ))
            };
            assert_eq!(read(&bytes), Ok((sightings.clone(), bystanders.clone())));
            assert!(read(&bytes[..bytes.len() - 1]).is_err());
        }
    }
}
