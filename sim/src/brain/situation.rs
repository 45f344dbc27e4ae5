//! What acts on an enemy besides its brain, in words: its memory, its squad and the crowd round it.

use super::Number;
use crate::agent::Agent;
use crate::math::Vec3;
use crate::pack::Stage;

fn place(at: Vec3) -> String {
    let [x, y, z] = [at.x, at.y, at.z].map(Number::from);
    format!("({x}, {y}, {z})")
}

/// Each fact that holds of the enemy, after a word for its subject.
pub(super) fn situation(agent: &Agent, stage: &Stage) -> Vec<(String, String)> {
    let (content, duty, senses, now) = (stage.content(), &agent.duty, &agent.senses, agent.tick);
    let lost = agent.focus.target.and_then(|target| senses.lost(target));
    let squad = duty.squad.and_then(|id| content.squads.get(id)).map(|squad| {
        let role = duty.posting.role.and_then(|id| content.roles.get(id));
        let role = role.map_or("no role", String::as_str);
        format!("{}, {role}, one of {}", squad.name, duty.posting.strength.max(1))
    });
    let round = duty.round.and_then(|round| stage.level().routes().get(usize::from(round.route)));
    let facts = [
        ("lost", lost.map(|(at, tick)| format!("at {}, {} ticks ago", place(at), now.since(tick)))),
        ("noise", senses.noise(now).map(|at| format!("at {}", place(at)))),
        ("leash", senses.returning.then(|| "on its way home".to_owned())),
        ("squad", squad),
        ("follows", senses.friend.and_then(|it| it.id.player()).map(|id| format!("player {id}"))),
        ("route", round.map(|route| route.name.clone())),
        ("chose", duty.station.map(|at| place(at.get()))),
        ("crowd", agent.avoidance.describe().map(str::to_owned)),
        ("slot", agent.ticket.map(|it| format!("queued for {} ticks", now.since(it.since)))),
    ];
    facts.into_iter().filter_map(|(word, fact)| Some((word.to_owned(), fact?))).collect()
}
