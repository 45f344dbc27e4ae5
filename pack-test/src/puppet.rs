//! A scripted player: what their cues have them do at each tick.

use aggro_pack::script::{Cue, Deed, Mark, TestPlayer};
use aggro_room::ScriptedRoom;
use aggro_sim::agent::Agent;
use aggro_sim::content::{CueKind, Motion};
use aggro_sim::controller::Intent;
use aggro_sim::hurtbox::Hurtboxes;
use aggro_sim::id::{BodyId, PartId, PlayerId};
use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::player::PlayerInput;
use aggro_sim::route::{Route, Walker};
use aggro_sim::tick::Tick;
use aggro_sim::{aim, solid};

pub struct Puppet<'a> {
    pub id: PlayerId,
    cues: &'a [Cue],
    /// The facing to take in the first tick, however far the turn.
    facing: Option<Angle>,
    /// Where the script has sent the player, and the way there.
    errand: Option<&'a Deed>,
    route: Route,
    aim: Option<(Mark, Option<Pitch>)>,
    /// The tick at which the player lets go of their latest button.
    lets_go: Tick,
}

/// A move that a player was cued to begin.
pub struct Attempt<'a> {
    pub player: PlayerId,
    pub name: &'a str,
    /// Whether they could. With `None`, their class has no such move.
    pub began: Option<bool>,
}

fn living(room: &ScriptedRoom) -> impl Iterator<Item = &Agent> {
    let all = room.room().agent_sets().flat_map(|(_, agents)| agents.iter());
    all.map(|(agent, _)| agent).filter(|enemy| enemy.body.is_alive())
}

/// The middle of a part. Of a whole body, it is that of the part nearest to the body's own.
fn middle(body: Hurtboxes, part: Option<PartId>) -> Option<Vec3> {
    let centre = body.cylinder().centre();
    let parts = body.parts().filter(|(id, _)| part.is_none_or(|part| part == *id));
    let middles = parts.map(|(_, shape)| {
        let (from, to, _) = shape.rod();
        from + (to - from).map(|axis| axis / 2)
    });
    middles.min_by_key(|at| at.distance(centre)).or(part.is_none().then_some(centre))
}

impl<'a> Puppet<'a> {
    pub fn new(id: PlayerId, player: &'a TestPlayer) -> Puppet<'a> {
        Puppet {
            id,
            cues: &player.cues,
            facing: player.facing,
            errand: None,
            route: Route::default(),
            aim: None,
            lets_go: Tick(0),
        }
    }

    /// Takes up the cues that are due, and gives the move that they press, with its hold.
    fn take_cues(&mut self, room: &mut ScriptedRoom, now: Tick) -> Option<(&'a str, u32)> {
        let mut pressed = None;
        for cue in self.cues {
            let since = now.0.checked_sub(cue.tick);
            match &cue.deed {
                _ if !since.is_some_and(|since| since.is_multiple_of(cue.every.unwrap_or(0))) => {}
                Deed::Begin { name, hold } => pressed = Some((name.as_str(), *hold)),
                Deed::Aim(mark, pitch) => self.aim = Some((*mark, *pitch)),
                Deed::Order(order) => room.order(self.id, *order),
                errand @ (Deed::Walk(_) | Deed::Follow(_)) => self.errand = Some(errand),
            }
        }
        pressed
    }

    /// The point that the player aims at. There is none once its body is dead, or its part severed.
    fn mark(
        &self,
        room: &ScriptedRoom,
        nearest: Option<&Agent>,
        motion: Option<&Motion>,
    ) -> Option<Vec3> {
        let (body, part) = match self.aim?.0 {
            Mark::Point(point) => return Some(point),
            Mark::Body(body, part) => (body.or(nearest.map(|it| BodyId::Enemy(it.id)))?, part),
        };
        let body = room.seen(self.id, body)?;
        // A zone goes where the aim meets the level, so it is aimed at the feet.
        let is_aimed_zone = |kind| matches!(kind, CueKind::Zone { aimed: Some(_), .. });
        let places =
            motion.is_some_and(|motion| motion.cues.iter().any(|cue| is_aimed_zone(cue.kind)));
        if places { Some(body.feet) } else { middle(body, part) }
    }

    /// The player's input at `now`. Unless they are walking, they face their mark or the nearest enemy.
    pub fn act(
        &mut self,
        room: &mut ScriptedRoom,
        now: Tick,
    ) -> (PlayerInput, Option<Attempt<'a>>) {
        let pressed = self.take_cues(room, now);
        let timeline = room.room().mirror(self.id).expect("a scripted player never stalls");
        let (player, ground) = (timeline.player(), timeline.ground(room.room().stage()));
        let (content, here) = (ground.content, player.position());
        let nearest = living(room).min_by_key(|enemy| enemy.body.position().distance(here));
        let begin = pressed.and_then(|(name, _)| player.data(content).move_named(name));
        let began = begin.map(|motion| player.can_begin(motion, content, now));
        let playing = player.body.playing.map(|playing| playing.motion);
        let motion = begin.filter(|_| began == Some(true)).or(playing);
        let motion = motion.map(|motion| &content.motions[motion]);
        let mark = self.mark(room, nearest, motion);
        let nearest = nearest.map(|enemy| enemy.body.position());

        let goal = match self.errand {
            Some(Deed::Walk(to)) => Some((*to, Len::mm(50))),
            Some(Deed::Follow(range)) => nearest.zip(Some(*range)),
            _ => None,
        };
        let mut intent = goal.map_or(Intent::default(), |(goal, range)| {
            let (radius, speed) = (player.build(content).radius, player.speed(content));
            let (level, gates, spot) = (ground.level, ground.gates, player.body.spot);
            let (jumps, costs) = (false, ground.costs);
            let walker = Walker { level, gates, spot, radius, speed, jumps, costs, now };
            self.route.toward(walker, goal, range, &mut 1).intent()
        });
        if intent.travel == Vec3::ZERO {
            intent.face = mark.or(nearest).map(|at| (at - here).heading());
        }
        if let (Some((_, hold)), Some(true)) = (pressed, began) {
            self.lets_go = now + hold;
        }
        (intent.begin, intent.is_holding) = (begin, now < self.lets_go);
        let mut input = player.steer(&intent, ground, now);
        input.facing = self.facing.take().unwrap_or(input.facing);

        // A timeline holds its player out of its own solid enemies, and a client out of the rest.
        if room.room().stage().has_solids() {
            let solids = living(room).filter(|enemy| enemy.data(content).solid);
            let solids: Vec<_> = solids.map(|it| it.hurtboxes(content).cylinder()).collect();
            let walker = player.cylinder(content);
            input.position = solid::slide(walker, input.position, solids.iter().copied());
        }
        if let Some(mark) = mark {
            let (heading, pitch) = aim::at(content, motion, input.position, mark);
            (input.aim, input.pitch) = (Some(heading), pitch);
        }
        input.pitch = self.aim.and_then(|(_, pitch)| pitch).unwrap_or(input.pitch);
        (input, pressed.map(|(name, _)| Attempt { player: self.id, name, began }))
    }
}
