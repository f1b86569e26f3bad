import {
  BufferGeometry,
  Camera,
  DoubleSide,
  GLSL3,
  type IUniform,
  Material,
  Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  NoBlending,
  RawShaderMaterial,
  RGBADepthPacking,
  type Scene,
  type ShaderMaterial,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import { addSkinning, CHAIN, FULL_SCREEN, MIX, SKINNING_LINE } from './glsl.js';
import { type CrowdTables, heirOf, type Painter, ROWS } from './painter.js';
import { fitTarget, NUMBERS } from './pose-target.js';

/** Draws a crowd with WebGLRenderer. */
export class WebGLPainter implements Painter {
  private readonly mixed = new WebGLRenderTarget(1, 1, NUMBERS);
  private readonly matrices = new WebGLRenderTarget(1, 1, NUMBERS);
  private readonly skinUniforms: Record<'crowdRecords' | 'crowdMatrices' | 'crowdJointCount', IUniform>;
  private readonly stepUniforms: Record<'baked' | 'plays' | 'mixed' | 'poseSize' | 'count' | 'width', IUniform>;
  private readonly mix: RawShaderMaterial;
  private readonly chain: RawShaderMaterial;
  private readonly fullScreen = new Mesh(new BufferGeometry());
  private readonly camera = new Camera();
  private readonly viewport = new Vector4();
  private readonly materials: Material[] = [];
  /** The version that each context has posed. A renderer makes its `properties` anew when its context is restored. */
  private readonly posed = new WeakMap<object, number>();

  constructor(
    private readonly tables: CrowdTables,
    private readonly title: string,
  ) {
    this.skinUniforms = {
      crowdRecords: { value: null },
      crowdMatrices: { value: this.matrices.texture },
      crowdJointCount: { value: tables.jointCount },
    };
    this.stepUniforms = {
      baked: { value: tables.baked.texture },
      plays: { value: null },
      mixed: { value: this.mixed.texture },
      poseSize: { value: tables.poseSize },
      count: { value: 0 },
      width: { value: 1 },
    };
    this.mix = this.step(MIX);
    this.chain = this.step(CHAIN);
    this.fullScreen.geometry.setDrawRange(0, 3);
  }

  dress(mesh: Mesh, source: Material): void {
    const { vertexShader = SKINNING_LINE } = source as ShaderMaterial;
    if (!vertexShader.includes(SKINNING_LINE) || 'isNodeMaterial' in source) {
      const problem =
        'isNodeMaterial' in source
          ? 'is a node material. Import AnimatorCrowd from "framechart/webgpu"'
          : `has a vertex shader that a crowd cannot move. Build it on three.js's chunks, with ${SKINNING_LINE}`;
      throw new FramechartError(
        'BAD_ARGUMENT',
        `${this.title}: the material ${quote(source.name || source.type)} of ${quote(mesh.name)} ${problem}.`,
      );
    }
    mesh.material = this.skinned(source);
    // The renderer gives a shadow's material the source's maps, and does not tell it when they come or go.
    mesh.customDepthMaterial = this.skinned(
      mesh.customDepthMaterial ?? new MeshDepthMaterial({ depthPacking: RGBADepthPacking }),
      source,
    );
    mesh.customDistanceMaterial = this.skinned(mesh.customDistanceMaterial ?? new MeshDistanceMaterial(), source);
  }

  limitOf(renderer: WebGLRenderer): number | string {
    if ('isWebGPURenderer' in renderer) {
      return 'this renderer is not a WebGLRenderer. For WebGPURenderer, import AnimatorCrowd from "framechart/webgpu".';
    }
    if (renderer.extensions.has('EXT_color_buffer_float')) return renderer.capabilities.maxTextureSize;
    return 'this GPU cannot draw into float textures (EXT_color_buffer_float). Give each character an Animator there.';
  }

  pose(renderer: WebGLRenderer): void {
    const { records, plays, count, version, poseSize, jointCount } = this.tables;
    if (this.posed.get(renderer.properties) === version) return;
    // Shadow atlases and array cameras set a viewport that the renderer keeps no note of.
    const gl = renderer.getContext();
    const viewport: Int32Array | null = gl.getParameter(gl.VIEWPORT);
    // A lost context has none, and the renderer hears of the loss only after this frame.
    if (!viewport) return;
    this.posed.set(renderer.properties, version);
    this.skinUniforms.crowdRecords.value = records.texture;
    this.stepUniforms.plays.value = plays.texture;
    this.stepUniforms.count.value = count;
    const target = renderer.getRenderTarget();
    const face = renderer.getActiveCubeFace();
    const level = renderer.getActiveMipmapLevel();
    this.run(renderer, this.mix, this.mixed, count * poseSize);
    this.run(renderer, this.chain, this.matrices, count * jointCount * ROWS);
    renderer.setRenderTarget(target, face, level);
    renderer.state.viewport(this.viewport.fromArray(viewport));
  }

  dispose(): void {
    for (const each of [...this.materials, this.mixed, this.matrices, this.fullScreen.geometry]) each.dispose();
  }

  /** A `render` within a render would reset the outer one's counts, clipping and shadows. This only draws. */
  private run(renderer: WebGLRenderer, step: RawShaderMaterial, target: WebGLRenderTarget, texels: number): void {
    fitTarget(target, texels);
    this.stepUniforms.width.value = target.width;
    renderer.setRenderTarget(target);
    renderer.renderBufferDirect(
      this.camera,
      null as unknown as Scene,
      this.fullScreen.geometry,
      step,
      this.fullScreen,
      null as never,
    );
  }

  private step(fragmentShader: string): RawShaderMaterial {
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: FULL_SCREEN,
      fragmentShader,
      uniforms: { ...this.skinUniforms, ...this.stepUniforms },
      blending: NoBlending,
      side: DoubleSide,
      depthTest: false,
    });
    this.materials.push(material);
    return material;
  }

  private skinned(source: Material, alsoFollows?: Material): Material {
    const material = heirOf(source, new Material(), alsoFollows);
    material.onBeforeCompile = (shader, renderer): void => {
      source.onBeforeCompile.call(material, shader, renderer);
      addSkinning(shader);
      // A ShaderMaterial's `uniforms` are the source's own, and two crowds may share it.
      shader.uniforms = { ...shader.uniforms, ...this.skinUniforms };
    };
    material.customProgramCacheKey = (): string => `crowd ${source.customProgramCacheKey()}`;
    this.materials.push(material);
    return material;
  }
}
