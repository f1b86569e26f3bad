import type { BlendChild, BlendTree } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { UnityClip } from './clips.js';
import type { Conversion, Draft } from './conversion.js';
import type { Fields, Reference } from './fields.js';
import { MAX_NESTING, tooLarge } from './limits.js';
import type { UnityObject } from './unity-file.js';
import type { Place } from './warnings.js';

const TYPES = ['1d', 'simpleDirectional', 'freeformDirectional', 'freeformCartesian', 'direct'] as const;

/** For each of some clips, whether it is for Unity's Humanoid rig, if that is known. */
type Rigs = Set<boolean | undefined>;

/** Where a motion is used. */
export interface MotionSite {
  conversion: Conversion;
  from: UnityObject;
  place: Place;
  /** The name for a clip that no file names. */
  fallback: string;
  /** The blend trees around it, outermost first. */
  within: readonly UnityObject[];
  /** Collects the rigs of the motion's clips. */
  rigs?: Rigs;
}

/**
 * Makes `target`, a state or a synced layer's entry for one, play a motion with that state's Mirror. Returns the
 * parameter that sets Mirror, if there is one.
 */
export function addStateMotion(
  target: Draft<BlendChild>,
  reference: Reference | undefined,
  state: Fields,
  site: MotionSite,
): string | undefined {
  const { parameters } = site.conversion;
  const parameter = state.flag('m_MirrorParameterActive')
    ? parameters.bool(state.text('m_MirrorParameter'), 'mirror', site.place)
    : undefined;
  const rigs: Rigs = new Set();
  const clip = addMotion(target, reference, { ...site, rigs });
  if ((parameter === undefined && !state.flag('m_Mirror')) || !takesMirror(rigs, site)) return undefined;
  if (parameter === undefined) flip(target);
  else if (clip && target.mirror) {
    // The parameter takes the place of the state's `mirror`, so the clip's own moves down a level, where both count.
    const child = { at: 0, clip: target.clip, mirror: true, ...(target.range && { range: target.range }) };
    clip.motions[clip.motions.length - 1] = child;
    for (const key of ['clip', 'range', 'mirror'] as const) delete target[key];
    target.blend = { type: '1d', parameter: parameters.anyFloat(), events: 'all', children: [child] };
  }
  return parameter;
}

/** Whether Mirror acts on a motion whose clips are for these rigs. If it does not, a warning says so. */
function takesMirror(rigs: Rigs, { conversion, place }: MotionSite): boolean {
  if (rigs.has(true) || !rigs.has(false)) return true;
  conversion.warnings.add(place, 'Mirror is left out: as in Unity, it does nothing to clips that are not Humanoid.');
  return false;
}

/** Two mirrors cancel out. */
function flip(motion: Draft<BlendChild>): void {
  if (motion.mirror) delete motion.mirror;
  else motion.mirror = true;
}

/** Makes `target` play the clip or blend tree referred to. Returns the clip, if it is one. */
function addMotion(
  target: Draft<BlendChild>,
  reference: Reference | undefined,
  site: MotionSite,
): UnityClip | undefined {
  if (!reference) return undefined;
  const { conversion, place } = site;
  const warn = (message: string): void => conversion.warnings.add(place, message);
  const pointer = conversion.overrides.swap({ reference, from: site.from.file });
  const object = conversion.project.find(pointer.reference, pointer.from);

  if (object?.kind === 'blend tree') {
    if (site.within.includes(object)) {
      warn(`the blend tree ${quote(object.fields.text('m_Name'))} holds itself. That child plays nothing.`);
    } else target.blend = blendTree(object, site);
    return undefined;
  }
  if (object ? object.kind !== 'clip' : !pointer.reference.guid) {
    warn(
      `a motion (file id ${pointer.reference.fileID}) is missing from its file, which may be cut short, ` +
        'so nothing plays in its place.',
    );
    return undefined;
  }
  const clip = conversion.clips.use(target, pointer, place, site.fallback);
  const { facts, range } = clip;
  conversion.rigs.add(facts?.humanoid);
  site.rigs?.add(facts?.humanoid);
  if (!facts) return clip;
  conversion.spend(facts.events.length);
  if (range) target.range = [...range];
  if (facts.mirror && takesMirror(new Set([facts.humanoid]), site)) flip(target);
  if (facts.loop !== undefined) target.loop = facts.loop;
  if (facts.cycleOffset) target.cycleOffset = (target.cycleOffset ?? 0) + facts.cycleOffset;
  if (facts.events.length > 0) target.events = facts.events.map((event) => ({ ...event }));
  return clip;
}

function blendTree(tree: UnityObject, site: MotionSite): BlendTree {
  const { conversion, place } = site;
  const { fields } = tree;
  const within = [...site.within, tree];
  const name = fields.text('m_Name');
  if (within.length > MAX_NESTING) {
    throw tooLarge(`The blend tree ${quote(name)} is nested deeper than the limit of ${MAX_NESTING} levels.`);
  }
  const type = TYPES[fields.number('m_BlendType')] as (typeof TYPES)[number] | undefined;
  if (!type) conversion.warnings.add(place, `the blend tree ${quote(name)} is of an unknown type, and is read as 1D.`);

  const parameter = (of: Fields, key: string): string => conversion.parameters.forBlend(of.text(key), place);
  const number = (of: Fields, key: string, usual = 0): number => conversion.number(of, key, place, usual);
  const children = <Position extends object>(position: (child: Fields) => Position): (BlendChild & Position)[] =>
    fields.list('m_Childs').map((child, index) => {
      conversion.spend();
      const made: Draft<BlendChild> & Position = position(child);
      const timeScale = number(child, 'm_TimeScale', 1);
      const cycleOffset = number(child, 'm_CycleOffset');
      if (timeScale === 0) conversion.warnings.add(place, 'a blend child has a time scale of 0, so 1 is used instead.');
      else if (timeScale !== 1) made.timeScale = timeScale;
      if (cycleOffset !== 0) made.cycleOffset = cycleOffset;
      const fallback = `${site.fallback} ${index + 1}`;
      const rigs: Rigs = new Set();
      addMotion(made, child.reference('m_Motion'), { ...site, from: tree, within, fallback, rigs });
      for (const rig of rigs) site.rigs?.add(rig);
      if (child.flag('m_Mirror') && takesMirror(rigs, site)) flip(made);
      return made;
    });

  // Unity fires every child's events, even those that share a name.
  const common = { name, events: 'all' } as const;
  if (type === 'direct') {
    return {
      type,
      ...common,
      ...(fields.flag('m_NormalizedBlendValues') && { normalize: true }),
      children: children((child) => ({ parameter: parameter(child, 'm_DirectBlendParameter') })),
    };
  }
  if (type === '1d' || type === undefined) {
    return {
      type: '1d',
      ...common,
      parameter: parameter(fields, 'm_BlendParameter'),
      children: children((child) => ({ at: number(child, 'm_Threshold') })),
    };
  }
  return {
    type,
    ...common,
    parameters: [parameter(fields, 'm_BlendParameter'), parameter(fields, 'm_BlendParameterY')],
    children: children((child) => {
      const position = child.child('m_Position');
      return { at: [number(position, 'x'), number(position, 'y')] as const };
    }),
  };
}
