import type { BlendChild, BlendTree } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion, Draft } from './conversion.js';
import type { Fields, Reference } from './fields.js';
import { MAX_NESTING, tooLarge } from './limits.js';
import type { UnityObject } from './unity-file.js';
import type { Place } from './warnings.js';

const TYPES = ['1d', 'simpleDirectional', 'freeformDirectional', 'freeformCartesian', 'direct'] as const;

/** Where a motion is used. */
export interface MotionSite {
  conversion: Conversion;
  from: UnityObject;
  place: Place;
  /** The name for a clip that no file names. */
  fallback: string;
  /** The blend trees around it, outermost first. */
  within: readonly UnityObject[];
}

/** Makes `target` (a state, a blend child or a synced layer's entry) play the clip or blend tree referred to. */
export function addMotion(target: Draft<BlendChild>, reference: Reference | undefined, site: MotionSite): void {
  if (!reference) return;
  const { conversion, from, place } = site;
  const warn = (message: string): void => conversion.warnings.add(place, message);
  const object = conversion.project.find(reference, from.file);

  if (object?.kind === 'blend tree') {
    if (site.within.includes(object)) {
      warn(`the blend tree ${quote(object.fields.text('m_Name'))} holds itself. That child plays nothing.`);
    } else target.blend = blendTree(object, site);
  } else if (object ? object.kind !== 'clip' : !reference.guid) {
    warn(
      `a motion (file id ${reference.fileID}) is missing from its file, which may be cut short, so nothing plays in its place.`,
    );
  } else {
    const facts = conversion.clips.use(target, reference, from.file, place, site.fallback);
    if (!facts) return;
    conversion.spend(facts.events.length);
    if (facts.loop !== undefined) target.loop = facts.loop;
    if (facts.cycleOffset) target.cycleOffset = (target.cycleOffset ?? 0) + facts.cycleOffset;
    if (facts.events.length > 0) target.events = facts.events.map((event) => ({ ...event }));
  }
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
      if (child.flag('m_Mirror')) conversion.warnings.add(place, MIRROR);
      const fallback = `${site.fallback} ${index + 1}`;
      addMotion(made, child.reference('m_Motion'), { ...site, from: tree, within, fallback });
      return made;
    });

  if (type === 'direct') {
    return {
      type,
      name,
      ...(fields.flag('m_NormalizedBlendValues') && { normalize: true }),
      children: children((child) => ({ parameter: parameter(child, 'm_DirectBlendParameter') })),
    };
  }
  if (type === '1d' || type === undefined) {
    return {
      type: '1d',
      name,
      parameter: parameter(fields, 'm_BlendParameter'),
      children: children((child) => ({ at: number(child, 'm_Threshold') })),
    };
  }
  return {
    type,
    name,
    parameters: [parameter(fields, 'm_BlendParameter'), parameter(fields, 'm_BlendParameterY')],
    children: children((child) => {
      const position = child.child('m_Position');
      return { at: [number(position, 'x'), number(position, 'y')] as const };
    }),
  };
}

/** The warning for a mirrored state or blend child. */
export const MIRROR = 'mirroring is not carried over, as it needs a humanoid rig. Export a mirrored clip.';
