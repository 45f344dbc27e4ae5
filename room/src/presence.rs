//! How players come, stall, return and go.

use aggro_protocol::control::{Authority, CloseReason, Welcome};
use aggro_protocol::item::{Closure, Epoch, Item, News};
use aggro_protocol::uplink::Uplink;
use aggro_sim::hazard::Hazard;
use aggro_sim::id::{BodyId, PlayerId};
use aggro_sim::pack::UnknownName;
use aggro_sim::player::{Player, Stats};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};
use aggro_sim::timeline::{EnemyOrder, Event, Rules, Stimulus, Timeline};
use serde::{Deserialize, Serialize};

use crate::consequences::Source;
use crate::feed::{Departure, Happening, Offence};
use crate::link::{Link, LinkId};
use crate::mirror::{MAX_LEAD, Mirror};
use crate::record::Call;
use crate::room::{Output, Room};
use crate::seat::{Presence, Seat};
use crate::settings::MAX_STALL_TICKS;

/// The length of a player's name.
pub const MAX_NAME_BYTES: usize = 64;

/// Who asks to join.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// Only an entry with the same name and identity can resume this player. A recording holds it,
    /// so pass the hash of a secret.
    pub identity: [u8; 32],
    /// Without one, the pack's first.
    pub class: Option<String>,
    pub stats: Stats,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JoinError {
    #[error("the room is full: it takes {0} players")]
    Full(usize),
    #[error("the name {0:?} belongs to another player in this room")]
    NameTaken(String),
    #[error("a player's name has 1 to {MAX_NAME_BYTES} bytes, and no control characters")]
    BadName,
    #[error(transparent)]
    Class(#[from] UnknownName),
}

impl Room {
    /// Seats a new player, or resumes one on a new connection. A refusal changes nothing.
    pub fn join(&mut self, entry: &Entry) -> Result<(LinkId, Welcome), JoinError> {
        let seat = match self.seats.iter().position(|seat| seat.name == entry.name) {
            None => self.add_seat(entry)?,
            Some(seat) if self.seats[seat].identity == entry.identity => {
                self.hang_up(seat, Some(CloseReason::Replaced));
                seat
            }
            Some(_) => return Err(JoinError::NameTaken(entry.name.clone())),
        };
        self.note_call(|| Call::Join(Box::new(entry.clone())));
        let id = LinkId(self.next_link);
        self.next_link = self.next_link.wrapping_add(1);
        let mut link = Link::new(id, self.tick);
        for other in &self.seats {
            link.push(&Item::News(News::Joined(other.id, other.name.clone())));
        }
        self.seats[seat].link = Some(link);
        self.seats[seat].offer_reset(None, self.own.world.gates);
        self.brief(seat);
        let welcome = Welcome {
            player: self.seats[seat].id,
            tick: self.tick,
            pack: self.stage.pack().hash(),
            encounter: self.stage.encounter().name.clone(),
            difficulty: self.stage.content().name.clone(),
            authority: self.settings.authority,
            corrects: self.rules().corrects,
        };
        Ok((id, welcome))
    }

    fn add_seat(&mut self, entry: &Entry) -> Result<usize, JoinError> {
        let name = &entry.name;
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
            return Err(JoinError::BadName);
        }
        if self.seats.len() >= self.settings.max_players {
            return Err(JoinError::Full(self.settings.max_players));
        }
        let content = self.stage.content();
        let class = UnknownName::look_up(&content.classes, "class", entry.class.as_deref())?;
        let id = PlayerId(self.next_player);
        self.next_player += 1;
        let player = Box::new(Player::new(content, id, class, entry.stats, self.entrance(id)));
        self.seats.push(Seat {
            id,
            name: name.clone(),
            identity: entry.identity,
            epoch: Epoch::default(),
            offered_after: None,
            presence: Presence::Absent { player, since: self.tick },
            link: None,
            stalls: Default::default(),
            watched: Vec::new(),
            landed: Default::default(),
            withheld: Default::default(),
            world_due: Tick(0),
            offences: 0,
            quiet_until: Tick(0),
        });
        self.announce(News::Joined(id, name.clone()));
        self.feed.push(self.tick, Happening::Joined { player: name.clone() });
        Ok(self.seats.len() - 1)
    }

    /// A conventional server's view of a player differs from the client's by design, so there is
    /// nothing exact to correct against.
    fn rules(&self) -> Rules {
        let corrects = self.settings.corrects && self.settings.authority == Authority::Target;
        Rules { corrects, judges: true }
    }

    fn seat_on(&self, link: LinkId) -> Option<usize> {
        self.seats.iter().position(|seat| seat.link.as_ref().is_some_and(|own| own.id == link))
    }

    /// A malformed datagram ends its sender's connection, and nothing else.
    pub fn handle_datagram(&mut self, link: LinkId, bytes: &[u8]) {
        let Some(seat) = self.seat_on(link) else { return };
        self.note_call(|| Call::datagram(link, bytes));
        let Some(link) = &mut self.seats[seat].link else { return };
        self.counters.bytes_in += bytes.len() as u64;
        match link.receive(bytes, self.tick) {
            Ok(packet) => self.take_frames(seat, &packet),
            Err(malformed) => self.hang_up(seat, Some(malformed.into())),
        }
    }

    fn take_frames(&mut self, index: usize, packet: &Uplink) {
        if packet.epoch != self.seats[index].epoch {
            self.counters.stale_packets += u64::from(!packet.frames.is_empty());
            if !packet.frames.is_empty() && packet.snapshot > self.seats[index].offered_after {
                self.flag(index, Offence::Epoch);
            }
            return;
        }
        self.open(index, packet);
        let (seat, now) = (&mut self.seats[index], self.tick);
        if seat.mirror_mut().is_some_and(|mirror| mirror.accept(packet, now)) {
            seat.stalls.note_progress(now);
        }
        if let Some(offence) = seat.mirror_mut().and_then(|mirror| mirror.offence.take()) {
            self.flag(index, offence);
        }
    }

    /// Starts an absent player's timeline, and its stall clock, at its first frame.
    fn open(&mut self, index: usize, packet: &Uplink) {
        let (rules, now) = (self.rules(), self.tick);
        let seat = &mut self.seats[index];
        let (Presence::Absent { player, since }, Some((first, _)), Some((last, _))) =
            (&seat.presence, packet.frames.first(), packet.frames.last())
        else {
            return;
        };
        if first.tick > now + MAX_LEAD {
            return;
        }
        let limit = self.settings.stall_ticks.map(|limit| seat.stalls.limit(limit, now));
        // No tick is lived twice, and little is lived in hindsight, when nothing can hit back.
        let is_old = first.tick <= *since || now.since(first.tick) > MAX_STALL_TICKS;
        if limit.is_some_and(|limit| is_old || now.since(last.tick) + 1 >= limit) {
            seat.offer_reset(None, self.own.world.gates);
            return self.count_stall(index, Closure::Behind);
        }
        let timeline = Timeline::new(&self.stage, rules, Player::clone(player), first.tick);
        seat.presence = Presence::Present(Box::new(Mirror::new(timeline, &self.settings, now)));
        let player = seat.name.clone();
        self.feed.push(now, Happening::Present { player });
        self.send_world(index);
        self.outdate_worlds();
    }

    /// The connection has ended. The player's place is kept for the grace period.
    pub fn handle_disconnect(&mut self, link: LinkId) {
        if let Some(seat) = self.seat_on(link) {
            self.note_call(|| Call::Disconnect(link));
            self.hang_up(seat, None);
        }
    }

    /// The player has chosen to go.
    pub fn handle_leave(&mut self, link: LinkId) {
        if let Some(seat) = self.seat_on(link) {
            self.note_call(|| Call::Leave(link));
            self.remove(seat, Departure::Quit, None);
        }
    }

    fn hang_up(&mut self, seat: usize, farewell: Option<CloseReason>) {
        if let Some((link, farewell)) = self.seats[seat].link.take().zip(farewell) {
            self.outputs.push_back(Output::Close(link.id, farewell));
        }
        self.close(seat, Closure::Disconnected);
    }

    pub(crate) fn remove(&mut self, seat: usize, reason: Departure, farewell: Option<CloseReason>) {
        self.hang_up(seat, farewell);
        let Seat { id, name, .. } = self.seats.remove(seat);
        self.announce(News::Left(id));
        self.feed.push(self.tick, Happening::Left { player: name, reason });
    }

    /// Closes the timelines that have stalled, and removes the players whose time is up.
    pub(crate) fn check_presence(&mut self) {
        let now = self.tick;
        for index in (0..self.seats.len()).rev() {
            let seat = &self.seats[index];
            if self.settings.kick_after.is_some_and(|most| seat.offences >= most.max(1)) {
                let farewell = CloseReason::Kicked("it broke the rules of the game".to_owned());
                self.remove(index, Departure::Kicked, Some(farewell));
                continue;
            }
            if seat.link.as_ref().is_some_and(Link::is_overrun) {
                self.hang_up(index, Some(CloseReason::Backlog));
                continue;
            }
            let Some(limit) = self.settings.stall_ticks else { continue };
            match &seat.presence {
                Presence::Present(mirror) => {
                    let patience = seat.link.as_ref().map_or(MAX_STALL_TICKS, Link::patience);
                    if let Some(cause) = mirror.stall(now, seat.stalls.limit(limit, now), patience)
                    {
                        self.close(index, cause);
                    }
                }
                Presence::Absent { since, .. }
                    if now.since(*since) >= self.settings.grace_ticks =>
                {
                    self.remove(index, Departure::TimedOut, Some(CloseReason::GraceOver));
                }
                Presence::Absent { .. } => {}
            }
        }
    }

    /// Ends a timeline. Its enemies go to the server as they stand, and its player is absent.
    pub(crate) fn close(&mut self, index: usize, cause: Closure) {
        self.judge_withheld(index);
        let (seat, now) = (&mut self.seats[index], self.tick);
        if seat.mirror().is_none() {
            return;
        }
        let absent = Presence::Absent { player: Box::new(seat.player().clone()), since: now };
        let Presence::Present(mirror) = std::mem::replace(&mut seat.presence, absent) else {
            return;
        };
        let unapplied: Vec<_> = mirror.unapplied().cloned().collect();
        let holder = mirror.timeline.player().held.map(|held| held.by);
        let (mut player, agents) = mirror.timeline.close();
        let (agents, mut events): (Vec<_>, _) = (agents.collect(), Vec::new());
        // Passed on to the next timeline, an order could be put off for ever by stalling again.
        for stimulus in &unapplied {
            if let Stimulus::Player(order) = stimulus {
                order.apply(&mut player, self.stage.content(), now, &mut events);
            }
        }
        seat.presence = Presence::Absent { player: Box::new(player), since: now };
        seat.watched.clear();
        seat.offer_reset(Some(cause), self.own.world.gates);

        let (player, enemies) = (seat.name.clone(), agents.len() as u32);
        tracing::info!(?player, epoch = seat.epoch.0, enemies, "timeline closed: {cause}");
        self.feed.push(now, Happening::Absent { player, cause, enemies });
        if cause != Closure::Desync {
            self.count_stall(index, cause);
        }
        self.counters.count_closure(cause);
        self.counters.takeovers += u64::from(enemies);
        self.outdate_worlds();
        self.refresh_own_world();
        for agent in agents {
            self.take_over(agent);
        }
        if let Some(enemy) = holder {
            self.order_enemy(enemy, EnemyOrder::LetGo);
        }
        for stimulus in unapplied {
            if let Stimulus::Enemy(enemy, order) = stimulus {
                self.reissue(enemy, order);
            }
        }
        self.absorb(Source::Server, &mut events);
    }

    /// Withholding the frame that holds a hit must not make a player immortal, so past the budget
    /// of stalls the attacks under way are judged against their last body.
    fn judge_withheld(&mut self, index: usize) {
        let (stage, seat) = (&self.stage, &mut self.seats[index]);
        let Presence::Present(mirror) = &mut seat.presence else { return };
        let sent = mirror.unapplied().filter_map(|stimulus| match stimulus {
            Stimulus::Hazard(hazard) => Some(*hazard),
            _ => None,
        });
        let own = mirror.timeline.agents().committed_swings(stage).map(Hazard::Swing);
        let hazards: Vec<_> = sent.chain(own).collect();
        let under_attack = !hazards.is_empty() || mirror.timeline.is_under_attack(stage);
        if !under_attack || !seat.stalls.spend(self.tick) {
            return;
        }
        let mut events = Vec::new();
        mirror.timeline.judge_absent(stage, &hazards, &mut events);
        let is_verdict = |event: &&Event| matches!(event, Event::Verdict(BodyId::Player(_), _));
        self.counters.absent_verdicts += events.iter().filter(is_verdict).count() as u64;
        self.counters.stalls_past_budget += 1;
        self.absorb(Source::Absent { seat: index }, &mut events);
    }

    /// Reports a player who keeps stalling, which a bad link does as well as a cheat.
    fn count_stall(&mut self, index: usize, cause: Closure) {
        let seat = &mut self.seats[index];
        if seat.stalls.is_worth_reporting(self.tick) {
            self.counters.unstable += 1;
            self.feed.push(self.tick, Happening::Unstable { player: seat.name.clone(), cause });
        }
    }

    /// Counts something that no honest client does, and reports it at most once a second.
    pub(crate) fn flag(&mut self, index: usize, offence: Offence) {
        let seat = &mut self.seats[index];
        seat.offences = seat.offences.saturating_add(1);
        self.counters.offences += 1;
        if self.tick >= seat.quiet_until {
            seat.quiet_until = self.tick + TICKS_PER_SECOND;
            let (player, total) = (seat.name.clone(), seat.offences);
            tracing::warn!(?player, ?offence, total, "a client broke the rules");
            self.feed.push(self.tick, Happening::Cheat { player, offence, total });
        }
    }
}
