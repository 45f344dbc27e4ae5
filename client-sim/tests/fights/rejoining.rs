//! Leaving a room and joining it again clears no slate.

use aggro_client_sim::{Cheat, Conditions, Fight, Pilot};
use aggro_room::command::{Command, Target};
use aggro_room::status::PlayerStatus;
use aggro_room::{Entry, Settings};

use crate::duel::*;

fn status(fight: &Fight) -> PlayerStatus {
    fight.room.status().players.into_iter().find(|player| player.name == "a").unwrap()
}

/// Player `a` is out of the ogre's reach, and has taken this much damage.
fn wounded(kdl: &str, amount: i32) -> Duel {
    let mut duel = Duel::new(&kdl.replace("damage=1", "damage=0"), [40, 40]);
    duel.fight.command(&Command::Damage { target: Target::Player("a".into()), amount }).unwrap();
    duel.fight.run(30);
    duel
}

fn rejoin(fight: &mut Fight) {
    fight.leave(A);
    fight.run(10);
    fight.reconnect(A).unwrap();
    fight.run_until(120, |fight| status(fight).present).unwrap();
}

#[test]
fn a_player_comes_back_with_the_health_that_they_left_with() {
    for (damage, health) in [(70, 30), (500, 0)] {
        let mut duel = wounded(OGRE_PACK, damage);
        rejoin(&mut duel.fight);
        duel.fight.run(120);
        let shown = duel.fight.clients[A].session.latest().me.as_ref().unwrap().figure.health;
        assert_eq!((status(&duel.fight).health, shown), (health, health));
        assert_eq!(duel.fight.report().cheats_caught, Some(0));
    }
}

#[test]
fn a_player_whose_place_was_given_up_is_still_dead() {
    let mut duel = wounded(OGRE_PACK, 500);
    duel.fight.disconnect(A);
    duel.fight.run(31 * 60);
    duel.fight.reconnect(A).unwrap();
    assert_eq!(status(&duel.fight).health, 0);
}

#[test]
fn stronger_stats_keep_the_share_of_health_and_another_identity_starts_afresh() {
    let mut duel = wounded(OGRE_PACK, 70);
    duel.fight.leave(A);
    let mut entry = Entry { name: "a".to_owned(), identity: [9; 32], ..Entry::default() };
    let stranger = duel.fight.join_as(entry.clone(), Conditions::rtt(20), Pilot::idle()).unwrap();
    assert_eq!(status(&duel.fight).health, 100);
    duel.fight.leave(stranger);
    (entry.identity, entry.stats.health) = ([0; 32], 200);
    duel.fight.join_as(entry, Conditions::rtt(20), Pilot::idle()).unwrap();
    assert_eq!(status(&duel.fight).health, 60);
}

#[test]
fn a_respawn_comes_no_sooner_for_leaving_and_is_not_lost() {
    let kdl = OGRE_PACK.replace("encounter duel", "encounter duel player-respawn=\"5s\"");
    let mut duel = wounded(&kdl, 500);
    rejoin(&mut duel.fight);
    assert!(duel.until(|fight| status(fight).health > 0) > 200);

    let mut duel = wounded(&kdl, 500);
    duel.fight.leave(A);
    duel.fight.run(400);
    duel.fight.reconnect(A).unwrap();
    assert!(duel.until(|fight| status(fight).health > 0) < 90);
}

#[test]
fn a_reset_makes_whole_those_who_are_away_too() {
    let mut duel = wounded(OGRE_PACK, 500);
    duel.fight.leave(A);
    duel.fight.command(&Command::Reset).unwrap();
    duel.fight.reconnect(A).unwrap();
    assert_eq!(status(&duel.fight).health, 100);
}

#[test]
fn offences_are_kept() {
    let settings = Settings { kick_after: Some(3), ..Settings::default() };
    let mut fight = Fight::new(stage(OGRE_PACK), settings);
    fight.join("a", Conditions::rtt(20), Pilot::idle()).unwrap();
    Cheat::Teleport.install(&mut fight.clients[A]);
    for offences in 1..=2 {
        fight.run_until(600, |fight| fight.room.counters().offences == offences).unwrap();
        rejoin(&mut fight);
    }
    fight.run_until(600, |fight| fight.room.is_empty()).expect("the third offence kicks");
    assert_eq!(fight.room.counters().offences, 3);
}

#[test]
fn the_stall_budget_is_kept() {
    let mut duel = Duel::new(&OGRE_PACK.replace("cooldown 20", "cooldown 90"), [60, 60]);
    duel.fight.leave(B);
    duel.until_frame(99);
    for quits in 1..=5 {
        duel.until_frame(30);
        rejoin(&mut duel.fight);
        duel.until(|fight| is_granted(fight, A) && swing_frame(fight).is_none());
        assert_eq!(duel.fight.room.counters().absent_verdicts, u64::saturating_sub(quits, 3));
    }
}
