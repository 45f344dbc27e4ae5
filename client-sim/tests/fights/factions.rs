//! Who can hurt whom, and what players can do for each other.

use aggro_client::event::Event;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_room::Entry;
use aggro_sim::id::{BodyId, EnemyId};

use crate::backend::*;
use crate::duel::*;

const BYSTANDERS: &str = r#"
    faction beasts
    brain still { idle }
    enemy deer health=500 faction=beasts { sensors hearing=0 sight=0; brain still }
    enemy hound health=500 faction=beasts { sensors hearing=3 sight=0; targeting nearest; brain still }
    enemy cub health=500 { sensors hearing=0 sight=0; brain still }
    projectile dart speed=20 life="2s" damage=7
    motion spit 60 { shoot 20 dart muzzle="0 1 0" }
    motion spin 60 { hitbox 20 24 damage=5 { arc radius=4 width=360 } }"#;

fn spawn(fight: &mut Fight, kind: &str, x: f32, z: f32) -> EnemyId {
    let command = serde_json::json!({"type": "spawn", "kind": kind, "at": [x, 0, z]});
    fight.send(&command.to_string()).enemies[0]
}

fn lost(fight: &Fight, enemy: EnemyId) -> i32 {
    let body = &fight.room.agent(enemy).unwrap().body;
    body.max_health - body.health
}

#[test]
fn a_swing_hurts_each_enemy_of_another_faction_once_on_any_timeline() {
    let mut duel = Duel::new(&format!("{OGRE_PACK}{BYSTANDERS}"), [150, 150]);
    duel.until_frame(60);
    let places =
        [("deer", 1.5, 1.5), ("hound", -1.2, 0.2), ("hound", -1.2, 3.0), ("cub", 1.2, 0.2)];
    let enemies = places.map(|(kind, x, z)| spawn(&mut duel.fight, kind, x, z));
    for _ in 0..3 {
        duel.until_frame(10);
        duel.until_frame(90);
    }
    let masters: Vec<_> =
        duel.fight.room.status().enemies.into_iter().map(|it| it.master).collect();
    assert_eq!(masters[1..4], [None, Some("a".into()), Some("b".into())]);
    assert_eq!(enemies.map(|enemy| lost(&duel.fight, enemy)), [3, 3, 3, 0]);
    duel.assert_clean();
}

#[test]
fn a_shot_passes_its_own_faction_and_stops_at_the_first_of_another() {
    let kdl = format!(
        r#"{BYSTANDERS}
        brain spitter {{ first {{ if has-target {{ steps {{ face within=1; shoot spit }} }}; idle }} }}
        enemy toad {{ sensors hearing=50; brain spitter }}
        encounter e {{
            spawn toad at="0 30"; spawn cub at="0 27"; spawn deer at="0 24"; spawn deer at="0 21"
        }}"#
    );
    let mut fight = Fight::new(stage(&kdl), Default::default());
    fight.seat("a");
    fight.run(400);
    let [cub, first, second] = [1, 2, 3].map(|enemy| lost(&fight, EnemyId(enemy)));
    assert!(first >= 28 && first % 7 == 0, "{first}");
    assert_eq!((cub, second, fight.room.status().players[A].health), (0, 0, 100));
    assert_in_step(&fight);
}

#[test]
fn an_ally_hurts_foes_but_no_player_and_need_not_die_for_a_win() {
    let kdl = format!(
        r#"{BYSTANDERS}
        brain whirl {{ steps {{ play spin; play spit }} }}
        enemy squire faction=players {{ brain whirl }}
        enemy rat health=15 {{ brain still }}
        encounter e {{
            entrance 1 0; entrance -1 0; entrance 0 1; entrance 0 -1
            spawn squire at="0 0"; spawn rat at="2.5 2.5"
        }}"#
    );
    let mut fight = Fight::new(stage(&kdl), Default::default());
    _ = ["a", "b", "c", "d"].map(|name| fight.seat(name));
    let mut shots = 0;
    for _ in 0..400 {
        fight.step();
        let shown = &fight.clients[A].session.latest().shots;
        assert!(shown.iter().all(|shot| !shot.hostile));
        shots += shown.len();
    }
    assert!(shots > 0 && fight.room.status().players.iter().all(|player| player.health == 100));
    assert_eq!((fight.story("died won"), fight.living().len()), ("died won".into(), 1));
    assert_in_step(&fight);
}

#[test]
fn a_figure_is_hostile_by_the_viewers_faction_and_to_a_spectator_if_no_class_has_its_own() {
    let kdl = format!(
        r#"{BYSTANDERS}
        motion wave 20
        class ranger {{ move strike wave }}
        class druid faction=beasts {{ move strike wave }}
        enemy squire faction=players {{ brain still }}
        encounter e {{ spawn cub at="0 9"; spawn deer at="3 9"; spawn squire at="6 9" }}"#
    );
    let mut fight = Fight::new(stage(&kdl), Default::default());
    for (name, class) in [("a", "ranger"), ("b", "druid")] {
        let entry = Entry { name: name.into(), class: Some(class.into()), ..Entry::default() };
        fight.join_as(entry, Conditions::rtt(50), Pilot::idle()).unwrap();
    }
    fight.spectate("eye", Conditions::rtt(50)).unwrap();
    fight.run(120);
    let sides = [[true, true, false], [true, false, true], [true, false, false]];
    for (client, hostile) in fight.clients.iter().zip(sides) {
        let shown = client.session.latest();
        assert_eq!(shown.enemies.iter().map(|it| it.hostile).collect::<Vec<_>>(), hostile);
        assert!(!shown.players.is_empty() && shown.players.iter().all(|it| !it.hostile));
    }
}

#[test]
fn a_bot_neither_attacks_nor_dodges_a_companion() {
    for (faction, is_foe) in [("players", false), ("enemies", true)] {
        let kdl = format!(
            r#"{BYSTANDERS}
            motion cut 30 {{ tracking 0 5 rate=10800; hitbox 8 10 damage=1 {{ arc radius=2.5 }} }}
            motion roll 30 {{ travel 1 20 forward=3; invulnerable 0 20 }}
            class knight health=1000 {{ move strike cut; move dodge roll }}
            brain whirl {{ steps {{ play spin; play spit; idle for="1s" }} }}
            enemy squire health=5000 faction={faction} {{ brain whirl }}
            encounter e {{ entrance 0 0; spawn squire at="0 2"; win after="60s" }}"#
        );
        let mut fight = Fight::new(stage(&kdl), Default::default());
        fight.join("bot", Conditions::rtt(50), Pilot::bot(1)).unwrap();
        let mut moves = std::collections::BTreeSet::new();
        for _ in 0..900 {
            fight.step();
            let me = fight.clients[A].session.latest().me.as_ref();
            moves.extend(me.and_then(|me| me.figure.animation).map(|it| it.motion));
        }
        assert_eq!(moves.len(), if is_foe { 2 } else { 0 }, "{faction}");
    }
}

const CLERIC: &str = r#"
    class knight health=100 { move strike bolt; move pray pray }
    projectile spark speed=10 life="3s" damage=9
    motion bolt 30 { tracking 0 1 rate=10800; shoot 5 spark muzzle="0 1 0" }
    motion pray 40 { revive 20 radius=4 health=40 }"#;

fn clerics(places: &str) -> Duel {
    let kdl = format!(
        "{CLERIC}
        brain still {{ idle }}
        enemy ogre health=1000 {{ sensors hearing=50; targeting nearest; brain still }}
        encounter e {{ {places} }}"
    );
    Duel::new(&kdl, [100, 100])
}

#[test]
fn a_players_shot_is_shown_to_others_passes_through_them_and_hits_once() {
    for shooter in [A, B] {
        let mut duel = clerics(r#"entrance 0 0; entrance 0 -3; spawn ogre at="0 8""#);
        duel.press(shooter, "strike");
        let mut furthest = f32::MIN;
        for _ in 0..200 {
            duel.fight.step();
            for shot in &duel.fight.clients[1 - shooter].session.latest().shots {
                assert!(!shot.hostile && shot.attack.by == BodyId::Player(id(shooter)));
                furthest = furthest.max(shot.position[2]);
            }
        }
        assert!((6.5..9.0).contains(&furthest), "it was last shown at {furthest}");
        assert_eq!((lost(&duel.fight, OGRE), duel.fight.room.status().players[A].health), (9, 100));
        duel.assert_clean();
    }
}

#[test]
fn a_revival_raises_the_dead_within_its_radius_once() {
    let mut duel = clerics(r#"entrance 0 0; entrance 0 -3; entrance 0 -5; spawn ogre at="0 8""#);
    duel.join("c", 100);
    for name in ["b", "c"] {
        duel.fight.send(&format!(r#"{{"type": "damage", "player": "{name}", "amount": 100}}"#));
    }
    for _ in 0..3 {
        duel.fight.run(60);
        duel.press(A, "pray");
    }
    let health: Vec<_> = duel.fight.room.status().players.iter().map(|it| it.health).collect();
    assert_eq!((health, duel.fight.heard(A, &Event::Revived(id(B)))), (vec![100, 40, 0], 1));
    duel.assert_clean();
}
