import type { Controller } from 'framechart/three';
import { parametersOf, rewrite } from '../../controller/edits/index.js';

/** What a game sets up beside the controller, to get what the preview shows. */
export interface GameSetup {
  /** The node that root motion is taken from. */
  readonly rootNode?: string;
  readonly plantsFeet?: boolean;
  /** The hand that holds a prop. */
  readonly hand?: string;
}

const CALLS = {
  float: ['setFloat', ', 1'],
  int: ['setInteger', ', 1'],
  bool: ['setBool', ', true'],
  trigger: ['setTrigger', ''],
};

function gaitParametersOf(controller: Controller): string[] {
  const names = new Set<string>();
  rewrite(controller, {
    motion(motion) {
      if (motion.blend?.type === 'gait') for (const name of parametersOf(motion.blend)) names.add(name);
      return motion;
    },
  });
  return [...names];
}

const rootMotionOptions = (node: string): string => `, {
  rootMotion: ${JSON.stringify(node)},
  onMove: (travel) => model.translateOnAxis(travel, model.scale.z),
}`;

/** The few lines that run a controller in a game. Every name is written as a string, whatever it holds. */
export function snippet(
  controller: Controller,
  modelFile: string,
  controllerFile: string,
  { rootNode, plantsFeet, hand }: GameSetup = {},
): string {
  const { parameters = {} } = controller;
  const call = (name: string): string => {
    const [method, value] = CALLS[parameters[name].type];
    return `animator.${method}(${JSON.stringify(name)}${value});`;
  };
  const speeds = gaitParametersOf(controller);
  const others = Object.keys(CALLS).flatMap(
    (type) => Object.keys(parameters).find((name) => parameters[name].type === type && !speeds.includes(name)) ?? [],
  );
  const section = (title: string, names: string[]): string[] =>
    names.length > 0 ? ['', title, ...names.map(call)] : [];
  return [
    "import { loadCharacter } from 'framechart/load';",
    `import { Animator${plantsFeet ? ', plantFeet' : ''} } from 'framechart/three';`,
    ...(hand ? ["import { Group } from 'three';"] : []),
    `import controller from ${JSON.stringify(`./${controllerFile}`)} with { type: 'json' };`,
    '',
    `const { model, clips } = await loadCharacter(${JSON.stringify(modelFile)});`,
    `const animator = new Animator(model, clips, controller${rootNode ? rootMotionOptions(rootNode) : ''});`,
    ...(plantsFeet ? ['animator.addConstraint(plantFeet());'] : []),
    ...(hand ? [`const grip = animator.attach('${hand}', new Group()); // Add your prop to this.`] : []),
    'scene.add(model);',
    ...section('// Give the gait the speed at which you move the model, in world units a second:', speeds),
    ...section('// When the player acts:', others),
    '',
    '// On every frame:',
    'animator.update(deltaTime);',
    '',
  ].join('\n');
}
