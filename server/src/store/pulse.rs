//! The thread that tells the store that this server lives, and learns of the others.

use std::time::{Duration, Instant};

use aggro_protocol::handshake::Whereabouts;
use redis::{RedisResult, Script};

use super::Store;
use super::link::{Link, script};
use crate::cluster::{Question, Vacancy};
use crate::lock;
use crate::shared::Shared;

const BEAT: Duration = Duration::from_millis(250);
const SURVEY: Duration = Duration::from_secs(1);
/// When a store comes back, every server looks dead. So a server adopts no room until its own beats
/// have gone through for this long, with no gap of half as long.
const PROBATION: Duration = Duration::from_secs(3);

/// The boot that last beat on this address, the vacancies, and the rooms to take.
type Reply = (String, Vec<(String, String, usize, usize)>, Vec<String>);

pub(crate) fn beat(store: &Store, shared: &Shared) {
    let Some(mut link) = Link::new(store, shared) else { return };
    let (script, cluster) = (script(include_str!("pulse.lua")), link.cluster);
    // When the unbroken run of beats began and ended, and when the last survey was.
    let (mut run, mut surveyed) = (None::<(Instant, Instant)>, None::<Instant>);
    let mut has_warned_of_twin = false;
    while !shared.is_stopping() {
        let mode = match surveyed {
            None => "first",
            Some(at) if at.elapsed() < SURVEY && !shared.is_leaving() => "beat",
            Some(_) if cluster.may_judge() && !shared.is_leaving() => "judge",
            Some(_) => "survey",
        };
        // A server with a stuck thread falls silent, so that its rooms can be adopted.
        match shared.heartbeats.is_healthy().then(|| send(&mut link, &script, mode)) {
            Some(Ok((earlier, vacancies, orphans))) => {
                let now = Instant::now();
                if !cluster.is_up() || surveyed.is_none() {
                    tracing::info!(
                        store = store.name,
                        address = link.address,
                        "the store is in use"
                    );
                }
                if earlier != store.boot
                    && surveyed.is_some()
                    && !std::mem::replace(&mut has_warned_of_twin, true)
                {
                    tracing::error!(
                        "another server advertises {} too; give each its own",
                        link.address
                    );
                }
                let began =
                    run.filter(|(_, last)| now - *last < PROBATION / 2).map_or(now, |it| it.0);
                run = Some((began, now));
                cluster.set_contact(true, now - began >= PROBATION);
                if mode != "beat" {
                    surveyed = Some(now);
                    shared.metrics.standbys.set(vacancies.len() as i64);
                    let vacancy = |(address, certificate, rooms, players)| Vacancy {
                        whereabouts: Whereabouts { address, certificate },
                        rooms,
                        players,
                    };
                    cluster.set_vacancies(vacancies.into_iter().map(vacancy).collect());
                }
                orphans
                    .iter()
                    .for_each(|room| _ = cluster.lookups.poll(room, Question::default(), now));
            }
            Some(Err(error)) => {
                if cluster.is_up() {
                    tracing::error!(
                        store = store.name,
                        "the store has failed; fights go on, and their events wait: {error}"
                    );
                }
                run = None;
                cluster.set_contact(false, false);
            }
            None => cluster.set_contact(cluster.is_up(), false),
        }
        shared.metrics.store_up.set(cluster.is_up().into());
        std::thread::park_timeout(BEAT);
    }
    if cluster.is_up() {
        _ = send(&mut link, &script, "last");
    }
}

fn send(link: &mut Link, script: &Script, mode: &str) -> RedisResult<Reply> {
    let Shared { config, directory, credentials, .. } = link.shared;
    let directory = lock(directory);
    let rooms = (config.max_rooms as usize).saturating_sub(directory.rooms().len());
    let players = (config.max_players as usize).saturating_sub(directory.players());
    drop(directory);
    // Clients are to trust this one certificate, and not whatever its issuer has signed.
    let chain = credentials.certificate();
    let own = chain.split_inclusive("-----END CERTIFICATE-----\n").next().unwrap_or_default();
    let mut call = link.prepare(script);
    call.arg(own).arg(!link.shared.is_leaving()).arg(rooms).arg(players).arg(mode);
    link.invoke(&call)
}
