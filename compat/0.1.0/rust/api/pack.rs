//! Every item of `aggro::pack`.

mod pack_diagnostic {
    use aggro::pack::Diagnostic as It;

    fn fields(value: It) {
        let It { severity, file, line, column, message, hint, range, .. } = value;
        let _: aggro::pack::Severity = severity;
        let _: String = file;
        let _: u32 = line;
        let _: u32 = column;
        let _: String = message;
        let _: Option<String> = hint;
        let _: std::ops::Range<u32> = range;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
        implements!(aggro::pack::Diagnostics: From<It>);
    }
}

mod pack_diagnostics {
    use aggro::pack::Diagnostics as It;

    fn signatures() {
        let _: for<'s> fn(&'s It) -> &'s [aggro::pack::Diagnostic] = It::all;
        let _: fn(&It, aggro::pack::Severity) -> usize = It::count;
        let _: fn(&It, bool) -> String = It::render;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Default);
        implements!(It: PartialEq + Eq + serde::Serialize);
        implements!(It: std::fmt::Display + std::fmt::Debug);
        implements!(It: std::error::Error);
    }
}

mod pack_severity {
    use aggro::pack::Severity as It;

    fn variants(value: It) {
        match value {
            It::Error => {}
            It::Warning => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Error => It::Error,
            It::Warning => It::Warning,
        }
    }

    const _: () = assert!(It::Error as u8 == 0);
    const _: () = assert!(It::Warning as u8 == 1);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + serde::Serialize);
    }
}

mod pack_embedded {
    fn signature() {
        let _: fn(&aggro::Registry) -> Result<aggro::pack::Pack, aggro::pack::Diagnostics> =
            aggro::pack::embedded;
    }
}

mod pack_load_dir {
    fn load_dir(
        dir: impl AsRef<std::path::Path>,
        registry: &aggro::Registry,
    ) -> Result<aggro::pack::Pack, aggro::pack::Diagnostics> {
        aggro::pack::load_dir(dir, registry)
    }
}

mod pack_pack {
    use aggro::pack::Pack as It;

    fn signatures() {
        let _: fn(&[u8], &aggro::Registry) -> Result<It, aggro::pack::PackError> = It::load;
        let _: for<'s> fn(&'s It) -> &'s [u8] = It::bytes;
        let _: fn(&It) -> aggro::pack::PackHash = It::hash;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::fmt::Debug);
    }
}

mod pack_pack_error {
    use aggro::pack::PackError as It;

    fn variants(value: It) {
        match value {
            It::NotAPack => {}
            It::TooLarge(f0) => {
                let _: usize = f0;
            }
            It::Revision(f0) => {
                let _: u32 = f0;
            }
            It::Damaged(f0) => {
                let _: String = f0;
            }
            It::Invalid { place, problem } => {
                let _: String = place;
                let _: String = problem;
            }
            It::MissingNode { name, revision } => {
                let _: String = name;
                let _: u32 = revision;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::NotAPack => It::NotAPack,
            It::TooLarge(f0) => It::TooLarge(f0),
            It::Revision(f0) => It::Revision(f0),
            It::Damaged(f0) => It::Damaged(f0),
            It::Invalid { place, problem } => It::Invalid { place, problem },
            It::MissingNode { name, revision } => It::MissingNode { name, revision },
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: std::error::Error + std::fmt::Display);
    }
}

mod pack_pack_hash {
    use aggro::pack::PackHash as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: [u8; 32] = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + std::fmt::Display);
    }
}

mod pack_unknown_name {
    use aggro::pack::UnknownName as It;

    fn fields(value: It) {
        let It { what, name, known } = value;
        let _: &'static str = what;
        let _: String = name;
        let _: Vec<String> = known;
    }

    fn literal(It { what, name, known }: It) -> It {
        It { what, name, known }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: std::error::Error + std::fmt::Display);
    }
}
