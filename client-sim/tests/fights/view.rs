//! The tick at which a player sees what others run.

use aggro_client::event::Outcome;
use aggro_client_sim::{Conditions, Fight};
use aggro_protocol::item::Closure;
use aggro_protocol::uplink::Uplink;
use aggro_room::feed::Happening;
use aggro_sim::tick::Tick;

use crate::duel::*;

#[test]
fn the_view_skips_no_hazard_tick_as_it_catches_up() {
    for gap_at in (18..36).step_by(2) {
        let mut duel = Duel::new(&OGRE_PACK.replace("hitbox 40 44", "hitbox 40 41"), [20, 20]);
        duel.until_frame(gap_at);
        let hits = duel.count(B, Outcome::Hit);
        duel.fight.clients[B].down.conditions.cut = true;
        duel.fight.run(18);
        duel.fight.clients[B].cut(false);
        let (mut frames, mut view) = (Vec::new(), Tick(0));
        for _ in 0..50 {
            duel.fight.step();
            let display = duel.fight.clients[B].session.latest();
            assert!(display.view >= std::mem::replace(&mut view, display.view));
            frames.extend(shown(&duel.fight, B).unwrap().animation.map(|now| now.frame));
        }
        assert!(frames.contains(&40.0) && frames.contains(&41.0), "{frames:?}");
        assert_eq!(duel.count(B, Outcome::Hit), hits + 1);
        duel.assert_clean();
    }
}

#[test]
fn the_view_stays_about_100_ms_behind_the_newest_snapshot() {
    let mut fight = brawl("skirmish", 1, Conditions::rtt(100));
    fight.clients[A].clock_rate = 1.02;
    fight.run(120);
    for _ in 0..3000 {
        fight.step();
        // The newest snapshot is three to six ticks old.
        let age = fight.room.now().since(fight.clients[A].session.latest().view);
        assert!((6..=13).contains(&age), "{age}");
    }
}

/// Alters the view of each frame that `b` sends, and gives why its timeline was closed.
fn closure_with_view(alter: impl Fn(Tick, Tick) -> Tick) -> Closure {
    let mut duel = Duel::new(&OGRE_PACK.replace("range=2.2", "range=0.1"), [20, 20]);
    duel.fight.run(60);
    let (start, cursor) = (duel.fight.clients[B].session.latest(), duel.fight.room.feed().last());
    let (from, view) = (start.tick, start.view);
    duel.fight.clients[B].up.conditions = Conditions::rtt(10_000);
    let closure = |fight: &Fight| {
        fight.room.feed().after(cursor).unwrap().find_map(|event| match event.what {
            Happening::Absent { cause, .. } => Some(cause),
            _ => None,
        })
    };
    for _ in 0..30 {
        duel.fight.step();
        let Fight { room, clients, .. } = &mut duel.fight;
        while let Some(bytes) = clients[B].up.receive(std::time::Duration::MAX) {
            let mut packet = Uplink::decode(&bytes, room.now(), 0).unwrap();
            for (frame, _) in packet.frames.iter_mut().filter(|(frame, _)| frame.tick > from) {
                frame.view = alter(frame.view, view);
            }
            room.handle_datagram(clients[B].link.unwrap(), &packet.encode());
        }
    }
    closure(&duel.fight).expect("it should have been closed")
}

#[test]
fn a_view_that_goes_back_or_runs_ahead_is_a_stall() {
    assert_eq!(closure_with_view(|_, held| held - 3), Closure::View);
    assert_eq!(closure_with_view(|view, _| view + 12), Closure::View);
}
