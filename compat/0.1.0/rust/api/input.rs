//! Every item of `aggro::input`.

mod input_input {
    use aggro::input::Input as It;

    fn fields(value: It) {
        let It { position, facing, action, .. } = value;
        let _: [f32; 3] = position;
        let _: f32 = facing;
        let _: Option<aggro::MotionId> = action;
    }

    fn signatures() {
        let _: fn([f32; 3], f32, Option<aggro::MotionId>) -> It = It::new;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq);
    }
}

mod input_controls {
    use aggro::input::Controls as It;

    fn fields(value: It) {
        let It { travel, face, action, .. } = value;
        let _: [f32; 2] = travel;
        let _: Option<f32> = face;
        let _: Option<aggro::MotionId> = action;
    }

    fn signatures() {
        let _: fn([f32; 2], Option<f32>, Option<aggro::MotionId>) -> It = It::new;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq);
    }
}
