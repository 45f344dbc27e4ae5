//! Hits on allies, each of which arrives once.

use aggro_client::event::Event;
use aggro_sim::id::EnemyId;

use crate::duel::*;

/// The ogre hits both players once as the second arrives, and does nothing more.
const HEALER_PACK: &str = r#"
    motion mend 40 { hitbox 5 12 affects=allies heal=10 { arc radius=8 } }
    motion dart 20 { ray 2 affects=allies heal=10 shield=25 }
    motion bless 20 { place 2 spring }
    zone spring radius=5 lasts="2s" every=30 affects=allies heal=5
    class healer health=200 { move mend mend; move strike dart; move bless bless; move stab stab }
    motion stab 20 { hitbox 2 5 damage=50 { arc radius=9 width=20 } }
    motion smash 60 { hitbox 40 44 damage=100 { arc radius=20 } }
    brain ogre { first { if "players-near > 1" { once { steps { idle for=30; play smash } } }; idle for=1 } }
    enemy ogre { sensors hearing=50; targeting nearest; brain ogre }
    level yard size=40
    encounter camp { entrance 0 0; entrance 3 0; spawn ogre at="0 8" }"#;

fn hurt(kdl: &str, round_trips: [u64; 2]) -> Duel {
    let mut duel = Duel::new(kdl, round_trips);
    duel.fight.run(180);
    assert_eq!(healths(&duel), [100, 100]);
    duel
}

fn healths(duel: &Duel) -> [i32; 2] {
    [A, B].map(|player| duel.player(player).body.health)
}

fn aids_heard(duel: &Duel, player: usize) -> usize {
    duel.fight.clients[player].events.iter().filter(|it| matches!(it, Event::Aided(..))).count()
}

#[test]
fn a_heal_reaches_its_wielder_and_each_ally_once_and_no_foe() {
    let mut duel = hurt(HEALER_PACK, [150, 150]);
    duel.act(A, "mend");
    assert_eq!((healths(&duel), [A, B].map(|it| aids_heard(&duel, it))), ([110, 110], [2, 1]));
    assert_eq!((duel.feed("aided").len(), confirmed(&duel.fight, A).count()), (2, 1));
}

#[test]
fn a_heal_reaches_an_ally_once_whenever_either_link_drops() {
    for (dropper, cut_at) in
        [A, B].into_iter().flat_map(|it| (12..30).step_by(2).map(move |at| (it, at)))
    {
        let mut duel = hurt(HEALER_PACK, [100, 100]);
        duel.press(A, "mend");
        duel.fight.run(cut_at);
        duel.fight.clients[dropper].cut(true);
        duel.fight.run(20);
        duel.fight.clients[dropper].cut(false);
        duel.fight.run(150);
        assert_eq!(healths(&duel), [110, 110], "{dropper} cut at {cut_at}");
    }
}

#[test]
fn an_aimed_heal_takes_the_ally_and_its_shield_shows_on_every_screen() {
    let mut duel = hurt(HEALER_PACK, [150, 60]);
    duel.aim(A, [3.0, 1.0, 0.0]);
    duel.act(A, "strike");
    assert_eq!(healths(&duel), [100, 110]);
    let [mine, theirs] = [B, A].map(|player| duel.fight.clients[player].session.latest());
    assert_eq!((mine.me.as_ref().unwrap().figure.shield, theirs.players[0].shield), (25, 25));
}

#[test]
fn a_healing_zone_heals_everyone_in_it_once_a_period() {
    let mut duel = hurt(HEALER_PACK, [150, 60]);
    duel.act(A, "bless");
    duel.fight.run(150);
    assert_eq!(healths(&duel), [120, 120]);
}

#[test]
fn an_enemy_heals_its_own_side_and_a_companion_heals_players() {
    let shaman = r#"motion chant 60 { hitbox 20 25 affects=allies heal=30 { arc radius=20 } }
        brain shaman { once { steps { idle for=360; play chant } } }
        enemy shaman { brain shaman }; enemy nurse faction=players { brain shaman }
        encounter camp {"#;
    let spawns = r#"spawn ogre at="0 8"; spawn shaman at="5 8"; spawn nurse at="-8 0""#;
    let kdl =
        HEALER_PACK.replace("encounter camp {", shaman).replace(r#"spawn ogre at="0 8""#, spawns);
    let kdl = kdl.replace("faction=players", "faction=players health=500").replace("> 1", "> 2");
    let mut duel = hurt(&kdl, [100, 100]);
    duel.act(A, "stab");
    duel.fight.run(240);
    let health = |enemy| duel.fight.room.agent(EnemyId(enemy)).unwrap().body.health;
    assert_eq!((healths(&duel), health(0), health(2)), ([130, 130], 80, 430));
}
