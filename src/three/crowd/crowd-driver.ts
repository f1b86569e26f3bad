import type { AnimationClip, Camera, Group, Object3D, Raycaster } from 'three';
import type { Controller } from '../../controller/controller.js';
import type { Names } from '../../controller/names.js';
import { graphOf } from '../../controller/parse-controller.js';
import { badDeltaTime, FramechartError, isDeltaTime, quote, reentrantCall } from '../../runtime/errors.js';
import { checkClips, controllerFor } from '../clip-choice.js';
import { DrawList } from './draw-list.js';
import { Level } from './level.js';
import type { AnimatorCrowdMember } from './member.js';
import { MemberPool } from './member-pool.js';
import { type AnimatorCrowdOptions, RULES, settingsOf } from './options.js';
import type { CrowdTables, Painter } from './painter.js';
import { type CrowdHit, Picker } from './picker.js';
import { SharedModel } from './shared-model.js';

/** The insides of an `AnimatorCrowd`. `CrowdBase` has the same calls, and says what each does. */
export class CrowdDriver<N extends Names = Names> {
  readonly object: Group;
  readonly controller: Controller;
  readonly capacity: number;
  private readonly title: string = 'AnimatorCrowd';
  private readonly shared: SharedModel;
  private readonly pool: MemberPool;
  private readonly list: DrawList;
  private readonly levels: readonly Level[];
  private readonly painter: Painter;
  private readonly warn: (problem: string) => void;
  private picker: Picker | undefined = undefined;
  private status: 'idle' | 'updating' | 'disposed' = 'idle';
  /** The texture size of the renderer that last drew it. */
  private limit = Infinity;
  /** Why that renderer could not draw it, if it could not, and the error that `update` has yet to throw for that. */
  private drawProblem: string | undefined = undefined;
  private pendingError: FramechartError | undefined = undefined;

  constructor(
    model: Object3D,
    clips: readonly AnimationClip[],
    given: unknown,
    options: AnimatorCrowdOptions,
    paint: new (tables: CrowdTables, title: string) => Painter,
  ) {
    const warnings: string[] = [];
    const note = (problem: string): number => warnings.push(problem);
    if (!model?.isObject3D) throw this.fault(`the model is ${quote(model)}. Pass an Object3D, such as gltf.scene.`);
    if (Object.keys(RULES).some((name) => name in Object(given))) {
      throw this.fault(
        'its options stand where the controller goes. Write new AnimatorCrowd(model, clips, undefined, options).',
      );
    }
    const settings = settingsOf(options, this.title);
    checkClips(this.title, clips);
    this.controller = (given === undefined ? controllerFor(clips) : given) as Controller;
    const graph = graphOf(this.controller);
    this.title = graph.title.replace('Controller', this.title);
    this.capacity = settings.capacity;
    this.shared = new SharedModel(model, clips, graph, settings, this.title, note);
    this.object = this.shared.object;
    this.pool = new MemberPool(this.shared, this.title);
    this.list = new DrawList(this.shared, this.pool, settings.shadowReach);
    this.painter = new paint(this.list, this.title);
    this.levels = this.shared.levels.map((batches, i) => {
      const distance = settings.levels[i - 1]?.distance ?? 0;
      const level = new Level(batches, distance ** 2, this.capacity, (renderer) => this.prepare(renderer));
      for (const [j, mesh] of level.meshes.entries()) {
        this.painter.dress(mesh, batches[j].material);
        this.object.add(mesh);
      }
      return level;
    });
    const { onWarning = console.warn } = options;
    this.warn = (problem) => onWarning(`${this.title}: ${problem}`);
    for (const problem of warnings) this.warn(problem);
  }

  get size(): number {
    return this.pool.size;
  }

  add(): AnimatorCrowdMember<N> {
    if (this.status === 'disposed') throw this.fault('it has been disposed of. Make a new one.');
    const problem =
      this.size === this.capacity
        ? `it is full, at its capacity of ${this.capacity}. Remove a member, or make the crowd with a greater capacity.`
        : this.shared.sizeProblem(this.size + 1, this.limit);
    if (problem) throw new FramechartError('LIMIT_EXCEEDED', `${this.title}: ${problem}`);
    return this.pool.add() as AnimatorCrowdMember<N>;
  }

  remove(member: AnimatorCrowdMember<N>): void {
    this.pool.remove(member);
  }

  update(deltaTime: number, camera: Camera | undefined): void {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.title, deltaTime);
    if (camera !== undefined && !camera?.isCamera)
      throw this.fault(`the camera is ${quote(camera)}. Pass a Camera, or nothing.`);
    if (this.status === 'updating') throw reentrantCall(this.title, 'update');
    if (this.status === 'disposed') return;
    const { pendingError, pool, list } = this;
    this.pendingError = undefined;
    if (pendingError) throw pendingError;
    this.status = 'updating';
    try {
      pool.deltaTime = deltaTime;
      pool.advance();
      pool.callListeners();
    } finally {
      // A listener may have disposed of it.
      if (this.status === 'updating') {
        this.status = 'idle';
        list.view.update(camera, this.object);
        list.write(this.levels);
      }
    }
  }

  raycast(raycaster: Raycaster): CrowdHit<N>[] {
    if (!raycaster?.ray) throw this.fault(`the raycaster is ${quote(raycaster)}. Pass a Raycaster.`);
    const hits: CrowdHit[] = [];
    this.picker ??= new Picker(this.shared);
    this.picker.cast(raycaster, this.pool.members, hits);
    return hits.sort((a, b) => a.distance - b.distance) as CrowdHit<N>[];
  }

  dispose(): void {
    if (this.status === 'disposed') return;
    this.status = 'disposed';
    for (const member of this.pool.members) if (member) this.pool.remove(member);
    this.object.removeFromParent().clear();
    for (const { meshes } of this.levels) for (const { geometry } of meshes) geometry.dispose();
    for (const { texture } of [this.list.baked, this.list.records, this.list.plays]) texture.dispose();
    this.painter.dispose();
  }

  /** Poses the members for a renderer that is about to draw them. An error thrown from here would leave it half way. */
  private prepare(renderer: object): boolean {
    const { shared, list } = this;
    const limit = this.painter.limitOf(renderer);
    let drawProblem = limit;
    if (typeof limit === 'number') {
      this.limit = limit;
      drawProblem =
        shared.clipSizeProblem(shared.baked.plan.texels, limit) ??
        shared.sizeProblem(list.count, limit) ??
        (list.plays.side > limit ? `what its members play does not fit the texture size of ${limit}. Remove some.` : 0);
    }
    if (typeof drawProblem !== 'string') {
      this.drawProblem = undefined;
      this.painter.pose(renderer);
      return true;
    }
    if (this.drawProblem === undefined) {
      const problem = `it cannot be drawn: ${drawProblem}`;
      this.drawProblem = drawProblem;
      this.pendingError = new FramechartError(
        drawProblem === limit ? 'BAD_ARGUMENT' : 'LIMIT_EXCEEDED',
        `${this.title}: ${problem}`,
      );
      this.warn(problem);
    }
    return false;
  }

  private fault(problem: string): FramechartError {
    return new FramechartError('BAD_ARGUMENT', `${this.title}: ${problem}`);
  }
}
