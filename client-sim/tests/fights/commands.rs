//! Each command takes effect exactly once, and a bad one not at all.

use aggro_client::event::Event;
use aggro_protocol::control::CloseReason;
use aggro_room::command::{Command, Refusal};
use aggro_sim::id::BodyId;
use aggro_sim::math::{Len, Vec3};
use serde_json::json;

use crate::backend::*;
use crate::duel::*;

#[test]
fn a_bad_command_names_its_field_and_changes_nothing() {
    let mut fight = hall("encounter e { spawn king }");
    fight.seat("a");
    let before = fight.room.state_hash();
    let cases = [
        (r#"{}"#, "type"),
        (r#"{"type": "smite"}"#, "type"),
        (r#"{"type": "start"}"#, "type"),
        (r#"{"type": "reset", "hard": true}"#, "hard"),
        (r#"{"type": "spawn", "kind": "kong", "at": "porch"}"#, "kind"),
        (r#"{"type": "spawn", "kind": "rat"}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": "attic"}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": [0, 0]}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": [9, 0, 0]}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": [0, 9, 0]}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": [2e6, 0, -2e6]}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": [1e300, 0, 0]}"#, "at"),
        (r#"{"type": "spawn", "kind": "rat", "at": "porch", "count": 0}"#, "count"),
        (r#"{"type": "spawn", "kind": "rat", "at": "porch", "count": 16385}"#, "count"),
        (r#"{"type": "despawn", "enemy": 7}"#, "enemy"),
        (r#"{"type": "despawn", "enemy": "0"}"#, "enemy"),
        (r#"{"type": "set_variable", "name": "lever", "value": 1}"#, "name"),
        (r#"{"type": "set_variable", "name": "levers", "value": 3e6}"#, "value"),
        (r#"{"type": "open_gate", "gate": "dor"}"#, "gate"),
        (r#"{"type": "damage", "amount": 1}"#, "player"),
        (r#"{"type": "damage", "player": "a", "enemy": 0, "amount": 1}"#, "player"),
        (r#"{"type": "damage", "player": "a", "amount": -1}"#, "amount"),
        (r#"{"type": "damage", "player": "a", "amount": 1.5}"#, "amount"),
        (r#"{"type": "damage", "player": "a", "amount": 1, "amount": 2}"#, "amount"),
        (r#"{"type": "heal", "player": "z", "amount": 1}"#, "player"),
        (r#"{"type": "heal", "enemy": 0, "amount": 4000000000}"#, "amount"),
        (r#"{"type": "revive", "player": "a", "percent": 101}"#, "percent"),
        (r#"{"type": "teleport", "enemy": 0, "to": null}"#, "to"),
        (r#"{"type": "set_stats", "player": "a", "health": 200, "speed": 1001}"#, "speed"),
        (r#"{"type": "kick", "player": "a", "reason": "a\nb"}"#, "reason"),
    ];
    for (json, field) in cases {
        let error = fight.try_send(json).unwrap_err();
        assert_eq!(error.field.as_deref(), Some(field), "{json}: {error}");
    }
    for json in ["", "[]", "{", r#"{"type": "reset"} {"type": "reset"}"#, &"[".repeat(9999)] {
        assert_eq!(fight.try_send(json).unwrap_err().field, None, "{json}");
    }
    assert_eq!(fight.room.state_hash(), before);
    assert_eq!(fight.room.mirror(id(A)).unwrap().player().stats, Default::default());
}

#[test]
fn json_as_other_languages_write_it_reads_the_same() {
    let plain = Command::from_json(br#"{"type":"heal","enemy":3,"amount":50}"#).unwrap();
    let other =
        "\u{feff}{\r\n\"amount\": 5e1, \"player\": null, \"enemy\": 3.0, \"type\": \"heal\"}\n";
    assert_eq!(Command::from_json(other.as_bytes()).unwrap(), plain);
}

#[test]
fn a_command_to_an_enemy_is_applied_once_across_handoffs_and_dropouts() {
    let mut duel = Duel::new(OGRE_PACK, [300, 100]);
    duel.press(B, "strike");
    for tick in 0..400 {
        match tick {
            200 => duel.fight.clients[B].cut(true),
            260 => duel.fight.disconnect(A),
            300 => duel.fight.reconnect(A).unwrap(),
            _ => {}
        }
        duel.fight.send(r#"{"type": "damage", "enemy": 0, "amount": 2}"#);
        duel.fight.send(r#"{"type": "heal", "enemy": 0, "amount": 1}"#);
        duel.fight.step();
    }
    duel.fight.run(60);
    assert_eq!(ogre(&duel.fight).body.health, 1000 - 12 - 400);
    let counters = duel.fight.room.counters();
    assert!(counters.handoffs >= 3 && counters.reissued_orders > 30, "{counters:?}");
    assert_in_step(&duel.fight);
}

#[test]
fn a_command_to_a_player_is_applied_once_whether_they_are_present_or_not() {
    let mut fight = hall("");
    let a = fight.seat("a");
    for step in 0..90 {
        match step {
            20 => fight.clients[a].cut(true),
            40 => fight.clients[a].cut(false),
            60 => fight.disconnect(a),
            70 => fight.reconnect(a).unwrap(),
            _ => {}
        }
        fight.send(r#"{"type": "damage", "player": "a", "amount": 1}"#);
        fight.run(3);
    }
    fight.run(90);
    assert_eq!(fight.room.status().players[a].health, 10);
    assert_eq!(fight.clients[a].session.latest().me.as_ref().unwrap().figure.health, 10);
    assert_in_step(&fight);
}

#[test]
fn a_stream_of_commands_does_not_keep_a_stalled_player_from_returning() {
    let mut fight = hall("");
    let a = fight.seat("a");
    for tick in 0..240 {
        fight.clients[a].cut((10..100).contains(&tick));
        fight.send(r#"{"type": "heal", "player": "a", "amount": 1}"#);
        fight.step();
    }
    assert_eq!(fight.story("present absent"), "present absent present");
}

#[test]
fn an_absent_player_killed_by_a_command_dies_once() {
    let mut fight = hall("");
    let a = fight.seat("a");
    fight.disconnect(a);
    (0..2).for_each(|_| _ = fight.send(r#"{"type": "damage", "player": "a", "amount": 500}"#));
    assert_eq!(fight.story("died"), "died");
}

#[test]
fn a_despawn_or_a_teleport_ends_the_swing_for_everyone() {
    let despawn = json!({"type": "despawn", "enemy": 0});
    for command in [despawn, json!({"type": "teleport", "enemy": 0, "to": [60, 0, 60]})] {
        let mut duel = Duel::new(OGRE_PACK, [100, 100]);
        duel.until_frame(15);
        let hits = duel.fight.room.counters().hits;
        duel.fight.send(&command.to_string());
        duel.fight.run(150);
        assert_eq!((duel.fight.room.counters().hits, duel.fight.story("died")), (hits, "".into()));
        let places =
            [A, B].map(|player| shown(&duel.fight, player).map(|it| it.position[0] > 55.0));
        assert_eq!(places, [command["to"].as_array().map(|_| true); 2]);
        duel.assert_clean();
    }
}

#[test]
fn a_spawn_gives_its_ids_and_keeps_to_the_rooms_limit() {
    let settings = aggro_room::Settings { max_enemies: 4, ..Default::default() };
    let mut fight = aggro_client_sim::Fight::new(stage(HALL), settings);
    let three = r#"{"type": "spawn", "kind": "rat", "at": [1.5, 0, 2], "count": 3}"#;
    assert_eq!(json!(fight.send(three).enemies), json!([0, 1, 2]));
    assert_eq!(fight.try_send(three).unwrap_err().kind, Refusal::Busy);
    fight.send(&three.replace('3', "1"));
    let at = Vec3::new(Len::mm(1500), Len::ZERO, Len::metres(2));
    assert_eq!((fight.living().len(), fight.room.status().enemies[3].position), (4, at));
}

#[test]
fn new_stats_change_health_damage_and_speed_without_an_offence() {
    let mut duel = Duel::new(&OGRE_PACK.replace("range=2.2", "range=0.1"), [150, 150]);
    duel.fight.send(r#"{"type": "damage", "player": "a", "amount": 50}"#);
    duel.fight.send(r#"{"type": "set_stats", "player": "a", "health": 300}"#);
    duel.fight.send(r#"{"type": "set_stats", "player": "a", "damage": 200, "speed": 10}"#);
    duel.fight.run(30);
    duel.press(A, "strike");
    duel.fight.run(60);
    let from = duel.fight.room.status().players[A].position;
    duel.walk(A, [1.0, 0.0]);
    duel.fight.run(120);
    let player = &duel.fight.room.status().players[A];
    assert_eq!((player.health, ogre(&duel.fight).body.health), (150, 1000 - 24));
    assert!((Len::mm(800)..Len::mm(1200)).contains(&player.position.distance(from)));
    duel.assert_clean();
}

#[test]
fn a_kick_gives_its_reason_and_the_enemies_go_on() {
    let mut duel = Duel::new(OGRE_PACK, [100, 100]);
    duel.fight.send(r#"{"type": "kick", "player": "a", "reason": "banned"}"#);
    duel.until(|fight| is_granted(fight, B));
    assert_eq!(duel.fight.clients[A].close_reason, Some(CloseReason::Kicked("banned".into())));
    assert_eq!(duel.fight.events("left")[0]["reason"], "kicked");
    assert_eq!(duel.fight.heard(B, &Event::Left(id(A))), 1);
}

#[test]
fn a_flood_of_commands_is_refused_before_it_costs_a_timeline() {
    let mut fight = hall("");
    let a = fight.seat("a");
    let heal = r#"{"type": "heal", "player": "a", "amount": 1}"#;
    for _ in 0..120 {
        let refusal = (0..10_000).find_map(|_| fight.try_send(heal).err());
        assert_eq!(refusal.unwrap().kind, Refusal::Busy);
        fight.step();
    }
    assert_eq!(
        (fight.report().resets, fight.heard(a, &Event::Died(BodyId::Player(id(a))))),
        (0, 0)
    );
}
