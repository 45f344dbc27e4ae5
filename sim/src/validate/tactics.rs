//! The rules for squads, queries and noises.

use super::Check;
use super::limits::*;
use crate::content::{Content, MAX_CRITERIA, MAX_QUERY_POINTS, is_name};
use crate::math::Len;

pub(super) fn check<'a>(check: &mut Check<'a>, content: &'a Content) {
    check.about("pack", "");
    check.within("its lead", content.lead.unwrap_or(100), 0..=MAX_FACTOR);
    for squad in content.squads.rows() {
        check.about("squad", &squad.name);
        check.count("roles", squad.roles.len(), MAX_LIST);
        for role in squad.roles.iter().take(MAX_LIST) {
            check.id("role", &content.roles, role.id);
            role.kind.map(|kind| check.id("enemy", &content.kinds, kind));
        }
    }
    for query in content.queries.rows() {
        check.about("query", &query.name);
        check.within("its points", query.points, 1..=MAX_QUERY_POINTS);
        check.length("its radius", query.outer, Len::WORLD);
        check.length("its inner radius", query.inner, query.outer);
        check.rule(query.markers.as_deref().is_none_or(is_name), "its markers have no name");
        let criteria = query.requirements.len() + query.preferences.len();
        check.count("requirements and preferences", criteria, MAX_CRITERIA);
    }
    for kind in content.kinds.rows() {
        check.about("enemy", &kind.name);
        kind.squad.map(|squad| check.id("squad", &content.squads, squad));
        check.length("its alert", kind.targeting.alert.unwrap_or_default(), Len::WORLD * 2);
    }
    let motions = content.motions.rows().iter().map(|it| ("motion", &it.name, it.noise));
    let shots = content.projectiles.rows().iter().map(|it| ("projectile", &it.name, it.noise));
    for (what, name, noise) in motions.chain(shots) {
        check.about(what, name);
        check.length("its noise", noise.unwrap_or_default(), Len::WORLD * 2);
    }
}
