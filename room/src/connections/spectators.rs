//! Those who only watch. A spectator has a connection and no seat, so nothing that counts, targets or
//! waits for players can see one.

use aggro_protocol::control::CloseReason;
use aggro_protocol::item::{Item, News};
use aggro_protocol::mail;
use aggro_protocol::pose::{Pose, Row};
use aggro_protocol::uplink::{Focus, Uplink};
use aggro_sim::hazard::{Hazard, HazardId};
use aggro_sim::id::BodyId;
use aggro_sim::level::Gates;
use aggro_sim::math::Vec3;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Event;
use serde::{Deserialize, Serialize};

use super::joining::check_name;
use super::link::Link;
use super::mail::{Addressee, Mailbox};
use super::{Connections, Entry, JoinError, LinkId, Output};
use crate::context::Context;
use crate::feed::{Departure, Happening};

/// A spectator who has this many bytes of load is not sent shots, verdicts or game events, so that
/// a busy fight cannot cost them their connection.
const MAX_LOAD: usize = 4096;

pub(crate) struct Spectator {
    pub(super) name: String,
    identity: [u8; 32],
    pub(super) link: Option<Link>,
    /// When a packet last arrived, on any connection.
    heard: Tick,
    pub(super) mailbox: Mailbox,
    focus: Focus,
    /// The middle of what the spectator is shown.
    pub eye: Vec3,
    /// The gates as this connection was last told of them.
    gates: Option<Gates>,
}

/// What an image keeps of a spectator.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SpectatorImage {
    name: String,
    identity: [u8; 32],
    mailbox: Mailbox,
    eye: Vec3,
}

impl SpectatorImage {
    pub fn resume(self, heard: Tick) -> Spectator {
        let SpectatorImage { name, identity, mailbox, eye } = self;
        let (link, focus, gates) = Default::default();
        Spectator { name, identity, link, heard, mailbox, focus, eye, gates }
    }
}

impl Spectator {
    /// What the spectator's latest snapshot showed, in order of id.
    pub fn shown(&self) -> &[Row] {
        self.link.as_ref().map_or(&[], Link::shown)
    }

    pub(super) fn image(&self) -> SpectatorImage {
        let Spectator { name, identity, mailbox, eye, .. } = self;
        SpectatorImage {
            name: name.clone(),
            identity: *identity,
            mailbox: mailbox.image(),
            eye: *eye,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn focus(&self) -> Focus {
        self.focus
    }

    /// When a packet last arrived, while the spectator has a connection.
    pub fn last_heard(&self) -> Option<Tick> {
        self.link.as_ref().map(|link| link.heard)
    }

    pub fn round_trip_ms(&self) -> Option<u32> {
        self.link.as_ref().map(Link::round_trip_ms)
    }

    pub fn is_shown(&self, body: BodyId) -> bool {
        self.link.as_ref().is_some_and(|link| link.shows(body))
    }

    pub fn tell(&mut self, item: &Item) {
        if let Some(link) = &mut self.link {
            link.push(item);
        }
    }

    /// Sends something that the picture can do without, unless the connection is behind.
    fn show(&mut self, item: &Item, cx: &mut Context) {
        match &mut self.link {
            Some(link) if link.items.load() < MAX_LOAD => link.push(item),
            Some(_) => cx.counters.unshown_to_spectators += 1,
            None => {}
        }
    }
}

impl Connections {
    /// In order of arrival.
    pub fn spectators(&self) -> &[Spectator] {
        &self.spectators
    }

    pub fn spectators_mut(&mut self) -> &mut [Spectator] {
        &mut self.spectators
    }

    pub fn spectator_named(&self, name: &str) -> Option<usize> {
        self.spectators.iter().position(|spectator| spectator.name == name)
    }

    pub fn spectator_on(&self, link: LinkId) -> Option<usize> {
        self.spectators.iter().position(|it| it.link.as_ref().is_some_and(|own| own.id == link))
    }

    /// Gives a place to a new spectator, who looks at `eye`, or finds that of one who returns. A
    /// refusal changes nothing.
    pub fn admit_spectator(
        &mut self,
        entry: &Entry,
        eye: Vec3,
        cx: &mut Context,
    ) -> Result<usize, JoinError> {
        let (name, identity) = (entry.name.clone(), entry.identity);
        if let Some(index) = self.spectator_named(&name) {
            if self.spectators[index].identity != identity {
                return Err(JoinError::NameTaken(name));
            }
            self.hang_up_spectator(index, Some(CloseReason::Replaced));
            return Ok(index);
        }
        match cx.settings.max_spectators {
            0 => return Err(JoinError::NoSpectators),
            most if self.spectators.len() >= most => return Err(JoinError::SpectatorsFull(most)),
            _ => check_name(&name)?,
        }
        cx.publish(Happening::SpectatorJoined { spectator: name.clone() });
        let (link, focus, gates) = Default::default();
        let (heard, mailbox) = (cx.now, Mailbox::of_place(cx.feed.last()));
        self.spectators.push(Spectator { name, identity, link, heard, mailbox, focus, eye, gates });
        Ok(self.spectators.len() - 1)
    }

    /// Gives a spectator a new connection, which starts with who is here and then the `briefing`.
    pub fn connect_spectator(
        &mut self,
        index: usize,
        briefing: Vec<News>,
        cx: &Context,
    ) -> (LinkId, mail::Position) {
        let mut link = self.open_link(cx);
        briefing.into_iter().for_each(|news| link.push(&Item::News(news)));
        let (id, spectator) = (link.id, &mut self.spectators[index]);
        (spectator.link, spectator.heard, spectator.gates) = (Some(link), cx.now, None);
        (id, spectator.mailbox.channel.restart())
    }

    /// Reads a spectator's datagram. A malformed one ends their connection, and nothing else.
    pub fn receive_from_spectator(&mut self, index: usize, bytes: &[u8], cx: &mut Context) {
        if mail::is_mail(bytes) {
            return self.receive_mail(Addressee::Spectator(index), bytes, cx);
        }
        let spectator = &mut self.spectators[index];
        let Some(link) = &mut spectator.link else { return };
        cx.counters.bytes_in += bytes.len() as u64;
        let mut packet = Uplink::default();
        let packet =
            link.receive(bytes, cx.now, &mut packet).and_then(|()| match packet.frames.len() {
                0 => Ok(packet),
                _ => Err("a spectator sent frames".into()),
            });
        match packet {
            Ok(packet) => (spectator.focus, spectator.heard) = (packet.focus, cx.now),
            Err(malformed) => self.hang_up_spectator(index, Some(malformed.into())),
        }
    }

    /// Ends a spectator's connection, and keeps their place for the grace period.
    pub fn hang_up_spectator(&mut self, index: usize, reason: Option<CloseReason>) {
        let link = self.spectators[index].link.take();
        self.outputs.extend(link.zip(reason).map(|(link, reason)| Output::Close(link.id, reason)));
    }

    pub fn remove_spectator(
        &mut self,
        index: usize,
        departure: Departure,
        reason: Option<CloseReason>,
        cx: &mut Context,
    ) {
        self.hang_up_spectator(index, reason);
        self.return_mail(Addressee::Spectator(index), cx);
        let spectator = self.spectators.remove(index).name;
        cx.publish(Happening::SpectatorLeft { spectator, reason: departure });
    }

    /// Lets go of the spectators who have fallen behind or silent.
    pub fn check_spectators(&mut self, cx: &mut Context) {
        for index in (0..self.spectators.len()).rev() {
            let Spectator { link, heard, .. } = &self.spectators[index];
            if cx.now.since(*heard) >= cx.settings.grace_ticks {
                self.remove_spectator(index, Departure::TimedOut, Some(CloseReason::GraceOver), cx);
            } else if link.as_ref().is_some_and(|link| link.items.is_overrun()) {
                self.hang_up_spectator(index, Some(CloseReason::Backlog));
            }
        }
    }

    /// Sends a spectator their unacknowledged items, and a snapshot of these weighted poses.
    pub fn transmit_to_spectator(
        &mut self,
        index: usize,
        poses: &[(&Pose, u32)],
        gates: Gates,
        cx: &mut Context,
    ) {
        let spectator = &mut self.spectators[index];
        let Some(link) = &mut spectator.link else { return };
        if spectator.gates.replace(gates) != Some(gates) {
            link.push(&Item::Gates(gates));
        }
        link.transmit(None, poses, &mut spectator.mailbox, &mut self.outputs, cx);
    }

    /// Shows spectators what poses cannot of a timeline's event.
    pub fn show_event(&mut self, event: &Event, cx: &mut Context) {
        match event {
            Event::Committed(shot @ Hazard::Shot(_)) => self.show_shot(*shot, cx),
            Event::HazardEnded(hazard, at) => self.show_hazard_end(*hazard, *at, cx),
            Event::Verdict(victim, verdict) => {
                self.show_on(*victim, &Item::Verdict(*victim, *verdict), cx)
            }
            Event::Aided(body, aid) => self.show_on(*body, &Item::Aid(*body, *aid), cx),
            _ => {}
        }
    }

    /// Shows a shot to the spectators who are near it. A swing shows in its enemy's pose, and combat
    /// tells of zones.
    fn show_shot(&mut self, hazard: Hazard, cx: &mut Context) {
        for spectator in &mut self.spectators {
            if hazard.passes_near(spectator.eye, cx.settings.interest, &cx.stage) {
                spectator.show(&Item::Hazard(hazard), cx);
            }
        }
    }

    pub fn show_hazard_end(&mut self, hazard: HazardId, at: Tick, cx: &mut Context) {
        if matches!(hazard, HazardId::Shot(..)) {
            self.show_spectators(&Item::HazardEnd(hazard, at), cx);
        }
    }

    /// Tells what has befallen a body to the spectators who are shown it.
    fn show_on(&mut self, body: BodyId, item: &Item, cx: &mut Context) {
        let watching = self.spectators.iter_mut().filter(|spectator| spectator.is_shown(body));
        watching.for_each(|spectator| spectator.show(item, cx));
    }

    /// Sends every spectator something that the picture would stay wrong without.
    pub fn tell_spectators(&mut self, item: &Item) {
        self.spectators.iter_mut().for_each(|spectator| spectator.tell(item));
    }

    pub fn show_spectators(&mut self, item: &Item, cx: &mut Context) {
        self.spectators.iter_mut().for_each(|spectator| spectator.show(item, cx));
    }
}
