//! The device, its memory, and how long things live. Everything above gets safe types from here.
#![allow(unsafe_code, reason = "this layer calls Vulkan and writes to mapped memory")]

pub(crate) mod allocator;
pub(crate) mod buffer;
pub(crate) mod core;
pub(crate) mod cursor;
pub(crate) mod descriptors;
pub(crate) mod device;
pub(crate) mod format;
pub(crate) mod host;
pub(crate) mod image;
pub(crate) mod mip_chain;
pub(crate) mod page;
pub(crate) mod registry;
pub(crate) mod resources;
pub(crate) mod ring;
pub(crate) mod timeline;
pub(crate) mod uploads;
