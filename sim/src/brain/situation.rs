//! What acts on an enemy besides its brain, in words: its memory, its squad and the crowd round it.

use super::Number;
use crate::agent::Agent;
use crate::id::BodyId;
use crate::math::Vec3;
use crate::pack::Stage;

fn place(at: Vec3) -> String {
    let [x, y, z] = [at.x, at.y, at.z].map(Number::from);
    format!("({x}, {y}, {z})")
}

/// Each fact that holds of the enemy, after a word for its subject. `called` names a body.
pub fn situation(
    agent: &Agent,
    stage: &Stage,
    called: impl Fn(BodyId) -> String,
) -> Vec<(String, String)> {
    let (content, duty, senses, now) = (stage.content(), &agent.duty, &agent.senses, agent.tick);
    let lost = agent.focus.target.and_then(|target| senses.lost(target));
    let squad = duty.squad.and_then(|id| content.squads.get(id)).map(|squad| {
        let role = duty.posting.role.and_then(|id| content.roles.get(id));
        let role = role.map_or("no role", String::as_str);
        format!("{}, {role}, one of {}", squad.name, duty.posting.strength.max(1))
    });
    let round = duty.round.and_then(|round| stage.level().routes().get(usize::from(round.route)));
    let unreached: Vec<_> = senses.out_of_reach().map(&called).collect();
    let facts = [
        ("lost", lost.map(|(at, tick)| format!("at {}, {} ticks ago", place(at), now.since(tick)))),
        ("noise", senses.noise(now).map(|at| format!("at {}", place(at)))),
        ("leash", senses.returning.then(|| "on its way home".to_owned())),
        ("squad", squad),
        ("follows", senses.friend.map(|it| called(it.id))),
        ("taunt", senses.taunter(now).map(|by| format!("by {}", called(by)))),
        ("no way to", Some(unreached.join(", ")).filter(|names| !names.is_empty())),
        ("flight", agent.course.as_ref().and_then(|it| it.describe(now)).map(str::to_owned)),
        ("route", round.map(|route| route.name.clone())),
        ("chose", duty.station.map(|at| place(at.get()))),
        ("crowd", agent.avoidance.describe().map(str::to_owned)),
        ("slot", agent.ticket.map(|it| format!("queued for {} ticks", now.since(it.since)))),
    ];
    facts.into_iter().filter_map(|(word, fact)| Some((word.to_owned(), fact?))).collect()
}

/// The places that the enemy has in mind, each after a word for it.
pub fn landmarks(agent: &Agent, stage: &Stage) -> Vec<(&'static str, Vec3)> {
    let lost = agent.focus.target.and_then(|target| agent.senses.lost(target));
    let places = [
        ("last known", lost.map(|(at, _)| at)),
        ("noise", agent.senses.noise(agent.tick)),
        ("chosen", agent.duty.station.map(|at| at.get())),
        ("home", agent.data(stage.content()).targeting.leash.map(|_| agent.home.position)),
    ];
    places.into_iter().filter_map(|(word, at)| Some((word, at?))).collect()
}
