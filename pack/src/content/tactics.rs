//! Squads and queries.

use std::collections::BTreeSet;

use aggro_sim::brain::Number;
use aggro_sim::content::{Preference, Query, Squad, SquadRole};

use super::Reader;
use crate::reading::Settings;
use crate::report::Problem;
use crate::schema::blocks::named;
use crate::schema::blocks::tactics::{criterion, prefer, query, require, role};

pub fn squad<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Squad {
    let mut known = BTreeSet::new();
    let roles = settings.each(&role::BLOCK, |line| {
        let (name, count) = (line.get(named::NAME), line.get(role::COUNT));
        let kind = line.get(role::KIND.among(&reader.names.kinds));
        let id = reader.names.roles.find(&name?)?;
        if !known.insert(id) {
            reader.cx.error(line.span(), Problem::new("this `role` repeats another", "keep one"));
        }
        Some(SquadRole { id, count, kind })
    });
    let roles = roles.into_iter().map(|(_, role)| role).collect();
    Squad { name: settings.node().title().to_owned(), roles }
}

pub fn query<'a>(reader: &Reader<'a>, settings: &mut Settings<'a>) -> Query {
    let requirements = settings.each(&require::BLOCK, |line| {
        let (least, most) = (line.get(require::LEAST), line.get(require::MOST));
        let measure = line.get(criterion::MEASURE)?;
        let problem = match (least, most) {
            (None, None) if measure.is_flag() => return Some((measure, true.into(), true.into())),
            (None, None) => {
                Problem::new("this `require` has no bound", "give it `least=` or `most=`")
            }
            (Some(least), Some(most)) if least > most => {
                Problem::new("no point can meet this `require`", "put `least` below `most`")
            }
            _ => {
                return Some((
                    measure,
                    least.unwrap_or(Number(i32::MIN)),
                    most.unwrap_or(Number(i32::MAX)),
                ));
            }
        };
        reader.cx.error(line.span(), problem);
        None
    });
    let preferences = settings.each(&prefer::BLOCK, |line| {
        let (best, weight) = (line.get(prefer::BEST), line.get(prefer::WEIGHT));
        let measure = line.get(criterion::MEASURE)?;
        Some(Preference { measure, best: best.unwrap_or(measure.is_flag().into()), weight })
    });
    let mut requirements: Vec<_> = requirements.into_iter().map(|(_, it)| it).collect();
    let mut preferences: Vec<_> = preferences.into_iter().map(|(_, it)| it).collect();
    // The cheapest measures come first, so that few points need a ray.
    requirements.sort_unstable();
    preferences.sort_unstable_by_key(|it| (it.measure, it.best, it.weight));
    Query {
        name: settings.node().title().to_owned(),
        around: settings.get(query::AROUND),
        inner: settings.get(query::INNER),
        outer: settings.get(query::RADIUS),
        points: settings.get(query::POINTS),
        markers: settings.get(query::MARKERS),
        requirements,
        preferences,
    }
}
