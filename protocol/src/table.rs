//! A snapshot's poses, as a delta against the newest table that the client has acknowledged.
//!
//! Each row of the baseline is updated, kept as it was or removed, and new rows follow. When not
//! all fit the budget, the urgent go first, then the overdue, and then those that matter most. Only
//! such a partial table keeps rows, so only it has a flag before each.

use std::collections::VecDeque;

use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;

use crate::bits::{Reader, Writer};
use crate::pose::{Players, Pose, Row, find};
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

    fn fresh(&mut self) -> Vec<Row> {
        let mut rows = self.spare.pop().unwrap_or_default();
        rows.clear();
        rows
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

/// The players at the front of a table.
fn players_of(rows: &[Row]) -> &[Row] {
    &rows[..rows.partition_point(|row| row.pose.id.player().is_some())]
}

/// What `row` may be predicted from, once `rows` have been coded. `count` keeps how many of those
/// are players, which is none until they are all there.
fn players<'a>(
    row: &Row,
    before: &'a [Row],
    rows: &'a [Row],
    count: &mut Option<usize>,
) -> Players<'a> {
    let count = if row.pose.id.player().is_some() { 0 } else { *count.get_or_insert(rows.len()) };
    Players { before, now: &rows[..count] }
}

#[derive(Default)]
pub struct Encoder {
    history: History,
    baseline: Option<Tick>,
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
        find(self.shown(), body).is_some()
    }

    /// Codes `poses`, which are in order of id and each have a weight, in at most `budget` bytes.
    /// Gives the baseline that it used.
    pub fn encode(
        &mut self,
        now: Tick,
        poses: &[(&Pose, u32)],
        budget: usize,
    ) -> (Option<Tick>, Vec<u8>) {
        let poses = &poses[..poses.len().min(MAX_ROWS)];
        let mut rows = self.history.fresh();
        let baseline = self.baseline.and_then(|tick| self.history.get(tick)).unwrap_or_default();
        let mut out = Writer::with_capacity(256);
        write(&mut out, &mut rows, baseline, now, poses, None);
        if out.bit_len() > budget * 8 {
            let chosen = self.choose(baseline, now, poses, budget * 8);
            out.clear();
            rows.clear();
            write(&mut out, &mut rows, baseline, now, poses, Some(&chosen));
        }
        self.history.push(now, rows);
        (self.baseline, out.finish())
    }

    fn choose(
        &self,
        baseline: &[Row],
        now: Tick,
        poses: &[(&Pose, u32)],
        bits: usize,
    ) -> Vec<bool> {
        let latest = self.shown();
        let mut scratch = Writer::default();
        let mut ranked = Vec::with_capacity(poses.len());
        for (index, &(pose, weight)) in poses.iter().enumerate() {
            let known = find(baseline, pose.id);
            scratch.clear();
            match known {
                Some(row) => row.write(&mut scratch, pose, Players::default(), now),
                None => write_new(&mut scratch, pose, now),
            };
            let sent = self.history.tables.iter().filter_map(|(_, rows)| find(rows, pose.id));
            // A body whose master lags has nothing new to show, however long ago it was sent.
            let waited = sent.map(|row| pose.tick.since(row.pose.tick)).min().unwrap_or(u32::MAX);
            let overdue = if waited >= OVERDUE_TICKS { waited } else { 0 };
            // A row that is not yet in the baseline would vanish again if it were left out.
            let pinned = known.is_none() && find(latest, pose.id).is_some();
            let rank = (pinned, weight == URGENT, overdue, u64::from(weight) * u64::from(waited));
            let optional_new = known.is_none() && !pinned && weight != URGENT;
            ranked.push((rank, index, scratch.bit_len(), known.is_none(), optional_new));
        }
        ranked.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));

        let mut chosen = vec![false; poses.len()];
        let mut left = bits.saturating_sub(2 * baseline.len() + 2);
        // New rows repeat until they are acknowledged, so they must leave room for the others.
        let mut for_new = if baseline.is_empty() { left } else { left / 2 };
        for (_, index, cost, is_new, optional_new) in ranked {
            if cost <= left && (!optional_new || cost <= for_new) {
                chosen[index] = true;
                left -= cost;
                for_new = for_new.saturating_sub(if is_new { cost } else { 0 });
            }
        }
        chosen
    }
}

fn write_new(out: &mut Writer, pose: &Pose, now: Tick) -> Row {
    out.flag(true);
    Row::write_new(out, pose, now)
}

fn write(
    out: &mut Writer,
    rows: &mut Vec<Row>,
    baseline: &[Row],
    now: Tick,
    poses: &[(&Pose, u32)],
    chosen: Option<&[bool]>,
) {
    let is_partial = out.flag(chosen.is_some());
    let is_chosen = |index: usize| chosen.is_none_or(|chosen| chosen[index]);
    let (mut new, mut next) = (Vec::new(), 0);
    // The cost of a row in a partial table must not depend on which players are chosen.
    let (before, mut count) = (if is_partial { &[] } else { players_of(baseline) }, None);
    for row in baseline {
        let pose = loop {
            match poses.get(next) {
                Some((pose, _)) if pose.id == row.pose.id => break Some(pose),
                Some((pose, _)) if pose.id < row.pose.id => new.push(next),
                _ => break None,
            }
            next += 1;
        };
        let players = players(row, before, rows, &mut count);
        let update = pose.filter(|_| is_chosen(next));
        if is_partial && !out.flag(update.is_some()) {
            rows.extend(out.flag(pose.is_some()).then_some(*row));
        } else if let Some(pose) = update {
            rows.push(row.write(out, pose, players, now));
        } else {
            row.write_removal(out, players, now);
        }
        next += usize::from(pose.is_some());
    }
    let known = rows.len();
    for index in new.into_iter().chain(next..poses.len()).filter(|index| is_chosen(*index)) {
        rows.push(write_new(out, poses[index].0, now));
    }
    out.flag(false);
    if rows.len() > known {
        rows.sort_unstable_by_key(|row| row.pose.id);
    }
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
        let (known, mut count) = (if is_partial { &[] } else { players_of(before) }, None);
        for row in before {
            let players = players(row, known, &rows, &mut count);
            if is_partial && !input.flag()? {
                rows.extend(input.flag()?.then_some(*row));
            } else if let Some(row) = row.read(&mut input, players, now)? {
                enemy_updates += u32::from(row.pose.id.enemy().is_some());
                rows.push(row);
            }
        }
        let known = rows.len();
        while input.flag()? {
            if rows.len() == MAX_ROWS {
                return Err("it shows too many bodies".into());
            }
            let row = Row::read_new(&mut input, now)?;
            enemy_updates += u32::from(row.pose.id.enemy().is_some());
            rows.push(row);
        }
        input.finish()?;
        if rows.len() > known {
            rows.sort_unstable_by_key(|row| row.pose.id);
            if rows.windows(2).any(|pair| pair[0].pose.id == pair[1].pose.id) {
                return Err("it shows a body twice".into());
            }
        }
        if let Some(baseline) = baseline {
            self.history.forget_before(baseline);
        }
        self.history.push(now, rows);
        Ok(self.history.tables.back().map(|(_, rows)| Table { rows, enemy_updates }))
    }
}
