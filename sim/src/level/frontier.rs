//! The working memory of A*, over polygons, regions or doors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cone::Cone;
use super::{LinkId, MAX_POLYGONS};

/// The most nodes that the open list makes room for beforehand. Few searches come to more.
const RESERVED: usize = 1 << 16;
const NODE_BITS: u32 = MAX_POLYGONS.ilog2();

/// How a search came to a node.
#[derive(Clone, Copy, Default)]
pub(super) enum Via {
    #[default]
    Start,
    /// Over this side of this polygon.
    Edge(u32, u8),
    Link(LinkId),
    /// From this region or door.
    Node(u32),
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The number of the search that wrote this entry. An entry from an older one counts as
    /// unvisited.
    search: u64,
    /// What the whole way promises to cost, or [`CLOSED`].
    estimate: i64,
    cone: Cone,
    via: Via,
}

/// The estimate of a node whose way is settled, which no other can better.
const CLOSED: i64 = i64::MIN;

/// No result depends on what a frontier held before it was [`reset`](Frontier::reset).
#[derive(Default)]
pub(super) struct Frontier {
    search: u64,
    visits: Vec<Visit>,
    /// Each entry is an estimate, above the bits of its node. So ties go by index.
    open: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    /// Begins a search over this many nodes.
    pub fn reset(&mut self, nodes: usize) {
        self.search += 1;
        self.visits.resize(self.visits.len().max(nodes), Visit::default());
        self.open.clear();
        self.open.reserve((nodes * 3).min(RESERVED));
    }

    /// Closes the most promising node that is open.
    #[inline]
    pub fn close_next(&mut self) -> Option<(u32, Cone)> {
        loop {
            let node = self.open.pop()?.0 as u32 & ((1 << NODE_BITS) - 1);
            let visit = &mut self.visits[node as usize];
            if std::mem::replace(&mut visit.estimate, CLOSED) != CLOSED {
                return Some((node, visit.cone));
            }
        }
    }

    #[inline]
    pub fn is_closed(&self, node: u32) -> bool {
        let visit = &self.visits[node as usize];
        visit.search == self.search && visit.estimate == CLOSED
    }

    /// The best way that is known to a node.
    #[inline]
    pub fn way_to(&self, node: u32) -> Option<&Cone> {
        let visit = &self.visits[node as usize];
        (visit.search == self.search).then_some(&visit.cone)
    }

    /// Whether a way to a node would cost less than any that is known, where all end at one point.
    #[inline]
    pub fn is_cheaper(&self, node: u32, cost: i64) -> bool {
        self.way_to(node).is_none_or(|known| cost < known.cost)
    }

    /// How the search came to a node that it has reached.
    pub fn via(&self, node: u32) -> Via {
        self.visits[node as usize].via
    }

    /// A region or door that the search has reached, and those that led to it, last first.
    pub fn back_from(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |node| match self.via(*node) {
            Via::Node(before) => Some(before),
            _ => None,
        })
    }

    /// Takes a way to a node, if it promises better than the one known.
    #[inline]
    pub fn offer(&mut self, node: u32, cone: Cone, via: Via, estimate: i64) {
        let visit = &mut self.visits[node as usize];
        if visit.search != self.search || estimate < visit.estimate {
            *visit = Visit { search: self.search, estimate, cone, via };
            let rank = (estimate as u64 >> 4).min(u64::MAX >> NODE_BITS);
            self.open.push(Reverse(rank << NODE_BITS | u64::from(node)));
        }
    }
}
