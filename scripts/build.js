// `npm run build`: compiles into dist, and bundles the command.
import { main } from './lib/lifecycle.js';
import { compile } from './lib/prepare.js';

await main(compile);
