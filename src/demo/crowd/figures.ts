import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector4,
} from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { loft, merge } from '../scene/shapes.js';
import { Doing, type Recruit } from './recruit.js';

/** How each state looks: its colour, and its motion as strides a second, leg swing, forward lean and hop. */
export const APPEARANCES: Record<keyof typeof Doing, { colour: string; motion: [number, number, number, number] }> = {
  idle: { colour: '#66759a', motion: [0.4, 0, 0, 0.02] },
  wander: { colour: '#2f7df0', motion: [1.5, 0.55, 0.08, 0.05] },
  watch: { colour: '#ffd21f', motion: [0.8, 0, -0.16, 0.02] },
  taunt: { colour: '#d24dff', motion: [1.3, 0.25, -0.1, 0.6] },
  flee: { colour: '#ff3524', motion: [3.2, 1, 0.4, 0.16] },
  rest: { colour: '#22e6b0', motion: [0.9, 0, -1.25, 0.04] },
};

// The figures are posed and lit here, so that the processor's only work for each is to write four numbers.
const VERTEX = /* glsl */ `
  attribute vec4 place; // x, z, heading, state
  attribute vec3 part; // how much of the state's colour, brightness, which leg
  uniform float time;
  uniform vec3 colours[6];
  uniform vec4 motions[6];
  varying vec3 shade;

  vec2 turn(vec2 v, float angle) {
    return vec2(v.x * cos(angle) + v.y * sin(angle), v.y * cos(angle) - v.x * sin(angle));
  }

  void main() {
    vec4 motion = motions[int(place.w)];
    float beat = sin(6.2832 * (time * motion.x + fract(float(gl_InstanceID) * 0.618)));
    vec3 p = position;
    p.z += part.z * beat * motion.y * (0.6 - p.y);
    p.zy = turn(p.zy, motion.z);
    p.y += abs(beat) * motion.w + 0.2 * max(0.0, -motion.z);
    p.xz = turn(p.xz, place.z) + place.xy;
    vec3 n = normal;
    n.zy = turn(n.zy, motion.z);
    n.xz = turn(n.xz, place.z);
    float light = 0.62 + 0.55 * dot(n, vec3(-0.47, 0.77, 0.43));
    shade = mix(vec3(0.75, 0.8, 0.9), colours[int(place.w)], part.x) * part.y * max(light, 0.25);
    gl_Position = projectionMatrix * viewMatrix * vec4(p, 1.0);
  }`;

const FRAGMENT = /* glsl */ `
  varying vec3 shade;

  void main() {
    gl_FragColor = vec4(shade, 1.0);
    #include <colorspace_fragment>
  }`;

/** Every recruit, as instances of one small figure in one draw call. */
export class Figures extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private readonly places: InstancedBufferAttribute;

  constructor(capacity: number) {
    const looks = Object.values(APPEARANCES);
    const uniforms = {
      time: { value: 0 },
      colours: { value: looks.map(({ colour }) => new Color(colour)) },
      motions: { value: looks.map(({ motion }) => new Vector4(...motion)) },
    };
    super(figure(), new ShaderMaterial({ vertexShader: VERTEX, fragmentShader: FRAGMENT, uniforms }));
    this.places = new InstancedBufferAttribute(new Float32Array(capacity * 4), 4).setUsage(DynamicDrawUsage);
    this.geometry.setAttribute('place', this.places);
    this.frustumCulled = false;
  }

  /** Puts a figure where each recruit is, `seconds` into its motion. */
  show(recruits: readonly Recruit[], seconds: number): void {
    const { places } = this;
    for (let index = 0; index < recruits.length; index++) {
      const { x, z, facingX, facingZ, doing } = recruits[index];
      places.setXYZW(index, x, z, Math.atan2(facingX, facingZ), doing - Doing.idle);
    }
    places.addUpdateRange(0, recruits.length * 4);
    places.needsUpdate = true;
    this.geometry.instanceCount = recruits.length;
    this.material.uniforms.time.value = seconds;
  }
}

function figure(): InstancedBufferGeometry {
  const part = (shape: BufferGeometry, tint: number, brightness: number, leg = 0): BufferGeometry => {
    const { count } = shape.getAttribute('position');
    const values = Float32Array.from({ length: count * 3 }, (_, at) => [tint, brightness, leg][at % 3]);
    return shape.deleteAttribute('uv').deleteAttribute('normal').setAttribute('part', new BufferAttribute(values, 3));
  };
  const shape = mergeVertices(
    merge([
      part(
        loft(4, [
          [1.02, 0.3],
          [1.42, 0.32],
          [1.68, 0],
        ]),
        0.92,
        1.1,
      ),
      part(new PlaneGeometry(0.34, 0.11).translate(0, 1.27, 0.235), 0, 0.02),
      part(
        loft(4, [
          [0.3, 0],
          [1.02, 0.52, 0.3],
        ]),
        1,
        0.95,
      ),
      ...[-1, 1].map((side) =>
        part(
          loft(3, [
            [0, 0],
            [0.65, 0.15],
          ]).translate(side * 0.14, 0, 0),
          0.6,
          0.45,
          side,
        ),
      ),
      part(
        loft(3, [
          [0.7, 0.055],
          [1.85, 0],
        ])
          .rotateX(0.2)
          .translate(-0.43, 0, 0),
        0.3,
        0.8,
      ),
    ]),
  );
  shape.computeVertexNormals();
  const instanced = new InstancedBufferGeometry();
  instanced.setIndex(shape.index);
  instanced.attributes = shape.attributes;
  return instanced;
}
