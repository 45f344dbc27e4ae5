//! A fight as the game's backend meets it: commands in JSON, and the feed in JSON.

use aggro_client::event::Event;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Settings;
use aggro_room::command::{Command, CommandError, Receipt};
use serde_json::Value;

use crate::duel::stage;

/// A corridor with a gate between its porch and its hall, and enemies that do nothing.
pub const HALL: &str = r#"
    level keep {
        floor "-5 -20" "5 20" walls=3
        gate door from="-6 -10" to="6 -10"
        area hall "-5 -8" "5 20"
        marker porch 0 -15
        marker inside 0 0
        marker throne 0 15
    }
    room-variable levers 0
    brain still { idle }
    enemy king health=100 { brain still }
    enemy rat health=10 { brain still }
"#;

pub trait Backend {
    fn try_send(&mut self, json: &str) -> Result<Receipt, CommandError>;
    fn send(&mut self, json: &str) -> Receipt;
    /// The feed's events of these types, which are separated by spaces.
    fn events(&self, types: &str) -> Vec<Value>;
    fn story(&self, types: &str) -> String;
    /// The living enemies, as kind and health.
    fn living(&self) -> Vec<(String, i32)>;
    fn kill_enemies(&mut self);
    fn heard(&self, client: usize, event: &Event) -> usize;
    /// Adds a player who stands still, and waits until they are in play.
    fn seat(&mut self, name: &str) -> usize;
}

impl Backend for Fight {
    fn try_send(&mut self, json: &str) -> Result<Receipt, CommandError> {
        self.room.command(&Command::from_json(json.as_bytes())?)
    }

    #[track_caller]
    fn send(&mut self, json: &str) -> Receipt {
        self.try_send(json).unwrap()
    }

    fn events(&self, types: &str) -> Vec<Value> {
        let all = self.room.feed().after(0).unwrap().map(|it| serde_json::to_value(it).unwrap());
        all.filter(|event| types.split(' ').any(|wanted| event["type"] == wanted)).collect()
    }

    fn story(&self, types: &str) -> String {
        let events = self.events(types);
        events.iter().map(|event| event["type"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    fn living(&self) -> Vec<(String, i32)> {
        let enemies = self.room.status().enemies.into_iter();
        enemies.filter(|enemy| enemy.health > 0).map(|enemy| (enemy.kind, enemy.health)).collect()
    }

    fn kill_enemies(&mut self) {
        for enemy in self.room.status().enemies {
            self.send(&format!(r#"{{"type": "damage", "enemy": {}, "amount": 99999}}"#, enemy.id));
        }
    }

    fn heard(&self, client: usize, event: &Event) -> usize {
        self.clients[client].events.iter().filter(|heard| *heard == event).count()
    }

    fn seat(&mut self, name: &str) -> usize {
        let client = self.join(name, Conditions::rtt(150), Pilot::idle()).unwrap();
        let player = self.clients[client].session.player();
        self.run_until(120, |fight| fight.room.mirror(player).is_some()).unwrap();
        self.run(30);
        client
    }
}

/// An empty room of [`HALL`], with more declarations.
pub fn hall(kdl: &str) -> Fight {
    Fight::new(stage(&format!("{HALL}\n{kdl}")), Settings::default())
}

#[track_caller]
pub fn assert_in_step(fight: &Fight) {
    let counters = fight.room.counters();
    assert_eq!((counters.desyncs, counters.offences, fight.room.audit()), (0, 0, Ok(())));
}
