//! Shortens an item that says of one more enemy what an earlier item said of another. One swing into
//! a crowd makes hundreds of those, and so does a reset.
//!
//! An item that holds the gates is sent with only those that have moved since the last such item, so a
//! level's size does not show in the traffic. Sightings are coded against the last ones.

use aggro_sim::hazard::Hazard;
use aggro_sim::hit::Verdict;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::level::Gates;
use aggro_sim::pack::Stage;
use aggro_sim::timeline::{EnemyOrder, Stimulus};
use aggro_sim::world::Sighting;
use serde::{Deserialize, Serialize};

use crate::Malformed;
use crate::item::{Item, Spares};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repeat {
    /// The stream's last order to an enemy, for this enemy.
    Order(EnemyId),
    /// The stream's last verdict on an enemy, for this enemy.
    Verdict(EnemyId),
}

/// What one item stream has said last. Its writer and its reader each keep one.
#[derive(Default)]
pub struct Repeats {
    order: Option<EnemyOrder>,
    verdict: Option<Verdict>,
    gates: Gates,
    sightings: Vec<Sighting>,
}

/// The gates that an item holds, borrowed as the item is.
macro_rules! gates_of {
    ($item:expr, $($borrow:tt)+) => {
        match $item {
            Item::Stimulus(Stimulus::World(world)) => Some($($borrow)+ world.gates),
            Item::Stimulus(Stimulus::Grant(agent)) => Some($($borrow)+ agent.gates),
            Item::Stimulus(Stimulus::Hazard(Hazard::Swing(swing))) => Some($($borrow)+ swing.gates),
            Item::Reset { player, .. } => Some($($borrow)+ player.gates),
            Item::Gates(gates) => Some(gates),
            _ => None,
        }
    };
}

impl Repeats {
    /// Adds `item` to `stream`, as a repeat if it is one.
    pub fn encode(&mut self, item: &Item, stream: &mut Vec<u8>) {
        if let Some(repeat) = self.remember(item) {
            return Item::Repeat(repeat).encode(stream);
        }
        match gates_of!(item, &).map(|gates| std::mem::replace(&mut self.gates, *gates)) {
            None | Some(Gates::OPEN) => item.write(stream, &self.sightings),
            Some(last) => {
                let mut moved = item.clone();
                if let Some(gates) = gates_of!(&mut moved, &mut) {
                    *gates = gates.toggled(&last);
                }
                moved.write(stream, &self.sightings);
            }
        }
        self.keep_sightings(item);
    }

    /// Adds a hazard that many streams get. `shared` starts empty, and keeps its bytes for those of the
    /// later streams that can use them.
    pub fn encode_shared(&mut self, hazard: &Item, shared: &mut Vec<u8>, stream: &mut Vec<u8>) {
        if gates_of!(hazard, &).is_some_and(|gates| [gates, &self.gates] != [&Gates::OPEN; 2]) {
            return self.encode(hazard, stream);
        }
        if shared.is_empty() {
            hazard.encode(shared);
        }
        stream.extend_from_slice(shared);
    }

    /// Takes one item off the front of `stream`, if it is safe to use on `stage`. It is never a repeat.
    pub fn decode(
        &mut self,
        stream: &mut &[u8],
        stage: &Stage,
        spares: &mut Spares,
    ) -> Result<Item, Malformed> {
        let item = Item::read(stream, &self.sightings, spares)?;
        if !item.fits(stage) {
            return Err("an item refers to what the pack lacks".into());
        }
        self.expand(item)
    }

    /// Gives the item that one on the wire stands for.
    fn expand(&mut self, item: Item) -> Result<Item, Malformed> {
        let whole = match item {
            Item::Repeat(Repeat::Order(enemy)) => {
                self.order.map(|order| Item::Stimulus(Stimulus::Enemy(enemy, order)))
            }
            Item::Repeat(Repeat::Verdict(enemy)) => {
                self.verdict.map(|verdict| Item::Verdict(BodyId::Enemy(enemy), verdict))
            }
            mut item => {
                if let Some(gates) = gates_of!(&mut item, &mut) {
                    *gates = gates.toggled(&self.gates);
                    self.gates = *gates;
                }
                self.remember(&item);
                self.keep_sightings(&item);
                Some(item)
            }
        };
        whole.ok_or_else(|| "an item repeats what was never said".into())
    }

    fn keep_sightings(&mut self, item: &Item) {
        if let Item::Stimulus(Stimulus::World(world)) = item {
            self.sightings.clone_from(&world.bodies);
        }
    }

    fn remember(&mut self, item: &Item) -> Option<Repeat> {
        match *item {
            Item::Stimulus(Stimulus::Enemy(enemy, order)) => {
                (self.order.replace(order) == Some(order)).then_some(Repeat::Order(enemy))
            }
            Item::Verdict(BodyId::Enemy(enemy), verdict) => {
                (self.verdict.replace(verdict) == Some(verdict)).then_some(Repeat::Verdict(enemy))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use aggro_sim::level::GateId;
    use aggro_sim::world::World;

    use super::*;

    fn order(enemy: u32, points: i32) -> Item {
        Item::Stimulus(Stimulus::Enemy(EnemyId(enemy), EnemyOrder::Damage(points)))
    }

    #[test]
    fn gates_that_have_not_moved_cost_no_bytes() {
        let (mut writer, mut reader) = (Repeats::default(), Repeats::default());
        let mut size = |gates| {
            let item = Item::Stimulus(Stimulus::World(World { gates, ..World::default() }));
            let mut stream = Vec::new();
            writer.encode(&item, &mut stream);
            assert_eq!(
                reader.expand(Item::read(&mut &stream[..], &[], &mut Default::default()).unwrap()),
                Ok(item)
            );
            stream.len()
        };
        let mut dice = aggro_sim::dice::Dice::new(1);
        let is_closed = |all: Gates, gate| all.with(GateId(gate), dice.below(2) == 0);
        let all = (0..1024).fold(Gates::OPEN, is_closed);
        let sizes = [Gates::OPEN, all, all, all.with(GateId(1000), !all.is_closed(GateId(1000)))]
            .map(&mut size);
        assert!(sizes[1] > 128 && sizes[2] == sizes[0] && sizes[3] < sizes[0] + 16, "{sizes:?}");
    }

    #[test]
    fn a_repeat_stands_for_the_last_order_and_for_nothing_before_the_first() {
        let (mut writer, mut reader) = (Repeats::default(), Repeats::default());
        assert!(reader.expand(Item::Repeat(Repeat::Order(EnemyId(1)))).is_err());
        for (item, repeats) in [(order(1, 5), false), (order(2, 5), true), (order(3, 6), false)] {
            let sent = writer.remember(&item).map(Item::Repeat);
            assert_eq!(sent.is_some(), repeats);
            assert_eq!(reader.expand(sent.unwrap_or(item.clone())), Ok(item));
        }
    }
}
