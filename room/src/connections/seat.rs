//! One player's place in a room, which outlives their timelines and their connections.

use aggro_protocol::item::{Closure, Epoch, Item, MAX_BACKLOG};
use aggro_protocol::pose::Row;
use aggro_sim::agent::Agent;
use aggro_sim::content::Content;
use aggro_sim::hazard::Hazard;
use aggro_sim::id::{EnemyId, PlayerId};
use aggro_sim::level::Gates;
use aggro_sim::player::Player;
use aggro_sim::scene::MasterBody;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{AgentSet, EnemyOrder, MAX_HELD_SHOTS, Stimulus, Timeline};

use super::conduct::Conduct;
use super::link::Link;
use super::mail::Mailbox;
use super::mirror::{MAX_LEAD, Mirror};
use super::orders::Withheld;
use super::stalls::Stalls;
use crate::context::Context;
use crate::settings::MAX_STALL_TICKS;
use crate::work::Emitter;

pub(super) enum Presence {
    Present(Box<Mirror>),
    /// Not targeted, harmed or harming. The client has been offered a reset to this state.
    Absent {
        player: Box<Player>,
        since: Tick,
    },
}

pub(crate) struct Seat {
    pub(super) id: PlayerId,
    pub(super) name: String,
    pub(super) identity: [u8; 32],
    pub(super) epoch: Epoch,
    /// A client that has a later snapshot than this knows of the epoch.
    pub(super) offered_after: Option<Tick>,
    pub(super) presence: Presence,
    /// A player who was in play in a save stays in their enemies' sight until this tick, or until
    /// they are back.
    pub(super) awaited_until: Tick,
    pub(super) link: Option<Link>,
    /// Whether a pack's test plays this player, with no client and no connection.
    pub(super) is_scripted: bool,
    pub(super) stalls: Stalls,
    pub(super) withheld: Withheld,
    pub(super) conduct: Conduct,
    pub(super) mailbox: Mailbox,
}

impl Seat {
    /// The seat of a player who is absent until their first frame.
    pub(super) fn new(player: Player, name: String, identity: [u8; 32], now: Tick) -> Seat {
        Seat {
            id: player.id,
            name,
            identity,
            epoch: Epoch::default(),
            offered_after: None,
            presence: Presence::Absent { player: Box::new(player), since: now },
            awaited_until: Tick(0),
            link: None,
            is_scripted: false,
            stalls: Stalls::default(),
            withheld: Withheld::default(),
            conduct: Conduct::default(),
            mailbox: Mailbox::default(),
        }
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    pub(super) fn mirror(&self) -> Option<&Mirror> {
        match &self.presence {
            Presence::Present(mirror) => Some(mirror),
            Presence::Absent { .. } => None,
        }
    }

    pub(super) fn mirror_mut(&mut self) -> Option<&mut Mirror> {
        match &mut self.presence {
            Presence::Present(mirror) => Some(mirror),
            Presence::Absent { .. } => None,
        }
    }

    /// The server's copy of the player's timeline, while they are present.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.mirror().map(|mirror| &mirror.timeline)
    }

    /// The enemies that the player masters, while they are present.
    pub fn agents(&self) -> Option<&AgentSet> {
        self.timeline().map(Timeline::agents)
    }

    pub fn player(&self) -> &Player {
        match &self.presence {
            Presence::Present(mirror) => mirror.timeline.player(),
            Presence::Absent { player, .. } => player,
        }
    }

    /// Whether a client plays this seat. A client has a screen, and can read its enemies' dice.
    pub fn has_client(&self) -> bool {
        !self.is_scripted
    }

    pub fn is_present(&self) -> bool {
        self.mirror().is_some()
    }

    /// Whether the player is present, on a timeline that began no later than `tick`. Their screen may
    /// have shown an earlier tick on a timeline that was closed.
    pub fn is_present_since(&self, tick: Tick) -> bool {
        self.mirror().is_some_and(|mirror| mirror.first <= tick)
    }

    /// Whether enemies can see and target the player.
    pub fn is_in_play(&self) -> bool {
        self.is_present() && self.player().body.is_alive()
    }

    /// The player's body as enemies perceive it, while they are present or awaited.
    pub fn perceived(&self, content: &Content, now: Tick) -> Option<MasterBody> {
        let awaited = || (now < self.awaited_until).then(|| self.player().as_master(content));
        self.timeline().map(|timeline| timeline.body(content)).or_else(awaited)
    }

    /// The bytes of items that are unsent, newly sent or overdue, if anything can reach the player.
    /// Whatever can wait does so while this is high.
    pub fn load(&self) -> Option<usize> {
        self.link.as_ref().map(|link| link.items.load()).or(self.is_scripted.then_some(0))
    }

    /// What the player's latest snapshot showed, in order of id.
    pub fn shown(&self) -> &[Row] {
        self.link.as_ref().map_or(&[], Link::shown)
    }

    /// When a packet last arrived on the player's connection.
    pub fn last_heard(&self) -> Option<Tick> {
        self.link.as_ref().map(|link| link.heard)
    }

    /// In ticks, up to the longest that a client plays at.
    pub fn round_trip(&self) -> u32 {
        self.link.as_ref().map_or(0, Link::round_trip)
    }

    pub fn round_trip_ms(&self) -> Option<u32> {
        self.link.as_ref().map(Link::round_trip_ms)
    }

    /// The offset that the connection's item stream has reached.
    pub fn stream_offset(&self) -> Option<u64> {
        self.link.as_ref().map(|link| link.items.sent())
    }

    pub fn tell(&mut self, item: &Item) {
        if let Some(link) = &mut self.link {
            link.push(item);
        }
    }

    /// Gives a stimulus to the client and its mirror. An absent player has no timeline to take it.
    pub fn issue(&mut self, stimulus: Stimulus, now: Tick) {
        self.issue_with(stimulus, now, Link::push);
    }

    /// Issues a hazard that many players get. `encoded` starts empty, and keeps the item's bytes for
    /// the next seat.
    pub fn issue_hazard(&mut self, hazard: Hazard, encoded: &mut Vec<u8>, now: Tick) {
        self.issue_with(Stimulus::Hazard(hazard), now, |link, item| {
            link.push_shared(item, encoded)
        });
    }

    fn issue_with(&mut self, stimulus: Stimulus, now: Tick, send: impl FnOnce(&mut Link, &Item)) {
        let Presence::Present(mirror) = &mut self.presence else { return };
        let item = Item::Stimulus(stimulus);
        if let Some(link) = &mut self.link {
            send(link, &item);
        }
        if let Item::Stimulus(stimulus) = item {
            mirror.issue(stimulus, now);
        }
    }

    /// Sends the client an enemy, and puts it on the mirror at once so that observers see no pause.
    pub fn grant(&mut self, agent: Agent, cx: &mut Context) {
        self.issue(Stimulus::Grant(Box::new(agent.clone())), cx.now);
        if let Some(Mirror { timeline, .. }) = self.mirror_mut() {
            cx.work.gather(Emitter::Server, |events| timeline.adopt(&cx.stage, agent, events));
        }
    }

    /// Takes back the orders that the mirror has not applied, for an enemy that has left it.
    pub fn recall(&mut self, enemy: EnemyId) -> Vec<EnemyOrder> {
        self.mirror_mut().map(|mirror| mirror.recall(enemy)).unwrap_or_default()
    }

    pub fn trace(&mut self, enemy: EnemyId, on: bool) {
        if let Some(mirror) = self.mirror_mut() {
            mirror.timeline.trace(enemy, on);
        }
    }

    /// Offers an absent player a new timeline.
    pub(super) fn offer_reset(&mut self, cause: Option<Closure>, gates: Gates) {
        if let Presence::Absent { player, .. } = &mut self.presence {
            player.gates = gates;
        }
        self.epoch = self.epoch.next();
        self.offered_after = self.link.as_ref().and_then(Link::newest);
        let player = Box::new(self.player().clone());
        self.tell(&Item::Reset { epoch: self.epoch, player, cause });
    }

    /// What each of the seat's queues holds, its size and its bound.
    pub fn queues(&self) -> [(&'static str, usize, usize); 4] {
        let of = |size: fn(&Mirror) -> usize| self.mirror().map_or(0, size);
        let frames = of(|mirror| mirror.newest_frame().since(mirror.timeline.tick()) as usize);
        [
            // The item that overruns a backlog is kept whole.
            (
                "bytes in a backlog",
                self.link.as_ref().map_or(0, |it| it.items.backlog()),
                2 * MAX_BACKLOG,
            ),
            ("frames waiting", frames, (MAX_LEAD + 3 * MAX_STALL_TICKS) as usize),
            ("stimuli unapplied", of(|mirror| mirror.unapplied().count()), MAX_BACKLOG),
            ("shots on a timeline", of(|it| it.timeline.dangers().shots().len()), MAX_HELD_SHOTS),
        ]
    }
}
