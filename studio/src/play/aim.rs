//! What a pointer on a map seen from above aims at, in three dimensions.

use aggro_client::Session;
use aggro_client::display::Figure;
use aggro_client::units::{self, Point, metres, point};
use aggro_sim::content::{Content, CueKind};
use aggro_sim::id::MotionId;
use aggro_sim::math::{Len, Vec3};
use serde::Serialize;

/// How far beside a body the pointer still aims at it, in metres.
const SLACK: f32 = 0.3;

/// A place on a body that the pointer is over.
#[derive(Clone, Serialize)]
pub struct Mark {
    at: Point,
    /// The name of the part, if the body has parts.
    part: Option<String>,
}

/// The middle of each part of a figure where it passes the pointer, or else that of its cylinder,
/// with its radius.
fn marks(figure: &Figure, pointer: Vec3, content: &Content) -> Vec<(Mark, Len)> {
    let Some(body) = figure.stance().hurtboxes(content) else { return Vec::new() };
    if body.build.parts.is_empty() {
        return vec![(Mark { at: point(body.cylinder().centre()), part: None }, body.build.radius)];
    }
    let on_part = body.parts().map(|(id, shape)| {
        let (from, to, radius) = shape.rod();
        let at = point(from.lerp(to, pointer.share_along(from.flat(), to.flat())));
        (Mark { at, part: Some(content.parts[id].clone()) }, radius)
    });
    on_part.collect()
}

/// The living body under `pointer`, which is x and z. Of several parts it is the one whose middle
/// is nearest.
pub fn mark(session: &Session, [x, z]: [f32; 2]) -> Option<Mark> {
    let (display, content) = (session.latest(), session.stage().content());
    let living = display.enemies.iter().chain(&display.players).filter(|it| it.health > 0);
    let off = |mark: &Mark| (mark.at[0] - x).hypot(mark.at[2] - z);
    living
        .flat_map(|figure| marks(figure, units::vector([x, 0.0, z]), content))
        .filter(|(mark, radius)| off(mark) <= metres(*radius) + SLACK)
        .map(|(mark, _)| mark)
        .min_by(|a, b| off(a).total_cmp(&off(b)))
}

/// The aim and the pitch for a move, if it has any use for them. A shot goes at `mark`, or else level
/// toward the pointer. A zone that is aimed goes to the floor there.
pub fn of(
    session: &Session,
    action: MotionId,
    [x, z]: [f32; 2],
    mark: Option<&Mark>,
) -> Option<(f32, f32)> {
    let (stage, me) = (session.stage(), session.latest().me.as_ref()?);
    let motions = &stage.content().motions;
    let played = [action].into_iter().chain(motions[action].follow_ups());
    let cue = played.flat_map(|it| &motions[it].cues).find(|cue| cue.kind.launches())?;
    let beside = [x, me.figure.position[1], z];
    match (cue.kind, mark) {
        (CueKind::Zone { .. }, _) => {
            session.aim_at(action, point(stage.level().nearest(units::vector(beside)).position))
        }
        (_, Some(mark)) => session.aim_at(action, mark.at),
        (_, None) => session.aim_at(action, beside).map(|(aim, _)| (aim, 0.0)),
    }
}
