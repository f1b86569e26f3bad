import type { ClipEvent } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import { clipId } from './clip-id.js';
import { Fields, onlyFields } from './fields.js';

/** What Unity's files tell of a clip. */
export interface ClipFacts {
  name: string;
  /** Unknown when only the name could be found. */
  loop?: boolean;
  cycleOffset: number;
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
  return { name, cycleOffset: 0, events: [], curves: [], losses: [] };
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

/** Finds a model's clip by file id, from the text of its `.meta`. Undefined for any other asset's. */
export function modelClips(text: string, file: string): ((fileID: string) => ClipFacts) | undefined {
  const start = text.search(/^ModelImporter:/m);
  if (start === -1) return undefined;
  const wanted = onlyFields(text, ['fileIDToRecycleName', 'internalIDToNameTable', 'animations']);
  const importer = Fields.parse(wanted, { file, line: 1 }).child('ModelImporter');

  const names = new Map<string, string>();
  const recycled = importer.child('fileIDToRecycleName');
  for (const id of recycled.keys()) if (/^74\d{5}$/.test(id)) names.set(id, recycled.text(id));
  for (const entry of importer.list('internalIDToNameTable')) {
    if (entry.child('first').has('74')) names.set(entry.child('first').text('74'), entry.text('second'));
  }

  const clips = new Map<string, ClipFacts>();
  const byName = new Map<string, ClipFacts>();
  const listed = importer.child('animations').list('clipAnimations');
  for (const clip of listed) {
    const facts = settingsOf(clip.text('name'), clip, (key) => key);
    addEvents(facts, clip.list('events'), (time) => time);
    facts.curves = clip.list('curves').map((curve) => curve.text('name'));
    if (clip.list('transformMask').some((bone) => !bone.flag('weight'))) facts.losses.push('has a mask of its own');
    byName.set(facts.name, facts);
    const take = clipId(clip.text('takeName'));
    if (!clips.has(take)) clips.set(take, facts);
    clips.set(clipId(facts.name), facts);
    clips.set(clip.text('internalID'), facts);
  }
  // A take whose import settings were never touched is not listed, and does not loop.
  if (listed.length === 0)
    for (const take of PLACEHOLDER_TAKES) names.set(clipId(take), names.get(clipId(take)) ?? take);
  const unlisted = (name: string): ClipFacts => ({ ...namedClip(name), loop: listed.length === 0 ? false : undefined });
  for (const [id, name] of names) clips.set(id, byName.get(name) ?? clips.get(id) ?? unlisted(name));
  return (fileID) => clips.get(fileID) ?? unlisted('');
}

function settingsOf(name: string, settings: Fields, spell: (key: string) => string): ClipFacts {
  const facts = namedClip(name);
  facts.loop = settings.flag(spell('loopTime'));
  const cycleOffset = settings.number(spell('cycleOffset'));
  if (facts.loop && Number.isFinite(cycleOffset)) facts.cycleOffset = cycleOffset % 1;
  if (settings.flag(spell('mirror'))) facts.losses.push('is mirrored');
  if (settings.flag(spell('hasAdditiveReferencePose'))) facts.losses.push('has an additive reference pose');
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
