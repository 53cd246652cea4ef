//! A style is written once per change, and shared by the primitives that follow. Its optional records follow the
//! `StyleRecord` in this order, each if its `StyleFlags::HAS_*` bit is set:
//!
//! ```text
//! StyleRecord  [extras offset]  [DepthRecord]  [mitre limit]  [GlowRecord]  [glow colour]  [DashRecord]  [GradientRecord]
//! ```

use glam::{Vec2, Vec3};

use super::{StyleFlags, declare::records};

records! {
    struct StyleRecord {
        flags: StyleFlags,
        border_width: f32,
        /// Two 16-bit fixed-point values, in which 32768 is 1, so that a half is exact.
        opacity_and_fill_alpha: u32,
        intensity: f32,
    }

    struct DepthRecord {
        bias: f32,
        fade: f32,
    }

    struct GlowRecord {
        width: f32,
        strength: f32,
    }

    struct DashRecord {
        periods_per_px: f32,
        /// Both in periods.
        phase: f32,
        dash_length: f32,
    }

    struct GradientRecord {
        end_color: u32,
        /// The unit direction of a linear gradient, or of a conic gradient's start.
        direction: Vec2,
    }

    /// The less common parts of a style. Rectangles are in px from the viewport's top left.
    struct StyleExtras {
        clip_min: Vec2,
        clip_max: Vec2,
        clip_radius: f32,
        region_min: Vec2,
        region_size: Vec2,
        /// The offset of an `ExtendedGradient`.
        gradient_offset: u32,
        /// The offset of a count, which is followed by the `f32` positions, in periods, at which each dash and gap ends.
        dash_pattern_offset: u32,
        /// The offset of a `Mapping`.
        mapping_offset: u32,
    }

    /// Any gradient but a linear or radial one of two colours.
    struct ExtendedGradient {
        /// A `GradientKind` and a `Wrap`.
        kind: u32,
        wrap: u32,
        /// The `GradientStop`s that replace the two colours.
        stops_offset: u32,
        stop_count: u32,
        /// The rows of a placed gradient's transform from the plane's (x, y, 1).
        x_row: Vec3,
        y_row: Vec3,
        /// The focal circle's centre and radius.
        focus: Vec3,
    }

    struct GradientStop {
        position: f32,
        color: u32,
    }

    struct Mapping {
        uv_scale: Vec2,
        uv_offset: Vec2,
        /// For a fill shader.
        params: [f32; 4],
    }
}
