// Loaded before a command that makes a key, which then gets the known bytes for its secret.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { KNOWN_BYTES } from './known-secrets.js';

const { randomBytes } = crypto;
crypto.randomBytes = (size, ...rest) => (size === KNOWN_BYTES.length ? KNOWN_BYTES : randomBytes(size, ...rest));
syncBuiltinESMExports();
