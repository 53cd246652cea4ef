//! The `.fill` container: the magic, the hash of the GLSL sources, a CRC-32 of the body, and the body. The body is a
//! sequence of fragment modules, each a name and SPIR-V, both preceded by their byte length. Integers are
//! little-endian.

const MAGIC: &[u8] = b"ash-fill";

/// A module's name and SPIR-V.
pub(crate) type NamedModule = (String, Vec<u32>);

#[allow(dead_code, reason = "only spirv-build writes the format")]
pub(crate) fn encode(source_hash: &str, modules: &[NamedModule]) -> Vec<u8> {
    let mut body = Vec::new();
    for field in modules.iter().flat_map(|(name, words)| [name.as_bytes(), bytemuck::cast_slice(words)]) {
        body.extend((field.len() as u32).to_le_bytes());
        body.extend(field);
    }
    [MAGIC, source_hash.as_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

/// The error is the reason for the refusal.
pub(crate) fn decode(source_hash: &str, bytes: &[u8]) -> Result<Vec<NamedModule>, &'static str> {
    const TRUNCATED: &str = "it is damaged or truncated";
    let rest = bytes.strip_prefix(MAGIC).ok_or("spirv-build did not write these bytes")?;
    let rest = rest.strip_prefix(source_hash.as_bytes()).ok_or("it is for another version")?;
    let (checksum, mut body) = rest.split_first_chunk().ok_or(TRUNCATED)?;
    if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return Err(TRUNCATED);
    }
    let mut read_field = || {
        let (length, rest) = body.split_first_chunk()?;
        let field;
        (field, body) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(field)
    };
    let read_module = || {
        Some((
            String::from_utf8_lossy(read_field()?).into_owned(),
            bytemuck::pod_collect_to_vec(read_field()?),
        ))
    };
    Ok(std::iter::from_fn(read_module).collect())
}
