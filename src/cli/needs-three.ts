import { FramechartError } from '../runtime/errors.js';

/** Explains the failed import of a file that uses three.js, which is an optional peer. */
export function needsThree(what: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' || !error.message.includes("'three'")) throw error;
    throw new FramechartError('BAD_ARGUMENT', `${what} needs three.js. Run "npm install three", and try again.`);
  };
}
