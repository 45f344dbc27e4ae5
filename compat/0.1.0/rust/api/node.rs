//! Every item of `aggro::node`.

mod node_action {
    pub struct Least;

    impl aggro::node::Action for Least {
        const SPEC: aggro::node::Spec = aggro::node::Spec::new("name", 1, "Help.");
        type State = super::node_plain::Least;
        fn new(_: &aggro::node::Args<'_>) -> Self {
            loop {}
        }
        fn enter(&self, _: &mut aggro::node::Actor<'_>) -> Self::State {
            loop {}
        }
        fn tick(&self, _: &mut Self::State, _: &mut aggro::node::Actor<'_>) -> aggro::node::Status {
            loop {}
        }
    }

    pub struct Whole;

    impl aggro::node::Action for Whole {
        const SPEC: aggro::node::Spec = aggro::node::Spec::new("name", 1, "Help.");
        type State = super::node_plain::Least;
        fn new(_: &aggro::node::Args<'_>) -> Self {
            loop {}
        }
        fn ready(&self, _: &aggro::node::View<'_>) -> bool {
            loop {}
        }
        fn enter(&self, _: &mut aggro::node::Actor<'_>) -> Self::State {
            loop {}
        }
        fn tick(&self, _: &mut Self::State, _: &mut aggro::node::Actor<'_>) -> aggro::node::Status {
            loop {}
        }
        fn exit(&self, _: Self::State, _: &mut aggro::node::Actor<'_>) {
            loop {}
        }
    }

    fn members<T: aggro::node::Action>() {
        implements!(T: Send + Sync + Sized + 'static);
        let _: aggro::node::Spec = T::SPEC;
        implements!(T::State: aggro::node::Plain);
        let _: fn(&aggro::node::Args<'_>) -> T = T::new;
        let _: fn(&T, &aggro::node::View<'_>) -> bool = T::ready;
        let _: fn(&T, &mut aggro::node::Actor<'_>) -> T::State = T::enter;
        let _: fn(&T, &mut T::State, &mut aggro::node::Actor<'_>) -> aggro::node::Status = T::tick;
        let _: fn(&T, T::State, &mut aggro::node::Actor<'_>) = T::exit;
    }
}

mod node_actor {
    use aggro::node::Actor as It;

    fn signatures<'a>() {
        let _: for<'s> fn(&'s It<'a>) -> aggro::node::View<'s> = It::view;
        let _: fn(&It<'a>) -> aggro::Tick = It::now;
        let _: fn(&mut It<'a>, aggro::node::Vec3) = It::travel;
        let _: fn(&mut It<'a>, aggro::node::Angle) = It::turn_to;
        let _: for<'s> fn(&'s mut It<'a>) -> &'s mut aggro::node::Dice = It::dice;
        let _: fn(&mut It<'a>, aggro::node::Amount) -> aggro::node::Number = It::roll;
        let _: fn(&mut It<'a>, aggro::node::Vec3) = It::face;
        let _: fn(
            &mut It<'a>,
            aggro::node::Vec3,
            aggro::node::Len,
            aggro::node::Number,
        ) -> aggro::node::Status = It::walk_to;
        let _: fn(&mut It<'a>, aggro::node::Spot, aggro::node::Len) -> aggro::node::Spot =
            It::random_spot;
        let _: fn(&mut It<'a>, aggro::MotionId, &mut Option<aggro::Tick>) -> aggro::node::Status =
            It::play;
        let _: fn(&It<'a>, aggro::MotionId, Option<aggro::Tick>) -> Option<u16> = It::frame;
        let _: fn(&mut It<'a>, aggro::node::SignalId, aggro::node::Number) = It::signal;
        let _: fn(&mut It<'a>, aggro::node::KindId, aggro::node::Spot, u8) = It::spawn;
        let _: fn(&mut It<'a>, aggro::node::VariableRef, aggro::node::Number) = It::set;
        let _: fn(&mut It<'a>, aggro::node::VariableRef, aggro::node::Number) = It::add;
        let _: fn(&mut It<'a>, i32) = It::heal;
        let _: fn(&mut It<'a>, aggro::node::ModifierId) = It::modify;
        let _: fn(&mut It<'a>, aggro::node::ItemId) = It::claim;
        let _: fn(&mut It<'a>) = It::consume;
        let _: fn(&mut It<'a>, aggro::node::Vec3, aggro::node::Angle, u32) = It::explode;
    }

    fn traits<'a>() {
        implements!(It<'a>: Send + Sync + Unpin);
    }
}

mod node_amount {
    use aggro::node::Amount as It;

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug);
    }
}

mod node_args {
    use aggro::node::Args as It;

    fn signatures<'a>() {
        let _: fn(&It<'a>, &str) -> Option<aggro::node::Number> = It::optional_number;
        let _: fn(&It<'a>, &str) -> Option<aggro::MotionId> = It::motion;
        let _: fn(&It<'a>, &str) -> Option<aggro::node::KindId> = It::kind;
        let _: fn(&It<'a>, &str) -> Option<aggro::node::ModifierId> = It::modifier;
        let _: fn(&It<'a>, &str) -> Option<aggro::MeterId> = It::meter;
        let _: fn(&It<'a>, &str) -> Option<aggro::node::SignalId> = It::signal;
        let _: fn(&It<'a>, &str) -> aggro::node::Number = It::number;
        let _: fn(&It<'a>, &str) -> aggro::node::Len = It::length;
        let _: fn(&It<'a>, &str) -> bool = It::flag;
        let _: for<'s> fn(&'s It<'a>, &str) -> &'s str = It::text;
        let _: fn(&It<'a>, &str) -> aggro::node::Amount = It::amount;
        let _: fn(&It<'a>, &str) -> aggro::node::VariableRef = It::variable;
    }

    fn traits<'a>() {
        implements!(It<'a>: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It<'a>: std::panic::RefUnwindSafe);
    }
}

mod node_claim {
    use aggro::node::Claim as It;

    fn variants(value: It) {
        match value {
            It::Waiting => {}
            It::Granted => {}
            It::Refused => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Waiting => It::Waiting,
            It::Granted => It::Granted,
            It::Refused => It::Refused,
        }
    }

    const _: () = assert!(It::Waiting as u8 == 0);
    const _: () = assert!(It::Granted as u8 == 1);
    const _: () = assert!(It::Refused as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}

mod node_condition {
    pub struct Least;

    impl aggro::node::Condition for Least {
        const SPEC: aggro::node::Spec = aggro::node::Spec::new("name", 1, "Help.");
        fn new(_: &aggro::node::Args<'_>) -> Self {
            loop {}
        }
        fn read(&self, _: &aggro::node::View<'_>) -> Option<aggro::node::Number> {
            loop {}
        }
    }

    fn members<T: aggro::node::Condition>() {
        implements!(T: Send + Sync + Sized + 'static);
        let _: aggro::node::Spec = T::SPEC;
        let _: fn(&aggro::node::Args<'_>) -> T = T::new;
        let _: fn(&T, &aggro::node::View<'_>) -> Option<aggro::node::Number> = T::read;
    }
}

mod node_finder {
    pub struct Least;

    impl aggro::node::Finder for Least {
        const SPEC: aggro::node::Spec = aggro::node::Spec::new("name", 1, "Help.");
        fn new(_: &aggro::node::Args<'_>) -> Self {
            loop {}
        }
        fn find(&self, _: &aggro::node::View<'_>) -> Option<aggro::node::Object> {
            loop {}
        }
    }

    fn members<T: aggro::node::Finder>() {
        implements!(T: Send + Sync + Sized + 'static);
        let _: aggro::node::Spec = T::SPEC;
        let _: fn(&aggro::node::Args<'_>) -> T = T::new;
        let _: fn(&T, &aggro::node::View<'_>) -> Option<aggro::node::Object> = T::find;
    }
}

mod node_number {
    use aggro::node::Number as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: i32 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    const _: fn(It) -> bool = |value| matches!(value, It::ZERO);

    const _: fn(It) -> bool = |value| matches!(value, It::ONE);

    const _: fn(It) -> bool = |value| matches!(value, It::MAX);

    const fn whole(units: i32) -> It {
        It::whole(units)
    }

    fn signatures() {
        let _: fn(i32) -> It = It::whole;
        let _: fn(&str) -> Option<It> = It::parse;
        let _: fn(u32) -> It = It::of_ticks;
        let _: fn(It) -> i32 = It::units;
        let _: fn(It) -> u32 = It::ticks;
        let _: fn(It) -> aggro::node::Len = It::length;
        let _: fn(It) -> aggro::node::Angle = It::angle;
        let _: fn(It) -> bool = It::is_true;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy + Default);
        implements!(It: PartialEq + Eq + PartialOrd + Ord + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + From<bool>);
        implements!(It: From<aggro::node::Len> + From<aggro::node::Angle>);
        implements!(It: std::fmt::Display + std::fmt::Debug);
        implements!(It: aggro::node::Plain);
    }
}

mod node_object {
    use aggro::node::Object as It;

    fn variants(value: It) {
        match value {
            It::Player(f0) => {
                let _: aggro::PlayerId = f0;
            }
            It::Foe(f0) => {
                let _: aggro::EnemyId = f0;
            }
            It::Ally(f0) => {
                let _: aggro::EnemyId = f0;
            }
            It::Item(f0) => {
                let _: aggro::node::ItemId = f0;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Player(f0) => It::Player(f0),
            It::Foe(f0) => It::Foe(f0),
            It::Ally(f0) => It::Ally(f0),
            It::Item(f0) => It::Item(f0),
            other => other,
        }
    }

    fn signatures() {
        let _: fn(It) -> Option<aggro::BodyId> = It::body;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
        implements!(It: From<aggro::BodyId>);
    }
}

mod node_object_kind {
    use aggro::node::ObjectKind as It;

    fn variants(value: It) {
        match value {
            It::Player => {}
            It::Ally => {}
            It::Item => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Player => It::Player,
            It::Ally => It::Ally,
            It::Item => It::Item,
        }
    }

    const _: () = assert!(It::Player as u8 == 0);
    const _: () = assert!(It::Ally as u8 == 1);
    const _: () = assert!(It::Item as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod node_param {
    use aggro::node::Param as It;

    fn fields(value: It) {
        let It { name, kind, doc, default, required, .. } = value;
        let _: &'static str = name;
        let _: aggro::node::ParamKind = kind;
        let _: &'static str = doc;
        let _: Option<&'static str> = default;
        let _: bool = required;
    }

    const fn new(name: &'static str, kind: aggro::node::ParamKind, doc: &'static str) -> It {
        It::new(name, kind, doc)
    }

    const fn or(this: It, default: &'static str) -> It {
        It::or(this, default)
    }

    const fn optional(this: It) -> It {
        It::optional(this)
    }

    fn signatures() {
        let _: fn(&'static str, aggro::node::ParamKind, &'static str) -> It = It::new;
        let _: fn(It, &'static str) -> It = It::or;
        let _: fn(It) -> It = It::optional;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
    }
}

mod node_param_kind {
    use aggro::node::ParamKind as It;

    fn variants(value: It) {
        match value {
            It::Number(f0, f1, f2) => {
                let _: aggro::node::Unit = f0;
                let _: i32 = f1;
                let _: i32 = f2;
            }
            It::Amount(f0) => {
                let _: aggro::node::Unit = f0;
            }
            It::Flag => {}
            It::Choice(f0) => {
                let _: &'static [&'static str] = f0;
            }
            It::Text => {}
            It::Motion => {}
            It::Attack => {}
            It::Kind => {}
            It::Modifier => {}
            It::Meter => {}
            It::Variable => {}
            It::Signal => {}
            It::Marker => {}
            It::Area => {}
            It::Gate => {}
            It::ItemKind => {}
            It::Condition => {}
            It::Finder => {}
            It::Subtree => {}
            It::Table => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Number(f0, f1, f2) => It::Number(f0, f1, f2),
            It::Amount(f0) => It::Amount(f0),
            It::Flag => It::Flag,
            It::Choice(f0) => It::Choice(f0),
            It::Text => It::Text,
            It::Motion => It::Motion,
            It::Attack => It::Attack,
            It::Kind => It::Kind,
            It::Modifier => It::Modifier,
            It::Meter => It::Meter,
            It::Variable => It::Variable,
            It::Signal => It::Signal,
            It::Marker => It::Marker,
            It::Area => It::Area,
            It::Gate => It::Gate,
            It::ItemKind => It::ItemKind,
            It::Condition => It::Condition,
            It::Finder => It::Finder,
            It::Subtree => It::Subtree,
            It::Table => It::Table,
            other => other,
        }
    }

    const _: fn(It) -> bool = |value| matches!(value, It::LENGTH);

    const _: fn(It) -> bool = |value| matches!(value, It::TIME);

    const _: fn(It) -> bool = |value| matches!(value, It::PERCENT);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod node_plain {
    pub struct Least;

    impl aggro::node::Plain for Least {
        const WORDS: usize = 0;
        fn load(_: &[i32]) -> Self {
            loop {}
        }
        fn store(&self, _: &mut [i32]) {
            loop {}
        }
    }

    fn members<T: aggro::node::Plain>() {
        implements!(T: Sized);
        let _: usize = T::WORDS;
        let _: fn(&[i32]) -> T = T::load;
        let _: fn(&T, &mut [i32]) = T::store;
    }

    fn implementors<
        T: aggro::node::Plain,
        A: aggro::node::Plain,
        B: aggro::node::Plain,
        C: aggro::node::Plain,
        const N: usize,
    >() {
        implements!(i32: aggro::node::Plain);
        implements!(u32: aggro::node::Plain);
        implements!(bool: aggro::node::Plain);
        implements!((): aggro::node::Plain);
        implements!(Option<T>: aggro::node::Plain);
        implements!([T; N]: aggro::node::Plain);
        implements!((A, B): aggro::node::Plain);
        implements!((A, B, C): aggro::node::Plain);
    }
}

mod node_sensor {
    use aggro::node::Sensor as It;

    fn variants(value: It) {
        match value {
            It::LineOfSight => {}
            It::Walls => {}
            It::Allies => {}
            It::Items => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::LineOfSight => It::LineOfSight,
            It::Walls => It::Walls,
            It::Allies => It::Allies,
            It::Items => It::Items,
            other => other,
        }
    }

    const _: () = assert!(It::LineOfSight as u8 == 0);
    const _: () = assert!(It::Walls as u8 == 1);
    const _: () = assert!(It::Allies as u8 == 2);
    const _: () = assert!(It::Items as u8 == 3);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
    }
}

mod node_signal_id {
    use aggro::node::SignalId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash);
        implements!(It: std::fmt::Display);
    }
}

mod node_spec {
    use aggro::node::Spec as It;

    fn fields(value: It) {
        let It {
            name, revision, doc, params, input, output, unit, sensors, instant, lasts, ..
        } = value;
        let _: &'static str = name;
        let _: u32 = revision;
        let _: &'static str = doc;
        let _: &'static [aggro::node::Param] = params;
        let _: Option<aggro::node::ObjectKind> = input;
        let _: Option<aggro::node::ObjectKind> = output;
        let _: Option<aggro::node::Unit> = unit;
        let _: &'static [aggro::node::Sensor] = sensors;
        let _: bool = instant;
        let _: Option<u16> = lasts;
    }

    const fn new(name: &'static str, revision: u32, doc: &'static str) -> It {
        It::new(name, revision, doc)
    }

    const fn params(this: It, params: &'static [aggro::node::Param]) -> It {
        It::params(this, params)
    }

    const fn input(this: It, input: aggro::node::ObjectKind) -> It {
        It::input(this, input)
    }

    const fn output(this: It, output: aggro::node::ObjectKind) -> It {
        It::output(this, output)
    }

    const fn unit(this: It, unit: aggro::node::Unit) -> It {
        It::unit(this, unit)
    }

    const fn sensors(this: It, sensors: &'static [aggro::node::Sensor]) -> It {
        It::sensors(this, sensors)
    }

    const fn instant(this: It) -> It {
        It::instant(this)
    }

    const fn lasts(this: It, ticks: u16) -> It {
        It::lasts(this, ticks)
    }

    fn signatures() {
        let _: fn(&'static str, u32, &'static str) -> It = It::new;
        let _: fn(It, &'static [aggro::node::Param]) -> It = It::params;
        let _: fn(It, aggro::node::ObjectKind) -> It = It::input;
        let _: fn(It, aggro::node::ObjectKind) -> It = It::output;
        let _: fn(It, aggro::node::Unit) -> It = It::unit;
        let _: fn(It, &'static [aggro::node::Sensor]) -> It = It::sensors;
        let _: fn(It) -> It = It::instant;
        let _: fn(It, u16) -> It = It::lasts;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
    }
}

mod node_status {
    use aggro::node::Status as It;

    fn variants(value: It) {
        match value {
            It::Running => {}
            It::Done => {}
            It::Failed => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Running => It::Running,
            It::Done => It::Done,
            It::Failed => It::Failed,
        }
    }

    const _: () = assert!(It::Running as u8 == 0);
    const _: () = assert!(It::Done as u8 == 1);
    const _: () = assert!(It::Failed as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
    }
}

mod node_unit {
    use aggro::node::Unit as It;

    fn variants(value: It) {
        match value {
            It::Plain => {}
            It::Metres => {}
            It::Ticks => {}
            It::Percent => {}
            It::Degrees => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Plain => It::Plain,
            It::Metres => It::Metres,
            It::Ticks => It::Ticks,
            It::Percent => It::Percent,
            It::Degrees => It::Degrees,
        }
    }

    const _: () = assert!(It::Plain as u8 == 0);
    const _: () = assert!(It::Metres as u8 == 1);
    const _: () = assert!(It::Ticks as u8 == 2);
    const _: () = assert!(It::Percent as u8 == 3);
    const _: () = assert!(It::Degrees as u8 == 4);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
    }
}

mod node_variable_ref {
    use aggro::node::VariableRef as It;

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug);
    }
}

mod node_view {
    use aggro::node::View as It;

    fn players<'a>(this: &It<'a>) -> impl Iterator<Item = aggro::node::Sensed> {
        It::players(this)
    }

    fn allies<'a>(this: &It<'a>) -> impl Iterator<Item = aggro::node::Sensed> {
        It::allies(this)
    }

    fn items<'a>(this: &It<'a>) -> impl Iterator<Item = aggro::node::Sensed> {
        It::items(this)
    }

    fn signatures<'a>() {
        let _: fn(&It<'a>) -> aggro::Tick = It::now;
        let _: fn(&It<'a>) -> aggro::EnemyId = It::id;
        let _: fn(&It<'a>) -> aggro::node::Vec3 = It::position;
        let _: fn(&It<'a>) -> aggro::node::Angle = It::facing;
        let _: fn(&It<'a>) -> u8 = It::health;
        let _: fn(&It<'a>, aggro::MeterId) -> Option<i32> = It::meter;
        let _: fn(&It<'a>) -> aggro::node::Spot = It::spot;
        let _: fn(&It<'a>, &str) -> Option<aggro::node::Spot> = It::marker;
        let _: fn(&It<'a>) -> aggro::node::Spot = It::home;
        let _: fn(&It<'a>, aggro::node::Vec3) -> aggro::node::Vec3 = It::step;
        let _: fn(&It<'a>) -> bool = It::is_settled;
        let _: fn(&It<'a>) -> aggro::node::Len = It::speed;
        let _: fn(&It<'a>) -> &'a aggro::node::Senses = It::senses;
        let _: fn(&It<'a>) -> u8 = It::phase;
        let _: fn(&It<'a>, aggro::node::VariableRef) -> aggro::node::Number = It::get;
        let _: fn(&It<'a>) -> Option<aggro::node::Sensed> = It::target;
        let _: fn(&It<'a>) -> Option<aggro::node::Sensed> = It::subject;
        let _: fn(&It<'a>, aggro::node::Object) -> Option<aggro::node::Sensed> = It::sense;
        let _: fn(&It<'a>) -> Option<aggro::node::Claim> = It::claim;
        let _: fn(&It<'a>, aggro::node::Vec3) -> aggro::node::Angle = It::heading_to;
        let _: fn(&It<'a>) -> bool = It::is_free;
        let _: fn(&It<'a>, aggro::MotionId) -> bool = It::can_begin;
        let _: fn(&It<'a>) -> bool = It::may_attack;
    }

    fn traits<'a>() {
        implements!(It<'a>: Send + Sync + Unpin + Clone + Copy);
    }
}

mod node_dice {
    use aggro::node::Dice as It;

    fn signatures() {
        let _: fn(u64) -> It = It::new;
        let _: fn(&mut It) -> u32 = It::roll;
        let _: fn(&mut It) -> u64 = It::key;
        let _: fn(&mut It, u32) -> u32 = It::below;
        let _: fn(&mut It) -> aggro::node::Ratio = It::ratio;
        let _: fn(&mut It) -> aggro::node::Angle = It::angle;
        let _: fn(&mut It, aggro::node::Len) -> aggro::node::Vec3 = It::in_disc;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}

mod node_kind_id {
    use aggro::node::KindId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash);
        implements!(It: std::fmt::Display);
    }
}

mod node_modifier_id {
    use aggro::node::ModifierId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u8 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash);
        implements!(It: std::fmt::Display);
    }
}

mod node_item_id {
    use aggro::node::ItemId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u8 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash);
        implements!(It: std::fmt::Display);
    }
}

mod node_spot {
    use aggro::node::Spot as It;

    fn fields(value: It) {
        let It { position, .. } = value;
        let _: aggro::node::Vec3 = position;
    }

    fn signatures() {
        let _: fn(It) -> bool = It::is_in_flight;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod node_angle {
    use aggro::node::Angle as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    const _: fn(It) -> bool = |value| matches!(value, It::ZERO);

    const _: fn(It) -> bool = |value| matches!(value, It::QUARTER);

    const _: fn(It) -> bool = |value| matches!(value, It::HALF);

    const fn degrees(degrees: i32) -> It {
        It::degrees(degrees)
    }

    const fn sin(this: It) -> aggro::node::Ratio {
        It::sin(this)
    }

    const fn cos(this: It) -> aggro::node::Ratio {
        It::cos(this)
    }

    fn signatures() {
        let _: fn(i32) -> It = It::degrees;
        let _: fn(It) -> aggro::node::Ratio = It::sin;
        let _: fn(It) -> aggro::node::Ratio = It::cos;
        let _: fn(aggro::node::Len, aggro::node::Len) -> It = It::of;
        let _: fn(It, It) -> i16 = It::to;
        let _: fn(It, It) -> It = It::apart;
        let _: fn(It, i32) -> It = It::turned;
        let _: fn(It, It, It) -> It = It::toward;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + aggro::node::Plain);
        implements!(It: Clone + Copy + std::fmt::Debug + Default + PartialEq);
        implements!(It: Eq + PartialOrd + Ord + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
        implements!(It: std::ops::Add<Output = It>);
        implements!(It: std::ops::Sub<Output = It>);
    }
}

mod node_len {
    use aggro::node::Len as It;

    const _: It = It::ZERO;

    const _: It = It::MAX;

    const _: It = It::WORLD;

    const _: fn(i32) -> bool = |value| matches!(value, It::PER_METRE);

    const fn from_raw(raw: i32) -> It {
        It::from_raw(raw)
    }

    const fn raw(this: It) -> i32 {
        It::raw(this)
    }

    const fn wide(this: It) -> i64 {
        It::wide(this)
    }

    const fn metres(metres: i32) -> It {
        It::metres(metres)
    }

    const fn mm(millimetres: i16) -> It {
        It::mm(millimetres)
    }

    fn signatures() {
        let _: fn(i32) -> It = It::from_raw;
        let _: fn(It) -> i32 = It::raw;
        let _: fn(It) -> i64 = It::wide;
        let _: fn(i32) -> It = It::metres;
        let _: fn(i16) -> It = It::mm;
        let _: fn(It) -> It = It::abs;
        let _: fn(It) -> u64 = It::squared;
        let _: fn(u64) -> It = It::sqrt;
        let _: fn(It, i32, i32) -> It = It::scaled;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + aggro::node::Plain + Clone);
        implements!(It: Copy + Default + PartialEq + Eq + PartialOrd + Ord);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
        implements!(It: From<i32> + std::fmt::Debug);
        implements!(It: std::ops::Add<Output = It> + std::ops::AddAssign);
        implements!(It: std::ops::Sub<Output = It> + std::ops::Neg<Output = It>);
        implements!(It: std::ops::Mul<i32, Output = It>);
        implements!(It: std::ops::Div<i32, Output = It>);
        implements!(It: std::ops::Mul<aggro::node::Ratio, Output = It>);
        implements!(i32: From<It>);
    }
}

mod node_ratio {
    use aggro::node::Ratio as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: i32 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    const _: fn(It) -> bool = |value| matches!(value, It::ZERO);

    const _: fn(It) -> bool = |value| matches!(value, It::ONE);

    fn signatures() {
        let _: fn(i64, i64) -> It = It::of;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
        implements!(aggro::node::Vec3: std::ops::Mul<It, Output = aggro::node::Vec3>);
    }
}

mod node_vec3 {
    use aggro::node::Vec3 as It;

    fn fields(value: It) {
        let It { x, y, z } = value;
        let _: aggro::node::Len = x;
        let _: aggro::node::Len = y;
        let _: aggro::node::Len = z;
    }

    fn literal(It { x, y, z }: It) -> It {
        It { x, y, z }
    }

    const _: It = It::ZERO;

    const fn new(x: aggro::node::Len, y: aggro::node::Len, z: aggro::node::Len) -> It {
        It::new(x, y, z)
    }

    const fn ground(x: i32, z: i32) -> It {
        It::ground(x, z)
    }

    const fn up(height: aggro::node::Len) -> It {
        It::up(height)
    }

    fn map(this: It, each: impl Fn(aggro::node::Len) -> aggro::node::Len) -> It {
        It::map(this, each)
    }

    fn signatures() {
        let _: fn(aggro::node::Len, aggro::node::Len, aggro::node::Len) -> It = It::new;
        let _: fn(i32, i32) -> It = It::ground;
        let _: fn(aggro::node::Len) -> It = It::up;
        let _: fn(aggro::node::Angle, aggro::node::Len) -> It = It::along;
        let _: fn(It) -> It = It::flat;
        let _: fn(It) -> u64 = It::length_squared;
        let _: fn(It) -> aggro::node::Len = It::length;
        let _: fn(It, It) -> aggro::node::Len = It::distance;
        let _: fn(It, It, aggro::node::Len) -> bool = It::within;
        let _: fn(It, It) -> u64 = It::distance_squared;
        let _: fn(It, It) -> i64 = It::dot;
        let _: fn(It) -> aggro::node::Angle = It::heading;
        let _: fn(It, aggro::node::Angle) -> It = It::rotated;
        let _: fn(It, aggro::node::Len) -> It = It::with_length;
        let _: fn(It, aggro::node::Len) -> It = It::limited;
        let _: fn(It, It, aggro::node::Ratio) -> It = It::lerp;
        let _: fn(It, It, It) -> aggro::node::Ratio = It::share_along;
        let _: fn(It) -> bool = It::is_in_world;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + aggro::node::Plain + Clone);
        implements!(It: Copy + std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
        implements!(It: std::ops::Add<Output = It> + std::ops::AddAssign);
        implements!(It: std::ops::Sub<Output = It>);
        implements!(aggro::node::Rough: From<It>);
    }
}

mod node_incoming {
    use aggro::node::Incoming as It;

    fn fields(value: It) {
        let It { by, from, lands, last, .. } = value;
        let _: aggro::PlayerId = by;
        let _: aggro::node::Rough = from;
        let _: aggro::Tick = lands;
        let _: aggro::Tick = last;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod node_sensed {
    use aggro::node::Sensed as It;

    fn fields(value: It) {
        let It { object, position, health, on_ground, kind, .. } = value;
        let _: aggro::node::Object = object;
        let _: aggro::node::Vec3 = position;
        let _: u8 = health;
        let _: bool = on_ground;
        let _: Option<aggro::node::KindId> = kind;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
    }
}

mod node_senses {
    use aggro::node::Senses as It;

    fn foes(this: &It) -> impl Iterator<Item = aggro::BodyId> {
        It::foes(this)
    }

    fn allies(this: &It) -> impl Iterator<Item = aggro::EnemyId> {
        It::allies(this)
    }

    fn items(this: &It) -> impl Iterator<Item = aggro::node::ItemId> {
        It::items(this)
    }

    fn signatures() {
        let _: fn(&It, aggro::BodyId) -> bool = It::hears;
        let _: fn(&It, aggro::BodyId) -> bool = It::sees;
        let _: fn(&It, aggro::BodyId) -> bool = It::has_line_to;
        let _: fn(&It, aggro::BodyId) -> aggro::node::Number = It::threat;
        let _: fn(&It, aggro::node::Angle, aggro::node::Len) -> aggro::node::Len = It::wall;
        let _: fn(&It, aggro::Tick) -> Option<aggro::node::Incoming> = It::incoming;
        let _: fn(&It) -> Option<aggro::Tick> = It::last_hurt;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);
        implements!(It: Default + PartialEq + Eq + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}

mod node_rough {
    use aggro::node::Rough as It;

    fn signatures() {
        let _: fn(It) -> aggro::node::Vec3 = It::get;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
    }
}
