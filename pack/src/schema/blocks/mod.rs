//! The blocks themselves, a file for each subject, and the types that several of them use.

pub mod bodies;
pub mod brains;
pub mod encounters;
pub mod hits;
pub mod levels;
pub mod motions;
pub mod pack;
pub mod scripts;
pub mod tactics;

use aggro_sim::math::{Angle, Len, Ratio};
use aggro_sim::validate::limits::{MAX_FACTOR, MAX_POINTS, MAX_SIZE_METRES};

use super::block::OWN_SORT;
use super::setting::{Defaulted, Optional, Required, argument, blocks, rest, setting};
use super::types::{
    Choice, Flag, NEW_NAME, OrNone, PATH, Parsed, Place, Point, Reference, Text, text,
};
use super::unit::{ANGLE, LENGTH, OFFSET, Quantity, SPEED, TURN_RATE, percent, ticks, whole};
use crate::report::Problem;

/// A radius or a height.
const SIZE: Quantity<Len> = LENGTH.within(0, MAX_SIZE_METRES as i64);
/// A distance along an axis of a body's own space.
const NEARBY: Quantity<Len> = OFFSET.within(-MAX_SIZE_METRES as i64, MAX_SIZE_METRES as i64);
/// A scale, in percent.
const FACTOR: Quantity<u16> = percent(0..=MAX_FACTOR as i64);
/// A day in ticks, which is as long as anything is timed.
const MAX_WAIT: i64 = 24 * 3600 * 60;

/// Health, damage or part of a meter.
const fn points(least: i64) -> Quantity<i32> {
    whole(least..=MAX_POINTS as i64)
}

blocks! {
    /// Anything that has a name.
    named("", Shared) {
        /// What it is called wherever it is used.
        NAME: Required<Text> = argument("name", NEW_NAME);
    }

    /// A declaration that can start from another.
    extending("", Shared) includes [named] {
        /// Another of its sort to start from, so that this one gives only what differs.
        EXTENDS: Optional<Reference> = setting("extends", Reference(OWN_SORT)).optional("nothing");
    }
}
