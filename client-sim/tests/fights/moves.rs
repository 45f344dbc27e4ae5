//! A player's combos, charges and changes of class, and the bodies that block them, over a real link.

use aggro_client::input::Input;
use aggro_client::units::point;
use aggro_client_sim::{Conditions, Pilot};

use crate::duel::*;

const MOVES_PACK: &str = r#"
    motion first 30 { hitbox 5 8 damage=1 { arc radius=4 }; combo 15 29 second }
    motion second 30 { hitbox 5 8 damage=10 { arc radius=4 } }
    motion draw 90 { release 0 39 weak; release 40 79 strong }
    motion weak 20 { hitbox 2 4 damage=2 { arc radius=4 } }
    motion strong 20 { hitbox 2 4 damage=20 { arc radius=4 } }
    modifier focus damage-dealt=500 spent=dealing
    motion pray 20 { apply 2 focus }
    motion sheathe 20 { become 5 gunner }
    motion holster 20 { become 5 fencer }
    motion fire 20 { cost ammo 1; ray 2 damage=3 }
    motion reload 20 { refill 5 ammo }
    class fencer { move strike first; move charge draw; move pray pray; move swap sheathe }
    class gunner health=50 { meter ammo 2; move strike fire; move swap holster; move reload reload }
    enemy ogre health=1000 radius=2 solid=yes { sensors hearing=50; targeting nearest margin=1000 }
    level yard size=40
    encounter yard { entrance 0 -4; entrance 0 4; spawn ogre at="0 0" }"#;

fn damages(duel: &Duel, player: usize) -> Vec<i32> {
    confirmed(&duel.fight, player).map(|hit| hit.damage).collect()
}

#[test]
fn a_combo_a_charge_and_a_spent_modifier_land_alike_on_any_masters_enemy() {
    for player in [A, B] {
        let mut duel = Duel::new(MOVES_PACK, [150, 150]);
        duel.press(player, "strike");
        duel.fight.run(20);
        duel.act(player, "strike");
        duel.act(player, "charge");
        duel.hold(player, true);
        duel.act(player, "charge");
        duel.hold(player, false);
        duel.fight.run(30);
        ["pray", "strike", "strike"].into_iter().for_each(|action| duel.act(player, action));
        assert_eq!(damages(&duel, player), [1, 10, 2, 20, 5, 1]);
        duel.assert_clean();
    }
}

#[test]
fn changing_class_keeps_the_magazine_through_a_dropout_and_shows_on_other_screens() {
    let mut duel = Duel::new(MOVES_PACK, [100, 100]);
    ["swap", "strike", "swap"].into_iter().for_each(|action| duel.act(B, action));
    duel.fight.clients[B].cut(true);
    duel.fight.run(60);
    duel.fight.clients[B].cut(false);
    duel.fight.run(90);
    ["swap", "strike", "strike", "reload", "strike"].into_iter().for_each(|it| duel.act(B, it));
    assert_eq!(damages(&duel, B), [3, 3, 3]);
    let other = duel.fight.clients[A].session.latest().players[0];
    assert_eq!((other.kind, other.health, other.max_health), (1, 50, 50));
    assert_eq!((duel.fight.report().desyncs, duel.fight.report().cheats_caught), (0, Some(0)));
}

#[test]
fn no_controller_takes_a_player_through_a_solid_enemy_whoever_masters_it() {
    let mut duel = Duel::new(MOVES_PACK, [100, 100]);
    // This game has no collider for the ogre, and goes straight on from wherever it is placed.
    let blind = Pilot::new(|session| {
        let player = session.timeline().unwrap().1.player();
        let [x, y, z] = point(player.position());
        Input::new([x, y, z + 0.06], 0.0, None)
    });
    duel.fight.join("c", Conditions::rtt(100), blind).unwrap();
    duel.walk(A, [0.05, 1.0]);
    duel.walk(B, [0.05, -1.0]);
    let mut nearest = [f32::MAX; 3];
    for _ in 0..240 {
        duel.fight.step();
        for (player, nearest) in nearest.iter_mut().enumerate() {
            let Some(me) = &duel.fight.clients[player].session.latest().me else { continue };
            let ([x, _, z], [ox, _, oz]) =
                (me.figure.position, shown(&duel.fight, player).map_or([0.0; 3], |it| it.position));
            *nearest = nearest.min((x - ox).hypot(z - oz));
        }
    }
    assert!(nearest.iter().all(|it| (2.3..2.6).contains(it)), "{nearest:?}");
    assert!(
        point(duel.player(A).position())[2] > 3.0 && point(duel.player(B).position())[2] < -3.0
    );
    assert_eq!((duel.fight.report().desyncs, duel.fight.report().cheats_caught), (0, Some(0)));
}

#[test]
fn a_player_in_the_corner_of_a_wall_and_a_solid_enemy_stops_there_and_is_not_accused() {
    let pack = MOVES_PACK
        .replace("entrance 0 -4; entrance 0 4", "entrance -5 19.5; entrance 5 19.5")
        .replace(r#"at="0 0""#, r#"at="0 18""#);
    let mut duel = Duel::new(&pack, [100, 100]);
    // This game has a collider for the wall, and none for the ogre.
    let blind = Pilot::new(|session| {
        let [x, y, z] = point(session.timeline().unwrap().1.player().position());
        Input::new([x + 0.06, y, z.min(20.0)], 0.0, None)
    });
    duel.fight.join("c", Conditions::rtt(100), blind).unwrap();
    duel.walk(A, [1.0, 0.3]);
    duel.walk(B, [-1.0, 0.0]);
    duel.fight.run(60);
    for _ in 0..240 {
        duel.fight.step();
        for (player, side) in [-1.0, 1.0, -1.0].into_iter().enumerate() {
            let [x, _, z] = point(duel.player(player).position());
            assert!(x * side > 0.5 && z <= 20.01, "player {player} is at {x}, {z}");
        }
    }
    assert_eq!((duel.fight.report().desyncs, duel.fight.report().cheats_caught), (0, Some(0)));
}
