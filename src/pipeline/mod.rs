//! Graphics pipelines: which one a draw gets, and how they are built and kept.
#![allow(unsafe_code, reason = "this layer calls Vulkan")]

mod cache;
mod factory;
mod key;
mod modules;
mod target_desc;

pub use self::target_desc::TargetDesc;
pub(crate) use self::{
    cache::PipelineSet,
    factory::PipelineFactory,
    key::{DepthTest, PipelineKey, PipelineMode},
    modules::decode_fill_shader,
};
