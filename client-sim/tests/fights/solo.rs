//! Solo play, and the display between ticks.

use std::time::Duration;

use aggro_client::Solo;
use aggro_client::input::Controls;
use aggro_client_sim::{Participant, Pilot, TICK};
use aggro_room::{Entry, Settings};

use crate::duel::*;

fn solo(encounter: &str) -> Solo {
    let entry = Entry { name: "solo".to_owned(), ..Entry::default() };
    Solo::new(shipped(encounter), Settings::default(), &entry).unwrap()
}

#[test]
fn solo_play_masters_its_enemies_and_never_stalls() {
    let (mut solo, mut player) = (solo("skirmish"), Participant::new(Pilot::bot(1)));
    for frame in 1..7200 {
        let now = solo.advance(if frame % 500 == 0 { Duration::from_secs(5) } else { TICK });
        player.play(solo.session_mut(), now, |_| {});
    }
    let report = player.report(solo.session());
    assert_eq!((report.resets, report.unfair_hits), (0, 0), "{report}");
    assert!(
        report.handoffs >= 12 && report.hits > 0 && report.evades > 0 && report.strikes > 0,
        "{report}"
    );
}

#[test]
fn the_display_moves_on_every_frame_of_a_fast_screen() {
    let (mut solo, mut last) = (solo("skirmish"), None);
    for frame in 0..400 {
        let now = solo.advance(Duration::from_secs(1) / 240);
        solo.session_mut().drive(now, Controls::new([1.0, 0.0], None, None));
        let Some(me) = &solo.session_mut().display(now).me else { continue };
        let x = me.figure.position[0];
        if let Some(before) = last.replace(x).filter(|_| frame > 120) {
            assert!((0.01..0.04).contains(&(x - before)), "{before} to {x} at {frame}");
        }
    }
    assert!(last.is_some());
}
