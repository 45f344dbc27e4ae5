//! A snapshot's poses, as a delta against the newest table that the client has acknowledged.
//!
//! Each row of the baseline is updated, kept as it was or removed, and new rows follow. When not
//! all fit the budget, the urgent go first, then the overdue, and then those that matter most. Only
//! such a partial table keeps rows, so only it has a flag before each.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::convert::Infallible;

use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;

use crate::bits::{Reader, Writer};
use crate::pose::Pose;
use crate::row::{Players, Row, search};
use crate::{Malformed, VIEW_DELAY};

/// The most bodies that one client is shown at a time.
pub const MAX_ROWS: usize = 256;
/// The most tables that either end keeps. A client that acknowledges none of them starts from
/// nothing.
pub const MAX_TABLES: usize = 32;
/// The weight of a pose that is sent ahead of every other.
pub const URGENT: u32 = u32::MAX;

/// A body that has lived this many ticks since its last pose was sent goes ahead of all but
/// the urgent. A view trails by about as much, so the body is about to stand still on the screen.
const OVERDUE_TICKS: u32 = VIEW_DELAY;

/// Recent tables, oldest first, each in order of id.
#[derive(Default)]
struct History {
    tables: VecDeque<(Tick, Vec<Row>)>,
    /// The memory of forgotten tables. With those in use, there are at most one more than [`MAX_TABLES`].
    spare: Vec<Vec<Row>>,
}

impl History {
    fn get(&self, tick: Tick) -> Option<&[Row]> {
        self.tables.iter().find(|(known, _)| *known == tick).map(|(_, rows)| rows.as_slice())
    }

    fn forget_before(&mut self, tick: Tick) {
        while let Some((_, rows)) = self.tables.pop_front_if(|(known, _)| *known < tick) {
            self.spare.push(rows);
        }
    }

    /// Memory for a table, which may hold the rows of an old one.
    fn fresh(&mut self) -> Vec<Row> {
        self.spare.pop().unwrap_or_default()
    }

    /// Adds a table. A full history drops its second oldest, because the oldest is the baseline in
    /// use.
    fn push(&mut self, tick: Tick, rows: Vec<Row>) {
        if self.tables.len() == MAX_TABLES {
            self.spare.extend(self.tables.remove(1).map(|(_, rows)| rows));
        }
        self.tables.push_back((tick, rows));
    }
}

/// Makes `rows` a copy of `baseline`, has `code` change each in turn, and drops those that it removes.
/// Copying a whole table and changing it in place is much faster than building it row by row.
#[inline(always)]
fn revise<E>(
    rows: &mut Vec<Row>,
    baseline: &[Row],
    is_partial: bool,
    mut code: impl FnMut(&mut Row, Players) -> Result<(), E>,
) -> Result<(), E> {
    rows.clear();
    rows.extend_from_slice(baseline);
    // The cost of a row in a partial table must not depend on which players are chosen.
    let count = rows.iter().take_while(|row| !is_partial && row.pose.id.player().is_some()).count();
    let mut has_removed = false;
    for at in 0..rows.len() {
        let (done, rest) = rows.split_at_mut(at);
        let known = if at < count { 0 } else { count };
        code(&mut rest[0], Players { before: &baseline[..known], now: &done[..known] })?;
        has_removed |= rest[0].is_removed;
    }
    if has_removed {
        rows.retain(|row| !row.is_removed);
    }
    Ok(())
}

/// Each of `poses` with its row in `rows`, if it has one. Both are in order of id.
fn paired<'a>(
    poses: &'a [(&Pose, u32)],
    rows: &'a [Row],
) -> impl Iterator<Item = (&'a Pose, Option<&'a Row>)> {
    let mut rows = rows.iter().peekable();
    poses.iter().map(move |(pose, _)| {
        while rows.next_if(|row| row.pose.id < pose.id).is_some() {}
        (*pose, rows.next_if(|row| row.pose.id == pose.id))
    })
}

/// A pose that competes for a place in a partial table.
#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The greatest goes first.
    rank: u128,
    bits: usize,
    index: usize,
    is_new: bool,
    is_optional: bool,
}

#[derive(Default)]
pub struct Encoder {
    history: History,
    baseline: Option<Tick>,
    coded: Vec<u8>,
}

impl Encoder {
    pub fn acknowledge(&mut self, tick: Tick) {
        if self.history.get(tick).is_some() {
            self.history.forget_before(tick);
            // A server has many of these, so it gives back what a long silence took.
            self.history.spare.truncate(2);
            self.baseline = Some(tick);
        }
    }

    /// The latest table, in order of id.
    pub fn shown(&self) -> &[Row] {
        self.history.tables.back().map_or(&[], |(_, rows)| rows)
    }

    /// Whether the latest table holds this body.
    pub fn shows(&self, body: BodyId) -> bool {
        search(self.shown(), body).is_ok()
    }

    /// The bytes of the latest table.
    pub fn coded(&self) -> &[u8] {
        &self.coded
    }

    /// Codes `poses`, which are in order of id and each have a weight, in at most `budget` bytes.
    /// Gives the baseline that it used, and leaves the bytes in [`coded`](Encoder::coded).
    pub fn encode(&mut self, now: Tick, poses: &[(&Pose, u32)], budget: usize) -> Option<Tick> {
        let poses = &poses[..poses.len().min(MAX_ROWS)];
        let mut rows = self.history.fresh();
        let baseline = self.baseline.and_then(|tick| self.history.get(tick)).unwrap_or_default();
        let mut out = Writer::after(std::mem::take(&mut self.coded));
        write(&mut out, &mut rows, baseline, now, poses, None);
        if out.bit_len() > budget * 8 {
            let chosen = self.choose(&mut out, baseline, now, poses, budget * 8);
            write(&mut out, &mut rows, baseline, now, poses, Some(&chosen));
        }
        self.history.push(now, rows);
        self.coded = out.finish();
        self.baseline
    }

    /// Which of `poses` go in a partial table of so many `bits`.
    #[inline(never)]
    fn choose(
        &self,
        scratch: &mut Writer,
        baseline: &[Row],
        now: Tick,
        poses: &[(&Pose, u32)],
        bits: usize,
    ) -> [bool; MAX_ROWS] {
        // A body whose master lags has nothing new to show, however long ago it was sent.
        let mut waits = [u32::MAX; MAX_ROWS];
        for (_, rows) in &self.history.tables {
            for (waited, (pose, row)) in waits.iter_mut().zip(paired(poses, rows)) {
                *waited = row.map_or(*waited, |row| pose.tick.since(row.pose.tick).min(*waited));
            }
        }
        let mut candidates = [Candidate::default(); MAX_ROWS];
        let rows = paired(poses, baseline).zip(paired(poses, self.shown()));
        for (index, ((pose, known), (_, latest))) in rows.enumerate() {
            scratch.clear();
            match known.copied() {
                Some(mut row) => row.write(scratch, pose, Players::default(), now),
                None => _ = write_new(scratch, pose, now),
            }
            let (weight, waited, is_new) = (poses[index].1, waits[index], known.is_none());
            let overdue = if waited >= OVERDUE_TICKS { waited } else { 0 };
            // A row that is not yet in the baseline would vanish again if it were left out.
            let (is_pinned, is_urgent) = (is_new && latest.is_some(), weight == URGENT);
            let rank = u128::from(is_pinned) << 97
                | u128::from(is_urgent) << 96
                | u128::from(overdue) << 64
                | u128::from(u64::from(weight) * u64::from(waited));
            let is_optional = is_new && !is_pinned && !is_urgent;
            let (rank, bits) = (rank << 16 | (MAX_ROWS - index) as u128, scratch.bit_len());
            candidates[index] = Candidate { rank, bits, index, is_new, is_optional };
        }
        let candidates = &mut candidates[..poses.len()];
        candidates.sort_unstable_by_key(|candidate| Reverse(candidate.rank));

        let mut chosen = [false; MAX_ROWS];
        let mut left = bits.saturating_sub(2 * baseline.len() + 2);
        // New rows repeat until they are acknowledged, so they must leave room for the others.
        let mut for_new = if baseline.is_empty() { left } else { left / 2 };
        for &mut Candidate { bits, index, is_new, is_optional, .. } in candidates {
            if bits <= left && (!is_optional || bits <= for_new) {
                chosen[index] = true;
                left -= bits;
                for_new = for_new.saturating_sub(if is_new { bits } else { 0 });
            }
        }
        chosen
    }
}

fn write_new(out: &mut Writer, pose: &Pose, now: Tick) -> Row {
    out.flag(true);
    Row::write_new(out, pose, now)
}

/// Fills `out` with a table, and `rows` with what the client will make of it.
fn write(
    out: &mut Writer,
    rows: &mut Vec<Row>,
    baseline: &[Row],
    now: Tick,
    poses: &[(&Pose, u32)],
    chosen: Option<&[bool]>,
) {
    out.clear();
    let is_partial = out.flag(chosen.is_some());
    let is_chosen = |index: usize| chosen.is_none_or(|chosen| chosen[index]);
    let (mut next, mut known) = (0, 0);
    let Ok(()) = revise::<Infallible>(rows, baseline, is_partial, |row, players| {
        let pose = loop {
            match poses.get(next) {
                Some((pose, _)) if pose.id == row.pose.id => break Some(pose),
                Some((pose, _)) if pose.id < row.pose.id => next += 1,
                _ => break None,
            }
        };
        let update = pose.filter(|_| is_chosen(next));
        if is_partial && !out.flag(update.is_some()) {
            row.is_removed = !out.flag(pose.is_some());
        } else if let Some(pose) = update {
            row.write(out, pose, players, now);
        } else {
            row.write_removal(out, players, now);
        }
        next += usize::from(pose.is_some());
        known += usize::from(pose.is_some());
        Ok(())
    });
    if known < poses.len() {
        // Each of `rows` is of one of `poses`, so the two are in step but for the new bodies.
        let mut at = 0;
        for (index, (pose, _)) in poses.iter().enumerate() {
            if rows.get(at).is_some_and(|row| row.pose.id == pose.id) {
                at += 1;
            } else if is_chosen(index) {
                rows.insert(at, write_new(out, pose, now));
                at += 1;
            }
        }
    }
    out.flag(false);
}

#[derive(Default)]
pub struct Decoder {
    history: History,
}

/// A decoded snapshot.
pub struct Table<'a> {
    /// The rows, in order of id.
    pub rows: &'a [Row],
    /// How many enemies the snapshot brought up to date.
    pub enemy_updates: u32,
}

impl Decoder {
    /// Decodes a snapshot's poses, or gives `None` if its baseline is no longer held.
    pub fn decode(
        &mut self,
        now: Tick,
        baseline: Option<Tick>,
        bytes: &[u8],
    ) -> Result<Option<Table<'_>>, Malformed> {
        let mut rows = self.history.fresh();
        let Some(before) = baseline.map_or(Some(&[][..]), |tick| self.history.get(tick)) else {
            return Ok(None);
        };
        let (mut input, mut enemy_updates) = (Reader::new(bytes), 0);
        let is_partial = input.flag()?;
        revise::<Malformed>(&mut rows, before, is_partial, |row, players| {
            if is_partial && !input.flag()? {
                row.is_removed = !input.flag()?;
            } else {
                row.read(&mut input, players, now)?;
                enemy_updates += u32::from(!row.is_removed & row.pose.id.enemy().is_some());
            }
            Ok(())
        })?;
        while input.flag()? {
            if rows.len() == MAX_ROWS {
                return Err("it shows too many bodies".into());
            }
            let row = Row::read_new(&mut input, now)?;
            enemy_updates += u32::from(row.pose.id.enemy().is_some());
            rows.insert(search(&rows, row.pose.id).err().ok_or("it shows a body twice")?, row);
        }
        input.finish()?;
        if let Some(baseline) = baseline {
            self.history.forget_before(baseline);
        }
        self.history.push(now, rows);
        Ok(self.history.tables.back().map(|(_, rows)| Table { rows, enemy_updates }))
    }
}
