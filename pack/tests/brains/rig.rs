//! A fight on one timeline, with players that stand where a test puts them.

use std::sync::Arc;

use aggro_pack::{Sources, check};
use aggro_sim::agent::Agent;
use aggro_sim::brain::{Effect, Ending, Happening, NodeKind, Number, Registry, explain};
use aggro_sim::hit::{Attack, Blow, Part};
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::senses::SwingBegun;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{AgentSet, EnemyOrder, Event};
use aggro_sim::world::Sighting;

/// The first enemy spawned.
pub const IT: EnemyId = EnemyId(0);

/// What [`Rig::new`] adds to a brain called `main`.
pub const KIT: &str = r#"
    enemy it health=100 speed=6 stagger=reel { sensors interval=1 hearing=30 sight=0; meter poise 50; brain main }
    motion reel 20
    motion swing 40 { tracking 0 9; hitbox 20 24 damage=10 { arc radius=2 width=120 }; cancel 30 39 }
    motion hop 12
    hit prick damage=1
    hit slam damage=80 poise=60
    motion tools 30 { hitbox 12 13 hit=prick { arc radius=1 width=90 }; hitbox 14 15 hit=slam { arc radius=1 width=90 } }
"#;

pub fn stage(
    sources: &Sources,
    registry: &Registry,
    encounter: Option<&str>,
    difficulty: Option<&str>,
) -> Stage {
    let pack = check(sources, registry).into_result().unwrap_or_else(|faults| panic!("{faults}"));
    Stage::new(Arc::new(pack), encounter, difficulty).unwrap()
}

pub fn metres(x: f64, z: f64) -> Vec3 {
    let len = |metres: f64| Len::from_raw((metres * 65_536.0).round() as i32);
    Vec3::new(len(x), Len::ZERO, len(z))
}

pub struct Rig {
    pub stage: Stage,
    pub agents: AgentSet,
    pub now: Tick,
    pub events: Vec<Event>,
    /// Each action that [`IT`] began, by its name, with the tick.
    pub begun: Vec<(u32, String)>,
    /// Each that ended.
    pub ended: Vec<(u32, String, Ending)>,
    spawned: u32,
}

impl Rig {
    /// One enemy at the origin, with this brain.
    pub fn new(brain: &str) -> Rig {
        Rig::with(brain, "")
    }

    /// One enemy at the origin, with this brain and these further declarations.
    pub fn with(brain: &str, more: &str) -> Rig {
        Rig::of(&Sources::sketch(&format!("brain main {{\n{brain}\n}}\n{more}\n{KIT}")), "it")
    }

    pub fn of(sources: &Sources, kind: &str) -> Rig {
        let mut rig = Rig::on(stage(sources, &Registry::default(), None, None));
        rig.spawn(kind, Vec3::ZERO, 1);
        rig
    }

    pub fn on(stage: Stage) -> Rig {
        let (events, begun, ended) = Default::default();
        Rig { stage, agents: AgentSet::new(false), now: Tick(0), events, begun, ended, spawned: 0 }
    }

    pub fn spawn(&mut self, kind: &str, at: Vec3, seed: u64) -> EnemyId {
        let (id, kind) = (EnemyId(self.spawned), self.stage.content().kinds.find(kind).unwrap());
        let mut agent =
            Agent::new(&self.stage, id, kind, self.stage.level().nearest(at), seed, self.now);
        agent.tracer.set(id == IT);
        self.agents.take_over(&self.stage, agent, self.now, &mut self.events);
        self.spawned += 1;
        id
    }

    pub fn it(&self) -> &Agent {
        self.agents.get(IT).unwrap()
    }

    /// Changes the first enemy's agent in a way that no input could.
    pub fn tamper(&mut self, change: impl FnOnce(&mut Agent)) {
        let (mut change, world) = (Some(change), self.agents.world.clone());
        for mut agent in std::mem::replace(&mut self.agents, AgentSet::new(false)).into_agents() {
            if let Some(change) = change.take_if(|_| agent.id == IT) {
                change(&mut agent);
            }
            self.agents.take_over(&self.stage, agent, self.now, &mut self.events);
        }
        self.agents.world = world;
    }

    pub fn put(&mut self, player: u32, at: Vec3) {
        self.remove(player);
        let (id, faction) = (
            BodyId::Player(PlayerId(player)),
            self.stage.content().classes.rows()[0].build.faction,
        );
        let body = Sighting {
            drift: Default::default(),
            id,
            faction,
            position: at.into(),
            health: 100,
            on_ground: true,
            kind: None,
        };
        self.agents.world.bodies.push(body);
    }

    pub fn remove(&mut self, player: u32) {
        self.agents.world.bodies.retain(|body| body.id != BodyId::Player(PlayerId(player)));
    }

    pub fn target(&self) -> Option<u32> {
        self.it().focus.target.and_then(BodyId::player).map(|player| player.0)
    }

    /// Player 0 begins a strike at the first enemy, from 1.5 m.
    pub fn swing(&mut self) {
        let motion = self.stage.content().motions.find("knight-strike").unwrap();
        let position = (self.it().body.position() - metres(0.0, 1.5)).into();
        let swing = SwingBegun { by: PlayerId(0), motion, position, facing: Default::default() };
        self.agents.notice_swing(&self.stage, swing);
    }

    /// A player hits the first enemy with the hit that deals this much.
    pub fn hit(&mut self, player: u32, damage: i32) {
        let hits = &self.stage.content().hits;
        let (hit, _) =
            hits.iter().find(|(_, hit)| hit.damage.iter().any(|it| it.1 == damage)).unwrap();
        let part = Part::Shot(self.events.len() as u8);
        let attack = Attack { by: BodyId::Player(PlayerId(player)), start: self.now, part };
        self.order(IT, EnemyOrder::Blow(Blow::new(attack, hit, 100, Vec3::ZERO)));
    }

    pub fn order(&mut self, enemy: EnemyId, order: EnemyOrder) {
        self.agents.order(&self.stage, enemy, &order, &mut self.events);
    }

    pub fn run(&mut self, ticks: u32) -> &mut Rig {
        for _ in 0..ticks {
            self.now = self.now + 1;
            self.agents.step(&self.stage, self.now, &mut self.events);
            self.read_trace();
        }
        self
    }

    fn read_trace(&mut self) {
        let Some(it) = self.agents.get(IT) else { return };
        let (content, brain) = (self.stage.content(), it.brain_data(self.stage.content()));
        let Some(trace) = it.tracer.get() else { return };
        let latest = trace.decisions().rev().take_while(|it| it.tick == self.now);
        for decision in latest.collect::<Vec<_>>().into_iter().rev() {
            if matches!(brain.nodes[decision.node].kind, NodeKind::Action { .. }) {
                let name = brain.title(decision.node, content).to_owned();
                match decision.what {
                    Happening::Exited(ending) => self.ended.push((self.now.0, name, ending)),
                    _ => self.begun.push((self.now.0, name)),
                }
            }
        }
    }

    /// The actions begun so far, in order.
    pub fn actions(&self) -> String {
        self.begun.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The ticks at which an action began.
    pub fn starts(&self, name: &str) -> Vec<u32> {
        self.begun.iter().filter(|it| it.1 == name).map(|it| it.0).collect()
    }

    /// The named nodes that are active, and the running action.
    pub fn doing(&self) -> String {
        aggro_sim::brain::active_path(self.it(), &self.stage).join(" ")
    }

    pub fn variable(&self, name: &str) -> Number {
        explain(self.it(), &self.stage).variables.iter().find(|it| it.0 == name).unwrap().1
    }

    /// Takes the effects emitted so far.
    pub fn effects(&mut self) -> Vec<(EnemyId, Effect)> {
        let effect =
            |event| if let Event::Effect(id, effect) = event { Some((id, effect)) } else { None };
        self.events.drain(..).filter_map(effect).collect()
    }
}
