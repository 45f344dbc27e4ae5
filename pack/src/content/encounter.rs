//! Encounters: a level, where players enter it, what spawns there, and the beats of the fight.

use std::collections::BTreeMap;

use aggro_sim::brain::{Number, RoomVariableId};
use aggro_sim::content::{Beat, Encounter, Scaling, Spawn, Trigger, Win, Wipe};
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::{GateId, Level};
use aggro_sim::math::Vec3;
use aggro_sim::validate::limits::{MAX_ENEMIES, MAX_FACTOR};

use super::Reader;
use super::hit::MAX_WAIT;
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit::{LENGTH, RATIO, Unit, flag, named, or_none, percent, ticks, whole};
use crate::syntax::Node;

pub fn read<'a>(
    reader: &Reader<'a>,
    levels: &Table<LevelId, Level>,
    node: &Node,
    fields: &mut Fields<'a>,
) -> Encounter {
    let id = match fields.value("level") {
        None if levels.rows().len() == 1 => Some(LevelId(0)),
        _ => fields.need("level", named("level", levels)),
    };
    let site = Site { reader, level: id.and_then(|id| levels.get(id)) };
    let mut entrances = site.entrances(fields);
    if entrances.is_empty() {
        entrances.push(site.middle());
    }
    let cleared = Trigger::Remaining(0);
    let reset = |line: &mut Fields<'a>| line.get_or("reset", wait(), "none");
    let waves = fields.each("wave", |line| Some(site.beat(line, cleared)));
    let factor = percent(0..=MAX_FACTOR.into());
    let per_player = site.block(fields, "per-player", |line| Scaling {
        health: line.get_or("health", factor, "0"),
        damage: line.get_or("damage", factor, "0"),
    });
    let start = site.block(fields, "start", |line| site.beat(line, Trigger::Players(1)));
    let mut encounter = Encounter {
        name: node.title().to_owned(),
        level: id.unwrap_or_default(),
        entrances,
        player_respawn: fields.get_or("player-respawn", wait(), "none"),
        attack_slots: fields.get_or("attack-slots", or_none(whole(1..=255)), "none"),
        spawns: site.spawns(fields),
        start: start.unwrap_or_else(|| waiting_for(Trigger::Players(1))),
        waves: waves.into_iter().map(|(_, wave)| wave).collect(),
        win: site.block(fields, "win", |line| Win {
            beat: site.beat(line, cleared),
            reset: reset(line),
        }),
        wipe: site.block(fields, "wipe", |line| Wipe { reset: reset(line) }),
        per_player: per_player.unwrap_or_default(),
        max_adds: fields.get_or("max-adds", whole(0..=MAX_ENEMIES as i64), "32"),
    };
    if encounter.win.is_none() && encounter.all_spawns().next().is_some() {
        encounter.win = Some(Win { beat: waiting_for(cleared), reset: None });
    }
    if encounter.player_respawn.is_none() {
        encounter.wipe.get_or_insert_default();
    }
    encounter
}

fn wait() -> impl Unit<Out = Option<u32>> + Copy {
    or_none(ticks(0..=MAX_WAIT))
}

fn waiting_for(trigger: Trigger) -> Beat {
    Beat { when: vec![trigger], ..Beat::default() }
}

/// A number as brains hold it, or yes or no.
fn number(text: &str) -> Result<Number, Problem> {
    match (flag(text), Number::parse(text)) {
        (Ok(flag), _) => Ok(flag.into()),
        (_, Some(number)) => Ok(number),
        _ => {
            let hint = "write a number within ±2,147,483 and with no unit, or yes or no";
            Err(Problem::new(format!("`{text}` is not a value of a variable"), hint))
        }
    }
}

/// An encounter's level, unless that was at fault.
struct Site<'r, 'a> {
    reader: &'r Reader<'a>,
    level: Option<&'r Level>,
}

impl<'a> Site<'_, 'a> {
    fn middle(&self) -> Vec3 {
        self.level.map_or(Vec3::ZERO, |level| level.nearest(Vec3::ZERO).position)
    }

    fn place(&self, line: &mut Fields<'a>) -> Option<Vec3> {
        let values = line.rest();
        crate::level::place(self.reader.cx, self.level?, line.span(), values)
    }

    /// Reads the setting `key`, which may be given once and has settings of its own.
    fn block<T>(
        &self,
        fields: &mut Fields<'a>,
        key: &'a str,
        read: impl FnOnce(&mut Fields<'a>) -> T,
    ) -> Option<T> {
        let mut line = self.reader.cx.fields(fields.one(key)?);
        let value = read(&mut line);
        line.finish();
        Some(value)
    }

    fn entrances(&self, fields: &mut Fields<'a>) -> Vec<Vec3> {
        let lines = fields.each("entrance", |line| self.place(line));
        lines.into_iter().map(|(_, at)| at).collect()
    }

    fn spawns(&self, fields: &mut Fields<'a>) -> Vec<Spawn> {
        let reader = self.reader;
        let spawns = fields.each("spawn", |line| {
            let kind = line.arg("a kind of enemy", named("enemy", &reader.names.kinds));
            let at = reader.keyed(line, "at", |at| Some(((), self.place(at)?)));
            let at = at.into_values().next().unwrap_or(self.middle());
            let count = line.get_or("count", whole(0..=MAX_ENEMIES as i64), "1");
            let share = line.get_or("per-player", RATIO.within(0, 64), "0");
            let per_player = ((i64::from(share.0) * 100 + (1 << 15)) >> 16) as u16;
            let is_group = count > 1 || per_player > 0;
            let radius =
                line.get_or("radius", LENGTH.within(0, 2048), if is_group { "3" } else { "0" });
            let respawn = line.get_or("respawn", wait(), "none");
            Some(Spawn { kind: kind?, count, per_player, at, radius, respawn })
        });
        spawns.into_iter().map(|(_, spawn)| spawn).collect()
    }

    /// A beat that names no condition waits for `usual`.
    fn beat(&self, line: &mut Fields<'a>, usual: Trigger) -> Beat {
        let mut when = self.triggers(line);
        if when.is_empty() {
            when.push(usual);
        }
        Beat {
            when,
            timeout: line.get_or("timeout", wait(), "none"),
            delay: line.get_or("delay", ticks(0..=MAX_WAIT), "0"),
            gates: self.gates(line),
            entrances: self.entrances(line),
            spawns: self.spawns(line),
        }
    }

    fn triggers(&self, line: &mut Fields<'a>) -> Vec<Trigger> {
        let area = |name: &str| {
            let Some(level) = self.level else { return Ok(0) };
            let known = || level.areas().iter().map(|area| area.name.as_str());
            let found = known().position(|known| known == name);
            found.map(|at| at as u16).ok_or_else(|| Problem::unknown("area", name, known()))
        };
        let variable = |name: &str| {
            let known = || self.reader.cx.declarations.all("room-variable").map(Node::title);
            let found = known().position(|known| known == name);
            let found = found.map(|at| RoomVariableId(at as u8));
            found.ok_or_else(|| Problem::unknown("room-variable", name, known()))
        };
        let least = line.get("at-least", number);
        if least.is_some() {
            line.require("variable");
        }
        let triggers = [
            line.get("players", whole(1..=255)).map(Trigger::Players),
            line.get("enters", area).map(Trigger::Enters),
            line.get("gathered", area).map(Trigger::Gathered),
            line.get("hurt", flag).and_then(|hurt| hurt.then_some(Trigger::Hurt)),
            line.get("remaining", whole(0..=0xffff)).map(Trigger::Remaining),
            line.get("slain", named("enemy", &self.reader.names.kinds)).map(Trigger::Slain),
            (line.get("variable", variable))
                .map(|variable| Trigger::Variable(variable, least.unwrap_or(Number::ONE))),
            line.get("after", ticks(0..=MAX_WAIT)).map(Trigger::After),
        ];
        triggers.into_iter().flatten().collect()
    }

    fn gates(&self, line: &mut Fields<'a>) -> Vec<(GateId, bool)> {
        let mut gates = BTreeMap::new();
        for (key, closed) in [("open", false), ("close", true)] {
            let lines = line.each(key, |line| match self.level {
                Some(level) => line.arg("a gate", named("gate", level.gates())),
                None => line.next_arg().and(None),
            });
            for (span, gate) in lines {
                if gates.insert(gate, closed).is_some() {
                    let problem = Problem::new("this gate is moved twice at once", "keep one");
                    self.reader.cx.error(span, problem);
                }
            }
        }
        gates.into_iter().collect()
    }
}
