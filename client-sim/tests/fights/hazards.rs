//! Hits are checked by whoever receives them.

use aggro_client::event::Outcome;

use crate::duel::*;

#[test]
fn a_dodge_on_the_last_shown_frame_counts_for_master_and_bystander_alike() {
    for player in [A, B] {
        for (frame, outcome) in [(39.0, Outcome::Evaded), (40.0, Outcome::Hit)] {
            let mut duel = Duel::new(OGRE_PACK, [300, 300]);
            duel.until_shown(player, 99.0);
            duel.until_shown(player, frame);
            let before = duel.count(player, outcome);
            duel.press(player, "dodge");
            duel.fight.run(50);
            assert_eq!(duel.count(player, outcome), before + 1, "{player} at {frame}");
            duel.assert_clean();
        }
    }
}

#[test]
fn a_stagger_ends_the_hazard() {
    let mut duel = Duel::new(&OGRE_PACK.replace("poise 1000", "poise 5"), [60, 60]);
    duel.until_frame(15);
    let hits = duel.count(B, Outcome::Hit);
    duel.press(A, "strike");
    duel.fight.run(55);
    assert_eq!((ogre(&duel.fight).body.health, duel.count(B, Outcome::Hit)), (988, hits));
    duel.assert_clean();
}

#[test]
fn an_enemy_stays_displayed_until_the_view_reaches_its_death() {
    let mut duel = Duel::new(&OGRE_PACK.replace("health=1000", "health=5"), [60, 200]);
    duel.until_frame(30);
    let hits = duel.count(B, Outcome::Hit);
    duel.press(A, "strike");
    duel.until(|fight| !ogre(fight).body.is_alive());
    let death = ogre(&duel.fight).tick;
    let mut removal = None;
    duel.until(|fight| {
        let view = fight.clients[B].session.latest().view;
        if fight.room.agent(OGRE).is_none() {
            removal.get_or_insert(fight.room.now());
        }
        match shown(fight, B) {
            Some(ogre) => assert_eq!(ogre.health > 0, view < death),
            None => assert!(removal.is_some_and(|removal| view >= removal)),
        }
        shown(fight, B).is_none()
    });
    assert_eq!(duel.count(B, Outcome::Hit), hits + 1, "its last swing landed before it died");
    duel.assert_clean();
}

#[test]
fn a_tick_that_a_lagging_master_has_not_reached_is_not_judged() {
    let mut duel = Duel::new(OGRE_PACK, [20, 20]);
    // Within the stall limit, but for longer than the view's delay hides.
    duel.until_frame(32);
    let hits = duel.count(B, Outcome::Hit);
    duel.fight.clients[A].up.conditions.cut = true;
    duel.until(|fight| fight.room.now().since(ogre(fight).tick) == 9);
    assert!(swing_frame(&duel.fight).unwrap() < 40);
    duel.fight.clients[A].cut(false);
    duel.until(|fight| {
        let struck = confirmed(fight, B).count() > hits || swing_frame(fight) == Some(80);
        let view = fight.clients[B].session.latest().view;
        assert!(shown(fight, B).unwrap().tick <= view.min(ogre(fight).tick));
        struck
    });
    assert!(duel.fight.room.counters().held_back_hazards > 0);
    duel.assert_clean();
}

#[test]
fn one_players_lag_freezes_only_their_own_enemies() {
    let mut fight = brawl("horde", 2, aggro_client_sim::Conditions::rtt(60));
    fight.run(300);
    fight.clients[A].frozen = true;
    for _ in 0..30 {
        fight.step();
        let display = fight.clients[B].session.latest();
        for enemy in display.enemies.iter().filter(|enemy| enemy.master == Some(id(B))) {
            assert!(
                enemy.tick >= display.view || enemy.source == aggro_client::display::Source::Ghost
            );
        }
    }
    assert!(fight.room.mirror(id(B)).is_some_and(|mirror| !mirror.agents().is_empty()));
}

#[test]
fn a_hitbox_that_stands_frozen_on_screen_is_judged_there() {
    let kdl = OGRE_PACK.replace("40 44", "40 70").replace("radius=2.5", "radius=1");
    let mut duel = Duel::new(&kdl, [20, 20]);
    duel.until_shown(B, 40.0);
    duel.fight.clients[B].down.conditions.cut = true;
    duel.fight.run(10);
    let view = duel.fight.clients[B].session.latest().view;
    duel.walk(B, [0.0, -1.0]);
    duel.fight.run(8);
    let display = duel.fight.clients[B].session.latest();
    assert_eq!((display.view, display.me.as_ref().unwrap().figure.health), (view, 99));
}

#[test]
fn a_swing_whose_first_touch_could_not_be_judged_does_not_hit_later() {
    let mut duel = Duel::new(&OGRE_PACK.replace("40 44", "40 70"), [20, 20]);
    duel.until_frame(35);
    let hits = duel.count(B, Outcome::Hit);
    duel.fight.clients[A].up.conditions.cut = true;
    duel.until(|fight| fight.room.now().since(ogre(fight).tick) == 9);
    duel.fight.clients[A].cut(false);
    duel.until_frame(95);
    assert_eq!((duel.count(B, Outcome::Hit), duel.fight.report().resets), (hits, 0));
}
