//! What a run measured.

use std::collections::BTreeMap;
use std::time::Duration;

use aggro_client::Stats;
use serde::Serialize;
use serde::ser::SerializeMap;

/// How many times each delay was measured, by whole milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delays(BTreeMap<u64, u64>);

impl Delays {
    pub(crate) fn add(&mut self, delay: Duration) {
        *self.0.entry(delay.as_millis() as u64).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The least delay that `percent` of those measured do not exceed, if any was measured.
    pub fn percentile(&self, percent: u64) -> Option<u64> {
        let (rank, mut seen) = ((self.count() * percent).div_ceil(100), 0);
        self.0.iter().find_map(|(delay, times)| {
            seen += times;
            (seen >= rank).then_some(*delay)
        })
    }
}

/// Writes the delays as the report's three fields about staggers.
fn reaction_fields<S: serde::Serializer>(delays: &Delays, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map([
        ("staggers", Some(delays.count())),
        ("reaction_ms", delays.percentile(50)),
        ("reaction_p90_ms", delays.percentile(90)),
    ])
}

/// The rays that a client showed on a part of an enemy which someone else ran, and which was moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartRays {
    pub shown: u64,
    /// Those that the server confirmed on that same part.
    pub confirmed: u64,
}

impl PartRays {
    /// The share that was confirmed, if any was shown.
    pub fn percent(self) -> Option<f64> {
        (self.shown > 0).then(|| 100.0 * self.confirmed as f64 / self.shown as f64)
    }
}

impl Serialize for PartRays {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(Some(3))?;
        fields.serialize_entry("part_rays", &self.shown)?;
        fields.serialize_entry("part_rays_confirmed", &self.confirmed)?;
        fields.serialize_entry("part_rays_percent", &self.percent())?;
        fields.end()
    }
}

/// The figures of a run, counted from what clients saw except where a field says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    pub players_joined: u64,
    /// Connections that ended although no one asked for that.
    pub disconnects: u64,
    /// Grants applied.
    pub handoffs: u64,
    /// Attacks on players that reached a confirmed verdict, and four of the outcomes.
    pub attacks: u64,
    pub hits: u64,
    pub evades: u64,
    pub guards: u64,
    pub parries: u64,
    /// Hits, guarded or not, that the screen showed the player avoiding or stopping.
    pub unfair_hits: u64,
    /// Hits that were displayed and never confirmed.
    pub forgiven_hits: u64,
    /// Hits that the server judged past the stall budget.
    pub absent_hits: u64,
    /// Hits whose rendered frame showed a later hit, and which were checked at their own tick only.
    pub undrawn_hits: u64,
    /// Players' confirmed hits on enemies.
    pub strikes: u64,
    /// Strikes that a client showed as landing and the server did not confirm.
    pub retracted_strikes: u64,
    /// The retracted strikes that no dodge, death or reset explains.
    pub lost_strikes: u64,
    #[serde(flatten)]
    pub part_rays: PartRays,
    /// Players' rays that were aimed at an enemy behind a wall, and the hits confirmed through one.
    pub walled_rays: u64,
    pub rays_through_walls: u64,
    /// Heals, shields and other hits on allies that reached a player.
    pub aids: u64,
    /// The most parts that any one client saw break.
    pub parts_broken: u64,
    /// The times from a player's staggering strike or parry to that stagger on their own screen.
    #[serde(flatten, serialize_with = "reaction_fields")]
    pub reactions: Delays,
    /// Checksum mismatches of honest clients.
    pub desyncs: u64,
    /// Timelines closed for any reason.
    pub resets: u64,
    /// In a simulation: the offences that the server detected, by anyone, and the times that it
    /// reported a cheating player as unstable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cheats_caught: Option<u64>,
    pub enemy_updates: u64,
    /// Bytes of poses, other players' included.
    pub snapshot_bytes: u64,
    /// Bytes of datagram payload, in each direction.
    pub bytes_down: u64,
    pub bytes_up: u64,
    /// The longest that a connected client had no new tick for an enemy that it had not released.
    pub max_freeze_ms: u64,
    /// The most wins, and the most wipes, that any one client saw.
    pub wins: u64,
    pub wipes: u64,
    /// The room's final state, in a simulation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_hash: Option<String>,
}

impl Report {
    pub(crate) fn with_stats(self, stats: Stats) -> Report {
        Report {
            handoffs: stats.handoffs,
            desyncs: stats.desyncs,
            resets: stats.resets,
            enemy_updates: stats.enemy_updates,
            snapshot_bytes: stats.snapshot_bytes,
            bytes_down: stats.bytes_in,
            bytes_up: stats.bytes_out,
            ..self
        }
    }

    /// Adds another client's counts.
    pub fn merge(&mut self, other: &Report) {
        macro_rules! sum {
            ($($field:ident)*) => { $(self.$field += other.$field;)* };
        }
        sum!(players_joined disconnects handoffs attacks hits evades guards parries unfair_hits);
        sum!(forgiven_hits absent_hits strikes desyncs resets enemy_updates snapshot_bytes);
        sum!(bytes_down bytes_up undrawn_hits retracted_strikes lost_strikes);
        sum!(walled_rays rays_through_walls aids);
        self.part_rays.shown += other.part_rays.shown;
        self.part_rays.confirmed += other.part_rays.confirmed;
        self.parts_broken = self.parts_broken.max(other.parts_broken);
        for (delay, times) in &other.reactions.0 {
            *self.reactions.0.entry(*delay).or_default() += times;
        }
        self.max_freeze_ms = self.max_freeze_ms.max(other.max_freeze_ms);
        self.wins = self.wins.max(other.wins);
        self.wipes = self.wipes.max(other.wipes);
    }

    /// The forgiven hits, as a share of those that were displayed or confirmed.
    pub fn forgiven_percent(&self) -> f64 {
        100.0 * self.forgiven_hits as f64 / (self.hits + self.forgiven_hits).max(1) as f64
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Report { players_joined, disconnects, resets, desyncs, handoffs, strikes, .. } = self;
        let Report { attacks, hits, evades, guards, parries, max_freeze_ms, .. } = self;
        let Report { unfair_hits, forgiven_hits, absent_hits, enemy_updates, .. } = self;
        let (forgiven, each) =
            (self.forgiven_percent(), self.snapshot_bytes as f64 / (*enemy_updates).max(1) as f64);
        writeln!(
            f,
            "players    {players_joined} joined, {disconnects} disconnects, {resets} resets, {desyncs} desyncs"
        )?;
        writeln!(
            f,
            "enemies    {handoffs} handoffs, {strikes} struck, longest freeze {max_freeze_ms} ms"
        )?;
        writeln!(
            f,
            "attacks    {attacks}: {hits} hit, {evades} evaded, {guards} guarded, {parries} parried"
        )?;
        writeln!(
            f,
            "fairness   {unfair_hits} unfair, {forgiven_hits} forgiven ({forgiven:.1}%), {absent_hits} judged absent"
        )?;
        write!(
            f,
            "strikes    {} retracted, {} of them lost",
            self.retracted_strikes, self.lost_strikes
        )?;
        if let [Some(median), Some(slow)] = [50, 90].map(|it| self.reactions.percentile(it)) {
            write!(f, "; reaction {median} ms, and {slow} ms at the 90th percentile")?;
        }
        if let Some(percent) = self.part_rays.percent() {
            let PartRays { shown, confirmed } = self.part_rays;
            write!(f, "\nrays       {shown} shown on a part of another's moving enemy")?;
            write!(f, ", {confirmed} confirmed there ({percent:.2}%)")?;
        }
        if let Report { walled_rays: aimed @ 1.., rays_through_walls: through, .. } = self {
            write!(f, "\nwalls      {aimed} rays aimed through one, {through} confirmed")?;
        }
        if self.aids + self.parts_broken > 0 {
            write!(f, "\nparty      {} aided, {} parts broken", self.aids, self.parts_broken)?;
        }
        write!(f, "\nposes      {enemy_updates} enemy updates, {each:.2} B each")?;
        if self.wins + self.wipes > 0 {
            write!(f, "\nresults    {} won, {} wiped", self.wins, self.wipes)?;
        }
        if let Some(caught @ 1..) = self.cheats_caught {
            write!(f, "\ncheats     {caught} caught")?;
        }
        self.state_hash.iter().try_for_each(|hash| write!(f, "\nstate      {hash}"))
    }
}
