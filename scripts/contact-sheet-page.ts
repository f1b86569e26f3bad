import {
  type AnimationClip,
  AnimationMixer,
  CircleGeometry,
  Color,
  LoopOnce,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
} from 'three';
import {
  blowTimes,
  createKnight,
  jumpTimes,
  type Knight,
  type KnightLook,
  knightClips,
} from '../src/demo/knight/index.js';
import { createStage, type Stage } from '../src/demo/scene/index.js';

/** What goes on a contact sheet. */
export interface SheetOptions {
  /** The clips' names; all of them, under a line-up of the three looks, if left out. */
  clips?: string[];
  look: KnightLook;
  /** Degrees round the knight from his front, towards his sword arm, to the camera. Each clip has its own default. */
  bearing?: number;
  /** The width of one picture, in pixels. */
  cell: number;
  /** Strips side by side. */
  columns: number;
  /** Pictures in a strip. */
  frames: number;
}

const BACKDROP = '#39465f';
const GUTTER = 16;
const SPACING = 2.35;
const BEARINGS: Record<string, number> = { Scream: 12, Attack1: 48, Skill: 50, Telegraph: 35 };

/** For a strip of five: the moments that tell each action best, as shares of the clip. */
const KEY_MOMENTS: Record<string, number[]> = {
  Jump: [0.07, 0.22, 0.45, 0.66, 0.88],
  Scream: [0.08, 0.19, 0.32, 0.62, 0.9],
  Attack1: [0.1, 0.24, 0.33, blowTimes.Attack1, 0.54],
  Attack2: [0.12, 0.27, 0.38, blowTimes.Attack2, 0.56],
  Skill: [0.2, 0.36, blowTimes.Skill, 0.6, 0.79],
  Hit: [0, 0.15, 0.33, 0.62, 0.85],
  Die: [0.09, 0.28, 0.5, 0.66, 1],
  Telegraph: [0, 0.14, 0.3, 0.5, 1],
};

/** Draws the sheet in the browser, and returns it as a PNG data URL. */
export function drawSheet({ clips: names, look, bearing, cell, columns, frames }: SheetOptions): string {
  const clips = knightClips.filter((clip) => names?.includes(clip.name) ?? true);
  const rowHeight = Math.round(cell * 1.12);
  const top = names ? 0 : cell * 2.6;
  const sheet = document.createElement('canvas');
  sheet.width = columns * (frames * cell + GUTTER) + GUTTER;
  sheet.height = top + Math.ceil(clips.length / columns) * rowHeight + GUTTER;
  const pen = sheet.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = BACKDROP;
  pen.fillRect(0, 0, sheet.width, sheet.height);

  const frame = document.body.appendChild(document.createElement('div'));
  const stage = createStage(frame, { shadowReach: 12, haze: false });
  if (!stage) throw new Error('The contact sheet needs WebGL.');
  stage.scene.background = new Color(BACKDROP);
  stage.camera.fov = 18;
  const shoot = (x: number, y: number, width: number, height: number): void => {
    frame.style.cssText = `position:relative;width:${width * 2}px;height:${height * 2}px`;
    stage.render();
    pen.drawImage(stage.renderer.domElement, x, y, width, height);
  };

  if (!names) lineUp(stage, () => shoot(0, 0, sheet.width, top));

  const knights = Array.from({ length: frames }, () => createKnight(look));
  const { size } = knights[0];
  const places = knights.map((_, shot) => (shot - (frames - 1) / 2) * SPACING * size);
  stage.scene.add(...knights, ...places.map((x) => plinth(x, 0.85 * size)));
  // A long lens, so that every knight of a strip is seen from the same side.
  stage.camera.fov = 3.9;
  stage.camera.near = 10;
  stage.camera.position.set(0, 11, 40).multiplyScalar(size);
  stage.camera.lookAt(0, 1.1 * size, 0);
  stage.camera.updateProjectionMatrix();
  clips.forEach((clip, index) => {
    const x = GUTTER + (index % columns) * (frames * cell + GUTTER);
    const y = top + Math.floor(index / columns) * rowHeight;
    knights.forEach((knight, shot) => {
      // Idle and Defend barely move, so their strips walk round him instead.
      const turntable = clip.name === 'Idle' || clip.name === 'Defend' ? 10 + (shot * 360) / frames : undefined;
      knight.rotation.y = MathUtils.degToRad(bearing ?? turntable ?? BEARINGS[clip.name] ?? 68);
      knight.position.set(places[shot], 0, 0);
      pose(knight, clip, (frames === 5 ? KEY_MOMENTS[clip.name]?.[shot] : undefined) ?? shot / frames);
      // Keeps a lunge or a fall over its plinth.
      knight.translateZ(-1.6 * size * Math.max(0, knight.bones.hips.position.z));
    });
    shoot(x, y, frames * cell, rowHeight);
    pen.fillStyle = '#4f5e7b';
    pen.fillRect(x, y, frames * cell, 1);
    pen.fillStyle = '#e8edf5';
    pen.font = 'bold 14px sans-serif';
    pen.fillText(clip.name, x, y + 18);
  });
  return sheet.toDataURL('image/png');
}

function plinth(x: number, radius = 0.85): Mesh {
  const disc = new Mesh(
    new CircleGeometry(radius, 40).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: 0x66779a }),
  );
  disc.receiveShadow = true;
  disc.position.x = x;
  return disc;
}

function lineUp(stage: Stage, shoot: () => void): void {
  const cast: [KnightLook, string, number, number, number][] = [
    ['enemy', 'Telegraph', 1, -4.9, 0.9],
    ['enemy', 'Idle', 0, -2.5, 0.45],
    ['hero', 'Idle', 0, -0.1, 0.15],
    ['hero', 'Scream', 0.62, 2.3, -0.1],
    ['brute', 'Idle', 0, 4.9, -0.5],
  ];
  const objects = cast.flatMap(([look, name, share, x, yaw]) => {
    const knight = createKnight(look);
    pose(knight, knightClips.find((clip) => clip.name === name) as AnimationClip, share);
    knight.position.x = x;
    knight.rotation.y = yaw;
    return [knight, plinth(x, 0.85 * knight.size)];
  });
  stage.scene.add(...objects);
  stage.camera.position.set(0, 3.2, 11.2);
  stage.camera.lookAt(0, 1.3, 0);
  shoot();
  stage.scene.remove(...objects);
}

function pose(knight: Knight, clip: AnimationClip, share: number): void {
  const mixer = new AnimationMixer(knight);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  action.clampWhenFinished = true;
  mixer.update(share * clip.duration);
  // The game lifts a jumping knight; here a parabola stands in for it.
  const flight = MathUtils.inverseLerp(jumpTimes.takeOff, jumpTimes.landing, share);
  knight.position.y = clip.name === 'Jump' ? Math.max(0, 1.2 * flight * (1 - flight)) : 0;
}
