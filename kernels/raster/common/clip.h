// Cutting a line down to a box, however far its ends lie.

typedef struct {
    float2 start, end;
    bool is_visible;
} Clipped;

// Slides `end` along the line until its x lies from `low` to `high`. Measuring from the nearer end
// keeps the precision that a far one would lose.
INLINE float2 pull_in(float2 end, float2 other, float low, float high) {
    float limit = clamp(end.x, low, high);
    if (limit == end.x) {
        return end;
    }
    float2 nearer = fabs(end.x - limit) < fabs(other.x - limit) ? end : other;
    return make_float2(limit, nearer.y + (other.y - end.y) * ((limit - nearer.x) / (other.x - end.x)));
}

// A line that lies outside stays as it is.
INLINE Clipped clip_x(Clipped line, float low, float high) {
    float2 start = line.start, end = line.end;
    line.is_visible = line.is_visible && fmax(start.x, end.x) >= low && fmin(start.x, end.x) <= high;
    if (line.is_visible) {
        line.start = pull_in(start, end, low, high);
        line.end = pull_in(end, start, low, high);
    }
    return line;
}

INLINE Clipped transposed(Clipped line) {
    Clipped other = {make_float2(line.start.y, line.start.x), make_float2(line.end.y, line.end.x), line.is_visible};
    return other;
}

INLINE Clipped clip_y(Clipped line, float low, float high) {
    return transposed(clip_x(transposed(line), low, high));
}

INLINE Clipped clip_line(float2 start, float2 end, float4 box) {
    Clipped line = {start, end, true};
    return clip_y(clip_x(line, box.x, box.z), box.y, box.w);
}
