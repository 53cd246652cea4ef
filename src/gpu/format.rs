//! What the values of an image format mean.

use ash::vk;

use crate::types::ColorSpace;

/// What a format's values mean, unless the host says otherwise.
pub(crate) fn color_space_of(format: vk::Format) -> ColorSpace {
    use vk::Format as F;
    let srgb = [
        F::R8_SRGB,
        F::R8G8_SRGB,
        F::R8G8B8_SRGB,
        F::B8G8R8_SRGB,
        F::R8G8B8A8_SRGB,
        F::B8G8R8A8_SRGB,
        F::A8B8G8R8_SRGB_PACK32,
    ];
    if srgb.contains(&format) || is_float(format) { ColorSpace::Linear } else { ColorSpace::Encoded }
}

pub(crate) fn is_float(format: vk::Format) -> bool {
    use vk::Format as F;
    let half = [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16_SFLOAT, F::R16G16B16A16_SFLOAT];
    let single = [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32_SFLOAT, F::R32G32B32A32_SFLOAT];
    [half, single].as_flattened().contains(&format)
        || [F::B10G11R11_UFLOAT_PACK32, F::E5B9G9R9_UFLOAT_PACK32].contains(&format)
}
