//! Seeded brains that mix every kind of node.

use std::sync::Arc;

use aggro_pack::{Sources, check};
use aggro_sim::agent::Agent;
use aggro_sim::brain::*;
use aggro_sim::codec;
use aggro_sim::dice::Dice;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::timeline::{AgentSet, EnemyOrder, Event};

use crate::rig::{IT, KIT, Rig, metres};

const WORLD: &str = r#"
    level yard { floor "-20 -20" "20 20"; obstacle "4 4" radius=1; item rock 0 3; item lever 3 0 }
    projectile stone speed=10 damage=1
    motion hurl 30 steering=60 { shoot 15 stone; cancel 20 29 }
    modifier fury speed=150 rate=150 lasts=90
    room-variable alarm 0"#;

const ACTIONS: &[&str] = &[
    "probe",
    "probe for=3",
    "probe timeout=9",
    "probe",
    "idle for=\"uniform(1, 20)\"",
    "wander timeout=40",
    "play hop",
    "dodge hop direction=side",
    "guard hop",
    "power-up fury motion=hop",
    "go-home",
    "add n",
    "set n to=\"uniform(0, 9)\"",
    "emit ping value=n",
    "add alarm",
    "spawn it",
    "pick nearest-item { fetch hop }",
    "pick nearest-item { throw hurl }",
    "pick nearest-item { use-gimmick }",
    "pick nearest-ally { approach-ally }",
    "pick nearest-item every=3 { fetch hop }",
    "clear-cooldown pause",
    "shorten-cooldown pause by=7",
];
/// What the second child of a `parallel` may do.
const ON_FOOT: &[&str] = &[
    "probe",
    "probe for=3",
    "probe timeout=9",
    "wander timeout=40",
    "add n",
    "emit ping value=n",
    "clear-cooldown pause",
    "if has-target { strafe for=9 }",
    "pick nearest-player every=4 { retreat for=20 }",
];
const ABOUT_A_PLAYER: &[&str] = &[
    "chase for=30",
    "attack swing",
    "attack swing chain=yes",
    "shoot hurl",
    "strafe for=9",
    "retreat for=9",
    "face",
];
const CONDITIONS: &[&str] = &[
    "has-target",
    "distance < 6",
    "not distance < 9",
    "attacked",
    "health < 50%",
    "n > 3",
    "dead",
    "alarm > 1",
    "line-of-sight or n < 1",
    "last-action(probe)",
    "item-near(rock, 4)",
    "wall-distance < 3",
    "since-hurt < 20",
    "cooldown-left(pause) > 9",
];

/// Counts its own entries and exits, in a variable.
struct Probe(VariableRef);

impl Action for Probe {
    const SPEC: Spec = Spec::new("probe", 1, "")
        .params(&[Param::new("into", ParamKind::Variable, "").or("open")])
        .lasts(15);
    type State = ();

    fn new(args: &Args) -> Probe {
        Probe(args.variable("into"))
    }

    fn enter(&self, actor: &mut Actor) {
        actor.add(self.0, Number::ONE);
    }

    fn tick(&self, (): &mut (), _: &mut Actor) -> Status {
        Status::Running
    }

    fn exit(&self, (): (), actor: &mut Actor) {
        actor.add(self.0, Number::whole(-1));
    }
}

struct Author {
    dice: Dice,
    declarations: String,
    count: u32,
}

/// What the author knows of where a node stands. It sometimes ignores this, as people do.
#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    player: bool,
    delegated: bool,
    /// Under a `parallel`, whether this is its second child.
    second: Option<bool>,
}

impl Author {
    fn any(&mut self, list: &[&'static str]) -> &'static str {
        list[self.dice.below(list.len() as u32) as usize]
    }

    fn several(&mut self, mut part: impl FnMut(&mut Author, u32) -> String) -> String {
        (0..2 + self.dice.below(2)).map(|at| part(self, at) + "\n").collect()
    }

    fn declare(&mut self, keyword: &str, body: &str) -> String {
        self.count += 1;
        self.declarations += &format!("{keyword} part{} {{\n{body}\n}}\n", self.count);
        format!("part{}", self.count)
    }

    fn rows(&mut self, inner: Place) -> String {
        self.several(|author, at| {
            let follows =
                (author.dice.below(6) == 0).then(|| author.rows(Place { depth: 0, ..inner }));
            let then = follows
                .map_or(String::new(), |rows| format!("then={}", author.declare("table", &rows)));
            let (when, more) = (
                author.any(CONDITIONS),
                author.any(&["", "recast=20", "recast=9 group=g", "frequency=7"]),
            );
            let when = if at == 1 { String::new() } else { format!("condition=\"{when}\"") };
            format!(
                "row r{at} priority={} {when} {more} {then} {{ {} }}",
                1 + author.dice.below(3),
                author.node(inner)
            )
        })
    }

    fn node(&mut self, place: Place) -> String {
        let Some(depth) = place.depth.checked_sub(1) else {
            return match self.dice.below(200) {
                0 => "explode",
                _ if place.second == Some(true) => self.any(ON_FOOT),
                1..20 if place.delegated => "exit",
                20..120 if place.player => self.any(ABOUT_A_PLAYER),
                120 => self.any(ABOUT_A_PLAYER),
                _ => self.any(ACTIONS),
            }
            .to_owned();
        };
        let inner = Place { depth: if self.dice.below(4) == 0 { 0 } else { depth }, ..place };
        let (armed, when) = (Place { player: true, ..inner }, self.any(CONDITIONS));
        let (head, body) = match self.dice.below(16) {
            0..3 => {
                let word = self.any(&[
                    "first",
                    "sequence",
                    "random",
                    "steps",
                    "reactive",
                    "reactive every=1",
                ]);
                (word.to_owned(), self.several(|author, _| author.node(inner)))
            }
            3 => {
                let word = self.any(&["if", "while", "while ends=done"]);
                (format!("{word} \"{when}\""), self.node(inner))
            }
            4 => (
                self.any(&[
                    "if has-target",
                    "pick farthest-player",
                    "pick top-threat",
                    "pick nearest-player every=2",
                ])
                .into(),
                self.node(armed),
            ),
            5 => (
                self.any(&[
                    "chance 60",
                    "chance 50 per=20",
                    "cooldown 40",
                    "cooldown exactly=9 from=start",
                ])
                .into(),
                self.node(inner),
            ),
            6 => (
                format!("trigger \"{when}\" pick=nearest-player"),
                format!("{}\n{}", self.node(inner), self.node(armed)),
            ),
            7 => (
                "switch".into(),
                format!(
                    "case \"{when}\" {{ {} }}\notherwise {{ {} }}",
                    self.node(inner),
                    self.node(inner)
                ),
            ),
            8 => ("table".into(), self.rows(inner)),
            12 | 13 if place.second.is_none() => {
                let [first, second] =
                    [false, true].map(|second| self.node(Place { second: Some(second), ..inner }));
                (
                    self.any(&["parallel", "parallel until=second"]).into(),
                    format!("{first}\n{second}"),
                )
            }
            12.. => {
                let options = self.several(|author, at| {
                    let input = author.any(&[
                        "distance from=12 to=1 curve=smooth",
                        "n from=0 to=9 least=10",
                        "since-hurt from=0 to=90 curve=peak",
                        "has-target least=30",
                    ]);
                    format!("option o{at} {{ consider {input}; {} }}", author.node(inner))
                });
                (
                    self.any(&["utility", "utility every=1 retry=0", "utility interrupts=no"])
                        .into(),
                    options,
                )
            }
            9 if place.second != Some(true) => {
                let body = self.node(Place { delegated: true, ..armed });
                let (name, handoff) = (self.declare("subtree", &body), self.any(&["yes", "no"]));
                ("pick nearest-player".into(), format!("delegate {name} handoff={handoff}"))
            }
            _ => {
                let states = self.several(|author, at| {
                    let way = author.any(&["after=25", "when=done", "when=failed", "when=\"distance < 5\" margin=1"]);
                    let (last, to) = (author.any(&["no", "no", "yes"]), author.dice.below(2));
                    let body = author.node(Place { player: false, ..inner });
                    format!("state s{at} final={last} {{ to s{to} {way}; on-enter {{ add n }}; on-exit {{ emit left }}\n{body}\n}}")
                });
                (
                    "machine".into(),
                    format!(
                        "any {{ to s1 when=\"{when}\" once={} }}\n{states}",
                        self.any(&["yes", "no"])
                    ),
                )
            }
        };
        format!("{head} {{\n{body}\n}}")
    }
}

fn registry() -> Registry {
    Registry::default().action::<Probe>()
}

/// The pack of one seed, if the checker accepts it.
fn written(seed: u64) -> Option<(Stage, String)> {
    let mut author = Author { dice: Dice::new(seed), declarations: String::new(), count: 0 };
    let mut tree = || {
        let nodes = author.several(|author, _| {
            author.node(Place { depth: 3, player: false, delegated: false, second: None })
        });
        format!(
            "{} {{\n{nodes}cooldown 30 name=pause {{ probe }}\nprobe\n}}",
            author.any(&["reactive", "sequence", "random"])
        )
    };
    let body = match seed % 4 {
        0 => format!(
            "phases {{ phase a {{ {} }}; phase b health=50 floor=yes {{ {} }} }}",
            tree(),
            tree()
        ),
        _ => tree(),
    };
    let text = format!(
        "brain main {{\nvar n 0; var open 0\n{body}\n}}\n{}{WORLD}{KIT}",
        author.declarations
    );
    let checked = check(&Sources::sketch(&text), &registry());
    let told = checked.diagnostics.to_string();
    assert!(checked.pack.is_some() || told.contains("needs a"), "seed {seed}: {told}");
    Some((Stage::new(Arc::new(checked.pack?), None, None).unwrap(), text))
}

/// One tick in which players come, go and strike, and the room answers claims.
fn disturb(rig: &mut Rig, dice: &mut Dice) {
    let (player, alive) = (dice.below(3), rig.agents.get(IT).is_some());
    match dice.below(120) {
        0..6 => rig.put(player, dice.in_disc(Len::metres(12))),
        6 => rig.remove(player),
        7..10 if alive => rig.swing(),
        10..14 => rig.hit(player, 1),
        14 if dice.below(3) == 0 => rig.hit(player, 80),
        15 => rig.agents.world.variables = vec![Number::whole(player as i32)],
        _ => {}
    }
    let claim = |event: &Event| {
        if let Event::Effect(IT, Effect::Claim { ticket, .. }) = event {
            Some(*ticket)
        } else {
            None
        }
    };
    if let Some(ticket) = rig.events.iter().rev().take(3).find_map(claim) {
        rig.order(IT, EnemyOrder::Claim { ticket, granted: player > 0 });
    }
    rig.run(1);
}

fn rig(stage: &Stage, seed: u64) -> Rig {
    let mut rig = Rig::on(stage.clone());
    rig.spawn("it", Vec3::ZERO, seed);
    rig.spawn("it", metres(5.0, -5.0), seed + 1);
    rig
}

/// `AGGRO_SEEDS=20000 cargo test generated` looks further.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("AGGRO_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn an_accepted_brain_exits_each_action_once_and_survives_serialising_on_every_tick() {
    let (mut accepted, mut both, mut endings) = (0, 0, std::collections::BTreeMap::new());
    for seed in seeds(200) {
        let Some((stage, text)) = written(seed) else { continue };
        let (mut plain, mut restored) = (rig(&stage, seed), rig(&stage, seed));
        let mut dice = [Dice::new(seed); 2];
        for _ in 0..500 {
            disturb(&mut plain, &mut dice[0]);
            disturb(&mut restored, &mut dice[1]);
            plain.tamper(|_| {});
            let Some(it) = plain.agents.get(IT) else { break };
            restored
                .tamper(|agent| *agent = codec::decode::<_, 8192>(&codec::encode(agent)).unwrap());
            assert!(
                it == restored.it() && it.fits(&stage),
                "seed {seed}, tick {}\n{text}",
                plain.now
            );

            let (content, running) =
                (stage.content(), [it.brain.action(), it.brain.second_action()]);
            let word = |node| it.brain_data(content).word(node, content);
            let running: Vec<_> = running.into_iter().flatten().map(word).collect();
            let probes = running.iter().filter(|word| **word == "probe").count() as i32;
            assert_eq!(plain.variable("open"), Number::whole(probes), "seed {seed}\n{text}");
            assert_eq!(plain.begun.len() - plain.ended.len(), running.len(), "seed {seed}\n{text}");
            assert!(it.body.is_alive() || running.is_empty(), "seed {seed}");
            both += usize::from(running.len() == 2);
            assert!(it.brain.is_acting() || it.brain.holding().is_none(), "seed {seed}");
        }
        assert_eq!(plain.events, restored.events, "seed {seed}");
        plain
            .ended
            .iter()
            .for_each(|(.., ending)| *endings.entry(format!("{ending:?}")).or_insert(0) += 1);
        accepted += 1;
    }
    assert!(accepted * 2 > seeds(200).end, "only {accepted} were accepted");
    assert!(both > 1000, "two actions ran at once for only {both} ticks");
    assert!(endings.len() == 5 && endings.values().all(|count| *count > 10), "{endings:?}");
}

/// A copy with one or two bytes changed, from `from` on.
fn damaged(bytes: &[u8], from: usize, dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=dice.below(2) {
        let at = from + dice.below((bytes.len() - from) as u32) as usize;
        bytes[at] = [bytes[at].wrapping_add(1), bytes[at].wrapping_sub(1), 0, dice.roll() as u8]
            [dice.below(4) as usize];
    }
    bytes
}

#[test]
fn a_damaged_brain_is_refused_or_runs_without_a_fault() {
    let (registry, mut verdicts) = (registry(), [0, 0]);
    for (seed, (stage, _)) in seeds(30).filter_map(|seed| Some((seed, written(seed)?))) {
        let (bytes, mut dice) = (stage.pack().bytes(), Dice::new(seed));
        let brains = codec::encode(&stage.content().brains);
        let from = bytes.windows(brains.len()).position(|window| window == brains).unwrap();
        for _ in 0..100 {
            let mut forged = damaged(bytes, from, &mut dice);
            aggro_sim::pack::file::reseal(&mut forged);
            let pack = Pack::load(&forged, &registry);
            verdicts[usize::from(pack.is_ok())] += 1;
            let Ok(pack) = pack else { continue };
            let mut rig = rig(&Stage::new(Arc::new(pack), None, None).unwrap(), seed);
            (0..80).for_each(|_| disturb(&mut rig, &mut dice));
            rig.agents.granted().for_each(|it| _ = explain(it, &rig.stage).render(&rig.stage));
        }
    }
    assert!(verdicts.iter().all(|count| *count > 200), "{verdicts:?}");
}

#[test]
fn a_damaged_agent_is_refused_or_runs_without_a_fault() {
    let mut verdicts = [0, 0];
    for (seed, (stage, _)) in seeds(30).filter_map(|seed| Some((seed, written(seed)?))) {
        let (mut rig, mut dice) = (rig(&stage, seed), Dice::new(seed));
        for _ in 0..300 {
            disturb(&mut rig, &mut dice);
            let Some(it) = rig.agents.get(IT) else { break };
            let agent = codec::decode::<Agent, 8192>(&damaged(&codec::encode(it), 0, &mut dice));
            let agent = agent.ok().filter(|agent| agent.fits(&stage));
            verdicts[usize::from(agent.is_some())] += 1;
            let Some(agent) = agent else { continue };
            let (mut agents, from) = (AgentSet::new(false), agent.tick);
            agents.world = rig.agents.world.clone();
            agents.take_over(&stage, agent, from + 20, &mut Vec::new());
        }
    }
    assert!(verdicts.iter().all(|count| *count > 200), "{verdicts:?}");
}
