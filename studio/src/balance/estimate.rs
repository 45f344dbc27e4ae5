//! Figures with their 95% intervals. The fight is the unit of chance: the kills and the actions of
//! one fight are not independent, so they widen an interval as the fights differ from each other.

use serde::Serialize;

const Z: f64 = 1.96;
/// With fewer fights, not even the least and the greatest time hold a median between them 95% of
/// the time.
const LEAST_FIGHTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// Where the true figure lies, at 95%. `None` if there are too few fights to say.
    pub interval: Option<(f64, f64)>,
    /// The fights, kills or actions that the figure is taken from.
    pub count: usize,
    /// For a median, the lower and the upper quartile.
    pub quartiles: Option<(f64, f64)>,
}

/// Wilson's score interval, which holds for few trials and for rates of 0 and 1.
fn wilson(hits: f64, trials: f64) -> (f64, f64) {
    let reach = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
    let bound = |sign: f64| (hits + Z * Z / 2.0 + sign * reach) / (trials + Z * Z);
    (bound(-1.0).max(0.0), bound(1.0).min(1.0))
}

/// Half the width of the interval of a share, from each fight's part and whole.
fn reach_between(fights: &[(f64, f64)]) -> Option<f64> {
    let count = Some(fights.len()).filter(|count| *count >= LEAST_FIGHTS)? as f64;
    let (part, whole) = fights.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let squares: f64 = fights.iter().map(|it| (it.0 - it.1 * part / whole).powi(2)).sum();
    // This is Student's t, to within 0.5% from five degrees of freedom.
    let t = Z + 2.37 / (count - 1.0) + 3.4 / (count - 1.0).powi(2);
    Some(t * (squares * count / (count - 1.0)).sqrt() / whole)
}

/// The number that lies `share` of the way through `sorted`, which is not empty.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

impl Estimate {
    /// The share of `count` independent trials that were `hits`.
    pub fn rate(hits: usize, count: usize) -> Option<Estimate> {
        let (hits, trials) = (hits as f64, count as f64);
        (count > 0).then(|| Estimate {
            value: hits / trials,
            interval: Some(wilson(hits, trials)),
            count,
            quartiles: None,
        })
    }

    /// A share of all that was counted, from each fight's part and whole.
    pub fn share(fights: impl Iterator<Item = (u32, u32)>) -> Option<Estimate> {
        let fights: Vec<(f64, f64)> =
            fights.filter(|it| it.1 > 0).map(|it| (it.0.into(), it.1.into())).collect();
        let (part, whole) = fights.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let pooled = Estimate::rate(part as usize, whole as usize)?;
        let interval = pooled.interval.zip(reach_between(&fights)).map(|((low, high), reach)| {
            (low.min(pooled.value - reach).max(0.0), high.max(pooled.value + reach).min(1.0))
        });
        Some(Estimate { interval, ..pooled })
    }

    /// The median of every fight's times. Its interval is Woodruff's: that of the share of times
    /// below the median, read back as times.
    pub fn median(fights: impl Iterator<Item = Vec<f64>>) -> Option<Estimate> {
        let fights: Vec<_> = fights.filter(|times| !times.is_empty()).collect();
        let mut sorted = Some(fights.concat()).filter(|all| !all.is_empty())?;
        sorted.sort_unstable_by(f64::total_cmp);
        let value = quantile(&sorted, 0.5);
        let below = |times: &Vec<f64>| {
            (times.iter().filter(|it| **it <= value).count() as f64, times.len() as f64)
        };
        let reach = reach_between(&fights.iter().map(below).collect::<Vec<_>>());
        let reach = reach.map(|reach| reach.max(Z / 2.0 / (sorted.len() as f64).sqrt()));
        let around = |reach: f64| (quantile(&sorted, 0.5 - reach), quantile(&sorted, 0.5 + reach));
        Some(Estimate {
            value,
            interval: reach.map(around),
            count: sorted.len(),
            quartiles: Some(around(0.25)),
        })
    }

    /// How much greater this figure is than `before`. The interval joins the two by Newcombe's
    /// method, which takes the runs to be independent. Runs that share seeds are more alike than
    /// that, so it errs on the wide side.
    pub fn minus(self, before: Estimate) -> Estimate {
        let value = self.value - before.value;
        let interval = self.interval.zip(before.interval).map(|(own, other)| {
            let down = (self.value - own.0).hypot(other.1 - before.value);
            let up = (own.1 - self.value).hypot(before.value - other.0);
            (value - down, value + up)
        });
        Estimate { value, interval, count: self.count + before.count, quartiles: None }
    }
}

#[cfg(test)]
mod tests {
    use aggro_sim::dice::Dice;

    use super::*;

    fn rounded(estimate: Estimate) -> (f64, f64) {
        let (low, high) = estimate.interval.unwrap();
        ((low * 1000.0).round(), (high * 1000.0).round())
    }

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(rounded(Estimate::rate(5, 10).unwrap()), (237.0, 763.0));
        assert_eq!(rounded(Estimate::rate(0, 10).unwrap()), (0.0, 278.0));
        assert_eq!(Estimate::rate(0, 0), None);
    }

    #[test]
    fn a_difference_of_rates_has_newcombes_interval() {
        let [after, before] = [(56, 70), (48, 80)].map(|(a, b)| Estimate::rate(a, b).unwrap());
        assert_eq!(rounded(after.minus(before)), (52.0, 334.0));
    }

    #[test]
    fn quartiles_lie_between_their_neighbours() {
        let found = Estimate::median([vec![4.0, 1.0], vec![3.0, 2.0]].into_iter()).unwrap();
        assert_eq!((found.quartiles, found.value, found.interval), (Some((1.75, 3.25)), 2.5, None));
        assert_eq!(Estimate::median([vec![]].into_iter()), None);
    }

    /// Each fight has luck of its own, which all its kills and actions share.
    #[test]
    fn two_runs_of_one_pack_seldom_differ_and_a_real_change_shows() {
        let mut dice = Dice::new(7);
        let mut run = |shift: u32| {
            let lucks: Vec<_> = (0..20).map(|_| shift + dice.below(40)).collect();
            let times =
                lucks.iter().map(|luck| (0..30).map(|_| (luck + dice.below(10)).into()).collect());
            let median = Estimate::median(times).unwrap();
            [median, Estimate::share(lucks.iter().map(|luck| (20 + luck, 100))).unwrap()]
        };
        for (shift, expected) in [(0, 0..=28), (25, 360..=400)] {
            let mut differed = [0; 2];
            for _ in 0..400 {
                for (at, (after, before)) in run(shift).into_iter().zip(run(0)).enumerate() {
                    let (low, high) = after.minus(before).interval.unwrap();
                    differed[at] += u32::from(low > 0.0 || high < 0.0);
                }
            }
            assert!(differed.iter().all(|it| expected.contains(it)), "{shift}: {differed:?}");
        }
    }
}
