//! Reads what a scripted player does.

use aggro_sim::content::CueKind;
use aggro_sim::gear::Rating;
use aggro_sim::id::{BodyId, ClassId};
use aggro_sim::math::Pitch;
use aggro_sim::timeline::PlayerOrder;

use super::read::{Scope, each};
use super::{Cue, Deed, Mark, Test, Who};
use crate::reading::Settings;
use crate::report::Problem;
use crate::schema::Block;
use crate::schema::blocks::scripts::{aim, change_class, do_move, follow, gear, harm, timed, walk};
use crate::schema::unit::{choice, named};

fn timed<'a>(
    player: &mut Settings<'a>,
    block: &'static Block,
    mut deed: impl FnMut(&mut Settings<'a>) -> Option<Deed>,
) -> Vec<Cue> {
    each(player, block, |line| {
        let (deed, tick) = (deed(line), line.get(timed::AFTER).max(1));
        let every = line.get(timed::EVERY);
        Some(Cue { tick, every, deed: deed? })
    })
}

impl<'a> Scope<'a> {
    /// The script of the player at `index` of the test.
    pub fn cues(&self, test: &Test, index: usize, player: &mut Settings<'a>) -> Vec<Cue> {
        let (content, first) = (self.content, test.players[index].class);
        let mut classes = vec![first];
        let mut cues = timed(player, &change_class::BLOCK, |line| {
            let class = line.get_as(change_class::CLASS, named("class", &content.classes))?;
            if content.classes[class].build.faction != content.classes[first].build.faction {
                let hint = "give both classes one faction";
                let problem = Problem::new("this would change a player's faction", hint);
                self.cx.error(line.node().title_span(), problem);
            }
            classes.push(class);
            Some(Deed::Order(PlayerOrder::Class(class)))
        });
        let moves = self.moves(classes);
        cues.extend(timed(player, &do_move::BLOCK, |line| {
            let (name, hold) =
                (line.get_as(do_move::MOVE, choice("move", &moves)), line.get(do_move::HOLD));
            Some(Deed::Begin { name: name?.to_owned(), hold })
        }));
        cues.extend(timed(player, &walk::BLOCK, |line| {
            self.place(line, walk::PLACE).map(Deed::Walk)
        }));
        cues.extend(timed(player, &follow::BLOCK, |line| {
            Some(Deed::Follow(line.get(follow::RANGE)))
        }));
        cues.extend(timed(player, &aim::BLOCK, |line| Some(self.aim(test, index, line))));
        cues.extend(timed(player, &gear::BLOCK, |line| {
            let kind = line.get_as(gear::TYPE, named("damage-type", &content.damage_types));
            let (damage, resistance) = (line.get(gear::DAMAGE), line.get(gear::RESISTANCE));
            Some(Deed::Order(PlayerOrder::Gear(kind?, Rating { damage, resistance })))
        }));
        cues.extend(timed(player, &harm::BLOCK, |line| {
            line.get(harm::AMOUNT).map(PlayerOrder::Damage).map(Deed::Order)
        }));
        cues
    }

    /// The names of the moves of these classes, and of every class that their motions change to.
    fn moves(&self, mut open: Vec<ClassId>) -> Vec<(&'a str, &'a str)> {
        let (content, mut seen, mut moves) = (self.content, Vec::new(), Vec::new());
        while let Some(id) = open.pop() {
            if seen.contains(&id) {
                continue;
            }
            seen.push(id);
            let class = &content.classes[id];
            moves.extend(class.moves.iter().map(|(name, _)| (name.as_str(), name.as_str())));
            let reached = content.reachable(class.motions());
            let motions = content.motions.iter().filter(|(id, _)| reached[*id]);
            for cue in motions.flat_map(|(_, motion)| &motion.cues) {
                if let CueKind::Become(other) = cue.kind {
                    open.push(other);
                }
            }
        }
        moves
    }

    fn aim(&self, test: &Test, index: usize, line: &mut Settings<'a>) -> Deed {
        let is_self = |body: BodyId| body.player().is_some_and(|it| it.0 as usize == index);
        let others: Vec<_> = test.bodies().filter(|(_, body)| !is_self(*body)).collect();
        let before = self.cx.errors();
        let body = line.get_as(aim::BODY, choice("body to aim at", &others));
        let who = body.map_or(Who::AnyEnemy, Who::Only);
        let part = line.value(&aim::PART).filter(|_| self.cx.errors() == before);
        let part = part.and_then(|name| self.cx.read(name, self.part(test, who, |_| true)));
        let (point, pitch) = (line.get(aim::AT), line.get(aim::PITCH));
        if point.is_some() && (body.is_some() || part.is_some()) {
            let problem = Problem::new("this aims at both a body and a point", "keep one");
            self.cx.error(line.span(), problem);
        }
        let mark = point.map_or(Mark::Body(body, part), Mark::Point);
        Deed::Aim(mark, pitch.map(|angle| Pitch(angle.0 as i16)))
    }
}
