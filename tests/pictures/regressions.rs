//! Inputs that property tests once failed on. They are stored, so that a change to the generator cannot replace them.

use camera::rh::{proj::vulkan, view::look_at_mat4};

use crate::support::*;

pub type Case = (View, Shape, Affine3A);

enum Projection {
    Perspective,
    Reversed,
    Orthographic,
}

/// 128 pixels square, looking at the origin from Z = 8.
fn create_view(eye: Vec2, projection: Projection, is_flipped: bool) -> View {
    let half_size = 128.0_f32 / 60.0;
    let fov = 2.0 * (half_size / 8.0).atan();
    let projection = match projection {
        Projection::Perspective => vulkan::perspective(fov, 1.0, 0.1, 100.0),
        Projection::Reversed => vulkan::perspective_infinite_reverse(fov, 1.0, 0.1),
        Projection::Orthographic => {
            vulkan::orthographic(-half_size, half_size, -half_size, half_size, 0.1, 50.0)
        }
    };
    let (y, height) = if is_flipped { (128.0, -128.0) } else { (0.0, 128.0) };
    View::new(look_at_mat4(eye.extend(8.0), Vec3::ZERO, Vec3::Y), projection, viewport(0.0, y, 128.0, height))
}

fn create_transform(x_axis: Vec2, y_axis: Vec2, translation: Vec3) -> Affine3A {
    Affine3A::from_mat3_translation(Mat3::from_mat2(mat2(x_axis, y_axis)), translation)
}

/// A mitre and a bevel in space, each with another segment close by.
pub fn list_space_joins() -> [Case; 2] {
    [
        (
            create_view(vec2(-0.000000, -0.000000), Projection::Reversed, false).with_scale(1.0),
            Shape::new(
                Geometry::SpacePolyline {
                    points: [
                        vec3(1.1288698, 0.48355722, -0.6394839),
                        vec3(-0.8953077, 1.4174471, 0.9598341),
                        vec3(-0.00894928, -0.55960846, 0.8246763),
                        vec3(-0.1946373, -0.2792828, -0.09027994),
                        vec3(0.24511743, -1.3864751, -0.13458419),
                        vec3(0.47518325, 1.0587649, 1.1766589),
                    ]
                    .into(),
                    colors: None,
                    ends: Ends::Closed,
                    width: Length::World(0.24593455),
                },
                WHITE,
            )
            .with_plane(Plane::xy(vec2(0.08537829, -0.36573708), -0.610146))
            .with_style(
                Style::default()
                    .with_border_width(0.0)
                    .with_border_align(BorderAlign::Inside)
                    .with_cap(Cap::Round)
                    .with_join(Join::Miter),
            ),
            create_transform(
                vec2(0.67975545, -0.7334388),
                vec2(0.7334388, 0.67975545),
                vec3(0.09258136, -0.0067023635, -0.23627892),
            ),
        ),
        (
            create_view(vec2(-0.000000, -0.000000), Projection::Orthographic, false).with_scale(1.0),
            Shape::new(
                Geometry::SpacePolyline {
                    points: [
                        vec3(-0.68686235, 1.4643769, 0.4086907),
                        vec3(0.86965513, -1.4824798, 1.2037804),
                        vec3(-1.4805235, -0.56139654, -1.1730342),
                        vec3(0.7990861, 0.589658, 0.004973173),
                        vec3(0.29239058, 0.6790085, -0.6071602),
                        vec3(0.8777523, 0.032033682, 0.17543614),
                    ]
                    .into(),
                    colors: None,
                    ends: Ends::Closed,
                    width: Length::World(0.24155307),
                },
                WHITE,
            )
            .with_plane(Plane::billboard(vec3(-0.3241347, 0.085653484, 0.31200546)))
            .with_style(
                Style::default()
                    .with_border_width(0.0)
                    .with_border_align(BorderAlign::Outside)
                    .with_cap(Cap::Round)
                    .with_join(Join::Bevel),
            ),
            create_transform(
                vec2(-0.5316412, 0.8717129),
                vec2(-0.7450735, -0.45440623),
                vec3(0.019401163, -0.29820517, 0.29189318),
            ),
        ),
    ]
}

/// Two arcs, two mitres and two rounded polygons, on stretched or slanted planes.
pub fn list_distorted_shapes() -> [Case; 6] {
    [
        (
            create_view(vec2(-0.720716, -2.371166), Projection::Orthographic, true).with_scale(1.5),
            Shape::new(
                Geometry::ArcBand {
                    radius: Length::World(1.1109682),
                    start: -6.4411025,
                    sweep: 5.252378,
                    width: px(3.0062723),
                },
                WHITE,
            )
            .with_plane(Plane::xy(vec2(0.12125999, -0.20264193), 2.035686))
            .with_style(
                Style::default()
                    .with_border_width(2.1183276)
                    .with_border_align(BorderAlign::Inside)
                    .with_cap(Cap::Square)
                    .with_join(Join::Bevel),
            ),
            create_transform(
                vec2(0.7766566, 0.42991975),
                vec2(0.61820644, -1.1167995),
                vec3(-0.26369438, -0.24654377, -0.2553262),
            ),
        ),
        (
            create_view(vec2(0.932739, 1.852361), Projection::Reversed, true).with_scale(1.0),
            Shape::new(
                Geometry::Arc {
                    radius: Length::World(1.1135286),
                    start: -5.3170595,
                    sweep: 2.2891247,
                    width: px(9.377409),
                },
                WHITE,
            )
            .with_plane(Plane::xy(vec2(0.22782087, 0.31815803), -1.959845))
            .with_style(
                Style::default()
                    .with_border_width(0.0)
                    .with_border_align(BorderAlign::Center)
                    .with_cap(Cap::Square)
                    .with_join(Join::Round),
            ),
            create_transform(
                vec2(-0.7821739, 0.24389167),
                vec2(0.3796129, 1.2174393),
                vec3(0.0098157525, -0.020838886, 0.24439508),
            ),
        ),
        (
            create_view(vec2(-2.340375, -0.588416), Projection::Perspective, false).with_scale(1.0),
            Shape::new(
                Geometry::Polyline {
                    points: [
                        vec2(-0.4918983, -1.3364004),
                        vec2(0.6663847, -1.3115809),
                        vec2(-1.3368168, -0.3337121),
                        vec2(-1.3613578, -1.3078468),
                        vec2(-0.99744344, 0.5580938),
                        vec2(1.1274786, 1.3382192),
                    ]
                    .into(),
                    colors: None,
                    ends: Ends::Closed,
                    width: px(9.15717),
                },
                WHITE,
            )
            .with_plane(Plane::axes(
                vec3(0.17944014, -0.21417826, -0.20099363),
                vec3(0.9817587, -0.12882254, -0.13983743),
                vec3(0.16985038, 0.92475414, 0.34055912),
            ))
            .with_style(
                Style::default()
                    .with_border_width(0.0)
                    .with_border_align(BorderAlign::Inside)
                    .with_cap(Cap::Butt)
                    .with_join(Join::Miter),
            ),
            create_transform(
                vec2(0.6648075, 0.7470147),
                vec2(-0.7470147, 0.6648075),
                vec3(0.02656573, 0.028350204, -0.035098135),
            ),
        ),
        (
            create_view(vec2(1.457338, -2.290042), Projection::Reversed, false).with_scale(1.0),
            Shape::new(
                Geometry::Polyline {
                    points: [
                        vec2(0.24265385, -0.70637),
                        vec2(-0.9044882, -1.2797742),
                        vec2(0.05633533, 0.63657284),
                    ]
                    .into(),
                    colors: None,
                    ends: Ends::Closed,
                    width: Length::World(0.16945946),
                },
                WHITE,
            )
            .with_plane(Plane::from(vec2(0.3577513, -0.26841074)).offset(vec2(0.11328173, -0.17633852)))
            .with_style(
                Style::default()
                    .with_border_width(4.2588615)
                    .with_border_align(BorderAlign::Outside)
                    .with_cap(Cap::Butt)
                    .with_join(Join::Miter),
            ),
            create_transform(
                vec2(-0.96144676, -0.14255133),
                vec2(0.11130542, -0.7507066),
                vec3(0.07712549, 0.20114243, -0.029667199),
            ),
        ),
        (
            create_view(vec2(-0.000000, -0.000000), Projection::Orthographic, false).with_scale(1.0),
            Shape::new(
                Geometry::Polygon {
                    points: [
                        vec2(0.36658692, 1.0074482),
                        vec2(-1.2147917, 0.5366473),
                        vec2(0.88415813, -0.5223646),
                        vec2(-0.99228704, -1.3288887),
                        vec2(-1.3603201, 0.6627512),
                        vec2(1.1478043, -1.4541441),
                        vec2(-1.1324828, -1.0064949),
                        vec2(-1.0445225, -0.9654745),
                        vec2(-1.1857727, -0.9162011),
                        vec2(0.6388633, 0.36747503),
                        vec2(-0.62175024, 0.678771),
                        vec2(-0.85444015, -0.7625694),
                        vec2(-0.21958375, 0.47975683),
                        vec2(0.62633705, 1.1208787),
                    ]
                    .into(),
                    rounding: 0.15,
                },
                WHITE,
            )
            .with_plane(Plane::axes(
                vec3(-0.118995756, -0.38923928, 0.27492982),
                vec3(0.97870284, -0.16842437, -0.11736297),
                vec3(0.18452874, 0.9722961, 0.14349037),
            ))
            .with_style(
                Style::default()
                    .with_border_width(4.103607)
                    .with_border_align(BorderAlign::Center)
                    .with_cap(Cap::Round)
                    .with_join(Join::Miter),
            ),
            create_transform(
                vec2(-0.65911037, 1.11737),
                vec2(-0.6149795, -0.36276197),
                vec3(0.06907973, 0.23554873, 0.10004008),
            ),
        ),
        (
            create_view(vec2(-1.242837, -1.989537), Projection::Perspective, true).with_scale(1.5),
            Shape::new(
                Geometry::Polygon {
                    points: [
                        vec2(-0.73683953, 1.4304566),
                        vec2(1.2924662, 1.1026931),
                        vec2(1.4139009, -0.009696364),
                        vec2(-1.3929522, -0.5844095),
                        vec2(-0.37926495, -1.1519456),
                        vec2(1.2478507, -0.290143),
                        vec2(1.144613, 0.17303061),
                        vec2(-1.475386, 0.3188548),
                        vec2(0.8887813, 0.5878873),
                        vec2(1.2832017, -0.39038968),
                        vec2(0.67457724, 0.8231783),
                        vec2(1.0685976, -0.8731684),
                        vec2(-1.3592293, -0.0006033182),
                        vec2(-0.9728888, -0.8635717),
                    ]
                    .into(),
                    rounding: 0.15,
                },
                WHITE,
            )
            .with_plane(Plane::axes(
                vec3(0.094577014, -0.34920716, 0.3333366),
                vec3(-0.92459136, 0.0, 0.38096046),
                vec3(0.1527509, 0.9160944, 0.37072656),
            ))
            .with_style(
                Style::default()
                    .with_border_width(4.4008436)
                    .with_border_align(BorderAlign::Outside)
                    .with_cap(Cap::Square)
                    .with_join(Join::Round),
            ),
            create_transform(
                vec2(-0.3582803, 0.9336141),
                vec2(-0.9336141, -0.3582803),
                vec3(-0.2465802, 0.23805058, -0.28276527),
            ),
        ),
    ]
}
