//! Encounters: a level, where players enter it, what spawns there, and the beats of the fight.

use std::collections::BTreeMap;

use aggro_sim::brain::RoomVariableId;
use aggro_sim::content::{Beat, Encounter, Hiding, Pacing, Scaling, Spawn, Trigger, Win, Wipe};
use aggro_sim::id::{LevelId, Named, Table};
use aggro_sim::level::{GateId, Level};
use aggro_sim::math::{Len, Vec3};

use super::Reader;
use crate::reading::Settings;
use crate::report::{Problem, Span};
use crate::schema::blocks::encounters::{
    beat, close, director, encounter, ending, entrance, gate_change, open, per_player, spawn,
    start, wave, win, wipe,
};
use crate::syntax::Value;

/// How far the enemies of one spawn are scattered, if there can be several and it does not say.
const GROUP_RADIUS: Len = Len::metres(3);

pub(super) fn read<'a>(
    reader: &Reader<'a>,
    levels: &Table<LevelId, Level>,
    settings: &mut Settings<'a>,
) -> Encounter {
    let id = match settings.value(&encounter::LEVEL) {
        None if levels.rows().len() == 1 => Some(LevelId(0)),
        _ => {
            settings.require(&encounter::LEVEL);
            settings.get(encounter::LEVEL.among(levels))
        }
    };
    let lines = LineReader { reader, level: id.and_then(|id| levels.get(id)) };
    let mut entrances = lines.entrances(settings);
    if entrances.is_empty() {
        entrances.push(lines.middle());
    }
    let cleared = Trigger::Remaining(0);
    let waves = settings.each(&wave::BLOCK, |line| Some(lines.beat(line, cleared)));
    let mut encounter = Encounter {
        name: settings.node().title().to_owned(),
        level: id.unwrap_or_default(),
        entrances,
        per_player: settings.one_or_empty(&per_player::BLOCK, |line| Scaling {
            health: line.get(per_player::HEALTH),
            damage: line.get(per_player::DAMAGE),
        }),
        start: settings.one_or_empty(&start::BLOCK, |line| lines.beat(line, Trigger::Players(1))),
        player_respawn: settings.get(encounter::PLAYER_RESPAWN),
        attack_slots: settings.get(encounter::ATTACK_SLOTS),
        spawns: lines.spawns(settings),
        waves: waves.into_iter().map(|(_, wave)| wave).collect(),
        win: settings.one(&win::BLOCK, |line| Win {
            beat: lines.beat(line, cleared),
            reset: line.get(ending::RESET),
        }),
        wipe: settings.one(&wipe::BLOCK, |line| Wipe {
            reset: line.get(ending::RESET),
            after: Some(line.get(wipe::AFTER)).filter(|ticks| *ticks > 0),
        }),
        max_adds: settings.get(encounter::MAX_ADDS),
        pacing: None,
    };
    if encounter.win.is_none() && encounter.all_spawns().next().is_some() {
        let beat = Beat { when: vec![cleared], ..Beat::default() };
        encounter.win = Some(Win { beat, reset: ending::RESET.default() });
    }
    // The director's spawns never run out, so they are no reason for a `win`.
    encounter.pacing = settings.one(&director::BLOCK, |line| Pacing {
        peak: line.get(director::PEAK),
        calm: line.get(director::CALM),
        rest: line.get(director::REST),
        every: line.get(director::EVERY),
        most: line.get(director::MOST),
        spawns: lines.spawns(line),
    });
    if encounter.player_respawn.is_none() {
        encounter.wipe.get_or_insert(Wipe { reset: ending::RESET.default(), after: None });
    }
    encounter
}

/// A spawn's count, its hundredths of an enemy for each player, and how far they are scattered.
pub fn group(line: &mut Settings) -> (u16, u16, Len) {
    let (count, share) = (line.get(spawn::COUNT), line.get(spawn::PER_PLAYER));
    let per_player = ((i64::from(share.0) * 100 + (1 << 15)) >> 16) as u16;
    let usual = if count > 1 || per_player > 0 { GROUP_RADIUS } else { Len::ZERO };
    (count, per_player, line.get(spawn::RADIUS).unwrap_or(usual))
}

/// Reads the lines of an encounter that refer to its level. There is none if that was at fault.
struct LineReader<'r, 'a> {
    reader: &'r Reader<'a>,
    level: Option<&'r Level>,
}

impl<'a> LineReader<'_, 'a> {
    fn middle(&self) -> Vec3 {
        self.level.map_or(Vec3::ZERO, |level| level.nearest(Vec3::ZERO).position)
    }

    fn place(&self, (span, values): (Span, &[Value])) -> Option<Vec3> {
        crate::level::place(self.reader.cx, self.level?, span, values)
    }

    /// The place of `name` in one of the level's lists.
    fn in_level<T: Named>(
        &self,
        what: &str,
        name: &str,
        list: fn(&Level) -> &[T],
    ) -> Result<u16, Problem> {
        let Some(level) = self.level else { return Ok(0) };
        let known = || list(level).iter().map(Named::name);
        let found = known().position(|known| known == name);
        found.map(|at| at as u16).ok_or_else(|| Problem::unknown(what, name, known()))
    }

    fn entrances(&self, parent: &mut Settings<'a>) -> Vec<Vec3> {
        let lines =
            parent.each(&entrance::BLOCK, |line| self.place(line.values(&entrance::PLACE)?));
        lines.into_iter().map(|(_, at)| at).collect()
    }

    fn spawns(&self, parent: &mut Settings<'a>) -> Vec<Spawn> {
        let spawns = parent.each(&spawn::BLOCK, |line| {
            let kind = line.get(spawn::KIND.among(&self.reader.names.kinds));
            let at = line.values(&spawn::AT).and_then(|at| self.place(at));
            let at = at.unwrap_or_else(|| self.middle());
            let (count, per_player, radius) = group(line);
            let respawn = line.get(spawn::RESPAWN);
            let (is_hidden, timeout) = (line.get(spawn::HIDDEN), line.get(spawn::PATIENCE));
            if timeout.is_some() && !is_hidden {
                self.reader
                    .cx
                    .warning(line.span(), "`patience` has no effect without `hidden=yes`");
            }
            let hiding = is_hidden.then_some(Hiding { timeout });
            let squad = line.get(spawn::SQUAD.among(&self.reader.names.squads));
            let route = line.get(
                spawn::ROUTE.read_as(|name: &str| self.in_level("route", name, Level::routes)),
            );
            Some(Spawn {
                kind: kind?,
                count,
                per_player,
                at,
                radius,
                respawn,
                hiding,
                squad,
                route,
            })
        });
        spawns.into_iter().map(|(_, spawn)| spawn).collect()
    }

    /// A beat that names no condition waits for `usual`.
    fn beat(&self, line: &mut Settings<'a>, usual: Trigger) -> Beat {
        let mut when = self.triggers(line);
        if when.is_empty() {
            when.push(usual);
        }
        Beat {
            when,
            timeout: line.get(beat::TIMEOUT),
            delay: line.get(beat::DELAY),
            gates: self.gates(line),
            entrances: self.entrances(line),
            spawns: self.spawns(line),
        }
    }

    fn triggers(&self, line: &mut Settings<'a>) -> Vec<Trigger> {
        let area = |name: &str| self.in_level("area", name, Level::areas);
        let variable = |name: &str| {
            let known = || self.reader.names.room_variables.names();
            let found = known().position(|known| known == name);
            let found = found.map(|at| RoomVariableId(at as u8));
            found.ok_or_else(|| Problem::unknown("room-variable", name, known()))
        };
        let least = line.given(beat::AT_LEAST);
        if least.is_some() {
            line.require(&beat::VARIABLE);
        }
        let least = least.unwrap_or_else(|| beat::AT_LEAST.default());
        let triggers = [
            line.get(beat::PLAYERS).map(Trigger::Players),
            line.get(beat::ENTERS.read_as(area)).map(Trigger::Enters),
            line.get(beat::GATHERED.read_as(area)).map(Trigger::Gathered),
            line.get(beat::HURT).then_some(Trigger::Hurt),
            line.get(beat::REMAINING).map(Trigger::Remaining),
            line.get(beat::SLAIN.among(&self.reader.names.kinds)).map(Trigger::Slain),
            line.get(beat::VARIABLE.read_as(variable)).map(|id| Trigger::Variable(id, least)),
            line.get(beat::AFTER).map(Trigger::After),
        ];
        triggers.into_iter().flatten().collect()
    }

    fn gates(&self, line: &mut Settings<'a>) -> Vec<(GateId, bool)> {
        let mut gates = BTreeMap::new();
        for (block, closed) in [(&*open::BLOCK, false), (&*close::BLOCK, true)] {
            let lines = line.each(block, |line| match self.level {
                Some(level) => line.get(gate_change::GATE.among(level.gates())),
                None => line.value(&gate_change::GATE).and(None),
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
