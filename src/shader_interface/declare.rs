//! Macros that declare records, flags and enums in Rust, together with a description for the GLSL generator.

/// Defines `Pod` structs, and the list `RECORDS` of their layouts.
macro_rules! records {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$meta])*
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $name { $($(#[$doc])* pub $field: $type,)* }
        )*

        pub(super) const RECORDS: &[super::glsl::RecordLayout] = &[$(super::glsl::RecordLayout {
            name: stringify!($name),
            size: size_of::<$name>(),
            fields: &[$(super::glsl::FieldLayout {
                name: stringify!($field),
                glsl_type: <$type as super::glsl::ShaderType>::NAME,
                offset: std::mem::offset_of!($name, $field),
            }),*],
        }),*];
    };
}

/// Defines flag types, and the list `FLAGS`. With the prefix `STYLE`, the flag `GLOW` is `STYLE_GLOW` in GLSL.
macro_rules! flags {
    ($($(#[$meta:meta])* struct $type:ident as $prefix:ident {
        $($(#[doc = $doc:literal])* $name:ident = $value:expr;)*
    })*) => {
        $(
            $(#[$meta])*
            #[repr(transparent)]
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
            pub(crate) struct $type(u32);

            bitflags::bitflags! { impl $type: u32 { $($(#[doc = $doc])* const $name = $value;)* } }

            impl $type {
                /// These flags if `condition` holds, otherwise none.
                #[allow(dead_code, reason = "not every type uses it")]
                #[inline(always)]
                pub const fn when(self, condition: bool) -> Self {
                    Self(if condition { self.0 } else { 0 })
                }
            }

            impl super::glsl::ShaderType for $type {
                const NAME: &'static str = "uint";
            }
        )*

        pub(super) const FLAGS: &[super::glsl::Constant] =
            &[$($((stringify!($prefix), stringify!($name), $type::$name.bits()),)*)*];
    };
}

/// Defines `u32` enums, and the list `ENUMS`. `Kind::FlatLine` is `KIND_FLAT_LINE` in GLSL.
macro_rules! enums {
    ($($(#[$meta:meta])* enum $type:ident { $($(#[$doc:meta])* $name:ident,)* })*) => {
        $(
            $(#[$meta])*
            #[repr(u32)]
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) enum $type { $($(#[$doc])* $name,)* }
        )*

        pub(super) const ENUMS: &[super::glsl::Constant] =
            &[$($((stringify!($type), stringify!($name), $type::$name as u32),)*)*];
    };
}

/// Defines `u32` constants, and the list `CONSTANTS`. They have the same names in GLSL.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: u32 = $value;)*

        pub(super) const CONSTANTS: &[super::glsl::Constant] = &[$(("", stringify!($name), $name),)*];
    };
}

pub(super) use {constants, enums, flags, records};
