//! The thread that asks the store where rooms are, and resumes those that fall to this server.

use std::time::Duration;

use aggro_room::Image;
use redis::{RedisResult, Script};

use super::Store;
use super::link::{Link, script, sibling, word};
use crate::catalog::parse_hash;
use crate::cluster::{Answer, Question};
use crate::lock;
use crate::saves::seal::unseal;
use crate::saves::{Loaded, Papers, read_event};
use crate::shared::Shared;

const IDLE: Duration = Duration::from_millis(100);

pub(crate) fn find_rooms(store: &Store, shared: &Shared) {
    let Some(link) = Link::new(store, shared) else { return };
    let (find, save) = (script(include_str!("find.lua")), script(include_str!("save.lua")));
    let (lookups, mut finder) = (&link.cluster.lookups, Finder { link, find, save });
    while !shared.is_stopping() {
        let Some((room, question)) = lookups.take(IDLE) else { continue };
        // A connection that has been idle may have been closed, so a failure is tried once more.
        let answer = finder.find(&room, question).or_else(|error| match error.is_timeout() {
            true => Err(error),
            false => finder.find(&room, question),
        });
        let warn =
            |error: &_| tracing::warn!(room, "the store cannot say where a room is: {error}");
        lookups.answer(&room, answer.inspect_err(warn).unwrap_or(Answer::Unknown));
    }
}

struct Finder<'a> {
    link: Link<'a>,
    find: Script,
    save: Script,
}

impl Finder<'_> {
    fn find(&mut self, room: &str, question: Question) -> RedisResult<Answer> {
        let shared = self.link.shared;
        let directory = lock(&shared.directory);
        if directory.find(room).is_some() {
            return Ok(Answer::Here);
        }
        let has_space = directory.check_new(&shared.config, room).is_ok();
        drop(directory);
        let may_adopt = has_space && self.link.cluster.may_judge() && !shared.is_leaving();
        let mut call = self.link.prepare(&self.find);
        call.arg(room).arg(question.reserves && has_space).arg(may_adopt);
        let mut reply = self.link.invoke::<Vec<Vec<u8>>>(&call)?.into_iter();
        Ok(match word(&mut reply).as_str() {
            "free" => Answer::Free,
            "taken" => self.resume(room, reply)?,
            "other release" => Answer::Refused("it was saved by another release".to_owned()),
            place => {
                let pack = parse_hash(&word(&mut reply)).filter(|_| question.prepares);
                if let Some(Err(cause)) = pack.map(|pack| self.load_pack(pack)).transpose()? {
                    return Ok(Answer::Refused(cause));
                }
                let owner = sibling([(); 3].map(|()| word(&mut reply)));
                owner.map_or(
                    Answer::Unknown,
                    if place == "at" { Answer::At } else { Answer::Doubtful },
                )
            }
        })
    }

    /// Has the server hold a pack. The outer error is the store's, and the inner one the pack's.
    fn load_pack(&mut self, hash: aggro_sim::pack::PackHash) -> RedisResult<Result<(), String>> {
        let mut failure = None;
        let held = self.link.shared.expect_pack(hash, || {
            let bytes = self.link.get_pack(hash).map_err(|error| failure = Some(error));
            bytes.ok().flatten().ok_or_else(|| format!("the store has lost its pack, {hash}"))
        });
        failure.map_or(Ok(held.map(drop)), Err)
    }

    /// Resumes a room that the store has just given to this server, or else ends it.
    fn resume(
        &mut self,
        room: &str,
        mut reply: impl Iterator<Item = Vec<u8>>,
    ) -> RedisResult<Answer> {
        let shared = self.link.shared;
        let [cause, instance, epoch, last] = [(); 4].map(|()| word(&mut reply));
        let cause = ["move", "restart"].into_iter().find(|it| *it == cause).unwrap_or("adoption");
        let resumed = match read(room, reply) {
            Ok(saved) => self.load_pack(saved.image.pack())?.and_then(|()| {
                let gone = || Err("its pack has gone".to_owned());
                shared.resume_room(saved, epoch.parse().unwrap_or(0), cause, gone)
            }),
            Err(cause) => Err(cause),
        };
        let Err(cause) = resumed else { return Ok(Answer::Here) };
        shared.refuse_save(room, &cause);
        let mut end = self.link.prepare(&self.save);
        end.arg(room).arg(instance).arg(epoch).arg(&["", "", "", ""]).arg(last).arg(0);
        self.link.invoke::<()>(&end).map(|()| Answer::Free)
    }
}

fn read(room: &str, mut reply: impl Iterator<Item = Vec<u8>>) -> Result<Loaded, String> {
    let sealed = reply.next().unwrap_or_default();
    let ([papers, image], _) =
        unseal(&sealed).map_err(|cause| format!("it is damaged: {cause}"))?;
    let papers = Papers::decode(papers)?;
    if papers.name != room {
        return Err(format!("it is that of the room {:?}", papers.name));
    }
    let image = Image::decode(image).map_err(|error| error.to_string())?;
    Ok(Loaded {
        papers,
        image,
        events: reply.map(|json| read_event(&json)).collect::<Result<_, _>>()?,
    })
}
