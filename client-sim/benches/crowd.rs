//! Times a gathered crowd for each enemy's step, beside DetourCrowd. It needs Linux, g++ and Debian's
//! `librecast-dev`. Numbers choose the sizes of crowd, and `alone` leaves out the peer.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use aggro_protocol::uplink::Claim;
use aggro_sim::agent::Agent;
use aggro_sim::dice::Dice;
use aggro_sim::id::{ClassId, EnemyId, PlayerId};
use aggro_sim::math::{Angle, Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, PlayerInput};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Event, Frame, Rules, Stimulus, Timeline};

const RADIUS: &str = "0.3";
const SPEED: &str = "4";
/// The ticks that the chasers get to gather, and that the peer gets to settle from where they stood.
const GATHER_TICKS: u32 = 1200;
const SETTLE_TICKS: u32 = 60;

fn stage() -> Stage {
    let kdl = format!(
        "level yard size=200
        class hero health=10000000
        motion bite 60 {{ tracking 0 14; hitbox 28 31 damage=1 {{ arc radius=1.4 width=90 }} }}
        brain rat {{ first {{ if has-target {{ first {{ attack bite range=1.5; chase within=1.2 }} }}; idle }} }}
        enemy rat radius={RADIUS} speed={SPEED} {{
            brain rat; sensors hearing=100; targeting nearest give-up=200
        }}
        encounter plague attack-slots=3 {{ entrance 0 0 }}"
    );
    let pack = aggro_pack::from_kdl(&kdl, &Default::default()).unwrap_or_else(|e| panic!("{e}"));
    Stage::new(Arc::new(pack), None, None).expect("the pack has an encounter")
}

/// The CPU time that this thread has used, in nanoseconds.
fn cpu_ns() -> f64 {
    // The kernel brings the figure up to date only when it schedules.
    std::thread::yield_now();
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").expect("Linux has this file");
    stat.split(' ').next().and_then(|ns| ns.parse().ok()).expect("a number")
}

/// One player's timeline, with the chasers that it masters.
struct Chase {
    stage: Stage,
    timeline: Timeline,
    count: u32,
    events: Vec<Event>,
}

impl Chase {
    /// The chasers start all round the player, with two square metres each.
    fn new(stage: Stage, count: u32) -> Chase {
        let (content, level, mut dice) = (stage.content(), stage.level(), Dice::new(1));
        let middle = level.nearest(Vec3::ZERO);
        let player = Player::new(content, PlayerId(0), ClassId(0), Default::default(), middle);
        let timeline =
            Timeline::new(&stage, Rules { corrects: true, judges: true }, player, Tick(1));
        let rat = content.kinds.find("rat").expect("the pack has rats");
        let radius = Len::metres((f64::from(count) * 2.0 / std::f64::consts::PI).sqrt() as i32 + 1);
        let grant = |id| {
            let spot = level.nearest(dice.in_disc(radius));
            let agent = Agent::new(&stage, EnemyId(id), rat, spot, dice.key(), Tick(0));
            Stimulus::Grant(Box::new(agent))
        };
        let grants: Vec<_> = (0..count).map(grant).collect();
        let mut chase = Chase { stage, timeline, count, events: Vec::new() };
        chase.tick(Vec3::ZERO, &grants);
        chase
    }

    /// A step and its claim, which holds the checksum when one is due, as on a client or a mirror.
    fn tick(&mut self, position: Vec3, stimuli: &[Stimulus]) {
        let input = PlayerInput { position, ..PlayerInput::default() };
        self.events.clear();
        self.timeline.step(
            &self.stage,
            &Frame { input, ..Frame::default() },
            stimuli,
            &mut self.events,
        );
        std::hint::black_box(Claim::of(&self.timeline, &self.events));
    }

    /// The nanoseconds of one enemy's step, while the player is at `path` of each tick.
    fn time(&mut self, ticks: u32, path: impl Fn(u32) -> Vec3) -> f64 {
        let start = cpu_ns();
        for tick in 0..ticks {
            self.tick(path(tick), &[]);
            let is_cut_short =
                |event: &Event| matches!(event, Event::Limit(..) | Event::Released(_));
            assert!(!self.events.iter().any(is_cut_short), "not every enemy had its whole turn");
        }
        (cpu_ns() - start) / f64::from(ticks) / f64::from(self.count)
    }

    fn places(&self) -> Vec<[f64; 2]> {
        let flat = |at: Vec3| [at.x, at.z].map(|axis| f64::from(axis.raw()) / 65536.0);
        self.timeline.agents().granted().map(|agent| flat(agent.body.position())).collect()
    }
}

fn build_peer() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/detour_crowd.cpp");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("detour_crowd");
    let mut compiler = Command::new("g++");
    compiler.args(["-O3", "-I/usr/include/recastnavigation"]).arg(source).arg("-o").arg(&program);
    if !compiler.args(["-lDetourCrowd", "-lDetour"]).status().is_ok_and(|it| it.success()) {
        eprintln!("DetourCrowd's side of this benchmark needs g++ and librecast-dev");
        std::process::exit(1);
    }
    program
}

/// The nanoseconds of one of the peer's steps, for chasers that start at `places`.
fn time_peer(program: &Path, avoidance: &str, places: &[[f64; 2]], ticks: u32) -> f64 {
    let mut peer = Command::new(program);
    peer.args([avoidance, RADIUS, SPEED, &SETTLE_TICKS.to_string(), &ticks.to_string()]);
    let mut peer =
        peer.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the peer runs");
    let lines: String = places.iter().map(|[x, z]| format!("{x} {z}\n")).collect();
    peer.stdin.take().expect("a pipe").write_all(lines.as_bytes()).expect("the peer reads");
    let output = peer.wait_with_output().expect("the peer ends");
    assert!(output.status.success(), "the peer failed");
    String::from_utf8_lossy(&output.stdout).trim().parse().expect("the peer prints a number")
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let mut counts: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    counts.retain(|count| *count > 0);
    if counts.is_empty() {
        counts = vec![128, 512, 2048];
    }
    let (stage, peer) = (stage(), (!words.iter().any(|word| word == "alone")).then(build_peer));
    println!(
        "| Chasers | Radius of the crowd | Gathering | Gathered | With the player circling \
        | DetourCrowd, default avoidance | DetourCrowd, lowest avoidance |\n|---|---|---|---|---|---|---|"
    );
    for count in counts {
        let (mut chase, ticks) = (Chase::new(stage.clone(), count), (1_000_000 / count).max(240));
        let gathering = chase.time(GATHER_TICKS, |_| Vec3::ZERO);
        let gathered = chase.time(ticks, |_| Vec3::ZERO);
        let places = chase.places();
        let radius = places.iter().map(|[x, z]| x.hypot(*z)).fold(0.0, f64::max);
        let beside = |avoidance| {
            let Some(peer) = &peer else { return "not run".to_owned() };
            let step = time_peer(peer, avoidance, &places, ticks / 4);
            format!("{step:.0} ns, {:.1} ×", step / gathered)
        };
        let (default, lowest) = (beside("default"), beside("lowest"));
        // The player wades through the crowd at 3 m/s, in a circle of 5 m.
        let rim = |tick: u32| Vec3::along(Angle((tick * 104) as u16), Len::metres(5));
        let circling = chase.time(ticks, |tick| rim(tick) - rim(0));
        println!(
            "| {count} | {radius:.1} m | {gathering:.0} ns | {gathered:.0} ns | {circling:.0} ns \
            | {default} | {lowest} |"
        );
    }
}
