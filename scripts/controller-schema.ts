// Rewrites schema/controller.schema.json.
import { writeFileSync } from 'node:fs';
import { controllerJsonSchema } from './json-schema.js';

const file = new URL('../schema/controller.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(controllerJsonSchema(), null, 2)}\n`);
