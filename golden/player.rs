//! A client in integers only, so that its inputs are the same on every target, and its link.

use std::collections::VecDeque;

use aggro_protocol::VIEW_DELAY;
use aggro_protocol::downlink::Downlink;
use aggro_protocol::item::{Epoch, Item, stream_start};
use aggro_protocol::repeats::Repeats;
use aggro_protocol::uplink::{self, Claim, Uplink};
use aggro_room::{Entry, LinkId, Room};
use aggro_sim::controller::Intent;
use aggro_sim::dice::Dice;
use aggro_sim::id::BodyId;
use aggro_sim::math::{Len, Pitch, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;
use aggro_sim::route::{Route, Walker};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Frame, Rules, Stimulus, Timeline, Touch};

/// Frames that are sure to fit in one packet.
const MAX_UNACKNOWLEDGED: usize = 24;

pub struct Client {
    pub link: LinkId,
    /// Nothing gets through.
    pub is_cut: bool,
    /// Ticks, one way.
    delay: u32,
    up: VecDeque<(Tick, Vec<u8>)>,
    down: VecDeque<(Tick, Vec<u8>)>,
    dice: Dice,
    route: Route,
    rules: Rules,
    stream: Vec<u8>,
    repeats: Repeats,
    received: u64,
    snapshot: Option<Tick>,
    epoch: Epoch,
    offered: Option<Box<Player>>,
    timeline: Option<Timeline>,
    stimuli: Vec<Stimulus>,
    frames: VecDeque<(Frame, Claim)>,
    /// Whether the player aims at parts, and says what their strikes touch.
    is_hunter: bool,
    touches: Vec<(Tick, Touch)>,
}

impl Client {
    pub fn join(room: &mut Room, number: u32, class: Option<&str>) -> Client {
        let (name, class) = (format!("player-{number}"), class.map(str::to_owned));
        let mut entry = Entry { name, class, ..Entry::default() };
        if entry.class.is_some() {
            // A hunter who moves at random must be strong, to live long enough to break a part.
            (entry.stats.health, entry.stats.damage) = (500, 800);
        }
        let (link, welcome) = room.join(&entry).unwrap();
        Client {
            link,
            is_cut: false,
            delay: 1 + 2 * number,
            up: VecDeque::new(),
            down: VecDeque::new(),
            dice: Dice::new(number.into()),
            route: Route::default(),
            rules: welcome.rules(),
            stream: Vec::new(),
            repeats: Repeats::default(),
            received: stream_start(welcome.tick),
            snapshot: None,
            epoch: Epoch::default(),
            offered: None,
            timeline: None,
            stimuli: Vec::new(),
            frames: VecDeque::new(),
            is_hunter: entry.class.is_some(),
            touches: Vec::new(),
        }
    }

    fn gets_through(&mut self) -> bool {
        !self.is_cut && self.dice.below(100) >= 5
    }

    pub fn deliver(&mut self, now: Tick, bytes: Vec<u8>) {
        if self.gets_through() {
            self.down.push_back((now + self.delay, bytes));
        }
    }

    /// Reads what has arrived, lives a tick, and gives the room what has reached it.
    pub fn step(&mut self, room: &mut Room) {
        let now = room.now();
        while let Some((_, bytes)) = self.down.pop_front_if(|(due, _)| *due <= now) {
            self.read(&bytes, now, room.stage());
        }
        if let Some(player) = self.offered.take() {
            let first = now + self.delay + 2;
            self.timeline = Some(Timeline::new(room.stage(), self.rules, *player, first));
        }
        if self.frames.len() == MAX_UNACKNOWLEDGED {
            (self.timeline, self.frames) = Default::default();
        }
        self.live(room);
        let (snapshot, received, epoch) = (self.snapshot, self.received, self.epoch);
        let frames = self.frames.iter().copied().collect();
        let oldest = self.frames.front().map_or(Tick::NEVER, |(frame, _)| frame.tick);
        self.touches.retain(|(tick, _)| *tick >= oldest);
        if self.gets_through() {
            let touches = self.touches.clone();
            let packet = Uplink { snapshot, received, epoch, frames, touches, ..Uplink::default() };
            self.up.push_back((now + self.delay, packet.encode()));
        }
        while let Some((_, bytes)) = self.up.pop_front_if(|(due, _)| *due <= now) {
            room.handle_datagram(self.link, &bytes);
        }
    }

    fn read(&mut self, bytes: &[u8], now: Tick, stage: &Stage) {
        let packet = Downlink::decode(bytes, now, self.received).unwrap();
        let Some(known) = self.received.checked_sub(packet.offset) else { return };
        let fresh = packet.items.get(known as usize..).unwrap_or_default();
        self.stream.extend(fresh);
        self.received += fresh.len() as u64;
        let Some(snapshot) = packet.snapshot else { return };
        self.snapshot = Some(snapshot.tick);
        let stream = std::mem::take(&mut self.stream);
        let mut rest = stream.as_slice();
        while !rest.is_empty() {
            match self.repeats.decode(&mut rest, stage, &mut Default::default()).unwrap() {
                Item::Stimulus(stimulus) => self.stimuli.push(stimulus),
                Item::Reset { epoch, player, .. } => {
                    (self.epoch, self.offered) = (epoch, Some(player));
                    (self.timeline, self.stimuli, self.frames, self.touches) = Default::default();
                }
                _ => {}
            }
        }
        if let Some((_, last)) = snapshot.frames.filter(|(epoch, _)| *epoch == self.epoch) {
            self.frames.retain(|(frame, _)| frame.tick > last);
        }
    }

    fn live(&mut self, room: &Room) {
        let Some(mut timeline) = self.timeline.take() else { return };
        let (stage, tick) = (room.stage(), timeline.tick() + 1);
        let intent = self.intent(room, &timeline);
        let input = uplink::rounded(timeline.player().steer(&intent, timeline.ground(stage), tick));
        let view = timeline.view().max(self.snapshot.unwrap_or_default() - VIEW_DELAY);
        let applied = timeline.applied() + self.stimuli.len() as u32;
        let (frame, mut events) = (Frame { tick, input, view, applied }, Vec::new());
        timeline.begin_step(stage, &frame, &std::mem::take(&mut self.stimuli), &mut events);
        let touches = if self.is_hunter { touches(room, &timeline) } else { Vec::new() };
        timeline.finish_step(stage, &touches, &mut events);
        self.touches.extend(touches.into_iter().map(|touch| (tick, touch)));
        self.frames.push_back((frame, Claim::of(&timeline, &events)));
        self.timeline = Some(timeline);
    }

    /// Goes for the nearest enemy, and there makes moves at random, most of them strikes.
    fn intent(&mut self, room: &Room, timeline: &Timeline) -> Intent {
        let (stage, player) = (room.stage(), timeline.player());
        let (content, at) = (stage.content(), player.position());
        let enemies =
            room.agent_sets().flat_map(|(_, agents)| agents.iter()).map(|(enemy, _)| &enemy.body);
        let enemies = enemies.filter(|body| body.is_alive()).map(|body| body.position());
        let goal = enemies.min_by_key(|goal| (*goal - at).length_squared()).unwrap_or(Vec3::ZERO);
        if self.is_hunter
            && let Some(intent) = self.hunt(room, player)
        {
            return intent;
        }
        if at.within(goal, Len::mm(2500)) {
            let moves = &player.data(content).moves;
            let begin = match self.dice.below(60) as usize {
                0..6 => player.data(content).move_named("strike"),
                roll => moves.get(roll - 6).map(|(_, motion)| *motion),
            };
            return Intent { face: Some((goal - at).heading()), begin, ..Intent::default() };
        }
        let walker = Walker {
            level: stage.level(),
            gates: timeline.agents().world.gates,
            costs: Default::default(),
            spot: player.body.spot,
            radius: player.build(content).radius,
            speed: player.speed(content),
            jumps: false,
            now: timeline.tick() + 1,
        };
        self.route.toward(walker, goal, Len::metres(2), &mut 1).intent()
    }

    /// Makes moves at random, aimed at each part of an enemy in turn, if it is near enough.
    fn hunt(&mut self, room: &Room, player: &Player) -> Option<Intent> {
        let (content, class) = (room.stage().content(), player.data(room.stage().content()));
        let enemies = room.agent_sets().flat_map(|(_, agents)| agents.iter());
        let enemy = enemies.map(|(enemy, _)| enemy).find(|enemy| enemy.body.is_alive())?;
        let (parts, strike) = (enemy.hurtboxes(content).parts(), class.move_named("strike")?);
        let parts: Vec<_> = parts.collect();
        let (mark, ..) = parts.get(room.now().0 as usize / 200 % parts.len().max(1))?.1.rod();
        let line = mark - player.position() - Vec3::up(Len::mm(1500));
        let range = if content.motions[strike].hitboxes.is_empty() { 12 } else { 3 };
        let begin = match self.dice.below(120) as usize {
            0..10 => Some(strike),
            roll => class.moves.get(roll - 10).map(|(_, motion)| *motion),
        };
        let (face, is_holding) = (Some(line.heading()), room.now().0 % 120 < 80);
        (line.flat().length() < Len::metres(range)).then(|| Intent {
            face,
            aim: face,
            pitch: Pitch::of(line),
            is_holding,
            begin,
            ..Intent::default()
        })
    }
}

/// What the player's shots touch among the enemies that others run. With no screen to go by, those are
/// taken as the room has them.
fn touches(room: &Room, timeline: &Timeline) -> Vec<Touch> {
    let (stage, mut found) = (room.stage(), Vec::new());
    for shot in timeline.strikes().iter().filter(|strike| strike.is_shot()) {
        let enemies = room.agent_sets().flat_map(|(_, agents)| agents.iter()).map(|(it, _)| it);
        let others =
            enemies.filter(|it| it.body.is_alive() && !timeline.agents().is_granted(it.id));
        let bodies = others.map(|it| (BodyId::Enemy(it.id), it.hurtboxes(stage.content())));
        shot.find_touches(bodies, timeline.ground(stage), &mut found);
    }
    found.into_iter().map(|(touch, _)| touch).collect()
}
