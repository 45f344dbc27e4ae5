//! Which of a level's gates are closed.

use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bounds, GateId, Level, MAX_GATES, wall};
use crate::math::Vec3;

const WORDS: usize = MAX_GATES / 32;

/// Which of a level's gates are closed, one bit each.
///
/// It is encoded as one number and then each later word that is not zero. The number has the first
/// word in its low half, and says in its high half which words follow. So gates that a level lacks
/// cost no bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Gates([u32; WORDS]);

impl Gates {
    pub const OPEN: Gates = Gates([0; WORDS]);

    pub fn is_closed(&self, gate: GateId) -> bool {
        self.0.get(usize::from(gate.0 / 32)).is_some_and(|word| word >> (gate.0 % 32) & 1 == 1)
    }

    /// These gates, with one of them closed or opened.
    pub fn with(mut self, gate: GateId, closed: bool) -> Gates {
        if let Some(word) = self.0.get_mut(usize::from(gate.0 / 32)) {
            *word = *word & !(1 << (gate.0 % 32)) | u32::from(closed) << (gate.0 % 32);
        }
        self
    }

    /// The closed gates, in order.
    pub fn closed(self) -> impl Iterator<Item = GateId> {
        let words = (0..).step_by(32).zip(self.0).filter(|(_, word)| *word != 0);
        words.flat_map(|(first, word): (u16, u32)| {
            (0..32).filter(move |bit| word >> bit & 1 == 1).map(move |bit| GateId(first + bit))
        })
    }

    /// The first 32 gates, one bit each.
    pub fn first_word(&self) -> u32 {
        self.0[0]
    }

    /// These gates, with each one moved that is closed in `other`. Doing so twice undoes it.
    pub fn toggled(self, other: &Gates) -> Gates {
        Gates(std::array::from_fn(|at| self.0[at] ^ other.0[at]))
    }

    /// A number that changes whenever one gate moves, and all but always when several do.
    fn digest(&self) -> u32 {
        self.0.iter().rev().fold(0, |sum, word| sum.wrapping_mul(0x9e37_79b1).wrapping_add(*word))
    }
}

impl std::fmt::Debug for Gates {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.closed().map(|gate| gate.0)).finish()
    }
}

impl Serialize for Gates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let later = || self.0[1..].iter().zip(32..).filter(|(word, _)| **word != 0);
        let head = later().fold(u64::from(self.0[0]), |head, (_, bit)| head | 1 << bit);
        let mut parts = serializer.serialize_tuple(1 + (head >> 32).count_ones() as usize)?;
        parts.serialize_element(&head)?;
        later().try_for_each(|(word, _)| parts.serialize_element(word))?;
        parts.end()
    }
}

impl<'de> Deserialize<'de> for Gates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Gates, D::Error> {
        deserializer.deserialize_tuple(WORDS, Words)
    }
}

struct Words;

impl<'de> Visitor<'de> for Words {
    type Value = Gates;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a set of gates")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Gates, A::Error> {
        let malformed = || de::Error::custom("a set of gates is malformed");
        let head = parts.next_element::<u64>()?.filter(|it| it >> 63 == 0).ok_or_else(malformed)?;
        let mut words = [0; WORDS];
        words[0] = head as u32;
        for (word, _) in words[1..].iter_mut().zip(32..).filter(|(_, bit)| head >> bit & 1 == 1) {
            *word = parts.next_element()?.ok_or_else(malformed)?;
        }
        Ok(Gates(words))
    }
}

impl Level {
    /// The gates as they stand when a fight begins.
    pub fn initial_gates(&self) -> Gates {
        self.geometry().initial_gates
    }

    /// Whether the first word holds all of the level's gates. An enemy's tick then reads no other.
    #[inline]
    fn has_few_gates(&self) -> bool {
        self.data.gates.rows().len() <= 32
    }

    #[inline]
    fn first_word(&self, gates: &Gates) -> u32 {
        if self.data.gates.rows().is_empty() { 0 } else { gates.0[0] }
    }

    /// A copy of `gates`, which may leave out those that the level lacks.
    #[inline]
    pub(crate) fn own_gates(&self, gates: &Gates) -> Gates {
        if !self.has_few_gates() {
            return *gates;
        }
        let mut own = Gates::OPEN;
        own.0[0] = self.first_word(gates);
        own
    }

    /// Whether each of the level's gates stands alike in both.
    #[inline]
    pub(crate) fn gates_agree(&self, a: &Gates, b: &Gates) -> bool {
        if self.has_few_gates() { self.first_word(a) == self.first_word(b) } else { a == b }
    }

    /// The [digest](Gates::digest) of the level's gates.
    #[inline]
    pub(crate) fn digest(&self, gates: &Gates) -> u32 {
        if self.has_few_gates() { self.first_word(gates) } else { gates.digest() }
    }

    /// Visits the triangles of the closed gates whose boxes are `wanted`, and maybe of a few beside them.
    pub(super) fn closed_gates(
        &self,
        gates: &Gates,
        wanted: impl Fn(&Bounds) -> bool,
        mut each: impl FnMut([Vec3; 3]),
    ) {
        if self.data.gates.rows().is_empty() || *gates == Gates::OPEN {
            return;
        }
        self.geometry().gate_tree.visit(wanted, |index| {
            if gates.is_closed(GateId(index as u16)) {
                let gate = &self.data.gates.rows()[index];
                wall(gate.from, gate.to, gate.height).into_iter().for_each(&mut each);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec;
    use crate::dice::Dice;

    #[test]
    fn any_set_of_gates_survives_encoding() {
        let (mut dice, mut gates) = (Dice::new(1), Gates::OPEN);
        for _ in 0..2000 {
            let gate = GateId(dice.below(MAX_GATES as u32) as u16);
            let moved = gates.with(gate, !gates.is_closed(gate));
            assert!(moved.toggled(&gates).closed().eq([gate]) && moved.digest() != gates.digest());
            assert_eq!(codec::decode::<_, 1024>(&codec::encode(&(moved, 7))), Ok((moved, 7)));
            gates = moved;
        }
    }

    #[test]
    fn the_first_32_gates_are_encoded_as_one_number() {
        for gate in 0..32 {
            let gates = Gates::OPEN.with(GateId(gate), true);
            assert_eq!(codec::encode(&gates), codec::encode(&(1_u32 << gate)));
        }
    }
}
