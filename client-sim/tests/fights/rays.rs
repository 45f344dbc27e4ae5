//! Rays and fast shots: what they meet first, and what stops them.

use aggro_client::event::{Event, Outcome};
use aggro_client_sim::Tamper;
use aggro_protocol::uplink::Uplink;
use aggro_sim::hit::Part;
use aggro_sim::id::{BodyId, EnemyId};
use aggro_sim::timeline::Touch;

use crate::duel::*;

/// Four posts in a row before `a`, whose ids are not in order of distance. `a` masters the last and
/// the second, and `b` the first and the third.
const ROW_PACK: &str = r#"
    motion fire 20 { ray 2 damage=10 muzzle="0 1 0.5" }
    class gunner { move strike fire }
    enemy far { sensors hearing=50; targeting threat margin=1000 }
    enemy near { sensors hearing=3 sight=0; targeting threat margin=1000 }
    level range size=40
    encounter row {
        entrance 0 0; entrance 2 5
        spawn far at="0 7"; spawn near at="0 6"; spawn far at="0 5"; spawn near at="0 4"
    }"#;

/// The health of each post, nearest first.
fn healths(duel: &Duel) -> [i32; 4] {
    [3, 2, 1, 0].map(|post| duel.fight.room.agent(EnemyId(post)).unwrap().body.health)
}

fn fired(kdl: &str, round_trip: u64) -> Duel {
    let mut duel = Duel::new(kdl, [round_trip; 2]);
    duel.fight.run(90);
    let masters: Vec<_> =
        duel.fight.clients[A].session.latest().enemies.iter().map(|it| it.master).collect();
    assert_eq!(masters, [A, B, A, B].map(|player| Some(id(player))));
    duel.aim(A, [0.0, 1.0, 7.0]);
    duel.press(A, "strike");
    duel.fight.run(120);
    duel
}

#[test]
fn a_ray_stops_in_the_nearest_enemy_and_pierces_in_order_whoever_masters_each() {
    let outcomes = [[90, 100, 100, 100], [90, 90, 100, 100], [90, 90, 90, 100]];
    for (pierce, expected) in outcomes.into_iter().enumerate() {
        for round_trip in [0, 150] {
            let duel =
                fired(&ROW_PACK.replace("ray 2", &format!("ray 2 pierce={pierce}")), round_trip);
            assert_eq!(healths(&duel), expected, "at {round_trip} ms");
            assert_eq!(confirmed(&duel.fight, A).count(), pierce + 1);
            assert_eq!(duel.fight.report().desyncs, 0);
        }
    }
}

#[test]
fn a_projectile_that_passes_several_enemies_in_one_tick_takes_the_nearest() {
    let bullet = r#"projectile bullet speed=300 damage=10; motion fire 20 { shoot 2 bullet muzzle="0 1 2.7" }"#;
    let kdl = ROW_PACK.replace(r#"motion fire 20 { ray 2 damage=10 muzzle="0 1 0.5" }"#, bullet);
    assert_eq!(healths(&fired(&kdl, 100)), [90, 100, 100, 100]);
}

#[test]
fn everyone_sees_a_tracer_that_ends_in_what_stopped_it() {
    let duel = fired(ROW_PACK, 100);
    for client in &duel.fight.clients {
        let fired = |it: &Event| if let Event::Fired(beam) = it { Some(beam.to) } else { None };
        let ends: Vec<_> =
            client.events.iter().filter_map(fired).map(aggro_client::units::point).collect();
        assert!(matches!(ends[..], [[_, _, z]] if (3.5..3.8).contains(&z)), "{ends:?}");
    }
}

/// Says of every frame that a ray fired in it touched the first post.
struct Wallhack;

impl Tamper for Wallhack {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        for (frame, _) in &packet.frames {
            let (start, body) = (frame.tick, BodyId::Enemy(EnemyId(3)));
            let touch = Touch { start, part: Part::Shot(0), body, hurtbox: None, depth: 1 };
            packet.touches.push((start, touch));
        }
        Some(packet)
    }
}

#[test]
fn no_ray_is_confirmed_through_a_wall_even_on_an_enemy_that_pokes_through_it() {
    let walled = ROW_PACK.replace("size=40", r#"size=40 { blocker "-1 3.9" "1 3.9" }"#);
    let mut duel = fired(&walled, 60);
    duel.fight.clients[A].tamper = Some(Box::new(Wallhack));
    duel.act(A, "strike");
    assert_eq!(healths(&duel), [100; 4]);
    let through = walled.replace("ray 2", "ray 2 through-walls=yes");
    assert_eq!(healths(&fired(&through, 60)), [90, 100, 100, 100]);
}

/// The ogre is a sniper, whose aim is fixed from frame 20 and who fires at frame 50 through `a` at `b`.
const SNIPER_PACK: &str = r#"
    motion snipe 100 { tracking 0 19; ray 50 damage=1 pierce=1 }
    brain sniper { first { if has-target { shoot snipe }; idle } }
    enemy sniper aim-rate=720 { sensors hearing=50; targeting threat margin=1000; brain sniper }
    level range size=40
    encounter lane { entrance 0 0; entrance 0 -2; spawn sniper at="0 12" }"#;

#[test]
fn an_enemys_ray_is_dodged_by_moving_once_its_aim_is_fixed_on_any_timeline() {
    for (dodger, other) in [(A, B), (B, A)] {
        let mut duel = Duel::new(SNIPER_PACK, [150, 150]);
        duel.until_shown(dodger, 22.0);
        let before = [dodger, other].map(|player| duel.count(player, Outcome::Hit));
        duel.walk(dodger, [1.0, 0.0]);
        duel.fight.run(70);
        let after = [dodger, other].map(|player| duel.count(player, Outcome::Hit));
        assert_eq!(after, [before[0], before[1] + 1]);
        assert_eq!(duel.fight.report().desyncs, 0);
    }
}
