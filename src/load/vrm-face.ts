// What a VRM avatar's file says of its face, in one form for VRM 0 and VRM 1.
import type { Mesh, Object3D } from 'three';
import type { GltfFile } from './gltf-file.js';

/** How an expression holds back blinking, the mouth or the gaze. */
type Override = 'none' | 'block' | 'blend';

/** A face that an avatar can make, as weights of morph targets. */
export interface Expression {
  morphs: { mesh: Mesh; index: number; weight: number }[];
  isBinary?: boolean;
  overrideBlink?: Override;
  overrideLookAt?: Override;
  overrideMouth?: Override;
  /** It also changes colours or textures. */
  changesMaterials?: boolean;
}

/** From the degrees of a gaze in one direction to those of an eye, or to an expression's weight. */
type RangeMap = (degrees: number) => number;

/** An avatar's expressions by their names in VRM 1, and how it shows a gaze. */
export interface Face {
  expressions: Map<string, Expression>;
  gaze: { byExpression: boolean; inner: RangeMap; outer: RangeMap; down: RangeMap; up: RangeMap };
}

type Direction = 'HorizontalInner' | 'HorizontalOuter' | 'VerticalDown' | 'VerticalUp';

interface Vrm1Expression extends Omit<Expression, 'morphs'> {
  morphTargetBinds?: { node: number; index: number; weight: number }[];
  materialColorBinds?: unknown[];
  textureTransformBinds?: unknown[];
}

interface Vrm1 {
  expressions?: Partial<Record<'preset' | 'custom', Record<string, Vrm1Expression>>>;
  lookAt?: { type?: string } & Partial<
    Record<`rangeMap${Direction}`, { inputMaxValue?: number; outputScale?: number }>
  >;
}

interface Vrm0 {
  blendShapeMaster?: {
    blendShapeGroups?: {
      name: string;
      presetName?: string;
      binds?: { mesh: number; index: number; weight?: number }[];
      materialValues?: unknown[];
      isBinary?: boolean;
    }[];
  };
  firstPerson?: { lookAtTypeName?: string } & Partial<
    Record<`lookAt${Direction}`, { xRange?: number; yRange?: number }>
  >;
}

const VRM0_PRESETS = new Map(
  Object.entries({
    ...{ a: 'aa', i: 'ih', u: 'ou', e: 'ee', o: 'oh' },
    ...{ neutral: 'neutral', joy: 'happy', angry: 'angry', sorrow: 'sad', fun: 'relaxed' },
    ...{ blink: 'blink', blink_l: 'blinkLeft', blink_r: 'blinkRight' },
    ...{ lookup: 'lookUp', lookdown: 'lookDown', lookleft: 'lookLeft', lookright: 'lookRight' },
  }),
);

function gazeOf(byExpression: boolean, rangeOf: (direction: Direction) => (number | undefined)[]): Face['gaze'] {
  const map = (direction: Direction): RangeMap => {
    const [most = 90, scale = byExpression ? 1 : 10] = rangeOf(direction);
    return (degrees) => (degrees > 0 ? scale * Math.min(degrees / most, 1) : 0);
  };
  const [inner, outer] = [map('HorizontalInner'), map('HorizontalOuter')];
  return { byExpression, inner, outer, down: map('VerticalDown'), up: map('VerticalUp') };
}

/** The morph target at an index, on each of the meshes that GLTFLoader made for the chosen nodes. */
function morphsOf(
  { indices }: GltfFile,
  isChosen: (node: number) => boolean,
  index: number,
  weight: number,
): Expression['morphs'] {
  return [...indices]
    .flatMap(([node, at]) => (isChosen(at) ? [node, ...node.children.filter((child) => !indices.has(child))] : []))
    .filter((node): node is Mesh => (node as Mesh).morphTargetInfluences?.[index] !== undefined)
    .map((mesh) => ({ mesh, index, weight }));
}

function vrm1Face(file: GltfFile, { expressions, lookAt }: Vrm1): Face {
  const entries = Object.entries({ ...expressions?.custom, ...expressions?.preset }).map(
    ([name, given]): [string, Expression] => {
      const morphs = (given.morphTargetBinds ?? []).flatMap(({ node, index, weight = 1 }) =>
        morphsOf(file, (each) => each === node, index, weight),
      );
      const changesMaterials = !!(given.materialColorBinds?.length || given.textureTransformBinds?.length);
      return [name, { ...given, morphs, changesMaterials }];
    },
  );
  const gaze = gazeOf(lookAt?.type === 'expression', (direction) => {
    const range = lookAt?.[`rangeMap${direction}`];
    return [range?.inputMaxValue, range?.outputScale];
  });
  return { expressions: new Map(entries), gaze };
}

function vrm0Face(file: GltfFile, { blendShapeMaster, firstPerson }: Vrm0): Face {
  const entries = (blendShapeMaster?.blendShapeGroups ?? []).map(
    ({ name, presetName = '', binds = [], materialValues, isBinary }): [string, Expression] => {
      const morphs = binds.flatMap(({ mesh, index, weight = 100 }) =>
        morphsOf(file, (node) => file.json.nodes?.[node].mesh === mesh, index, weight / 100),
      );
      return [VRM0_PRESETS.get(presetName) ?? name, { morphs, isBinary, changesMaterials: !!materialValues?.length }];
    },
  );
  const gaze = gazeOf(firstPerson?.lookAtTypeName === 'BlendShape', (direction) => {
    const range = firstPerson?.[`lookAt${direction}`];
    return [range?.xRange, range?.yRange];
  });
  return { expressions: new Map(entries), gaze };
}

/** A model's face. If it is no VRM avatar, each of its morph targets is the expression of that name. */
export function faceOf(model: Object3D, file?: GltfFile): Face {
  const { VRMC_vrm: vrm1, VRM: vrm0 } = file?.json.extensions ?? {};
  if (file && vrm1) return vrm1Face(file, vrm1 as Vrm1);
  if (file && vrm0) return vrm0Face(file, vrm0 as Vrm0);
  const expressions = new Map<string, Expression>();
  model.traverse((node) => {
    for (const [name, index] of Object.entries((node as Mesh).morphTargetDictionary ?? {})) {
      const morphs = [...(expressions.get(name)?.morphs ?? []), { mesh: node as Mesh, index, weight: 1 }];
      expressions.set(name, { morphs });
    }
  });
  return { expressions, gaze: gazeOf(false, () => []) };
}
