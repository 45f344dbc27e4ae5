//! The room: its parts, the calls that it takes, and the order of its tick.

mod audit;
mod dispatch;
mod image;
mod inspect;
mod save;
mod scripted;

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::control::{SPECTATOR, Welcome};
use aggro_protocol::mail::Position;
use aggro_sim::id::PlayerId;
use aggro_sim::pack::Stage;
pub use audit::Breach;
pub use image::{IMAGE_FORMAT, Image, ImageError, Resume};
pub use save::Loaded;
pub use scripted::{Placement, ScriptedRoom};

use crate::baseline;
use crate::combat::Combat;
use crate::command::{Command, CommandError, Executor, Receipt};
use crate::connections::{Connections, Entry, JoinError, LinkId, Output};
use crate::context::Context;
use crate::encounter::{self, Director};
use crate::feed::Departure;
use crate::leases::Leases;
use crate::limits::Limits;
use crate::record::{Call, Chunk, Recorder};
use crate::settings::Settings;
use crate::snapshots::Snapshots;
use crate::timelines::Timelines;

/// One fight.
///
/// Sixty times a second, hand it every datagram that has arrived, call [`tick`](Room::tick), and
/// take all that [`poll_output`](Room::poll_output) gives. A driver that has fallen behind must
/// still hand over datagrams between ticks, and must [say so](Room::handle_lateness), or the room
/// takes its own delay for its players'.
pub struct Room {
    cx: Context,
    timelines: Timelines,
    combat: Combat,
    director: Director,
    snapshots: Snapshots,
    recorder: Recorder,
    limits: Limits,
}

impl Room {
    pub fn new(stage: Stage, settings: Settings) -> Room {
        let (connections, leases) = (Connections::default(), Leases::new(&settings));
        let mut room = Room {
            timelines: Timelines { connections, leases },
            combat: Combat::default(),
            director: Director::default(),
            snapshots: Snapshots::default(),
            limits: Limits::default(),
            recorder: Recorder::new(&stage, &settings, None),
            cx: Context::new(stage, settings),
        };
        room.director.begin(&mut room.timelines, &mut room.cx);
        room.settle();
        room
    }

    pub fn tick(&mut self) {
        self.record(|| Call::Tick);
        self.cx.now = self.cx.now + 1;
        self.run_timelines();
        self.check_players();
        self.timelines.connections.check_spectators(&mut self.cx);
        self.timelines.connections.collect_mail(&mut self.cx);
        self.direct_encounter();
        self.inform_timelines();
        if self.recorder.is_on() {
            let (hash, seats) = (self.state_hash(), self.timelines.connections.seats());
            self.recorder.end_tick(
                hash,
                self.snapshots.poses(),
                self.combat.zones(),
                seats,
                &self.cx,
            );
        }
    }

    /// Lives the tick on the server's timeline, and each frame that has arrived on its mirror.
    fn run_timelines(&mut self) {
        self.timelines.leases.step_server(&self.timelines.connections, &mut self.cx);
        self.settle();
        // No event adds or removes a seat.
        for seat in 0..self.timelines.connections.seats().len() {
            while let Some(frame) = self.timelines.connections.seats_mut()[seat]
                .execute_frame(self.snapshots.seen(), &mut self.cx)
            {
                self.settle();
                self.timelines.connections.seats_mut()[seat].verify(frame, &mut self.cx);
                self.settle();
            }
        }
    }

    /// Closes the timelines that have stalled, and passes on the orders that have waited.
    fn check_players(&mut self) {
        for seat in (0..self.timelines.connections.seats().len()).rev() {
            let player = self.timelines.connections.seats()[seat].id();
            self.timelines.connections.check_presence(player, &mut self.cx);
            self.settle();
        }
        for seat in 0..self.timelines.connections.seats().len() {
            let gates = self.timelines.leases.world().gates;
            self.timelines.connections.seats_mut()[seat].pass_on_orders(gates, &mut self.cx);
            self.settle();
        }
    }

    fn direct_encounter(&mut self) {
        self.director.answer_claims(&mut self.cx);
        self.settle();
        self.director.respawn_items(&mut self.timelines.leases, &self.cx);
        self.combat.judge_crossfire(&mut self.timelines, &mut self.cx);
        self.settle();
        self.director.reset_if_due(&mut self.timelines, &mut self.cx);
        self.settle();
        self.director.pace(&self.timelines, &mut self.cx);
        self.director.follow_beats(&mut self.timelines, &mut self.cx);
        self.settle();
        self.director.watch_party(&mut self.timelines, &mut self.cx);
        self.settle();
        self.director.scale_to_party(&self.timelines, &mut self.cx);
        self.settle();
        self.director.spawn_due(&mut self.timelines, &mut self.cx);
        self.settle();
        self.director.post_enemies(&self.timelines, &mut self.cx);
        encounter::spread_word(&self.timelines, &mut self.cx);
        self.settle();
    }

    /// Gives out new dice and sightings, and every third tick a snapshot.
    fn inform_timelines(&mut self) {
        let (timelines, cx) = (&mut self.timelines, &mut self.cx);
        timelines.leases.rekey(&mut timelines.connections, cx);
        let is_snapshot = cx.now.0.is_multiple_of(SNAPSHOT_TICKS);
        if is_snapshot {
            self.snapshots.gather(timelines, cx);
        }
        let poses = self.snapshots.poses();
        timelines.leases.refresh_server_world(&timelines.connections, poses, cx);
        if is_snapshot {
            // Stimuli leave with snapshots, so a mirror's sightings are taken only now.
            timelines.leases.refresh_mirror_worlds(&mut timelines.connections, &self.snapshots, cx);
            timelines.leases.refresh_bystanders(&mut timelines.connections, cx);
            self.combat.note_snapshot(poses, timelines, cx);
            self.snapshots.send(&self.combat, &mut timelines.connections, cx);
            let gates = timelines.leases.world().gates;
            self.snapshots.send_to_spectators(gates, &mut timelines.connections, cx);
        }
    }

    /// Seats a new player, or resumes one on a new connection. A refusal changes nothing.
    pub fn join(&mut self, entry: &Entry) -> Result<(LinkId, Welcome), JoinError> {
        let entrance = |player, cx: &Context| self.director.entrance(player, cx);
        let player = self.timelines.connections.admit(entry, entrance, &mut self.cx)?;
        self.settle();
        self.record(|| Call::Join(Box::new(entry.clone())));
        let gates = self.timelines.leases.world().gates;
        let (link, mail) = self.timelines.connections.connect(player, gates, &self.cx);
        self.director.readmit(player, &self.timelines, &self.cx);
        self.director.brief(player, &mut self.timelines, &self.cx);
        Ok((link, self.welcome(player, mail)))
    }

    /// Lets a spectator watch, or resumes one on a new connection. Only the entry's name and identity
    /// count. A refusal changes nothing.
    pub fn spectate(&mut self, entry: &Entry) -> Result<(LinkId, Welcome), JoinError> {
        let eye = self.director.entrance(PlayerId(0), &self.cx).position;
        let index = self.timelines.connections.admit_spectator(entry, eye, &mut self.cx)?;
        self.record(|| Call::Spectate(Box::new(entry.clone())));
        let briefing = self.director.briefing(&self.timelines, &self.cx);
        let (link, mail) = self.timelines.connections.connect_spectator(index, briefing, &self.cx);
        let spectator = &mut self.timelines.connections.spectators_mut()[index];
        self.combat.show_zones_to_spectator(spectator);
        Ok((link, self.welcome(SPECTATOR, mail)))
    }

    fn welcome(&self, player: PlayerId, mail: Position) -> Welcome {
        let Context { stage, settings, now, .. } = &self.cx;
        Welcome {
            player,
            tick: *now,
            pack: stage.pack().hash(),
            encounter: stage.encounter().name.clone(),
            difficulty: stage.content().name.clone(),
            authority: settings.authority,
            corrects: baseline::mode(settings).rules.corrects,
            mail,
            resumed: self.cx.resumed,
        }
    }

    /// The driver is about to run a tick `ticks` late, whether or not it will make the time up. For
    /// a few seconds players get that much longer for everything, and no stall counts against them.
    pub fn handle_lateness(&mut self, ticks: u32) {
        self.record(|| Call::Late(ticks));
        self.cx.lateness.note(ticks, self.cx.now);
        self.cx.counters.late_ticks += 1;
    }

    /// A malformed datagram ends its sender's connection, and nothing else.
    pub fn handle_datagram(&mut self, link: LinkId, bytes: &[u8]) {
        if let Some(index) = self.timelines.connections.spectator_on(link) {
            self.record(|| Call::datagram(link, bytes));
            return self.timelines.connections.receive_from_spectator(index, bytes, &mut self.cx);
        }
        let Some(player) = self.timelines.connections.player_on(link) else { return };
        self.record(|| Call::datagram(link, bytes));
        let gates = self.timelines.leases.world().gates;
        self.timelines.connections.receive(player, bytes, gates, &mut self.cx);
        self.settle();
    }

    /// The connection has ended. The player's place is kept for the grace period.
    pub fn handle_disconnect(&mut self, link: LinkId) {
        if let Some(index) = self.timelines.connections.spectator_on(link) {
            self.record(|| Call::Disconnect(link));
            return self.timelines.connections.hang_up_spectator(index, None);
        }
        let Some(player) = self.timelines.connections.player_on(link) else { return };
        self.record(|| Call::Disconnect(link));
        self.timelines.connections.hang_up(player, None, &mut self.cx);
        self.settle();
    }

    /// The player has chosen to go.
    pub fn handle_leave(&mut self, link: LinkId) {
        if let Some(index) = self.timelines.connections.spectator_on(link) {
            self.record(|| Call::Leave(link));
            let connections = &mut self.timelines.connections;
            return connections.remove_spectator(index, Departure::Quit, None, &mut self.cx);
        }
        let Some(player) = self.timelines.connections.player_on(link) else { return };
        self.record(|| Call::Leave(link));
        self.timelines.connections.remove(player, Departure::Quit, None, &mut self.cx);
        self.settle();
    }

    /// Gives up the place of each player who has no connection. A driver that has held a resumed room
    /// still for the grace period calls this.
    pub fn time_out(&mut self) {
        self.record(|| Call::TimeOut);
        self.timelines.connections.time_out(&mut self.cx);
        self.settle();
    }

    /// Keeps the events after this one, however old they are, up to the feed's limit.
    pub fn hold_events_after(&mut self, id: u64) {
        self.cx.feed.hold_after(id);
    }

    pub fn command(&mut self, command: &Command) -> Result<Receipt, CommandError> {
        let Room { director, timelines, cx, .. } = self;
        let is_message = matches!(command, Command::Message { .. });
        let event = is_message.then(|| cx.feed.last() + 1);
        let enemies = Executor { director, timelines, cx }.carry_out(command)?;
        self.settle();
        self.record(|| Call::Command(Box::new(command.clone())));
        Ok(Receipt { tick: self.cx.now, enemies, event })
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.timelines.connections.poll_output()
    }

    /// The next part of the recording. There is one a second, so take them after each tick.
    pub fn poll_chunk(&mut self) -> Option<Chunk> {
        self.recorder.poll_chunk()
    }

    /// Gives the rest of the recording to [`poll_chunk`](Room::poll_chunk), and records no more.
    pub fn end_recording(&mut self) {
        self.seal_chunk();
        self.recorder.end();
    }

    fn record(&mut self, call: impl FnOnce() -> Call) {
        if self.recorder.is_full() {
            self.seal_chunk();
        }
        self.recorder.add_call(call);
    }

    fn seal_chunk(&mut self) {
        if self.recorder.is_on() {
            self.recorder.seal(self.state_hash(), self.timelines.connections.seats(), &self.cx);
        }
    }
}
