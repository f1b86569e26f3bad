import { SAVE_AS_UTF8 } from '../controller/text/decode.js';
import { isPlaceholderName, nameFromFile } from '../load/clip-names.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { type ClipFacts, type ModelMeta, modelMeta } from './clip-facts.js';
import { clipId } from './clip-id.js';
import { type FbxTakes, fbxTakes } from './fbx-takes.js';
import type { ImportOptions } from './options.js';
import type { Project } from './project.js';

/** A clip of a model and, if it is cut, the part of a take that it plays. */
export interface ModelClip {
  facts: ClipFacts;
  /** The take's name in the file, and the name that `loadCharacter` gives it. */
  take?: { own: string; loaded: string };
  range?: [from: number, to: number];
  /** Each continues a sentence that starts with the clip. */
  notes: string[];
}

interface Model {
  path: string;
  meta: ModelMeta;
  /** Or why there is nothing from it. */
  fbx: FbxTakes | string;
  /** Whether its clips play its takes, rather than clips that the user supplies under Unity's names. */
  playsTakes?: boolean;
}

/** Finds the clips that Unity cuts from models' takes. */
export class ModelClips {
  readonly #models = new Map<string, Model | undefined>();
  readonly #project: Project;
  readonly #cuts: boolean | undefined;
  readonly #mapped: Set<string>;
  readonly #frameRate: number | undefined;

  constructor(
    project: Project,
    { frameRate, cuts = frameRate === undefined ? undefined : true, clips }: ImportOptions,
  ) {
    if (frameRate !== undefined && !(typeof frameRate === 'number' && frameRate >= 1 && frameRate <= 10_000)) {
      const problem = `\`frameRate\` is ${quote(frameRate)}. Pass frames a second, as a number from 1 to 10,000.`;
      throw new FramechartError('BAD_ARGUMENT', `importController: ${problem}`);
    }
    if (cuts !== undefined && typeof cuts !== 'boolean') {
      throw new FramechartError('BAD_ARGUMENT', `importController: \`cuts\` is ${quote(cuts)}. Pass true or false.`);
    }
    this.#project = project;
    this.#cuts = cuts;
    this.#frameRate = frameRate;
    this.#mapped = new Set(clips instanceof Map ? clips.keys() : Object.keys(clips ?? {}));
  }

  /** Undefined if the guid is no model's. */
  find(guid: string, fileID: string): ModelClip | undefined {
    if (!this.#models.has(guid)) this.#models.set(guid, this.#read(guid));
    const model = this.#models.get(guid);
    if (!model) return undefined;
    const facts = model.meta.clip(fileID);
    // A part of a take can be had in no other way. Its model's whole takes then go by the same names as it does.
    model.playsTakes ??=
      this.#cuts ??
      (typeof model.fbx !== 'string' && !!model.fbx.rate && model.meta.listed.some((each) => isPart(model, each)));
    const cut = model.playsTakes ? this.#cut(model, facts, fileID) : undefined;
    // To give a name for one of Unity's clips is to supply that clip.
    const isSupplied =
      this.#cuts === undefined && (this.#mapped.has(`${guid}:${fileID}`) || this.#mapped.has(facts.name));
    const clip = cut && !isSupplied ? cut : { facts, notes: uncut(model, facts, !!cut || this.#cuts === false) };
    if (model.meta.cutShort) clip.notes.push(`may have lost settings: ${quote(`${model.path}.meta`)} is cut short.`);
    return clip;
  }

  #read(guid: string): Model | undefined {
    const meta = this.#project.readMeta(guid, modelMeta);
    const path = this.#project.pathOf(guid);
    if (!meta || path === undefined) return undefined;
    if (!/\.fbx$/i.test(path)) return { path, meta, fbx: `${quote(path)} is not an FBX.` };
    try {
      const contents = this.#project.contentsOf(path);
      return {
        path,
        meta,
        fbx: contents === undefined ? `${quote(path)} was not given.` : fbxTakes(contents, quote(path)),
      };
    } catch (error) {
      if (!(error instanceof FramechartError)) throw error;
      return { path, meta, fbx: error.message };
    }
  }

  #cut({ path, meta, fbx }: Model, facts: ClipFacts, fileID: string): ModelClip {
    const takes = typeof fbx === 'string' ? undefined : fbx.takes;
    const only = takes?.length === 1 ? takes[0] : undefined;
    // With untouched import settings, the .meta lists nothing, and each take is a clip.
    const named = facts.cut?.take || facts.name;
    const take =
      takes?.find(({ name }) => name === named || (!named && clipId(name) === fileID)) ??
      (facts.cut?.take || (!facts.cut && meta.takes.length > 0) ? undefined : only);
    const own = take?.name ?? named;
    if (!own) return { facts, notes: [] };

    const isAlone = takes ? takes.length <= 1 : meta.takes.length <= 1;
    const loaded = isAlone && isPlaceholderName(own) ? nameFromFile(path.replace(/\.\w+$/, '.fbx')) : own;
    const clip: ModelClip = {
      facts: facts.name ? facts : { ...facts, name: loaded },
      take: { own, loaded },
      notes: [],
    };
    if (takes && !take) {
      const names = takes.map(({ name }) => quote(name)).join(', ') || 'none';
      const cause = names.includes('\uFFFD') ? ` The file is not UTF-8. ${SAVE_AS_UTF8}` : '';
      clip.notes.push(
        `is from the take ${quote(own)}, which ${quote(path)} does not have. Its takes: ${names}.${cause}`,
      );
    }
    if (!facts.cut) return clip;

    const { first, last } = facts.cut;
    const frames = `frames ${first} to ${last} of ${quote(loaded)}`;
    const rate = (typeof fbx === 'string' ? undefined : fbx.rate) ?? this.#frameRate;
    if (rate === undefined) {
      clip.notes.push(
        `should play ${frames}, and plays all of it, since the frame rate is not known: ` +
          `${typeof fbx === 'string' ? fbx : `${quote(path)} names none.`} Pass the FBX as an asset, or give frameRate (--frame-rate).`,
      );
      return clip;
    }
    // The loader gives a take from its first frame to its last, and counts time from the first.
    const [start, stop] = take && take.stop > take.start ? [take.start * rate, take.stop * rate] : [0, Infinity];
    if (!(first <= last && last >= start - 0.5 && first <= stop + 0.5 && last / rate < 1e9)) {
      clip.notes.push(`should play ${frames}, which cannot be cut from it, so it plays all of it.`);
      return clip;
    }
    const timeOf = (frame: number): number => (Math.min(Math.max(frame, start), stop) - start) / rate;
    if (first > start + 0.01 || last < stop - 0.5) clip.range = [timeOf(first), timeOf(last)];
    if (first < start - 0.5)
      clip.notes.push(
        `should play ${frames}, and starts at frame ${Math.round(start)}, as the take has no earlier one.`,
      );
    if (last > stop + 1)
      clip.notes.push(
        `should play ${frames}, and ends at frame ${Math.round(stop)}, as the take does. Check its End in Unity.`,
      );
    return clip;
  }
}

/** Whether a clip is plainly less than a whole take. */
function isPart({ meta, fbx }: Model, { cut }: ClipFacts): boolean {
  if (!cut) return false;
  const { rate, takes = [] } = typeof fbx === 'string' ? ({} as Partial<FbxTakes>) : fbx;
  const take = takes.find(({ name }) => name === cut.take || (!cut.take && takes.length === 1));
  // Takes often start at frame 1.
  return take && rate && take.stop > take.start
    ? cut.first > take.start * rate + 0.5 || cut.last < take.stop * rate - 0.5
    : cut.first > 1 || cut.last < meta.lastFrameOf(cut.take);
}

/** What to say of a part of a take that is not cut here: because the user chose so, or else for want of a frame rate. */
function uncut(model: Model, facts: ClipFacts, isChosen: boolean): string[] {
  const { cut } = facts;
  if (!cut || !isPart(model, facts)) return [];
  const { path, fbx } = model;
  const what = `is frames ${cut.first} to ${cut.last} of the take ${quote(cut.take)}`;
  if (isChosen) return [`${what}. Supply it cut to that, or play the model's own takes with the option cuts (--cuts).`];
  return [
    `${what}, and is not cut, since the frame rate is not known: ${typeof fbx === 'string' ? fbx : `${quote(path)} names none.`} ` +
      'Pass the FBX as an asset, give frameRate (--frame-rate), or supply the clip cut to that.',
  ];
}
