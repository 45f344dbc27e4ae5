//! Tells each timeline of the other timelines' bodies that its enemies could walk into.

use aggro_sim::agent::Agent;
use aggro_sim::content::Content;
use aggro_sim::crowd::{Bystander, Bystanders, MAX_BYSTANDERS, Role};
use aggro_sim::id::PlayerId;
use aggro_sim::math::{Len, Vec3};
use aggro_sim::timeline::{AgentSet, Stimulus};

use super::Leases;
use crate::connections::Connections;
use crate::context::Context;
use crate::nearest::keep_least;

/// Ticks between reports.
const REPORT_TICKS: u32 = 12;
/// A report is left out while its receiver has this many bytes of load. The next replaces it.
const REPORT_LOAD: usize = 2048;
/// A cell is two to this power across, in raw units: 2 m.
const CELL: u32 = 17;
/// The most cells that a wide body covers on each side of its own.
const MAX_SPREAD: i32 = 4;

type Cell = (i32, i32);

/// A body in one of the cells that it covers.
struct Entry {
    cell: Cell,
    /// The body's timeline. `None` is the server's.
    owner: Option<PlayerId>,
    /// Whether that timeline knows of the body by itself, which it does not before a grant.
    is_known: bool,
    body: Bystander,
}

impl Leases {
    /// Reports the bystanders, if that is due. A report that changes nothing is not sent.
    pub fn refresh_bystanders(&mut self, players: &mut Connections, cx: &Context) {
        if !cx.now.0.is_multiple_of(REPORT_TICKS) {
            return;
        }
        let content = cx.stage.content();
        let entries = entries(&self.server, players, content);
        let mut walkers: Vec<_> = (entries.iter())
            .filter(|it| !matches!(it.body.role, Role::Post | Role::Player))
            .map(|it| (it.owner, it.cell))
            .collect();
        walkers.sort_unstable();
        walkers.dedup();
        let near = |owner| {
            let first = walkers.partition_point(|(other, _)| *other < owner);
            let own = walkers[first..].iter().take_while(|(other, _)| *other == owner);
            neighbours(&entries, owner, own.map(|(_, cell)| *cell))
        };
        self.server.bystanders = Bystanders::new(near(None), cx.now);
        for seat in players.seats_mut() {
            let Some(agents) = seat.agents() else { continue };
            let (mut bodies, here) = (near(Some(seat.id())), seat.player().position());
            keep_least(&mut bodies, MAX_BYSTANDERS, |it| {
                (it.id.enemy().is_some(), it.cylinder(content).feet.distance_squared(here), it.id)
            });
            bodies.sort_unstable_by_key(|it| it.id);
            let report = Bystanders::new(bodies, cx.now);
            if report != agents.bystanders && seat.load().is_some_and(|load| load < REPORT_LOAD) {
                seat.issue(Stimulus::Bystanders(report), cx.now);
            }
        }
    }
}

/// The blocks of 8 by 8 cells from which a body could reach beside certain cells, as a bit for each.
struct Vicinity([[u64; 4]; 256]);

impl Vicinity {
    /// A body's spread, the cell beside it, and one more for the rounding of its place.
    const REACH: i32 = MAX_SPREAD + 2;

    fn of(cells: impl Iterator<Item = Cell>) -> Vicinity {
        let mut rows = [[0; 4]; 256];
        let blocks = |cell: i32| {
            ((cell - Self::REACH) >> 3..=(cell + Self::REACH) >> 3).map(|it| usize::from(it as u8))
        };
        for (x, z) in cells {
            blocks(x).for_each(|x| blocks(z).for_each(|z| rows[x][z / 64] |= 1 << (z % 64)));
        }
        Vicinity(rows)
    }

    fn has(&self, place: Vec3) -> bool {
        let [x, z] = [place.x, place.z].map(|axis| usize::from((axis.raw() >> (CELL + 3)) as u8));
        self.0[x][z / 64] >> (z % 64) & 1 == 1
    }
}

/// Every living body that could be beside one of another timeline, in order of cell.
fn entries(server: &AgentSet, players: &Connections, content: &Content) -> Vec<Entry> {
    let mut entries = Vec::new();
    let add = |entries: &mut Vec<Entry>, owner, is_known, body: Bystander| {
        let cylinder = body.cylinder(content);
        let spread = ((cylinder.radius + Len::metres(1)).raw() >> CELL).min(MAX_SPREAD);
        let (x, z) = (cylinder.feet.x.raw() >> CELL, cylinder.feet.z.raw() >> CELL);
        for x in x - spread..=x + spread {
            let cells = (z - spread..=z + spread).map(|z| (x, z));
            entries.extend(cells.map(|cell| Entry { cell, owner, is_known, body }));
        }
    };
    let is_alive = |(agent, _): &(&Agent, bool)| agent.body.is_alive();
    for seat in players.seats() {
        let (Some(timeline), owner) = (seat.timeline(), Some(seat.id())) else { continue };
        for (agent, granted) in timeline.agents().iter().filter(is_alive) {
            add(&mut entries, owner, granted, Bystander::of_enemy(agent, content));
        }
        if seat.is_in_play() {
            add(
                &mut entries,
                owner,
                true,
                Bystander::of_player(seat.player(), timeline.body(content).velocity),
            );
        }
    }
    let vicinity = Vicinity::of(entries.iter().map(|it| it.cell));
    for (agent, _) in
        server.iter().filter(|(it, _)| vicinity.has(it.body.position())).filter(is_alive)
    {
        add(&mut entries, None, true, Bystander::of_enemy(agent, content));
    }
    entries.sort_unstable_by_key(|it| (it.cell, it.body.id));
    entries
}

/// The bodies in and beside `cells` that `owner`'s timeline does not know of, in order of id.
fn neighbours(
    entries: &[Entry],
    owner: Option<PlayerId>,
    cells: impl Iterator<Item = Cell>,
) -> Vec<Bystander> {
    let mut rows: Vec<Cell> = cells.flat_map(|(x, z)| [(x - 1, z), (x, z), (x + 1, z)]).collect();
    rows.sort_unstable();
    // The rows are in the entries' order, so no entry is looked at twice.
    let (mut rest, mut found) = (entries, Vec::new());
    for (x, z) in rows {
        rest = &rest[rest.partition_point(|it| it.cell < (x, z - 1))..];
        let (row, after) =
            rest.split_at(rest.iter().take_while(|it| it.cell <= (x, z + 1)).count());
        found.extend(row.iter().filter(|it| it.owner != owner || !it.is_known).map(|it| it.body));
        rest = after;
    }
    found.sort_unstable_by_key(|it| it.id);
    found.dedup_by_key(|it| it.id);
    found
}
