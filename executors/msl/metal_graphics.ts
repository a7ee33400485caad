/**
 * The part of the stand-in library for stages and textures. It is only declared: such text is compiled, and not run.
 * Each texture has just the methods that Metal gives its type and access, and no argument converts to another's type.
 */

const vectors = String.raw`
template <typename T, int N> struct __vector { typedef T type __attribute__((ext_vector_type(N))); };
typedef __vector<float, 2>::type float2;
typedef __vector<float, 3>::type float3;
typedef __vector<float, 4>::type float4;
typedef __vector<int, 2>::type int2;
typedef __vector<int, 3>::type int3;
typedef __vector<int, 4>::type int4;
template <typename T, int N, typename... Parts> typename __vector<T, N>::type __construct(Parts... parts) {
  static_assert(sizeof...(Parts) == 1 || sizeof...(Parts) == N, "a vector is made of one scalar, or of one for each part");
  const T list[] = {__exactly<T>(parts).value...};
  typename __vector<T, N>::type made;
  for (int i = 0; i < N; i++) made[i] = list[i % sizeof...(Parts)];
  return made;
}
${
  ["float", "int", "uint"].flatMap((T) =>
    [2, 3, 4].map((N) => `#define ${T}${N}(...) __construct<${T}, ${N}>(__VA_ARGS__)`)
  ).join("\n")
}
`;

const stages = String.raw`
void discard_fragment();
bool simd_is_helper_thread();
float2 get_sample_position(__exactly<uint> index);
__only(float) T dfdx(T x);
__only(float) T dfdy(T x);
__only(int, uint, float) T quad_broadcast(T data, __exactly<ushort> lane);
__only(int, uint, float) T quad_shuffle_xor(T data, __exactly<ushort> mask);
struct quad_vote {
  typedef ushort vote_t;
  explicit operator vote_t() const;
};
quad_vote quad_ballot(__exactly<bool> vote);

namespace interpolation {
struct perspective;
struct no_perspective;
}
template <typename T, typename Correction> struct interpolant {
  T interpolate_at_center() const;
  T interpolate_at_centroid() const;
  T interpolate_at_sample(__exactly<uint> sample) const;
  T interpolate_at_offset(__exactly<float2> offset) const;
};

struct sampler {};
enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
struct bias { explicit bias(__exactly<float>); };
struct level { explicit level(__exactly<float>); };
struct min_lod_clamp { explicit min_lod_clamp(__exactly<float>); };
struct gradient2d { gradient2d(__exactly<float2>, __exactly<float2>); };
struct gradient3d { gradient3d(__exactly<float3>, __exactly<float3>); };
struct gradientcube { gradientcube(__exactly<float3>, __exactly<float3>); };
`;

/** A method that exists only for some accesses. Its parameters' types are those in the nested lists. */
function method(accesses: string, result: string, name: string, ...parameters: (string | readonly string[])[]): string {
  const allowed = accesses.split(" ").map((access) => `B == access::${access}`).join(" || ");
  const list = parameters.flat().map((type) => /^(u?int|float)\d?$|^Tv$/.test(type) ? `__exactly<${type}>` : type);
  return `  template <access B = A, typename __enable<${allowed}, int>::type = 0> ${result} ${name}(${
    list.join(", ")
  }) const;`;
}

function samplingMethods(form: string, isDepth: boolean, layer: readonly string[]): string[] {
  const kind = form.replace("_array", ""), coordinates = kind === "2d" ? "float2" : "float3";
  const start = ["sampler", coordinates, ...layer, ...isDepth ? ["float"] : []], ending = isDepth ? "_compare" : "";
  const offsets = kind === "cube" ? [[]] : [[], [kind === "2d" ? "int2" : "int3"]], gradient = `gradient${kind}`;
  const options = [[], ["bias"], ["level"], [gradient], ["min_lod_clamp"], ["bias", "min_lod_clamp"], [
    gradient,
    "min_lod_clamp",
  ]];
  const gathers = kind === "3d" ? [] : isDepth ? offsets : [...offsets, [...offsets.at(-1)!, "component"]];
  return [
    ...options.flatMap((option) =>
      offsets.map((offset) => method("sample", isDepth ? "T" : "Tv", `sample${ending}`, start, option, offset))
    ),
    ...gathers.map((rest) => method("sample", "Tv", `gather${ending}`, start, rest)),
    ...["clamped", "unclamped"].map((how) => method("sample", "float", `calculate_${how}_lod`, "sampler", coordinates)),
  ];
}

function writingMethods(place: readonly string[]): string[] {
  const updates = ["exchange", ...["add", "sub", "and", "or", "xor", "min", "max"].map((verb) => `fetch_${verb}`)];
  return [
    method("write read_write", "void", "write", "Tv", place),
    method("read_write", "void", "fence"),
    "#if __METAL_VERSION__ >= 310",
    ...updates.map((update) => method("read_write", "Tv", `atomic_${update}`, place, "Tv")),
    method("read_write", "bool", "atomic_compare_exchange_weak", place, "thread Tv*", "Tv"),
    "#endif",
  ];
}

function texture(name: string): string {
  const isDepth = name.startsWith("depth"), form = name.replace(/^(depth|texture)/, "");
  const layer = form.endsWith("_array") ? ["uint"] : [],
    hasSamples = form.includes("_ms"),
    isBuffer = form === "_buffer";
  const hasLevels = !hasSamples && !isBuffer, isCube = form.startsWith("cube"), any = "sample read write read_write";
  const place = [isBuffer ? "uint" : form === "3d" ? "uint3" : "uint2", ...layer],
    levels = hasLevels ? [[], ["uint"]] : [[]];
  const sizes = ["width", "height", "depth"].slice(0, isBuffer ? 1 : form === "3d" ? 3 : 2);
  return [
    `template <typename T, access A = access::${hasLevels ? "sample" : "read"}> struct ${name} {`,
    `  static_assert(__is_among<T, float${isDepth ? "" : ", int, uint"}>, "no texture has such texels");`,
    ...hasSamples ? [`  static_assert(A == access::read, "a multisampled texture is only read");`] : [],
    "  typedef typename __vector<T, 4>::type Tv;",
    ...hasLevels ? samplingMethods(form, isDepth, layer) : [],
    ...(isCube ? [] : hasSamples ? [["uint"]] : levels)
      .map((rest) => method("sample read read_write", isDepth ? "T" : "Tv", "read", place, rest)),
    ...isDepth || isCube || hasSamples ? [] : writingMethods(place),
    ...sizes.flatMap((size) => levels.map((level) => method(any, "uint", `get_${size}`, level))),
    ...layer.map(() => method(any, "uint", "get_array_size")),
    ...isBuffer ? [] : [method(any, "uint", hasSamples ? "get_num_samples" : "get_num_mip_levels")],
    "};",
  ].join("\n");
}

const forms = ["2d", "2d_array", "2d_ms", "2d_ms_array", "cube", "cube_array"];

/** The names of the texture types. */
export const textureTypes: readonly string[] = [
  ...[...forms, "3d", "_buffer"].map((form) => `texture${form}`),
  ...forms.map((form) => `depth${form}`),
];

/** The text, which follows that of the rest of the library. */
export function metalGraphics(): string {
  return String.raw`
#define vertex
#define fragment
template <typename T> struct __exactly {
  template <typename U, typename __enable<__is_same(T, U), int>::type = 0> __exactly(U given) : value(given) {}
  T value;
};
${vectors}
namespace metal {${stages}${textureTypes.map(texture).join("\n")}}
`;
}
