//! Everything that one draw works out from its view, in `f64`, before any command is recorded.

use ash::vk;
use glam::{DMat4, DVec3, DVec4, Vec2, Vec4, Vec4Swizzles, dvec2, dvec3, vec2};

use super::{draw_plan::PipelineNeeds, options::DrawOptions, target::Target};
use crate::{
    batch::{Requirements, Span},
    gpu::format::is_float,
    pipeline::DepthTest,
    shader_interface::{Features, MAX_GLYPH_TABLE_EM, ViewBlock, ViewFlags},
    types::{Camera, ColorSpace, Frustum, Result, View, invert, is_similarity, sanitize_or},
};

pub(super) struct ViewSetup<'a> {
    pub target: &'a Target,
    pub options: &'a DrawOptions,
    pub block: ViewBlock,
    /// The Vulkan viewport is the scissor. Shaders work in pixels, so the host's viewport may be any size.
    pub viewport: vk::Viewport,
    pub scissor: vk::Rect2D,
    pub depth_test: DepthTest,
    /// The requirements that need `PROJECTIVE` in this view.
    projective_requirements: Requirements,
    /// Those of text that may be too large in this view for its coverage tables.
    large_text_requirements: Requirements,
    /// `None` where a billboard may extend past its span's bounds.
    frustum: Option<Frustum>,
    /// Its dot product with a point of the batch is the size of a pixel there, in the batch's units.
    pixel_size_plane: Vec4,
}

/// The cost of a quad's vertices and partly covered blocks, in fragments.
const QUAD_OVERHEAD: f32 = 64.0;

impl<'a> ViewSetup<'a> {
    /// `None` if nothing can show. `origin` is the batch's.
    pub fn new(
        target: &'a Target,
        view: &View,
        origin: DVec3,
        options: &'a DrawOptions,
    ) -> Result<Option<Self>> {
        let Some(camera) = Camera::new(view)? else { return Ok(None) };
        let (desc, limits) = (&target.pipelines.desc, target.core.device.limits());
        let transform = DMat4::from(options.transform.as_daffine3());
        let pixel_from_batch =
            camera.pixel_from_world * DMat4::from_translation(origin - view.origin) * transform;
        let [width, height] = limits.max_viewport_dimensions;
        let area = camera.pixels_within(options.scissor, vk::Extent2D { width, height });
        let Some(area) = area.filter(|_| pixel_from_batch.is_finite()) else { return Ok(None) };
        let (corner, size) = (
            dvec2(area.offset.x.into(), area.offset.y.into()),
            dvec2(area.extent.width.into(), area.extent.height.into()),
        );

        let batch_from_pixel = invert(pixel_from_batch).unwrap_or(DMat4::IDENTITY);
        let pivot = batch_from_pixel.project_point3(dvec3(0.0, 0.0, camera.near)).as_vec3();
        let pivot = if pivot.is_finite() { pivot } else { Default::default() };
        let eye = match batch_from_pixel.z_axis {
            point if camera.has_perspective() => (point.xyz() / point.w - pivot.as_dvec3()).extend(1.0),
            along => along.xyz().normalize_or_zero().extend(0.0) * (2.0 * camera.near - 1.0),
        };
        let scale = transform.x_axis.length();
        let [right, up] = camera.billboard_axes().map(|axis| axis * scale);

        let is_multisampled = desc.samples != vk::SampleCountFlags::TYPE_1;
        let tests_depth = options.depth_test && desc.has_depth();
        let flags = ViewFlags::LINEAR_LIGHT.when(target.color_space() == ColorSpace::Linear)
            | ViewFlags::Y_IS_DOWN.when(camera.y_is_down())
            | ViewFlags::DEPTH_TEST.when(tests_depth)
            | ViewFlags::SCENE_DEPTH.when(options.depth_test && target.scene_depth.is_some())
            | ViewFlags::MIRRORED.when((pixel_from_batch.determinant() > 0.0) == (camera.near == 1.0))
            | ViewFlags::MULTISAMPLED.when(is_multisampled)
            | ViewFlags::DITHER.when(!is_float(desc.color_format));
        let (min_depth, max_depth) = (view.viewport.min_depth, view.viewport.max_depth);
        let depth_scale =
            Some(1.0 / (max_depth - min_depth)).filter(|scale| scale.is_finite()).unwrap_or(0.0);
        // A vertex may snap inwards; and a pixel's samples lie up to half its diagonal from its centre.
        let snap = 0.5_f32.powi(limits.sub_pixel_precision_bits as i32);
        let narrow = |vector: DVec4| vector.as_vec4().to_array();
        let block = ViewBlock {
            pixel_from_world: (pixel_from_batch * DMat4::from_translation(pivot.as_dvec3()))
                .as_mat4()
                .to_cols_array_2d(),
            right: narrow(right),
            up: narrow(up),
            depth_numerator: narrow(camera.forward * camera.units.z * camera.view_from_pixel.row(2)),
            depth_denominator: narrow(camera.view_from_pixel.row(3)),
            pivot,
            scale: view.scale,
            viewport_min: camera.corner.as_vec2(),
            viewport_max: (camera.corner + camera.size).as_vec2(),
            clip_scale: (2.0 / size).as_vec2(),
            clip_offset: (-2.0 * corner / size).as_vec2() - Vec2::ONE,
            depth_per_pixel: camera.depth_per_pixel().as_vec2(),
            depth_from_stored: vec2(depth_scale, -min_depth * depth_scale),
            near: camera.near as f32,
            opacity: sanitize_or(options.opacity, 1.0).min(1.0),
            time: if options.time.is_finite() { options.time } else { 0.0 },
            margin: 0.5 + snap + if is_multisampled { std::f32::consts::FRAC_1_SQRT_2 } else { 0.0 },
            eye: narrow(eye),
            flags,
            subpixel_count: snap.recip(),
            screen_origin: camera.screen.origin.as_vec2(),
            screen_x_axis: camera.screen.x_axis.as_vec2(),
            screen_size: (camera.screen.size / camera.scale).as_vec2(),
        };

        let (is_planar_similar, is_billboard_similar) =
            (is_similarity(pixel_from_batch.x_axis, pixel_from_batch.y_axis), is_similarity(right, up));
        let projective_requirements = Requirements::PLANAR.when(!is_planar_similar)
            | (Requirements::TAPERED | Requirements::LARGE_RADIUS).when(camera.has_perspective())
            | Requirements::all().when(!is_billboard_similar);
        let unit_scale = right.xy().length().max(pixel_from_batch.x_axis.xy().length());
        let world_scale = if camera.has_perspective() {
            f32::INFINITY
        } else {
            (unit_scale / pixel_from_batch.w_axis.w.abs()) as f32
        };
        let find_large_text = |is_px, scale: f32| -> Requirements {
            let classes = Requirements::list_text_size_classes(is_px);
            classes
                .map(|(em, class)| class.when(em * scale > 1.000_001 * MAX_GLYPH_TABLE_EM as f32))
                .collect()
        };
        let large_text_requirements = find_large_text(true, view.scale)
            | find_large_text(false, world_scale)
            | Requirements::PLANAR_TEXT.when(!is_planar_similar)
            | Requirements::TEXT.when(!is_billboard_similar);
        let volume = transform.determinant().abs();
        let is_uniform = [transform.y_axis.length(), transform.z_axis.length(), volume.cbrt()]
            .iter()
            .all(|other| *other >= 0.999_999 * scale);
        Ok(Some(Self {
            target,
            options,
            block,
            viewport: vk::Viewport {
                x: corner.x as f32,
                y: corner.y as f32,
                width: size.x as f32,
                height: size.y as f32,
                min_depth,
                max_depth,
            },
            scissor: area,
            depth_test: match (tests_depth, camera.nearer_is_greater(view)) {
                (false, _) => DepthTest::Off,
                (true, false) => DepthTest::Less,
                (true, true) => DepthTest::Greater,
            },
            projective_requirements,
            large_text_requirements,
            pixel_size_plane: (pixel_from_batch.row(3) / right.xy().length()).as_vec4(),
            frustum: is_uniform.then(|| Frustum::new(corner, corner + size, &pixel_from_batch)),
        }))
    }

    pub fn resolve_requirements(&self, requirements: Requirements) -> PipelineNeeds {
        PipelineNeeds {
            features: requirements.features()
                | self.options.forced_features
                | (Features::PATHS | Features::PROJECTIVE)
                    .when(requirements.intersects(self.projective_requirements & Requirements::LARGE_RADIUS))
                | Features::PROJECTIVE.when(requirements.intersects(self.projective_requirements))
                | Requirements::GLYPH_OUTLINES.when(requirements.intersects(self.large_text_requirements)),
            depth_test: if requirements.contains(Requirements::DEPTH_TEST) {
                self.depth_test
            } else {
                DepthTest::Off
            },
        }
    }

    pub fn may_be_visible(&self, span: &Span, style_padding_px: f32) -> bool {
        let (min, max) = (span.min.as_dvec3(), span.max.as_dvec3());
        // Small shapes are drawn a little larger than they are.
        let margin = f64::from((span.padding_px + style_padding_px) * self.block.scale) + 4.0;
        span.requirements.contains(Requirements::ON_SCREEN)
            || self
                .frustum
                .as_ref()
                .is_none_or(|frustum| frustum.meets(min.midpoint(max), 0.5 * (max - min), margin))
    }

    /// A rough and finite estimate, for weighing pipelines against each other.
    pub fn estimate_fragments(&self, span: &Span) -> f32 {
        let pixel_size = match span.requirements.contains(Requirements::ON_SCREEN) {
            true => self.block.scale.recip(),
            false => self.pixel_size_plane.dot(span.min.midpoint(span.max).extend(1.0)),
        };
        let quad_count = span.quad_count() as f32;
        // `min` also replaces NaN.
        let area = (span.area / (pixel_size * pixel_size))
            .abs()
            .min(quad_count * self.viewport.width * self.viewport.height);
        area + QUAD_OVERHEAD * quad_count
    }
}
