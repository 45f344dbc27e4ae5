//! A solo fight that is worked by hand.

use std::sync::Arc;

use aggro_client::Solo;
use aggro_client::event::Event;
use aggro_client::input::Controls;
use aggro_client_sim::TICK;
use aggro_room::command::Command;
use aggro_room::status::{EnemyStatus, PlayerStatus};
use aggro_room::{Entry, Settings};
use aggro_sim::agent::Agent;
use aggro_sim::id::EnemyId;
use aggro_sim::pack::{Pack, Stage};

pub const CRYPT: &str = include_str!("format-1/pack.kdl");
/// What [`Game::mid_fight`] saved when format 1 was new.
pub const FROZEN: &[u8] = include_bytes!("format-1/crypt.bin");
/// The same fight later, saved on the lift, in the recovery from a slam, as an imp is killed.
pub const FROZEN_BUSY: &[u8] = include_bytes!("format-1/busy.bin");
pub const LICH: EnemyId = EnemyId(0);

pub fn pack(kdl: &str) -> Arc<Pack> {
    Arc::new(aggro_pack::from_kdl(kdl, &Default::default()).unwrap_or_else(|e| panic!("{e}")))
}

/// The crypt's source, with each first text replaced by its second.
pub fn patched(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(CRYPT.to_owned(), |kdl, (old, new)| {
        assert!(kdl.contains(old), "the pack has no {old}");
        kdl.replace(old, new)
    })
}

pub struct Game {
    pub solo: Solo,
    pub notes: Vec<String>,
    pub events: Vec<Event>,
}

impl Game {
    pub fn new(kdl: &str) -> Game {
        let (name, class) = ("ann".to_owned(), kdl.contains("ranger").then(|| "ranger".to_owned()));
        let stage = Stage::new(pack(kdl), None, None).unwrap();
        let solo =
            Solo::new(stage, Settings::default(), &Entry { name, class, ..Entry::default() });
        let mut game = Game { solo: solo.unwrap(), notes: Vec::new(), events: Vec::new() };
        game.wait(20);
        game
    }

    /// The lich has 400 health, no horn, two imps and a pool, and has slammed once. The rat is dead.
    pub fn mid_fight() -> Game {
        let mut game = Game::new(CRYPT);
        game.command(r#"{"type": "set_stats", "player": "ann", "health": 200}"#);
        game.command(r#"{"type": "set_gear", "player": "ann", "gear": {"fire": {"damage": 120}}}"#);
        ["snipe", "strike", "pray"].into_iter().for_each(|name| game.press(name, 30));
        game.command(r#"{"type": "damage", "enemy": 3, "amount": 10}"#);
        game.command(r#"{"type": "damage", "enemy": 0, "amount": 560}"#);
        game.wait(200);
        game
    }

    pub fn load(kdl: &str, save: &[u8]) -> Game {
        let (solo, notes) = Solo::load(pack(kdl), save).unwrap();
        Game { solo, notes, events: Vec::new() }
    }

    pub fn reloaded(&self, kdl: &str) -> Game {
        Game::load(kdl, &self.solo.save().unwrap())
    }

    pub fn command(&mut self, json: &str) {
        self.solo.room_mut().command(&Command::from_json(json.as_bytes()).unwrap()).unwrap();
    }

    /// Begins a move, and waits for `ticks` in all.
    pub fn press(&mut self, name: &str, ticks: u32) {
        let mut action = self.solo.session().move_named(name);
        for _ in 0..ticks {
            let (now, session) = (self.solo.advance(TICK), self.solo.session_mut());
            if session.drive(now, Controls::new([0.0; 2], None, action)) {
                action = None;
            }
            self.events.extend(std::iter::from_fn(|| session.poll_event()));
            assert_eq!(self.solo.room().audit(), Ok(()));
        }
    }

    pub fn wait(&mut self, ticks: u32) {
        self.press("", ticks);
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Game) -> bool) {
        assert!((0..3000).any(|_| {
            self.wait(1);
            holds(self)
        }));
    }

    pub fn me(&self) -> PlayerStatus {
        self.solo.room().status().players.remove(0)
    }

    pub fn all(&self, kind: &str) -> Vec<EnemyStatus> {
        self.solo.room().status().enemies.into_iter().filter(|it| it.kind == kind).collect()
    }

    pub fn lich(&self) -> &Agent {
        self.solo.room().agent(LICH).unwrap()
    }

    /// The lich's phase, and its first shown variable in whole units.
    pub fn mind(&self) -> (&str, i32) {
        let (lich, stage) = (self.lich(), self.solo.room().stage());
        let phase = &lich.brain_data(stage.content()).phases[usize::from(lich.brain.phase())];
        (&phase.name, lich.shown(stage)[0] / 1000)
    }

    pub fn room_variable(&self) -> i32 {
        self.solo.room().agent_sets().next().unwrap().1.world.variables[0].units()
    }

    /// The events for which a game gives a reward, in words.
    pub fn rewards(&self) -> Vec<String> {
        let words = self.events.iter().filter_map(|event| match event {
            Event::Died(body) => {
                Some(format!("died {}", body.enemy().map_or(-1, |it| it.0 as i32)))
            }
            Event::Phase(_, name) | Event::Custom { name, .. } => Some(name.clone()),
            Event::Broke(..) => Some("broke".to_owned()),
            Event::Won => Some("won".to_owned()),
            _ => None,
        });
        words.collect()
    }
}
