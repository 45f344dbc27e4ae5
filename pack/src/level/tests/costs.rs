//! Areas that enemies go round, or never walk onto.

use aggro_sim::dice::Dice;
use aggro_sim::level::Cost;
use aggro_sim::route::GiveUp;

use super::*;

const FIELD: &str = r#"floor "-20 -20" "20 20"; "#;
const RADIUS: Len = Len::mm(400);

/// How a walk ends, the metres of it in an area, and all its metres.
fn walk(level: &Level, own: Option<Cost>, [from, to]: [Vec3; 2], area: &str) -> (Way, f64, f64) {
    let mut traveller = Traveller::new(level, from, RADIUS);
    traveller.costs.extend(own.map(|cost| AreaCost { area_type: "mud".to_owned(), cost }));
    let (end, track) = traveller.go(to);
    let is_in = |at: &&Vec3| level.area(area).unwrap().contains(**at);
    let length = |ticks: usize| ticks as f64 * metres(SPEED);
    (end, length(track.iter().filter(is_in).count()), length(track.len()))
}

const ACROSS: [Vec3; 2] = [Vec3::ground(0, -10), Vec3::ground(0, 10)];

#[test]
fn an_enemy_goes_round_an_area_exactly_when_that_costs_less() {
    // The way through is 16 m and 4 m of mud. The way round is 27 m.
    let crossed = |setting: &str, own| {
        let level = level(&format!(r#"{FIELD} area bog "-8 -2" "8 2" {setting}"#));
        let (end, inside, all) = walk(&level, own, ACROSS, "bog");
        assert!(
            end == Way::Arrived && all < if inside > 0.0 { 21.0 } else { 28.5 },
            "{setting}: {all}"
        );
        inside > 0.0
    };
    assert!(crossed("", None) && crossed("type=mud", None) && crossed("cost=2", None));
    assert!(!crossed("cost=4", None) && !crossed("cost=forbidden", None));
    assert!(!crossed("type=mud", Some(Cost::Percent(400))));
    assert!(!crossed("type=mud cost=2", Some(Cost::Forbidden)));
    assert!(crossed("type=mud cost=forbidden", Some(Cost::PLAIN)));
    assert!(!crossed("type=water cost=9", Some(Cost::PLAIN)));
}

#[test]
fn a_dear_strip_is_crossed_squarely_and_a_later_area_lies_over_an_earlier() {
    let river = r#"area river "-21 -2" "21 2" cost=20; "#;
    let slant = [Vec3::ground(-15, -5), Vec3::ground(15, 5)];
    let (end, wet, _) = walk(&level(&format!("{FIELD}{river}")), None, slant, "river");
    assert!(end == Way::Arrived && wet < 4.6, "{wet}");

    let ford = r#"area ford "10 -3" "13 3" cost=1; "#;
    let forded = |body: String| walk(&level(&body), None, ACROSS, "ford").1 > 3.5;
    assert!(forded(format!("{FIELD}{river}{ford}")) && !forded(format!("{FIELD}{ford}{river}")));
}

#[test]
fn an_enemy_stops_at_the_edge_of_forbidden_floor_and_walks_off_it_if_it_is_put_there() {
    let level = level(&format!(r#"{FIELD} area lava "-21 -2" "21 2" cost=forbidden"#));
    for goal in [ACROSS[1], Vec3::ZERO] {
        let (end, inside, all) = walk(&level, None, [ACROSS[0], goal], "lava");
        assert!(end == Way::GaveUp(GiveUp::NoPath) && inside == 0.0 && all > 7.5, "{end:?} {all}");
    }
    let (end, inside, _) = walk(&level, None, [Vec3::ground(0, 1), Vec3::ground(15, 5)], "lava");
    assert!(end == Way::Arrived && inside < 1.5, "{end:?} {inside}");
}

#[test]
fn only_knockback_takes_an_enemy_onto_forbidden_floor() {
    let level = level(&format!(r#"{FIELD} area lava "-9 0" "9 9" cost=forbidden"#));
    let Traveller { mut body, build, .. } = Traveller::new(&level, at(0.0, 0.0, -0.1), RADIUS);
    let (content, costs) = (&Content::default(), Costs::Heeded(&[]));
    let ground = Ground { content, level: &level, gates: OPEN, tick: Tick(1), costs };
    let (step, still) = (at(0.3, 0.0, 0.3), Default::default());
    let (jostled, _) = ground.stride(&body, &build, SPEED, &still, step, Tick(1));
    assert!(
        jostled.position.within(at(0.3, 0.0, 0.0), Len::mm(5)) && !level.forbids(jostled, costs)
    );
    body.push = Some(aggro_sim::body::Push { step, last: Tick(9) });
    assert!(
        level.forbids(ground.stride(&body, &build, SPEED, &still, Vec3::ZERO, Tick(1)).0, costs)
    );
}

#[test]
fn an_area_with_a_height_costs_only_on_its_own_storey() {
    let bridge = r#"floor "-2 4 -12" "2 4 12" isolated=yes; "#;
    let level =
        level(&format!(r#"{FIELD}{bridge} area pit "-9 -2" "9 2" height=2 cost=forbidden"#));
    let forbids = |y| level.forbids(level.nearest(at(0.0, y, 0.0)), Costs::Heeded(&[]));
    assert!(forbids(0.0) && !forbids(4.0));
}

#[test]
fn among_any_pools_and_pillars_the_floor_follows_the_outlines_and_an_enemy_arrives_dry() {
    for seed in 0..24 {
        let mut dice = Dice::new(seed);
        let mut body = if seed % 2 == 0 { FIELD } else { r#"mesh "mesh.obj"; "# }.to_owned();
        // Each lies in a cell of its own, so there is always a way between them.
        for cell in 0..16 {
            let [x, z] = [cell % 4, cell / 4].map(|at| at * 800 + dice.below(200) as i32 - 1300);
            let [x, z, radius] =
                [x, z, 100 + dice.below(150) as i32].map(|it| f64::from(it) / 100.0);
            let shape = format!(r#""{x} {z}" radius={radius} sides={}"#, 3 + dice.below(9));
            body += &match dice.below(4) {
                0 => format!("obstacle {shape}; "),
                1 => format!("area a{cell} {shape} cost=50; "),
                _ => format!("area a{cell} {shape} cost=forbidden; "),
            };
        }
        let level = level_with(&body, large::hills(20, 2, |_, _| true).as_bytes());
        let is_wet = |at: Vec3| level.areas().iter().any(|area| area.contains(at));
        let is_deep = |at: Vec3| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .iter()
                .all(|&(x, z)| is_wet(at + Vec3::ground(x, z).map(|it| it / 8)))
        };
        for _ in 0..200 {
            let spot = level.nearest(dice.in_disc(Len::metres(19)));
            let is_patched = level.data().patches.iter().any(|it| it.0 as usize == spot.polygon());
            assert_eq!(is_patched, is_wet(spot.position), "{seed}: {spot:?}");
        }
        for _ in 0..6 {
            let from = Vec3::along(dice.angle(), Len::metres(19));
            let ends = [from, Vec3::ZERO - from].map(|end| level.nearest(end).position);
            if !ends.into_iter().any(is_wet) {
                let (end, track) = Traveller::new(&level, ends[0], RADIUS).go(ends[1]);
                let wet = track.iter().filter(|at| is_deep(**at)).count();
                assert!(
                    end == Way::Arrived && wet == 0 && track.len() < 620,
                    "{seed}: {end:?} {wet} {}",
                    track.len()
                );
            }
        }
    }
}

#[test]
fn a_wrong_cost_is_an_error_and_a_type_that_no_area_has_is_a_warning() {
    let said = told(checked(&format!(r#"{FIELD} area bog "0 0" "1 1" cost=0.5"#), b""));
    assert_eq!(said, ["Error pack.kdl:1 `0.5` is not a cost"]);
    let body = format!(r#"{FIELD} area bog "0 0" "1 1" cost=2 }}; enemy imp {{ area-cost bgo 3"#);
    let checked = checked(&body, b"");
    assert_eq!(checked.diagnostics.all()[0].hint.as_deref(), Some("did you mean `bog`?"));
    assert!(checked.pack.is_some());
}
