//! The built-in words that no game and no pack can take for its own.
//!
//! They are those of the first release, and the list never grows. A word that a later release adds may
//! already be some game's node, or some pack's subtree, condition or variable, and gives way to that.

const RESERVED: &str = "\
    add aim ally-distance ally-health ally-near angle any approach-ally attack attack-lands-in \
    attacked attacker can-attack case chance chase cooldown dead delegate distance dodge emit \
    exit explode face farthest-player fetch first gate-closed go-home go-to guard handling \
    has-modifier has-target health health-points hears height home-distance idle if in-area \
    item-distance item-near line-of-sight machine meter nearest-ally nearest-item nearest-player \
    on-enter on-exit once otherwise phase phases pick play players-near power-up random reactive \
    retreat row seen-player sees sequence set shoot since-hurt spawn state steps strafe switch \
    table target target-health target-in-area target-on-ground threat throw to todo top-threat \
    trigger use use-gimmick var wall-distance wander weakest-player while";

pub fn is_reserved(word: &str) -> bool {
    RESERVED.split(' ').any(|reserved| reserved == word)
}
