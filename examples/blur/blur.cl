// One pass of a separable Gaussian blur. A work-item computes one pixel from its neighbours along
// the step, repeating the pixels at the edge.
kernel void blur(global const uchar4* in, global uchar4* out, int2 size, int2 step,
                 global const float* weights, int radius) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= size.x || at.y >= size.y) return;

  float4 sum = 0;
  for (int i = -radius; i <= radius; i++) {
    const int2 from = clamp(at + i * step, (int2)(0), size - 1);
    sum += weights[i + radius] * convert_float4(in[from.y * size.x + from.x]);
  }
  out[at.y * size.x + at.x] = convert_uchar4_sat_rte(sum);
}
