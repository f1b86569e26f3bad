import { diffuseColor, uniform, varying } from 'three/tsl';
import {
  Material,
  type Mesh,
  NoBlending,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  QuadMesh,
  RendererUtils,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import { FramechartError, quote } from '../runtime/errors.js';
import { type CrowdTables, heirOf, type Painter, ROWS } from '../three/crowd/painter.js';
import { fitTarget, NUMBERS } from '../three/crowd/pose-target.js';
import { chainStep, mixStep, type StepInputs, skinStep, TableNode, tintStep } from './steps.js';

/** What a WebGPURenderer's two backends have of their own. */
interface Backend {
  readonly device?: { readonly limits: { readonly maxTextureDimension2D: number } };
  readonly gl?: WebGL2RenderingContext;
}

function quadOf(step: Node<'vec4'>): QuadMesh {
  const settings = { fragmentNode: step, blending: NoBlending, depthTest: false, depthWrite: false, fog: false };
  return new QuadMesh(Object.assign(new NodeMaterial(), settings));
}

/** Draws a crowd with WebGPURenderer, on either of its backends. */
export class NodePainter implements Painter {
  private readonly mixed = new RenderTarget(1, 1, NUMBERS);
  private readonly matrices = new RenderTarget(1, 1, NUMBERS);
  private readonly count = uniform(0, 'int');
  private readonly inputs: StepInputs;
  private readonly mix: QuadMesh;
  private readonly chain: QuadMesh;
  private readonly materials: Material[];
  private readonly state = {} as RendererUtils.RendererState;
  /** By renderer, the version that it has posed, and its texture size. After a lost device, a game makes a new renderer. */
  private readonly posed = new WeakMap<object, number>();
  private readonly limits = new WeakMap<object, number>();

  constructor(
    private readonly tables: CrowdTables,
    private readonly title: string,
  ) {
    const { baked, records, plays, poseSize, jointCount } = tables;
    this.inputs = {
      baked: new TableNode(baked.texture),
      records: new TableNode(records.texture),
      plays: new TableNode(plays.texture),
      mixed: new TableNode(this.mixed.texture),
      matrices: new TableNode(this.matrices.texture),
      count: this.count,
      poseSize,
      jointCount,
    };
    this.mix = quadOf(mixStep(this.inputs));
    this.chain = quadOf(chainStep(this.inputs));
    this.materials = [this.mix.material, this.chain.material] as Material[];
  }

  dress(mesh: Mesh, source: Material): void {
    if ('isShaderMaterial' in source) {
      const problem = `the material ${quote(source.name || source.type)} of ${quote(mesh.name)} is written in GLSL`;
      throw new FramechartError(
        'BAD_ARGUMENT',
        `${this.title}: ${problem}. Import AnimatorCrowd from "framechart/three".`,
      );
    }
    // The renderer makes a node material of any other by copying all that it has, so these reach both kinds.
    const material = heirOf(source as NodeMaterial, new Material());
    const { positionNode, castShadowPositionNode } = source as NodeMaterial;
    const tint = varying(tintStep(this.inputs));
    material.positionNode = skinStep(this.inputs, positionNode as Node<'vec3'>);
    if (castShadowPositionNode)
      material.castShadowPositionNode = skinStep(this.inputs, castShadowPositionNode as Node<'vec3'>);
    material.setupDiffuseColor = function (this: NodeMaterial, builder: NodeBuilder): void {
      Object.getPrototypeOf(this).setupDiffuseColor.call(this, builder);
      diffuseColor.rgb.mulAssign(tint);
    };
    // The renderer tells materials apart by their own properties, and this one has few.
    material.customProgramCacheKey = (): string => `crowd ${material.uuid} ${source.version}`;
    mesh.material = material;
    this.materials.push(material);
  }

  limitOf(renderer: WebGPURenderer): number | string {
    if (!renderer.isWebGPURenderer) {
      return 'this renderer is not a WebGPURenderer. For WebGLRenderer, import AnimatorCrowd from "framechart/three".';
    }
    const { device, gl } = renderer.backend as Backend;
    if (!this.limits.has(renderer)) {
      this.limits.set(renderer, device?.limits.maxTextureDimension2D ?? gl?.getParameter(gl.MAX_TEXTURE_SIZE));
    }
    return this.limits.get(renderer) as number;
  }

  pose(renderer: WebGPURenderer): void {
    const { tables, inputs, mixed, matrices } = this;
    if (this.posed.get(renderer) === tables.version) return;
    this.posed.set(renderer, tables.version);
    fitTarget(mixed, tables.count * tables.poseSize);
    fitTarget(matrices, tables.count * tables.jointCount * ROWS);
    this.count.value = tables.count;
    inputs.baked.use(tables.baked.texture);
    inputs.records.use(tables.records.texture);
    inputs.plays.use(tables.plays.texture);
    inputs.mixed.use(mixed.texture);
    inputs.matrices.use(matrices.texture);
    RendererUtils.resetRendererState(renderer, this.state);
    renderer.setRenderTarget(mixed);
    this.mix.render(renderer);
    renderer.setRenderTarget(matrices);
    this.chain.render(renderer);
    RendererUtils.restoreRendererState(renderer, this.state);
  }

  dispose(): void {
    for (const each of [...this.materials, this.mixed, this.matrices]) each.dispose();
  }
}
