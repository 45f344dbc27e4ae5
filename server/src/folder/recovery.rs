//! Resumes the rooms that a server on the same address left, and clears away what is stale.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_room::Image;
use aggro_room::feed::Event;
use aggro_sim::pack::MAX_PACK_BYTES;

use super::file::{self, Contents};
use super::{Folder, INSTANCES, LOCK, Writer, claim};
use crate::catalog::{EndedRoom, Mark};
use crate::lock;
use crate::saves::{Loaded, Papers};
use crate::shared::Shared;

/// A save that is older than this has no players left to come back.
const STALE: Duration = Duration::from_secs(3600);
/// A save that cannot be resumed is given this extension, and kept until it is stale.
const REFUSED: &str = "refused";

/// Gives each lane's writer, with the files that it has inherited.
pub(crate) fn recover(shared: &Shared, folder: Option<&Folder>) -> Vec<Writer> {
    let mut writers: Vec<_> = shared.saves.lanes().map(|_| Writer::default()).collect();
    let Some(folder) = folder else { return writers };
    let noted = fs::read_to_string(folder.dir.join(INSTANCES)).ok();
    let noted = noted.and_then(|text| text.parse::<u32>().ok());
    lock(&shared.directory).pass_instance(noted.unwrap_or(0).into());

    let instance = |path: PathBuf| path.file_name()?.to_str()?.strip_suffix(".room")?.parse().ok();
    let mut instances: Vec<u64> = entries(&folder.dir).filter_map(instance).collect();
    // Of two rooms with one name, the newer is resumed.
    instances.sort_unstable_by(|a, b| b.cmp(a));
    let mut ended = Vec::new();
    for instance in instances {
        let path = folder.room_path(instance);
        let refuse = |cause: String| {
            shared.refuse_save(&path.display().to_string(), &cause);
            _ = fs::rename(&path, path.with_extension(REFUSED));
        };
        if is_stale(&path) {
            tracing::warn!(save = %path.display(), "a room's save is over an hour old, and is removed");
            _ = fs::remove_file(&path);
            continue;
        }
        let is_its_own = |it: Contents| match it.papers.instance == instance {
            true => Ok(it),
            false => Err("it has been renamed".to_owned()),
        };
        let Ok(Contents { papers, image, events }) =
            file::read(&path).and_then(is_its_own).map_err(refuse)
        else {
            continue;
        };
        lock(&shared.directory).pass_instance(instance);
        let writer = &mut writers[shared.saves.lane_of(&papers.name)];
        let resume = || {
            let image = Image::decode(&image).map_err(|error| error.to_string())?;
            let (pack, saved) =
                (image.pack(), Loaded { papers: papers.clone(), image, events: events.clone() });
            shared
                .resume_room(saved, 1, "restart", || read_pack(&folder.pack_path(pack)))
                .map(|_| pack)
        };
        match (!image.is_empty()).then(resume) {
            Some(Ok(pack)) => {
                writer.inherit(instance, Some(pack));
                *lock(&folder.packs).entry(pack).or_default() += 1;
                continue;
            }
            Some(Err(cause)) => refuse(cause),
            None => writer.inherit(instance, None),
        }
        ended.push(ended_room(papers, events));
    }
    ended.into_iter().rev().for_each(|room| lock(&shared.directory).add_ended(room));
    clear_leftovers(folder);
    writers
}

fn read_pack(path: &Path) -> Result<Vec<u8>, String> {
    let is_small = path.metadata().is_ok_and(|it| it.len() <= MAX_PACK_BYTES as u64);
    let bytes = is_small.then(|| fs::read(path).ok()).flatten();
    bytes.ok_or_else(|| format!("its pack cannot be read from {}", path.display()))
}

/// A room that goes no further, whose events a backend can still read.
fn ended_room(papers: Papers, events: Vec<Event>) -> EndedRoom {
    let mark = Arc::new(Mark::default());
    mark.update(|kept| (kept.event, kept.has_ended) = (u64::MAX, true));
    let (Papers { name, instance, .. }, at) = (papers, Instant::now());
    EndedRoom { instance, name, at, had_reader: false, events: events.into(), mark }
}

/// Removes unfinished files and unused packs. Also removes the stale folders of other addresses.
fn clear_leftovers(folder: &Folder) {
    let packs: Vec<_> = lock(&folder.packs).keys().map(|hash| folder.pack_path(*hash)).collect();
    let has_refused =
        entries(&folder.dir).any(|path| has_extension(&path, REFUSED) && !is_stale(&path));
    for path in entries(&folder.dir) {
        let is_kept = [LOCK, INSTANCES].iter().any(|name| path.ends_with(name))
            || has_extension(&path, "room")
            || (has_extension(&path, "pack") && (has_refused || packs.contains(&path)))
            || (has_extension(&path, REFUSED) && !is_stale(&path));
        if !is_kept {
            _ = fs::remove_file(path);
        }
    }
    for other in folder.dir.parent().into_iter().flat_map(entries).filter(|dir| *dir != folder.dir)
    {
        let is_unused = other.join(LOCK).exists() || entries(&other).all(|path| is_ours(&path));
        if is_unused
            && is_stale(&other)
            && entries(&other).all(|path| is_stale(&path))
            && claim(&other).is_ok()
        {
            tracing::info!(folder = %other.display(), "stale saves of another address are removed");
            _ = fs::remove_dir_all(other);
        }
    }
}

fn is_ours(path: &Path) -> bool {
    has_extension(path, REFUSED) || has_extension(path, "pack")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_stale(path: &Path) -> bool {
    let age = path.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
    age.is_some_and(|age| age > STALE)
}
