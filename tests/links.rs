//! What only real QUIC shows: congestion control, queues and acknowledgements.

use std::time::Duration;

use aggro::Registry;
use aggro_transport::relay::Impairment;
use serde_json::Value;

use crate::process::{bots, finish};
use crate::rig::{LOSSY, Player, Rig, until};

fn embedded() -> Rig {
    let registry = Registry::default();
    Rig::start(aggro::pack::embedded(&registry).unwrap(), &registry, |_| {})
}

/// The standard workload, which must stay fair. Gives the report.
fn horde(link: &str) -> Value {
    let rig = embedded();
    let server = rig.server.address();
    let words = format!(
        "run --server {server} --cert cert.pem --encounter horde --seconds 12 --report out.json {link}"
    );
    finish(bots(rig.dir.path(), &words)).succeeds();
    let report: Value =
        serde_json::from_slice(&std::fs::read(rig.dir.path().join("out.json")).unwrap()).unwrap();
    for (key, count) in
        [("players_joined", 8), ("disconnects", 0), ("desyncs", 0), ("unfair_hits", 0)]
    {
        assert_eq!(report[key], count, "{key} in {report:#}");
    }
    for key in ["handoffs", "hits", "strikes", "enemy_updates"] {
        assert!(report[key].as_u64() > Some(0), "{key} in {report:#}");
    }
    assert_eq!(rig.metric("aggro_cheats_total"), 0.0);
    report
}

#[test]
fn the_horde_stays_fair_at_300_ms_and_10_percent_loss() {
    let report = horde("--rtt-ms 300 --jitter-ms 10 --loss 0.1");
    assert!(report["round_trip_ms"]["p50"].as_f64() > Some(250.0), "{report:#}");
}

/// A datagram that did not fit would end its connection.
#[test]
fn heavy_loss_shrinks_no_packet_below_a_datagram() {
    horde("--rtt-ms 100 --loss 0.15");
}

#[test]
fn a_throttled_link_leaves_no_backlog_of_stale_snapshots() {
    let rig = embedded();
    let (relay, mut join) = rig.relayed("ann");
    join.encounter = Some("horde".to_owned());
    let mut ann = Player::playing(join);
    let tick = || rig.server.rooms().list()[0].tick;
    let newest = |ann: &Player| ann.client.latest().view.0;
    // In the room's own ticks. A busy machine can only make a round worse, so the best one counts.
    let rounds = (0..3).map(|_| {
        relay.set(LOSSY, Impairment { bytes_per_second: Some(500), ..LOSSY });
        let lifted = tick() + 300;
        until("five seconds", [&mut ann], |_| tick() >= lifted);
        assert!(newest(&ann) + 60 < lifted, "the throttle held nothing back");
        relay.set(LOSSY, LOSSY);
        until("fresh snapshots", [&mut ann], |[ann]| ann.is_live() && newest(ann) + 20 > tick());
        tick() - lifted
    });
    assert!(rounds.inspect(|ticks| println!("fresh after {ticks} ticks")).any(|ticks| ticks <= 60));
}

#[test]
fn no_packet_is_sent_only_to_acknowledge() {
    let rig = Rig::duel();
    let (relay, join) = rig.relayed("ann");
    let clean = Impairment { delay: Duration::from_millis(5), ..Impairment::default() };
    relay.set(clean, clean);
    let mut ann = Player::playing(join);
    let (before, first) = (relay.packets(), rig.view().summary.tick);
    until("three seconds", [&mut ann], |_| rig.view().summary.tick >= first + 180);
    let (after, ticks) = (relay.packets(), u64::from(rig.view().summary.tick - first));
    let [up, down] = [0, 1].map(|way| after[way] - before[way]);
    assert!(
        up <= ticks / 2 + 15 && down <= ticks / 3 + 10,
        "{up} up and {down} down in {ticks} ticks"
    );
}
