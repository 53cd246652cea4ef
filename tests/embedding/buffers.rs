//! Shapes from the host's own buffer must look like the same shapes in a batch.

use crate::{rig::*, support::*};

unsafe fn filled(rig: &Rig, bytes: &[u8]) -> ShapeBuffer {
    let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
    let (buffer, mut mapped) = rig.gpu.mapped_buffer(bytes.len(), usage).unwrap();
    mapped.as_mut().copy_from_slice(bytes);
    rig.renderer.shape_buffer(buffer, 0, bytes.len() as u64).unwrap()
}

fn render(rig: &mut Rig, bytes: &[u8], draw: BufferDraw) -> Result<Vec<Color>> {
    let (buffer, shot) = (unsafe { filled(rig, bytes) }, rig.begin());
    let (mut preparation, target) = rig.prepare(&shot);
    let prepared = unsafe { preparation.prepare_buffer(target, &screen(), &buffer, &draw) };
    preparation.finish().unwrap();
    let drawn = prepared.map(|prepared| rig.record_pass(&shot, &[prepared]));
    let picture = rig.finish(shot);
    drawn.map(|()| picture)
}

#[track_caller]
fn assert_like_batch(rig: &mut Rig, bytes: &[u8], draw: BufferDraw, record: impl FnOnce(&mut Batch)) {
    let mut batch = rig.renderer.batch();
    batch.set_style(Style::borderless());
    record(&mut batch);
    let (actual, expected) = (render(rig, bytes, draw).unwrap(), rig.render(&batch));
    assert!(expected.iter().any(|pixel| pixel.a > 0));
    actual
        .into_iter()
        .zip(expected)
        .for_each(|(actual, expected)| assert_color(actual.into(), expected.into(), 1));
}

#[test]
fn discs_lines_and_sprites_with_direct_and_indirect_counts() {
    let gpu = new_gpu();
    let (mut rig, mut random) = (Rig::new(&gpu, |_| {}), random::Random::new(3));
    let mut discs: Vec<_> = (0..3000)
        .map(|_| BufferDisc {
            center: random.vec2(0.0, 32.0).extend(0.0),
            radius: random.between(0.5, 2.0),
            color: random.color(),
        })
        .collect();
    (discs[2497].radius, discs[2498].center, discs[2499].radius) = (f32::NAN, Vec3::INFINITY, -4.0);
    let as_calls = |discs: &[BufferDisc], batch: &mut Batch| {
        batch.discs(discs.iter().map(|disc| (Plane::billboard(disc.center), disc.radius, disc.color)))
    };
    let bytes = [bytemuck::bytes_of(&BufferCount::new(2500)), bytemuck::cast_slice(&discs)].concat();
    let draw = BufferDraw::discs(3000).with_offset(24);
    assert_like_batch(&mut rig, &bytes, draw, |batch| as_calls(&discs, batch));
    assert_like_batch(&mut rig, &bytes, draw.with_indirect_count(0), |batch| as_calls(&discs[..2500], batch));
    assert_like_batch(
        &mut rig,
        &bytes,
        BufferDraw::discs(9).with_offset(24).with_indirect_count(0),
        |batch| as_calls(&discs[..9], batch),
    );
    let every_third: Vec<_> = discs.iter().copied().step_by(3).collect();
    assert_like_batch(&mut rig, &bytes, BufferDraw::discs(1000).with_offset(24).with_stride(60), |batch| {
        as_calls(&every_third, batch)
    });

    let line = BufferLine { a: vec3(3.0, 4.0, 0.0), b: vec3(28.0, 20.0, 0.0), width: 3.0, color: HALF };
    assert_like_batch(
        &mut rig,
        bytemuck::bytes_of(&line),
        BufferDraw::lines(1).with_in_pixels(true),
        |batch| batch.line(line.a, line.b, px(3.0), HALF),
    );

    let texture = rig.renderer.texture(TextureDesc::new(2, 1), &[255, 0, 0, 255, 0, 0, 255, 255]).unwrap();
    let sprite =
        BufferSprite { center: vec3(16.0, 15.0, 0.0), size: vec2(20.0, 10.0), angle: 0.5, color: WHITE };
    assert_like_batch(
        &mut rig,
        bytemuck::bytes_of(&sprite),
        BufferDraw::sprites(1).with_texture(texture.id()),
        |batch| {
            batch.set_texture(Some(texture.fill()));
            batch.rect(Plane::xy(sprite.center.xy(), 0.5), sprite.size, 0.0, WHITE);
        },
    );
}

#[test]
fn a_draw_never_reads_past_its_buffer() {
    let gpu = new_gpu();
    let mut rig = Rig::new(&gpu, |_| {});
    for draw in [
        BufferDraw::discs(3),
        BufferDraw::discs(u32::MAX),
        BufferDraw::discs(2).with_offset(4),
        BufferDraw::discs(1).with_indirect_count(20),
    ] {
        assert!(matches!(render(&mut rig, &[0; 40], draw), Err(Error::LimitExceeded { .. })));
    }
    for draw in [BufferDraw::discs(1).with_stride(0), BufferDraw::discs(1).with_offset(2)] {
        assert!(matches!(render(&mut rig, &[0; 40], draw), Err(Error::InvalidBufferLayout(_))));
    }
}
