import { type AnimationClip, type Object3D, Quaternion, Vector3 } from 'three';
import type { Graph } from '../../controller/graph.js';
import { Rig } from '../../three/model-output.js';
import { type ClipSet, clipSetOf } from '../pose/clip-set.js';
import { Pose } from '../pose/pose.js';
import { RootMotion, type RootMotionOptions, UP } from '../pose/root-motion.js';
import { Announcer } from './events.js';
import { LayerPlayer } from './layer-player.js';
import { Parameters } from './parameters.js';
import { LayerOutput } from './playing-layer.js';

/** Poses are made and written within one call, so animators that share clips share the room to make them in. */
const workspaces = new WeakMap<ClipSet, { layer: Pose; result: Pose }>();

/** All of one animator's layers, and the order of work in an update. */
export class LayerStack {
  readonly clipSet: ClipSet;
  readonly rig: Rig;
  readonly parameters: Parameters;
  readonly announcer = new Announcer();
  /** One for each layer. */
  readonly outputs: readonly LayerOutput[];
  /** One for each layer that is not synced. */
  readonly players: readonly LayerPlayer[];
  readonly deltaPosition = new Vector3();
  readonly deltaRotation = new Quaternion();
  private readonly rootMotion: RootMotion | undefined;
  private readonly workspace: { layer: Pose; result: Pose };

  constructor(
    readonly graph: Graph,
    model: Object3D,
    clips: readonly AnimationClip[],
    rootMotion: string | RootMotionOptions | undefined,
  ) {
    const clipSet = clipSetOf(graph, clips);
    this.clipSet = clipSet;
    this.rig = new Rig(model, clipSet);
    this.parameters = new Parameters(graph);
    this.rootMotion = rootMotion ? new RootMotion(this.rig, rootMotion, graph.title) : undefined;
    this.workspace = workspaces.get(clipSet) ?? { layer: new Pose(clipSet), result: new Pose(clipSet) };
    workspaces.set(clipSet, this.workspace);
    this.outputs = graph.layers.map(
      (layer) => new LayerOutput(layer, clipSet, this.rig.maskOf(layer, graph.title), this.announcer, this.rootMotion),
    );
    this.players = graph.layers
      .filter((layer) => layer.source === layer.index)
      .map(({ chart, index }) => {
        const synced = this.outputs.filter(({ layer }) => layer.source === index && layer.index !== index);
        const outputs = [this.outputs[index], ...synced];
        return new LayerPlayer(chart, outputs, this.parameters, this.announcer, this.workspace.layer);
      });
    this.writePose();
  }

  /** Everything in an update but calling the listeners. */
  step(deltaTime: number): void {
    const { parameters, players } = this;
    if (this.rootMotion) this.clearTravel();
    parameters.damp(deltaTime);
    // A fade that is interrupted now freezes the pose on screen, so motions take the new values only afterwards.
    for (let i = 0; i < players.length; i++) players[i].begin();
    parameters.pose();
    for (let i = 0; i < players.length; i++) players[i].advance(deltaTime);
    for (let i = 0; i < players.length; i++) players[i].consume();
    parameters.age(deltaTime);
    this.writePose();
    if (this.rootMotion) this.sumTravel(deltaTime);
  }

  /** Lays the layers over the rest pose, in order, and gives the result to the model. */
  writePose(): void {
    const { layer, result } = this.workspace;
    const { outputs, rig } = this;
    result.values.set(rig.rest);
    result.weights.fill(0);
    for (let i = 0; i < outputs.length; i++) {
      const output = outputs[i];
      if (output.weight === 0) continue;
      output.sample(layer);
      result.weight = output.weight;
      result.cover(layer, output.additive);
    }
    rig.write(result);
  }

  /** Forgets the last update's root motion. */
  clearTravel(): void {
    this.deltaPosition.set(0, 0, 0);
    this.deltaRotation.identity();
    for (const output of this.outputs) {
      output.travel.clear();
      output.travelSeconds = 0;
    }
  }

  /** A layer replaces the travel below it to the degree that it replaces the pose. */
  private sumTravel(deltaTime: number): void {
    let turn = 0;
    for (const { travel, travelSeconds, weight } of this.outputs) {
      const kept = deltaTime > 0 ? 1 - weight * Math.min(1, travelSeconds / deltaTime) : 1;
      this.deltaPosition.multiplyScalar(kept).addScaledVector(travel.step, weight);
      turn = turn * kept + travel.turn * weight;
    }
    this.deltaRotation.setFromAxisAngle(UP, turn);
  }
}
