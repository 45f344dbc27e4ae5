//! Healing, shielding and raising allies, and a draught for oneself.

use aggro_client::display::Figure;
use aggro_client::input::Controls;
use aggro_sim::tick::Tick;

use super::hands::Mark;
use super::kit::{Delivery, Move, Purpose};
use super::outlook::Outlook;
use super::{Limbs, between};

/// Ticks from one act of aid until the next, by which time the first shows.
const REST: (u32, u32) = (70, 130);
/// The shares of its health under which a body is worth a healing circle, a heal and a draught.
const SCRATCHED: f32 = 0.85;
const WOUNDED: f32 = 0.65;
const DESPERATE: f32 = 0.45;
/// Aid that heals nothing is given only by a bot who could pay for it this many times.
const PLENTY: i32 = 5;

#[derive(Default)]
pub(super) struct Support {
    rests_until: Tick,
}

fn share(figure: &Figure) -> f32 {
    figure.health as f32 / figure.max_health.max(1) as f32
}

impl Support {
    /// What to do for the ally who most needs it, if anyone does and the bot can help.
    pub fn help(&mut self, sees: &Outlook, is_free: bool, limbs: &mut Limbs) -> Option<Controls> {
        if sees.display.tick < self.rests_until {
            return None;
        }
        let needs = sees.kit.moves.iter().filter_map(|it| Some((*it, patient(*it, sees)?)));
        let (chosen, (patient, range)) =
            needs.min_by(|(_, a), (_, b)| share(a.0).total_cmp(&share(b.0)))?;
        let mark = Mark::on(patient);
        if patient.id != sees.me.id
            && (sees.distance(patient.position) > range || !sees.has_line_to(mark.point(sees)?))
        {
            return Some(Controls::new(limbs.feet.toward(patient.position, sees)?, None, None));
        }
        if !is_free || !sees.can_begin(chosen.motion) {
            return Some(Controls::default());
        }
        self.rests_until = sees.display.tick + between(limbs.dice, REST);
        Some(match chosen.purpose {
            Purpose::Aid(delivery, _) => {
                limbs.hands.begin((chosen.motion, delivery), mark, sees, limbs.dice)
            }
            _ => Controls::new([0.0; 2], None, Some(chosen.motion)),
        })
    }
}

/// Whom a move would help, and from how far away.
fn patient<'a>(it: Move, sees: &Outlook<'a>) -> Option<(&'a Figure, f32)> {
    let living = |delivery| {
        let me = Some(sees.me).filter(|_| !matches!(delivery, Delivery::Shot { .. }));
        sees.allies().filter(|ally| ally.health > 0).chain(me)
    };
    let weakest = |a: &&Figure, b: &&Figure| share(a).total_cmp(&share(b));
    let found = match it.purpose {
        Purpose::Drink if share(sees.me) < DESPERATE => (sees.me, 0.0),
        Purpose::Revive { radius } => (sees.allies().find(|ally| ally.health <= 0)?, radius),
        Purpose::Aid(delivery @ Delivery::Zone { .. }, _) => {
            let has_one = sees.display.zones.iter().any(|field| {
                field.attack.by == sees.me.id
                    && sees.content.hits[sees.content.zones[field.zone].hit].is_aid()
            });
            let scratched =
                |ally: &&Figure| !has_one && (WOUNDED..SCRATCHED).contains(&share(ally));
            let has_better = sees.kit.moves.iter().any(|other| {
                other.motion != it.motion && matches!(other.purpose, Purpose::Aid(_, 1..))
            });
            let wanted = |ally: &&Figure| match has_better {
                true => scratched(ally) && sees.affords(it.motion, 2),
                false => !has_one && share(ally) < SCRATCHED,
            };
            (living(delivery).filter(wanted).min_by(weakest)?, delivery.range())
        }
        Purpose::Aid(delivery, 1..) => {
            let wounded = living(delivery).filter(|ally| share(ally) < WOUNDED);
            (wounded.min_by(weakest)?, delivery.range())
        }
        Purpose::Aid(delivery, _) if sees.affords(it.motion, PLENTY) => {
            let is_hunted = |ally: &&Figure| {
                ally.shield == 0
                    && sees
                        .living_foes()
                        .any(|foe| foe.target == Some(ally.id) && foe.animation.is_some())
            };
            (living(delivery).find(is_hunted)?, delivery.range())
        }
        _ => return None,
    };
    sees.affords(it.motion, 1).then_some((found.0, found.1 * 0.7))
}
