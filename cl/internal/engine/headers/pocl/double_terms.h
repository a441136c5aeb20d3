// The constants of math.h for doubles; float_terms.h says what they are.
#pragma once

#define BIAS_double 1023
#define FRACTION_BITS_double 52
#define LEAST_double DBL_MIN

#define DRIFT_double 0x1p-80
#define DRIFT_OF_ONE_double 0x1p-98
#define TINY_double 0x1p-900
#define MODERATE_double 0x1p400

#define LOG2_OF_E_double M_LOG2E
#define LOG2_OF_TEN_double 0x1.a934f0979a371p1
#define SIXTH_double 0x1.5555555555555p-3
static constant double LN_OF_TWO_double[] = {0x1.62e42fefa3p-1, 0x1.3de6af278ece6p-42};
static constant double LOG10_OF_TWO_double[] = {0x1.34413509f7p-2, 0x1.3fde623e2566bp-43};
static constant double EXP_double[] = {0x1.1f0e4c4ecd775p-29,
                                       0x1.af68a28cc800ap-26,
                                       0x1.27e52e0fcd573p-22,
                                       0x1.71ddf1629e6cep-19,
                                       0x1.a01a01780879ep-16,
                                       0x1.a01a01b3603f5p-13,
                                       0x1.6c16c16c20bap-10,
                                       0x1.111111110eb39p-7,
                                       0x1.555555555553ep-5,
                                       0x1.555555555555cp-3,
                                       0.5};
static constant double EXP2_double[] = {
    0x1.e7901ca95e15p-32, 0x1.e6106d72c1c17p-28, 0x1.b5266946bf979p-24, 0x1.62bfcdabcbb81p-20,
    0x1.ffcbfbc12cc8p-17, 0x1.4309130cb34ecp-13, 0x1.5d87fe78c596p-10,  0x1.3b2ab6fba08fp-7,
    0x1.c6b08d704a01fp-5, 0x1.ebfbdff82c5a1p-3,  0x1.62e42fefa39efp-1};
static constant double EXP10_double[] = {
    0x1.f9b875f46726fp-13, 0x1.2f6dbb8e3072ap-10, 0x1.48988cff14706p-8, 0x1.411663b046154p-6,
    0x1.16e4df78fca37p-4,  0x1.a7ed709f2107ep-3,  0x1.1429ffd1eb6e2p-1, 0x1.2bd7609fd573bp0,
    0x1.0470591de2c43p1,   0x1.53524c73cea78p1,   0x1.26bb1bbb55516p1};
static constant double PAIR_EXP_double[] = {
    0x1.60632a887194cp-33, 0x1.1f8eaf54829dcp-29, 0x1.ae652e8103ab6p-26, 0x1.27e4c95a9765cp-22,
    0x1.71de3a11d7656p-19, 0x1.a01a01af6f0b7p-16, 0x1.a01a01a02d002p-13, 0x1.6c16c16c145ccp-10,
    0x1.1111111111119p-7,  0x1.555555555555ap-5};

#define TANH_FLAT_FROM_double 0x1.2b708872320e2p4
#define TANH_FLAT_double 1
static constant double TANH_LOW_OVER_double[] = {-0x1.e82d10d09af81p-27, -0x1.a387bfaf479c9p-13,
                                                 -0x1.20629b90302aep-6, -0x1.189b6e8007758p-2};
static constant double TANH_LOW_UNDER_double[] = {0x1.b68b3cecad284p-13, 0x1.4a3d4cc7a88a9p-6,
                                                  0x1.86cd01c4ab94cp-2, 0x1.a4e925c00b304p-1};
static constant double TANH_HIGH_OVER_double[] = {-0x1.8cc5a847e6cecp-27, -0x1.5b483c69835ddp-13,
                                                  -0x1.defad6e212118p-7, -0x1.d28597c5ae288p-3};
static constant double TANH_HIGH_UNDER_double[] = {0x1.6af77f334e75p-13, 0x1.12335baec487fp-6,
                                                   0x1.44d1459bcc5f6p-2, 0x1.5de431d442afdp-1};

static constant double PAIR_LN_OF_TWO_double[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static constant double PAIR_LOG10_OF_TWO_double[] = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
static constant double LOG10_SLOPE_double[] = {0x1.bcb7b1526e50ep-1, 0x1.a5b1dc915f38fp-57};
static constant double LOG_double[] = {
    0x1.39c4f5407567ep-3, 0x1.3872e67fe8e84p-3, 0x1.747353a506035p-3, 0x1.c71c0a65ecd8ep-3,
    0x1.249249a68a245p-2, 0x1.99999998f92eap-2, 0x1.55555555557aep-1};
static constant double LOG10_double[] = {
    0x1.10895f3ea9496p-4, 0x1.0f63bd2a55192p-4, 0x1.4381a2bf55d48p-4, 0x1.8b4d992891f74p-4,
    0x1.fc3fa6f6d7821p-4, 0x1.63c6277499b88p-3, 0x1.287a7636f457p-2};

#define POW_DRIFT_double 0x1p-80
#define POW_EXP_LIMIT_double 700
static constant double POW_TWO_THIRDS_double[] = {0x1.5555555555555p-1, 0x1.543b0d5df274dp-55};
static constant double POW_LOG_double[] = {
    0x1.dee674222de17p-4, 0x1.a6564968915a9p-4, 0x1.e25e43abe935ap-4,
    0x1.110ef47e6c9c2p-3, 0x1.3b13bcfa74449p-3, 0x1.745d171bf3c3p-3,
    0x1.c71c71c7792cep-3, 0x1.24924924920dap-2, 0x1.999999999999cp-2};
static constant double POW_EXP_double[] = {
    0x1.ade156a5dcb37p-26, 0x1.28af3fca7ab0cp-22, 0x1.71dee623fde64p-19, 0x1.a01997c89e6bp-16,
    0x1.a01a014761f6ep-13, 0x1.6c16c1852b7bp-10,  0x1.1111111122322p-7,  0x1.55555555502a1p-5,
    0x1.5555555555511p-3,  0x1.000000000000bp-1};

#define ATAN_THIRD_double -0x1.555555555543ap-2
static constant double QUARTER_TURN_double[] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static constant double ATAN_double[] = {
    0x1.64adb3e06ee72p-17, -0x1.077212aa7d6cep-13, 0x1.71ece4d9ced98p-11, -0x1.4a20138b90ceep-9,
    0x1.a788ec28e9fb3p-8,  -0x1.a45a2ea379db5p-7,  0x1.54d3eccf8f32p-6,   -0x1.d9805e7ba23e7p-6,
    0x1.26bc6260b1bddp-5,  -0x1.56d2d526c0577p-5,  0x1.81b6efb51f8a6p-5,  -0x1.ae027d1895f2ep-5,
    0x1.e1a556400767bp-5,  -0x1.110c441e542d6p-4,  0x1.3b131f3b00d1p-4,   -0x1.745d0ac14efecp-4,
    0x1.c71c710b37a0bp-4,  -0x1.249249211afc7p-3,  0x1.9999999987cfp-3};
static constant double ASIN_double[] = {
    0x1.02ff4c7428a47p-5, -0x1.032e75ccd4ae8p-6, 0x1.3c0e0817e9742p-6, 0x1.b0ef96b727e7ep-8,
    0x1.8e3fd48d0fb6fp-7, 0x1.c70ddf81249fcp-7,  0x1.1c6b5042ec6b2p-6, 0x1.6e89f8578b64ep-6,
    0x1.f1c72c5fd95bap-6, 0x1.6db6db407c2b3p-5,  0x1.3333333375cdp-4,  0x1.55555555552f4p-3};

#define ERF_FLAT_FROM_double 6
static constant double ERF_ENDS_double[] = {1, 3.7};
static constant double ERF_double[][3] = {
    {0x1.00efefabe989bp-67, 0x1.fdfabbdfc43f1p-46, -0x1.af69fe192740fp-58},
    {-0x1.fe6ec06b043f5p-63, -0x1.a8e25b9cccb64p-40, 0x1.5e4c21b562709p-51},
    {0x1.5a7f67bde0c17p-58, 0x1.50b3ae48c7164p-35, -0x1.0ee4a859274f9p-45},
    {-0x1.a15164bf4f36cp-54, -0x1.518912b89566p-31, 0x1.095f3964f9bbap-40},
    {0x1.d6f95068feea8p-50, 0x1.e0083e7fd4b05p-28, -0x1.71749648334p-36},
    {-0x1.f56d9ff51275ap-46, -0x1.0131398dae973p-24, 0x1.84a341fc35f63p-32},
    {0x1.f6839841402fbp-42, 0x1.ae1c4f259778dp-22, -0x1.4092faec3cb81p-28},
    {-0x1.d8453b9e7fd7bp-38, -0x1.1e2d7e8039acp-19, 0x1.a8abd2df8aa98p-25},
    {0x1.9e6ad5dab7034p-34, 0x1.3117a5db988bap-17, -0x1.ca9df1e6d3f55p-22},
    {-0x1.51d7181c08b9dp-30, -0x1.024d0f7ee3723p-15, 0x1.9739c586b056bp-19},
    {0x1.fcc5720620921p-27, 0x1.4e58666d1b46fp-14, -0x1.2a034d3f36a5p-16},
    {-0x1.5f742ec43e5c7p-23, -0x1.230dcd58ead99p-13, 0x1.658ba21a7397ep-14},
    {0x1.b9e6c9dc6519cp-20, 0x1.0f5ba38b6a6e5p-14, -0x1.590ae9d03c29p-12},
    {-0x1.f4d25c3e0c2eap-17, 0x1.05f7d6748381ep-11, 0x1.fc6679b56d25ap-11},
    {0x1.f9a326f9b89b8p-14, -0x1.a9686e5de05f7p-10, -0x1.db24ab8acfc8bp-10},
    {-0x1.c02db40040b84p-11, 0x1.52c1dcb0324bap-13, -0x1.ef7ec1133f0a8p-12},
    {0x1.565bcd0e6a54p-8, 0x1.39cbeca106f66p-6, 0x1.567a2f00ce3e5p-6},
    {-0x1.b82ce31288b52p-6, -0x1.a4fe8f5d2a23cp-4, -0x1.aeea974d564efp-4},
    {0x1.ce2f21a042be3p-4, -0x1.45f2b34c61acp-1, -0x1.44e1cb940da9cp-1},
    {-0x1.812746b0379e7p-2, -0x1.20dd7c1f4f99ap0, -0x1.21232bfb32b5ap0},
};
static constant double ERF_PAIRS_double[][3] = {
    {0x1.20dd750429b6dp0, 0x1.250219dd8bad1p-25, 0x1.05c1a38102e9ap-12},
    {0x1.1ae3a914fed6dp-56, -0x1.80ee9ad757828p-79, -0x1.9ac0afe024e87p-68},
};

static constant double ERFC_ENDS_double[] = {1, 2.2, 4.2};
static constant double ERFC_double[][4] = {
    {0x1.00efefabe9897p-67, 0x1.8315e6c186224p-42, -0x1.cca024e41fbf2p5, 0x1.6cb9fd3b439a9p14},
    {-0x1.fe6ec06b043f2p-63, -0x1.b33cf696f6246p-37, 0x1.d2edd0ae020ccp8, -0x1.6ed9388cd091bp15},
    {0x1.5a7f67bde0c13p-58, 0x1.d1c000c3fe2p-33, -0x1.c1151cbebe895p10, 0x1.efd81fd565e63p14},
    {-0x1.a15164bf4f369p-54, -0x1.3acff2b1b8becp-29, 0x1.103e466ce696p12, 0x1.955f72fda349cp11},
    {0x1.d6f95068feea4p-50, 0x1.2c76d37fdb57dp-26, -0x1.d20424648fd63p12, -0x1.3accb8514ab13p14},
    {-0x1.f56d9ff51274fp-46, -0x1.aba200de4015cp-24, 0x1.2a8fd1a1289ebp13, 0x1.e5a08ec3f1af9p13},
    {0x1.f683984140301p-42, 0x1.d0ee6a4a80d73p-22, -0x1.27f028c42f7fdp13, -0x1.806dfcaf3e8fp12},
    {-0x1.d8453b9e7fd78p-38, -0x1.8137ed27e2624p-20, 0x1.cdb58257a0c6dp12, 0x1.36030e9797dap10},
    {0x1.9e6ad5dab7037p-34, 0x1.d0697cbb9a376p-19, -0x1.1cdb68ab7c4e4p12, -0x1.4869bb9d7af08p6},
    {-0x1.51d7181c08bap-30, -0x1.4eccca37d22c1p-18, 0x1.13fbbe32520bcp11, 0x1.0365402c89d37p5},
    {0x1.fcc572062092ap-27, -0x1.5f5266774b791p-20, -0x1.9ae616a35f399p9, -0x1.d3bf3c95ebaa1p4},
    {-0x1.5f742ec43e5bcp-23, 0x1.d9f88b02ea0ecp-16, 0x1.c5bb5d950d59fp7, 0x1.620b48ebd7fd2p-2},
    {0x1.b9e6c9dc6519dp-20, -0x1.0c2e202fb0d8p-14, -0x1.72ab3d15a1b99p5, 0x1.5f57bd26eb8d7p2},
    {-0x1.f4d25c3e0c2e2p-17, -0x1.ae939be608207p-16, 0x1.31d60ed75c166p3, 0x1.98ed6853e65c9p-10},
    {0x1.f9a326f9b89c2p-14, 0x1.351bfc5997aefp-11, -0x1.7aadcff61a9eep1, -0x1.8aaf93486cd89p0},
    {-0x1.c02db40040b83p-11, -0x1.bc858bd2c3deep-10, 0x1.56155f28a44a2p-3, 0x1.7aeac5a2c6c34p-19},
    {0x1.565bcd0e6a53fp-8, 0x1.b61e95a64e1b4p-13, 0x1.38258fa079ad9p-1, 0x1.3ffffd433aa8ap-1},
    {-0x1.b82ce31288b51p-6, 0x1.3966fe5d12a2ep-6, 0x1.15aa8b364e28bp-10, 0x1.dec4b817418ddp-30},
};
static constant double ERFC_PAIRS_double[][4] = {
    {0x1.ce2f21a042be2p-4, -0x1.a4f4eab8311ap-4, -0x1.0006ca4753fc8p-1, -0x1.0000000038d52p-1},
    {-0x1.2871bc5ef8ed7p-58, -0x1.cbfa8068241aep-58, 0x1.e64bb064ebf0bp-56, -0x1.719e29acb2723p-55},
    {-0x1.812746b0379e7p-2, -0x1.45f306b230d62p-1, 0x1.adcb2f72a108p-20, 0x1.0b89397c75a64p-42},
    {0x1.ee12e49cad52ep-57, 0x1.19932a20ce10bp-57, 0x1.cf38c548c5245p-77, -0x1.d96501fdc09b6p-97},
    {0x1.20dd750429b6dp0, -0x1.20dd7505c75e8p0, -0x1.250d055891fdp-1, -0x1.250d048e7a1c6p-1},
    {0x1.1ae3a914fed6dp-56, 0x1.751223fe9154dp-54, 0x1.1b3313996dea7p-55, -0x1.ba6ee6a6ab496p-56},
};
