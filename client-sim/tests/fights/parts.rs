//! Parts: where they are hit, and that each breaks once whoever masters their enemy.

use aggro_client::event::Event;
use aggro_client_sim::Tamper;
use aggro_protocol::uplink::Uplink;
use aggro_sim::id::PartId;

use crate::duel::*;

/// A beast that stands and faces `a`, with its head toward them and its tail toward `b`. Every three
/// seconds it rears, and holds its head high from frame 20 to 79. A `taunt` takes it from anywhere.
const BEAST_PACK: &str = r#"
    motion fire 20 { ray 2 damage=10 muzzle="0.3 1.5 0.5" }
    motion jeer 8 { hitbox 2 5 taunt="1s" through-walls=yes { arc radius=40 } }
    motion cut 30 { tracking 0 1 rate=10800; hitbox 8 11 damage=10 { arc radius=7 width=30 } }
    class hunter health=1000 { move strike fire; move taunt jeer; move cut cut }
    motion rear 100 { pose head 20 79 { sphere at="0 5 2" radius=0.4 } }
    motion yelp 40
    brain beast { first { cooldown exactly="3s" { play rear }; idle for=1 } }
    enemy beast health=1000 turn-rate=0 {
        part body { sphere at="0 1 0" radius=1 }
        part head damage-taken=300 { sphere at="0 2.5 2" radius=0.4 }
        part tail health=30 severs=yes on-break=yelp { capsule from="0 1 -2" to="0 1 -4" radius=0.5 }
        sensors hearing=50
        targeting threat margin=1000
        brain beast
    }
    level yard size=60
    encounter hunt { entrance 0 10; entrance 8 -3; spawn beast at="0 0" }"#;

const HEAD: PartId = PartId(1);
const TAIL: PartId = PartId(2);

/// Where a player's screen shows the middle of a part.
fn middle(duel: &Duel, player: usize, part: PartId) -> Option<[f32; 3]> {
    let figure = shown(&duel.fight, player)?;
    let body = figure.stance().hurtboxes(duel.fight.room.stage().content())?;
    let (from, to, _) = body.parts().find(|(id, _)| *id == part)?.1.rod();
    Some(aggro_client::units::point((from + to).map(|axis| axis / 2)))
}

fn shoot(duel: &mut Duel, player: usize, part: PartId) {
    duel.aim(player, middle(duel, player, part).unwrap());
    duel.press(player, "strike");
}

fn breaks_heard(duel: &Duel, player: usize) -> usize {
    duel.fight.clients[player].events.iter().filter(|it| **it == Event::Broke(OGRE, TAIL)).count()
}

#[test]
fn a_headshot_on_screen_is_a_headshot_though_the_head_has_since_moved() {
    let mut duel = Duel::new(BEAST_PACK, [20, 400]);
    duel.until_shown(B, 73.0);
    let head = middle(&duel, B, HEAD).unwrap();
    assert!(head[1] > 4.9);
    shoot(&mut duel, B, HEAD);
    duel.until(|fight| confirmed(fight, B).count() == 1);

    let hit = *confirmed(&duel.fight, B).next().unwrap();
    assert_eq!((hit.part, hit.damage), (Some(HEAD), 30));
    let from_middle = hit.at.unwrap().distance(aggro_client::units::vector(head));
    assert!((0.33..0.47).contains(&aggro_client::units::metres(from_middle)), "{from_middle:?}");
    let told = &duel.feed("hit")[0];
    assert!(told["part"] == "head" && told["point"][1].as_f64().unwrap() > 4.5, "{told}");
    duel.assert_clean();
}

#[test]
fn a_body_with_parts_is_hurt_nowhere_else() {
    for player in [A, B] {
        let mut duel =
            Duel::new(&BEAST_PACK.replace("turn-rate=0", "turn-rate=0 height=9"), [60, 60]);
        duel.aim(player, [0.0, 7.0, 0.0]);
        duel.act(player, "strike");
        assert_eq!(ogre(&duel.fight).body.health, 1000);
    }
}

#[test]
fn a_part_breaks_once_however_the_master_changes_around_the_blow() {
    let mut reissued = 0;
    for wait in (0..40).step_by(3) {
        let mut duel = Duel::new(BEAST_PACK, [300, 20]);
        for _ in 0..2 {
            shoot(&mut duel, A, TAIL);
            duel.fight.run(60);
        }
        duel.press(B, "taunt");
        duel.fight.run(9 + wait);
        // Both screens still show the tail, and either shot would break it.
        [A, B].into_iter().for_each(|player| shoot(&mut duel, player, TAIL));
        duel.fight.run(150);
        assert_eq!(master(&duel.fight), Some(id(B)));
        assert_eq!(
            (duel.feed("broke").len(), [A, B].map(|it| breaks_heard(&duel, it))),
            (1, [1, 1])
        );
        assert_eq!([A, B].map(|player| middle(&duel, player, TAIL)), [None; 2]);
        reissued += duel.fight.room.counters().reissued_orders;
        assert_eq!(duel.fight.report().desyncs, 0);
    }
    assert!(reissued > 0);
}

#[test]
fn a_part_breaks_once_when_its_master_drops_around_the_blow() {
    for cut_at in (0..36).step_by(3) {
        let mut duel = Duel::new(&BEAST_PACK.replace("health=30", "health=10"), [200, 20]);
        shoot(&mut duel, B, TAIL);
        duel.fight.run(cut_at);
        duel.fight.clients[A].cut(true);
        duel.fight.run(90);
        duel.fight.clients[A].cut(false);
        duel.fight.run(120);
        assert_eq!((duel.feed("broke").len(), ogre(&duel.fight).body.health), (1, 990), "{cut_at}");
        assert_eq!(
            [A, B].map(|it| (breaks_heard(&duel, it), middle(&duel, it, TAIL))),
            [(1, None); 2]
        );
    }
}

#[test]
fn a_swing_takes_the_part_nearest_to_its_wielder_and_hits_the_body_once() {
    let mut duel = Duel::new(
        &BEAST_PACK.replace("width=30", "width=360").replace("radius=7", "radius=30"),
        [60, 60],
    );
    let content = duel.fight.room.stage().content().clone();
    for player in [A, B] {
        let (me, figure) = (duel.player(player).position(), shown(&duel.fight, player).unwrap());
        let parts = figure.stance().hurtboxes(&content).unwrap().parts();
        let low = parts.filter(|(id, _)| *id != HEAD);
        let nearest = low.min_by_key(|(_, shape)| shape.nearest(me).distance(me)).unwrap().0;
        duel.act(player, "cut");
        let hits: Vec<_> = confirmed(&duel.fight, player).map(|hit| hit.part).collect();
        assert_eq!(hits, [Some(nearest)]);
    }
}

/// Says that every touch was on the head.
struct Headhunter;

impl Tamper for Headhunter {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        packet.touches.iter_mut().for_each(|(_, touch)| touch.hurtbox = Some(HEAD));
        Some(packet)
    }
}

#[test]
fn a_claim_of_a_part_that_the_shot_missed_does_nothing() {
    let mut duel =
        Duel::new(&BEAST_PACK.replace("cooldown exactly=\"3s\" { play rear }; ", ""), [60, 60]);
    duel.fight.clients[B].tamper = Some(Box::new(Headhunter));
    shoot(&mut duel, B, TAIL);
    duel.fight.run(60);
    assert_eq!(ogre(&duel.fight).body.health, 1000);
    shoot(&mut duel, B, HEAD);
    duel.fight.run(60);
    assert_eq!(ogre(&duel.fight).body.health, 970);
}

#[test]
fn every_pellet_lands_where_it_was_shown_though_the_first_makes_its_enemy_duck() {
    let pack = BEAST_PACK
        .replace("ray 2 damage=10", "ray 2 pellets=6 spread=0.5 damage=10")
        .replace("part head damage-taken=300", "part head health=5 on-break=yelp")
        .replace(
            "motion yelp 40",
            r#"motion yelp 40 { pose head 0 39 { sphere at="3 1 0" radius=0.4 } }"#,
        );
    for player in [A, B] {
        let mut duel = Duel::new(&pack, [20, 150]);
        duel.until_shown(player, 85.0);
        shoot(&mut duel, player, HEAD);
        duel.fight.run(60);
        let parts: Vec<_> = confirmed(&duel.fight, player).map(|hit| hit.part).collect();
        assert_eq!(parts, [Some(HEAD); 6]);
    }
}
