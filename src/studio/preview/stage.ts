import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  type Material,
  Mesh,
  PerspectiveCamera,
  Scene,
  SkinnedMesh,
  Vector3,
  WebGLRenderer,
} from 'three';

/** How a stage is set up. */
export interface StageOptions {
  /** Whether the sun casts shadows. Default true. */
  shadows?: boolean;
  /** Half the width, in metres, of the patch around `focus` that has shadows. Default 20. */
  shadowReach?: number;
  /** Where the haze starts and where it hides everything, in metres from the camera. Default 30 to 85. */
  haze?: readonly [near: number, far: number] | false;
  /** What the canvas shows, for screen readers. */
  label?: string;
}

/** A lit scene on a canvas that fills its container. */
export interface Stage {
  readonly renderer: WebGLRenderer;
  readonly scene: Scene;
  readonly camera: PerspectiveCamera;
  /** Centres the shadowed patch on a point of the ground. */
  focus(point: Vector3): void;
  /** Draws one picture, first following any change in the container's size. */
  render(): void;
  /** Removes the canvas, and frees the context and all that is in the scene. */
  dispose(): void;
}

const SKY = 0xbfdcec;
const TO_SUN = new Vector3(-0.55, 0.9, 0.5).normalize();
const SUN_DISTANCE = 45;
const SHADOW_TEXELS = 2048;

/**
 * Puts a stage in `container`, which must get its size from its own style, not from its content.
 * Without WebGL it writes a plain message there instead, and returns null.
 */
export function createStage(container: HTMLElement, options: StageOptions = {}): Stage | null {
  const { shadows = true, shadowReach = 20, haze = [30, 85], label = '3D view' } = options;
  const canvas = document.createElement('canvas');
  // Asked for here because three.js logs an error when it cannot get a context itself.
  const context = canvas.getContext('webgl2', { antialias: true, alpha: false });
  if (!context) {
    container.append(noWebGlMessage());
    return null;
  }
  canvas.style.cssText = 'position:absolute;inset:0;width:100%;height:100%';
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', label);
  if (getComputedStyle(container).position === 'static') container.style.position = 'relative';
  container.prepend(canvas);

  const renderer = new WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = shadows;
  const scene = new Scene();
  scene.background = new Color(SKY);
  if (haze) scene.fog = new Fog(SKY, ...haze);
  const sun = createSun(shadowReach);
  scene.add(new HemisphereLight(0xd4e3ff, 0xa8957f, 1.8), sun, sun.target);
  const camera = new PerspectiveCamera(40, 1, 0.3, 300);
  camera.position.set(0, 7, 10);
  camera.lookAt(0, 1, 0);

  let width = 0;
  let height = 0;
  const resize = (): void => {
    const ratio = Math.min(devicePixelRatio, 2);
    const { clientWidth, clientHeight } = container;
    if (clientWidth === width && clientHeight === height && ratio === renderer.getPixelRatio()) return;
    width = clientWidth;
    height = clientHeight;
    renderer.setDrawingBufferSize(Math.max(width, 1), Math.max(height, 1), ratio);
    camera.aspect = Math.max(width, 1) / Math.max(height, 1);
    camera.updateProjectionMatrix();
  };
  resize();

  const across = new Vector3(0, 1, 0).cross(TO_SUN).normalize();
  const sunAxes = [across, TO_SUN.clone().cross(across)];
  const texel = (2 * shadowReach) / SHADOW_TEXELS;
  const focus = (point: Vector3): void => {
    const centre = sun.target.position.copy(point);
    // Moving by whole texels keeps the edges of still shadows from crawling.
    for (const axis of sunAxes) centre.addScaledVector(axis, -(centre.dot(axis) % texel));
    sun.position.copy(centre).addScaledVector(TO_SUN, SUN_DISTANCE);
  };
  focus(new Vector3());

  return {
    renderer,
    scene,
    camera,
    focus,
    render(): void {
      resize();
      renderer.render(scene, camera);
    },
    dispose(): void {
      disposeMeshes(scene);
      sun.dispose();
      renderer.dispose();
      // Browsers allow few live contexts, and do not free one until it is collected.
      if (!context.isContextLost()) renderer.forceContextLoss();
      canvas.remove();
    },
  };
}

function createSun(reach: number): DirectionalLight {
  const sun = new DirectionalLight(0xfff0d6, 2.45);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
  sun.shadow.normalBias = reach / 600;
  sun.shadow.bias = -0.0003;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 2 * SUN_DISTANCE });
  return sun;
}

function disposeMeshes(scene: Scene): void {
  scene.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    object.geometry.dispose();
    for (const material of [object.material as Material | Material[]].flat()) material.dispose();
    if (object instanceof SkinnedMesh) object.skeleton.dispose();
  });
}

function noWebGlMessage(): HTMLElement {
  const message = document.createElement('p');
  message.dataset.testid = 'no-webgl';
  message.setAttribute('role', 'alert');
  message.style.cssText = 'margin:auto;padding:20vh 2rem 2rem;max-width:34rem;text-align:center';
  message.textContent =
    'This view needs WebGL 2, and this browser does not offer it. ' +
    'Turn on hardware acceleration in its settings, or try another browser.';
  return message;
}
