// A position in pixels, as the bits of its floats. Fast math would fold a test of the floats for NaN.

fn is_point(position: vec2u) -> bool {
    return (position.x & 0x7f800000u) != 0x7f800000u;
}
