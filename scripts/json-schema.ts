import { toJsonSchema } from '@valibot/to-json-schema';
import { controllerSchema, definitions } from '../src/controller/schema.js';

/** The JSON Schema of a controller, made from the schema that checks controllers at run time. */
export function controllerJsonSchema(): object {
  const schema = toJsonSchema(controllerSchema, { target: 'draft-2020-12', definitions });
  return { title: 'framechart animator controller', ...schema };
}
