use super::*;

const WAIT: Duration = Duration::from_secs(600);

fn pack(number: u32) -> Arc<Pack> {
    let text = format!("encounter run{number} {{ entrance 0 0 }}");
    aggro_pack::from_kdl(&text, &Default::default()).unwrap().into()
}

fn store(max_pack_mb: u32) -> (PackStore, Instant) {
    (PackStore::new(pack(0), &Config { max_pack_mb, ..Config::default() }), Instant::now())
}

fn holds(store: &PackStore, number: u32, now: Instant) -> bool {
    store.find(&pack(number).hash().to_string(), now).is_ok()
}

#[test]
fn uploads_wait_for_their_rooms_and_then_only_the_last_eight_stay() {
    let (mut store, now) = store(64);
    (1..=12).for_each(|number| _ = store.add(pack(number), Arrival::Upload, now).unwrap());
    assert!(store.sweep(now + WAIT / 2).is_empty() && holds(&store, 1, now + WAIT / 2));
    assert_eq!(store.sweep(now + WAIT).len(), 5);
    let kept: Vec<_> = (0..=12).filter(|number| holds(&store, *number, now + WAIT)).collect();
    assert_eq!(kept, [0, 6, 7, 8, 9, 10, 11, 12]);
}

#[test]
fn the_pack_of_a_run_displaces_no_upload_and_stays_while_it_is_claimed() {
    let (mut store, now) = store(64);
    store.add(pack(1), Arrival::Upload, now).unwrap();
    let (_, claim) = store.add(pack(2), Arrival::Run, now).unwrap();
    (3..=12).for_each(|number| _ = store.add(pack(number), Arrival::Run, now).unwrap());
    assert_eq!(store.sweep(now + WAIT).len(), 10);
    assert!(holds(&store, 1, now + WAIT) && holds(&store, 2, now + WAIT));
    drop(claim);
    assert_eq!(store.sweep(now + WAIT).len(), 1);
    assert_eq!((store.count(), store.spent(now + WAIT)), (2, 0));
}

#[test]
fn a_pack_stays_while_levels_are_compiled_against_it() {
    let (mut store, now) = store(64);
    store.add(pack(1), Arrival::Run, now).unwrap();
    store.renew(&pack(1).hash().to_string(), now + WAIT / 2).unwrap();
    assert!(holds(&store, 1, now + WAIT) && !holds(&store, 1, now + WAIT * 2));
}

#[test]
fn a_full_store_refuses_new_packs_and_drops_none_that_wait() {
    for arrival in [Arrival::Run, Arrival::Upload] {
        let (mut store, now) = store(1);
        let refused = (1..40).find(|number| store.add(pack(*number), arrival, now).is_err());
        let refused = refused.expect("a mebibyte holds fewer packs than this");
        assert!(store.spent(now) <= 1 << 20 && store.spent(now) > 1 << 19);
        assert!((0..refused).all(|number| holds(&store, number, now)));
        assert!(!holds(&store, refused, now));
        assert!(store.add(pack(refused - 1), arrival, now).is_ok(), "it is held already");
        assert!(store.add(pack(refused), arrival, now + WAIT).is_ok());
    }
}

#[test]
fn a_backend_that_activates_each_upload_is_never_refused() {
    let (mut store, now) = store(1);
    for number in 1..40 {
        let (pack, _) = store.add(pack(number), Arrival::Upload, now).unwrap();
        store.activate(pack);
    }
    assert_eq!((store.list(now).len(), store.spent(now)), (MAX_RECENT, 0));
}
