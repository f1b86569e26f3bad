// The three steps of painter.ts for WebGLRenderer. src/webgpu/steps.ts says the same in nodes.
import { JOINT_SIZE } from './bake.js';
import { RECORD_SIZE, ROWS } from './painter.js';

const COMMON = /* glsl */ `
uniform highp sampler2D crowdRecords;
uniform int crowdJointCount;

vec4 crowdTexel(highp sampler2D table, int index) {
  int width = textureSize(table, 0).x;
  int row = index / width;
  return texelFetch(table, ivec2(index - row * width, row), 0);
}

vec3 crowdTurn(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}`;

const STEP = /* glsl */ `
precision highp float;
precision highp int;
${COMMON}
uniform highp sampler2D baked;
uniform int poseSize;
uniform int count;
uniform int width;
out vec4 result;

int ownIndex() {
  return int(gl_FragCoord.y) * width + int(gl_FragCoord.x);
}`;

/** One triangle that covers the target. */
export const FULL_SCREEN: string = /* glsl */ `
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/** Samples, mixes and layers one part of one bone, as `Pose` does. */
export const MIX: string = /* glsl */ `${STEP}
uniform highp sampler2D plays;

vec4 slerp(vec4 from, vec4 to, float amount) {
  float cosine = dot(from, to);
  vec2 shares = vec2(1.0 - amount, amount);
  if (abs(cosine) < 0.9995) shares = sin(shares * acos(abs(cosine)));
  return normalize(from * shares.x + to * (cosine < 0.0 ? -shares.y : shares.y));
}

vec4 toward(vec4 from, vec4 to, float amount, bool turns) {
  return !turns ? mix(from, to, amount) : amount < 1.0 ? slerp(from, to, amount) : to;
}

void main() {
  int member = ownIndex() / poseSize;
  int part = ownIndex() - member * poseSize;
  if (member >= count) discard;
  bool turns = part % 3 == 1;
  int first = int(crowdTexel(crowdRecords, member * ${RECORD_SIZE}).w);
  int end = first + int(crowdTexel(crowdRecords, member * ${RECORD_SIZE} + 2).w);
  vec4 pose = crowdTexel(baked, part);
  vec4 layer = vec4(0.0);
  float total = 0.0;
  for (int i = first; i < end; i++) {
    vec4 play = crowdTexel(plays, i);
    int at = int(abs(play.x)) + part;
    vec4 value = play.x < 0.0 ? crowdTexel(plays, at) : crowdTexel(baked, at);
    float weight = play.z * (turns ? length(value) : value.w);
    if (weight > 0.0) {
      if (turns) value = normalize(value);
      if (play.y > 0.0) value = toward(value, crowdTexel(baked, at + poseSize), play.y, turns);
      layer = total == 0.0 ? value : toward(layer, value, weight / (total + weight), turns);
      total += weight;
    }
    if (play.w == 0.0 || total == 0.0) continue;
    float amount = total * abs(play.w);
    total = 0.0;
    if (play.w > 0.0) pose = toward(pose, layer, amount, turns);
    else if (!turns) pose += layer * amount;
    else {
      vec4 q = slerp(vec4(0.0, 0.0, 0.0, 1.0), layer, amount);
      pose = vec4(pose.w * q.xyz + q.w * pose.xyz + cross(pose.xyz, q.xyz), pose.w * q.w - dot(pose.xyz, q.xyz));
    }
  }
  result = turns ? normalize(pose) : pose;
}`;

/** Carries one row of the identity down a joint's chain of bones, which gives that row of the joint's matrix. */
export const CHAIN: string = /* glsl */ `${STEP}
uniform highp sampler2D mixed;

void main() {
  int matrix = ownIndex() / ${ROWS};
  int member = matrix / crowdJointCount;
  if (member >= count) discard;
  int at = poseSize + (matrix - member * crowdJointCount) * ${JOINT_SIZE};
  ivec4 joint = ivec4(crowdTexel(baked, at));
  vec4 row = vec4(equal(ivec4(0, 1, 2, 3), ivec4(ownIndex() - matrix * ${ROWS})));
  for (int i = joint.x; i < joint.x + joint.y; i++) {
    int bone = member * poseSize + int(crowdTexel(baked, i).x);
    vec4 back = crowdTexel(mixed, bone + 1) * vec4(-1.0, -1.0, -1.0, 1.0);
    row = vec4(crowdTurn(back, row.xyz) * crowdTexel(mixed, bone + 2).xyz, row.w + dot(row.xyz, crowdTexel(mixed, bone).xyz));
  }
  result = row.x * crowdTexel(baked, at + 1) + row.y * crowdTexel(baked, at + 2) + row.z * crowdTexel(baked, at + 3);
  result.w += row.w;
  // A hidden prop shrinks to a point.
  if ((int(crowdTexel(crowdRecords, member * ${RECORD_SIZE} + 3).w) & joint.z) != 0) result = vec4(0.0);
}`;

const SKIN_HEAD = /* glsl */ `${COMMON}
uniform highp sampler2D crowdMatrices;
attribute vec4 crowdJoints;
attribute vec4 crowdWeights;
attribute float crowdMember;
varying vec3 vCrowdColor;

mat3x4 crowdJoint(float joint, float weight) {
  if (weight == 0.0) return mat3x4(0.0);
  int at = (int(crowdMember) * crowdJointCount + int(joint)) * ${ROWS};
  return weight * mat3x4(crowdTexel(crowdMatrices, at), crowdTexel(crowdMatrices, at + 1), crowdTexel(crowdMatrices, at + 2));
}
`;

const SKIN_START = /* glsl */ `
  int crowdRecord = int(crowdMember) * ${RECORD_SIZE};
  vec4 crowdQuaternion = crowdTexel(crowdRecords, crowdRecord + 1);
  vec3 crowdScale = crowdTexel(crowdRecords, crowdRecord + 2).xyz;
  vCrowdColor = crowdTexel(crowdRecords, crowdRecord + 3).rgb;
  mat3x4 crowdSkin = crowdJoint(crowdJoints.x, crowdWeights.x) + crowdJoint(crowdJoints.y, crowdWeights.y)
    + crowdJoint(crowdJoints.z, crowdWeights.z) + crowdJoint(crowdJoints.w, crowdWeights.w);`;

const SKIN_NORMAL = /* glsl */ `
  objectNormal = crowdTurn(crowdQuaternion, (vec4(objectNormal, 0.0) * crowdSkin) / crowdScale);
  #ifdef USE_TANGENT
    objectTangent = crowdTurn(crowdQuaternion, (vec4(objectTangent, 0.0) * crowdSkin) * crowdScale);
  #endif`;

const SKIN_POSITION = /* glsl */ `
  transformed = crowdTurn(crowdQuaternion, (vec4(transformed, 1.0) * crowdSkin) * crowdScale)
    + crowdTexel(crowdRecords, crowdRecord).xyz;`;

/** The line of a vertex shader at which a crowd moves the vertex. */
export const SKINNING_LINE = '#include <skinning_vertex>';

/** Makes one of three.js's shaders skin, place and tint each instance. */
export function addSkinning(shader: { vertexShader: string; fragmentShader: string }): void {
  shader.vertexShader = shader.vertexShader
    .replace(/void\s+main\s*\(\s*(void)?\s*\)\s*\{/, `${SKIN_HEAD}$&${SKIN_START}`)
    .replace('#include <skinnormal_vertex>', SKIN_NORMAL)
    .replace(SKINNING_LINE, SKIN_POSITION);
  shader.fragmentShader = `varying vec3 vCrowdColor;\n${shader.fragmentShader}`.replace(
    '#include <color_fragment>',
    '$&\ndiffuseColor.rgb *= vCrowdColor;',
  );
}
