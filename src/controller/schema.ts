import { controller } from './controller.js';
import { firstIssue } from './shapes.js';

/** The first fault in a controller's shape as the end of a sentence, such as `, at layers[0].name: expected string.` */
export function controllerShape(json: unknown): string | undefined {
  const issue = firstIssue(controller, json);
  const path = issue?.path?.map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return issue && `${path ? `, at ${path.slice(1)}` : ''}: ${issue.message}`;
}
