//! What starts, wins and resets an encounter, and how it grows with the party.

use aggro_client::event::Event;
use aggro_room::Progress;
use aggro_sim::id::EnemyId;
use aggro_sim::math::Len;
use serde_json::json;

use crate::backend::*;
use crate::duel::id;

const BEATS: &str = "started wave won wiped reset";
const BOSS_FIGHT: &str = "encounter e {
    entrance porch
    spawn king at=throne
    start enters=hall { close door; entrance inside }
    win slain=king { open door }
    wipe reset=60
}";
const ENTER: &str = r#"{"type": "teleport", "player": "a", "to": "inside"}"#;

fn kill(name: &str) -> String {
    json!({"type": "damage", "player": name, "amount": 9999}).to_string()
}

#[test]
fn each_wave_waits_for_the_last_and_the_fight_is_won_after_the_final_one() {
    let mut fight =
        hall("encounter e { wave { spawn rat count=2 }; wave delay=60 { spawn king } }");
    fight.run(60);
    assert_eq!((fight.room.progress(), fight.living().len()), (Progress::Waiting, 0));
    let a = fight.seat("a");
    fight.run(120);
    assert_eq!((fight.room.wave(), fight.living().len()), (1, 2));
    fight.kill_enemies();
    fight.run(50);
    assert_eq!((fight.story(BEATS), fight.living().len()), ("started wave".into(), 0));
    fight.run(60);
    assert_eq!(fight.living(), [("king".into(), 100)]);
    fight.kill_enemies();
    fight.run(120);
    assert_eq!(fight.story(BEATS), "started wave wave won");
    assert_eq!([Event::Wave(2), Event::Won].map(|event| fight.heard(a, &event)), [1, 1]);
    assert_in_step(&fight);
}

#[test]
fn a_wave_comes_at_its_timeout_or_when_all_of_its_conditions_hold() {
    let mut fight = hall(
        "encounter e {
            spawn king
            wave timeout=200 { spawn rat }
            wave players=2 variable=levers at-least=1.5 { spawn rat }
        }",
    );
    fight.seat("a");
    fight.run(200);
    let [start, wave] = &fight.events(BEATS)[..] else { panic!("{}", fight.story(BEATS)) };
    assert_eq!(wave["tick"].as_u64().unwrap() - start["tick"].as_u64().unwrap(), 200);
    fight.send(r#"{"type": "set_variable", "name": "levers", "value": 1.499}"#);
    fight.seat("b");
    assert_eq!(fight.room.wave(), 1);
    fight.send(r#"{"type": "set_variable", "name": "levers", "value": 1.5}"#);
    fight.step();
    assert_eq!(fight.room.wave(), 2);
}

#[test]
fn entering_starts_the_fight_and_shuts_the_gate_until_it_is_won() {
    let mut fight = hall(BOSS_FIGHT);
    let a = fight.seat("a");
    assert_eq!(fight.room.progress(), Progress::Waiting);
    fight.send(ENTER);
    fight.run(60);
    assert_eq!(fight.room.progress(), Progress::Fighting);
    assert_eq!(fight.clients[a].session.latest().gates.first_word(), 1);

    let late = fight.seat("late");
    assert_eq!(fight.room.status().players[late].position.z, Len::ZERO);
    assert_eq!(
        (
            fight.heard(late, &Event::Started),
            fight.clients[late].session.latest().gates.first_word()
        ),
        (1, 1)
    );

    fight.send(r#"{"type": "spawn", "kind": "rat", "at": "throne"}"#);
    fight.send(r#"{"type": "damage", "enemy": 0, "amount": 100}"#);
    fight.run(90);
    assert_eq!(fight.story("gate died won despawned"), "gate died won despawned gate");
    assert_eq!(
        (fight.living().len(), fight.clients[a].session.latest().gates.first_word()),
        (0, 0)
    );
    assert_in_step(&fight);
}

#[test]
fn a_gathering_waits_for_every_player() {
    let mut fight = hall("encounter e { entrance porch; start gathered=hall }");
    _ = (fight.seat("a"), fight.seat("b"), fight.send(ENTER));
    fight.run(60);
    assert_eq!(fight.room.progress(), Progress::Waiting);
    fight.send(&ENTER.replace("\"a\"", "\"b\""));
    fight.run(60);
    assert_eq!(fight.room.progress(), Progress::Fighting);
}

#[test]
fn a_wipe_puts_back_enemies_gates_variables_and_players() {
    let mut fight = hall(BOSS_FIGHT);
    let (a, _) = (fight.seat("a"), fight.seat("b"));
    fight.send(ENTER);
    fight.send(r#"{"type": "damage", "enemy": 0, "amount": 60}"#);
    fight.send(r#"{"type": "set_variable", "name": "levers", "value": 3}"#);
    fight.run(40);
    fight.send(&kill("a"));
    fight.run(120);
    assert_eq!(fight.story(BEATS), "started");
    fight.send(&kill("b"));
    fight.run(180);

    assert_eq!(fight.story(BEATS), "started wiped reset");
    assert_eq!([Event::Wiped, Event::Restarted].map(|event| fight.heard(a, &event)), [1, 1]);
    let status = fight.room.status();
    assert_eq!(
        status.enemies.iter().map(|it| (it.id.0, it.health)).collect::<Vec<_>>(),
        [(1, 100)]
    );
    assert!(status.players.iter().all(|it| (it.health, it.position.z) == (100, Len::metres(-15))));
    let world = &fight.room.agent_sets().next().unwrap().1.world;
    assert_eq!((world.gates.first_word(), world.variables[0].0), (0, 0));
    assert_eq!(fight.clients[a].session.latest().enemies.len(), 1);
    assert_in_step(&fight);
}

#[test]
fn a_reset_does_not_start_again_from_where_the_players_last_stood() {
    let mut fight = hall(BOSS_FIGHT);
    _ = (fight.seat("a"), fight.send(ENTER));
    fight.run(60);
    fight.send(r#"{"type": "reset"}"#);
    fight.run(120);
    assert_eq!(fight.story(BEATS), "started reset");
}

#[test]
fn a_dropout_is_no_wipe_but_an_abandoned_fight_is_reset() {
    let mut fight = hall(BOSS_FIGHT);
    let a = fight.seat("a");
    fight.send(ENTER);
    fight.run(60);
    fight.clients[a].cut(true);
    fight.run(600);
    assert_eq!(fight.story(BEATS), "started");
    fight.leave(a);
    fight.run(600);
    assert_eq!(fight.story(BEATS), "started wiped reset");
}

#[test]
fn a_revival_takes_back_a_wipe_that_has_no_reset() {
    let mut fight = hall("encounter e { spawn king }");
    let a = fight.seat("a");
    fight.send(&kill("a"));
    fight.run(300);
    assert_eq!(fight.room.progress(), Progress::Wiped);
    fight.send(r#"{"type": "revive", "player": "a", "percent": 30}"#);
    fight.run(60);
    assert_eq!(fight.room.progress(), Progress::Fighting);
    assert_eq!(fight.room.status().players[a].health, 30);
    assert_eq!(fight.heard(a, &Event::Revived(id(a))), 1);
}

#[test]
fn a_fight_whose_players_and_enemies_respawn_has_no_end() {
    let mut fight = hall("encounter e player-respawn=30 { spawn rat respawn=30 }");
    _ = (fight.seat("a"), fight.send(&kill("a")));
    fight.kill_enemies();
    fight.run(600);
    assert_eq!(fight.story("started won wiped revived"), "started revived");
    assert_eq!(fight.living(), [("rat".into(), 10)]);
}

#[test]
fn foes_grow_with_the_party_and_keep_their_share_of_health() {
    let mut fight = hall(
        "encounter e { per-player health=50 damage=20; spawn king; spawn rat per-player=0.5 }",
    );
    fight.seat("a");
    fight.send(r#"{"type": "damage", "enemy": 0, "amount": 40}"#);
    let (b, _) = (fight.seat("b"), fight.seat("c"));
    assert_eq!(fight.living(), [("king".into(), 120), ("rat".into(), 20), ("rat".into(), 20)]);
    let power = fight.room.agent(EnemyId(0)).unwrap().body.power(fight.room.stage().content());
    assert_eq!(power, 140);
    fight.leave(b);
    fight.run(60);
    assert_eq!(fight.living()[0], ("king".into(), 90));
    assert_in_step(&fight);
}

#[test]
fn adds_have_the_next_ids_and_keep_to_both_caps() {
    let mut fight = hall(
        "brain caller { steps { spawn rat count=2 cap=3; idle for=20 } }
        enemy witch { brain caller }
        encounter e max-adds=5 { spawn witch count=2 }",
    );
    fight.seat("a");
    fight.run(120);
    let adds = |fight: &aggro_client_sim::Fight| fight.events("spawned").split_off(2);
    let ids: Vec<_> = adds(&fight).iter().map(|add| add["enemy"].clone()).collect();
    assert_eq!(ids, [2, 3, 4, 5, 6]);
    let called = |witch: u32| adds(&fight).iter().filter(|add| add["by"] == witch).count();
    assert_eq!((called(0).min(called(1)), called(0).max(called(1))), (2, 3));
    fight.send(r#"{"type": "damage", "enemy": 2, "amount": 10}"#);
    fight.run(120);
    assert_eq!((adds(&fight).len(), fight.living().len()), (6, 7));
}

#[test]
fn every_addition_to_a_room_variable_counts_and_game_events_reach_everyone() {
    let mut fight = hall(
        r#"brain puller { machine {
            state waits { idle; to pulls when=has-target }
            state pulls { on-enter { add levers amount=0.5; emit clank value=1.25 }; idle }
        } }
        enemy imp { brain puller }
        encounter e { entrance porch; entrance throne; spawn imp at=porch; spawn imp at=throne
            win variable=levers }"#,
    );
    let (a, _) = (fight.seat("a"), fight.seat("b"));
    fight.run(60);
    assert_eq!(fight.story("custom won"), "custom custom won");
    assert_eq!(fight.events("custom")[1]["value"], json!(1.25));
    let clank = Event::Custom { enemy: EnemyId(1), name: "clank".into(), thousandths: 1250 };
    assert_eq!(fight.heard(a, &clank), 1);
}

#[test]
fn a_brain_that_emits_on_every_tick_costs_nobody_their_timeline() {
    let mut fight = hall(
        "brain noisy { emit a-game-event-with-quite-a-long-name }
        enemy bell { sensors hearing=0 sight=0; brain noisy }
        encounter e { entrance porch; spawn bell count=60 at=throne }",
    );
    fight.seat("a");
    fight.run(300);
    assert!(fight.room.feed().last() > 10_000);
    assert_eq!((fight.report().resets, fight.report().disconnects), (0, 0));
}

#[test]
fn an_encounter_that_names_what_its_level_lacks_is_refused_with_the_nearest_name() {
    let kdl = "encounter e { start enters=hal { close dor }; win variable=lever slain=kong }";
    let told = aggro_pack::from_kdl(&format!("{HALL}\n{kdl}"), &Default::default());
    let told = told.unwrap_err().to_string();
    for name in ["`hall`", "`door`", "`levers`", "`king`"] {
        assert!(told.contains(name), "{name} is not in {told}");
    }
}
