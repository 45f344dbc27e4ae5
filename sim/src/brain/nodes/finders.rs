//! What a `pick` can look for. Ties go to the nearest.

use std::cmp::Reverse;

use super::conditions::{ALLY_KIND, ITEM_KIND, WITHIN, is_item};
use crate::brain::{Args, Finder, Object, ObjectKind, Registry, Sensor, Spec, View};
use crate::id::KindId;
use crate::math::Len;
use crate::senses::Sensed;

/// The best of those within range, by `merit` and then by nearness.
fn best<M: Ord>(
    view: &View,
    among: impl Iterator<Item = Sensed>,
    within: Len,
    merit: impl Fn(&Sensed) -> M,
) -> Option<Object> {
    let at = view.position();
    let near = among.filter(|it| at.within(it.position, within));
    near.max_by_key(|it| (merit(it), Reverse(it.position.distance_squared(at)))).map(|it| it.object)
}

fn threat(view: &View, player: &Sensed) -> i32 {
    player.object.body().map_or(0, |id| view.senses().threat(id).0)
}

macro_rules! player_finders {
    ($($type:ident: $name:literal, $doc:literal, $sensors:expr, |$view:ident| $among:expr, |$it:ident| $merit:expr;)*) => {
        $(
            struct $type(Len);

            impl Finder for $type {
                const SPEC: Spec =
                    Spec::new($name, 1, $doc).params(&[WITHIN]).output(ObjectKind::Player).sensors($sensors);

                fn new(args: &Args) -> $type {
                    $type(args.length("within"))
                }

                fn find(&self, $view: &View) -> Option<Object> {
                    best($view, $among, self.0, |$it| $merit)
                }
            }
        )*

        pub(super) fn add_to(registry: Registry) -> Registry {
            registry$(.finder::<$type>())*.finder::<NearestAlly>().finder::<NearestItem>()
        }
    };
}

player_finders! {
    Target: "target", "Its target.", &[], |view| view.target().into_iter(), |_it| ();
    Nearest: "nearest-player", "The nearest player that it has noticed.", &[], |view| view.players(), |_it| ();
    Farthest: "farthest-player", "The farthest player that it has noticed.", &[],
        |view| view.players(), |it| it.position.distance_squared(view.position());
    Weakest: "weakest-player", "The player with the least health, of those that it has noticed.", &[],
        |view| view.players(), |it| Reverse(it.health);
    TopThreat: "top-threat", "The player who has lately dealt it most damage.", &[],
        |view| view.players().filter(|it| threat(view, it) > 0), |it| threat(view, it);
    Seen: "seen-player", "The nearest player in its cone of sight.", &[Sensor::LineOfSight],
        |view| view.players().filter(|it| it.object.body().is_some_and(|id| view.senses().sees(id))), |_it| ();
    Attacker: "attacker", "The player whose attack is incoming.", &[],
        |view| view.senses().incoming(view.now()).and_then(|it| view.sense(Object::Player(it.by))).into_iter(), |_it| ();
}

struct NearestAlly(Option<KindId>, Len);

impl Finder for NearestAlly {
    const SPEC: Spec = Spec::new("nearest-ally", 1, "The nearest enemy of its own faction.")
        .params(&[ALLY_KIND, WITHIN])
        .output(ObjectKind::Ally)
        .sensors(&[Sensor::Allies]);

    fn new(args: &Args) -> NearestAlly {
        NearestAlly(args.kind("kind"), args.length("within"))
    }

    fn find(&self, view: &View) -> Option<Object> {
        best(view, view.allies().filter(|it| self.0.is_none() || it.kind == self.0), self.1, |_| ())
    }
}

struct NearestItem(String, Len);

impl Finder for NearestItem {
    const SPEC: Spec = Spec::new("nearest-item", 1, "The nearest free item.")
        .params(&[ITEM_KIND, WITHIN])
        .output(ObjectKind::Item)
        .sensors(&[Sensor::Items]);

    fn new(args: &Args) -> NearestItem {
        NearestItem(args.text("kind").to_owned(), args.length("within"))
    }

    fn find(&self, view: &View) -> Option<Object> {
        best(view, view.items().filter(|it| is_item(view, it.object, &self.0)), self.1, |_| ())
    }
}
