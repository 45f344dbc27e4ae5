//! A thread that writes one lane of saves to the store.

use std::time::Duration;

use redis::{RedisResult, Script};

use super::Store;
use super::link::{Link, script, sibling, word};
use crate::saves::seal::seal;
use crate::saves::{Save, event_json};
use crate::shared::{Job, Shared};

const IDLE: Duration = Duration::from_secs(1);
/// The pause after a failure.
const RETRY: Duration = Duration::from_millis(250);

pub(crate) fn write_saves(store: &Store, shared: &Shared, lane: usize) {
    let Some(link) = Link::new(store, shared) else { return };
    let mut writer = Writer { link, script: script(include_str!("save.lua")), unlisted: 0 };
    let mut is_failing = false;
    loop {
        let (saves, is_last) = shared.saves.take(lane, IDLE);
        let (is_quiet, mut failure) = (saves.is_empty(), None::<redis::RedisError>);
        for mut save in saves {
            // A store that refuses one save may take the next, but one that is silent would hold up each.
            if !failure.as_ref().is_some_and(redis::RedisError::is_io_error) {
                let Err(error) = writer.write(&save) else { continue };
                failure = Some(error);
            }
            shared.metrics.saves.of("failed").inc();
            if is_last {
                let lost = save.last_event.saturating_sub(save.listing.mark.get().written);
                tracing::error!(
                    room = save.papers.name,
                    lost,
                    "the server stops with a room's last events unsaved"
                );
            }
            save.heir = None;
            shared.saves.push(save);
        }
        match failure {
            _ if is_last => return,
            Some(error) => {
                if !std::mem::replace(&mut is_failing, true) && writer.link.cluster.is_up() {
                    tracing::error!(store = store.name, "the store does not take saves: {error}");
                }
                std::thread::sleep(RETRY);
            }
            None => is_failing &= is_quiet,
        }
    }
}

struct Writer<'a> {
    link: Link<'a>,
    script: Script,
    /// The newest room that has been logged as having lost its name.
    unlisted: u64,
}

impl Writer<'_> {
    fn write(&mut self, save: &Save) -> RedisResult<()> {
        let (shared, listing, kept) = (self.link.shared, &save.listing, save.listing.mark.get());
        if kept.is_lost {
            return Ok(());
        }
        let pack = listing.stage.pack();
        let sealed =
            save.image.as_ref().map(|_| seal([&save.papers.encode(), &save.image_bytes()]));
        let events = &save.events[save.events.partition_point(|event| event.id <= kept.written)..];
        // The last event that the store must have already. A whole save has nothing older to send.
        let follows = events.first().map_or(save.last_event, |first| first.id - 1);
        let can_resend = !save.is_whole || events.len() < save.events.len();
        let mut call = self.link.prepare(&self.script);
        call.arg(&listing.name).arg(listing.life.instance).arg(listing.life.epoch);
        call.arg(pack.hash().to_string()).arg(sealed.as_deref().unwrap_or_default());
        call.arg(save.heir.as_deref().unwrap_or_default());
        call.arg(if can_resend { follows.to_string() } else { String::new() });
        call.arg(save.last_event).arg(shared.config.kept_events);
        let mut bytes = sealed.map_or(0, |sealed| sealed.len());
        for (id, json) in events.iter().map(|event| (event.id, event_json(event))) {
            bytes += json.len();
            call.arg(id).arg(json);
        }

        let mut reply = self.link.invoke::<Vec<Vec<u8>>>(&call)?.into_iter();
        let mut outcome = word(&mut reply);
        if outcome == "no pack" {
            self.link.put_pack(pack)?;
            reply = self.link.invoke::<Vec<Vec<u8>>>(&call)?.into_iter();
            outcome = word(&mut reply);
        }
        match outcome.as_str() {
            "kept" | "moved" | "unlisted" => {
                save.count_kept(bytes, &shared.metrics);
                save.mark_written(true);
            }
            "fenced" => _ = shared.metrics.saves.of("fenced").inc(),
            "behind" => {
                let known = word(&mut reply).parse().unwrap_or(0);
                tracing::warn!(
                    room = listing.name,
                    known,
                    "the store has lost events, which are sent again"
                );
                listing.mark.update(|kept| kept.written = known);
                listing.mark.ask_for_whole();
            }
            _ => {
                return Err(std::io::Error::other("the store does not keep the room's pack").into());
            }
        }
        if outcome == "unlisted" && listing.id > self.unlisted {
            self.unlisted = listing.id;
            tracing::error!(
                room = listing.name,
                "another server has a room of this name, so this one is not saved"
            );
        }
        if outcome == "moved" || outcome == "fenced" {
            let to = sibling([(); 3].map(|()| word(&mut reply))).map(|it| it.whereabouts);
            let server = to.as_ref().map(|to| to.address.as_str());
            if outcome == "moved" {
                tracing::info!(room = listing.name, server, "room moved");
                shared.metrics.moved.inc();
            } else {
                tracing::warn!(
                    room = listing.name,
                    server,
                    "the room has gone on elsewhere, and stops here"
                );
            }
            listing.mark.update(|kept| kept.is_lost = true);
            shared.send_job(listing, Job::Yield(listing.id, to));
        }
        Ok(())
    }
}
