//! Every item of `aggro::display`.

mod display_display {
    use aggro::display::Display as It;

    fn fields(value: It) {
        let It { tick, view, live, me, players, enemies, shots, gates, .. } = value;
        let _: aggro::Tick = tick;
        let _: aggro::Tick = view;
        let _: bool = live;
        let _: Option<aggro::display::Avatar> = me;
        let _: Vec<aggro::display::Figure> = players;
        let _: Vec<aggro::display::Figure> = enemies;
        let _: Vec<aggro::display::Missile> = shots;
        let _: u32 = gates;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + Default + PartialEq);
    }
}

mod display_avatar {
    use aggro::display::Avatar as It;

    fn fields(value: It) {
        let It { figure, placed, push, meters, .. } = value;
        let _: aggro::display::Figure = figure;
        let _: bool = placed;
        let _: [f32; 3] = push;
        let _: [Option<(aggro::MeterId, i32)>; 6] = meters;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq);
    }
}

mod display_figure {
    use aggro::display::Figure as It;

    fn fields(value: It) {
        let It {
            id,
            kind,
            position,
            facing,
            aim,
            animation,
            health,
            max_health,
            target,
            master,
            shown,
            tick,
            source,
            ..
        } = value;
        let _: aggro::BodyId = id;
        let _: u16 = kind;
        let _: [f32; 3] = position;
        let _: f32 = facing;
        let _: Option<f32> = aim;
        let _: Option<aggro::display::Animation> = animation;
        let _: i32 = health;
        let _: i32 = max_health;
        let _: Option<aggro::BodyId> = target;
        let _: Option<aggro::PlayerId> = master;
        let _: [i32; 4] = shown;
        let _: aggro::Tick = tick;
        let _: aggro::display::Source = source;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq);
    }
}

mod display_source {
    use aggro::display::Source as It;

    fn variants(value: It) {
        match value {
            It::Own => {}
            It::Remote => {}
            It::Ghost => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Own => It::Own,
            It::Remote => It::Remote,
            It::Ghost => It::Ghost,
            other => other,
        }
    }

    const _: () = assert!(It::Own as u8 == 0);
    const _: () = assert!(It::Remote as u8 == 1);
    const _: () = assert!(It::Ghost as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
    }
}

mod display_animation {
    use aggro::display::Animation as It;

    fn fields(value: It) {
        let It { motion, start, frame, rate, .. } = value;
        let _: aggro::MotionId = motion;
        let _: aggro::Tick = start;
        let _: f32 = frame;
        let _: f32 = rate;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq);
    }
}

mod display_missile {
    use aggro::display::Missile as It;

    fn fields(value: It) {
        let It { attack, projectile, position, from, hostile, .. } = value;
        let _: aggro::event::Attack = attack;
        let _: aggro::ProjectileId = projectile;
        let _: [f32; 3] = position;
        let _: [f32; 3] = from;
        let _: bool = hostile;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq);
    }
}

mod display_volume {
    use aggro::display::Volume as It;

    fn variants(value: It) {
        match value {
            It::Capsule { from, to, radius } => {
                let _: [f32; 3] = from;
                let _: [f32; 3] = to;
                let _: f32 = radius;
            }
            It::Arc { base, radius, height, heading, half_width } => {
                let _: [f32; 3] = base;
                let _: f32 = radius;
                let _: f32 = height;
                let _: f32 = heading;
                let _: f32 = half_width;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Capsule { from, to, radius } => It::Capsule { from, to, radius },
            It::Arc { base, radius, height, heading, half_width } => {
                It::Arc { base, radius, height, heading, half_width }
            }
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq);
    }
}
