import { Animator, type Controller, type Motion, plantFeet, type SavedAnimator } from 'framechart/three';
import type { AnimationClip } from 'three';
import {
  type Address,
  isSubMachine,
  type Machine,
  membersOf,
  type Path,
  rewrite,
} from '../../controller/edits/index.js';
import type { GameSetup } from '../files/snippet.js';
import type { Character } from '../work/character.js';
import { type Editor, NO_CHARACTER } from '../work/editor.js';
import { type Remark, remarksOn } from '../work/findings.js';
import { bonesOf, type Fitting, refusalOf } from '../work/fitting.js';
import { rootNodeOf } from '../work/measures.js';
import type { Prop } from './held-prop.js';
import { Treadmill } from './treadmill.js';

/**
 * From this many states on, taking up an edit is slow enough to feel, so it waits for a pause of `EDIT_DEBOUNCE`
 * milliseconds.
 */
const MANY_STATES = 150;
const EDIT_DEBOUNCE = 400;

/** What a name in one list is called in another: the same, or the new name that stands in its place. */
function heir(name: string, before: readonly string[], after: readonly string[]): string {
  const other = before.length === after.length ? after[before.indexOf(name)] : undefined;
  return after.includes(name) || other === undefined || before.includes(other) ? name : other;
}

function heirPath([name, ...rest]: Path, before: Machine | undefined, after: Machine | undefined): string[] {
  if (name === undefined) return [];
  const [olds, news] = [before, after].map((machine) => machine?.states ?? []);
  const next = heir(
    name,
    olds.map((each) => each.name),
    news.map((each) => each.name),
  );
  return [
    next,
    ...heirPath(
      rest,
      olds.find((each) => each.name === name),
      news.find((each) => each.name === next),
    ),
  ];
}

/** A save under the names that an edit, or its undoing, has given to parameters, layers and states. */
function renamed(saved: SavedAnimator, before: Controller, after: Controller): SavedAnimator {
  const [olds, news] = [before, after].map(({ parameters }) => Object.keys(parameters ?? {}));
  const [oldLayers, newLayers] = [before, after].map(({ layers }) => layers.map(({ name }) => name));
  return {
    ...saved,
    parameters: saved.parameters.map((parameter) => ({ ...parameter, name: heir(parameter.name, olds, news) })),
    layers: saved.layers.map((layer, at) => {
      const name = heir(layer.name, oldLayers, newLayers);
      const paths = (key: string, value: unknown): unknown =>
        key === 'state' || key === 'after'
          ? heirPath(value as Path, before.layers[at], after.layers[newLayers.indexOf(name)])
          : value;
      return { ...layer, name, playing: layer.playing && JSON.parse(JSON.stringify(layer.playing), paths) };
    }),
  };
}

function windowsOf(controller: Controller): string[] {
  const names = new Set<string>();
  rewrite(controller, {
    motion(motion) {
      for (const { name, until } of motion.events ?? []) if (until !== undefined) names.add(name);
      return motion;
    },
  });
  return [...names];
}

/** Keeps the character playing through every edit. */
export class Player {
  animator: Animator | undefined;
  /** What the Animator says of this controller on this model. */
  warnings: string[] = [];
  /** Why the controller cannot play on the model, for as long as that is so. */
  failure: string | undefined;
  remarks: readonly Remark[] = [];
  paused = false;
  speed = 1;
  lastEvent: string | undefined;
  readonly treadmill = new Treadmill();
  isHumanoid = false;
  /** These two wait for a humanoid, if the model is none. */
  plantsFeet = false;
  prop: Prop | undefined;
  readonly #feet = plantFeet();
  #planted: Animator | undefined;
  #rootNode: string | undefined;
  #windows: string[] = [];
  #deltaTime = 0;
  /** One clip, held at one moment on the character's double. */
  audition: { animator: Animator; clip: AnimationClip; mirror: boolean | undefined } | undefined;
  /** The nodes of a mask, by name, while the picture is to show them. */
  masked: ReadonlySet<string> | undefined;
  /** While the bone map is open, the picture shows the joints and the chosen row's. With a row, a click on one goes to `pick`. */
  picking: { joint?: string | null; pick?(joint: string): void } | undefined;
  /** The joint that a click in the picture would pick. */
  pointed: string | undefined;
  #shown: { fitting: Fitting; character: Character; path: string } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #watchers = new Set<() => void>();
  readonly #stop: () => void;

  constructor(private readonly editor: Editor) {
    this.#stop = editor.subscribe(() => this.#schedule());
    this.#sync();
  }

  /** Calls `watcher` after every frame. */
  readonly watch = (watcher: () => void): (() => void) => {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  /** What a game must add to the controller, to get what the preview shows. */
  get setup(): GameSetup {
    const { isHumanoid, plantsFeet, prop } = this;
    return { rootNode: this.#rootNode, ...(isHumanoid && { plantsFeet, hand: prop?.hand }) };
  }

  /** The names of the windows that are open now. */
  get openWindows(): string[] {
    return this.audition ? [] : this.#windows.filter((name) => this.animator?.during(name));
  }

  frame(deltaTime: number): void {
    this.#update(this.paused ? 0 : deltaTime * this.speed);
    this.#tell();
  }

  /** Plays one frame of a thirtieth of a second. */
  step(): void {
    this.act(() => this.#update(1 / 30));
  }

  /** Makes a call on the animator, once it has taken up the latest edit, and goes back to showing it. */
  act(call: (animator: Animator) => void): void {
    this.#sync();
    this.endAudition();
    this.#inGame(call);
    this.#tell();
  }

  /** Fades to a state, and starts it afresh. */
  play({ layer, path }: Address): void {
    this.act((animator) => animator.crossFade(path, 0.2, { layer, time: 0 }));
  }

  /** A parameter's value, with a bool or a trigger as 0 or 1. */
  valueOf(name: string): number {
    const { animator } = this;
    const type = animator?.controller.parameters?.[name]?.type;
    if (!animator || !type) return 0;
    return Number(
      animator[({ float: 'getFloat', int: 'getInteger', bool: 'getBool', trigger: 'getTrigger' } as const)[type]](name),
    );
  }

  set(name: string, value: number, damping?: number): void {
    this.act((animator) => {
      const type = animator.controller.parameters?.[name]?.type;
      if (type === 'float') animator.setFloat(name, value, damping);
      if (type === 'int') animator.setInteger(name, Math.round(value));
      if (type === 'bool') animator.setBool(name, value !== 0);
      if (type === 'trigger') animator[value ? 'setTrigger' : 'resetTrigger'](name);
    });
  }

  /** Starts again from the default states and values. */
  restart(): void {
    this.#shown = undefined;
    this.#sync();
  }

  /** Shows a clip at a time in seconds, in place of the controller. */
  scrub(clip: AnimationClip, seconds: number, { mirror }: Pick<Motion, 'mirror'> = {}): void {
    const { double } = this.editor.character;
    if (!double) return;
    if (this.audition?.clip !== clip || this.audition.mirror !== mirror) {
      this.endAudition();
      const state = { name: 'clip', clip: clip.name, loop: false, timeParameter: 'time' };
      const make = (mirrored: boolean): Animator =>
        new Animator<Controller>(
          double,
          [clip],
          {
            version: 1,
            parameters: { time: { type: 'float' } },
            layers: [{ name: 'Clip', states: [{ ...state, mirror: mirrored }] }],
          },
          { onWarning: () => {} },
        );
      // Only a humanoid can be mirrored, and the live animator has said so already.
      this.audition = { animator: make(!!mirror && typeof bonesOf(double) !== 'string'), clip, mirror };
    }
    this.audition.animator.setFloat('time', clip.duration > 0 ? seconds / clip.duration : 0);
    this.audition.animator.update(0);
    this.#tell();
  }

  endAudition(): void {
    this.audition?.animator.dispose();
    this.audition = undefined;
  }

  /** Puts the model back in its rest pose. */
  dispose(): void {
    clearTimeout(this.#timer);
    this.#stop();
    this.endAudition();
    this.animator?.dispose();
  }

  #inGame(call: (animator: Animator) => void): void {
    const { animator } = this;
    if (animator && this.#shown) this.treadmill.run(this.#shown.character.model, () => call(animator));
  }

  #update(deltaTime: number): void {
    this.#inGame((animator) => {
      const planted = this.setup.plantsFeet ? animator : undefined;
      if (planted !== this.#planted) {
        this.#planted?.removeConstraint(this.#feet);
        planted?.addConstraint(this.#feet);
        this.#planted = planted;
      }
      this.#deltaTime = deltaTime;
      animator.update(deltaTime);
      this.#deltaTime = 0;
    });
  }

  #tell(): void {
    for (const watcher of this.#watchers) watcher();
  }

  #schedule(): void {
    const { fitting, character, sheet } = this.editor;
    const shown = this.#shown;
    if (fitting === shown?.fitting) return;
    clearTimeout(this.#timer);
    const count = fitting.controller.layers
      .flatMap((layer) => membersOf(layer))
      .filter(({ member }) => !isSubMachine(member)).length;
    if (count < MANY_STATES || character !== shown?.character || sheet.path !== shown.path) this.#sync();
    else this.#timer = setTimeout(() => this.#sync(), EDIT_DEBOUNCE);
  }

  #sync(): void {
    const { fitting, character, sheet } = this.editor;
    const shown = this.#shown;
    if (fitting === shown?.fitting) return;
    this.#shown = { fitting, character, path: sheet.path };
    const { controller, played } = fitting;
    if (controller !== shown?.fitting.controller) this.remarks = remarksOn(controller);
    const before = this.animator?.controller;
    // Another model or controller starts afresh. Saving under a name changes the path and not the controller.
    const goesOn =
      shown?.character.name === character.name &&
      (shown.path === sheet.path || shown.fitting.controller === controller);
    const saved = goesOn && before ? renamed(this.animator?.save() as SavedAnimator, before, controller) : undefined;
    this.warnings = [];
    this.failure = undefined;
    if (character !== shown?.character) this.isHumanoid = typeof bonesOf(character.model) !== 'string';
    try {
      const rootNode = rootNodeOf(character.model, fitting);
      const fits = goesOn && character === shown.character && rootNode === this.#rootNode;
      this.treadmill.run(character.model, () => {
        if (this.animator && fits) this.animator.replace(controller, played);
        else this.#start(character, fitting, rootNode);
        this.#windows = windowsOf(controller);
        if (saved && before) this.#carry(saved, before, controller);
      });
    } catch (error) {
      if (character !== NO_CHARACTER) this.failure = `The preview cannot play this controller. ${refusalOf(error)}`;
    }
    this.editor.changed();
  }

  #start({ model }: Character, { controller, played }: Fitting, rootMotion: string | undefined): void {
    // An Animator takes the pose that it finds as the model's rest, so the old one must let go first.
    this.endAudition();
    this.animator?.dispose();
    this.animator = undefined;
    this.lastEvent = undefined;
    // That a removed state is gone is no news to the user who removed it.
    const onWarning = (text: string): unknown =>
      / is gone, /.test(text) || this.warnings.push(text.replace(/^Animator( ".*?")?: /, ''));
    const onMove = (): void => this.animator && this.treadmill.move(this.animator, model, this.#deltaTime);
    this.#rootNode = rootMotion;
    this.animator = new Animator<Controller>(model, played, controller, { rootMotion, onMove, onWarning });
    this.animator.addEventListener('event', ({ name, state }) => {
      this.lastEvent = `event ${name}, from ${state}`;
    });
  }

  /** Goes on from a save, and shows a weight or a default that has just been edited. */
  #carry(saved: SavedAnimator, before: Controller, after: Controller): void {
    const animator = this.animator as Animator;
    try {
      animator.restore(saved);
    } catch {
      // The edit did more than rename, and `replace` has kept all that could be kept.
    }
    after.layers.forEach(({ name, weight }, at) => {
      if (before.layers.find((layer) => layer.name === name)?.weight !== weight)
        animator.setLayerWeight(at, weight ?? 1);
    });
    for (const [name, { type, default: start }] of Object.entries(after.parameters ?? {})) {
      const old = before.parameters?.[name];
      if (old?.type === type && old.default !== start) this.set(name, Number(start ?? 0), 0);
    }
  }
}
