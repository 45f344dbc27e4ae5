//! Small fights whose players are worked by hand.

use std::sync::{Arc, Mutex};

use aggro_client::display::Figure;
use aggro_client::event::{Contact, Event, Outcome};
use aggro_client::input::Controls;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_sim::agent::Agent;
use aggro_sim::id::{BodyId, EnemyId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;

pub const OGRE: EnemyId = EnemyId(0);
pub const A: usize = 0;
pub const B: usize = 1;

/// One ogre between two players, both within its reach, who are within a strike of it. It goes
/// for `a` first. Its swing hits all round at frames 40 to 44, and ends at frame 99.
pub const OGRE_PACK: &str = "
    motion swing 100 { tracking 0 9; hitbox 40 44 damage=1 { arc radius=2.5 width=360 } }
    motion reel 30
    motion fall 60
    brain brute { reactive {
        if has-target { first { cooldown 20 { attack swing range=2.2 }; chase within=1.9; idle for=1 } }
        idle
    } }
    enemy ogre health=1000 speed=3 stagger=reel death=fall { meter poise 1000; sensors hearing=50; brain brute }
    encounter duel { entrance 0 0; entrance 0 3.2; spawn ogre { at 0 1.5 } }";

pub fn stage(kdl: &str) -> Stage {
    let pack = aggro_pack::from_kdl(kdl, &Default::default()).unwrap_or_else(|e| panic!("{e}"));
    Stage::new(Arc::new(pack), None, None).unwrap()
}

pub fn shipped(encounter: &str) -> Stage {
    let pack = aggro_pack::embedded(&Default::default()).unwrap();
    Stage::new(Arc::new(pack), Some(encounter), None).unwrap()
}

/// Bots in a shipped encounter.
pub fn brawl(encounter: &str, players: u64, conditions: Conditions) -> Fight {
    let mut fight = Fight::new(shipped(encounter), Settings::default());
    for bot in 0..players {
        fight.join(&format!("bot-{bot}"), conditions, Pilot::bot(bot)).unwrap();
    }
    fight
}

/// What a test has asked of one player.
#[derive(Default)]
struct Buttons {
    travel: [f32; 2],
    action: Option<&'static str>,
    /// The point that the move `strike` is aimed at.
    mark: Option<[f32; 3]>,
    holding: bool,
}

type Pad = Arc<Mutex<Buttons>>;

pub struct Duel {
    pub fight: Fight,
    pads: Vec<Pad>,
}

impl Duel {
    /// A fight that no one has joined.
    pub fn empty(kdl: &str, settings: Settings) -> Duel {
        Duel { fight: Fight::new(stage(kdl), settings), pads: Vec::new() }
    }

    /// `a` and then `b` have joined, with these round trips, and the ogre is `a`'s.
    pub fn new(kdl: &str, round_trips: [u64; 2]) -> Duel {
        let mut duel = Duel::empty(kdl, Settings::default());
        duel.join("a", round_trips[A]);
        duel.until(|fight| is_granted(fight, A));
        duel.join("b", round_trips[B]);
        duel.until(|fight| fight.room.mirror(id(B)).is_some() && shown(fight, B).is_some());
        // A swing that was committed before `b` came is shown to them, and harmless.
        duel.until(|fight| swing_frame(fight).is_none_or(|frame| frame >= 80));
        duel.fight.clients[B].participant.observer = Default::default();
        duel
    }

    pub fn join(&mut self, name: &str, round_trip: u64) {
        let pad = Pad::default();
        self.pads.push(pad.clone());
        let pilot = Pilot::script(move |session| {
            let Buttons { travel, action, mark, holding } = &mut *pad.lock().unwrap();
            let display = session.latest();
            let face = display.me.as_ref().zip(display.enemies.first()).map(|(me, enemy)| {
                let (from, to) = (me.figure.position, enemy.position);
                (to[0] - from[0]).atan2(to[2] - from[2])
            });
            let action = action.take().and_then(|name| session.move_named(name));
            let mut controls = Controls::new(*travel, face, action);
            let gun = mark.zip(session.move_named("strike"));
            if let Some((aim, pitch)) = gun.and_then(|(mark, gun)| session.aim_at(gun, mark)) {
                (controls.aim, controls.pitch) = (Some(aim), pitch);
            }
            controls.holding = *holding;
            controls
        });
        self.fight.join(name, Conditions::rtt(round_trip), pilot).unwrap();
    }

    pub fn press(&mut self, player: usize, action: &'static str) {
        self.pads[player].lock().unwrap().action = Some(action);
    }

    pub fn walk(&mut self, player: usize, travel: [f32; 2]) {
        self.pads[player].lock().unwrap().travel = travel;
    }

    pub fn aim(&mut self, player: usize, mark: [f32; 3]) {
        self.pads[player].lock().unwrap().mark = Some(mark);
    }

    pub fn hold(&mut self, player: usize, holding: bool) {
        self.pads[player].lock().unwrap().holding = holding;
    }

    /// Presses a button, and lets its motion play out.
    pub fn act(&mut self, player: usize, action: &'static str) {
        self.press(player, action);
        self.fight.run(60);
    }

    /// A player as the server has them.
    pub fn player(&self, player: usize) -> &Player {
        self.fight.room.mirror(id(player)).unwrap().player()
    }

    /// The events of the backend's feed that have this `type`, as JSON.
    pub fn feed(&self, sort: &str) -> Vec<serde_json::Value> {
        let events = self.fight.room.feed().after(0).unwrap();
        events.map(|it| serde_json::to_value(it).unwrap()).filter(|it| it["type"] == sort).collect()
    }

    /// Gives how many ticks it took, and fails after ten seconds.
    #[track_caller]
    pub fn until(&mut self, is_done: impl FnMut(&Fight) -> bool) -> u32 {
        self.fight.run_until(600, is_done).expect("it should have happened by now")
    }

    /// Until the server's ogre is at this frame of its swing.
    #[track_caller]
    pub fn until_frame(&mut self, frame: u16) {
        self.until(|fight| swing_frame(fight) == Some(frame));
    }

    /// Until a player is shown this frame of its swing.
    #[track_caller]
    pub fn until_shown(&mut self, player: usize, frame: f32) {
        let shown = |fight: &Fight| shown(fight, player)?.animation;
        self.until(|fight| shown(fight).is_some_and(|now| now.frame == frame));
    }

    /// The confirmed attacks on a player that had this outcome.
    pub fn count(&self, player: usize, outcome: Outcome) -> usize {
        let is_it =
            |it: &&Contact| it.victim == BodyId::Player(id(player)) && it.outcome == outcome;
        confirmed(&self.fight, player).filter(is_it).count()
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        let report = self.fight.report();
        let faults =
            (report.unfair_hits, report.forgiven_hits, report.resets, report.cheats_caught);
        assert_eq!(faults, (0, 0, 0, Some(0)), "{report}");
    }
}

pub fn id(player: usize) -> PlayerId {
    PlayerId(player as u32)
}

pub fn ogre(fight: &Fight) -> &Agent {
    fight.room.agent(OGRE).unwrap()
}

pub fn master(fight: &Fight) -> Option<PlayerId> {
    fight.room.agent_sets().find(|(_, agents)| agents.get(OGRE).is_some()).unwrap().0
}

pub fn swing_frame(fight: &Fight) -> Option<u16> {
    let (motion, frame) =
        ogre(fight).body.motion(fight.room.stage().content(), ogre(fight).tick)?;
    motion.is_attack().then_some(frame)
}

/// Whether a player's own timeline runs the ogre.
pub fn is_granted(fight: &Fight, player: usize) -> bool {
    fight.clients[player].session.timeline().is_some_and(|(_, own)| own.agents().is_granted(OGRE))
}

pub fn shown(fight: &Fight, player: usize) -> Option<Figure> {
    let enemies = &fight.clients[player].session.latest().enemies;
    enemies.iter().find(|enemy| enemy.id == BodyId::Enemy(OGRE)).copied()
}

pub fn confirmed(fight: &Fight, player: usize) -> impl Iterator<Item = &Contact> {
    fight.clients[player].events.iter().filter_map(|event| match event {
        Event::Confirmed(contact) => Some(contact),
        _ => None,
    })
}
