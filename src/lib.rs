//! Millions of anti-aliased shapes a frame, in 2D and 3D, with explicit Vulkan.
//!
//! ```
//! use ash_shapes::{Color, Headless, View, ash::vk, glam::vec2, px};
//!
//! let mut gpu = Headless::new(200, 100, vk::Format::R8G8B8A8_UNORM)?;
//! let mut batch = gpu.renderer().batch();
//! batch.disc(vec2(50.0, 50.0), 30.0, Color::ORANGE);
//! batch.line(vec2(100.0, 20.0), vec2(180.0, 80.0), px(2.0), Color::WHITE);
//! let image = gpu.render(&View::screen(200, 100), Color::BLACK, &batch)?;
//! assert_eq!(image.pixel(50, 50), [255, 165, 0, 255]);
//! # Ok::<(), ash_shapes::Error>(())
//! ```
//!
//! | To | Start with |
//! |---|---|
//! | record shapes, paths and text, and pick them | [`Batch`], [`Style`], [`Plane`] |
//! | draw in your own engine's command buffers | [`Renderer`] |
//! | draw with no engine | `Window`, [`Headless`] |
//! | draw pixel-exact 2D | [`Canvas`] |
//! | draw solid objects | [`MeshBatch`] |
//!
//! # Conventions
//!
//! - **Axes** are the [`View`]'s. In [`View::screen`] and for screen shapes, X is right and Y is down.
//! - **Angles** are radians. 0 is a plane's +X, and positive turns towards its +Y: clockwise on screen.
//! - **Units**: a bare `f32` is in world units. [`px`] is in display-scaled pixels, as are borders, glows and
//!   dashes. Viewports and picks are in the target's physical pixels, whose centres lie at halves.
//! - **Colours** are 8-bit sRGB with straight alpha, and the output is premultiplied. They blend in linear light
//!   on `_SRGB` and float targets, and as stored on `_UNORM` ones.
//! - **Bad numbers** draw nothing. Draw calls never panic; what can fail returns an [`Error`].
//!
//! # Features
//!
//! `window` adds `Window`, and `text` adds `Batch::text` and a font. Both are on by default.

/// `Debug` for types that are handles to Vulkan objects.
macro_rules! opaque_debug {
    ($($type:ident $(<$lifetime:lifetime>)?),*) => {$(
        impl std::fmt::Debug for $type $(<$lifetime>)? {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )*};
}

/// The manual's examples are tests.
#[cfg(all(doctest, feature = "text"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/shapes.md")]
#[doc = include_str!("../docs/paths.md")]
#[doc = include_str!("../docs/text.md")]
#[doc = include_str!("../docs/canvas.md")]
#[doc = include_str!("../docs/meshes.md")]
mod manual {}

mod batch;
mod canvas;
#[cfg(test)]
mod device_tests;
mod geometry;
mod gpu;
mod mesh;
mod picking;
mod pipeline;
mod renderer;
mod shader_interface;
mod standalone;
mod style;
#[cfg(feature = "text")]
mod text;
mod types;

pub use {ash, glam, gpu_allocator, kurbo};

#[cfg(feature = "window")]
pub use self::standalone::window::Window;
#[cfg(feature = "text")]
pub use self::text::{Align, Baseline, Font, TextOutline, TextStyle};
pub use self::{
    batch::{Batch, Geometry, Shape},
    canvas::{
        Canvas,
        camera::Camera2d,
        panels::{NineSlice, PanelStyle},
        show::Scaling,
        sprites::{Sprite, SpriteOptions},
    },
    geometry::Path,
    gpu::{
        allocator::{Allocator, MemoryBlock, MemoryRequest},
        host::{Features, Host, RingMemory, Settings},
    },
    mesh::{
        AlphaMode, Mesh, MeshBatch, MeshPass,
        builder::{MeshBuilder, MeshKind},
        lights::{Light, Material},
    },
    picking::{Hit, Picker},
    pipeline::TargetDesc,
    renderer::{
        BatchSource, Renderer,
        buffer_shapes::{
            BUFFER_SHAPES_GLSL, BufferCount, BufferDisc, BufferDraw, BufferLine, BufferSprite, ShapeBuffer,
        },
        frames::Frame,
        options::DrawOptions,
        preparation::Preparation,
        prepared_draw::PreparedDraw,
        profiler::{Report, Timing},
        scene_pass::{ScenePass, ScenePassDesc},
        target::{SceneDepth, Target},
        textures::{FillShader, HostTexture, Texture, TextureDesc},
    },
    standalone::{
        headless::Headless, image::Image, options::GpuOptions, painter::Painter, stage::RenderTexture,
    },
    style::{
        Blend, BorderAlign, Cap, Dash, DashPattern, Ends, Fill, FillRule, FillShaderId, Filter, Glow,
        Gradient, GradientShape, GradientStops, Join, ShaderFill, Style, TextureFill, TextureId, Wrap,
    },
    types::{Anchor, Clip, Color, ColorSpace, Corners, Error, Length, Plane, Point, Rect, Result, View, px},
};
