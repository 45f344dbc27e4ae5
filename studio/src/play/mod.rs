//! A real room and real sessions on simulated links, one of them steered from the page.
//!
//! A fight has no thread. Each frame that the page asks for first simulates the time since the last.

mod aim;
mod breakpoints;
mod pad;

use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_client::display::{Field, Figure};
use aggro_client::event::Event;
use aggro_client::units::{self, Point};
use aggro_client_sim::{Conditions, Fight, Report, TICK};
use aggro_protocol::control::Authority;
use aggro_room::command::{Command, Place};
use aggro_room::status::Status;
use aggro_room::{Entry, Settings, feed};
use aggro_sim::brain::BrainId;
use aggro_sim::id::{BodyId, ClassId, EnemyId, KindId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::tick::{Tick, ticks_from_ms};
use serde::{Deserialize, Serialize};

use self::aim::Mark;
use self::breakpoints::{Break, Breakpoints};
use self::pad::{Pad, SharedPad};
use crate::analysis::Compiled;
use crate::error::{Answer, because, refuse};
use crate::insight::{self, Insight};
use crate::scene::{
    Body, Performance, Plan, RAY_TICKS, Ray, Scene, Side, Zone, enemy_number, platforms,
};

pub const MAX_BOTS: usize = 7;
const MAX_ROUND_TRIP_MS: u64 = 1000;
/// The most time that one frame makes up for. A page that was hidden has paused.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
const MAX_STEPS: u32 = 600;
const DROP_TICKS: u32 = ticks_from_ms(4000);
/// Pages that can each have a fight.
const MAX_ARENAS: usize = 4;
/// A page that has asked for no frame in this time gives its place up to one that needs it.
const ABANDONED: Duration = Duration::from_secs(5);

/// The fight that a page asks for. A change to any field starts the fight again.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Setup {
    encounter: Option<String>,
    difficulty: Option<String>,
    /// The class of the page's player.
    class: Option<String>,
    bots: usize,
    /// Whether the bots take the pack's classes in turn, and not all its first.
    #[serde(default)]
    mixed: bool,
    server_authority: bool,
    seed: u64,
    /// A number that the page raises to start again with nothing else changed.
    attempt: u32,
}

#[derive(Deserialize)]
pub struct Request {
    /// An id that tells one page from another.
    page: String,
    setup: Setup,
    round_trip_ms: u64,
    /// The share of datagrams that are lost each way, from 0 to 1.
    loss: f64,
    /// How fast the fight runs. Zero is paused.
    speed: f64,
    /// Extra ticks to simulate in this frame, for stepping while paused.
    steps: u32,
    pad: Pad,
    selected: Option<EnemyId>,
    breakpoints: Vec<String>,
    /// A player whose link is to be cut for a while.
    drop: Option<String>,
    spawn: Option<(String, Point)>,
    /// What the page has already been sent.
    has_run: u64,
    has_brain: Option<BrainId>,
}

#[derive(Serialize)]
pub struct Frame {
    /// A number that changes when the fight starts again.
    run: u64,
    /// Whether the files have errors, so that the last pack with none is being played.
    stale: bool,
    plan: Option<Plan>,
    /// What the page's own session displays.
    scene: Scene,
    live: bool,
    moves: Vec<String>,
    /// The place on a body that the pointer aims at.
    mark: Option<Mark>,
    /// Each kind of enemy, and its brain.
    kinds: Vec<(String, String)>,
    meters: Vec<(String, i32, i32)>,
    players: Vec<PlayerLink>,
    /// How many enemies the server runs. The scene cannot tell while the page's own link is cut.
    on_server: usize,
    events: Vec<feed::Event>,
    /// How attacks by and on the page's player ended: the enemy struck, if any, how, and the damage.
    contacts: Vec<(Option<u32>, String, i32)>,
    report: Report,
    insight: Option<Insight>,
    stopped_at: Option<Break>,
}

#[derive(Serialize)]
struct PlayerLink {
    name: String,
    present: bool,
    dropped: bool,
    masters: usize,
}

#[derive(Default)]
pub struct Arenas {
    /// Each page's fight, with the most recently seen one last.
    open: Vec<(String, Arena)>,
    runs: u64,
}

struct Arena {
    compiled: Arc<Compiled>,
    setup: Setup,
    run: u64,
    fight: Fight,
    pad: SharedPad,
    breakpoints: Breakpoints,
    /// When each client's link is mended.
    dropped: Vec<Option<Tick>>,
    seen: Instant,
    /// Time that has passed and is not yet simulated.
    owed: Duration,
    cursor: u64,
    /// The rays that the page's session has lately shown.
    rays: Vec<Ray>,
}

impl Arenas {
    pub fn frame(
        &mut self,
        request: Request,
        compiled: Arc<Compiled>,
        stale: bool,
    ) -> Answer<Frame> {
        let own = self.open.iter().position(|(page, _)| *page == request.page);
        let mut arena = match own.map(|at| self.open.remove(at).1) {
            Some(it) if Arc::ptr_eq(&it.compiled, &compiled) && it.setup == request.setup => it,
            _ => {
                self.make_room()?;
                self.runs += 1;
                Arena::new(compiled, request.setup.clone(), self.runs)?
            }
        };
        let frame = arena.advance(&request).map(|stop| arena.frame(&request, stop, stale));
        self.open.push((request.page, arena));
        frame
    }

    fn make_room(&mut self) -> Answer<()> {
        if self.open.len() >= MAX_ARENAS {
            if self.open[0].1.seen.elapsed() < ABANDONED {
                return refuse(format!(
                    "{MAX_ARENAS} other pages have a fight, which is the most. Close one, and this one will start."
                ));
            }
            self.open.remove(0);
        }
        Ok(())
    }
}

fn name_of(status: &Status, id: PlayerId) -> Option<String> {
    status.players.iter().find(|player| player.id == id).map(|player| player.name.clone())
}

impl Arena {
    fn new(compiled: Arc<Compiled>, setup: Setup, run: u64) -> Answer<Arena> {
        if setup.bots > MAX_BOTS {
            return refuse(format!("there can be at most {MAX_BOTS} bots"));
        }
        let (encounter, difficulty) = (setup.encounter.as_deref(), setup.difficulty.as_deref());
        let stage = Stage::new(compiled.pack.clone(), encounter, difficulty).map_err(because)?;
        let authority = if setup.server_authority { Authority::Server } else { Authority::Target };
        let settings = Settings { seed: setup.seed, authority, ..Settings::default() };
        let breakpoints = Breakpoints::new(&compiled, &stage);
        let (mut fight, pad) = (Fight::new(stage, settings), SharedPad::default());
        let you = Entry { name: "you".to_owned(), class: setup.class.clone(), ..Entry::default() };
        fight.join_as(you, Conditions::default(), pad.pilot(setup.seed)).map_err(because)?;
        let classes = fight.room.stage().content().classes.rows();
        let allied = classes.iter().filter(|it| it.build.faction == classes[0].build.faction);
        let classes: Vec<_> = allied.map(|class| class.name.clone()).collect();
        for bot in 1..=setup.bots {
            let class = setup.mixed.then(|| classes[(bot - 1) % classes.len()].clone());
            let entry = Entry { name: format!("bot-{bot}"), class, ..Entry::default() };
            let pilot = aggro_client_sim::Pilot::bot(setup.seed.wrapping_add(bot as u64));
            fight.join_as(entry, Conditions::default(), pilot).map_err(because)?;
        }
        let (dropped, seen, owed) = (vec![None; setup.bots + 1], Instant::now(), Duration::ZERO);
        let (cursor, rays) = Default::default();
        Ok(Arena {
            compiled,
            setup,
            run,
            fight,
            pad,
            breakpoints,
            dropped,
            seen,
            owed,
            cursor,
            rays,
        })
    }

    fn advance(&mut self, request: &Request) -> Answer<Option<Break>> {
        let is_sane = (0.0..=1.0).contains(&request.loss) && (0.0..=4.0).contains(&request.speed);
        if !is_sane || request.round_trip_ms > MAX_ROUND_TRIP_MS || request.steps > MAX_STEPS {
            return refuse(format!(
                "loss is 0 to 1, speed 0 to 4, latency at most {MAX_ROUND_TRIP_MS} ms and steps at most {MAX_STEPS}"
            ));
        }
        if let Some((kind, at)) = request.spawn.clone() {
            let spawn = Command::Spawn { kind, at: Place::Point(units::vector(at)), count: 1 };
            self.fight.room.command(&spawn).map_err(because)?;
        }
        self.pad.set(&request.pad);
        let passed = std::mem::replace(&mut self.seen, Instant::now()).elapsed();
        self.owed += passed.min(MAX_CATCH_UP).mul_f64(request.speed);
        let due = (self.owed.as_nanos() / TICK.as_nanos()) as u32;
        self.owed -= TICK * due;
        let link = Conditions { loss: request.loss, ..Conditions::rtt(request.round_trip_ms) };
        let now = self.fight.room.now();
        for (client, until) in self.fight.clients.iter_mut().zip(&mut self.dropped) {
            let is_asked = request.drop.as_ref() == Some(&client.entry.name);
            *until = if is_asked { Some(now + DROP_TICKS) } else { until.filter(|it| *it > now) };
            client.set_conditions(Conditions { cut: until.is_some(), ..link });
        }
        Ok((0..due + request.steps).find_map(|_| {
            insight::trace_all(&mut self.fight.room);
            self.fight.step();
            self.gather_rays();
            self.breakpoints.check(&self.fight.room, &request.breakpoints, request.selected)
        }))
    }

    /// Takes the rays of the tick just lived, and forgets those that have faded.
    fn gather_rays(&mut self) {
        let (tick, content) = (self.fight.room.now().0, self.fight.room.stage().content());
        self.rays.retain(|ray| tick - ray.tick < RAY_TICKS);
        self.fight.clients[0].events.retain(|event| {
            let Event::Fired(beam) = event else { return true };
            let side = Side::of(beam.attack.by.enemy().is_some(), content.hits[beam.hit].is_aid());
            self.rays.push(Ray {
                tick,
                from: units::point(beam.from),
                to: units::point(beam.to),
                side,
            });
            false
        });
    }

    fn zone(&self, field: &Field) -> Zone {
        let content = self.fight.room.stage().content();
        let zone = &content.zones[field.zone];
        Zone {
            name: zone.name.clone(),
            centre: field.centre,
            radius: field.radius,
            side: Side::of(field.attack.by.enemy().is_some(), content.hits[zone.hit].is_aid()),
            armed: field.armed_in == 0,
        }
    }

    fn body(&self, figure: &Figure, status: &Status) -> Option<Body> {
        let (room, content) = (&self.fight.room, self.fight.room.stage().content());
        let (name, build) = match figure.id {
            BodyId::Player(id) => {
                (name_of(status, id)?, &content.classes.get(ClassId(figure.kind as u8))?.build)
            }
            BodyId::Enemy(_) => {
                content.kinds.get(KindId(figure.kind)).map(|it| (it.name.clone(), &it.build))?
            }
        };
        let mut body = Body {
            enemy: enemy_number(figure.id),
            name,
            position: figure.position,
            facing: figure.facing,
            aim: figure.aim,
            radius: units::metres(build.radius),
            health: figure.health,
            max_health: figure.max_health,
            shield: figure.shield,
            master: figure.master.and_then(|master| name_of(status, master)),
            ..Body::default()
        };
        let (motion, stretch) =
            (figure.stance().hurtboxes(content)?.motion, figure.animation.map(|it| it.stretch));
        let playing = motion.map(|(motion, frame)| Performance { motion, frame, stretch });
        body.detail(body.enemy.map(|_| KindId(figure.kind)), playing, figure.broken, room.stage());
        body.follow(figure.id, room);
        Some(body)
    }

    fn frame(&mut self, request: &Request, stopped_at: Option<Break>, stale: bool) -> Frame {
        let contacts = self.fight.clients[0].events.drain(..).filter_map(|event| match event {
            Event::Confirmed(it) => Some((
                enemy_number(it.victim),
                format!("{:?}", it.outcome).to_lowercase(),
                it.damage,
            )),
            _ => None,
        });
        let (contacts, room, you) = (contacts.collect(), &self.fight.room, &self.fight.clients[0]);
        let cursor = std::mem::replace(&mut self.cursor, room.feed().last());
        let (display, status, content) =
            (you.session.latest(), room.status(), room.stage().content());
        let figures = display.me.iter().map(|me| &me.figure).chain(&display.players);
        let class = display.me.as_ref().map_or(0, |me| me.figure.kind);
        let class = &content.classes.rows()[usize::from(class)];
        let meters = display.me.iter().flat_map(|me| me.meters).flatten().zip(&class.build.meters);
        let seats = status.players.iter().zip(&self.dropped).map(|(player, dropped)| PlayerLink {
            name: player.name.clone(),
            present: player.present,
            dropped: dropped.is_some(),
            masters: status
                .enemies
                .iter()
                .filter(|it| it.master.as_ref() == Some(&player.name))
                .count(),
        });
        let kinds = content.kinds.rows().iter();
        let kinds = kinds.map(|it| (it.name.clone(), content.brains.brains[it.brain].name.clone()));
        let is_known = request.has_run == self.run;
        let selected =
            stopped_at.as_ref().map(|it| it.enemy).or(request.selected.filter(|_| is_known));
        let mut insight = selected.and_then(|enemy| Insight::of(room, enemy));
        if let Some(it) =
            insight.as_mut().filter(|it| !is_known || request.has_brain != Some(it.brain))
        {
            let keys = self.breakpoints.keys(it.brain);
            it.nodes = Some(insight::nodes(&content.brains.brains[it.brain], content, keys));
        }
        Frame {
            run: self.run,
            stale,
            plan: (!is_known).then(|| room.stage().level().into()),
            scene: Scene {
                tick: room.now().0,
                bodies: figures
                    .chain(&display.enemies)
                    .filter_map(|it| self.body(it, &status))
                    .collect(),
                shots: display.shots.iter().map(|shot| [shot.from, shot.position]).collect(),
                gates: display.gates.closed().map(|gate| gate.0).collect(),
                platforms: platforms(room.stage().level(), display.tick.0),
                rays: self.rays.clone(),
                zones: display.zones.iter().map(|field| self.zone(field)).collect(),
            },
            live: display.live,
            moves: class.moves.iter().map(|(name, _)| name.clone()).collect(),
            mark: self.pad.mark(),
            kinds: kinds.collect(),
            meters: meters
                .map(|((id, now), it)| (content.meters[id].clone(), now, it.max))
                .collect(),
            players: seats.collect(),
            on_server: status.enemies.iter().filter(|it| it.master.is_none()).count(),
            events: room.feed().kept().filter(|event| event.id > cursor).cloned().collect(),
            contacts,
            report: you.report(),
            insight,
            stopped_at,
        }
    }
}
