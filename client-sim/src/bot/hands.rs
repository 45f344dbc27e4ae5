//! Carries a move through once it has begun: keeps it aimed, and holds a charge.

use aggro_client::display::Figure;
use aggro_client::input::Controls;
use aggro_client::units::Point;
use aggro_sim::dice::Dice;
use aggro_sim::id::{BodyId, MotionId, PartId};
use aggro_sim::tick::{TICKS_PER_SECOND, Tick};

use super::between;
use super::kit::Delivery;
use super::outlook::Outlook;
use crate::contact::{distance, heading, hurtboxes, plus, raised};

/// The most that a shot strays from its mark each way, in radians: about a degree and a half.
const WOBBLE: f32 = 0.026;
/// Ticks for which a move is faced the way that it was begun.
const SETTLING: u32 = 3;

/// What a move is aimed at: a body, and one of its parts if it has any.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub body: BodyId,
    pub part: Option<PartId>,
}

impl Mark {
    pub fn on(figure: &Figure) -> Mark {
        Mark { body: figure.id, part: None }
    }

    /// The middle of the part, or of whatever the body has left.
    pub fn point(self, sees: &Outlook) -> Option<Point> {
        let figure = sees.figure(self.body)?;
        let all = hurtboxes(figure, sees.build(figure), sees.content);
        Some(all.min_by_key(|(part, _)| *part != self.part)?.1.bounds().0)
    }
}

struct Aimed {
    motion: MotionId,
    delivery: Delivery,
    mark: Mark,
    wobble: [f32; 2],
    /// The frame of a charge at which the button is let go.
    lets_go: f32,
}

#[derive(Default)]
pub(super) struct Hands {
    /// The move that was last begun.
    pub pressed: Option<MotionId>,
    /// The way that that move faces, and until when.
    facing: Option<(f32, Tick)>,
    aimed: Option<Aimed>,
}

impl Hands {
    /// Whether the bot's motion has yet to do what it is for.
    pub fn is_busy(&self, sees: &Outlook) -> bool {
        sees.me.animation.is_some_and(|now| {
            let (motion, frame) = (&sees.content.motions[now.motion], now.frame as u16);
            !motion.releases.is_empty()
                || motion.cues.iter().any(|cue| frame < cue.frame)
                || motion.hitboxes.iter().any(|hitbox| frame < hitbox.frames.last)
        })
    }

    /// Begins a move at `mark`. A charge is mostly held until it is full.
    pub fn begin(
        &mut self,
        (motion, delivery): (MotionId, Delivery),
        mark: Mark,
        sees: &Outlook,
        dice: &mut Dice,
    ) -> Controls {
        let releases = &sees.content.motions[motion].releases;
        let full = releases.iter().map(|release| u32::from(release.frames.first)).max();
        let lets_go = full.map_or(0, |full| match dice.below(4) {
            0 => dice.below(full + 1),
            _ => full + between(dice, (0, 8)),
        });
        let mut stray = || match delivery {
            Delivery::Shot { .. } => {
                WOBBLE * (dice.below(101) + dice.below(101)) as f32 / 100.0 - WOBBLE
            }
            Delivery::Swing { .. } | Delivery::Zone { .. } => 0.0,
        };
        let (wobble, lets_go) = ([stray(), stray()], lets_go as f32);
        self.aimed = Some(Aimed { motion, delivery, mark, wobble, lets_go });
        let face = mark.point(sees).map(|point| heading(sees.me.position, point));
        Controls::new([0.0; 2], face, Some(motion))
    }

    /// Adds to `controls` what the move under way needs of the player.
    pub fn follow_through(&mut self, sees: &Outlook, mut controls: Controls) -> Controls {
        let now = sees.display.tick;
        if let Some(action) = controls.action {
            self.pressed = Some(action);
            self.facing = controls.face.map(|face| (face, now + SETTLING));
            self.aimed.take_if(|aimed| aimed.motion != action);
        } else if let Some((face, _)) = self.facing.filter(|(_, until)| now < *until) {
            controls.face = Some(face);
        } else if sees.me.animation.is_none() {
            self.aimed = None;
        }
        let Some(aimed) = &self.aimed else { return controls };
        let charging = sees.me.animation.filter(|it| it.motion == aimed.motion);
        controls.holding = aimed.lets_go > 0.0
            && (controls.action.is_some() || charging.is_some_and(|it| it.frame < aimed.lets_go));
        if let Some((aim, pitch)) = aimed.direction(sees) {
            let (aim, pitch) = (aim + aimed.wobble[0], pitch + aimed.wobble[1]);
            (controls.face, controls.aim, controls.pitch) = (Some(aim), Some(aim), pitch);
        }
        controls
    }
}

impl Aimed {
    /// The aim and the pitch that reach the mark. A projectile is led, and lobbed against its gravity.
    fn direction(&self, sees: &Outlook) -> Option<(f32, f32)> {
        let (figure, point) = (sees.figure(self.mark.body)?, self.mark.point(sees)?);
        let point = match self.delivery {
            Delivery::Swing { .. } => return None,
            Delivery::Zone { .. } => figure.position,
            Delivery::Shot { speed: None, .. } => point,
            Delivery::Shot { speed: Some(speed), gravity, .. } => {
                let ticks = distance(sees.eye(), point) / speed;
                let lead = figure.velocity.map(|axis| axis * ticks / TICKS_PER_SECOND as f32);
                raised(plus(point, lead), gravity * ticks * ticks / 2.0)
            }
        };
        sees.session.aim_at(self.motion, point)
    }
}
