import type { Controller } from 'framechart/three';

const CALLS = {
  float: ['setFloat', ', 1'],
  int: ['setInteger', ', 1'],
  bool: ['setBool', ', true'],
  trigger: ['setTrigger', ''],
};

/** The few lines that run a controller in a game. Every name is written as a string, whatever it holds. */
export function snippet(controller: Controller, modelFile: string, controllerFile: string): string {
  const parameters = Object.entries(controller.parameters ?? {});
  const calls = Object.entries(CALLS).flatMap(([type, [method, value]]) => {
    const name = parameters.find(([, parameter]) => parameter.type === type)?.[0];
    return name === undefined ? [] : `animator.${method}(${JSON.stringify(name)}${value});\n`;
  });
  return `import { loadCharacter } from 'framechart/load';
import { Animator } from 'framechart/three';
import controller from ${JSON.stringify(`./${controllerFile}`)} with { type: 'json' };

const { model, clips } = await loadCharacter(${JSON.stringify(modelFile)});
const animator = new Animator(model, clips, controller);
scene.add(model);
${calls.length > 0 ? `\n// When the player acts:\n${calls.join('')}` : ''}
// On every frame:
animator.update(deltaTime);
`;
}
