// The three steps of a crowd's painter as nodes. src/three/crowd/glsl.ts says the same for WebGLRenderer.
import {
  abs,
  acos,
  attribute,
  cross,
  Discard,
  dot,
  Fn,
  float,
  If,
  int,
  ivec2,
  Loop,
  length,
  mix,
  normalize,
  normalLocal,
  positionLocal,
  screenCoordinate,
  select,
  sin,
  tangentLocal,
  texture,
  uniform,
  vec2,
  vec4,
} from 'three/tsl';
import type { Node, Texture, TextureNode, UniformNode } from 'three/webgpu';
import { JOINT_SIZE } from '../three/crowd/bake.js';
import { RECORD_SIZE, ROWS } from '../three/crowd/painter.js';

type Int = Node<'int'>;
type Float = Node<'float'>;
type Vec3 = Node<'vec3'>;
type Vec4 = Node<'vec4'>;

/** A texture that is read as a list. */
export class TableNode {
  readonly width: UniformNode<'int', number> = uniform(1, 'int');
  private readonly texture: TextureNode;

  constructor(first: Texture) {
    this.texture = texture(first);
  }

  /** Points it at a texture, which may have changed its size. */
  use(table: Texture): void {
    this.texture.value = table;
    this.width.value = (table.image as { width: number }).width;
  }

  at(index: Int): Vec4 {
    const place = int(index).toVar();
    const row = place.div(this.width).toVar();
    return this.texture.load(ivec2(place.sub(row.mul(this.width)), row)).toVar();
  }

  /** The index of the texel that is being drawn into it. */
  ownIndex(): Int {
    return int(screenCoordinate.y).mul(this.width).add(int(screenCoordinate.x)).toVar();
  }
}

/** What the steps read. */
export interface StepInputs extends Record<'baked' | 'records' | 'plays' | 'mixed' | 'matrices', TableNode> {
  readonly count: Int;
  readonly poseSize: number;
  readonly jointCount: number;
}

const turn = (q: Vec4, v: Vec3): Vec3 => v.add(cross(q.xyz, cross(q.xyz, v).add(v.mul(q.w))).mul(2));

const slerp = /* @__PURE__ */ Fn(
  ([start, end, amount]: [Vec4, Vec4, Float]) => {
    const cosine = dot(start, end).toVar();
    const shares = vec2(amount.oneMinus(), amount).toVar();
    If(abs(cosine).lessThan(0.9995), () => {
      shares.assign(sin(shares.mul(acos(abs(cosine)))));
    });
    return normalize(start.mul(shares.x).add(end.mul(select(cosine.lessThan(0), shares.y.negate(), shares.y))));
  },
  { start: 'vec4', end: 'vec4', amount: 'float', return: 'vec4' },
);

/** Samples, mixes and layers one part of one bone, as `Pose` does. */
export function mixStep({ baked, records, plays, mixed, count, poseSize }: StepInputs): Vec4 {
  return Fn(() => {
    const index = mixed.ownIndex();
    const member = index.div(poseSize).toVar();
    const part = index.sub(member.mul(poseSize)).toVar();
    Discard(member.greaterThanEqual(count));
    const turns = part.sub(part.div(3).mul(3)).equal(1).toVar();
    const move = (value: Vec4, to: Vec4, amount: Float): void => {
      If(turns.not(), () => {
        value.assign(mix(value, to, amount));
      }).Else(() => {
        value.assign(slerp(value, to, amount.min(1)));
      });
    };
    const start = int(records.at(member.mul(RECORD_SIZE)).w).toVar();
    const end = start.add(int(records.at(member.mul(RECORD_SIZE).add(2)).w)).toVar();
    const pose = baked.at(part);
    const layer = vec4(0).toVar();
    const total = float(0).toVar();
    Loop({ start, end, type: 'int' }, ({ i }) => {
      const play = plays.at(i);
      const at = int(abs(play.x)).add(part).toVar();
      const value = vec4(0).toVar();
      If(play.x.lessThan(0), () => {
        value.assign(plays.at(at));
      }).Else(() => {
        value.assign(baked.at(at));
      });
      const weight = play.z.mul(select(turns, length(value), value.w)).toVar();
      If(weight.greaterThan(0), () => {
        value.assign(select(turns, normalize(value), value));
        If(play.y.greaterThan(0), () => move(value, baked.at(at.add(poseSize)), play.y));
        If(total.equal(0), () => {
          layer.assign(value);
        }).Else(() => move(layer, value, weight.div(total.add(weight))));
        total.addAssign(weight);
      });
      If(play.w.notEqual(0).and(total.greaterThan(0)), () => {
        const amount = total.mul(abs(play.w)).toVar();
        total.assign(0);
        If(play.w.greaterThan(0), () => move(pose, layer, amount))
          .ElseIf(turns.not(), () => {
            pose.addAssign(layer.mul(amount));
          })
          .Else(() => {
            const q = slerp(vec4(0, 0, 0, 1), layer, amount).toVar();
            const axis = q.xyz.mul(pose.w).add(pose.xyz.mul(q.w)).add(cross(pose.xyz, q.xyz));
            pose.assign(vec4(axis, pose.w.mul(q.w).sub(dot(pose.xyz, q.xyz))));
          });
      });
    });
    return select(turns, normalize(pose), pose);
  })();
}

/** Carries one row of the identity down a joint's chain of bones, which gives that row of the joint's matrix. */
export function chainStep({ baked, records, mixed, matrices, count, poseSize, jointCount }: StepInputs): Vec4 {
  return Fn(() => {
    const index = matrices.ownIndex();
    const matrix = index.div(ROWS).toVar();
    const member = matrix.div(jointCount).toVar();
    Discard(member.greaterThanEqual(count));
    const at = matrix.sub(member.mul(jointCount)).mul(JOINT_SIZE).add(poseSize).toVar();
    const joint = baked.at(at);
    const axis = index.sub(matrix.mul(ROWS)).toVar();
    const row = vec4(float(axis.equal(0)), float(axis.equal(1)), float(axis.equal(2)), 0).toVar();
    Loop({ start: int(joint.x), end: int(joint.x.add(joint.y)), type: 'int' }, ({ i }) => {
      const bone = member
        .mul(poseSize)
        .add(int(baked.at(i).x))
        .toVar();
      const back = mixed
        .at(bone.add(1))
        .mul(vec4(-1, -1, -1, 1))
        .toVar();
      row.assign(vec4(turn(back, row.xyz).mul(mixed.at(bone.add(2)).xyz), row.w.add(dot(row.xyz, mixed.at(bone).xyz))));
    });
    const [x, y, z] = [1, 2, 3].map((offset) => baked.at(at.add(offset)));
    const hidden = int(records.at(member.mul(RECORD_SIZE).add(3)).w).bitAnd(int(joint.z));
    return x
      .mul(row.x)
      .add(y.mul(row.y))
      .add(z.mul(row.z))
      .add(vec4(0, 0, 0, row.w))
      .mul(float(hidden.equal(0)));
  })();
}

const ownMember = (): Int => int(attribute<'float'>('crowdMember', 'float'));

/** The member's colour, for the vertex stage. */
export function tintStep({ records }: StepInputs): Vec3 {
  return Fn(() => records.at(ownMember().mul(RECORD_SIZE).add(3)).xyz)();
}

/** Skins and places a vertex, with its normal and tangent. `then` is a material's own `positionNode`, as three.js orders them. */
export function skinStep({ records, matrices, jointCount }: StepInputs, then: Vec3 | null | undefined): Vec3 {
  return Fn(({ geometry }) => {
    const member = ownMember().toVar();
    const joints = attribute<'vec4'>('crowdJoints', 'vec4');
    const weights = attribute<'vec4'>('crowdWeights', 'vec4');
    const rows = [0, 1, 2].map(() => vec4(0).toVar());
    for (const axis of ['x', 'y', 'z', 'w'] as const) {
      If(weights[axis].notEqual(0), () => {
        const at = member.mul(jointCount).add(int(joints[axis])).mul(ROWS).toVar();
        for (const [i, row] of rows.entries()) row.addAssign(matrices.at(at.add(i)).mul(weights[axis]));
      });
    }
    const skin = (v: Vec4): Vec3 => vec4(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v), 0).xyz;
    const [position, quaternion, scale] = [0, 1, 2].map((i) => records.at(member.mul(RECORD_SIZE).add(i)));
    positionLocal.assign(skin(vec4(positionLocal, 1)));
    if (geometry?.hasAttribute('normal')) normalLocal.assign(skin(vec4(normalLocal, 0)));
    const moved = (then ?? positionLocal).toVar();
    if (geometry?.hasAttribute('normal')) normalLocal.assign(turn(quaternion, normalLocal.div(scale.xyz)));
    if (geometry?.hasAttribute('tangent'))
      tangentLocal.assign(turn(quaternion, skin(vec4(tangentLocal, 0)).mul(scale.xyz)));
    return turn(quaternion, moved.mul(scale.xyz)).add(position.xyz);
  })();
}
