//! What expressions are worth.

use aggro_pack::{Sources, from_kdl};
use aggro_sim::brain::{Number, Registry};

use crate::rig::{KIT, Rig, metres, stage};

/// With a player 4 m away if `player`, and with `three` a variable.
fn value(expr: &str, player: bool) -> String {
    let brain = format!("var three 3; var out 0; set out to=\"{expr}\"");
    let mut rig = Rig::with(&brain, r#"condition near "distance < $reach"; number reach 5"#);
    if player {
        rig.put(0, metres(0.0, 4.0));
    }
    rig.run(2).variable("out").to_string()
}

fn holds(expr: &str, player: bool) -> bool {
    value(&format!("if({expr}, 1, 0)"), player) == "1"
}

#[test]
fn arithmetic_is_exact_and_has_the_usual_precedence() {
    let cases = [
        ("1 + three * 2", "7"),
        ("(1 + three) * 2", "8"),
        ("10 - three - 2", "5"),
        ("-three / 2", "-1.5"),
        ("three * 0.1 + 0.2", "0.5"),
        ("1.5s + three", "93"),
        ("distance - 50 cm", "3.5"),
        ("min(three, 2) + max(three; 2)", "5"),
        ("three * 2000000", "2147483.647"),
        ("1 / (three - 3)", "0"),
        ("health + target-health", "200"),
        ("meter(poise) + health-points", "150"),
    ];
    for (expr, expected) in cases {
        assert_eq!(value(expr, true), expected, "{expr}");
    }
}

#[test]
fn not_binds_tighter_than_and_and_and_than_or() {
    assert!(holds("three = 3 or three = 1 and three = 2", true));
    assert!(!holds("(three = 3 or three = 1) and three = 2", true));
    assert!(holds("not three = 1 AND three != 2 && near", true));
}

#[test]
fn a_comparison_about_a_missing_player_is_false_either_way() {
    assert!(!holds("distance < 3 or distance >= 3 or distance + 1 != 0 or near", false));
    assert!(holds("not near", false));
}

#[test]
fn last_action_knows_an_action_by_word_motion_or_name() {
    for name in ["play", "hop", "leap"] {
        let brain = format!(
            r#"first {{ if "last-action({name})" {{ idle for=1 }}; steps name=leap {{ play hop name=p }} }}"#
        );
        assert_eq!(Rig::new(&brain).run(28).actions(), "p idle p idle");
    }
}

#[test]
fn a_difficulty_overrides_a_number_a_parameter_or_a_whole_table() {
    let text = format!(
        r#"number bonus 1
        brain main base=10 {{ var out 0; steps {{ set out to="$base + $bonus + if(difficulty(hard), 100, 0)"; table rows }} }}
        table rows "a.csv"
        difficulty hard {{ number bonus 2; enemy it {{ brain base=20 }}; swap file "a.csv" "b.csv" }}
        {KIT}"#
    );
    let sheet = |name| format!("name,priority,behavior\n{name},1,idle");
    let sources = Sources::sketch(&text).with("a.csv", sheet("a")).with("b.csv", sheet("b"));
    for (difficulty, out, doing) in [("normal", 11, "rows a idle"), ("hard", 122, "rows b idle")] {
        let mut rig = Rig::on(stage(&sources, &Registry::default(), None, Some(difficulty)));
        rig.spawn("it", Default::default(), 1);
        assert_eq!((rig.run(2).variable("out"), rig.doing().as_str()), (Number::whole(out), doing));
    }
}

#[test]
fn spelling_does_not_change_the_hash() {
    let hash =
        |brain: &str| from_kdl(&format!("{brain}\n{KIT}"), &Registry::default()).unwrap().hash();
    let plain =
        hash(r#"brain main { if "distance < 3 and not attacked" { chase within=1.5 for=30 } }"#);
    let fancy = r#"brain main near="100cm * 3" { if when="(distance<$near) && !attacked" { chase for="0.5s" } }
        brain spare { emit unused }"#;
    assert_eq!(hash(fancy), plain);
    assert_ne!(hash(&fancy.replace("* 3", "* 4")), plain);
}
