//! What a brain asks of the room.

use serde::{Deserialize, Serialize};

use super::{Number, RoomVariableId, SignalId};
use crate::id::KindId;
use crate::level::{GateId, ItemId, Spot};
use crate::math::Vec3;
use crate::pack::Stage;
use crate::route::GiveUp;

/// Something a brain did that others must hear of. One enemy's effects come out in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    /// Spawns an add, unless `cap` of this enemy's adds are alive.
    Spawn {
        kind: KindId,
        spot: Spot,
        cap: u8,
    },
    SetVariable {
        variable: RoomVariableId,
        value: Number,
    },
    /// Adds to a room's variable. The room does the sum, so that two enemies' additions both count.
    AddToVariable {
        variable: RoomVariableId,
        amount: Number,
    },
    /// A game event.
    Signal {
        signal: SignalId,
        value: Number,
    },
    /// The brain's phase with this number has begun. The first is not announced.
    Phase(u8),
    /// Asks for an item. The room answers with an `EnemyOrder::Claim` that has this ticket.
    Claim {
        item: ItemId,
        ticket: u8,
    },
    /// The item is gone until it respawns, if this enemy has it.
    Consumed(ItemId),
    /// The item is free again, if this enemy has it.
    Dropped(ItemId),
    /// The enemy has worked a gimmick.
    Gimmick(ItemId),
    Gate {
        gate: GateId,
        closed: bool,
    },
    /// The enemy was thrown with this velocity, and this turn per tick.
    Exploded {
        velocity: Vec3,
        spin: i16,
    },
    /// The enemy could not get to where it was going.
    GaveUp(GiveUp),
}

impl Effect {
    /// Whether an effect from outside this process refers only to what `stage` has.
    pub(super) fn fits(&self, stage: &Stage) -> bool {
        let (content, level) = (stage.content(), stage.level());
        match *self {
            Effect::Spawn { kind, spot, .. } => content.kinds.has(kind) && level.holds(spot),
            Effect::SetVariable { variable, .. } | Effect::AddToVariable { variable, .. } => {
                content.brains.room_variables.has(variable)
            }
            Effect::Signal { signal, .. } => content.brains.signals.has(signal),
            Effect::Claim { item, .. }
            | Effect::Consumed(item)
            | Effect::Dropped(item)
            | Effect::Gimmick(item) => level.items().has(item),
            Effect::Gate { gate, .. } => level.gates().has(gate),
            Effect::Phase(_) | Effect::Exploded { .. } | Effect::GaveUp(_) => true,
        }
    }
}
