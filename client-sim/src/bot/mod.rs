//! A player who knows only the display and the pack. It fights with whatever moves its class has,
//! looks after its allies, and answers an attack after a human reaction time, often at the last moment
//! and sometimes too late.

mod defence;
mod footwork;
mod hands;
mod hunt;
mod kit;
mod outlook;
mod support;
mod threat;

use aggro_client::Session;
use aggro_client::input::Controls;
use aggro_sim::dice::Dice;

use self::defence::Defence;
use self::footwork::Footwork;
use self::hands::Hands;
use self::hunt::Hunt;
use self::kit::Kit;
use self::outlook::Outlook;
use self::support::Support;

pub struct Bot {
    dice: Dice,
    kit: Kit,
    defence: Defence,
    support: Support,
    hunt: Hunt,
    hands: Hands,
    feet: Footwork,
}

/// What a bot acts with.
struct Limbs<'a> {
    dice: &'a mut Dice,
    hands: &'a mut Hands,
    feet: &'a mut Footwork,
}

fn between(dice: &mut Dice, (low, high): (u32, u32)) -> u32 {
    low + dice.below(high - low + 1)
}

impl Bot {
    pub fn new(seed: u64) -> Bot {
        let (kit, defence, support, hunt, hands, feet) = Default::default();
        Bot { dice: Dice::new(seed), kit, defence, support, hunt, hands, feet }
    }

    /// What to do at the tick after the one displayed.
    pub fn decide(&mut self, session: &Session) -> Controls {
        let Bot { dice, kit, defence, support, hunt, hands, feet } = self;
        let Some(sees) = Outlook::of(session, kit) else { return Controls::default() };
        let (answer, danger) = defence.answer(&sees, dice);
        let controls = answer.unwrap_or_else(|| {
            let is_free = !danger && !hands.is_busy(&sees);
            let limbs = &mut Limbs { dice, hands, feet };
            let controls = support.help(&sees, is_free, limbs);
            let controls = controls.unwrap_or_else(|| hunt.pursue(&sees, danger, limbs));
            footwork::mind_the_floor(&sees, controls)
        });
        hands.follow_through(&sees, controls)
    }
}
