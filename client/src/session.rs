//! One connection's worth of play, with no I/O.

use std::sync::Arc;
use std::time::Duration;

use aggro_protocol::control::{Resumption, SPECTATOR, Welcome};
use aggro_protocol::item::{Closure, Epoch, Item};
use aggro_protocol::uplink::{self, Focus, Uplink};
use aggro_protocol::{MAX_DATAGRAM, Malformed, PACKET_TICKS, mail};
use aggro_sim::aim;
use aggro_sim::id::{BodyId, MotionId, PlayerId};
use aggro_sim::math::Vec3;
use aggro_sim::pack::{Pack, Stage, UnknownName};
use aggro_sim::player::{Player, PlayerInput};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{self, Frame, Rules, Timeline};

use crate::clock::Clock;
use crate::contact_frame::{ContactFrame, hurts};
use crate::display::{Display, Figure, Volume};
use crate::event::{Beam, Event};
use crate::hazards;
use crate::inbox::{Delivery, Inbox};
use crate::input::{Controls, Input};
use crate::mailbox::Mailbox;
use crate::message::{MessageId, Recipient, SendError};
use crate::play::Play;
use crate::predictions::Predictions;
use crate::replicas::Replicas;
use crate::solids::Solids;
use crate::spectator::Spectator;
use crate::touches::Touches;
use crate::units::{self, Point};
use crate::view::ViewClock;
use crate::waiting::{RoundTrip, Waiting};

/// After this long with no snapshot, the server has either paused or closed the timeline.
const SILENCE: Duration = Duration::from_millis(750);
/// A game that has fallen this many ticks behind has had its timeline closed, and waits for a reset.
const MAX_DUE: u32 = 45;
/// A timeline that is this many ticks ahead of the clock has played on through a pause of the server.
const MAX_AHEAD: u32 = 6;
/// The most ticks that a new timeline waits for the clock to pass the old one. A clock that is further
/// back than this is another room's.
const MAX_REWOUND: u32 = 600;
/// The longest time between packets when no frames are being made.
const IDLE: Duration = Duration::from_millis(45);

/// Totals since the session began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Enemies that this player has become the master of.
    pub handoffs: u64,
    /// Timelines closed for any reason.
    pub resets: u64,
    /// Timelines closed for differing from the server's copy.
    pub desyncs: u64,
    /// Times that the room has gone on from a save, after a crash or a move.
    pub resumptions: u64,
    /// Enemy poses delivered.
    pub enemy_updates: u64,
    /// The bytes of all poses, other players' included.
    pub snapshot_bytes: u64,
    /// The bytes of datagram payload received.
    pub bytes_in: u64,
    /// The bytes of datagram payload sent.
    pub bytes_out: u64,
    /// The latest round trip measured, which includes any wait for the game's next frame.
    pub round_trip: Duration,
}

/// A player in a room. `now` is always the time since one fixed moment, and never goes back.
///
/// Once per rendered frame, at any rate:
///
/// 1. [`handle_datagram`](Session::handle_datagram) for each that has arrived;
/// 2. [`submit`](Session::submit) as many ticks as are [`due`](Session::due);
/// 3. send what [`poll_transmit`](Session::poll_transmit) and [`poll_mail`](Session::poll_mail) give;
/// 4. draw [`display`](Session::display), and react to [`poll_event`](Session::poll_event).
pub struct Session {
    stage: Stage,
    id: PlayerId,
    rules: Rules,
    resumed: Option<Resumption>,
    inbox: Inbox,
    clock: Clock,
    round_trip: RoundTrip,
    waiting: Waiting,
    epoch: Epoch,
    /// The player as the server last reset them, from which the next timeline starts.
    offered: Option<Box<Player>>,
    play: Option<Play>,
    /// A spectator has this, and never a timeline.
    spectator: Option<Spectator>,
    mailbox: Mailbox,
    /// The latest tick that any timeline has lived, on this connection or an earlier one.
    lived: Tick,
    /// Ticks that the game may still submit.
    due: u32,
    view: ViewClock,
    replicas: Replicas,
    predictions: Predictions,
    touches: Touches,
    /// The last two ticks, and a moment between them.
    before: Display,
    latest: Display,
    mixed: Display,
    contact: ContactFrame,
    /// When a snapshot last came, and when a packet last went, with the frames made since.
    heard: Duration,
    sent: Option<Duration>,
    unsent: u32,
    /// The latest packet. Each one reuses the memory.
    packet: Vec<u8>,
    stats: Stats,
    /// The events of the timeline's latest step. Each step reuses the list.
    events: Vec<timeline::Event>,
    /// The items of the datagram that is being taken in. Each datagram reuses the list.
    items: Vec<Item>,
    /// The living solid enemies of `latest`.
    solids: Solids,
}

impl Session {
    /// Begins to play `pack`, which must be the one that `welcome` names.
    pub fn new(welcome: &Welcome, pack: Arc<Pack>) -> Result<Session, UnknownName> {
        let mailbox = Mailbox::new(welcome.mail);
        Ok(Session {
            stage: Stage::new(pack, Some(&welcome.encounter), Some(&welcome.difficulty))?,
            id: welcome.player,
            rules: welcome.rules(),
            resumed: welcome.resumed,
            inbox: Inbox::new(welcome.tick),
            clock: Clock::default(),
            round_trip: RoundTrip::default(),
            waiting: Waiting::Start,
            epoch: Epoch::default(),
            offered: None,
            play: None,
            spectator: (welcome.player == SPECTATOR).then(Spectator::default),
            mailbox,
            lived: Tick(0),
            due: 0,
            view: ViewClock::default(),
            replicas: Replicas::default(),
            predictions: Predictions::default(),
            touches: Touches::default(),
            before: Display::roomy(),
            latest: Display::roomy(),
            mixed: Display::roomy(),
            contact: ContactFrame::new(),
            heard: Duration::ZERO,
            sent: None,
            unsent: 0,
            packet: Vec::with_capacity(MAX_DATAGRAM),
            stats: Stats::default(),
            events: Vec::new(),
            items: Vec::new(),
            solids: Solids::default(),
        })
    }

    /// Goes on over a new connection. What was predicted on the old one is retracted.
    pub fn resume(&mut self, welcome: &Welcome, pack: Arc<Pack>) -> Result<(), UnknownName> {
        let old = std::mem::replace(self, Session::new(welcome, pack)?);
        (self.stats, self.predictions, self.mailbox) = (old.stats, old.predictions, old.mailbox);
        self.predictions.retract(|_| true);
        match welcome.resumed.filter(|_| welcome.resumed != old.resumed) {
            // The ticks since the save are lived afresh. No attack that was under way in it can harm.
            Some(resumption) => {
                self.stats.resumptions += 1;
                self.predictions.forget_swings();
                self.mailbox.rewind(welcome.mail, resumption);
            }
            None => {
                self.lived = old.lived;
                self.mailbox.resume(welcome.mail);
            }
        }
        self.watch(old.spectator.map(|it| it.focus).unwrap_or_default());
        if old.play.is_some() {
            self.stats.resets += 1;
            self.predictions.push(Event::Reset(Closure::Disconnected));
        }
        Ok(())
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn player(&self) -> PlayerId {
        self.id
    }

    /// The save that the room last went on from, if it ever has.
    pub fn resumed(&self) -> Option<Resumption> {
        self.resumed
    }

    pub fn is_spectator(&self) -> bool {
        self.spectator.is_some()
    }

    /// Moves the middle of what a spectator is shown. A player's is always their own body.
    pub fn watch(&mut self, focus: Focus) {
        if let Some(spectator) = &mut self.spectator {
            spectator.focus = focus;
        }
    }

    /// Queues one of the game's own messages, for [`poll_mail`](Session::poll_mail).
    pub fn send_message(
        &mut self,
        now: Duration,
        to: Recipient,
        data: &[u8],
    ) -> Result<MessageId, SendError> {
        if self.is_spectator() && to != Recipient::Backend {
            return Err(SendError::Spectator);
        }
        self.mailbox.send(to, data, local_tick(now))
    }

    /// How many of the game's messages the room has yet to acknowledge.
    pub fn pending_messages(&self) -> usize {
        self.mailbox.channel.unacknowledged()
    }

    /// Reports the pending messages as undelivered, once the connection has ended for good.
    pub fn abandon_messages(&mut self) {
        self.mailbox.abandon();
    }

    /// A datagram of the game's own messages, to send after [`poll_transmit`](Session::poll_transmit)'s.
    pub fn poll_mail(&mut self, now: Duration) -> Option<Vec<u8>> {
        let bytes = self.mailbox.channel.transmit(self.round_trip.ticks(), local_tick(now))?;
        self.stats.bytes_out += bytes.len() as u64;
        Some(bytes)
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The current timeline and its epoch, for tools that compare it with its mirror.
    pub fn timeline(&self) -> Option<(Epoch, &Timeline)> {
        Some((self.epoch, &self.play.as_ref()?.timeline))
    }

    /// Takes in one datagram from the room. After an error the connection should be closed.
    pub fn handle_datagram(&mut self, now: Duration, bytes: &[u8]) -> Result<(), Malformed> {
        self.stats.bytes_in += bytes.len() as u64;
        if mail::is_mail(bytes) {
            return self.mailbox.channel.receive(bytes);
        }
        self.take_datagram(now, bytes)?;
        while let Some(bytes) = self.inbox.pop_early() {
            self.take_datagram(now, &bytes)?;
        }
        Ok(())
    }

    fn take_datagram(&mut self, now: Duration, bytes: &[u8]) -> Result<(), Malformed> {
        let was_silent = self.inbox.newest.is_some() && now.saturating_sub(self.heard) >= SILENCE;
        self.items.clear();
        let Some(Delivery { snapshot, table }) =
            self.inbox.receive(bytes, &self.stage, &mut self.items)?
        else {
            return Ok(());
        };
        if was_silent {
            self.clock.doubt();
        }
        self.heard = now;
        self.stats.enemy_updates += u64::from(table.enemy_updates);
        self.stats.snapshot_bytes += snapshot.poses.len() as u64;
        self.replicas.take_snapshot(snapshot.tick, table.rows, self.view.tick, self.stage.level());
        if let Some((stamp, arrival)) = snapshot.echo {
            let age = Duration::from_millis(stamp_of(now).wrapping_sub(stamp).into());
            self.clock.sample(now.saturating_sub(age), arrival);
            let waited = Duration::from_micros(16_667) * snapshot.tick.since(arrival);
            self.stats.round_trip =
                age.saturating_sub(waited.saturating_sub(Duration::from_millis(8)));
            self.round_trip.sample(self.stats.round_trip);
        }
        let (tick, frames) = (snapshot.tick, snapshot.frames);
        let mut items = std::mem::take(&mut self.items);
        for item in items.drain(..) {
            self.take(item, tick)?;
        }
        self.items = items;
        if let Some((play, (_, last))) =
            self.play.as_mut().zip(frames.filter(|(of, _)| *of == self.epoch))
        {
            play.acknowledge(last);
        }
        Ok(())
    }

    fn take(&mut self, item: Item, snapshot: Tick) -> Result<(), Malformed> {
        if let Some(spectator) = self.spectator.as_mut().filter(|_| !matches!(item, Item::News(_)))
        {
            return spectator.take(item, snapshot);
        }
        match item {
            Item::Hazard(_) | Item::HazardEnd(..) | Item::Gates(_) => {
                return Err("an item is for a spectator".into());
            }
            Item::Stimulus(stimulus) => match &mut self.play {
                Some(play) => play.receive(stimulus)?,
                None => return Err("a stimulus came before its timeline".into()),
            },
            Item::Verdict(victim, verdict) => {
                let centre = self.latest.centre_of(victim, self.stage.content());
                self.predictions.confirm(victim, verdict, false, centre);
            }
            Item::Aid(body, aid) => self.predictions.push(Event::Aided(body, aid)),
            Item::AbsentVerdict(verdict) => {
                self.predictions.confirm(BodyId::Player(self.id), verdict, true, None)
            }
            Item::News(news) => self.predictions.push(news.into()),
            Item::Reset { epoch, player, cause } => {
                (self.epoch, self.offered, self.due) = (epoch, Some(player), 0);
                (self.latest.live, self.waiting) = (false, Waiting::Start);
                for agent in
                    self.play.take().iter().flat_map(|play| play.timeline.agents().granted())
                {
                    self.replicas.release(agent.id, snapshot - 30);
                }
                self.replicas.jump_to_newest();
                self.predictions.retract(|until| until == Tick::NEVER);
                if let Some(cause) = cause {
                    self.stats.resets += 1;
                    self.stats.desyncs += u64::from(cause == Closure::Desync);
                    self.predictions.push(Event::Reset(cause));
                }
            }
            Item::Repeat(_) => return Err("an item repeats a repeat".into()),
            Item::Hurt { health, forced } => {
                if let Some(play) = &mut self.play {
                    let now = play.timeline.tick();
                    let body = &mut play.timeline.player_mut().body;
                    body.health = health;
                    if let Some(forced) = forced {
                        body.force(Some(forced.motion), now);
                    }
                }
            }
        }
        Ok(())
    }

    /// How many ticks the game should submit now.
    pub fn due(&mut self, now: Duration) -> u32 {
        let is_heard = now.saturating_sub(self.heard) < SILENCE;
        if self.is_spectator() {
            self.spectate(local_tick(now), is_heard);
            return 0;
        }
        if self.offered.is_some() {
            self.clock.settle();
        }
        let goal = self.clock.advance(now).filter(|_| is_heard).map(|(tick, _)| tick);
        if let Some((first, newest)) = goal.zip(self.inbox.newest)
            && !self.round_trip.is_too_long()
            // To live a tick again would give an attack that was dodged there a second chance.
            && !(first..first + MAX_REWOUND).contains(&self.lived)
            && let Some(player) = self.offered.take()
        {
            self.view.restart(newest);
            self.play = Some(Play::new(Timeline::new(&self.stage, self.rules, *player, first)));
        }
        self.due = self.count_due(goal, is_heard).unwrap_or_else(|waiting| {
            (self.latest.live, self.waiting) = (false, waiting);
            0
        });
        self.due
    }

    /// Moves a spectator's view on by the ticks of their own clock, up to `now`.
    fn spectate(&mut self, now: Tick, is_heard: bool) {
        let (Some(spectator), Some(newest)) = (&mut self.spectator, self.inbox.newest) else {
            return;
        };
        let stepped = spectator.stepped.replace(now);
        if !is_heard {
            (self.latest.live, self.waiting) = (false, Waiting::Server);
            return;
        }
        let mut steps = stepped.map_or(1, |stepped| now.since(stepped));
        if !self.latest.live || steps.max(newest.since(self.view.tick)) > MAX_DUE {
            self.view.restart(newest);
            steps = 1;
        }
        for _ in 0..steps {
            let (view, content) = (self.view.advance(newest, |_| false), self.stage.content());
            std::mem::swap(&mut self.before, &mut self.latest);
            self.replicas.show_remote(view, &self.stage, (&self.before, &mut self.latest));
            spectator.show(view, content, &mut self.latest, &mut self.predictions);
        }
    }

    /// The ticks from the timeline's to `goal`, or why none can be lived.
    fn count_due(&self, goal: Option<Tick>, is_heard: bool) -> Result<u32, Waiting> {
        let Some(play) = &self.play else {
            return Err(match self.inbox.newest {
                Some(_) if !is_heard => Waiting::Server,
                _ if self.round_trip.is_too_long() => Waiting::RoundTrip,
                _ => Waiting::Start,
            });
        };
        let (goal, lived) = (goal.ok_or(Waiting::Server)?, play.timeline.tick());
        if play.room() == 0 || lived.since(goal) > MAX_AHEAD {
            return Err(Waiting::Server);
        }
        let behind = goal.since(lived);
        if behind > MAX_DUE { Err(Waiting::Game) } else { Ok(behind.min(play.room())) }
    }

    /// Why the display is not live, if it is not.
    pub fn waiting(&self) -> Option<Waiting> {
        (!self.latest.live).then_some(self.waiting)
    }

    /// Whether the next tick may begin `motion`. Submitting one that may not is an offence.
    pub fn can_begin(&self, motion: MotionId) -> bool {
        self.timeline().is_some_and(|(_, timeline)| {
            timeline.player().can_begin(motion, self.stage.content(), timeline.tick() + 1)
        })
    }

    /// A move of the player's class, once play has started.
    pub fn move_named(&self, name: &str) -> Option<MotionId> {
        let player = self.timeline().map(|(_, timeline)| timeline.player());
        player.or(self.offered.as_deref())?.data(self.stage.content()).move_named(name)
    }

    /// The reference character controller: the next tick's input for these controls.
    pub fn steer(&self, controls: Controls) -> Input {
        let Some((_, timeline)) = self.timeline() else { return Input::default() };
        let player = timeline.player();
        let intent = controls.intent(player.speed(self.stage.content()));
        let mut input = player.steer(&intent, timeline.ground(&self.stage), timeline.tick() + 1);
        input.position = self.solids.steer_round(timeline, &self.stage, input.position);
        Input::of(input)
    }

    /// The aim and the pitch that bring the first shot of `motion` to `point`.
    pub fn aim_at(&self, motion: MotionId, point: Point) -> Option<(f32, f32)> {
        let feet = self.timeline()?.1.player().position();
        let (content, point) = (self.stage.content(), units::vector(point));
        let (aim, pitch) = aim::at(content, Some(content.motions.get(motion)?), feet, point);
        Some((units::radians(aim), units::elevation(pitch)))
    }

    /// Where the player gets to on their way to `position`, round the solid enemies on their screen.
    pub fn outside_solids(&self, position: Vec3) -> Vec3 {
        self.timeline().map_or(position, |(_, it)| self.solids.hold_out(it, &self.stage, position))
    }

    /// Lives one tick, and says whether one was due. An action that cannot begin is dropped.
    pub fn submit(&mut self, mut input: Input) -> bool {
        input.action = input.action.filter(|motion| self.can_begin(*motion));
        self.submit_altered(input, |_, _| {})
    }

    /// Lives one tick as a modified client could, for the simulator's cheats. `alter` is given the
    /// frame before it is lived, and the newest snapshot.
    #[doc(hidden)]
    pub fn submit_altered(&mut self, input: Input, alter: impl FnOnce(&mut Frame, Tick)) -> bool {
        let reported = input.input();
        let input = PlayerInput { position: self.outside_solids(reported.position), ..reported };
        let (Some(play), Some(newest), 1..) = (&mut self.play, self.inbox.newest, self.due) else {
            return false;
        };
        (self.due, self.unsent) = (self.due - 1, self.unsent + 1);
        let input = uplink::rounded(input);
        let view = self.view.advance(newest, |tick| play.may_be_live_at(tick));
        let mut frame = play.next_frame(input, view);
        alter(&mut frame, newest);
        self.events.clear();
        let (stage, content, me) = (&self.stage, self.stage.content(), BodyId::Player(self.id));
        play.begin_step(stage, &frame, &mut self.inbox.spares, &mut self.events);
        self.lived = play.timeline.tick();
        for event in &self.events {
            if let timeline::Event::Released(agent) = event {
                self.replicas.release(agent.id, agent.tick);
            }
        }
        std::mem::swap(&mut self.before, &mut self.latest);
        self.replicas.show(
            stage,
            &play.timeline,
            reported.position,
            (&self.before, &mut self.latest),
        );
        self.solids.refresh(&self.latest, stage);

        let begun = self.events.len();
        self.stats.handoffs += self.predictions.hear(&self.events, me);
        let touches = self.touches.find(&play.timeline, &self.latest, stage, &self.predictions);
        play.finish_step(stage, (frame, newest), touches, &mut self.events);
        hazards::show(&play.timeline, content, &mut self.latest);
        for ray in &self.latest.rays {
            let [from, to] = [ray.from, ray.to].map(units::vector);
            let (attack, hit, hostile) = (ray.attack, content.rays[ray.ray].hit, ray.hostile);
            self.predictions.push(Event::Fired(Beam { attack, hit, from, to, hostile }));
        }
        self.predictions.hear(&self.events[begun..], me);
        self.touches.predict(&self.events, &self.latest, stage, &mut self.predictions);
        if self.events.iter().any(|event| hurts(event, me)) {
            self.contact.keep(&self.latest);
        }
        self.predictions.retract(|until| until <= play.timeline.tick());
        true
    }

    /// Lives every tick that is due with the reference controller. The action begins at most once.
    /// Says whether it began, so that a button can be held over until it does.
    pub fn drive(&mut self, now: Duration, mut controls: Controls) -> bool {
        let mut begun = false;
        for _ in 0..self.due(now) {
            let input = self.steer(controls);
            self.submit(input);
            begun |= controls.action.take_if(|_| input.action.is_some()).is_some();
        }
        begun
    }

    /// The datagram to send now, if one is due.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<&[u8]> {
        let is_idle = self.sent.is_none_or(|sent| now.saturating_sub(sent) >= IDLE);
        if self.unsent < PACKET_TICKS && !is_idle {
            return None;
        }
        (self.sent, self.unsent) = (Some(now), 0);
        let packet = Uplink {
            stamp: stamp_of(now),
            snapshot: self.inbox.newest,
            received: self.inbox.received,
            epoch: self.epoch,
            focus: self.spectator.as_ref().map(|it| it.focus).unwrap_or_default(),
            ..Uplink::default()
        };
        match &mut self.play {
            Some(play) => play.encode(packet, &mut self.packet),
            None => packet.write(&mut self.packet),
        }
        self.stats.bytes_out += self.packet.len() as u64;
        Some(&self.packet)
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.predictions.pop().or_else(|| self.mailbox.poll(self.inbox.newest))
    }

    /// The latest tick, exactly as it was judged.
    pub fn latest(&self) -> &Display {
        &self.latest
    }

    /// The fight at `now`, between the last two ticks, for smooth drawing at any frame rate. After a
    /// blow has hurt the player, the next frame is instead the very tick of that blow.
    pub fn display(&mut self, now: Duration) -> &Display {
        let mut mixed = std::mem::take(&mut self.mixed);
        self.draw(now, &mut mixed);
        self.mixed = mixed;
        &self.mixed
    }

    /// Makes `frame` what [`display`](Session::display) would give. Sessions that share one `frame`
    /// need less of the processor's cache.
    pub fn draw(&mut self, now: Duration, frame: &mut Display) {
        let at = match &self.spectator {
            Some(_) => Some((self.latest.tick, units::ticks(now).fract() as f32))
                .filter(|_| self.latest.live),
            None => self.clock.advance(now).filter(|(tick, _)| *tick == self.latest.tick),
        };
        match self.contact.take(now, self.latest.tick) {
            Some(blow) => frame.mix(blow, blow, 1.0),
            None => frame.mix(&self.before, &self.latest, at.map_or(1.0, |(_, share)| share)),
        }
        #[cfg(aggro_faults)]
        if aggro_sim::faults::is(aggro_sim::faults::Fault::EnemiesDrawnAside) {
            frame.enemies.iter_mut().for_each(|enemy| enemy.position[0] += 100.0);
        }
        frame.live = self.latest.live;
    }

    /// The hitboxes that are live on a displayed figure.
    pub fn hitboxes<'a>(&'a self, figure: &'a Figure) -> impl Iterator<Item = Volume> + 'a {
        let playing = figure.animation.into_iter();
        playing.flat_map(|now| now.hitboxes(figure.position, figure.facing, self.stage.content()))
    }
}

/// The time in ticks of the client's own clock, which is not the room's.
fn local_tick(now: Duration) -> Tick {
    Tick(units::ticks(now) as u32)
}

fn stamp_of(now: Duration) -> u16 {
    now.as_millis() as u16
}
