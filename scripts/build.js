// `npm run build`: installs and compiles what is out of date. npm also runs it to pack, or to install from git.
import { main } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';

await main(prepare);
