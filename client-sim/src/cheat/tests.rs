use aggro_client::input::Controls;
use aggro_protocol::control::CloseReason;
use aggro_room::Settings;
use aggro_room::feed::{Happening, Offence};
use aggro_sim::timeline::Frame;

use super::*;
use crate::stages::{shipped, sketched};
use crate::{Conditions, Fight, Pilot, Scenario, simulate};

/// The offence that a cheat is reported as, unless it passes for lag.
fn offence_of(cheat: Cheat) -> Option<Offence> {
    Some(match cheat {
        Cheat::ForgedVerdict => Offence::Verdict,
        Cheat::ForgedChecksum => Offence::Checksum,
        Cheat::Speed | Cheat::Teleport => Offence::Speed,
        Cheat::Fly => Offence::OffFloor,
        Cheat::EndlessDodge | Cheat::ImpossibleStrike => Offence::Action,
        Cheat::WithheldStimuli => Offence::Stimulus,
        Cheat::FutureView => Offence::View,
        Cheat::OldEpoch => Offence::Epoch,
        Cheat::FastClock | Cheat::SlowClock | Cheat::HeldView | Cheat::LagSwitch => return None,
    })
}

#[test]
fn every_cheat_is_reported_and_only_an_offence_is_kicked() {
    for &cheat in Cheat::ALL {
        let settings = Settings { kick_after: Some(2), ..Settings::default() };
        let conditions = Conditions::rtt(100);
        let scenario = Scenario {
            players: 2,
            seconds: 20,
            settings,
            conditions,
            dropouts: 0,
            cheat: Some(cheat),
        };
        let (mut reports, mut close_reasons) = (Vec::new(), Vec::new());
        let report = simulate(shipped("skirmish"), &scenario, |fight| {
            let now = fight.room.feed().kept().filter(|event| event.tick + 1 >= fight.room.now());
            reports.extend(now.filter_map(|event| match &event.what {
                Happening::Cheat { player, offence, .. } => Some((player.clone(), Some(*offence))),
                Happening::Unstable { player, .. } => Some((player.clone(), None)),
                _ => None,
            }));
            close_reasons =
                fight.clients.iter().map(|client| client.close_reason.clone()).collect();
        });
        let report = report.unwrap();
        assert!(report.cheats_caught > Some(0), "{cheat:?}");
        assert_eq!((report.desyncs, report.unfair_hits), (0, 0), "{cheat:?}");
        assert!(
            reports.contains(&("bot-0".to_owned(), offence_of(cheat))),
            "{cheat:?}: {reports:?}"
        );
        assert!(reports.iter().all(|(player, _)| player == "bot-0"), "{cheat:?}: {reports:?}");
        let is_kicked = matches!(close_reasons[..], [Some(CloseReason::Kicked(_)), None]);
        assert_eq!(is_kicked, offence_of(cheat).is_some(), "{cheat:?}: {close_reasons:?}");
        assert_eq!(cheat.name().parse(), Ok(cheat));
    }
}

#[test]
fn an_honest_player_who_keeps_dropping_out_is_no_cheat() {
    let settings = Settings { kick_after: Some(1), ..Settings::default() };
    let conditions = Conditions { loss: 0.15, burst: 0.7, ..Conditions::rtt(300) };
    let scenario =
        Scenario { players: 2, seconds: 40, settings, conditions, dropouts: 10, cheat: None };
    let mut unstable = 0;
    let watch = |fight: &mut Fight| unstable = fight.room.counters().unstable;
    let report = simulate(shipped("skirmish"), &scenario, watch).unwrap();
    assert!(unstable > 0);
    assert_eq!((report.cheats_caught, report.disconnects), (Some(0), 0));
}

/// A player who has run along x for five seconds.
fn runner(cheat: Option<Cheat>) -> Fight {
    let mut fight = Fight::new(sketched("encounter empty { entrance -90 0 }"), Settings::default());
    let pilot = Pilot::script(|_| Controls::new([1.0, 0.0], None, None));
    fight.join("runner", Conditions::rtt(60), pilot).unwrap();
    cheat.into_iter().for_each(|cheat| cheat.install(&mut fight.clients[0]));
    fight.run(300);
    assert_eq!(fight.room.counters().desyncs, 0);
    fight
}

fn place(fight: &Fight) -> units::Point {
    units::point(fight.room.status().players[0].position)
}

#[test]
fn a_client_that_moves_too_fast_is_cut_short() {
    let run = |cheat| place(&runner(cheat))[0] + 90.0;
    let honest = run(None);
    assert!(honest > 25.0);
    for cheat in [Cheat::Speed, Cheat::Teleport, Cheat::FastClock] {
        let far = run(Some(cheat));
        assert!(far <= honest * 1.2 + 1.5, "{cheat:?} ran {far} m against {honest}");
    }
}

#[test]
fn a_client_that_hovers_is_brought_down() {
    let mut fight = runner(Some(Cheat::Fly));
    assert!(place(&fight)[1] > 2.0);
    assert!(fight.run_until(60, |fight| place(fight)[1] == 0.0).is_some());
}

/// An enemy that keeps sweeping the ground around it, with two ticks between commit and hit.
const SWEEPER: &str = r#"
    motion sweep 50 { tracking 0 27; hitbox 30 31 damage=1 { sphere at="0 1 0" radius=5 } }
    brain sweeper { reactive { if has-target { attack sweep range=4 }; idle } }
    enemy sweeper health=1000 { brain sweeper }
    encounter yard { entrance 0 1.5; entrance 0 -3.5; spawn sweeper { at 0 0 } }
"#;

/// The health that a bystander to the sweeper's fight loses in 20 s.
fn sweep(tamper: Option<Box<dyn Tamper>>) -> (Fight, i32) {
    let mut fight = Fight::new(sketched(SWEEPER), Settings::default());
    fight.join("master", Conditions::rtt(40), Pilot::idle()).unwrap();
    fight.run(15);
    fight.join("bystander", Conditions::rtt(40), Pilot::idle()).unwrap();
    fight.clients[1].tamper = tamper;
    fight.run(1200);
    let status = fight.room.status();
    assert_eq!(status.enemies[0].master.as_deref(), Some("master"));
    (fight, 100 - status.players[1].health)
}

/// Views the newest snapshot, which is as early as the rules allow.
struct EarlyView;

impl Tamper for EarlyView {
    fn submit(&mut self, session: &mut Session, input: Input) {
        session.submit_altered(input, |frame, snapshot| frame.view = snapshot);
    }
}

/// Pretends to get only every fifth snapshot, and views each at once.
#[derive(Default)]
struct LeapingView {
    frame: Frame,
    /// What it claims to have had at each frame.
    admitted: Vec<(Tick, Tick)>,
}

impl Tamper for LeapingView {
    fn submit(&mut self, session: &mut Session, input: Input) {
        session.submit_altered(input, |frame, snapshot| {
            if snapshot >= self.frame.view + 15 {
                self.frame = Frame { view: snapshot, ..*frame };
            } else if self.frame.view == Tick(0) {
                self.frame = *frame;
            }
            (frame.view, frame.applied) = (self.frame.view, self.frame.applied);
            self.admitted.push((frame.tick, frame.view));
        });
    }

    fn transmit(&mut self, packet: Uplink) -> Option<Uplink> {
        let Some((last, _)) = packet.frames.last() else { return Some(packet) };
        let admitted = self.admitted.iter().rfind(|(tick, _)| *tick == last.tick)?;
        Some(Uplink { snapshot: Some(admitted.1), ..packet })
    }
}

#[test]
fn no_choice_of_view_escapes_another_masters_swings() {
    let (_, honest) = sweep(None);
    assert!(honest >= 20, "{honest}");
    for rogue in [Box::new(EarlyView) as Box<dyn Tamper>, Box::<LeapingView>::default()] {
        let (fight, lost) = sweep(Some(rogue));
        assert_eq!(fight.report().resets, 0);
        assert!(lost >= honest - 1, "{lost} against {honest}");
    }
}

/// Acknowledges the tick before each snapshot, and applies stimuli only now and then.
struct FalseAcknowledgement;

impl Tamper for FalseAcknowledgement {
    fn submit(&mut self, session: &mut Session, input: Input) {
        let applied = session.timeline().map_or(0, |(_, timeline)| timeline.applied());
        session.submit_altered(input, |frame, _| {
            if frame.tick.0 % 15 != 0 {
                frame.applied = applied;
            }
        });
    }

    fn transmit(&mut self, packet: Uplink) -> Option<Uplink> {
        Some(Uplink { snapshot: packet.snapshot.map(|tick| tick - 1), ..packet })
    }
}

#[test]
fn acknowledging_a_tick_that_had_no_snapshot_obliges_as_much() {
    let (fight, _) = sweep(Some(Box::new(FalseAcknowledgement)));
    assert!(fight.room.counters().offences > 0);
}

/// Begins each timeline a second in the past.
struct Hindsight;

impl Tamper for Hindsight {
    fn transmit(&mut self, mut packet: Uplink) -> Option<Uplink> {
        if let Some(&(first, _)) = packet.frames.first() {
            let past = (1..=60).rev().map(|age| Frame { tick: first.tick - age, ..first });
            packet.frames.splice(..0, past.map(|frame| (frame, Claim::default())));
        }
        Some(packet)
    }
}

#[test]
fn a_timeline_cannot_begin_in_the_past() {
    let settings = Settings { first_tick: Tick(1000), ..Settings::default() };
    let mut fight = Fight::new(sketched(SWEEPER), settings);
    fight.join("rogue", Conditions::rtt(40), Pilot::idle()).unwrap();
    fight.clients[0].tamper = Some(Box::new(Hindsight));
    fight.run(200);
    let mut events = fight.room.feed().kept();
    assert!(!events.any(|event| matches!(event.what, Happening::Present { .. })));
}

#[test]
fn a_lag_switch_is_forgiven_only_the_stall_budget() {
    let mut fight = Fight::new(sketched(SWEEPER), Settings::default());
    fight.join("rogue", Conditions::rtt(40), Pilot::idle()).unwrap();
    Cheat::LagSwitch.install(&mut fight.clients[0]);
    fight.run(1200);
    let lost = 100 - fight.room.status().players[0].health;
    let counters = fight.room.counters();
    let stalls = counters.closed_behind + counters.closed_unapplied;
    assert!(stalls > 3, "{counters:?}");
    assert_eq!(counters.stalls_past_budget, stalls - 3);
    assert!(lost > 0 && lost as u64 == fight.clients[0].report().absent_hits, "{lost}");
    assert_eq!(counters.offences, 0);
}
