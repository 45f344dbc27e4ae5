//! What one picture shows: which attacks touch whom, and how the player stands against each.

use aggro_client::display::{Animation, Display, Figure, Missile, Source};
use aggro_client::event::{Attack, Outcome, Part};
use aggro_client::units::{Point, metres, turn};
use aggro_sim::content::{Build, Content, Hit, WindowKind};
use aggro_sim::id::{ClassId, KindId};
use aggro_sim::shape::Shape;

use crate::contact::{Target, heading};

/// An overlap of less than this, in metres, may be a touch or a miss. The simulation calls one under
/// 1 mm a miss, so that its rounding never makes a hit that the screen did not show.
pub(super) const GRAZE: f32 = 0.002;
/// How far either side of their facing a player is sure to guard or parry: 80°, less four of the
/// simulation's steps of angle for its rounding.
const FRONT: f32 = (80.0 - 4.0 * 360.0 / 65_536.0) * std::f32::consts::PI / 180.0;

/// The best that the player's motion does against one attack, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defence {
    Open,
    Guard,
    Parry,
    IFrames,
}

impl Defence {
    pub fn allows(self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Hit => self == Defence::Open,
            Outcome::Guarded => self <= Defence::Guard,
            Outcome::Evaded | Outcome::Parried | Outcome::Missed => true,
        }
    }
}

/// A live hitbox or a shot, as displayed.
#[derive(Clone, Copy)]
pub(super) struct Weapon<'a> {
    pub attack: Attack,
    /// The figure that swings a hitbox. A shot has none.
    pub wielder: Option<&'a Figure>,
    hit: &'a Hit,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Hitbox { shape: Shape, origin: Point, facing: f32, parryable: bool },
    Shot { from: Point, to: Point, radius: f32, heading: f32 },
}

impl Weapon<'_> {
    /// Whether the weapon reaches `depth` metres into `body`.
    pub fn enters(&self, body: Target, depth: f32) -> bool {
        body.shrunk(depth).is_some_and(|core| match self.form {
            Form::Hitbox { shape, origin, facing, .. } => core.meets(shape, origin, facing),
            Form::Shot { from, to, radius, .. } => core.meets_capsule(from, to, radius),
        })
    }
}

pub(super) struct Sight<'a> {
    pub me: &'a Figure,
    pub content: &'a Content,
    display: &'a Display,
    build: &'a Build,
}

impl<'a> Sight<'a> {
    /// What `display` shows, once play has started.
    pub fn of(display: &'a Display, content: &'a Content) -> Option<Sight<'a>> {
        let me = &display.me.as_ref()?.figure;
        Some(Sight { me, content, display, build: &content.classes[ClassId(me.kind as u8)].build })
    }

    pub fn is_alive(&self) -> bool {
        self.me.health > 0
    }

    pub fn my_body(&self) -> Target {
        Target::of(self.me.position, self.build)
    }

    /// The enemies of other factions than the player's, each with its body.
    pub fn foes(&self) -> impl Iterator<Item = (&'a Figure, Target)> {
        self.display.enemies.iter().filter_map(|enemy| {
            let build = &self.content.kinds[KindId(enemy.kind)].build;
            (build.faction != self.build.faction)
                .then(|| (enemy, Target::of(enemy.position, build)))
        })
    }

    fn hitboxes(&self, figure: &'a Figure) -> impl Iterator<Item = Weapon<'a>> {
        figure.animation.into_iter().flat_map(move |now| {
            let (motion, frame) = (&self.content.motions[now.motion], now.frame as u16);
            motion.shapes_at(frame).map(move |(group, shape)| {
                let parryable = motion.is_open(WindowKind::Parryable, frame);
                Weapon {
                    attack: Attack { by: figure.id, start: now.start, part: Part::Group(group) },
                    wielder: Some(figure),
                    hit: &self.content.hits[motion.groups[usize::from(group)]],
                    form: Form::Hitbox {
                        shape,
                        origin: figure.position,
                        facing: figure.facing,
                        parryable,
                    },
                }
            })
        })
    }

    fn shot(&self, shot: &Missile) -> Weapon<'a> {
        let (data, Missile { attack, from, heading, .. }) =
            (&self.content.projectiles[shot.projectile], *shot);
        let form = Form::Shot { from, to: shot.position, radius: metres(data.radius), heading };
        Weapon { attack, wielder: None, hit: &self.content.hits[data.hit], form }
    }

    /// Everything on screen that can hurt the player. A grab takes only its enemy's master.
    pub fn threats(&self) -> impl Iterator<Item = Weapon<'a>> {
        let moving = self.foes().filter(|(enemy, _)| enemy.animation.is_some());
        let swings = moving.flat_map(|(enemy, _)| {
            self.hitboxes(enemy).filter(|it| it.hit.grab.is_none() || enemy.source == Source::Own)
        });
        swings.chain(self.display.shots.iter().filter(|shot| shot.hostile).map(|it| self.shot(it)))
    }

    /// The player's own live hitboxes and shots.
    pub fn my_weapons(&self) -> impl Iterator<Item = Weapon<'a>> {
        let shots = self.display.shots.iter().filter(|shot| shot.attack.by == self.me.id);
        self.hitboxes(self.me).chain(shots.map(|it| self.shot(it)))
    }

    fn windows(&self, animation: Option<Animation>) -> impl Iterator<Item = WindowKind> {
        let open = |now: Animation| self.content.motions[now.motion].windows_at(now.frame as u16);
        animation.into_iter().flat_map(open)
    }

    pub fn is_invulnerable(&self, figure: &Figure) -> bool {
        self.windows(figure.animation).any(|window| window == WindowKind::Invulnerable)
    }

    /// How the player is shown to stand against `weapon`.
    pub fn defence(&self, weapon: &Weapon) -> Defence {
        let (bearing, parryable) = match weapon.form {
            Form::Hitbox { origin, parryable, .. } => {
                (heading(self.me.position, origin), parryable)
            }
            Form::Shot { heading, .. } => (heading + std::f32::consts::PI, false),
        };
        let is_faced = turn(self.me.facing, bearing).abs() <= FRONT;
        let guardable = !weapon.hit.unguardable && weapon.hit.grab.is_none();
        let defences = self.windows(self.me.animation).map(|window| match window {
            WindowKind::Invulnerable => Defence::IFrames,
            WindowKind::Parry if is_faced && parryable => Defence::Parry,
            WindowKind::Guard { .. } if is_faced && guardable => Defence::Guard,
            _ => Defence::Open,
        });
        defences.max().unwrap_or(Defence::Open)
    }
}
