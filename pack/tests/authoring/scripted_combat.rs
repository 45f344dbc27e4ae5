//! Scripted players who aim, shoot, charge and heal, and the signs that show it. Each can pass, and can fail.

use super::*;

const HUNT: &str = r#"
    damage-type fire
    modifier blessed lasts="1s" damage-taken=50
    zone flames radius=2 lasts="2s" every=30 { damage fire 10 }
    zone embers extends=flames
    zone trap radius=3 once=yes damage=7
    projectile grenade speed=16 gravity=9.8 radius=0.05 damage=5
    projectile spit speed=20 on-impact=flames
    motion fire 20 { cost ammo 1; ray 2 damage=10 muzzle="0.4 1.5 0.5" }
    motion lob 20 { shoot 2 grenade muzzle="-0.3 1.5 0.5" }
    motion burn 20 { place 2 flames aimed=20 }
    motion kindle 20 { place 12 embers }
    motion snare 20 { place 2 trap aimed=20 }
    motion flash 20 { ray 2 reaction=stun }
    motion draw 90 { release 0 39 weak; release 40 79 strong }
    motion weak 20 { ray 2 damage=2 }
    motion strong 20 { ray 2 damage=20 }
    motion swap 20 { become 5 healer }
    motion dart 20 { ray 2 affects=allies heal=15 shield=25 modifier=blessed }
    class gunner {
        meter ammo 6
        move fire fire; move lob lob; move burn burn; move snare snare; move flash flash
        move draw draw; move swap swap
    }
    class healer { move dart dart }
    motion dazed 40
    enemy beast health=1000 turn-rate=0 radius=1 height=3 solid=yes {
        part body { sphere at="0 1 0" radius=1 }
        part head damage-taken=300 { sphere at="0 4 0" radius=0.15 }
        part tail health=30 severs=yes { capsule from="-2 1 0" to="-4 1 0" radius=0.3 }
        react stun dazed
        sensors hearing=50
        targeting nearest
    }
    enemy statue extends=beast { targeting none }
    motion spit 40 { tracking 0 10; shoot 20 spit }
    brain spitter { first { if has-target { once { shoot spit } }; idle for=1 } }
    enemy spitter { brain spitter }
    enemy dummy faction=players
    level tower { floor "-20 -20" "20 20"; floor "30 5 0" "40 5 9" isolated=yes }
"#;

/// Whether `expect SIGN` holds, having checked that `expect no SIGN` gives the other answer.
fn holds(bodies: &str, sign: &str) -> bool {
    let never = sign.split(" times=").next().unwrap();
    let text = format!(
        "{HUNT} test t seeds=1 level=tower {{ {bodies}; expect {sign}; expect no {never} }}"
    );
    let results = &run_tests(&Sources::sketch(&text))[0].expectations;
    assert!(never != sign || results[0].passed != results[1].passed, "{sign}");
    results[0].passed
}

/// A beast that the player masters, and then one that they see only in snapshots.
fn hunts(deeds: &str) -> [String; 2] {
    ["beast", "statue"].map(|kind| {
        format!(r#"enemy {kind} name=prey at="0 12" facing=180; player at="1 0" {{ {deeds} }}"#)
    })
}

#[test]
fn each_sign_of_combat_shows_for_the_deed_that_causes_it_and_not_for_another() {
    for (sign, cause, other) in [
        ("hurt part=head amount=30", "aim part=head; do fire", "aim; do fire"),
        ("hit who=player part=head", "aim prey part=head; do fire after=30", "do fire after=30"),
        ("hurt part=head", "aim part=head; do lob", "aim part=head pitch=0; do lob"),
        ("hurt part=head", r#"aim at="0 4 12"; do fire"#, r#"aim at="0 5 12"; do fire"#),
        ("hurt", "aim pitch=0; do fire", "aim pitch=60; do fire"),
        ("break tail times=1", "aim part=tail; do fire every=30", "aim part=tail; do fire"),
        ("break", "aim part=tail; do fire every=30", "aim; do fire every=30"),
        ("hurt amount=20", "aim; do draw hold=50", "aim; do draw hold=20"),
        ("hurt amount=2", "aim; do draw", "aim; do draw hold=200"),
        ("hurt amount=15", "gear physical damage=150; aim; do fire after=5", "aim; do fire"),
        ("zone flames times=1", "aim; do burn", "aim; do snare"),
        ("zone trap times=1", "aim; do snare", "aim; do burn"),
        ("hurt zone=flames times=4", "aim; do burn", "aim; do fire every=80"),
        ("reaction stun times=2", "aim; do flash every=150", "aim; do fire every=150"),
        ("meter ammo 4 who=player after=100", "do fire; do fire after=30", "do fire"),
        ("health-points 990 after=100", "aim; do fire", "aim; do fire every=30"),
        (r#"health "..90""#, "aim part=head; do fire every=30", "aim; do fire every=30"),
        ("class healer", "do swap", "do fire"),
        (
            "motion dart who=player",
            "become healer; do dart after=2",
            "become healer after=9; do dart",
        ),
        ("motion dart who=player", "do swap; do dart after=30", "do dart after=30"),
        ("death who=player", "harm 100", "harm 99"),
    ] {
        for (cause, other) in hunts(cause).iter().zip(&hunts(other)) {
            assert_eq!((holds(cause, sign), holds(other, sign)), (true, false), "{sign}: {cause}");
        }
    }
    assert!(!holds(&hunts("aim; do burn")[0], "hurt zone=embers"));
}

#[test]
fn aid_shows_on_the_ally_who_is_aimed_at() {
    let party = r#"player name=ana at="5 0" { harm 10 }; player name=bo at="0 5" { harm 50 }
        player name=cy class=healer at="0 0" { aim bo; do dart after=10 }"#;
    for sign in
        ["aid", "aid by=cy amount=15", "shield", "shield 25", "modifier blessed", "health 65"]
    {
        let [bo, ana] = ["bo", "ana"].map(|who| holds(party, &format!("{sign} who={who}")));
        assert_eq!((bo, ana), (true, false), "{sign}");
    }
    assert!(holds(party, "aid") && !holds(party, "aid by=ana") && !holds(party, "aid amount=14"));
}

#[test]
fn a_zone_that_a_projectile_leaves_shows_whoever_runs_its_enemy() {
    let burnt = r#"enemy spitter at="0 8"; player at="0 0" { gear fire resistance=50 }"#;
    assert!(holds(burnt, "zone flames who=spitter times=1"));
    assert!(holds(burnt, "hurt who=player by=spitter zone=flames amount=5 times=4"));
    let rivals = r#"enemy spitter at="0 6" facing=180; enemy dummy at="0 0""#;
    assert!(holds(rivals, "zone flames times=1") && holds(rivals, "hurt who=dummy zone=flames"));
}

#[test]
fn a_height_is_that_of_the_feet_in_the_level() {
    let bodies = r#"enemy statue at="35 5 4"; player at="0 0""#;
    assert!(holds(bodies, "height 5") && !holds(bodies, r#"height "..4.9""#));
    assert!(holds(bodies, "height 0 who=player") && !holds(bodies, r#"height "1.." who=player"#));
}

#[test]
fn a_solid_enemy_stops_a_scripted_player_whoever_runs_it() {
    for bodies in hunts("follow range=0") {
        assert!(holds(&bodies, "near 1.5") && !holds(&bodies, "near 1.3"), "{bodies}");
    }
}

#[test]
fn a_failure_tells_of_parts_zones_and_the_values_that_were_seen() {
    let bodies = &hunts("aim part=tail; do fire every=30; do snare after=22; do dart after=50")[0];
    let text =
        format!("{HUNT} test t seeds=1 {{ {bodies}; expect meter ammo 0 who=player within=70 }}");
    insta::assert_snapshot!(run_tests(&Sources::sketch(&text))[0]);
}

#[test]
fn a_deed_or_a_sign_that_could_never_be_is_an_error_at_its_place() {
    let tests = r#"class traitor faction=enemies
test deeds {
  enemy beast at="0 9"; enemy dummy at="9 9"
  player class=healer at="0 0" {
    do fire
    aim beats
    aim player
    aim dummy part=head
    aim beast at="0 0"
    aim pitch=91
    become traitor
    gear ice
  }
  expect hurt
}
test signs {
  enemy beast at="0 9"; player at="0 0"
  expect break head
  expect hurt part=haed
  expect hurt who=player part=head
  expect death amount=3
  expect meter ammo 3
  expect health ".."
  expect height
  expect target who=player
  expect class healer who=beast
  expect reaction stun who=player
}
test alone { player at="0 0"; expect no death }"#;
    let checked = check(&Sources::sketch(HUNT).with("tests.kdl", tests), &Registry::default());
    insta::assert_snapshot!(briefly(&checked.diagnostics));
}
