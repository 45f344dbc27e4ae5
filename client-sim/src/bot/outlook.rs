//! One tick's display, with the questions that a player asks of it.

use aggro_client::Session;
use aggro_client::display::{Avatar, Display, Figure};
use aggro_client::units::{self, Point};
use aggro_sim::content::{Build, Content};
use aggro_sim::id::{BodyId, ClassId, KindId, MeterId, MotionId};

use super::kit::Kit;
use crate::contact::{ground_distance, raised};

/// How high above its feet a bot looks from, in metres.
const EYE: f32 = 1.4;

pub(super) struct Outlook<'a> {
    pub session: &'a Session,
    pub display: &'a Display,
    pub content: &'a Content,
    pub me: &'a Figure,
    pub kit: &'a Kit,
    avatar: &'a Avatar,
}

impl<'a> Outlook<'a> {
    /// What a living player sees. `kit` is brought up to date with their class.
    pub fn of(session: &'a Session, kit: &'a mut Kit) -> Option<Outlook<'a>> {
        let (display, content) = (session.latest(), session.stage().content());
        let avatar = display.me.as_ref().filter(|me| me.figure.health > 0)?;
        let class = ClassId(avatar.figure.kind as u8);
        if kit.class != Some(class) {
            *kit = Kit::of(class, content);
        }
        Some(Outlook { session, display, content, me: &avatar.figure, kit, avatar })
    }

    pub fn build(&self, figure: &Figure) -> &'a Build {
        match figure.id {
            BodyId::Enemy(_) => &self.content.kinds[KindId(figure.kind)].build,
            BodyId::Player(_) => &self.content.classes[ClassId(figure.kind as u8)].build,
        }
    }

    pub fn is_foe(&self, figure: &Figure) -> bool {
        self.build(figure).faction != self.build(self.me).faction
    }

    pub fn living_foes(&self) -> impl Iterator<Item = &'a Figure> {
        self.display.enemies.iter().filter(|enemy| enemy.health > 0 && self.is_foe(enemy))
    }

    /// The other players of the bot's side who are present, living or dead.
    pub fn allies(&self) -> impl Iterator<Item = &'a Figure> {
        self.display.players.iter().filter(|it| it.master.is_some() && !self.is_foe(it))
    }

    /// Any displayed body, the bot's own included.
    pub fn figure(&self, id: BodyId) -> Option<&'a Figure> {
        if id == self.me.id { Some(self.me) } else { self.display.figure(id) }
    }

    pub fn distance(&self, to: Point) -> f32 {
        ground_distance(self.me.position, to)
    }

    pub fn eye(&self) -> Point {
        raised(self.me.position, EYE)
    }

    pub fn has_line_to(&self, point: Point) -> bool {
        let (level, gates) = (self.session.stage().level(), self.display.gates);
        level.sees(units::vector(self.eye()), units::vector(point), gates)
    }

    pub fn points(&self, meter: MeterId) -> i32 {
        let mut meters = self.avatar.meters.iter().flatten();
        meters.find(|(id, _)| *id == meter).map_or(0, |(_, points)| *points)
    }

    /// Whether the bot could pay for a move so many `times` over.
    pub fn affords(&self, motion: MotionId, times: i32) -> bool {
        let motion = &self.content.motions[motion];
        let released = motion.releases.iter().map(|release| &self.content.motions[release.next]);
        let mut costs = released.chain([motion]).flat_map(|motion| &motion.costs);
        costs.all(|(meter, cost)| {
            let size = self.build(self.me).meters.iter().find(|it| it.id == *meter);
            self.points(*meter) >= (cost * times).min(size.map_or(0, |it| it.max)).max(*cost)
        })
    }

    pub fn can_begin(&self, motion: MotionId) -> bool {
        self.session.can_begin(motion) && self.affords(motion, 1)
    }
}
