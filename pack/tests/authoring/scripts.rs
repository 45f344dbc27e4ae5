//! A pack's own tests: each sign can pass, and can fail.

use super::*;

const ENEMIES: &str = r#"
    motion jab 60 { hitbox 20 23 damage=10 { arc radius=2.5 }; parryable 20 23 }
    motion reel 30
    brain jabber {
        machine {
            state calm { idle; to cross when="distance < 2.5" }
            state cross { on-enter { emit roar }; attack jab name=opener }
        }
    }
    enemy jabber health=20 stagger=reel { brain jabber }
    brain caller { first { cooldown exactly=30 { spawn dummy cap=1 }; idle for=1 } }
    enemy caller { brain caller }
    enemy dummy health=1000
"#;

/// Whether `expect SIGN` holds, having checked that `expect no SIGN` gives the other answer.
fn holds(bodies: &str, sign: &str) -> bool {
    let text = format!("{ENEMIES} test t seeds=2 {{ {bodies}; expect {sign}; expect no {sign} }}");
    let results = &run_tests(&Sources::sketch(&text))[0].expectations;
    assert_ne!(results[0].passed, results[1].passed, "{sign}");
    results[0].passed
}

#[test]
fn each_sign_shows_when_it_should_and_only_then() {
    let near = r#"enemy jabber at="0 2"; player at="0 0""#;
    let far = r#"enemy jabber at="0 90"; player at="0 0""#;
    for sign in [
        "action attack",
        "action opener",
        "state cross",
        "node cross",
        "motion jab",
        "hit",
        "target",
        "event roar",
        "near 3",
    ] {
        assert_eq!((holds(near, sign), holds(far, sign)), (true, false), "{sign}");
    }
    assert_eq!((holds(near, "far 3"), holds(far, "far 3")), (false, true));
    for (deeds, sign) in [
        ("do guard every=10", "guarded"),
        ("do parry every=36 after=19", "parried"),
        ("walk 0 -9 after=10", "missed"),
        ("do strike", "hurt"),
        ("do strike every=40", "death"),
    ] {
        assert_eq!(
            (holds(&format!("{near} {{ {deeds} }}"), sign), holds(near, sign)),
            (true, false),
            "{sign}"
        );
    }
    assert!(holds(&format!("{near} {{ do dodge after=18 }}"), "evaded"));
    assert!(holds(&format!("{far} {{ follow }}"), "near 2 within=\"20s\""));
    assert_eq!((holds(r#"enemy caller at="0 0""#, "add"), holds(far, "add")), (true, false));
}

#[test]
fn a_window_opens_and_closes_and_repeats_are_counted() {
    let text = format!(
        r#"{ENEMIES} test t {{
            enemy jabber at="0 2"; enemy dummy at="0 -3"; player at="0 0"
            expect no hit within=19
            expect hit after=19 within=15 times=1
            expect no hit after=35 within=40
            expect hit within=280 times=5
            expect motion jab within=280 times=5
            expect state cross within=280 times=1
            expect state cross after=100 within=1
            expect no hit who=dummy
        }}"#
    );
    assert_eq!(passing(&Sources::sketch(&text)), 1);
}

#[test]
fn an_enemy_changes_master_and_still_hits_the_player_it_left() {
    let text = format!(
        r#"{ENEMIES} enemy tough extends=jabber health=900
        test t {{
            enemy tough at="0 2"
            player name=ann at="0 1" health="900%"
            player name=bo at="0 4" health="900%" {{ do strike after=100 every=60 }}
            expect target ann within=60
            expect no target bo within=100
            expect target bo after=100
            expect hit after=400 within=60 times=2
        }}"#
    );
    assert_eq!(passing(&Sources::sketch(&text)), 1);
}

#[test]
fn a_swing_spares_a_bystander_of_its_own_faction() {
    let text = format!(
        r#"{ENEMIES} class foe; class friend faction=enemies
        test t {{
            enemy jabber at="0 2"; player class=foe at="0 1"; player class=friend at="0 4"
            expect hit within=60 times=1
        }}"#
    );
    assert_eq!(passing(&Sources::sketch(&text)), 1);
}

#[test]
fn enemies_of_different_factions_fight_as_they_do_in_a_room() {
    let text = format!(
        r#"{ENEMIES} enemy rival extends=dummy faction=players
        test t {{
            enemy jabber at="0 2"; enemy rival at="0.8 0.5"; player at="0 0"
            expect hurt who=rival within=60 times=1
        }}"#
    );
    assert_eq!(passing(&Sources::sketch(&text)), 1);
}

#[test]
fn a_failure_tells_the_decisions_of_a_seed_that_shows_it() {
    let fencer =
        str::from_utf8(Sources::starter().get("enemies/fencer.kdl").unwrap()).unwrap().to_owned();
    let stricter =
        fencer.replace("percent=\"50..60\"", "percent=\"90..\"\nexpect no motion fencer-thrust");
    let results = run_tests(&Sources::starter().with("enemies/fencer.kdl", stricter));
    insta::assert_snapshot!(results.iter().find(|result| !result.passed).unwrap());
}

#[test]
fn a_failure_keeps_the_line_that_caused_it_however_long_the_idling_before_and_after() {
    let text = r#"motion bite 40 { hitbox 20 23 damage=8 { arc radius=3 } }
        enemy wolf { brain wolf }
        brain wolf {
            var waited 0
            first {
                if "waited < 40" { add waited }
                once { if has-target { steps { while "distance > 3" { chase }; attack bite } } }
                idle for=4
            }
        }
        test "the wolf bites" seeds=1 { enemy wolf at="0 6"; player at="0 0"; expect hit within="12s" }"#;
    insta::assert_snapshot!(run_tests(&Sources::sketch(text))[0]);
}

#[test]
fn a_test_that_makes_no_sense_or_cannot_fail_is_an_error() {
    let text = r#"enemy a { brain b }; brain b { machine { state calm { idle } } }
test "nothing" { enemy a at="0 0" }
test "cast" { enemy z at="0 0"; player { do strke }; expect hit }
test "signs" {
  enemy a at="0 0"
  expect state clam
  expect action dodge
  expect hitt
  expect near 2
  expect hit percent="0..100"
  expect hit times="3..2" who=z
}
test "endless" seeds=100000 { enemy a at="0 0"; expect hit within="30min" }"#;
    insta::assert_snapshot!(told(&Sources::sketch(text)));
}

#[test]
fn tests_are_no_part_of_the_compiled_pack() {
    let tested = format!("{ENEMIES} test t {{ enemy dummy at=\"0 0\"; expect no death }}");
    assert_eq!(pack(&tested).hash(), pack(ENEMIES).hash());
}
