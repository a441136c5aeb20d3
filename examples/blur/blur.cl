// A separable Gaussian blur in two passes: along the rows, and then along the columns. A work-item
// computes one pixel from its neighbours, repeating the pixels at the edge.
//
// Each colour is weighted by its alpha, so that transparent pixels do not tint their neighbours.
// The sums stay floats between the passes, so a value is rounded only once.

float4 times_alpha(float4 pixel) { return (float4)(pixel.xyz * pixel.w, pixel.w); }

float4 over_alpha(float4 sum) { return sum.w > 0 ? (float4)(sum.xyz / sum.w, sum.w) : (float4)(0); }

kernel void blur_rows(global const ushort4* in, global float4* out, int width, int height,
                      global const float* weights, int radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float4 sum = 0;
  for (int i = -radius; i <= radius; i++) {
    const int column = clamp(x + i, 0, width - 1);
    sum += weights[i + radius] * times_alpha(convert_float4(in[y * width + column]));
  }
  out[y * width + x] = sum;
}

kernel void blur_columns(global const float4* in, global ushort4* out, int width, int height,
                         global const float* weights, int radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;

  float4 sum = 0;
  for (int i = -radius; i <= radius; i++) {
    const int row = clamp(y + i, 0, height - 1);
    sum += weights[i + radius] * in[row * width + x];
  }
  out[y * width + x] = convert_ushort4_sat_rte(over_alpha(sum));
}
