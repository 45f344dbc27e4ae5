//! A stall ends the lease, and the fight goes on.

use std::time::Duration;

use aggro_client::event::{Closure, Event, Outcome};
use aggro_client_sim::{Conditions, Scenario, simulate};
use aggro_protocol::control::CloseReason;
use aggro_room::Settings;

use crate::duel::*;

const STALL_TICKS: u32 = 12;

#[test]
fn a_vanished_masters_enemy_goes_on_from_the_same_point_with_its_cooldown() {
    let kdl = OGRE_PACK.replace("cooldown 20", "cooldown \"uniform(200, 200)\"");
    // In the swing's wind-up, and then in the cooldown after it.
    for wait in [0, 120] {
        let mut duel = Duel::new(&kdl, [100, 100]);
        duel.until_frame(99);
        duel.until_frame(10);
        let swing = ogre(&duel.fight).body.playing.unwrap();
        duel.fight.run(wait);
        let hits = duel.count(B, Outcome::Hit);
        duel.fight.clients[A].cut(true);
        let mut last = ogre(&duel.fight).clone();
        duel.until(|fight| {
            if master(fight) == Some(id(A)) {
                last = ogre(fight).clone();
            }
            master(fight) != Some(id(A))
        });
        let (now, taken) = (duel.fight.room.now(), ogre(&duel.fight));
        assert!(now.since(last.tick) <= STALL_TICKS + 2);
        assert_eq!((taken.tick, taken.body.playing), (now, last.body.playing));
        assert_eq!(last.body.playing, (wait == 0).then_some(swing));

        duel.until_frame(0);
        let next = ogre(&duel.fight).body.playing.unwrap();
        assert!((300..312).contains(&next.start.since(swing.start)), "{swing:?} {next:?}");
        assert_eq!(master(&duel.fight), Some(id(B)));
        assert_eq!(duel.count(B, Outcome::Hit), hits + usize::from(wait == 0));
    }
}

#[test]
fn observers_freeze_only_briefly_when_a_master_vanishes() {
    for (loss, most) in [(0.0, 300), (0.1, 450)] {
        let conditions =
            Conditions { loss, jitter: Duration::from_millis(10), ..Conditions::rtt(150) };
        let scenario = Scenario {
            players: 4,
            seconds: 120,
            settings: Settings::default(),
            conditions,
            dropouts: 12,
            cheat: None,
        };
        let report = simulate(shipped("skirmish"), &scenario, |_| {}).unwrap();
        assert!(report.resets >= 12 && (100..=most).contains(&report.max_freeze_ms), "{report}");
    }
}

#[test]
fn a_player_who_returns_within_the_grace_period_has_their_state() {
    for new_connection in [false, true] {
        let mut duel = Duel::new(OGRE_PACK, [100, 100]);
        duel.until(|fight| fight.room.status().players[A].health == 98);
        duel.fight.clients[A].cut(true);
        duel.fight.run(29 * 60);
        let absent = &duel.fight.room.status().players[A];
        assert_eq!((absent.present, absent.health), (false, 98));
        duel.fight.clients[A].cut(false);
        if new_connection {
            duel.fight.reconnect(A).unwrap();
        }
        duel.until(|fight| fight.room.status().players[A].present);
        let display = duel.fight.clients[A].session.latest();
        assert_eq!((display.live, display.me.as_ref().unwrap().figure.health), (true, 98));
        assert_eq!(duel.fight.clients[A].report().resets, 1);
    }
}

#[test]
fn a_place_is_given_up_after_the_grace_period() {
    let mut duel = Duel::new(OGRE_PACK, [100, 100]);
    duel.fight.clients[A].frozen = true;
    duel.fight.run(31 * 60);
    assert_eq!(duel.fight.room.status().players.len(), 1);
    assert_eq!(duel.fight.clients[A].close_reason, Some(CloseReason::GraceOver));
    assert!(duel.fight.clients[B].events.contains(&Event::Left(id(A))));
}

#[test]
fn a_client_that_hears_nothing_is_stalled_although_its_frames_arrive() {
    let mut duel = Duel::new(OGRE_PACK, [100, 100]);
    duel.fight.run(120);
    duel.fight.clients[A].down.conditions.cut = true;
    // The round trip, 400 ms, and the wait for the next snapshot.
    assert!((24..=38).contains(&duel.until(|fight| master(fight) != Some(id(A)))));
    duel.fight.clients[A].cut(false);
    duel.until(|fight| fight.clients[A].events.contains(&Event::Reset(Closure::Unapplied)));
}

#[test]
fn a_link_that_has_shown_a_burst_is_given_longer() {
    let mut duel = Duel::new(OGRE_PACK, [60, 60]);
    for _ in 0..3 {
        duel.fight.clients[A].up.conditions.cut = true;
        duel.fight.run(18);
        duel.fight.clients[A].cut(false);
        duel.fight.run(120);
    }
    assert_eq!(duel.fight.report().resets, 1);
}

#[test]
fn past_three_stalls_under_attack_the_server_judges_the_last_body() {
    let mut duel = Duel::new(&OGRE_PACK.replace("cooldown 20", "cooldown 90"), [60, 60]);
    duel.fight.leave(B);
    duel.until_frame(99);
    let health = |duel: &Duel| duel.fight.room.status().players[A].health;
    let full = health(&duel);
    for stall in 1..=5 {
        duel.until_shown(A, 35.0);
        duel.fight.clients[A].up.conditions.cut = true;
        duel.fight.run(45);
        duel.fight.clients[A].cut(false);
        duel.until(|fight| is_granted(fight, A) && swing_frame(fight).is_none());
        let judged = (stall - 3).max(0);
        assert_eq!(
            (health(&duel), duel.fight.report().absent_hits),
            (full - judged, judged as u64)
        );
    }
    assert_eq!(duel.fight.report().unfair_hits, 0);
}

#[test]
fn a_swing_that_was_cancelled_cannot_hit_a_player_past_their_budget() {
    for is_cancelled in [false, true] {
        let kdl = OGRE_PACK.replace("poise 1000", "poise 5").replace("cooldown 20", "cooldown 90");
        let mut duel = Duel::new(&kdl, [20, 20]);
        duel.until_frame(99);
        for _ in 0..3 {
            duel.until_frame(25);
            duel.fight.reconnect(B).unwrap();
            duel.until_frame(99);
        }
        // B holds the swing, and stalls before it hears how the swing ends.
        duel.until_frame(15);
        duel.fight.clients[B].down.conditions.cut = true;
        if is_cancelled {
            duel.press(A, "strike");
        }
        duel.fight.run(20);
        duel.fight.disconnect(B);
        assert_eq!(duel.fight.room.counters().absent_verdicts, u64::from(!is_cancelled));
    }
}
