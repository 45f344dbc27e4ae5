//! One tree of twelve nodes with trivial leaves, in Aggro and in bonsai-bt.

use std::sync::Arc;
use std::time::Instant;

use aggro_sim::agent::Agent;
use aggro_sim::brain::{
    self, Action, Actor, Args, Condition, Number, Registry, Spec, Status, View,
};
use aggro_sim::codec;
use aggro_sim::id::{EnemyId, KindId};
use aggro_sim::math::{Angle, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::scene::Scene;
use aggro_sim::tick::Tick;
use aggro_sim::world::World;
use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};

const AGENTS: u32 = 10_000;
const TICKS: u32 = 301;
const FACTS: [&str; 4] = ["threatened", "near", "rested", "found"];
const DEEDS: [&str; 4] = ["do-dodge", "do-attack", "do-chase", "do-idle"];
const BRAIN: &str = r#"
    enemy agent { brain twelve }
    brain twelve {
        reactive every=1 {
            while threatened { do-dodge }
            while "near and rested" { do-attack }
            while found { do-chase }
            do-idle
        }
    }"#;

/// Each agent's situation changes every 32 ticks. The facts hold 1/8, 1/2, 1/2 and 3/4 of the time.
fn holds(fact: usize, agent: u32, tick: u32) -> bool {
    let noise = ((tick + agent) / 32).wrapping_add(agent << 12).wrapping_mul(0x9e37_79b9);
    (noise >> (20 + 3 * fact)) & 7 < [1, 4, 4, 6][fact]
}

struct Fact<const N: usize>;
struct Deed<const N: usize>;

impl<const N: usize> Condition for Fact<N> {
    const SPEC: Spec = Spec::new(FACTS[N], 1, "");

    fn new(_: &Args) -> Self {
        Fact
    }

    fn read(&self, view: &View) -> Option<Number> {
        Some(holds(N, view.id().0, view.now().0).into())
    }
}

impl<const N: usize> Action for Deed<N> {
    const SPEC: Spec = Spec::new(DEEDS[N], 1, "");
    type State = ();

    fn new(_: &Args) -> Self {
        Deed
    }

    fn enter(&self, _: &mut Actor) {}

    fn tick(&self, (): &mut (), actor: &mut Actor) -> Status {
        actor.turn_to(Angle(N as u16));
        Status::Running
    }
}

/// Lives one tick for every agent, and folds their decisions into a number.
type Crowd = Box<dyn FnMut(u32) -> u64>;

fn fold(decisions: impl Iterator<Item = u16>) -> u64 {
    decisions.fold(0, |sum, deed| sum.wrapping_mul(5).wrapping_add(deed.into()))
}

fn agents() -> (Stage, Vec<Agent>) {
    let registry = (Registry::default().action::<Deed<0>>().action::<Deed<1>>())
        .action::<Deed<2>>()
        .action::<Deed<3>>()
        .condition::<Fact<0>>()
        .condition::<Fact<1>>()
        .condition::<Fact<2>>()
        .condition::<Fact<3>>();
    let pack = Arc::new(aggro_pack::from_kdl(BRAIN, &registry).unwrap());
    let stage = Stage::new(pack, None, None).unwrap();
    let spot = stage.level().nearest(Vec3::ZERO);
    let agent = |id| Agent::new(&stage, EnemyId(id), KindId(0), spot, id.into(), Tick(0));
    let agents = (0..AGENTS).map(agent).collect();
    (stage, agents)
}

fn think(stage: &Stage, agents: &mut [Agent], tick: u32) -> u64 {
    let (world, mut effects) = (World::default(), Vec::new());
    let scene = Scene {
        stage,
        now: Tick(tick),
        master: None,
        world: Some(&world),
        neighbours: &[],
        stations: &[],
        may_retarget: true,
        slot_free: true,
        wants_slot: Default::default(),
        may_search: true,
        target: None,
        handoffs: true,
    };
    let intents = agents.iter_mut().map(|agent| brain::think(agent, &scene, &mut effects));
    fold(intents.map(|intent| intent.face.map_or(4, |deed| deed.0)))
}

fn aggro() -> Crowd {
    let (stage, mut agents) = agents();
    Box::new(move |tick| think(&stage, &mut agents, tick))
}

fn bonsai() -> Crowd {
    #[derive(Clone, Copy, Debug)]
    enum Leaf {
        Fact(u8),
        Deed(u8),
    }
    let branch = |facts: &[u8], deed| {
        let leaves = facts.iter().map(|fact| Leaf::Fact(*fact)).chain([Leaf::Deed(deed)]);
        Behavior::Sequence(leaves.map(Behavior::Action).collect()).memory(false)
    };
    let idle = Behavior::Action(Leaf::Deed(3));
    let tree = Behavior::Select(vec![branch(&[0], 0), branch(&[1, 2], 1), branch(&[3], 2), idle]);
    let mut trees: Vec<_> =
        (0..AGENTS).map(|_| BT::new(tree.clone().memory(false), 4_u16)).collect();
    Box::new(move |tick| {
        let event: Event = UpdateArgs { dt: 1.0 / 60.0 }.into();
        fold((0..).zip(&mut trees).map(|(agent, tree)| {
            tree.tick(&event, &mut |args: ActionArgs<Event, Leaf>, done| match *args.action {
                Leaf::Fact(fact) if holds(fact.into(), agent, tick) => {
                    (bonsai_bt::Success, args.dt)
                }
                Leaf::Fact(_) => (bonsai_bt::Failure, args.dt),
                Leaf::Deed(deed) => {
                    *done = deed.into();
                    bonsai_bt::RUNNING
                }
            });
            *tree.blackboard()
        }))
    })
}

/// What both trees must decide.
fn expected() -> Crowd {
    Box::new(|tick| {
        fold((0..AGENTS).map(|agent| match [0, 1, 2, 3].map(|fact| holds(fact, agent, tick)) {
            [true, ..] => 0,
            [_, true, true, _] => 1,
            [.., true] => 2,
            _ => 3,
        }))
    })
}

/// Times are per agent and tick.
pub struct Tree {
    pub ours_ns: f64,
    pub bonsai_ns: f64,
    pub state_bytes: usize,
}

/// The median tick of each. They take turns, so that both meet the same noise.
pub fn measure() -> Tree {
    let (mut crowds, mut expected) = ([aggro(), bonsai()], expected());
    let mut times = [Vec::new(), Vec::new()];
    for tick in 1..=TICKS {
        let wanted = expected(tick);
        for (crowd, times) in crowds.iter_mut().zip(&mut times) {
            let start = Instant::now();
            let decisions = crowd(tick);
            times.push(start.elapsed());
            assert_eq!(decisions, wanted, "the decisions differ at tick {tick}");
        }
    }
    let [ours_ns, bonsai_ns] = times.map(|mut times| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64() * 1e9 / f64::from(AGENTS)
    });
    let (stage, mut agents) = agents();
    think(&stage, &mut agents, 1);
    let sizes = agents.iter().map(|agent| codec::encode(&agent.brain).len());
    Tree { ours_ns, bonsai_ns, state_bytes: sizes.max().unwrap_or(0) }
}
