//! `Headless` and `Window`: ordinary hosts of the embedding API, for users who have no engine.
#![allow(unsafe_code, reason = "this layer calls Vulkan")]

pub(crate) mod context;
mod engine;
pub(crate) mod headless;
pub(crate) mod image;
pub(crate) mod options;
pub(crate) mod painter;
pub(crate) mod stage;
#[cfg(feature = "window")]
mod swapchain;
#[cfg(feature = "window")]
pub(crate) mod window;
