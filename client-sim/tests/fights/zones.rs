//! Zones: each hits a body once in a period, and outlasts every timeline.

use aggro_client::event::Part;
use aggro_sim::id::BodyId;
use aggro_sim::tick::Tick;

use crate::duel::*;

/// The ogre lobs one bomb at `a` when `a` jeers, and it leaves a fire on both players. Either player
/// can `burn` the ogre, which stands in that for five seconds, or lay a `trap` under it.
const FIRE_PACK: &str = r#"
    zone fire radius=4 lasts="8s" every=30 damage=1
    zone embers radius=3 lasts="5s" every=30 damage=1
    zone snare radius=3 lasts="5s" once=yes damage=7
    projectile bomb speed=8 damage=1 on-impact=fire
    motion lob 60 { tracking 0 9; shoot 20 bomb }
    motion jeer 20 { hitbox 2 5 taunt="0.5s" threat=1 { arc radius=40 } }
    motion burn 20 { place 2 embers aimed=20 }
    motion lay 20 { place 2 snare aimed=20 }
    motion roll 40 { invulnerable 0 38 }
    class hunter health=1000 { move strike burn; move trap lay; move taunt jeer; move dodge roll }
    brain bomber { first { if "has-target and taunted" { once { shoot lob } }; idle for=1 } }
    enemy ogre health=1000 { sensors hearing=50; targeting nearest margin=1000; brain bomber }
    level yard size=40
    encounter fire { entrance 0 0; entrance 2 0; spawn ogre at="0 8" }"#;

/// The tick of each confirmed hit of a zone on `victim`, as `player` was told.
fn burns(duel: &Duel, player: usize, victim: BodyId) -> Vec<Tick> {
    let hits = confirmed(&duel.fight, player).filter(|it| it.victim == victim);
    let tick = |it: &aggro_client::event::Contact| match it.attack.part {
        Part::Zone { age, .. } => Some(it.attack.start + age.into()),
        _ => None,
    };
    hits.filter_map(tick).collect()
}

fn own_burns(duel: &Duel, player: usize) -> Vec<Tick> {
    burns(duel, player, BodyId::Player(id(player)))
}

fn gaps(ticks: &[Tick]) -> impl Iterator<Item = u32> {
    ticks.windows(2).map(|pair| pair[1].since(pair[0]))
}

fn zones_shown(duel: &Duel, player: usize) -> usize {
    duel.fight.clients[player].session.latest().zones.len()
}

#[test]
fn a_zone_hurts_each_player_once_a_period_while_its_enemy_changes_master() {
    let mut duel = Duel::new(FIRE_PACK, [150, 60]);
    for round in 0..11 {
        duel.act(round % 2, "taunt");
    }
    assert!(duel.fight.room.counters().handoffs >= 6);
    for player in [A, B] {
        let burns = own_burns(&duel, player);
        assert!(burns.len() == 16 && gaps(&burns).all(|gap| gap == 30), "{burns:?}");
        assert_eq!(zones_shown(&duel, player), 0);
    }
    assert_eq!((duel.fight.report().desyncs, duel.fight.report().resets), (0, 0));
}

#[test]
fn one_zone_is_left_and_hurts_once_a_period_whenever_the_master_drops() {
    for cut_at in (20..200).step_by(9) {
        let mut duel = Duel::new(FIRE_PACK, [100, 60]);
        duel.press(A, "taunt");
        duel.fight.run(cut_at);
        duel.fight.clients[A].cut(true);
        duel.fight.run(25);
        duel.fight.clients[A].cut(false);
        duel.fight.run(280 - cut_at);
        assert_eq!(duel.fight.report().resets, 1);
        assert_eq!([A, B].map(|player| zones_shown(&duel, player)), [1, 1], "cut at {cut_at}");
        // A bomb that missed its absent target has flown on, and its fire may reach no one.
        for player in [A, B] {
            let burns = own_burns(&duel, player);
            assert!(gaps(&burns).all(|gap| gap >= 30), "cut at {cut_at}: {burns:?}");
            assert!(cut_at < 110 || burns.len() >= 3, "cut at {cut_at}: {burns:?}");
        }
        assert_eq!(duel.fight.report().desyncs, 0);
    }
}

#[test]
fn a_zone_hurts_an_enemy_once_a_period_through_handoffs_and_a_takeover() {
    let harmless = FIRE_PACK.replace("once { shoot lob }", "idle for=1");
    let mut duel = Duel::new(&harmless, [200, 60]);
    duel.aim(B, [0.0, 0.0, 8.0]);
    duel.act(B, "strike");
    duel.act(B, "taunt");
    duel.act(A, "taunt");
    duel.fight.clients[A].cut(true);
    duel.fight.run(240);
    assert_eq!(duel.fight.room.counters().takeovers, 1);
    let burns = burns(&duel, B, BodyId::Enemy(OGRE));
    assert!(burns.len() == 10 && gaps(&burns).all(|gap| gap == 30), "{burns:?}");
    assert_eq!(ogre(&duel.fight).body.health, 990);
}

#[test]
fn a_trap_springs_once_and_leaves_every_screen() {
    let mut duel = Duel::new(FIRE_PACK, [100, 100]);
    duel.aim(A, [0.0, 0.0, 8.0]);
    duel.act(A, "trap");
    duel.fight.run(120);
    assert_eq!(ogre(&duel.fight).body.health, 993);
    assert_eq!([A, B].map(|player| zones_shown(&duel, player)), [0, 0]);
}

#[test]
fn a_zone_shows_for_a_wind_up_before_it_hurts_and_waits_out_i_frames() {
    let mut duel = Duel::new(FIRE_PACK, [60, 300]);
    duel.press(A, "taunt");
    duel.until(|fight| !fight.clients[B].session.latest().zones.is_empty());
    let seen = duel.fight.clients[B].session.latest().tick;
    duel.fight.run(5);
    duel.press(B, "dodge");
    duel.fight.run(120);
    assert_eq!(own_burns(&duel, B)[0].since(seen), 5 + 40);
}

#[test]
fn a_late_joiner_sees_a_zone_and_a_reset_of_the_encounter_clears_it() {
    let mut duel = Duel::new(FIRE_PACK, [60, 60]);
    duel.act(A, "taunt");
    duel.fight.run(60);
    duel.join("c", 60);
    duel.fight.run(90);
    assert_eq!([0, 1, 2].map(|player| zones_shown(&duel, player)), [1; 3]);
    duel.fight.command(&aggro_room::command::Command::Reset).unwrap();
    duel.fight.run(30);
    assert_eq!([0, 1, 2].map(|player| zones_shown(&duel, player)), [0; 3]);
}

#[test]
fn zones_past_a_timelines_limit_are_refused_on_every_screen_and_reported() {
    let cues: String = (2..=41).map(|frame| format!("place {frame} embers; ")).collect();
    let kdl =
        FIRE_PACK.replace("burn 20 { place 2 embers aimed=20 }", &format!("burn 50 {{ {cues} }}"));
    let mut duel = Duel::new(&kdl, [60, 60]);
    duel.act(A, "strike");
    duel.act(A, "strike");
    assert_eq!([A, B].map(|player| zones_shown(&duel, player)), [64, 64]);
    assert_eq!(duel.feed("limit")[0]["limit"], "zones");
    assert_eq!(duel.fight.report().desyncs, 0);
}
