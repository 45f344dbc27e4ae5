//! A seed's servers: they save the room as a real one does, die or hand it on, and resume it.

use std::collections::BTreeMap;

use aggro_room::command::{Command, Receipt};
use aggro_room::feed::Happening;
use aggro_room::{Image, Resume};
use aggro_sim::tick::TICKS_PER_SECOND;

use super::checker::{Books, Checker, Flaw, Rule};
use super::continuity::Likeness;
use super::coverage::Coverage;
use super::finality::Finality;
use super::plan::{Plan, Trial};
use super::post::{Post, Round};
use super::rng::Rng;
use crate::fight::{Fight, Hosting};

/// Ticks between two saves, unless a command or a backend's read calls for one sooner.
const SAVE_TICKS: u32 = 30;
/// The mean ticks between a backend's reads, and between the crashes of a quick succession.
const READ_TICKS: u32 = 40;
const RELAPSE_TICKS: u32 = 20;
/// The most ticks for which every client stays away, so that a short grace period runs out.
const MAX_DESERTION: u32 = 5 * TICKS_PER_SECOND;

/// An image, with what the checks knew as it was taken.
struct Save {
    image: Image,
    /// How many of the unacknowledged commands it holds.
    commands: usize,
    likeness: Likeness,
    books: Books,
    round: Round,
}

impl Save {
    fn take(fight: &Fight, checker: &Checker, post: &Post) -> Save {
        Save {
            image: fight.room.image(),
            commands: fight.accepted.as_ref().map_or(0, Vec::len),
            likeness: Likeness::of(&fight.room),
            books: checker.books.clone(),
            round: post.round.clone(),
        }
    }
}

pub(super) struct Host {
    rng: Rng,
    /// The mean ticks between crashes and moves. With zero the seed has none, and nothing is saved.
    period: u32,
    /// The most ticks that writing a save takes.
    latency: u32,
    written: Option<Save>,
    /// The save that is being written, and the ticks that it still needs.
    writing: Option<(Save, u32)>,
    /// Ticks since the last image was taken, and whether a backend waits for another.
    age: u32,
    is_read: bool,
    finality: Finality,
    /// The ticks until a dead server's successor resumes the room.
    outage: u32,
    /// The ticks in which another crash is likely.
    fragile: u32,
    /// For each stranded client, the ticks until it finds the room.
    returns: BTreeMap<usize, u32>,
    resumptions: u64,
    pub reached: Coverage,
}

impl Host {
    pub fn new(plan: &Plan, fight: &mut Fight) -> Host {
        let mut rng = Rng::new(plan.settings.seed ^ 0x4057);
        let period = match plan.trial {
            Trial::Pauses => rng.pick([0, 90, 150, 300]),
            Trial::Long => rng.pick([0, 1200]),
            Trial::Usual | Trial::Crowd(_) => rng.pick([0, 0, 0, 100, 200, 400]),
        };
        fight.accepted = Some(Vec::new());
        Host {
            latency: rng.pick([0, 1, 4, 14]),
            rng,
            period,
            written: None,
            writing: None,
            age: SAVE_TICKS,
            is_read: false,
            finality: Finality::default(),
            outage: 0,
            fragile: 0,
            returns: BTreeMap::new(),
            resumptions: 0,
            reached: Coverage::default(),
        }
    }

    /// Whether the room is down, or a client has yet to find it.
    pub fn is_recovering(&self, fight: &Fight) -> bool {
        fight.hosting() == Hosting::Dead || !self.returns.is_empty()
    }

    /// Does what befalls the server before this tick.
    pub fn act(
        &mut self,
        fight: &mut Fight,
        checker: &mut Checker,
        post: &mut Post,
        may_fail: bool,
    ) -> Result<(), Flaw> {
        if fight.hosting() == Hosting::Dead {
            self.outage = self.outage.saturating_sub(1);
            return if self.outage == 0 { self.resume(fight, checker, post) } else { Ok(()) };
        }
        self.fragile = self.fragile.saturating_sub(1);
        // A command is unacknowledged for only a few ticks, which crashes would otherwise seldom meet.
        let is_commanded = fight.accepted.as_ref().is_some_and(|it| !it.is_empty());
        let period = match (self.fragile, is_commanded) {
            (1.., _) => RELAPSE_TICKS,
            (0, true) => self.period / 4,
            (0, false) => self.period,
        };
        if may_fail && self.written.is_some() && self.rng.one_in(period) {
            return self.fail(fight, checker, post);
        }
        self.bring_back(fight);
        Ok(())
    }

    /// Takes and writes the saves that are due. Call it once a tick has been reviewed.
    pub fn save(&mut self, fight: &mut Fight, checker: &Checker, post: &Post) -> Result<(), Flaw> {
        if self.period == 0 {
            return self.publish(fight);
        }
        if fight.hosting() == Hosting::Dead {
            return Ok(());
        }
        self.age += 1;
        self.is_read |= self.rng.one_in(READ_TICKS);
        let is_commanded = fight.accepted.as_ref().is_some_and(|it| !it.is_empty());
        if self.writing.is_none() && (self.age >= SAVE_TICKS || self.is_read || is_commanded) {
            let ticks = self.rng.between(0..=self.latency);
            self.writing = Some((Save::take(fight, checker, post), ticks));
            (self.age, self.is_read) = (0, false);
        }
        match self.writing.take() {
            Some((save, 0)) => self.write(save, fight)?,
            Some((save, ticks)) => self.writing = Some((save, ticks - 1)),
            None => {}
        }
        Ok(())
    }

    /// Makes everything final at once, for a server that will not fail again.
    pub fn publish(&mut self, fight: &mut Fight) -> Result<(), Flaw> {
        let commands = fight.accepted.as_ref().map_or(0, Vec::len);
        self.finalise(fight.room.feed().last(), commands, fight)
    }

    fn write(&mut self, save: Save, fight: &mut Fight) -> Result<(), Flaw> {
        self.finalise(save.image.last_event(), save.commands, fight)?;
        self.written = Some(save);
        Ok(())
    }

    /// Lets the backend read up to the event `last`, and acknowledges its oldest `commands`.
    fn finalise(&mut self, last: u64, commands: usize, fight: &mut Fight) -> Result<(), Flaw> {
        self.finality.extend(&fight.room, last)?;
        fight.call(|room| room.hold_events_after(last));
        let mut acknowledged = fight.accepted.iter_mut().flat_map(|all| all.drain(..commands));
        acknowledged
            .try_for_each(|(command, receipt)| self.finality.acknowledge(&command, &receipt))
    }

    /// The server dies, or hands the room on with a save of this very tick.
    fn fail(&mut self, fight: &mut Fight, checker: &Checker, post: &mut Post) -> Result<(), Flaw> {
        let is_move = self.rng.one_in(4);
        let writing = self.writing.take();
        if is_move {
            self.write(Save::take(fight, checker, post), fight)?;
        } else if let Some((save, _)) = writing {
            // The store may have had the save, although the server never heard so.
            self.reached.add("killed_while_saving", 1);
            if self.rng.one_in(2) {
                self.write(save, fight)?;
            }
        }
        self.outage = if is_move { 1 } else { self.rng.pick([2, 10, 10, 40, 60, 150]) };
        self.reached.add(if is_move { "room_moved" } else { "server_killed" }, 1);
        self.reached.add("killed_before_all_were_back", (!self.returns.is_empty()).into());
        self.reached.add("events_undone", fight.room.feed().last() - self.finality.last());
        self.reached.add_room(&fight.room);
        // A spectator who misses a resumption cannot tell whether their place was saved.
        for (at, client) in fight.clients.iter().enumerate() {
            if client.is_stranded && client.session.is_spectator() {
                post.excuse(at);
            }
        }
        fight.kill();
        Ok(())
    }

    fn resume(
        &mut self,
        fight: &mut Fight,
        checker: &mut Checker,
        post: &mut Post,
    ) -> Result<(), Flaw> {
        let save = self.written.as_ref().expect("a server fails only once a save is written");
        self.resumptions += 1;
        let (id, events) = (self.resumptions, self.finality.events().to_vec());
        let resume = Resume { id, events, keeps_notes: true, ..Resume::default() };
        fight.resume(&save.image, resume).map_err(|it| Rule::Resumption.broken(it))?;
        self.finality.review_resumed(&fight.room)?;
        let is_alike = fight.twin.as_ref().is_none_or(|twin| {
            twin.state_hash() == fight.room.state_hash() && twin.status() == fight.room.status()
        });
        Rule::Resumption.require(is_alike, || "an image's bytes differ from it".to_owned())?;
        post.resume(&save.round);
        checker.resume(fight, &save.books, &save.likeness)?;

        let (content, status) = (fight.room.stage().content(), &save.likeness.status);
        let attacks = save.likeness.agents.iter().any(|it| it.body.is_attacking(content, it.tick));
        self.reached.add("resumed_mid_attack", attacks.into());
        self.reached.add("resumed_with_zones", (!status.zones.is_empty()).into());
        self.reached.add("resumed_with_orders", save.books.ledger.awaited_by().is_some().into());

        // The backend tries again each command that the save lacks.
        let unsaved: Vec<(Command, Receipt)> =
            fight.accepted.replace(Vec::new()).unwrap_or_default();
        self.reached.add("commands_retried", unsaved.len() as u64);
        unsaved.iter().for_each(|(command, _)| _ = fight.command(command));

        let grace = fight.room.settings().grace_ticks;
        let least = if grace < MAX_DESERTION && self.rng.one_in(5) { grace + 2 } else { 0 };
        self.reached.add("resumed_to_no_one", (least > 0).into());
        self.returns.clear();
        for (at, _) in fight.clients.iter().enumerate().filter(|(_, it)| it.link.is_some()) {
            let longest = self.rng.pick([0, 5, 5, 20, 20, 60, 240]);
            self.returns.insert(at, least + self.rng.between(0..=longest));
        }
        self.fragile = if self.rng.one_in(4) { 2 * RELAPSE_TICKS } else { 0 };
        self.age = 0;
        Ok(())
    }

    /// Reconnects the stranded clients whose time has come.
    fn bring_back(&mut self, fight: &mut Fight) {
        let is_due =
            |_: &usize, ticks: &mut u32| ticks.checked_sub(1).map(|it| *ticks = it).is_none();
        for (at, _) in self.returns.extract_if(.., is_due) {
            let client = &fight.clients[at];
            if !client.is_stranded || client.link.is_none() {
                continue;
            }
            let (name, room) = (&client.entry.name, &fight.room);
            let is_placed = room.player_names().chain(room.spectator_names()).any(|it| it == name);
            let id = client.session.player();
            // As after any other absence, a spectator who may have lost their place starts afresh.
            if client.session.is_spectator() && !is_placed && has_left(fight, name) {
                fight.clients[at].link = None;
                continue;
            }
            fight.reconnect(at).expect("the room has space for everyone");
            self.reached.add("returned_to_no_place", (!is_placed).into());
            self.reached.add("returned_as_new", (fight.clients[at].session.player() != id).into());
        }
    }
}

/// Whether the feed tells of a spectator leaving.
fn has_left(fight: &Fight, name: &str) -> bool {
    fight.room.feed().kept().any(|event| {
        matches!(&event.what, Happening::SpectatorLeft { spectator, .. } if spectator == name)
    })
}
