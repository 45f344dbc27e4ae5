//! Every item of `aggro::event`.

mod event_closure {
    use aggro::event::Closure as It;

    fn variants(value: It) {
        match value {
            It::Behind => {}
            It::Unapplied => {}
            It::View => {}
            It::Desync => {}
            It::Disconnected => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Behind => It::Behind,
            It::Unapplied => It::Unapplied,
            It::View => It::View,
            It::Desync => It::Desync,
            It::Disconnected => It::Disconnected,
        }
    }

    const _: () = assert!(It::Behind as u8 == 0);
    const _: () = assert!(It::Unapplied as u8 == 1);
    const _: () = assert!(It::View as u8 == 2);
    const _: () = assert!(It::Desync as u8 == 3);
    const _: () = assert!(It::Disconnected as u8 == 4);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
        implements!(It: std::error::Error + std::fmt::Display);
    }
}

mod event_attack {
    use aggro::event::Attack as It;

    fn fields(value: It) {
        let It { by, start, part } = value;
        let _: aggro::BodyId = by;
        let _: aggro::Tick = start;
        let _: aggro::event::Part = part;
    }

    fn literal(It { by, start, part }: It) -> It {
        It { by, start, part }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord);
        implements!(It: std::hash::Hash + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}

mod event_outcome {
    use aggro::event::Outcome as It;

    fn variants(value: It) {
        match value {
            It::Hit => {}
            It::Evaded => {}
            It::Guarded => {}
            It::Parried => {}
            It::Missed => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Hit => It::Hit,
            It::Evaded => It::Evaded,
            It::Guarded => It::Guarded,
            It::Parried => It::Parried,
            It::Missed => It::Missed,
        }
    }

    const _: () = assert!(It::Hit as u8 == 0);
    const _: () = assert!(It::Evaded as u8 == 1);
    const _: () = assert!(It::Guarded as u8 == 2);
    const _: () = assert!(It::Parried as u8 == 3);
    const _: () = assert!(It::Missed as u8 == 4);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod event_part {
    use aggro::event::Part as It;

    fn variants(value: It) {
        match value {
            It::Group(f0) => {
                let _: u8 = f0;
            }
            It::Shot(f0) => {
                let _: u8 = f0;
            }
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Group(f0) => It::Group(f0),
            It::Shot(f0) => It::Shot(f0),
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord);
        implements!(It: std::hash::Hash + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}

mod event_event {
    use aggro::event::Event as It;

    fn variants(value: It) {
        match value {
            It::Predicted(f0) => {
                let _: aggro::event::Contact = f0;
            }
            It::Confirmed(f0) => {
                let _: aggro::event::Contact = f0;
            }
            It::Retracted(f0) => {
                let _: aggro::event::Contact = f0;
            }
            It::Granted(f0) => {
                let _: aggro::EnemyId = f0;
            }
            It::Released(f0) => {
                let _: aggro::EnemyId = f0;
            }
            It::Reset(f0) => {
                let _: aggro::event::Closure = f0;
            }
            It::Joined(f0, f1) => {
                let _: aggro::PlayerId = f0;
                let _: String = f1;
            }
            It::Left(f0) => {
                let _: aggro::PlayerId = f0;
            }
            It::Died(f0) => {
                let _: aggro::BodyId = f0;
            }
            It::Revived(f0) => {
                let _: aggro::PlayerId = f0;
            }
            It::Started => {}
            It::Wave(f0) => {
                let _: u16 = f0;
            }
            It::Phase(f0, f1) => {
                let _: aggro::EnemyId = f0;
                let _: String = f1;
            }
            It::Won => {}
            It::Wiped => {}
            It::Restarted => {}
            It::Custom { enemy, name, thousandths } => {
                let _: aggro::EnemyId = enemy;
                let _: String = name;
                let _: i32 = thousandths;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Predicted(f0) => It::Predicted(f0),
            It::Confirmed(f0) => It::Confirmed(f0),
            It::Retracted(f0) => It::Retracted(f0),
            It::Granted(f0) => It::Granted(f0),
            It::Released(f0) => It::Released(f0),
            It::Reset(f0) => It::Reset(f0),
            It::Joined(f0, f1) => It::Joined(f0, f1),
            It::Left(f0) => It::Left(f0),
            It::Died(f0) => It::Died(f0),
            It::Revived(f0) => It::Revived(f0),
            It::Started => It::Started,
            It::Wave(f0) => It::Wave(f0),
            It::Phase(f0, f1) => It::Phase(f0, f1),
            It::Won => It::Won,
            It::Wiped => It::Wiped,
            It::Restarted => It::Restarted,
            It::Custom { enemy, name, thousandths } => It::Custom { enemy, name, thousandths },
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);
        implements!(It: PartialEq + Eq);
    }
}

mod event_contact {
    use aggro::event::Contact as It;

    fn fields(value: It) {
        let It { id, attack, victim, hit, outcome, damage, absent, .. } = value;
        let _: u64 = id;
        let _: aggro::event::Attack = attack;
        let _: aggro::BodyId = victim;
        let _: aggro::HitId = hit;
        let _: aggro::event::Outcome = outcome;
        let _: i32 = damage;
        let _: bool = absent;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
    }
}
