//! The embedded pack's boss, on a real timeline, against a player who does as a test says.

use std::sync::{Arc, LazyLock};

use aggro_sim::agent::Agent;
use aggro_sim::brain::{Effect, Registry};
use aggro_sim::controller::Intent;
use aggro_sim::hazard::Hazard;
use aggro_sim::hit::{Attack, Blow, Outcome, Part};
use aggro_sim::id::{BodyId, ClassId, EnemyId, PlayerId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::player::{Player, Stats};
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{EnemyOrder, Event, Frame, Rules, Stimulus, Timeline};

const WARDEN: EnemyId = EnemyId(0);
const ME: BodyId = BodyId::Player(PlayerId(0));

static STAGE: LazyLock<Stage> = LazyLock::new(|| {
    let pack = aggro_pack::embedded(&Registry::default()).unwrap();
    Stage::new(Arc::new(pack), Some("warden"), None).unwrap()
});

struct Duel {
    timeline: Timeline,
    events: Vec<Event>,
    /// How high the player reports themselves above the floor.
    lift: Len,
}

impl Duel {
    fn new(player: Vec3, warden: Vec3, seed: u64) -> Duel {
        let (content, level) = (STAGE.content(), STAGE.level());
        let stats = Stats { health: 10_000, ..Stats::default() };
        let player = Player::new(content, PlayerId(0), ClassId(0), stats, level.nearest(player));
        let timeline =
            Timeline::new(&STAGE, Rules { corrects: true, judges: true }, player, Tick(1));
        let kind = content.kinds.find("warden").unwrap();
        let mut agent = Agent::new(&STAGE, WARDEN, kind, level.nearest(warden), seed, Tick(0));
        agent.focus.target = Some(ME);
        agent.body.facing = (timeline.player().position() - warden).heading();
        let mut duel = Duel { timeline, events: Vec::new(), lift: Len::ZERO };
        duel.step(Intent::default(), &[Stimulus::Grant(Box::new(agent))]);
        duel
    }

    /// A fight in the open that has just come to the first frame of `motion`, as its first move.
    fn opening_with(motion: &str, metres: i32) -> Duel {
        let opening = |seed| {
            let mut duel = Duel::new(Vec3::ground(0, -metres), Vec3::ZERO, seed);
            duel.until(60, |duel| duel.motion().is_some());
            (duel.motion() == Some(motion)).then_some(duel)
        };
        (0..100).find_map(opening).unwrap_or_else(|| panic!("it never opens with {motion}"))
    }

    fn step(&mut self, intent: Intent, stimuli: &[Stimulus]) {
        let (player, tick) = (self.timeline.player(), self.timeline.tick() + 1);
        let face = self
            .timeline
            .agents()
            .get(WARDEN)
            .map(|it| (it.body.position() - player.position()).heading());
        let mut input =
            player.steer(&Intent { face, ..intent }, self.timeline.ground(&STAGE), tick);
        input.position.y += self.lift;
        self.timeline.step(
            &STAGE,
            &Frame { tick, input, ..Frame::default() },
            stimuli,
            &mut self.events,
        );
    }

    fn wait(&mut self, ticks: u32) -> &mut Duel {
        self.until(ticks, |_| false);
        self
    }

    fn until(&mut self, most: u32, is_done: impl Fn(&Duel) -> bool) -> bool {
        (0..most).any(|_| {
            self.step(Intent::default(), &[]);
            is_done(self)
        })
    }

    fn begin(&mut self, name: &str) -> &mut Duel {
        let begin = self.timeline.player().data(STAGE.content()).move_named(name);
        self.step(Intent { begin, ..Intent::default() }, &[]);
        self
    }

    /// The warden takes this many of a knight's strikes in one tick.
    fn burst(&mut self, strikes: u8) -> &mut Duel {
        let motions = &STAGE.content().motions;
        let hit = motions[motions.find("knight-strike").unwrap()].groups[0];
        let (by, start) = (BodyId::Player(PlayerId(0)), self.timeline.tick());
        let strike = |index| {
            let attack = Attack { by, start, part: Part::Shot(index) };
            let blow = Blow::new(attack, hit, 100, Vec3::ZERO);
            Stimulus::Enemy(WARDEN, EnemyOrder::Blow(blow))
        };
        self.step(Intent::default(), &(0..strikes).map(strike).collect::<Vec<_>>());
        self
    }

    fn warden(&self) -> &Agent {
        self.timeline.agents().get(WARDEN).unwrap()
    }

    fn me(&self) -> &Player {
        self.timeline.player()
    }

    fn motion(&self) -> Option<&'static str> {
        Some(&STAGE.content().motions[self.warden().body.playing?.motion].name)
    }

    fn verdicts(&self) -> Vec<(Outcome, i32)> {
        let on_me = |event: &Event| match event {
            Event::Verdict(ME, verdict) => Some((verdict.outcome, verdict.damage)),
            _ => None,
        };
        self.events.iter().filter_map(on_me).collect()
    }

    fn hazards(&self) -> Vec<Hazard> {
        let committed =
            |event: &Event| if let Event::Committed(it) = event { Some(*it) } else { None };
        self.events.iter().filter_map(committed).collect()
    }
}

#[test]
fn the_combo_turns_between_its_three_cuts_to_follow_a_circling_player() {
    let mut duel = Duel::opening_with("warden-combo", 3);
    for tick in 0..150 {
        let outward = (duel.me().position() - duel.warden().body.position()).heading();
        let is_circling = (42..54).contains(&tick) || (82..94).contains(&tick);
        let travel = Vec3::along(
            outward.turned(16_384),
            if is_circling { Len::metres(1) } else { Len::ZERO },
        );
        duel.step(Intent { travel, ..Intent::default() }, &[]);
    }
    assert_eq!(duel.verdicts(), [(Outcome::Hit, 12), (Outcome::Hit, 12), (Outcome::Hit, 20)]);
    let [Hazard::Swing(first), Hazard::Swing(second), Hazard::Swing(third)] = duel.hazards()[..]
    else {
        panic!("{:?}", duel.hazards());
    };
    assert!(
        first.facing.apart(second.facing).0 > 2000 && second.facing.apart(third.facing).0 > 2000
    );
}

#[test]
fn the_lunge_covers_seven_metres_and_can_be_dodged() {
    let mut duel = Duel::opening_with("warden-lunge", 7);
    let from = duel.warden().body.position();
    assert_eq!(duel.wait(70).verdicts(), [(Outcome::Hit, 22)]);
    assert!(!duel.warden().body.position().within(from, Len::mm(6900)));

    let mut duel = Duel::opening_with("warden-lunge", 7);
    assert_eq!(duel.wait(46).begin("dodge").wait(30).verdicts(), [(Outcome::Evaded, 0)]);
}

#[test]
fn a_parry_staggers_it_out_of_the_overhead_and_of_nothing_else() {
    let mut duel = Duel::opening_with("warden-overhead", 3);
    assert_eq!(duel.wait(44).begin("parry").wait(10).verdicts(), [(Outcome::Parried, 0)]);
    assert_eq!(duel.motion(), Some("warden-stagger"));

    let mut duel = Duel::opening_with("warden-combo", 3);
    assert_eq!(duel.wait(29).begin("parry").wait(12).verdicts(), [(Outcome::Hit, 12)]);
    assert_eq!(duel.motion(), Some("warden-combo"));
}

#[test]
fn the_grab_beats_a_guard_and_holds_its_victim_until_it_has_hurt_them() {
    let mut duel = Duel::opening_with("warden-grab", 2);
    duel.wait(25).begin("guard").wait(30);
    assert!(duel.me().held.is_some() && duel.me().lift > Len::mm(500));
    assert_eq!(duel.motion(), Some("warden-throttle"));
    assert!(duel.until(100, |duel| duel.me().held.is_none()));
    assert_eq!(duel.verdicts(), [(Outcome::Hit, 5), (Outcome::Hit, 28)]);
}

#[test]
fn breaking_its_poise_frees_the_victim_of_a_grab() {
    let mut duel = Duel::opening_with("warden-grab", 2);
    assert!(duel.wait(55).burst(19).me().held.is_some());
    assert!(duel.burst(1).wait(1).me().held.is_none());
    assert_eq!(duel.motion(), Some("warden-stagger"));
    assert_eq!(duel.wait(90).verdicts(), [(Outcome::Hit, 5)]);
}

#[test]
fn the_slam_throws_back_a_guard_and_passes_under_a_jump() {
    let mut duel = Duel::opening_with("warden-slam", 3);
    assert_eq!(duel.wait(45).begin("guard").wait(45).verdicts(), [(Outcome::Hit, 24)]);
    assert!(!duel.me().position().within(duel.warden().body.position(), Len::metres(5)));

    let mut duel = Duel::opening_with("warden-slam", 3);
    duel.lift = Len::metres(1);
    assert_eq!(duel.wait(90).verdicts(), [(Outcome::Missed, 0)]);
}

#[test]
fn hyper_armour_carries_the_slam_through_broken_poise() {
    let mut duel = Duel::opening_with("warden-slam", 3);
    assert_eq!(duel.wait(20).burst(21).wait(50).motion(), Some("warden-slam"));
    assert_eq!(duel.burst(1).motion(), Some("warden-stagger"));
}

#[test]
fn the_lance_hits_from_afar_and_stops_at_a_pillar() {
    let mut duel = Duel::opening_with("warden-hurl", 15);
    assert_eq!(duel.wait(110).verdicts(), [(Outcome::Hit, 16)]);

    // The player ducks behind the pillar at "7 -9" while it tracks them.
    let mut duel = Duel::new(Vec3::ground(11, -15), Vec3::ground(7, -2), 0);
    assert!(duel.until(200, |duel| duel.motion() == Some("warden-hurl")));
    (0..36)
        .for_each(|_| duel.step(Intent { travel: Vec3::ground(-1, 0), ..Intent::default() }, &[]));
    let [Hazard::Shot(shot)] = duel.wait(70).hazards()[..] else { panic!("{:?}", duel.hazards()) };
    let end = shot.position(shot.last(), STAGE.content());
    assert!(end.flat().within(Vec3::ground(7, -9), Len::mm(1400)), "{end:?}");
    assert!(duel.verdicts().iter().all(|(outcome, _)| *outcome != Outcome::Hit));
}

#[test]
fn it_climbs_the_stairs_after_a_player_on_the_bridge() {
    let bridge = STAGE.level().marker("bridge").unwrap().position;
    let mut duel = Duel::new(bridge, bridge.flat(), 1);
    assert!(duel.until(2400, |duel| {
        duel.warden().body.position().within(duel.me().position(), Len::metres(3))
    }));
    assert_eq!(duel.warden().body.position().y, bridge.y);
}

#[test]
fn no_burst_skips_the_second_phase_in_which_it_roars_and_calls_adds() {
    let mut duel = Duel::new(Vec3::ground(0, -3), Vec3::ZERO, 1);
    let body = &duel.wait(5).burst(200).warden().body;
    assert_eq!(body.health * 2, body.max_health);
    assert!(duel.until(200, |duel| duel.motion() == Some("warden-roar")));
    assert_eq!(duel.burst(200).warden().body.health_percent(), 50);

    let content = STAGE.content();
    assert!(duel.wait(150).warden().body.power(content) > 100);
    let called = duel.events.iter().filter_map(|event| match event {
        Event::Effect(_, Effect::Phase(1)) => Some("fury"),
        Event::Effect(_, Effect::Spawn { kind, .. }) => Some(&content.kinds[*kind].name),
        _ => None,
    });
    assert_eq!(called.collect::<Vec<_>>(), ["fury", "grunt", "grunt", "archer"]);
    assert!(!duel.burst(200).warden().body.is_alive());
}
