//! What the player's strikes touch on their screen, for the server to check.

use aggro_protocol::uplink::MAX_TOUCHES;
use aggro_sim::content::{Content, WindowKind};
use aggro_sim::hit::{Outcome, Verdict};
use aggro_sim::hurtbox::{Hurtboxes, Impact};
use aggro_sim::id::BodyId;
use aggro_sim::math::{Angle, Len};
use aggro_sim::pack::Stage;
use aggro_sim::timeline::{Event, Timeline, Touch};

use crate::display::{Display, Figure};
use crate::predictions::{PATIENCE, Predictions};
use crate::units::metres;

/// More metres than any rounding of a position or a shape comes to.
const ROUNDING: f32 = 0.1;

/// The touches of one tick. Each tick reuses the lists.
#[derive(Default)]
pub(crate) struct Touches {
    found: Vec<(Touch, Impact)>,
    claims: Vec<Touch>,
}

/// Whether a body is displayed just as the timeline has it, which then needs no word on it.
fn is_exact(id: BodyId, shown: &Hurtboxes, timeline: &Timeline) -> bool {
    id.enemy().and_then(|enemy| timeline.agents().get(enemy)).is_some_and(|agent| {
        agent.body.position().within(shown.feet, Len::mm(1))
            && agent.body.facing.apart(shown.facing) <= Angle(1)
    })
}

/// Whether a body lies wholly to one side of a span of x. Parts can be posed anywhere.
fn is_aside(figure: &Figure, (least, greatest): (Len, Len), content: &Content) -> bool {
    figure.stance().build(content).is_some_and(|build| {
        let (x, girth) = (figure.position[0], metres(build.radius) + ROUNDING);
        (x + girth < metres(least) || x - girth > metres(greatest)) && build.parts.is_empty()
    })
}

impl Touches {
    /// Tests the strikes of a step that has begun against every body as it is displayed, and gives the
    /// touches that the timeline cannot judge. Besides others' enemies and other players, those are on
    /// ghosts, and on the player's own enemies while a handoff is blended away.
    pub fn find(
        &mut self,
        timeline: &Timeline,
        display: &Display,
        stage: &Stage,
        predictions: &Predictions,
    ) -> &[Touch] {
        let (content, strikes) = (stage.content(), timeline.strikes());
        self.found.clear();
        // A shot is gone by the next tick, and a swing can claim the rest then.
        let swings = strikes.iter().filter(|strike| !strike.is_shot());
        for strike in strikes.iter().filter(|strike| strike.is_shot()).chain(swings) {
            let is_aid = content.hits[strike.blow.hit].is_aid();
            let figures = display.enemies.iter().chain(display.players.iter().filter(|_| is_aid));
            let span = strike.shape.span_x();
            let bodies = (figures.filter(|it| it.health > 0 && !is_aside(it, span, content)))
                .filter_map(|figure| Some((figure.id, figure.stance().hurtboxes(content)?)))
                .filter(|(id, shown)| !is_exact(*id, shown, timeline));
            let before = self.found.len();
            strike.find_touches(bodies, timeline.ground(stage), &mut self.found);
            for index in (before..self.found.len()).rev() {
                let (touch, _) = self.found[index];
                let is_twin =
                    |(other, _): &(Touch, _)| other.is_by(strike) && other.body == touch.body;
                let is_spent = predictions.is_spent(strike.blow.attack, touch.body)
                    || self.found[..before].iter().any(is_twin);
                #[cfg(aggro_faults)]
                let is_spent = is_spent
                    || display
                        .figure(touch.body)
                        .and_then(|it| it.stance().hurtboxes(content))
                        .is_some_and(|it| {
                            let case = (strike.blow.attack, touch.body);
                            aggro_sim::faults::hushes(
                                case,
                                strike.shape,
                                it.cylinder(),
                                evades(&it),
                            )
                        });
                if is_spent {
                    self.found.remove(index);
                }
            }
        }
        self.found.truncate(MAX_TOUCHES);
        self.claims.clear();
        self.claims.extend(self.found.iter().map(|(touch, _)| *touch));
        &self.claims
    }

    /// Predicts the hit of each touch that the finished step's `events` pass on to the server.
    pub fn predict(
        &self,
        events: &[Event],
        display: &Display,
        stage: &Stage,
        predictions: &mut Predictions,
    ) {
        let content = stage.content();
        for event in events {
            let Event::Touched(strike, body, part) = *event else { continue };
            let (attack, hit) = (strike.blow.attack, strike.blow.hit);
            if content.hits[hit].is_aid() {
                predictions.spend(attack, body);
                continue;
            }
            let shown = display.figure(body).and_then(|it| it.stance().hurtboxes(content));
            let outcome =
                if shown.is_some_and(|it| evades(&it)) { Outcome::Evaded } else { Outcome::Hit };
            let found = self.found.iter().find(|(it, _)| it.is_by(&strike) && it.body == body);
            let at = found.map(|(_, impact)| impact.at.into());
            let verdict = Verdict { part, at, ..Verdict::new(attack, hit, outcome) };
            predictions.predict(body, verdict, display.tick + PATIENCE);
        }
    }
}

fn evades(body: &Hurtboxes) -> bool {
    body.motion.is_some_and(|(motion, frame)| motion.is_open(WindowKind::Invulnerable, frame))
}
