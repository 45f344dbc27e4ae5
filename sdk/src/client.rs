//! The one type that a game holds, online or alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_client::quic::Connection;
use aggro_client::{Session, Solo, telegraph, units};
use aggro_protocol::uplink;
use aggro_room::{Entry, Settings};
use aggro_sim::content::Content;
use aggro_sim::id::{ClassId, KindId};
use aggro_sim::level::{GateId, PlatformId};
use aggro_sim::pack::{Pack, Stage};

use crate::command::{Command, CommandError, Receipt};
use crate::display::{Display, Figure, Hurtbox, Size, Telegraph, Volume};
use crate::event::Event;
use crate::input::{Controls, Input};
use crate::message::{MessageId, Recipient, SendError};
use crate::{
    BodyId, Error, ErrorKind, HitId, Join, MeterId, MotionId, PartId, PlayerId, ProjectileId,
    Stats, ZoneId, stable_enum,
};

stable_enum! {
    /// How a [`Client`] stands with its room.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum State from aggro_client::State {
        Connecting,
        /// The player is in a room, and stays so through a stall, while [`Display::live`] is false.
        Playing,
        /// The connection was lost, and the client is making another by itself.
        Reconnecting,
        /// Play is over, and [`Client::error`] says why.
        Ended,
    }
}

stable_enum! {
    /// What play is waiting for, while [`Display::live`] is false.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Waiting from aggro_client::Waiting {
        /// Play is about to start, or to start again after a reset.
        Start,
        /// Nothing is getting through to the server or back, or the server has paused.
        Server,
        /// The round trip is over 1.2 s. Play starts by itself if it shortens.
        RoundTrip,
        /// The game fell too far behind the room's clock, and is about to be reset.
        Game,
    }
}

/// The middle of what a spectator is shown. They see every player, and the enemies around this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Focus {
    /// The first player who is alive and present.
    #[default]
    Party,
    /// A player or an enemy. Once that body is gone, the focus stays where it last was.
    Body(BodyId),
    /// A place, such as that of a free camera.
    Point([f32; 3]),
}

/// A fight for one, with no server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoloPlay {
    pub pack: Arc<Pack>,
    pub name: String,
    /// The encounter to play, or `None` for the pack's first.
    pub encounter: Option<String>,
    /// The difficulty, or `None` for the pack's first.
    pub difficulty: Option<String>,
    /// The player's class, or `None` for the pack's first.
    pub class: Option<String>,
    /// The seed of the room's dice, which starts out random.
    pub seed: u64,
}

impl SoloPlay {
    pub fn new(pack: impl Into<Arc<Pack>>) -> SoloPlay {
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let (pack, name) = (pack.into(), "player".to_owned());
        SoloPlay { pack, name, encounter: None, difficulty: None, class: None, seed }
    }
}

enum Mode {
    Online(Box<Connection>),
    Solo { solo: Box<Solo>, updated: Option<Instant>, is_paused: bool },
}

/// A player in a fight. No call waits, and it needs no runtime. Dropping it leaves the room.
///
/// Once per rendered frame, at any rate:
///
/// 1. [`update`](Client::update);
/// 2. [`submit`](Client::submit) while a tick is [`due`](Client::due), or [`drive`](Client::drive);
/// 3. draw [`display`](Client::display), and react to [`poll_event`](Client::poll_event).
pub struct Client {
    mode: Mode,
    now: Duration,
    due: u32,
    display: Display,
    /// A copy of the session's latest tick, renewed by every call that can change it.
    latest: Display,
    /// Kept here, since a game may set it before there is a session.
    focus: uplink::Focus,
    load_notes: Vec<String>,
}

impl Client {
    /// Starts to connect. It fails here only for an address or a certificate that cannot be read.
    pub fn connect(join: Join) -> Result<Client, Error> {
        Ok(Client::new(Mode::Online(Connection::open(join)?.into())))
    }

    pub fn solo(play: SoloPlay) -> Result<Client, Error> {
        let SoloPlay { pack, name, encounter, difficulty, class, seed } = play;
        let stage = Stage::new(pack, encounter.as_deref(), difficulty.as_deref());
        let (settings, entry) =
            (Settings { seed, ..Settings::default() }, Entry { name, class, ..Entry::default() });
        let solo = (stage.map_err(Into::into).and_then(|stage| Solo::new(stage, settings, &entry)))
            .map_err(|error| Error::new(ErrorKind::BadRequest, error))?;
        Ok(Client::new(Mode::Solo { solo: solo.into(), updated: None, is_paused: false }))
    }

    /// Goes on with a solo fight from what [`save`](Client::save) gave, in this release or an earlier
    /// one. `pack` may have been patched since: see [`load_notes`](Client::load_notes).
    ///
    /// It fails as [`ErrorKind::Save`] if the save is damaged, as [`ErrorKind::Incompatible`] if it is
    /// of a later release, and as [`ErrorKind::BadRequest`] if the pack lacks its encounter.
    pub fn load(pack: impl Into<Arc<Pack>>, save: &[u8]) -> Result<Client, Error> {
        let (solo, load_notes) = Solo::load(pack.into(), save)?;
        let mode = Mode::Solo { solo: solo.into(), updated: None, is_paused: false };
        Ok(Client { load_notes, ..Client::new(mode) })
    }

    /// A solo fight as bytes for the game to store, at any moment. Saving changes nothing. Handle every
    /// [event](Client::poll_event) first, since those that wait are not saved. Online it fails.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        match &self.mode {
            Mode::Online(_) => Err(Error::new(ErrorKind::BadRequest, "only solo play is saved")),
            Mode::Solo { solo, .. } => Ok(solo.save()?),
        }
    }

    /// What [`load`](Client::load) could not keep because the pack has changed, one sentence each.
    pub fn load_notes(&self) -> &[String] {
        &self.load_notes
    }

    fn new(mode: Mode) -> Client {
        let (display, latest, focus, load_notes) = Default::default();
        Client { mode, now: Duration::ZERO, due: 0, display, latest, focus, load_notes }
    }

    /// Takes in what has arrived. In solo play, it runs the room for the time that has passed.
    pub fn update(&mut self) -> State {
        let elapsed = match &mut self.mode {
            Mode::Online(_) => Duration::ZERO,
            Mode::Solo { updated, .. } => {
                let now = Instant::now();
                now - updated.replace(now).unwrap_or(now)
            }
        };
        self.update_by(elapsed)
    }

    /// Takes in what has arrived. Solo play moves by `elapsed` of the game's own clock, up to 250 ms.
    pub fn update_by(&mut self, elapsed: Duration) -> State {
        if self.due > 0 {
            self.flush();
        }
        let now = match &mut self.mode {
            Mode::Online(connection) => connection.update(),
            Mode::Solo { is_paused: true, .. } => self.now,
            Mode::Solo { solo, .. } => solo.advance(elapsed),
        };
        let is_playing = self.state() == State::Playing;
        let due = self.mode.session_mut().map_or(0, |session| {
            session.watch(self.focus);
            session.due(now)
        });
        (self.now, self.due) = (now, if is_playing { due } else { 0 });
        self.finish_frame(false);
        self.state()
    }

    /// Renews `latest`. Once no tick is due, it also sends the frames and renews `display`.
    fn finish_frame(&mut self, has_lived: bool) {
        if let Some(session) = self.mode.session_mut() {
            // A player's picture changes only as they live a tick, or start on a new connection.
            let latest = session.latest();
            if has_lived || session.is_spectator() || latest.tick != self.latest.tick {
                self.latest.copy_from(latest);
            }
            self.latest.live = latest.live;
        }
        if self.due > 0 {
            return;
        }
        self.flush();
        let is_playing = self.state() == State::Playing;
        if let Some(session) = self.mode.session_mut() {
            self.display.copy_from(session.display(self.now));
            if !(is_playing && self.display.live) {
                self.display.freeze();
            }
        }
    }

    fn flush(&mut self) {
        if let Mode::Online(connection) = &mut self.mode {
            connection.flush();
        }
    }

    pub fn state(&self) -> State {
        match &self.mode {
            Mode::Online(connection) => connection.state().into(),
            Mode::Solo { .. } => State::Playing,
        }
    }

    /// Why the display is not live. It is `None` while it is, and once play has ended.
    pub fn waiting(&self) -> Option<Waiting> {
        match self.state() {
            State::Playing => self.session()?.waiting().map(Waiting::from),
            State::Connecting => Some(Waiting::Start),
            State::Reconnecting => Some(Waiting::Server),
            State::Ended => None,
        }
    }

    /// Why play has ended, once it has.
    pub fn error(&self) -> Option<&Error> {
        match &self.mode {
            Mode::Online(connection) => connection.error(),
            Mode::Solo { .. } => None,
        }
    }

    /// Ticks that the game should still submit in this frame.
    pub fn due(&self) -> u32 {
        self.due
    }

    /// Lives one tick, and says whether one was due. An action that cannot begin is dropped.
    pub fn submit(&mut self, input: Input) -> bool {
        let has_lived =
            self.due > 0 && self.mode.session_mut().is_some_and(|play| play.submit(input));
        self.due = if has_lived { self.due - 1 } else { 0 };
        self.finish_frame(has_lived);
        has_lived
    }

    /// The reference character controller: the next tick's input for these controls.
    pub fn steer(&self, controls: Controls) -> Input {
        self.session().map_or_else(Input::default, |session| session.steer(controls))
    }

    /// Lives every tick that is due with the reference controller. The action begins at most once.
    /// Says whether it began, so that a button can be held over until it does.
    pub fn drive(&mut self, mut controls: Controls) -> bool {
        let mut has_begun = false;
        while self.due > 0 {
            let input = self.steer(controls);
            self.submit(input);
            has_begun |= controls.action.take_if(|_| input.action.is_some()).is_some();
        }
        has_begun
    }

    /// Whether the next tick may begin `motion`.
    pub fn can_begin(&self, motion: MotionId) -> bool {
        self.session().is_some_and(|session| session.can_begin(motion))
    }

    /// A move of the player's class, once [`Display::me`] is there.
    pub fn move_named(&self, name: &str) -> Option<MotionId> {
        self.session()?.move_named(name)
    }

    /// The fight between its last two ticks, for smooth drawing at any frame rate. It is made when
    /// the frame's last tick has been submitted.
    pub fn display(&self) -> &Display {
        &self.display
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.mode.session_mut()?.poll_event().map(Event::from)
    }

    /// Sends one of the game's own messages, which arrives once and in order, across a reconnect
    /// too. If it cannot reach someone, an [`Event::Undelivered`] with this id says so.
    pub fn send_message(&mut self, to: Recipient, data: &[u8]) -> Result<MessageId, SendError> {
        let has_ended = self.state() == State::Ended;
        let session = self.mode.session_mut().filter(|_| !has_ended);
        session.ok_or(SendError::NotInRoom)?.send_message(self.now, to, data)
    }

    /// How many of this client's messages the room has yet to acknowledge. To be sure of a last
    /// message, wait for zero before leaving.
    pub fn pending_messages(&self) -> usize {
        self.session().map_or(0, Session::pending_messages)
    }

    /// Whether this client has joined as a spectator. No tick is ever due for one, and
    /// [`Display::me`] stays `None`.
    pub fn is_spectator(&self) -> bool {
        self.session().is_some_and(Session::is_spectator)
    }

    /// Says whom or where a spectator watches. It does nothing for a player.
    pub fn watch(&mut self, focus: Focus) {
        self.focus = match focus {
            Focus::Party => uplink::Focus::Party,
            Focus::Body(body) => uplink::Focus::Body(body.into()),
            Focus::Point([x, _, z]) => uplink::Focus::Place([x, z].map(|it| it.round() as i16)),
        };
    }

    /// The latest tick, exactly as it was judged.
    pub fn latest(&self) -> &Display {
        &self.latest
    }

    /// The hitboxes that are live on a displayed figure.
    pub fn hitboxes<'a>(&'a self, figure: &'a Figure) -> impl Iterator<Item = Volume> + 'a {
        let playing = self.session().zip(figure.animation).into_iter();
        playing.flat_map(|(session, now)| {
            now.hitboxes(figure.position, figure.facing, session.stage().content())
        })
    }

    /// The hitboxes that are still to come in a displayed figure's motion, soonest first.
    pub fn telegraphs(&self, figure: &Figure) -> impl Iterator<Item = Telegraph> + use<> {
        let (stance, gates) = (figure.stance(), self.display.all_gates);
        let found = self.session().map(|it| telegraph::telegraphs(&stance, it.stage(), gates));
        found.into_iter().flatten()
    }

    /// The radius and height of a figure's body.
    pub fn size(&self, figure: &Figure) -> Option<Size> {
        let build = figure.stance().build(self.content()?)?;
        Some(Size { radius: units::metres(build.radius), height: units::metres(build.height) })
    }

    /// The points in one of this player's meters when it is full.
    pub fn meter_max(&self, meter: MeterId) -> Option<i32> {
        let me = self.display.me.as_ref().or(self.latest.me.as_ref())?;
        let build = me.figure.stance().build(self.content()?)?;
        Some(build.meters.iter().find(|known| known.id == meter)?.max)
    }

    /// The `tags` that the pack gives a hit, by which a game can choose its effects.
    pub fn hit_tags(&self, hit: HitId) -> impl Iterator<Item = &str> {
        let hit = self.content().and_then(|content| content.hits.get(hit));
        hit.into_iter().flat_map(|hit| &hit.tags).map(String::as_str)
    }

    /// The names of the types of damage that a hit deals.
    pub fn hit_damage_types(&self, hit: HitId) -> impl Iterator<Item = &str> {
        self.content().into_iter().flat_map(move |content| {
            let damage = content.hits.get(hit).into_iter().flat_map(|hit| &hit.damage);
            damage.map(|(kind, _)| content.damage_types[*kind].as_str())
        })
    }

    fn content(&self) -> Option<&Content> {
        Some(self.session()?.stage().content())
    }

    /// The parts of a displayed enemy, where its motion holds them. Most bodies have none.
    pub fn parts(&self, figure: &Figure) -> impl Iterator<Item = Hurtbox> {
        let content = self.session().map(|session| session.stage().content());
        let stance = figure.stance();
        let has_parts =
            |it: &&Content| stance.build(it).is_some_and(|build| !build.parts.is_empty());
        let body = content.filter(has_parts).and_then(|content| stance.hurtboxes(content));
        body.into_iter().flat_map(|body| {
            let mut placed = body.parts().peekable();
            body.build.parts.iter().enumerate().map(move |(index, part)| Hurtbox {
                part: part.id,
                volume: placed
                    .next_if(|(id, _)| *id == part.id)
                    .map(|(_, shape)| Volume::of(shape)),
                broken: body.broken.has(index),
            })
        })
    }

    /// Whether players cannot walk through a figure's cylinder. The client holds the player out of it
    /// in any case, and a game's own controller feels better if it does too.
    pub fn is_solid(&self, figure: &Figure) -> bool {
        let kind =
            self.session().and_then(|it| it.stage().content().kinds.get(KindId(figure.kind)));
        matches!(figure.id, BodyId::Enemy(_))
            && figure.health > 0
            && kind.is_some_and(|it| it.solid)
    }

    /// Where the player's next step, to `position`, ends once it has slid round the solid enemies. A
    /// game's own controller that goes there is not `placed`.
    pub fn outside_solids(&self, position: [f32; 3]) -> [f32; 3] {
        let wanted = units::vector(position);
        let clear = self.session().map(|session| session.outside_solids(wanted));
        clear.filter(|clear| *clear != wanted).map_or(position, units::point)
    }

    /// The aim and the pitch with which the first ray or projectile of `motion` reaches
    /// `point`, from the player's muzzle as they now stand. It allows for a projectile's gravity.
    pub fn aim_at(&self, motion: MotionId, point: [f32; 3]) -> Option<(f32, f32)> {
        self.session()?.aim_at(motion, point)
    }

    pub fn part_name(&self, part: PartId) -> Option<&str> {
        Some(self.session()?.stage().content().parts.get(part)?)
    }

    pub fn zone_name(&self, zone: ZoneId) -> Option<&str> {
        Some(&self.session()?.stage().content().zones.get(zone)?.name)
    }

    /// This player's id. Like every name that the client looks up, it is `None` until the first join.
    /// A spectator has none.
    pub fn player(&self) -> Option<PlayerId> {
        self.session().filter(|session| !session.is_spectator()).map(Session::player)
    }

    /// The name of an enemy's kind, or of a player's class.
    pub fn kind_name(&self, figure: &Figure) -> Option<&str> {
        let content = self.session()?.stage().content();
        Some(match figure.id {
            BodyId::Enemy(_) => &content.kinds.get(KindId(figure.kind))?.name,
            BodyId::Player(_) => &content.classes.get(ClassId(figure.kind.try_into().ok()?))?.name,
        })
    }

    pub fn motion_name(&self, motion: MotionId) -> Option<&str> {
        Some(&self.session()?.stage().content().motions.get(motion)?.name)
    }

    /// The clip that a motion was sampled from, as its model's file calls it. Stretch it to the motion's
    /// length. A motion with no model has none.
    pub fn clip_name(&self, motion: MotionId) -> Option<&str> {
        self.session()?.stage().content().motions.get(motion)?.clip.as_deref()
    }

    /// A motion's length, at 60 frames a second.
    pub fn motion_frames(&self, motion: MotionId) -> Option<u16> {
        Some(self.session()?.stage().content().motions.get(motion)?.frames)
    }

    /// The gate that has this bit of [`Display::gates`], counting from 0.
    pub fn gate_name(&self, bit: u8) -> Option<&str> {
        self.gate_name_at(bit.into())
    }

    /// The gate that has this index in [`Display::closed_gates`]. Gates count from 0, in order of name.
    pub fn gate_name_at(&self, index: u16) -> Option<&str> {
        Some(&self.session()?.stage().level().gates().get(GateId(index))?.name)
    }

    /// The platform that has this index in [`Display::platforms`].
    pub fn platform_name(&self, index: u8) -> Option<&str> {
        Some(&self.session()?.stage().level().platforms().get(PlatformId(index))?.name)
    }

    pub fn projectile_name(&self, projectile: ProjectileId) -> Option<&str> {
        Some(&self.session()?.stage().content().projectiles.get(projectile)?.name)
    }

    pub fn meter_name(&self, meter: MeterId) -> Option<&str> {
        Some(self.session()?.stage().content().meters.get(meter)?)
    }

    pub fn level_name(&self) -> Option<&str> {
        Some(self.session()?.stage().level().name())
    }

    pub fn stats(&self) -> Stats {
        self.session().map(Session::stats).unwrap_or_default()
    }

    /// The share of the pack that has arrived, while it is being fetched.
    pub fn download(&self) -> Option<f32> {
        match &self.mode {
            Mode::Online(connection) => connection.download(),
            Mode::Solo { .. } => None,
        }
    }

    /// Drops the connection for a new one, as a game may on a change of network. It also tries
    /// again after the server could not be reached. Solo play ignores it.
    pub fn reconnect(&mut self) {
        if let Mode::Online(connection) = &mut self.mode {
            connection.reconnect();
        }
    }

    /// Pauses or resumes, and says whether it could: only solo play pauses.
    pub fn set_paused(&mut self, paused: bool) -> bool {
        match &mut self.mode {
            Mode::Online(_) => return false,
            Mode::Solo { is_paused, .. } => *is_paused = paused,
        }
        true
    }

    /// Runs a backend's command in solo play. Online it gives `None`, since commands go to the admin
    /// API.
    pub fn command(&mut self, command: &Command) -> Option<Result<Receipt, CommandError>> {
        match &mut self.mode {
            Mode::Online(_) => None,
            Mode::Solo { solo, .. } => {
                Some(solo.room_mut().command(&command.clone().into()).map_err(Into::into))
            }
        }
    }

    /// The engine's session, for this project's own tools. It is no part of the stable API.
    #[doc(hidden)]
    pub fn session(&self) -> Option<&Session> {
        match &self.mode {
            Mode::Online(connection) => connection.session(),
            Mode::Solo { solo, .. } => Some(solo.session()),
        }
    }
}

impl Mode {
    fn session_mut(&mut self) -> Option<&mut Session> {
        match self {
            Mode::Online(connection) => connection.session_mut(),
            Mode::Solo { solo, .. } => Some(solo.session_mut()),
        }
    }
}
