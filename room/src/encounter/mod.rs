//! The encounter: its start, its waves, its victory, and its reset after a wipe.

mod alarm;
mod beats;
mod effects;
mod items;
mod pacing;
mod party;
mod postings;
mod roster;
mod save;
mod spawning;
mod triggers;

use aggro_protocol::item::{Item, News};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::PlayerOrder;
pub(crate) use alarm::spread_word;
pub(crate) use effects::{move_gate, set_variable};
use items::Items;
pub(crate) use party::raise_allies;
pub(crate) use roster::Origin;
use roster::Roster;
pub(crate) use save::SavedEncounter;
use serde::{Deserialize, Serialize};
pub(crate) use spawning::{free_places, scatter};

use crate::context::Context;
use crate::feed::Happening;
use crate::timelines::Timelines;
use crate::work::Job;

/// How far an encounter has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    #[default]
    Waiting,
    Fighting,
    Won,
    Wiped,
}

/// Runs the encounter.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Director {
    attempt: Attempt,
    /// Ids count up, and no reset reuses one.
    next_enemy: u32,
}

/// One try at the encounter: everything that a reset forgets.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Attempt {
    /// Beats that have happened: the start, and then the waves.
    beats: u16,
    next: Countdown,
    win: Countdown,
    /// `Won` or `Wiped`.
    ending: Option<Progress>,
    reset_at: Option<Tick>,
    entrances: Vec<Vec3>,
    roster: Roster,
    respawns: party::Respawns,
    /// Whether a player has damaged a foe.
    hurt: bool,
    items: Items,
    pace: pacing::Pace,
    postings: postings::Postings,
    /// Since when every player has been dead.
    lost_since: Option<Tick>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Countdown {
    waiting_since: Tick,
    /// When the beat happens, once its triggers have set it off.
    due: Option<Tick>,
}

impl Director {
    pub fn progress(&self) -> Progress {
        let running = if self.attempt.beats == 0 { Progress::Waiting } else { Progress::Fighting };
        self.attempt.ending.unwrap_or(running)
    }

    /// How many waves have come.
    pub fn wave(&self) -> u16 {
        self.attempt.beats.saturating_sub(1)
    }

    /// The part of the room's checksum that is the director's.
    pub fn state(&self) -> &impl Serialize {
        &self.attempt
    }

    /// The director of an image, ready to go on.
    pub fn resumed(mut self) -> Director {
        self.attempt.roster.count_adds();
        self
    }

    /// Sets the encounter up, and puts every player at an entrance.
    pub fn begin(&mut self, timelines: &mut Timelines, cx: &mut Context) {
        let (stage, world) = (&cx.stage, timelines.leases.change_world());
        let next = Countdown { waiting_since: cx.now, due: None };
        let entrances = stage.encounter().entrances.clone();
        self.attempt = Attempt { next, entrances, ..Attempt::default() };
        world.gates = stage.level().initial_gates();
        world.variables = stage.content().brains.initial_variables();
        world.taken.clear();
        if let Some(pacing) = &stage.encounter().pacing {
            self.attempt.roster.add_reserves(&pacing.spawns, stage.content());
        }
        self.attempt.roster.add_groups(&stage.encounter().spawns, stage.content());
        self.scale_to_party(timelines, cx);
        self.spawn_due(timelines, cx);
        timelines.connections.forget_departed_bodies();
        for seat in timelines.connections.seats() {
            let respawn = PlayerOrder::Respawn(self.entrance(seat.id(), cx));
            cx.work.push(Job::OrderPlayer(seat.id(), respawn));
        }
    }

    /// Queues the end of every enemy, and then a new beginning.
    pub fn reset(&self, timelines: &mut Timelines, cx: &mut Context) {
        timelines.broadcast(Happening::Reset, News::Reset, cx);
        cx.work.extend(self.attempt.roster.all().map(Job::Despawn));
        cx.work.push(Job::Restart);
    }

    pub fn reset_if_due(&self, timelines: &mut Timelines, cx: &mut Context) {
        if self.attempt.reset_at.is_some_and(|at| at <= cx.now) {
            self.reset(timelines, cx);
        }
    }

    /// Whether this enemy belongs to the fight. One that has been despawned does not, though it may
    /// still be on a timeline.
    pub fn is_enlisted(&self, enemy: EnemyId) -> bool {
        self.attempt.roster.has(enemy)
    }

    /// A player has damaged this enemy.
    pub fn note_hurt(&mut self, enemy: EnemyId) {
        self.attempt.hurt |= self.attempt.roster.is_foe(enemy);
    }

    pub fn note_death(&mut self, body: BodyId, timelines: &mut Timelines, cx: &Context) {
        match body {
            BodyId::Player(player) => {
                timelines.leases.outdate_worlds();
                self.await_respawn(player, cx);
            }
            BodyId::Enemy(enemy) => {
                self.attempt.roster.note_death(enemy);
                self.attempt.items.release_all_of(enemy);
            }
        }
    }

    /// Tells a player who has just connected how the fight stands.
    pub fn brief(&self, player: PlayerId, timelines: &mut Timelines, cx: &Context) {
        let news = self.briefing(timelines, cx);
        if let Some(seat) = timelines.connections.seat_mut(player) {
            news.into_iter().for_each(|news| seat.tell(&Item::News(news)));
        }
    }

    /// The news that brings a new connection up to date.
    pub fn briefing(&self, timelines: &Timelines, cx: &Context) -> Vec<News> {
        let mut news = Vec::new();
        news.extend((self.attempt.beats > 0).then_some(News::Started));
        news.extend((self.wave() > 0).then_some(News::Wave(self.wave())));
        for agent in self.attempt.roster.living().filter_map(|enemy| timelines.agent(enemy)) {
            let phases = &agent.brain_data(cx.stage.content()).phases;
            let phase = Some(usize::from(agent.brain.phase())).filter(|phase| *phase > 0);
            let phase = phase.and_then(|phase| phases.get(phase));
            news.extend(phase.map(|phase| News::Phase(agent.id, phase.name.clone())));
        }
        let won = |ending| if ending == Progress::Won { News::Won } else { News::Wiped };
        news.extend(self.attempt.ending.map(won));
        news
    }
}
