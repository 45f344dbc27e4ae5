//! One player's place in a room, which outlives their timelines and their connections.

use std::collections::VecDeque;

use aggro_protocol::item::{Closure, Epoch, Item};
use aggro_sim::id::PlayerId;
use aggro_sim::level::Gates;
use aggro_sim::player::Player;
use aggro_sim::tick::{TICKS_PER_SECOND, Tick, ticks_from_ms};
use aggro_sim::timeline::Stimulus;

use crate::hazards::Watched;
use crate::link::Link;
use crate::mirror::Mirror;
use crate::orders::Withheld;
use crate::rewind::Landed;
use crate::settings::MAX_STALL_TICKS;

/// Stalls under attack that a player is forgiven in [`BUDGET_TICKS`].
const STALL_BUDGET: usize = 3;
const BUDGET_TICKS: u32 = ticks_from_ms(60_000);
/// How long a burst of loss widens the stall limit.
const BURST_MEMORY: u32 = ticks_from_ms(120_000);

pub(crate) enum Presence {
    Present(Box<Mirror>),
    /// Not targeted, harmed or harming. The client has been offered a reset to this state.
    Absent {
        player: Box<Player>,
        since: Tick,
    },
}

pub(crate) struct Seat {
    pub id: PlayerId,
    pub name: String,
    pub identity: [u8; 32],
    pub epoch: Epoch,
    /// A client that has a later snapshot than this knows of the epoch.
    pub offered_after: Option<Tick>,
    pub presence: Presence,
    pub link: Option<Link>,
    pub stalls: Stalls,
    pub watched: Vec<Watched>,
    pub landed: Landed,
    pub withheld: Withheld,
    /// When its timeline is next told of the rest of the room.
    pub world_due: Tick,
    pub offences: u32,
    /// Its offences are reported in the feed again from this tick.
    pub quiet_until: Tick,
}

impl Seat {
    pub fn mirror(&self) -> Option<&Mirror> {
        match &self.presence {
            Presence::Present(mirror) => Some(mirror),
            Presence::Absent { .. } => None,
        }
    }

    pub fn mirror_mut(&mut self) -> Option<&mut Mirror> {
        match &mut self.presence {
            Presence::Present(mirror) => Some(mirror),
            Presence::Absent { .. } => None,
        }
    }

    pub fn player(&self) -> &Player {
        match &self.presence {
            Presence::Present(mirror) => mirror.timeline.player(),
            Presence::Absent { player, .. } => player,
        }
    }

    /// Whether enemies can see and target the player.
    pub fn is_in_play(&self) -> bool {
        self.mirror().is_some() && self.player().body.is_alive()
    }

    pub fn tell(&mut self, item: &Item) {
        if let Some(link) = &mut self.link {
            link.push(item);
        }
    }

    /// Does nothing to an absent player, who has no timeline.
    pub fn issue(&mut self, stimulus: Stimulus, now: Tick) {
        self.issue_shared(stimulus, &mut Vec::new(), now);
    }

    /// For a stimulus that many are issued. `encoded` starts empty, and keeps its bytes for the next.
    pub fn issue_shared(&mut self, stimulus: Stimulus, encoded: &mut Vec<u8>, now: Tick) {
        let Presence::Present(mirror) = &mut self.presence else { return };
        let item = Item::Stimulus(stimulus);
        if let Some(link) = &mut self.link {
            if encoded.is_empty() {
                item.encode(encoded);
            }
            link.push_encoded(encoded);
        }
        if let Item::Stimulus(stimulus) = item {
            mirror.issue(stimulus, now);
        }
    }

    /// Offers an absent player a new timeline.
    pub fn offer_reset(&mut self, cause: Option<Closure>, gates: Gates) {
        if let Presence::Absent { player, .. } = &mut self.presence {
            player.gates = gates;
        }
        self.epoch = self.epoch.next();
        self.offered_after = self.link.as_ref().and_then(Link::newest);
        let player = Box::new(self.player().clone());
        self.tell(&Item::Reset { epoch: self.epoch, player, cause });
    }
}

/// What a player's link has shown of itself.
#[derive(Default)]
pub(crate) struct Stalls {
    /// When a packet last brought new frames.
    progress: Option<Tick>,
    /// The longest recent gap between such packets, and when it ended.
    burst: (u32, Tick),
    /// The latest stalls, and the latest under attack.
    all: VecDeque<Tick>,
    under_attack: VecDeque<Tick>,
    quiet_until: Tick,
}

impl Stalls {
    pub fn note_progress(&mut self, now: Tick) {
        let gap = self.progress.replace(now).map_or(0, |before| now.since(before));
        // A longer gap is an outage, which no limit would have ridden out.
        if gap <= MAX_STALL_TICKS && gap >= self.recent_gap(now) {
            self.burst = (gap, now);
        }
    }

    fn recent_gap(&self, now: Tick) -> u32 {
        if now.since(self.burst.1) < BURST_MEMORY { self.burst.0 } else { 0 }
    }

    pub fn limit(&self, configured: u32, now: Tick) -> u32 {
        configured.max(self.recent_gap(now) * 3 / 2).clamp(1, MAX_STALL_TICKS)
    }

    /// Counts a stall under attack, and says whether it is past the budget.
    pub fn spend(&mut self, now: Tick) -> bool {
        exceeds_budget(&mut self.under_attack, now)
    }

    /// Counts any stall, and says whether there have been more than the budget. It says so at most
    /// once a second.
    pub fn is_worth_reporting(&mut self, now: Tick) -> bool {
        let is_due = exceeds_budget(&mut self.all, now) && self.quiet_until <= now;
        if is_due {
            self.quiet_until = now + TICKS_PER_SECOND;
        }
        is_due
    }
}

fn exceeds_budget(stalls: &mut VecDeque<Tick>, now: Tick) -> bool {
    stalls.retain(|then| now.since(*then) < BUDGET_TICKS);
    stalls.push_back(now);
    stalls.len() > STALL_BUDGET && stalls.pop_front().is_some()
}
