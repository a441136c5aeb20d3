// The constants of math.h for floats. The polynomials must be PoCL's own, which has them from the
// libraries SLEEF, libclc and ROCm. Their terms go from the highest power down.
#pragma once

#define BIAS_float 127
#define FRACTION_BITS_float 23
#define LEAST_float FLT_MIN

// How far PoCL's value and ours can be apart before they are rounded, as a share of their size; and
// as a share of 1, where that is taken away from them.
#define DRIFT_float 0x1p-37f
#define DRIFT_OF_ONE_float 0x1p-44f

// Low parts underflow for an argument below the first. Those of squares and quotients stay in range
// from 1 over the second up to the second.
#define TINY_float 0x1p-90f
#define MODERATE_float 0x1p40f

#define LOG2_OF_E_float M_LOG2E_F
#define LOG2_OF_TEN_float 0x1.a934fp1f
#define SIXTH_float 0x1.555554p-3f
static constant float LN_OF_TWO_float[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};
static constant float LOG10_OF_TWO_float[] = {0x1.344p-2f, 0x1.3509f8p-18f};
static constant float EXP_float[] = {0x1.a057b4p-13f, 0x1.6d2d92p-10f, 0x1.11114cp-7f,
                                     0x1.5554f4p-5f,  0x1.555556p-3f,  0.5f};
static constant float EXP2_float[] = {0x1.421b2p-13f, 0x1.5f1466p-10f, 0x1.3b2cdcp-7f,
                                      0x1.c6af38p-5f, 0x1.ebfbd8p-3f,  0x1.62e43p-1f};
static constant float EXP10_float[] = {0x1.a6b54ep-3f, 0x1.156534p-1f, 0x1.2bd974p0f,
                                       0x1.046f9cp1f,  0x1.53524ap1f,  0x1.26bb1cp1f};
static constant float PAIR_EXP_float[] = {0x1.9f6ffep-13f, 0x1.6d7ef8p-10f, 0x1.11121ap-7f,
                                          0x1.5554b8p-5f};

#define TANH_FLAT_FROM_float 0x1.0a2b24p3f
#define TANH_FLAT_float 0x1.fffffep-1f
static constant float TANH_LOW_OVER_float[] = {0x1.9a56fap-15f, -0x1.7f793cp-10f, -0x1.20b1cp-2f};
static constant float TANH_LOW_UNDER_float[] = {0x1.5eed38p-2f, 0x1.b10aap-1f};
static constant float TANH_HIGH_OVER_float[] = {0x1.4113bp-15f, -0x1.431cp-10f, -0x1.ecf362p-3f};
static constant float TANH_HIGH_UNDER_float[] = {0x1.2b8cbep-2f, 0x1.71b6cp-1f};

static constant float PAIR_LN_OF_TWO_float[] = {0x1.62e43p-1f, -0x1.05c61p-29f};
static constant float PAIR_LOG10_OF_TWO_float[] = {0x1.344136p-2f, -0x1.ec10cp-27f};
static constant float LOG10_SLOPE_float[] = {0x1.bcb7b2p-1f, -0x1.74eeeap-26f};
static constant float LOG_float[] = {0x1.35feb8p-2f, 0x1.993394p-2f, 0x1.5555b4p-1f};
static constant float LOG10_float[] = {0x1.0d2aa4p-3f, 0x1.636dd8p-3f, 0x1.287acep-2f};

// The first is DRIFT for the exponent of e in a power, whose error counts in full.
#define POW_DRIFT_float 0x1p-39f
#define POW_EXP_LIMIT_float 80
static constant float POW_TWO_THIRDS_float[] = {0x1.555554p-1f, 0x1.e7202p-29f};
static constant float POW_LOG_float[] = {0x1.ed89c2p-3f, 0x1.23e988p-2f, 0x1.999bdep-2f};
static constant float POW_EXP_float[] = {0x1.6850e4p-10f, 0x1.123bccp-7f, 0x1.555b98p-5f,
                                         0x1.55548ep-3f, 0x1.fffff8p-2f};

#define ATAN_THIRD_float -0x1.555536p-2f
static constant float QUARTER_TURN_float[] = {0x1.921fb6p0f, -0x1.777a5cp-25f};
static constant float ATAN_float[] = {-0x1.ce6aa2p-10f, 0x1.6191d6p-7f,  -0x1.fb30cep-6f,
                                      0x1.d8fa3cp-5f,   -0x1.57a25cp-4f, 0x1.c05cdcp-4f,
                                      -0x1.241988p-3f,  0x1.9990cap-3f};
static constant float ASIN_float[] = {0x1.57db02p-5f, 0x1.8d27dcp-6f, 0x1.748664p-5f,
                                      0x1.32ff14p-4f, 0x1.5555e4p-3f};

static constant float QUARTER_TURN_PARTS_float[] = {0x1.921fb4p0f, 0x1.4442dp-24f, 0x1.846988p-48f};
static constant float SINE_float[] = {0x1.5d93a6p-33f, -0x1.ae5e68p-26f, 0x1.6dbe4ap-19f,
                                      -0x1.a013a8p-13f, 0x1.11110ep-7f};
static constant float COSINE_float[] = {-0x1.8fae9cp-37f, 0x1.1ee9ecp-29f, -0x1.252474p-22f,
                                        0x1.a015c4p-16f,  -0x1.6c16cp-10f, 0x1.555556p-5f};

#define ERF_FLAT_FROM_float 4
static constant float ERF_ENDS_float[] = {1.1f, 2.4f};
static constant float ERF_float[][3] = {
    {0x1.2958b2p-14f, -0x1.2cc28p-16f, -0x1.3e9ffp-17f},
    {-0x1.974882p-11f, 0x1.9ce408p-12f, 0x1.043358p-12f},
    {0x1.52217p-8f, -0x1.02d044p-8f, -0x1.7e7dc4p-9f},
    {-0x1.b7b5f2p-6f, 0x1.90aaa4p-6f, 0x1.51765cp-6f},
    {0x1.ce28b8p-4f, -0x1.b6ae16p-4f, -0x1.9594f2p-4f},
};
static constant float ERF_PAIRS_float[][3] = {
    {-0x1.812724p-2f, -0x1.44e8d6p-1f, -0x1.4985bp-1f},
    {-0x1.09a282p-28f, -0x1.2a3f94p-27f, 0x1.f48282p-26f},
    {0x1.20dd74p0f, -0x1.20f8f2p0f, -0x1.1fe6c2p0f},
    {0x1.cd2f54p-25f, 0x1.88f16cp-25f, -0x1.6e4cfp-25f},
};

static constant float ERFC_ENDS_float[] = {1, 2.2f, 4.3f};
static constant float ERFC_float[][4] = {
    {-0x1.6a4e44p-14f, -0x1.a28e74p-18f, -0x1.8c3cbap-2f, 0x1.1d8732p0f},
    {0x1.3a94dep-11f, 0x1.e2547ap-15f, 0x1.49bf6ep0f, -0x1.e41752p-1f},
    {-0x1.b4a77ap-10f, 0x1.92d834p-18f, -0x1.d11a04p0f, -0x1.778702p-2f},
    {0x1.7878b8p-13f, -0x1.75b0e8p-9f, 0x1.3fc85ap0f, 0x1.6e5eb6p-1f},
    {0x1.399b6ep-6f, 0x1.725dp-6f, -0x1.10266ep-3f, -0x1.9dd7b2p-7f},
};
static constant float ERFC_PAIRS_float[][4] = {
    {-0x1.a4f7c6p-4f, -0x1.af1818p-4f, -0x1.edf12cp-2f, -0x1.feefc6p-2f},
    {-0x1.cde084p-30f, 0x1.e1e43ap-29f, -0x1.35ec9p-33f, -0x1.18ffa8p-27f},
    {-0x1.45f2fep-1f, -0x1.456e9ap-1f, -0x1.607402p-10f, -0x1.8b4554p-15f},
    {0x1.ae7e1ap-26f, -0x1.0c52e8p-26f, 0x1.efd282p-35f, -0x1.b31a1p-40f},
    {-0x1.20dd76p0f, -0x1.20e94cp0f, -0x1.25071ap-1f, -0x1.250ce6p-1f},
    {0x1.9ad17p-25f, -0x1.8acfc6p-25f, 0x1.a46b5cp-26f, 0x1.0ab552p-29f},
};
