//! The backend's commands that change a player's class and gear.

use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::command::Refusal;
use aggro_room::gear::Rating;
use aggro_room::record::{Recording, Replay};
use aggro_room::{Entry, Settings};
use aggro_sim::id::BodyId;
use serde_json::{Value, json};

use crate::backend::*;
use crate::duel::*;

/// A knight's strike deals 10 of fire and 10 physical, and so does the ogre's swing.
const FORGE_PACK: &str = r#"
    damage-type fire
    motion cut 20 { hitbox 5 8 damage=10 { arc radius=4; damage fire 10 } }
    motion zap 20 { ray 2 { damage fire 30 } }
    motion swing 100 { tracking 0 9; hitbox 40 44 damage=10 { arc radius=2.5 width=360; damage fire 10 } }
    class knight health=1000 { move strike cut }
    class mage health=500 speed=2 { move strike zap }
    class traitor faction=enemies
    brain brute { reactive { if has-target { first { attack swing range=2.2; idle for=1 } }; idle } }
    enemy ogre health=10000 { sensors hearing=50; targeting nearest margin=1000; brain brute }
    encounter duel { entrance 0 0; entrance 0 3.2; spawn ogre { at 0 1.5 } }"#;

fn gear(player: &str, gear: Value) -> String {
    json!({"type": "set_gear", "player": player, "gear": gear}).to_string()
}

fn class(player: &str, class: &str) -> String {
    json!({"type": "set_class", "player": player, "class": class}).to_string()
}

/// The damage of a player's next strike, and of the ogre's next swing at them.
fn exchange(duel: &mut Duel, player: usize) -> [i32; 2] {
    duel.fight.run(40);
    duel.fight.clients[player].events.clear();
    duel.act(player, "strike");
    duel.fight.run(90);
    [BodyId::Enemy(OGRE), BodyId::Player(id(player))].map(|victim| {
        confirmed(&duel.fight, player).filter(|it| it.victim == victim).last().unwrap().damage
    })
}

fn kit(fight: &Fight, player: usize) -> Value {
    let status = fight.room.status().players.remove(player);
    json!([status.class, status.gear])
}

#[test]
fn gear_scales_each_type_dealt_and_taken_whoever_masters_the_enemy() {
    for (player, name) in [(A, "a"), (B, "b")] {
        let mut duel = Duel::new(FORGE_PACK, [150, 150]);
        assert_eq!(exchange(&mut duel, player), [20, 20]);
        duel.fight.send(&gear(name, json!({"fire": {"damage": 300, "resistance": 100}})));
        assert_eq!(exchange(&mut duel, player), [40, 10]);
        // The second command comes before the first has taken effect, and replaces it all the same.
        duel.fight.send(&gear(name, json!({"physical": {"damage": 0}})));
        duel.fight.send(&gear(name, json!({"fire": {"resistance": -50.0}})));
        assert_eq!(exchange(&mut duel, player), [20, 25]);
        duel.fight.send(&gear(name, json!({})));
        assert_eq!(exchange(&mut duel, player), [20, 20]);
        duel.assert_clean();
    }
}

#[test]
fn a_class_changes_at_any_tick_of_a_move_and_a_run_with_no_offence() {
    for wait in 0..24 {
        let mut duel = Duel::new(FORGE_PACK, [150, 40]);
        duel.walk(A, [1.0, 0.0]);
        duel.fight.send(&class("a", "mage"));
        for tick in 0..40 {
            if tick == wait {
                duel.press(A, "strike");
            }
            duel.fight.step();
        }
        duel.fight.run(30);
        let other = duel.fight.clients[B].session.latest().players[0];
        assert_eq!((other.kind, other.max_health), (1, 500));
        duel.assert_clean();
    }
}

#[test]
fn class_and_gear_last_through_a_dropout_a_reconnect_death_and_a_reset_and_are_replayed() {
    let mut duel = Duel::empty(FORGE_PACK, Settings { record: true, ..Settings::default() });
    duel.join("a", 100);
    let knight = [("physical".to_owned(), Rating::new(500, 0))].into();
    let entry = Entry { name: "b".to_owned(), gear: knight, ..Entry::default() };
    duel.fight.join_as(entry, Conditions::rtt(100), Pilot::idle()).unwrap();
    duel.fight.run(90);
    duel.fight.clients[A].cut(true);
    let fire = json!({"fire": {"damage": 200, "resistance": 50}});
    for name in ["a", "b"] {
        duel.fight.send(&class(name, "mage"));
        duel.fight.send(&gear(name, fire.clone()));
    }
    duel.fight.run(60);
    duel.fight.clients[A].cut(false);
    duel.fight.reconnect(B).unwrap();
    duel.fight.run(60);
    duel.fight.send(r#"{"type": "damage", "player": "a", "amount": 9999}"#);
    duel.fight.run(60);
    duel.fight.send(r#"{"type": "reset"}"#);
    duel.fight.run(60);
    assert_eq!([A, B].map(|it| kit(&duel.fight, it)), [(); 2].map(|()| json!(["mage", fire])));
    duel.fight.clients[A].events.clear();
    duel.act(A, "strike");
    duel.fight.run(90);
    let damages: Vec<_> = confirmed(&duel.fight, A).map(|it| it.damage).collect();
    assert!(damages.contains(&60) && damages.contains(&15), "{damages:?}");

    duel.fight.leave(B);
    duel.fight.reconnect(B).unwrap();
    let arrived = json!(["knight", {"physical": {"damage": 500, "resistance": 0}}]);
    assert_eq!(kit(&duel.fight, B), arrived);
    duel.fight.run(30);
    assert_in_step(&duel.fight);

    let room = &mut duel.fight.room;
    room.end_recording();
    let file: Vec<_> =
        std::iter::from_fn(|| room.poll_chunk()).flat_map(|it| it.encode()).collect();
    let mut replay = Replay::new(Recording::open(&file[..]).unwrap(), &Default::default()).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.room().status(), room.status());
}

#[test]
fn a_bad_class_or_gear_names_its_place_and_changes_nothing() {
    let mut duel = Duel::new(FORGE_PACK, [40, 40]);
    let many: serde_json::Map<_, _> = (0..33).map(|it| (it.to_string(), json!({}))).collect();
    let fire = |rating| gear("a", json!({"physical": {"damage": 5}, "fire": rating}));
    for (json, field, words) in [
        (class("a", "bard"), "class", "there is no class \"bard\"; this room has knight, mage"),
        (class("a", "traitor"), "class", "of the faction `enemies`, and a player cannot leave"),
        (gear("a", Value::Null), "gear", "it is missing"),
        (gear("a", json!([])), "gear", "it must be an object, not []"),
        (gear("a", many.into()), "gear", "at most 32 types of damage, not 33"),
        (gear("a", json!({"frost": {}})), "gear", "this room has fire, physical"),
        (fire(json!(150)), "gear.fire", "it must be an object"),
        (fire(json!({"resist": 5})), "gear.fire.resist", "takes only damage, resistance"),
        (fire(json!({"damage": 1.5})), "gear.fire.damage", "a whole number of percent, not 1.5"),
        (fire(json!({"damage": -1})), "gear.fire.damage", "from 0 to 1000, not -1"),
        (fire(json!({"resistance": 101})), "gear.fire.resistance", "from -1000 to 100, not 101"),
    ] {
        let error = duel.fight.try_send(&json).unwrap_err();
        assert_eq!((error.kind, error.field.as_deref()), (Refusal::Invalid, Some(field)), "{json}");
        assert!(error.message.contains(words), "{error}");
    }
    for json in [class("z", "mage"), gear("z", json!({}))] {
        assert_eq!(duel.fight.try_send(&json).unwrap_err().kind, Refusal::NotFound);
    }
    duel.fight.run(30);
    assert_eq!(kit(&duel.fight, A), json!(["knight", {}]));
}
