//! One declaration for a stable enum and its conversion from the engine's.

/// Declares `pub enum Name from Inner { .. }`, and `From<Inner>` for it, variant by variant of the
/// same name. A tuple variant names its fields. Each field is converted with `Into`, and a field
/// that only the engine's variant has is left out.
///
/// When the engine's enum gains a variant, the conversion no longer compiles. If the stable enum is
/// `#[non_exhaustive]`, add the variant at its end. If not, give the nearest meaning after the enum:
/// `else { hit::Outcome::Shielded => Outcome::Guarded, }`. Variants that only the stable enum has go
/// in `and { .. }`, before that.
#[doc(hidden)]
#[macro_export]
macro_rules! stable_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident from $inner:ty {$(
            $(#[$variant_meta:meta])*
            $variant:ident
            $(($($(#[$item_meta:meta])* $item:ident: $item_type:ty),*))?
            $({ $($(#[$field_meta:meta])* $field:ident: $field_type:ty),* $(,)? })?,
        )*}
        $(and { $($own:tt)* })?
        $(else { $($pattern:pat => $nearest:expr,)* })?
    ) => {
        $(#[$meta])*
        pub enum $name {
            $(
                $(#[$variant_meta])*
                $variant
                $(($($(#[$item_meta])* $item_type),*))?
                $({ $($(#[$field_meta])* $field: $field_type),* })?,
            )*
            $($($own)*)?
        }

        #[doc(hidden)]
        impl From<$inner> for $name {
            fn from(inner: $inner) -> $name {
                type Inner = $inner;
                match inner {
                    $(
                        Inner::$variant $(($($item),*))? $({ $($field,)* .. })? => {
                            $name::$variant $(($($item.into()),*))? $({ $($field: $field.into()),* })?
                        }
                    )*
                    $($($pattern => $nearest,)*)?
                }
            }
        }
    };
}
