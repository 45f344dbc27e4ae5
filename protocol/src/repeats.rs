//! Shortens an item that says of one more enemy what an earlier item said of another. One swing into
//! a crowd makes hundreds of those, and so does a reset.

use aggro_sim::hit::Verdict;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::timeline::{EnemyOrder, Stimulus};
use serde::{Deserialize, Serialize};

use crate::Malformed;
use crate::item::Item;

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
}

impl Repeats {
    /// Adds `item` to `stream`, as a repeat if it is one.
    pub fn encode(&mut self, item: &Item, stream: &mut Vec<u8>) {
        match self.remember(item) {
            Some(repeat) => Item::Repeat(repeat).encode(stream),
            None => item.encode(stream),
        }
    }

    /// Gives the item that a decoded one stands for, which is never a repeat.
    pub fn expand(&mut self, item: Item) -> Result<Item, Malformed> {
        let whole = match item {
            Item::Repeat(Repeat::Order(enemy)) => {
                self.order.map(|order| Item::Stimulus(Stimulus::Enemy(enemy, order)))
            }
            Item::Repeat(Repeat::Verdict(enemy)) => {
                self.verdict.map(|verdict| Item::Verdict(BodyId::Enemy(enemy), verdict))
            }
            item => {
                self.remember(&item);
                Some(item)
            }
        };
        whole.ok_or_else(|| "an item repeats what was never said".into())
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
    use super::*;

    fn order(enemy: u32, points: i32) -> Item {
        Item::Stimulus(Stimulus::Enemy(EnemyId(enemy), EnemyOrder::Damage(points)))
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
