// A pixel of a chart's picture: premultiplied, 16 bits a channel.

fn pack_texel(color: vec4f) -> vec2u {
    return vec2u(pack2x16unorm(color.xy), pack2x16unorm(color.zw));
}
