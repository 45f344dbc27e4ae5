//! The room, and the order of its tick.

use std::collections::{BTreeMap, VecDeque};

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::control::{Authority, CloseReason};
use aggro_protocol::item::{Closure, Item, News};
use aggro_protocol::pose::Pose;
use aggro_sim::agent::Agent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::tick::{Tick, ticks_from_ms};
use aggro_sim::timeline::{AgentSet, Event, Stimulus};

use crate::audit::Note;
use crate::consequences::Source;
use crate::crossfire::Followed;
use crate::director::Director;
use crate::feed::{Feed, Offence};
use crate::lease::Lease;
use crate::link::LinkId;
use crate::mirror::Desync;
use crate::record::{Call, Recorder};
use crate::rewind::Past;
use crate::seat::Seat;
use crate::settings::Settings;
use crate::status::Counters;

/// Ticks between new dice for a master's enemies.
const REKEY_TICKS: u32 = ticks_from_ms(10_000);

/// What a room asks of its transport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Datagram(LinkId, Vec<u8>),
    Close(LinkId, CloseReason),
}

/// One fight.
///
/// Sixty times a second, hand it every datagram that has arrived, call [`tick`](Room::tick), and
/// take all that [`poll_output`](Room::poll_output) gives. A driver that has fallen behind must
/// still hand over datagrams between ticks, or the room takes its own delay for its players'.
pub struct Room {
    pub(crate) stage: Stage,
    pub(crate) settings: Settings,
    pub(crate) tick: Tick,
    pub(crate) dice: Dice,
    /// In order of id.
    pub(crate) seats: Vec<Seat>,
    /// The server's own timeline.
    pub(crate) own: AgentSet,
    pub(crate) leases: BTreeMap<EnemyId, Lease>,
    pub(crate) director: Director,
    pub(crate) crossfire: Vec<Followed>,
    /// Every body as of the last snapshot, in order of id.
    pub(crate) poses: Vec<Pose>,
    pub(crate) past: Past,
    pub(crate) feed: Feed,
    pub(crate) recorder: Recorder,
    pub(crate) counters: Counters,
    pub(crate) outputs: VecDeque<Output>,
    pub(crate) next_player: u32,
    pub(crate) next_enemy: u32,
    pub(crate) next_link: u32,
    /// When the server's own timeline is next told of the rest of the room.
    pub(crate) world_due: Tick,
    /// Kept only for a simulator.
    pub(crate) notes: Option<Vec<Note>>,
    /// Reused by each step.
    events: Vec<Event>,
}

impl Room {
    pub fn new(stage: Stage, settings: Settings) -> Room {
        let mut room = Room {
            tick: settings.first_tick,
            dice: Dice::new(settings.seed),
            seats: Vec::new(),
            own: AgentSet::new(settings.authority == Authority::Target),
            leases: BTreeMap::new(),
            director: Director::default(),
            crossfire: Vec::new(),
            poses: Vec::new(),
            past: Past::default(),
            feed: Feed::new(settings.kept_events),
            recorder: Recorder::new(&stage, &settings),
            counters: Counters::default(),
            outputs: VecDeque::new(),
            next_player: 0,
            next_enemy: 0,
            next_link: 0,
            world_due: Tick(0),
            notes: None,
            events: Vec::new(),
            stage,
            settings,
        };
        room.begin_encounter();
        room
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The last tick lived.
    pub fn now(&self) -> Tick {
        self.tick
    }

    pub fn feed(&self) -> &Feed {
        &self.feed
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// Whether no player is here or expected back.
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub fn tick(&mut self) {
        self.note_call(|| Call::Tick);
        self.tick = self.tick + 1;
        let mut events = std::mem::take(&mut self.events);
        self.own.step(&self.stage, self.tick, &mut events);
        self.release_own(&mut events);
        self.absorb(Source::Server, &mut events);
        for seat in 0..self.seats.len() {
            self.run_mirror(seat, &mut events);
        }
        self.events = events;

        self.check_presence();
        self.direct();
        self.rekey();
        let is_snapshot = self.tick.0.is_multiple_of(SNAPSHOT_TICKS);
        if is_snapshot {
            self.gather_poses();
        }
        self.refresh_worlds(is_snapshot);
        if is_snapshot {
            self.send_snapshots();
        }
        self.note_outcome();
    }

    fn run_mirror(&mut self, seat: usize, events: &mut Vec<Event>) {
        while let Some((frame, desync)) = (self.seats[seat].mirror_mut())
            .and_then(|mirror| mirror.step(&self.stage, self.tick, events))
        {
            self.note_frame(seat);
            self.absorb(Source::Mirror { seat, view: frame.view }, events);
            if let Some(Desync { tick, claimed, actual }) = desync {
                let (player, epoch) = (&self.seats[seat].name, self.seats[seat].epoch.0);
                tracing::warn!(?player, epoch, %tick, ?claimed, ?actual, "desync");
                let forged = claimed.verdicts != actual.verdicts;
                self.flag(seat, if forged { Offence::Verdict } else { Offence::Checksum });
                self.close(seat, Closure::Desync);
            }
        }
    }

    fn rekey(&mut self) {
        for seat in &mut self.seats {
            let is_due = self.tick.0.wrapping_add(seat.id.0).is_multiple_of(REKEY_TICKS);
            if is_due && seat.mirror().is_some_and(|mirror| !mirror.timeline.agents().is_empty()) {
                seat.issue(Stimulus::Rekey(self.dice.key()), self.tick);
            }
        }
    }

    pub(crate) fn seat_of(&self, player: PlayerId) -> Option<usize> {
        self.seats.binary_search_by_key(&player, |seat| seat.id).ok()
    }

    /// Every server-side timeline's enemies, with their master.
    pub fn agent_sets(&self) -> impl Iterator<Item = (Option<PlayerId>, &AgentSet)> {
        let mirrors = self.seats.iter().filter_map(|seat| Some((seat.id, seat.mirror()?)));
        let mastered = mirrors.map(|(player, mirror)| (Some(player), mirror.timeline.agents()));
        std::iter::once((None, &self.own)).chain(mastered)
    }

    /// An enemy as the server last computed it, on whichever timeline.
    pub fn agent(&self, enemy: EnemyId) -> Option<&Agent> {
        match self.leases.get(&enemy)?.master {
            None => self.own.get(enemy),
            Some(master) => {
                self.seats[self.seat_of(master)?].mirror()?.timeline.agents().get(enemy)
            }
        }
    }

    /// Starts or stops recording an enemy's decisions, for `brain::explain`. It changes no state.
    pub fn trace(&mut self, enemy: EnemyId, on: bool) {
        self.own.trace(enemy, on);
        for mirror in self.seats.iter_mut().filter_map(Seat::mirror_mut) {
            mirror.timeline.trace(enemy, on);
        }
    }

    pub(crate) fn announce(&mut self, news: News) {
        let item = Item::News(news);
        self.seats.iter_mut().for_each(|seat| seat.tell(&item));
    }
}
