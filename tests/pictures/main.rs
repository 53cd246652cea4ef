//! What gets drawn, checked against answers that are known some other way.

mod agreement;
mod bulk;
mod cameras;
mod canvas;
mod canvas_model;
mod color;
mod dense;
mod edges;
mod extremes;
mod meshes;
mod paths;
mod picking;
mod pipelines;
mod regressions;
mod sampling;
mod shared_edges;
mod styles;
#[path = "../support/mod.rs"]
mod support;
#[cfg(feature = "text")]
mod text;
mod textures;
