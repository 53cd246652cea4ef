//! The embedding API, driven by a host in plain Vulkan.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks, reason = "plain Vulkan")]

mod buffers;
mod depth;
mod frames;
#[path = "../../examples/engine/gpu.rs"]
mod gpu;
mod prepared_draws;
mod rig;
mod ring;
mod sequences;
#[path = "../support/mod.rs"]
mod support;
mod targets;
