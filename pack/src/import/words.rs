//! What artists' names for bones and clips usually mean.

/// The longest name that is drafted, which leaves room for a number after it.
const MAX_SLUG: usize = aggro_sim::content::MAX_NAME_BYTES - 5;

/// The words of a name in lower case. They end at punctuation, and where a capital or a number begins.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (vec![String::new()], ' ');
    for letter in name.chars().take(256) {
        let is_new = letter.is_uppercase() && last.is_lowercase()
            || letter.is_numeric() && last.is_alphabetic();
        if is_new || !letter.is_alphanumeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
        last = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// A name that a pack can use without quotes, or `otherwise` if nothing is left of it.
pub fn slug(name: &str, otherwise: &str) -> String {
    let slug = words(name).join("-");
    let slug = slug[..slug.floor_char_boundary(MAX_SLUG)].trim_end_matches('-');
    if matches!(slug, "" | "none") { otherwise } else { slug }.to_owned()
}

/// Whether a word of `name` is one of `known`, or begins with one that ends in `*`.
pub fn says(name: &str, known: &str) -> bool {
    let is_known = |word: &String| {
        known
            .split(' ')
            .any(|it| it.strip_suffix('*').map_or(word == it, |stem| word.starts_with(stem)))
    };
    words(name).iter().any(is_known)
}

pub const WEAPON: &str =
    "weapon* sword* blade* axe* hammer* spear* club mace staff dagger* knife scythe katana";
/// What is carried, and does not strike.
pub const CARRIED: &str =
    "shield* bow crossbow gun rifle pistol quiver offhand handslot prop cape cloak";

pub const ATTACK: &str = "attack* atk slash* chop* slice* stab* swing* strike* punch* kick* bite smash* slam* sweep* \
    combo* hammer* claw* thrust* cleave* pound* stomp* lunge* swipe* whirl*";
/// What a clip is about if it is no swing, however fast it moves.
pub const HARMLESS: &str = "idle* walk* run* sprint* strafe* death die dying dead hit hurt stagger* stun* dodge* roll* \
    jump* fall* land* sit lie pose cheer* roar* taunt* shoot* throw* cast* spell* ranged aim* reload* interact \
    pick* use drink* turn* fly* loop spawn* block* guard* parry revive*";
/// A clip that a game plays between motions.
pub const BETWEEN: &str = "idle* walk* run* sprint* strafe* pose loop";
pub const STAGGER: &str = "stagger* hit hurt flinch* damage*";
pub const DEATH: &str = "death die dying";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_however_it_is_cased() {
        assert_eq!(words("mixamorig:LeftUpLeg"), ["mixamorig", "left", "up", "leg"]);
        assert_eq!(slug("1H_Melee Attack02", ""), "1h-melee-attack-02");
        assert_eq!(slug("\n\"{", "clip"), "clip");
        assert!(says("Dodge_Left", HARMLESS) && !says("Hitman", STAGGER));
    }
}
