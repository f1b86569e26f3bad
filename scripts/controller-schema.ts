// Rewrites schema/controller.schema.json from the schema that checks controllers at run time.
import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { controllerSchema } from '../src/controller/schema.js';

const file = new URL('../schema/controller.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(z.toJSONSchema(controllerSchema), null, 2)}\n`);
