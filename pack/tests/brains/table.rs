//! Priority tables.

use aggro_pack::Sources;
use aggro_sim::brain::{Ending, Reason, explain};

use crate::rig::{KIT, Rig, metres};

const HEADER: &str = "name,priority,behavior,condition,frequency,recast,then,group\n";

fn sources(rows: &str, more: &str) -> Sources {
    let text = format!("brain main {{ table rows }}\ntable rows \"rows.csv\"\n{more}\n{KIT}");
    Sources::sketch(&text).with("rows.csv", HEADER.to_owned() + rows)
}

fn table(rows: &str) -> Rig {
    Rig::of(&sources(rows, ""), "it")
}

#[test]
fn the_highest_priority_that_can_run_wins() {
    let mut rig = table(
        "low,9,idle for=1 name=low\nnear,1,idle for=1 name=near,distance < 3\nfar,2,idle for=1 name=far,has-target",
    );
    rig.run(1).put(0, metres(0.0, 9.0));
    rig.run(1).put(0, metres(0.0, 1.0));
    assert_eq!(rig.run(1).actions(), "low far near");
}

#[test]
fn frequencies_of_100_and_80_draw_five_to_four() {
    let mut rig = table("a,1,idle for=1 name=a,,100\nb,1,idle for=1 name=b,,80");
    let share = rig.run(18_000).starts("a").len();
    assert!((9800..10_200).contains(&share), "{share}");
}

#[test]
fn a_row_waits_out_its_recast_from_when_it_ends() {
    let mut rig = table("a,1,idle for=5 name=a,,,10\nrest,2,idle");
    assert_eq!(rig.run(30).starts("a"), [1, 15, 29]);
}

#[test]
fn a_group_shares_one_recast() {
    let rows = "a,1,idle for=1 name=x,,,10,,G\nb,1,idle for=1 name=x,,,10,,G\nrest,2,idle";
    assert_eq!(table(rows).run(25).starts("x"), [1, 11, 21]);
    assert_eq!(table(&rows.replace('G', "")).run(25).starts("x"), [1, 2, 11, 12, 21, 22]);
}

#[test]
fn only_a_strictly_higher_priority_interrupts() {
    for (priority, actions) in [(1, "long other"), (2, "long"), (3, "long")] {
        let mut rig = table(&format!(
            "long,2,idle for=99 name=long,not has-target\nother,{priority},idle name=other,has-target"
        ));
        rig.run(3).put(0, metres(0.0, 9.0));
        assert_eq!(rig.run(9).actions(), actions);
    }
}

#[test]
fn a_row_whose_behavior_cannot_start_gives_way() {
    let mut rig = table("a,1,attack swing range=2,has-target,1000\nb,1,idle name=b,,1");
    rig.put(0, metres(0.0, 9.0));
    assert_eq!(rig.run(1).actions(), "b");
}

#[test]
fn then_enters_a_sub_table_and_returns() {
    let next = "table next { row b priority=1 recast=6 { idle for=1 name=b } }";
    let mut rig = Rig::of(&sources("a,1,idle for=1 name=a,,,,next", next), "it");
    assert_eq!(rig.run(9).actions(), "a b a a a a a b a");
}

#[test]
fn the_brawler_changes_table_below_a_fifth_of_its_health() {
    let mut rig = Rig::of(&Sources::embedded(), "brawler");
    for (health, table) in [(44, "brawler "), (43, "brawler-desperate "), (44, "brawler ")] {
        rig.tamper(|it| it.body.health = health);
        assert_eq!(rig.it().body.max_health, 220);
        assert!(rig.run(70).doing().starts_with(table), "{health}: {}", rig.doing());
    }
    assert_eq!(rig.it().shown(&rig.stage), [1000, 0, 0, 0]);
}

#[test]
fn the_brawler_drops_its_way_to_a_potion_to_attack_and_follows_up() {
    let mut rig = Rig::of(&Sources::embedded(), "brawler");
    rig.tamper(|it| it.body.health = 100);
    assert_eq!(rig.run(30).doing(), "brawler heal brawler-heal fetch");
    for _ in 0..900 {
        rig.put(0, rig.it().body.position() + metres(0.0, 1.5));
        if rig.run(1).doing().contains("follow-up") {
            assert_eq!(rig.ended[0].2, Ending::Interrupted);
            return assert!(rig.doing().starts_with("brawler jab brawler-follow-up"));
        }
    }
    panic!("no follow-up in {}", rig.actions());
}

#[test]
fn the_brawler_goes_back_to_its_partner() {
    let mut rig = Rig::of(&Sources::embedded(), "brawler");
    rig.spawn("grunt", metres(2.0, 2.0), 2);
    rig.spawn("brawler", metres(0.0, -22.0), 3);
    assert_eq!(rig.run(10).doing(), "brawler rejoin brawler-rejoin approach-ally");
}

#[test]
fn a_trace_says_why_each_other_row_lost() {
    let mut rig =
        table("spent,1,idle for=1,,,99\nnear,1,idle,distance < 3\nwinner,2,idle\nlower,3,idle");
    rig.run(2);
    let why = explain(rig.it(), &rig.stage);
    let brain = rig.it().brain_data(rig.stage.content());
    let lost: Vec<_> =
        why.rejections.iter().map(|it| (brain.name_of(it.node).unwrap(), it.reason)).collect();
    assert!(matches!(
        lost[..],
        [
            ("near", Reason::ConditionFalse),
            ("spent", Reason::Recast { .. }),
            ("lower", Reason::Outranked { .. })
        ]
    ));
    insta::assert_snapshot!(why.render(&rig.stage));
}

#[test]
fn a_node_leads_back_to_its_line_or_cell() {
    let checked =
        aggro_pack::check(&sources("a,2,idle\r\nb,1,idle,has-target", ""), &Default::default());
    let sites = checked.brain_map.nodes(Default::default(), Default::default());
    let places: Vec<_> = sites.iter().map(|site| format!("{}:{}", site.file, site.line)).collect();
    assert_eq!(
        places,
        ["pack.kdl:1", "pack.kdl:2", "rows.csv:3", "rows.csv:3", "rows.csv:2", "rows.csv:2"]
    );
}
