//! Memory, squads, companions and leashes hold while masters change and drop out.

use aggro_client_sim::Fight;
use aggro_room::Settings;
use aggro_room::command::Command;
use aggro_sim::agent::Agent;
use aggro_sim::id::{BodyId, EnemyId};

use crate::duel::*;

fn game(kdl: &str, players: usize) -> Duel {
    let mut duel = Duel::empty(kdl, Settings::default());
    (0..players).for_each(|player| duel.join(&format!("p{player}"), 150));
    duel
}

fn agents(fight: &Fight) -> impl Iterator<Item = &Agent> {
    fight.room.agent_sets().flat_map(|(_, set)| set.iter()).map(|(agent, _)| agent)
}

fn command(duel: &mut Duel, json: &str) {
    duel.fight.command(&Command::from_json(json.as_bytes()).unwrap()).unwrap();
}

const SQUAD: &str = r#"
    squad band { role chief; role flanker count=2 }
    brain bandit { reactive { if "has-target and role(flanker)" { flank }; if has-target { chase }; idle } }
    enemy bandit squad=band { brain bandit; sensors hearing=6 sight=0; targeting nearest forget="20s" }
    encounter ambush {
        entrance 0 0; entrance 0 9
        spawn bandit at="0 4"; spawn bandit count=4 at="30 0"
    }"#;

#[test]
fn a_squad_keeps_one_chief_through_handoffs_deaths_and_a_dropout() {
    let mut duel = game(SQUAD, 2);
    let holders = |fight: &Fight, role: &str| {
        let role = fight.room.stage().content().roles.find(role);
        agents(fight).filter(|it| it.body.is_alive() && it.duty.posting.role == role).count()
    };
    // Only the first can perceive anyone, and it is on a mirror by the time that the rest are told.
    duel.until(|fight| agents(fight).all(|agent| agent.focus.target.is_some()));
    command(&mut duel, r#"{"type": "damage", "enemy": 0, "amount": 1000}"#);
    duel.fight.run(4);
    duel.fight.clients[A].cut(true);
    for _ in 0..600 {
        duel.fight.run(1);
        assert!(holders(&duel.fight, "chief") <= 1);
    }
    assert_eq!(["chief", "flanker"].map(|role| holders(&duel.fight, role)), [1, 2]);
    assert!(agents(&duel.fight).all(|agent| agent.duty.posting.strength == 4));
    assert_eq!(duel.fight.report().desyncs, 0);
}

#[test]
fn an_enemy_goes_to_the_last_known_place_and_then_gives_up() {
    let kdl = r#"
        brain seeker { reactive { if has-target { chase within=0.5 }; idle } }
        enemy seeker speed=1 { brain seeker; sensors hearing=3 sight=0; targeting forget="6s" }
        encounter hide { entrance 0 0; spawn seeker at="0 -2.5" }"#;
    let mut duel = game(kdl, 1);
    duel.until(|fight| is_granted(fight, A));
    duel.walk(A, [1.0, 0.0]);
    let waited = duel.until(|fight| ogre(fight).focus.target.is_none());
    let metres = ogre(&duel.fight).body.position().x.raw() >> 16;
    assert!((360..440).contains(&waited) && metres <= 3, "{waited} ticks, {metres} m");
    duel.until(|fight| master(fight).is_none());
    duel.assert_clean();
}

#[test]
fn a_leash_restores_an_enemy_once_and_forgets_its_damage() {
    let kdl = r#"
        brain keeper { reactive { if has-target { chase }; idle } }
        enemy keeper health=100 { brain keeper; targeting leash=8 reset=yes }
        encounter kite { entrance 0 0; spawn keeper at="0 -1.5" }"#;
    let mut duel = game(kdl, 1);
    duel.until(|fight| is_granted(fight, A));
    duel.act(A, "strike");
    assert!(ogre(&duel.fight).body.health < 100);
    duel.walk(A, [0.0, 1.0]);
    duel.fight.run(480);
    assert_eq!((duel.feed("restored").len(), ogre(&duel.fight).body.health), (1, 100));
    command(&mut duel, r#"{"type": "damage", "enemy": 0, "amount": 1000}"#);
    duel.fight.run(2);
    assert_eq!(duel.feed("died")[0]["shares"].as_array().unwrap().len(), 1);
    duel.assert_clean();
}

#[test]
fn each_player_gets_a_companion_who_revives_them_before_the_wipe() {
    let kdl = r#"
        motion raise 60 { revive 50 }
        brain squire { reactive { revive raise; follow; idle } }
        enemy squire faction=players speed=6 { brain squire }
        enemy post { targeting none }
        encounter escort {
            entrance 0 0; entrance 4 0
            spawn squire count=2 at="-3 0" radius=1; spawn post at="0 -50"
            wipe after="5s" reset="1s"
        }"#;
    let mut duel = game(kdl, 2);
    duel.walk(A, [0.0, 1.0]);
    duel.walk(B, [1.0, 0.0]);
    duel.fight.run(360);
    for player in [A, B] {
        duel.walk(player, [0.0, 0.0]);
        let at = duel.player(player).position();
        let near = agents(&duel.fight).filter(|it| it.body.position().distance(at).raw() >> 16 < 7);
        assert_eq!(near.count(), 1);
        command(
            &mut duel,
            &format!(r#"{{"type": "damage", "player": "p{player}", "amount": 9999}}"#),
        );
    }
    duel.fight.run(400);
    assert_eq!((duel.feed("revived").len(), duel.feed("wiped").len()), (2, 0));
    duel.assert_clean();
}

#[test]
fn a_shot_wakes_an_enemy_on_the_server() {
    let kdl = r#"
        motion bang 20 noise=40 { ray 2 damage=1 range=5 }
        class loud { move strike bang }
        enemy sleeper { sensors hearing=1 sight=0 }
        encounter night { entrance 0 0; spawn sleeper at="0 30"; spawn sleeper at="0 50" }"#;
    let mut duel = game(kdl, 1);
    duel.fight.run(60);
    duel.act(A, "strike");
    let target = |enemy| duel.fight.room.agent(EnemyId(enemy)).unwrap().focus.target;
    assert_eq!([target(0), target(1)], [Some(BodyId::Player(id(A))), None]);
    duel.assert_clean();
}

#[test]
fn a_rest_holds_the_next_wave_back() {
    let kdl = r#"
        enemy post { targeting none }
        encounter siege {
            director peak=50 calm=10 rest="2s"
            wave after="2s" { spawn post at="0 40" }
        }"#;
    let mut duel = game(kdl, 1);
    duel.fight.run(60);
    command(&mut duel, r#"{"type": "damage", "player": "p0", "amount": 40}"#);
    duel.fight.run(900);
    let (pace, wave) = (duel.feed("pace"), duel.feed("wave"));
    assert_eq!(pace.iter().map(|it| it["resting"].clone()).collect::<Vec<_>>(), [true, false]);
    assert!(wave[0]["tick"].as_u64() >= pace[1]["tick"].as_u64());
}
