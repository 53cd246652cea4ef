//! Every struct, flag and pipeline variant that Rust and GLSL share. `spirv-build` compiles this module too, and
//! generates the GLSL declarations from it, so it imports nothing from the rest of the crate.
//!
//! A chunk of the ring is an array of 32-bit words, filled from both ends:
//!
//! ```text
//! | records, styles and runs ->                                <- quad words |
//! ```
//!
//! An *indexed* primitive has a variable-length record and one word per quad, which holds the record's offset, its
//! [`Kind`] and its [`Placement`]. Brackets mark the optional words:
//!
//! ```text
//! [transform] [texture] [fill colour]  Header  [Parts]  placement  geometry
//! ```
//!
//! Primitives of any kind and quad count can therefore share a draw. A disc takes 24 bytes.
//!
//! A *run* is an array of items of one kind, whose header is in the push constants. It has no quad words, so it is
//! one ascending stream: 16 bytes per disc. It needs a draw of its own. A host's shape buffer is a run as well.
//!
//! ```text
//! placement  geometry  colour  [texture]
//! ```

mod blocks;
mod constants;
mod declare;
pub(crate) mod fill_file;
#[allow(dead_code, reason = "only spirv-build generates GLSL")]
pub(crate) mod glsl;
mod primitives;
mod styles;
mod variants;

pub(crate) use self::{blocks::*, constants::*, primitives::*, styles::*, variants::*};

/// The size of a record in 32-bit words.
pub(crate) const fn word_count<T>() -> usize {
    size_of::<T>() / 4
}
