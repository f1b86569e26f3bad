import type { ClipEvent } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import { clipId } from './clip-id.js';
import { Fields, onlyFields } from './fields.js';
import { humanoidMask } from './humanoid-mask.js';

/** What Unity's files tell of a clip. */
export interface ClipFacts {
  name: string;
  /** Unknown when only the name could be found. */
  loop?: boolean;
  cycleOffset: number;
  mirror: boolean;
  /** Whether it is for Unity's Humanoid rig, if that is known. */
  humanoid?: boolean;
  /** For a model's clip: the frames of a take that it is cut from. */
  cut?: { take: string; first: number; last: number };
  events: ClipEvent[];
  /** The names of its custom curves, each of which sets the parameter of that name. */
  curves: string[];
  /** What of it cannot be carried over. Each continues a sentence that starts with the clip. */
  losses: string[];
}

/** What exporters call every take. Such a clip is better named after its file. */
export const PLACEHOLDER_TAKES = ['mixamo.com', 'Take 001'];

/** The facts of a clip of which only the name is known. */
export function namedClip(name: string): ClipFacts {
  return { name, cycleOffset: 0, mirror: false, events: [], curves: [], losses: [] };
}

/** The facts of an AnimationClip object, whose events are timed in seconds. */
export function animClip(clip: Fields): ClipFacts {
  const settings = clip.child('m_AnimationClipSettings');
  const start = settings.number('m_StartTime');
  const length = settings.number('m_StopTime', 1) - start;
  const facts = settingsOf(clip.text('m_Name'), settings, (key) => `m_${key[0].toUpperCase()}${key.slice(1)}`);
  addEvents(facts, clip.list('m_Events'), (time) => (length > 0 ? (time - start) / length : 0));
  return facts;
}

/** What a model's `.meta` tells of its clips. */
export interface ModelMeta {
  clip(fileID: string): ClipFacts;
  /** The clips that its import settings list. */
  listed: ClipFacts[];
  /** The takes that its clips are cut from. */
  takes: string[];
  /** The latest frame of a take that any clip uses. */
  lastFrameOf(take: string): number;
  cutShort: boolean;
}

/** Reads a model's `.meta`. Undefined for any other asset's. */
export function modelMeta(text: string, file: string): ModelMeta | undefined {
  if (!/^ModelImporter:/m.test(text)) return undefined;
  const wanted = onlyFields(text, ['fileIDToRecycleName', 'internalIDToNameTable', 'animations', 'animationType']);
  const importer = Fields.parse(wanted, { file, line: 1 }).child('ModelImporter');

  const names = new Map<string, string>();
  const recycled = importer.child('fileIDToRecycleName');
  for (const id of recycled.keys()) if (/^74\d{5}$/.test(id)) names.set(id, recycled.text(id));
  for (const entry of importer.list('internalIDToNameTable')) {
    if (entry.child('first').has('74')) names.set(entry.child('first').text('74'), entry.text('second'));
  }

  const clips = new Map<string, ClipFacts>();
  const byName = new Map<string, ClipFacts>();
  const lastFrames = new Map<string, number>();
  const humanoid = importer.has('animationType') ? importer.number('animationType') === 3 : undefined;
  const motionNode = importer.child('animations').text('motionNodeName');
  const listed = importer.child('animations').list('clipAnimations');
  for (const clip of listed) {
    const facts = settingsOf(clip.text('name'), clip, (key) => key);
    addEvents(facts, clip.list('events'), (time) => time);
    facts.curves = clip.list('curves').map((curve) => curve.text('name'));
    const masksBody = humanoid !== false && humanoidMask(clip.text('bodyMask'));
    if (masksBody || clip.list('transformMask').some((bone) => !bone.flag('weight')))
      facts.losses.push('has a mask of its own');
    if (motionNode) facts.losses.push(`has the Root Motion Node ${quote(motionNode)}`);
    const takeName = clip.text('takeName');
    if (clip.has('lastFrame'))
      facts.cut = { take: takeName, first: clip.number('firstFrame'), last: clip.number('lastFrame') };
    lastFrames.set(takeName, Math.max(lastFrames.get(takeName) ?? 0, clip.number('lastFrame')));
    byName.set(facts.name, facts);
    const take = clipId(takeName);
    if (!clips.has(take)) clips.set(take, facts);
    clips.set(clipId(facts.name), facts);
    clips.set(clip.text('internalID'), facts);
  }
  // A take whose import settings were never touched is not listed, and does not loop.
  if (listed.length === 0)
    for (const take of PLACEHOLDER_TAKES) names.set(clipId(take), names.get(clipId(take)) ?? take);
  const unlisted = (name: string): ClipFacts => ({ ...namedClip(name), loop: listed.length === 0 ? false : undefined });
  for (const [id, name] of names) clips.set(id, byName.get(name) ?? clips.get(id) ?? unlisted(name));
  return {
    clip: (fileID) => ({ ...(clips.get(fileID) ?? unlisted('')), humanoid }),
    // Unity always writes the settings for materials before those for clips, and those for meshes after.
    cutShort: /^ +materials:/m.test(text) && !/^ +meshes:/m.test(text),
    listed: [...byName.values()],
    takes: [...lastFrames.keys()],
    lastFrameOf: (take) => lastFrames.get(take) ?? 0,
  };
}

/** A clip's losses as one note, or none, which continues a sentence that starts with the clip. */
export function lossNote(losses: readonly string[]): string[] {
  const all = [...new Set(losses)];
  if (all.length === 0) return [];
  return [
    all.length > 1 ? `${all.join('; ')}. None of these is carried over.` : `${all[0]}, which is not carried over.`,
  ];
}

/** The settings that Unity applies to a clip's curves as it plays them. */
const UNSUPPORTED = {
  loopBlendOrientation: 'has its root rotation baked into the pose',
  orientationOffsetY: 'has an offset to its root rotation',
  loopBlendPositionY: 'has its root height (Y) baked into the pose',
  level: 'has an offset to its root height',
  loopBlendPositionXZ: 'has its root position (XZ) baked into the pose',
  hasAdditiveReferencePose: 'has an additive reference pose',
};

function settingsOf(name: string, settings: Fields, spell: (key: string) => string): ClipFacts {
  const facts = namedClip(name);
  facts.loop = settings.flag(spell('loopTime'));
  const cycleOffset = settings.number(spell('cycleOffset'));
  if (facts.loop && Number.isFinite(cycleOffset)) facts.cycleOffset = cycleOffset % 1;
  facts.mirror = settings.flag(spell('mirror'));
  if (facts.loop && settings.flag(spell('loopBlend'))) facts.losses.push('has Loop Pose');
  for (const [key, loss] of Object.entries(UNSUPPORTED)) if (settings.flag(spell(key))) facts.losses.push(loss);
  return facts;
}

function addEvents(facts: ClipFacts, events: Fields[], normalise: (time: number) => number): void {
  for (const event of events) {
    const name = event.text('functionName');
    const at = normalise(event.number('time'));
    if (name === '' || !(at > -1e-3 && at < 1 + 1e-3)) {
      facts.losses.push(
        name === '' ? 'has an event with no function' : `has the event ${quote(name)} outside its length`,
      );
      continue;
    }
    // Unity picks the argument by the function's signature, which is not in the file: take the one that is filled in.
    const values = [event.text('data'), event.number('floatParameter'), event.number('intParameter')];
    const [argument, ...others] = values.filter(
      (value) => value && (typeof value === 'string' || Number.isFinite(value)),
    );
    if (others.length > 0)
      facts.losses.push(`gives the event ${quote(name)} a second argument, ${others.join(' and ')}`);
    if (event.reference('objectReferenceParameter')) facts.losses.push(`gives the event ${quote(name)} an object`);
    facts.events.push({ at: Math.min(1, Math.max(0, at)), name, ...(argument !== undefined && { argument }) });
  }
}
