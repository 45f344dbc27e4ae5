//! On the client, an event is first predicted, and later confirmed or retracted.

use std::collections::BTreeMap;

use aggro_client::event::Event;
use aggro_client_sim::{Conditions, Fight};

use crate::backend::Backend;
use crate::duel::*;

/// What was said of each contact, in order, as its initials.
fn fates(fight: &Fight, player: usize, is_it: impl Fn(bool) -> bool) -> Vec<String> {
    let mut fates = BTreeMap::<u64, String>::new();
    for event in &fight.clients[player].events {
        let (contact, initial) = match event {
            Event::Predicted(contact) => (contact, 'P'),
            Event::Confirmed(contact) => (contact, 'C'),
            Event::Retracted(contact) => (contact, 'R'),
            _ => continue,
        };
        if is_it(contact.victim.enemy().is_some()) {
            fates.entry(contact.id).or_default().push(initial);
        }
    }
    fates.into_values().collect()
}

fn strikes(fight: &Fight, player: usize) -> Vec<String> {
    fates(fight, player, |on_enemy| on_enemy)
}

#[test]
fn a_strike_is_predicted_at_once_and_confirmed_a_round_trip_later() {
    for striker in [A, B] {
        let mut duel = Duel::new(OGRE_PACK, [200, 200]);
        duel.press(striker, "strike");
        assert!(duel.until(|fight| strikes(fight, striker) == ["P"]) <= 11);
        assert!(duel.until(|fight| strikes(fight, striker) == ["PC"]) >= 11);
        duel.fight.run(300);
        assert_eq!(strikes(&duel.fight, striker), ["PC"]);
    }
}

#[test]
fn a_strike_on_an_enemy_that_was_already_dead_is_retracted() {
    let mut duel = Duel::new(OGRE_PACK, [20, 400]);
    duel.press(B, "strike");
    duel.fight.kill_enemies();
    duel.fight.run(300);
    assert_eq!(strikes(&duel.fight, B), ["PR"]);
}

#[test]
fn what_a_closed_timeline_predicted_is_retracted() {
    let mut duel = Duel::new(OGRE_PACK, [100, 100]);
    duel.until_frame(25);
    let health = duel.fight.room.status().players[A].health;
    let earlier = fates(&duel.fight, A, |_| true).len();
    duel.fight.clients[A].up.conditions.cut = true;
    duel.press(A, "strike");
    duel.fight.run(45);
    assert_eq!(fates(&duel.fight, A, |_| true)[earlier..], ["PR", "PR"]);
    let after = (duel.fight.room.status().players[A].health, ogre(&duel.fight).body.health);
    assert_eq!(after, (health, 1000));
}

#[test]
fn in_a_long_fight_every_prediction_is_settled_exactly_once() {
    let mut fight = brawl("skirmish", 4, Conditions { loss: 0.05, ..Conditions::rtt(150) });
    for round in 0..8 {
        fight.run(400);
        fight.clients[round % 4].cut(true);
        fight.run(60);
        fight.clients[round % 4].cut(false);
        if round % 2 == 1 {
            fight.reconnect(round % 4).unwrap();
        }
    }
    let made = [0, 1, 2, 3].map(|player| fates(&fight, player, |_| true).len());
    fight.run(300);
    let mut counts = BTreeMap::<String, usize>::new();
    for (player, made) in made.into_iter().enumerate() {
        for fate in fates(&fight, player, |_| true).into_iter().take(made) {
            *counts.entry(fate).or_default() += 1;
        }
    }
    assert!(counts.keys().all(|fate| ["PC", "PR", "C"].contains(&&**fate)), "{counts:?}");
    assert!(counts["PC"] > 100 && counts["PC"] > 10 * counts.get("C").unwrap_or(&0), "{counts:?}");
}
