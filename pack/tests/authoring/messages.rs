//! What each rule tells the author. `INSTA_UPDATE=always cargo test` rewrites the expected text.

use aggro_pack::limits::{MAX_DIAGNOSTICS, MAX_KDL_BYTES};

use super::*;

macro_rules! messages {
    ($($rule:ident: $text:expr;)*) => {$(
        #[test]
        fn $rule() {
            let shown = told(&Sources::sketch($text));
            assert_ne!(shown, "");
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(stringify!($rule), shown);
            });
        }
    )*};
}

messages! {
    common_slips_of_syntax_are_explained: "enemy a corpse=2s speed=1,5 radius=.5
hit b unguardable=true
# a comment
enemy “c”
balance \"tables\\x.csv\" tables/y.csv";
    an_unclosed_block_is_shown_where_it_opens: "enemy a {\n  health 3\nenemy b { health 4 }";
    an_unclosed_quote_is_shown_where_it_opens: "enemy \"a\nenemy b";
    other_syntax_errors_have_a_place: "enemy a\nenemy b health= {\n}";
    a_newer_format_is_refused_alone: "pack format=3\nenemy a hull=3";
    an_unknown_name_gets_the_nearest: "motion fall 30
enemy a helth=3 death=fal
enemey b
enemy c health=$lief { resist ice 5 }
number life 3";
    nothing_is_declared_or_set_twice: "enemy a\nenemy a
enemy b health=1 health=2
enemy c health=1 { health 2 }
enemy d { meter poise 1; meter poise 2 }";
    a_value_has_its_type_unit_and_range: "enemy a health=1.5 speed=\"3s\" corpse=59 radius=big
projectile p speed=1 life=\"11s\" damage=1
projectile q damage=1
motion m
enemy b { health; speed 1 2 }";
    hitboxes_and_windows_last_two_frames_within_their_motion: "motion m 40 {
  hitbox 20 20 damage=1 { arc radius=1 }
  hitbox 30 39 damage=1 { arc radius=1 }
  cancel 5 5
  invulnerable 30 40
  heal 39 5
}";
    a_swing_is_fixed_before_it_lands: "motion m 60 {
  tracking 0 20
  hitbox 20 22 damage=1 { arc radius=1 }
  hitbox 24 26 group=g damage=1 { arc radius=1 }
  tracking 30 35
  hitbox 40 42 group=g { arc radius=1 }
}";
    only_a_player_attacks_without_a_wind_up: "projectile p speed=9 damage=1
motion jab 30 { hitbox 9 12 damage=1 { arc radius=1 } }
motion snipe 30 { shoot 2 p }
motion quick 30 { shoot 2 p }
class c { move strike quick }";
    stagger_and_death_neither_attack_nor_begin_invulnerable: "motion burst 30 { hitbox 12 14 damage=1 { arc radius=1 } }
motion roll 30 { invulnerable 0 9 }
enemy a stagger=roll death=burst";
    only_an_enemys_hitbox_grabs: "motion hold 30
motion seize 30 { hitbox 12 14 grab=hold { arc radius=1 } }
projectile net speed=5 grab=hold
class c { move strike seize }";
    a_hitbox_has_one_sort_of_shape_and_a_group_one_hit: "motion m 90 {
  hitbox 10 12 damage=1
  hitbox 20 22 damage=1 { arc radius=1; sphere at=\"0 1\" radius=1 }
  hitbox 30 32 damage=1 { arc radius=1 frame=31; arc radius=2 frame=30 }
  hitbox 40 42 group=g damage=1 { arc radius=1 }
  hitbox 44 46 group=g damage=2 { arc radius=1 }
  travel 80 90 forward=1
}";
    a_hitbox_that_does_nothing_is_a_warning: "motion m 30 { hitbox 12 14 { arc radius=1 } }";
    extends_needs_a_parent_and_no_circle: "enemy a extends=a
enemy b extends=grunt
enemy c
enemy d extends=c { remove meter poise }";
    an_override_names_something_that_exists: "enemy grunt
difficulty hard {
  enemy grnt health=5
  enemy grunt health=0
  level arena size=5
  swap enemy grunt
  swap file \"a.csv\" \"pack.kdl\"
}";
    an_encounter_has_a_limit_on_enemies: "enemy a\nencounter e { spawn a count=16000; spawn a count=385 }";
    an_authors_text_cannot_steer_the_terminal: "enemy a death=\"\\u{1b}[2J\" // \u{1b}[31m";
}

fn only_message(text: &str) -> String {
    let sources = Sources::default().with("pack.kdl", text);
    let found = check(&sources, &Registry::default()).diagnostics;
    assert_eq!(found.all().len(), 1, "{found}");
    found.all()[0].message.clone()
}

#[test]
fn what_is_too_large_or_too_deep_is_refused_before_it_is_parsed() {
    assert_eq!(only_message(&" ".repeat(MAX_KDL_BYTES + 1)), "a KDL file may be at most 2 MiB");
    assert_eq!(only_message(&"a {".repeat(100_000)), "blocks may nest at most 48 deep");
    assert_eq!(only_message(&"/*".repeat(100_000)), "this comment is never closed");
    assert_eq!(only_message(&"/- ".repeat(100_000)), "`/-` has nothing here to comment out");
    assert_eq!(only_message(""), "there is no `pack` line here");
}

#[test]
fn the_deepest_nesting_is_parsed_even_with_a_fault_at_the_bottom() {
    let nest = |open: &str, core| format!("{}{core}{}", open.repeat(48), "}".repeat(48));
    assert_eq!(only_message(&nest("faction a {", "b")), "there is no `pack` line here");
    assert_eq!(only_message(&nest("/- a {", "b")), "there is no `pack` line here");
    assert_eq!(only_message(&nest("faction a /-{", "b")), "there is no `pack` line here");
    assert_eq!(only_message(&nest("a {", "b = 1")), "this `=` follows no key");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let sources = Sources::sketch(&"nonsense\n".repeat(1000));
    let found = check(&sources, &Registry::default()).diagnostics;
    assert_eq!(found.all().len(), MAX_DIAGNOSTICS + 1);
}

#[test]
fn a_few_lines_cannot_expand_without_bound() {
    let heirs = (0..2000).map(|n| format!("motion m{n} extends=m\n")).collect::<String>();
    let text = format!("motion m 3600 {{ travel 0 3599 forward=1 }}\n{heirs}");
    assert!(told(&Sources::sketch(&text)).contains("the pack expands to more than"));
}
