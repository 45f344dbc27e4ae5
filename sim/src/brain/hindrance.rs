//! Why an action cannot start. Only a trace asks, so nothing here may change an enemy or spend its budget.

use std::fmt;

use serde::Serialize;

use super::{Number, View};
use crate::content::Content;
use crate::id::{MeterId, MotionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Hindrance {
    /// Both are in metres.
    OutOfRange {
        distance: Number,
        range: Number,
    },
    /// The target is more degrees from straight ahead than the action allows.
    NotFacing {
        most: Number,
    },
    /// The body is in a motion that cannot be cancelled yet, or in a jump.
    Busy,
    CannotPay {
        meter: MeterId,
        cost: i32,
    },
    NoSlot,
    /// The enemy is changing its target or its master.
    Unsettled,
    /// The node is a parent, and its children had several reasons, or one of another sort.
    Children,
    /// A reason that only one action has, in words.
    Own(&'static str),
}

impl View<'_> {
    /// Why [`can_begin`](View::can_begin) is false for a motion.
    pub(super) fn hindrance_to(&self, motion: MotionId) -> Option<Hindrance> {
        let motion = &self.content().motions[motion];
        let is_short =
            |(meter, cost): &&(MeterId, i32)| self.meter(*meter).is_some_and(|it| it < *cost);
        if !self.is_free() {
            Some(Hindrance::Busy)
        } else if let Some(&(meter, cost)) = motion.costs.iter().find(is_short) {
            Some(Hindrance::CannotPay { meter, cost })
        } else if !motion.is_attack() || self.may_attack() {
            None
        } else if self.scene.is_settled(self.agent) {
            Some(Hindrance::NoSlot)
        } else {
            Some(Hindrance::Unsettled)
        }
    }
}

impl Hindrance {
    pub(super) fn describe(self, content: &Content) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Hindrance::OutOfRange { distance, range } => {
                // Rounding up keeps a distance that is just too great from reading as the range.
                let distance = Number(distance.0.saturating_add(99) / 100 * 100);
                write!(f, "out of range: {distance} m, and its range is {range} m")
            }
            Hindrance::NotFacing { most } => {
                write!(f, "its target was over {most}° from straight ahead")
            }
            Hindrance::Busy => f.write_str("it was in a motion that it could not cancel"),
            Hindrance::CannotPay { meter, cost } => {
                write!(f, "it could not pay {cost} {}", content.meters[meter])
            }
            Hindrance::NoSlot => f.write_str("no attack slot was free"),
            Hindrance::Unsettled => f.write_str("it was changing its target or its master"),
            Hindrance::Children => f.write_str("nothing beneath it could start"),
            Hindrance::Own(words) => f.write_str(words),
        })
    }
}
