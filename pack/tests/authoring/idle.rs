//! The checker warns of a setting that can have no effect, at its line, and not of one that can.

use super::*;

/// A pack in which everything has an effect.
const BASE: &str = r#"
    motion reel 30
    motion cut 30 { hitbox 5 8 damage=5 { arc radius=2 } }
    motion bite 40 { hitbox 20 23 damage=5 { arc radius=2 } }
    class hero { move strike cut }
    brain play motion=bite { play $motion }
    enemy wolf { brain play }
    damage-type fire"#;
const BALL: &str = r#"{ sphere at="0 1 0" radius=1 }"#;

/// Each case has its idle setting on its first line, and words of the warning. Replacing the third text
/// with the fourth gives that setting an effect. `PLAYER` and `ENEMY` declare a body that plays `m`.
const CASES: &[[&str; 4]] = &[
    [
        "motion m 30 { travel 0 9 up=3 }\nENEMY",
        "`up` has no",
        "ENEMY",
        "enemy e leaps=yes { brain play motion=m }",
    ],
    [
        "motion m 30 lands=yes\nENEMY",
        "`lands` has no",
        "ENEMY",
        "enemy e { flight; brain b }; brain b { steps { take-off; play m } }",
    ],
    ["motion m 30 { dive 0 9 }\nPLAYER", "`dive` has no", "PLAYER", "ENEMY"],
    [
        "enemy e leaps=yes { brain play motion=m }\nmotion m 30",
        "`leaps` has no",
        "m 30",
        "m 30 { travel 0 9 up=3 }",
    ],
    [
        "enemy e { flight; brain b }\nbrain b { hover }",
        "never leaves the floor",
        "hover",
        "take-off",
    ],
    ["enemy e { brain b }\nbrain b { take-off }", "`take-off` has no", "e { ", "e { flight; "],
    [
        "enemy e { flight crash=reel; brain b }\nbrain b { take-off }",
        "`crash` has no",
        "crash",
        "fall=reel crash",
    ],
    ["enemy e { resist fire 50 }", "deals `fire` damage", "50", "0"],
    [
        "motion m 30 { hitbox 5 8 heal=9 { arc radius=2 } }\nPLAYER",
        "heals, shields or cleanses no one",
        "heal=9",
        "heal=9 affects=allies",
    ],
    [
        "motion m 30 { ray 5 affects=allies heal=9 damage=1 }\nPLAYER",
        "a hit on allies only heals",
        "damage=1",
        "",
    ],
    [
        "motion m 30 { ray 5 affects=allies }\nPLAYER",
        "does nothing for the allies",
        "allies",
        "allies shield=5",
    ],
    [
        "motion m 30 { ray 5 affects=allies heal=1 shield-lasts=9 }\nPLAYER",
        "there is no shield",
        "heal",
        "shield",
    ],
    [
        "motion m 30 { ray 5 affects=allies cleanse=yes }\nPLAYER; modifier x speed=150",
        "`cleanse` has no",
        "150",
        "50",
    ],
    ["motion m 30 { ray 15 threat=9 }\nENEMY", "`threat` has no", "ENEMY", "PLAYER"],
    [
        "motion m 30 { ray 15 taunt=9 }\nENEMY",
        "`taunt` has no",
        "ENEMY",
        "ENEMY; enemy pet faction=players",
    ],
    [
        "motion m 30 { ray 15 threat=9 }\nENEMY; enemy pet faction=players { targeting nearest }",
        "`threat` has no",
        "nearest",
        "threat",
    ],
    [
        "motion m 30 { ray 15 taunt=9 }\nENEMY; enemy pet faction=players { targeting none }",
        "`taunt` has no",
        "none",
        "nearest",
    ],
    [
        "motion m 30 { ray 15 reaction=stun }\nENEMY; motion s 30 { ray 2 reaction=stun }; class c { move a s }; enemy e { react stun reel }",
        "has the reaction `stun`",
        "move a s",
        "move a s; react stun reel",
    ],
    [
        "motion m 30 { ray 5 damage=1 weakest=10 }\nPLAYER",
        "damage never falls",
        "weakest",
        "falloff=5 weakest",
    ],
    ["motion m 30 { combo 9 20 cut }\nENEMY", "no player can play `m`", "ENEMY", "PLAYER"],
    [
        "motion m 30 { combo 9 20 cut }\nmotion n 30; class c { move a n }",
        "no player can play `m`",
        "n 30",
        "n 30 { combo 9 20 m }",
    ],
    ["motion m 30 { combo 9 20 cut on=cut }\nPLAYER", "has the move `cut`", "on=cut", "on=go"],
    [
        "motion m 30 { combo 9 20 cut; combo 10 20 reel }\nPLAYER",
        "takes the same press",
        "10 20",
        "10 25",
    ],
    [
        "motion m 30 { combo 15 20 cut; release 0 9 cut }\nPLAYER",
        "released before it opens",
        "0 9",
        "0 19",
    ],
    ["motion m 30 { release 0 9 reel }\nENEMY", "`release` has no", "ENEMY", "PLAYER"],
    [
        "motion m 30 { release 0 20 cut; release 9 20 reel }\nPLAYER",
        "covers all of its frames",
        "0 20",
        "0 8",
    ],
    ["motion m 30 { become 5 hero }\nENEMY", "`become` has no", "ENEMY", "PLAYER"],
    ["motion m 30 { become 5 actor }\nPLAYER", "only the class `actor` plays", "5 actor", "5 hero"],
    [
        "motion m 30 { refill 5 ammo }\nclass c { move a m }; class d { meter ammo 5 }",
        "`refill` has no",
        "move a m",
        "move a m; meter ammo 5",
    ],
    [
        "motion m 30 { refill 5 ammo from=spare }\nclass c { move a m; meter ammo 5 }; class d { meter spare 5 }",
        "`from` has no",
        "move a m",
        "move a m; meter spare 5",
    ],
    [
        "motion m 30 { cost ammo 1 }\nclass c { move a m }; class d { meter ammo 5 }",
        "`cost` has no",
        "move a m",
        "move a m; meter ammo 5",
    ],
    [
        "motion m 30 { cost ammo 6 }\nclass c { move a m; meter ammo 5 }",
        "costs more `ammo`",
        "ammo 6",
        "ammo 5",
    ],
    [
        "motion m 30 on-wall=reel { travel 0 9 forward=3 }\nPLAYER",
        "only players play",
        "PLAYER",
        "ENEMY",
    ],
    ["motion m 30 on-wall=reel\nENEMY", "does not travel", "reel", "reel { travel 0 9 forward=3 }"],
    [
        "motion m 30 { travel 0 9 forward=3; stretch 0 9 }\nPLAYER",
        "`stretch` has no",
        "PLAYER",
        "ENEMY",
    ],
    [
        "motion m 30 { pose head 0 9 BALL }\nENEMY; enemy e { part head BALL }",
        "has the part `head`",
        "e { part",
        "e { brain play motion=m; part",
    ],
    ["zone z radius=1 damage=1\nmotion m 30", "nothing places it", "m 30", "m 30 { place 20 z }"],
    [
        "zone z radius=1 damage=1\nprojectile p speed=5 on-impact=z; motion m 30",
        "nothing places it",
        "m 30",
        "m 30 { shoot 20 p }",
    ],
    [
        "zone z radius=1 damage=1\nzone y radius=1 damage=1; motion m 30 { place 20 y }",
        "nothing places it",
        "y radius=1",
        "y extends=z",
    ],
    [
        "zone z radius=1 damage=1\nmotion m 30; difficulty hard { motion m }",
        "nothing places it",
        "{ motion m }",
        "{ motion m { place 20 z } }",
    ],
    [
        "zone z radius=1 damage=1 once=yes every=40\nmotion m 30 { place 20 z }",
        "`every` has no",
        "yes",
        "no",
    ],
    [
        "motion m 30 { place 20 z at=\"0 3\" aimed=9 }\nzone z radius=1 damage=1",
        "`at` has no",
        "aimed=9",
        "",
    ],
    [
        "enemy e { resist fire 50 }\nmotion m 30 { ray 15 { damage 1; damage fire 0 } }; ENEMY",
        "deals `fire` damage",
        "fire 0",
        "fire 5",
    ],
    [
        "class c { resist fire 50 }\ndifficulty hard enemy-damage=150",
        "deals `fire` damage",
        "fire",
        "physical",
    ],
    [
        "enemy e { part a { resist fire 50; sphere at=\"0 1 0\" radius=1 } }",
        "deals `fire` damage",
        "fire",
        "physical",
    ],
    [
        "enemy e { react stun reel }\nmotion m 30 { ray 5 damage=1 }; PLAYER",
        "`react` has no",
        "damage=1",
        "reaction=stun",
    ],
    [
        "enemy e { meter daze 5 reaction=stun; react stun reel }\nmotion m 30 { ray 5 damage=1 }; PLAYER",
        "drains `daze`",
        "damage=1",
        "{ drain daze 1 }",
    ],
    [
        "enemy e { meter poise 5 reaction=stun }\nmotion m 30 { ray 5 poise=1 reaction=stun }; PLAYER; enemy f { react stun reel }",
        "has no reaction `stun`",
        "stun }\n",
        "stun; react stun reel }\n",
    ],
    [
        "enemy e { part a BALL; part b severs=yes BALL }",
        "never breaks",
        "severs",
        "health=5 severs",
    ],
    [
        "enemy e { part a BALL; part b health=5 severs=yes broken-damage-taken=5 BALL }",
        "a severed part",
        "yes",
        "no",
    ],
    ["enemy e { part a health=5 damage-taken=0 BALL }", "takes no damage", "=0", "=1"],
    [
        "enemy e { part a BALL; part heart { sphere at=\"0 1.5 0\" radius=0.3 } }",
        "lies inside `a`",
        "part a",
        "part a health=5 severs=yes",
    ],
    [
        "enemy e { brain b; part a BALL }\nbrain b { first { if \"broken(a)\" { wander }; idle } }",
        "that can break",
        "part a",
        "part a health=5",
    ],
    [
        "class traitor faction=enemies\nencounter e { spawn wolf }",
        "`e` wins itself",
        "spawn wolf",
        "spawn wolf; win slain=wolf",
    ],
    [
        "encounter e { spawn pet }\nenemy pet faction=players",
        "`e` wins itself",
        "spawn pet",
        "spawn pet; spawn wolf",
    ],
];

fn sources(case: &str) -> Sources {
    let case = case.replace("PLAYER", "class actor { move go m }").replace("BALL", BALL);
    let case = case.replace("ENEMY", "enemy actor { brain play motion=m }");
    Sources::sketch(&format!("{case}\n{BASE}"))
}

#[test]
fn a_setting_with_no_effect_is_one_warning_at_its_line_until_it_has_one() {
    for [case, words, idle, working] in CASES {
        let checked = check(&sources(case), &Registry::default());
        let said = briefly(&checked.diagnostics);
        assert!(checked.pack.is_some() && said.lines().count() == 1, "{case}\n{said}");
        assert!(said.starts_with("pack.kdl:1:") && said.contains(words), "{case}\n{said}");
        assert_eq!(told(&sources(&case.replacen(idle, working, 1))), "", "{case}");
    }
}

#[test]
fn a_shared_hit_can_give_the_time_of_a_shield_whose_size_its_user_gives() {
    let pack =
        pack("hit ward affects=allies shield-lasts=90; motion m 30 { ray 20 hit=ward shield=5 }");
    let content = at(&pack, "normal");
    assert_eq!(content.hits[content.rays.rows()[0].hit].shield, Some((5, 90)));
}

#[test]
fn a_pack_with_too_many_roles_says_that_it_was_not_searched() {
    let each = |count, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let motions = each(500, &|n| format!("motion m{n} 9\n"));
    let (plays, enemies) = (
        each(500, &|n| format!("play m{n};")),
        each(501, &|n| format!("enemy e{n} {{ brain b }}\n")),
    );
    let said =
        told(&Sources::sketch(&format!("{motions}{enemies}brain b {{ random {{ {plays} }} }}")));
    assert!(said.contains("are not looked for") && !said.contains("error"), "{said}");
}

#[test]
fn bad_input_to_the_settings_of_combat_is_an_error_at_its_place() {
    let text = r#"enemy a solid=maybe
enemy b { part head damage-taken=-1 BALL }
enemy c { part head health=0 on-break=yelp BALL }
enemy d { part head }
enemy e { part head { arc radius=1 } }
enemy f { part head BALL; part head BALL }
enemy g { part tail health=5 severs=yes BALL }
enemy h { react stun }
enemy i { react stun bite }
class j { part head BALL }
zone k damage=1
zone l radius=1 damage=1 every=1 lasts="2h"
zone m radius=1 { grab reel }
projectile n speed=5 on-impact=lava
hit o affects=friends heal=-5 taunt=yes reaction=stnu
motion p 30 { ray 20 damage=1 pellets=0 spread=120 range=-1 }
motion q 30 { ray 20 damage=1 pellets=16 pierce=15 }
motion r 30 { ray 2 damage=1 }
motion s 30 { ray 29 damage=1 }
motion t 30 { place 20 fier }
motion u 30 { pose haed 0 9 BALL }
motion v 30 { pose head 0 9 BALL; pose head 5 40 BALL }
motion w 30 { stretch 0 9 }
motion x 30 { combo 20 40 cut; release 9 9 cut }
motion y 30 { combo 9 20; refill 5 amo; become 5 heor }
motion z 30 on-wall=bite { refill 5 poise from=poise }
class turncoat faction=enemies; motion aa 30 { become 5 turncoat }; class ab { move a aa }
brain ac { if "broken(hed) and has-target" { attack bite angle=200 } }"#;
    insta::assert_snapshot!(briefly(&check(&sources(text), &Registry::default()).diagnostics));
}
